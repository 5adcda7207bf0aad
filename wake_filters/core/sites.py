"""Where a block's values sit: at scattered positions, or on a grid that needs no list of them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from itertools import product as combinations
from typing import Any

import numpy as np

from .aliases import Array, Index
from .threads import CHUNK, TILE, chunks, each

_LATTICE_STEPS = 8192


def corners(box: Array) -> Array:
    """The eight corners, (8, 3), of a box given as its (2, 3) lower and upper bounds."""
    return np.array(list(combinations(*box.T)))


def bounding_box(positions: Array) -> Array:
    return np.array([positions.min(axis=0), positions.max(axis=0)])


def scramble(*keys: Array) -> Array:
    """A well-mixed 32-bit hash of up to three arrays of unsigned 32-bit integers."""
    mixed = np.zeros(np.broadcast(*keys).shape, np.uint32)
    for key, factor in zip(keys, (0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35)):
        mixed += key
        mixed *= np.uint32(factor)
        mixed ^= mixed >> np.uint32(15)
    mixed *= np.uint32(0x27D4EB2F)
    return mixed


class Lottery:
    """Gives each position in a box a random ticket that depends on the position alone.

    Choosing by ticket is what makes a sample the same for any order of cells, blocks or ranks.
    """

    def __init__(self, box: Array) -> None:
        self.box = box
        # Powers of two, so that rounding in the box does not move the lattice.
        span = 2.0 ** np.ceil(np.log2(max(float(np.ptp(box, axis=0).max()), 1e-30)))
        self.origin: Array = np.floor(box[0] / span * 4 - 0.37) * span / 4
        self._per_length = np.float32(_LATTICE_STEPS / span)

    def tickets(self, offsets: Array) -> Array:
        """Tickets for (3, n) offsets from `origin`."""
        # The odd shift keeps the sites of regular meshes off the lattice's edges.
        lattice = (offsets * self._per_length + np.float32(0.37)).astype(np.int32)
        return scramble(*lattice.view(np.uint32))

    def holds(self, offsets: Array) -> Array:
        low, high = (self.box - self.origin).astype(offsets.dtype)[:, :, None]
        return ((offsets >= low) & (offsets <= high)).all(axis=0)


class Sites(ABC):
    """The positions of one block's cell centres or points."""

    count: int

    @property
    @abstractmethod
    def bounds(self) -> Array:
        """Lower and upper bounds, (2, 3)."""

    @abstractmethod
    def offsets(self, index: Index, origin: Array, dtype: Any = np.float32) -> Array:
        """Positions less `origin`, as (3, n) rows: small numbers, even in map coordinates."""

    @abstractmethod
    def one_in(self, thinning: int, lottery: Lottery) -> Array:
        """The indices of about one in `thinning` of the sites in the lottery's box."""

    @abstractmethod
    def tile_ranges(self, direction: Array, origin: Array) -> Array:
        """Bounds, (2, tiles), on `direction` times the offsets from `origin` in each tile."""


