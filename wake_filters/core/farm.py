"""The rotors in one wind, and which rotor's wake each place belongs to."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Callable, NamedTuple

import numpy as np

from .aliases import Array
from .frame import Frame
from .raster import Raster
from .rotor import Rotor
from .sites import bounding_box

_REACH = np.array([[-3.0, -3.5, -1.5], [12.0, 3.5, 1.5]])
_PIXEL = 1 / 6
# Closer than this, the direction from the axis is rounding error.
_ON_AXIS = 1e-5
_MOST_PIXELS = 2_000_000
# A yawed rotor pushes its wake aside, less and less over about this many diameters.
_DEFLECTION_LENGTH = 8.0


def deflection_shape(x: Array) -> Array:
    """How far a wake has moved sideways at x, for a slope of 1 at the rotor."""
    behind = np.maximum(x, 0)
    return behind / (1 + behind / _DEFLECTION_LENGTH)


class Placement(NamedTuple):
    """Places relative to their rotors' wakes, in each rotor's own diameters."""

    rotor: Array
    x: Array
    y: Array
    z: Array

    @property
    def r(self) -> Array:
        return np.sqrt(self.y**2 + self.z**2)

    @property
    def clearance(self) -> Array:
        """1 or more where no wake or induction is expected; under 0.46 inside the wake."""
        r = self.r
        beside = np.minimum(0.46 * r / (0.7 + 0.07 * np.maximum(self.x, 0)), 0.99)
        return np.maximum(np.where(r < 1.5, beside, r / 1.5), -self.x)


def azimuth(y: Array, z: Array, one: int = 1) -> tuple[Array, Array]:
    """`one` times the cosine and sine about the axis. On the axis itself both are 0."""
    squared = y * y
    squared += z * z
    scale = one / np.sqrt(np.maximum(squared, _ON_AXIS**2))
    scale *= squared > _ON_AXIS**2
    return y * scale, z * scale


@dataclass(frozen=True, eq=False)
class Farm:
    """One rotor or many. The frame's length is their median diameter."""

    rotors: tuple[Rotor, ...]
    frame: Frame
    deflections: tuple[float, ...]
    """Each wake's sideways slope at its rotor."""
    running: tuple[bool, ...]

    @classmethod
    def along(cls, rotors: tuple[Rotor, ...], downstream: Array, up: Array) -> Farm:
        origin = bounding_box(np.array([rotor.center for rotor in rotors])).mean(axis=0)
        length = float(np.median([rotor.diameter for rotor in rotors]))
        frame = Frame(origin, length, downstream, up)
        return cls(rotors, frame, (0.0,) * len(rotors), (True,) * len(rotors))

    def turned(self, downstream: Array) -> Farm:
        return replace(self, frame=replace(self.frame, downstream=downstream))

    @cached_property
    def hubs(self) -> Array:
        """Rows x, y, z and height of the hubs in the frame."""
        centres = np.array([rotor.center for rotor in self.rotors])
        return self.frame.place((centres - self.frame.origin).T)

    @cached_property
    def diameters(self) -> Array:
        """In units of the frame's length."""
        return np.array([rotor.diameter for rotor in self.rotors]) / self.frame.length

    @cached_property
    def waked(self) -> Array:
        """Whether each rotor stands in the wake of a running one."""
        behind, aside = (np.subtract.outer(row, row) / self.diameters for row in self.hubs[:2])
        shaded = (behind > 0.5) & (behind < 15) & (np.abs(aside) < 1 + 0.05 * behind)
        return (shaded & np.array(self.running)).any(axis=1)

    def box(self, reach: Array) -> Array:
        """The box in the frame that holds a (2, 3) `reach` in diameters about every hub."""
        return bounding_box(self.hubs[:3].T) + reach * self.diameters.max()

    def same_frame(self, other: Farm) -> bool:
        return self.rotors == other.rotors and np.array_equal(self.frame.axes, other.frame.axes)

    def in_wakes(self, placed: Array) -> Placement:
        """Places, as `Frame.place` gives them, about the centre line of their own wake."""
        return self._wakes.place(placed)

    def about_hubs(self, placed: Array) -> Placement:
        """Places about the nearest hub, whether it runs or not."""
        return self._surroundings.place(placed)

    def across_wakes(self, placed: Array) -> tuple[Array | int, Array, Array]:
        """The rotor, y and z alone, in the frame's length: all that a projection needs."""
        return self._wakes.across(placed)

    @cached_property
    def _wakes(self) -> _Territories:
        running = np.flatnonzero(self.running if any(self.running) else np.ones(len(self.rotors)))
        return _Territories(self, running, self.deflections, _log_deficit)

    @cached_property
    def _surroundings(self) -> _Territories:
        everyone = np.arange(len(self.rotors))
        return _Territories(self, everyone, (0.0,) * len(everyone), _nearness)


