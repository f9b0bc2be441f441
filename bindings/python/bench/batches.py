"""Times each batch beside the same loop in Rust: `batches.py PATH_OF_RUST_LOOPS`.

The two take turns on one core, and the least CPU time of each counts.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from workload import DATA, cpu_seconds, panda, problems, scene_of, uniform_states

from samehit import Checker, Scene, Shape

LIMIT, ROUNDS = 1.3, 25
RAYS, STATES, MOTIONS = 100_000, 5_000, 100


def main() -> int:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    mesh, level = Shape.load(DATA / "meshes/dungeon.obj"), Scene()
    level.insert(0, mesh)
    assert mesh.bounds is not None
    rays = np.random.default_rng(1).uniform(*mesh.bounds, (RAYS, 2, 3))
    starts, ends = rays[:, 0].copy(), rays[:, 1].copy()
    robot, shelves = panda(), scene_of(problems()[0])
    checker, states = Checker(robot, shelves), uniform_states(robot, STATES, 2)
    motions = states[~checker.collides_many(states)][: 2 * MOTIONS].reshape(MOTIONS, 2, -1)

    # Each batch with its size, and what turns its answer into raw bits.
    batches: dict[str, tuple[Callable[[], NDArray[np.float64 | np.bool_]], int, int]] = {
        "raycast_many": (lambda: level.raycast_many(starts, ends).distance, RAYS, 2**16),
        "raycast_any_many": (lambda: level.raycast_any_many(starts, ends), RAYS, 1),
        "collides_many": (lambda: checker.collides_many(states), STATES, 1),
        "clearance_many": (lambda: checker.clearance_many(states), STATES, 2**16),
        "check_motions": (
            lambda: checker.check_motions(motions[:, 0], motions[:, 1]).fraction,
            MOTIONS,
            2**30,
        ),
    }
    files = {"level": mesh.to_bytes(), "shelves": shelves.snapshot(), "robot": robot.to_bytes()}
    files |= {"rays": rays.tobytes(), "states": states.tobytes(), "motions": motions.tobytes()}

    worst = 0.0
    print("| Batch | Rows | Python, µs a row | Rust | Ratio |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        pipe = subprocess.PIPE
        with subprocess.Popen([sys.argv[1], folder], stdin=pipe, stdout=pipe, text=True) as rust:
            assert rust.stdin is not None and rust.stdout is not None
            for name, (batch, rows, one) in batches.items():
                answers = batch()
                bits = int((answers[np.isfinite(answers)] * one).sum())
                ours = theirs = float("inf")
                for _ in range(ROUNDS):
                    print(name, file=rust.stdin, flush=True)
                    seconds, total = rust.stdout.readline().split()
                    assert int(total) == bits, f"{name} answers otherwise than Rust"
                    theirs, ours = min(theirs, float(seconds)), min(ours, cpu_seconds(batch))
                each = " | ".join(f"{1e6 * it / rows:.3g}" for it in (ours, theirs))
                print(f"| `{name}` | {rows:,} | {each} | {ours / theirs:.2f} |", flush=True)
                worst = max(worst, ours / theirs)
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
