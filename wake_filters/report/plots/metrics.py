"""The wake metrics, by station and over time."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...core.aliases import Table
from ...core.palette import colours
from .style import FAINT, cluster_keys, legend_below, line_colours, panels

BY_STATION = {
    "deficit": "peak deficit / inflow speed",
    "rotor_speed": "rotor-averaged speed (m/s)",
    "width": "width σ / D",  # noqa: RUF001
    "added_turbulence": "added turbulence intensity",
    "center_y": "sideways centre / D",
    "center_z": "vertical centre / D",
    "meander_amplitude": "meander amplitude / D",
}
OVER_TIME = {
    "near_wake_length": "near-wake length / D",
    "breakdown_start": "start of breakdown / D",
    "center_y": "sideways centre / D",
}
# Those that the five regions leave free.
_ROTOR_COLOURS = [colour for colour in colours(15)[6:] if colour != "#f0e442"]


def known(table: Table, columns: Mapping[str, str]) -> dict[str, str]:
    return {name: label for name, label in columns.items() if np.isfinite(table[name]).any()}


def by_rotor(table: Table, along: str, along_label: str, columns: Mapping[str, str]) -> Figure:
    """One panel for each column, and one line for each rotor."""
    figure, axes = panels(len(columns), 3 if len(columns) % 3 == 0 else 2, 2.3)
    turbines = np.unique(table["turbine"])
    few = len(turbines) <= len(_ROTOR_COLOURS)
    palette = _ROTOR_COLOURS if few else [FAINT] * len(turbines)
    for own, (name, label) in zip(axes, columns.items()):
        for turbine, colour in zip(turbines, palette):
            rows = table["turbine"] == turbine
            own.plot(table[along][rows], table[name][rows], ".-", color=colour, markersize=3)
        own.set(xlabel=along_label, ylabel=label)
    if few and len(turbines) > 1:
        keys = [Line2D([], [], color=c, label=f"rotor {n}") for n, c in zip(turbines, palette)]
        legend_below(figure, keys)
    return figure


def sizes(history: Table, names: tuple[str, ...], time_label: str) -> Figure:
    """The wake's clusters only: the background would dwarf them."""
    figure, (axes,) = panels(1, 1, 2.6)
    palette = line_colours(len(names))
    total: Any = sum(history[name] for name in names[1:])
    for name, colour in zip(names[1:], palette[2:]):
        axes.plot(history["time"], 100 * history[name] / total, color=colour)
    axes.set(xlabel=time_label, ylabel="share of the wake's size (%)", ylim=(0, None))
    legend_below(figure, cluster_keys(names, palette)[1:])
    return figure
