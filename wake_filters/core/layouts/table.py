"""Layouts in CSV and other tables of text."""

from __future__ import annotations

import io
import math
from itertools import islice
from pathlib import Path

from ..rotor import MAX_ROTORS, Layout, Rotor
from .headings import UNITS, Column, check_units, choose_columns, words
from .numerals import Numeral, read_numbers
from .rows import body_rows, find_header
from .rules import check_count, checked_diameter, distinct_rotors, tidy_name
from .source import Place, read_text


def read_table(file: Path) -> Layout:
    """One rotor for each row below the header."""
    lines = io.StringIO(read_text(file)).readlines()
    header = find_header(file, lines)
    columns = choose_columns(header.columns, header.place)
    # Enough for a row of units, and to see that the limit is passed.
    rows = list(islice(body_rows(lines, header), MAX_ROTORS + 2))
    if rows and (units := _units_in(rows[0][1], columns)):
        columns.update(units)
        del rows[0]
    check_count(len(rows), rows[-1][0] if rows else header.place)
    check_units(columns, header.place)

    name = columns.pop("name", None)
    numerals = [_numeral(row, column, place) for place, row in rows for column in columns.values()]
    numbers = iter(read_numbers(numerals, prefer_point=header.separator not in ";\t"))
    placed = []
    for place, row in rows:
        values = {quantity: next(numbers) for quantity in columns}
        if "yaw" in columns and columns["yaw"].unit == "rad":
            values["yaw"] = math.degrees(values["yaw"])
        placed.append((_rotor(values, row[name.position] if name else "", place), place))
    return Layout(distinct_rotors(placed))


def _units_in(row: list[str], columns: dict[str, Column]) -> dict[str, Column]:
    """The columns that a row gives units to, if it holds nothing else."""
    stated = {
        quantity: "".join(words(row[column.position]))
        for quantity, column in columns.items()
        if quantity != "name"
    }
    if not all(unit in UNITS for unit in stated.values() if unit):
        return {}
    return {key: columns[key]._replace(unit=UNITS[unit]) for key, unit in stated.items() if unit}


def _numeral(row: list[str], column: Column, place: Place) -> Numeral:
    text = row[column.position]
    if not text and column.quantity != "yaw":
        raise place.error(
            f"there is no value under {column.heading!r}. "
            "Fill it in, or start the line with # if it is no rotor."
        )
    # A value may repeat its column's unit, as in 126 m.
    unit = column.unit or ("deg" if column.quantity == "yaw" else "m")
    for spelling in (spelling for spelling, meaning in UNITS.items() if meaning == unit):
        if text != spelling and text.endswith(spelling):
            return Numeral(text.removesuffix(spelling).rstrip(), column.heading, place)
    return Numeral(text or "0", column.heading, place)


def _rotor(values: dict[str, float], name: str, place: Place) -> Rotor:
    z = values["z"] if "z" in values else values["hub_height"] + values.get("elevation", 0.0)
    diameter = values["diameter"] if "diameter" in values else 2 * values["radius"]
    stated_yaw = values.get("yaw", 0.0)
    yaw = math.remainder(stated_yaw, 360)
    if abs(yaw) >= 90:
        raise place.error(
            f"a yaw of {stated_yaw:g} degrees does not face the wind. "
            "Give the angle from the wind, between -90 and 90, not a compass bearing."
        )
    return Rotor(
        (values["x"], values["y"], z), checked_diameter(diameter, place), yaw, tidy_name(name)
    )
