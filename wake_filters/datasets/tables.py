"""Tables and lines as VTK objects."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from vtkmodules.vtkCommonCore import vtkPoints, vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkCellArray

from ..core.aliases import Array, Table
from .parts import to_vtk


def fill_table(output: Any, table: Table) -> None:
    for name, values in table.items():
        if isinstance(values, list):
            column = vtkStringArray()
            column.SetName(name)
            for text in values:
                column.InsertNextValue(text)
        else:
            column = to_vtk(name, values)
        output.AddColumn(column)


def fill_lines(output: Any, lines: Sequence[Array]) -> None:
    """One polyline for each rotor that has two points or more, with its `turbine` number."""
    drawn = {number: line for number, line in enumerate(lines, start=1) if len(line) > 1}
    points, cells, start = vtkPoints(), vtkCellArray(), 0
    points.SetData(to_vtk("points", np.concatenate([np.zeros((0, 3)), *drawn.values()])))
    for line in drawn.values():
        cells.InsertNextCell(len(line), range(start, start + len(line)))
        start += len(line)
    output.SetPoints(points)
    output.SetLines(cells)
    output.GetCellData().AddArray(to_vtk("turbine", np.array(list(drawn), np.int32)))
