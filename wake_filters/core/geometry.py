"""What each site needs from the mesh and the rotors, worked out once for all time steps."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from .aliases import Array
from .farm import Farm, azimuth
from .inflow import height_over
from .mesh import Mesh, Piece
from .raster import bin_index
from .terrain import Terrain
from .threads import TILE

_LEVEL_COUNT = 16_384
_LEVELS_PER_DIAMETER = 512
LEVELS = (np.arange(_LEVEL_COUNT) - _LEVEL_COUNT // 2) / _LEVELS_PER_DIAMETER
"""The heights, in diameters, at which the inflow is tabulated."""

_SHORT_ONE = np.iinfo(np.int16).max


def level_of(height: Array) -> Array:
    start = LEVELS[0].item() - 0.5 / _LEVELS_PER_DIAMETER
    return bin_index(height, start, _LEVELS_PER_DIAMETER, _LEVEL_COUNT)


class Places(NamedTuple):
    """The geometry of a run of sites."""

    azimuths: Array
    """Cosine and sine about the wake's axis, in two rows."""
    levels: Array
    """Indices into LEVELS."""
    pixels: Array | None
    """On terrain, indices into its fine maps."""
    rotors: Array | None
    """In a farm, the rotor whose wake each site lies in, counted from 1."""

    def within(self, chunk: slice) -> Places:
        azimuths, levels, pixels, rotors = self
        return Places(
            azimuths[:, chunk],
            levels[chunk],
            None if pixels is None else pixels[chunk],
            None if rotors is None else rotors[chunk],
        )

    def cos_sin(self) -> Array:
        if self.azimuths.dtype != np.int16:
            return self.azimuths
        rows = self.azimuths.astype(np.float32)
        rows *= np.float32(1 / _SHORT_ONE)
        return rows


class Geometry:
    """Filled in as it is asked for, so that sites which never need it cost no time or memory.

    `dtype` is that of the azimuths: int16 is enough to label with, and halves the memory.
    """

    def __init__(self, mesh: Mesh, farm: Farm, terrain: Terrain | None, dtype: Any) -> None:
        self._mesh = mesh
        self._farm = farm
        self._terrain = terrain
        self._precision = np.result_type(dtype, np.float32)
        many, counts = len(farm.rotors) > 1, [block.sites.count for block in mesh.blocks]
        self._ready = [bytearray(-(-count // TILE)) for count in counts]
        self._blocks = [
            Places(
                np.empty((2, count), dtype),
                np.empty(count, np.uint16),
                np.empty(count, np.min_scalar_type(terrain.fine.size - 1)) if terrain else None,
                np.empty(count, np.min_scalar_type(len(farm.rotors))) if many else None,
            )
            for count in counts
        ]

    def of(self, piece: Piece) -> Places:
        """`piece` must be made of whole tiles."""
        number, chunk = piece
        places, ready = self._blocks[number].within(chunk), self._ready[number]
        first, end = chunk.start // TILE, -(-chunk.stop // TILE)
        if 0 in ready[first:end]:
            self._fill(places, piece)
            ready[first:end] = b"\1" * (end - first)
        return places

    def _fill(self, places: Places, piece: Piece) -> None:
        frame, sites = self._farm.frame, self._mesh.blocks[piece[0]].sites
        placed = frame.place(sites.offsets(piece[1], frame.origin, self._precision))
        rotor, y, z = self._farm.across_wakes(placed)
        one = _SHORT_ONE if places.azimuths.dtype == np.int16 else 1
        places.azimuths[0], places.azimuths[1] = azimuth(y, z, one)
        height, pixel = height_over(self._terrain, placed)
        places.levels[:] = level_of(height)
        if places.pixels is not None:
            places.pixels[:] = pixel
        if places.rotors is not None:
            places.rotors[:] = rotor + 1
