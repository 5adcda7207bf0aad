"""Install and uninstall. A new copy is built and tried aside before it replaces the old."""

from __future__ import annotations

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from ...core.errors import InstallError
from . import files, packages
from .installation import CURE, PLUGIN, Receipt, data_folder, folder_for, hook_line
from .probe import ParaView, ask

_PACKAGE = Path(__file__).resolve().parents[2]


def install(pvpython: Path, paraview: ParaView) -> Receipt:
    folder = folder_for(pvpython)
    receipt = Receipt.plan(pvpython, paraview)
    if paraview.needs_cure and not receipt.hook:
        raise InstallError(
            f"ParaView {paraview.version} on Python {paraview.python} needs a start-up file to "
            "load plugins, but ignores the user's site-packages. Unset PYTHONNOUSERSITE, or use "
            "ParaView 5.12 or later."
        )
    data_folder().mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=data_folder()) as scratch, files.Changes() as changes:
        draft = Path(scratch, "new")
        _build(draft, paraview)
        _try(draft, pvpython, paraview)
        receipt.write(draft)
        if folder.exists():
            _retire(folder, Path(scratch), changes)
        changes.move(draft, folder)
        if receipt.hook:
            changes.write(Path(receipt.hook), hook_line(folder, paraview))
        if receipt.gui:
            settings = Path(receipt.settings)
            changes.write(settings, receipt.plugin_list(folder).added(files.read(settings)))
    return receipt


def uninstall(folder: Path) -> Receipt:
    with TemporaryDirectory(dir=data_folder()) as scratch, files.Changes() as changes:
        receipt = _retire(folder, Path(scratch), changes)
    if not any(data_folder().iterdir()):
        data_folder().rmdir()
    return receipt


def _build(draft: Path, paraview: ParaView) -> None:
    left_out = shutil.ignore_patterns("__pycache__", PLUGIN.parent.name)
    shutil.copytree(_PACKAGE, draft / _PACKAGE.name, ignore=left_out)
    # A wheel has the plugin file inside the package; a checkout has it beside the package.
    source = _PACKAGE if (_PACKAGE / PLUGIN).exists() else _PACKAGE.parent
    (draft / PLUGIN).parent.mkdir()
    shutil.copyfile(source / PLUGIN, draft / PLUGIN)
    requirements = packages.lacking(paraview)
    if requirements:
        packages.fetch(requirements, paraview, draft / "packages" / paraview.cache_tag)


def _try(draft: Path, pvpython: Path, paraview: ParaView) -> None:
    env = {"WAKE_CLUSTERS_AUTOLOAD": "0", "PV_PLUGIN_PATH": ""}
    if paraview.needs_cure:
        search = [str((draft / CURE).parent), os.environ.get("PYTHONPATH")]
        env["PYTHONPATH"] = os.pathsep.join(filter(None, search))
    ask(pvpython, "exercise.py", str(draft / PLUGIN), env)


def _retire(folder: Path, scratch: Path, changes: files.Changes) -> Receipt:
    receipt = Receipt.read(folder)
    if receipt.hook:
        changes.write(Path(receipt.hook), b"")
    if receipt.gui:
        settings = Path(receipt.settings)
        changes.write(settings, receipt.plugin_list(folder).removed(files.read(settings)))
    changes.move(folder, scratch / "old")
    return receipt
