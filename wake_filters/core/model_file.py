"""The model as versioned JSON: the text of `.wakemodel` files and of the field data."""

from __future__ import annotations

import json
import os
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from .aliases import Array
from .arrays import ArrayChoice
from .errors import ModelError
from .farm import Farm
from .features import MAX_FEATURES, Features
from .files import replacing
from .inflow import Inflow
from .model import Model, Scaling
from .quantities import width
from .raster import Raster
from .rotor import MAX_ROTORS, Rotor
from .settings import LARGEST_NUMBER, MAX_CLUSTERS, METHODS
from .survey import Survey
from .terrain import HEIGHTS, Terrain
from .version import __version__

FORMAT_VERSION = 1
MAX_MODEL_BYTES = 16 * 2**20
REFERENCE = "reference"
REFERENCE_FILE = Path(__file__).with_name("reference.wakemodel")
_REMEDY = "Train again, or restore the model from a copy."
_MAX_TERRAIN_SIDE = 2048

_texts: WeakKeyDictionary[Model, str] = WeakKeyDictionary()


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    """Write the whole file or nothing."""
    with replacing(path) as draft:
        draft.write_text(to_text(model), encoding="utf-8")


def load_model(path: str | os.PathLike[str]) -> Model:
    """Read a `.wakemodel` file, or the shipped model if `path` is "reference"."""
    file = REFERENCE_FILE if path == REFERENCE else Path(path)
    try:
        with file.open("rb") as stream:
            content = stream.read(min(MAX_MODEL_BYTES, file.stat().st_size or MAX_MODEL_BYTES) + 1)
    except OSError as error:
        raise ModelError(
            f"The model file {file} cannot be read: {error.strerror}. Point ModelFile at a "
            ".wakemodel file saved from Train Wake Clusters."
        ) from None
    return from_text(content, f"The model file {file}")


def is_reference(model: Model) -> bool:
    """Whether this is the shipped model, whose rotor is nobody's."""
    return model.trained_on.get("reference") is True


def to_text(model: Model) -> str:
    if model not in _texts:
        entries = (f' "{key}": {_lines(value)}' for key, value in _document(model).items())
        _texts[model] = "{\n" + ",\n".join(entries) + "\n}\n"
    return _texts[model]


def from_text(text: str | bytes, source: str = "The model in the field data") -> Model:
    """The same text gives the same object, so that filters share what they work out from it."""
    if len(text) > MAX_MODEL_BYTES:
        raise ModelError(
            f"{source} is over the limit of {MAX_MODEL_BYTES >> 20} MB, so it is no wake "
            "model. Choose a .wakemodel file saved from Train Wake Clusters."
        )
    try:
        return _parse(text)
    except ModelError as error:
        raise ModelError(f"{source} {error}") from None
    except KeyError as error:
        raise ModelError(f"{source} is damaged: it lacks {error}. {_REMEDY}") from None
    except (TypeError, ValueError, ArithmeticError, RecursionError) as error:
        raise ModelError(f"{source} is damaged, or is no wake model: {error}. {_REMEDY}") from None


def _lines(value: Any) -> str:
    """One line for each item of a list or dict: readable, yet short for long arrays."""
    if isinstance(value, dict):
        items, ends = [f"{json.dumps(k)}: {json.dumps(v)}" for k, v in value.items()], "{}"
    elif isinstance(value, list):
        items, ends = [json.dumps(item) for item in value], "[]"
    else:
        return json.dumps(value)
    return ends[0] + ",".join(f"\n  {item}" for item in items) + f"\n {ends[1]}"


def _document(model: Model) -> dict[str, Any]:
    farm, inflow, names = model.survey.farm, model.survey.inflow, model.features.names
    terrain = inflow.terrain
    return {
        "format_version": FORMAT_VERSION,
        "written_by": f"wake-clusters {__version__}",
        "method": model.method,
        "clusters": [
            {
                "label": number + 1,
                "name": name,
                "centroid": dict(zip(names, (float(f"{x:.5g}") for x in model.centroids[number]))),
                "scaled": model.centres[number].tolist(),
            }
            for number, name in enumerate(model.names)
        ],
        "trained_on": dict(model.trained_on),
        "arrays": asdict(model.arrays),
        "scaling": {
            "features": names,
            "offsets": model.scaling.offsets.tolist(),
            "gains": model.scaling.gains.tolist(),
            "background_margin": model.margin,
        },
        "frame": {
            "axis": model.survey.axis.tolist(),
            "downstream": farm.frame.downstream.tolist(),
            "up": farm.frame.up.tolist(),
            "bounds": model.survey.bounds.tolist(),
            "from_layout": model.survey.from_layout,
        },
        "rotors": [
            {**asdict(rotor), "deflection": deflection, "running": running}
            for rotor, deflection, running in zip(farm.rotors, farm.deflections, farm.running)
        ],
        "inflow": {
            "speed": inflow.speed,
            "fixed": inflow.fixed,
            "noise": inflow.noise,
            "heights": inflow.heights.tolist(),
            "profile": inflow.profile.tolist(),
        },
        "terrain": terrain
        and {
            "corner": terrain.raster.corner,
            "step": terrain.raster.step,
            "ground": terrain.ground.tolist(),
            "trend": terrain.trend.tolist(),
            "trend_by_height": terrain.by_height.tolist(),
        },
    }


