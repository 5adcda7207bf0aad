"""Run through a .pth file at the start of every Python of ParaView's version.

It does nothing until one particular ParaView is imported. Then it cures that ParaView if need be,
and loads the plugin into `paraview.simple`, since pvpython and pvbatch ignore the GUI's plugins.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType


class ImportWatcher:
    """A finder for sys.meta_path that acts on two of ParaView's imports."""

    def __init__(self, paraview_module: str, plugin: str, cure: str | None) -> None:
        self._paraview_module = paraview_module
        self._plugin = plugin
        self._cure = cure

    def find_spec(self, name: str, path: list[str] | None, _: object = None) -> ModuleSpec | None:
        if name == "paraview.detail.pythonalgorithm" and self._cure and self._is_our_paraview():
            SourceFileLoader("cure", self._cure).exec_module(ModuleType("cure"))
        if name == "paraview.simple" and self._is_our_paraview():
            spec = PathFinder.find_spec(name, path)
            if spec and os.environ.get("WAKE_CLUSTERS_AUTOLOAD") != "0":
                spec.loader = _ThenLoadPlugin(spec.loader, self._plugin)  # type: ignore[assignment]
                return spec
        return None

    def _is_our_paraview(self) -> bool:
        return os.path.realpath(sys.modules["paraview"].__file__ or "") == self._paraview_module


class _ThenLoadPlugin:
    """The loader of `paraview.simple`, with one more step at the end."""

    def __init__(self, loader: object, plugin: str) -> None:
        self._loader = loader
        self._plugin = plugin

    def __getattr__(self, name: str) -> object:
        return getattr(self._loader, name)

    def exec_module(self, simple: ModuleType) -> None:
        self._loader.exec_module(simple)  # type: ignore[attr-defined]
        connection = simple.servermanager.ActiveConnection
        # The GUI, PV_PLUGIN_PATH or a script may have brought a copy already, and that one wins.
        if connection and not connection.IsRemote() and "wake_filters" not in sys.modules:
            try:
                simple.LoadPlugin(self._plugin, ns=vars(simple))
            except RuntimeError as error:  # Scripts that have no use for the plugin must still run.
                print(f"{error} Run `wake-clusters doctor`.", file=sys.stderr)
