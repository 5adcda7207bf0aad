"""Every filter on several ranks, against the same pipelines on one."""

import csv
import json

import numpy as np
import pytest

from tests import wakes

from .conftest import PLUGIN, ROOT, Programs
from .parallel import cases
from .parallel.results import gathered

PIPELINES = ROOT / "tests" / "system" / "parallel" / "pipelines.py"
LAUNCHES = {"pvserver": 2, "symmetric": 3, "pvbatch": 4}
FAILED = {"fault-0", "misplaced-0"}
CELLS, POINTS = cases.BOX.GetNumberOfCells(), cases.BOX.GetNumberOfPoints()
VOLUME = 12 * 4 * 4 * wakes.DIAMETER**3


class Run:
    def __init__(self, programs, inputs, launch):
        self.folder = programs.scratch
        programs.env["PYTHONPATH"] += f":{ROOT}"
        programs.env["OMP_NUM_THREADS"] = "1"
        words = PIPELINES, PLUGIN, inputs, self.folder
        options = {"ranks": LAUNCHES.get(launch), "timeout": 240}
        if launch == "pvserver":
            with programs.server(**options) as port:
                self.said = programs.run("pvpython", *words, port, timeout=240).stdout
        else:
            flags = ["--symmetric"] * (launch == "symmetric")
            self.said = programs.run("pvbatch", *flags, *words, **options).stdout
        self.outputs = gathered(self.folder)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    cases.write_all(folder)
    return folder


@pytest.fixture(scope="module")
def serial(paraview_folder, tmp_path_factory, display, inputs):
    return Run(Programs(paraview_folder, tmp_path_factory.mktemp("serial"), display), inputs, None)


@pytest.fixture(scope="module", params=LAUNCHES)
def parallel(request, paraview_folder, tmp_path_factory, display, inputs):
    programs = Programs(paraview_folder, tmp_path_factory.mktemp(request.param), display)
    return Run(programs, inputs, request.param)


def test_the_data_is_really_shared_out(parallel):
    for case in ("cells", "points", "seams", "ghosts", "foam", "redistributed"):
        shares = [len(np.load(path)["id"]) for path in parallel.folder.glob(f"{case}-labels-0.*")]
        assert len(shares) > 1
        assert max(shares) < 0.9 * sum(shares)
    assert not np.load(parallel.folder / "whole-labels-0.1.npz").files


def test_labels_agree_site_by_site(serial, parallel):
    compared = [name for name in serial.outputs if "-labels" in name]
    assert len(compared) == 15
    for name in compared:
        alone, shared = serial.outputs[name], parallel.outputs[name]
        assert np.array_equal(alone["id"], shared["id"]), name
        assert len(np.unique(alone["WakeCluster"])) >= 4, name
        assert wakes.agreement(alone["WakeCluster"], shared["WakeCluster"]) >= 0.999, name


def test_all_other_arrays_and_tables_agree(serial, parallel):
    assert parallel.outputs.keys() == serial.outputs.keys()
    assert {name for name, arrays in serial.outputs.items() if not arrays} == FAILED
    for name, arrays in serial.outputs.items():
        assert parallel.outputs[name].keys() == arrays.keys(), name
        for column in arrays.keys() - {"WakeCluster"}:
            alone, shared = arrays[column], parallel.outputs[name][column]
            # Means of swirl and the like lie near 0, where a share of the value means nothing.
            floor = 1e-5 * np.abs(np.nan_to_num(alone)).max()
            np.testing.assert_allclose(shared, alone, 1e-3, floor, err_msg=f"{name}: {column}")


@pytest.mark.parametrize(
    ("case", "count", "size"),
    [
        *((case, CELLS, VOLUME) for case in ("cells", "ghosts", "foam", "whole")),
        *((case, POINTS, VOLUME) for case in ("points", "seams")),
        ("farm", cases.SHEET.GetNumberOfPoints(), 12 * 6 * wakes.DIAMETER**2),
    ],
)
def test_each_site_counts_once(parallel, case, count, size):
    table = parallel.outputs[f"{case}-statistics-0"]
    assert table["count"].sum() == count
    assert table["size"].sum() == pytest.approx(size, rel=1e-5)


def test_derived_vorticity_has_no_seams(parallel):
    whole, split = parallel.outputs["features_whole-0"], parallel.outputs["features_ghosts-0"]
    assert np.abs(whole["Omegat"]).max() > 0.05
    np.testing.assert_allclose(split["Omegat"], whole["Omegat"], atol=1e-5)
    assert parallel.said.count("no ghost cells") == 1


def test_one_model_is_written(serial, parallel):
    assert [path.name for path in parallel.folder.glob("*model*")] == ["cells.wakemodel"]
    alone, shared = (
        json.loads((run.folder / "cells.wakemodel").read_text()) for run in (serial, parallel)
    )
    assert shared["clusters"] == alone["clusters"]


def test_each_fault_is_one_message_and_all_ranks_go_on(parallel):
    for words in ("not labels from 0 to 5", "cannot be written", "No wake of the right size"):
        assert parallel.said.count(words) == 1
    assert parallel.said.count("RotorDiameter is estimated") == 1
    assert "Traceback" not in parallel.said
    assert parallel.outputs["after_faults-statistics-0"]["count"].sum() == CELLS


@pytest.mark.parametrize("hub", [0, 150])
def test_the_cluster_job_writes_its_tables_or_fails(paraview, inputs, tmp_path, hub):
    paraview.env["PV_PLUGIN_PATH"] = str(PLUGIN.parent)
    words = inputs / "foam" / "case.foam", tmp_path / "results", 0, hub, 0, wakes.DIAMETER
    job = paraview.run("pvbatch", "examples/slurm_wake.py", *words, ranks=2, check=False)
    written = sorted(path.name for path in (tmp_path / "results").iterdir())
    if hub:
        assert job.returncode
        assert not written
    else:
        assert written == ["metrics.csv", "model.wakemodel", "statistics.csv"]
        with (tmp_path / "results" / "statistics.csv").open() as table:
            assert sum(float(row["count"]) for row in csv.DictReader(table)) == CELLS
