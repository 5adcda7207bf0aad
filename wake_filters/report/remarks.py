"""The API's remarks, kept for the page."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def recorded(pass_on: bool) -> Iterator[list[str]]:
    """The remarks made during the block, each once. The log gets them only if they `pass_on`."""
    log = logging.getLogger("wake_filters")
    remarks: list[str] = []

    def record(entry: logging.LogRecord) -> bool:
        if entry.getMessage() not in remarks:
            remarks.append(entry.getMessage())
        return pass_on

    # First in line, so that a block within a block can hold remarks back from both.
    log.filters.insert(0, record)
    try:
        yield remarks
    finally:
        log.removeFilter(record)
