"""A rotor, as the user describes it."""

from __future__ import annotations

from dataclasses import dataclass

from .aliases import Vector

MAX_ROTORS = 2000


@dataclass(frozen=True)
class Rotor:
    """One turbine, in the data's coordinates and length unit."""

    center: Vector
    diameter: float
    yaw: float = 0.0
    """Degrees, anticlockwise seen from above, relative to the wind."""
    name: str = ""


@dataclass(frozen=True)
class Layout:
    """A farm's rotors, in the order of their file."""

    rotors: tuple[Rotor, ...]
    wind: Vector | None = None
    """The way that the flow goes, if the file states exactly one direction."""