class ScatteredSites(Sites):
    """Sites at `origin + points`, where `points` is (n, 3)."""

    def __init__(self, points: Array, origin: Array | None = None) -> None:
        self.count = len(points)
        self._rows = points.T
        self._origin = np.zeros(3) if origin is None else origin

    @cached_property
    def bounds(self) -> Array:
        def extremes(chunk: slice) -> Array:
            rows = np.ascontiguousarray(self._rows[:, chunk])
            return np.array([np.fmin.reduce(rows, axis=1), np.fmax.reduce(rows, axis=1)])

        found = np.concatenate(each(extremes, chunks(self.count, 8 * CHUNK)))
        return np.array([np.fmin.reduce(found), np.fmax.reduce(found)]) + self._origin

    def offsets(self, index: Index, origin: Array, dtype: Any = np.float32) -> Array:
        rows = self._rows[:, index]
        shift = (origin - self._origin)[:, None]
        coarse = shift.astype(np.result_type(rows, dtype))
        result = np.subtract(rows, coarse, order="C").astype(dtype, copy=False)
        result -= (shift - coarse).astype(dtype)
        return result

    def one_in(self, thinning: int, lottery: Lottery) -> Array:
        last_ticket = np.uint32((2**32 - 1) // thinning)

        def winners(chunk: slice) -> Array:
            offsets = self.offsets(chunk, lottery.origin)
            wins = lottery.holds(offsets)
            if thinning > 1:
                wins &= lottery.tickets(offsets) <= last_ticket
            return np.flatnonzero(wins) + chunk.start

        return np.concatenate(each(winners, chunks(self.count, 2 * CHUNK)))

    def tile_ranges(self, direction: Array, origin: Array) -> Array:
        def extremes(chunk: slice) -> Array:
            along = np.einsum("i,in->n", direction.astype(self._rows.dtype), self._rows[:, chunk])
            starts = np.arange(0, len(along), TILE)
            return np.array([np.fmin.reduceat(along, starts), np.fmax.reduceat(along, starts)])

        found = np.concatenate(each(extremes, chunks(self.count, 4 * CHUNK)), axis=1)
        largest = np.abs(self.bounds - self._origin).max(axis=0)
        rounding = 4 * np.finfo(found.dtype).eps * np.abs(direction) @ largest
        return found + [[-rounding], [rounding]] + direction @ (self._origin - origin)


class GridSites(Sites):
    """Sites at `origin + direction @ (x[i], y[j], z[k])`, with i running fastest.

    `first` is the index of this piece's first site in the whole grid.
    """

    def __init__(
        self, axes: list[Array], origin: Array, direction: Array, first: tuple[int, ...]
    ) -> None:
        self._axes = [np.asarray(axis, float) for axis in axes]
        self._origin = origin
        self._direction = direction
        self._turned = not np.array_equal(direction, np.eye(3))
        self._inverse = np.linalg.inv(direction) if self._turned else direction
        self._first = first
        self.count = len(axes[0]) * len(axes[1]) * len(axes[2])

    @cached_property
    def bounds(self) -> Array:
        ends = np.array([axis[[0, -1]] for axis in self._axes]).T
        return bounding_box(corners(ends) @ self._direction.T) + self._origin

    def offsets(self, index: Index, origin: Array, dtype: Any = np.float32) -> Array:
        shift = self._inverse @ (origin - self._origin)
        x, y, z = ((axis - by).astype(dtype) for axis, by in zip(self._axes, shift))
        if isinstance(index, slice):
            first_line, skipped = divmod(index.start, len(x))
            k, j = np.divmod(np.arange(first_line, -(-index.stop // len(x))), len(y))
            lines = np.empty((3, len(j), len(x)), dtype)
            lines[0], lines[1], lines[2] = x, y[j, None], z[k, None]
            rows = lines.reshape(3, -1)[:, skipped : skipped + index.stop - index.start]
        else:
            line = index // len(x)
            k = line // len(y)
            rows = np.array([x[index - line * len(x)], y[line - k * len(y)], z[k]])
        return np.einsum("ij,jn->in", self._direction.astype(dtype), rows) if self._turned else rows

    def one_in(self, thinning: int, lottery: Lottery) -> Array:
        box = bounding_box((corners(lottery.box) - self._origin) @ self._inverse.T)
        i, j, k = (
            np.flatnonzero((axis >= low) & (axis <= high))
            for axis, (low, high) in zip(self._axes, box.T)
        )
        if not (len(i) and len(j) and len(k)):
            return np.zeros(0, int)
        # Each line starts at its own phase, so that no layer of the grid is skipped.
        keys = (j + self._first[1]).astype(np.uint32), (k + self._first[2]).astype(np.uint32)
        phase = (scramble(keys[0], keys[1][:, None]) >> np.uint32(8)).astype(int).ravel()
        start = i[0] + (phase - i[0] - self._first[0]) % thinning
        along = start[:, None] + np.arange(0, len(i), thinning)
        lines = (k[:, None] * len(self._axes[1]) + j).reshape(-1, 1)
        return (lines * len(self._axes[0]) + along)[along <= i[-1]]

    def tile_ranges(self, direction: Array, origin: Array) -> Array:
        x, y, z = (axis * share for axis, share in zip(self._axes, direction @ self._direction))
        lines = np.add.outer(z, y).ravel() + direction @ (self._origin - origin)
        starts = np.arange(0, self.count, TILE)
        first, last = starts // len(x), (np.minimum(starts + TILE, self.count) - 1) // len(x)
        return np.array(
            [
                merge(merge.reduceat(lines, first), lines[last]) + merge.reduce(x)
                for merge in (np.minimum, np.maximum)
            ]
        )
