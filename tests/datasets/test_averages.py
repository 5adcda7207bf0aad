import numpy as np
import pytest

import wake_filters
from tests.wakes import DIAMETER, Wake, core, fill, get, grid, positions, put
from wake_filters.core.errors import DataError

SWINGING = Wake(meander=0.3, gusts=0.02)


def instantaneous(times):
    return [put(grid(), U=SWINGING(positions(grid()), time)[0]) for time in times]


def test_turbulence_matches_numpy_and_skips_a_uniform_start():
    series = instantaneous(range(0, 80, 4))
    stack = np.array([get(step, "U") for step in series])
    output = wake_filters.turbulence([put(grid(), U=np.ones((6500, 3))), *series])
    assert get(output, "UMean") == pytest.approx(stack.mean(axis=0))
    assert get(output, "k") == pytest.approx(stack.var(axis=0).sum(axis=1) / 2)
    model = wake_filters.train(output, rotor_diameter=DIAMETER)
    assert model.features.names[-1] == "k"
    assert (get(wake_filters.apply(output, model))[core(positions(output))] == 5).all()


def test_turbulence_leaves_a_subgrid_k_for_train_to_add():
    series = [put(step, k=np.full(6500, 0.01)) for step in instantaneous(range(0, 80, 4))]
    output = wake_filters.turbulence(series)
    assert (get(output, "k") == 0.01).all()
    sources = wake_filters.train(output, rotor_diameter=DIAMETER).trained_on["sources"]
    assert sources["k"] == "k + kResolved"


def test_uneven_steps_count_by_the_time_that_they_stand_for():
    series = instantaneous([0, 1, 5])
    expected = np.average([get(step, "U") for step in series], axis=0, weights=[1, 2.5, 4])
    assert get(wake_filters.turbulence(series, times=[0, 1, 5]), "UMean") == pytest.approx(expected)


def test_one_step_or_a_changing_mesh_is_refused():
    with pytest.raises(DataError, match="two time steps"):
        wake_filters.turbulence(instantaneous([0]))
    with pytest.raises(DataError, match="mesh changes"):
        wake_filters.turbulence([fill(grid()), fill(grid(per_diameter=8))])


def test_region_frequency_is_the_share_of_steps(model):
    series = [wake_filters.apply(fill(grid(), SWINGING, time=t), model) for t in range(0, 40, 5)]
    stack, output = np.array([get(step) for step in series]), wake_filters.region_frequency(series)
    for label, name in enumerate(
        ["background", "high_shear", "far_wake", "breakdown", "near_wake"], 1
    ):
        assert get(output, f"WakeFrequency_{name}") == pytest.approx((stack == label).mean(axis=0))
