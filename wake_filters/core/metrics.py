"""The figures that engineers report on a wake, for each rotor and over time."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace

import numpy as np

from .aliases import Array, Table
from .labelled import Labelled
from .meander import Meander, meander
from .model import Model
from .monitor import Monitor
from .stations import STATIONS, Profile, StationGauge
from .uniform import UniformityTest

_MEANDER_STATION = 5.0
_BREAKDOWN_STARTS = 0.1
_NO_CENTRE = "the wake is lost in the gusts here, or reaches the edge of the data"


@dataclass(frozen=True, eq=False)
class Metrics:
    """Over a series, the figures are means of those of its steps."""

    rotors: Table
    stations: Table
    center_lines: list[Array]
    """For each rotor, (n, 3) points in the data's coordinates."""
    history: Table
    """One row for each step and rotor."""


class MetricsSum:
    """Measures one labelled step after another."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._farm = model.survey.farm
        self._monitor: Monitor | None = None
        self._gauge: StationGauge | None = None
        self._is_uniform = UniformityTest()
        self.restart()

    def restart(self) -> None:
        """Forget the steps so far, but keep what was worked out from the mesh."""
        self._times: list[float] = []
        self._speeds: list[float] = []
        self._centres: list[Array] = []
        self._lengths: list[Array] = []
        shape = (len(fields(Profile)), len(self._farm.rotors), len(STATIONS))
        self._sums, self._counts = np.zeros(shape), np.zeros(shape, int)
        self._ran = np.zeros(len(self._farm.rotors), bool)

    def add(self, step: Labelled, time: float) -> None:
        flow = step.flow
        lacks = any(name not in flow.sources for name in self._model.features.quantities)
        if self._is_uniform(flow) or lacks:
            profile = Profile(*np.full(self._sums.shape, np.nan))
        else:
            profile = self._measure(step)
        figures = np.array(list(vars(profile).values()))
        self._sums += np.nan_to_num(figures)
        self._counts += ~np.isnan(figures)
        self._times.append(time)
        self._centres.append(profile.center_y.astype(np.float32))
        self._lengths.append(
            np.array(
                [
                    [_end_of_near_wake(near)[0], _start_of_breakdown(breakdown)[0]]
                    for near, breakdown in zip(profile.near_wake_share, profile.breakdown_share)
                ]
            )
        )

    def _measure(self, step: Labelled) -> Profile:
        model, mesh = self._model, step.flow.mesh
        self._monitor = Monitor.of(mesh, model)
        conditions = self._monitor.check(step.flow)
        self._ran |= conditions.running
        self._speeds.append(conditions.wind.inflow.speed)
        gauge = self._gauge
        if gauge is None or gauge.mesh is not mesh or gauge.farm.running != conditions.running:
            farm = replace(self._farm, running=conditions.running)
            gauge = self._gauge = StationGauge(mesh, farm, step.sizes)
        k_rows = model.features.rows.get("k")
        profile = gauge.measure(step, conditions.wind, k_rows.start if k_rows else None)
        if model.has_regions:
            return profile
        unknown = np.full_like(profile.width, np.nan)
        return replace(profile, near_wake_share=unknown, breakdown_share=unknown)

    def result(self) -> Metrics:
        with np.errstate(invalid="ignore"):
            mean = Profile(*(self._sums / self._counts))
        order = np.argsort(self._times)
        times, centres = np.array(self._times)[order], np.array(self._centres)[order]
        lengths, speed = np.array(self._lengths)[order], float(np.mean(self._speeds or np.nan))
        rotors, stations = np.nonzero(~np.isnan(mean.deficit))
        swings = {
            (rotor, station): meander(
                times * speed / self._farm.rotors[rotor].diameter, centres[:, rotor, station]
            )
            for rotor, station in zip(rotors.tolist(), stations.tolist())
        }
        by_station: Table = {"turbine": rotors + 1, "x": STATIONS[stations]}
        by_station.update({name: x[rotors, stations] for name, x in vars(mean).items()})
        by_station["meander_amplitude"] = np.array([each.amplitude for each in swings.values()])
        by_station["strouhal"] = np.array([each.strouhal for each in swings.values()])
        by_station["reason"] = [self._why_unknown(mean, place, swings[place]) for place in swings]

        rows = [self._summary(n, mean, lengths[:, n], swings) for n in range(len(self._ran))]
        summary: Table = {name: [row[name] for row in rows] for name in rows[0]}
        summary = {
            name: column if isinstance(column[0], str) else np.array(column)
            for name, column in summary.items()
        }
        watched = np.abs(STATIONS - np.nan_to_num(summary["meander_station"])[:, None]).argmin(
            axis=1
        )
        history: Table = {
            "time": times.repeat(len(rows)),
            "turbine": np.tile(summary["turbine"], len(times)),
            "near_wake_length": lengths[..., 0].ravel(),
            "breakdown_start": lengths[..., 1].ravel(),
            "center_y": centres[:, np.arange(len(rows)), watched].ravel(),
        }
        lines = [self._centre_line(n, mean) for n in range(len(rows))]
        return Metrics(summary, by_station, lines, history)

    def _summary(
        self, rotor: int, mean: Profile, lengths: Array, swings: dict[tuple[int, int], Meander]
    ) -> Table:
        known = (~np.isnan(lengths)).sum(axis=0)
        # A mean of the few steps that gave a figure would not speak for the series.
        near, breakdown = np.nansum(lengths, axis=0) / np.where(
            2 * known >= len(lengths), known, np.nan
        )
        reasons = []
        if not self._speeds:
            reasons.append("the flow is uniform, or lacks an array of the model's")
        elif not self._ran[rotor]:
            reasons.append("the rotor is parked")
        elif not self._model.has_regions:
            reasons.append("the clusters have neutral names, so none is known to be the near wake")
        else:
            unsteady = "too few steps give a length"
            if np.isnan(near):
                reasons.append(_end_of_near_wake(mean.near_wake_share[rotor])[1] or unsteady)
            if np.isnan(breakdown):
                reasons.append(_start_of_breakdown(mean.breakdown_share[rotor])[1] or unsteady)
        tracked = np.flatnonzero(~np.isnan(mean.center_y[rotor]))
        station, swing = np.nan, Meander(reason="no station gives a sideways centre to meander")
        if len(tracked):
            nearest = tracked[np.abs(STATIONS[tracked] - _MEANDER_STATION).argmin()]
            station, swing = STATIONS[nearest], swings[rotor, int(nearest)]
        return {
            "turbine": rotor + 1,
            "name": self._farm.rotors[rotor].name,
            "near_wake_length": near,
            "breakdown_start": breakdown,
            "meander_station": station,
            "meander_amplitude": swing.amplitude,
            "strouhal": swing.strouhal,
            "reason": "; ".join(dict.fromkeys(filter(None, [*reasons, swing.reason]))),
        }

    def _why_unknown(self, mean: Profile, place: tuple[int, int], swing: Meander) -> str:
        no_y, no_z = np.isnan(mean.center_y[place]), np.isnan(mean.center_z[place])
        reasons = {
            _NO_CENTRE: no_y and no_z,
            "a plane gives the centre along itself alone": no_y != no_z,
            "the mesh is too coarse for a width": np.isnan(mean.width[place])
            and not (no_y and no_z),
            "the model has no k": np.isnan(mean.added_turbulence[place]),
            "the clusters have neutral names": not self._model.has_regions,
            swing.reason: bool(swing.reason),
        }
        return "; ".join(reason for reason, holds in reasons.items() if holds)

    def _centre_line(self, rotor: int, mean: Profile) -> Array:
        """On a plane, the line stays in the plane."""
        gauge = self._gauge
        if gauge is None:
            return np.zeros((0, 3))
        y, z = mean.center_y[rotor], mean.center_z[rotor]
        own = slice(rotor * len(STATIONS), (rotor + 1) * len(STATIONS))
        known = ~(np.isnan(y) & np.isnan(z))
        y, z = (
            np.where(np.isnan(y), gauge.middle_y[own], y),
            np.where(np.isnan(z), gauge.middle_z[own], z),
        )
        places = np.column_stack([STATIONS, y, z])[known] * self._farm.diameters[rotor]
        return self._farm.frame.position(places + self._farm.hubs[:3, rotor])


def _end_of_near_wake(shares: Array) -> tuple[float, str]:
    """Where the near wake stops filling half of the disc; or NaN, and why."""
    x, shares = STATIONS[~np.isnan(shares)], shares[~np.isnan(shares)]
    filled = (shares >= 0.5) & (x <= 1.5)
    if not filled.any():
        return np.nan, "no near wake fills the disc within 1.5 diameters of the rotor"
    start = int(filled.argmax())
    end = _crossing(x[start:], -shares[start:], -0.5)
    return end, "the near wake outlasts the data, or reaches the next rotor" * bool(np.isnan(end))


def _start_of_breakdown(shares: Array) -> tuple[float, str]:
    x, shares = STATIONS[~np.isnan(shares)], shares[~np.isnan(shares)]
    if len(x) and shares[0] > _BREAKDOWN_STARTS:
        return (0.0, "") if x[0] <= 0.5 else (np.nan, "breakdown starts before the data does")
    start = _crossing(x, shares, _BREAKDOWN_STARTS)
    return start, "no breakdown shows within the data" * bool(np.isnan(start))


def _crossing(x: Array, values: Array, level: float) -> float:
    """Where values that start at or below `level` first rise past it; NaN if they never do."""
    past = np.flatnonzero(values > level)
    if not len(past):
        return np.nan
    pair = slice(past[0] - 1, past[0] + 1)
    return float(np.interp(level, values[pair], x[pair]))
