"""Samples of the tube behind each rotor, in rings of a quarter by a sixth of a diameter."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable

import numpy as np

from .aliases import Array
from .farm import Farm, Placement
from .mesh import Mesh
from .raster import bin_index
from .sampling import Draw, draw

STATIONS_PER_DIAMETER = 4
RINGS_PER_DIAMETER = 6
# Or a finer mesh on one side of the axis would speak for the whole ring.
SECTORS = 4
# Keeps the sites of regular meshes off the edges of the bins.
_NUDGE = 1.3e-3


def sector_of(y: Array, z: Array) -> Array:
    """Cut on the diagonals, so that a level or upright plane runs through the middles of two."""
    return 2 * (y > z + _NUDGE) + (y > _NUDGE - z)


@dataclass(frozen=True)
class Tube:
    start: float
    end: float
    radius: float

    @property
    def shape(self) -> tuple[int, int]:
        stations = round((self.end - self.start) * STATIONS_PER_DIAMETER)
        return stations, round(self.radius * RINGS_PER_DIAMETER)

    @property
    def stations(self) -> Array:
        return self.start + (np.arange(self.shape[0]) + 0.5) / STATIONS_PER_DIAMETER

    @property
    def radii(self) -> Array:
        return (np.arange(self.shape[1]) + 0.5) / RINGS_PER_DIAMETER

    def draw(
        self, mesh: Mesh, farm: Farm, place: Callable[[Array], Placement], quota: int, budget: int
    ) -> Draw:
        """Up to `quota` sites from each stratum: by rotor, then station, ring and sector."""
        stations, rings = self.shape

        def strata(offsets: Array) -> Array:
            where = place(farm.frame.place(offsets))
            x, r = where.x + _NUDGE, where.r + _NUDGE
            station = bin_index(x, self.start, STATIONS_PER_DIAMETER, stations)
            ring = bin_index(r, 0, RINGS_PER_DIAMETER, rings)
            inside = (x > self.start) & (x < self.end) & (r < self.radius)
            bins = (where.rotor * stations + station) * rings + ring
            return np.where(inside, bins * SECTORS + sector_of(where.y, where.z), -1)

        wide = self.radius + 5 * max(map(abs, farm.deflections))
        reach = np.array([[self.start, -wide, -self.radius], [self.end, wide, self.radius]])
        box = farm.frame.around(farm.box(reach))
        return draw(mesh, box, farm.frame.origin, strata, quota, budget)
