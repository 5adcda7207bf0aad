"""Check an installed copy by using it as its ParaView would."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ...core.errors import InstallError
from ...core.version import __version__
from . import files
from .installation import PLUGIN, Receipt, folder_for
from .probe import ParaView, ask


def examine(pvpython: Path, paraview: ParaView) -> Iterator[tuple[bool, str]]:
    """Each finding, and whether it is as it should be."""
    folder = folder_for(pvpython)
    if not folder.exists():
        yield False, "The plugin is not installed in this ParaView"
        return
    yield True, f"The plugin is {folder / PLUGIN}"
    receipt = Receipt.plan(pvpython, paraview)
    if receipt.gui:
        listed = receipt.plugin_list(folder).loads_at_start(files.read(Path(receipt.settings)))
        yield listed, f"The GUI {_loads(listed)} it at start ({receipt.settings})"
    try:
        answer = ask(pvpython, "exercise.py", str(folder / PLUGIN))
    except InstallError as error:
        yield False, str(error)
        return
    loaded = answer["loaded_at_start"]
    yield loaded or not receipt.hook, f"pvpython {_loads(loaded)} it at start"
    versions = answer["versions"]
    yield True, "It runs with " + ", ".join(" ".join(pair) for pair in versions.items())
    if versions["Wake Clusters"] != __version__:
        yield False, f"This command is of another version, {__version__}"


def _loads(does: bool) -> str:
    return "loads" if does else "does not load"
