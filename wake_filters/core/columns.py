"""Per-site values that are worked out only for the sites that are asked for."""

from __future__ import annotations

from typing import Callable, Protocol

import numpy as np

from .aliases import Array, Index


class Column(Protocol):
    """Gives (n,) values or (n, components) rows for a slice or index array. Any array is one."""

    def __getitem__(self, index: Index, /) -> Array: ...


class Derived:
    """A function of other columns, so that a sum or a stack never needs a full-size copy."""

    def __init__(self, function: Callable[..., Array], *columns: Column) -> None:
        self._function = function
        self._columns = columns

    def __getitem__(self, index: Index, /) -> Array:
        return self._function(*(column[index] for column in self._columns))


def take(column: Column, index: Array) -> Array:
    """`column[index]`; on rows in one piece of memory, `take` is several times quicker."""
    if isinstance(column, np.ndarray) and column.flags.c_contiguous:
        return column.take(index, axis=0)
    return column[index]
