"""Gradients on a mesh in which rounding has flattened some cells."""

import numpy as np
from vtkmodules.vtkCommonCore import vtkObject

import wake_filters
from tests import wakes


def test_flat_cells_give_one_warning(caplog, capfd):
    mesh = wakes.unstructured(wakes.structured(wakes.grid(((0, 1), (0, 1), (0, 1)), 6)))
    points = wakes.positions(mesh, on_cells=False)
    points[:, 0] = np.maximum(points[:, 0], 20)
    mesh.SetPoints(wakes.as_points(points))
    wake_filters.features(wakes.fill(mesh))
    assert caplog.text.count("no volume") == 1
    assert "Jacobian" not in capfd.readouterr().err
    assert vtkObject.GetGlobalWarningDisplay()
