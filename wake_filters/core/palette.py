"""The clusters' colours, alike in every view and plot."""

from __future__ import annotations

from itertools import cycle, islice

# Okabe and Ito's colours, then Tol's muted ones: both stay apart for colour-blind readers.
_NO_DATA = "#000000"
_BACKGROUND = "#dddddd"
_WAKE = (
    *("#e69f00", "#56b4e9", "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#f0e442"),
    *("#332288", "#88ccee", "#117733", "#999933", "#882255", "#44aa99", "#aa4499"),
)


def colours(clusters: int) -> list[str]:
    """One "#rrggbb" for each label from 0 to `clusters`."""
    return [_NO_DATA, _BACKGROUND, *islice(cycle(_WAKE), clusters - 1)]


def rgb(colour: str) -> list[float]:
    return [part / 255 for part in bytes.fromhex(colour[1:])]
