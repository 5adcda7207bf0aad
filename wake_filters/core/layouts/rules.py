"""What holds for a farm in any format."""

from __future__ import annotations

import math
from collections.abc import Iterable

from ..aliases import Vector
from ..rotor import MAX_ROTORS, Rotor
from .source import Place


def check_count(count: int, place: Place) -> None:
    """Refuses a farm with no rotors, or too many."""
    if not count:
        raise place.error("no rotors are listed. Add at least one.")
    if count > MAX_ROTORS:
        raise place.error(
            f"there are more than {MAX_ROTORS} rotors, which is the limit. "
            "Keep only those in or near the data."
        )


def checked_diameter(diameter: float, place: Place) -> float:
    """The diameter, if a rotor can have it."""
    if not 0 < diameter < math.inf:
        raise place.error(f"the diameter is {diameter:g}. Give a positive number.")
    return diameter


def tidy_name(name: str) -> str:
    """A name on one line, with plain spaces."""
    return " ".join(name.replace("\0", " ").split())


def distinct_rotors(placed: Iterable[tuple[Rotor, Place]]) -> tuple[Rotor, ...]:
    """The rotors, if no two of them share a hub."""
    rotors: list[Rotor] = []
    seen: dict[Vector, tuple[int, Place]] = {}
    for number, (rotor, place) in enumerate(placed, 1):
        if rotor.center in seen:
            twin, twin_place = seen[rotor.center]
            raise place.error(
                f"rotor {number} has the same hub as rotor {twin} on line {twin_place.line}. "
                "Remove or move one of them."
            )
        seen[rotor.center] = number, place
        rotors.append(rotor)
    return tuple(rotors)


def single_wind(bearings: Iterable[float]) -> Vector | None:
    """The way that the flow goes, if it always comes from the same compass bearing."""
    distinct = {bearing % 360 for bearing in bearings}
    if len(distinct) != 1:
        return None
    angle = math.radians(distinct.pop())
    # Rounding puts a west wind exactly along x.
    return 0.0 - round(math.sin(angle), 15), 0.0 - round(math.cos(angle), 15), 0.0
