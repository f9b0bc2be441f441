import copy
import math
import pickle

import numpy as np
import pytest

from samehit import STEP, Error, Filter, Pose, Scene, Shape

DOWN = (0, 5, 0), (0, -5, 0)


def test_each_query_gives_its_answer(scene):
    hit = scene.raycast((-3, 4, 3), (-3, -4, 3))
    assert (hit.id, hit.distance, hit.fraction, hit.triangle, hit.material) == (0, 4, 0.5, 0, 3)
    assert (hit.point.tolist(), hit.normal.tolist()) == ([-3, 0, 3], [0, 1, 0])
    assert repr(hit).startswith("RayHit(id=0, distance=4.0,")
    assert scene.raycast((-3, -4, 3), (-3, 4, 3)).back_face
    assert scene.raycast((-3, -4, 3), (-3, 4, 3), skip_back_faces=True) is None
    assert [hit.id for hit in scene.raycast_all(*DOWN)] == [7, 0, 0]

    ball = Shape.sphere(0.5)
    assert scene.sweep(ball, (5, 9, 0), (0, -9, 0)).position.tolist() == [5, 4.5, 0]
    assert scene.overlapping(ball) == [0, 7]
    near = scene.nearest(ball, (5, 7, 0), reach=math.inf)
    assert (near.id, near.distance, near.query_point.tolist()) == (8, 2.5, [5, 6.5, 0])
    assert scene.nearest(ball, (5, 7, 0), reach=2) is None
    assert scene.project((12, 0, 9)).point.tolist() == [10, 0, 9]
    assert scene.containing((5, 3, 0)) == [8]

    level, upright = (Pose.from_axis_angle((1, 0, 0), it, (-5, 1, 0)) for it in (math.pi / 2, 0))
    swing = scene.impact(Shape.capsule(2, 0), level, upright)
    assert swing.fraction == pytest.approx(1 / 3, abs=1e-3)

    assert (scene.touching(), scene.touching(2)) == ([(0, 7)], [(0, 7), (0, 8)])
    contact = scene.contacts(2)[1]
    assert (contact.a, contact.b, contact.normal.tolist()) == (0, 8, [0, 1, 0])
    assert (contact.points.shape, contact.distances.tolist()) == ((4, 3), [2] * 4)


def test_answers_are_not_cut_short():
    scene = Scene()
    for id in np.arange(300):
        scene.insert(id, Shape.sphere(1))
    assert scene.containing((0, 0, 0)) == list(scene) == list(range(300))


@pytest.mark.parametrize("options", [{"mask": 1}, {"group": 5}, {"exclude": {9, 7, 8}}])
def test_a_filter_hides_colliders_from_single_queries_and_batches(scene, options):
    assert scene.raycast(*DOWN).id == 7
    assert scene.raycast(*DOWN, filter=Filter(**options)).id == 0
    assert scene.raycast_many(*DOWN, filter=Filter(**options)).id.tolist() == [0]


def test_changes_are_seen_by_the_next_query(scene):
    scene.insert(9, Shape.sphere(1), (0, 3, 0), sensor=True)
    assert scene.raycast(*DOWN).id == 9
    assert scene.raycast(*DOWN, filter=Filter(skip_sensors=True)).id == 7
    scene.remove(9)
    scene.update(7, enabled=False)
    assert (scene.raycast(*DOWN).id, len(scene), 7 in scene, -1 in scene) == (0, 3, True, False)

    turned = Pose((0, 1, 0), (0, 1, 0, 1))
    scene.update(8, shape=Shape.box((2, 2, 2)), pose=turned)
    assert scene.raycast(*DOWN).distance == 2
    scene.set_poses([8, 7], [(0, 2, 0), (9, 9, 9)])
    assert scene.pose(8) == Pose((0, 2, 0), turned.rotation)
    scene.set_poses([8], [(0, 2, 0)], [(0, 0, 0, 1)])
    assert scene.pose(8) == Pose((0, 2, 0))


def test_a_wall_of_voxels_is_holed_and_rolled_back():
    wall, scene = Shape.voxels(1, [(0, 0, 0)], bounds=[(0, 0, 0), (0, 3, 0)]), Scene()
    scene.insert(0, wall)
    saved, ray = scene.snapshot(), ((0.5, 9, 0.5), (0.5, -9, 0.5))
    scene.edit_voxels(0, fill=[(0, 2, 0), (0, 3, 0)], clear=[(0, 3, 0)])
    assert scene.raycast(*ray).point[1] == 3
    assert pickle.loads(pickle.dumps(scene)).checksum() == scene.checksum()
    with pytest.raises(Error):
        scene.restore(saved)
    scene.restore(saved, [wall])
    assert scene.raycast(*ray).point[1] == 1


def test_copies_and_pickles_are_scenes_of_their_own(scene):
    scene.insert(1, scene.shape(0).scaled((2, 2, 2)), (0, -1, 0))
    checksum = scene.checksum()
    others = [
        scene.copy(),
        copy.copy(scene),
        copy.deepcopy(scene),
        pickle.loads(pickle.dumps(scene)),
    ]
    scene.remove(7)
    assert scene.checksum() != checksum
    assert [(it.checksum(), it.raycast(*DOWN).id) for it in others] == [(checksum, 7)] * 4


def test_floats_round_to_the_nearest_step(scene):
    scene.update(7, pose=(0.1, 2.5 * STEP, -1.5 * STEP))
    assert (scene.pose(7).position / STEP).tolist() == [6554, 2, -2]


@pytest.mark.parametrize(
    ("change", "exception"),
    [
        (lambda it: it.insert(7, Shape.sphere(1)), Error),
        (lambda it: it.insert(-1, Shape.sphere(1)), OverflowError),
        (lambda it: it.insert(9, "sphere"), TypeError),
        (lambda it: it.insert(9, Shape.sphere(1), (20_000, 0, 0)), Error),
        (lambda it: it.remove(9), KeyError),
        (lambda it: it.pose(9), KeyError),
        (lambda it: it.update(7, layers=1, pose=(20_000, 0, 0)), Error),
        (lambda it: it.set_poses([7, 9], np.ones((2, 3)), np.ones((2, 4))), KeyError),
        (lambda it: it.set_poses([7, 8], np.ones((1, 3))), Error),
        (lambda it: it.edit_voxels(7, fill=[(0, 0, 0)]), Error),
        (lambda it: it.restore(Scene().snapshot()[:-1]), Error),
        (lambda it: it.project((20_000, 0, 0)), Error),
        (lambda it: it.overlapping(Shape.plane((0, 1, 0))), Error),
    ],
)
def test_a_refusal_changes_nothing(scene, change, exception):
    before = scene.checksum()
    with pytest.raises(exception):
        change(scene)
    assert scene.checksum() == before
