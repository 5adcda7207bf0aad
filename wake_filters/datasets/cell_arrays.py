"""A dataset's cells as NumPy arrays, whichever VTK holds them."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import vtk_to_numpy

from ..core.aliases import Array

# VTK 9.6 moved the facts about cell types, and renamed the getter of a grid's types.
_SINCE_9_6 = hasattr(model, "vtkCellTypeUtilities")


def cell_lists(dataset: Any) -> list[tuple[Array, Array]]:
    """The (offsets, connectivity) pairs that list the cells' points, in cell order.

    They are views, not to be written to. Grids with implicit cells, such as images, give none.
    """
    if dataset.IsA("vtkPolyData"):
        lists = [dataset.GetVerts(), dataset.GetLines(), dataset.GetPolys(), dataset.GetStrips()]
    elif dataset.IsA("vtkUnstructuredGrid") or dataset.IsA("vtkExplicitStructuredGrid"):
        lists = [dataset.GetCells()]
    else:
        lists = []
    return [as_arrays(cells) for cells in lists if cells is not None and cells.GetNumberOfCells()]


def as_arrays(cells: Any) -> tuple[Array, Array]:
    """The offsets and connectivity of a vtkCellArray."""
    return vtk_to_numpy(cells.GetOffsetsArray()), vtk_to_numpy(cells.GetConnectivityArray())


def cell_types(grid: Any) -> Array:
    """The type of each cell of an unstructured grid that has cells."""
    return vtk_to_numpy(grid.GetCellTypes() if _SINCE_9_6 else grid.GetCellTypesArray())


def distinct_types(types: Array) -> list[int]:
    """The cell types that occur, found without sorting."""
    occurs = np.zeros(256, dtype=bool)
    occurs[types] = True
    return np.flatnonzero(occurs).tolist()


@cache
def type_dimension(cell_type: int) -> int:
    """The dimension of a type of cell."""
    facts = model.vtkCellTypeUtilities if _SINCE_9_6 else model.vtkCellTypes
    return facts.GetDimension(cell_type)


def dimension(dataset: Any) -> int:
    """The highest dimension among the cells: 0 for a point cloud, or if there are none."""
    if not dataset.GetNumberOfCells():
        return 0
    if dataset.IsA("vtkPolyData"):
        if dataset.GetNumberOfPolys() or dataset.GetNumberOfStrips():
            return 2
        return 1 if dataset.GetNumberOfLines() else 0
    if dataset.IsA("vtkUnstructuredGrid"):
        return max(map(type_dimension, distinct_types(cell_types(dataset))))
    if dataset.IsA("vtkExplicitStructuredGrid"):
        return 3
    if hasattr(dataset, "GetDataDimension"):
        return dataset.GetDataDimension()
    types = {dataset.GetCellType(cell) for cell in range(dataset.GetNumberOfCells())}
    return max(map(type_dimension, types))
