"""Estimates that a few wild values, or a neighbour's wake, do not move."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .aliases import Array


def weighted_quantiles(values: Array, weights: Array, shares: Sequence[float]) -> Array:
    order = np.argsort(values)
    cumulative = np.cumsum(weights[order])
    return values[order[np.searchsorted(cumulative, np.array(shares) * cumulative[-1])]]


def median(values: Array) -> Array:
    """The median along the last axis, less NaN; NaN where there is nothing else."""
    ordered = np.sort(values, axis=-1)
    rows = ordered.reshape(-1, ordered.shape[-1])
    count, each_row = (rows == rows).sum(axis=1), np.arange(len(rows))
    middle = rows[each_row, (count - 1) // 2] + rows[each_row, count // 2]
    return middle.reshape(ordered.shape[:-1]) / 2


def upper_mode(values: Array, least_spread: float) -> tuple[float, float]:
    """The centre of the values that a long lower tail hangs from, and where that tail starts.

    Wakes only ever slow the flow, so the fast side tells how wide the undisturbed scatter is.
    """
    ordered = np.sort(values)
    start = len(ordered) // 2
    for _ in range(6):
        kept = len(ordered) - start
        centre, high = float(ordered[start + kept // 2]), float(ordered[start + int(kept * 0.84)])
        floor = centre - 2.5 * max(high - centre, least_spread)
        start, before = int(ordered.searchsorted(floor)), start
        if start == before:
            break
    return centre, floor


def group_means(groups: Array, values: Array, count: int, weights: Array | None = None) -> Array:
    """The mean of the values in each of `count` groups; NaN for an empty one."""
    totals = np.bincount(groups, values if weights is None else values * weights, count)
    with np.errstate(invalid="ignore"):
        return totals / np.bincount(groups, weights, count)
