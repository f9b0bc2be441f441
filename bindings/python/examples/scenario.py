"""The game of `bindings/scenario`, which every language must play to the same digests."""

import math
from collections.abc import Iterable
from pathlib import Path

from samehit import (
    Character,
    CharacterState,
    Checker,
    Dynamics,
    Pose,
    RayHit,
    Robot,
    Scene,
    Shape,
)

FILES = Path(__file__).parents[2] / "scenario"
LEVEL, TOP_CRATE = 0, 4
# A float holds each of the library's numbers exactly, so multiplying by these gives its raw bits.
REAL, UNIT = 2**16, 2**30


class Digest:
    """FNV-1a over 64-bit words in place of bytes."""

    def __init__(self) -> None:
        self.value = 0xCBF29CE484222325

    def add(self, *words: int) -> None:
        for word in words:
            self.value = ((self.value ^ word) * 0x100000001B3) % 2**64

    def add_bits(self, numbers: Iterable[float], one: int = REAL) -> None:
        self.add(*(int(number * one) for number in numbers))

    def print(self, stage: str) -> None:
        print(f"{stage} {self.value:016x}")


def is_near(value: float, wanted: float) -> bool:
    return bool(abs(value - wanted) < 1 / 64)


class Game:
    def __init__(self) -> None:
        """The yard, and a tower of four crates."""
        self.scene = Scene()
        self.dynamics = Dynamics(self.scene)
        self.scene.insert(LEVEL, Shape.load(FILES / "level.obj"), static=True)
        for crate in range(1, 5):
            self.scene.insert(crate, Shape.box((0.5, 0.5, 0.5)), (0, crate - 0.5, -5))
            self.dynamics.insert(crate, mass=20)
        self.digest = Digest()
        self.digest.add(self.scene.checksum())

    def walk(self) -> CharacterState:
        """Up the kerb, and along the wall."""
        player = Character(Shape.capsule(0.5, 0.25), step_height=0.375, snap_distance=0.25)
        state = CharacterState((0, 1, 0))
        for _ in range(90):
            state = player.step(self.scene, state, (0.125, -0.0625, 0.03125)).state
            self.digest.add_bits(state.position)
            self.digest.add(state.ground is not None)
        assert is_near(state.position[0], 7.75), "the wall stops the player"
        assert is_near(state.position[1], 1), "the player is on the terrace"
        return state

    def shoot(self, player: CharacterState) -> RayHit:
        """A fan of rays up the tower, and a thrown ball. It gives the hit on the top crate."""
        start, ends = player.position, [(0, height / 2, -5) for height in range(-2, 8)]
        hits = self.scene.raycast_many(start, ends)
        for row in range(len(ends)):
            self.digest.add(int(hits.id[row]))
            self.digest.add_bits([hits.distance[row], *hits.point[row]])
            self.digest.add_bits(hits.normal[row], UNIT)
        ball = self.scene.sweep(Shape.sphere(0.125), start, (0, 1.5, -5) - start)
        assert ball is not None and ball.id == 2, "the ball strikes the second crate"
        self.digest.add_bits(ball.position)
        shot = self.scene.raycast(start, ends[-1])
        assert shot is not None and shot.id == TOP_CRATE
        return shot

    def topple(self, shot: RayHit) -> bytes:
        """It gives a snapshot from 20 ticks into the fall."""
        self.dynamics.apply_impulse(shot.id, (-80, 0, -60), shot.point)
        self.play(20)
        saved = self.dynamics.snapshot()
        self.digest.add(*saved)
        self.play(160)
        top = self.scene.pose(TOP_CRATE).position
        assert is_near(top[1], 0.5), "the top crate lies on the ground"
        self.digest.add_bits(top)
        return saved

    def roll_back(self, saved: bytes) -> None:
        end = self.dynamics.checksum()
        self.dynamics.restore(saved)
        assert self.dynamics.checksum() != end, "the state is an earlier one"
        self.play(160)
        assert self.dynamics.checksum() == end, "the replay ends alike"

    def play(self, ticks: int) -> None:
        for _ in range(ticks):
            self.dynamics.step()
            self.digest.add(self.dynamics.checksum())

    def check_robot(self) -> None:
        """An arm stands by the wall. It may lean away from it, and not toward it."""
        robot = Robot.load(FILES / "arm.urdf")
        upright = Pose.from_axis_angle((1, 0, 0), -math.pi / 2, (7.5, 0.375, 0))
        checker = Checker(robot, self.scene, base=upright, margin=1 / 64)
        home, away, toward = states = [(0, 0), (-1, -0.5), (1, 0.5)]
        tip = robot.links[2]

        assert checker.collides_many(states).tolist() == [False, False, True]
        for state, least in zip(states, checker.clearance_many(states), strict=True):
            self.digest.add_bits([least, *checker.link_pose(state, tip).position])
        assert checker.check_motion(home, away).free
        assert checker.check_motion(home, toward).blocked_by == (tip, LEVEL)
        self.digest.add_bits(checker.check_motions(home, [away, toward]).fraction, UNIT)


def main() -> None:
    game = Game()
    game.digest.print("load")
    player = game.walk()
    game.digest.print("walk")
    shot = game.shoot(player)
    game.digest.print("shoot")
    saved = game.topple(shot)
    game.digest.print("topple")
    game.roll_back(saved)
    game.digest.print("rollback")
    game.check_robot()
    game.digest.print("robot")


if __name__ == "__main__":
    main()
