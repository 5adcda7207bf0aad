"""Volumes of many convex hulls at once, for cells that have points but no faces."""

from __future__ import annotations

import numpy as np

from ..core.aliases import Array
from .shapes import cross, dot

_FLAT = 1e-12
"""A tetrahedron smaller than this share of the cube of its cell's reach is rounding error."""


def hull_volumes(corners: Array) -> Array:
    """Grows each hull point by point, adding the tetrahedra over the triangles that it sees."""
    _, count, cells = corners.shape
    corners = corners - corners.mean(axis=1, keepdims=True)
    reach = dot(corners, corners)
    tolerance = _FLAT * reach.max(axis=0) ** 1.5
    flat = corners.reshape(3, -1)
    cell = np.arange(cells)

    # Points are named by their column in `flat`. A hull starts as both sides of one triangle.
    a, b, c, apex = _wide_tetrahedron(corners) * cells + cell
    triangles = np.hstack([[a, b, c], [a, c, b]])
    normals, levels = _planes(flat, triangles)
    owner = np.tile(cell, 2)
    volumes = np.zeros(cells)
    # With the outermost points first, those on edges and faces add nothing.
    for point in (apex, *(np.argsort(-reach, axis=0) * cells + cell)):
        heights = dot(normals, flat.take(point[owner], axis=1)) - levels
        seen = heights > tolerance[owner]
        if not seen.any():
            continue
        volumes += np.bincount(owner[seen], heights[seen], cells)
        tails, heads = _rim(triangles[:, seen], count, cells)
        cone = np.stack([tails, heads, point[tails % cells]])
        cone_normals, cone_levels = _planes(flat, cone)
        triangles, normals, levels, owner = (
            np.hstack([old.compress(~seen, axis=-1), new])
            for old, new in zip(
                (triangles, normals, levels, owner),
                (cone, cone_normals, cone_levels, tails % cells),
            )
        )
    return volumes / 6


def _wide_tetrahedron(corners: Array) -> Array:
    """Four corners of each cell, each as far as can be from the span of those before it."""
    cell = np.arange(corners.shape[2])
    a = dot(corners, corners).argmax(axis=0)
    spokes = corners - corners[:, None, a, cell]
    b = dot(spokes, spokes).argmax(axis=0)
    normals = cross(spokes, spokes[:, None, b, cell])
    c = dot(normals, normals).argmax(axis=0)
    apex = np.abs(dot(spokes, normals[:, None, c, cell])).argmax(axis=0)
    return np.stack([a, b, c, apex])


def _planes(points: Array, triangles: Array) -> tuple[Array, Array]:
    a, b, c = (points.take(corner, axis=1) for corner in triangles)
    normals = cross(b - a, c - a)
    return normals, dot(normals, a)


def _rim(triangles: Array, count: int, cells: int) -> tuple[Array, Array]:
    """The directed edges of the triangles whose reverse is not among them."""
    tails, heads = triangles.ravel(), np.roll(triangles, -1, axis=0).ravel()
    present = np.zeros((count, count * cells), dtype=bool)
    present[tails // cells, heads] = True
    on_rim = ~present[heads // cells, tails]
    return tails[on_rim], heads[on_rim]
