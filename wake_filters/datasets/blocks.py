"""The plain datasets inside any data object, and copies that leave the original alone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from vtkmodules.vtkCommonDataModel import vtkAMRUtilities

from ..core.errors import DataError


def leaves(data: Any) -> list[Any]:
    """This rank's datasets that have points."""
    if data.IsA("vtkCompositeDataSet"):
        found = [place.GetCurrentDataObject() for place in _places(data)]
    else:
        found = [data]
    return [leaf for leaf in found if leaf.IsA("vtkDataSet") and leaf.GetNumberOfPoints()]


def require_mesh(data: Any) -> None:
    if not hasattr(data, "IsA"):
        raise DataError(f"The input is a {type(data).__name__}. Give a VTK or PyVista dataset.")
    if not (data.IsA("vtkDataSet") or data.IsA("vtkCompositeDataSet")):
        remedy = "Table To Points" if data.IsA("vtkTable") else "a filter that gives a mesh"
        raise DataError(f"The input is a {data.GetClassName()}, not a mesh. Apply {remedy} first.")


def shallow_copy(data: Any, copy: Any = None) -> Any:
    """A copy that shares the arrays, but to which arrays can be added."""
    require_mesh(data)
    copy = data.NewInstance() if copy is None else copy
    if not data.IsA("vtkCompositeDataSet"):
        copy.ShallowCopy(data)
        return copy
    copy.CopyStructure(data)
    copy.GetFieldData().ShallowCopy(data.GetFieldData())
    for place in _places(data):
        original = place.GetCurrentDataObject()
        leaf = original.NewInstance()
        leaf.ShallowCopy(original)
        copy.SetDataSet(place, leaf)
    if copy.IsA("vtkOverlappingAMR"):
        _blank_refined_cells(copy)
    return copy


def _blank_refined_cells(amr: Any) -> None:
    """Most readers flag the cells that a finer level covers; this does it for the rest."""
    if amr.GetNumberOfLevels() > 1 and not any(leaf.GetCellGhostArray() for leaf in leaves(amr)):
        vtkAMRUtilities.BlankCells(amr)


def _places(composite: Any) -> Iterator[Any]:
    place = composite.NewIterator()
    place.InitTraversal()
    while not place.IsDoneWithTraversal():
        yield place
        place.GoToNextItem()
