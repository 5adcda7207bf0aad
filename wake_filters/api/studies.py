"""The other filters, on VTK or PyVista datasets. The settings are the filters' properties."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ..core.aliases import Vector
from ..core.analysis import Analysis
from ..core.arrays import AUTOMATIC, ArrayChoice
from ..core.errors import SettingError
from ..core.metrics import Metrics
from ..core.settings import Siting
from ..core.statistics import Statistics
from ..datasets.averages import RegionFrequency, Turbulence
from ..datasets.features import Projection
from ..datasets.metrics import MetricsStudy
from ..datasets.mpi import world
from ..datasets.statistics import StatisticsStudy
from .common import as_series, latest_first, like, logged, times_of


def features(
    data: Any,
    *,
    rotor_center: Vector = (0, 0, 0),
    rotor_axis: Vector = (1, 0, 0),
    velocity_array: str = AUTOMATIC,
    tke_array: str = AUTOMATIC,
    stress_order: str = AUTOMATIC,
) -> Any:
    """A copy of one step with Ux, Ur, Ut and the other quantities in cylindrical components."""
    arrays = ArrayChoice(velocity_array, tke_array, stress_order)
    with world().together():
        return like(data, _projection(tuple(rotor_center), tuple(rotor_axis), arrays).project(data))


def analyse(
    data: Any,
    *,
    rotor_center: Vector = (0, 0, 0),
    rotor_axis: Vector = (1, 0, 0),
    up_direction: Vector = (0, 0, 1),
    features: Sequence[str] = (),
    elbow_features: Sequence[str] = (),
    maximum_clusters: int = 15,
    velocity_array: str = AUTOMATIC,
    tke_array: str = AUTOMATIC,
    stress_order: str = AUTOMATIC,
) -> Analysis:
    """Correlations, principal components, loadings and the elbow of one step."""
    siting = Siting(rotor_center, rotor_axis, up=up_direction)
    arrays = ArrayChoice(velocity_array, tke_array, stress_order)
    with world().together():
        projection = Projection(siting, arrays, logged(world()), world())
        return projection.analyse(data, features, elbow_features, maximum_clusters, lambda _: None)


def statistics(
    data: Any,
    *,
    arrays: Sequence[str] = (),
    number_of_bins: int = 64,
    times: Sequence[float] | None = None,
) -> Statistics:
    """Sizes, energies, moments and PDFs by cluster, of one labelled step or a sequence."""
    names = (arrays,) if isinstance(arrays, str) else tuple(arrays)
    return _study(_statistics(names, number_of_bins), *_timed(data, times))


def metrics(data: Any, *, times: Sequence[float] | None = None) -> Metrics:
    """Each rotor's wake in figures, from one labelled step, or a sequence with its times."""
    series = as_series(data)
    if len(series) > 1 and times_of(series, times) is None:
        raise SettingError("A Strouhal number needs real times. Give `times`, one for each step.")
    return _study(_metrics(), *_timed(series, times))


def turbulence(
    data: Sequence[Any], *, times: Sequence[float] | None = None, velocity_array: str = AUTOMATIC
) -> Any:
    """A copy of the last step of a series of instantaneous fields, with their mean and k."""
    series, times = _timed(data, times)
    return _averaged(Turbulence(times, velocity_array, logged(world()), world()), series, times)


def region_frequency(data: Sequence[Any], *, times: Sequence[float] | None = None) -> Any:
    """A copy of the last of some labelled steps, with each cluster's share of the time."""
    series, times = _timed(data, times)
    return _averaged(RegionFrequency(times, logged(world()), world()), series, times)


def _timed(data: Any, times: Sequence[float] | None) -> tuple[Sequence[Any], list[float]]:
    series = as_series(data)
    return series, times_of(series, times) or [float(step) for step in range(len(series))]


def _study(study: Any, series: Sequence[Any], times: Sequence[float]) -> Any:
    with world().together():
        study.restart()
        for step, time in latest_first(series, times):
            study.add(step, time)
        return study.finish()


def _averaged(study: Any, series: Sequence[Any], times: Sequence[float]) -> Any:
    with world().together():
        for step, time in latest_first(series, times):
            study.add(step, time)
        last = series[-1]
        return like(last, study.finish().attach(last))


# Each of these keeps the geometry of its last mesh for the next call.
@lru_cache(maxsize=1)
def _projection(center: Vector, axis: Vector, arrays: ArrayChoice) -> Projection:
    return Projection(Siting(center, axis), arrays, logged(world()), world())


@lru_cache(maxsize=1)
def _statistics(names: tuple[str, ...], bins: int) -> StatisticsStudy:
    return StatisticsStudy(names, bins, ArrayChoice(), logged(world()), world())


@lru_cache(maxsize=1)
def _metrics() -> MetricsStudy:
    return MetricsStudy(ArrayChoice(), logged(world()), world())
