"""The ranks of VTK's own MPI controller."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkUnsignedCharArray
from vtkmodules.vtkParallelCore import vtkCommunicator, vtkMultiProcessController

from ..core.aliases import Array
from ..core.linked_ranks import LinkedRanks
from ..core.ranks import ALONE, Ranks
from .parts import to_vtk


def world() -> Ranks:
    """The ranks of this ParaView or VTK process."""
    controller = vtkMultiProcessController.GetGlobalController()
    parallel = controller is not None and controller.GetNumberOfProcesses() > 1
    return _ranks_of(controller) if parallel else ALONE


class _ControllerRanks(LinkedRanks):
    def __init__(self, controller: Any) -> None:
        super().__init__(controller.GetLocalProcessId(), controller.GetNumberOfProcesses())
        self._controller = controller

    def _all_gather(self, packed: Array) -> Array:
        stream = vtkUnsignedCharArray()
        self._controller.AllGatherV(to_vtk("letter", packed), stream)
        return vtk_to_numpy(stream)

    def _all_reduce(self, values: Array, operation: str) -> Array:
        own = to_vtk("values", values)
        result = own.NewInstance()
        self._controller.AllReduce(own, result, getattr(vtkCommunicator, f"{operation.upper()}_OP"))
        return np.array(vtk_to_numpy(result))


_ranks_of = cache(_ControllerRanks)
