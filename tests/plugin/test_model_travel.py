import pytest

from tests import wakes
from tests.plugin.pipeline import model_of, output, source, the_error
from tests.wakes import Wake, core, fill, get, grid, positions


@pytest.fixture(params=["multiblock", "collection"])
def volume(request, pv):
    slabs = wakes.slabs(grid(wakes.VOLUME, 5))
    data = getattr(wakes, request.param)([fill(wakes.unstructured(slab)) for slab in slabs])
    return pv.TrainWakeClusters(Input=source(data), RotorDiameter=100)


def test_the_model_survives_slice_clip_merge_and_a_file(pv, volume, tmp_path):
    cut = pv.Slice(Input=volume)
    cut.SliceType.Normal, cut.SliceType.Origin = [0, 0, 1], [0, 0, 3]
    clip = pv.Clip(Input=volume)
    clip.ClipType.Normal, clip.ClipType.Origin = [1, 0, 0], [600, 0, 0]
    merged = pv.MergeBlocks(Input=clip)
    pv.SaveData(str(tmp_path / "a.vtu"), proxy=merged)
    for carrier in (cut, clip, merged, pv.OpenDataFile(str(tmp_path / "a.vtu"))):
        found = output(pv.ApplyWakeClusters(Input=carrier))
        assert model_of(found) == model_of(output(volume))
        assert (get(found) == get(output(carrier))).mean() > 0.995


def test_a_saved_model_labels_another_dataset_and_is_read_again_when_it_changes(
    pv, train, tmp_path
):
    path, other = str(tmp_path / "wind é.wakemodel"), fill(grid(wakes.VOLUME, 5))
    pv.SaveData(path, proxy=train)
    wake = pv.ApplyWakeClusters(Input=source(other), ModelFile=path)
    assert (get(output(wake))[core(positions(other))] == 5).all()
    train.NumberOfClusters = 3
    pv.SaveData(path, proxy=train)
    wake.ComputeConfidence = 1
    assert get(output(wake)).max() == 3


def test_the_model_input_may_be_an_image_of_another_size(pv):
    train = pv.TrainWakeClusters(Input=source(fill(grid())), RotorDiameter=100)
    other = fill(grid(wakes.VOLUME, 5))
    wake = pv.ApplyWakeClusters(Input=source(other), Model=train, OutputComponents=1)
    assert (get(output(wake), "Ux") == get(other, "U")[:, 0]).all()


@pytest.mark.parametrize("override", [0, 1])
def test_the_reference_model_takes_the_rotor_that_is_typed(pv, override):
    data = fill(grid(diameter=3), Wake(hubs=((1, 0, 0),), diameter=3, speed=1.5))
    wake = pv.ApplyWakeClusters(
        Input=source(data), ModelFile="reference", OverrideRotor=override, RotorCenter=[1, 0, 0]
    )
    assert (get(output(wake))[core(positions(data), (1, 0, 0), 3)] == 5).all()


def test_saving_from_a_failed_train_keeps_the_good_file(pv, train, said, tmp_path):
    path = tmp_path / "a.wakemodel"
    path.write_text("good")
    train.RotorAxis = [0, 1, 0]
    output(train)
    the_error(said)
    pv.SaveData(str(path), proxy=train)
    assert "nothing is written" in the_error(said)
    assert path.read_text() == "good"
