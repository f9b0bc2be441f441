import math
import pickle
import shutil

import numpy as np
import pytest

from samehit import Checker, Error, Pose, Robot, Scene, Shape

HOME, REACHING = (0, 0), (math.pi / 2, 0)
WALL = 3


@pytest.fixture
def cell():
    """A wall at x = 0.75. The tip of the arm is a ball of 0.06, at 0.95 from the shoulder."""
    scene = Scene()
    scene.insert(WALL, Shape.plane((-1, 0, 0)), (0.75, 0, 0), layers=2)
    return scene


def test_a_robot_describes_itself(arm):
    assert (arm.joints, arm.links) == (["shoulder", "elbow"], ["base", "upper", "lower"])
    assert arm.limits.tolist() == [[-2, 2], [-2.5, 2.5]]
    assert pickle.loads(pickle.dumps(arm)).to_bytes() == Robot.from_bytes(arm.to_bytes()).to_bytes()


def test_kinematics_follow_the_formulas(arm):
    checker, sin, cos = Checker(arm, base=(1, 0, 0)), math.sin(0.7), math.cos(0.7)
    elbow = checker.link_pose({"shoulder": 0.7}, "lower")
    np.testing.assert_allclose(elbow.position, [1 + sin / 2, 0, 0.35 + cos / 2], atol=1e-4)
    columns = [[cos / 2, 0, -sin / 2, 0, 1, 0], [0, 0, 0, 0, 1, 0]]
    np.testing.assert_allclose(checker.jacobian([0.7, 0], "lower").T, columns, atol=1e-4)


def test_the_gap_to_a_wall_and_its_gradient_follow_the_formulas(arm, cell):
    checker = Checker(arm, cell)
    gap = checker.clearance((0.5, 0))
    assert gap.pair == ("lower", WALL)
    assert gap.distance == pytest.approx(0.69 - 0.95 * math.sin(0.5), abs=1e-4)
    np.testing.assert_allclose(gap.gradient, np.array([-0.95, -0.45]) * math.cos(0.5), atol=1e-3)
    assert (gap.normal.tolist(), gap.points[1][0]) == ([-1, 0, 0], 0.75)
    pairs = [it.pair for it in checker.pairs_within((0.5, 0), 0.5)]
    assert pairs == [("lower", WALL), ("upper", WALL), ("base", "lower")]
    assert checker.colliding(REACHING) == [("lower", WALL)]

    shoulders = np.linspace(0.4, 1.2, 50)
    states, gaps = np.column_stack([shoulders, np.zeros(50)]), 0.69 - 0.95 * np.sin(shoulders)
    np.testing.assert_allclose(checker.clearance_many(states)[gaps > 0], gaps[gaps > 0], atol=1e-4)
    assert (checker.collides_many(states) == (gaps < 0)).all()


def test_a_motion_stops_short_of_the_wall(arm, cell):
    checker, touch = Checker(arm, cell), math.asin(0.69 / 0.95) / (math.pi / 2)
    check = checker.check_motion(HOME, REACHING)
    assert (bool(check), check.blocked_by) == (False, ("lower", WALL))
    assert touch - 0.002 < check.fraction < touch
    assert checker.check_motion(HOME, {"shoulder": -1})

    checks = checker.check_motions(HOME, [REACHING, (-1, 0)])
    assert (checks.free.tolist(), checks.blocked.tolist()) == ([False, True], [True, False])
    assert checks.fraction.tolist() == [check.fraction, 1]
    hurried = checker.check_motions([HOME], [REACHING], budget=1)
    assert not (hurried.free[0] or hurried.blocked[0])


def test_a_checker_sees_its_scene_as_it_is_now(arm, cell):
    checker = Checker(arm, cell)
    assert checker.collides(REACHING)
    cell.update(WALL, pose=(2, 0, 0))
    assert not checker.collides(REACHING)


def test_each_rule_takes_effect(arm, cell):
    near, tool = (0.7, 0), {"tool": ("lower", Shape.sphere(0.05), Pose((0, 0, 0.6)))}
    assert not Checker(arm, cell).collides(near)
    assert Checker(arm, cell, margin=0.1).collides(near)
    assert Checker(arm, cell, padding={"lower": 0.1}).collides(near)
    assert Checker(arm, cell, holding=tool).colliding(near) == [("tool", WALL)]
    assert not Checker(arm, cell, holding=tool, allow=[(WALL, "tool")]).collides(near)
    assert not Checker(arm, cell, mask=1).collides(REACHING)
    assert not Checker(arm, cell, margin=0.1).check_motion(near, HOME)
    assert Checker(arm, cell, margin=0.1, leaving=True).check_motion(near, HOME)


def test_a_robot_with_no_joints_takes_empty_states(tmp_path):
    (tmp_path / "post.urdf").write_text('<robot name="post"><link name="post"/></robot>')
    with pytest.warns(UserWarning, match=r"post\.urdf: no link has a <collision>"):
        checker = Checker(Robot.load(tmp_path / "post.urdf"))
    assert (checker.collides([]), checker.clearance({})) == (False, None)
    assert checker.clearance_many(np.zeros((2, 0))).tolist() == [math.inf] * 2
    assert checker.check_motions(np.zeros((2, 0)), []).free.all()


@pytest.mark.parametrize(
    ("call", "exception", "message"),
    [
        (lambda arm: Checker(arm).collides([0]), Error, r"shape \(1\), and must have \(2\)"),
        (lambda arm: Checker(arm).collides({"knee": 1}), KeyError, "knee.*shoulder"),
        (lambda arm: Checker(arm).collides_many([[0, 0], [0, math.inf]]), Error, "row 1: inf"),
        (lambda arm: Checker(arm).link_pose(HOME, "foot"), KeyError, "foot"),
        (lambda arm: Checker(arm, allow=[("foot", 1)]), KeyError, "foot"),
        (lambda arm: Checker(arm, margin=-1), Error, "negative"),
        (lambda arm: Checker(arm, base=(15999.9, 0, 0)).collides_many([REACHING]), Error, "row 0"),
        (
            lambda arm: Checker(arm, holding={"base": ("lower", Shape.sphere(1), (0, 0, 0))}),
            Error,
            "name",
        ),
    ],
)
def test_bad_calls_say_what_is_wrong(arm, call, exception, message):
    with pytest.raises(exception, match=message):
        call(arm)


def test_the_readmes_example_runs(checkout, tmp_path, monkeypatch, capsys):
    section = (checkout / "bindings/python/README.md").read_text().split("## Robots")[1]
    shutil.copy(checkout / "bindings/scenario/arm.urdf", tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(section.split("```")[1].removeprefix("python"), {})
    assert "motions are free\nClearance(distance=" in capsys.readouterr().out
    assert Robot.load("arm.samehit").joints == ["shoulder", "elbow"]
