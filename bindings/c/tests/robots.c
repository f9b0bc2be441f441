// A crane: a ball of 0.25 at the end of a jib of 2, which turns about Z. A post of 0.25 stands at
// +Y.

#include "check.h"

#include <stdio.h>
#include <string.h>

enum { POST = 7 };

static const SamehitWide home[] = {0}, at_post[] = {W(1.5708)};
static SamehitCheckerDesc rules;

static SamehitRobot build(SamehitRobotDesc desc) {
    SamehitBuffers buffers;
    SamehitRobot robot;
    SamehitRobotInfo info;
    OK(samehit_robot_sizes(&desc, &buffers));
    OK(samehit_build_robot(&desc, with_memory(&buffers), &robot));
    OK(samehit_robot_info(&robot, &info));
    CHECK(info.link_count == desc.link_count);
    OK(samehit_robot_from_bytes(buffers.out, info.byte_count, &robot));
    return robot;
}

static void the_longest_chain_fits_its_buffers(void) {
    static SamehitLinkDesc links[255];
    static char names[255][4];
    const SamehitPlaced shape = {.shape = ball(0.1)};
    for (uint32_t link = 0; link < COUNT(links); link++) {
        snprintf(names[link], sizeof *names, "%u", (unsigned)link);
        links[link] = (SamehitLinkDesc){.name = names[link],
                                        .parent = link - 1,
                                        .shapes = &shape,
                                        .shape_count = link % 3 == 0};
    }
    build((SamehitRobotDesc){.links = links, .link_count = COUNT(links)});
}

static void names_and_limits(void) {
    SamehitLinkInfo link;
    SamehitJointInfo joint;
    SamehitBool is_within[2];
    uint32_t number;
    OK(samehit_robot_find_link(&rules.robot, "hook", &number));
    FAILS(UNKNOWN_ID, samehit_robot_find_link(&rules.robot, "foot", &number));
    OK(samehit_robot_link(&rules.robot, number, &link));
    CHECK(number == 2 && link.parent == 1 && link.name_length == 4 &&
          !memcmp(link.name, "hook", 4));
    OK(samehit_robot_joint(&rules.robot, 0, &joint));
    FAILS(ROBOT, samehit_robot_joint(&rules.robot, 1, &joint));
    CHECK(joint.lower == W(-3) && joint.upper == W(1) && !memcmp(joint.name, "slew", 4));
    OK(samehit_robot_within_limits(&rules.robot, home, 1, &is_within[0]));
    OK(samehit_robot_within_limits(&rules.robot, at_post, 1, &is_within[1]));
    CHECK(is_within[0] && !is_within[1]);
}

static void states(void) {
    SamehitChecker *checker = new_checker(&rules);
    SamehitBool collides;
    SamehitPartPair pair;
    SamehitFound found;
    OK(samehit_checker_collides(checker, home, 1, &collides));
    FAILS(ROBOT, samehit_checker_collides(checker, home, 0, &collides));
    OK(samehit_checker_colliding(checker, at_post, 1, &pair, 1, &found));
    CHECK(!collides && found.count == 1 && pair.a.kind == SAMEHIT_PART_LINK && pair.a.index == 2);
    CHECK(pair.b.kind == SAMEHIT_PART_COLLIDER && pair.b.index == POST);

    SamehitClearance least, close[2];
    SamehitWide slope;
    SamehitTwist column;
    OK(samehit_checker_clearance(checker, home, 1, &least));
    OK(samehit_checker_pairs_within(checker, home, 1, R(3), close, 2, &found));
    CHECK(near(least.distance, 2.328) && found.count == 1 && close[0].distance == least.distance);
    OK(samehit_checker_gradient(checker, home, 1, &least, &slope));
    OK(samehit_checker_jacobian(checker, home, 1, 2, V(2, 0, 0), &column));
    CHECK(near((SamehitReal)(slope / 65536), -1.414));
    CHECK(column.linear.y == W(2) && column.angular.z == W(1));

    SamehitPose poses[3];
    FAILS(TOO_SMALL, samehit_checker_link_poses(checker, at_post, 1, poses, 2));
    OK(samehit_checker_link_poses(checker, at_post, 1, poses, 3));
    CHECK(near_point(poses[2].position, 0, 2, 0));
    SamehitVec3 scan[] = {V(1, 0, 0), V(2, 0, 0)};
    size_t kept;
    OK(samehit_checker_drop_own_points(checker, home, 1, scan, 2, AT(1, 0, 0), 0, &kept));
    CHECK(kept == 1 && scan[0].x == R(2));
}

