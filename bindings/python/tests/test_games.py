import math

import pytest

from samehit import Character, CharacterState, Dynamics, Error, Joint, Pose, Scene, Shape

CRATE = 1


@pytest.fixture
def dynamics():
    """A crate of 10 kg and 1 m on a floor."""
    dynamics = Dynamics(Scene())
    dynamics.scene.insert(0, Shape.plane((0, 1, 0)), static=True)
    dynamics.scene.insert(CRATE, Shape.box((0.5, 0.5, 0.5)), (0, 0.5, 0))
    dynamics.insert(CRATE, density=10)
    return dynamics


def test_a_kicked_crate_slides_as_far_as_friction_lets_it_and_sleeps(dynamics):
    dynamics.apply_impulse(CRATE, (30, 0, 0))
    assert (dynamics.body(CRATE).mass, dynamics.body(CRATE).velocity[0]) == (10, 3)
    dynamics.step(120)
    assert dynamics.scene.pose(CRATE).position[0] == pytest.approx(9 / 9.81, abs=0.02)
    assert dynamics.body(CRATE).asleep


def test_forces_and_settings_follow_newton():
    dynamics = Dynamics(Scene(), gravity=(0, 0, -2), hz=100)
    dynamics.scene.insert(0, Shape.sphere(1))
    dynamics.insert(0, mass=5, velocity=(0, 1, 0))
    for _ in range(100):
        dynamics.apply_force(0, (15, 0, 0))
        dynamics.apply_torque(0, (0, 8, 0))
        dynamics.step()
    assert dynamics.body(0).velocity == pytest.approx([3, 1, -2], abs=0.01)
    assert dynamics.body(0).angular_velocity == pytest.approx([0, 4, 0], abs=0.01)
    dynamics.set_velocity(0, (1, 2, 3))
    dynamics.set_angular_velocity(0, (4, 5, 6))
    assert [*dynamics.body(0).velocity, *dynamics.body(0).angular_velocity] == [1, 2, 3, 4, 5, 6]
    dynamics.remove(0)
    dynamics.insert(0, kinematic=True)
    dynamics.move_to(0, dynamics.scene.pose(0) * Pose((0.5, 0, 0)))
    assert math.hypot(*dynamics.body(0).velocity) == pytest.approx(50, abs=0.01)


@pytest.mark.parametrize(
    "joint", [Joint.hinge(CRATE, (0, 3, 0), (0, 1, 0)), Joint.slider(CRATE, (1, 0, 0))]
)
def test_a_motor_drives_a_joint_to_each_limit(dynamics, joint):
    dynamics.scene.update(CRATE, pose=(0, 3, 0))
    dynamics.insert_joint(5, joint, limits=(-0.5, 1), motor=(2, 100))
    dynamics.step(90)
    assert dynamics.joint_position(5) == pytest.approx(1, abs=0.02)
    dynamics.set_motor(5, -2, 100)
    dynamics.step(90)
    assert dynamics.joint_position(5) == pytest.approx(-0.5, abs=0.02)


@pytest.mark.parametrize(
    "joint",
    [Joint.fixed(CRATE), Joint.ball(CRATE, (0, 4, 0)), Joint.distance(CRATE, (0, 3, 0), (0, 5, 0))],
)
def test_a_crate_hangs_until_its_joint_is_removed(dynamics, joint):
    dynamics.scene.update(CRATE, pose=(0, 3, 0))
    dynamics.insert_joint(0, joint)
    for height in (3, 0.5):
        dynamics.step(90)
        assert dynamics.scene.pose(CRATE).position[1] == pytest.approx(height, abs=0.02)
        if height == 3:
            dynamics.remove_joint(0)


def test_a_late_joiner_plays_on_alike(dynamics):
    dynamics.apply_impulse(CRATE, (30, 30, 0), (0, 1, 0.5))
    dynamics.step(10)
    joiner = Dynamics(Scene())
    joiner.restore(dynamics.snapshot())
    for game in (dynamics, joiner):
        game.step(30)
    assert joiner.checksum() == dynamics.checksum()
    assert joiner.scene.pose(CRATE) == dynamics.scene.pose(CRATE) != Pose((0, 0.5, 0))


def test_a_character_is_blocked_by_a_crate_unless_it_pushes(dynamics):
    walker, state = Character(Shape.capsule(0.5, 0.25)), CharacterState((-2, 0.8, 0))
    for _ in range(60):
        step = walker.step(dynamics.scene, state, (0.05, -0.05, 0))
        state = step.state
    assert (step.wall, state.ground, step.stuck) == (CRATE, 0, False)
    assert state.position == pytest.approx([-0.75, 0.75, 0], abs=0.01)
    for _ in range(60):
        state = walker.step_pushing(dynamics, state, (0.03, -0.05, 0), mass=80, strength=500).state
        dynamics.step()
    assert state.position[0] > 0


@pytest.mark.parametrize(("degrees", "climbs"), [(20, False), (40, True)])
def test_a_character_climbs_what_its_slope_allows_with_z_up(degrees, climbs):
    scene = Scene()
    scene.insert(0, Shape.plane((0, 0, 1)))
    scene.insert(1, Shape.plane((-1, 0, math.sqrt(3))))
    walker = Character(Shape.capsule(0.5, 0.25), up=(0, 0, 1), max_slope=math.radians(degrees))
    state = CharacterState((-1, 0, 0.8))
    for _ in range(60):
        state = walker.step(scene, state, (0.1, 0, -0.05)).state
    assert (state.position[2] > 2) == climbs


def test_bad_bodies_are_refused(dynamics):
    before = dynamics.checksum()
    with pytest.raises(Error, match="give one of"):
        dynamics.insert(0)
    with pytest.raises(Error):
        dynamics.set_velocity(CRATE, (1000, 0, 0))
    for call in (dynamics.body, dynamics.remove, dynamics.remove_joint):
        with pytest.raises(KeyError):
            call(9)
    assert dynamics.checksum() == before
