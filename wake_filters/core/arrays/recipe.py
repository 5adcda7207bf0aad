"""How to get a quantity from a dataset's arrays."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Callable

import numpy as np

from ..aliases import Array
from ..columns import Column, Derived


@dataclass(frozen=True)
class Recipe:
    """The arrays to read, and the formula that takes them in that order, if one is needed."""

    names: tuple[str, ...]
    description: str
    formula: Callable[..., Array] | None = field(default=None, compare=False, repr=False)

    def column(self, arrays: Mapping[str, Array]) -> Column:
        """The quantity as floats: the array itself if it serves as it is, or else a lazy column."""
        columns = [_floating(arrays[name]) for name in self.names]
        return columns[0] if self.formula is None else Derived(self.formula, *columns)


def as_is(name: str) -> Recipe:
    return Recipe((name,), name.strip())


def combine(description: str, function: Callable[..., Array], *recipes: Recipe) -> Recipe:
    """The recipe for a function of other recipes' results."""
    names = tuple(dict.fromkeys(name for recipe in recipes for name in recipe.names))

    def formula(*rows: Array) -> Array:
        arrays = dict(zip(names, rows))
        # Sites with no valid data stay NaN or infinite, and are set aside later.
        with np.errstate(all="ignore"):
            return function(*(recipe.column(arrays)[:] for recipe in recipes))

    return Recipe(names, description, formula)


def add(*recipes: Recipe) -> Recipe:
    if len(recipes) == 1:
        return recipes[0]
    description = " + ".join(recipe.description for recipe in recipes)
    return combine(description, lambda first, *others: sum(others, first), *recipes)


def _floating(array: Array) -> Column:
    """Integers would wrap round when they are subtracted or squared."""
    return array if array.dtype.kind == "f" else Derived(lambda rows: rows.astype(float), array)
