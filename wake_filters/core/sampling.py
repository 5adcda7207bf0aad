"""Samples that are spread over space, and the same for any order of cells, blocks or ranks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Callable

import numpy as np

from .aliases import Array
from .columns import take
from .mesh import Flow, Mesh
from .quantities import width
from .ranks import Ranks
from .sites import Lottery
from .threads import chunks, each

_LARGEST = 1e30
FILL_VALUE = 50
"""This many times the usual speed is no flow, but a file's mark for a gap, such as -9999."""

Strata = Callable[[Array], Array]
"""Gives each of (3, n) offsets the number of its stratum, or -1 to leave it out."""


@dataclass(frozen=True, eq=False)
class Sample:
    """The valid values at a draw's sites, alike on all ranks. Every array's last axis is n."""

    offsets: Array
    strata: Array
    values: Array
    """The quantities' components in rows, along the data's own axes; U comes first."""

    def __len__(self) -> int:
        return len(self.strata)

    @property
    def velocity(self) -> Array:
        return self.values[:3]

    def where(self, keep: Array) -> Sample:
        return Sample(self.offsets[:, keep], self.strata[keep], self.values[:, keep])

    def weights(self) -> Array:
        """Weights that give each stratum the same total, so that fine cells do not outvote."""
        return 1 / np.bincount(self.strata)[self.strata]


