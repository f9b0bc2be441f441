#include "check.h"

#include <math.h>
#include <string.h>

enum { HALF = SAMEHIT_UNIT_ONE / 2, QUARTER_TURN = 1 << 30 };

static void scalars(void) {
    CHECK(samehit_results_version() >= 2);
    CHECK(!samehit_has_faulted());
    CHECK(samehit_real_from_int(-3) == R(-3) && samehit_real_from_int(40000) == INT32_MAX);
    CHECK(samehit_real_ratio(-1, 3) == -21845);
    CHECK(samehit_real_add(INT32_MAX, 1) == INT32_MAX && samehit_real_add(R(1), R(2)) == R(3));
    CHECK(samehit_real_sub(INT32_MIN, 1) == INT32_MIN && samehit_real_sub(R(1), R(2)) == R(-1));
    CHECK(samehit_real_mul(R(1.5), R(-2)) == R(-3) && samehit_real_mul(-3, R(0.5)) == -1);
    CHECK(samehit_real_div(R(3), R(2)) == R(1.5) && samehit_real_div(-1, 0) == INT32_MIN);
    CHECK(samehit_real_mul_unit(R(3), HALF) == R(1.5) && samehit_real_sqrt(R(2.25)) == R(1.5));
    CHECK(samehit_wide_ratio(1, 4) == W(0.25) && samehit_wide_mul(W(3), W(0.5)) == W(1.5));
    CHECK(samehit_wide_div(W(3), W(2)) == W(1.5) && samehit_turns_from_degrees(R(720)) == W(2));
}

static void floats_and_text(void) {
    SamehitReal real;
    SamehitUnit unit;
    SamehitWide wide;
    OK(samehit_real_from_double(2.5 / 65536, &real));
    FAILS(RANGE, samehit_real_from_double(NAN, &real));
    FAILS(RANGE, samehit_real_from_double(32768, &real));
    OK(samehit_unit_from_double(0.5, &unit));
    OK(samehit_wide_from_double(-1e6, &wide));
    CHECK(real == 2 && samehit_real_to_double(R(-1.25)) == -1.25);
    CHECK(unit == HALF && samehit_unit_to_double(unit) == 0.5);
    CHECK(wide == W(-1e6) && samehit_wide_to_double(wide) == -1e6);

    char text[16];
    OK(samehit_real_parse("-12.5", &real));
    FAILS(RANGE, samehit_real_parse("12,5", &real));
    CHECK(samehit_real_format(real, text, sizeof text) == 5 && strcmp(text, "-12.5") == 0);
    CHECK(samehit_real_format(real, text, 3) == 5 && strcmp(text, "-1") == 0);
    CHECK(samehit_real_format(INT32_MIN + 1, NULL, 0) < 16);
}

static void angles(void) {
    CHECK(samehit_angle_from_degrees(R(90)) == QUARTER_TURN);
    CHECK(samehit_angle_atan2(R(1), 0) == QUARTER_TURN);
    CHECK(near(samehit_angle_to_degrees(samehit_angle_from_radians(R(1))), 57.296));
    CHECK(near(samehit_angle_to_radians(QUARTER_TURN), 1.571));
    CHECK(samehit_angle_sin(QUARTER_TURN) == SAMEHIT_UNIT_ONE &&
          samehit_angle_cos(QUARTER_TURN) == 0);
}

static void vectors(void) {
    SamehitVec3 a = samehit_vec3_from_ints(3, 4, 0), b = V(1, 0, 2), result;
    CHECK(near_point(samehit_vec3_add(a, b), 4, 4, 2) &&
          near_point(samehit_vec3_sub(a, b), 2, 4, -2));
    CHECK(near_point(samehit_vec3_mul(a, R(2)), 6, 8, 0));
    CHECK(near_point(samehit_vec3_div(a, R(2)), 1.5, 2, 0));
    CHECK(samehit_vec3_dot(a, b) == W(3) && near_point(samehit_vec3_cross(a, b), 8, -6, -4));
    CHECK(samehit_vec3_length(a) == R(5) &&
          near_point(samehit_vec3_clamp_length(a, R(1)), 0.6, 0.8, 0));
    CHECK(near_point(samehit_vec3_lerp(a, b, HALF / 2), 2.5, 3, 0.5));

    SamehitDir way;
    OK(samehit_vec3_normalize(a, &way));
    FAILS(RANGE, samehit_vec3_normalize(V(0, 0, 0), &way));
    OK(samehit_dir_mul(way, R(10), &result));
    CHECK(near_point(result, 6, 8, 0));
    OK(samehit_vec3_reject(a, DIR(0, 7, 0), &result));
    CHECK(near_point(result, 3, 0, 0));
    OK(samehit_vec3_reflect(a, DIR(0, 1, 0), &result));
    CHECK(near_point(result, 3, -4, 0));
}

static void rotations(void) {
    // Four ways to say a quarter turn to the left, which takes -Z to -X.
    SamehitRotation left[4], none = {0}, roll;
    OK(samehit_rotation_from_axis_angle(DIR(0, 1, 0), QUARTER_TURN, &left[0]));
    OK(samehit_rotation_between(DIR(0, 0, -1), DIR(-1, 0, 0), &left[1]));
    OK(samehit_rotation_look_at(DIR(-1, 0, 0), DIR(0, 1, 0), &left[2]));
    OK(samehit_rotation_from_doubles(0, 3, 0, 3, &left[3]));
    for (size_t way = 0; way < COUNT(left); way++) {
        CHECK(near_point(samehit_rotation_apply(left[way], V(0, 1, -2)), -2, 1, 0));
    }
    OK(samehit_rotation_from_axis_angle(DIR(0, 0, 1), QUARTER_TURN, &roll));
    CHECK(near_point(samehit_rotation_apply(samehit_rotation_mul(left[0], roll), V(1, 0, 0)), 0, 1,
                     0));
    CHECK(near_point(samehit_rotation_apply(samehit_rotation_inverse(roll), V(1, 0, 0)), 0, -1, 0));
    SamehitRotation third = samehit_rotation_slerp(none, roll, SAMEHIT_UNIT_ONE / 3);
    CHECK(near_point(samehit_rotation_apply(third, V(1, 0, 0)), 0.866, 0.5, 0));
    SamehitDir way;
    OK(samehit_rotation_apply_dir(roll, DIR(1, 0, 0), &way));
    CHECK(way.y == SAMEHIT_UNIT_ONE);

    SamehitPose pose = {V(5, 0, 0), roll};
    CHECK(near_point(samehit_pose_apply(pose, V(1, 0, 0)), 5, 1, 0));
    CHECK(near_point(samehit_pose_mul(pose, AT(1, 0, 0)).position, 5, 1, 0));
    CHECK(near_point(samehit_pose_apply(samehit_pose_inverse(pose), V(5, 1, 0)), 1, 0, 0));
}

void test_numbers(void) {
    scalars();
    floats_and_text();
    angles();
    vectors();
    rotations();
}
