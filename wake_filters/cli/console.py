"""Remarks and progress, on stderr."""

from __future__ import annotations

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Callable

_log = logging.getLogger("wake_filters")


class _AboveTheBar(logging.Handler):
    def __init__(self) -> None:
        from tqdm import tqdm

        from ..core.remarks import once

        super().__init__()
        self._say = once(lambda remark: tqdm.write(remark, file=sys.stderr))

    def emit(self, record: logging.LogRecord) -> None:
        self._say(("Warning: " if record.levelno > logging.INFO else "") + record.getMessage())


@contextmanager
def console(quiet: bool, task: str) -> Iterator[Callable[[int], Any]]:
    """Print remarks during the block. It gets a function that opens a bar for so many steps."""
    from tqdm import tqdm

    from .vtk_errors import vtk_errors_caught

    handler, level, bars = _AboveTheBar(), _log.level, []

    def progress(steps: int) -> Any:
        bars.append(tqdm(desc=task, total=steps, unit="step", disable=quiet))
        return bars[-1]

    handler.setLevel(logging.WARNING if quiet else logging.INFO)
    _log.addHandler(handler)
    _log.setLevel(logging.INFO)
    try:
        with vtk_errors_caught() as errors:
            yield progress
        if errors:
            _log.warning(
                "VTK could not handle some cells (%s), so what is derived there, such as Q, may "
                "be wrong.",
                errors[0],
            )
    finally:
        for bar in bars:
            bar.close()
        _log.removeHandler(handler)
        _log.setLevel(level)
