"""What the Catalyst script rests on, without ParaView."""

import numpy as np
import pytest

import wake_filters
from tests import wakes
from wake_filters.insitu import Recorder, Settings, Siting
from wake_filters.insitu.journal import Journal

SETTINGS = Settings(Siting(diameter=wakes.DIAMETER))
TABLE = {"name": ["a", 'two\n"lines", é'], "size": np.array([1.5, 2.5])}


def journal_of(path, times):
    journal = Journal(path)
    for time in times:
        journal.add(time, TABLE)
    return path.read_bytes()


@pytest.fixture(scope="module")
def flow():
    return wakes.fill(wakes.grid())


def test_a_journal_is_plain_csv(tmp_path):
    step = '0.5,a,1.5\r\n0.5,"two\n""lines"", é",2.5\r\n'
    assert journal_of(tmp_path / "a.csv", [0.5]).decode() == "time,name,size\r\n" + step


def test_a_kill_at_any_byte_of_a_step_leaves_no_trace(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    first, whole = journal_of(tmp_path / "a.csv", [1.0]), journal_of(tmp_path / "b.csv", [1.0, 2.0])
    for length in range(len(whole) + 1):
        (tmp_path / "c.csv").write_bytes(whole[:length])
        again = [1.0, 2.0] if length < len(first) else [2.0]
        assert journal_of(tmp_path / "c.csv", again) == whole


def test_a_torn_step_is_dropped_whole_if_the_restart_is_later(tmp_path):
    (tmp_path / "a.csv").write_bytes(journal_of(tmp_path / "a.csv", [1.0, 2.0])[:-4])
    assert journal_of(tmp_path / "a.csv", [3.0]) == journal_of(tmp_path / "b.csv", [1.0, 3.0])


def test_a_restart_replaces_later_rows_and_keeps_them_aside(tmp_path):
    before = journal_of(tmp_path / "a.csv", [0.1, 0.3, 0.4])
    after = journal_of(tmp_path / "a.csv", [0.1 + 0.2])
    assert after == journal_of(tmp_path / "b.csv", [0.1, 0.1 + 0.2])
    assert (tmp_path / "a.csv.replaced").read_bytes().strip() == before[before.index(b"0.3") : -2]


@pytest.mark.parametrize("content", [b"x,y\r\n1,2\r\n", b"time,name,size\r\nmy,own,note\r\n"])
def test_another_file_is_left_alone(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(wake_filters.WakeError, match="Move it away"):
        journal_of(tmp_path / "a.csv", [1.0])
    assert (tmp_path / "a.csv").read_bytes() == content


def test_training_waits_for_a_wake(tmp_path, flow, capfd):
    recorder, calm = Recorder(tmp_path, SETTINGS), wakes.fill(wakes.grid(), wakes.Wake(hubs=()))
    assert [recorder.step(calm, time) for time in (0, 1)] == [None, None]
    assert capfd.readouterr().err.count("no wake anywhere") == 1
    assert set(wakes.get(recorder.step(flow, 2))) == {1, 2, 3, 4, 5}
    assert wake_filters.load_model(tmp_path / "model.wakemodel").trained_on["times"] == [2]


def test_a_given_model_labels_from_the_start_and_is_kept(tmp_path, flow):
    model, given = wake_filters.train(flow, number_of_clusters=3), tmp_path / "given.wakemodel"
    wake_filters.save_model(model, given)
    labelled = Recorder(tmp_path / "run", SETTINGS, 100, given).step(flow, 0)
    assert np.array_equal(wakes.get(labelled), wakes.get(wake_filters.apply(flow, model)))
    assert (tmp_path / "run" / "model.wakemodel").read_text() == given.read_text()


def test_the_reference_model_is_fitted_after_the_spin_up(tmp_path, flow):
    recorder = Recorder(tmp_path, SETTINGS, 5, "reference")
    assert recorder.step(flow, 0) is None
    labels = wakes.get(recorder.step(flow, 5))
    assert (labels[wakes.core(wakes.positions(flow))] == 5).all()


def test_a_damaged_model_is_not_trained_over(tmp_path, flow, capfd):
    (tmp_path / "model.wakemodel").write_text("{")
    assert Recorder(tmp_path, SETTINGS).step(flow, 0) is None
    assert "is damaged" in capfd.readouterr().err
    assert (tmp_path / "model.wakemodel").read_text() == "{"


def test_a_table_that_cannot_be_written_costs_no_labels(tmp_path, flow, capfd):
    (tmp_path / "statistics.csv").mkdir()
    recorder = Recorder(tmp_path, SETTINGS)
    assert all(recorder.step(flow, time) is not None for time in (0, 1))
    assert capfd.readouterr().err.count("is not recorded") == 1
    (tmp_path / "statistics.csv").rmdir()
    recorder.step(flow, 2)
    assert len((tmp_path / "statistics.csv").read_text().splitlines()) == 6
