"""Find a ParaView's programs."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from ...core.errors import InstallError

_PVPYTHON = "pvpython.exe" if os.name == "nt" else "pvpython"
# From the folder that a user may name to pvpython's. The last two start inside a macOS bundle.
_WAYS_TO_PVPYTHON = (".", "bin", "Contents/bin", "../bin")
# Kitware's Linux `paraview` only starts `paraview-real`.
_WAYS_TO_GUI = ("paraview-real", "paraview.exe", "../MacOS/paraview", "paraview")


def find_pvpython(hint: Path | None) -> Path:
    """The pvpython of the ParaView at `hint`, which is its folder or one of its programs."""
    place = (hint or _default_paraview()).expanduser().resolve()
    if not place.exists():
        raise InstallError(f"{place} does not exist. Give ParaView's folder with --paraview.")
    folder = place if place.is_dir() else place.parent
    for way in _WAYS_TO_PVPYTHON:
        if (folder / way / _PVPYTHON).is_file():
            # Debian's pvpython is a link whose target changes with Python's version.
            return (folder / way / _PVPYTHON).resolve().with_name(_PVPYTHON)
    raise InstallError(
        f"There is no pvpython in {folder}. Give the folder of a ParaView that has Python "
        "with --paraview; on Debian, install python3-paraview."
    )


def find_gui(pvpython: Path) -> Path | None:
    """The program that shows the window, or None in a build for servers."""
    candidates = (pvpython.parent.joinpath(way).resolve() for way in _WAYS_TO_GUI)
    return next((path for path in candidates if path.is_file()), None)


def _default_paraview() -> Path:
    on_path = shutil.which("pvpython") or shutil.which("paraview")
    if on_path:
        return Path(on_path)
    applications = Path(os.environ.get("PROGRAMFILES", "/Applications"))
    found = sorted(applications.glob("ParaView*"))
    if len(found) == 1:
        return found[0]
    if found:
        names = ", ".join(map(str, found))
        raise InstallError(f"There are several ParaViews: {names}. Choose one with --paraview.")
    raise InstallError("There is no ParaView on PATH. Give its folder with --paraview.")
