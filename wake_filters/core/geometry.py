"""What each site needs from the mesh and the rotors, worked out once for all time steps."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .aliases import Array
from .farm import Farm, azimuth
from .inflow import height_over
from .mesh import Mesh, Piece
from .raster import bin_index
from .terrain import Terrain
from .threads import each

_LEVEL_COUNT = 16_384
_LEVELS_PER_DIAMETER = 512
LEVELS = (np.arange(_LEVEL_COUNT) - _LEVEL_COUNT // 2) / _LEVELS_PER_DIAMETER
"""The heights, in diameters, at which the inflow is tabulated."""

_SHORT_ONE = np.iinfo(np.int16).max


@dataclass(frozen=True, eq=False)
class BlockGeometry:
    azimuths: Array
    levels: Array
    """Indices into LEVELS."""
    pixels: Array | None
    """On terrain, indices into its fine maps."""
    rotors: Array | None
    """In a farm, the rotor whose wake each site lies in, counted from 1."""

    def cos_sin(self, chunk: slice) -> Array:
        rows = self.azimuths[:, chunk]
        if rows.dtype != np.int16:
            return rows
        rows = rows.astype(np.float32)
        rows *= np.float32(1 / _SHORT_ONE)
        return rows


class Geometry:
    """`dtype` is that of the azimuths: int16 is enough to label with, and halves the memory."""

    def __init__(self, mesh: Mesh, farm: Farm, terrain: Terrain | None, dtype: Any) -> None:
        self.farm = farm
        self._mesh = mesh
        self._terrain = terrain
        self._precision = np.result_type(dtype, np.float32)
        many = len(farm.rotors) > 1
        self.blocks = [
            BlockGeometry(
                np.empty((2, count), dtype),
                np.empty(count, np.uint16),
                np.empty(count, np.min_scalar_type(terrain.fine.size - 1)) if terrain else None,
                np.empty(count, np.min_scalar_type(len(farm.rotors))) if many else None,
            )
            for count in (block.sites.count for block in mesh.blocks)
        ]
        each(self._fill, mesh.chunks)

    def _fill(self, piece: Piece) -> None:
        number, chunk = piece
        block, frame = self.blocks[number], self.farm.frame
        sites = self._mesh.blocks[number].sites
        placed = frame.place(sites.offsets(chunk, frame.origin, self._precision))
        rotor, y, z = self.farm.across_wakes(placed)
        one = _SHORT_ONE if block.azimuths.dtype == np.int16 else 1
        block.azimuths[0, chunk], block.azimuths[1, chunk] = azimuth(y, z, one)
        height, pixel = height_over(self._terrain, placed)
        start = LEVELS[0].item() - 0.5 / _LEVELS_PER_DIAMETER
        block.levels[chunk] = bin_index(height, start, _LEVELS_PER_DIAMETER, _LEVEL_COUNT)
        if block.pixels is not None:
            block.pixels[chunk] = pixel
        if block.rotors is not None:
            block.rotors[chunk] = rotor + 1
