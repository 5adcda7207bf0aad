import csv
import math
import random

import pytest

from wake_filters.core.errors import LayoutError
from wake_filters.core.layouts import read_layout
from wake_filters.core.layouts.source import MAX_FILE_BYTES
from wake_filters.core.rotor import MAX_ROTORS, Layout, Rotor

HEADER = "x,y,z,diameter\n"
PAIR = Layout((Rotor((0, 0, 119), 178.3), Rotor((1891.5, -12, 90), 126)))


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        file = tmp_path / "farm.csv"
        file.write_bytes(text.encode(encoding))
        return read_layout(file)

    return read


SAVED_FORMS = {
    "plain": HEADER + "0,0,119,178.3\n1891.5,-12,90,126\n",
    "windows": "\ufeffx,y,z,diameter\r\n0,0,119,178.3\r\n1891.5,-12,90,126",
    "old mac": "x,y,z,diameter\r0,0,119,178.3\r1891.5,-12,90,126\r",
    "german": "sep=;\nX;Y;Z;Diameter;\n0;0;119;178,3;\n1.891,5;\u221212;90;126;\n;;;;\n",
    "french": "x\ty\tz\td\n0\t0\t119\t178,3\n1\u202f891,5\t-12\t90\t126\n",
    "quoted commas": HEADER + '0,0,119,"178,3" \n"1891,5",-12,90,126\n',
    "thousands": HEADER + '0,0,119,178.300\n"1,891.5",-12,90,126\n',
    "aligned": " x (m)  y (m)  z (m)  D (m)\n 0      0      119  178.3\n1891.5 -12 90 126 \n",
    "numpy": "# x y z diameter\n0e0 0.0 1.19e+02 1.783E2\n1.8915e3 -1.2e1 90. +126\n",
    "pandas": ",x,y,z,diameter\n0,0,0,119,178.3\n1,1891.5,-12,90,126\n",
    "markdown": "|x|y|z|d|\n|--|--|--|--|\n|0|0|119|178.3|\n|1891.5|-12|90|126|\n",
    "titles": '"Farm A; x and y\n\n# x,y,z,diameter\n' + HEADER
    + '0,0,119,178.3\n\n# 5" "off\n#7,7,7,7\n' + HEADER + "1891.5,-12,90,126\n",
    "synonyms": 'Rotor_Diameter [m],Notes,Northing,Easting (UTM 32N),"Hub height\n(m)"\n'
    '178.3,"a, b",0,0,119\n126,,-12,1891.5,90\n',
    "unit suffixes": "x_m,y/m,z in m,radius\n0,0,119 m,89.15m\n1891.5,-12,90,63\n",
    "unit row": HEADER + "[m],[m],[m],[m]\n0,0,119,178.3\n1891.5,-12,90,126\n",
    "ground": "x,y,elevation,hub_height,d\n0,0,19,100,178.3\n1891.5,-12,-10,100,126\n",
    "totals": ",x,y,z,d\n,0,0,119,178.3\n,1891.5,-12,90,126\nTotal:,1891.5,-12,209,304.3\n",
}  # fmt: skip


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_saved_form_reads_like_a_clean_file(read, form):
    assert read(SAVED_FORMS[form]) == PAIR


def test_names_and_yaw(read):
    rotors = read(
        "ID,Name,x,y,z,d,Yaw (°)\n1,Nord\xa0Ø,0,0,9,8,20°\n2,007,1,0,9,8,340\n3,#3,2,0,9,8\n"
    ).rotors
    assert [(rotor.name, rotor.yaw) for rotor in rotors] == [
        ("Nord Ø", 20),
        ("007", -20),
        ("#3", 0),
    ]


def test_yaw_in_radians(read):
    (rotor,) = read(f"x,y,z,d,yaw (rad)\n0,0,9,8,{math.pi / 6}").rotors
    assert rotor.yaw == pytest.approx(30)


