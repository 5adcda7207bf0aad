"""The physical quantities that features are made from, and how they turn and scale."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .aliases import Array

STRESS_PAIRS = ((0, 0), (1, 1), (2, 2), (0, 1), (1, 2), (0, 2))
"""The order of a stress's components: xx yy zz xy yz xz."""

_WIDTHS = {"U": 3, "vorticity": 3, "stress": 6}
_SPEED_POWERS = {"U": 1, "vorticity": 1, "nut": 1, "k": 2, "stress": 2, "p": 2, "Q": 2}
_SPEED_POWERS["Lambda2"] = 2


def width(quantity: str) -> int:
    """The number of components. Any name not known here is a scalar array's."""
    return _WIDTHS.get(quantity, 1)


def speed_power(quantity: str) -> int:
    """The power of the wind speed that the quantity grows with."""
    return _SPEED_POWERS.get(quantity, 0)


def rows_of(quantities: Sequence[str]) -> dict[str, slice]:
    """Where each quantity lies when their components are stacked in rows."""
    ends = np.cumsum([width(name) for name in quantities]).tolist()
    return {name: slice(end - width(name), end) for name, end in zip(quantities, ends)}


def rotation(quantity: str, axes: Array) -> Array:
    """The matrix that takes a quantity's components to those along the rows of `axes`."""
    if quantity != "stress":
        return axes if width(quantity) == 3 else np.eye(1)
    return np.array(
        [
            [axes[i, k] * axes[j, m] + (k != m) * axes[i, m] * axes[j, k] for k, m in STRESS_PAIRS]
            for i, j in STRESS_PAIRS
        ]
    )
