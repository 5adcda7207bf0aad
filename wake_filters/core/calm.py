"""Proves whole tiles of sites to be background from the ranges of their values alone.

Most of a domain is undisturbed. A tile's extremes cost little more than reading it, where its
labels would cost several times that. A tile that is not proved calm is labelled site by site.
"""

from __future__ import annotations

import numpy as np

from .aliases import Array
from .geometry import level_of
from .mesh import Flow, Mesh, Piece
from .model import Model
from .nearest import NearestCentroid
from .threads import CHUNK, TILE, chunks, each

_LINEAR = ("Ux", "Uy", "Uz", "k")
_TURNING = ("Ur", "Ut")
# Below this, finding the ranges saves less than it costs.
_LEAST_SITES = 4 * CHUNK
# Velocities are interleaved; this many at a time make rows long enough for vector instructions.
_LANES = 128
_BATCH = 6
_MERGES = (np.minimum, np.maximum)
_SAFETY = 1e-3


def can_be_sifted(mesh: Mesh, model: Model) -> bool:
    large = sum(block.sites.count for block in mesh.blocks) >= _LEAST_SITES
    simple = set(model.features.names) <= {*_LINEAR, *_TURNING}
    return large and simple and model.survey.inflow.terrain is None


class Sieve:
    def __init__(self, mesh: Mesh, model: Model) -> None:
        self._model = model
        self._counts = [block.sites.count for block in mesh.blocks]
        self._first_tiles = np.cumsum([0, *(-(-count // TILE) for count in self._counts)])
        pieces = [
            (number, chunk)
            for number, count in enumerate(self._counts)
            for chunk in chunks(count, 2 * CHUNK)
        ]
        self._batches = [pieces[batch] for batch in chunks(len(pieces), _BATCH)]
        frame = model.projection.frame
        heights = [
            block.sites.tile_ranges(frame.height_axis, frame.origin) for block in mesh.blocks
        ]
        rounding = np.array([[-1], [1]])
        self._levels = level_of(np.concatenate(heights, axis=1)) + rounding

    def unproved(self, flow: Flow, nearest: NearestCentroid) -> list[Piece]:
        """The pieces of the mesh that may hold anything but background."""
        quantities = self._model.features.quantities

        def extremes(batch: list[Piece]) -> Array:
            lanes = (
                [_lane_extremes(flow.columns[number][name][chunk]) for number, chunk in batch]
                for name in quantities
            )
            return np.hstack([_merge_lanes(np.hstack(own)) for own in lanes])

        low, high = np.concatenate(each(extremes, self._batches), axis=2)
        with np.errstate(invalid="ignore", over="ignore"):
            free_low, free_high = nearest.inflow_range(self._levels)
            lead = self._greatest_lead(nearest, low - free_high, high - free_low)
            moving = (low[:3] * high[:3] > 0).any(axis=0)
            sane = np.abs([low[:3], high[:3]]).max(axis=(0, 1)) < 10 * nearest.inflow.speed
        return self._as_pieces(~((lead < -_SAFETY) & moving & sane))

    def _greatest_lead(self, nearest: NearestCentroid, low: Array, high: Array) -> Array:
        """The most that any cluster's score can exceed the background's by, within the ranges."""
        leads = nearest.scores[1:] - nearest.scores[0]
        by_name = dict(zip(self._model.features.names, leads.T))
        ux, uy, uz, k, ur, ut = (by_name.get(name, 0 * leads[:, 0]) for name in _LINEAR + _TURNING)
        axes = self._model.projection.frame.axes
        linear = np.column_stack([np.column_stack([ux, uy, uz]) @ axes, k])[:, : len(low)]
        middle, reach = (high + low) / 2, (high - low) / 2
        across = np.hypot(*(np.abs(axes[1:] @ middle[:3]) + np.abs(axes[1:]) @ reach[:3]))
        most = linear @ middle + np.abs(linear) @ reach + np.outer(np.hypot(ur, ut), across)
        return (most + leads[:, -1:]).max(axis=0)

    def _as_pieces(self, unproved: Array) -> list[Piece]:
        """Runs of tiles, cut at the ends of blocks and to the size of the cache."""
        # A lone calm tile is not worth breaking a run for.
        unproved[1:-1] |= unproved[:-2] & unproved[2:]
        edges = np.flatnonzero(np.diff(unproved, prepend=False, append=False))
        edges = np.union1d(edges, self._first_tiles)
        starts, ends = edges[:-1][unproved[edges[:-1]]], edges[1:][unproved[edges[:-1]]]
        numbers = np.searchsorted(self._first_tiles, starts, side="right") - 1
        sites = (np.array([starts, ends]) - self._first_tiles[numbers]) * TILE
        return [
            (number, slice(first, min(first + CHUNK, end, self._counts[number])))
            for number, start, end in zip(numbers.tolist(), *sites.tolist())
            for first in range(start, end, CHUNK)
        ]


def _lane_extremes(values: Array) -> Array:
    """The lowest and highest values, (2, tiles, lanes), of (n,) scalars or (n, 3) vectors."""
    if values.ndim == 1:
        starts = np.arange(0, len(values), TILE)
        return np.array([merge.reduceat(values, starts) for merge in _MERGES])[..., None]
    if short := -len(values) % TILE:
        values = np.concatenate([values, values[-1:].repeat(short, axis=0)])
    tiles = values.reshape(len(values) // TILE, -1, 3 * _LANES)
    return np.array([merge.reduce(tiles, axis=1) for merge in _MERGES])


def _merge_lanes(lanes: Array) -> Array:
    """(2, components, tiles)."""
    components = min(3, lanes.shape[2])
    return np.array(
        [
            [merge.reduce(own[:, n::components], axis=1) for n in range(components)]
            for merge, own in zip(_MERGES, lanes)
        ]
    )
