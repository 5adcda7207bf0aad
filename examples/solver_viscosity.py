"""Gives each wake region its own eddy-viscosity factor, from inside a solver that embeds Python.

`RegionViscosity` is the part to copy. `main` stands in for a solver, with the shipped sample:

    python examples/solver_viscosity.py
    mpiexec -n 2 python examples/solver_viscosity.py --mpi
"""

from __future__ import annotations

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkCellCenters
from vtkmodules.vtkIOXML import vtkXMLImageDataReader

import wake_filters

# These show the mechanism, and are not calibrated. Every other cell gets 1.
FACTORS = {"near wake": 0.5, "breakdown": 1.5, "high shear": 1.2}


class RegionViscosity:
    """Reads the solver's own U and k, and writes into its `labels` and `factor`."""

    def __init__(self, field: wake_filters.Field, labels: Any, factor: Any, **rotor: Any) -> None:
        self._field, self._labels, self._factor = field, labels, factor
        self.model = wake_filters.train(field, **rotor)  # Or wake_filters.load_model(path).
        # Label 0 marks cells with no valid data.
        self._by_label = np.array([1.0, *(FACTORS.get(name, 1.0) for name in self.model.names)])

    def update(self) -> None:
        """Call this on all ranks, whenever the solver has advanced U and k."""
        wake_filters.apply(self._field, self.model, out=self._labels)
        self._by_label.take(self._labels, out=self._factor, mode="clip")


def sample(rank: int, ranks: int) -> list[Any]:
    """One rank's share of the sample's cell centres, U and k."""
    reader, centres = vtkXMLImageDataReader(), vtkCellCenters()
    reader.SetFileName(str(Path(__file__).with_name("sample") / "volume.vti"))
    centres.SetInputConnection(reader.GetOutputPort())
    centres.Update()
    cloud = centres.GetOutput()
    arrays = cloud.GetPoints().GetData(), *map(cloud.GetPointData().GetArray, ("U", "k"))
    return [np.array_split(vtk_to_numpy(array), ranks)[rank] for array in arrays]


def main() -> None:
    world = import_module("mpi4py.MPI").COMM_WORLD if "--mpi" in sys.argv else None
    rank, ranks = (0, 1) if world is None else (world.Get_rank(), world.Get_size())
    centres, velocity, k = sample(rank, ranks)
    labels, factor = np.zeros(len(k), np.int32), np.ones(len(k))

    field = wake_filters.Field(centres, velocity, k, communicator=world)
    viscosity = RegionViscosity(field, labels, factor, rotor_diameter=178.3)
    viscosity.update()
    # A solver would now multiply its eddy viscosity by `factor`, take a step, and update again.

    for label, name in enumerate(viscosity.model.names, start=1):
        own = factor[labels == label]
        if len(own):
            sys.stdout.write(f"Rank {rank}, {name}: {len(own)} cells, factor {own.mean():g}\n")


if __name__ == "__main__":
    main()
