"""The model, and the mark of a failed run, as field data."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from typing import Any

from vtkmodules.vtkCommonCore import vtkStringArray

from ..core.errors import ModelError
from ..core.model import Model
from ..core.model_file import from_text, to_text
from ..core.ranks import ALONE, Ranks
from .blocks import leaves

MODEL = "WakeClusterModel"
ERROR = "WakeClusterError"


def store_text(holders: Sequence[Any], name: str, text: str) -> None:
    array = vtkStringArray()
    array.SetName(name)
    array.InsertNextValue(text)
    for holder in holders:
        holder.GetFieldData().AddArray(array)


def stored_text(holder: Any, name: str) -> str | bytes | None:
    array = holder.GetFieldData().GetAbstractArray(name)
    if array is None:
        return None
    return array.GetValue(0) if array.IsA("vtkStringArray") and array.GetNumberOfValues() else ""


def store_model(holders: Sequence[Any], model: Model) -> None:
    """Give both a composite and its leaves: filters pass on the field data of one or the other."""
    store_text(holders, MODEL, to_text(model))


def stored_model(data: Any, ranks: Ranks = ALONE) -> Model | None:
    """The model that travels with the data, on whichever block or rank it has survived."""
    at_root = stored_text(data, MODEL)
    texts = {at_root} if at_root is not None else {stored_text(x, MODEL) for x in leaves(data)}
    models = [from_text(text) for text in texts if text is not None]
    marks = ranks.gather([zlib.crc32(to_text(model).encode()) for model in models])
    if len({mark for held in marks for mark in held}) > 1:
        raise ModelError(
            "The input's blocks carry different models. Choose one with the Model input or "
            "with ModelFile."
        )
    if any(marks) and not all(marks):
        holder = [bool(held) for held in marks].index(True)
        return from_text(ranks.gather(to_text(models[0]) if ranks.rank == holder else None)[holder])
    return models[0] if models else None
