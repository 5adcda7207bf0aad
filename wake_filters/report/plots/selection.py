"""Figs 4 to 8: the choice of features and of the cluster count."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from ...core.aliases import Table
from .style import ACCENT, FAINT, INK, WIDTH, panels


def correlation(table: Table) -> Figure:
    names = table["feature"]
    matrix = np.array([table[name] for name in names])
    side = min(1.9 + 0.36 * len(names), 0.8 * WIDTH)
    figure = Figure((WIDTH, side))
    axes = figure.subplots()
    image = axes.imshow(matrix, cmap="RdBu_r", vmin=-1, vmax=1)
    axes.set_xticks(range(len(names)), names, rotation=45 * (len(names) > 6))
    axes.set_yticks(range(len(names)), names)
    for (row, column), value in np.ndenumerate(matrix):
        text = "n/a" if np.isnan(value) else f"{round(value, 2) + 0:.2f}"
        colour = "white" if abs(value) > 0.6 else INK
        axes.text(column, row, text, ha="center", va="center", color=colour, size=7.5)
    figure.colorbar(image, cax=axes.inset_axes((1.04, 0, 0.04, 1)), label="correlation")
    return figure


def explained_variance(table: Table) -> Figure:
    figure, (axes,) = panels(1, 1, 2.8)
    kept = np.where(table["kept"], ACCENT, FAINT)
    axes.bar(table["component"], 100 * table["explained"], color=kept, label="each component")
    axes.plot(table["component"], 100 * table["cumulative"], "o-", color=INK, label="cumulative")
    axes.axhline(100 * table["cut"][0], color=FAINT, linestyle="--", label="cut")
    axes.set(xlabel="principal component", ylabel="explained variance (%)")
    axes.set_xticks(table["component"])
    axes.legend(loc="center right")
    return figure


def loadings(table: Table) -> Figure:
    figure, (axes,) = panels(1, 1, 2.8)
    order = np.argsort(-table["weighted_loading"])
    colours = np.where(table["suggested"][order], ACCENT, FAINT)
    axes.bar(range(len(order)), table["weighted_loading"][order], color=colours)
    names = [table["feature"][number] for number in order]
    axes.set_xticks(range(len(order)), names, rotation=45 * (len(order) > 10))
    axes.set_ylabel("weighted loading")
    return figure


def inertia(table: Table, suggested: int) -> Figure:
    figure, (axes,) = panels(1, 1, 2.8)
    axes.plot(table["clusters"], table["inertia"], "o-", color=INK)
    axes.axvline(suggested, color=ACCENT, linestyle="--")
    axes.set(xlabel="number of clusters", ylabel="inertia / that of one cluster", ylim=(0, 1.05))
    axes.set_xticks(table["clusters"])
    return figure
