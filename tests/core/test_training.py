import tracemalloc
from collections.abc import Sequence

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.preprocessing import MinMaxScaler

import wake_filters
from tests.core.flows import labels, trained
from tests.wakes import DIAMETER, VOLUME, Wake, agreement, core, lattice, undisturbed
from wake_filters import Field
from wake_filters.core.errors import DataError, SettingError

REGIONS = ("background", "high shear", "far wake", "breakdown", "near wake")
GUSTY = Wake(gusts=0.03)


def cylindrical(points, velocity):
    angle = np.arctan2(points[:, 2], points[:, 1])
    u, v, w = velocity.T
    return u, v * np.cos(angle) + w * np.sin(angle), w * np.cos(angle) - v * np.sin(angle)


def test_regions_are_named_and_follow_one_another_downstream(points, field, model):
    found = labels(field, model)
    assert model.names == REGIONS
    assert (found[core(points)] == 5).all()
    assert (found[undisturbed(points)] == 1).all()
    on_axis = np.abs(points[:, 1]) < 10
    near, breakdown, far = (points[on_axis & (found == label), 0].mean() for label in (5, 4, 3))
    assert near < breakdown < far


def test_centroids_are_in_physical_units(points, field, model):
    found, (velocity, k) = labels(field, model), GUSTY(points)
    for label, (ux, _, _, energy) in enumerate(model.centroids, start=1):
        assert ux == pytest.approx(velocity[found == label, 0].mean(), abs=0.6)
        assert energy == pytest.approx(k[found == label].mean(), abs=0.25)


@pytest.mark.parametrize("seed", range(6))
def test_labels_do_not_depend_on_place_turn_size_speed_or_order(seed):
    rng = np.random.default_rng(seed)
    points = lattice(((-2.5, 10), (-2.2, 2.2), (-1, 1.6)), 7)
    velocity, k = Wake(shear=0.2, gusts=0.02)(points)
    expected, _ = trained(points, velocity, k)
    turn = Rotation.random(random_state=seed).as_matrix() * rng.choice([-1, 1])
    size, speed = 10 ** rng.uniform(-3, 3), 10 ** rng.uniform(-1, 1)
    hub, order = rng.normal(0, 1e4, 3) * size, rng.permutation(len(k))
    found, _ = trained(
        (points @ turn.T * size + hub)[order],
        (velocity @ turn.T * speed)[order],
        (k * speed**2)[order],
        rotor_center=hub,
        rotor_axis=turn[:, 0] * rng.uniform(-5, 5),
        rotor_diameter=DIAMETER * size,
        up_direction=turn[:, 2],
    )
    assert agreement(found, expected[order]) > 0.98


def test_shuffling_the_sites_or_reversing_the_axis_changes_no_label(points, field, model):
    order = np.random.default_rng(0).permutation(len(points))
    velocity, k = GUSTY(points)
    found, _ = trained(points[order], velocity[order], k[order], rotor_axis=(-3, 0, 0))
    assert (found == labels(field, model)[order]).all()


@pytest.mark.parametrize("inflow", [{"shear": 0.25}, {"shear": 0.14, "veer": 12}])
def test_slow_air_by_the_ground_is_background(inflow):
    heights = -1 + np.geomspace(0.01, 3, 36)
    points = np.concatenate([lattice(((-3, 10), (-2.5, 2.5), (z, z)), 6) for z in heights])
    found, model = trained(points, *Wake(**inflow)(points))
    assert (found[undisturbed(points)] == 1).all()
    assert (found[core(points)] == 5).mean() > 0.9
    assert model.survey.inflow.speed == pytest.approx(10, rel=0.01)


