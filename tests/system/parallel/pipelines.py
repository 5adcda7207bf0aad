"""Runs every filter on every case, and has each rank save what it holds.

Arguments: the plugin, the folder of cases, the folder for results, and a pvserver's port if any.
"""

import sys
from pathlib import Path

from paraview import simple as pv

plugin, cases, results, *port = sys.argv[1:]
if port:
    pv.Connect("127.0.0.1", int(port[0]))
    pv.LoadPlugin(plugin, remote=False, ns=vars(pv))
pv.LoadPlugin(plugin, remote=True, ns=vars(pv))
ROTOR = {"RotorDiameter": 100}


def keep(name, source, ports=1, time=None):
    for number in range(ports):
        stem = f"{results}/{name}-{number}"
        script = f"from tests.system.parallel import probe\nprobe.dump(self.GetInput(), {stem!r})"
        probe = pv.ProgrammableFilter(Input=pv.OutputPort(source, number), Script=script)
        probe.UpdatePipeline(time)


def measure(name, flow, **settings):
    train = pv.TrainWakeClusters(Input=flow, **settings)
    keep(f"{name}-labels", train)
    keep(f"{name}-statistics", pv.WakeClusterStatistics(Input=train), 2)
    keep(f"{name}-metrics", pv.WakeMetrics(Input=train), 3)
    return train


def read(*names):
    return pv.OpenDataFile([f"{cases}/{name}" for name in names])


def on_ranks(flow, script):
    """The flow, after `script` has changed `output` on some rank."""
    prelude = "from tests.system.parallel.probe import rank\noutput = self.GetOutput()\n"
    return pv.ProgrammableFilter(
        Input=flow, Script=f"{prelude}output.ShallowCopy(self.GetInput())\n{script}"
    )


series = read(*sorted(path.name for path in Path(cases).glob("cells_*.vti")))
ghosts, points = read("ghosts.pvtu"), read("points.vti")
foam = pv.OpenFOAMReader(FileName=f"{cases}/foam/case.foam", CaseType="Decomposed Case")
# This leaves the first of four ranks with an empty grid.
behind = pv.Clip(Input=ghosts, Invert=0)
behind.ClipType.Origin = [-110, 0, 0]

train = measure("cells", series, TrainingTimes=[1, 2], ComputeConfidence=1, OutputComponents=1)
measure("points", points, **ROTOR)
measure("seams", read("seams.pvtu"), **ROTOR)
measure("ghosts", ghosts, **ROTOR)
measure("foam", foam, **ROTOR)
measure("whole", read("whole.vtu"), **ROTOR)
measure("behind", behind, **ROTOR)
measure("farm", read("farm.vtm"), LayoutFile=f"{cases}/farm.csv")
measure("paper_points", points, Method="Paper", **ROTOR)
measure("paper_ghosts", ghosts, Method="Paper", **ROTOR)

# An irregular mesh, where rounding and ties could sway the sample.
sample = Path(plugin).parents[1] / "examples" / "sample" / "farm"
numbered = pv.GenerateIds(Input=pv.OpenDataFile(str(sample / "hub.vtp")), CellIdsArrayName="id")
spread = pv.GhostCellsGenerator(Input=pv.RedistributeDataSet(Input=numbered))
measure("redistributed", spread, LayoutFile=str(sample / "layout.csv"))

model = f"{results}/cells.wakemodel"
pv.SaveData(model, proxy=train)
keep("file-labels", pv.ApplyWakeClusters(Input=foam, ModelFile=model))
keep("input-labels", pv.ApplyWakeClusters(Input=ghosts, Model=train))
keep("reference-labels", pv.ApplyWakeClusters(Input=ghosts, ModelFile="reference", **ROTOR))
keep("later-labels", pv.ApplyWakeClusters(Input=train), time=2)
keep("series-statistics", pv.WakeClusterStatistics(Input=train, OverAllTimes=1), 3)
keep("series-metrics", pv.WakeMetrics(Input=train, OverAllTimes=1), 4)
keep("turbulence", pv.WakeTurbulence(Input=series))
keep("frequency", pv.WakeRegionFrequency(Input=train))
keep("features_ghosts", pv.WakeFeatures(Input=ghosts))
keep("features_whole", pv.WakeFeatures(Input=read("whole.vtu")))
pv.WakeFeatures(Input=foam).UpdatePipeline()  # It has no ghost cells, and says so.
keep("features_points", pv.WakeFeatures(Input=read("points.vti")))
keep("features_cells", pv.WakeFeatures(Input=read("cells_0.vti")))
keep("analysis", pv.WakeFeatureAnalysis(Input=ghosts, MaximumClusters=3), 5)

# The last rank alone has false labels.
LAST = """
from wake_filters.datasets.mpi import world
last = rank() == world().size - 1
"""
FALSE_LABELS = """
import numpy
from tests import wakes
if last:
    wakes.put(output, WakeCluster=numpy.full(output.GetNumberOfCells(), 99, "u1"))
"""
labelled = pv.ApplyWakeClusters(Input=ghosts, ModelFile=model)
keep("fault", pv.WakeClusterStatistics(Input=on_ranks(labelled, LAST + FALSE_LABELS)))
pv.SaveData(f"{results}/absent/cells.wakemodel", proxy=train)
keep("misplaced", pv.TrainWakeClusters(Input=ghosts, RotorCenter=[0, 150, 0], **ROTOR))
keep("after_faults-statistics", pv.WakeClusterStatistics(Input=labelled))
print("The script has ended")
