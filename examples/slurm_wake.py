"""Labels a decomposed OpenFOAM case on any number of ranks. slurm_wake.sbatch submits this.

    mpiexec -n 4 pvbatch slurm_wake.py CASE.foam RESULTS_FOLDER X Y Z DIAMETER

It needs `wake-clusters install`, or PV_PLUGIN_PATH.
"""

import sys
from pathlib import Path

from paraview import simple

case, folder, *rotor = sys.argv[1:]
*hub, diameter = map(float, rotor)
Path(folder).mkdir(parents=True, exist_ok=True)

flow = simple.OpenFOAMReader(
    FileName=case, CaseType="Decomposed Case", Createcelltopointfiltereddata=0
)
wake = simple.TrainWakeClusters(Input=flow, RotorCenter=hub, RotorDiameter=diameter)
wake.UpdatePipeline()
# After an error pvbatch would still exit with 0, and the job would count as a success.
if "WakeCluster" not in wake.CellData.keys():  # noqa: SIM118
    sys.exit("Training has failed.")

simple.SaveData(f"{folder}/model.wakemodel", wake)
simple.SaveData(
    f"{folder}/statistics.csv", simple.WakeClusterStatistics(Input=wake, OverAllTimes=1)
)
simple.SaveData(f"{folder}/metrics.csv", simple.WakeMetrics(Input=wake, OverAllTimes=1))
