#include "check.h"

int main(void) {
    test_layout();
    test_numbers();
    test_shapes();
    test_scenes();
    test_queries();
    test_characters();
    test_bodies();
    test_robots();
    test_refusals();
    return 0;
}
