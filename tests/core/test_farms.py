import numpy as np
import pytest

import wake_filters
from tests.core.flows import trained, write_layout
from tests.wakes import DIAMETER, Wake, core, lattice, undisturbed
from wake_filters import Field
from wake_filters.core.errors import LayoutError, RotorError

HUBS = ((0, 0, 0), (500, 20, 0), (200, 300, 0))
BOX = ((-3, 14), (-3, 6), (0, 0))


def label_farm(folder, points, wake, hubs, **settings):
    field = Field(points, *wake(points))
    model = wake_filters.train(field, layout_file=write_layout(folder, hubs), **settings)
    return wake_filters.apply(field, model, output_components=True), model


@pytest.fixture(scope="module")
def points():
    return lattice(BOX)


def test_each_core_is_its_own_rotors_and_the_background_is_nobodys(tmp_path, points):
    found, model = label_farm(tmp_path, points, Wake(HUBS, gusts=0.03), HUBS)
    assert model.has_regions
    for number, hub in enumerate(HUBS, start=1):
        assert (found["WakeTurbine"][core(points, hub)] == number).all()
        assert found["Ut"][core(points, hub)].mean() > 0.3
    assert (found["WakeCluster"][undisturbed(points, HUBS)] == 1).all()
    assert ((found["WakeTurbine"] == 0) == (found["WakeCluster"] == 1)).all()


def test_the_layouts_order_changes_only_the_numbering(tmp_path, points):
    wake = Wake(HUBS, gusts=0.03)
    first, _ = label_farm(tmp_path, points, wake, HUBS)
    second, _ = label_farm(tmp_path, points, wake, HUBS[::-1])
    assert (first["WakeCluster"] == second["WakeCluster"]).all()
    assert (np.array([0, 3, 2, 1])[first["WakeTurbine"]] == second["WakeTurbine"]).all()


def test_there_is_no_seam_where_frames_meet(tmp_path, points):
    hubs = ((0, 0, 0), (0, 160, 0))
    found, _ = label_farm(tmp_path, points, Wake(hubs), hubs)
    left, right = (found["WakeCluster"][np.isclose(points[:, 1], y)] for y in (75, 85))
    assert (left > 1).any()
    assert (left == right).mean() > 0.99


def test_the_frame_follows_a_deflected_wake(tmp_path, points):
    _, model = label_farm(tmp_path, points, Wake(HUBS[::2], slope=-0.12), HUBS[::2])
    assert model.survey.farm.deflections == pytest.approx((-0.12, 0), abs=0.03)


def test_yaw_that_changes_along_the_series_is_no_error(tmp_path, points):
    _, model = label_farm(tmp_path, points, Wake(HUBS, slope=-0.12), HUBS)
    later = wake_filters.apply(Field(points, *Wake(HUBS, slope=0.12)(points)), model)
    assert (later["WakeTurbine"][core(points)] == 1).all()


def test_a_parked_rotor_owns_nothing_until_it_starts(tmp_path, points, caplog):
    found, model = label_farm(tmp_path, points, Wake(HUBS[:1], gusts=0.03), HUBS)
    assert "parked: 2, 3" in caplog.text
    assert set(found["WakeTurbine"]) == {0, 1}
    later = wake_filters.apply(Field(points, *Wake(HUBS, gusts=0.03)(points)), model)
    assert [set(later["WakeTurbine"][core(points, hub)]) for hub in HUBS] == [{1}, {2}, {3}]


def test_neighbours_wakes_do_not_spoil_a_single_rotors_inflow():
    hubs = tuple((x, y, 0) for x in (-600, 0, 600) for y in (-500, -250, 250, 500))
    points = lattice(((-8, 14), (-6, 6), (0, 0)), 8)
    _, model = trained(points, *Wake((*hubs, (0, 0, 0)), gusts=0.02)(points))
    assert model.survey.inflow.speed == pytest.approx(10, rel=0.02)
    assert model.survey.inflow.at_hub[3] < 0.4


def test_three_hundred_rotors_keep_their_numbers(tmp_path):
    hubs = tuple((0, 300 * n, 0) for n in range(300))
    row = lattice(((-2, 8), (-1.5, 1.5), (0, 0)), 6)
    velocity, k = Wake()(row)
    field = Field(
        np.concatenate([row + hub for hub in hubs]), np.tile(velocity, (300, 1)), np.tile(k, 300)
    )
    model = wake_filters.train(field, layout_file=write_layout(tmp_path, hubs))
    owners = wake_filters.apply(field, model)["WakeTurbine"].reshape(300, -1)
    assert (owners[:, core(row)] == np.arange(1, 301)[:, None]).all()


def test_a_layout_that_matches_no_wake_is_refused(tmp_path, points):
    with pytest.raises(RotorError, match="LayoutFile"):
        label_farm(tmp_path, points, Wake(HUBS), np.array(HUBS) + np.array([0, 140, 0]))


def test_positions_in_another_unit_than_the_diameters_are_refused(tmp_path, points):
    with pytest.raises(LayoutError, match="same unit"):
        label_farm(tmp_path, points, Wake(HUBS), np.array(HUBS) / 1000)


def test_on_a_hill_the_inflow_goes_by_height_above_the_ground():
    flat = lattice(((-8, 10), (-4, 4), (-1, 3)), 6)
    points = flat.copy()
    points[:, 2] += 1.5 * DIAMETER * (np.exp(-(flat[:, 0] ** 2 + flat[:, 1] ** 2) / 800**2) - 1)
    found, model = trained(points, *Wake(shear=0.25)(flat))
    assert model.survey.inflow.terrain is not None
    assert (found[undisturbed(flat)] == 1).mean() > 0.97
    assert (found[core(flat)] == 5).all()


def test_a_round_domain_is_not_taken_for_terrain():
    points = lattice(((-3, 10), (-3, 3), (-1, 5)), 6)
    points = points[np.hypot(points[:, 1], points[:, 2] - 200) < 300]
    found, model = trained(points, *Wake(shear=0.2)(points))
    assert model.survey.inflow.terrain is None
    assert (found[undisturbed(points)] == 1).all()
