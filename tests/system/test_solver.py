"""A solver that embeds Python and lends its own buffers."""

import json
import re
import runpy
import tracemalloc
from array import array

import numpy as np
import pytest

import wake_filters
from tests import wakes

from .conftest import ROOT

EXAMPLE = ROOT / "examples" / "solver_viscosity.py"
WAKE = wakes.Wake(gusts=0.02)


def one_state_array(count):
    state = np.empty((count, 6), np.float32)
    return state[:, 1:4], state[:, 5]


def separate_buffers(count):
    *velocity, k = (array("d", bytes(8 * count)) for _ in range(4))
    return tuple(velocity), k


LAYOUTS = {
    "C": lambda count: (np.empty((count, 3), np.float32), np.empty(count, np.float32)),
    "Fortran": lambda count: (np.empty((count, 3), order="F"), np.empty(count)),
    "strided": one_state_array,
    "separate": separate_buffers,
}


def advance(buffers, values):
    (velocity, k), (new_velocity, new_k) = buffers, values
    for own, new in zip(velocity if isinstance(velocity, tuple) else velocity.T, new_velocity.T):
        np.asarray(own)[:] = new
    np.asarray(k)[:] = new_k


@pytest.fixture(scope="module")
def model():
    points = wakes.lattice()
    return wake_filters.train(wake_filters.Field(points, *WAKE(points)), rotor_diameter=100)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_labels_follow_the_solvers_buffers(model, layout):
    points = wakes.lattice()
    buffers, labels = LAYOUTS[layout](len(points)), np.zeros(len(points), np.int32)
    field, seen = wake_filters.Field(points, *buffers), []
    for wake in (WAKE, wakes.Wake(meander=0.3)):
        advance(buffers, wake(points))
        assert wake_filters.apply(field, model, out=labels)["WakeCluster"] is labels
        fresh = wake_filters.apply(wake_filters.Field(points, *wake(points)), model)
        assert wakes.agreement(labels, fresh["WakeCluster"]) >= 0.999
        seen.append(labels.copy())
    assert wakes.agreement(*seen) < 0.9


@pytest.fixture(scope="module")
def large():
    points = wakes.lattice(per_diameter=200)
    return points, wakes.Wake()(points)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_step_takes_less_memory_than_any_copy(model, large, layout, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    points, values = large
    buffers, labels = LAYOUTS[layout](len(points)), np.zeros(len(points), np.int32)
    advance(buffers, values)
    field = wake_filters.Field(points, *buffers)
    wake_filters.apply(field, model, out=labels)
    tracemalloc.start()
    try:
        wake_filters.apply(field.with_values(*buffers), model, out=labels)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 4 * len(points)


def test_only_a_communicator_is_taken():
    with pytest.raises(wake_filters.WakeError, match="f2py"):
        wake_filters.Field(np.eye(3), np.eye(3), communicator=0)


def test_the_example_sets_a_factor_for_each_region():
    points = wakes.lattice()
    labels, factor = np.zeros(len(points), np.int32), np.zeros(len(points))
    field = wake_filters.Field(points, *WAKE(points))
    runpy.run_path(EXAMPLE)["RegionViscosity"](field, labels, factor, rotor_diameter=100).update()
    assert (factor[wakes.core(points)] == 0.5).all()
    assert (factor[wakes.undisturbed(points)] == 1).all()
    assert set(factor[labels == 4]) == {1.5}


def test_the_example_gives_the_same_on_two_ranks(paraview, capsys):
    def cells(text):
        totals = {}
        for name, count, factor in re.findall(r"Rank \d, (.+): (\d+) cells, factor (.+)", text):
            totals[name, factor] = totals.get((name, factor), 0) + int(count)
        return totals

    runpy.run_path(EXAMPLE, run_name="__main__")
    alone = cells(capsys.readouterr().out)
    paraview.env["PYTHONPATH"] += f":{ROOT}"
    shared = cells(paraview.run("pvbatch", "--symmetric", EXAMPLE, "--mpi", ranks=2).stdout)
    assert len(alone) == 5
    assert shared == pytest.approx(alone, rel=1e-3)


def test_ranks_of_a_communicator_agree_and_fail_together(paraview, tmp_path, model):
    paraview.env["PYTHONPATH"] += f":{ROOT}"
    script = ROOT / "tests" / "system" / "parallel" / "solver.py"
    paraview.run("pvbatch", "--symmetric", script, tmp_path, ranks=3)
    shares = [dict(np.load(tmp_path / f"{rank}.npz")) for rank in range(3)]

    points = wakes.lattice()
    alone = wake_filters.apply(wake_filters.Field(points, *WAKE(points)), model)["WakeCluster"]
    assert wakes.agreement(np.concatenate([share["labels"] for share in shares]), alone) >= 0.999
    row = np.arange(100.0).reshape(4, 25)
    for share in shares:
        assert np.array_equal(share["reduced"], [1.5 * row, -0.5 * row, 1.5 * row])
        faults = json.loads(share["faults"].item())
        assert "k is an array of float64" in faults["shape"]
        assert "`out` must be" in faults["out"]
        assert "MemoryError" in faults["memory"]
        assert "out of step" in faults["step"]
