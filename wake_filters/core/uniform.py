"""Recognises a solver's initial field, which may lack k and the inflow's shear."""

from __future__ import annotations

import numpy as np

from .mesh import Flow, Piece
from .overview import glance
from .sampling import Draw, valid
from .threads import each


class UniformityTest:
    def __init__(self) -> None:
        self._overview: Draw | None = None

    def __call__(self, flow: Flow) -> bool:
        """Whether all valid velocities are the same. A glance settles it for any real flow."""
        mesh = flow.mesh
        self._overview = glance(mesh)
        seen = self._overview.read(flow, ["U"]).velocity
        # Interpolating a uniform field to points leaves rounding errors.
        tolerance = 1e-6 * np.abs(seen).max(initial=0)
        if seen.size and np.ptp(seen, axis=1).max() > tolerance:
            return False

        def differs(piece: Piece) -> bool:
            number, chunk = piece
            rows = flow.columns[number]["U"][chunk].T
            other = np.abs(rows - seen[:, :1]).max(axis=0) > tolerance if seen.size else True
            return not mesh.blocks[number].patch and bool((valid(rows) & other).any())

        return not mesh.ranks.max(any(each(differs, mesh.chunks)))
