"""YAML values that know their line.

The file is parsed but no object is ever built from it, and an `!include` is followed only
when its value is needed, so a wind resource in netCDF does not stand in the way.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..errors import MissingPackageError
from .source import Place, read_text

_MAX_INCLUDE_DEPTH = 32


def load_yaml(file: Path) -> Entry:
    """The top of a YAML file."""
    return Entry(_parse(file), "the file", (file,), {}).followed()


@dataclass(frozen=True)
class Entry:
    """A mapping, a list or a single value."""

    node: Any
    label: str
    """What messages call it."""
    files: tuple[Path, ...]
    """The chain of includes that leads to it."""
    parsed: dict[Path, Any]
    """The files included so far, since every turbine may name the same one."""

    @property
    def place(self) -> Place:
        return Place(self.files[-1], self.node.start_mark.line + 1)

    @property
    def is_mapping(self) -> bool:
        return self.node.id == "mapping"

    def has(self, key: str) -> bool:
        """Whether this is a mapping with a value for the key."""
        return self._find(key) is not None

    def get(self, *keys: str) -> Entry | None:
        """The value down a path of keys, unless it is absent, empty or kept in netCDF."""
        found = self._find(keys[0])
        if found is None or found._is_netcdf:
            return None
        return found.followed().get(*keys[1:]) if keys[1:] else found.followed()

    def __getitem__(self, key: str) -> Entry:
        found = self._find(key)
        if found is None:
            raise self.place.error(f"{self.label} has no '{key}'. Add it, or check the indents.")
        return found.followed()

    def values(self) -> list[Entry]:
        """A mapping's values."""
        return [self[key.value] for key, _ in self.node.value if key.id == "scalar"]

    def as_list(self) -> list[Entry]:
        """A list's items. Anything else is a list of one."""
        if self.node.id != "sequence":
            return [self]
        return [replace(self, node=node).followed() for node in self.node.value]

    def text(self) -> str:
        """A single value, as it is written."""
        if self.node.id != "scalar":
            raise self.place.error(f"{self.label} is nested too deeply. Give a single value here.")
        return self.node.value

    def number(self) -> float:
        """A finite number, also as 1e3, which YAML 1.1 would take for text."""
        text = self.text()
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise self.place.error(
                f"{self.label} holds {text[:40]!r}. Give a finite number, such as 178.3."
            )
        return number

    def numbers(self) -> Iterator[float]:
        """The numbers in lists of any depth. One that an alias repeats comes once."""
        pending, seen = [self], set()
        while pending:
            entry = pending.pop()
            if entry.node not in seen:
                seen.add(entry.node)
                if entry.node.id == "sequence":
                    pending += entry.as_list()
                else:
                    yield entry.number()

    def include(self, file: Path) -> Entry:
        """The top of a file that this entry refers to."""
        if not file.is_file():
            raise self.place.error(f"there is no file {file}. Put it there, or correct the name.")
        if any(map(file.samefile, self.files)) or len(self.files) > _MAX_INCLUDE_DEPTH:
            raise self.place.error(
                f"including {file.name} makes a cycle, or over {_MAX_INCLUDE_DEPTH} levels. "
                "Remove this include."
            )
        key = file.resolve()
        if key not in self.parsed:
            self.parsed[key] = _parse(file)
        return replace(self, node=self.parsed[key], files=(*self.files, file)).followed()

    def followed(self) -> Entry:
        """What an `!include` stands for. Any other entry stands for itself."""
        return self.include(self.as_path()) if self.node.tag == "!include" else self

    def as_path(self) -> Path:
        """A path, which starts from the folder of the file that holds it."""
        return self.files[-1].parent / self.text().replace("\\", "/")

    @property
    def _is_netcdf(self) -> bool:
        return self.node.tag == "!include" and self.as_path().suffix.lower() == ".nc"

    def _find(self, key: str) -> Entry | None:
        """Looks in this mapping, then in those that it merges with `<<`."""
        pending, seen = [self], set()
        while pending:
            entry = pending.pop()
            if not entry.is_mapping or entry.node in seen:
                continue
            seen.add(entry.node)
            if found := entry._own(key):
                return None if found.node.tag.endswith(":null") else found
            if merged := entry._own("<<"):
                pending += reversed(merged.followed().as_list())
        return None

    def _own(self, key: str) -> Entry | None:
        pairs = [(name, value) for name, value in self.node.value if name.value == key]
        if len(pairs) > 1:
            place = replace(self, node=pairs[1][0]).place
            raise place.error(f"'{key}' is given twice. Remove one of the two.")
        return replace(self, node=pairs[0][1], label=f"'{key}'") if pairs else None


def _parse(file: Path) -> Any:
    try:
        import yaml
    except ImportError as error:
        raise MissingPackageError(
            f"Reading {file.name} needs PyYAML, which this Python lacks. "
            "Run `wake-clusters install`, or give the layout as CSV."
        ) from error

    text = read_text(file)
    try:
        node = yaml.compose(text, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        start = f" from line {error.context_mark.line + 1}" if error.context_mark else ""
        cause = f"{error.context}{start}, {error.problem}" if error.context else error.problem
        raise Place(file, line).error(f"this is not valid YAML ({cause}). Correct it.") from error
    except yaml.reader.ReaderError as error:
        place = Place(file, text.count("\n", 0, error.position) + 1)
        raise place.error("YAML allows no control characters. Save it as plain UTF-8.") from error
    except RecursionError as error:
        raise Place(file, 1).error("the YAML is nested too deeply. Flatten it.") from error
    if node is None:
        raise Place(file, 1).error("the file is empty. Check that it was saved.")
    return node
