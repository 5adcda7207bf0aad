"""What the columns of a table hold, going by their headings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from .source import Place


def _spellings(*groups: str) -> dict[str, str]:
    """Maps each word of each group to the group's first."""
    return {word: group.split()[0] for group in groups for word in group.split()}


def _coordinate(axis: str) -> str:
    forms = "{0} {0}coord {0}coordinate {0}pos {0}position pos{0} position{0} hub{0} {0}hub"
    return f"{forms} layout{{0}} turbine{{0}} utm{{0}} {{0}}utm".format(axis)


_NAMES = "name turbinename label turbineid id turbine wtg wt tag"
"""Where a table has several of these, the earliest gives the names."""
_QUANTITIES = _spellings(
    f"{_coordinate('x')} easting eastings east utmeasting",
    f"{_coordinate('y')} northing northings north utmnorthing",
    f"{_coordinate('z')} hubelevation",
    "hub_height hubheight hubht hh height",
    "elevation groundelevation baseelevation terrainelevation groundlevel ground altitude",
    "diameter rotordiameter rotordiam rotordia rotord diam dia d rd",
    "radius rotorradius",
    "yaw yawangle yawangles yawoffset yawmisalignment",
    _NAMES,
)
UNITS = _spellings(
    "m metre metres meter meters",
    "km kilometres kilometers",
    "cm",
    "mm",
    "ft feet",
    "D d diameters",
    "deg degree degrees ° º",
    "rad radian radians",
)
REQUIRED = (("x",), ("y",), ("z", "hub_height"), ("diameter", "radius"))
"""A table needs one quantity from each group."""


class Column(NamedTuple):
    """A column whose heading is understood."""

    position: int
    heading: str
    quantity: str
    spelling: str
    unit: str | None


def words(text: str) -> list[str]:
    """The words of a heading, without case or punctuation."""
    return re.findall(r"[°º]|[^\W_º]+", text.casefold())


def known_columns(headings: Sequence[str]) -> list[Column]:
    """The columns that a layout can use, such as `Hub height (m)` or `x_m`."""
    columns = []
    for position, heading in enumerate(headings):
        title, *note = re.split(r"[(\[]", heading, maxsplit=1)
        name = words(title)
        units = [word for word in words("".join(note)) if word in UNITS]
        if "".join(name) not in _QUANTITIES and name and name[-1] in UNITS:
            units.insert(0, name.pop())
            name = [word for word in name if word != "in"]
        spelling = "".join(name)
        if spelling in _QUANTITIES:
            unit = UNITS[units[0]] if units else None
            columns.append(Column(position, heading, _QUANTITIES[spelling], spelling, unit))
    return columns


def missing_quantities(columns: Sequence[Column]) -> list[str]:
    """What a table with these columns lacks."""
    present = {column.quantity for column in columns}
    return [group[0] for group in REQUIRED if present.isdisjoint(group)]


def choose_columns(columns: Sequence[Column], place: Place) -> dict[str, Column]:
    """The column to read for each quantity."""
    chosen: dict[str, Column] = {}
    for column in columns:
        rival = chosen.setdefault(column.quantity, column)
        if column.quantity == "name":
            chosen["name"] = min(rival, column, key=lambda c: _NAMES.split().index(c.spelling))
        elif rival is not column:
            raise place.error(
                f"both {rival.heading!r} and {column.heading!r} could be {column.quantity}. "
                "Remove or rename one of them."
            )
    if "z" in chosen and "hub_height" in chosen:
        raise place.error(
            f"beside {chosen['hub_height'].heading!r}, {chosen['z'].heading!r} could be the hub or "
            "the ground. If it is the ground, call it 'elevation'; if not, remove the hub height."
        )
    for better, spare in (("z", "elevation"), ("diameter", "radius")):
        if better in chosen:
            chosen.pop(spare, None)
    return chosen


def check_units(columns: dict[str, Column], place: Place) -> None:
    """Lengths are never converted, as the data's unit is unknown, so they must be alike."""
    lengths = [column for key, column in columns.items() if key not in ("name", "yaw")]
    stated = {column.unit for column in lengths}
    if stated & {"deg", "rad"} or (len(stated) > 1 and not stated <= {"m", None}):
        listing = ", ".join(f"{column.quantity} in {column.unit or '?'}" for column in lengths)
        raise place.error(
            f"the lengths are not in one unit of length ({listing}). Give all in the data's unit."
        )
    yaw = columns.get("yaw")
    if yaw and (
        yaw.unit not in (None, "deg", "rad") or {"clockwise", "cw"} & set(words(yaw.heading))
    ):
        raise place.error(f"{yaw.heading!r} cannot be used. Give yaw in degrees, anticlockwise.")
