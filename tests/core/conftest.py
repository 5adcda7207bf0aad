import pytest

import wake_filters
from tests.wakes import DIAMETER, Wake, lattice
from wake_filters import Field


@pytest.fixture(scope="session")
def points():
    return lattice()


@pytest.fixture(scope="session")
def field(points):
    return Field(points, *Wake(gusts=0.03)(points))


@pytest.fixture(scope="session")
def model(field):
    return wake_filters.train(field, rotor_diameter=DIAMETER)
