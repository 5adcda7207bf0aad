"""What the figures need of one labelled time step: pictures, a sample and statistics."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..api.common import say
from ..api.studies import statistics
from ..core.aliases import Array
from ..core.arrays import ArrayChoice
from ..core.features import Features
from ..core.labelling import LABELS
from ..core.mesh import Mesh
from ..core.model import Model
from ..core.projection import Projector
from ..core.ranks import ALONE
from ..core.statistics import Statistics
from ..datasets.labelled import LabelledReader
from ..datasets.reader import Scene
from .cuts import Cut, cuts_of

_PICTURED = Features(("Ux", "k"))
_SAMPLES_PER_CLUSTER = 2500
# Many, so that a plot can leave out the long tails of Q and still have bins to show.
_BINS = 2048


@dataclass(frozen=True, eq=False)
class Snapshot:
    time: float
    model: Model
    pictures: Sequence[tuple[Cut, Mapping[str, Array]]]
    """For each cut, images of the labels, of Ux and, if the data has it, of k."""
    sample: Mapping[str, Array]
    """The same quantities at some sites of each cluster, in random order."""
    statistics: Statistics


class Camera:
    """Takes snapshots, and keeps the cuts for as long as the mesh stays the same."""

    def __init__(self) -> None:
        self._reader = LabelledReader(ArrayChoice(), say, ALONE)
        self._mesh: Mesh | None = None
        self._cuts: list[Cut] = []

    def take(self, labelled: Any, time: float, model: Model, arrays: Sequence[str]) -> Snapshot:
        """The statistics are those of `arrays`; with none, those of the usual features."""
        scene = self._reader.read(self._reader.open(labelled), _PICTURED.quantities)
        flow, farm = scene.flow, model.projection
        blocks = Projector(flow, farm, _PICTURED.within(flow.sources)).project(flow)
        labels, _ = self._reader.labels(scene, model)
        values = {name: _joined(flow.mesh, [own[name] for own in blocks]) for name in blocks[0]}
        values[LABELS] = _joined(flow.mesh, labels)
        if flow.mesh is not self._mesh:
            self._mesh, self._cuts = flow.mesh, _cuts(scene, model)
        drawn = _draw(values[LABELS], len(model.names))
        return Snapshot(
            time,
            model,
            [(cut, {name: cut.picture(x) for name, x in values.items()}) for cut in self._cuts],
            {name: x[drawn] for name, x in values.items()},
            statistics(labelled, arrays=arrays, number_of_bins=_BINS),
        )


def _cuts(scene: Scene, model: Model) -> list[Cut]:
    frame, mesh = model.projection.frame, scene.flow.mesh
    places = [
        frame.place(block.sites.offsets(slice(0, block.sites.count), frame.origin))[:3].T
        for block in mesh.blocks
    ]
    leaves = [part.leaf for part, block in zip(scene.parts, mesh.blocks) if not block.patch]
    return cuts_of(_joined(mesh, places), leaves, model.projection)


def _joined(mesh: Mesh, by_block: Sequence[Array]) -> Array:
    """The values at the sites that count."""
    return np.concatenate(
        [
            values if block.counted is None else values[block.counted]
            for values, block in zip(by_block, mesh.blocks)
            if not block.patch
        ]
    )


def _draw(labels: Array, clusters: int) -> Array:
    rng = np.random.default_rng(0)
    members = (np.flatnonzero(labels == label) for label in range(1, clusters + 1))
    drawn = [rng.choice(own, min(len(own), _SAMPLES_PER_CLUSTER), False) for own in members]
    return rng.permutation(np.concatenate(drawn))
