"""Train Wake Clusters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..core.features import DEFAULT_FEATURES, KNOWN_FEATURES, MAX_FEATURES
from ..core.settings import (
    MAX_CLUSTERS,
    METHODS,
    PAPER,
    SORT_KEYS,
    Clustering,
    Settings,
    training_steps,
)
from ..datasets.mpi import world
from . import common
from .base import Study, WakeFilter
from .properties import Property, choice, count
from .registration import wake_filter

if TYPE_CHECKING:
    from ..datasets.clustering import Application

_METHOD = choice(
    "Method",
    METHODS,
    "Robust subtracts the inflow, weights by space and starts from the regions' signatures. "
    "Paper is the published recipe: min-max scaling of every cell.",
)


@wake_filter("Train Wake Clusters", common.rotor_handle())
class TrainWakeClusters(WakeFilter):
    """Split a wind-turbine wake into its regions, and store the model as field data."""

    properties = (
        *common.SITING,
        *common.ARRAYS,
        count("Number Of Clusters", 5, 2, MAX_CLUSTERS, "Five clusters get the regions' names."),
        _METHOD,
        Property(
            "Training Times",
            float,
            [],
            "Times whose samples are pooled. With none, the last step.",
            advanced=True,
        ),
        Property(
            "Features",
            str,
            list(DEFAULT_FEATURES),
            f"What to cluster: any of {', '.join(KNOWN_FEATURES)}, or a scalar array's name. Uy "
            "and Uz are the Cartesian components across the axis.",
            advanced=True,
        ),
        count(
            "Principal Components",
            0,
            0,
            MAX_FEATURES,
            "Cluster on this many leading principal components. 0: on the features themselves.",
            advanced=True,
        ),
        choice(
            "Sort Clusters By", SORT_KEYS, "Label by falling Ux, or by rising k.", advanced=True
        ).shown_if(_METHOD.equals(PAPER)),
        *common.EXTRA_OUTPUTS,
    )

    def __init__(self) -> None:
        super().__init__()
        self._application: Application | None = None

    def watched(self) -> object:
        return common.file_stamp(self.values["LayoutFile"])

    def wants_ghosts(self) -> bool:
        from ..datasets.gradients import may_derive

        return may_derive(self.values["Features"])

    def prepare(self) -> tuple[Study, Sequence[float | None]]:
        from ..datasets.clustering import Training

        values = self.values
        clustering = Clustering(
            values["NumberOfClusters"],
            values["Method"],
            values["Features"],
            values["PrincipalComponents"],
            values["SortClustersBy"],
        )
        settings = Settings(common.siting(values), clustering, common.array_choice(values))
        times = common.latest_first(training_steps(values["TrainingTimes"], self.times))
        return Training(settings, len(times), self.say, world()), times

    def produce(self, inputs: list[Any], outputs: list[Any]) -> None:
        from ..datasets.clustering import Application

        if self._application is None or self._application.model is not self.result:
            self._application = Application(self.result, self.result.arrays, self.say, world())
        components, confidence = self.values["OutputComponents"], self.values["ComputeConfidence"]
        self._application.label(inputs[0], outputs[0], components, confidence)
