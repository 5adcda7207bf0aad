"""Run by pvpython: load the plugin argv[2], try what it needs, and write versions to argv[1]."""

import json
import sys
from importlib import import_module
from pathlib import Path

from paraview import simple

loaded_at_start = hasattr(simple, "TrainWakeClusters")
if not loaded_at_start:
    simple.LoadPlugin(sys.argv[2], ns=vars(simple))
simple.TrainWakeClusters(Input=simple.Wavelet())

# Only the plugin puts its private packages on sys.path, so these imports come after it.
import_module("sklearn.cluster").KMeans(2, n_init=1).fit([[0.0], [1.0], [9.0]])
versions = {
    name: import_module(module).__version__
    for name, module in [
        ("Wake Clusters", "wake_filters.core.version"),
        ("NumPy", "numpy"),
        ("scikit-learn", "sklearn"),
        ("PyYAML", "yaml"),
    ]
}
answer = {"loaded_at_start": loaded_at_start, "versions": versions}
Path(sys.argv[1]).write_text(json.dumps(answer), encoding="utf-8")
