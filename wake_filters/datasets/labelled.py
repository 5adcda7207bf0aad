"""Reads data that Train or Apply has labelled."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.aliases import Array, Say
from ..core.arrays import ArrayChoice
from ..core.errors import DataError
from ..core.labelled import Labelled, Sizes
from ..core.labelling import LABELS
from ..core.model import Model
from ..core.ranks import Ranks
from ..core.remarks import once
from ..core.settings import MAX_CLUSTERS
from .blocks import shallow_copy
from .clustering import as_trained
from .field_data import stored_model
from .gradients import with_derived
from .parts import Part
from .reader import Inventory, Reader, Scene, raw_key
from .seams import counted_once
from .sizes import cell_sizes, point_sizes


@dataclass(frozen=True)
class Opened:
    """A copy of the input, looked into but not yet read."""

    copy: Any
    inventory: Inventory
    model: Model | None


class LabelledReader:
    def __init__(self, arrays: ArrayChoice, say: Say, ranks: Ranks) -> None:
        self._arrays = arrays
        self._reader = Reader(arrays, once(say), ranks)
        self._sizes: Sizes | None = None

    def open(self, data: Any, output: Any = None) -> Opened:
        copy, ranks = shallow_copy(data, output), self._reader.ranks
        inventory = Inventory(copy, ranks)
        if inventory.catalogue.get(LABELS) != 1:
            raise DataError(
                f"The input has no {LABELS} array. Put this filter after Train Wake Clusters or "
                "Apply Wake Clusters."
            )
        model = stored_model(copy, ranks)
        if model is not None:
            self._reader.choice = as_trained(self._arrays, model, inventory)
        return Opened(copy, inventory, model)

    def read(self, opened: Opened, quantities: Sequence[str], raw: Sequence[str] = ()) -> Scene:
        inventory = with_derived(opened.copy, quantities, self._reader, opened.inventory)
        return self._reader.read(inventory, quantities, [LABELS, *raw])

    def labels(self, scene: Scene, model: Model | None) -> tuple[list[Array], int]:
        """Each block's labels, and the number of clusters."""
        found = [np.asarray(columns[raw_key(LABELS)]) for columns in scene.flow.columns]
        limit = len(model.names) if model else MAX_CLUSTERS
        with np.errstate(invalid="ignore"):
            labels = [array.astype(np.uint8, copy=False) for array in found]
        highest = max((int(own.max()) for own in labels), default=0)
        if highest > limit or any(a is not b and (a != b).any() for a, b in zip(labels, found)):
            raise DataError(
                f"{LABELS} holds values that are not labels from 0 to {limit}, as after an "
                "interpolation. Put Apply Wake Clusters last, after any filter that interpolates."
            )
        return labels, limit if model else max(int(self._reader.ranks.max(highest)), 1)

    def labelled(self, scene: Scene, labels: Sequence[Array]) -> Labelled:
        self._sizes = scene.flow.mesh.shared(Sizes, lambda: _sizes(scene))
        return Labelled(scene.flow, labels, self._sizes)


def _sizes(scene: Scene) -> Sizes:
    mesh = scene.flow.mesh
    weights = [
        np.zeros(part.count) if block.patch else _weights(part)
        for part, block in zip(scene.parts, mesh.blocks)
    ]
    counted = counted_once(scene.parts, mesh)
    if mesh.ranks.max(any(own.any() for own in weights)):
        return Sizes(weights, counted, physical=True)
    ones = [
        np.ones(len(own)) if flags is None else flags * 1.0 for own, flags in zip(weights, counted)
    ]
    return Sizes(ones, counted, physical=False)


def _weights(part: Part) -> Array:
    if not part.leaf.GetNumberOfCells():
        return np.zeros(part.count)
    sizes, counted = cell_sizes(part.leaf), Part(part.leaf, on_cells=True).counted()
    sizes = sizes if counted is None else np.where(counted, sizes, 0)
    return sizes if part.on_cells else point_sizes(part.leaf, sizes)
