"""Train and Apply through the filters, varying one thing at a time."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Callable

import numpy as np
from paraview import simple

from . import meshes
from .baselines import Scripts
from .measuring import (
    cells,
    first_step,
    later_step,
    ms,
    peak_bytes,
    replay,
    seconds,
    step,
    temporary,
    times,
)

LARGE = 16e6
CASES: dict[str, Callable[[], Any]] = {
    "image": partial(meshes.image, LARGE),
    "image, 1.6M": partial(meshes.image, 1.6e6),
    "image, 109k": partial(meshes.image, 109e3),
    "image, 20k": partial(meshes.image, 20e3),
    "point data": partial(meshes.image, LARGE, on_cells=False),
    "float64": partial(meshes.image, LARGE, dtype=np.float64),
    "hexahedra": partial(meshes.hexahedra, LARGE),
    "with polyhedra": meshes.simulation,
    "1,000 blocks": partial(meshes.blocks, LARGE),
    "AMR": partial(meshes.amr, LARGE),
}
HEADER = (
    *("Case", "Cells", "Apply, later step", "vs careful script", "vs one read"),
    *("Apply, first step", "vs first script", "Train", "vs careful script", "Apply's bytes a cell"),
)


def train(source: Any) -> Any:
    return simple.TrainWakeClusters(Input=source, RotorDiameter=meshes.DIAMETER)


def saved_model(source: Any, folder: Path) -> Callable[[], Any]:
    """Train once, and return a maker of Apply filters that use the saved model."""
    path = str(folder / "model.wakemodel")
    with temporary(train(source)) as trained:
        simple.SaveData(path, proxy=trained)
    return partial(simple.ApplyWakeClusters, Input=source, ModelFile=path)


def rows(folder: Path, only: list[str]) -> Iterator[list[str]]:
    for name in only or CASES:
        data = CASES[name]()
        with temporary(replay(data)) as source:
            yield [name, f"{cells(data):,}", *_figures(data, source, saved_model(source, folder))]


def _figures(data: Any, source: Any, apply: Callable[[], Any]) -> list[str]:
    later, first = later_step(apply, source), first_step(apply, source)
    training = first_step(partial(train, source), source)
    with temporary(apply()) as proxy:
        memory = peak_bytes(lambda: [step(proxy, source) for _ in range(3)])
    scripts = Scripts(data)
    careful_training = seconds(scripts.careful_train)
    return [
        *(ms(later), times(seconds(scripts.careful_apply) / later)),
        f"{later / seconds(scripts.read_once):.1f} reads",
        *(ms(first), times(seconds(scripts.first_apply) / first)),
        *(ms(training), times(careful_training / training)),
        f"{memory / cells(data):.0f}",
    ]
