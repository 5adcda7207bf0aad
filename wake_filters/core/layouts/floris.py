"""FLORIS input files, versions 3 and 4."""

from __future__ import annotations

from ..rotor import Layout
from .rules import single_wind
from .yaml_farm import Turbine, count_rotors, per_rotor, place_rotors, read_turbine
from .yaml_tree import Entry

# From the turbine libraries of FLORIS 4.7 and 3.6.
_LIBRARY = {
    "nrel_5MW": Turbine(90.0, 125.88),
    "iea_10MW": Turbine(119.0, 198.0),
    "iea_15MW": Turbine(150.0, 242.24),
    "iea_15MW_multi_dim_cp_ct": Turbine(150.0, 242.24),
    "iea_15MW_floating_multi_dim_cp_ct": Turbine(150.0, 242.24),
    "iea_22MW": Turbine(170.0, 284.0),
    "x_20MW": Turbine(165.0, 252.0),
}
_LIBRARY_V3 = {**_LIBRARY, "nrel_5MW": Turbine(90.0, 126.0)}
_LIBRARY_FOLDERS = (".", "turbine_library", "turbine_files")


def read_floris(root: Entry) -> Layout:
    """The farm, on flat ground at z = 0."""
    farm = root["farm"]
    count = count_rotors(farm["layout_x"])
    types = farm["turbine_type"]
    if len(types.as_list()) == 1:
        turbines = [_turbine(types.as_list()[0], root)] * count
    else:
        turbines = [_turbine(entry, root) for entry in per_rotor(types, count)]
    directions = root.get("flow_field", "wind_directions")
    return Layout(
        place_rotors(farm["layout_x"], farm["layout_y"], turbines),
        single_wind(directions.numbers()) if directions else None,
    )


def _turbine(entry: Entry, root: Entry) -> Turbine:
    if entry.is_mapping:
        return read_turbine(entry)
    name = entry.text()
    folders = [root.place.file.parent / folder for folder in _LIBRARY_FOLDERS]
    if stated := root.get("farm", "turbine_library_path"):
        folders.insert(0, stated.as_path())
    stem = name.removesuffix(".yaml")
    for file in (folder / f"{stem}.yaml" for folder in folders):
        # A farm's own file may well be named after its turbine.
        if file.is_file() and not file.samefile(root.place.file):
            return read_turbine(entry.include(file))
    version = root.get("floris_version")
    library = _LIBRARY_V3 if version and version.text().lstrip("vV").startswith("3") else _LIBRARY
    if stem not in library:
        raise entry.place.error(
            f"the turbine type {name!r} is not in FLORIS's library ({', '.join(library)}). "
            f"Put {stem}.yaml beside this file, or use !include with its path."
        )
    return library[stem]
