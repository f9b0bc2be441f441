"""The real data that both benchmarks use, and their clock."""

import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samehit import Pose, Robot, Scene, Shape

DATA = Path(os.environ["SAMEHIT_DATA"])
URDF = DATA / "moveit_resources_panda_description/urdf/panda.urdf"
SRDF = DATA / "moveit_resources_panda_description/panda.srdf"


def panda() -> Robot:
    return Robot.load(URDF, srdf=SRDF, moving_base=False)


def problems() -> list[dict[str, Any]]:
    """The first planning problem of each of the seven kinds."""
    lines = (DATA / "panda_problems.jsonl").read_text().splitlines()
    return [it for it in map(json.loads, lines) if it["name"].endswith(" 1")]


def scene_of(problem: dict[str, Any]) -> Scene:
    scene = Scene()
    for collider in problem["colliders"]:
        ((kind, sizes),) = collider["shape"].items()
        pose = Pose(collider["position"], collider["rotation"])
        scene.insert(collider["id"], getattr(Shape, kind)(**sizes), pose)
    return scene


def uniform_states(robot: Robot, count: int, seed: int) -> NDArray[np.float64]:
    least, most = robot.limits.T
    return np.random.default_rng(seed).uniform(least, most, size=(count, len(robot.joints)))


def cpu_seconds(work: Callable[[], object]) -> float:
    """Counts freeing the answer too."""
    start = time.process_time()
    work()
    return time.process_time() - start
