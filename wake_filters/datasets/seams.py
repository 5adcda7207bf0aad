"""Finds the points that blocks or ranks hold twice along their seams, and that nothing flags."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from ..core.aliases import Array
from ..core.mesh import Block, Mesh
from ..core.ranks import Ranks
from .cell_arrays import dimension
from .lattice_sizes import is_lattice, point_counts
from .parts import Part
from .sizes import point_sizes

_STEPS = 2**30
"""Points coincide if they share a step of this many across the data."""
_MIXERS = np.array([[0x9E3779B97F4A7C15], [0xC2B2AE3D27D4EB4F], [0xD6E8FEB86659FD93]], np.uint64)
_KEYS_AT_A_TIME = 2**22


def counted_once(parts: Sequence[Part], mesh: Mesh) -> list[Array | None]:
    """Each block's `counted`, less all but the first copy of each point on a seam."""
    counted = [block.counted for block in mesh.blocks]
    lone_lattice = mesh.ranks.size == len(parts) == 1 and is_lattice(parts[0].leaf)
    seamed = {
        number: _own_and_rim(part, block)
        for number, (part, block) in enumerate(zip(parts, mesh.blocks))
        if not (part.on_cells or block.patch or lone_lattice) and dimension(part.leaf)
    }
    if not mesh.ranks.max(len(seamed)):
        return counted
    keys = [_keys(mesh, number, rim) for number, (_, rim) in seamed.items()]
    first = _first_copies(np.concatenate([np.zeros(0, np.uint64), *keys]), mesh.ranks)
    for number, (own, rim) in seamed.items():
        own[rim], first = first[: len(rim)], first[len(rim) :]
        counted[number] = None if own.all() else own
    return counted


def _own_and_rim(part: Part, block: Block) -> tuple[Array, Array]:
    """Which points count so far, and the indices of those that another piece may hold too."""
    own = np.ones(part.count, bool) if block.counted is None else block.counted.copy()
    rim = _outline(part.leaf)
    cells = Part(part.leaf, on_cells=True).counted()
    if cells is not None:
        rim |= point_sizes(part.leaf, ~cells * 1.0) > 0
        if part.ghosts is None:
            own &= point_sizes(part.leaf, cells * 1.0) > 0
    return own, np.flatnonzero(rim & own)


def _outline(leaf: Any) -> Array:
    """True for the points on a volume's faces, a surface's edges or a line's ends."""
    if is_lattice(leaf):
        counts = point_counts(leaf)[::-1]
        outline = np.ones(counts[counts > 1], bool)
        outline[(slice(1, -1),) * outline.ndim] = False
        return outline.ravel()
    from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter, vtkMarkBoundaryFilter

    bare = Part(leaf.NewInstance(), on_cells=False)
    bare.leaf.CopyStructure(leaf)
    bare.attach({"index": np.arange(bare.count)})
    surface = vtkDataSetSurfaceFilter()
    surface.SetInputData(bare.leaf)
    surface.Update()
    index = vtk_to_numpy(surface.GetOutput().GetPointData().GetArray("index"))
    if dimension(leaf) < 3:
        edges = vtkMarkBoundaryFilter()
        edges.SetInputData(surface.GetOutput())
        edges.Update()
        marks = edges.GetOutput().GetPointData().GetArray(edges.GetBoundaryPointsName())
        index = index[vtk_to_numpy(marks) > 0]
    outline = np.zeros(bare.count, bool)
    outline[index] = True
    return outline


def _keys(mesh: Mesh, number: int, index: Array) -> Array:
    """A 64-bit hash of each position."""
    offsets = mesh.blocks[number].sites.offsets(index, mesh.bounds[0], np.float64)
    span = np.ptp(mesh.bounds, axis=0).max() or 1.0
    # The odd shift keeps the points of regular meshes off the edges of the steps.
    steps = np.nan_to_num(offsets * (_STEPS / span) + 0.37).astype(np.uint64)
    mixed = steps * _MIXERS
    return ((mixed ^ mixed >> np.uint64(29)) * _MIXERS).sum(axis=0)


def _first_copies(keys: Array, ranks: Ranks) -> Array:
    """True for each key that comes neither earlier in this list nor on a lower rank."""
    distinct, index = np.unique(keys, return_index=True)
    first = np.zeros(len(keys), bool)
    first[index] = True
    rounds = int(ranks.sum(len(distinct))) // _KEYS_AT_A_TIME + 1
    for turn in range(rounds):
        now = distinct % np.uint64(rounds) == turn
        lower = np.concatenate([distinct[:0], *ranks.gather(distinct[now])[: ranks.rank]])
        first[index[now][np.isin(distinct[now], lower)]] = False
    return first
