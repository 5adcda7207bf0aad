"""Split a wind-turbine wake into its physical regions, with no threshold to tune.

>>> model = wake_filters.train(dataset, rotor_center=(0, 0, 119), rotor_diameter=178.3)
>>> labelled = wake_filters.apply(dataset, model)
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.version import __version__

if TYPE_CHECKING:
    from .api.clustering import apply, train
    from .api.studies import analyse, features, metrics, region_frequency, statistics, turbulence
    from .core.errors import WakeError
    from .core.field import Field
    from .core.model import Model
    from .core.model_file import load_model, save_model

__all__ = [
    "Field",
    "Model",
    "WakeError",
    "__version__",
    "analyse",
    "apply",
    "features",
    "load_model",
    "metrics",
    "region_frequency",
    "save_model",
    "statistics",
    "train",
    "turbulence",
]

# Imported on first use, so that loading the plugin is quick and plain arrays need no VTK.
_HOMES = {
    "api.clustering": ("apply", "train"),
    "api.studies": (
        "analyse",
        "features",
        "metrics",
        "region_frequency",
        "statistics",
        "turbulence",
    ),
    "core.errors": ("WakeError",),
    "core.field": ("Field",),
    "core.model": ("Model",),
    "core.model_file": ("load_model", "save_model"),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{home}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
