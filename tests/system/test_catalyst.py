"""The example script, run through Catalyst by ParaView's file driver."""

import csv
import re

import numpy as np
import pytest
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkIOXML import vtkXMLPartitionedDataSetCollectionReader

import wake_filters
from tests import wakes

from .conftest import ROOT
from .parallel import cases

BROKEN, KILLED = 30, 60
KILLER = f"""# script-version: 2.0
import os, signal
from paraview import catalyst
options = catalyst.Options()
def catalyst_execute(info):
    if info.time == {KILLED}:
        os.kill(os.getpid(), signal.SIGKILL)
"""


def flow(time):
    step = cases.piece(cases.BOX, time=time)
    if time == BROKEN:
        wakes.put(step, U=-wakes.get(step, "U"))
    return step


def drive(paraview, ranks, times, suffix, *scripts):
    """Run the example, as a user would edit it, on the steps at these times."""
    for time in times:
        step = flow(time) if suffix == "vti" else wakes.unstructured(flow(time))
        stamp = numpy_to_vtk(np.array([time], float), deep=True)
        stamp.SetName("TimeValue")
        step.GetFieldData().AddArray(stamp)
        cases.write(step, paraview.scratch / f"flow_{time}.{suffix}")
    example = (ROOT / "examples" / "catalyst_wake.py").read_text()
    edited = re.sub(r"(?m)^SPIN_UP_TIME = .*", "SPIN_UP_TIME = 15", example)
    (paraview.scratch / "catalyst_wake.py").write_text(edited)
    words = ["--symmetric", "-m", "paraview.demos.filedriver_miniapp", "-g", f"flow_*.{suffix}"]
    words += [word for script in (*scripts, "catalyst_wake.py") for word in ("-s", script)]
    return paraview.run("pvbatch", *words, ranks=ranks, cwd=paraview.scratch, check=False)


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def extract(path):
    reader = vtkXMLPartitionedDataSetCollectionReader()
    reader.SetFileName(str(path))
    reader.Update()
    ids, labels = (wakes.get(reader.GetOutput(), name) for name in ("id", "WakeCluster"))
    return labels[np.argsort(ids)]


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_killed_run_goes_on_and_matches_post_processing(paraview, tmp_path, ranks):
    folder = tmp_path / "wake"
    paraview.env["PYTHONPATH"] += f":{ROOT}"
    (tmp_path / "killer.py").write_text(KILLER)

    killed = drive(paraview, ranks, [10, 20, BROKEN, 40, 50, KILLED], "vti", "killer.py")
    assert killed.returncode
    assert killed.stdout.count("Time 30 is not labelled") == 1
    assert [row["time"] for row in rows(folder / "metrics.csv")] == ["20.0", "40.0", "50.0"]
    model_text = (folder / "model.wakemodel").read_text()
    with (folder / "statistics.csv").open("a") as table:
        table.write("60.0,1,backgr")

    # A .vtu file is read by the first rank alone, so the other is now empty.
    restarted = drive(paraview, ranks, [50, 60, 70], "vtu")
    assert restarted.returncode == 0
    assert not re.search("trained|ERR|Traceback", restarted.stdout)
    assert (folder / "model.wakemodel").read_text() == model_text

    times, model = [20, 40, 50, 60, 70], wake_filters.train(flow(20), times=[20])
    statistics, metrics = rows(folder / "statistics.csv"), rows(folder / "metrics.csv")
    assert [float(row["time"]) for row in statistics] == np.repeat(times, 5).tolist()
    assert [float(row["time"]) for row in metrics] == times
    assert len(list(folder.glob("extracts/*.vtpc"))) == 2 * len(times)
    for number, time in enumerate(times):
        labelled = wake_filters.apply(flow(time), model)
        labels = wakes.get(labelled)
        assert np.array_equal(extract(folder / f"extracts/labelled_{time}.000000.vtpc"), labels)
        regions = extract(folder / f"extracts/regions_{time}.000000.vtpc")
        assert np.array_equal(regions, labels[labels > 1])
        counts = [int(row["count"]) for row in statistics[5 * number : 5 * number + 5]]
        assert counts == np.bincount(labels)[1:].tolist()
        length = wake_filters.metrics(labelled).rotors["near_wake_length"][0]
        assert float(metrics[number]["near_wake_length"]) == pytest.approx(length, rel=1e-3)
