"""The ranks of a solver's own mpi4py communicator."""

from __future__ import annotations

from importlib import import_module
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from .aliases import Array
from .errors import SettingError
from .linked_ranks import LinkedRanks
from .ranks import ALONE, Ranks

_known: WeakValueDictionary[int, Ranks] = WeakValueDictionary()


def ranks_in(communicator: Any) -> Ranks:
    """The same object for the same communicator, so that nested calls fail as one."""
    if communicator is None:
        return ALONE
    if not hasattr(communicator, "Allgatherv"):
        raise SettingError(
            f"The communicator is a {type(communicator).__name__}. Give one of mpi4py's, such as "
            "MPI.COMM_WORLD, or MPI.Comm.f2py(handle) for a Fortran handle."
        )
    return _known.setdefault(id(communicator), _CommunicatorRanks(communicator))


class _CommunicatorRanks(LinkedRanks):
    """Uses only the calls that take buffers: mpi4py's lower-case ones pickle."""

    def __init__(self, communicator: Any) -> None:
        super().__init__(communicator.Get_rank(), communicator.Get_size())
        self._communicator = communicator

    def _all_gather(self, packed: Array) -> Array:
        lengths = np.empty(self.size, np.int64)
        self._communicator.Allgather(np.array([len(packed)], np.int64), lengths)
        stream = np.empty(lengths.sum(), np.uint8)
        self._communicator.Allgatherv(packed, [stream, lengths.tolist()])
        return stream

    def _all_reduce(self, values: Array, operation: str) -> Array:
        result = np.empty_like(values)
        code = getattr(import_module("mpi4py.MPI"), operation.upper())
        self._communicator.Allreduce(values, result, code)
        return result
