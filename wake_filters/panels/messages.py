"""Messages for ParaView's Output Messages window, or the terminal. Only the first rank speaks."""

from __future__ import annotations

import sys

from vtkmodules.vtkCommonCore import vtkOutputWindow

from ..core.errors import WakeError
from ..core.remarks import Info
from ..datasets.mpi import world


def tell(speaker: str, remark: str) -> None:
    _show(
        "DisplayText" if isinstance(remark, Info) else "DisplayWarningText", f"{speaker}: {remark}"
    )


def complain(message: str) -> None:
    _show("DisplayErrorText", message)


def _show(method: str, text: str) -> None:
    if world().rank == 0:
        window = vtkOutputWindow.GetInstance()
        getattr(window, method)(f"{text}\n")
        # Catalyst mutes the window, and discards sys.stderr too.
        if window.GetDisplayMode() == window.NEVER:
            print(text, file=sys.__stderr__, flush=True)


def describe(speaker: str, error: Exception) -> str:
    if isinstance(error, WakeError):
        return f"{speaker}: {error}"
    if isinstance(error, MemoryError):
        return f"{speaker}: Memory has run out. Clip the data to the wake, or run on more ranks."
    frame = error.__traceback__
    while frame and frame.tb_next:
        frame = frame.tb_next
    where = f" in {frame.tb_frame.f_globals['__name__']}, line {frame.tb_lineno}" if frame else ""
    return (
        f"{speaker}: An unforeseen fault, {type(error).__name__}{where}: {error}. Please report "
        "it, with a description of the input."
    )
