"""The volume, area or length that each cell, or each point, stands for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList

from ..core.aliases import Array
from ..core.errors import DataError
from .cell_arrays import (
    as_arrays,
    cell_lists,
    cell_types,
    dimension,
    distinct_types,
    type_dimension,
)
from .lattice_sizes import is_lattice, lattice_cell_sizes, lattice_point_sizes
from .polyhedra import polyhedron_volumes
from .shapes import BATCH_CORNERS, SIZE_OF, local_corners

_BLOCK_CELLS = 1 << 19
"""Cells whose index arrays are held at one time."""


def cell_sizes(dataset: Any) -> Array:
    """Each cell's volume, area or length; 0 for cells below the dataset's highest dimension.

    Ghost and blanked cells are measured like the rest. The result may be a read-only view.
    """
    highest = dimension(dataset)
    if highest and is_lattice(dataset):
        return lattice_cell_sizes(dataset)
    sizes = np.zeros(dataset.GetNumberOfCells())
    if not highest:
        return sizes
    for start, types, offsets, connectivity in _blocks(dataset):
        for cell_type in distinct_types(types):
            if type_dimension(cell_type) < highest:
                continue
            cells = np.flatnonzero(types == cell_type)
            if cell_type in SIZE_OF or cell_type == model.VTK_POLYHEDRON:
                for batch, corner_ids in _batches(cells, offsets, connectivity, start):
                    sizes[batch] = _measure(dataset, cell_type, batch, corner_ids)
            else:
                sizes[start + cells] = _measure_with_vtk(dataset, start + cells, highest)
    return sizes


def point_sizes(dataset: Any, cell_sizes: Array) -> Array:
    """Each cell's size shared equally among its points, so that the total is kept."""
    if len(cell_sizes) and is_lattice(dataset):
        return lattice_point_sizes(dataset, cell_sizes)
    sizes = np.zeros(dataset.GetNumberOfPoints())
    for start, _, offsets, connectivity in _blocks(dataset):
        counts = np.diff(offsets)
        shares = cell_sizes[start : start + len(counts)] / np.maximum(counts, 1)
        ids = connectivity[offsets[0] : offsets[-1]]
        sizes += np.bincount(ids, np.repeat(shares, counts), len(sizes))
    return sizes


def _blocks(dataset: Any) -> Iterator[tuple[int, Array, Array, Array]]:
    """Runs of cells: the first one's id, their types, their offsets, and the connectivity."""
    if not dataset.GetNumberOfCells():
        return
    first = 0
    for types, (offsets, connectivity) in _typed_lists(dataset):
        types = np.broadcast_to(types, len(offsets) - 1)
        for start in range(0, len(types), _BLOCK_CELLS):
            stop = start + _BLOCK_CELLS
            yield first + start, types[start:stop], offsets[start : stop + 1], connectivity
        first += len(types)


def _typed_lists(dataset: Any) -> list[tuple[Any, tuple[Array, Array]]]:
    """Each list of cells with its cells' types, or with one type that is general enough for all."""
    if dataset.IsA("vtkUnstructuredGrid"):
        return [(cell_types(dataset), cell_lists(dataset)[0])]
    if dataset.IsA("vtkExplicitStructuredGrid"):
        return [(model.VTK_HEXAHEDRON, cell_lists(dataset)[0])]
    if dataset.IsA("vtkPolyData"):
        lists = {
            model.VTK_POLY_VERTEX: dataset.GetVerts(),
            model.VTK_POLY_LINE: dataset.GetLines(),
            model.VTK_POLYGON: dataset.GetPolys(),
            model.VTK_TRIANGLE_STRIP: dataset.GetStrips(),
        }
        return [(key, as_arrays(cells)) for key, cells in lists.items() if cells.GetNumberOfCells()]
    raise DataError(
        f"The cells of a {dataset.GetClassName()} cannot be measured. "
        "Turn it into an unstructured grid first, for example with Append Datasets."
    )


def _batches(
    cells: Array, offsets: Array, connectivity: Array, start: int
) -> Iterator[tuple[Array, Array]]:
    """A block's cells with equally many corners: their ids, and (corners, cells) point ids."""
    counts = offsets[cells + 1] - offsets[cells]
    for count in np.flatnonzero(np.bincount(counts[counts > 0])).tolist():
        alike = cells[counts == count]
        length = max(BATCH_CORNERS // count, 1)
        for first in range(0, len(alike), length):
            batch = alike[first : first + length]
            yield start + batch, connectivity.take(offsets[batch] + np.arange(count)[:, None])


def _measure(dataset: Any, cell_type: int, cells: Array, corner_ids: Array) -> Array:
    points = vtk_to_numpy(dataset.GetPoints().GetData())
    if cell_type == model.VTK_POLYHEDRON:
        return polyhedron_volumes(dataset, points, cells, corner_ids)
    return SIZE_OF[cell_type](local_corners(points, corner_ids))


def _measure_with_vtk(dataset: Any, cells: Array, highest: int) -> Array:
    """Slow, but it knows every type, such as the quadratic and Lagrange cells."""
    # Few datasets need these modules, which are slow to load.
    from vtkmodules.vtkFiltersCore import vtkExtractCells
    from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter

    ids = vtkIdList()
    for cell in cells.tolist():
        ids.InsertNextId(cell)
    extract = vtkExtractCells()
    extract.SetInputData(dataset)
    extract.SetCellList(ids)
    measure = vtkCellSizeFilter()
    measure.SetInputConnection(extract.GetOutputPort())
    measure.Update()
    name = {1: "Length", 2: "Area", 3: "Volume"}[highest]
    return np.abs(vtk_to_numpy(measure.GetOutput().GetCellData().GetArray(name)))
