# script-version: 2.0
"""A Catalyst script that labels the wake at every step. Copy it, and edit the capitals.

It needs `wake-clusters install`. To try it on stored steps in place of a solver:

    pvbatch --symmetric -m paraview.demos.filedriver_miniapp -g "run/flow_*.vtu" -s catalyst_wake.py
"""

from typing import Any

from paraview import catalyst, simple

from wake_filters.insitu import Recorder, Settings, Siting
from wake_filters.insitu.catalyst import CatalystWake

CHANNEL = "input"  # The name that the solver gives its mesh.
FOLDER = "wake"  # For the model, the tables and the extracts. A restart goes on from it.
ROTOR = Siting(center=(0, 0, 0), axis=(1, 0, 0), diameter=0)  # A diameter of 0 is estimated.
SPIN_UP_TIME = 0.0  # Set it to a time when the wake has reached 10 diameters downstream.
MODEL_FILE = ""  # A .wakemodel file to use in place of training.
EXTRACT_EVERY = 1  # Steps. Extracts are large; the tables get every step in any case.

wake = CatalystWake(CHANNEL, Recorder(FOLDER, Settings(ROTOR), SPIN_UP_TIME, MODEL_FILE))

wake.extract("labelled", wake.labelled, every=EXTRACT_EVERY)

# Any filter can come before an extract. This one keeps the cells that are not background.
regions = simple.Threshold(Input=wake.labelled, LowerThreshold=2, UpperThreshold=255)
regions.Scalars = ["CELLS", "WakeCluster"]  # "POINTS" if the solver's velocity is on points.
wake.extract("regions", regions, every=EXTRACT_EVERY)

options = catalyst.Options()
options.ExtractsOutputDirectory = f"{FOLDER}/extracts"


def catalyst_execute(info: Any) -> None:
    wake.execute(info)
