"""Recognises a mesh that was seen before, although readers make a new copy at each step."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Sequence
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from ..core.aliases import Array
from ..core.mesh import Block, Mesh
from ..core.ranks import Ranks
from .cell_arrays import cell_lists, dimension
from .centres import middle_of, points_of, sites_of
from .parts import Part

# Points up to this size are checked in full; beyond it, reading them would rival the labelling.
_FULL_CHECK_BYTES = 24 * 2**20
_SAMPLED_VALUES = 4096

_known: WeakValueDictionary[tuple[str, ...], Mesh] = WeakValueDictionary()


def mesh_of(parts: Sequence[Part], ranks: Ranks) -> Mesh:
    """The same Mesh for the same geometry, for as long as any filter holds it."""
    prints = repr([_fingerprint(part, len(parts)) for part in parts])
    key = tuple(ranks.gather(hashlib.blake2b(prints.encode(), digest_size=16).hexdigest()))
    mesh = _known.get(key)
    if not all(ranks.gather(mesh is not None)) or mesh is None:
        mesh = _known[key] = _build(parts, ranks)
    return mesh


def _build(parts: Sequence[Part], ranks: Ranks) -> Mesh:
    alone = len(parts) == 1 and ranks.size == 1
    dimensions = [0 if alone else dimension(part.leaf) for part in parts]
    highest = ranks.max(max(dimensions, default=0))
    middle = middle_of(parts, ranks)
    blocks = [
        Block(sites_of(part, middle), part.counted(), part.hidden(), patch=bool(own < highest))
        for part, own in zip(parts, dimensions)
    ]
    return Mesh(blocks, ranks)


def _fingerprint(part: Part, among: int) -> list[Any]:
    leaf, ghosts = part.leaf, part.ghosts
    marks: list[Any] = [part.on_cells, part.count]
    if ghosts is not None:
        marks.append(zlib.crc32(ghosts.data))
    if leaf.IsA("vtkImageData"):
        turn = leaf.GetDirectionMatrix().GetData()
        return [*marks, leaf.GetExtent(), leaf.GetOrigin(), leaf.GetSpacing(), turn]
    if leaf.IsA("vtkRectilinearGrid"):
        lines = leaf.GetXCoordinates(), leaf.GetYCoordinates(), leaf.GetZCoordinates()
        return [*marks, leaf.GetExtent(), *(zlib.crc32(vtk_to_numpy(line).data) for line in lines)]
    points = points_of(leaf).reshape(-1)
    if points.nbytes * among <= _FULL_CHECK_BYTES:
        marks.append(int(points.view(np.uint32).sum(dtype=np.uint32)))
    if leaf.IsA("vtkStructuredGrid"):
        marks.append(leaf.GetExtent())
    listed = [connectivity for _, connectivity in cell_lists(leaf)]
    return [*marks, *(_sampled(values, among) for values in (points, *listed))]


def _sampled(values: Array, among: int) -> tuple[int, int]:
    # A stride that shares no factor with 6 visits every coordinate and every corner.
    stride = len(values) // max(_SAMPLED_VALUES // among, 64) // 6 * 6 + 1
    return len(values), zlib.crc32(values[::stride].tobytes())
