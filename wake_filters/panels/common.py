"""The properties that several filters have, and the settings that they stand for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..core.arrays import AUTOMATIC, STRESS_ORDERS, ArrayChoice
from ..core.settings import Siting
from .properties import Property, array, choice, file, plane_handle, switch

AXIS = (
    Property("Rotor Center", float, (0, 0, 0), "The hub, in the data's coordinates."),
    Property(
        "Rotor Axis",
        float,
        (1, 0, 0),
        "The shaft or the wind. Any length and either sense: downstream is the way the flow goes.",
    ),
)
DIAMETER = Property(
    "Rotor Diameter", float, 0, "In the data's length unit. 0 has it estimated from the wake."
)
UP = Property(
    "Up Direction",
    float,
    (0, 0, 1),
    "The vertical, for shear and layouts. Along the axis, it means a uniform inflow.",
    advanced=True,
)
SITING = (
    *AXIS,
    DIAMETER,
    file(
        "Layout File",
        "csv txt yaml yml",
        "Farm layouts",
        "A farm's rotors as CSV (x, y, z, diameter; yaw and name are optional), FLORIS or windIO "
        "YAML. It replaces the rotor's centre and diameter, and the axis then gives the wind.",
    ),
    UP,
    Property(
        "Inflow Speed",
        float,
        0,
        "The wind speed at the hub, for data with no undisturbed flow in it. 0 has it measured.",
        advanced=True,
    ),
)
VELOCITY = array("Velocity Array", "A vector, or the first of three scalars.")
ARRAYS = (
    VELOCITY,
    array(
        "TKE Array",
        "Total turbulent kinetic energy, or a stress tensor. Automatic adds the resolved part to "
        "a subgrid k. Data without k is clustered on its velocity alone.",
    ),
    choice(
        "Stress Order",
        (AUTOMATIC, *STRESS_ORDERS),
        "The order of a stress tensor's six components. Automatic works it out from the data.",
        advanced=True,
    ),
)
EXTRA_OUTPUTS = (
    switch("Output Components", "Add Ux, Ur and Ut: the velocity in cylindrical components."),
    switch(
        "Compute Confidence",
        "Add WakeConfidence: 0 on a border between clusters, 1 at a centroid.",
    ),
)
OVER_ALL_TIMES = switch(
    "Over All Times", "Go through the whole series once, in place of the current time step."
)


def rotor_handle(condition: str = "") -> str:
    """A plane, not a cylinder: that has a radius, and cannot stand for a diameter of 0."""
    return plane_handle("Rotor", *AXIS, condition)


def siting(values: Mapping[str, Any]) -> Siting:
    return Siting(
        values["RotorCenter"],
        values["RotorAxis"],
        values["RotorDiameter"],
        values["UpDirection"],
        values.get("InflowSpeed", 0),
        values.get("LayoutFile", ""),
    )


def array_choice(values: Mapping[str, Any]) -> ArrayChoice:
    return ArrayChoice(values["VelocityArray"], values["TKEArray"], values["StressOrder"])


def file_stamp(path: str) -> int | None:
    """Changes when the file does."""
    try:
        return Path(path).stat().st_mtime_ns if path else None
    except (OSError, ValueError):
        return None


def latest_first(times: Sequence[float]) -> list[float | None]:
    """The order in which studies take the steps. None is the only step of steady data."""
    return [*sorted(times, reverse=True)] or [None]
