"""Lengths, areas and volumes of many cells of one shape at once.

Corners come as a (3, corners, cells) array in VTK's order, so that NumPy runs along the cells.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Callable

import numpy as np
from vtkmodules import vtkCommonDataModel as model

from ..core.aliases import Array

Faces = Sequence[Sequence[int]]

BATCH_CORNERS = 1 << 15
"""Corners to measure in one go: few enough to stay in the processor's cache."""


def gather(points: Array, ids: Array) -> Array:
    """The points at some ids, in double precision, with the coordinate as the first axis."""
    return np.moveaxis(points.take(ids, axis=0), -1, 0).astype(np.float64, order="C")


def local_corners(points: Array, ids: Array) -> Array:
    """Corners relative to each cell's first, so that map coordinates cost no digits."""
    corners = gather(points, ids)
    corners -= corners[:, :1].copy()
    return corners


def cross(a: Array, b: Array) -> Array:
    """Cross product along the first axis, where np.cross is several times slower."""
    return np.stack([a[i] * b[j] - a[j] * b[i] for i, j in ((1, 2), (2, 0), (0, 1))])


def dot(a: Array, b: Array) -> Array:
    """Dot product along the first axis."""
    return np.einsum("i...,i...->...", a, b)


def _norm(a: Array) -> Array:
    return np.sqrt(dot(a, a))


def _line_length(corners: Array) -> Array:
    return _norm(np.diff(corners, axis=1)).sum(axis=0)


def _strip_area(corners: Array) -> Array:
    sides = np.diff(corners, axis=1)
    return _norm(cross(sides[:, :-1], sides[:, 1:])).sum(axis=0) / 2


def _pixel_area(corners: Array) -> Array:
    return _norm(cross(corners[:, 1], corners[:, 2]))


def _polygon_area(corners: Array) -> Array:
    spokes = corners - corners.mean(axis=1, keepdims=True)
    fan = cross(spokes, np.roll(spokes, -1, axis=1))
    # In a concave polygon, the triangles that face backwards cancel the overlap.
    facing = np.sign(dot(fan, fan.sum(axis=1, keepdims=True)))
    return np.abs((facing * _norm(fan)).sum(axis=0)) / 2


def _solid_volume(faces: Faces, corners: Array) -> Array:
    """Each face is a fan about its mean, so both cells see a warped face alike."""
    total = np.zeros(corners.shape[2])
    for face in faces:
        ring = [corners[:, corner] for corner in face]
        # Twice the fan's vector area, from the diagonals of the quadrilaterals that cover it.
        normal = cross(ring[2] - ring[0], ring[3 % len(ring)] - ring[1])
        for i in range(3, len(ring) - 1, 2):
            normal += cross(ring[i + 1] - ring[0], ring[(i + 2) % len(ring)] - ring[i])
        total += dot(sum(ring[1:], ring[0]), normal) / len(ring)
    return np.abs(total) / 6


def _pyramid_faces(sides: int) -> Faces:
    return [range(sides)[::-1], *((i, (i + 1) % sides, sides) for i in range(sides))]


def _prism_faces(sides: int) -> Faces:
    edges = [(i, (i + 1) % sides) for i in range(sides)]
    walls = [(a, b, b + sides, a + sides) for a, b in edges]
    return [range(sides)[::-1], range(sides, 2 * sides), *walls]


def _voxel_volume(corners: Array) -> Array:
    return np.abs(dot(cross(corners[:, 1], corners[:, 2]), corners[:, 4]))


SIZE_OF: dict[int, Callable[[Array], Array]] = {
    model.VTK_LINE: _line_length,
    model.VTK_POLY_LINE: _line_length,
    model.VTK_TRIANGLE: _strip_area,
    model.VTK_TRIANGLE_STRIP: _strip_area,
    model.VTK_PIXEL: _pixel_area,
    model.VTK_QUAD: _polygon_area,
    model.VTK_POLYGON: _polygon_area,
    model.VTK_VOXEL: _voxel_volume,
    model.VTK_TETRA: partial(_solid_volume, _pyramid_faces(3)),
    model.VTK_PYRAMID: partial(_solid_volume, _pyramid_faces(4)),
    model.VTK_WEDGE: partial(_solid_volume, _prism_faces(3)),
    model.VTK_HEXAHEDRON: partial(_solid_volume, _prism_faces(4)),
    model.VTK_PENTAGONAL_PRISM: partial(_solid_volume, _prism_faces(5)),
    model.VTK_HEXAGONAL_PRISM: partial(_solid_volume, _prism_faces(6)),
}
"""By cell type, the function that turns `local_corners` into sizes."""
