"""Draws the samples that the inflow is measured from, and chooses the form that it takes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from .aliases import Say
from .errors import SettingError
from .farm import Farm
from .features import Features
from .frame import in_words
from .inflow import Inflow
from .inflow_fit import (
    NEARBY,
    draw_columns,
    find_terrain,
    least_disturbed_inflow,
    measure_inflow,
    plan_raster,
)
from .mesh import Flow, Mesh
from .sampling import Draw, Sample
from .terrain import Terrain

_EVERYWHERE = np.array([[-1e4] * 3, [1e4] * 3])
_COLUMNS = 640
_TERRAIN_COLUMNS = 4096
# Both as shares of the wind speed or its square: about what would pass for a far wake.
_TELLING_DEFICIT = 0.2
_TELLING_K = 0.004


def draw_inflow(mesh: Mesh, farm: Farm, everywhere: bool = False) -> Draw:
    if everywhere:
        return draw_columns(mesh, farm, _EVERYWHERE, _TERRAIN_COLUMNS, quota=8, budget=400_000)
    return draw_columns(mesh, farm, NEARBY, _COLUMNS, quota=8, budget=200_000)


class InflowGauge:
    """Measures the inflow, in a form that is already chosen, at any time step of one mesh."""

    def __init__(self, mesh: Mesh, farm: Farm, terrain: Terrain | None) -> None:
        self._farm = farm
        self._terrain = terrain
        self._draw = draw_inflow(mesh, farm, everywhere=terrain is not None)

    def measure(self, flow: Flow, features: Features) -> Inflow | None:
        sample = self._draw.read(flow, features.quantities)
        return measure_inflow(sample, self._farm, features, self._terrain)


def level_inflow(nearby: Sample, farm: Farm, features: Features, speed: float, say: Say) -> Inflow:
    """The inflow by height alone. `speed` is the user's, or 0."""
    inflow = measure_inflow(nearby, farm, features)
    if inflow is None:
        inflow = least_disturbed_inflow(nearby, farm.frame.downstream, features)
        if not speed:
            say(
                "The data has no undisturbed flow, so its fastest part stands in for the inflow. "
                "Set InflowSpeed if you know it."
            )
    elif speed and abs(speed / inflow.speed - 1) > 0.05:
        say(
            f"InflowSpeed is {speed:g}, but the flow outside the wake has {inflow.speed:.3g} at "
            "the hub's height. Set InflowSpeed to 0, unless that flow is itself disturbed."
        )
    if not speed:
        return inflow
    profile = inflow.profile.copy()
    profile[:3] *= speed / inflow.speed
    return replace(inflow, profile=profile, fixed=True)


def best_inflow(
    flow: Flow, nearby: Sample, farm: Farm, features: Features, level: Inflow, say: Say
) -> Inflow:
    """`level`, unless hills or a decaying k call for an inflow that changes from place to place."""
    clear = nearby.where(farm.in_wakes(farm.frame.place(nearby.offsets)).clearance >= 1)
    if len(clear) < 30:
        return level
    coarse = plan_raster(flow.mesh, farm, NEARBY, _COLUMNS // 4)
    hilly = farm.frame.has_height and find_terrain(nearby, farm, coarse) is not None
    decaying = _k_decays(clear, farm, features, level)
    if hilly or decaying:
        sample = draw_inflow(flow.mesh, farm, everywhere=True).read(flow, features.quantities)
        raster = plan_raster(flow.mesh, farm, _EVERYWHERE, _TERRAIN_COLUMNS)
        terrain = find_terrain(sample, farm, raster) if hilly else None
        found = terrain and measure_inflow(sample, farm, features, terrain)
        if isinstance(found, Inflow) and _misfit(found, sample, farm) < 0.8 * _misfit(
            level, sample, farm
        ):
            return found
        if decaying:
            flat = Terrain.bare(raster, np.zeros(raster.shape), len(sample.values))
            return measure_inflow(sample, farm, features, flat) or level
    _report_slow_surroundings(clear, farm, level, say)
    return level


def _misfit(inflow: Inflow, sample: Sample, farm: Farm) -> float:
    placed = farm.frame.place(sample.offsets)
    clear = farm.in_wakes(placed).clearance >= 1
    return float(np.abs(sample.velocity - inflow.at(placed)[:3])[:, clear].sum())


def _k_decays(clear: Sample, farm: Farm, features: Features, inflow: Inflow) -> bool:
    """As the inlet's does in a RANS of a flume or a tunnel. Wakes only ever raise it."""
    if "k" not in features.rows:
        return False
    placed = farm.frame.place(clear.offsets)
    excess = (clear.values - inflow.at(placed))[features.rows["k"].start] / inflow.speed**2
    first, last = np.quantile(placed[0], [0.15, 0.7])
    fall = np.median(excess[placed[0] <= first]) - np.median(excess[placed[0] >= last])
    return bool(fall > _TELLING_K)


def _report_slow_surroundings(clear: Sample, farm: Farm, inflow: Inflow, say: Say) -> None:
    placed = farm.frame.place(clear.offsets)
    gain = farm.frame.axes[0] @ (clear.velocity - inflow.at(placed)[:3]) / inflow.speed
    weights = clear.weights()
    if np.average(np.abs(gain) > _TELLING_DEFICIT, weights=weights) < 0.06:
        return
    for axis in (1, 2):
        spread = np.cov(gain, placed[axis], aweights=weights)
        if spread[1, 1] > 0.01 and spread[0, 1] ** 2 > 0.6 * spread[0, 0] * spread[1, 1]:
            up = in_words(np.sign(spread[0, 1]) * farm.frame.axes[axis], 0.1)
            raise SettingError(
                f"The wind grows along {up}, and not along UpDirection, so slow air by the ground "
                f"would pass for wake. Set UpDirection to {up}."
            )
    say(
        "There is slow flow far from the rotor, which will be labelled as wake. If it is other "
        "turbines' wakes, give LayoutFile; if it is walls' boundary layers, clip them off."
    )
