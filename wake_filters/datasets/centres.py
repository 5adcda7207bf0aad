"""Where a dataset's values sit. A cell's centre is the mean of its points."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product as combinations
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from ..core.aliases import Array
from ..core.ranks import Ranks
from ..core.sites import GridSites, ScatteredSites, Sites
from ..core.threads import CHUNK, chunks, each
from .cell_arrays import cell_lists
from .parts import Part


def middle_of(parts: Sequence[Part], ranks: Ranks) -> Array:
    """The origin of all blocks' cell centres, so that they round alike however the mesh is cut."""
    meshes = [part.leaf for part in parts if part.on_cells and part.leaf.IsA("vtkPointSet")]
    boxes = np.reshape([mesh.GetPoints().GetBounds() for mesh in meshes], (-1, 3, 2)) * [1, -1]
    ends = ranks.min(boxes.min(axis=0, initial=np.inf))
    ends = np.where(np.isfinite(ends), ends, 0)
    return ((ends[:, 0] - ends[:, 1]) / 2).astype(np.float32)


def sites_of(part: Part, middle: Array) -> Sites:
    leaf = part.leaf
    if is_grid(leaf):
        return GridSites(*grid_lines(part), leaf.GetExtent()[::2])
    points = points_of(leaf)
    if not part.on_cells:
        return ScatteredSites(points)
    # Single precision is enough about a nearby origin, even in map coordinates.
    origin = middle.astype(points.dtype)
    rows = np.empty((3, part.count), np.float32)
    if leaf.IsA("vtkStructuredGrid"):
        _structured_centres(rows, points, origin, np.diff(leaf.GetExtent())[::2] + 1)
    else:
        start = 0
        for offsets, connectivity in cell_lists(leaf):
            _listed_centres(rows[:, start:], points, origin, offsets, connectivity)
            start += len(offsets) - 1
    return ScatteredSites(rows.T, origin.astype(float))


def points_of(leaf: Any) -> Array:
    points = vtk_to_numpy(leaf.GetPoints().GetData())
    return points if points.dtype.kind == "f" else points.astype(float)


def is_grid(leaf: Any) -> bool:
    return leaf.IsA("vtkImageData") or leaf.IsA("vtkRectilinearGrid")


def grid_lines(part: Part) -> tuple[list[Array], Array, Array]:
    """The coordinates of a grid's sites along each of its axes, its origin, and its turn."""
    grid, origin, turn = part.leaf, np.zeros(3), np.eye(3)
    if grid.IsA("vtkRectilinearGrid"):
        given = grid.GetXCoordinates(), grid.GetYCoordinates(), grid.GetZCoordinates()
        lines = [vtk_to_numpy(line).astype(float) for line in given]
    else:
        spans = zip(grid.GetExtent()[::2], grid.GetExtent()[1::2], grid.GetSpacing())
        lines = [np.arange(low, high + 1) * step for low, high, step in spans]
        origin = np.array(grid.GetOrigin())
        turn = np.reshape(grid.GetDirectionMatrix().GetData(), (3, 3))
    if part.on_cells:
        lines = [(line[:-1] + line[1:]) / 2 if len(line) > 1 else line for line in lines]
    return lines, origin, turn


def _means(points: Array, origin: Array, corners: Array) -> Array:
    """The (3, n) means, about `origin`, of the points that (n, size) `corners` list."""
    coordinates, places = points.reshape(-1), np.multiply(corners.T, 3, dtype=np.intp, order="C")
    means = np.empty((3, len(corners)), np.float32)
    for axis, mean in enumerate(means):
        gathered = coordinates[axis:].take(places, mode="wrap")
        gathered -= origin[axis]
        # Redistribute DataSet turns floats into doubles, and that must not change the rounding.
        np.add.reduce(gathered.astype(np.float32, copy=False), out=mean)
    means /= len(places)
    return means


def _listed_centres(
    rows: Array, points: Array, origin: Array, offsets: Array, connectivity: Array
) -> None:
    def fill(chunk: slice) -> None:
        starts, own = offsets[chunk], rows[:, chunk]
        sizes = offsets[chunk.start + 1 : chunk.stop + 1] - starts
        if 0 < sizes.min() == sizes.max():
            corners = connectivity[starts[0] : offsets[chunk.stop]].reshape(len(starts), -1)
            own[:] = _means(points, origin, corners)
            return
        for size in np.flatnonzero(np.bincount(sizes)).tolist():
            cells = np.flatnonzero(sizes == size)
            corners = connectivity.take(starts[cells, None] + np.arange(size))
            own[:, cells] = _means(points, origin, corners) if size else np.nan

    each(fill, chunks(len(offsets) - 1, CHUNK // 4))


def _structured_centres(rows: Array, points: Array, origin: Array, dimensions: Array) -> None:
    strides = np.array([1, dimensions[0], dimensions[0] * dimensions[1]])
    steps = np.array(list(combinations(*(range(min(2, n)) for n in dimensions)))) @ strides
    cells = tuple(np.maximum(dimensions[::-1] - 1, 1))

    def fill(chunk: slice) -> None:
        k, j, i = np.unravel_index(np.arange(chunk.start, chunk.stop), cells)
        first = i + j * strides[1] + k * strides[2]
        rows[:, chunk] = _means(points, origin, first[:, None] + steps)

    each(fill, chunks(rows.shape[1], CHUNK // 4))