@lru_cache(maxsize=8)
def _parse(text: str | bytes) -> Model:
    document = json.loads(text)
    version = _typed(_typed(document, dict, "the top level")["format_version"], int, "its version")
    if version > FORMAT_VERSION:
        raise ModelError(
            f"has format version {version}, newer than the {FORMAT_VERSION} that this release "
            "reads. Upgrade Wake Clusters, or train again with this release."
        )
    _require(version >= 1, "its version")
    _require(document["method"] in METHODS, "method")
    scaling = document["scaling"]
    names = _items(scaling["features"], str, "features", 1, MAX_FEATURES)
    features = Features(tuple(names))
    clusters = _items(document["clusters"], dict, "clusters", 2, MAX_CLUSTERS)
    gains = _numbers(scaling, "gains", len(names))
    _require((np.abs(gains) > 1 / LARGEST_NUMBER).all(), "gains")
    arrays = _typed(document["arrays"], dict, "arrays")
    _items(list(arrays.values()), str, "arrays", 3, 3)
    frame = document["frame"]
    survey = Survey(
        _farm(document),
        _inflow(document, sum(map(width, features.quantities))),
        _direction(frame, "axis"),
        _numbers(frame, "bounds", 2, 3),
        _typed(frame["from_layout"], bool, "from_layout"),
    )
    return Model(
        method=document["method"],
        features=features,
        survey=survey,
        scaling=Scaling(_numbers(scaling, "offsets", len(names)), gains),
        centres=np.array([_numbers(cluster, "scaled", len(names)) for cluster in clusters]),
        names=tuple(_typed(cluster["name"], str, "a cluster's name") for cluster in clusters),
        margin=float(_numbers(scaling, "background_margin")),
        arrays=ArrayChoice(**arrays),
        trained_on=_typed(document["trained_on"], dict, "trained_on"),
    )


def _farm(document: dict[str, Any]) -> Farm:
    entries = _items(document["rotors"], dict, "rotors", 1, MAX_ROTORS)
    rotors = tuple(
        Rotor(
            tuple(_numbers(entry, "center", 3).tolist()),
            _positive(entry, "diameter"),
            float(_numbers(entry, "yaw")),
            _typed(entry["name"], str, "a rotor's name"),
        )
        for entry in entries
    )
    deflections = tuple(float(_numbers(entry, "deflection")) for entry in entries)
    _require(max(map(abs, deflections)) <= 1, "deflection")
    directions = (_direction(document["frame"], key) for key in ("downstream", "up"))
    running = tuple(_typed(entry["running"], bool, "running") for entry in entries)
    return Farm(rotors, Farm.along(rotors, *directions).frame, deflections, running)


def _inflow(document: dict[str, Any], components: int) -> Inflow:
    entry, hills, terrain = document["inflow"], document["terrain"], None
    if hills is not None:
        ground = _numbers(hills, "ground", None, None)
        _require(max(ground.shape) <= _MAX_TERRAIN_SIDE, "ground")
        corner = tuple(_numbers(hills, "corner", 2).tolist())
        raster = Raster(corner, _positive(hills, "step"), ground.shape)
        trend = _numbers(hills, "trend", components, *ground.shape)
        terrain = Terrain(raster, ground, trend, _numbers(hills, "trend_by_height", len(HEIGHTS)))
    heights = _numbers(entry, "heights", None)
    _require((np.diff(heights) > 0).all(), "heights")
    profile = _numbers(entry, "profile", components, len(heights))
    fixed = _typed(entry["fixed"], bool, "fixed")
    inflow = Inflow(heights, profile, float(_numbers(entry, "noise")), terrain, fixed)
    _require(inflow.speed > 1 / LARGEST_NUMBER, "the inflow's speed")
    return inflow


def _require(holds: Any, what: str) -> None:
    if not holds:
        raise ValueError(f"{what} is out of range or of the wrong kind")


def _typed(value: Any, kind: type, what: str) -> Any:
    _require(type(value) is kind, what)
    return value


def _items(value: Any, kind: type, what: str, least: int, most: int) -> list[Any]:
    if not least <= len(_typed(value, list, what)) <= most:
        raise ValueError(f"it has {len(value)} {what}, where the limits are {least} and {most}")
    return [_typed(item, kind, what) for item in value]


def _numbers(entry: Any, key: str, *shape: int | None) -> Array:
    """Finite numbers in the given shape, where None stands for any length but 0."""
    values = np.array(entry[key], dtype=object)
    _require(values.ndim == len(shape) and values.size, key)
    _require(all(wanted in (None, found) for wanted, found in zip(shape, values.shape)), key)
    _require(set(map(type, values.flat)) <= {int, float}, key)
    numbers = values.astype(float)
    _require((np.abs(numbers) < LARGEST_NUMBER).all(), key)
    return numbers


def _positive(entry: Any, key: str) -> float:
    _require(_numbers(entry, key) > 1 / LARGEST_NUMBER, key)
    return float(entry[key])


def _direction(entry: Any, key: str) -> Array:
    vector = _numbers(entry, key, 3)
    _require(vector.any(), key)
    return vector
