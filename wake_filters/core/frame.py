"""Coordinates along the wind, in rotor diameters."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .aliases import Array
from .sites import bounding_box, corners
from .threads import product

# An up direction this close to the flow cannot be the direction of shear.
_MIN_ANGLE_TO_UP = 45.0


def unit(vector: object) -> Array:
    parts = np.asarray(vector, float)
    return parts / math.hypot(*parts)


def angle_between(first: Array, second: Array) -> float:
    """In degrees."""
    return math.degrees(math.acos(max(-1, min(float(unit(first) @ unit(second)), 1))))


def in_words(vector: Array, resolution: float = 0.001) -> str:
    """A position or direction for a message, to no more digits than `resolution` deserves."""
    decimals = max(0, -int(np.floor(np.log10(resolution))))
    return "(" + ", ".join(f"{round(float(x), decimals) + 0.0:.12g}" for x in vector) + ")"


@dataclass(frozen=True, eq=False)
class Frame:
    """x runs downstream, y to the left of it and z upward; lengths are in units of `length`."""

    origin: Array
    length: float
    downstream: Array
    up: Array

    @cached_property
    def has_height(self) -> bool:
        return _MIN_ANGLE_TO_UP < angle_between(self.downstream, self.up) < 180 - _MIN_ANGLE_TO_UP

    @cached_property
    def axes(self) -> Array:
        """The unit vectors of x, y and z, in rows."""
        x = unit(self.downstream)
        y = unit(np.cross(self.up if self.has_height else np.eye(3)[np.abs(x).argmin()], x))
        return np.array([x, y, np.cross(x, y)])

    @cached_property
    def height_axis(self) -> Array:
        """Times an offset from the origin, it gives the height."""
        return unit(self.up) * self.has_height / self.length

    @cached_property
    def _matrix(self) -> Array:
        return np.vstack([self.axes / self.length, self.height_axis])

    def place(self, offsets: Array) -> Array:
        """Rows x, y, z and height for (3, n) offsets from the origin."""
        return product(self._matrix.astype(offsets.dtype), offsets)

    def position(self, coordinates: Array) -> Array:
        """The data's coordinates, (..., 3), of places given as (..., 3) x, y and z."""
        return self.origin + self.length * coordinates @ self.axes

    def around(self, box: Array) -> Array:
        """The box along the data's axes that holds a (2, 3) box in this frame."""
        return bounding_box(self.position(corners(box)))

    def enclosing(self, bounds: Array) -> Array:
        """The (2, 4) box in x, y, z and height that holds a box along the data's axes."""
        return bounding_box(self.place((corners(bounds) - self.origin).T).T)
