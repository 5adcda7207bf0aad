"""Flows and cuts of them that are legitimate, but unlike a well-resolved simulation."""

import numpy as np
import pytest

import wake_filters
from tests.core.flows import labels, trained, write_layout
from tests.wakes import DIAMETER, Wake, agreement, core, lattice, undisturbed
from wake_filters import Field
from wake_filters.core.errors import DataError, SettingError

GUSTY = Wake(gusts=0.03)


@pytest.mark.parametrize("factor", [0.6, 1, 1.4])
def test_a_box_round_the_wake_follows_the_wind_by_its_edges(model, factor, caplog):
    points = lattice(((0, 8), (-1.1, 1.1), (0, 0)))
    found = labels(Field(points, *Wake(gusts=0.03, speed=10 * factor)(points)), model)
    assert agreement(found, labels(Field(points, *GUSTY(points)), model)) > 0.85
    assert factor != 1 or not caplog.records


@pytest.mark.parametrize("spacing", [0.25, 1 / 3, 0.5])
def test_an_engineering_model_with_nodes_in_the_rotors_plane(spacing):
    x, y = np.meshgrid(np.arange(-3 / spacing, 10 / spacing) * spacing, np.linspace(-3, 3, 49))
    points = np.column_stack([x.ravel(), y.ravel(), 0 * x.ravel()]) * DIAMETER
    velocity, k = Wake(gaussian=True)(points)
    velocity[points[:, 0] < 1] = 10, 0, 0
    found, _ = trained(points, velocity, k)
    assert (found[core(points)] > 1).all()


@pytest.mark.parametrize("diameter", [0, DIAMETER])
def test_a_nacelles_wake_is_not_taken_for_the_rotors(diameter):
    points = lattice(per_diameter=24)
    velocity, k = Wake()(points)
    x, y, _ = points.T / DIAMETER
    velocity[:, 0] -= 5 * np.exp(-((y / 0.1) ** 2) - np.abs(x)) * (x > 0)
    _, model = trained(points, velocity, k, rotor_diameter=diameter)
    assert model.survey.farm.rotors[0].diameter == pytest.approx(DIAMETER, rel=0.1)


@pytest.mark.parametrize("start", [-0.6, 0])
def test_an_upright_window_in_shear(start):
    whole = lattice(((-3, 10), (0, 0), (-1, 2.5)), 16)
    flow, window = Wake(shear=0.2)(whole), whole[:, 0] > start * DIAMETER
    found, _ = trained(whole[window], flow[0][window], flow[1][window])
    assert agreement(found, trained(whole, *flow)[0][window]) > 0.85


def test_a_plane_through_the_disc_but_off_the_hub_can_be_trained_on():
    points = lattice(((-3, 10), (-2.5, 2.5), (0.36, 0.36)))
    found, _ = trained(points, *Wake()(points))
    assert (found[undisturbed(points)] == 1).all()
    assert found.max() == 5


@pytest.mark.parametrize("x", [1, 8])
def test_a_template_keeps_its_scales_on_a_part_of_a_wake(model, x):
    points = lattice(((x, x), (-2.5, 2.5), (-2.5, 2.5)))
    field = Field(points, *GUSTY(points))
    carried = wake_filters.train(field, rotor_diameter=DIAMETER, template=model)
    assert agreement(labels(field, carried), labels(field, model)) > 0.85


def test_a_k_that_looks_subgrid_is_reported_by_train_and_by_apply(points, field, caplog):
    velocity, k = GUSTY(points)
    trained(points, velocity, k / 12)
    assert "very low for its deficit" in caplog.text
    labels(Field(points, velocity, k / 12), wake_filters.train(field, rotor_diameter=99))
    assert "far below the model's" in caplog.text


def test_a_decaying_inlet_k_is_background(points):
    velocity, k = Wake()(points)
    found, _ = trained(points, velocity, k + 3 * np.exp(-(points[:, 0] + 300) / 500))
    assert (found[undisturbed(points)] == 1).mean() > 0.97


def test_shear_across_the_up_direction_is_refused_with_the_right_one():
    points = lattice(((-3, 10), (-2.5, 2.5), (-1, 2)), 6)
    velocity, k = Wake(shear=0.2)(points)
    y_up = points[:, [0, 2, 1]], velocity[:, [0, 2, 1]], k
    with pytest.raises(SettingError, match=r"Set UpDirection to \(0, 1, 0\)"):
        trained(*y_up)
    assert (trained(*y_up, up_direction=(0, 1, 0))[0][undisturbed(points)] == 1).all()


def test_slow_flow_along_side_walls_is_reported(points, caplog):
    velocity, k = Wake()(points)
    trained(points, velocity * np.minimum((250 - np.abs(points[:, 1:2])) / 70, 1) ** (1 / 4), k)
    assert "walls" in caplog.text


@pytest.mark.parametrize("fill", [-9999, 9.96921e36])
def test_fill_values_are_no_data(points, field, model, fill):
    velocity, k = GUSTY(points)
    gaps = np.random.default_rng(0).random(len(k)) < 0.1
    velocity[gaps], k[gaps] = fill, fill
    found, _ = trained(points, velocity, k)
    assert ((found == 0) == gaps).all()
    assert agreement(found[~gaps], labels(field, model)[~gaps]) > 0.95


def test_a_k_of_nan_is_named(points):
    with pytest.raises(DataError, match="TKEArray"):
        trained(points, Wake()(points)[0], np.full(len(points), np.nan))


def test_an_inflow_speed_that_the_data_contradicts_is_reported(points, caplog):
    trained(points, *Wake()(points), inflow_speed=10.8)
    assert "outside the wake has 10" in caplog.text


def test_rotors_that_have_moved_since_training_are_reported(tmp_path, caplog):
    hubs, points = ((0, 0, 0), (0, 400, 0)), lattice(((-3, 10), (-3, 8), (0, 0)), 8)
    _, model = trained(points, *Wake(hubs)(points), layout_file=write_layout(tmp_path, hubs))
    labels(Field(points, *Wake(((0, 0, 0), (0, 550, 0)))(points)), model)
    assert "stand elsewhere" in caplog.text


def test_points_on_a_no_slip_ground_are_background():
    points = np.concatenate(
        [lattice(((-3, 10), (-2.5, 2.5), (z, z)), 4) for z in np.arange(-1, 2, 0.125)]
    )
    velocity, k = Wake(shear=0.14)(points)
    velocity[points[:, 2] == -DIAMETER] = 0
    assert (trained(points, velocity, k)[0][undisturbed(points)] == 1).all()
