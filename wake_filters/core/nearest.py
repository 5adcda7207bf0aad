"""Gives each site the label of its nearest centroid."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from .aliases import Array
from .geometry import LEVELS, Places, level_of
from .inflow import Inflow
from .model import Model, Scaling
from .projection import along_frame, rotations
from .sampling import FILL_VALUE
from .threads import product


class NearestCentroid:
    """A model under one inflow, with all that is linear folded into one small matrix."""

    def __init__(self, model: Model, inflow: Inflow) -> None:
        self.inflow = inflow
        self._model = model
        per_unit = model.features.per_unit(inflow.speed)
        self._scaling = Scaling(model.scaling.offsets / per_unit, model.scaling.gains * per_unit)
        # The nearest centroid c is the one with the highest c.z - c.c / 2.
        weights = model.centres * self._scaling.gains
        bias = -weights @ self._scaling.offsets - (model.centres**2).sum(axis=1) / 2
        bias[0] += model.margin / 2
        self.scores: Array = np.column_stack([weights, bias]).astype(np.float32)
        """(clusters, features + 1): times the features and a 1, it gives each cluster's score."""
        self._labels = np.arange(1, len(bias) + 1, dtype=np.uint8)[:, None]
        self._rotations = rotations(model.features, model.projection, np.float32)
        self._main_axis = int(np.abs(inflow.at_hub[:3]).argmax())

        self._ground = level_of(inflow.heights[:1])[0] if np.ptp(inflow.heights) > 0.25 else 0

        self._by_level = inflow.at_heights(LEVELS) * model.subtracts_inflow
        self._profile = self._table(self._by_level)
        self._hills = None
        if model.subtracts_inflow and inflow.terrain:
            shares = inflow.terrain.trend_share(LEVELS).astype(np.float32)
            self._hills = self._table(inflow.terrain.fine_trend), shares[:, None]

    def features(self, values: dict[str, Array], places: Places) -> Array:
        """The features less the inflow's, in rows, and a last row of ones."""
        features, levels = self._model.features, places.levels.astype(np.intp)
        free = self._profile.take(levels, axis=0, mode="wrap")
        if self._hills is not None and places.pixels is not None:
            trend, shares = self._hills
            free += trend.take(places.pixels, axis=0) * shares.take(levels, axis=0)
        residuals = {
            name: np.subtract(turned, free.T[features.rows[name]], dtype=np.float32, order="C")
            for name, turned in along_frame(values, self._rotations).items()
        }
        rows = np.empty((self.scores.shape[1], len(levels)), np.float32)
        rows[-1] = 1
        features.fill(rows, residuals, *places.cos_sin())
        return rows

    def label(self, rows: Array, velocity: Array, places: Places) -> Array:
        """0 where a value is not finite or absurd, or in a solid. The ground is background."""
        scores = product(self.scores, rows)
        best = np.maximum.reduce(scores)
        wins = (scores == best).view(np.uint8)
        wins *= self._labels
        labels = np.maximum.reduce(wins)
        labels *= np.isfinite(best)
        along = np.abs(velocity[:, self._main_axis])
        labels *= along < FILL_VALUE * self.inflow.speed
        if not along.min() > 0:
            at_rest = np.flatnonzero(~velocity.any(axis=1))
            labels[at_rest] = places.levels[at_rest] < self._ground
        return labels

    def confidence(self, rows: Array) -> Array:
        """One less the ratio of the distances to the nearest centroid and to the next."""
        scaled = self._scaling(rows[:-1]).astype(np.float32)
        nearest = runner_up = np.full(rows.shape[1], np.inf, np.float32)
        for number, centre in enumerate(self._model.centres.astype(np.float32)):
            squared = ((scaled - centre[:, None]) ** 2).sum(axis=0)
            if number == 0:
                squared = np.maximum(squared - self._model.margin, 0)
            runner_up = np.minimum(runner_up, np.maximum(nearest, squared))
            nearest = np.minimum(nearest, squared)
        return np.nan_to_num(1 - np.sqrt(nearest / runner_up))

    def inflow_range(self, levels: Array) -> tuple[Array, Array]:
        """Bounds, (components, n), on what is subtracted anywhere between (2, n) levels."""
        ends, travel = (
            table.take(levels, 1, mode="clip") for table in (self._by_level, self._travel)
        )
        middle, reach = ends.mean(axis=1), (travel[:, 1] - travel[:, 0]) / 2
        return middle - reach, middle + reach

    @cached_property
    def _travel(self) -> Array:
        """How far each component has gone up and down, from the lowest level to each."""
        return np.abs(np.diff(self._by_level, prepend=self._by_level[:, :1])).cumsum(axis=1)

    def _table(self, rows: Array) -> Array:
        """(n, components) along the frame's axes, from (components, n) along the data's."""
        values = {name: rows[own].T.squeeze() for name, own in self._model.features.rows.items()}
        turned = np.vstack(list(along_frame(values, self._rotations).values()))
        return np.ascontiguousarray(turned.T, np.float32)
