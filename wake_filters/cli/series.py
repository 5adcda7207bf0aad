"""A time series on disk, read one step at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Callable

from ..core.settings import training_steps


@dataclass(frozen=True)
class Series(Sequence[Any]):
    """Steps in order of time. Each is read anew whenever it is asked for."""

    readers: Sequence[Callable[[], Any]]
    times: Sequence[float]
    timed: bool
    """False if the files state no times, so that `times` only counts the steps."""
    files: Sequence[Path]

    def __len__(self) -> int:
        return len(self.readers)

    def __getitem__(self, number: Any) -> Any:
        return self.readers[number]()

    def nearest(self, wanted: Sequence[float]) -> Series:
        """The steps nearest to the wanted times; with none, the last step."""
        times = training_steps(wanted, self.times)
        readers = dict(zip(self.times, self.readers))
        return replace(self, readers=[readers[time] for time in times], times=times)

    def watched(self, advance: Callable[[], object]) -> Series:
        """The same steps, calling `advance` after each is read."""

        def read(reader: Callable[[], Any]) -> Any:
            step = reader()
            advance()
            return step

        return replace(self, readers=[partial(read, reader) for reader in self.readers])
