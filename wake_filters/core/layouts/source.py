"""The text of a layout file, and places in it."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from ..errors import LayoutError

MAX_FILE_BYTES = 4_000_000


class Place(NamedTuple):
    """A line of a file, counted from 1."""

    file: Path
    line: int

    def error(self, message: str) -> LayoutError:
        """The error to raise about this line."""
        return LayoutError(f"{self.file}, line {self.line}: {message}")


def read_text(file: Path) -> str:
    """A file's text, with its line ends made alike."""
    if not file.is_file():
        raise LayoutError(f"There is no layout file at {file}. Check the path.")
    if file.stat().st_size > MAX_FILE_BYTES:
        raise LayoutError(
            f"{file} is over the {MAX_FILE_BYTES // 10**6} MB limit for layout files. "
            "Give a file that holds only the farm."
        )
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        place = Place(file, error.object.count(b"\n", 0, error.start) + 1)
        raise place.error(
            "this is not UTF-8 text. Save the file as UTF-8 (in a spreadsheet, as CSV UTF-8)."
        ) from error
