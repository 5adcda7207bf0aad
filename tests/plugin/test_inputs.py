import gc
import weakref

import numpy as np
import pytest

from tests.plugin.pipeline import column, model_of, output, source
from tests.wakes import Wake, agreement, core, fill, get, grid, undisturbed


def test_the_defaults_are_the_documented_ones(pv, series):
    train = pv.TrainWakeClusters(Input=series)
    expected = {
        "RotorCenter": [0, 0, 0],
        "RotorAxis": [1, 0, 0],
        "UpDirection": [0, 0, 1],
        "TrainingTimes": [],
        "Features": ["Ux", "Ur", "Ut", "k"],
    }
    assert {name: list(getattr(train, name)) for name in expected} == expected
    assert (train.RotorDiameter, train.InflowSpeed, train.NumberOfClusters) == (0, 0, 5)
    assert [train.VelocityArray, train.TKEArray, train.Method] == [
        "Automatic",
        "Automatic",
        "Robust",
    ]


def test_train_says_what_it_chose_and_estimated_once(pv, series, said):
    train = pv.TrainWakeClusters(Input=series)
    for time in (10, 20, 30):
        output(train, time)
    assert ["velocity from U; k from k" in text for text in said["Text"]] == [True, False]
    assert "RotorDiameter is estimated" in said["Text"][1]


def test_measured_points_from_a_csv_file(pv, tmp_path):
    points = np.random.default_rng(0).uniform([-200, -220, -5], [900, 220, 5], (3000, 3))
    velocity, k = Wake(gusts=0.02)(points)
    rows = np.column_stack([points, velocity, k])
    np.savetxt(tmp_path / "a.csv", rows, delimiter=",", header="x,y,z,u,v,w,TKE", comments="")
    table = pv.OpenDataFile(str(tmp_path / "a.csv"))
    cloud = pv.TableToPoints(Input=table, XColumn="x", YColumn="y", ZColumn="z")
    found = get(output(pv.TrainWakeClusters(Input=cloud, RotorDiameter=100)))
    assert (found[core(points)] == 5).all()
    assert (found[undisturbed(points)] == 1).all()


@pytest.mark.parametrize(
    "settings",
    [{"Features": ["Ux", "Uy", "Uz", "k"]}, {"PrincipalComponents": 2}, {"Method": "Paper"}],
)
def test_the_model_carries_the_choice_of_features(pv, series, settings):
    train = pv.TrainWakeClusters(Input=series, RotorDiameter=100, **settings)
    wake = pv.ApplyWakeClusters(Input=series, Model=train)
    assert (get(output(wake, 20)) == get(output(train, 20))).all()
    assert model_of(output(wake, 20))["scaling"]["features"] == list(train.Features)


def test_the_analysis_has_its_tables_on_its_ports(pv):
    analysis = pv.WakeFeatureAnalysis(
        Input=source(fill(grid(), Wake(gusts=0.03))), MaximumClusters=4
    )
    assert column(output(analysis, port=0), "k")[3] == pytest.approx(1)
    assert column(output(analysis, port=1), "cumulative")[-1] == pytest.approx(1)
    assert column(output(analysis, port=2), "feature") == ["Ux", "Ur", "Ut", "k"]
    assert column(output(analysis, port=3), "clusters") == [1, 2, 3, 4]


def test_an_openfoam_case_with_its_patches_agrees_with_the_compact_file(pv, data):
    case = pv.OpenFOAMReader(FileName=str(data / "dtu10mw/openfoam/case.foam"), SkipZeroTime=0)
    pv.ReloadFiles(case)
    assert list(case.TimestepValues) == [0, 399.14]
    case.MeshRegions = [name for name in case.MeshRegions.Available if "group" not in name]
    train = pv.TrainWakeClusters(Input=case, RotorDiameter=178.3)
    assert set(np.unique(get(output(train, 0)))) <= {0, 1}
    compact = pv.OpenDataFile(str(data / "dtu10mw/volume.vtu"))
    own = get(output(pv.TrainWakeClusters(Input=compact, RotorDiameter=178.3)))
    assert (
        agreement(get(output(pv.ApplyWakeClusters(Input=compact, Model=train), 400)), own) >= 0.97
    )
    sizes = column(output(pv.WakeClusterStatistics(Input=train), 400), "size")
    assert sum(sizes) == pytest.approx(12 * 6 * 6 * 178.3**3, rel=1e-3)


@pytest.mark.parametrize("name", ["TrainWakeClusters", "ApplyWakeClusters", "WakeFeatures"])
def test_a_deleted_filter_frees_its_memory(pv, name):
    settings = {"ModelFile": "reference"} if name == "ApplyWakeClusters" else {}
    proxy = getattr(pv, name)(Input=source(fill(grid())), **settings)
    assert output(proxy).GetNumberOfCells() == 6500
    algorithm = weakref.ref(proxy.GetClientSideObject())
    pv.Delete(proxy)
    del proxy
    gc.collect()
    assert algorithm() is None
