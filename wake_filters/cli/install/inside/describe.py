"""Run by pvpython: write what the installer must know of it to the JSON file argv[1]."""

import json
import platform
import site
import sys
import sysconfig
from importlib import import_module
from pathlib import Path

import paraview


def working_versions(modules: dict[str, str]) -> dict[str, str]:
    """The version of each distribution whose module can be imported."""
    versions = {}
    for distribution, module in modules.items():
        try:
            import_module(module)
            versions[distribution] = sys.modules[module.partition(".")[0]].__version__
        except Exception:  # A broken build can raise anything.
            continue
    return versions


def wheel_platform() -> str:
    """On macOS and Windows, ParaView may be emulated, and so need other wheels than pip's own."""
    if platform.system() == "Darwin":
        major, minor = platform.mac_ver()[0].split(".")[:2]
        return f"macosx_{major}_{minor}_{platform.machine()}"
    return sysconfig.get_platform().replace("-", "_") if platform.system() == "Windows" else ""


facts = {
    "version": paraview.__version_full__,
    "module": str(Path(paraview.__file__).resolve()),
    "python": platform.python_version(),
    "cache_tag": sys.implementation.cache_tag,
    "wheel_platform": wheel_platform(),
    "user_site": site.getusersitepackages() if site.ENABLE_USER_SITE else "",
    "packages": working_versions(json.loads(sys.argv[2])),
}
Path(sys.argv[1]).write_text(json.dumps(facts), encoding="utf-8")
