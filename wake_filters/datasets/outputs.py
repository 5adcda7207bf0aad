"""Puts results on a copy of the input."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..core.aliases import Array
from .reader import Scene


def attach(scene: Scene, outputs: Sequence[Mapping[str, Array]]) -> None:
    """Add each block's arrays. A velocity whose scalars would be replaced is kept as a vector."""
    scalars = set(scene.recipes["U"].names)
    for part, columns, arrays in zip(scene.parts, scene.flow.columns, outputs):
        if not scalars.isdisjoint(arrays):
            part.attach({"U": columns["U"][:]})
        part.attach(arrays)
