"""Measures the inflow from the flow around the wakes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from .aliases import Array
from .farm import Farm
from .features import Features
from .frame import unit
from .inflow import Inflow, height_over
from .mesh import Mesh
from .raster import Raster, bin_index
from .robust import group_means, median, upper_mode
from .sampling import Draw, Sample, draw
from .terrain import FLAT_RELIEF, HEIGHTS, Terrain, lower_envelope

NEARBY = np.array([[-8.0, -5.0, -1e4], [15.0, 5.0, 1e4]])
"""The reach about the hubs, in diameters, within which the inflow is measured."""

LEAST_SPREAD = 0.035
"""Even in a steady flow, blockage spreads the undisturbed speed by this share."""

# Layers are a twelfth of a diameter thick at the hubs, thicker far off, and thin by the ground.
_LAYERS = 192
_LAYERS_PER_DIAMETER = 12
_EVEN_LAYERS_WITHIN = 2.0
# Each height is measured at the first of these clearances that enough columns reach.
CLEARANCES = (1.0, 0.66, 0.46)
_ENOUGH_COLUMNS = 3


def _stretched(height: Array) -> Array:
    return np.arcsinh(height / _EVEN_LAYERS_WITHIN) * _EVEN_LAYERS_WITHIN * _LAYERS_PER_DIAMETER


def _layer(height: Array, floor: float) -> Array:
    by_the_ground = 3 * np.log(np.clip(height - floor, 0, 0.3) + 0.004)
    return bin_index(_stretched(height) + by_the_ground, -_LAYERS / 2 - 0.4873, 1, _LAYERS)


def plan_raster(mesh: Mesh, farm: Farm, reach: Array, columns: int) -> Raster:
    data, near = farm.frame.enclosing(mesh.bounds)[:, :3], farm.box(reach)
    return Raster.over(np.clip(near, data[0], data[1]), 0.5, columns)


def draw_columns(
    mesh: Mesh, farm: Farm, reach: Array, columns: int, quota: int, budget: int
) -> Draw:
    """A few sites from each layer of each upright column, so that space votes and not cells."""
    raster = plan_raster(mesh, farm, reach, columns)
    data, near = farm.frame.enclosing(mesh.bounds), farm.box(reach)
    floor, data = round(float(data[0, 3]), 3), data[:, :3]

    def strata(offsets: Array) -> Array:
        x, y, z, height = farm.frame.place(offsets)
        inside = (x >= near[0, 0]) & (x <= near[1, 0]) & (y >= near[0, 1]) & (y <= near[1, 1])
        layer = _layer(height, floor) if farm.frame.has_height else _layer(z, -np.inf)
        return np.where(inside, raster.pixel(x, y) * _LAYERS + layer, -1)

    box = farm.frame.around(np.clip(near, data[0] - 0.1, data[1] + 0.1))
    return draw(mesh, box, farm.frame.origin, strata, quota, budget)


def measure_inflow(
    sample: Sample, farm: Farm, features: Features, terrain: Terrain | None = None
) -> Inflow | None:
    """The inflow, from a sample of columns; None if all of it lies in or beside a wake."""
    placed = farm.frame.place(sample.offsets)
    height, _ = height_over(terrain, placed)
    clearance = farm.in_wakes(placed).clearance
    if np.count_nonzero(clearance >= CLEARANCES[-1]) < _ENOUGH_COLUMNS:
        return None
    starts = np.flatnonzero(np.diff(sample.strata, prepend=-1))
    counts = np.diff(starts, append=len(sample))
    means = np.add.reduceat(np.vstack([height, clearance, sample.values]), starts, axis=1) / counts
    strata = sample.strata[starts] // (_LAYERS if farm.frame.has_height else 1)
    columns = np.cumsum(np.diff(strata, prepend=-1) > 0) - 1
    table = _by_layer_and_column(columns, means)
    heights, values = table[0], table[2:]

    usable = np.zeros(heights.shape, bool)
    for least in CLEARANCES:
        lacking = usable.sum(axis=1) < _ENOUGH_COLUMNS
        usable[lacking] = table[1][lacking] >= least
    wind = unit(farm.frame.downstream)
    speeds = np.einsum("i,ilc->lc", wind, values[:3])
    energy = values[features.rows["k"].start] if "k" in features.rows else None
    usable &= _undisturbed_columns(heights, usable, speeds, energy)
    if not usable.any():
        return None
    # A layer with few columns counts only where no well-measured one lies near it.
    columns_in = np.pad(usable.sum(axis=1), 3)
    best_near = np.lib.stride_tricks.sliding_window_view(columns_in, 7).max(axis=1)
    enough = usable.sum(axis=1) >= best_near.clip(1, _ENOUGH_COLUMNS)

    def typical(rows: Array) -> Array:
        return median(np.where(usable, rows, np.nan)[..., enough, :])

    rising, first = np.unique(typical(heights), return_index=True)
    rising, profile = _bridged(rising, typical(values)[:, first], height.min())
    inflow = Inflow(rising, profile, terrain=terrain)
    # Single sites, since a mean of several has less scatter.
    kept = starts[(usable.sum(axis=0)[columns] > 0) & (means[1] >= min(1, 0.7 * means[1].max()))]
    kept = kept if len(kept) else starts
    free = np.interp(height[kept], rising, wind @ inflow.profile[:3])
    scatter = np.abs(wind @ sample.velocity[:, kept] - free)
    inflow = replace(inflow, noise=1.48 * float(np.median(scatter)) / (inflow.speed or 1))
    if terrain is None:
        return inflow
    clear = clearance >= 1
    return _with_trend(inflow, terrain, farm, placed[:, clear], sample.values[:, clear])


def least_disturbed_inflow(sample: Sample, wind: Array, features: Features) -> Inflow:
    """A uniform inflow from the fastest and calmest of a sample that lies all in the wake."""
    speeds = unit(wind) @ sample.velocity
    values = np.median(sample.values[:, speeds >= np.quantile(speeds, 0.9)], axis=1)
    if "k" in features.rows:
        values[features.rows["k"]] = np.quantile(sample.values[features.rows["k"]], 0.05)
    return Inflow(np.zeros(1), values[:, None])


def find_terrain(sample: Sample, farm: Farm, raster: Raster) -> Terrain | None:
    """The lower edge of a sample of columns, unless that is flat or the data has no depth."""
    placed = farm.frame.place(sample.offsets)
    if np.ptp(placed[3]) < FLAT_RELIEF:
        return None
    ground = lower_envelope(raster, placed)
    if np.ptp(np.quantile(ground, [0.1, 0.9])) < FLAT_RELIEF:
        return None
    flat = Terrain.bare(raster, ground, len(sample.values))
    return replace(flat, ground=ground + np.median(height_over(flat, farm.hubs)[0]))


def _by_layer_and_column(column: Array, rows: Array) -> Array:
    """(rows, layers, columns), interpolated by the first row, height; NaN beyond a column's ends.

    Without this, a layer that only refined cells fall in would be measured in the wakes alone.
    """
    height = rows[0]
    layer = _layer(height, height.min())
    layers = np.flatnonzero(np.bincount(layer))
    levels = group_means(layer, height, _LAYERS)[layers]
    span = 2.0 * np.ptp(height) + 1
    key = column * span + height
    order = np.argsort(key)
    key, layer = key[order], layer[order]
    ends = np.cumsum(np.bincount(column))
    first, last = np.append(0, ends[:-1])[:, None], ends[:, None] - 1
    exact = np.arange(len(ends))[:, None] * span + levels
    wanted = np.clip(exact, key[first], key[last])
    position = np.interp(wanted, key, np.arange(len(key))).T
    below = position.astype(int)
    above = np.minimum(below + 1, len(key) - 1)
    beyond = ((layers < layer[first]) | (layers > layer[last])) & (np.abs(exact - wanted) > 0.003)
    share = np.where(beyond.T, np.nan, position - below)
    rows, share = rows.astype(np.float32), share.astype(np.float32)
    return rows.take(order[below], axis=1) * (1 - share) + rows.take(order[above], axis=1) * share


def _bridged(heights: Array, profile: Array, floor: float) -> tuple[Array, Array]:
    """Where the wake hides some heights, as on an upright plane, fill them in by the log law."""
    gaps = np.flatnonzero(np.diff(heights) > 0.5)
    added = [np.linspace(heights[gap], heights[gap + 1], 16)[1:-1] for gap in gaps]
    filled = np.sort(np.concatenate([heights, *added]))
    known, wanted = (np.log(np.maximum(own - floor, 0) + 0.01) for own in (heights, filled))
    return filled, np.array(
        [np.interp(wanted, known, row) for row in profile]
    ) if added else profile


def _undisturbed_columns(
    heights: Array, usable: Array, speeds: Array, energy: Array | None
) -> Array:
    """False for the columns that the wake of some other turbine passes through."""
    judged = usable & (np.abs(heights) < 0.5)
    layers, seen = judged.any(axis=1), judged.any(axis=0)
    keep = np.ones(judged.shape[1], bool)
    if seen.sum() < 4 * _ENOUGH_COLUMNS:
        return keep
    speed = abs(np.quantile(speeds[judged], 0.75))
    for values, sign, least_spread in (
        (speeds, 1, LEAST_SPREAD * speed),
        (energy, -1, 0.0015 * speed**2),
    ):
        if values is not None:
            values = np.where(judged, values, np.nan)[layers][:, seen]
            excess = sign * median((values - median(values)[:, None]).T)
            keep[seen] &= excess >= upper_mode(excess, least_spread)[1]
    return keep


def _with_trend(
    inflow: Inflow, terrain: Terrain, farm: Farm, placed: Array, values: Array
) -> Inflow:
    """Add what the hills do to the wind at the rotors' height, as a smooth map."""
    raster, height = terrain.raster, height_over(terrain, placed)[0]
    residual, pixel = values - inflow.at_heights(height), raster.pixel(placed[0], placed[1])
    level = np.abs(height) < 1.5
    means = np.array([group_means(pixel[level], row[level], raster.size) for row in residual])
    means = means.reshape(-1, *raster.shape)
    trend = raster.smoothed(np.nan_to_num(means), ~np.isnan(means[0]), max(1.2, raster.step))

    # By least squares, with a little pull towards the whole trend where there is no data.
    velocity = trend[:3].reshape(3, -1)[:, pixel]
    nearest = np.abs(height[:, None] - HEIGHTS).argmin(axis=1)
    along, squared = (
        np.bincount(nearest, (velocity * other).sum(axis=0), len(HEIGHTS))
        for other in (residual[:3], velocity)
    )
    pull = 1e-4 * squared.sum() + 1e-30
    shares = np.where(HEIGHTS == 0, 1, ((along + pull) / (squared + pull)).clip(0, 3))

    # The profile keeps the hubs' own wind, which is what the features are divided by.
    at_hubs = trend.reshape(len(trend), -1)[:, raster.pixel(*farm.hubs[:2])].mean(axis=1)
    terrain = replace(terrain, trend=trend - at_hubs[:, None, None], by_height=shares)
    profile = inflow.profile + np.outer(at_hubs, terrain.trend_share(inflow.heights))
    return replace(inflow, profile=profile, terrain=terrain)
