"""Tests, from a small sample, whether each rotor has a wake of its own size right behind it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .aliases import Array
from .diameter import half_deficit_radius
from .farm import Farm
from .inflow import Inflow
from .mesh import Flow, Mesh
from .sampling import valid
from .tubes import Tube

_TUBE = Tube(start=-2.5, end=10.0, radius=4 / 3)
_X, _R = _TUBE.stations, _TUBE.radii
_CORE = (_R < 0.5).astype(float)
_LEAST_DEFICIT = 0.04


@dataclass(frozen=True, eq=False)
class Verdict:
    """One entry for each rotor."""

    through_core: Array
    """The data passes within a third of a diameter of the axis."""
    seen_close: Array
    """It does so within 1.5 diameters of the rotor."""
    slow: Array
    """The flow there is slower than the inflow."""
    has_wake: Array
    """The slow flow has the rotor's width, and starts at the rotor."""


class WakeProbe:
    def __init__(self, mesh: Mesh, farm: Farm) -> None:
        rotors = len(farm.rotors)
        quota, budget = max(1, int(6 / rotors**0.5)), min(24_000 * rotors, 200_000)
        self._draw = _TUBE.draw(mesh, farm, farm.about_hubs, quota, budget)
        self._placed = farm.frame.place(self._draw.offsets)
        self._downstream = farm.frame.axes[0]
        self._shape = (rotors, *_TUBE.shape)
        self._free: tuple[Inflow, Array] | None = None

    def examine(self, flow: Flow, inflow: Inflow) -> Verdict:
        total, known = self._deficits(flow, inflow)
        core_total, core_known = total @ _CORE, known @ _CORE
        reached = (core_known > 0) & (_X > 0.25)
        first = _X[reached.argmax(axis=1)]
        behind = (first[:, None] <= _X) & (first[:, None] + 1.2 > _X)
        with np.errstate(invalid="ignore", divide="ignore"):
            profile = np.einsum("nx,nxr->nr", behind, total) / np.einsum(
                "nx,nxr->nr", behind, known
            )
            depth = (behind * core_total).sum(axis=1) / (behind * core_known).sum(axis=1)
            starts_here = _starts_at_rotor(core_total, core_known, depth)
        seen = reached.any(axis=1)
        gust = np.where(first < 1.5, 2.5, 1.5) * inflow.noise
        slow = seen & (depth > np.maximum(_LEAST_DEFICIT, gust))
        width = 2 * half_deficit_radius(_R, profile)
        # A wake that fills the data has no width to judge, unless the data is clearly wider.
        wide_data = ~np.isnan(profile[:, 0.9 + 0.05 * first.max() < _R]).all(axis=1)
        fits = np.where(np.isnan(width), ~wide_data, (width > 0.6) & (width < 1.6 + 0.1 * first))
        central = ~np.isnan(profile[:, _R < 1 / 3]).all(axis=1)
        return Verdict(central, central & (first < 1.5), slow, slow & fits & starts_here)

    def _deficits(self, flow: Flow, inflow: Inflow) -> tuple[Array, Array]:
        """By rotor, station and ring: the mean deficit or 0, and 1 where there is one."""
        if self._free is None or self._free[0] is not inflow:
            self._free = inflow, self._downstream @ inflow.at(self._placed)[:3]
        velocity = self._draw.values(flow, ["U"])
        good = valid(velocity)
        strata, size = self._draw.strata[good], int(np.prod(self._shape))
        with np.errstate(invalid="ignore"):
            deficit = ((self._free[1] - self._downstream @ velocity) / inflow.speed)[good]
        count = np.bincount(strata, minlength=size)
        mean = np.bincount(strata, deficit.clip(-0.3, 1.2), size) / np.maximum(count, 1)
        return mean.reshape(self._shape), (count > 0).reshape(self._shape).astype(float)


_EDGES = np.arange(-1.75, 1.8, 0.25)
_AFTER = (np.abs(np.subtract.outer(_X, _EDGES + 0.25)) < 0.25).astype(float)
_BEFORE = (np.abs(np.subtract.outer(_X, _EDGES - 0.25)) < 0.25).astype(float)
_AT_ROTOR = len(_EDGES) // 2


def _starts_at_rotor(total: Array, known: Array, depth: Array) -> Array:
    """Whether the flow slows most sharply at the rotor, or the data cannot show where it does."""
    drop = (total @ _AFTER) / (known @ _AFTER) - (total @ _BEFORE) / (known @ _BEFORE)
    at_rotor = drop[:, _AT_ROTOR]
    return ~((at_rotor < 0.55 * np.fmax.reduce(drop, axis=1)) | (at_rotor < 0.08 * depth))
