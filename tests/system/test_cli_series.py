"""The files that the commands read."""

import json
import shutil

import numpy as np
import pytest
import pyvista as pv

from wake_filters import WakeError
from wake_filters.cli.readers import open_series


def marked(path, value):
    image = pv.ImageData(dimensions=(40, 40, 1))
    image.cell_data["mark"] = np.full(image.n_cells, value)
    image.cell_data["noise"] = np.random.default_rng(0).random(image.n_cells)
    path.parent.mkdir(exist_ok=True)
    image.save(path)
    return path


def marks(series):
    return [step["mark"][0] for step in series]


def pvd(path, *entries):
    rows = "".join(f'<DataSet timestep="{t}" part="{p}" file="{f}"/>' for t, p, f in entries)
    path.write_text(f'<VTKFile type="Collection"><Collection>{rows}</Collection></VTKFile>')
    return path


@pytest.mark.parametrize(
    "names",
    [
        ["a_2.vti", "a_9.vti", "a_10.vti", "a_100.vti"],
        ["0.25/plane.vtk", "0.5/plane.vtk", "2/plane.vtk", "10/plane.vtk"],
    ],
)
def test_files_are_taken_in_natural_order(tmp_path, names):
    files = [marked(tmp_path / name, number) for number, name in enumerate(names)]
    series = open_series(*sorted(files, key=str))
    assert marks(series) == [0, 1, 2, 3]
    assert not series.timed
    assert open_series(*files, time_step=0.5).times == [0, 0.5, 1, 1.5]


def test_a_pvd_is_sorted_by_time_and_keeps_all_parts(tmp_path):
    for number in range(3):
        marked(tmp_path / f"{number}.vti", number)
    index = pvd(tmp_path / "a.pvd", (7.5, 0, "0.vti"), (7.5, 1, "1.vti"), (-1, 0, "2.vti"))
    series = open_series(index)
    assert series.times == [-1, 7.5]
    assert series[0]["mark"][0] == 2
    assert marks(series[1]) == [0, 1]


def test_a_series_file_gives_its_times(tmp_path):
    entries = [{"name": marked(tmp_path / f"{n}.vti", n).name, "time": 5 - n} for n in range(2)]
    index = tmp_path / "a.vti.series"
    index.write_text(json.dumps({"file-series-version": "1.0", "files": entries}))
    series = open_series(index)
    assert (series.times, marks(series)) == ([4, 5], [1, 0])
    with pytest.raises(WakeError, match="states its own times"):
        open_series(index, time_step=1)


def test_training_times_pick_the_nearest_steps(tmp_path):
    series = open_series(*(marked(tmp_path / f"{n}.vti", n) for n in range(5)), time_step=10)
    assert marks(series.nearest([])) == [4]
    assert marks(series.nearest([32, 9, 11])) == [1, 3]
    for time in (80, np.nan):
        with pytest.raises(WakeError, match="from 0 to 40"):
            series.nearest([time])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.pvd", "<VTKFile"),
        ("a.pvd", '<VTKFile type="Collection"><Collection/></VTKFile>'),
        ("a.vtu.series", "[]"),
        ("a.vtu", ""),
        ("a.vtk", "not a mesh"),
        ("a.foam", ""),
        ("a.pkl", ""),
        ("a.docx", ""),
    ],
)
def test_an_unreadable_file_is_one_error_that_names_it(tmp_path, capfd, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(WakeError, match=name):
        open_series(tmp_path / name)[0]
    assert not capfd.readouterr().err


def test_a_file_that_is_cut_short_is_refused(tmp_path):
    file = marked(tmp_path / "a.vti", 1)
    file.write_bytes(file.read_bytes()[:-2000])
    with pytest.raises(WakeError, match="cannot be read"):
        open_series(file)[0]


def test_a_missing_step_is_found_before_any_is_read(tmp_path):
    marked(tmp_path / "0.vti", 0)
    with pytest.raises(WakeError, match=r"gone\.vti is not a file"):
        open_series(pvd(tmp_path / "a.pvd", (0, 0, "0.vti"), (1, 0, "gone.vti")))


@pytest.mark.parametrize("decomposed", [False, True])
def test_openfoam_gives_cell_data_and_boundaries_of_the_solved_steps(data, tmp_path, decomposed):
    case = data / "dtu10mw" / "openfoam"
    if decomposed:
        for folder in (tmp_path, tmp_path / "processor0"):
            shutil.copytree(case, folder, dirs_exist_ok=True)
        shutil.rmtree(tmp_path / "399.14")
        case = tmp_path
    series = open_series(case / "case.foam")
    assert series.times == [399.14]
    step = series[0]
    assert {"U", "k"} <= set(step["internalMesh"].cell_data)
    assert not step["internalMesh"].point_data
    assert len(step["boundary"])
