"""What FLORIS and windIO have in common: parallel lists, and turbine definitions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..rotor import Rotor
from .rules import check_count, checked_diameter, distinct_rotors, tidy_name
from .yaml_tree import Entry


class Turbine(NamedTuple):
    """All that a layout needs of a type of turbine."""

    hub_height: float
    diameter: float


def read_turbine(definition: Entry) -> Turbine:
    """The size of the turbine in a definition."""
    diameter = definition["rotor_diameter"]
    return Turbine(
        definition["hub_height"].number(), checked_diameter(diameter.number(), diameter.place)
    )


def count_rotors(x: Entry) -> int:
    """The number of rotors, from their x coordinates."""
    count = len(x.as_list())
    check_count(count, x.place)
    return count


def per_rotor(entry: Entry, count: int) -> list[Entry]:
    """The items of a list that must have one for each rotor."""
    items = entry.as_list()
    if len(items) != count:
        raise entry.place.error(
            f"{entry.label} has {len(items)} values for {count} x coordinates. "
            "Give one for each turbine."
        )
    return items


def place_rotors(
    x: Entry,
    y: Entry,
    turbines: Sequence[Turbine],
    ground: Entry | None = None,
    names: Entry | None = None,
) -> tuple[Rotor, ...]:
    """Stands each turbine on its spot."""
    count = len(turbines)
    levels = [item.number() for item in per_rotor(ground, count)] if ground else [0.0] * count
    labels = [tidy_name(item.text()) for item in per_rotor(names, count)] if names else [""] * count
    rows = zip(x.as_list(), per_rotor(y, count), levels, turbines, labels)
    return distinct_rotors(
        (Rotor((east.number(), north.number(), level + height), diameter, name=name), east.place)
        for east, north, level, (height, diameter), name in rows
    )
