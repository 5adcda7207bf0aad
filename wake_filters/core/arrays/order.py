"""Works out the order of a stress tensor's six components from their values."""

from __future__ import annotations

import numpy as np

from ..aliases import Array
from .choice import PARAVIEW_ORDER, STRESS_ORDERS

# As a share of a site's largest component; files are often rounded to three or four digits.
_ROUNDING = 2e-3
# Real stresses are impossible at a few sites, so a small difference between orders is chance.
_CHANCE = 0.002
# A lead this large decides, however poor the best order is.
_DECISIVE = 0.2
_NEGLIGIBLE_SHARE = 1e-4
ZERO_STRESS = 1e-10


def places(order: str) -> list[int]:
    """Where a tensor in this order holds xx, yy, zz, xy, yz and xz."""
    held = order.split()
    return [held.index(component) for component in PARAVIEW_ORDER.split()]


def telling_rows(rows: Array) -> Array:
    """Leave out laminar flow and first steps, where the stresses are zero or rounding errors."""
    if not rows.size:
        return rows
    sizes = np.abs(rows).max(axis=1)
    return rows[sizes > max(_NEGLIGIBLE_SHARE * sizes.max(), ZERO_STRESS)]


def plausible_orders(rows: Array) -> list[str]:
    """The orders that these telling rows do not rule out."""
    shares = {order: _impossible_share(rows[:, places(order)]) for order in STRESS_ORDERS}
    least = min(shares.values())
    limit = min(least + min(2 * least, _DECISIVE) + _CHANCE, 0.5)
    return [order for order, share in shares.items() if share <= limit]


def _impossible_share(rows: Array) -> float:
    """The share of tensors that are not positive semi-definite, by Sylvester's criterion."""
    scaled = rows / np.abs(rows).max(axis=1, keepdims=True)
    xx, yy, zz = scaled[:, :3].T + _ROUNDING
    xy, yz, xz = scaled[:, 3:].T
    minor = xx * yy - xy**2
    determinant = zz * minor + 2 * xy * yz * xz - xx * yz**2 - yy * xz**2
    return float(np.mean((xx <= 0) | (minor <= 0) | (determinant <= 0)))
