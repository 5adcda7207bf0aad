"""The ground under the flow, and how the wind speeds up and slows down over it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .aliases import Array
from .raster import Raster

# Ground is flat while its relief stays under this many diameters.
FLAT_RELIEF = 0.25
HEIGHTS = np.array([-4.0, -2, -1, 0, 1, 2, 4, 8, 16])
_STEEPEST_SLOPE = 0.7
_FINE_PIXELS = 65_536


@dataclass(frozen=True, eq=False)
class Terrain:
    raster: Raster
    ground: Array
    """(nx, ny) heights in the frame, less that of the ground under the hubs."""
    trend: Array
    """(components, nx, ny): what is added to the inflow's profile at each place."""
    by_height: Array
    """How much of the trend there is at each of HEIGHTS: a hill is felt less far above it."""

    @classmethod
    def bare(cls, raster: Raster, ground: Array, components: int) -> Terrain:
        """With no trend yet."""
        return cls(raster, ground, np.zeros((components, *raster.shape)), 0 * HEIGHTS)

    def trend_share(self, height: Array) -> Array:
        return np.interp(height, HEIGHTS, self.by_height)

    @cached_property
    def fine(self) -> Raster:
        """The raster that sites look themselves up in, fine enough to leave no steps."""
        return self.raster.refined(max(1, min(8, int((_FINE_PIXELS / self.raster.size) ** 0.5))))

    @cached_property
    def fine_ground(self) -> Array:
        return self.raster.resample(self.ground, self.fine).astype(np.float32).ravel()

    @cached_property
    def fine_trend(self) -> Array:
        return self.raster.resample(self.trend, self.fine).reshape(len(self.trend), -1)


def lower_envelope(raster: Raster, placed: Array) -> Array:
    """The (nx, ny) height of the lowest site over each pixel, with gaps filled."""
    pixel = raster.pixel(placed[0], placed[1])
    downward = np.argsort(-placed[3])
    lowest = np.full(raster.size, np.inf)
    lowest[pixel[downward]] = placed[3][downward]
    lowest = lowest.reshape(raster.shape)
    # Under a refined region, a pixel may miss the coarse cells on the ground: it sticks up.
    capped = lowest
    for axis in (0, 1):
        line = raster.centres(axis)
        rise = _STEEPEST_SLOPE * np.abs(np.subtract.outer(line, line))
        rows = np.moveaxis(capped, axis, 0)
        capped = np.moveaxis(
            np.array([(rows + step[:, None]).min(axis=0) for step in rise]), 0, axis
        )
    on_ground = lowest <= capped + 1e-6
    return raster.smoothed(np.where(on_ground, lowest, 0), on_ground, raster.step / 3)
