"""Volumes of polyhedra, concave or not, however their faces are wound."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from ..core.aliases import Array
from .cell_arrays import as_arrays
from .hulls import hull_volumes
from .shapes import cross, dot, gather, local_corners


class _Faces(NamedTuple):
    """Faces in the order of their cells: face i is `ids[starts[i]:][:lengths[i]]`."""

    owners: Array
    starts: Array
    lengths: Array
    ids: Array


def polyhedron_volumes(grid: Any, points: Array, cells: Array, corner_ids: Array) -> Array:
    """The volumes of some of a grid's polyhedra, given their (corners, cells) point ids."""
    read = _face_arrays if hasattr(grid, "GetPolyhedronFaces") else _face_stream
    faces = read(grid, cells)
    volumes = np.zeros(len(cells))
    faceless = np.ones(len(cells), dtype=bool)
    if faces is not None:
        volumes += _enclosed_volumes(points, faces, gather(points, corner_ids[0]))
        faceless[faces.owners] = False
    # VTK before 9.4 silently drops the faces from the files that later versions write.
    if faceless.any():
        volumes[faceless] = hull_volumes(local_corners(points, corner_ids[:, faceless]))
    return volumes


def _face_arrays(grid: Any, cells: Array) -> _Faces | None:
    """Since VTK 9.4: one cell array lists the faces' points, and another the cells' faces."""
    faces, locations = grid.GetPolyhedronFaces(), grid.GetPolyhedronFaceLocations()
    if faces is None or not faces.GetNumberOfCells():
        return None
    face_offsets, ids = as_arrays(faces)
    offsets, face_ids = as_arrays(locations)
    counts = offsets[cells + 1] - offsets[cells]
    chosen = face_ids[_runs(offsets[cells], counts)]
    starts = face_offsets[chosen]
    owners = np.repeat(np.arange(len(cells)), counts)
    return _Faces(owners, starts, face_offsets[chosen + 1] - starts, ids)


def _face_stream(grid: Any, cells: Array) -> _Faces | None:
    """Before VTK 9.4: each cell's number of faces, then each face's length and points."""
    if grid.GetFaces() is None or not grid.GetFaces().GetNumberOfValues():
        return None
    stream = vtk_to_numpy(grid.GetFaces())
    locations = vtk_to_numpy(grid.GetFaceLocations())[cells]
    counts = np.where(locations < 0, 0, stream[locations])
    first_faces = np.cumsum(counts) - counts
    heads = np.empty(counts.sum(), dtype=np.intp)
    cursors = locations + 1
    for rank in range(counts.max()):
        unread = np.flatnonzero(counts > rank)
        heads[first_faces[unread] + rank] = cursors[unread]
        cursors[unread] += stream[cursors[unread]] + 1
    return _Faces(np.repeat(np.arange(len(cells)), counts), heads + 1, stream[heads], stream)


def _runs(starts: Array, lengths: Array) -> Array:
    """The ranges that have these starts and lengths, end to end."""
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


def _enclosed_volumes(points: Array, faces: _Faces, origins: Array) -> Array:
    """Sums the signed cones from each cell's origin to the fans about its faces' means."""
    cones = np.zeros(len(faces.owners))
    for length in np.unique(faces.lengths[faces.lengths > 2]):
        alike = np.flatnonzero(faces.lengths == length)
        ring = gather(points, faces.ids[faces.starts[alike] + np.arange(length)[:, None]])
        ring -= origins[:, None, faces.owners[alike]]
        normals = cross(ring, np.roll(ring, -1, axis=1)).sum(axis=1)
        cones[alike] = dot(ring.mean(axis=1), normals) / 6
    return np.abs(np.bincount(faces.owners, cones * _windings(faces), origins.shape[1]))


def _windings(faces: _Faces) -> Array:
    """1 or -1 for each face, to wind it like the first face of its cell."""
    left, right, relation = _neighbours(faces)
    if (relation > 0).all():
        return np.ones(len(faces.owners))
    signs = (np.diff(faces.owners, prepend=-1) != 0).astype(np.float64)
    while (frontier := (signs[left] == 0) != (signs[right] == 0)).any():
        a, b = left[frontier], right[frontier]
        signs[np.where(signs[a] == 0, a, b)] = (signs[a] + signs[b]) * relation[frontier]
    # A face that shares no whole edge with the rest is taken as it is wound.
    return np.where(signs == 0, 1, signs)


def _neighbours(faces: _Faces) -> tuple[Array, Array, Array]:
    """Pairs of a cell's faces that alone share an edge; 1 if wound alike, else -1."""
    face = np.repeat(np.arange(len(faces.owners)), faces.lengths)
    at, starts = _runs(faces.starts, faces.lengths), faces.starts[face]
    tails = faces.ids[at].astype(np.int64)
    heads = faces.ids[np.where(at + 1 == starts + faces.lengths[face], starts, at + 1)]
    edges = (np.minimum(tails, heads) << 32) + np.maximum(tails, heads)
    # A stable sort keeps the uses of an edge within one cell next to each other.
    order = np.argsort(edges, kind="stable")
    face, rising = face[order], (tails < heads)[order]
    same = np.pad((np.diff(edges[order]) == 0) & (np.diff(faces.owners[face]) == 0), 1)
    pairs = np.flatnonzero(same[1:-1] & ~same[:-2] & ~same[2:])
    return face[pairs], face[pairs + 1], np.where(rising[pairs] == rising[pairs + 1], -1, 1)
