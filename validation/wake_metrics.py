"""Near-wake length beside formulas, and the centre beside two usual estimates."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.optimize import curve_fit

import wake_filters
from wake_filters.core.aliases import Array

from . import runs
from .cases import CASES, about
from .formulas import bastankhah, vermeulen
from .markdown import table

_THRUST, _BLADES, _TIP_SPEED_RATIO = 0.78, 3, 7.14
_LENGTHS = ("dtu10mw", "dtu10mw volume", "farm rotor 3", "farm rotor 3 volume")
_CENTRES = {"dtu10mw": (2, 4, 6, 8), "farm rotor 1": (2, 4)}
_STEPS = 12
_REACH = 1.2


def section() -> str:
    lengths = ["Case", "Turbulence", "Near wake", "Breakdown starts"]
    lengths += ["Bastankhah and Porté-Agel", "Vermeulen"]
    centres = ["Case", "Station", "Ours", "Gaussian fit", "Deficit centroid"]
    centres += ["RMS from the fit", "RMS from the centroid"]
    return f"""## Wake metrics

Lengths are in diameters. The formulas get a thrust coefficient of {_THRUST}, a tip-speed ratio of
{_TIP_SPEED_RATIO}, and √(2k/3) / U as measured 1 to 2 D upstream. Each defines the near wake in
its own way, so they give a range and no target.

{table(lengths, map(_lengths, _LENGTHS))}

The sideways centre on the hub plane, over {_STEPS} steps: its mean, and the step-by-step
difference. Both estimates take the cells within {_REACH} D of the axis. Farm rotor 1 is yawed.

{table(centres, (row for name in _CENTRES for row in _centres(name)))}"""


def _inflow(name: str, step: Any) -> tuple[float, float]:
    """The speed and the turbulence intensity."""
    x, y, z = about(CASES[name], step)[:, 0]
    ahead = (x > -2) & (x < -1) & (np.hypot(y, z) < 0.5)
    speed = float(step["U"][ahead, 0].mean())
    return speed, float(np.sqrt(2 / 3 * step["k"][ahead].mean()) / speed)


def _lengths(name: str) -> list[str]:
    rotors = wake_filters.metrics(runs.labelled(name), times=runs.series(name).times).rotors
    intensity = float(np.mean([_inflow(name, step)[1] for step in runs.steps(name)[::_STEPS]]))
    lengths = (
        rotors["near_wake_length"][0],
        rotors["breakdown_start"][0],
        bastankhah(_THRUST, intensity),
        vermeulen(_THRUST, intensity, _BLADES, _TIP_SPEED_RATIO),
    )
    return [name, f"{intensity:.1%}", *(f"{length:.1f}" for length in lengths)]


def _centres(name: str) -> Iterator[list[str]]:
    steps = runs.labelled(name)[:: len(runs.steps(name)) // _STEPS]
    tables = [wake_filters.metrics(step).stations for step in steps]
    speed = float(np.mean([_inflow(name, step)[0] for step in steps]))
    x, y, _ = about(CASES[name], steps[0])[:, 0]
    areas = np.array(steps[0].compute_cell_sizes()["Area"])
    for station in _CENTRES[name]:
        slab = (np.abs(x - station) < 0.125) & (np.abs(y) < _REACH)
        ours = np.array([own["center_y"][own["x"] == station][0] for own in tables])
        others = np.array(
            [_estimates(y[slab], 1 - step["U"][slab, 0] / speed, areas[slab]) for step in steps]
        ).T
        means = (f"{np.nanmean(own):+.2f}" for own in (ours, *others))
        gaps = (f"{np.sqrt(np.nanmean((ours - own) ** 2)):.2f}" for own in others)
        yield [name, str(station), *means, *gaps]


def _estimates(y: Array, deficit: Array, areas: Array) -> tuple[float, float]:
    """The centre of a fitted Gaussian, and the centroid of the deficit."""
    centroid = float(np.average(y, weights=areas * np.maximum(deficit, 0)))
    (_, centre, _), _ = curve_fit(_gaussian, y, deficit, (0.5, centroid, 0.4), areas**-0.5)
    return centre, centroid


def _gaussian(y: Array, depth: float, centre: float, sigma: float) -> Array:
    return depth * np.exp(-((y - centre) ** 2) / (2 * sigma**2))
