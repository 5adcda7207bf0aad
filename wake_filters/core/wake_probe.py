"""Tests, from a small sample, whether each rotor has a wake of its own size right behind it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .aliases import Array
from .diameter import half_deficit_radius
from .farm import Farm
from .inflow import Inflow
from .mesh import Flow, Mesh
from .sampling import FILL_VALUE, valid
from .tubes import SECTORS, Tube

_TUBE = Tube(start=-2.5, end=10.0, radius=4 / 3)
_X, _R = _TUBE.stations, _TUBE.radii
_CORE = (_R < 0.5).astype(float)
_CLOSE = 1.5
_LEAST_DEFICIT = 0.04

# The half diameters before and after each place at which a rotor might really stand.
_PLACES = np.arange(-1.75, 1.8, 0.25)
_AT_HUB = len(_PLACES) // 2
_BEFORE, _AFTER = (
    (np.abs(np.subtract.outer(_X, _PLACES + middle)) < 0.25).astype(float)
    for middle in (-0.25, 0.25)
)


@dataclass(frozen=True, eq=False)
class Verdict:
    """One entry for each rotor."""

    seen_close: Array
    """The data passes within a third of a diameter of the axis, and 1.5 of the rotor."""
    slow: Array
    """The flow there is slower than the inflow and its gusts."""
    has_wake: Array
    """The slow flow has the rotor's width, fills its disc, and starts at it."""


class WakeProbe:
    def __init__(self, mesh: Mesh, farm: Farm) -> None:
        rotors = len(farm.rotors)
        quota, budget = 2 if rotors < 4 else 1, min(24_000 * rotors, 200_000)
        self._draw = _TUBE.draw(mesh, farm, farm.about_hubs, quota, budget)
        self._placed = farm.frame.place(self._draw.offsets)
        self._downstream = farm.frame.axes[0]
        self._shape = (rotors, *_TUBE.shape)
        self._free: tuple[Inflow, Array] | None = None
        self._bins = self._draw.strata // SECTORS
        rotor, station, ring = np.unravel_index(self._bins, self._shape)
        # The second ring is clear of both the jet through the hub and the tips' shear layer.
        self._in_disc = np.flatnonzero((ring == 1) & (_X[station] > 0.25) & (_X[station] < _CLOSE))
        self._disc_of = rotor[self._in_disc]

    def examine(self, flow: Flow, inflow: Inflow) -> Verdict:
        with np.errstate(invalid="ignore", divide="ignore"):
            deficits = self._deficits(flow, inflow)
            total, known = self._by_bin(deficits)
            core_total, core_known = total @ _CORE, known @ _CORE
            reached = (core_known > 0) & (_X > 0.25)
            first = _X[reached.argmax(axis=1)]
            behind = ((first[:, None] <= _X) & (first[:, None] + 1.2 > _X))[:, None] * 1.0
            rings_total, rings_known = (behind @ total)[:, 0], (behind @ known)[:, 0]
            profile, depth = rings_total / rings_known, rings_total @ _CORE / (rings_known @ _CORE)
            starts_here = _starts_at_hub(core_total, core_known, depth)
        seen, close = reached.any(axis=1), first < _CLOSE
        gust = np.where(close, 2.5, 1.5) * inflow.noise
        slow = seen & (depth > np.maximum(_LEAST_DEFICIT, gust))
        shaped = _as_wide_as_rotor(profile, first) & self._fills_disc(deficits, depth)
        central = seen & rings_known[:, :2].any(axis=1)
        return Verdict(central & close, slow, slow & shaped & starts_here)

    def _deficits(self, flow: Flow, inflow: Inflow) -> Array:
        """As shares of the wind speed; NaN where there is no valid data."""
        if self._free is None or self._free[0] is not inflow:
            self._free = inflow, self._downstream @ inflow.at(self._placed)[:3]
        velocity = self._draw.values(flow, ["U"])
        deficits = (self._free[1] - self._downstream @ velocity) / inflow.speed
        return np.where(
            valid(velocity) & (np.abs(deficits) < FILL_VALUE),
            np.minimum(np.maximum(deficits, -0.3), 1.2),
            np.nan,
        )

    def _by_bin(self, deficits: Array) -> tuple[Array, Array]:
        """By rotor, station and ring: the mean deficit or 0, and 1 where there is one."""
        good = deficits == deficits
        strata, size = self._bins[good], self._shape[0] * _X.size * _R.size
        count = np.bincount(strata, minlength=size)
        mean = np.bincount(strata, deficits[good], size) / np.maximum(count, 1)
        return mean.reshape(self._shape), np.minimum(count, 1.0).reshape(self._shape)

    def _fills_disc(self, deficits: Array, depth: Array) -> Array:
        """A wake beside the hub slows one side of the disc alone."""
        own, least = deficits[self._in_disc], 0.3 * depth[self._disc_of]
        fast, slow = (
            np.bincount(self._disc_of, x, len(depth)) for x in (own < least, own >= least)
        )
        return fast <= 0.3 * (fast + slow)


def _as_wide_as_rotor(profile: Array, station: Array) -> Array:
    width = 2 * half_deficit_radius(_R, profile)
    # A wake that fills the data has no width to judge, unless the data is clearly wider.
    wide_data = ((profile == profile) & (0.9 + 0.05 * station[:, None] < _R)).any(axis=1)
    return np.where(np.isnan(width), ~wide_data, (width > 0.65) & (width < 1.6 + 0.1 * station))


def _starts_at_hub(total: Array, known: Array, depth: Array) -> Array:
    """Whether the flow slows most sharply at the hub, or the data cannot show where it does."""
    drop = (total @ _AFTER) / (known @ _AFTER) - (total @ _BEFORE) / (known @ _BEFORE)
    sharpest = np.fmax.reduce(drop, axis=1)
    at_hub, just_behind = drop[:, _AT_HUB], drop[:, _AT_HUB + 1]
    # Nodes in the rotor's plane may not yet show the deficit, which puts the drop one place later.
    at_hub = np.where(just_behind > 0.85 * sharpest, np.maximum(at_hub, just_behind), at_hub)
    return ~((at_hub < 0.55 * sharpest) | (at_hub < 0.08 * depth))
