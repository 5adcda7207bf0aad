"""The processes that share a dataset. This base class is the case of one process alone."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from .aliases import Array


class Ranks:
    """Every rank must make the same calls in the same order."""

    rank = 0
    size = 1
    bytes_sent = 0
    bytes_received = 0

    def gather(self, message: Any) -> list[Any]:
        """Give every rank each rank's message: arrays and JSON values, in lists and dicts."""
        return [message]

    @contextmanager
    def together(self) -> Iterator[None]:
        """Turn an exception on any one rank into an exception on all of them."""
        yield

    def sum(self, values: Any) -> Array:
        return self._reduce(np.asarray(values), "sum")

    def max(self, values: Any) -> Array:
        return self._reduce(np.asarray(values), "max")

    def min(self, values: Any) -> Array:
        return self._reduce(np.asarray(values), "min")

    def _reduce(self, values: Array, operation: str) -> Array:
        return getattr(np, operation)(self.gather(values), axis=0)


ALONE = Ranks()
