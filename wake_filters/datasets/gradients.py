"""Derives vorticity, Q and λ2 from the velocity, where a volume lacks them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from ..core.aliases import Array
from ..core.features import feature
from ..core.vortices import VORTEX_QUANTITIES, vortex_quantities
from .cell_arrays import dimension
from .parts import Part
from .reader import Inventory, Reader


def may_derive(features: Sequence[str]) -> bool:
    """Whether any of these features may call for a gradient, and so for a layer of ghost cells."""
    return any(feature(name).quantity in VORTEX_QUANTITIES for name in features)


def with_derived(
    copy: Any, quantities: Sequence[str], reader: Reader, inventory: Inventory | None = None
) -> Inventory:
    """The inventory of `copy`, after adding to it those of the quantities that can be derived."""
    inventory = inventory or Inventory(copy, reader.ranks)
    wanted = [name for name in VORTEX_QUANTITIES if name in quantities]
    missing = [name for name in wanted if reader.find(inventory, name) is None]
    if not missing:
        return inventory
    scene = reader.read(inventory, ["U"])
    # On a plane, the derivatives across it are unknown.
    volumes = [
        (part, columns["U"])
        for part, columns in zip(scene.parts, scene.flow.columns)
        if dimension(part.leaf) == 3
    ]
    for part, velocity in volumes:
        part.attach(vortex_quantities(_gradient(part, velocity[:]), missing))
    ghosted = any(part.leaf.GetCellGhostArray() for part, _ in volumes)
    holders, with_ghosts = reader.ranks.sum([bool(volumes), ghosted])
    if holders > 1 and not with_ghosts:
        reader.say(
            f"The input has no ghost cells, so what is derived ({', '.join(missing)}) is less "
            "accurate along the borders between ranks. Put the Ghost Cells filter first."
        )
    return Inventory(copy, reader.ranks)


def _gradient(part: Part, velocity: Array) -> Array:
    """(n, 3, 3): the derivative of each component along each axis."""
    from vtkmodules.vtkFiltersGeneral import vtkGradientFilter

    bare = Part(part.leaf.NewInstance(), part.on_cells)
    bare.leaf.CopyStructure(part.leaf)
    bare.attach({"U": np.asarray(velocity)})
    gradient = vtkGradientFilter()
    gradient.SetInputData(bare.leaf)
    gradient.SetInputArrayToProcess(0, 0, 0, int(part.on_cells), "U")
    gradient.SetResultArrayName("gradient")
    gradient.Update()
    result = Part(gradient.GetOutput(), part.on_cells).attributes.GetArray("gradient")
    return vtk_to_numpy(result).reshape(-1, 3, 3)
