"""Averages over time at each site, taken in one pass."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .aliases import Array
from .columns import Column
from .threads import CHUNK, chunks, each


class VelocityMoments:
    """The weighted mean and k of one block, by West's update, which loses no digits."""

    def __init__(self, count: int) -> None:
        self.mean = np.zeros((count, 3))
        self._squares = np.zeros(count)
        self._weight = 0.0

    def add(self, velocity: Column, weight: float) -> None:
        before, self._weight = self._weight, self._weight + weight
        share = weight / self._weight

        def update(chunk: slice) -> None:
            change = velocity[chunk] - self.mean[chunk]
            squared = change * change
            self._squares[chunk] += before * share * (squared[:, 0] + squared[:, 1] + squared[:, 2])
            change *= share
            self.mean[chunk] += change

        each(update, chunks(len(self.mean), CHUNK // 2))

    @property
    def k(self) -> Array:
        return self._squares / (2 * self._weight)


class RegionTally:
    """How much of the time each site of one block spends in each cluster."""

    def __init__(self, count: int, clusters: int) -> None:
        self._time = np.zeros((clusters, count), np.float32)

    def add(self, labels: Array, weight: float) -> None:
        for label, time in enumerate(self._time, start=1):
            time += (labels == label) * np.float32(weight)

    @property
    def shares(self) -> Array:
        """(clusters, sites), of the time at which a site has valid data; 0 if it never has."""
        total = self._time.sum(axis=0)
        return self._time / np.where(total > 0, total, 1)


def durations(times: Sequence[float]) -> dict[float, float]:
    """How long each time stands for, relative to the mean: 1 if they are evenly spaced."""
    ordered = sorted(times)
    spans = np.gradient(ordered) if len(ordered) > 1 else np.ones(1)
    return dict(zip(ordered, (spans / spans.mean()).tolist()))
