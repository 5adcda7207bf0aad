"""The GUI's list of plugins: one line of XML, escaped, in a Qt settings file.

The line is edited as text, so that every other byte of the file stays as it was.
"""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from ...core.errors import InstallError
from .probe import release

_SECTION = b"[PluginsList]"
_END = rb"</Plugins>"
_EMPTY = rb'"<?xml version=\"1.0\" ?>\n<Plugins>\n</Plugins>\n"'
_ENTRY = re.compile(rb' *<Plugin name=\\"WakeClusters\\".*?/>(?:\\n)?')


def settings_file(version: str) -> Path:
    """Where the GUI of a ParaView keeps its settings. From 6.0 on, all versions share a file."""
    variable = "APPDATA" if os.name == "nt" else "XDG_CONFIG_HOME"
    folder = Path(os.environ.get(variable) or Path.home() / ".config")
    return folder / "ParaView" / f"ParaView{version if release(version) < (6, 0) else ''}.ini"


@dataclass(frozen=True)
class PluginList:
    """Reads and edits the list of one `gui` program, given the bytes of its settings file."""

    gui: Path
    plugin: Path

    def loads_at_start(self, settings: bytes) -> bool:
        entries = _ENTRY.findall(self._line(settings))
        return any(self._is_ours(entry) and rb"auto_load=\"1\"" in entry for entry in entries)

    def added(self, settings: bytes) -> bytes:
        """The settings with the plugin, in place of any other copy: two cannot both load."""
        newline = _newline(settings)
        if _SECTION not in settings:
            settings += (newline if settings else b"") + _SECTION + newline
        if not self._line(settings):
            settings = settings.replace(_SECTION, _SECTION + newline + self._key + _EMPTY, 1)
        line = self._line(settings)
        if _END not in line:
            raise InstallError(
                "The list of plugins in ParaView's settings is damaged. Start and close ParaView, "
                "which rewrites it, then install again."
            )
        entry = rb"  <Plugin name=\"WakeClusters\" filename=\"%s\" auto_load=\"1\" />\n"
        edited = _ENTRY.sub(b"", line).replace(_END, entry % self._filename + _END)
        return settings.replace(line, edited)

    def removed(self, settings: bytes) -> bytes:
        """The settings without the plugin, and without a list or section that held nothing else."""
        line = self._line(settings)
        edited = _ENTRY.sub(lambda entry: b"" if self._is_ours(entry[0]) else entry[0], line)
        if edited != self._key + _EMPTY:
            return settings.replace(line, edited)
        newline = _newline(settings)
        settings = settings.replace(newline + line, b"")
        if settings.endswith(_SECTION + newline):
            return settings.removesuffix(_SECTION + newline).removesuffix(newline)
        return settings

    def _line(self, settings: bytes) -> bytes:
        return next((line for line in settings.splitlines() if line.startswith(self._key)), b"")

    def _is_ours(self, entry: bytes) -> bool:
        # The GUI rewrites the path with escapes of its own, but its last three names are plain.
        return "/".join(self.plugin.parts[-3:]).encode() in entry

    @property
    def _key(self) -> bytes:
        name = re.sub(r"[^-\w./]", _escape_in_key, f"Local:{self.gui.as_posix()}", flags=re.ASCII)
        return name.replace("/", "\\").encode() + b"="

    @property
    def _filename(self) -> bytes:
        text = escape(self.plugin.as_posix(), {'"': "&quot;", "\\": "&#92;"})
        return text.encode("ascii", "xmlcharrefreplace")


def _newline(settings: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in settings else b"\n"


def _escape_in_key(character: re.Match[str]) -> str:
    if ord(character[0]) <= 0xFF:
        return f"%{ord(character[0]):02X}"
    return "%U" + character[0].encode("utf-16-be").hex(" ", 2).upper().replace(" ", "%U")
