"""Several ranks that stay in step, or else all fail. Subclasses supply the two MPI calls."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from .aliases import Array
from .errors import WakeError
from .letters import pack, unpack_all
from .ranks import Ranks

# Above this, a reduction is worth its second call: a gather grows with the number of ranks.
_GATHERED_VALUES = 32
_MESSAGE, _REDUCTION, _END, _FAILURE = range(4)


class RemoteError(WakeError):
    """Another rank has failed. All ranks already know, so nothing more is exchanged."""


class LinkedRanks(Ranks, ABC):
    """A rank that fails sends its error in place of the message that the others wait for."""

    def __init__(self, rank: int, size: int) -> None:
        self.rank = rank
        self.size = size
        self._depth = 0

    @abstractmethod
    def _all_gather(self, packed: Array) -> Array:
        """Every rank's bytes, joined in the order of the ranks."""

    @abstractmethod
    def _all_reduce(self, values: Array, operation: str) -> Array:
        """The "sum", "max" or "min" over the ranks of a row of doubles."""

    def gather(self, message: Any) -> list[Any]:
        return self._agree(_MESSAGE, message)

    @contextmanager
    def together(self) -> Iterator[None]:
        self._depth += 1
        try:
            yield
        except RemoteError:
            raise
        except Exception as error:
            if self._depth == 1:
                known = isinstance(error, WakeError)
                self._exchange(_FAILURE, str(error) if known else f"On rank {self.rank}: {error!r}")
            raise
        else:
            if self._depth == 1:
                self._agree(_END, None)
        finally:
            self._depth -= 1

    def _reduce(self, values: Array, operation: str) -> Array:
        if values.size <= _GATHERED_VALUES or values.dtype != np.float64:
            return super()._reduce(values, operation)
        row = values.ravel()
        # No error can be sent during a reduction, so the ranks first show that all have come.
        self._agree((_REDUCTION, operation, len(row)), None)
        self.bytes_sent += row.nbytes
        self.bytes_received += row.nbytes
        return self._all_reduce(row, operation).reshape(values.shape)

    def _agree(self, purpose: Any, content: Any) -> list[Any]:
        purposes, contents = zip(*self._exchange(purpose, content))
        if _FAILURE in purposes:
            raise RemoteError(contents[purposes.index(_FAILURE)])
        if purposes.count(purposes[0]) < self.size:
            raise RemoteError(
                "The ranks are out of step. Make the same calls on every rank, with the same "
                "settings and files."
            )
        return list(contents)

    def _exchange(self, purpose: Any, content: Any) -> list[Any]:
        packed = pack([purpose, content])
        stream = self._all_gather(packed)
        self.bytes_sent += len(packed)
        self.bytes_received += len(stream)
        return unpack_all(stream)
