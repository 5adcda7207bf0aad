"""A rotor that does not match the flow is an error that says where the wake is."""

import re

import numpy as np
import pytest

from tests.core.flows import trained
from tests.wakes import DIAMETER, Wake, lattice
from wake_filters.core.errors import DataError, RotorError

HUB = np.array([430.0, -270.0, 100.0])
BOXES = {
    "plane": ((-5, 10), (-3, 3), (0, 0)),
    "volume": ((-5, 10), (-3, 3), (-1, 2)),
}
WRONG = {
    "hub left at the origin": {"rotor_center": (0, 0, 0)},
    "hub and diameter left at 0": {"rotor_center": (0, 0, 0), "rotor_diameter": 0},
    **{
        f"hub off by {sign} D along {'xyz'[axis]}, diameter {diameter}": {
            "rotor_center": HUB + sign * DIAMETER * np.eye(3)[axis],
            "rotor_diameter": diameter,
        }
        for axis in range(3)
        for sign in (1, -1)
        for diameter in (DIAMETER, 0)
    },
    "hub far down the wake": {"rotor_center": HUB + np.array([400, 0, 0])},
    "axis across": {"rotor_axis": (0, 1, 0)},
    "axis upright": {"rotor_axis": (0.1, 0, 1)},
    "axis zero": {"rotor_axis": (0, 0, 0)},
    **{
        f"diameter x {f}": {"rotor_diameter": DIAMETER * f}
        for f in (1e-3, 0.01, 0.3, 0.5, 3.3, 1e3)
    },
}


@pytest.fixture(scope="module", params=BOXES)
def flow(request):
    points = lattice(BOXES[request.param], 8)
    return points + HUB, *Wake(shear=0.12, gusts=0.03)(points)


@pytest.mark.parametrize("method", ["Robust", "Paper"])
@pytest.mark.parametrize("slip", WRONG)
def test_a_wrong_rotor_is_refused_with_the_place_of_the_wake(flow, slip, method, caplog):
    with pytest.raises(RotorError, match="Set Rotor") as refusal:
        trained(*flow, **{"rotor_center": HUB, "method": method, **WRONG[slip]})
    assert not caplog.records
    place = re.search(r"seems to start near \((.*?)\)", str(refusal.value)).group(1)
    assert np.linalg.norm(np.array(place.split(","), float) - HUB) < 0.5 * DIAMETER


@pytest.mark.parametrize(
    "slack",
    [
        {"rotor_center": HUB + np.array([20, 10, -5])},
        {"rotor_diameter": 80},
        {"rotor_diameter": 125},
        {"rotor_axis": (0.866, -0.5, 0)},
    ],
)
def test_a_rotor_that_is_roughly_right_is_accepted(flow, slack):
    _, model = trained(*flow, **{"rotor_center": HUB, **slack})
    assert model.has_regions


@pytest.mark.parametrize("diameter", [0, DIAMETER])
@pytest.mark.parametrize("inflow", [{}, {"shear": 0.2}, {"shear": 0.2, "gusts": 0.06}])
def test_training_on_flow_with_no_wake_is_refused(inflow, diameter):
    points = lattice(BOXES["volume"], 6)
    with pytest.raises(RotorError, match="uniform, with no wake"):
        trained(points, *Wake(hubs=(), **inflow)(points), rotor_diameter=diameter)


@pytest.mark.parametrize("value", [0, np.nan])
def test_training_on_no_wind_is_refused(points, value):
    with pytest.raises(DataError, match="no wind"):
        trained(points, np.full(points.shape, value, float), np.ones(len(points)))
