"""What a ParaView says of itself when its pvpython is asked."""

from __future__ import annotations

import json
import os
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...core.errors import InstallError

INSIDE = Path(__file__).parent / "inside"
_OLDEST = (5, 11)
_TIMEOUT_SECONDS = 300
# For each distribution, a module whose import shows that it works.
_MODULES = {
    "numpy": "numpy",
    "scipy": "scipy.stats",
    "scikit-learn": "sklearn.cluster",
    "pyyaml": "yaml",
}


def release(version: str) -> tuple[int, ...]:
    """The major and minor number of a version."""
    return tuple(int(number) for number in re.findall(r"\d+", version)[:2])


@dataclass(frozen=True)
class ParaView:
    version: str
    module: str
    """The file of its `paraview` package, which tells it from other ParaViews."""
    python: str
    cache_tag: str
    wheel_platform: str
    """Empty where pip's own platform is right."""
    user_site: str
    """Empty if its Python ignores the user's site-packages."""
    packages: dict[str, str]
    """The versions of those that it can import."""

    @property
    def needs_cure(self) -> bool:
        return release(self.version) < (5, 12) and release(self.python) >= (3, 11)


def describe(pvpython: Path) -> ParaView:
    """Ask a ParaView about itself, and refuse one that cannot run the plugin."""
    paraview = ParaView(**ask(pvpython, "describe.py", json.dumps(_MODULES)))
    if release(paraview.version) < _OLDEST:
        raise InstallError(f"ParaView {paraview.version} is too old. Use 5.11 or later.")
    if "numpy" not in paraview.packages:
        raise InstallError(f"{pvpython} cannot import NumPy. Use a ParaView that has it.")
    return paraview


def ask(pvpython: Path, script: str, argument: str, env: Mapping[str, str] | None = None) -> Any:
    """Run a script of the `inside` folder. It answers in a file: the exit status is unreliable."""
    with TemporaryDirectory() as scratch:
        answer = Path(scratch, "answer.json")
        try:
            done = subprocess.run(
                [str(pvpython), "--disable-registry", str(INSIDE / script), str(answer), argument],
                env={**os.environ, **(env or {})},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=_TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            raise InstallError(f"{pvpython} does not answer. Check that it starts.") from error
        if not answer.exists():
            raise InstallError(
                f"{pvpython} failed with: {complaint(done)} Check that this ParaView starts, and "
                "that PYTHONPATH brings it no packages of another Python."
            )
        return json.loads(answer.read_text(encoding="utf-8"))


def complaint(done: subprocess.CompletedProcess[str]) -> str:
    """The first line of a failed program's output that states an error, or else its last line."""
    lines = done.stderr.strip().splitlines() or [f"exit status {done.returncode}"]
    errors = (line for line in lines if re.match(r"\w*(Error|ERROR):", line))
    return f'"{next(errors, lines[-1])}".'
