"""Finds the header of a table of text, and splits the rows below it."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from .headings import REQUIRED, Column, known_columns, missing_quantities, words
from .source import Place

_SEPARATORS = ",;\t| "
_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}
_MAX_TITLE_LINES = 200
_MAX_HEADER_LINES = 20
"""A quoted heading may have line breaks in it."""


class Header(NamedTuple):
    """The row of headings."""

    place: Place
    last_line: int
    separator: str
    headings: list[str]
    columns: list[Column]


def find_header(file: Path, lines: list[str]) -> Header:
    """The first line that names the most of what is needed, under any separator.

    It may be a comment, as NumPy writes it, if no other line does as well.
    """
    header = min(
        _candidates(file, lines),
        key=lambda row: (
            len(missing_quantities(row.columns)),
            _is_comment(lines[row.place.line - 1]),
        ),
        default=None,
    )
    missing = missing_quantities(header.columns if header else [])
    if header is None or len(missing) == len(REQUIRED):
        raise Place(file, 1).error(
            "no header was found. Start the table with the line x,y,z,diameter, in UTF-8."
        )
    if missing:
        raise header.place.error(
            f"the header has no column for {' or '.join(missing)}. "
            "It needs x, y, z (or hub_height) and diameter."
        )
    return header


def body_rows(lines: list[str], header: Header) -> Iterator[tuple[Place, list[str]]]:
    """The rows below the header that hold anything, each as long as the header."""
    file, width = header.place.file, len(header.headings)
    body = lines[header.last_line :]
    _refuse_numbered_names(body, header)
    reader = _reader(
        ["\n" if _is_comment(line) else line for line in body], header.separator, strict=True
    )
    while True:
        place = Place(file, header.last_line + reader.line_num + 1)
        try:
            row = next(reader, None)
        except csv.Error as error:
            raise place.error(f"the row cannot be split ({error}). Check its quotes.") from error
        if row is None:
            return
        cells = [cell.strip() for cell in row]
        if _is_decoration(cells, header, place) or cells == header.headings:
            continue
        # Between spaces, an empty cell cannot be seen and would shift the rest.
        if any(cells[width:]) or (header.separator == " " and len(cells) != width):
            raise place.error(
                f"the row has {len(cells)} values for {width} headings. "
                f"Give one for each, and put quotes around any with {header.separator!r} in it."
            )
        yield place, cells + [""] * (width - len(cells))


def _candidates(file: Path, lines: list[str]) -> Iterator[Header]:
    for start, line in enumerate(lines[:_MAX_TITLE_LINES]):
        text = [line.lstrip(" #") if _is_comment(line) else line]
        text += lines[start + 1 : start + _MAX_HEADER_LINES]
        for separator in _SEPARATORS:
            reader = _reader(text, separator, strict=False)
            # A line that cannot be split is no header.
            with suppress(csv.Error):
                cells = [cell.strip() for cell in next(reader, [])]
                place = Place(file, start + 1)
                yield Header(place, start + reader.line_num, separator, cells, known_columns(cells))


def _reader(lines: list[str], separator: str, strict: bool) -> Any:
    if separator == " ":
        # A unit in brackets belongs to the heading before it.
        lines = [re.sub(r" (?=[(\[])", "", " ".join(line.split())) for line in lines]
    else:
        # A strict reader would refuse spaces after a closing quote.
        padding = re.compile(f'" +(?=[{separator}]|$)')
        lines = [padding.sub('"', line) for line in lines]
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=strict)


def _is_decoration(cells: list[str], header: Header, place: Place) -> bool:
    """An empty row, a rule of dashes, or a spreadsheet's row of totals."""
    first = next((position for position, cell in enumerate(cells) if words(cell)), None)
    if first is None:
        return True
    if " ".join(words(cells[first])) not in _SUMMARIES:
        return False
    heading = header.headings[first] if first < len(header.headings) else ""
    if heading and not known_columns([heading]):
        raise place.error(
            f"with {cells[first]!r} under {heading!r}, this could be a summary or a rotor. "
            "Remove the row, or that word."
        )
    return True


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _refuse_numbered_names(body: list[str], header: Header) -> None:
    """A turbine called #1 must not vanish as a comment."""
    if any(column.position == 0 and column.quantity != "name" for column in header.columns):
        return
    for number, line in enumerate(body, header.last_line + 1):
        if re.match(r"\s*#\d", line):
            raise Place(header.place.file, number).error(
                "this could be a comment or a turbine's name. "
                "Put a space after the # of a comment, or quotes around a name."
            )
