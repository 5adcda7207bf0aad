"""Sets the typed rotors against the flow: the wind, the inflow, and whether the wakes are there."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NoReturn

import numpy as np

from .aliases import Array, Say
from .diameter import estimate_diameter
from .errors import DataError, RotorError
from .farm import Farm
from .features import Features
from .frame import angle_between, in_words, unit
from .inflow import Inflow
from .inflow_gauge import best_inflow, draw_inflow, level_inflow
from .mesh import Flow
from .overview import WakeFinder, prevailing_wind
from .remarks import Info
from .settings import Siting
from .wake_probe import WakeProbe

_MAX_YAW = 50.0
# Five degrees, a common tilt, would put half of the far wake outside the training tube.
_ALIGNED = 3.0


@dataclass(frozen=True, eq=False)
class Survey:
    farm: Farm
    """Its frame lies along the wind."""
    inflow: Inflow
    axis: Array
    """The axis as typed, pointing downstream."""
    bounds: Array
    """Those of the data."""
    from_layout: bool


def survey(flow: Flow, siting: Siting, features: Features, say: Say) -> Survey:
    """Raises RotorError, saying where the wake seems to be, if it is not behind the rotors."""
    wind, up = prevailing_wind(flow), np.array(siting.up, float)
    axis = downstream_axis(flow, siting, wind)
    rotors = siting.rotors
    if not rotors[0].diameter:
        diameter = estimate_diameter(flow, np.array(rotors[0].center), wind, up)
        if diameter is None:
            _refuse(
                flow, siting, "RotorDiameter is 0, and no wake starts at {hub} to estimate it from."
            )
        rotors = (replace(rotors[0], diameter=float(f"{diameter:.4g}")),)
    farm = Farm.along(rotors, wind, up)
    draw = draw_inflow(flow.mesh, farm)
    nearby = draw.read(flow, features.quantities)
    if not len(nearby) and len(draw.read(flow, ["U"])):
        others = " or ".join(flow.sources[name] for name in features.quantities[1:])
        raise DataError(
            f"{others} is NaN or infinite all round the rotor. Choose another array or time, or "
            'set TKEArray to "None".'
        )
    if not len(nearby):
        _refuse(flow, siting, "The data has nothing near {rotor}.")
    # About a wrong rotor these would only mislead, so they wait until it has passed.
    remarks: list[str] = []
    inflow = level_inflow(nearby, farm, features, siting.inflow_speed, remarks.append)
    yaw = angle_between(inflow.at_hub[:3], axis)
    farm = farm.turned(axis if yaw < _ALIGNED else unit(inflow.at_hub[:3]))
    if not inflow.fixed:
        inflow = best_inflow(flow, nearby, farm, features, inflow, remarks.append)

    verdict = WakeProbe(flow.mesh, farm).examine(flow, inflow)
    if not verdict.has_wake.any():
        _refuse(flow, siting, "No wake of the right size starts at {rotor}.")
    for remark in remarks:
        say(remark)
    if not siting.rotors[0].diameter:
        say(Info(f"RotorDiameter is estimated from the wake as {rotors[0].diameter:g}."))
    if yaw >= _ALIGNED:
        along = in_words(farm.frame.axes[0])
        say(
            Info(f"The wind is {yaw:.0f} degrees off the axis. The wake follows the wind, {along}.")
        )
    # A rotor out of the data's reach may well run: its wake can still come into the data.
    running = verdict.has_wake | ~verdict.seen_close
    if not running.all():
        parked = ", ".join(str(number + 1) for number in np.flatnonzero(~running))
        say(
            f"No wake starts at these rotors of the layout, so they count as parked: {parked}. "
            "If they run, check their positions."
        )
    farm = replace(farm, running=tuple(running.tolist()))
    return Survey(farm, inflow, axis, flow.mesh.bounds, from_layout=siting.layout is not None)


def downstream_axis(flow: Flow, siting: Siting, wind: Array) -> Array:
    """The typed axis, turned to go the way of the wind."""
    stated = siting.layout.wind if siting.layout else None
    axis = np.array(stated or siting.axis, float)
    remedy = f"Set RotorAxis to the shaft, or to the wind, {in_words(unit(wind), 0.01)}."
    if not axis.any():
        _refuse(flow, siting, "RotorAxis is zero, so it has no direction.", remedy)
    angle = angle_between(axis, wind)
    if stated and angle > _MAX_YAW:
        _refuse(
            flow,
            siting,
            f"The wind in the layout file is {angle:.0f} degrees off the flow.",
            "Give the layout the simulation's wind direction, or use a CSV layout in the "
            "data's coordinates.",
        )
    if _MAX_YAW < angle < 180 - _MAX_YAW:
        across = min(angle, 180 - angle)
        _refuse(
            flow, siting, f"RotorAxis lies across the flow, {across:.0f} degrees off it.", remedy
        )
    return unit(axis) if angle < 90 else -unit(axis) + 0.0


def _refuse(flow: Flow, siting: Siting, problem: str, remedy: str = "") -> NoReturn:
    first = siting.rotors[0]
    hub = f"RotorCenter {in_words(np.array(first.center))}"
    if siting.layout:
        rotor = "any rotor of the layout"
        usual = "Check that LayoutFile has the data's coordinates and length unit."
    else:
        rotor = f"{hub} with RotorDiameter {first.diameter:g}" if first.diameter else hub
        usual = "Set RotorCenter to the hub and RotorDiameter in the data's length unit."
    sighting = WakeFinder(flow.mesh, np.array(siting.up)).nearest(flow, np.array(first.center))
    if sighting is None and not remedy:
        low, high = (in_words(corner) for corner in flow.mesh.bounds)
        raise RotorError(
            f"{problem.format(hub=hub, rotor=rotor)} The flow, from {low} to {high}, seems "
            "uniform, with no wake anywhere. Train at a time when the wake has formed "
            "(TrainingTimes), and check VelocityArray, RotorCenter and RotorDiameter."
        )
    parts = [problem.format(hub=hub, rotor=rotor), sighting, remedy or usual]
    raise RotorError(" ".join(str(part) for part in parts if part))
