"""A CSV file that grows by one time step at a time, and outlives a killed run."""

from __future__ import annotations

import csv
import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..core.aliases import Table
from ..core.csv_table import csv_text
from ..core.errors import WakeError

# A restarted solver adds up its time again from a rounded checkpoint.
_SAME_TIME = 1e-9


class Journal:
    """Rows in the order of their first column, `time`, with each time once."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._latest = math.inf
        self._header = b""

    def add(self, time: float, table: Table) -> None:
        """Put a step's rows on disk, in place of any that the file has from `time` on."""
        table = {"time": np.full(len(next(iter(table.values()))), time), **table}
        header = csv_text({name: [] for name in table}).encode()
        in_order = time > self._latest and header == self._header
        # Should this write fail halfway, the next one looks for the torn row.
        self._latest = math.inf
        with self._path.open("a+b") as file:
            if not in_order:
                self._cut(file, self._length_before(file, time, header))
            _write(file, csv_text(table, header=not file.seek(0, os.SEEK_END)).encode())
        self._latest, self._header = time, header

    def _length_before(self, file: BinaryIO, time: float, header: bytes) -> int:
        """The bytes that the header and the whole steps before `time` take up."""
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        first = file.readline()
        if not header.startswith(first):
            raise self._foreign()
        if first != header:
            return 0
        columns = header.count(b",") + 1
        step_start = end = len(header)
        latest = -math.inf
        for row in csv.reader(_whole_lines(file)):
            if len(row) < columns and file.tell() == size:
                break
            try:
                own = float(row[0])
            except (IndexError, ValueError):
                raise self._foreign() from None
            if own > time or math.isclose(own, time, rel_tol=_SAME_TIME):
                return end
            if own != latest:
                step_start, latest = end, own
            end = file.tell()
        # A torn row either ends the last step, which is then incomplete, or starts a new one.
        file.seek(end)
        return step_start if file.read(64).startswith(f"{latest},".encode()) else end

    def _cut(self, file: BinaryIO, length: int) -> None:
        """What is cut off is kept beside the file, in case the restart was a mistake."""
        if file.seek(0, os.SEEK_END) > length:
            file.seek(length)
            with self._path.with_name(f"{self._path.name}.replaced").open("ab") as replaced:
                replaced.writelines(file)
                _write(replaced, b"\r\n")
            file.truncate(length)

    def _foreign(self) -> WakeError:
        return WakeError(
            f"{self._path} has other columns than this run's, or has been edited, so nothing is "
            "added to it. Move it away, or choose another folder."
        )


def _whole_lines(file: BinaryIO) -> Iterator[str]:
    return (line.decode() for line in file if line.endswith(b"\n"))


def _write(file: BinaryIO, content: bytes) -> None:
    file.write(content)
    file.flush()
    os.fsync(file.fileno())
