"""Goes through the data once, and keeps what the page shows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Callable, Protocol

import numpy as np

from ..api.clustering import apply, train
from ..api.common import say
from ..api.studies import analyse
from ..core.analysis import Analysis
from ..core.arrays import ArrayChoice
from ..core.errors import WakeError
from ..core.features import PAPER_FEATURES, Features
from ..core.labelling import LABELS
from ..core.metrics import Metrics
from ..core.model import BACKGROUND, Model
from ..core.ranks import ALONE
from ..core.statistics import Statistics
from ..datasets.blocks import leaves, shallow_copy
from ..datasets.gradients import with_derived
from ..datasets.metrics import MetricsStudy
from ..datasets.reader import Reader
from ..datasets.statistics import StatisticsStudy
from .remarks import recorded
from .snapshots import Camera, Snapshot

GRID_QUANTITIES = ("nut", "Q")
"""Those of the paper's Fig. 17, which hang on the mesh."""
CARTESIAN = {"Ur": "Uy", "Ut": "Uz"}

_SERIES_BINS = 64
_NO_TIMES = "the files state no times, which a Strouhal number needs (--time-step)"


class Steps(Protocol):
    @property
    def times(self) -> Sequence[float]: ...

    @property
    def timed(self) -> bool:
        """False if `times` only counts the steps."""

    def __getitem__(self, number: int) -> Any: ...


@dataclass(frozen=True, eq=False)
class Study:
    """A text in place of a result says why the data cannot give it."""

    model: Model
    times: Sequence[float]
    timed: bool
    trained: Snapshot
    """The latest of the training steps."""
    instants: Sequence[Snapshot]
    """The first, middle and last step."""
    cartesian: Snapshot | str
    analysis: Analysis | str
    statistics: Statistics
    metrics: Metrics
    remarks: Sequence[str]


def study(
    series: Steps, training: Steps, settings: Mapping[str, Any], advance: Callable[[], object]
) -> Study:
    """Train with the API's `settings`, and measure every step, calling `advance` after each."""
    with recorded(pass_on=True) as remarks:
        camera, latest, trained_at = Camera(), training[-1], training.times[-1]
        pool = training if len(training.times) > 1 else [latest]
        model = train(pool, times=training.times, **settings)
        labelled, extras = _with_grid_quantities(apply(latest, model), model)
        arrays = list(dict.fromkeys([*model.features.names, *extras]))
        trained = camera.take(labelled, trained_at, model, arrays)

        statistics = StatisticsStudy(model.features.names, _SERIES_BINS, ArrayChoice(), say, ALONE)
        metrics, instants = MetricsStudy(ArrayChoice(), say, ALONE), []
        last = len(series.times) - 1
        for number, time in reversed(list(enumerate(series.times))):
            step = labelled if time == trained_at else apply(series[number], model)
            if time == trained_at or _has_wake(step):
                statistics.add(step, time)
                metrics.add(step, time)
                if number in (0, last // 2, last):
                    instants.append(
                        trained if time == trained_at else camera.take(step, time, model, ())
                    )
            else:
                say("Time steps that have no wake are left out of the report.")
            advance()

    # Remarks on these side studies would read as if they were about the model.
    with recorded(pass_on=False):
        analysis = _analysis(labelled, model)
        cartesian = _cartesian(pool, latest, trained, settings, camera)
    return Study(
        model=model,
        times=series.times,
        timed=series.timed,
        trained=trained,
        instants=instants[::-1],
        cartesian=cartesian,
        analysis=analysis,
        statistics=statistics.finish(),
        metrics=metrics.finish() if series.timed or not last else _untimed(metrics.finish()),
        remarks=remarks,
    )


def _with_grid_quantities(labelled: Any, model: Model) -> tuple[Any, list[str]]:
    """A copy with the gradients worked out once, and which arrays of Figs 14 and 17 it has."""
    copy, reader = shallow_copy(labelled), Reader(model.arrays, say, ALONE)
    inventory = with_derived(copy, Features(PAPER_FEATURES).quantities, reader)
    return copy, ["Ux", *(n for n in ("k", *GRID_QUANTITIES) if reader.find(inventory, n))]


def _has_wake(labelled: Any) -> bool:
    return any(
        attributes.GetArray(LABELS).GetRange()[1] > BACKGROUND
        for leaf in leaves(labelled)
        for attributes in (leaf.GetCellData(), leaf.GetPointData())
        if attributes.HasArray(LABELS)
    )


def _analysis(step: Any, model: Model) -> Analysis | str:
    farm, arrays = model.projection, model.arrays
    try:
        return analyse(
            step,
            rotor_center=farm.rotors[int(np.argmax(farm.running))].center,
            rotor_axis=tuple(farm.frame.downstream),
            up_direction=tuple(farm.frame.up),
            elbow_features=model.features.names,
            velocity_array=arrays.velocity,
            tke_array=arrays.tke,
            stress_order=arrays.stress_order,
        )
    except WakeError as error:
        return str(error)


def _cartesian(
    pool: Any, latest: Any, trained: Snapshot, settings: Mapping[str, Any], camera: Camera
) -> Snapshot | str:
    names = trained.model.features.names
    if not CARTESIAN.keys() & set(names):
        return "The model has neither Ur nor Ut, so there is no cylindrical frame to compare."
    try:
        model = train(pool, **{**settings, "features": [CARTESIAN.get(n, n) for n in names]})
        return camera.take(apply(latest, model), trained.time, model, list(CARTESIAN.values()))
    except WakeError as error:
        return f"Training on Cartesian components failed. {error}"


def _untimed(metrics: Metrics) -> Metrics:
    """Step numbers give no frequency."""
    rotors, stations = (
        {
            **table,
            "strouhal": np.full_like(table["strouhal"], np.nan),
            "reason": [_without_strouhal(reasons) for reasons in table["reason"]],
        }
        for table in (metrics.rotors, metrics.stations)
    )
    return replace(metrics, rotors=rotors, stations=stations)


def _without_strouhal(reasons: str) -> str:
    others = [reason for reason in reasons.split("; ") if reason and "Strouhal" not in reason]
    return "; ".join([*others, _NO_TIMES])
