"""Flat pictures of any mesh: the site that each pixel of a cut shows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyvista as pv
from sklearn.neighbors import KDTree

from ..core.aliases import Array
from ..core.farm import Farm
from ..core.frame import Frame, unit
from ..core.sites import bounding_box
from ..datasets.cell_arrays import dimension

WINDOW = np.array([[-2.0, -1.6, -1.6], [12.0, 1.6, 1.6]])
"""What is drawn about each hub, in diameters."""

_PIXELS = 160_000
_FLAT = 1e-3
_SLAB = 0.5
# Hubs often lie on a face between cells, where a cut could show either side.
_OFF_THE_FACE = 1e-3


@dataclass(frozen=True, eq=False)
class Cut:
    axes: Array
    """Rightward, upward and normal, in rows, as directions in the rotors' frame."""
    level: float
    """Where the cut lies along its normal."""
    box: Array
    """The picture's lower left and upper right corners, in diameters."""
    sites: Array
    """For each pixel, the number of the nearest site."""
    outside: Array
    """True for pixels that no cell covers."""

    @property
    def names(self) -> list[str]:
        return ["xyz"[np.abs(axis).argmax()] for axis in self.axes[:2]]

    def picture(self, values: Array) -> Array:
        return np.ma.masked_where(self.outside, values[self.sites])


def cuts_of(places: Array, leaves: Sequence[Any], farm: Farm) -> list[Cut]:
    """A plane as it lies; a volume from above and from the side; nothing for a line.

    `places` are the sites, (n, 3), in the rotors' frame, and `leaves` the datasets that hold them.
    """
    middle = places.mean(axis=0, dtype=float)
    variances, directions = np.linalg.eigh(np.cov(places[:: len(places) // 100_000 + 1].T))
    spreads = np.sqrt(np.abs(variances))
    if spreads[1] < _FLAT * spreads[2]:
        return []
    if spreads[0] < _FLAT * spreads[2] or max(map(dimension, leaves)) == 2:
        axes = _axes_across(directions[:, 0])
        return [_cut(axes, places @ axes.T * (1, 1, 0), axes[2] @ middle, leaves, farm)]
    hub = farm.hubs[:3, np.argmax(farm.running)] + _OFF_THE_FACE
    hub = np.clip(hub, *bounding_box(places))
    return [
        _cut(axes, places @ axes.T - (0, 0, axes[2] @ hub), axes[2] @ hub, leaves, farm)
        for axes in (np.eye(3), np.eye(3)[[0, 2, 1]])
    ]


def _axes_across(normal: Array) -> Array:
    """The two of the frame's axes that lie best in a plane, turned into it."""
    right, up = np.delete(np.eye(3), np.abs(normal).argmax(), axis=0)
    right = unit(right - (right @ normal) * normal)
    return np.array([right, unit(up - (up @ normal) * normal - (up @ right) * right), normal])


def _cut(axes: Array, turned: Array, level: float, leaves: Sequence[Any], farm: Farm) -> Cut:
    """`turned` holds the sites along the axes, from the cut, which lies at `level`."""
    window = np.sort(farm.box(WINDOW) @ np.eye(3)[np.abs(axes[:2]).argmax(axis=1)].T, axis=0)
    box = np.clip(bounding_box(turned[:, :2]), *window)
    size = box[1] - box[0]
    shape = np.ceil(size * np.sqrt(_PIXELS / size.prod())).astype(int)
    pixels = pv.ImageData(
        dimensions=(*shape, 1), spacing=(*size / shape, 1), origin=(*box[0] + size / shape / 2, 0)
    )
    depths = np.abs(turned[:, 2])
    near = np.flatnonzero(depths <= depths.min() + _SLAB)
    nearest = KDTree(turned[near]).query(np.array(pixels.points), return_distance=False)
    outside = ~_covered(pixels, leaves, farm.frame, axes, level)
    return Cut(axes, level, box, near[nearest].reshape(shape[::-1]), outside.reshape(shape[::-1]))


def _covered(pixels: Any, leaves: Sequence[Any], frame: Frame, axes: Array, level: float) -> Array:
    """Which pixels lie in a cell. A cloud of points covers them all."""
    if max(map(dimension, leaves)) < 2:
        return np.ones(pixels.n_points, bool)
    directions, sheets = axes @ frame.axes, []
    for leaf in leaves:
        bare = leaf.NewInstance()
        bare.CopyStructure(leaf)
        sheet = pv.wrap(bare)
        if dimension(leaf) == 3:
            sheet = sheet.slice(normal=directions[2], origin=frame.position(level * axes[2]))
        if sheet.n_cells:
            sheet = sheet.cast_to_unstructured_grid()
            offsets = np.array(sheet.points, float) - frame.origin
            sheet.points = offsets @ directions.T * (1, 1, 0) / frame.length
            sheets.append(sheet)
    if not sheets:
        return np.zeros(pixels.n_points, bool)
    probed = pixels.sample(pv.merge(sheets, merge_points=False))
    return np.array(probed["vtkValidPointMask"], bool)
