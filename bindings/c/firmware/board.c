// Start-up for a Cortex-M, and a console through semihosting.

#include "board.h"

#include <stdint.h>

enum { WRITE_TEXT = 0x04, EXIT = 0x18, SUCCESS = 0x20026, FAILURE = 0x20023 };

extern volatile char bss_start[];
extern const char bss_size[];
int main(void);

static void semihost(uintptr_t operation, uintptr_t argument) {
    __asm__ volatile("mov r0, %0\n mov r1, %1\n bkpt 0xAB"
                     :
                     : "r"(operation), "r"(argument)
                     : "r0", "r1", "memory");
}

void board_print(const char *text) {
    semihost(WRITE_TEXT, (uintptr_t)text);
}

// The library calls this if it finds a fault in itself.
void abort(void) {
    for (;;) {
        semihost(EXIT, FAILURE);
    }
}

void reset(void) {
    for (uintptr_t at = 0; at < (uintptr_t)bss_size; at++) {
        bss_start[at] = 0;
    }
    semihost(EXIT, main() == 0 ? SUCCESS : FAILURE);
    abort();
}

// Reset, the non-maskable interrupt and the hard fault.
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {reset, abort,
                                                                                   abort};
