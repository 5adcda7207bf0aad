import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy

import wake_filters
from tests import wakes
from tests.wakes import Wake, fill, get, grid, positions, put
from wake_filters.core.errors import DataError, SettingError

GUSTY = Wake(gusts=0.03, meander=0.2)


def stretched():
    """A plane whose cells widen downstream, and their areas."""
    data = wakes.rectilinear(grid())
    x = vtk_to_numpy(data.GetXCoordinates())
    x[x > 0] *= 0.5 + x[x > 0] / 2000
    return data, np.tile(np.diff(x) * 10, 50)


@pytest.mark.parametrize("steps", [1, 3])
def test_statistics_match_plain_weighted_sums(model, steps):
    series = [
        wake_filters.apply(fill(stretched()[0], GUSTY, time=9 * t), model) for t in range(steps)
    ]
    labels, velocity, k = (
        np.concatenate([get(s, n) for s in series]) for n in ("WakeCluster", "U", "k")
    )
    area = np.tile(stretched()[1], steps)
    swirl = velocity[:, 2] * np.tile(np.sign(positions(series[0])[:, 1]), steps)
    found = wake_filters.statistics(series, arrays=["Ut", "U"], number_of_bins=20)
    assert found.clusters["name"] == list(model.names)
    for row, name in enumerate(model.names):
        own, figures = labels == row + 1, {n: c[row] for n, c in found.clusters.items()}
        size, mean = area[own], np.average(swirl[own], weights=area[own])
        expected = {
            "cluster": row + 1,
            "count": own.sum() / steps,
            "size": size.sum() / steps,
            "kinetic_energy": size @ (velocity[own] ** 2).sum(axis=1) / 2 / steps,
            "turbulent_energy": size @ k[own] / steps,
            "Ut_mean": mean,
            "Ut_std": np.average((swirl[own] - mean) ** 2, weights=size) ** 0.5,
            "U_Magnitude_mean": np.average(np.linalg.norm(velocity[own], axis=1), weights=size),
        }
        assert {n: figures[n] for n in expected} == pytest.approx(expected, rel=1e-4, abs=1e-5)
        middles = found.pdfs["U_X"]
        width = middles[1] - middles[0]
        edges = np.append(middles, middles[-1] + width) - width / 2
        density = np.histogram(velocity[own, 0], edges, weights=size)[0] / size.sum() / width
        assert found.pdfs[f"U_X ({name})"] == pytest.approx(density, abs=2e-3)
    assert found.history["near wake"].mean() == pytest.approx(found.clusters["size"][4])


@pytest.mark.parametrize("on_cells", [True, False])
def test_sizes_add_up_to_the_domain_with_invalid_cells_in_a_row_of_their_own(model, on_cells):
    data = fill(wakes.unstructured(grid(wakes.VOLUME, 4)), on_cells=on_cells)
    get(data, "k")[:7] = np.nan
    found = wake_filters.statistics(wake_filters.apply(data, model)).clusters
    assert (found["cluster"][0], found["count"][0]) == (0, 7)
    assert found["size"].sum() == pytest.approx(1300 * 450 * 450)
    assert np.isfinite(found["k_mean"][1:]).all()


def test_two_wild_cells_do_not_blur_the_pdfs(model):
    data = fill(grid())
    get(data, "k")[[100, 3000]] = 600
    assert wake_filters.statistics(wake_filters.apply(data, model)).pdfs["k"].max() < 4


def test_a_cloud_of_points_has_counts_but_no_size(model):
    labelled = wake_filters.apply(fill(wakes.cloud(wakes.lattice()), on_cells=False), model)
    found = wake_filters.statistics(labelled).clusters
    assert np.isnan(found["size"]).all()
    assert found["k_mean"][1] == pytest.approx(get(labelled, "k")[get(labelled) == 2].mean())


def test_labels_that_have_lost_their_model_still_give_statistics(model):
    labelled = wake_filters.apply(fill(grid()), model)
    labelled.GetFieldData().Initialize()
    found = wake_filters.statistics(labelled).clusters
    assert found["name"][4] == "cluster 5"
    assert found["count"].tolist() == np.bincount(get(labelled))[1:].tolist()


def test_bad_input_is_refused(model):
    labelled = wake_filters.apply(fill(grid()), model)
    with pytest.raises(DataError, match="no WakeCluster"):
        wake_filters.statistics(fill(grid()))
    with pytest.raises(SettingError, match="salt"):
        wake_filters.statistics(labelled, arrays=["salt"])
    with pytest.raises(SettingError, match="NumberOfBins"):
        wake_filters.statistics(labelled, number_of_bins=10**9)
    with pytest.raises(DataError, match="not labels"):
        wake_filters.statistics(put(labelled, WakeCluster=get(labelled) + 0.5))
