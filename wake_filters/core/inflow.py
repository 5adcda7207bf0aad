"""The flow that there would be without the rotors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .aliases import Array
from .quantities import speed_power, width
from .terrain import Terrain


@dataclass(frozen=True, eq=False)
class Inflow:
    heights: Array
    """Rising, in diameters above the hubs; on terrain, above the hubs' own height over ground."""
    profile: Array
    """(components, heights): the quantities along the data's axes, U first."""
    noise: float = 0.0
    """The scatter of the undisturbed speed about the profile, as a share of the speed."""
    terrain: Terrain | None = None
    fixed: bool = False
    """The user gave the speed, so it is never measured again."""

    @cached_property
    def at_hub(self) -> Array:
        return self.at_heights(np.zeros(1))[:, 0]

    @cached_property
    def speed(self) -> float:
        return float(np.linalg.norm(self.at_hub[:3]))

    def at_speed(self, factor: float, quantities: Sequence[str]) -> Inflow:
        """The same inflow in a wind `factor` times as fast."""
        gains = np.array([factor ** speed_power(q) for q in quantities for _ in range(width(q))])
        terrain = self.terrain
        if terrain is not None:
            terrain = replace(terrain, trend=terrain.trend * gains[:, None, None])
        return replace(self, profile=self.profile * gains[:, None], terrain=terrain)

    def at_heights(self, heights: Array) -> Array:
        return np.array([np.interp(heights, self.heights, row) for row in self.profile])

    def at(self, placed: Array) -> Array:
        """The quantities in rows, at places as `Frame.place` gives them."""
        height, pixel = height_over(self.terrain, placed)
        values = self.at_heights(height)
        if self.terrain is None:
            return values
        return values + self.terrain.fine_trend[:, pixel] * self.terrain.trend_share(height)


def height_over(terrain: Terrain | None, placed: Array) -> tuple[Array, Array | None]:
    """The height that the profile goes by, and on terrain the pixel of the ground below."""
    if terrain is None:
        return placed[3], None
    pixel = terrain.fine.pixel(placed[0], placed[1])
    return placed[3] - terrain.fine_ground.take(pixel), pixel
