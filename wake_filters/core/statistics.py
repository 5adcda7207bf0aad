"""Sizes, energies, moments and PDFs of each cluster, weighted by cell size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Callable

import numpy as np

from .aliases import Array, Table
from .labelled import Labelled
from .mesh import Piece
from .raster import bin_index
from .settings import require_count
from .threads import each

MAX_BINS = 4096
_WILD = 4
NO_DATA = "no valid data"

Rows = Callable[[Piece], Array]
"""Gives the values of the chosen arrays on one piece of the mesh, in rows."""


@dataclass(frozen=True, eq=False)
class Statistics:
    clusters: Table
    """One row for each cluster. Over a series, counts, sizes and energies are means of steps."""
    pdfs: Table
    """One row for each bin: for each array its value there, and each cluster's density."""
    history: Table
    """One row for each step: each cluster's size."""


class StatisticsSum:
    """Adds up one step after another. Only sums are kept, and only sums travel between ranks."""

    def __init__(self, clusters: Sequence[str], arrays: Sequence[str], bins: int) -> None:
        require_count("NumberOfBins", bins, 2, MAX_BINS)
        self.clusters = len(clusters)
        self._clusters = (NO_DATA, *clusters)
        self._arrays = tuple(arrays)
        self._bins = bins
        self._ranges: Array | None = None
        # By cluster: count, size, both energies; then each array's weight, sum and sum of squares.
        self._sums = np.zeros((len(self._clusters), 4 + 3 * len(arrays)))
        self._histograms = np.zeros((len(arrays), len(self._clusters), bins + 2))
        self._history: list[tuple[float, Array]] = []
        self._has_k = self._physical = True

    def add(self, step: Labelled, rows: Rows, time: float) -> None:
        mesh = step.flow.mesh
        pieces = [piece for piece in mesh.chunks if not mesh.blocks[piece[0]].patch]
        if self._ranges is None:
            self._ranges = self._find_ranges(step, rows, pieces)
        ranges = self._ranges
        sums, histograms = np.zeros_like(self._sums), np.zeros_like(self._histograms)
        for start in range(0, len(pieces), 64):
            batch = pieces[start : start + 64]
            for own in each(lambda piece: self._sum(step, rows(piece), piece, ranges), batch):
                sums += own[0]
                histograms += own[1]
        sums = mesh.ranks.sum(sums)
        self._sums += sums
        self._histograms += mesh.ranks.sum(histograms)
        self._history.append((time, sums[:, 1]))
        self._has_k &= "k" in step.flow.sources
        self._physical = step.sizes.physical

    def result(self) -> Statistics:
        assert self._ranges is not None
        shown = slice(0 if self._sums[0, 0] else 1, None)
        names, sums = list(self._clusters[shown]), self._sums[shown]
        count, size, kinetic, turbulent = sums[:, :4].T / len(self._history)
        per_size = 1 if self._physical else np.nan
        clusters: Table = {
            "cluster": np.arange(len(self._clusters))[shown],
            "name": names,
            "count": count.round().astype(int) if len(self._history) == 1 else count,
            "size": size * per_size,
            "share": size / size.sum(),
            "kinetic_energy": kinetic * per_size,
            "turbulent_energy": turbulent * (per_size if self._has_k else np.nan),
        }
        pdfs: Table = {}
        moments = sums[:, 4:].reshape(len(sums), 3, -1).transpose(2, 1, 0)
        for name, (low, high), (weight, first, second), histogram in zip(
            self._arrays, self._ranges, moments, self._histograms[:, shown, 1:-1]
        ):
            step = (high - low) / self._bins
            with np.errstate(invalid="ignore", divide="ignore"):
                mean, square = first / weight, second / weight
                densities = histogram / (weight[:, None] * step)
            clusters[f"{name}_mean"] = mean + (low + high) / 2
            clusters[f"{name}_std"] = np.sqrt(np.maximum(square - mean**2, 0))
            pdfs[name] = low + step * (np.arange(self._bins) + 0.5)
            pdfs.update({f"{name} ({cluster})": row for cluster, row in zip(names, densities)})
        times, sizes = zip(*sorted(self._history, key=lambda entry: entry[0]))
        history = {"time": np.array(times), **dict(zip(names, np.array(sizes).T[shown] * per_size))}
        return Statistics(clusters, pdfs, history)

    def _find_ranges(self, step: Labelled, rows: Rows, pieces: list[Piece]) -> Array:
        """(arrays, 2): the first step's values but for a few wild ones, with room for more."""

        def signed(piece: Piece) -> Array:
            """The values and their negatives; infinite where a site does not count."""
            number, chunk = piece
            values, counted = rows(piece), step.sizes.counted[number]
            counts = (step.labels[number][chunk] > 0) & (counted is None or counted[chunk])
            return np.where(counts & np.isfinite(values), [values, -values], np.inf)

        def extremes(piece: Piece) -> Array:
            number, chunk = piece
            values = rows(piece)
            found = np.array([values.min(axis=1), -values.max(axis=1)])
            whole = step.sizes.counted[number] is None and step.labels[number][chunk].all()
            return found if whole and np.isfinite(found).all() else signed(piece).min(axis=2)

        def lowest(values: Array) -> Array:
            padded = np.pad(values, ((0, 0), (0, 0), (0, _WILD + 1)), constant_values=np.inf)
            return np.partition(padded, _WILD, axis=2)[..., : _WILD + 1]

        # The few lowest values lie in the few pieces whose own lowest are lowest.
        ranked = np.argsort(each(extremes, pieces), axis=0)[: _WILD + 1]
        found = each(lambda number: lowest(signed(pieces[number])), np.unique(ranked).tolist())
        own = lowest(np.concatenate([np.zeros((2, len(self._arrays), 0)), *found], axis=2))
        ends = np.sort(lowest(np.concatenate(step.flow.mesh.ranks.gather(own), axis=2)))
        ends = np.where(np.isfinite(ends[..., -1]), ends[..., -1], ends[..., 0])
        low, high = np.sort(np.where(np.isfinite(ends), ends, 0) * [[1], [-1]], axis=0)
        room = np.where(high > low, 0.1 * (high - low), np.maximum(np.abs(high), 1))
        return np.column_stack([low - room, high + room])

    def _sum(
        self, step: Labelled, values: Array, piece: Piece, ranges: Array
    ) -> tuple[Array, Array]:
        number, chunk = piece
        labels, columns = step.labels[number][chunk], step.flow.columns[number]
        weights, counted = step.sizes.weights[number][chunk], step.sizes.counted[number]
        arrays = len(self._arrays)

        velocity = columns["U"][chunk]
        # In single precision, the sums would spoil the spread of a nearly uniform cluster.
        terms = np.empty((2 + 3 * arrays, len(labels)))
        known, centred, squares = terms[2:].reshape(3, arrays, len(labels))
        known[:] = 1
        squared = velocity * velocity
        terms[0] = (squared[:, 0] + squared[:, 1] + squared[:, 2]) / 2
        terms[1] = columns["k"][chunk] if "k" in columns else 0
        # Sums about the middle of the range lose no digits when they are subtracted.
        np.subtract(values, ranges.mean(axis=1, keepdims=True), out=centred)
        np.multiply(centred, centred, out=squares)
        if not (np.isfinite(terms[:2]).all() and np.isfinite(squares).all()):
            known *= np.isfinite(squares)
            terms[~np.isfinite(terms)] = 0
            centred *= known

        sums, weights = np.zeros(self._sums.shape), np.ascontiguousarray(weights)
        for label in range(labels.min(), labels.max() + 1):
            members = labels == label
            sums[label, 0] = np.count_nonzero(
                members if counted is None else members & counted[chunk]
            )
            own = weights * members
            sums[label, 1] = own.sum()
            sums[label, 2:] = np.einsum("tn,n->t", terms, own)

        first_bin = labels.astype(np.int32) * (self._bins + 2)
        histograms = np.empty(self._histograms.shape)
        for histogram, row, (low, high) in zip(histograms, values, ranges.tolist()):
            step_size = (high - low) / self._bins
            bins = bin_index(row, low - step_size, 1 / step_size, self._bins + 2) + first_bin
            histogram[:] = np.bincount(bins, weights, histogram.size).reshape(histogram.shape)
        return sums, histograms
