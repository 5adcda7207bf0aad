"""The wake of each rotor by downstream station, at one time step."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from .aliases import Array
from .columns import take
from .farm import Farm, deflection_shape
from .inflow import Inflow
from .labelled import Labelled, Sizes
from .mesh import Mesh
from .model import BREAKDOWN, NEAR_WAKE
from .threads import CHUNK, chunks, each
from .wind_watch import Wind

PER_DIAMETER = 4
STATIONS = np.arange(1, 30 * PER_DIAMETER + 1) / PER_DIAMETER
"""In diameters behind the hub. Each is the middle of a slab a quarter of a diameter thick."""

_REACH = 1.6
_EDGE = 0.1


def _spread_above_half(dimensions: int) -> float:
    """The spread along one axis of the part of a unit Gaussian that lies above half its peak."""
    r = (np.arange(2000) + 0.5) / 2000 * np.sqrt(2 * np.log(2))
    weights = (np.exp(-(r**2) / 2) - 0.5) * r ** (dimensions - 1)
    return float(np.sqrt(np.average(r**2, weights=weights) / dimensions))


@dataclass(frozen=True, eq=False)
class Profile:
    """Each array is (rotors, stations), in diameters or shares of the inflow's speed."""

    center_y: Array
    center_z: Array
    width: Array
    deficit: Array
    added_turbulence: Array
    rotor_speed: Array
    """In the data's units."""
    near_wake_share: Array
    breakdown_share: Array


@dataclass(eq=False)
class _Run:
    """Sites of one block, sorted by station."""

    block: int
    index: Array
    placed: Array
    y: Array
    z: Array
    weights: Array
    starts: Array
    stations: Array
    in_disc: Array = field(init=False)
    at_edge: Array = field(init=False)
    free: Array | None = None

    def spread(self, by_station: Array) -> Array:
        return by_station[self.stations].repeat(np.diff(self.starts, append=len(self.index)))

    def sums(self, *rows: Array) -> Array:
        return np.array([np.add.reduceat(row, self.starts) for row in rows])


