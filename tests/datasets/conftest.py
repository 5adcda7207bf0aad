import pytest

import wake_filters
from tests.wakes import DIAMETER, fill, grid


@pytest.fixture(scope="session")
def model():
    """Of the plain analytic wake, from its hub plane."""
    return wake_filters.train(fill(grid()), rotor_diameter=DIAMETER)
