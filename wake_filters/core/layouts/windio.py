"""windIO plant files: a wind farm, or a whole wind energy system."""

from __future__ import annotations

import re

from ..aliases import Vector
from ..rotor import Layout
from .rules import single_wind
from .yaml_farm import Turbine, count_rotors, per_rotor, place_rotors, read_turbine
from .yaml_tree import Entry

_GEOGRAPHIC = re.compile(r"proj=(longlat|lonlat|latlong?)\b|epsg:4326\b", re.IGNORECASE)


def read_windio(root: Entry) -> Layout:
    """The farm. A coordinate z is the tower's foot, to which the hub height is added."""
    farm = root.get("wind_farm") or root
    layout = _only_layout(farm["layouts"])
    coordinates = layout["coordinates"]
    crs = coordinates.get("crs")
    if crs and _GEOGRAPHIC.search(crs.text()):
        raise crs.place.error(
            "the coordinates are longitudes and latitudes. Project them to the data's coordinates."
        )
    rotors = place_rotors(
        coordinates["x"],
        coordinates["y"],
        _turbines(farm, layout, count_rotors(coordinates["x"])),
        ground=coordinates.get("z"),
        names=layout.get("turbine_identifiers"),
    )
    return Layout(rotors, _wind(root))


def _only_layout(layouts: Entry) -> Entry:
    # windIO 1 names its layouts, as in `initial_layout`.
    is_named = layouts.is_mapping and not layouts.has("coordinates")
    choices = layouts.values() if is_named else layouts.as_list()
    if len(choices) != 1:
        raise layouts.place.error(
            f"there are {len(choices)} layouts. Give just one, with every simulated turbine."
        )
    return choices[0]


def _turbines(farm: Entry, layout: Entry, count: int) -> list[Turbine]:
    keys, types = layout.get("turbine_types"), farm.get("turbine_types")
    if keys and types:
        return [read_turbine(_definition(types, key)) for key in per_rotor(keys, count)]
    if not types or farm.has("turbines"):
        return [read_turbine(farm["turbines"])] * count
    definitions = types.values() if types.is_mapping else types.as_list()
    if len(definitions) != 1:
        raise layout.place.error(
            f"the layout does not say which of {len(definitions)} turbine types stands where. "
            "Add 'turbine_types' to it."
        )
    return [read_turbine(definitions[0])] * count


def _definition(types: Entry, key: Entry) -> Entry:
    definition = types.get(key.text())
    if definition is None:
        raise key.place.error(
            f"the turbine type {key.text()!r} is not a key of the farm's 'turbine_types'. Add it."
        )
    return definition


def _wind(root: Entry) -> Vector | None:
    directions = root.get("site", "energy_resource", "wind_resource", "wind_direction")
    if directions and directions.is_mapping:
        directions = directions.get("data")
    return single_wind(directions.numbers()) if directions else None