class StationGauge:
    """Sorts a mesh's sites into stations once, and then measures any of its time steps."""

    def __init__(self, mesh: Mesh, farm: Farm, sizes: Sizes) -> None:
        self.mesh, self.farm = mesh, farm
        self._shape = (len(farm.rotors), len(STATIONS))
        self._inflow: Inflow | None = None
        pieces = [
            (number, chunk)
            for number, block in enumerate(mesh.blocks)
            if not block.patch
            for chunk in chunks(block.sites.count, 4 * CHUNK)
        ]
        found = each(lambda piece: self._sort(*piece, sizes.weights[piece[0]]), pieces)
        self._runs = [run for run in found if len(run.index)]

        ends = self._highest(
            [
                np.array(
                    [np.maximum.reduceat(row, run.starts) for row in (run.y, -run.y, run.z, -run.z)]
                )
                for run in self._runs
            ],
            4,
        )
        self._has_y, self._has_z = ends[0] + ends[1] > 0.5, ends[2] + ends[3] > 0.5
        self.middle_y, self.middle_z, var_y, var_z, covariance = self._moments(
            self._total([run.sums(*_powers(run, run.weights)) for run in self._runs], 6)
        )[1:]
        self._flat = ~(self._has_y & self._has_z) | (covariance**2 > 0.9 * var_y * var_z)
        for run in self._runs:
            r = np.hypot(run.y, run.z)
            # A line across the disc stands for rings, which grow with the radius.
            run.in_disc = run.weights * (r < 0.5) * np.where(run.spread(self._flat), r + 1e-3, 1)
            across = np.where(run.spread(self._has_y), run.y, run.z)
            high, low = (run.spread(np.where(self._has_y, ends[n], ends[n + 2])) for n in (0, 1))
            run.at_edge = (across > high - _EDGE) | (-across > low - _EDGE)
        discs = self._total([run.sums(run.in_disc) for run in self._runs], 1)[0]
        self.reached: Array = (discs > 0).reshape(self._shape)

    def measure(self, step: Labelled, wind: Wind, k_row: int | None) -> Profile:
        """`k_row` is the row of k in the inflow's profile, if both it and the step have k."""
        downstream = self.farm.frame.axes[0].astype(np.float32)
        inflow, factor = wind.inflow, 1 + wind.drift
        stale, self._inflow = inflow is not self._inflow, inflow

        def first_pass(run: _Run) -> tuple[Array, Array, Array]:
            if stale or run.free is None:
                free = inflow.at(run.placed)
                run.free = np.array([downstream @ free[:3], free[k_row or 0]], np.float32)
            free_speed = run.free[0] * factor
            columns, labels = step.flow.columns[run.block], step.labels[run.block].take(run.index)
            speed = np.einsum("ni,i->n", take(columns["U"], run.index), downstream)
            added = take(columns["k"], run.index) - run.free[1] * factor**2 if k_row else 0 * speed
            disc = run.in_disc
            if not labels.all():
                disc = disc * (labels > 0)
                speed, added = (
                    np.where(labels > 0, speed, free_speed),
                    np.where(labels > 0, added, 0),
                )
            deficit = free_speed - speed
            shares = (disc * (labels == region) for region in (NEAR_WAKE, BREAKDOWN))
            sums = run.sums(disc, disc * speed, disc * added, *shares)
            return deficit, np.maximum.reduceat(deficit, run.starts)[None], sums

        passes = each(first_pass, self._runs)
        peak = self._highest([found[1] for found in passes], 1)[0]
        disc = self._total([found[2] for found in passes], 5)
        half = (peak / 2).astype(np.float32)

        def second_pass(number: int) -> Array:
            run = self._runs[number]
            excess = np.maximum(passes[number][0] - run.spread(half), 0) * run.weights
            return run.sums(*_powers(run, excess), excess * run.at_edge)

        sums = self._total(each(second_pass, range(len(self._runs))), 7)
        weight, y, z, var_y, var_z, _ = self._moments(sums[:6])
        with np.errstate(invalid="ignore", divide="ignore"):
            speed, added, near, breakdown = disc[1:] / disc[0]
            whole = (peak > max(0.02, 3 * inflow.noise) * inflow.speed) & (sums[6] < 0.03 * weight)
        width = np.where(
            self._flat,
            np.sqrt(var_y + var_z) / _spread_above_half(1),
            np.sqrt(var_y) / _spread_above_half(2),
        )
        figures = (
            np.where(whole & self._has_y, y, np.nan),
            np.where(whole & self._has_z, z, np.nan),
            np.where(whole & (self._has_y | self._has_z) & (width > 1e-3), width, np.nan),
            peak / (inflow.speed * factor),
            np.sqrt(2 / 3 * np.maximum(added, 0)) / (inflow.speed * factor if k_row else np.nan),
            speed,
            near,
            breakdown,
        )
        return Profile(*(np.where(self.reached, x.reshape(self._shape), np.nan) for x in figures))

    def _sort(self, block: int, chunk: slice, sizes: Array) -> _Run:
        farm = self.farm
        placed = farm.frame.place(self.mesh.blocks[block].sites.offsets(chunk, farm.frame.origin))
        where = farm.in_wakes(placed)
        # The nudge keeps the sites of regular meshes off the edges of the slabs.
        station = np.nan_to_num(where.x * PER_DIAMETER - 0.497, nan=-1)
        inside = (station >= 0) & (station < len(STATIONS)) & (sizes[chunk] > 0)
        index = np.flatnonzero(inside & (np.abs(where.y) < _REACH) & (np.abs(where.z) < _REACH))
        keys = where.rotor[index] * len(STATIONS) + station[index].astype(np.int32)
        order = np.argsort(keys, kind="stable")
        index, (stations, starts) = index[order], np.unique(keys[order], return_index=True)
        slopes = np.array(farm.deflections, np.float32)[where.rotor[index]]
        y = where.y[index] + slopes * deflection_shape(where.x[index])
        weights = (sizes[chunk][index] / farm.frame.length**2).astype(np.float32)
        return _Run(
            block,
            index + chunk.start,
            placed[:, index],
            y,
            where.z[index],
            weights,
            starts,
            stations,
        )

    def _total(self, by_run: list[Array], rows: int) -> Array:
        total = np.zeros((rows, self._shape[0] * self._shape[1]))
        for run, sums in zip(self._runs, by_run):
            total[:, run.stations] += sums
        return self.mesh.ranks.sum(total)

    def _highest(self, by_run: list[Array], rows: int) -> Array:
        highest = np.full((rows, self._shape[0] * self._shape[1]), -np.inf)
        for run, values in zip(self._runs, by_run):
            highest[:, run.stations] = np.maximum(highest[:, run.stations], values)
        return self.mesh.ranks.max(highest)

    @staticmethod
    def _moments(sums: Array) -> tuple[Array, ...]:
        """The weight, the means of y and z, their variances and their covariance."""
        with np.errstate(invalid="ignore", divide="ignore"):
            y, z, yy, zz, yz = sums[1:] / sums[0]
        return sums[0], y, z, np.maximum(yy - y**2, 0), np.maximum(zz - z**2, 0), yz - y * z


def _powers(run: _Run, weights: Array) -> tuple[Array, ...]:
    y, z = weights * run.y, weights * run.z
    return weights, y, z, y * run.y, z * run.z, y * run.z
