"""Wake Turbulence and Wake Region Frequency."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from ..core.errors import DataError
from ..datasets.mpi import world
from . import common
from .base import Study, WakeFilter
from .properties import Property
from .registration import wake_filter

_WINDOW = (
    Property(
        "Start Time", float, 0, "Earlier steps, such as the spin-up, are left out. 0: none is."
    ),
    Property("End Time", float, 0, "Later steps are left out. 0: none is."),
)


class _Average(WakeFilter):
    """Goes through the series once, and adds the outcome to whichever step is shown."""

    def new_study(self, times: Sequence[float]) -> Study:
        raise NotImplementedError

    def prepare(self) -> tuple[Study, Sequence[float | None]]:
        start, end = self.values["StartTime"] or -math.inf, self.values["EndTime"] or math.inf
        times = [time for time in self.times if start <= time <= end]
        if len(times) < 2:
            raise DataError(
                f"An average needs two time steps or more, and {len(times)} of the input's "
                f"{len(self.times)} lie from StartTime to EndTime. Open the whole series, and "
                "check those times."
            )
        return self.new_study(times), common.latest_first(times)

    def produce(self, inputs: list[Any], outputs: list[Any]) -> None:
        self.result.attach(inputs[0], outputs[0])


@wake_filter("Wake Turbulence")
class WakeTurbulence(_Average):
    """Work out the mean velocity and k from a series of instantaneous fields."""

    input_help = "A time series with an instantaneous velocity, on a mesh that stays still."
    properties = (common.VELOCITY, *_WINDOW)

    def new_study(self, times: Sequence[float]) -> Study:
        from ..datasets.averages import Turbulence

        return Turbulence(times, self.values["VelocityArray"], self.say, world())


@wake_filter("Wake Region Frequency")
class WakeRegionFrequency(_Average):
    """Give the share of the time that each cell spends in each region."""

    input_help = "The output of Train or Apply Wake Clusters, on a mesh that stays still."
    properties = _WINDOW

    def new_study(self, times: Sequence[float]) -> Study:
        from ..datasets.averages import RegionFrequency

        return RegionFrequency(times, self.say, world())
