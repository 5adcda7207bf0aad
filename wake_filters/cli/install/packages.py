"""Fetch the packages that a ParaView lacks, in versions that suit those that it has."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from ...core.errors import InstallError
from .probe import ParaView, complaint, release

_OLDEST = {"scikit-learn": "1.2", "pyyaml": "5.1"}
_NEVER_REPLACED = ("numpy", "scipy")


def lacking(paraview: ParaView) -> list[str]:
    """A requirement for each package that is absent, broken or too old."""
    return [
        f"{name}>={oldest}"
        for name, oldest in _OLDEST.items()
        if release(paraview.packages.get(name, "0")) < release(oldest)
    ]


def fetch(requirements: list[str], paraview: ParaView, target: Path) -> None:
    """Install into `target` with this Python's pip, for ParaView's Python."""
    kept = {name: version for name, version in paraview.packages.items() if name in _NEVER_REPLACED}
    command = [sys.executable, "-m", "pip", "install", "--no-input", "--no-user", "--no-compile"]
    command += ["--only-binary=:all:", f"--target={target}", f"--python-version={paraview.python}"]
    if paraview.wheel_platform:
        command.append(f"--platform={paraview.wheel_platform}")
    with TemporaryDirectory() as scratch:
        wheels = [str(_empty_wheel(Path(scratch), *package)) for package in kept.items()]
        done = subprocess.run(
            [*command, *wheels, *requirements], capture_output=True, text=True, errors="replace"
        )
    if done.returncode:
        raise InstallError(
            f"pip could not fetch {' and '.join(requirements)} for Python {paraview.python} and "
            f"NumPy {kept['numpy']}: {complaint(done)} Check the network, or name a folder of "
            "wheels in PIP_FIND_LINKS."
        )
    for name in kept:
        for record in target.glob(f"{name}-*.dist-info"):
            shutil.rmtree(record)


def _empty_wheel(folder: Path, name: str, version: str) -> Path:
    """A wheel with no code, so that pip chooses versions to suit a package without fetching it."""
    path = folder / f"{name}-{version}-py3-none-any.whl"
    files = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    with ZipFile(path, "w") as wheel:
        for file, text in files.items():
            wheel.writestr(f"{name}-{version}.dist-info/{file}", text)
    return path
