"""Plain arrays as a flow."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from typing import Any

import numpy as np

from .aliases import Array
from .columns import Column, Derived
from .communicator import ranks_in
from .errors import DataError
from .mesh import Block, Flow, Mesh
from .quantities import width
from .sites import ScatteredSites


class Field:
    """Velocity and total k at fixed positions.

    Arrays of float32 or float64 are used where they lie, in any order and with any strides, so a
    solver can go on writing to them. Other numbers are copied once.

    Parameters
    ----------
    points : (n, 3) cell centres or measuring points. They must not change.
    velocity : (n, 3), or a tuple of three (n,) components.
    k : (n,) total turbulent kinetic energy, if there is any.
    others : further quantities for features, by name: "p", "nut", "Q", "Lambda2" (n,),
        "vorticity" (n, 3), "stress" (n, 6) as xx yy zz xy yz xz, or any scalar.
    communicator : a parallel solver's mpi4py communicator. Each rank gives its own cells, which
        may be none, and all ranks make every call on the field together.
    """

    def __init__(
        self,
        points: Any,
        velocity: Any,
        k: Any = None,
        others: Mapping[str, Any] | None = None,
        communicator: Any = None,
    ) -> None:
        ranks = ranks_in(communicator)
        with ranks.together():
            positions = _floats("points", points, (np.shape(points)[:1] or (0,))[0], 3)
            self.count = len(positions)
            mesh = Mesh([Block(ScatteredSites(positions))] if self.count else [], ranks)
            if not mesh.count:
                raise DataError("There are no points. Give an (n, 3) array of positions.")
            self.flow = self._flow(mesh, velocity, k, others)

    def with_values(
        self, velocity: Any, k: Any = None, others: Mapping[str, Any] | None = None
    ) -> Field:
        """Another time step at the same points, which shares all that is worked out from them."""
        step = copy(self)
        with self.flow.mesh.ranks.together():
            step.flow = self._flow(self.flow.mesh, velocity, k, others)
        return step

    def _flow(self, mesh: Mesh, velocity: Any, k: Any, others: Mapping[str, Any] | None) -> Flow:
        given = {"U": velocity, **({} if k is None else {"k": k}), **(others or {})}
        columns: dict[str, Column] = {}
        for name, values in given.items():
            if isinstance(values, tuple) and len(values) == width(name) == 3:
                parts = (_floats(f"A component of {name}", part, self.count, 1) for part in values)
                columns[name] = Derived(lambda *rows: np.column_stack(rows), *parts)
            else:
                columns[name] = _floats(name, values, self.count, width(name))
        return Flow(mesh, [columns] if self.count else [], {name: name for name in columns})


def _floats(name: str, values: Any, count: int, components: int) -> Array:
    array, shape = np.asarray(values), (count, components) if components > 1 else (count,)
    if array.shape != shape or array.dtype.kind not in "fiu":
        raise DataError(
            f"{name} is an array of {array.dtype} with shape {array.shape}. Give numbers with "
            f"shape {shape}: one row for each point."
        )
    return array if array.dtype in (np.float32, np.float64) else array.astype(float)
