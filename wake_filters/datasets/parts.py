"""One dataset's cells or points, and the arrays on them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes as Flags

from ..core.aliases import Array

_WORTH_SHARING = 2**21
_HIDDEN = {True: Flags.HIDDENCELL, False: Flags.HIDDENPOINT}
_UNCOUNTED = {
    True: Flags.HIDDENCELL | Flags.DUPLICATECELL | Flags.REFINEDCELL,
    False: Flags.HIDDENPOINT | Flags.DUPLICATEPOINT,
}


def catalogue(attributes: Any) -> dict[str, int]:
    """The numeric arrays' names and numbers of components."""
    arrays = (attributes.GetArray(number) for number in range(attributes.GetNumberOfArrays()))
    found = {
        array.GetName(): array.GetNumberOfComponents() for array in arrays if array is not None
    }
    return {name: width for name, width in found.items() if name and isinstance(name, str)}


def to_vtk(name: str, values: Array) -> Any:
    """A VTK array of the values. A large one shares their memory and keeps it alive."""
    # VTK's time to track shared arrays grows with the square of their number.
    array = numpy_to_vtk(np.ascontiguousarray(values), deep=values.nbytes < _WORTH_SHARING)
    array.SetName(name)
    return array


@dataclass(frozen=True)
class Part:
    leaf: Any
    on_cells: bool

    @property
    def count(self) -> int:
        return self.leaf.GetNumberOfCells() if self.on_cells else self.leaf.GetNumberOfPoints()

    @cached_property
    def attributes(self) -> Any:
        return self.leaf.GetCellData() if self.on_cells else self.leaf.GetPointData()

    @property
    def ghosts(self) -> Array | None:
        flags = self.attributes.GetArray(Flags.GhostArrayName())
        return None if flags is None else vtk_to_numpy(flags)

    def counted(self) -> Array | None:
        """False for ghost, blanked and refined sites; None if there are none."""
        flagged = self._flagged(_UNCOUNTED[self.on_cells])
        return None if flagged is None else ~flagged

    def hidden(self) -> Array | None:
        return self._flagged(_HIDDEN[self.on_cells])

    def arrays(self, names: Sequence[str]) -> dict[str, Array]:
        """The named arrays; those on the dataset's other sites are averaged onto these."""
        attributes, found = self.attributes, {}
        for name in names:
            array = attributes.GetArray(name)
            found[name] = vtk_to_numpy(self._averaged(name) if array is None else array)
        return found

    def attach(self, arrays: Mapping[str, Array]) -> None:
        for name, values in arrays.items():
            self.attributes.AddArray(to_vtk(name, values))

    def _flagged(self, bits: int) -> Array | None:
        ghosts = self.ghosts
        flagged = None if ghosts is None else (ghosts & bits).astype(bool)
        return flagged if flagged is not None and flagged.any() else None

    def _averaged(self, name: str) -> Any:
        from vtkmodules.vtkFiltersCore import vtkCellDataToPointData, vtkPointDataToCellData

        bare = Part(self.leaf.NewInstance(), not self.on_cells)
        bare.leaf.CopyStructure(self.leaf)
        bare.attributes.AddArray(Part(self.leaf, not self.on_cells).attributes.GetArray(name))
        average = vtkPointDataToCellData() if self.on_cells else vtkCellDataToPointData()
        average.SetInputData(bare.leaf)
        average.Update()
        return Part(average.GetOutput(), self.on_cells).attributes.GetArray(name)
