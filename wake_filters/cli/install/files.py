"""Changes to files that are undone if a later step fails."""

from __future__ import annotations

import shutil
from contextlib import ExitStack
from pathlib import Path


def read(path: Path) -> bytes:
    """A file's bytes; none if there is no such file."""
    return path.read_bytes() if path.exists() else b""


def write(path: Path, content: bytes) -> None:
    """Replace a file in one step, through any link to it. With no content, remove it."""
    path = path.resolve()
    if not content:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.wake-clusters")
    try:
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Changes(ExitStack):
    """A `with` block whose changes all stay, or, after an exception, are all undone."""

    def write(self, path: Path, content: bytes) -> None:
        before = read(path)
        write(path, content)
        self.push(lambda failure, *_: write(path, before) if failure else None)

    def move(self, source: Path, target: Path) -> None:
        source.rename(target)
        self.push(lambda failure, *_: _move_back(source, target) if failure else None)


def _move_back(source: Path, target: Path) -> None:
    target.rename(source)
