import math
import sys

import pytest

from wake_filters.core.errors import LayoutError, MissingPackageError
from wake_filters.core.layouts import read_layout
from wake_filters.core.rotor import MAX_ROTORS, Layout, Rotor

TURBINE = "hub_height: 100\nrotor_diameter: 150.5\n"
INLINE = "{hub_height: 100, rotor_diameter: 150.5}"
SPOTS = "coordinates: {x: [0, 1e3], y: [0., -20]}"
PAIR = (Rotor((0, 0, 100), 150.5), Rotor((1000, -20, 100), 150.5))


@pytest.fixture
def read(tmp_path):
    def read(text, others=None):
        for name, content in {"farm.yaml": text, **(others or {})}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(content, encoding="utf-8")
        return read_layout(tmp_path / "farm.yaml")

    return read


def floris(types=INLINE, rest="", x="[0, 1e3]", y="[0., -20]"):
    return f"farm:\n  layout_x: {x}\n  layout_y: {y}\n  turbine_type: [{types}]\n{rest}"


def system(resource):
    return (
        f"wind_farm:\n  layouts: [{{{SPOTS}}}]\n  turbines: {INLINE}\n"
        f"site:\n  energy_resource:\n    wind_resource: {resource}\n"
    )


@pytest.mark.parametrize(
    ("text", "others"),
    [
        (floris(), {}),
        (floris("*own, {<<: *own}").replace("farm:", f"own: &own {INLINE}\nfarm:"), {}),
        (floris("!include parts/own.yaml "), {"parts/own.yaml": TURBINE}),
        (floris("own, own"), {"own.yaml": TURBINE}),
        (floris("own"), {"turbine_library/own.yaml": TURBINE}),
        (floris("own", "  turbine_library_path: mine"), {"mine/own.yaml": TURBINE}),
        (floris("nrel_5MW"), {"nrel_5MW.yaml": TURBINE}),
        (f"layouts:\n  {SPOTS}\nturbines: {INLINE}", {}),
        (f"layouts:\n- {SPOTS}\nturbine_types: {{0: {INLINE}}}", {}),
        (f"layouts:\n  initial_layout:\n    {SPOTS}\nturbines: {INLINE}", {}),
        (
            "wind_farm: !include a/farm.yaml",
            {
                "a/farm.yaml": f"layouts:\n- {SPOTS}\nturbines: !include ../b/t.yml",
                "b/t.yml": TURBINE,
            },
        ),
    ],
)
def test_ways_to_state_the_same_farm(read, text, others):
    assert read(text, others) == Layout(PAIR)


@pytest.mark.parametrize(("version", "diameter"), [("v3.4.0", 126), ("v4", 125.88)])
def test_floris_library(read, version, diameter):
    rotors = read(floris("nrel_5MW, iea_15MW", f"floris_version: {version}")).rotors
    assert rotors == (Rotor((0, 0, 90), diameter), Rotor((1000, -20, 150), 242.24))


def test_windio_types_names_and_ground(read):
    layout = read(
        "layouts:\n- coordinates: {x: [0, 5], y: [1, 2], z: [10, -3]}\n"
        "  turbine_types: [1, 0]\n  turbine_identifiers: [007, NO]\n"
        f"turbine_types:\n  0: {INLINE}\n  1: {{hub_height: 30, rotor_diameter: 20}}\n"
    )
    assert layout.rotors == (Rotor((0, 1, 40), 20, 0, "007"), Rotor((5, 2, 97), 150.5, 0, "NO"))


@pytest.mark.parametrize(
    ("directions", "wind"),
    [
        ("[270.0]", (1, 0, 0)),
        ("180", (0, 1, 0)),
        ("[0, 360]", (0, -1, 0)),
        ("[300]", pytest.approx((math.sqrt(3) / 2, -0.5, 0))),
        ("[270, 280]", None),
        ("[]", None),
        ("null", None),
    ],
)
def test_wind_comes_from_its_compass_bearing(read, directions, wind):
    assert read(floris(rest=f"flow_field: {{wind_directions: {directions}}}")).wind == wind
    assert read(system(f"{{wind_direction: {directions}}}")).wind == wind