@pytest.mark.parametrize("axis", [(0.866, 0.5, 0), (0.996, 0, -0.087), (0.9, -0.3, 0.1)])
def test_a_yawed_or_tilted_rotor_is_followed_along_the_wind(axis, caplog):
    points = lattice(VOLUME, 6)
    expected, _ = trained(points, *GUSTY(points))
    with caplog.at_level("INFO"):
        found, _ = trained(points, *GUSTY(points), rotor_axis=axis)
    assert agreement(found, expected) > 0.98
    assert "degrees off the axis" in caplog.text


@pytest.mark.parametrize("diameter", [0.15, 27.0, 240.0])
def test_the_diameter_is_estimated(diameter):
    points = lattice(((-20, 40), (-12, 12), (0, 0)), 12, diameter)
    _, model = trained(points, *Wake(diameter=diameter, gusts=0.03)(points), rotor_diameter=0)
    assert model.survey.farm.rotors[0].diameter == pytest.approx(diameter, rel=0.08)


def test_wild_and_missing_values_leave_the_model_as_it_was(points, field, model):
    velocity, k = GUSTY(points)
    wild = np.flatnonzero(core(points))[:2]
    broken = np.random.default_rng(0).choice(len(k), 40, replace=False)
    velocity[wild, 0], k[wild] = -80, 600
    velocity[broken[:10], 1], velocity[broken[10:20], 0] = np.nan, np.inf
    k[broken[20:30]], k[broken[30:]] = np.nan, -np.inf
    found, spoiled = trained(points, velocity, k)
    assert sorted(np.flatnonzero(found == 0)) == sorted(broken)
    assert agreement(labels(field, spoiled), labels(field, model)) > 0.99


@pytest.mark.parametrize(
    "box",
    [((-2, 2), (-2.5, 2.5), (0, 0)), ((5, 5), (-2.5, 2.5), (-2.5, 2.5))],
    ids=["short box", "cross plane"],
)
def test_names_are_neutral_where_the_data_cannot_bear_them_out(box, caplog):
    points = lattice(box, 20)
    found, model = trained(points, *Wake(gusts=0.01)(points))
    assert model.names == ("background", "cluster 2", "cluster 3", "cluster 4", "cluster 5")
    assert (np.diff(model.centroids[1:, 0]) <= 0).all()
    assert (found[undisturbed(points)] == 1).all()
    assert "neutral names" in caplog.text


def test_without_k_the_velocity_is_clustered_and_gusts_stay_background(points, caplog):
    found, model = trained(points, Wake(gusts=0.05)(points)[0], None)
    assert model.features.names == ("Ux", "Ur", "Ut")
    assert model.names[4] == "cluster 5"
    assert (found[undisturbed(points)] == 1).mean() > 0.97
    assert (found[core(points)] > 1).all()
    assert "no k" in caplog.text


@pytest.mark.parametrize("count", [2, 3, 8, 32])
def test_any_cluster_count_has_the_background_first(points, count):
    found, _ = trained(points, *GUSTY(points), number_of_clusters=count)
    assert set(found) == set(range(1, count + 1))
    assert (found[undisturbed(points)] == 1).mean() > 0.97


def test_three_cells_across_the_rotor_are_enough():
    points = lattice(((-3, 10), (-2.5, 2.5), (-2.5, 2.5)), 3)
    found, model = trained(points, *Wake()(points))
    assert model.names == REGIONS
    assert (found[core(points)] == 5).all()


def test_data_all_inside_the_wake_takes_a_typed_inflow_speed():
    points = lattice(((0.3, 9), (-0.62, 0.62), (0, 0)), 20)
    found, model = trained(points, *Wake()(points), inflow_speed=10)
    assert model.survey.inflow.speed == pytest.approx(10)
    assert (found[core(points)] == 5).all()


