"""Compares each step's undisturbed flow with a model's inflow, and follows it when it changes."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .aliases import Array
from .errors import MisfitError
from .frame import angle_between, in_words, unit
from .inflow import Inflow, height_over
from .inflow_fit import CLEARANCES, LEAST_SPREAD, NEARBY, draw_columns
from .inflow_gauge import InflowGauge
from .mesh import Flow, Mesh
from .model import Model
from .robust import median, upper_mode
from .sampling import valid

_SPEED_TOLERANCE = 0.05
_K_TOLERANCE = 0.15
_TURN_TOLERANCE = 5.0
_TURNED_AWAY = 10.0
_ENOUGH_SITES = 24
_MOST_SITES = 512


class Wind(NamedTuple):
    inflow: Inflow
    change: str = ""
    """What differs from the model's inflow, if `inflow` is not that."""
    drift: float = 0.0
    """By what share the wind is faster than `inflow`: too little to matter to the labels."""


class WindWatch:
    def __init__(self, mesh: Mesh, model: Model) -> None:
        self._mesh, self._model = mesh, model
        self._farm, self._inflow = farm, inflow = model.survey.farm, model.survey.inflow
        columns = draw_columns(mesh, farm, NEARBY, 400, quota=4, budget=16_384)
        clearance = farm.in_wakes(farm.frame.place(columns.offsets)).clearance
        reached = [least for least in CLEARANCES if (clearance >= least).sum() >= _ENOUGH_SITES]
        self._undisturbed = reached[:1] == [1]
        self._beside_wake = bool(reached)
        chosen = np.flatnonzero(clearance >= max(reached, default=-np.inf))
        self._sites = columns.subset(chosen[:: len(chosen) // _MOST_SITES + 1], mesh.ranks)
        self._placed = farm.frame.place(self._sites.offsets)
        self._expected = inflow.at(self._placed)
        height = height_over(inflow.terrain, self._placed)[0]
        self._bands = [own for own in (height < -0.3, height > 0.5) if own.sum() >= _ENOUGH_SITES]
        # At heights that the model never saw, it has only a guess, which is held to more.
        beyond = np.abs(height - height.clip(inflow.heights[0], inflow.heights[-1])) > 0.3
        self._band_tolerance = 0.04 if beyond.any() else 2 * _SPEED_TOLERANCE

    def check(self, flow: Flow) -> Wind:
        features, inflow = self._model.features, self._inflow
        values = self._sites.values(flow, features.quantities)
        good = valid(values)
        if np.count_nonzero(good) < _ENOUGH_SITES:
            return Wind(inflow)
        if not self._undisturbed:
            return self._from_fastest(values[:3, good], self._expected[:3, good])
        change, drift = self._compare(np.where(good, values, np.nan))
        if inflow.fixed:
            return Wind(inflow)
        # Gusts can mislead a few hundred sites, so a full measurement has the last word.
        if change and (fresh := self._gauge.measure(flow, features)):
            change, drift = self._compare(fresh.at(self._placed))
            if change:
                return Wind(fresh, change)
        return Wind(inflow, drift=drift)

    @cached_property
    def _gauge(self) -> InflowGauge:
        return InflowGauge(self._mesh, self._farm, self._inflow.terrain)

    def _compare(self, values: Array) -> tuple[str, float]:
        """What differs from the model's by enough to matter, and the gain in speed."""
        model, inflow = self._model, self._inflow
        excess = values - self._expected
        wind = inflow.at_hub[:3] + median(excess[:3])
        turn = angle_between(wind, inflow.at_hub[:3]) if wind.any() else 0.0
        if turn > _TURNED_AWAY:
            raise MisfitError(
                f"the wind goes along {in_words(unit(wind), 0.01)}, {turn:.0f} degrees off the "
                f"model's {in_words(unit(inflow.at_hub[:3]), 0.01)}."
            )
        gain = self._farm.frame.axes[0] @ excess[:3] / inflow.speed
        known, other_k = np.count_nonzero(gain == gain), False
        if "k" in model.features.names:
            # Other turbines' wakes raise k in places. Another wind changes it everywhere.
            added = model.scaled_k(excess, inflow.speed)
            lower, calm = np.count_nonzero(added < -_K_TOLERANCE), added < _K_TOLERANCE
            other_k = bool(2 * lower > known or np.count_nonzero(calm) < 0.15 * known)
            gain = gain if other_k else np.where(calm, gain, np.nan)
        drift = upper_mode(gain[gain == gain], LEAST_SPREAD)[0]
        if abs(drift) > _SPEED_TOLERANCE:
            return "speed", drift
        if turn > _TURN_TOLERANCE:
            return "direction", drift
        if any(abs(median(gain[band])) > self._band_tolerance for band in self._bands):
            return "shear", drift
        return "turbulence" if other_k else "", drift

    def _from_fastest(self, velocity: Array, expected: Array) -> Wind:
        """With no undisturbed flow, the fastest shows the wind, or at least a bound on it."""
        inflow, downstream = self._inflow, self._farm.frame.axes[0]
        ratios = downstream @ velocity / np.maximum(downstream @ expected, 0.1 * inflow.speed)
        ratio = float(np.quantile(ratios, 0.85)) - inflow.noise
        slower = self._beside_wake and 0 < ratio < 1 - 3 * _SPEED_TOLERANCE
        if inflow.fixed or not (slower or ratio > 1 + 2 * _SPEED_TOLERANCE):
            return Wind(inflow)
        factor = ratio + inflow.noise * (1 - ratio)
        return Wind(inflow.at_speed(factor, self._model.features.quantities), "speed")
