"""Sizes on grids whose points form a lattice: images, rectilinear and structured grids."""

from __future__ import annotations

from typing import Any

import numpy as np
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import vtk_to_numpy

from ..core.aliases import Array
from .shapes import BATCH_CORNERS, SIZE_OF, local_corners

_CELL_TYPES = {1: model.VTK_LINE, 2: model.VTK_QUAD, 3: model.VTK_HEXAHEDRON}
_CORNER_STEPS = np.array([(i, j, k) for k in (0, 1) for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))])
"""A hexahedron's corners. The first four are a quadrilateral's, and the first two a line's."""


def is_lattice(dataset: Any) -> bool:
    """Whether the cells follow from the dataset's extent."""
    return any(map(dataset.IsA, ("vtkImageData", "vtkRectilinearGrid", "vtkStructuredGrid")))


def lattice_cell_sizes(grid: Any) -> Array:
    """The size of each cell of a lattice that has at least one dimension."""
    counts = point_counts(grid)
    axes = np.flatnonzero(counts > 1)
    if grid.IsA("vtkImageData"):
        directions = np.reshape(grid.GetDirectionMatrix().GetData(), (3, 3))[:, axes]
        skew = np.sqrt(np.linalg.det(directions.T @ directions))
        size = skew * np.abs(np.take(grid.GetSpacing(), axes).prod())
        return np.broadcast_to(size, grid.GetNumberOfCells())
    if grid.IsA("vtkRectilinearGrid"):
        lines = grid.GetXCoordinates(), grid.GetYCoordinates(), grid.GetZCoordinates()
        sizes = np.ones(1)
        for axis in axes:
            widths = np.abs(np.diff(vtk_to_numpy(lines[axis]).astype(np.float64)))
            sizes = np.outer(widths, sizes).ravel()
        return sizes
    return _curvilinear_sizes(vtk_to_numpy(grid.GetPoints().GetData()), counts[axes])


def lattice_point_sizes(grid: Any, cell_sizes: Array) -> Array:
    """Halves the sizes between the points on either side, along each axis in turn."""
    counts = point_counts(grid)[::-1]
    counts = counts[counts > 1]
    shares = cell_sizes.reshape(counts - 1)
    for axis in range(len(counts)):
        cells = np.moveaxis(shares, axis, 0)
        shares = np.zeros((*counts[: axis + 1], *shares.shape[axis + 1 :]))
        points = np.moveaxis(shares, axis, 0)
        points[:-1] += cells
        points[1:] += cells
        points /= 2
    return shares.ravel()


def point_counts(grid: Any) -> Array:
    """The number of points along each of the three axes."""
    extent = np.array(grid.GetExtent(), dtype=np.intp)
    return extent[1::2] - extent[::2] + 1


def _curvilinear_sizes(points: Array, counts: Array) -> Array:
    dimension = len(counts)
    strides = np.cumprod(counts) // counts
    steps = _CORNER_STEPS[: 2**dimension, :dimension] @ strides
    size_of = SIZE_OF[_CELL_TYPES[dimension]]
    sizes = np.empty(np.prod(counts - 1))
    batch = BATCH_CORNERS // len(steps)
    for start in range(0, len(sizes), batch):
        cells = np.arange(start, min(start + batch, len(sizes)))
        first = strides @ np.unravel_index(cells, counts - 1, order="F")
        sizes[cells] = size_of(local_corners(points, first + steps[:, None]))
    return sizes
