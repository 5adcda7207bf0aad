"""A dataset as the core sees it: blocks of sites, and one time step's values on them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Callable, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from .aliases import Array
from .columns import Column
from .ranks import ALONE, Ranks
from .sites import Sites
from .threads import chunks

Piece = tuple[int, slice]
"""A block's number, and a run of its sites."""

_Shared = TypeVar("_Shared")


@dataclass(frozen=True, eq=False)
class Block:
    sites: Sites
    counted: Array | None = None
    """False for ghost, blanked and refined sites; None if all count."""
    hidden: Array | None = None
    """True for sites that hold no valid data; None if there are none."""
    patch: bool = False
    """A boundary beside blocks of higher dimension: labelled, but never sampled or counted."""

    @property
    def weight(self) -> int:
        if self.patch:
            return 0
        return self.sites.count if self.counted is None else int(np.count_nonzero(self.counted))


class Mesh:
    """This rank's blocks. It outlives a time step, and so does what is worked out from it."""

    def __init__(self, blocks: Sequence[Block], ranks: Ranks = ALONE) -> None:
        self.blocks = blocks
        self.ranks = ranks
        boxes = np.array([block.sites.bounds for block in blocks if not block.patch])
        boxes = boxes.reshape(-1, 2, 3)
        self.count = int(ranks.sum(sum(block.weight for block in blocks)))
        low = ranks.min(boxes[:, 0].min(axis=0, initial=np.inf))
        high = ranks.max(boxes[:, 1].max(axis=0, initial=-np.inf))
        self.bounds: Array = np.array([low, high])
        self._shared: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()

    @cached_property
    def chunks(self) -> list[Piece]:
        """Every site, in pieces that fit the cache."""
        return [
            (number, chunk)
            for number, block in enumerate(self.blocks)
            for chunk in chunks(block.sites.count)
        ]

    def shared(self, key: Hashable, build: Callable[[], _Shared]) -> _Shared:
        """What `build` gives, built once for as long as anyone holds on to it."""
        found = self._shared.get(key)
        # Building takes exchanges, so all ranks build if any one has let go.
        if not all(self.ranks.gather(found is not None)) or found is None:
            found = self._shared[key] = build()
        return found


@dataclass(frozen=True, eq=False)
class Flow:
    """One time step: for each block of the mesh, its quantities ("U", "k", ...) by name."""

    mesh: Mesh
    columns: Sequence[Mapping[str, Column]]
    sources: Mapping[str, str] = field(default_factory=dict)
    """The quantities that were found, each with the arrays that it comes from, in words."""
