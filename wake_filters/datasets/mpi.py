"""Exchanges between MPI ranks, through VTK's own controller."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkUnsignedCharArray
from vtkmodules.vtkParallelCore import vtkMultiProcessController

from ..core.aliases import Array
from ..core.errors import WakeError
from ..core.ranks import ALONE, Ranks
from .parts import to_vtk

_ARRAY = "\0array"


class RemoteError(WakeError):
    """Another rank has failed. All ranks already know, so nothing more is exchanged."""


def world() -> Ranks:
    """The ranks of this ParaView or VTK process."""
    controller = vtkMultiProcessController.GetGlobalController()
    parallel = controller is not None and controller.GetNumberOfProcesses() > 1
    return _ranks_of(controller) if parallel else ALONE


class ControllerRanks(Ranks):
    """A rank that fails sends its error in place of the message that the others wait for."""

    def __init__(self, controller: Any) -> None:
        self._controller = controller
        self._depth = 0
        self.rank = controller.GetLocalProcessId()
        self.size = controller.GetNumberOfProcesses()
        self.bytes_sent = 0

    def gather(self, message: Any) -> list[Any]:
        received = self._exchange({"message": message})
        for letter in received:
            if "error" in letter:
                raise RemoteError(letter["error"])
        return [letter["message"] for letter in received]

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
                self._exchange(
                    {"error": str(error) if known else f"On rank {self.rank}: {error!r}"}
                )
            raise
        else:
            if self._depth == 1:
                self.gather(None)
        finally:
            self._depth -= 1

    def _exchange(self, letter: dict[str, Any]) -> list[dict[str, Any]]:
        packed = _pack(letter)
        self.bytes_sent += len(packed)
        everything = vtkUnsignedCharArray()
        self._controller.AllGatherV(to_vtk("letter", packed), everything)
        stream, letters = vtk_to_numpy(everything), []
        while len(stream):
            letter, stream = _unpack(stream)
            letters.append(letter)
        return letters


_ranks_of = cache(ControllerRanks)


def _pack(letter: Any) -> Array:
    """The length of a JSON header, the header, and the bytes of the arrays that it lists."""
    blobs: list[bytes] = []

    def listed(array: Any) -> dict[str, Any]:
        blobs.append(array.tobytes())
        return {_ARRAY: array.dtype.str, "shape": array.shape}

    header = json.dumps(letter, default=listed).encode()
    return np.frombuffer(bytearray().join([len(header).to_bytes(8, "little"), header, *blobs]), "B")


def _unpack(stream: Array) -> tuple[Any, Array]:
    """The first letter of a stream, and the rest of the stream."""
    position = 8 + int.from_bytes(stream[:8].tobytes(), "little")

    def restored(entry: dict[str, Any]) -> Any:
        nonlocal position
        if _ARRAY not in entry:
            return entry
        array = np.frombuffer(stream.data, entry[_ARRAY], int(np.prod(entry["shape"])), position)
        position += array.nbytes
        return array.reshape(entry["shape"]).copy()

    letter = json.loads(stream[8:position].tobytes(), object_hook=restored)
    return letter, stream[position:]
