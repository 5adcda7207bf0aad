import subprocess
import sys

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import wake_filters
from tests.core.flows import labels, trained
from tests.wakes import DIAMETER, Wake, agreement, core, lattice, undisturbed
from wake_filters import Field
from wake_filters.core.errors import DataError, ModelError, RotorError

GUSTY = Wake(gusts=0.03)
SHEARED = Wake(shear=0.2, veer=5, gusts=0.03)
BOX = ((-3, 10), (-2.5, 2.5), (-1, 2))


@pytest.fixture(scope="module")
def volume():
    points = lattice(BOX, 8)
    return points, *trained(points, *SHEARED(points))


def plain_distances(model, points, velocity, k):
    """The method's definition in float64, for a rotor at the origin with its axis along x."""
    inflow = model.survey.inflow
    free = np.array([np.interp(points[:, 2] / DIAMETER, inflow.heights, p) for p in inflow.profile])
    u, v, w, energy = np.vstack([velocity.T, k]) - free
    angle = np.arctan2(points[:, 2], points[:, 1])
    radial, swirl = v * np.cos(angle) + w * np.sin(angle), w * np.cos(angle) - v * np.sin(angle)
    features = np.column_stack([u, radial, swirl, energy / inflow.speed]) / inflow.speed
    return np.linalg.norm((features * model.scaling.gains)[:, None] - model.centres, axis=2)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_fast_path_gives_the_labels_and_confidence_of_a_plain_reference(volume, dtype):
    points, _, model = volume
    velocity, k = SHEARED(points, time=3)
    field = Field(points.astype(dtype), velocity.astype(dtype), k.astype(dtype))
    found = wake_filters.apply(field, model, compute_confidence=True)
    distances = plain_distances(model, points, velocity, k)
    first, second = np.sort(distances, axis=1)[:, :2].T
    differs = found["WakeCluster"] != distances.argmin(axis=1) + 1
    assert (second - first)[differs].max(initial=0) < 1e-3
    assert found["WakeCluster"].dtype == np.uint8
    assert found["WakeConfidence"] == pytest.approx(1 - first / second, abs=0.01)


@pytest.mark.parametrize(
    "axis, at",
    [(2, 0.06), (2, 0.31), (2, 0.44), (2, 0.56), (2, 1.56), (1, 0.06), (1, 0.69)]
    + [(0, x) for x in (-2.06, -0.19, 0.06, 1.06, 5.06, 9.56)],
)
def test_any_slice_is_labelled_as_in_its_volume(volume, axis, at):
    points, expected, model = volume
    cut = np.abs(points[:, axis] - at * DIAMETER) < 1
    found = labels(Field(points[cut], *SHEARED(points[cut])), model)
    assert (found == expected[cut]).all()


@pytest.mark.parametrize("factor", [0.5, 0.8, 1.3])
def test_a_changed_wind_speed_is_followed_with_one_message(points, field, caplog, factor):
    model = wake_filters.train(field, rotor_diameter=DIAMETER, rotor_center=(factor, 0, 0))
    expected = labels(field, model)
    for drift in (1, 1.02, 1.04):
        step = field.with_values(*Wake(gusts=0.03, speed=10 * factor * drift)(points))
        assert agreement(labels(step, model), expected) > 0.99
    assert len(caplog.records) == 1
    assert (labels(field, model) == expected).all()


def test_a_model_from_a_hub_plane_measures_the_shear_of_a_volume(volume):
    points, expected, _ = volume
    plane = lattice(per_diameter=8)
    _, model = trained(plane, *SHEARED(plane))
    found = labels(Field(points, *SHEARED(points)), model)
    assert (found[undisturbed(points)] == 1).all()
    assert agreement(found, expected) > 0.9


def test_higher_ambient_turbulence_is_still_background(points, model):
    velocity, k = GUSTY(points)
    assert (labels(Field(points, velocity, k + 1), model)[undisturbed(points)] == 1).all()


@pytest.mark.parametrize(
    "shift", [(100, 0, 0), (-100, 0, 0), (0, 100, 0), (0, 0, 100), (5e3, 2e3, 0)]
)
def test_another_hub_is_refused(points, model, shift):
    with pytest.raises(RotorError, match=r"does not fit.*OverrideRotor"):
        labels(Field(points + shift, *GUSTY(points)), model)


@pytest.mark.parametrize("unit", [1e-3, 0.01, 0.3048, 3.28, 1e3])
def test_another_length_unit_is_refused(points, model, unit):
    with pytest.raises(RotorError, match=r"does not fit.*OverrideRotor"):
        labels(Field(points * unit, *GUSTY(points)), model)


