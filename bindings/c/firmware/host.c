// The board's part on a workstation, where the same program must print the same numbers.

#include "board.h"

#include <stdio.h>

void board_print(const char *text) {
    fputs(text, stdout);
}
