"""The features that can be clustered, and their projection about the wake's axis."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Callable

import numpy as np

from .aliases import Array
from .quantities import rotation, rows_of, speed_power

DEFAULT_FEATURES = ("Ux", "Ur", "Ut", "k")
CARTESIAN_FEATURES = ("Ux", "Uy", "Uz", "k")
MAX_FEATURES = 32

_Formula = Callable[[Array, Array, Array], Array]
"""Of a quantity's rows along the frame's axes, and of the cosine and sine about the first axis."""


def _row(row: int) -> _Formula:
    return lambda rows, cos, sin: rows[row]


def _radial(y: int, z: int) -> _Formula:
    return lambda rows, cos, sin: cos * rows[y] + sin * rows[z]


def _tangential(y: int, z: int) -> _Formula:
    return lambda rows, cos, sin: cos * rows[z] - sin * rows[y]


def _stress_rr(rows: Array, cos: Array, sin: Array) -> Array:
    """Written so that on the axis, where cos and sin are 0, it is the mean over all directions."""
    return (rows[1] + rows[2] + (cos**2 - sin**2) * (rows[1] - rows[2])) / 2 + 2 * cos * sin * rows[
        4
    ]


def _stress_rt(rows: Array, cos: Array, sin: Array) -> Array:
    return cos * sin * (rows[2] - rows[1]) + (cos**2 - sin**2) * rows[4]


@dataclass(frozen=True)
class Feature:
    quantity: str
    formula: _Formula
    unit: str = ""
    """For data in SI units."""
    handed: bool = False
    """Changes sign with the rotor's sense of rotation."""


KNOWN_FEATURES = {
    "Ux": Feature("U", _row(0), "m/s"),
    "Ur": Feature("U", _radial(1, 2), "m/s"),
    "Ut": Feature("U", _tangential(1, 2), "m/s", handed=True),
    "k": Feature("k", _row(0), "m²/s²"),
    "p": Feature("p", _row(0), "m²/s² or Pa"),
    "nut": Feature("nut", _row(0), "m²/s"),
    "Q": Feature("Q", _row(0), "1/s²"),
    "Lambda2": Feature("Lambda2", _row(0), "1/s²"),
    "Omegax": Feature("vorticity", _row(0), "1/s", handed=True),
    "Omegar": Feature("vorticity", _radial(1, 2), "1/s", handed=True),
    "Omegat": Feature("vorticity", _tangential(1, 2), "1/s"),
    "Rxx": Feature("stress", _row(0), "m²/s²"),
    "Rrr": Feature("stress", _stress_rr, "m²/s²"),
    "Rtt": Feature("stress", lambda rows, cos, sin: _stress_rr(rows, -sin, cos), "m²/s²"),
    "Rxr": Feature("stress", _radial(3, 5), "m²/s²"),
    "Rrt": Feature("stress", _stress_rt, "m²/s²", handed=True),
    "Rxt": Feature("stress", _tangential(3, 5), "m²/s²", handed=True),
    "Uy": Feature("U", _row(1), "m/s"),
    "Uz": Feature("U", _row(2), "m/s"),
}
PAPER_FEATURES = tuple(name for name in KNOWN_FEATURES if name not in ("Uy", "Uz"))
"""The paper's 17 quantities."""


def feature(name: str) -> Feature:
    """A known feature, or else the scalar array of that name."""
    return KNOWN_FEATURES.get(name) or Feature(name, _row(0))


@dataclass(frozen=True)
class Features:
    names: tuple[str, ...] = DEFAULT_FEATURES

    @cached_property
    def quantities(self) -> tuple[str, ...]:
        """What must be read from the data. U is always first."""
        return tuple(dict.fromkeys(["U", *(each.quantity for each in self._features)]))

    @cached_property
    def rows(self) -> dict[str, slice]:
        return rows_of(self.quantities)

    @cached_property
    def speed_powers(self) -> Array:
        return np.array([speed_power(each.quantity) for each in self._features])

    @cached_property
    def handed(self) -> Array:
        return np.array([each.handed for each in self._features])

    @cached_property
    def _features(self) -> list[Feature]:
        return [feature(name) for name in self.names]

    def per_unit(self, speed: float) -> Array:
        """What each feature is multiplied by to put it in units of the wind speed."""
        return speed ** -self.speed_powers.astype(float)

    def within(self, quantities: Mapping[str, object]) -> Features:
        """Those of the features that can be made from the given quantities."""
        return Features(tuple(name for name in self.names if feature(name).quantity in quantities))

    def fill(self, result: Array, turned: Mapping[str, Array], cos: Array, sin: Array) -> None:
        """Write the features into the rows of `result`, from quantities along the frame's axes."""
        for row, each in zip(result, self._features):
            row[:] = each.formula(turned[each.quantity], cos, sin)

    def project(self, values: Array, axes: Array, cos: Array, sin: Array) -> Array:
        """The features in rows, from the quantities stacked in rows along the data's axes."""
        turned = {
            name: np.einsum("ij,jn->in", rotation(name, axes), values[rows])
            for name, rows in self.rows.items()
        }
        result = np.empty((len(self.names), values.shape[1]))
        self.fill(result, turned, cos, sin)
        return result