@dataclass(frozen=True, eq=False)
class Draw:
    """A choice of sites. It depends on the mesh alone, so it serves every time step."""

    offsets: Array
    strata: Array
    indices: list[tuple[int, Array]]
    """This rank's share, as (block number, site indices)."""
    order: Array
    """Puts the ranks' shares, joined, into the order of `offsets`."""

    def subset(self, keep: Array, ranks: Ranks) -> Draw:
        """The draw of only the sites with these indices."""
        counts = ranks.gather(sum(len(index) for _, index in self.indices))
        kept = np.zeros(len(self.order), bool)
        kept[self.order[keep]] = True
        start, shares = sum(counts[: ranks.rank]), []
        for number, index in self.indices:
            share = index[kept[start : start + len(index)]]
            shares += [(number, share)] if len(share) else []
            start += len(index)
        order = np.cumsum(kept)[self.order[keep]] - 1
        return Draw(self.offsets[:, keep], self.strata[keep], shares, order)

    def values(self, flow: Flow, quantities: Sequence[str]) -> Array:
        """The quantities' components in rows, valid or not."""
        rows = np.empty((sum(map(width, quantities)), sum(len(i) for _, i in self.indices)))
        row = 0
        for name in quantities if self.indices else ():
            parts = [take(flow.columns[number][name], index) for number, index in self.indices]
            rows[row : row + width(name)] = np.concatenate(parts).T
            row += width(name)
        return np.concatenate(flow.mesh.ranks.gather(rows), axis=1).take(self.order, axis=1)

    def read(self, flow: Flow, quantities: Sequence[str]) -> Sample:
        sample = Sample(self.offsets, self.strata, self.values(flow, quantities))
        keep = valid(sample.values)
        if keep.any():
            sizes = np.abs(sample.velocity).max(axis=0)
            keep &= sizes < FILL_VALUE * np.median(sizes[keep][:: len(sizes) // 1024 + 1])
        return sample if keep.all() else sample.where(keep)


def valid(values: Array) -> Array:
    """Finite, and not exactly at rest, which is how solvers and resamplers mark a solid."""
    finite = (np.abs(values) < _LARGEST).all(axis=0)
    return np.logical_and(finite, values[:3].any(axis=0))


def draw(mesh: Mesh, box: Array, origin: Array, strata: Strata, quota: int, budget: int) -> Draw:
    """Draw up to `quota` sites from each stratum, looking at some `budget` of those in `box`."""
    lottery = Lottery(_overlap(box, mesh.bounds))
    numbers, indices, offsets = _candidates(mesh, lottery, budget)
    tickets = lottery.tickets(offsets)
    offsets += (lottery.origin - origin).astype(np.float32)[:, None]
    found = each(lambda chunk: strata(offsets[:, chunk]), chunks(len(tickets)))
    stratum = np.concatenate([np.zeros(0, np.int32), *found]).astype(np.int32)

    best = _lowest_tickets(stratum, tickets, offsets, quota)
    offered = np.zeros(len(stratum), bool)
    offered[best] = True
    own = np.flatnonzero(offered)
    starts = np.flatnonzero(np.diff(numbers[own], prepend=-1))
    shares = list(zip(numbers[own[starts]].tolist(), np.split(indices[own], starts[1:])))
    if mesh.ranks.size == 1:
        return Draw(offsets.take(best, axis=1), stratum[best], shares, np.cumsum(offered)[best] - 1)
    offers = mesh.ranks.gather([stratum[own], tickets[own], offsets.take(own, axis=1)])
    stratum, tickets, offsets = (np.concatenate(part, axis=-1) for part in zip(*offers))
    everyone = Draw(offsets, stratum, shares, np.arange(len(stratum)))
    return everyone.subset(_lowest_tickets(stratum, tickets, offsets, quota), mesh.ranks)


def draw_evenly(mesh: Mesh, origin: Array, most: int) -> Draw:
    """Every site if there are at most `most`, or else that many, each as likely as any other."""
    return draw(
        mesh, mesh.bounds, origin, lambda rows: np.zeros(rows.shape[1], int), most, 2 * most
    )


def _overlap(box: Array, bounds: Array) -> Array:
    margin = 1e-4 * np.ptp(bounds, axis=0).max()
    return np.array([np.fmax(box[0], bounds[0] - margin), np.fmin(box[1], bounds[1] + margin)])


def _candidates(mesh: Mesh, lottery: Lottery, budget: int) -> tuple[Array, Array, Array]:
    """Block numbers, indices and offsets of the sites in the box, thinned to about `budget`."""

    def pick(thinning: int) -> dict[int, Array]:
        picked = {}
        for number, block in enumerate(mesh.blocks):
            low, high = block.sites.bounds
            if not block.patch and (low <= lottery.box[1]).all() and (high >= lottery.box[0]).all():
                index = block.sites.one_in(thinning, lottery)
                picked[number] = index if block.counted is None else index[block.counted[index]]
        return picked

    def thinning_for(count: int) -> int:
        return 1 << (count // budget).bit_length()

    thinning = thinning_for(mesh.count)
    picked = pick(thinning)
    if thinning > 1:
        in_box = thinning * int(mesh.ranks.sum(sum(map(len, picked.values()))))
        if thinning_for(in_box) < thinning:
            picked = pick(thinning_for(in_box))
    offsets = [mesh.blocks[n].sites.offsets(index, lottery.origin) for n, index in picked.items()]
    return (
        np.repeat(np.array(list(picked), int), [len(index) for index in picked.values()]),
        np.concatenate([np.zeros(0, int), *picked.values()]),
        np.concatenate([np.zeros((3, 0), np.float32), *offsets], axis=1),
    )


def _lowest_tickets(strata: Array, tickets: Array, offsets: Array, quota: int) -> Array:
    """The indices of each stratum's `quota` lowest tickets. Sites that coincide count once."""
    index = np.flatnonzero(strata >= 0)
    keys = strata[index].astype(np.uint64) << np.uint64(32) | tickets[index]
    order = np.argsort(keys)
    keys = keys[order]
    distinct = np.ones(len(keys), bool)
    distinct[1:] = keys[1:] != keys[:-1]
    # Which of the sites that share a ticket is kept must not depend on their order.
    tied = np.flatnonzero(~(distinct & np.roll(distinct, -1)))
    order[tied] = order[tied[np.lexsort((*offsets[:, index[order[tied]]], keys[tied]))]]
    index = index[order[distinct]]
    ranked = strata[index]
    within_quota = np.ones(len(index), bool)
    within_quota[quota:] = ranked[quota:] != ranked[:-quota]
    return index[within_quota]
