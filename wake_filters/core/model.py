"""A trained model: the case that it was trained on, and the centroids."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .aliases import Array
from .arrays import ArrayChoice
from .farm import Farm
from .features import Features
from .settings import ROBUST
from .survey import Survey

REGION_NAMES = ("background", "high shear", "far wake", "breakdown", "near wake")
BACKGROUND, HIGH_SHEAR, FAR_WAKE, BREAKDOWN, NEAR_WAKE = range(1, 6)


@dataclass(frozen=True, eq=False)
class Scaling:
    """Takes features, in units of the wind speed, to the space in which they are clustered."""

    offsets: Array
    gains: Array

    def __call__(self, features: Array) -> Array:
        return (features - self.offsets[:, None]) * self.gains[:, None]


@dataclass(frozen=True, eq=False)
class Model:
    method: str
    features: Features
    survey: Survey
    scaling: Scaling
    centres: Array
    """(clusters, features), scaled, in label order."""
    names: tuple[str, ...]
    """In label order."""
    margin: float
    """Taken off squared distances to the background, so that gusts stay in it."""
    arrays: ArrayChoice
    trained_on: Mapping[str, Any]

    @property
    def has_regions(self) -> bool:
        """Whether the clusters bear the names of the five physical regions."""
        return self.names == REGION_NAMES

    @property
    def subtracts_inflow(self) -> bool:
        return self.method == ROBUST

    def scaled_k(self, excess: Array, speed: float) -> Array:
        """Added k on the centroids' scale, from the quantities less the inflow's, in rows."""
        gain = self.scaling.gains[self.features.names.index("k")]
        return excess[self.features.rows["k"].start] * (gain / speed**2)

    @cached_property
    def projection(self) -> Farm:
        """The rotors and frame that vectors are projected about."""
        return projection(self.survey, self.method)

    @cached_property
    def centroids(self) -> Array:
        """(clusters, features) in the data's units, at the height of the hubs."""
        inflow = self.survey.inflow
        values = self.centres / self.scaling.gains + self.scaling.offsets
        values = values * inflow.speed**self.features.speed_powers
        if not self.subtracts_inflow:
            return values
        # Around the axis, the inflow's radial and tangential parts average to nothing.
        around = np.array([1.0, 0.0, -1.0, 0.0])
        at_hub = np.repeat(inflow.at_hub[:, None], len(around), axis=1)
        axes = self.projection.frame.axes
        return values + self.features.project(at_hub, axes, around, around[::-1]).mean(axis=1)


def projection(survey: Survey, method: str) -> Farm:
    """Robust follows the wakes; Paper keeps to the axis as typed."""
    if method == ROBUST:
        return survey.farm
    straight = replace(survey.farm, deflections=(0.0,) * len(survey.farm.rotors))
    return straight if survey.from_layout else straight.turned(survey.axis)
