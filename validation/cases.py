"""The simulations, their places with a known answer, and changes that must not matter.

Nothing here uses the geometry that is being tested.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Callable

import numpy as np
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkCommonDataModel import VTK_POLYHEDRON

from wake_filters.cli.readers import open_series
from wake_filters.cli.series import Series
from wake_filters.core.aliases import Array, Vector

Settings = dict[str, Any]
Transformed = tuple[Any, Settings, Array]
"""The new dataset, its settings, and an `order` such that its labels should be `labels[order]`."""


@dataclass(frozen=True)
class Case:
    file: str
    diameter: float
    hubs: tuple[Vector, ...]
    """The rotors that are typed in, or listed in the layout."""
    neighbours: tuple[Vector, ...] = ()
    """Other rotors in the same flow."""
    axis: Vector = (1, 0, 0)
    layout: str = ""
    has_k: bool = True

    @property
    def settings(self) -> Settings:
        """Keyword arguments for `wake_filters.train`."""
        if self.layout:
            return {"layout_file": Path(__file__).with_name(self.layout)}
        return {
            "rotor_center": self.hubs[0],
            "rotor_axis": self.axis,
            "rotor_diameter": self.diameter,
        }

    def series(self, data_folder: Path) -> Series:
        return open_series(Path(data_folder) / self.file)


_YAWED, _WAKED, _THIRD = _FARM = ((0, 0, 119), (891.5, 0, 119), (356.6, 445.75, 119))
_HILL = ((581850.6, 4785810, 1066), (581754.2, 4785663, 1070))
_DTU = Case("dtu10mw/plane/hub.pvd", 178.3, ((0, 0, 0),))
_FARM_PLANE = Case("farm/plane/hub.pvd", 178.3, _FARM, layout="farm.csv")
_FARM_THIRD = Case("farm/plane/hub.pvd", 178.3, (_THIRD,), (_YAWED, _WAKED))

CASES = {
    "dtu10mw": _DTU,
    "dtu10mw volume": replace(_DTU, file="dtu10mw/volume.vtu"),
    "dtu10mw all fields": replace(_DTU, file="dtu10mw/all-fields/hub.pvd"),
    "dtu10mw openfoam": replace(_DTU, file="dtu10mw/openfoam/case.foam"),
    "farm": _FARM_PLANE,
    "farm volume": replace(_FARM_PLANE, file="farm/volume.vtu"),
    "farm rotor 1": replace(
        _FARM_THIRD, hubs=(_YAWED,), neighbours=(_WAKED, _THIRD), axis=(0.94, 0.342, 0)
    ),
    "farm rotor 2": replace(_FARM_THIRD, hubs=(_WAKED,), neighbours=(_YAWED, _THIRD)),
    "farm rotor 3": _FARM_THIRD,
    "farm rotor 3 volume": replace(_FARM_THIRD, file="farm/volume.vtu"),
    "hill rotor 1": Case("terrain/hill.vtu", 11, _HILL[:1], _HILL[1:]),
    "hill rotor 2": Case("terrain/hill.vtu", 11, _HILL[1:], _HILL[:1]),
    "ellipsys ke": Case("ellipsys-hubplane/ke.vtr", 80, ((0, 0, 70),)),
    "ellipsys kefp": Case("ellipsys-hubplane/kefp.vtr", 80, ((0, 0, 70),)),
    "sowfa": Case(
        "sowfa-3d-yaw/mean.vti",
        126,
        ((995.06, 849.13, 89.56),),
        axis=(0.985, 0.174, 0),
        has_k=False,
    ),
}


def agreement(a: Array, b: Array) -> float:
    """The share of equal labels among the cells that either labelling calls wake."""
    a, b = np.asarray(a), np.asarray(b)
    return float(np.mean((a == b)[(a > 1) | (b > 1)]))


def positions(dataset: Any) -> Array:
    """Cell centres if the flow is on cells, else points."""
    return np.array(dataset.cell_centers().points if dataset.cell_data else dataset.points, float)


def about(case: Case, dataset: Any, hubs: tuple[Vector, ...] | None = None) -> Array:
    """x, y and z in diameters from each hub, as (3, hubs, sites). The wind is along +x."""
    offsets = positions(dataset) - np.array(hubs or case.hubs)[:, None]
    return np.moveaxis(offsets, -1, 0) / case.diameter


def undisturbed(case: Case, dataset: Any) -> Array:
    """Over 1 D upstream of all rotors, or over 1.8 D to the side of all."""
    x, y, _ = about(case, dataset, case.hubs + case.neighbours)
    return (x < -1).all(axis=0) | (np.abs(y) > 1.8).all(axis=0)


def core(case: Case, dataset: Any, rotor: int = 0) -> Array:
    """From 0.5 to 1.5 D behind one of the case's rotors, and 0.15 to 0.35 D from its axis."""
    x, y, z = about(case, dataset)[:, rotor]
    r = np.hypot(y, z)
    return (x > 0.5) & (x < 1.5) & (r > 0.15) & (r < 0.35)


