"""Labels and measures each step of a running solver, and never stops it."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any, Callable

import numpy as np

from ..core.aliases import Table
from ..core.errors import WakeError
from ..core.meander import meander
from ..core.remarks import once
from ..core.settings import Settings
from ..datasets.clustering import Application
from ..datasets.metrics import MetricsStudy
from ..datasets.mpi import world
from ..datasets.statistics import StatisticsStudy
from .journal import Journal
from .model_source import ModelSource

MODEL_FILE = "model.wakemodel"
_BINS = 2
"""The fewest: the PDFs are not recorded."""
_MEANDER_COLUMNS = ("meander_station", "meander_amplitude", "strouhal")
_MEANDER_REASON = meander(np.zeros(1), np.zeros(1)).reason


class Recorder:
    """Keeps the model, statistics.csv, metrics.csv and stations.csv in `folder`.

    The model is the one in `folder`, or else `model_file`, or else it is trained with `settings`
    on the first step from `spin_up_time` on that has a wake. All ranks call `step` together.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        settings: Settings,
        spin_up_time: float = 0.0,
        model_file: str | os.PathLike[str] = "",
    ) -> None:
        self.folder = Path(folder).resolve()
        self._ranks = ranks = world()
        self.say = say = once(self._print)
        self._arrays = arrays = settings.arrays
        self._source = ModelSource(
            self.folder / MODEL_FILE, os.fspath(model_file), settings, spin_up_time, say, ranks
        )
        self._faults: set[str] = set()
        self._application: Application | None = None
        self._statistics = StatisticsStudy((), _BINS, arrays, say, ranks)
        self._metrics = MetricsStudy(arrays, say, ranks)
        self._journals = [
            Journal(self.folder / f"{name}.csv") for name in ("statistics", "metrics", "stations")
        ]

    def step(self, data: Any, time: float) -> Any:
        """A labelled copy of a VTK dataset; None during the spin-up, or if labelling fails."""
        labelled = self._attempt(lambda: self._label(data, time), time, "labelled")
        if labelled is not None:
            self._attempt(lambda: self._record(labelled, time), time, "recorded")
        return labelled

    def _label(self, data: Any, time: float) -> Any:
        model = self._source.model(data, time)
        if model is None:
            return None
        if self._application is None or self._application.model is not model:
            self._application = Application(model, self._arrays, self.say, self._ranks)
        return self._application.label(data)

    def _record(self, labelled: Any, time: float) -> None:
        for study in (self._statistics, self._metrics):
            study.restart()
            study.add(labelled, time)
        statistics, metrics = self._statistics.finish(), self._metrics.finish()
        if self._ranks.rank == 0:
            tables = statistics.clusters, *map(_less_meander, (metrics.rotors, metrics.stations))
            for journal, table in zip(self._journals, tables):
                journal.add(time, table)

    def _attempt(self, work: Callable[[], Any], time: float, done: str) -> Any:
        """What `work` gives; or None on every rank, if it fails on any."""
        try:
            with self._ranks.together():
                return work()
        except Exception as error:
            fault = str(error) if isinstance(error, (WakeError, OSError)) else repr(error)
            if fault not in self._faults:
                self._faults.add(fault)
                self._print(f"Time {time:g} is not {done}, nor is any with this fault: {fault}")
            return None

    def _print(self, remark: str) -> None:
        if self._ranks.rank == 0:
            # Catalyst discards what is written to sys.stdout and sys.stderr.
            print(f"Wake Clusters: {remark}", file=sys.__stderr__, flush=True)


def _less_meander(table: Table) -> Table:
    """One step alone has no meander."""
    kept = {name: column for name, column in table.items() if name not in _MEANDER_COLUMNS}
    reasons = [reason.replace(_MEANDER_REASON, "").strip("; ") for reason in table["reason"]]
    return {**kept, "reason": reasons}
