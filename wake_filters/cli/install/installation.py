"""Where one ParaView's copy of the plugin lives, and what points to it from outside."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path

from platformdirs import user_data_path

from ...core.errors import InstallError
from .locate import find_gui
from .plugin_list import PluginList, settings_file
from .probe import ParaView

PLUGIN = Path("plugin", "WakeClusters.py")
_RECEIPT = "receipt.json"
_HERE = Path("wake_filters", "cli", "install")
CURE = _HERE / "cure" / "sitecustomize.py"
_STARTUP = _HERE / "inside" / "startup.py"


def data_folder() -> Path:
    return user_data_path("wake-clusters", appauthor=False)


def folder_for(pvpython: Path) -> Path:
    return data_folder() / f"paraview-{sha256(bytes(pvpython)).hexdigest()[:8]}"


def installed_folders() -> list[Path]:
    return sorted(data_folder().glob("paraview-*"))


@dataclass(frozen=True)
class Receipt:
    """All that must be known to remove a copy, even once its ParaView has changed or gone."""

    pvpython: str
    gui: str
    """Empty in a build for servers."""
    settings: str
    hook: str
    """The .pth file; empty if this ParaView would not read one."""

    @classmethod
    def plan(cls, pvpython: Path, paraview: ParaView) -> Receipt:
        hook = Path(paraview.user_site, f"wake-clusters-{folder_for(pvpython).name}.pth")
        return cls(
            pvpython=str(pvpython),
            gui=str(find_gui(pvpython) or ""),
            settings=str(settings_file(paraview.version)),
            hook=str(hook) if paraview.user_site else "",
        )

    @classmethod
    def read(cls, folder: Path) -> Receipt:
        try:
            return cls(**json.loads((folder / _RECEIPT).read_bytes()))
        except (FileNotFoundError, TypeError, ValueError) as error:
            raise InstallError(
                f"{folder / _RECEIPT} is missing or damaged. Delete {folder}, then install again."
            ) from error

    def write(self, folder: Path) -> None:
        (folder / _RECEIPT).write_text(json.dumps(asdict(self), indent=2), encoding="utf-8")

    def plugin_list(self, folder: Path) -> PluginList:
        return PluginList(Path(self.gui), folder / PLUGIN)


def hook_line(folder: Path, paraview: ParaView) -> bytes:
    """The .pth file's one line. It stays silent if the folder is deleted by hand."""
    startup = str(folder / _STARTUP)
    watched = (
        paraview.module,
        str(folder / PLUGIN),
        str(folder / CURE) if paraview.needs_cure else None,
    )
    return (
        "import os, sys, importlib.machinery as m; s = type(sys)('wake_clusters_startup'); "
        f"os.path.exists({startup!a}) and ("
        f"m.SourceFileLoader(s.__name__, {startup!a}).exec_module(s), "
        f"sys.meta_path.insert(0, s.ImportWatcher{watched!a}))\n"
    ).encode()
