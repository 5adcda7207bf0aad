import json
import random
from pathlib import Path

import pytest

import wake_filters
from tests.core.flows import labels
from wake_filters import WakeError, load_model, save_model
from wake_filters.core.errors import ModelError
from wake_filters.core.model_file import MAX_MODEL_BYTES, from_text, to_text

COUNTS = [4959, 458, 569, 225, 289]
"""Of each label, by the release that wrote version-1.wakemodel."""
JUNK = [
    None,
    True,
    -1,
    0,
    1e-320,
    1e14,
    1e308,
    10**400,
    float("nan"),
    "x",
    [],
    [[1]],
    [0, 0, 0],
    {},
]


def test_a_saved_model_reads_back_the_same(model, tmp_path):
    save_model(model, tmp_path / "a.wakemodel")
    document = json.loads((tmp_path / "a.wakemodel").read_text())
    assert document["format_version"] == 1
    assert document["clusters"][4]["name"] == "near wake"
    assert document["trained_on"]["sites"] == 130 * 50
    assert to_text(from_text(json.dumps(document))) == to_text(model)


def test_a_version_1_file_keeps_its_labels(field):
    stored = load_model(Path(__file__).with_name("version-1.wakemodel"))
    assert [int((labels(field, stored) == n).sum()) for n in range(1, 6)] == pytest.approx(
        COUNTS, abs=2
    )


def test_a_file_saved_by_a_windows_editor_reads_alike(model, tmp_path):
    (tmp_path / "a").write_bytes(to_text(model).replace("\n", "\r\n").encode("utf-8-sig"))
    assert to_text(load_model(tmp_path / "a")) == to_text(model)


def test_a_newer_version_is_refused_as_such():
    with pytest.raises(ModelError, match=r"version 2, newer.*Upgrade"):
        from_text('{"format_version": 2}')


@pytest.mark.parametrize(
    "content", [b"", b"[]", b"\x80\x04\x95", b"[" * 100_000, b"{}", b"\xff\xfe0"]
)
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(ModelError, match="damaged"):
        load_model(tmp_path / "a")


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    with pytest.raises(ModelError, match="cannot be read"):
        load_model(tmp_path / "none")
    with (tmp_path / "big").open("wb") as file:
        file.truncate(100 * MAX_MODEL_BYTES)
    with pytest.raises(ModelError, match="limit of 16 MB"):
        load_model(tmp_path / "big")


def test_every_cut_short_file_is_refused(model):
    text = to_text(model).rstrip()
    for length in range(0, len(text), 7):
        with pytest.raises(ModelError):
            from_text(text[:length])


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], (dict, list)):
            yield from places(node[key])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_fuzzed_models_are_refused_or_usable(model, field):
    rng, outcomes = random.Random(0), {"refused": 0, "labelled": 0}
    for _ in range(1500):
        document = json.loads(to_text(model))
        node, key = rng.choice(list(places(document)))
        if rng.random() < 0.2:
            del node[key]
        else:
            node[key] = rng.choice(JUNK)
        try:
            assert labels(field, from_text(json.dumps(document))).max() <= 5
            outcomes["labelled"] += 1
        except WakeError:
            outcomes["refused"] += 1
    assert min(outcomes.values()) > 100


def test_a_failed_save_leaves_the_good_file_and_no_draft(model, tmp_path):
    resource = pytest.importorskip("resource")
    path = tmp_path / "a.wakemodel"
    path.write_text("good")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(WakeError, match="cannot be written"):
            wake_filters.save_model(model, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "good")]
