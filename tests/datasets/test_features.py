import numpy as np
import pytest

import wake_filters
from tests import wakes
from tests.wakes import Wake, cloud, fill, get, grid, positions, put
from wake_filters.core.analysis import elbow
from wake_filters.core.errors import DataError, SettingError
from wake_filters.core.vortices import vortex_quantities

HUB = np.array([10.0, -20.0, 30.0])
AXIS, OUT, ROUND = np.array([[2, 2, 1], [1, -2, 2], [2, -1, -2]]) / 3
"""Worked by hand: at right angles, of length 1, and AXIS x OUT = ROUND."""


@pytest.mark.parametrize("sense", [1, -7])
@pytest.mark.parametrize(("dtype", "error"), [(np.float64, 1e-9), (np.float32, 1e-4)])
def test_projection_about_a_tilted_offset_axis_matches_a_flow_worked_by_hand(sense, dtype, error):
    radial = np.array([OUT, ROUND, -OUT, OUT])
    tangential = np.array([ROUND, -OUT, -ROUND, ROUND])
    points = HUB + np.outer([5, -3, 0, 6], AXIS) + radial * [[2], [7], [1], [0]]
    stress = [
        4 * np.outer(AXIS, AXIS) + 3 * np.outer(r, r) + 2 * np.outer(t, t)
        + 2 * (0.5 * np.outer(AXIS, r) + 0.25 * np.outer(r, t) - 0.75 * np.outer(AXIS, t))
        for r, t in zip(radial, tangential)
    ]  # fmt: skip
    stress = (stress + np.transpose(stress, (0, 2, 1))) / 2
    data = put(
        cloud(points),
        on_cells=False,
        U=(9 * AXIS + 0.5 * radial - 2 * tangential).astype(dtype),
        vorticity=-AXIS + 3 * radial + 4 * tangential,
        UPrime2Mean=stress[:, [0, 1, 2, 0, 1, 0], [0, 1, 2, 1, 2, 2]],
    )
    output = wake_filters.features(
        data, rotor_center=HUB, rotor_axis=sense * AXIS, stress_order="xx yy zz xy yz xz"
    )
    off_axis = {"Ur": 0.5, "Ut": -2, "Omegar": 3, "Omegat": 4, "Rrr": 3, "Rtt": 2}
    off_axis.update(Rxr=0.5, Rrt=0.25, Rxt=-0.75)
    for name, value in {"Ux": 9, "Omegax": -1, "Rxx": 4, "k": 4.5}.items():
        assert get(output, name) == pytest.approx([value] * 4, abs=error), name
    for name, value in off_axis.items():
        assert get(output, name)[:3] == pytest.approx([value] * 3, abs=error), name
    assert [get(output, name)[3] for name in ("Ur", "Ut")] == [0, 0]
    assert get(output, "Rrr")[3] + get(output, "Rtt")[3] == pytest.approx(5, abs=error)


@pytest.mark.parametrize("on_cells", [True, False])
@pytest.mark.parametrize("kind", ["image", "turned", "rectilinear", "structured", "unstructured"])
def test_a_volume_gets_vorticity_q_and_lambda2(kind, on_cells):
    data = grid(((0, 1), (0, 1.5), (0, 2)), 8, diameter=1)
    data.SetSpacing(0.1, 0.2, 0.3)
    if kind == "turned":
        data.SetDirectionMatrix(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)
    elif kind != "image":
        data = getattr(wakes, kind)(data)
    _, y, z = positions(data, on_cells).T
    put(data, on_cells, U=np.column_stack([0 * y + 5, -3 * z, 3 * y]))
    output = wake_filters.features(data)
    for name, value in {"Omegax": 6, "Omegar": 0, "Q": 9, "Lambda2": -9}.items():
        assert np.median(get(output, name)) == pytest.approx(value, abs=1e-4)


