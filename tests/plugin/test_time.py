import numpy as np
import pytest

import wake_filters
from tests.plugin.pipeline import column, model_of, output, runs, the_error
from tests.wakes import get, leaves

TIMES = range(0, 60, 10)


def test_playing_labels_each_step_with_one_model_and_reads_it_once(pv, series, train):
    wake = pv.ApplyWakeClusters(Input=train)
    first = model_of(output(wake, 50))
    assert first["trained_on"]["times"] == [50]
    model, reads = wake_filters.train(output(series, 50), rotor_diameter=100), runs(series)
    for time in TIMES:
        found = output(wake, time)
        assert model_of(found) == first
        assert (get(found) == get(wake_filters.apply(output(series, time), model))).all()
        assert get(found).max() == (5 if time else 1)
        assert get(output(series, time)) is None
    assert len(reads) == len(TIMES)


def test_the_first_update_passes_its_own_step_through(series, train):
    assert get(output(train, 20), "U").tolist() == get(output(series, 20), "U").tolist()


def test_a_changed_property_or_upstream_retrains(pv, series):
    scaled = pv.Calculator(
        Input=series, AttributeType="Cell Data", ResultArrayName="V2", Function="U"
    )
    train = pv.TrainWakeClusters(Input=scaled, RotorDiameter=100, VelocityArray="V2")
    speed = model_of(output(train, 20))["inflow"]["speed"]
    scaled.Function = "2 * U"
    assert model_of(output(train, 20))["inflow"]["speed"] == pytest.approx(2 * speed)
    train.NumberOfClusters = 3
    assert get(output(train, 20)).max() == 3


def test_training_times_are_pooled_and_snapped_to_steps(train):
    train.TrainingTimes = [11, 30, 29]
    assert model_of(output(train, 50))["trained_on"]["times"] == [10, 30]
    train.TrainingTimes = []
    assert model_of(output(train, 50))["trained_on"]["times"] == [50]


@pytest.mark.parametrize(("times", "cause"), [([400], "outside the series"), ([0], "uniform")])
def test_a_useless_training_time_gives_one_error_for_the_whole_series(train, said, times, cause):
    train.TrainingTimes = times
    for time in TIMES:
        assert output(train, time).GetNumberOfPoints() == 0
    assert cause in the_error(said)


def test_the_model_input_may_share_its_source_with_the_data(pv, series, train):
    for override in (0, 1):
        wake = pv.ApplyWakeClusters(
            Input=series, Model=train, OverrideRotor=override, RotorDiameter=100
        )
        for time in (30, 10):
            assert (get(output(wake, time)) == get(output(train, time))).all()


def test_studies_over_all_times_run_once(pv, series, train):
    sizes = pv.WakeClusterStatistics(Input=train, OverAllTimes=1)
    assert column(output(sizes, 10, port=2), "time") == [10, 20, 30, 40, 50]
    reads = runs(series)
    assert sum(column(output(sizes, 20), "size")) == pytest.approx(1300 * 500)
    assert len(reads) == 1
    metrics = pv.WakeMetrics(Input=train, OverAllTimes=1)
    assert column(output(metrics, 20), "meander_amplitude")[0] == pytest.approx(0.2, abs=0.05)
    assert output(metrics, 20, port=2).GetNumberOfLines() == 1


def test_measures_of_the_current_step_follow_time_from_a_uniform_start(pv, train):
    sizes, metrics = pv.WakeClusterStatistics(Input=train), pv.WakeMetrics(Input=train)
    for time in TIMES:
        counts = np.bincount(get(output(train, time)), minlength=6)[1:]
        assert column(output(sizes, time), "count") == counts.tolist()
        assert np.isnan(column(output(metrics, time), "near_wake_length")[0]) == (time == 0)


def test_averages_take_the_steps_from_the_start_time(pv, series, train):
    stack = np.array([get(output(series, time), "U").copy() for time in (30, 40, 50)])
    found = output(pv.WakeTurbulence(Input=series, StartTime=25), 10)
    assert get(found, "kResolved") == pytest.approx(stack.var(axis=0).sum(axis=1) / 2, abs=1e-4)
    shares = get(output(pv.WakeRegionFrequency(Input=train), 10), "WakeFrequency_near_wake")
    assert shares.max() == pytest.approx(5 / 6)


@pytest.mark.parametrize("joined_by", ["Apply", "Group"])
def test_another_branch_from_the_same_reader_keeps_its_time_while_train_trains(
    pv, series, train, joined_by
):
    expected = get(output(series, 20), "U").copy()
    output(series, 10)
    branch = pv.PassArrays(Input=series, CellDataArrays=["U", "k"])
    if joined_by == "Apply":
        found = output(pv.ApplyWakeClusters(Input=branch, Model=train), 20)
    else:
        found = leaves(output(pv.GroupDatasets(Input=[branch, train]), 20))[0]
    assert (get(found, "U") == expected).all()
