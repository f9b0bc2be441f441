"""Checks the Panda in seven scenes with samehit and with Pinocchio and coal, and compares them.

Each reads the URDF, SRDF and meshes itself, and takes the convex hull of each link.
"""

import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

import coal
import numpy as np
import pinocchio as pin
from numpy.typing import NDArray
from workload import DATA, SRDF, URDF, cpu_seconds, panda, problems, scene_of, uniform_states

from samehit import STEP, Checker, Robot

STATES, ROUNDS = 1000, 3
# What samehit may report as a collision though it is none.
SLACK = 16 * STEP

Floats = NDArray[np.float64]


class Peer:
    def __init__(self, robot: Robot, problem: dict[str, Any]) -> None:
        self.model = model = pin.buildModelFromUrdf(str(URDF))
        self.geometry = geometry = pin.buildGeomFromUrdf(
            model, str(URDF), pin.GeometryType.COLLISION, package_dirs=[str(DATA)]
        )
        for link in geometry.geometryObjects:
            link.geometry.buildConvexHull(False, "Qt")
            link.geometry = link.geometry.convex
        geometry.addAllCollisionPairs()
        pin.removeCollisionPairs(model, geometry, str(SRDF))
        links = range(geometry.ngeoms)
        for collider in problem["colliders"]:
            obstacle = geometry.addGeometryObject(self.obstacle(collider))
            for link in links:
                geometry.addCollisionPair(pin.CollisionPair(link, obstacle))
        self.data, self.results = model.createData(), geometry.createData()
        # Here the second finger is a joint of its own.
        names = [name.replace("finger_joint2", "finger_joint1") for name in model.names[1:]]
        self.columns = [robot.joints.index(name) for name in names]

    @staticmethod
    def obstacle(collider: dict[str, Any]) -> Any:
        pose = pin.XYZQUATToSE3(np.array(collider["position"] + collider["rotation"], float))
        if box := collider["shape"].get("box"):
            shape = coal.Box(*(2 * np.array(box["half_extents"], float)))
        else:
            sizes = collider["shape"]["cylinder"]
            shape = coal.Cylinder(sizes["radius"], 2 * sizes["half_height"])
            # Its cylinders lie along Z.
            pose = pose * pin.SE3(pin.utils.rotate("x", np.pi / 2), np.zeros(3))
        return pin.GeometryObject(f"obstacle {collider['id']}", 0, 0, pose, shape)

    def ways_to_collide(self, states: Floats) -> dict[str, Callable[[], list[bool]]]:
        model, geometry, data, results = self.model, self.geometry, self.data, self.results
        rows = np.ascontiguousarray(states[:, self.columns])
        tree = pin.BroadPhaseManager_DynamicAABBTreeCollisionManager(model, geometry, results)
        pool = pin.GeometryPool(model, geometry, 1)
        trees = pin.BroadPhaseManagerPool_DynamicAABBTreeCollisionManager(model, geometry, 1)
        return {
            "computeCollisions": lambda: [
                pin.computeCollisions(model, data, geometry, results, row, True) for row in rows
            ],
            "computeCollisions with a broad phase": lambda: [
                pin.computeCollisions(model, data, tree, row, True) for row in rows
            ],
            "computeCollisionsInParallel, one thread": lambda: list(
                pin.computeCollisionsInParallel(1, pool, rows.T, True)
            ),
            "the same with a broad phase": lambda: list(
                pin.computeCollisionsInParallel(1, trees, rows.T, True)
            ),
        }

    def clearances(self, states: Floats) -> Floats:
        def least(row: Floats) -> float:
            pair = pin.computeDistances(self.model, self.data, self.geometry, self.results, row)
            return float(self.results.distanceResults[pair].min_distance)

        return np.array([least(row) for row in states[:, self.columns]])


def main() -> int:
    robot, counts, worst = panda(), Counter[str](), 0.0
    seconds: dict[str, float] = {}
    for seed, problem in enumerate(problems()):
        checker, peer = Checker(robot, scene_of(problem)), Peer(robot, problem)
        states = uniform_states(robot, STATES, seed)
        ways = peer.ways_to_collide(states)
        ours, gaps = checker.collides_many(states), peer.clearances(states)
        theirs = np.array(ways["computeCollisions"]())
        assert all(np.array_equal(way(), theirs) for way in ways.values())
        counts.update(states=STATES, colliding=int(theirs.sum()))
        counts.update(missed=int((theirs & ~ours).sum()), extra=int((ours & ~theirs).sum()))
        counts.update(false=int((ours & (gaps > SLACK)).sum()))
        worst = max(worst, np.abs(checker.clearance_many(states) - gaps)[~theirs].max())

        calls = timed_calls(checker, peer, states) | ways
        rounds = [{name: cpu_seconds(call) for name, call in calls.items()} for _ in range(ROUNDS)]
        for name in calls:
            seconds[name] = seconds.get(name, 0) + min(times[name] for times in rounds)

    print(f"Pinocchio {pin.__version__} with coal {coal.__version__}: {dict(counts)}")
    print(f"The clearances of free states differ by at most {1000 * worst:.3f} mm.")
    print("| Call | µs a state |\n|---|--:|")
    for name, total in seconds.items():
        print(f"| {name} | {1e6 * total / counts['states']:.1f} |")
    return int(counts["missed"] > 0 or counts["false"] > 0 or worst > SLACK)


def timed_calls(checker: Checker, peer: Peer, states: Floats) -> dict[str, Callable[[], object]]:
    return {
        "samehit: clearance_many": lambda: checker.clearance_many(states),
        "computeDistances": lambda: peer.clearances(states),
        "samehit: collides_many": lambda: checker.collides_many(states),
        "samehit: collides": lambda: [checker.collides(state) for state in states],
    }


if __name__ == "__main__":
    sys.exit(main())
