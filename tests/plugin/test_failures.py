"""A failure is one message and an empty output."""

import pytest

from tests import wakes
from tests.plugin.pipeline import output, source, the_error
from tests.wakes import fill, get, grid

KINDS = {
    "image": lambda: fill(grid()),
    "rectilinear": lambda: fill(wakes.rectilinear(grid())),
    "structured": lambda: fill(wakes.structured(grid())),
    "unstructured": lambda: fill(wakes.unstructured(grid())),
    "multiblock": lambda: wakes.multiblock([fill(slab) for slab in wakes.slabs(grid())]),
    "partitioned": lambda: wakes.partitioned([fill(slab) for slab in wakes.slabs(grid())]),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_failure_clears_everything_downstream_until_it_is_mended(pv, said, kind):
    train = pv.TrainWakeClusters(Input=source(KINDS[kind]()), RotorDiameter=100)
    wake = pv.ApplyWakeClusters(Input=train)
    table = pv.WakeClusterStatistics(Input=wake)
    assert output(table).GetNumberOfRows() == 5
    train.RotorCenter = [0, 100, 0]
    assert output(table).GetNumberOfRows() == 0
    assert output(wake).GetNumberOfPoints() == output(train).GetNumberOfPoints() == 0
    assert "seems to start near" in the_error(said)
    train.RotorCenter = [0, 0, 0]
    assert output(table).GetNumberOfRows() == 5
    assert get(output(wake)).max() == 5
    assert not output(wake).GetFieldData().HasArray("WakeClusterError")


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("TrainWakeClusters", {"NumberOfClusters": 10**6}, "from 2 to 32"),
        ("TrainWakeClusters", {"RotorDiameter": -3}, "RotorDiameter"),
        ("TrainWakeClusters", {"RotorAxis": [0, 0, 0]}, "RotorAxis is zero"),
        ("TrainWakeClusters", {"Method": "Fast"}, "Robust or Paper"),
        ("TrainWakeClusters", {"VelocityArray": "wind"}, "wind"),
        ("TrainWakeClusters", {"Features": ["Ux", "salt"]}, "salt"),
        ("TrainWakeClusters", {"LayoutFile": "no-such.csv"}, "no-such.csv"),
        ("ApplyWakeClusters", {}, "carries no wake model"),
        ("ApplyWakeClusters", {"ModelFile": "no-such.wakemodel"}, "cannot be read"),
        ("ApplyWakeClusters", {"ModelFile": __file__}, "no wake model"),
        ("WakeFeatures", {"RotorAxis": [0, 0, 0]}, "RotorAxis"),
        ("WakeFeatureAnalysis", {"MaximumClusters": 0}, "MaximumClusters"),
        ("WakeClusterStatistics", {}, "no WakeCluster"),
        ("WakeMetrics", {}, "no WakeCluster"),
        ("WakeTurbulence", {}, "two time steps"),
        ("WakeRegionFrequency", {}, "two time steps"),
    ],
)
def test_bad_settings_are_named(pv, said, name, settings, cause):
    found = output(getattr(pv, name)(Input=source(fill(grid())), **settings))
    assert [found.GetNumberOfElements(kind) for kind in (found.POINT, found.ROW)] == [0, 0]
    assert cause in the_error(said)
    assert cause in found.GetFieldData().GetAbstractArray("WakeClusterError").GetValue(0)
