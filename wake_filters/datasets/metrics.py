"""Wake Metrics on VTK data objects."""

from __future__ import annotations

from typing import Any

from ..core.aliases import Say
from ..core.arrays import ArrayChoice
from ..core.errors import DataError, ModelError
from ..core.metrics import Metrics, MetricsSum
from ..core.model import Model
from ..core.ranks import Ranks
from .labelled import LabelledReader


class MetricsStudy:
    """Takes one labelled step after another."""

    def __init__(self, arrays: ArrayChoice, say: Say, ranks: Ranks) -> None:
        self._reader = LabelledReader(arrays, say, ranks)
        self._model: Model | None = None
        self._sum: MetricsSum | None = None
        self._steps = 0

    def restart(self) -> None:
        """Forget the steps so far, but keep what was worked out from the mesh."""
        self._steps = 0
        if self._sum is not None:
            self._sum.restart()

    def add(self, data: Any, time: float | None = None) -> None:
        opened = self._reader.open(data)
        model = opened.model
        if model is None:
            raise ModelError(
                "The input has lost the model, which says where the rotors are. Put Wake Metrics "
                "straight after Apply Wake Clusters."
            )
        scene = self._reader.read(opened, model.features.quantities)
        if self._sum is None or model is not self._model:
            if self._steps:
                raise ModelError("The steps were labelled by different models. Apply one to all.")
            self._model, self._sum = model, MetricsSum(model)
        labels, _ = self._reader.labels(scene, model)
        self._sum.add(self._reader.labelled(scene, labels), time or 0.0)
        self._steps += 1

    def finish(self) -> Metrics:
        if self._sum is None or not self._steps:
            raise DataError("There is no time step to measure. Give at least one.")
        return self._sum.result()
