"""Imports point one way."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[1] / "wake_filters"
MAY_IMPORT = {
    "core": set(),
    "datasets": {"core", "vtkmodules"},
    "panels": {"core", "datasets", "vtkmodules", "paraview"},
    "api": {"core", "datasets", "pyvista"},
    "insitu": {"core", "datasets", "api", "vtkmodules", "paraview"},
    "report": {"core", "datasets", "api", "vtkmodules", "pyvista", "sklearn"},
    "cli": {"core", "datasets", "api", "report", "vtkmodules", "pyvista", "paraview"},
}
# The core takes scikit-learn and joblib through core.kmeans alone, and only to train.
WATCHED = {*MAY_IMPORT, "vtk", "vtkmodules", "paraview", "pyvista", "sklearn", "joblib", "pickle"}


def imported(path):
    home = ".".join(path.relative_to(PACKAGE.parent).parent.parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), home)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_every_layer_has_a_rule():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(MAY_IMPORT)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_from_below(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        roots = {name.removeprefix("wake_filters.").split(".")[0] for name in imported(path)}
        assert roots & WATCHED <= MAY_IMPORT[layer] | {layer}, path
