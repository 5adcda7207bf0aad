"""Robust against the paper's recipe, and against ParaView's own K Means."""

from __future__ import annotations

import json
import shutil
import subprocess
from functools import partial
from pathlib import Path
from typing import Any, Callable

import numpy as np
from sklearn.metrics import pairwise_distances_argmin

from wake_filters.core.aliases import Array
from wake_filters.core.model import BACKGROUND

from . import runs
from .cases import CASES, agreement, positions, undisturbed
from .markdown import table

Labeller = Callable[[Any], Array]

_PLANES = ("dtu10mw", "farm rotor 3")
_SHEARED = "farm rotor 3"
_STEPS = 12
_GROUND_LAYER = 0.25


def section() -> str:
    recipes: dict[str, Callable[[str], list[Labeller]]] = {
        "Robust": partial(_ours, "Robust"),
        "Paper": partial(_ours, "Paper"),
    }
    if shutil.which("pvpython"):
        recipes["ParaView's K Means"] = _paraview
    rows = [(title, *_row({n: recipe(n) for n in _PLANES})) for title, recipe in recipes.items()]
    headings = [text for name in _PLANES for text in (f"{name}: steps", "volume")]
    absent = "" if shutil.which("pvpython") else " It was not run: there was no pvpython on PATH."
    return f"""## Robust, Paper and ParaView's K Means

{table(["Method", *headings, "Ground layer"], rows)}

- Steps: models from {_STEPS} single steps, all applied to the last; the mean and the worst pair.
- Volume: the volume's model against the last step's, on the plane.
- Ground layer: the share of the farm's undisturbed cells under {_GROUND_LAYER} D that the
  volume's model calls background.
- K Means has its defaults, on `U` and `k`. Its labels are put in order of falling Ux.{absent}"""


def _row(by_case: dict[str, list[Labeller]]) -> list[str]:
    """Each case has a labeller for each of its chosen steps, and last the volume's."""
    cells = []
    for name, labellers in by_case.items():
        *by_step, by_volume = (label(runs.steps(name)[-1]) for label in labellers)
        pairs = runs.pairwise(by_step)
        cells += [
            f"{pairs.mean():.2f} / {pairs.min():.2f}",
            f"{agreement(by_step[-1], by_volume):.2f}",
        ]
    case, volume = CASES[_SHEARED], runs.steps(f"{_SHEARED} volume")[-1]
    low = undisturbed(case, volume) & (positions(volume)[:, 2] < _GROUND_LAYER * case.diameter)
    return [*cells, f"{np.mean(by_case[_SHEARED][-1](volume)[low] == BACKGROUND):.1%}"]


def _chosen(name: str) -> list[int]:
    return np.linspace(0, len(runs.steps(name)) - 1, _STEPS).round().astype(int).tolist()


def _ours(method: str, name: str) -> list[Labeller]:
    models = [runs.train(name, step, method=method) for step in _chosen(name)]
    models.append(runs.train(f"{name} volume", method=method))
    return [partial(runs.labels, model=model) for model in models]


def _paraview(name: str) -> list[Labeller]:
    _, *files = runs.series(name).files
    chosen = [*(files[step] for step in _chosen(name)), *runs.series(f"{name} volume").files]
    command = ["pvpython", Path(__file__).with_name("paraview_k_means.py"), *chosen]
    printed = subprocess.check_output(list(map(str, command)), text=True)
    return [partial(_nearest, sorted(centres, reverse=True)) for centres in json.loads(printed)]


def _nearest(centres: list[list[float]], dataset: Any) -> Array:
    """As K Means assesses data with a model."""
    return pairwise_distances_argmin(np.column_stack([dataset["U"], dataset["k"]]), centres) + 1
