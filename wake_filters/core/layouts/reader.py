"""Chooses the format of a layout file."""

from __future__ import annotations

import os
from pathlib import Path

from ..errors import LayoutError
from ..rotor import Layout
from .floris import read_floris
from .table import read_table
from .windio import read_windio
from .yaml_tree import load_yaml

_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods", ".numbers"}


def read_layout(path: str | os.PathLike[str]) -> Layout:
    """The farm in a FLORIS or windIO file (.yaml, .yml), or else in a table of text."""
    try:
        return _read(Path(path))
    except OSError as error:
        raise LayoutError(
            f"Cannot read {error.filename or path}: {error.strerror}. "
            "Check its name and permissions."
        ) from error


def _read(file: Path) -> Layout:
    suffix = file.suffix.lower()
    if suffix in _WORKBOOKS:
        raise LayoutError(f"{file} is a workbook. Save its sheet as CSV UTF-8 and give that file.")
    if suffix not in (".yaml", ".yml"):
        return read_table(file)
    root = load_yaml(file)
    if root.has("farm"):
        return read_floris(root)
    if root.has("layouts") or root.has("wind_farm"):
        return read_windio(root)
    raise root.place.error(
        "this has neither FLORIS's 'farm' nor windIO's 'layouts' or 'wind_farm'. "
        "Give the FLORIS input file, or windIO's wind farm or wind energy system."
    )
