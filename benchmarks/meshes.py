"""A real wake, resampled onto meshes of any size and kind."""

from __future__ import annotations

import os
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import KDTree
from vtkmodules.vtkCommonDataModel import (
    vtkAMRBox,
    vtkImageData,
    vtkMultiBlockDataSet,
    vtkOverlappingAMR,
    vtkUniformGrid,
)
from vtkmodules.vtkFiltersCore import vtkAppendFilter
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

from wake_filters.core.aliases import Array
from wake_filters.core.threads import chunks
from wake_filters.datasets.blocks import shallow_copy
from wake_filters.datasets.centres import sites_of
from wake_filters.datasets.parts import Part

DIAMETER = 178.3
BOX = np.array([[-2, -3, -3], [10, 3, 3]]) * DIAMETER
FARM_PITCH = np.array([7, 4, 3]) * DIAMETER
_FARM_CORNER = np.array([-2, -2, -1.5]) * DIAMETER
_SOURCE_POINTS = np.array([289, 145, 145])


def data_folder() -> Path:
    if "WAKE_CLUSTERS_DATA" not in os.environ:
        raise SystemExit("Set WAKE_CLUSTERS_DATA to the folder of full-size simulations.")
    return Path(os.environ["WAKE_CLUSTERS_DATA"])


def run(algorithm: Any, *inputs: Any) -> Any:
    for data in inputs:
        algorithm.AddInputDataObject(data)
    algorithm.Update()
    return algorithm.GetOutputDataObject(0)


@cache
def simulation() -> Any:
    reader = vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(data_folder() / "dtu10mw" / "volume.vtu"))
    return run(reader)


@cache
def _source() -> dict[str, Array]:
    """The simulation's values on a lattice as fine as its finest cells."""
    part = Part(simulation(), on_cells=True)
    centres = sites_of(part, np.zeros(3)).offsets(slice(0, part.count), np.zeros(3)).T
    lines = (np.linspace(low, high, count) for low, high, count in zip(*BOX, _SOURCE_POINTS))
    lattice = np.stack(np.meshgrid(*lines, indexing="ij")).reshape(3, -1, order="F").T
    nearest = KDTree(centres).query(lattice, workers=-1)[1]
    return {name: values[nearest] for name, values in part.arrays(["U", "k"]).items()}


def _fill(leaf: Any, on_cells: bool = True, dtype: Any = np.float32, farm: bool = False) -> Any:
    """Give each site the nearest of the source's values. A farm repeats the first 5 D of wake."""
    part = Part(leaf, on_cells)
    sites = sites_of(part, np.zeros(3))
    arrays = {"U": np.empty((sites.count, 3), dtype), "k": np.empty(sites.count, dtype)}
    for chunk in chunks(sites.count, 2**20):
        at = sites.offsets(chunk, np.zeros(3)).T
        at = (at - _FARM_CORNER) % FARM_PITCH + _FARM_CORNER if farm else at
        nearest = ((at - BOX[0]) / np.ptp(BOX, axis=0) * (_SOURCE_POINTS - 1)).round().astype(int)
        index = np.ravel_multi_index(nearest.T, _SOURCE_POINTS, mode="clip", order="F")
        for name, values in _source().items():
            arrays[name][chunk] = values.take(index, axis=0)
    part.attach(arrays)
    return leaf


def _grid(cells: float, box: Array = BOX, multiple: int = 1) -> Any:
    size = np.ptp(box, axis=0)
    counts = (size * (cells / size.prod()) ** (1 / 3) / multiple).round().astype(int) * multiple
    grid = vtkImageData()
    grid.SetDimensions(*(counts + 1))
    grid.SetOrigin(*box[0])
    grid.SetSpacing(*(size / counts))
    return grid


def image(cells: float, on_cells: bool = True, dtype: Any = np.float32) -> Any:
    return _fill(_grid(cells), on_cells, dtype)


def plane(cells: float) -> Any:
    """The hub plane."""
    grid, across = vtkImageData(), round((cells / 2) ** 0.5)
    grid.SetDimensions(2 * across + 1, across + 1, 1)
    grid.SetOrigin(*BOX[0, :2], 0)
    grid.SetSpacing(*[6 * DIAMETER / across] * 3)
    return _fill(grid)


def farm(cells: float) -> Any:
    """Ten rows of ten rotors, FARM_PITCH apart, the first at the origin."""
    box = np.array([_FARM_CORNER, _FARM_CORNER + FARM_PITCH * [10, 10, 1]])
    return _fill(_grid(cells, box), farm=True)


def hexahedra(cells: float) -> Any:
    return _fill(run(vtkAppendFilter(), _grid(cells)))


def blocks(cells: float) -> Any:
    """1,000 images."""
    whole, result = _grid(cells, multiple=10), vtkMultiBlockDataSet()
    size = (np.array(whole.GetDimensions()) - 1) // 10
    for number, corner in enumerate(product(range(10), repeat=3)):
        block = vtkImageData()
        block.CopyStructure(whole)
        block.SetExtent(*np.column_stack([size * corner, size * corner + size]).ravel())
        result.SetBlock(number, _fill(block))
    return result


def amr(cells: float) -> Any:
    """A coarse level, and 32 blocks of a fine one over the middle quarter of its section."""
    coarse, result = _grid(cells / 3, multiple=16), vtkOverlappingAMR()
    counts, spacing = np.array(coarse.GetDimensions()) - 1, np.array(coarse.GetSpacing())
    size = counts * 2 // [8, 4, 4]
    levels = [
        [(0 * counts, counts)],
        [(size * at, size) for at in product(range(8), (1, 2), (1, 2))],
    ]
    result.Initialize(len(levels), [len(boxes) for boxes in levels])
    result.SetOrigin(BOX[0])
    result.SetGridDescription(8)
    for level, boxes in enumerate(levels):
        result.SetSpacing(level, spacing / 2**level)
        result.SetRefinementRatio(level, 2)
        for number, (low, span) in enumerate(boxes):
            block = vtkUniformGrid()
            block.SetOrigin(*(BOX[0] + low * spacing / 2**level))
            block.SetSpacing(*(spacing / 2**level))
            block.SetDimensions(*(span + 1))
            result.SetAMRBox(level, number, vtkAMRBox(low.tolist(), (low + span - 1).tolist()))
            result.SetDataSet(level, number, _fill(block))
    # Readers flag the refined cells, and so does this copy.
    return shallow_copy(result)