def test_a_plane_gets_no_derivatives_and_keeps_its_subgrid_k():
    data = fill(grid())
    put(data, UPrime2Mean=np.outer(get(data, "k"), [8, 6, 6, 1, 0, 0]))
    output = wake_filters.features(data)
    assert get(output, "Q") is None
    assert (get(output, "k") == get(data, "k")).all()
    assert get(output, "kTotal") == pytest.approx(11 * get(data, "k"), rel=1e-5)


def test_a_zero_axis_is_refused():
    with pytest.raises(SettingError, match="RotorAxis"):
        wake_filters.features(fill(grid()), rotor_axis=(0, 0, 0))


def test_the_analysis_matches_an_eigendecomposition():
    data = fill(grid(), Wake(gusts=0.03), dtype=np.float64)
    (u, v, w), k, side = get(data, "U").T, get(data, "k"), np.sign(positions(data)[:, 1])
    put(data, p=-(u**2) / 2, nut=np.sqrt(k))
    table = np.column_stack([u, side * v, side * w, k, -(u**2) / 2, np.sqrt(k)])
    scaled = (table - table.min(axis=0)) / np.ptp(table, axis=0)
    variances, axes = (x[..., ::-1] for x in np.linalg.eigh(np.cov(scaled.T)))
    kept = 1 + np.argmax(np.cumsum(variances) >= 0.9 * variances.sum())

    found = wake_filters.analyse(data, maximum_clusters=6)
    assert found.loadings["feature"] == ["Ux", "Ur", "Ut", "k", "p", "nut"]
    assert found.correlation["k"] == pytest.approx(np.corrcoef(table.T)[3], abs=1e-6)
    assert found.velocity_correlation["Uy"][0] == pytest.approx(np.corrcoef(u, v)[0, 1], abs=1e-6)
    assert found.explained_variance["explained"] == pytest.approx(
        variances / variances.sum(), abs=1e-6
    )
    assert found.suggestion["components"] == kept
    loadings = np.abs(axes * np.sqrt(variances))[:, :kept].sum(axis=1)
    assert found.loadings["weighted_loading"] == pytest.approx(loadings, abs=1e-6)
    assert not {"Ux", "p"} <= set(found.suggestion["features"][0].split(", "))
    assert found.inertia["inertia"][0] == 1
    assert (np.diff(found.inertia["inertia"]) < 0).all()


@pytest.mark.parametrize(("spread", "weak"), [(0.02, False), (2.0, True)])
def test_the_elbow_finds_distinct_groups_and_says_when_there_are_none(spread, weak):
    rng = np.random.default_rng(0)
    values = np.eye(4)[rng.integers(4, size=6500)] + rng.normal(0, spread, (6500, 4))
    data = put(fill(grid()), **dict(zip("abcd", values.T)))
    advice = wake_filters.analyse(data, elbow_features=list("abcd")).suggestion
    assert ("weak" in advice["note"][0]) == weak
    assert weak or advice["clusters"] == 4


def test_the_elbow_of_a_curve_worked_by_hand():
    assert elbow(np.array([1, 0.6, 0.2, 0.15, 0.1, 0.05])) == (3, pytest.approx(8))


def test_bad_input_to_the_analysis_is_refused():
    with pytest.raises(DataError, match="cannot give Q"):
        wake_filters.analyse(fill(grid()), features=["Ux", "Q"])
    with pytest.raises(SettingError, match="MaximumClusters"):
        wake_filters.analyse(fill(grid()), maximum_clusters=500)
    with pytest.raises(DataError, match="too alike"):
        wake_filters.analyse(fill(wakes.polydata(grid()), Wake(hubs=())))


def test_lambda2_matches_lapack():
    gradient = np.random.default_rng(0).normal(size=(500, 3, 3))
    gradient[0], gradient[1] = 0, np.eye(3)
    strain, spin = ((gradient + sign * gradient.swapaxes(1, 2)) / 2 for sign in (1, -1))
    expected = np.linalg.eigvalsh(strain @ strain + spin @ spin)[:, 1]
    assert vortex_quantities(gradient, ["Lambda2"])["Lambda2"] == pytest.approx(expected, abs=1e-9)
