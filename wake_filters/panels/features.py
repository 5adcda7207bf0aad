"""Wake Features and Wake Feature Analysis."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, ClassVar

from ..core.settings import MAX_CLUSTERS
from ..datasets.mpi import world
from ..datasets.tables import fill_table
from . import common
from .base import WakeFilter
from .properties import Property, count
from .registration import wake_filter

_ROTOR = (
    *common.AXIS,
    replace(
        common.DIAMETER,
        tooltip="Not needed. Points within 1e-5 of it from the axis count as on the axis.",
        advanced=True,
    ),
    common.UP,
)


class _AboutAxis(WakeFilter):
    def wants_ghosts(self) -> bool:
        return True

    def prepare(self) -> None:
        from ..datasets.features import Projection

        siting, arrays = common.siting(self.values), common.array_choice(self.values)
        if self.settings_changed:
            self.projection = Projection(siting, arrays, self.say, world())


@wake_filter("Wake Features", common.rotor_handle())
class WakeFeatures(_AboutAxis):
    """Add velocity, vorticity and Reynolds stress in cylindrical components about the axis."""

    properties = (*_ROTOR, *common.ARRAYS)

    def produce(self, inputs: list[Any], outputs: list[Any]) -> None:
        self.projection.project(inputs[0], outputs[0])


@wake_filter("Wake Feature Analysis", common.rotor_handle(), first_table="Suggestion")
class WakeFeatureAnalysis(_AboutAxis):
    """Find which features matter and how many clusters there are, at the current time step."""

    ports: ClassVar[dict[str, str]] = dict.fromkeys(
        (
            "Correlation",
            "Explained Variance",
            "Loadings",
            "Inertia",
            "Velocity Correlation",
            "Suggestion",
        ),
        "vtkTable",
    )
    properties = (
        *_ROTOR,
        *common.ARRAYS,
        count(
            "Maximum Clusters", 15, 3, MAX_CLUSTERS, "The inertia goes from 1 cluster to this many."
        ),
        Property(
            "Features",
            str,
            [],
            "The features to compare. With none, those of the paper's 17 that the data gives.",
            advanced=True,
        ),
        Property(
            "Elbow Features",
            str,
            [],
            "The features that are clustered for the inertia. With none, Ux, Ur, Ut and k.",
            advanced=True,
        ),
    )

    def produce(self, inputs: list[Any], outputs: list[Any]) -> None:
        values = self.values
        analysis = self.projection.analyse(
            inputs[0],
            values["Features"],
            values["ElbowFeatures"],
            values["MaximumClusters"],
            self.progress,
        )
        if world().rank == 0:
            for output, table in zip(outputs, vars(analysis).values()):
                fill_table(output, table)
