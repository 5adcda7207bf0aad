"""Features at every site, in the data's units."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from .aliases import Array
from .farm import Farm
from .features import Features
from .geometry import Geometry
from .mesh import Flow
from .quantities import rotation, width
from .threads import each, product


def rotations(features: Features, farm: Farm, dtype: Any) -> dict[str, Array]:
    """For each quantity that has directions, the matrix that takes it along the frame's axes."""
    return {
        name: rotation(name, farm.frame.axes).astype(dtype)
        for name in features.quantities
        if width(name) > 1
    }


def along_frame(values: Mapping[str, Array], matrices: Mapping[str, Array]) -> dict[str, Array]:
    """Quantities as the data holds them, (n,) or (n, components), to rows along the frame's axes."""
    return {
        name: product(matrices[name], array.T) if name in matrices else array[None]
        for name, array in values.items()
    }


class Projector:
    """Projects any time step of one mesh, as precisely as its velocity is stored."""

    def __init__(self, flow: Flow, farm: Farm) -> None:
        types = (columns["U"][:1].dtype for columns in flow.columns)
        self._dtype = np.result_type(np.float32, *set(types))
        self.mesh = flow.mesh
        self.farm = farm
        self._geometry = Geometry(flow.mesh, farm, None, self._dtype)

    def project(self, flow: Flow, features: Features) -> list[dict[str, Array]]:
        """For each block, the features by name."""
        count, matrices = len(features.names), rotations(features, self.farm, self._dtype)
        results = [np.empty((count, block.sites.count), self._dtype) for block in flow.mesh.blocks]

        def fill(piece: tuple[int, slice]) -> None:
            number, chunk = piece
            self._fill(results[number][:, chunk], flow, features, matrices, piece)

        each(fill, flow.mesh.chunks)
        return [dict(zip(features.names, rows)) for rows in results]

    def ranges(self, flow: Flow, features: Features) -> Array:
        """Each feature's lowest and highest value, (2, features), over all sites that count."""
        matrices = rotations(features, self.farm, self._dtype)

        def extremes(piece: tuple[int, slice]) -> Array:
            number, chunk = piece
            block = flow.mesh.blocks[number]
            rows = np.empty((len(features.names), chunk.stop - chunk.start), self._dtype)
            self._fill(rows, flow, features, matrices, piece)
            good = np.isfinite(rows).all(axis=0) & flow.columns[number]["U"][chunk].any(axis=1)
            good &= not block.patch and (block.counted is None or block.counted[chunk])
            rows = rows if good.all() else rows[:, good]
            return np.array([rows.min(axis=1, initial=np.inf), -rows.max(axis=1, initial=-np.inf)])

        nothing = np.full((2, len(features.names)), np.inf)
        lowest = flow.mesh.ranks.min(np.min([nothing, *each(extremes, flow.mesh.chunks)], axis=0))
        return lowest * [[1], [-1]]

    def _fill(
        self,
        rows: Array,
        flow: Flow,
        features: Features,
        matrices: Mapping[str, Array],
        piece: tuple[int, slice],
    ) -> None:
        number, chunk = piece
        values = {name: flow.columns[number][name][chunk] for name in features.quantities}
        cos, sin = self._geometry.blocks[number].cos_sin(chunk)
        features.fill(rows, along_frame(values, matrices), cos, sin)
