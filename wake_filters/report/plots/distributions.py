"""Figs 11, 12, 14, 17 and 19: the clusters among the features."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...core.aliases import Array
from ...core.labelling import LABELS
from ..snapshots import Snapshot
from .style import INK, cluster_keys, legend_below, line_colours, panels, unit_of, with_unit

_SHOWN_BINS = 48
_TAIL = 0.005
_DASHES = ("-", "--", ":")


def pair_plot(snapshot: Snapshot) -> Figure:
    figure, (axes,) = panels(1, 1, 4.2)
    names, sample = snapshot.model.names, snapshot.sample
    palette = line_colours(len(names))
    axes.scatter(sample["Ux"], sample["k"], 4, np.array(palette)[sample[LABELS]], linewidths=0)
    axes.set(xlabel=with_unit("Ux"), ylabel=with_unit("k"))
    legend_below(figure, cluster_keys(names, palette))
    return figure


def pdfs(snapshots: Mapping[str, Snapshot], arrays: Sequence[str]) -> Figure:
    """One panel for each array. Up to three steps are told apart by their dashes."""
    figure, axes = panels(len(arrays), 2, 2.7)
    names = next(iter(snapshots.values())).model.names
    palette = line_colours(len(names))
    for own, array in zip(axes, arrays):
        _draw_pdfs(own, list(snapshots.values()), array, palette)
    keys: list[Any] = cluster_keys(names, palette)
    if len(snapshots) > 1:
        keys += [Line2D([], [], color=INK, ls=d, label=t) for t, d in zip(snapshots, _DASHES)]
    legend_below(figure, keys)
    return figure


def _draw_pdfs(axes: Any, snapshots: list[Snapshot], array: str, palette: list[str]) -> None:
    peaks = []
    for snapshot, dashes in zip(snapshots, _DASHES):
        table = snapshot.statistics.pdfs
        densities = np.array([table[f"{array} ({name})"] for name in snapshot.model.names])
        values, densities = _coarsened(table[array], np.nan_to_num(densities))
        for density, colour in zip(densities, palette[1:]):
            axes.plot(values, density, color=colour, linestyle=dashes, linewidth=1.4)
        peaks.append(densities.max(axis=1))
    background, *wake = np.max(peaks, axis=0)
    top = min(max(background, *wake), 1.5 * max(wake)) or background or 1
    axes.set(xlabel=with_unit(array), ylabel=f"PDF (per {unit_of(array)})", ylim=(0, 1.05 * top))
    axes.locator_params(axis="x", nbins=6)


def _coarsened(values: Array, densities: Array) -> tuple[Array, Array]:
    """Fewer, wider bins, over the range that holds all but the tails of every cluster."""
    below = np.cumsum(densities, axis=1)
    inner = (below > _TAIL * below[:, -1:]) & (below - densities < (1 - _TAIL) * below[:, -1:])
    held = np.flatnonzero(inner.any(axis=0))
    first, last = held[[0, -1]] if len(held) else (0, len(values))
    merged = (last - first) // _SHOWN_BINS + 1
    starts = np.arange(
        max(first - merged, 0), min(last + 2 * merged, len(values)) - merged + 1, merged
    )
    groups = starts[:, None] + np.arange(merged)
    return values[groups].mean(axis=1), densities[:, groups].mean(axis=2)