static void rules_count(void) {
    const SamehitReal padding[] = {0, 0, R(0.5)};
    const SamehitAttachment load = {.shape = ball(1), .link = 2};
    const SamehitPartPair allowed = {{SAMEHIT_PART_ATTACHED, 0}, {SAMEHIT_PART_COLLIDER, POST}};
    SamehitCheckerDesc other[] = {rules, rules, rules, rules};
    other[0].padding = padding;
    other[1].attachments = other[2].attachments = &load;
    other[1].attachment_count = other[2].attachment_count = 1;
    other[2].allowed = &allowed, other[2].allowed_count = 1;
    other[3].base = AT(-2, 0, 0);
    const double wanted[] = {1.828, 1.578, 2.328, 1.5};
    for (size_t index = 0; index < COUNT(other); index++) {
        SamehitClearance least;
        OK(samehit_checker_clearance(new_checker(&other[index]), home, 1, &least));
        CHECK(near(least.distance, wanted[index]));
    }
}

static SamehitProgress swing(SamehitChecker *checker, double radians) {
    SamehitWide to = W(radians);
    SamehitProgress progress;
    OK(samehit_checker_begin_motion(checker, home, &to, 1));
    to = 0;
    do {
        OK(samehit_checker_advance(checker, 1, &progress));
    } while (progress.verdict == SAMEHIT_VERDICT_UNFINISHED);
    return progress;
}

static void motions(SamehitScene *scene) {
    SamehitChecker *checker = new_checker(&rules);
    SamehitProgress progress;
    FAILS(ROBOT, samehit_checker_advance(checker, 1, &progress));
    CHECK(swing(checker, -3).verdict == SAMEHIT_VERDICT_FREE);
    // The balls touch 2 asin(1/8) short of a quarter turn, at 1.32 radians.
    progress = swing(checker, 3);
    CHECK(progress.verdict == SAMEHIT_VERDICT_BLOCKED && progress.blocked_by.b.index == POST);
    CHECK(near(progress.verified >> 14, 0.44));
    OK(samehit_scene_remove(scene, POST));
    CHECK(swing(checker, 3).verdict == SAMEHIT_VERDICT_FREE);
}

static void driving(void) {
    SamehitPlaced base = {.shape = ball(0.5)},
                  wall = {.shape = block(1, 9, 9), .pose = AT(5, 0, 0)};
    SamehitDrive drive = {.speed = R(2), .horizon = R(4), .margin = R(0.5)};
    SamehitStop stop;
    OK(samehit_drive_time_to_collision(&drive, &base, &wall, &stop));
    CHECK(stop.is_hit && near(stop.time, 1.5));
    drive.turn_rate = R(2);
    OK(samehit_drive_time_to_collision(&drive, &base, &wall, &stop));
    CHECK(!stop.is_hit);
}

void test_robots(void) {
    const SamehitPlaced hook = {.shape = ball(0.25)};
    const SamehitLinkDesc links[] = {
        {.name = "tower"},
        {.name = "jib",
         .joint_name = "slew",
         .kind = SAMEHIT_LINK_REVOLUTE,
         .axis = {0, 0, 1},
         .lower = W(-3),
         .upper = W(1)},
        {.name = "hook", .parent = 1, .origin = AT(2, 0, 0), .shapes = &hook, .shape_count = 1},
    };
    SamehitScene *scene = new_scene(1, NULL);
    add(scene, POST, ball(0.25), AT(0, 2, 0));
    rules = samehit_checker_desc_default();
    rules.robot = build((SamehitRobotDesc){.links = links, .link_count = COUNT(links)});
    rules.scene = scene;
    the_longest_chain_fits_its_buffers();
    names_and_limits();
    states();
    rules_count();
    motions(scene);
    driving();
}
