"""`wake-clusters train` and `apply`."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import pyvista as pv

import wake_filters
from tests import wakes
from wake_filters.cli.main import main
from wake_filters.core.model_file import to_text

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "examples" / "sample"
PLANE = SAMPLE / "plane" / "hub.pvd"
ROTOR = ("--rotor-diameter", 178.3)


def run(*words):
    return main([str(word) for word in words])


def read(index):
    reader = pv.PVDReader(index)
    return {entry.time: pv.read(index.parent / entry.path) for entry in reader.datasets}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "new folder" / "hub.wakemodel"
    assert run("train", PLANE, "-o", path, *ROTOR) == 0
    return path


@pytest.fixture
def fails(capfd):
    """Runs a command that must fail, and gives its one line."""

    def failure(*words):
        capfd.readouterr()
        assert run(*words, "--quiet") == 1
        printed = capfd.readouterr()
        assert not printed.out
        (line,) = printed.err.splitlines()
        return line

    return failure


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from wake_filters.cli.main import build_parser; build_parser().format_help();"
        "print(*{'numpy', 'vtkmodules', 'pyvista', 'matplotlib', 'sklearn'} & set(sys.modules))"
    )
    assert not subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).strip()


def test_a_series_gets_the_labels_of_the_api_and_keeps_its_times(model, tmp_path, capfd):
    output = tmp_path / "wäke & <co>.pvd"
    assert run("apply", PLANE, "-m", model, "-o", output, "--compute-confidence") == 0
    assert "12/12" in capfd.readouterr().err
    steps, labelled = read(PLANE), read(output)
    expected = wake_filters.train(steps[max(steps)], rotor_diameter=178.3)
    assert list(labelled) == list(steps)
    for time, step in steps.items():
        own = labelled[time]
        assert np.array_equal(own["WakeCluster"], wake_filters.apply(step, expected)["WakeCluster"])
        assert {"U", "k", "WakeConfidence"} <= set(own.cell_data)


def test_every_training_option_reaches_the_model(tmp_path, capfd):
    steps, output = read(PLANE), tmp_path / "a.wakemodel"
    times = [min(steps), max(steps)]
    words = "--method paper --number-of-clusters 4 --features Ux,Uy,k --principal-components 2"
    words += " --sort-clusters-by k --inflow-speed 11.4 --velocity-array U --tke-array k"
    assert (
        run("train", PLANE, "-o", output, *ROTOR, *words.split(), "--training-times", *times) == 0
    )
    assert capfd.readouterr().err.count("Taking velocity from U") == 1
    expected = wake_filters.train(
        [steps[time] for time in times],
        times=times,
        rotor_diameter=178.3,
        method="Paper",
        number_of_clusters=4,
        features=["Ux", "Uy", "k"],
        principal_components=2,
        sort_clusters_by="k",
        inflow_speed=11.4,
        velocity_array="U",
        tke_array="k",
    )
    assert output.read_text() == to_text(expected)


def test_negative_and_map_coordinates_parse(tmp_path):
    step = pv.wrap(wakes.fill(wakes.grid()))
    step.origin = np.add(step.origin, (-581850.5, -4.785e6, -0.5))
    step.save(tmp_path / "map.vti")
    words = "--rotor-center -581850.5 -4.785e6 -.5 --rotor-axis -1. 0 -0 --rotor-diameter 1e2"
    assert run("train", tmp_path / "map.vti", "-o", tmp_path / "a.wakemodel", *words.split()) == 0
    (rotor,) = wake_filters.load_model(tmp_path / "a.wakemodel").survey.farm.rotors
    assert (rotor.center, rotor.diameter) == ((-581850.5, -4785000, -0.5), 100)


@pytest.mark.parametrize("reference", [False, True])
def test_a_model_is_carried_to_a_farm(model, tmp_path, reference):
    farm, layout = SAMPLE / "farm" / "hub.vtp", SAMPLE / "farm" / "layout.csv"
    choice = ["reference"] if reference else [model, "--override-rotor"]
    assert run("apply", farm, "-o", tmp_path / "a.pvd", "--layout-file", layout, "-m", *choice) == 0
    (step,) = read(tmp_path / "a.pvd").values()
    core = wakes.core(wakes.positions(step), (356.6, 445.75, 119), 178.3)
    assert np.mean(step["WakeCluster"][core] == 5) > 0.9
    assert np.mean(step["WakeTurbine"][core] == 3) > 0.95


def test_blocks_stay_blocks_and_carry_the_model_on(tmp_path):
    blocks = pv.MultiBlock([pv.wrap(wakes.fill(slab)) for slab in wakes.slabs(wakes.grid())])
    blocks.save(tmp_path / "in.vtm")
    first, second = tmp_path / "first.pvd", tmp_path / "second.pvd"
    assert run("apply", tmp_path / "in.vtm", "-m", "reference", "-o", first) == 0
    assert run("apply", first, "-o", second, "--output-components") == 0
    before, after = read(first)[0], read(second)[0]
    assert len(after) == 3
    assert set(wakes.get(after)) == {1, 2, 3, 4, 5}
    assert np.array_equal(wakes.get(before), wakes.get(after))
    assert wakes.get(after, "Ut").max() > 0.1


def test_array_names_that_mean_something_in_xml_survive(model, tmp_path):
    step, name = pv.read(PLANE.with_name("hub_107.vtp")), '<u"v> & w'
    step[name] = step["k"] * 2
    step.save(tmp_path / "in.vtk")
    assert run("apply", tmp_path / "in.vtk", "-m", model, "-o", tmp_path / "a.pvd") == 0
    assert np.array_equal(read(tmp_path / "a.pvd")[0][name], step[name])


def test_paraview_opens_the_output(model, tmp_path, paraview):
    assert run("apply", PLANE, "-m", model, "-o", tmp_path / "a.pvd") == 0
    script = """
        import sys
        from paraview.simple import OpenDataFile
        reader = OpenDataFile(sys.argv[1])
        reader.UpdatePipeline()
        print(len(reader.TimestepValues), reader.CellData["WakeCluster"].GetRange())
    """
    assert "12 (1.0, 5.0)" in paraview.script(script, tmp_path / "a.pvd").stdout


def test_an_earlier_output_goes_only_on_request_and_then_wholly(model, tmp_path, fails):
    output, one = tmp_path / "a.pvd", PLANE.with_name("hub_107.vtp")
    assert run("apply", PLANE, "-m", model, "-o", output) == 0
    before = contents(tmp_path)
    assert "--overwrite" in fails("apply", one, "-m", model, "-o", output)
    assert contents(tmp_path) == before
    assert run("apply", one, "-m", model, "-o", output, "--overwrite") == 0
    assert {path.name for path in tmp_path.rglob("*")} == {"a.pvd", "a.steps", "step_0000.vtp"}


def test_the_input_is_never_overwritten(model, tmp_path, fails):
    output = tmp_path / "a.pvd"
    assert run("apply", PLANE.with_name("hub_107.vtp"), "-m", model, "-o", output) == 0
    (tmp_path / "link").symlink_to(tmp_path / "a.steps")
    before = contents(tmp_path)
    for source in (output, *(tmp_path / name / "step_0000.vtp" for name in ("a.steps", "link"))):
        assert "would replace the input" in fails("apply", source, "-o", output, "--overwrite")
    assert contents(tmp_path) == before


def test_a_failure_halfway_leaves_no_series(model, tmp_path, fails):
    series = shutil.copytree(PLANE.parent, tmp_path / "in")
    words = ("apply", series / "hub.pvd", "-m", model, "-o", tmp_path / "out" / "a.pvd")
    assert run(*words) == 0
    (series / "hub_062.vtp").write_text("<VTKFile")
    assert "hub_062.vtp cannot be read" in fails(*words, "--overwrite")
    assert not contents(tmp_path / "out")


def test_failed_training_keeps_the_earlier_model(model, tmp_path, fails):
    output = Path(shutil.copy(model, tmp_path))
    assert "wake" in fails("train", PLANE, "-o", output, *ROTOR, "--rotor-center", 0, 400, 0)
    assert contents(tmp_path) == {output: model.read_bytes()}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("train -o a.vtp", "ends in .wakemodel"),
        ("train -o a.wakemodel --number-of-clusters 1", "from 2 to"),
        ("train -o a.wakemodel --rotor-diameter nan", "positive number"),
        ("train -o a.wakemodel --training-times 3", "outside the series"),
        ("apply -o a.pvd", "--model-file"),
        ("apply -o a.pvd -m gone.wakemodel", "gone.wakemodel"),
        ("apply -o a.pvd -m MODEL --rotor-diameter 90", "--override-rotor"),
        ("apply -o a.pvd -m MODEL --velocity-array wind", "wind"),
        ("report -o a.html --method Best", "Robust or Paper"),
    ],
)
def test_a_bad_option_is_one_line(model, tmp_path, monkeypatch, fails, words, message):
    monkeypatch.chdir(tmp_path)
    command, *options = (model if word == "MODEL" else word for word in words.split())
    assert message in fails(command, PLANE, *options)
    assert not contents(tmp_path)
