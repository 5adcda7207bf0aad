"""Everything that one search for a quantity has to go on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Callable, NamedTuple

import numpy as np

from ..aliases import Array, Say
from .catalogue import Catalogue
from .choice import ArrayChoice
from .recipe import Recipe

Peek = Callable[[Sequence[str]], Mapping[str, Array]]
"""Gives a few thousand aligned rows of the named arrays, the same on every rank."""


class Search(NamedTuple):
    catalogue: Catalogue
    peek: Peek
    choice: ArrayChoice
    say: Say

    def sample(self, *recipes: Recipe) -> list[Array]:
        """Each recipe's values at the sampled sites where all are finite. It costs an exchange."""
        arrays = self.peek(sorted({name for recipe in recipes for name in recipe.names}))
        if not arrays or not all(len(rows) for rows in arrays.values()):
            return [np.empty(0) for _ in recipes]
        values = [recipe.column(arrays)[:].astype(float) for recipe in recipes]
        finite = np.isfinite(np.column_stack(values)).all(axis=1)
        return [rows[finite] for rows in values]