def _log_deficit(x: Array, y: Array) -> Array:
    """A Gaussian wake's strength, with a bonus that keeps a waked rotor's core its own."""
    behind = np.maximum(x, 0)
    fading = -1.5 * np.log1p(behind / 2) - (np.minimum(x, 0) / 0.2) ** 2
    return fading - y**2 / (2 * (0.5 + 0.02 * behind) ** 2) + ((x > 0) & (x < 2)) * (abs(y) < 0.55)


def _nearness(x: Array, y: Array) -> Array:
    return -((x / 3) ** 2) - y**2


class _Territories:
    """A map of the rotor with the strongest claim to each place, and of its wake's centre."""

    def __init__(
        self,
        farm: Farm,
        claimants: Array,
        deflections: tuple[float, ...],
        claim: Callable[[Array, Array], Array],
    ) -> None:
        self._hub_x = farm.hubs[0].astype(np.float32)
        self._per_diameter = (1 / farm.diameters).astype(np.float32)
        self._raster: Raster | None = None
        if len(farm.rotors) == 1 and not deflections[0]:
            return
        self._raster = Raster.over(farm.box(_REACH), _PIXEL * farm.diameters.min(), _MOST_PIXELS)
        x, y = (self._raster.centres(axis).astype(np.float32) for axis in (0, 1))
        hub_x, hub_y, hub_z = farm.hubs[:3].astype(np.float32)
        slopes = np.array(deflections, np.float32)
        diameters = farm.diameters.astype(np.float32)
        # Ties go by position, so that the layout's order changes nothing.
        claimants = claimants[np.lexsort((hub_y[claimants], hub_x[claimants]))]
        beside = claimants[np.abs(np.subtract.outer(y, hub_y[claimants])).argmin(axis=1)]
        owner = np.tile(beside.astype(np.min_scalar_type(len(farm.rotors))), (len(x), 1))
        strongest = np.full(owner.shape, -np.inf, np.float32)
        for n in claimants:
            rows = slice(np.searchsorted(x, hub_x[n] + _REACH[0, 0] * diameters[n]), None)
            columns = slice(*np.searchsorted(y, hub_y[n] + _REACH[:, 1] * diameters[n]))
            along = (x[rows, None] - hub_x[n]) / diameters[n]
            across = (y[columns] - hub_y[n]) / diameters[n] - slopes[n] * deflection_shape(along)
            strength = claim(along, across)
            owner[rows, columns][strength > strongest[rows, columns]] = n
            np.maximum(strongest[rows, columns], strength, out=strongest[rows, columns])
        shift = deflection_shape((x[:, None] - hub_x[owner]) / diameters[owner])
        self._centre_y = (hub_y[owner] + slopes[owner] * shift * diameters[owner]).ravel()
        self._centre_z = hub_z[owner].ravel() if hub_z.any() else None
        self._owner = owner.ravel()

    def across(self, placed: Array) -> tuple[Array | int, Array, Array]:
        x, y, z = placed[:3]
        if self._raster is None:
            return 0, y, z
        pixel = self._raster.pixel(x, y).astype(np.intp)
        if self._centre_z is not None:
            z = z - self._centre_z.take(pixel, mode="wrap")
        return self._owner.take(pixel, mode="wrap"), y - self._centre_y.take(pixel, mode="wrap"), z

    def place(self, placed: Array) -> Placement:
        rotor, y, z = self.across(placed)
        scale = self._per_diameter[rotor]
        x = (placed[0] - self._hub_x[rotor]) * scale
        return Placement(np.broadcast_to(rotor, x.shape).astype(np.int32), x, y * scale, z * scale)
