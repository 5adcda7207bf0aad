"""Derives vorticity, Q and λ2 from the velocity, where a volume lacks them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from ..core.aliases import Array
from ..core.features import feature
from ..core.threads import each
from ..core.vortices import VORTEX_QUANTITIES, vortex_quantities
from .cell_arrays import dimension
from .centres import grid_lines, is_grid
from .parts import Part
from .reader import Inventory, Reader
from .sizes import cell_sizes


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
    _warn_of_errors([part.leaf for part, _ in volumes], ", ".join(missing), reader)
    inventory = Inventory(copy, reader.ranks)
    inventory.derived = missing
    return inventory


def _warn_of_errors(volumes: Sequence[Any], derived: str, reader: Reader) -> None:
    ghosted = any(leaf.GetCellGhostArray() for leaf in volumes)
    flat = any(not (is_grid(leaf) or cell_sizes(leaf).all()) for leaf in volumes)
    holders, with_ghosts, with_flat_cells = reader.ranks.sum([bool(volumes), ghosted, flat])
    if holders > 1 and not with_ghosts:
        reader.say(
            f"The input has no ghost cells, so what is derived ({derived}) is less accurate "
            "along the borders between ranks. Put the Ghost Cells filter first."
        )
    if with_flat_cells:
        reader.say(
            f"Some cells have no volume, so what is derived ({derived}) means nothing in them. "
            "If rounding has flattened them, save the mesh with double-precision points."
        )


def _gradient(part: Part, velocity: Array) -> Array:
    """(n, 3, 3): the derivative of each component along each axis."""
    if is_grid(part.leaf):
        return _central_differences(part, velocity)
    from vtkmodules.vtkFiltersGeneral import vtkGradientFilter

    bare = Part(part.leaf.NewInstance(), part.on_cells)
    bare.leaf.CopyStructure(part.leaf)
    bare.attach({"U": np.asarray(velocity)})
    gradient = vtkGradientFilter()
    gradient.SetInputData(bare.leaf)
    gradient.SetInputArrayToProcess(0, 0, 0, int(part.on_cells), "U")
    gradient.SetResultArrayName("gradient")
    # VTK would report each flat cell, several times over.
    displayed = gradient.GetGlobalWarningDisplay()
    gradient.GlobalWarningDisplayOff()
    gradient.Update()
    gradient.SetGlobalWarningDisplay(displayed)
    result = Part(gradient.GetOutput(), part.on_cells).attributes.GetArray("gradient")
    return vtk_to_numpy(result).reshape(-1, 3, 3)


def _central_differences(part: Part, velocity: Array) -> Array:
    """What VTK's filter does on a grid, in a thirtieth of its time."""
    lines, _, direction = grid_lines(part)
    values = velocity.reshape(*(len(line) for line in lines[::-1]), 3)
    rows = np.zeros((3, 3, *values.shape[:3]), velocity.dtype)

    def differentiate(component: int) -> None:
        own = np.ascontiguousarray(values[..., component])
        for axis, line in enumerate(lines):
            steps = np.diff(line).astype(own.dtype)
            if len(steps):
                spacing = steps[0] if np.allclose(steps, steps[0], atol=0) else line
                rows[component, axis] = np.gradient(own, spacing, axis=2 - axis)

    each(differentiate, range(3))
    gradient = rows.reshape(3, 3, -1).transpose(2, 0, 1)
    turned = not np.array_equal(direction, np.eye(3))
    return gradient @ np.linalg.inv(direction).astype(velocity.dtype) if turned else gradient
