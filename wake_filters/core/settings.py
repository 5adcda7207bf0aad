"""What the user asks for, checked before any work is done. Messages use the filters' names."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np

from .aliases import Array, Vector
from .arrays import ArrayChoice
from .errors import LayoutError, SettingError
from .features import DEFAULT_FEATURES, KNOWN_FEATURES, MAX_FEATURES, Features
from .frame import unit
from .layouts import read_layout
from .rotor import Layout, Rotor

ROBUST, PAPER = METHODS = ("Robust", "Paper")
SORT_KEYS = ("Ux", "k")
MAX_CLUSTERS = 32
LARGEST_NUMBER = 1e15


@dataclass(frozen=True)
class Siting:
    """Where the rotors stand: one, given here, or a farm, from a layout file."""

    center: Vector = (0.0, 0.0, 0.0)
    axis: Vector = (1.0, 0.0, 0.0)
    diameter: float = 0.0
    """0 has it estimated from the wake."""
    up: Vector = (0.0, 0.0, 1.0)
    inflow_speed: float = 0.0
    """0 has it measured."""
    layout_file: str = ""
    layout: Layout | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        _require_vector("RotorCenter", self.center)
        # A zero axis is refused later, when the message can say which way the wind goes.
        _require_vector("RotorAxis", self.axis)
        if not _require_vector("UpDirection", self.up).any():
            raise SettingError("UpDirection is zero. Set it to the vertical, such as 0 0 1.")
        _require_size("RotorDiameter", self.diameter, "estimate it")
        _require_size("InflowSpeed", self.inflow_speed, "measure it")
        if self.layout_file:
            object.__setattr__(self, "layout", read_layout(self.layout_file))
            self._require_rotors_apart()

    @property
    def rotors(self) -> tuple[Rotor, ...]:
        x, y, z = map(float, self.center)
        return self.layout.rotors if self.layout else (Rotor((x, y, z), float(self.diameter)),)

    def _require_rotors_apart(self) -> None:
        """Wakes are told apart in plan view."""
        up, plan = unit(self.up), np.array([rotor.center for rotor in self.rotors])
        plan -= np.outer(plan @ up, up)
        for number, rotor in enumerate(self.rotors):
            gaps = np.linalg.norm(plan[:number] - plan[number], axis=1)
            if (gaps < rotor.diameter / 2).any():
                raise LayoutError(
                    f"Rotors {gaps.argmin() + 1} and {number + 1} of {self.layout_file} stand "
                    "less than half a diameter apart, seen from above. Give positions and "
                    "diameters in the same unit, and check UpDirection."
                )


@dataclass(frozen=True)
class Clustering:
    """What to cluster, and how."""

    clusters: int = 5
    method: str = ROBUST
    features: Sequence[str] = DEFAULT_FEATURES
    principal_components: int = 0
    """Cluster on this many leading principal components of the features; 0 on the features."""
    sort_by: str = "Ux"
    """The order of the Paper method's labels: by falling Ux, or by rising k."""

    def __post_init__(self) -> None:
        require_count("NumberOfClusters", self.clusters, 2, MAX_CLUSTERS)
        require_choice("Method", self.method, METHODS)
        require_choice("SortClustersBy", self.sort_by, SORT_KEYS)
        object.__setattr__(self, "features", chosen_features(self.features).names)
        require_count("PrincipalComponents", self.principal_components, 0, len(self.features))


@dataclass(frozen=True)
class Settings:
    siting: Siting = field(default_factory=Siting)
    clustering: Clustering = field(default_factory=Clustering)
    arrays: ArrayChoice = field(default_factory=ArrayChoice)


def chosen_features(names: Sequence[str] | str) -> Features:
    """Features from a list of names, or from one text with commas between them."""
    typed = [part.strip() for part in (names.split(",") if isinstance(names, str) else names)]
    chosen = tuple(dict.fromkeys(name for name in typed if name))
    if not 1 <= len(chosen) <= MAX_FEATURES:
        raise SettingError(
            f"Features has {len(chosen)} names. Give 1 to {MAX_FEATURES}, from "
            f"{', '.join(KNOWN_FEATURES)} and the data's scalar arrays."
        )
    return Features(chosen)


def require_count(name: str, value: Any, least: int, most: int) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise SettingError(f"{name} is {value!r}. Set it to a whole number from {least} to {most}.")


def require_choice(name: str, value: Any, choices: Sequence[str]) -> None:
    if value not in choices:
        raise SettingError(f"{name} is {value!r}. Set it to {' or '.join(choices)}.")


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and math.fabs(value) < LARGEST_NUMBER


def _require_vector(name: str, value: Any) -> Array:
    if not hasattr(value, "__len__") or len(value) != 3 or not all(map(_is_number, value)):
        raise SettingError(f"{name} is {value!r}. Set it to three finite numbers.")
    return np.array(value, float)


def _require_size(name: str, value: Any, zero_means: str) -> None:
    if not _is_number(value) or value < 0 or 0 < value < 1 / LARGEST_NUMBER:
        raise SettingError(
            f"{name} is {value!r}. Set it to a positive number, or to 0 to {zero_means}."
        )


def training_steps(wanted: Sequence[float], times: Sequence[float]) -> list[float]:
    """The rising `times` nearest to the wanted ones; with none wanted, the last."""
    if len(times) < 2 or not len(wanted):
        return list(times[-1:])
    slack = (times[-1] - times[0]) / (len(times) - 1)
    for time in wanted:
        if not times[0] - slack <= time <= times[-1] + slack:
            raise SettingError(
                f"TrainingTimes has {time:g}, outside the series. Give times, not step numbers, "
                f"from {times[0]:g} to {times[-1]:g}."
            )
    return sorted({min(times, key=lambda step: abs(step - time)) for time in wanted})
