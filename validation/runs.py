"""Steps, models and labels, each worked out once for all sections."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

import wake_filters
from wake_filters.cli.series import Series
from wake_filters.core.aliases import Array

from .cases import CASES, agreement

DATA = "WAKE_CLUSTERS_DATA"


@cache
def series(name: str) -> Series:
    return CASES[name].series(Path(os.environ[DATA]))


@cache
def steps(name: str) -> list[Any]:
    twin = next(other for other, case in CASES.items() if case.file == CASES[name].file)
    return list(series(name)) if twin == name else steps(twin)


def train(name: str, step: int = -1, **settings: Any) -> wake_filters.Model:
    return _train(name, step % len(steps(name)), **settings)


@cache
def _train(name: str, step: int, **settings: Any) -> wake_filters.Model:
    return wake_filters.train(steps(name)[step], **{**CASES[name].settings, **settings})


def labels(dataset: Any, model: wake_filters.Model) -> Array:
    return np.array(wake_filters.apply(dataset, model)["WakeCluster"])


def own_labels(name: str, **settings: Any) -> Array:
    """The last step, labelled by a model trained on it."""
    return labels(steps(name)[-1], train(name, **settings))


@cache
def labelled(name: str, **settings: Any) -> list[Any]:
    """Every step, labelled by the last step's model."""
    return [wake_filters.apply(step, train(name, **settings)) for step in steps(name)]


def shares(name: str, places: Array, wanted: Sequence[int], array: str = "WakeCluster") -> Array:
    """For each step, the share of the places that have one of the wanted values."""
    return np.array([np.isin(step[array][places], wanted).mean() for step in labelled(name)])


def pairwise(labellings: Sequence[Array]) -> Array:
    return np.array([agreement(a, b) for a, b in combinations(labellings, 2)])
