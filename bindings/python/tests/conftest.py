from pathlib import Path

import pytest

from samehit import Robot, Scene, Shape

CHECKOUT = Path(__file__).parents[3]


@pytest.fixture
def checkout():
    return CHECKOUT


@pytest.fixture
def scene():
    """A floor at y = 0 of two triangles, a ball on it at the origin, and a box at x = 5."""
    scene = Scene()
    corners = [(-10, 0, -10), (-10, 0, 10), (10, 0, 10), (10, 0, -10)]
    floor = Shape.mesh(corners, [(0, 1, 2), (0, 2, 3)], materials=[3, 4])
    scene.insert(0, floor, static=True, layers=1)
    scene.insert(7, Shape.sphere(1), (0, 1, 0), layers=2, group=5)
    scene.insert(8, Shape.box((1, 1, 1)), (5, 3, 0), layers=4)
    return scene


@pytest.fixture(scope="session")
def arm():
    """Z is up. The shoulder is 0.35 high, and the elbow 0.5 farther. Both turn about Y."""
    return Robot.load(CHECKOUT / "bindings/scenario/arm.urdf")
