"""`wake-clusters install`, `uninstall` and `doctor`."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from ...core.errors import InstallError
from . import installer, packages
from .doctor import examine
from .installation import PLUGIN, folder_for, installed_folders
from .locate import find_pvpython
from .probe import ParaView, describe


def add_parser(subparsers: Any) -> None:
    for name, run, summary in [
        ("install", _install, "put the plugin into a ParaView, for this user"),
        ("uninstall", _uninstall, "remove what install added"),
        ("doctor", _doctor, "check that the plugin works in a ParaView"),
    ]:
        parser = subparsers.add_parser(name, help=summary, description=summary)
        parser.set_defaults(run=run)
        which = parser.add_mutually_exclusive_group()
        which.add_argument(
            "--paraview",
            type=Path,
            metavar="PATH",
            help="ParaView's folder or one of its programs (default: the one on PATH)",
        )
        if run is _uninstall:
            which.add_argument(
                "--all", action="store_true", help="from every ParaView, deleted ones included"
            )


def _install(arguments: argparse.Namespace) -> None:
    pvpython, paraview = _introduce(arguments.paraview)
    for requirement in packages.lacking(paraview):
        print(f"Fetching {requirement}", flush=True)
    receipt = installer.install(pvpython, paraview)
    plugin = folder_for(pvpython) / PLUGIN
    print(f"Installed {plugin}")
    if receipt.gui:
        print("Start ParaView and look under Filters > Wake Clusters.")
        print("If it is open now, close it and install again: it rewrites its settings on exit.")
    programs = "pvserver" if receipt.hook else "pvpython, pvbatch and pvserver"
    print(f"For {programs}, set PV_PLUGIN_PATH to {plugin.parent}")


def _uninstall(arguments: argparse.Namespace) -> None:
    folders = installed_folders()
    if not arguments.all:
        chosen = folder_for(find_pvpython(arguments.paraview))
        folders = [chosen] if chosen in folders else []
    for folder in folders:
        print(f"Removed the plugin from {installer.uninstall(folder).pvpython}")
    if not folders:
        print("The plugin is not installed there; nothing was removed.")


def _doctor(arguments: argparse.Namespace) -> None:
    pvpython, paraview = _introduce(arguments.paraview)
    findings = list(examine(pvpython, paraview))
    for sound, finding in findings:
        print("ok   " if sound else "FAULT", finding)
    if not all(sound for sound, _ in findings):
        raise InstallError(f'Close ParaView and run: wake-clusters install --paraview "{pvpython}"')


def _introduce(hint: Path | None) -> tuple[Path, ParaView]:
    pvpython = find_pvpython(hint)
    paraview = describe(pvpython)
    print(f"ParaView {paraview.version} with Python {paraview.python}: {pvpython}", flush=True)
    return pvpython, paraview