def _about_z(degrees: float) -> Array:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def _moved(
    dataset: Any, settings: Settings, turn: Array, scale: float = 1, shift: Vector = (0, 0, 0)
) -> Transformed:
    moved = dataset.copy()
    moved.points = (np.array(dataset.points, float) @ turn.T * scale + shift).astype(np.float32)
    moved.cell_data["U"] = (dataset.cell_data["U"] @ turn.T).astype(np.float32)
    rotor = {
        "rotor_center": tuple(turn @ settings["rotor_center"] * scale + shift),
        "rotor_axis": tuple(turn @ settings["rotor_axis"]),
        "rotor_diameter": settings["rotor_diameter"] * scale,
        "up_direction": tuple(turn[:, 2]),
    }
    return moved, {**settings, **rotor}, np.arange(dataset.n_cells)


def _scaled(dataset: Any, settings: Settings) -> Transformed:
    return _moved(dataset, settings, np.eye(3), 0.6 / settings["rotor_diameter"])


def _other_axis(dataset: Any, settings: Settings, degrees: float) -> Transformed:
    axis = tuple((_about_z(degrees) @ settings["rotor_axis"]).round(12))
    return dataset, {**settings, "rotor_axis": axis}, np.arange(dataset.n_cells)


def _shuffled(dataset: Any, settings: Settings) -> Transformed:
    order, ids = np.random.default_rng(0).permutation(dataset.n_cells), vtkIdList()
    shuffled = type(dataset)()
    shuffled.Allocate(dataset.n_cells, 1000)
    shuffled.SetPoints(dataset.GetPoints())
    for cell in order.tolist():
        if dataset.GetCellType(cell) == VTK_POLYHEDRON:
            dataset.GetFaceStream(cell, ids)
        else:
            dataset.GetCellPoints(cell, ids)
        shuffled.InsertNextCell(dataset.GetCellType(cell), ids)
    for name in ("U", "k"):
        shuffled.cell_data[name] = dataset.cell_data[name][order]
    return shuffled, settings, order


def _wild_cells(dataset: Any, settings: Settings) -> Transformed:
    """Both lie in the wake, where they can do most harm."""
    wild, places = dataset.copy(), positions(dataset) - settings["rotor_center"]
    slow, turbulent = (
        np.linalg.norm(places / settings["rotor_diameter"] - (x, 0.2, 0), axis=1).argmin()
        for x in (1, 3)
    )
    wild.cell_data["U"][slow] = (-80, 0, 0)
    wild.cell_data["k"][turbulent] = 600
    return wild, settings, np.arange(dataset.n_cells)


# For one rotor, and cell arrays U and k.
TRANSFORMATIONS: dict[str, Callable[[Any, Settings], Transformed]] = {
    "turned, in float32 map coordinates": partial(
        _moved, turn=_about_z(127), shift=(581_000, 4_785_000, 1000)
    ),
    "scaled to a 0.6 m rotor": _scaled,
    "mirrored": partial(_moved, turn=np.diag([1.0, -1.0, 1.0])),
    "along z, with y up": partial(_moved, turn=np.array([[0.0, 1, 0], [0, 0, 1], [1, 0, 0]])),
    "axis 20° off the wind": partial(_other_axis, degrees=20),
    "axis reversed": partial(_other_axis, degrees=180),
    "cells shuffled": _shuffled,
    "two wild cells": _wild_cells,
}
