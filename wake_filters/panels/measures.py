"""Wake Cluster Statistics and Wake Metrics."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from vtkmodules.vtkCommonDataModel import vtkDataObject

from ..core.statistics import MAX_BINS
from ..datasets.mpi import world
from ..datasets.tables import fill_lines, fill_table
from . import common
from .base import Study, WakeFilter
from .properties import Property, count
from .registration import wake_filter


class _Measure(WakeFilter):
    """Measures the current step, or the whole series once. The first rank holds the results."""

    input_help = "The output of Train or Apply Wake Clusters."

    def new_study(self) -> Any:
        raise NotImplementedError

    def prepare(self) -> tuple[Study, Sequence[float | None]] | None:
        if self.settings_changed:
            self._measure = self.new_study()
        self._measure.restart()
        if self.values["OverAllTimes"]:
            return self._measure, common.latest_first(self.times)
        return None

    def produce(self, inputs: list[Any], outputs: list[Any]) -> None:
        result = self.result
        if result is None:
            self._measure.restart()
            self._measure.add(
                inputs[0], inputs[0].GetInformation().Get(vtkDataObject.DATA_TIME_STEP())
            )
            result = self._measure.finish()
        if world().rank == 0:
            for output, found in zip(outputs, vars(result).values()):
                (fill_table if output.IsA("vtkTable") else fill_lines)(output, found)


@wake_filter("Wake Cluster Statistics", first_table="Clusters")
class WakeClusterStatistics(_Measure):
    """Give each cluster's size and energy, and the mean, spread and PDF of any array in it."""

    ports: ClassVar[dict[str, str]] = dict.fromkeys(("Clusters", "PDFs", "History"), "vtkTable")
    properties = (
        Property(
            "Arrays",
            str,
            [],
            "The data's arrays, or features such as Ur and Rxx. With none, Ux, Ur, Ut and k.",
        ),
        common.OVER_ALL_TIMES,
        count("Number Of Bins", 64, 2, MAX_BINS, "The number of bins in each PDF.", advanced=True),
        *common.ARRAYS,
    )

    def wants_ghosts(self) -> bool:
        from ..datasets.gradients import may_derive

        return may_derive(self.values["Arrays"])

    def new_study(self) -> Study:
        from ..datasets.statistics import StatisticsStudy

        values, arrays = self.values, common.array_choice(self.values)
        return StatisticsStudy(values["Arrays"], values["NumberOfBins"], arrays, self.say, world())


@wake_filter("Wake Metrics", first_table="Rotors")
class WakeMetrics(_Measure):
    """Give each rotor's near-wake length and meander, and its wake by downstream station."""

    ports: ClassVar[dict[str, str]] = {
        "Rotors": "vtkTable",
        "Stations": "vtkTable",
        "Center Lines": "vtkPolyData",
        "History": "vtkTable",
    }
    properties = (common.OVER_ALL_TIMES, *common.ARRAYS)

    def new_study(self) -> Study:
        from ..datasets.metrics import MetricsStudy

        return MetricsStudy(common.array_choice(self.values), self.say, world())
