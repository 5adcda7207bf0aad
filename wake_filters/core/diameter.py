"""Estimates a rotor's diameter from its wake."""

from __future__ import annotations

import numpy as np

from .aliases import Array
from .frame import Frame
from .mesh import Flow
from .raster import bin_index
from .robust import group_means, weighted_quantiles
from .sampling import draw
from .tubes import SECTORS, sector_of

_OCTAVES = 16
_BINS_PER_OCTAVE = 4
_ANGLES = 16
_RINGS = 32


def half_deficit_radius(radii: Array, profiles: Array) -> Array:
    """Where each of the radial profiles, (n, rings) with NaN gaps, falls to half past its peak."""
    known = np.where(np.isnan(profiles), -np.inf, profiles)
    rows, rings = np.arange(len(profiles)), np.arange(len(radii))
    peak = known[:, radii < 0.6].argmax(axis=1)
    # A nacelle's wake is narrow and deep, and says nothing of the rotor's size.
    blades = np.where((radii > 0.17) & (radii < 0.6), known, -np.inf).argmax(axis=1)
    outer_half = known[:, (radii > 0.33) & (radii < 0.5)].max(axis=1)
    peak = np.where(outer_half > 0.15 * known[rows, peak], blades, peak)
    beyond = rings > peak[:, None]
    floor = np.where(beyond & (radii > 0.5) & (known > -np.inf), known, np.inf).min(axis=1)
    top = known[rows, peak]
    with np.errstate(invalid="ignore", divide="ignore"):
        half = (top + np.where(floor < top / 2, np.maximum(floor, 0), 0)) / 2
        low = beyond & (profiles < half[:, None])
        outer = low.argmax(axis=1)
        inner = np.where((rings < outer[:, None]) & (known > -np.inf), rings, 0).max(axis=1)
        share = (profiles[rows, inner] - half) / (profiles[rows, inner] - profiles[rows, outer])
        radius = radii[inner] + share * (radii[outer] - radii[inner])
    return np.where(low.any(axis=1), radius, np.nan)


def estimate_diameter(flow: Flow, hub: Array, wind: Array, up: Array) -> float | None:
    """The diameter of the wake that starts at `hub`; None if none does."""
    diameter = _best_contrast(flow, Frame(hub, 1.0, wind, up))
    for _ in range(2):
        if diameter is not None:
            diameter = _refined(flow, Frame(hub, diameter, wind, up))
    return diameter


def _best_contrast(flow: Flow, frame: Frame) -> float | None:
    """The size, at any scale, at which a slow core behind the hub stands out from a ring."""
    extent = float(np.linalg.norm(np.ptp(flow.mesh.bounds, axis=0))) or 1.0

    def strata(offsets: Array) -> Array:
        x, y, z, _ = frame.place(offsets)
        r = np.sqrt(y * y + z * z)
        octave = np.log2(np.sqrt(x * x + r * r) / extent + 1e-12)
        shell = bin_index(octave, -_OCTAVES, _BINS_PER_OCTAVE, _OCTAVES * _BINS_PER_OCTAVE)
        angle = bin_index(np.arctan2(r, x), 0, _ANGLES / np.pi * 2, _ANGLES)
        return np.where(x > 0, shell * _ANGLES + angle, -1)

    sample = draw(flow.mesh, flow.mesh.bounds, frame.origin, strata, 16, 262_144).read(flow, ["U"])
    x, y, z, _ = frame.place(sample.offsets)
    r, speed = np.hypot(y, z), frame.axes[0] @ sample.velocity
    sizes = extent * 2 ** -np.arange(0, _OCTAVES - 2, 1 / 3)
    contrasts = np.zeros(len(sizes))
    for number, size in enumerate(sizes):
        behind = (x > 0.2 * size) & (x < 1.2 * size)
        core = speed[behind & (r > 0.15 * size) & (r < 0.4 * size)]
        ring = speed[behind & (abs(r / size - 0.8) < 0.2)]
        if len(core) >= 3 and len(ring) >= 3:
            contrasts[number] = np.median(ring) - np.quantile(core, 0.7)
    if contrasts.max() < 0.04 * np.linalg.norm(frame.downstream):
        return None
    # The largest that stands out, since a nacelle's narrow wake may stand out more.
    padded = np.pad(contrasts, 1)
    peaks = (contrasts >= np.maximum(padded[:-2], padded[2:])) & (contrasts > 0.5 * contrasts.max())
    return float(sizes[peaks.argmax()])


def _refined(flow: Flow, frame: Frame) -> float | None:
    """The diameter from the radial profile just behind a rotor of about the frame's length.

    There the deficit falls to half at the tips.
    """
    reach = np.array([[0.1, -1.3, -1.3], [1.3, 1.3, 1.3]])

    def strata(offsets: Array) -> Array:
        x, y, z, _ = frame.place(offsets)
        r = np.sqrt(y * y + z * z)
        ring = bin_index(r, 0, _RINGS / reach[1, 1], _RINGS)
        inside = (x > reach[0, 0]) & (x < reach[1, 0]) & (r < reach[1, 1])
        return np.where(inside, ring * SECTORS + sector_of(y, z), -1)

    sample = draw(flow.mesh, frame.around(reach), frame.origin, strata, 128, 65_536).read(
        flow, ["U"]
    )
    # With no sites near the axis, any wake beside the hub would pass for the edge of a wide one.
    if not len(sample) or sample.strata.min() // SECTORS > 0.27 * _RINGS / reach[1, 1]:
        return None
    x, y, z, _ = frame.place(sample.offsets)
    speed = frame.axes[0] @ sample.velocity
    r = np.hypot(y, z)
    around = set((sample.strata[r > 0.55] % SECTORS).tolist())
    # Unless the data shows two opposite edges, the slow air by the ground could pass for a wake.
    if not any(SECTORS - 1 - sector in around for sector in around):
        return None
    outside = r > 0.7
    # Shear adds on one side what it takes on the other, so one free speed serves.
    free = np.median(speed[outside]) if outside.any() else speed.max()
    near = x < x.min() + 0.7
    deficit = np.clip(free - speed[near], -free, free)
    core, weights = (r[near] > 0.08) & (r[near] < 0.38), sample.where(near).weights()
    if not core.any():
        return None
    # A wake beside the hub, or a farm round it, fills only a part of the disc.
    least, most = weighted_quantiles(deficit[core], weights[core], [0.2, 0.95])
    if least < 0.25 * most:
        return None
    radii = (np.arange(_RINGS) + 0.5) * reach[1, 1] / _RINGS
    profile = group_means(sample.strata[near] // SECTORS, deficit, _RINGS, weights)
    radius = half_deficit_radius(radii, profile[None])[0]
    return None if np.isnan(radius) else float(2 * radius * frame.length)
