"""Tables as CSV."""

from __future__ import annotations

import csv
import io

from .aliases import Table

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_text(table: Table, header: bool = True) -> str:
    """The rows, each ended by CR LF: write them with `newline=""`, or as bytes."""
    text = io.StringIO()
    rows = [*([table.keys()] if header else []), *zip(*table.values())]
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if risky else str(value)
