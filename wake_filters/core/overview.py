"""A look at the whole dataset that trusts nothing about the rotor: the wind, and any wake."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .aliases import Array
from .errors import DataError
from .frame import Frame, in_words, unit
from .mesh import Flow, Mesh
from .raster import bin_index
from .robust import median
from .sampling import Draw, Sample, draw

_HEIGHT_BANDS = 48


def draw_overview(mesh: Mesh, boxes: int) -> Draw:
    """One site from each of about `boxes` cubes that fill the data's bounds."""
    low, size = mesh.bounds[0], np.ptp(mesh.bounds, axis=0)
    side = size.max() or 1.0
    while np.prod(size // (0.9 * side) + 1) <= boxes and side > 1e-5 * size.max() > 0:
        side *= 0.9
    counts = (size // side + 1).astype(int)

    def strata(offsets: Array) -> Array:
        i, j, k = (bin_index(row, -0.013 * side, 1 / side, n) for row, n in zip(offsets, counts))
        return (i * counts[1] + j) * counts[2] + k

    return draw(mesh, mesh.bounds, low, strata, 1, 4 * boxes)


def glance(mesh: Mesh) -> Draw:
    """An overview small enough to read at every step. The mesh keeps it while anyone does."""
    return mesh.shared(glance, lambda: draw_overview(mesh, 256))


def prevailing_wind(flow: Flow) -> Array:
    """The median velocity over the space that the data fills."""
    sample = draw_overview(flow.mesh, 2048).read(flow, ["U"])
    if not len(sample) or not median(sample.velocity).any():
        raise DataError(
            "The velocity is zero, NaN or infinite throughout, so there is no wind. Check "
            "VelocityArray, and use a time at which the flow has developed."
        )
    return median(sample.velocity)


@dataclass(frozen=True, eq=False)
class Sighting:
    """The upstream end of a wake."""

    position: Array
    width: float
    wind: Array

    def __str__(self) -> str:
        return (
            f"The wake seems to start near {in_words(self.position, self.width / 20)}, about "
            f"{float(f'{self.width:.2g}'):g} wide, and to run along {in_words(self.wind, 0.01)}."
        )


class WakeFinder:
    """Looks for slow, compact regions anywhere in the data."""

    def __init__(self, mesh: Mesh, up: Array) -> None:
        self._draw = draw_overview(mesh, 131_072)
        self._origin = mesh.bounds[0]
        self._up = up

    def nearest(self, flow: Flow, hub: Array) -> Sighting | None:
        """The wake nearest to `hub`, if there is any."""
        sample = self._draw.read(flow, ["U"])
        if len(sample) < 20 or not median(sample.velocity).any():
            return None
        frame = Frame(self._origin, 1.0, median(sample.velocity), self._up)
        placed = frame.place(sample.offsets.astype(float))
        deficit = _deficit(sample, placed[3], frame.axes[0])
        peak = np.sort(deficit)[-4]
        centre, fast = np.quantile(deficit, [0.5, 0.16])
        if peak < max(0.12, centre + 4.5 * (centre - fast)):
            return None
        places = placed[:3].T
        target = frame.place((hub - self._origin)[:, None])[:3, 0]
        strong = places[deficit > 0.6 * peak]
        strong = strong[np.argsort(np.linalg.norm(strong - target, axis=1))]
        weak = places[deficit < 0.3 * peak]
        if not len(weak):
            return None
        radius = _radius(strong, weak)
        head = _walk_upstream(places[deficit > 0.45 * peak], strong[0], radius)
        return Sighting(frame.position(head), 2 * radius, unit(frame.downstream))


def _deficit(sample: Sample, height: Array, wind: Array) -> Array:
    """How much slower than the fast air at its height each site is; 0 in the wall layer."""
    speed = wind @ sample.velocity
    depth = np.ptp(height)
    layered = depth > 1e-3 * np.ptp(sample.offsets, axis=1).max()
    band = bin_index(height, height.min(), _HEIGHT_BANDS / depth if layered else 0, _HEIGHT_BANDS)
    deficit = np.zeros(len(speed))
    for number in np.unique(band)[int(layered) :]:
        members = band == number
        deficit[members] = np.quantile(speed[members], 0.75) - speed[members]
    return deficit / np.quantile(speed, 0.75)


def _radius(strong: Array, weak: Array) -> float:
    """How far the nearest of the strong places lie from undisturbed ones, at most."""
    radius = float(np.linalg.norm(weak - strong[0], axis=1).min())
    for _ in range(4):
        near = strong[np.linalg.norm(strong - strong[0], axis=1) < 5 * radius]
        around = weak[np.linalg.norm(weak - strong[0], axis=1) < 12 * radius]
        tried = near[:: len(near) // 24 + 1]
        radius = max(radius, *(float(np.linalg.norm(around - p, axis=1).min()) for p in tried))
    return radius


def _walk_upstream(slow: Array, start: Array, radius: float) -> Array:
    here = start
    while True:
        tube = slow[np.linalg.norm(slow[:, 1:] - here[1:], axis=1) < 2 * radius]
        front = tube[np.abs(tube[:, 0] - here[0]) < radius]
        if not len(front):
            return here
        head = np.array([front[:, 0].min(), *front[:, 1:].mean(axis=0)])
        if head[0] >= here[0]:
            return head
        here = head