def test_one_plain_decimal_settles_the_others(read):
    assert read("x;y;z;d\n1,234;0;90;0,5").rotors[0].center[0] == 1.234
    assert read("x;y;z;d\n1,234;0;90;0.5").rotors[0].center[0] == 1234


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: no header"),
        ("0,0,119,178.3\n", "line 1: no header"),
        ("Farm\nx,y,z\n0,0,1\n", "line 2: .* no column for diameter"),
        (HEADER, "line 1: no rotors"),
        (HEADER + "0,0,9,8\n\n0,0,9.0,7\n", "line 4: rotor 2 .* rotor 1 on line 2"),
        (HEADER + "0,nan,9,8\n", "line 2: 'nan' under 'y'"),
        (HEADER + "1e999,0,9,8\n", "line 2: .* not a finite number"),
        (HEADER + "0,0,9,0\n", "line 2: the diameter is 0"),
        (HEADER + "0,0,9,-8\n", "line 2: the diameter is -8"),
        (HEADER + "0,0,9,8 ft\n", "line 2: '8 ft'"),
        (HEADER + "0,0,,8\n", "line 2: there is no value under 'z'"),
        (HEADER + "0,0,119,178,3\n", "line 2: the row has 5 values for 4"),
        (HEADER + "0,0,9,8\n1;0;9;8\n", "line 3: there is no value"),
        ('x,y,z,d,name\n0,0,9,8,"A\n1,0,9,8,B\n', "line 2: .* quotes"),
        ("name x y z d yaw\nA 0 9 8 5\n", "line 2: the row has 5 values for 6"),
        ("x;y;z;d\n0;0;9;8\n1.234;0;9;8\n", "line 3: '1.234' .* could be 1.234 or 1234"),
        ('x,y,z,d\n"1,234",0,9,8\n', "line 2: '1,234' .* could be 1234 or 1.234"),
        ("x;y;z;d\n0;0;9;8,5\n1.5;0;9;8\n", "line 3: .* on line 2 have different decimal marks"),
        ("x,easting,y,z,d\n0,0,0,9,8\n", "line 1: both 'x' and 'easting'"),
        ("x,y,z,hub_height,d\n0,0,5,9,8\n", "line 1: .* the hub or the ground"),
        ("x (km),y (km),z,d\n0,0,9,8\n", "line 1: .*x in km"),
        ("x/D,y/D,z (m),d (m)\n0,0,9,8\n", "line 1: .*x in D"),
        ("owner,x,y,z,d\nTotal,0,0,9,8\n", "line 2: .* a summary or a rotor"),
        ("x,y,z,d,yaw\n0,0,9,8,270\n", "line 2: .* compass"),
        ("x,y,z,d,yaw (clockwise)\n0,0,9,8,5\n", "line 1: .* anticlockwise"),
        ("name,x,y,z,d\nA,0,0,9,8\n#2,1,0,9,8\n", "line 3: .* comment or a turbine's name"),
    ],
)
def test_a_broken_file_names_its_line(read, text, message):
    with pytest.raises(LayoutError, match=f"farm.csv, {message}"):
        read(text)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_are_refused_with_the_remedy(read, encoding):
    with pytest.raises(LayoutError, match="as CSV UTF-8"):
        read("x,y,z,d,name\n0,0,9,8,Ø\n", encoding)


def test_limits(read):
    rows = HEADER + "".join(f"{i},0,9,8\n" for i in range(MAX_ROTORS))
    assert len(read(rows).rotors) == MAX_ROTORS
    with pytest.raises(LayoutError, match=f"more than {MAX_ROTORS} rotors"):
        read(rows + "-1,0,9,8\n")
    with pytest.raises(LayoutError, match="MB limit"):
        read("\n" * (MAX_FILE_BYTES + 1))


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent.csv", "no layout file"), (".", "no layout file"), ("farm.xlsx", "workbook")],
)
def test_paths_that_hold_no_table(tmp_path, name, message):
    with pytest.raises(LayoutError, match=message):
        read_layout(str(tmp_path / name))


@pytest.mark.parametrize("seed", range(20))
def test_random_farms_survive_any_dialect(tmp_path, seed):
    rng = random.Random(seed)
    rotors = tuple(
        Rotor(
            (rng.uniform(-1e6, 1e6), rng.uniform(-1e-4, 1e-4), rng.uniform(0, 200)),
            rng.uniform(1, 300),
            rng.uniform(-40, 40),
            "T" + "".join(rng.choices('aé;,"#1|', k=4)),
        )
        for _ in range(rng.randint(1, 9))
    )
    mark = rng.choice(".,")
    keys = ["x", "y", "z", "diameter", "yaw", "name"]
    file = tmp_path / "farm.txt"
    with file.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, rng.sample(keys, 6), delimiter=rng.choice(",;\t| "))
        writer.writeheader()
        for rotor in rotors:
            numbers = [
                repr(n).replace(".", mark) for n in (*rotor.center, rotor.diameter, rotor.yaw)
            ]
            writer.writerow(dict(zip(keys, [*numbers, rotor.name])))
    assert read_layout(file) == Layout(rotors)
