"""The demo script and the sample that it runs on."""

import shutil

import numpy as np
import pyvista as pv

import wake_filters

from .conftest import ROOT
from .screens import REGIONS, SAMPLE

DEMO = ROOT / "examples" / "label_sample.py"
DIAMETER = 178.3


def test_the_sample_is_small():
    assert sum(path.stat().st_size for path in SAMPLE.rglob("*") if path.is_file()) < 5e6


def test_the_demo_writes_labelled_data_a_model_and_an_animation(paraview):
    output = paraview.scratch / "new folder"
    paraview.run("pvbatch", DEMO, output, cwd=paraview.scratch)

    assert list(wake_filters.load_model(output / "dtu10mw.wakemodel").names) == REGIONS
    assert (output / "regions.ogv").read_bytes().startswith(b"OggS")
    assert "near_wake_length" in (output / "metrics.csv").read_text()
    steps = list((output / "plane").glob("*.vtp"))
    assert len(steps) == 12
    for path in (*steps, output / "volume.vti"):
        mesh = pv.read(path)
        x, y, z = mesh.cell_centers().points.T / DIAMETER
        core = (abs(x - 1) < 0.5) & (abs(np.hypot(y, z) - 0.25) < 0.1)
        assert (mesh["WakeCluster"][core] == 5).mean() > 0.9
        assert (mesh["WakeCluster"][x < -1] == 1).mean() > 0.97


def test_the_demo_fails_when_a_filter_does(paraview):
    copy = paraview.scratch / "project"
    for folder in ("examples", "plugin", "wake_filters"):
        shutil.copytree(ROOT / folder, copy / folder)
    pv.ImageData(dimensions=(3, 3, 3)).save(copy / "examples" / "sample" / "volume.vti")

    run = paraview.run("pvbatch", copy / DEMO.relative_to(ROOT), copy / "output", check=False)
    assert run.returncode != 0
    assert "Apply Wake Clusters has failed" in run.stdout
    assert not (copy / "output" / "volume.vti").exists()