def test_windio_resources(read):
    assert read(system("{wind_direction: {data: [[90, 90], [90, 90]]}}")).wind == (-1, 0, 0)
    assert read(system("!include resource.nc")) == Layout(PAIR)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the file is empty"),
        (TURBINE, "line 1: this has neither"),
        ("farm:\n\tlayout_x: [0]", "line 2: this is not valid YAML"),
        ("farm:\n  name: \x00", "line 2: .* control characters"),
        ("farm: " + "[" * 1000, "line 1: .* nested too deeply"),
        ("farm:\n  layout_x: [0]", "line 2: 'farm' has no 'turbine_type'"),
        (floris(x="[]"), "line 2: no rotors"),
        (floris(x=str(list(range(MAX_ROTORS + 1)))), "line 2: .* the limit"),
        (floris(y="[0]"), "line 3: 'layout_y' has 1 values for 2"),
        (floris(y="[0, .nan]"), "line 3: 'layout_y' holds '.nan'"),
        (floris(y="[0, inf]"), "line 3: 'layout_y' holds 'inf'"),
        (floris(y="[0, [1]]"), "line 3: .* single value"),
        (floris(x="[5,\n    5]", y="[0, 0]"), "line 3: rotor 2 .* rotor 1 on line 2"),
        (floris("a, b, c"), "line 4: 'turbine_type' has 3 values"),
        (floris("own"), "line 4: .* Put own.yaml beside"),
        (floris("{hub_height: 9, rotor_diameter: 0}"), "line 4: the diameter is 0"),
        (floris("!include gone.yaml "), "line 4: there is no file .*gone.yaml"),
        (floris(rest="  layout_x: [1, 2]"), "line 5: 'layout_x' is given twice"),
        (f"layouts:\n- {SPOTS}\n- {SPOTS}", "line 2: there are 2 layouts"),
        (f"layouts:\n- {SPOTS}\nturbine_types: {{0: a, 1: b}}", "line 2: .* which of 2"),
        (
            f"layouts:\n- {SPOTS}\n  turbine_types: [0, 1]\nturbine_types: {{0: {INLINE}}}",
            "line 3: the turbine type '1'",
        ),
        ("layouts:\n  coordinates:\n    crs: +proj=longlat", "line 3: .* longitudes"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_file_names_its_line(read, text, message):
    with pytest.raises(LayoutError, match=f"farm.yaml, {message}"):
        read(text)


def test_a_fault_in_an_included_file_names_that_file(read):
    with pytest.raises(LayoutError, match=r"own\.yaml, line 2: 'rotor_diameter' holds '150,5'"):
        read(floris("own"), {"own.yaml": TURBINE.replace(".", ",")})


def test_include_cycles_are_refused(read):
    others = {"a.yaml": "!include b.yaml", "b.yaml": "\n!include a.yaml"}
    with pytest.raises(LayoutError, match=r"b\.yaml, line 2: .* cycle"):
        read("wind_farm: !include a.yaml", others)


def test_a_list_that_holds_itself_ends(read):
    assert read(floris(rest="flow_field: {wind_directions: &w [270, *w]}")).wind == (1, 0, 0)


def test_python_tags_run_nothing(read, tmp_path):
    with pytest.raises(LayoutError, match="finite number"):
        read(floris(x=f"!!python/object/apply:os.mkdir ['{tmp_path}/made', a]"))
    assert not (tmp_path / "made").exists()


def test_only_yaml_needs_pyyaml(read, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "yaml", None)
    with pytest.raises(MissingPackageError, match="wake-clusters install"):
        read(floris(), {"farm.csv": "x,y,z,diameter\n0,0,100,150.5"})
    assert read_layout(tmp_path / "farm.csv").rotors == PAIR[:1]
