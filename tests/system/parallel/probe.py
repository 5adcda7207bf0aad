"""Runs on each rank, inside a Programmable Filter."""

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkParallelCore import vtkMultiProcessController

from tests import wakes


def rank():
    return vtkMultiProcessController.GetGlobalController().GetLocalProcessId()


def dump(data, stem):
    """Save this rank's table, or the arrays of its own sites."""
    if data.IsA("vtkTable"):
        found = _arrays(data.GetRowData())
    else:
        shares = [_sites(leaf) for leaf in wakes.leaves(data) if leaf.GetNumberOfPoints()]
        names = shares[0] if shares else ()
        found = {name: np.concatenate([share[name] for share in shares]) for name in names}
    np.savez(f"{stem}.{rank()}.npz", **found)


def _sites(leaf):
    found = _arrays(
        leaf.GetCellData() if leaf.GetCellData().HasArray("id") else leaf.GetPointData()
    )
    if "id" not in found:
        return {"points": vtk_to_numpy(leaf.GetPoints().GetData())}
    own = found.pop("vtkGhostType", 0 * found["id"]) == 0
    return {name: values[own] for name, values in found.items() if not name.startswith("vtk")}


def _arrays(attributes):
    arrays = map(attributes.GetArray, range(attributes.GetNumberOfArrays()))
    return {array.GetName(): vtk_to_numpy(array) for array in arrays if array is not None}
