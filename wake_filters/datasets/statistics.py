"""Wake Cluster Statistics on VTK data objects."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.aliases import Array, Say
from ..core.arrays import ArrayChoice
from ..core.errors import DataError, SettingError
from ..core.features import DEFAULT_FEATURES, KNOWN_FEATURES, Features
from ..core.mesh import Flow, Piece
from ..core.model import Model
from ..core.projection import Projector
from ..core.ranks import Ranks
from ..core.regions import neutral_names
from ..core.settings import chosen_features
from ..core.statistics import Statistics, StatisticsSum
from .labelled import LabelledReader, Opened
from .reader import raw_key


class StatisticsStudy:
    """Takes one labelled step after another.

    `names` are features, projected as the model projects them, or the data's own arrays. With
    none, they are those of Ux, Ur, Ut and k that the data can give.
    """

    def __init__(
        self, names: Sequence[str], bins: int, arrays: ArrayChoice, say: Say, ranks: Ranks
    ) -> None:
        self._names = chosen_features(names).names if len(names) else ()
        self._bins = bins
        self._say = say
        self._reader = LabelledReader(arrays, say, ranks)
        self._projector: Projector | None = None
        self._sum: StatisticsSum | None = None
        self._columns: list[str] = []

    def restart(self) -> None:
        """Forget the steps so far, but keep what was worked out from the mesh."""
        self._sum = None

    def add(self, data: Any, time: float | None = None) -> None:
        opened = self._reader.open(data)
        model, catalogue = opened.model, opened.inventory.catalogue
        projected, raw = self._sort_names(opened)
        scene = self._reader.read(opened, (*Features(projected).quantities, "k"), raw)
        flow, features = scene.flow, Features(projected).within(scene.flow.sources)
        columns = [*features.names, *(c for n in raw for c in _component_names(n, catalogue[n]))]
        labels, clusters = self._reader.labels(scene, model)
        if self._sum is None:
            if self._names and features.names != projected:
                self._refuse(sorted(set(projected) - set(features.names)), catalogue)
            names = model.names if model else neutral_names(clusters)
            self._sum, self._columns = StatisticsSum(names, columns, self._bins), columns
        elif columns != self._columns or clusters > self._sum.clusters:
            self._say("Time steps that lack an array, or have other clusters, are left out.")
            return
        projector = self._projector_for(flow, model, features)

        def rows(piece: Piece) -> Array:
            number, chunk = piece
            own = flow.columns[number]
            found = [row for name in raw for row in _component_rows(own[raw_key(name)][chunk])]
            if projector is None:
                return np.array(
                    [*(own["k"][chunk] for _ in features.names), *found], float
                ).reshape(len(columns), chunk.stop - chunk.start)
            first = projector.rows(flow, piece)
            return np.vstack([first, *found]) if found else first

        self._sum.add(self._reader.labelled(scene, labels), rows, time or 0.0)

    def finish(self) -> Statistics:
        if self._sum is None:
            raise DataError("There is no time step for statistics. Give at least one.")
        return self._sum.result()

    def _sort_names(self, opened: Opened) -> tuple[tuple[str, ...], list[str]]:
        """The features to project, and the arrays to take as they are."""
        catalogue, names = opened.inventory.catalogue, self._names or DEFAULT_FEATURES
        projected = tuple(n for n in names if n in KNOWN_FEATURES and (opened.model or n == "k"))
        raw = [name for name in names if name not in projected]
        missing = [name for name in raw if name not in catalogue]
        if missing and self._names:
            self._refuse(missing, catalogue)
        return projected, [name for name in raw if name in catalogue]

    def _projector_for(
        self, flow: Flow, model: Model | None, features: Features
    ) -> Projector | None:
        if model is None:
            return None
        known, farm = self._projector, model.projection
        if not (
            known and known.mesh is flow.mesh and known.farm is farm and known.features == features
        ):
            self._projector = Projector(flow, farm, features)
        return self._projector

    @staticmethod
    def _refuse(missing: Sequence[str], catalogue: Sequence[str] | dict[str, int]) -> None:
        raise SettingError(
            f"Arrays names {', '.join(missing)}, which the data cannot give. Choose from Ux, Ur, "
            f"Ut, k and the data's arrays: {', '.join(catalogue)}."
        )


def _component_names(name: str, components: int) -> list[str]:
    if components == 1:
        return [name]
    suffixes = "XYZ" if components == 3 else map(str, range(components))
    return [f"{name}_{suffix}" for suffix in ("Magnitude", *suffixes)]


def _component_rows(values: Array) -> list[Array]:
    values = values if values.dtype.kind == "f" else values.astype(float)
    return [values] if values.ndim == 1 else [np.linalg.norm(values, axis=1), *values.T]
