// An arm checks each move before it makes it, a little in every cycle of its control loop.

#include "board.h"

#include <samehit.h>

#define TRY(call)                                                                                  \
    do {                                                                                           \
        SamehitResult failure = (call);                                                            \
        if (failure != SAMEHIT_OK) {                                                               \
            return failure;                                                                        \
        }                                                                                          \
    } while (0)

enum { JOINTS = 2, STEPS_A_CYCLE = 2, PLATE = 1 };

// The cooked robot is read in place, from flash.
__asm__(".pushsection .rodata\n"
        "robot_bytes: .incbin \"" ROBOT "\"\n"
        "robot_end: .balign 4\n"
        "robot_size: .long robot_end - robot_bytes\n"
        ".popsection");
extern const unsigned char robot_bytes[];
extern const uint32_t robot_size;

static uint64_t scene_memory[160], checker_memory[224];

static void print_number(uint32_t number) {
    char digits[11] = {0};
    char *first = &digits[10];
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    board_print(first);
}

// A plate a millimetre thick stands half a metre in front of the arm. Z is up.
static SamehitResult set_up(SamehitChecker **checker) {
    SamehitScene *scene;
    TRY(samehit_scene_init(scene_memory, sizeof scene_memory, 2, NULL, &scene));
    SamehitCollider plate = samehit_collider_default();
    plate.id = PLATE;
    plate.pose.position = (SamehitVec3)SAMEHIT_VEC3(0.5, 0, 1.1);
    TRY(samehit_cuboid((SamehitVec3)SAMEHIT_VEC3(0.0005, 0.3, 0.1), &plate.shape));
    TRY(samehit_scene_insert(scene, &plate));

    SamehitCheckerDesc rules = samehit_checker_desc_default();
    TRY(samehit_robot_from_bytes(robot_bytes, robot_size, &rules.robot));
    rules.scene = scene;
    rules.margin = SAMEHIT_REAL(0.01);
    return samehit_checker_init(checker_memory, sizeof checker_memory, &rules, checker);
}

static SamehitResult check_move(SamehitChecker *checker, const char *name, const SamehitWide *to) {
    static const SamehitWide upright[JOINTS] = {0, 0};
    SamehitProgress progress;
    uint32_t cycles = 0;
    TRY(samehit_checker_begin_motion(checker, upright, to, JOINTS));
    do {
        TRY(samehit_checker_advance(checker, STEPS_A_CYCLE, &progress));
        cycles++; // The rest of the control loop runs here.
    } while (progress.verdict == SAMEHIT_VERDICT_UNFINISHED);

    board_print(name);
    board_print(progress.verdict == SAMEHIT_VERDICT_FREE ? ": free after " : ": refused after ");
    print_number(cycles);
    board_print(" cycles, with ");
    print_number((uint32_t)progress.verified);
    board_print(" / 2^30 of the way clear\n");
    return SAMEHIT_OK;
}

static SamehitResult run(void) {
    static const SamehitWide back[JOINTS] = {SAMEHIT_WIDE(-1.5), SAMEHIT_WIDE(-0.5)};
    // Both ends of this move are free. The plate is between them.
    static const SamehitWide forward[JOINTS] = {SAMEHIT_WIDE(1.5), 0};
    SamehitChecker *checker;
    TRY(set_up(&checker));
    TRY(check_move(checker, "back", back));
    return check_move(checker, "forward", forward);
}

int main(void) {
    SamehitResult result = run();
    if (result != SAMEHIT_OK) {
        char text[64];
        samehit_message(result, text, sizeof text);
        board_print(text);
    }
    return result != SAMEHIT_OK || samehit_has_faulted();
}
