"""What must hold on the full-size simulations."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest

import wake_filters
from validation.cases import CASES, TRANSFORMATIONS, about, agreement, core, undisturbed
from wake_filters.core.errors import RotorError

PLANES = ["dtu10mw", "farm rotor 3"]
BOTH = [*PLANES, *(f"{name} volume" for name in PLANES)]


def labels(dataset, model):
    return np.asarray(wake_filters.apply(dataset, model)["WakeCluster"])


@pytest.fixture(scope="module")
def trained(data):
    @cache
    def last_step(name):
        """Its dataset, model and labels."""
        dataset = CASES[name].series(data)[-1]
        dataset = dataset["internalMesh"] if "openfoam" in name else dataset
        model = wake_filters.train(dataset, **CASES[name].settings)
        return dataset, model, labels(dataset, model)

    return last_step


@pytest.mark.parametrize("name", BOTH)
def test_at_every_step_the_inflow_is_background_and_the_core_near_wake(data, trained, name, caplog):
    case, (last, model, _) = CASES[name], trained(name)
    calm, inner, far = undisturbed(case, last), core(case, last), about(case, last)[0, 0] > 7
    assert model.has_regions
    caplog.clear()
    for step in case.series(data):
        found = labels(step, model)
        assert (found[calm] == 1).mean() >= 0.97
        assert (found[inner] == 5).mean() >= 0.9
        assert (found[far] == 5).mean() < 0.01 or "farm" in name
    assert not caplog.records


@pytest.mark.parametrize("name", PLANES)
def test_models_from_different_steps_and_from_the_volume_agree(data, trained, name):
    series, (last, _, expected) = CASES[name].series(data), trained(name)
    steps = (series[int(n)] for n in np.linspace(0, len(series) - 1, 12))
    found = [labels(last, wake_filters.train(step, **CASES[name].settings)) for step in steps]
    pairs = [agreement(*pair) for pair in combinations(found, 2)]
    assert np.mean(pairs) >= 0.95
    assert min(pairs) >= 0.9
    assert agreement(labels(last, trained(f"{name} volume")[1]), expected) >= 0.85


@pytest.mark.parametrize("change", TRANSFORMATIONS)
@pytest.mark.parametrize("name", BOTH)
def test_changes_that_must_not_matter(trained, name, change):
    dataset, _, expected = trained(name)
    changed, settings, order = TRANSFORMATIONS[change](dataset, CASES[name].settings)
    found = labels(changed, wake_filters.train(changed, **settings))
    assert agreement(found, expected[order]) >= (1 if change == "axis reversed" else 0.97)


@pytest.mark.parametrize("name", [*BOTH, "ellipsys kefp", "sowfa"])
def test_an_estimated_diameter_serves(trained, name):
    dataset, _, expected = trained(name)
    model = wake_filters.train(dataset, **{**CASES[name].settings, "rotor_diameter": 0})
    assert agreement(labels(dataset, model), expected) >= 0.9


@pytest.mark.parametrize("name", [*BOTH, "ellipsys ke", "sowfa"])
def test_wrong_rotors_are_refused(trained, name):
    case, dataset = CASES[name], trained(name)[0]
    slips = [{"rotor_diameter": case.diameter * unit} for unit in (1e-3, 0.3048, 3.28, 1e3)]
    slips += [
        {"rotor_center": case.hubs[0] + shift, "rotor_diameter": diameter}
        for shift in np.vstack([np.eye(3), -np.eye(3)]) * case.diameter
        for diameter in (case.diameter, 0)
    ]
    if any(case.hubs[0]):
        slips += [
            {"rotor_center": (0, 0, 0), "rotor_diameter": size} for size in (0, case.diameter)
        ]
    for slip in slips:
        with pytest.raises(RotorError, match="seems to start near"):
            wake_filters.train(dataset, **{**case.settings, **slip})


def test_subgrid_k_with_stresses_agrees_with_total_k(trained):
    assert agreement(trained("dtu10mw all fields")[2], trained("dtu10mw")[2]) >= 0.97
    foam, foam_model, _ = trained("dtu10mw openfoam")
    assert agreement(labels(foam, foam_model), labels(foam, trained("dtu10mw volume")[1])) >= 0.97


def test_any_slice_of_a_farm_takes_one_rotors_model(trained):
    dataset, model, expected = trained("farm rotor 3 volume")
    dataset = dataset.copy()
    dataset["expected"] = expected
    for normal, places in {"x": (100, 540, 1000), "y": (20, 300, 450), "z": (50, 190, 240)}.items():
        for place in places:
            cut = dataset.slice(normal, origin=(place,) * 3)
            assert (labels(cut, model) == cut["expected"]).mean() > 0.95


@pytest.mark.parametrize("name", ["farm", "farm volume"])
def test_each_rotor_of_the_farm_owns_its_core(data, trained, name):
    case, (last, model, _) = CASES[name], trained(name)
    calm, cores = undisturbed(case, last), [core(case, last, rotor) for rotor in range(3)]
    for step in case.series(data):
        found = wake_filters.apply(step, model)
        assert (found["WakeCluster"][calm] == 1).mean() >= 0.97
        for number, inner in enumerate(cores, start=1):
            assert (found["WakeTurbine"][inner] == number).mean() >= 0.95


@pytest.mark.parametrize("name", ["hill rotor 1", "hill rotor 2"])
def test_on_terrain_the_air_upstream_is_background(trained, name):
    dataset, _, found = trained(name)
    x, y, z = about(CASES[name], dataset)[:, 0]
    assert (found[(x > -6) & (x < -1) & (np.hypot(y, z) < 4)] == 1).mean() >= 0.9
    assert (found[(x > 0) & (x < 1) & (np.hypot(y, z) < 0.35)] > 1).mean() >= 0.9


@pytest.mark.parametrize("name", ["dtu10mw volume", "farm rotor 3", "farm volume", "ellipsys kefp"])
def test_the_reference_model_carries_over(trained, name):
    dataset, _, expected = trained(name)
    reference = wake_filters.load_model("reference")
    model = wake_filters.train(dataset, template=reference, **CASES[name].settings)
    assert agreement(labels(dataset, model), expected) >= 0.85


@pytest.mark.parametrize("name", ["dtu10mw volume", "farm volume", "dtu10mw"])
def test_sizes_add_up_to_the_domain(trained, name):
    dataset, model, _ = trained(name)
    sides = np.ptp(np.reshape(dataset.bounds, (3, 2)), axis=1)
    found = wake_filters.statistics(wake_filters.apply(dataset, model)).clusters
    assert found["size"].sum() == pytest.approx(sides[sides > 1].prod(), rel=1e-3)
