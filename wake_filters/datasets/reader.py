"""Reads the flow out of a VTK data object."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.aliases import Array, Say
from ..core.arrays import ArrayChoice, Recipe, find
from ..core.errors import DataError
from ..core.mesh import Flow, Mesh
from ..core.ranks import Ranks
from .blocks import leaves
from .meshes import mesh_of
from .parts import Part, catalogue

_PEEKED_ROWS = 2048


class Inventory:
    """The arrays that a data object holds, over all blocks and ranks."""

    def __init__(self, data: Any, ranks: Ranks) -> None:
        self.leaves = leaves(data)
        self.derived: Sequence[str] = ()
        """The arrays that were worked out from the velocity, and not read."""
        self._ranks = ranks
        self._held = [
            (
                catalogue(leaf.GetCellData()) if leaf.GetNumberOfCells() else {},
                catalogue(leaf.GetPointData()),
            )
            for leaf in self.leaves
        ]
        own: dict[str, int] = {}
        for on_cells, on_points in self._held:
            own.update(on_points)
            own.update(on_cells)
        everyone = ranks.gather([bool(self.leaves), own])
        if not any(has_points for has_points, _ in everyone):
            raise DataError("The input is empty. Check the reader and the filters before this one.")
        self.catalogue = {name: width for _, held in everyone for name, width in held.items()}

    def parts(self, names: Sequence[str]) -> tuple[list[Part], list[Part]]:
        """The blocks that have all these arrays, and the rest: each where the first array is."""
        complete: list[Part] = []
        lacking: list[Part] = []
        for leaf, (on_cells, on_points) in zip(self.leaves, self._held):
            part = Part(
                leaf,
                names[0] in on_cells
                or (names[0] not in on_points and bool(leaf.GetNumberOfCells())),
            )
            held = {**on_points, **on_cells}
            whole = all(held.get(name) == self.catalogue[name] for name in names)
            (complete if whole else lacking).append(part)
        return complete, lacking

    def peek(self, names: Sequence[str]) -> Mapping[str, Array]:
        parts, _ = self.parts(names)
        stride = sum(part.count for part in parts) * self._ranks.size // _PEEKED_ROWS + 1
        own = [{n: rows[::stride] for n, rows in part.arrays(names).items()} for part in parts]
        found = [rows for share in self._ranks.gather(own) for rows in share]
        return {name: np.concatenate([rows[name] for rows in found]) for name in names if found}


@dataclass(frozen=True)
class Scene:
    """One time step, read. `parts` go with the blocks of the flow's mesh."""

    flow: Flow
    parts: Sequence[Part]
    lacking: Sequence[Part]
    """The blocks that were left out for want of an array."""
    recipes: Mapping[str, Recipe]


class Reader:
    """Holds on to the last mesh, so that the next step finds its geometry ready."""

    def __init__(self, choice: ArrayChoice, say: Say, ranks: Ranks) -> None:
        self.choice = choice
        self.ranks = ranks
        self.say = say
        self._mesh: Mesh | None = None

    def find(self, inventory: Inventory, quantity: str) -> Recipe | None:
        return find(quantity, inventory.catalogue, inventory.peek, self.choice, self.say)

    def read(
        self, inventory: Inventory, quantities: Sequence[str], raw: Sequence[str] = ()
    ) -> Scene:
        """Those of the quantities that are there, and the `raw` arrays just as they are.

        All go where the first raw array is, or else where the first quantity is.
        """
        found = {name: self.find(inventory, name) for name in dict.fromkeys(quantities)}
        recipes = {name: recipe for name, recipe in found.items() if recipe is not None}
        needed = [*raw, *(name for recipe in recipes.values() for name in recipe.names)]
        names = list(dict.fromkeys(needed))
        parts, lacking = inventory.parts(names)
        self._mesh = mesh = mesh_of(parts, self.ranks)
        if not mesh.count:
            raise DataError(
                f"No visible cell or point has all of {', '.join(names)}. Load these arrays for "
                "the same blocks, or choose others (VelocityArray, TKEArray)."
            )
        columns = []
        for part in parts:
            arrays = part.arrays(names)
            own = {name: recipe.column(arrays) for name, recipe in recipes.items()}
            columns.append({**own, **{raw_key(name): arrays[name] for name in raw}})
        sources = {name: recipe.description for name, recipe in recipes.items()}
        sources.update(
            {name: "the velocity gradient" for name in inventory.derived if name in sources}
        )
        return Scene(Flow(mesh, columns, sources), parts, lacking, recipes)


def raw_key(name: str) -> str:
    """Keeps an array named "k" apart from the quantity k, which may be more than that array."""
    return f"raw {name}"


def in_words(sources: Mapping[str, str]) -> str:
    """Which arrays were chosen."""
    called = {"U": "velocity"}
    chosen = [f"{called.get(name, name)} from {source}" for name, source in sources.items()]
    return f"Taking {'; '.join(chosen)}."
