"""Pools samples of the wake from one time step after another."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from .aliases import Array, Say
from .errors import DataError
from .farm import Farm, azimuth, deflection_shape
from .features import Features
from .inflow import Inflow
from .inflow_gauge import InflowGauge
from .mesh import Flow, Mesh
from .model import projection
from .projection import Projector
from .robust import group_means
from .sampling import Draw, Sample, draw_evenly
from .settings import ROBUST, Siting
from .survey import Survey, survey
from .tubes import Tube
from .wake_probe import WakeProbe

MOST_PAPER_SAMPLES = 1_000_000
_TUBE = Tube(start=-1.0, end=10.0, radius=1.0)
_PER_STRATUM = 36
_WAKED_WEIGHT = 0.04
# A smaller slope is scatter, and moves the wake by under a tenth of a diameter.
_LEAST_DEFLECTION = 0.03


@dataclass(frozen=True, eq=False)
class Samples:
    """Every array's last axis is the sample."""

    features: Array
    """In units of the wind speed; for the Robust method, less the inflow's."""
    weights: Array
    x: Array
    r: Array
    waked: Array
    """Whether the sample's rotor stands in another's wake."""

    def where(self, keep: Array) -> Samples:
        return Samples(*(column[..., keep] for column in vars(self).values()))


class TrainingSet:
    """The first step that is added places the rotors. Memory does not grow with `steps`."""

    def __init__(
        self, flow: Flow, siting: Siting, features: Features, method: str, steps: int, say: Say
    ) -> None:
        self.features = features
        self.method = method
        self.sources = dict(flow.sources)
        self.sites = flow.mesh.count
        self.ranges = np.array([[np.inf], [-np.inf]]).repeat(len(features.names), axis=1)
        self._steps = steps
        self._parts: list[Samples] = []
        self._checks: tuple[InflowGauge, WakeProbe] | None = None
        self.survey: Survey = survey(flow, siting, features, say)
        self._start_on(flow.mesh)
        yawed = not np.array_equal(self.survey.farm.frame.downstream, self.survey.axis)
        if method == ROBUST and (yawed or self.survey.from_layout):
            self._follow_wakes(flow)
        self._pool(flow, self.survey.inflow)

    def add(self, flow: Flow) -> bool:
        """Pool another step, unless it has no wake or lacks a quantity."""
        if any(name not in flow.sources for name in self.features.quantities):
            return False
        if flow.mesh is not self._mesh:
            self._start_on(flow.mesh)
        farm, inflow = self.survey.farm, self.survey.inflow
        if self._checks is None:
            self._checks = InflowGauge(flow.mesh, farm, inflow.terrain), WakeProbe(flow.mesh, farm)
        gauge, probe = self._checks
        if not inflow.fixed:
            inflow = gauge.measure(flow, self.features) or inflow
        if not probe.examine(flow, inflow).has_wake.any():
            return False
        self._pool(flow, inflow)
        return True

    def samples(self) -> Samples:
        columns = zip(*(vars(part).values() for part in self._parts))
        return Samples(*(np.concatenate(column, axis=-1) for column in columns))

    def _start_on(self, mesh: Mesh) -> None:
        self._mesh = mesh
        self._checks = None
        self._projector: Projector | None = None
        self._draw = self._new_draw()

    def _new_draw(self) -> Draw:
        farm = self.survey.farm
        if self.method != ROBUST:
            return draw_evenly(self._mesh, farm.frame.origin, MOST_PAPER_SAMPLES)
        quota = max(1, round(_PER_STRATUM / len(farm.rotors) ** 0.85))
        return _TUBE.draw(self._mesh, farm, farm.in_wakes, quota, 160_000)

    def _follow_wakes(self, flow: Flow) -> None:
        farm = self.survey.farm
        sample = self._draw.read(flow, self.features.quantities)
        slopes = _deflections(sample, farm, self.survey.inflow, self.features)
        farm = replace(farm, deflections=slopes)
        if any(farm.deflections):
            self.survey = replace(self.survey, farm=farm)
            self._draw = self._new_draw()

    def _pool(self, flow: Flow, inflow: Inflow) -> None:
        robust, farm = self.method == ROBUST, projection(self.survey, self.method)
        sample = self._draw.read(flow, self.features.quantities)
        if not len(sample):
            raise DataError(
                "No cell within 10 diameters behind the rotor has valid values of all of "
                f"{', '.join(self.features.names)}. Check these arrays for NaN."
            )
        weights = sample.weights() if robust else np.ones(len(sample))
        # Steps take turns with the sites, so that the pool stays near two steps' worth.
        turns = self._steps // 2 if robust else -(-self._steps * len(sample) // MOST_PAPER_SAMPLES)
        turns = max(1, min(turns, len(sample) // 100))
        share = np.arange(len(self._parts) % turns, len(sample), turns)
        sample = sample.where(share) if turns > 1 else sample

        placed = farm.frame.place(sample.offsets)
        where = farm.in_wakes(placed)
        values = sample.values - inflow.at(placed) if robust else sample.values
        rows = self.features.project(values, farm.frame.axes, *azimuth(where.y, where.z))
        speed = inflow.speed if robust else self.survey.inflow.speed
        per_unit = self.features.per_unit(speed)
        waked = farm.waked[where.rotor]
        weights = _led_by_free_rotors(weights[share], waked) if robust else weights[share]
        self._parts.append(Samples(rows * per_unit[:, None], weights, where.x, where.r, waked))
        if not robust:
            self._projector = self._projector or Projector(flow, farm, self.features)
            low, high = self._projector.ranges(flow) * per_unit
            self.ranges = np.array([np.fmin(self.ranges[0], low), np.fmax(self.ranges[1], high)])


def _led_by_free_rotors(weights: Array, waked: Array) -> Array:
    """Waked rotors, with their far higher k, would shift what the regions mean for all."""
    behind, free = weights[waked].sum(), weights[~waked].sum()
    if not free or behind <= _WAKED_WEIGHT * free:
        return weights
    return np.where(waked, weights * _WAKED_WEIGHT * free / behind, weights)


def _deflections(
    sample: Sample, farm: Farm, inflow: Inflow, features: Features
) -> tuple[float, ...]:
    """The slope that best fits each wake's sideways place."""
    placed = farm.frame.place(sample.offsets)
    where, excess = farm.in_wakes(placed), sample.values - inflow.at(placed)
    # k is a time average, so it does not meander as a snapshot's deficit does.
    if "k" in features.rows:
        strength = np.clip(excess[features.rows["k"].start] / inflow.speed**2 - 0.002, 0, 0.05)
    else:
        strength = np.clip(-farm.frame.axes[0] @ excess[:3] / inflow.speed - 0.1, 0, 1)
    shape = deflection_shape(where.x) * ((where.x > 1) & (where.x < 5))
    slope = where.y / np.maximum(shape, 1e-6)
    weights = sample.weights() * strength * shape**2
    slopes = np.nan_to_num(group_means(where.rotor, slope, len(farm.rotors), weights))
    return tuple(np.where(np.abs(slopes) > _LEAST_DEFLECTION, slopes.round(3), 0.0).tolist())
