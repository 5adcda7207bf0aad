"""What the public functions share."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from typing import Any

from ..core.aliases import Say
from ..core.errors import DataError, SettingError
from ..core.field import Field
from ..core.ranks import Ranks
from ..core.remarks import Info

_log = logging.getLogger("wake_filters")


def say(remark: str) -> None:
    _log.log(logging.INFO if isinstance(remark, Info) else logging.WARNING, "%s", remark)


def logged(ranks: Ranks) -> Say:
    """Only the first rank speaks."""
    return say if ranks.rank == 0 else lambda remark: None


def ranks_of(data: Any) -> Ranks:
    if isinstance(data, Field):
        return data.flow.mesh.ranks
    from ..datasets.mpi import world

    return world()


def as_series(data: Any) -> Sequence[Any]:
    """A series as it is; a single step as a series of one."""
    if isinstance(data, Field) or hasattr(data, "IsA"):
        return [data]
    if not isinstance(data, Sequence) or isinstance(data, (str, bytes)) or not len(data):
        raise DataError(
            f"The data is a {type(data).__name__}, or is empty. Give a VTK or PyVista dataset, "
            "a wake_filters.Field, or a sequence of them."
        )
    return data


def times_of(series: Sequence[Any], times: Sequence[float] | None) -> list[float] | None:
    """The given times, or else the series' own, if it has a `times` attribute."""
    found = getattr(series, "times", None) if times is None else times
    if found is None:
        return None
    if not len(found) == len(set(found)) == len(series):
        raise SettingError(f"There are {len(series)} steps. Give as many times, all different.")
    return [float(time) for time in found]


def latest_first(series: Sequence[Any], times: Sequence[float] | None) -> Iterator[tuple[Any, Any]]:
    """Each step with its time, read one at a time, from the most developed flow backwards."""
    for number in reversed(range(len(series))):
        yield series[number], None if times is None else times[number]


def like(original: Any, result: Any) -> Any:
    """PyVista for PyVista."""
    if not type(original).__module__.startswith("pyvista"):
        return result
    import pyvista

    return pyvista.wrap(result)
