import math
import pickle

import numpy as np
import pytest

from samehit import STEP, Error, Pose, Robot, Scene, Shape

CUBE = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
FLAT = [(-2, 1, -2), (0, 1, 2), (2, 1, -2)]

# Each with the height of its top above the origin.
SHAPES = {
    "sphere": (lambda: Shape.sphere(2), 2),
    "capsule": (lambda: Shape.capsule(2, 0.5), 2.5),
    "box": (lambda: Shape.box((1, 2, 3)).rounded(0.5), 2.5),
    "cylinder": (lambda: Shape.cylinder(2, 3), 2),
    "cone": (lambda: Shape.cone(2, 3).rounded(1), 3),
    "triangle": (lambda: Shape.triangle(*FLAT), 1),
    "plane": (lambda: Shape.plane((0, 5, 0)), 0),
    "hull": (lambda: Shape.hull(CUBE).rounded(0.25), 1.25),
    "mesh": (lambda: Shape.mesh(FLAT, [(0, 1, 2)]), 1),
    "heightfield": (lambda: Shape.heightfield([[1, 2, 3], [4, 5, 6]], (1, 2)), 1),
    "compound": (lambda: Shape.compound([(Shape.sphere(1), (0, 2, 0))]), 3),
    "points": (lambda: Shape.points([(0, 4, 0), (3, 0, 0)], 0.5), 4.5),
    "voxels": (lambda: Shape.voxels(0.5, [(0, 2, 0)]), 1.5),
    "scaled": (lambda: Shape.hull(CUBE).rounded(0.25).scaled((2, 2, -2)), 2.5),
}


def top(shape, x=0, z=0):
    scene = Scene()
    scene.insert(0, shape)
    return scene.raycast((x, 20, z), (x, -20, z)).point[1]


@pytest.mark.parametrize("kind", SHAPES)
def test_each_kind_has_its_size_and_survives_pickling(kind):
    make, height = SHAPES[kind]
    shape = make()
    assert shape.kind == kind
    assert top(shape) == pytest.approx(height, abs=4 * STEP)
    copy = pickle.loads(pickle.dumps(shape))
    assert (copy, hash(copy), top(copy)) == (shape, hash(shape), top(shape))


def test_a_heightfields_rows_run_along_z():
    assert top(SHAPES["heightfield"][0](), x=2, z=1) == 4.5


def test_an_outline_is_an_array_of_segments():
    segments = Shape.box((1, 2, 3)).outline((10, 0, 0))
    assert segments.shape == (12, 2, 3)
    assert np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1).sum() == 48
    assert segments.mean(axis=(0, 1)).tolist() == [10, 0, 0]
    assert len(Shape.sphere(1).outline(sides=8)) == 24


def test_poses_compose_as_their_matrices_do():
    a = Pose.from_axis_angle((0, 0, 1), math.pi / 2, (1, 2, 3))
    assert a.matrix().tolist() == [[0, -1, 0, 1], [1, 0, 0, 2], [0, 0, 1, 3], [0, 0, 0, 1]]
    assert a.transform((1, 0, 0)).tolist() == [1, 3, 3]
    b = Pose((4, 5, 6), (1, 2, 3, 4))
    np.testing.assert_allclose(
        (a * b.inverse()).matrix(), a.matrix() @ np.linalg.inv(b.matrix()), atol=1e-4
    )
    assert eval(repr(b)) == pickle.loads(pickle.dumps(b)) == b != a


def test_files_load_with_the_options_of_the_command(checkout, tmp_path):
    path = tmp_path / "roof.obj"
    path.write_text("v -100 -100 300\nv 100 -100 300\nv 0 100 300\nv 0 0 0\nf 1 2 3\nf 1 2 4\n")
    roof = Shape.load(path, scale=0.01, up="z")
    assert (roof.kind, top(roof)) == ("mesh", 3)
    assert Shape.load(str(path), hull=True).kind == "hull"
    assert Shape.load(path, cell=50).kind == "voxels"

    cooked = tmp_path / "roof.samehit"
    cooked.write_bytes(roof.to_bytes())
    assert Shape.load(cooked) == Shape.from_bytes(bytearray(roof.to_bytes())) == roof
    with pytest.raises(Error, match="takes no options"):
        Shape.load(cooked, scale=2)

    files = checkout / "tools/cook/tests/files"
    for name in ["ramp.ply", "table.dae", "turned.gltf"]:
        assert Shape.load(files / name).kind == "mesh"
    assert Shape.load(files / "hill.r16", spacing=(2, 2), height=5).bounds[1][1] <= 5


def test_bad_files_raise_the_usual_exceptions(checkout, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.obj"):
        Shape.load(tmp_path / "absent.obj")
    with pytest.raises(FileNotFoundError, match=r"absent\.srdf"):
        Robot.load(checkout / "bindings/scenario/arm.urdf", srdf=tmp_path / "absent.srdf")
    (tmp_path / "torn.obj").write_text("v 0 0 0\nv 1 0 x\n")
    with pytest.raises(ValueError, match=r"torn\.obj: line 2"):
        Shape.load(tmp_path / "torn.obj")
    with pytest.raises(Error, match="not a robot"):
        Robot.load(checkout / "bindings/scenario/level.obj")
    with pytest.raises(Error):
        Shape.from_bytes(Shape.hull(CUBE).to_bytes()[:-8])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Shape.sphere(-1), "negative"),
        (lambda: Shape.sphere(math.nan), "NaN is not within"),
        (lambda: Shape.box((1, 2)), "3 numbers are needed, and not 2"),
        (
            lambda: Shape.hull(np.zeros((3, 4))),
            r"points has the shape \(3, 4\), and must have \(n, 3\)",
        ),
        (lambda: Shape.mesh(FLAT, [(0, 1, -1)]), "row 0: -1 is not a whole number"),
        (lambda: Shape.mesh(FLAT, [(0, 1, 2), (0, 1, 1.5)]), "row 1: 1.5 is not a whole number"),
        (lambda: Shape.mesh(FLAT, [(0, 1, 3)]), "3"),
        (lambda: Shape.heightfield([1, 2], (1, 1)), "rows, columns"),
        (lambda: Shape.heightfield([[]], (1, 1)), "."),
        (lambda: Shape.sphere(1).rounded(1), "cannot be rounded"),
        (lambda: Shape.sphere(1).to_bytes(), "no cooked bytes"),
        (lambda: Pose(rotation=(0, 0, 0, 0)), "quaternion"),
    ],
)
def test_bad_values_say_what_is_wrong(make, message):
    with pytest.raises(Error, match=message):
        make()
