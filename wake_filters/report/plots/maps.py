"""Figs 9, 10, 13 and 18: the clusters in space."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from ...core.aliases import Array
from ...core.labelling import LABELS
from ...core.palette import colours
from ..cuts import Cut
from ..snapshots import Snapshot
from .style import INK, WIDTH, cluster_keys, legend_below, numbered, panels, with_unit

_MOST_NUMBERED_ROTORS = 30
_SLIM_BAR: Any = {"pad": 0.01, "shrink": 0.6, "aspect": 30}
_DISC = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "edgecolor": INK}
_COLOUR_MAPS = {"Ux": "viridis", "k": "magma"}


def overview(snapshot: Snapshot, centre_lines: Sequence[Array] = ()) -> Figure:
    """Every cut of one step."""
    heights = [_height(cut, WIDTH) for cut, _ in snapshot.pictures]
    figure, axes = panels(
        len(heights), 1, float(np.mean(heights)), gridspec_kw={"height_ratios": heights}
    )
    frame = snapshot.model.projection.frame
    for view, own in enumerate(axes):
        _draw_labels(own, snapshot, view)
        for line in centre_lines:
            places = frame.place((line - frame.origin).T)[:3]
            own.plot(*snapshot.pictures[view][0].axes[:2] @ places, color="black", linewidth=1.5)
    _add_legend(figure, snapshot)
    return figure


def side_by_side(snapshots: Mapping[str, Snapshot]) -> Figure:
    """The first cut of several steps, or of several models, under their titles."""
    first = next(iter(snapshots.values()))
    figure, axes = panels(len(snapshots), 1, _height(first.pictures[0][0], WIDTH) + 0.2)
    for own, (title, snapshot) in zip(axes, snapshots.items()):
        _draw_labels(own, snapshot, 0)
        own.set_title(title)
    _add_legend(figure, *snapshots.values())
    return figure


def cluster_by_cluster(snapshot: Snapshot) -> Figure:
    cut, images = snapshot.pictures[0]
    shown, names = [name for name in _COLOUR_MAPS if name in images], snapshot.model.names
    height = min(_height(cut, WIDTH / len(shown)) + 0.15, 2.2)
    figure, axes = panels(len(names) * len(shown), len(shown), height, sharex=True, sharey=True)
    for column, quantity in enumerate(shown):
        low, high = np.nanpercentile(snapshot.sample[quantity], [0.5, 99.5])
        own_axes = axes[column :: len(shown)]
        for label, (own, name) in enumerate(zip(own_axes, names), start=1):
            image = np.ma.masked_where(images[LABELS] != label, images[quantity])
            drawn = _draw(own, cut, image, cmap=_COLOUR_MAPS[quantity], vmin=low, vmax=high)
            own.set(title=numbered(label, name), facecolor="#f2f2f2")
            own.label_outer()
        figure.colorbar(
            drawn, ax=own_axes, location="bottom", label=with_unit(quantity), **_SLIM_BAR
        )
    return figure


def _height(cut: Cut, width: float) -> float:
    across, up = cut.box[1] - cut.box[0]
    return float(min((width - 0.7) * up / across, 6)) + 0.4


def _draw(axes: Any, cut: Cut, image: Array, **colouring: Any) -> Any:
    extent = cut.box.T.ravel()
    axes.set(xlim=extent[:2], ylim=extent[2:])
    axes.set(xlabel=f"{cut.names[0]} / D", ylabel=f"{cut.names[1]} / D")
    return axes.imshow(image, origin="lower", extent=extent, interpolation="nearest", **colouring)


def _draw_labels(axes: Any, snapshot: Snapshot, view: int) -> None:
    cut, images = snapshot.pictures[view]
    palette, farm = colours(len(snapshot.model.names)), snapshot.model.projection
    _draw(axes, cut, images[LABELS], cmap=ListedColormap(palette), vmin=0, vmax=len(palette))
    for number, (hub, diameter) in enumerate(zip(farm.hubs[:3].T, farm.diameters), start=1):
        x, y = cut.axes[:2] @ hub
        if cut.names[0] == "x" and abs(cut.axes[2] @ hub - cut.level) < diameter / 2:
            axes.plot([x, x], [y - diameter / 2, y + diameter / 2], color=INK, linewidth=2)
            if 1 < len(farm.rotors) <= _MOST_NUMBERED_ROTORS:
                axes.annotate(number, (x, y + diameter / 2), ha="center", va="bottom", bbox=_DISC)


def _add_legend(figure: Figure, *snapshots: Snapshot) -> None:
    """Where models name a label differently, it gets both names."""
    by_label = zip(*(snapshot.model.names for snapshot in snapshots))
    names = [" / ".join(dict.fromkeys(own)) for own in by_label]
    legend_below(figure, cluster_keys(names, colours(len(names))))
