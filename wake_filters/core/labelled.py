"""A time step that has been labelled, with the size of each of its sites."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .aliases import Array
from .mesh import Flow


@dataclass(frozen=True, eq=False)
class Sizes:
    """For each block, the volume, area or length that its sites stand for."""

    weights: Sequence[Array]
    """0 where a site does not count. In a cloud of points, 1 for each."""
    counted: Sequence[Array | None]
    """Which sites add to a count; None if all do."""
    physical: bool
    """False for a cloud of points, which has no size."""


@dataclass(frozen=True, eq=False)
class Labelled:
    flow: Flow
    labels: Sequence[Array]
    sizes: Sizes
