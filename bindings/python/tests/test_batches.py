import _thread
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from samehit import STEP, Checker, Dynamics, Error, Scene, Shape


def test_rays_hit_a_ball_where_the_formula_says():
    scene = Scene()
    scene.insert(4_000_000_000, Shape.sphere(2))
    across = np.random.default_rng(1).integers(-192, 192, (2000, 2)) / 64 + 1 / 128
    starts = np.column_stack([across, np.full(2000, 5)])
    hits = scene.raycast_many(starts, starts - (0, 0, 10))

    room = 4 - (across**2).sum(axis=1)
    inside = room > 0
    assert 500 < inside.sum() < 1500
    assert (hits.hit == inside).all()
    assert (scene.raycast_any_many(starts, starts - (0, 0, 10)) == inside).all()
    points = np.column_stack([across[inside], np.sqrt(room[inside])])
    np.testing.assert_allclose(hits.distance[inside], 5 - points[:, 2], atol=4 * STEP)
    np.testing.assert_allclose(hits.point[inside], points, atol=4 * STEP)
    np.testing.assert_allclose(hits.normal[inside], points / 2, atol=1e-4)
    assert (hits.id == np.where(inside, 4_000_000_000, -1)).all()
    assert np.isposinf(hits.distance[~inside]).all()
    assert np.isnan(hits.point[~inside]).all()


def test_a_batch_is_its_single_rays(scene):
    eye, ends = (3, 8, 1), np.random.default_rng(2).uniform(-9, 9, (300, 3))
    hits = scene.raycast_many(eye, ends)
    assert set(hits.id) == {-1, 0, 7, 8}
    for row in np.flatnonzero(hits.hit):
        hit = scene.raycast(eye, ends[row])
        piece = -1 if hit.triangle is None else hit.triangle
        assert (hits.id[row], hits.distance[row], hits.piece[row]) == (hit.id, hit.distance, piece)


def test_any_layout_and_type_of_array_reads_alike(scene):
    ends = np.random.default_rng(3).integers(-9, 9, (50, 3))
    floats = ends.astype(float)
    unaligned = np.frombuffer(b"x" + floats.tobytes(), offset=1).reshape(50, 3)
    strided = np.repeat(floats, 2, axis=0)[::2]
    forms = [ends, ends.tolist(), ends.astype("f4"), ends.astype(">f8"), np.asfortranarray(floats)]
    expected = scene.raycast_many((0, 9, 0), floats).distance
    for form in [*forms, unaligned, strided]:
        assert (scene.raycast_many((0, 9, 0), form).distance == expected).all()
    assert scene.raycast_many((0, 9, 0), []).point.shape == (0, 3)


def test_a_bad_batch_names_its_fault(scene):
    ends = np.zeros((5, 3))
    with pytest.raises(Error, match="there are 4 starts and 5 ends"):
        scene.raycast_many(np.zeros((4, 3)), ends)
    with pytest.raises(Error, match=r"ends has the shape \(3, 5\)"):
        scene.raycast_many((0, 0, 0), ends.T)
    ends[3, 1] = np.nan
    with pytest.raises(Error, match=r"row 3: \[0.0, NaN, 0.0\] is not within"):
        scene.raycast_many((0, 0, 0), ends)


@pytest.fixture
def long_calls(scene, arm):
    checker, dynamics = Checker(arm, scene), Dynamics(scene.copy())
    dynamics.insert(8, kinematic=True, angular_velocity=(0, 1, 0))
    # NumPy gives the lock up to make an array of zeros, so none may be made during a call.
    eye, ends, states = np.ones(3), np.zeros((200, 3)), np.zeros((200, 2))
    return {
        "rays": lambda count: scene.raycast_any_many(eye, ends[:count]),
        "states": lambda count: checker.clearance_many(states[:count]),
        "motions": lambda count: checker.check_motions(eye[:2], states[:count]),
        "ticks": dynamics.step,
    }


@pytest.mark.parametrize("name", ["rays", "states", "motions", "ticks"])
def test_other_threads_run_during_a_long_call(long_calls, name):
    # With so long an interval, a thread runs only when another gives the lock up.
    interval, is_inside, seen = sys.getswitchinterval(), False, threading.Event()

    def watch():
        while not seen.wait(0.001):
            if is_inside:
                seen.set()

    watcher = threading.Thread(target=watch)
    sys.setswitchinterval(1000)
    try:
        watcher.start()
        is_inside, give_up = True, time.monotonic() + 15
        while not seen.is_set() and time.monotonic() < give_up:
            long_calls[name](200)
        assert seen.is_set()
    finally:
        seen.set()
        watcher.join()
        sys.setswitchinterval(interval)


def test_ctrl_c_ends_a_call_that_would_take_for_ever(long_calls):
    # A job that a script starts in the background ignores Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.05, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        long_calls["ticks"](10**15)


def test_a_batch_sees_one_scene_while_another_thread_changes_it(scene):
    ends, heights = np.tile((0.0, -5, 0), (20_000, 1)), set()
    with ThreadPoolExecutor(2) as pool:
        batches = [pool.submit(scene.raycast_many, (0, 9, 0), ends) for _ in range(6)]
        while not all(batch.done() for batch in batches):
            heights.add(1 + len(heights) / 4096)
            scene.update(7, pose=(0, max(heights), 0))
            time.sleep(0.0005)
    assert len(heights) > 1
    assert [len(set(batch.result().distance)) for batch in batches] == [1] * 6