@pytest.mark.parametrize("components", [0, 2])
def test_paper_method_matches_a_plain_scikit_learn_pipeline(points, components):
    steps = [Wake(meander=0.2, gusts=0.01)(points, time) for time in (0, 10)]
    table = np.vstack([np.column_stack([*cylindrical(points, u), k]) for u, k in steps])
    scaled = MinMaxScaler().fit_transform(table)
    scaled = PCA(components).fit_transform(scaled) if components else scaled
    plain = KMeans(5, n_init=30, random_state=1, tol=1e-7).fit(scaled).labels_
    ranks = np.argsort(np.argsort([-table[plain == n, 0].mean() for n in range(5)])) + 1

    fields = [Field(points, *step) for step in steps]
    model = wake_filters.train(
        fields, rotor_diameter=DIAMETER, method="Paper", principal_components=components
    )
    assert model.scaling.offsets * model.survey.inflow.speed ** np.array([1, 1, 1, 2]) == (
        pytest.approx(table.min(axis=0))
    )
    assert agreement(np.concatenate([labels(f, model) for f in fields]), ranks[plain]) > 0.98


def test_paper_method_can_sort_by_k(points):
    velocity, k = GUSTY(points)
    found, _ = trained(points, velocity, k, method="Paper", sort_clusters_by="k")
    assert (np.diff([k[found == label].mean() for label in range(1, 6)]) > 0).all()


def test_any_scalar_can_be_a_feature_and_the_model_carries_the_choice(points):
    velocity, _ = Wake()(points)
    dye = (points[:, 0] > 500) * (np.abs(points[:, 1]) < 50) * 7.0
    field = Field(points, velocity, others={"dye": dye})
    model = wake_filters.train(
        field, rotor_diameter=DIAMETER, features=["Ux", "dye"], number_of_clusters=3
    )
    found = labels(field, model)
    assert len(set(found[dye > 0])) == 1
    assert found[dye > 0][0] not in found[dye == 0]
    with pytest.raises(DataError, match="needs dye"):
        labels(Field(points, velocity), model)


def test_pooling_many_steps_takes_no_more_memory_than_a_few(points):
    first = Field(points, *GUSTY(points))

    class Series(Sequence):
        def __init__(self, steps):
            self.times = list(range(steps))

        def __len__(self):
            return len(self.times)

        def __getitem__(self, number):
            return first.with_values(*GUSTY(points, number))

    peaks = []
    for steps in (4, 40):
        tracemalloc.start()
        model = wake_filters.train(Series(steps), rotor_diameter=DIAMETER)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert model.trained_on["times"] == list(range(steps))
    assert peaks[1] < 1.3 * peaks[0]


def test_a_uniform_step_among_the_training_times_is_left_out(points, field, caplog):
    start = Field(points, np.tile([10.0, 0, 0], (len(points), 1)))
    model = wake_filters.train([start, field], times=[0, 50], rotor_diameter=DIAMETER)
    assert model.trained_on["times"] == [50]
    assert "left out" in caplog.text


@pytest.mark.parametrize(
    ("setting", "value", "name"),
    [
        ("number_of_clusters", 1, "NumberOfClusters"),
        ("number_of_clusters", 10**9, "NumberOfClusters"),
        ("number_of_clusters", 4.5, "NumberOfClusters"),
        ("rotor_diameter", -1, "RotorDiameter"),
        ("rotor_diameter", np.nan, "RotorDiameter"),
        ("inflow_speed", np.inf, "InflowSpeed"),
        ("rotor_center", (0, 0), "RotorCenter"),
        ("rotor_center", "0 0", "RotorCenter"),
        ("rotor_axis", (np.nan, 0, 0), "RotorAxis"),
        ("up_direction", (0, 0, 0), "UpDirection"),
        ("method", "Fast", "Method"),
        ("features", [], "Features"),
        ("principal_components", 5, "PrincipalComponents"),
        ("sort_clusters_by", "p", "SortClustersBy"),
    ],
)
def test_settings_out_of_range_are_refused_by_name(field, setting, value, name):
    with pytest.raises(SettingError, match=name):
        wake_filters.train(field, **{setting: value})


def test_arrays_of_the_wrong_shape_are_refused(points):
    with pytest.raises(DataError, match="one row for each point"):
        Field(points, points.T)
