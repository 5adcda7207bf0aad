"""Opens simulation files through PyVista."""

from __future__ import annotations

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pyvista as pv

from ..core.errors import DataError, SettingError, WakeError
from ..core.settings import LARGEST_NUMBER
from ..datasets.blocks import leaves, shallow_copy
from .series import Series
from .vtk_errors import vtk_errors_caught


def open_series(*paths: Path, time_step: float | None = None) -> Series:
    """A .pvd, a .series, any one file that PyVista reads, or one file for each step."""
    series = _open(paths)
    if time_step is None:
        return series
    if series.timed:
        raise SettingError(f"{paths[0]} states its own times. Leave out --time-step.")
    if not 0 < time_step < LARGEST_NUMBER:
        raise SettingError(f"--time-step is {time_step:g}. Set it to a positive number.")
    return replace(series, times=[number * time_step for number in series.times], timed=True)


def _open(paths: Sequence[Path]) -> Series:
    for path in paths:
        _require_file(path)
    if len(paths) > 1:
        files = sorted(set(paths), key=_natural_order)
        steps = [partial(_read, file) for file in files]
        return Series(steps, [float(number) for number in range(len(files))], False, files)
    (path,) = paths
    with _reading(path):
        if path.suffix == ".series":
            entries = json.loads(path.read_bytes())["files"]
            return _listed(path, ((entry["time"], entry["name"]) for entry in entries))
        reader = _reader(path)
        if isinstance(reader, pv.PVDReader):
            return _listed(path, ((entry.time, entry.path) for entry in reader.datasets))
        times = sorted(getattr(reader, "time_values", ()))
    if not times:
        return Series([partial(_read, path)], [0.0], False, paths)
    return Series([partial(_read_time, path, reader, time) for time in times], times, True, paths)


def _listed(index: Path, entries: Iterable[tuple[float, str]]) -> Series:
    parts = defaultdict(list)
    for time, name in entries:
        parts[float(time)].append(index.parent / name)
    if not parts or not all(map(math.isfinite, parts)):
        raise DataError(f"{index} lists no time step, or one without a time. Export it again.")
    times, files = sorted(parts), [file for own in parts.values() for file in own]
    for file in files:
        _require_file(file)
    return Series([partial(_read, *parts[time]) for time in times], times, True, [index, *files])


def _reader(path: Path) -> Any:
    reader = pv.get_reader(path)
    if isinstance(reader, pv.POpenFOAMReader):
        reader.cell_to_point_creation = False
        _choose_foam_times(reader, path.parent)
    return reader


def _choose_foam_times(reader: Any, case: Path) -> None:
    """The solved steps, from the processors' folders if none has been reconstructed."""
    if not any(reader.time_values) and (case / "processor0").is_dir():
        reader.case_type = "decomposed"
        reader.reader.UpdateInformation()
    reader.skip_zero_time = any(reader.time_values)


def _read(*parts: Path) -> Any:
    blocks = []
    for path in parts:
        with _reading(path):
            reader = _reader(path)
            if len(getattr(reader, "time_values", ())) > 1:
                raise DataError(f"{path} is itself a time series. Give it alone.")
            blocks.append(reader.read())
    return _filled(blocks[0] if len(blocks) == 1 else pv.MultiBlock(blocks), parts[0])


def _read_time(path: Path, reader: Any, time: float) -> Any:
    with _reading(path):
        reader.set_active_time_value(time)
        # The reader fills the same blocks again at the next step.
        return _filled(pv.wrap(shallow_copy(reader.read())), path)


def _filled(data: Any, path: Path) -> Any:
    if not leaves(data):
        raise DataError(f"{path} holds no mesh. Check that it is whole, or export it again.")
    return data


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with vtk_errors_caught() as errors:
            yield
        if errors:
            raise RuntimeError(errors[0])
    except WakeError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, SyntaxError, RuntimeError) as error:
        # PyVista's readers have no error class of their own.
        raise DataError(
            f"{path} cannot be read ({error}). Give a whole, undamaged file of a kind that VTK "
            "reads, such as .pvd, .vtu or .foam."
        ) from None


def _require_file(path: Path) -> None:
    if not path.is_file():
        raise DataError(f"{path} is not a file. Check its name; for OpenFOAM, give the .foam file.")


def _natural_order(path: Path) -> list[Any]:
    """Puts step_9 before step_10, and the folder 0.25 before 0.5."""
    pieces = re.split(r"(\d+(?:\.\d+)?)", str(path))
    return [float(piece) if odd % 2 else piece for odd, piece in enumerate(pieces)]
