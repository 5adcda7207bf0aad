"""Metrics of analytic Gaussian wakes, whose answers are known."""

import numpy as np
import pytest

import wake_filters
from tests.wakes import DIAMETER, PLANE, Wake, fill, get, grid
from wake_filters.core.errors import ModelError

BOXES = {
    "hub plane": (PLANE, 12),
    "upright plane": (((-3, 10), (0, 0), (-2.5, 2.5)), 12),
    "volume": (((-2, 10), (-2, 2), (-2, 2)), 8),
}


def labelled(wake, box=PLANE, per_diameter=12, times=(0,), **settings):
    series = [fill(grid(box, per_diameter), wake, time=time) for time in times]
    model = wake_filters.train(series[-1], **{"rotor_diameter": DIAMETER, **settings})
    return [wake_filters.apply(step, model) for step in series]


@pytest.mark.parametrize("box", BOXES)
def test_centre_width_deficit_and_rotor_speed(box):
    wake = Wake(gaussian=True, meander=0.3 * (box != "upright plane"))
    found = wake_filters.metrics(labelled(wake, *BOXES[box]))
    kept = (found.stations["x"] >= 1) & (found.stations["x"] <= 9.5)
    at = {name: np.array(column)[kept] for name, column in found.stations.items()}
    x, centre = at["x"], wake.centre(at["x"])
    assert len(x) == 35
    assert at["center_z" if box == "upright plane" else "center_y"] == pytest.approx(
        centre, abs=0.03
    )
    assert np.isnan(at["center_z"]).all() == (box == "hub plane")
    assert at["width"] == pytest.approx(wake.sigma(x), rel=0.05)
    assert at["deficit"] == pytest.approx(wake.depth(x), rel=0.05)
    if box == "upright plane":
        share = 8 * wake.sigma(x) ** 2 * (1 - np.exp(-1 / (8 * wake.sigma(x) ** 2)))
        assert at["rotor_speed"] == pytest.approx(10 * (1 - wake.depth(x) * share), rel=0.01)
    line = found.center_lines[0] / DIAMETER
    assert line[4:, 1] == pytest.approx(wake.centre(line[4:, 0]), abs=0.03)


def test_near_wake_length_is_where_the_labels_change():
    (step,) = labelled(Wake())
    rows = get(step).reshape(60, 156)[24:36, 36:]
    expected = np.count_nonzero(rows == 5, axis=1)[[1, 2, 3, 8, 9, 10]].mean() / 12
    found = wake_filters.metrics(step)
    assert found.rotors["near_wake_length"] == pytest.approx([expected], abs=0.15)
    assert 2 < found.rotors["breakdown_start"][0] < 3.2
    at_5_d = found.stations["x"] == 5
    added = (get(step, "k").reshape(60, 156)[24:36, 95:98].mean() - 0.2) * 2 / 3
    assert found.stations["added_turbulence"][at_5_d] == pytest.approx(added**0.5 / 10, rel=0.05)


@pytest.mark.parametrize(("periods", "known"), [(4, True), (1, False)])
def test_meander_amplitude_and_strouhal_number(periods, known):
    times = np.arange(12 * periods) * 40 / 12
    series = labelled(Wake(gaussian=True, meander=0.3), per_diameter=8, times=times)
    found = wake_filters.metrics(series, times=times).rotors
    assert found["meander_amplitude"] == pytest.approx([0.3], rel=0.05)
    assert found["strouhal"] == pytest.approx([0.25 if known else np.nan], rel=0.05, nan_ok=True)
    assert ("too short" in found["reason"][0]) != known


def test_figures_that_the_data_cannot_give_are_nan_with_a_reason():
    model = wake_filters.train(fill(grid()), rotor_diameter=DIAMETER)
    short = wake_filters.metrics(wake_filters.apply(fill(grid(((-3, 2), (-2, 2), (0, 0)))), model))
    assert np.isnan(short.rotors["near_wake_length"][0])
    assert "outlasts the data" in short.rotors["reason"][0]
    half = wake_filters.metrics(wake_filters.apply(fill(grid(((-3, 9), (0, 2), (0, 0)))), model))
    assert np.isnan(half.stations["width"]).all()
    assert "edge of the data" in half.stations["reason"][5]
    neutral = wake_filters.metrics(labelled(Wake(), number_of_clusters=3)).rotors
    assert np.isnan(neutral["near_wake_length"][0])
    assert "neutral names" in neutral["reason"][0]


def test_a_farm_has_a_row_and_a_line_for_each_rotor(tmp_path):
    layout = tmp_path / "farm.csv"
    layout.write_text("name,x,y,z,diameter\nA,0,0,0,100\nB,100,400,0,100\nC,0,-400,0,100\n")
    wake = Wake(((0, 0, 0), (100, 400, 0)), slope=-0.1, gaussian=True)
    found = wake_filters.metrics(labelled(wake, ((-3, 11), (-6, 7), (0, 0)), layout_file=layout))
    assert found.rotors["name"] == ["A", "B", "C"]
    first, second, parked = found.rotors["near_wake_length"]
    assert first == pytest.approx(second, abs=0.15)
    assert np.isnan(parked)
    assert "parked" in found.rotors["reason"][2]
    assert found.center_lines[0][31] == pytest.approx([800, -40, 0], abs=3)
    assert found.center_lines[1][31] == pytest.approx([900, 400, 0], abs=3)


def test_labels_without_their_model_are_refused():
    (step,) = labelled(Wake())
    step.GetFieldData().Initialize()
    with pytest.raises(ModelError, match="lost the model"):
        wake_filters.metrics(step)


@pytest.mark.parametrize("speed", [9.6, 10.4])
def test_a_drift_too_small_to_change_the_labels_does_not_change_the_figures(speed):
    model = wake_filters.train(fill(grid(), Wake(gaussian=True)), rotor_diameter=DIAMETER)
    step = wake_filters.apply(fill(grid(), Wake(gaussian=True, speed=speed)), model)
    found = wake_filters.metrics(step).stations
    assert found["width"][4:36] == pytest.approx(Wake.sigma(found["x"][4:36]), rel=0.05)
    assert found["deficit"][4:36] == pytest.approx(Wake.depth(found["x"][4:36]), rel=0.05)
