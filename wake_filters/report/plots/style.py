"""What all plots share."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ...core.features import feature
from ...core.palette import colours

WIDTH = 10.0
INK, FAINT, ACCENT = "#333333", "#999999", "#0072b2"
STYLE: Any = {
    # Otherwise an array name between dollar signs would be taken for a formula.
    "text.parse_math": False,
    "font.size": 9.5,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}


def panels(count: int, columns: int, height: float, **sharing: Any) -> tuple[Figure, list[Any]]:
    """A figure with rows of panels, each `height` inches tall."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure((WIDTH, rows * height + 0.4))
    axes = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def unit_of(name: str) -> str:
    return feature(name).unit or "the data's unit"


def with_unit(name: str) -> str:
    return f"{name} ({unit_of(name)})"


def line_colours(clusters: int) -> list[str]:
    """By label. The background's pale grey would not show as a thin line."""
    no_data, _, *wake = colours(clusters)
    return [no_data, FAINT, *wake]


def legend_below(figure: Figure, handles: Sequence[Any]) -> None:
    """An empty strip holds it, since older matplotlib leaves no room for a figure's legend."""
    rows, height = math.ceil(len(handles) / 6), figure.get_figheight()
    figure.set_figheight(height + 0.25 * rows)
    strip = (0.1 + 0.25 * rows) / figure.get_figheight()
    engine: Any = figure.get_layout_engine()
    engine.set(rect=(0, strip, 1, 1 - strip))
    figure.legend(handles=handles, loc="lower center", ncol=min(len(handles), 6))


def numbered(label: int, name: str) -> str:
    """A neutral name already ends in its number."""
    return name if name.endswith(f" {label}") else f"{label} {name}"


def cluster_keys(names: Sequence[str], palette: Sequence[str]) -> list[Patch]:
    return [
        Patch(color=palette[n], label=numbered(n, name)) for n, name in enumerate(names, start=1)
    ]
