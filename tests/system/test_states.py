"""Saved states: the shipped ones, and a user's own."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from .conftest import ROOT, Programs
from .screens import PLANE, REGIONS, findings, shows_the_regions

STATES = ROOT / "state_files"
NAMES = ("charts", "farm", "plane", "regions")


def check_states(paraview, folder):
    found, output = findings(
        paraview,
        f"""
        for name in {NAMES}:
            LoadState({str(folder)!r} + f"/{{name}}.pvsm")
            RenderAllViews()
            SaveScreenshot(f"{{SCRATCH}}/{{name}}.png", GetRenderViews()[0])
            found[name] = legend()
            if name == "farm":
                found["lines"] = FindSource("Centre lines").CellData["turbine"].GetRange()
            if name == "charts":
                found["curves"], found["pdf"] = [], []
                tables = [OutputPort(FindSource("Statistics"), 1)]
                tables += [OutputPort(FindSource("Analysis"), 3)]
                for table, chart in zip(tables, GetViews("XYChartView")):
                    shown = GetRepresentation(table, chart).SeriesVisibility
                    columns = table.SMProxy.GetDataInformation(table.Port).GetRowDataInformation()
                    found["curves"] += [each for each in shown if columns.GetArrayInformation(each)]
                for time in GetTimeKeeper().TimestepValues[:2]:
                    GetAnimationScene().AnimationTime = time
                    columns = tables[0].SMProxy.GetDataInformation(1).GetRowDataInformation()
                    pdf = columns.GetArrayInformation("Ux (near wake)")
                    found["pdf"].append(pdf.GetComponentRange(0))
            ResetSession()
        """,
    )
    assert not re.search("ERR|WARN", output)
    for name in NAMES:
        assert found[name] == REGIONS
        assert shows_the_regions(paraview.scratch / f"{name}.png"), name
        assert not re.search(r'value="(/|\w:\\)\w', (folder / f"{name}.pvsm").read_text())
    assert found["lines"] == [1, 3]
    assert sorted(found["curves"]) == sorted(["inertia", *(f"Ux ({name})" for name in REGIONS)])
    assert found["pdf"][0] != found["pdf"][1]


def test_the_shipped_states_open(paraview):
    assert tuple(sorted(path.stem for path in STATES.glob("*.pvsm"))) == NAMES
    check_states(paraview, STATES)


def test_the_shipped_states_open_in_paraview_6(tmp_path, display):
    folder = os.environ.get("WAKE_CLUSTERS_BARE_PARAVIEW")
    if not folder:
        pytest.skip("set WAKE_CLUSTERS_BARE_PARAVIEW to the folder of ParaView 6's programs")
    paraview = Programs(Path(folder), tmp_path, display)
    # Where scripts/check keeps the scikit-learn that this ParaView lacks.
    ask = ["bash", "-c", 'source scripts/setup.sh; packages_of "$0"', folder]
    paraview.env["PYTHONPATH"] = subprocess.check_output(ask, cwd=ROOT, text=True).strip()
    check_states(paraview, STATES)


def test_the_states_can_be_regenerated(paraview):
    folder = paraview.scratch / "states"
    paraview.run("pvbatch", STATES / "regenerate.py", folder)
    assert shows_the_regions(folder / "regions.png")
    check_states(paraview, folder)


def test_a_state_keeps_its_settings_and_survives_the_loss_of_its_files(paraview):
    shutil.copytree(PLANE.parent, paraview.scratch / "plane")
    saved, _ = findings(
        paraview,
        """
        flow = OpenDataFile(SCRATCH + "/plane/hub.pvd")
        found["default"] = labels(TrainWakeClusters(flow))
        train = TrainWakeClusters(
            flow, registrationName="train", RotorCenter=[2, 1, 0], RotorAxis=[-2, 0.1, 0],
            RotorDiameter=180, NumberOfClusters=4, Method="Paper", SortClustersBy="k",
            VelocityArray="U", TKEArray="k", TrainingTimes=[382, 390], Features=["Ux", "Ut", "k"],
        )
        SaveData(SCRATCH + "/own.wakemodel", train)
        ApplyWakeClusters(flow, registrationName="file", ModelFile=SCRATCH + "/own.wakemodel")
        ApplyWakeClusters(flow, registrationName="port", Model=train)
        ApplyWakeClusters(flow, registrationName="shipped", ModelFile="reference")
        for name in ("train", "file", "port", "shipped"):
            Show(FindSource(name))
            found[name] = labels(FindSource(name))
        SaveState(SCRATCH + "/own.pvsm")
        """,
    )
    reopen = """
        LoadState(SCRATCH + "/own.pvsm")
        Render()
        for name in ("train", "file", "port", "shipped"):
            found[name] = labels(FindSource(name))
        """
    assert saved.pop("default") != saved["train"] == saved["file"] == saved["port"]
    assert set(saved["train"]) == {1, 2, 3, 4}
    assert findings(paraview, reopen)[0] == saved

    (paraview.scratch / "own.wakemodel").unlink()
    found, output = findings(paraview, reopen)
    assert found == {**saved, "file": None}
    assert output.count("own.wakemodel cannot be read") == 1

    shutil.rmtree(paraview.scratch / "plane")
    found, output = findings(paraview, reopen)
    assert found == dict.fromkeys(saved)
    assert "hub.pvd" in output
