"""Features at every site, in the data's units."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from .aliases import Array
from .farm import Farm
from .features import Features
from .frame import unit
from .geometry import Geometry
from .mesh import Flow, Piece
from .overview import glance
from .quantities import rotation, width
from .robust import median
from .rotor import Rotor
from .sampling import Draw
from .threads import each, product


def rotations(features: Features, farm: Farm, dtype: Any) -> dict[str, Array]:
    """The matrices that take quantities along the frame's axes, for those that need turning."""
    turned = not np.array_equal(farm.frame.axes, np.eye(3))
    return {
        name: rotation(name, farm.frame.axes).astype(dtype)
        for name in features.quantities
        if width(name) > 1 and turned
    }


def along_frame(values: Mapping[str, Array], matrices: Mapping[str, Array]) -> dict[str, Array]:
    """Quantities as the data holds them, (n,) or (n, components), to rows in the frame."""
    return {
        name: product(matrices[name], array.T) if name in matrices else np.atleast_2d(array.T)
        for name, array in values.items()
    }


class Projector:
    """Projects any time step of one mesh, as precisely as its velocity is stored."""

    def __init__(self, flow: Flow, farm: Farm, features: Features) -> None:
        self.mesh = flow.mesh
        self.farm = farm
        self.features = features
        self._dtype = np.result_type(np.float32, *{own["U"][:1].dtype for own in flow.columns})
        self._matrices = rotations(features, farm, self._dtype)
        self._geometry = Geometry(flow.mesh, farm, None, self._dtype)

    def rows(self, flow: Flow, piece: Piece, into: Array | None = None) -> Array:
        """The features of one piece of the mesh, in rows."""
        number, chunk = piece
        if into is None:
            into = np.empty((len(self.features.names), chunk.stop - chunk.start), self._dtype)
        values = {name: flow.columns[number][name][chunk] for name in self.features.quantities}
        cos, sin = self._geometry.of(piece).cos_sin()
        self.features.fill(into, along_frame(values, self._matrices), cos, sin)
        return into

    def project(self, flow: Flow) -> list[dict[str, Array]]:
        """For each block, the features by name."""
        names, mesh = self.features.names, flow.mesh
        results = [np.empty((len(names), block.sites.count), self._dtype) for block in mesh.blocks]
        each(lambda piece: self.rows(flow, piece, results[piece[0]][:, piece[1]]), mesh.chunks)
        return [dict(zip(names, rows)) for rows in results]

    def ranges(self, flow: Flow) -> Array:
        """Each feature's lowest and highest value, (2, features), over all sites that count."""

        def extremes(piece: Piece) -> Array:
            number, chunk = piece
            block, rows = flow.mesh.blocks[number], self.rows(flow, piece)
            good = np.isfinite(rows).all(axis=0) & flow.columns[number]["U"][chunk].any(axis=1)
            good &= not block.patch and (block.counted is None or block.counted[chunk])
            rows = rows if good.all() else rows[:, good]
            return np.array([rows.min(axis=1, initial=np.inf), -rows.max(axis=1, initial=-np.inf)])

        nothing = np.full((2, len(self.features.names)), np.inf)
        lowest = flow.mesh.ranks.min(np.min([nothing, *each(extremes, flow.mesh.chunks)], axis=0))
        return lowest * [[1], [-1]]


class FixedAxis:
    """Exactly the axis that was typed, pointing the way that the flow goes. It needs no wake."""

    def __init__(self, hub: Rotor, axis: Array, up: Array) -> None:
        self._hub, self._axis, self._up = hub, unit(axis), up
        self._overview: Draw | None = None

    def farm(self, flow: Flow) -> Farm:
        mesh = flow.mesh
        self._overview = glance(mesh)
        speeds = self._axis @ self._overview.read(flow, ["U"]).velocity
        upstream = len(speeds) > 0 and median(speeds) < 0
        length = self._hub.diameter or float(np.ptp(mesh.bounds, axis=0).max()) / 10 or 1.0
        rotor = Rotor(self._hub.center, length)
        return Farm.along((rotor,), -self._axis if upstream else self._axis, self._up)
