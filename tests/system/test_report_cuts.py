"""The report's pictures show the right cell in the right place."""

import numpy as np
import pytest
import pyvista as pv

from wake_filters.core.farm import Farm
from wake_filters.core.rotor import Rotor
from wake_filters.report.cuts import cuts_of

HUB, DIAMETER = np.array([581850.0, 4785810.0, 1066.0]), 80.0
# The wind blows along -y, so its left is +x.
AXES = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])
FARM = Farm.along((Rotor(tuple(HUB), DIAMETER),), AXES[0], AXES[2])
SPACING = 0.125


def mesh_and_places(x, y, z, keep=lambda places: places[:, 0] < np.inf):
    """A grid given in diameters along the wind, and its cell centres in the same terms."""
    lines = [np.arange(low, high + SPACING / 2, SPACING) for low, high in (x, y, z)]
    mesh = pv.RectilinearGrid(*lines)
    mesh = mesh.extract_cells(np.flatnonzero(keep(mesh.cell_centers().points)))
    places = np.array(mesh.cell_centers().points)
    mesh.points = HUB + DIAMETER * np.array(mesh.points, float) @ AXES
    return mesh, places


def pixel_centres(cut):
    rows, columns = cut.sites.shape
    shares = np.meshgrid((np.arange(columns) + 0.5) / columns, (np.arange(rows) + 0.5) / rows)
    return [low + share * (high - low) for share, (low, high) in zip(shares, cut.box.T)]


@pytest.mark.parametrize(
    ("box", "names"),
    [
        ([(-1, 4), (-1, 1), (0, 0)], ["xy"]),
        ([(-1, 4), (0, 0), (-1, 1)], ["xz"]),
        ([(3, 3), (-1, 1), (-1, 1)], ["yz"]),
        ([(-1, 4), (-1, 1), (0, SPACING)], ["xy"]),
        ([(-1, 4), (-1, 1), (-1, 1)], ["xy", "xz"]),
        ([(-1, 4), (0, 0), (0, 0)], []),
    ],
)
def test_each_pixel_shows_the_cell_that_it_lies_in(box, names):
    mesh, places = mesh_and_places(*box)
    cuts = cuts_of(places, [mesh], FARM)
    assert ["".join(cut.names) for cut in cuts] == names
    for cut in cuts:
        assert not cut.outside.any()
        for name, centres in zip(cut.names, pixel_centres(cut)):
            shown = cut.picture(places[:, "xyz".index(name)])
            assert np.abs(shown - centres).max() <= SPACING / 2 + 1e-6


def test_the_ground_is_left_blank():
    mesh, places = mesh_and_places((-1, 4), (-1, 1), (-1, 1), lambda p: p[:, 2] > 0.2 * p[:, 0] - 1)
    _, side = cuts_of(places, [mesh], FARM)
    x, z = pixel_centres(side)
    assert side.outside[z < 0.2 * x - 1 - SPACING].all()
    assert not side.outside[z > 0.2 * x - 1 + SPACING].any()
