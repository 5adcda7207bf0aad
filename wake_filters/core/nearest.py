"""Gives each site the label of its nearest centroid."""

from __future__ import annotations

import numpy as np

from .aliases import Array
from .geometry import LEVELS, BlockGeometry
from .inflow import Inflow
from .model import Model, Scaling
from .projection import along_frame, rotations
from .threads import product


class NearestCentroid:
    """A model under one inflow, with all that is linear folded into one small matrix."""

    def __init__(self, model: Model, inflow: Inflow) -> None:
        self.inflow = inflow
        self._model = model
        features = model.features
        per_unit = inflow.speed ** -features.speed_powers.astype(float)
        self._scaling = Scaling(model.scaling.offsets / per_unit, model.scaling.gains * per_unit)
        # The nearest centroid c is the one with the highest c.z - c.c / 2.
        weights = model.centres * self._scaling.gains
        bias = -weights @ self._scaling.offsets - (model.centres**2).sum(axis=1) / 2
        bias[0] += model.margin / 2
        self._scores = np.column_stack([weights, bias]).astype(np.float32)
        self._labels = np.arange(1, len(bias) + 1, dtype=np.uint8)[:, None]
        self._rotations = rotations(features, model.projection, np.float32)
        self._main_axis = int(np.abs(inflow.at_hub[:3]).argmax())

        def tables(rows: Array) -> dict[str, Array]:
            return {
                name: np.ascontiguousarray(rows[own].T.squeeze(), np.float32)
                for name, own in features.rows.items()
            }

        subtracts = model.subtracts_inflow
        self._profiles = tables(inflow.at_heights(LEVELS)) if subtracts else {}
        terrain = inflow.terrain if subtracts else None
        self._trends = tables(terrain.fine_trend) if terrain else {}
        self._trend_shares = terrain.trend_share(LEVELS).astype(np.float32) if terrain else LEVELS

    def features(self, values: dict[str, Array], geometry: BlockGeometry, chunk: slice) -> Array:
        """The features less the inflow's, in rows, and a last row of ones."""
        residuals = {name: np.asarray(array, np.float32) for name, array in values.items()}
        levels = geometry.levels[chunk].astype(np.intp)
        for name, profile in self._profiles.items():
            free = profile.take(levels, axis=0, mode="wrap")
            if geometry.pixels is not None:
                trend = self._trends[name].take(geometry.pixels[chunk], axis=0)
                free += (trend.T * self._trend_shares.take(levels)).T
            residuals[name] = np.subtract(residuals[name], free, out=free)
        rows = np.empty((self._scores.shape[1], chunk.stop - chunk.start), np.float32)
        rows[-1] = 1
        cos, sin = geometry.cos_sin(chunk)
        self._model.features.fill(rows, along_frame(residuals, self._rotations), cos, sin)
        return rows

    def label(self, rows: Array, velocity: Array) -> Array:
        """0 where a value is not finite or the fluid is exactly at rest."""
        scores = product(self._scores, rows)
        best = scores.max(axis=0)
        wins = (scores == best).view(np.uint8)
        wins *= self._labels
        labels = wins.max(axis=0)
        labels *= np.isfinite(best)
        if labels.max() > 1 and not velocity[:, self._main_axis].all():
            labels *= velocity.any(axis=1)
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
