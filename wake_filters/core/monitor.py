"""Checks at every step that a model still fits the data, and follows a wind that changes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .aliases import Array
from .errors import DataError, RotorError
from .frame import angle_between, in_words, unit
from .inflow import Inflow, height_over
from .inflow_fit import LEAST_SPREAD, NEARBY, draw_columns
from .mesh import Flow, Mesh
from .model import Model
from .overview import Sighting, WakeFinder
from .robust import median, upper_mode
from .sampling import Draw, valid
from .survey import InflowGauge
from .tubes import Tube
from .wake_probe import Verdict, WakeProbe

_SPEED_TOLERANCE = 0.05
_K_TOLERANCE = 0.15
_TURN_TOLERANCE = 5.0
_TURNED_AWAY = 15.0
_ENOUGH_SITES = 24
_MOST_SITES = 512
_REMEDY = "Train on this data, or set OverrideRotor and give its rotor and axis."


@dataclass(frozen=True, eq=False)
class Conditions:
    inflow: Inflow
    running: tuple[bool, ...]


class Monitor:
    """What it finds depends on the step alone, never on the steps that it saw before."""

    def __init__(self, mesh: Mesh, model: Model) -> None:
        self._mesh = mesh
        self._model = model
        self._farm, self._inflow = farm, inflow = model.survey.farm, model.survey.inflow
        self._wakes = WakeProbe(mesh, farm)
        columns = draw_columns(mesh, farm, NEARBY, 400, quota=1, budget=16_384)
        clear = np.flatnonzero(farm.in_wakes(farm.frame.place(columns.offsets)).clearance >= 1)
        self._ambient = columns.subset(clear[:: len(clear) // _MOST_SITES + 1], mesh.ranks)
        placed = self._placed = farm.frame.place(self._ambient.offsets)
        self._expected = inflow.at(placed)
        height = height_over(inflow.terrain, placed)[0]
        self._bands = [
            band for band in (height < -0.3, height > 0.5) if band.sum() >= _ENOUGH_SITES
        ]
        # At heights that the model never saw, it has only a guess, which is held to more.
        beyond = np.abs(height - height.clip(inflow.heights[0], inflow.heights[-1])) > 0.3
        self._band_tolerance = 0.04 if beyond.any() else 2 * _SPEED_TOLERANCE

    def check(self, flow: Flow) -> Conditions:
        """Raises an error with the remedy if the model does not fit the step."""
        inflow = self._inflow
        features = self._model.features
        if self._differs(self._ambient.values(flow, features.quantities)) and not inflow.fixed:
            # Gusts can mislead a few hundred sites, so a full measurement has the last word.
            fresh = self._gauge.measure(flow, features)
            inflow = fresh if fresh and self._differs(fresh.at(self._placed)) else inflow
        verdict = self._wakes.examine(flow, inflow)
        if not verdict.has_wake.any():
            self._require_no_stray_wake(flow, verdict)
            return Conditions(inflow, self._farm.running)
        self._require_whole_k(flow, inflow)
        # A rotor keeps its state unless the flow clearly says otherwise.
        still_runs = np.array(self._farm.running) & (verdict.slow | ~verdict.seen_close)
        return Conditions(
            inflow, tuple((still_runs | verdict.has_wake & verdict.seen_close).tolist())
        )

    @cached_property
    def _is_excerpt(self) -> bool:
        """Whether this may be a cut right through the training case, neighbours' wakes and all."""
        trained = self._model.survey.bounds
        extent, length = np.ptp(trained, axis=0), self._farm.frame.length
        short_by = (self._mesh.bounds - trained) * [[1], [-1]] / (length / 4 + 0.04 * extent)
        spans = (short_by < 1).all(axis=0) & (extent > length)
        return bool((short_by > -1).all() and spans.any())

    @cached_property
    def _gauge(self) -> InflowGauge:
        return InflowGauge(self._mesh, self._farm, self._inflow.terrain)

    @cached_property
    def _finder(self) -> WakeFinder:
        return WakeFinder(self._mesh, self._farm.frame.up)

    def _differs(self, values: Array) -> bool:
        """Whether values at the undisturbed sites differ from the model's by enough to matter."""
        features, inflow = self._model.features, self._inflow
        good = valid(values)
        if np.count_nonzero(good) < _ENOUGH_SITES:
            return False
        excess = np.where(good, values - self._expected, np.nan)
        wind = inflow.at_hub[:3] + median(excess[:3])
        turn = angle_between(wind, inflow.at_hub[:3]) if wind.any() else 0.0
        if turn > _TURNED_AWAY:
            self._refuse_turned(wind)
        if "k" in features.names:
            # Other turbines' wakes raise k in places. Another wind changes it everywhere.
            added = self._scaled_k(excess, inflow)
            lower, calm = np.count_nonzero(added < -_K_TOLERANCE), added < _K_TOLERANCE
            if 2 * lower > good.sum() or calm.sum() < 0.15 * good.sum():
                return True
            good = calm
        gain = np.where(good, self._farm.frame.axes[0] @ excess[:3] / inflow.speed, np.nan)
        return bool(
            turn > _TURN_TOLERANCE
            or abs(upper_mode(gain[good], LEAST_SPREAD)[0]) > _SPEED_TOLERANCE
            or any(abs(median(gain[band])) > self._band_tolerance for band in self._bands)
        )

    def _scaled_k(self, excess: Array, inflow: Inflow) -> Array:
        features = self._model.features
        gain = self._model.scaling.gains[features.names.index("k")]
        return excess[features.rows["k"].start] / inflow.speed**2 * gain

    def _require_whole_k(self, flow: Flow, inflow: Inflow) -> None:
        """Without its resolved part, k would make near wake of the whole wake."""
        features = self._model.features
        trained_with = self._model.trained_on.get("sources")
        if "k" not in features.names or trained_with == dict(flow.sources):
            return
        sample = self._downstream.read(flow, features.quantities)
        if len(sample) < _ENOUGH_SITES:
            return
        excess = sample.values - inflow.at(self._farm.frame.place(sample.offsets))
        deficit = -np.median(self._farm.frame.axes[0] @ excess[:3]) / inflow.speed
        trained = np.ptp(self._model.centres[:, features.names.index("k")])
        if deficit > 0.1 and np.quantile(self._scaled_k(excess, inflow), 0.9) < 0.25 * trained:
            raise DataError(
                f"The wake's k ({flow.sources['k']}) is far below the model's, so it seems to be "
                "the subgrid part alone. Load the resolved stress too (UPrime2Mean), or train "
                "on this data."
            )

    @cached_property
    def _downstream(self) -> Draw:
        return Tube(4, 8, 2 / 3).draw(self._mesh, self._farm, self._farm.in_wakes, 2, 8192)

    def _require_no_stray_wake(self, flow: Flow, verdict: Verdict) -> None:
        """No wake at all is fine: a first step, or a slice beside it. One elsewhere is not."""
        farm = self._farm
        if self._is_excerpt and not verdict.seen_close.any():
            return
        sighting = self._finder.nearest(flow, farm.frame.origin)
        if sighting is None or self._belongs(sighting, verdict):
            return
        rotor = farm.rotors[0]
        rotors = (
            f"rotor at {in_words(np.array(rotor.center))}, {rotor.diameter:g} across"
            if len(farm.rotors) == 1
            else f"{len(farm.rotors)} rotors"
        )
        raise RotorError(
            f"The model does not fit this data: the wake is not behind its {rotors}. {sighting} "
            f"{_REMEDY}"
        )

    def _belongs(self, sighting: Sighting, verdict: Verdict) -> bool:
        """Whether this is a wake just forming at a rotor, or a glimpse of one further down."""
        farm = self._farm
        where = farm.in_wakes(farm.frame.place((sighting.position - farm.frame.origin)[:, None]))
        rotor, x, r = where.rotor[0], where.x[0], where.r[0]
        width = sighting.width / farm.rotors[rotor].diameter
        if verdict.seen_close[rotor]:
            # Until it has grown, a wake is as narrow as it is short.
            narrowest = 0.5 if verdict.slow[rotor] else 0.1
            return bool(abs(x) < 0.5 and r < 0.4 and narrowest < width < 1.8)
        return bool(x > -0.5 and r < 0.58 + 0.08 * max(x, 0) and 0.03 < width < 2 + 0.1 * x)

    def _refuse_turned(self, wind: Array) -> None:
        trained = unit(self._inflow.at_hub[:3])
        raise RotorError(
            f"The model does not fit this data: the wind goes along {in_words(unit(wind), 0.01)}, "
            f"{angle_between(wind, trained):.0f} degrees off the model's "
            f"{in_words(trained, 0.01)}. {_REMEDY}"
        )
