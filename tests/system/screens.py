"""What the tests of the GUI, the states and the demo share."""

import json
import textwrap

import numpy as np
from matplotlib.image import imread

from wake_filters.core.palette import colours, rgb

from .conftest import PLUGIN, ROOT

SAMPLE = ROOT / "examples" / "sample"
PLANE = SAMPLE / "plane" / "hub.pvd"
REGIONS = ["background", "high shear", "far wake", "breakdown", "near wake"]
_PRELUDE = f"""
import json
from paraview.simple import *
from vtkmodules.util.numpy_support import vtk_to_numpy

PLUGIN, SAMPLE, PLANE = {str(PLUGIN)!r}, {str(SAMPLE)!r}, {str(PLANE)!r}
LoadPlugin(PLUGIN, ns=globals())
found = dict()

def labels(source):
    source.UpdatePipeline()
    if "WakeCluster" in source.CellData.keys():
        cells = servermanager.Fetch(source).GetCellData()
        return vtk_to_numpy(cells.GetArray("WakeCluster")).tolist()

def legend():
    return list(GetColorTransferFunction("WakeCluster").Annotations)[1::2]
"""


def findings(paraview, source):
    """Run source with the plugin; return what it put in `found`, and what it printed."""
    path = paraview.scratch / "found.json"
    path.unlink(missing_ok=True)
    start = f"SCRATCH = {str(paraview.scratch)!r}\n"
    end = f"\nwith open({str(path)!r}, 'w') as file: json.dump(found, file)\n"
    run = paraview.script(_PRELUDE + start + textwrap.dedent(source) + end)
    assert "Traceback" not in run.stdout
    return json.loads(path.read_text()), run.stdout


def wake_shares(screenshot):
    """The share of the picture, left of the legend, in each of the four wake regions' colours."""
    pixels = imread(screenshot)[..., :3]
    pixels = pixels[:, : int(0.8 * pixels.shape[1])].reshape(-1, 3)
    # Lighting dims a colour and leaves its hue.
    hues = pixels / np.maximum(pixels.max(axis=1, keepdims=True), 0.1)
    wanted = np.array([rgb(colour) for colour in colours(5)[2:]])
    wanted /= wanted.max(axis=1, keepdims=True)
    return np.array([(np.abs(hues - hue).max(axis=1) < 0.07).mean() for hue in wanted])


def shows_the_regions(screenshot):
    return bool((wake_shares(screenshot) > 0.002).all())
