"""The labels' colours and names in render views. It needs only what a client knows of the data."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from paraview.modules.vtkRemotingServerManager import vtkSMPropertyHelper as Helper
from vtkmodules.vtkCommonDataModel import vtkDataObject

from ..core.labelling import LABELS
from ..core.model import REGION_NAMES
from ..core.palette import colours, rgb
from ..core.settings import MAX_CLUSTERS
from ..datasets.field_data import MODEL

_REGIONS = dict(enumerate(("no data", *REGION_NAMES)))
_NEVER_RESCALE = -1


def has_labels(display: Any) -> bool:
    return _association(display) is not None


def colour_by_labels(display: Any, view: Any) -> None:
    if Helper(display, "Representation").GetAsString() == "Outline":
        # Only image data can be shown as a slice.
        any(map(display.SetRepresentationType, ("Slice", "Surface")))
    display.SetScalarColoring(LABELS, _association(display))
    display.SetScalarBarVisibility(view, True)


def name_labels(displays: Sequence[Any]) -> None:
    """Bring each colour map of the labels up to date with the visible data that uses it."""
    users = defaultdict(list)
    for display in displays:
        table = Helper(display, "LookupTable").GetAsProxy()
        array = Helper(display, "ColorArrayName").GetInputArrayNameToProcess()
        visible = Helper(display, "Visibility").GetAsInt()
        if table is not None and array == LABELS and visible and has_labels(display):
            users[table].append(_names(display))
    for table, namings in users.items():
        _annotate(table, _agreed(namings))


def _information(display: Any) -> Any:
    source = Helper(display, "Input")
    return source.GetAsProxy().GetDataInformation(source.GetOutputPort())


def _association(display: Any) -> int | None:
    data, places = _information(display), (vtkDataObject.CELL, vtkDataObject.POINT)
    return next((place for place in places if data.GetArrayInformation(LABELS, place)), None)


def _names(display: Any) -> dict[int, str | None]:
    """What the data's model calls each label. None where it does not say."""
    data = _information(display)
    least, most = data.GetArrayInformation(LABELS, _association(display)).GetComponentRange(0)
    labels = range(0 if least < 1 else 1, MAX_CLUSTERS + 1)
    names: dict[int, str | None] = {label: None for label in labels if label <= most}
    stored = data.GetArrayInformation(MODEL, vtkDataObject.FIELD)
    if stored is not None:
        texts = {stored.GetStringValue(row) for row in range(stored.GetNumberOfStringValues())}
        if len(texts) == 1:
            names.update(_names_in(texts.pop()))
    return names


def _names_in(model: str) -> dict[int, str]:
    """A damaged model names nothing; Apply is the one to say what is wrong with it."""
    try:
        clusters = json.loads(model)["clusters"][:MAX_CLUSTERS]
        return {label: str(cluster["name"]) for label, cluster in enumerate(clusters, start=1)}
    except (ValueError, LookupError, TypeError, RecursionError):
        return {}


def _agreed(namings: Sequence[dict[int, str | None]]) -> dict[int, str]:
    """A region's name is a physical claim, so it needs the word of every dataset on show."""
    agreed = {}
    for label in sorted(set().union(*namings)):
        claims = {naming[label] for naming in namings if label in naming}
        named = label == 0 or (label in _REGIONS and claims == {_REGIONS[label]})
        agreed[label] = _REGIONS[label] if named else _neutral(label)
    return agreed


def _neutral(label: int) -> str:
    return f"cluster {label}"


def _annotate(table: Any, names: dict[int, str]) -> None:
    """Colours are set once, and a text that the user has typed is kept."""
    annotations = table.GetProperty("Annotations")
    old = [annotations.GetElement(index) for index in range(annotations.GetNumberOfElements())]
    texts = dict(zip(old[::2], old[1::2]))
    if not texts:
        _make_categorical(table)
    new = []
    for label, name in names.items():
        text = texts.get(str(label), name)
        new += [str(label), name if text in (_REGIONS.get(label), _neutral(label)) else text]
    if new != old:
        _keep_colours(table, old[::2], list(names))
        annotations.SetNumberOfElements(len(new))
        for index, text in enumerate(new):
            annotations.SetElement(index, text)
        table.UpdateVTKObjects()


def _make_categorical(table: Any) -> None:
    Helper(table, "IndexedLookup").Set(1)
    Helper(table, "AutomaticRescaleRangeMode").Set(_NEVER_RESCALE)
    Helper(table, "NanColor").Set(rgb(colours(1)[0]), 3)


def _keep_colours(table: Any, old_values: Sequence[str], labels: Sequence[int]) -> None:
    """Colours go by position in the legend, so they must move when its entries change."""
    listed = Helper(table, "IndexedColors")
    parts = [listed.GetAsDouble(index) for index in range(listed.GetNumberOfElements())]
    kept = dict(zip(old_values, zip(parts[::3], parts[1::3], parts[2::3])))
    palette = colours(MAX_CLUSTERS)
    parts = [part for label in labels for part in kept.get(str(label), rgb(palette[label]))]
    listed.Set(parts, len(parts))
