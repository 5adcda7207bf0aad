"""`wake-clusters report`."""

import base64
import csv
import io
import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
import pyvista as pv
from matplotlib.image import imread

from tests import wakes
from wake_filters.cli.main import main
from wake_filters.cli.writers import write_step
from wake_filters.core.csv_table import csv_text
from wake_filters.core.palette import colours, rgb

SAMPLE = Path(__file__).resolve().parents[2] / "examples" / "sample"
FIGURES = {*range(4, 15), 17, 18, 19}


class Report(HTMLParser):
    """Runs the command, and reads its page."""

    def __init__(self, folder, *words):
        super().__init__()
        assert main(["report", *map(str, words), "-o", str(folder / "r.html"), "--quiet"]) == 0
        self.folder, self.elements, self.texts = folder / "r.tables", [], []
        self.feed((folder / "r.html").read_text(encoding="utf-8"))
        self.text = "\n".join(self.texts)
        self.images = {
            int(found[1]): attributes["src"]
            for tag, attributes in self.elements
            if tag == "img" and (found := re.match(r"Fig\. (\d+)", attributes["alt"]))
        }

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)

    def under(self, number):
        """The caption, or the sentence in place of the figure."""
        return re.search(rf"^Fig\. {number}\..*\n(.*)", self.text, re.MULTILINE)[1]

    def table(self, name):
        with (self.folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))


def decoded(address):
    return base64.b64decode(address.partition(",")[2])


def saved(path, dataset):
    pv.wrap(dataset).save(path)
    return path


@pytest.fixture(scope="module")
def series(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    return Report(folder, SAMPLE / "plane" / "hub.pvd", "--rotor-diameter", 178.3)


def test_a_series_gives_every_figure_that_its_arrays_allow(series):
    assert series.images.keys() == FIGURES - {17}
    assert "no nut and no Q" in series.under(17)


def test_the_page_is_self_contained_and_holds_the_tables(series):
    addresses = [a[key] for _, a in series.elements for key in ("src", "href") if key in a]
    assert all(address.startswith("data:") for address in addresses)
    held = {a["download"]: decoded(a["href"]) for tag, a in series.elements if tag == "a"}
    assert held == {file.name: file.read_bytes() for file in series.folder.iterdir()}
    assert {"clusters.csv", "stations.csv", "loadings.csv"} <= held.keys()


def test_the_map_has_the_colours_of_the_3d_view(series):
    pixels = imread(io.BytesIO(decoded(series.images[9])))[..., :3]
    for colour in colours(5)[1:]:
        assert np.mean(np.abs(pixels - rgb(colour)).max(axis=-1) < 1e-3) > 0.01


def test_the_tables_cover_the_domain_and_every_step(series):
    area = pv.read(SAMPLE / "plane" / "hub_107.vtp").area
    assert sum(float(row["size"]) for row in series.table("clusters")) == pytest.approx(area, 1e-3)
    times = pv.PVDReader(SAMPLE / "plane" / "hub.pvd").time_values
    assert [float(row["time"]) for row in series.table("rotor_history")] == times
    assert 1.5 < float(series.table("rotors")[0]["near_wake_length"]) < 4


def test_a_volume_without_k_says_what_it_cannot_give(tmp_path):
    volume = wakes.fill(wakes.grid(wakes.VOLUME, 6), on_cells=False)
    volume.GetPointData().RemoveArray("k")
    report = Report(tmp_path, saved(tmp_path / "a.vti", volume), "--rotor-diameter", 100)
    assert report.images.keys() == FIGURES - {11, 13, 14}
    assert "no k" in report.under(11)
    assert "two time steps" in report.under(13)
    assert "no nut." in report.under(17)
    assert report.table("rotors")[0]["near_wake_length"] == "nan"


def test_files_without_times_give_no_strouhal_number_and_calm_steps_are_left_out(tmp_path):
    calm = wakes.fill(wakes.grid(), wakes.Wake(hubs=()))
    calm.GetCellData().RemoveArray("k")
    steps = [
        calm,
        *(wakes.fill(wakes.grid(), wakes.Wake(meander=0.2), time=5 * n) for n in range(32)),
    ]
    files = [saved(tmp_path / f"{number}.vti", step) for number, step in enumerate(steps)]
    words = (*files, "--rotor-diameter", 100, "--features", "Ux,k", "--overwrite")

    untimed = Report(tmp_path, *words)
    (rotor,) = untimed.table("rotors")
    assert rotor["strouhal"] == "nan"
    assert "--time-step" in rotor["reason"]
    assert len(untimed.table("rotor_history")) == 32
    assert "no wake are left out" in untimed.text
    assert "neither Ur nor Ut" in untimed.under(18)

    (rotor,) = Report(tmp_path, *words, "--time-step", 5).table("rotors")
    assert float(rotor["strouhal"]) == pytest.approx(0.25, rel=0.05)


def test_flat_cells_give_one_warning(tmp_path, capfd):
    volume = pv.wrap(wakes.fill(wakes.grid(wakes.VOLUME, 4)))
    volume = volume.cast_to_structured_grid().cast_to_unstructured_grid()
    # The top layer of cells becomes flat, as float32 map coordinates can make it.
    volume.points[volume.points[:, 2] > 210, 2] = 200
    Report(
        tmp_path, saved(tmp_path / "a.vtu", volume), "--rotor-diameter", 100, "--features", "Ux,k"
    )
    (line,) = capfd.readouterr().err.splitlines()
    assert "Some cells have no volume" in line


def test_names_stay_text(tmp_path):
    array, name = r"=<i>$\nosuch{$风", "@<script>alert(1)</script>"
    farm = pv.read(SAMPLE / "farm" / "hub.vtp")
    farm[array] = farm["k"] ** 0.5
    hubs = ("0,0", "891.5,0", "356.6,445.75")
    rows = [f"{hub},119,178.3,{name}{number}" for number, hub in enumerate(hubs)]
    layout = tmp_path / "layout.csv"
    layout.write_text("\n".join(["x,y,z,diameter,name", *rows]))
    file = write_step(farm, tmp_path, "<b>&amp;")
    report = Report(tmp_path, file, "--layout-file", layout, "--features", f"Ux,Ut,k,{array}")
    assert not {"script", "b", "i"} & {tag for tag, _ in report.elements}
    assert all(text in report.text for text in (array, name, file.name))
    assert 12 in report.images
    assert [row["name"][:-1] for row in report.table("rotors")] == [f"'{name}"] * 3
    assert f"'{array}_mean" in report.table("clusters")[0]


def test_csv_keeps_numbers_as_numbers_and_text_as_text():
    table = {
        "-a": ["=1+1", ' +"b",\nc', "plain"],
        "b": np.array([-0.1, np.nan, 1e-9], np.float32),
        "c": np.array([-1, 2, 3]),
    }
    rows = [["'=1+1", "-0.1", "-1"], ['\' +"b",\nc', "nan", "2"], ["plain", "1e-09", "3"]]
    assert list(csv.reader(io.StringIO(csv_text(table)))) == [["'-a", "b", "c"], *rows]
    assert list(csv.reader(io.StringIO(csv_text(table, header=False)))) == rows