@pytest.mark.parametrize("degrees", [20, -45, 90, 180])
def test_a_turned_wind_is_refused(points, model, degrees):
    turn = Rotation.from_euler("z", degrees, degrees=True).as_matrix()
    velocity, k = GUSTY(points)
    with pytest.raises(RotorError, match=r"does not fit.*OverrideRotor"):
        labels(Field(points @ turn.T, velocity @ turn.T, k), model)


@pytest.mark.parametrize("k", [None, 0.0])
@pytest.mark.parametrize(("speed", "label"), [(10, 1), (4, 1), (0, 0)])
def test_a_uniform_first_step_is_all_background_or_all_zero(volume, speed, label, k):
    points, _, model = volume
    ones = np.ones(len(points))
    field = Field(points, np.outer(ones, [speed, 0, 0]), None if k is None else k * ones)
    assert (labels(field, model) == label).all()


@pytest.mark.parametrize("length", [0.2, 0.6, 1.5])
def test_a_wake_that_is_just_forming_is_no_error(points, model, length):
    (velocity, k), (free, calm) = GUSTY(points), Wake(hubs=(), gusts=0.03)(points)
    ahead = points[:, 0] > length * DIAMETER
    velocity[ahead], k[ahead] = free[ahead], calm[ahead]
    assert (labels(Field(points, velocity, k), model)[ahead] == 1).all()


def test_a_wake_without_k_is_refused(points, model):
    with pytest.raises(DataError, match="needs k"):
        labels(Field(points, GUSTY(points)[0]), model)


def test_solids_are_labelled_zero(points, model):
    velocity, k = GUSTY(points)
    nacelle = np.linalg.norm(points, axis=1) < 10
    velocity[nacelle] = 0
    assert ((labels(Field(points, velocity, k), model) == 0) == nacelle).all()


def test_a_template_carries_the_centroids_to_another_turbine(model):
    other = Wake(diameter=20, speed=2, swirl=-0.1, shear=0.14, gusts=0.02)
    points = lattice(BOX, 8, diameter=20)
    expected, _ = trained(points, *other(points), rotor_diameter=20)
    field = Field(points, *other(points))
    carried = wake_filters.train(field, rotor_diameter=20, template=model)
    assert (carried.centres == model.centres).all()
    assert agreement(labels(field, carried), expected) > 0.9


def test_the_reference_model_needs_a_rotor(field):
    with pytest.raises(ModelError, match="template"):
        labels(field, wake_filters.load_model("reference"))


def test_the_reference_model_works_with_numpy_alone(points, tmp_path):
    np.savez(tmp_path / "flow", points, *GUSTY(points))
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["sklearn", "scipy", "joblib", "vtkmodules", "yaml"]))
import numpy, wake_filters
field = wake_filters.Field(*numpy.load({str(tmp_path / "flow.npz")!r}).values())
model = wake_filters.train(field, rotor_diameter=100, template=wake_filters.load_model("reference"))
numpy.save({str(tmp_path / "labels")!r}, wake_filters.apply(field, model)["WakeCluster"])
try:
    wake_filters.train(field)
except wake_filters.WakeError as error:
    print(error)
"""
    said = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "wake-clusters install" in said
    assert (np.load(tmp_path / "labels.npy")[core(points)] == 5).all()


@pytest.mark.parametrize("method", ["Robust", "Paper"])
@pytest.mark.parametrize("seed", range(3))
def test_skipping_calm_tiles_changes_no_label(seed, method):
    rng = np.random.default_rng(seed)
    points = lattice(BOX, 12)
    points = points[np.lexsort(points.T)]
    velocity, k = Wake(shear=0.1 * seed, gusts=0.015)(points)
    odd = rng.choice(len(k), 12, replace=False)
    velocity[odd[:3]] *= 0.4
    velocity[odd[3:5]], velocity[odd[5], 2], k[odd[6]], k[odd[7:]] = 0, np.nan, np.inf, 1.5
    turn = Rotation.random(random_state=seed).as_matrix()
    field = Field(points @ turn.T, velocity @ turn.T, k)
    model = wake_filters.train(
        field,
        rotor_axis=turn[:, 0],
        up_direction=turn[:, 2],
        rotor_diameter=DIAMETER,
        method=method,
    )
    site_by_site = wake_filters.apply(field, model, compute_confidence=True)["WakeCluster"]
    assert (labels(field, model) == site_by_site).all()
    assert (site_by_site[odd[3:7]] == 0).all()
