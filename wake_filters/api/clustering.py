"""Train and Apply, on VTK or PyVista datasets and on plain arrays."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ..core.aliases import Array, Vector
from ..core.arrays import AUTOMATIC, ArrayChoice
from ..core.errors import ModelError, SettingError
from ..core.features import DEFAULT_FEATURES
from ..core.field import Field
from ..core.labelling import Labeller
from ..core.model import Model
from ..core.model_file import is_reference
from ..core.ranks import Ranks
from ..core.remarks import once
from ..core.settings import ROBUST, Clustering, Settings, Siting
from ..core.training import Trainer
from .common import as_series, latest_first, like, logged, ranks_of, times_of


def train(
    data: Any,
    *,
    rotor_center: Vector = (0, 0, 0),
    rotor_axis: Vector = (1, 0, 0),
    rotor_diameter: float = 0,
    up_direction: Vector = (0, 0, 1),
    inflow_speed: float = 0,
    layout_file: str | os.PathLike[str] = "",
    velocity_array: str = AUTOMATIC,
    tke_array: str = AUTOMATIC,
    stress_order: str = AUTOMATIC,
    number_of_clusters: int = 5,
    method: str = ROBUST,
    features: Sequence[str] = DEFAULT_FEATURES,
    principal_components: int = 0,
    sort_clusters_by: str = "Ux",
    times: Sequence[float] | None = None,
    template: Model | None = None,
) -> Model:
    """Train a model on one time step, or on a sequence of them, which is read one at a time.

    `data` is a VTK or PyVista dataset or a `Field`. The settings are the properties of Train
    Wake Clusters. With a `template`, its centroids are kept and only the rotors, the inflow and
    the scales come from the data: that carries a model to another turbine, with NumPy alone.
    """
    siting = Siting(
        rotor_center, rotor_axis, rotor_diameter, up_direction, inflow_speed, os.fspath(layout_file)
    )
    clustering = Clustering(
        number_of_clusters, method, features, principal_components, sort_clusters_by
    )
    settings = Settings(siting, clustering, ArrayChoice(velocity_array, tke_array, stress_order))
    series = as_series(data)
    steps = latest_first(series, times_of(series, times))
    step, time = next(steps)
    ranks, plain = ranks_of(step), isinstance(step, Field)
    with ranks.together():
        trainer: Any
        if plain:
            trainer = Trainer(settings, len(series), once(logged(ranks)), template)
        else:
            from ..datasets.clustering import Training

            trainer = Training(settings, len(series), logged(ranks), ranks, template)
        trainer.add(step.flow if plain else step, time)
        for step, time in steps:
            trainer.add(step.flow if plain else step, time)
        return trainer.finish()


def apply(
    data: Any,
    model: Model | None = None,
    *,
    velocity_array: str = AUTOMATIC,
    tke_array: str = AUTOMATIC,
    stress_order: str = AUTOMATIC,
    output_components: bool = False,
    compute_confidence: bool = False,
    out: Array | None = None,
) -> Any:
    """Label one time step. Geometry is kept from one call to the next.

    A dataset gives a copy with the new arrays, and may carry the model in its field data. A
    `Field` gives a dict of arrays; its labels can be written straight into `out`, an (n,) array
    of any integer type.
    """
    ranks = ranks_of(data)
    with ranks.together():
        if model is None and not isinstance(data, Field):
            from ..datasets.field_data import stored_model

            model = stored_model(as_series(data)[0], ranks)
        if not isinstance(model, Model) or is_reference(model):
            raise ModelError(
                "There is no model for this data's rotor. Give one from `train` or `load_model`; "
                "the reference model goes through `train(data, template=...)` first."
            )
        if isinstance(data, Field):
            _require_labels(out, data.count)
            outputs = _labeller(model, ranks).label(
                data.flow, output_components, compute_confidence, out
            )
            return outputs[0] if outputs else {}
        if out is not None:
            raise SettingError("`out` is for a Field. A dataset's labels are on the copy returned.")
        application = _application(
            model, ArrayChoice(velocity_array, tke_array, stress_order), ranks
        )
        return like(data, application.label(data, None, output_components, compute_confidence))


@lru_cache(maxsize=2)
def _labeller(model: Model, ranks: Ranks) -> Labeller:
    return Labeller(model, logged(ranks))


@lru_cache(maxsize=2)
def _application(model: Model, arrays: ArrayChoice, ranks: Ranks) -> Any:
    from ..datasets.clustering import Application

    return Application(model, arrays, logged(ranks), ranks)


def _require_labels(out: Array | None, count: int) -> None:
    fits = isinstance(out, np.ndarray) and out.shape == (count,) and out.dtype.kind in "iu"
    if out is not None and not (fits and out.flags.writeable):
        raise SettingError(f"`out` must be a writeable NumPy array of {count} integers.")
