"""VTK prints its errors, at times by the thousand, and goes on. Here they are caught."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow, vtkStringOutputWindow

# A line that names VTK's source file, and then "class (address): message".
_ERROR = re.compile(r"ERROR: .*\n.*?\): (.*)")


@contextmanager
def vtk_errors_caught() -> Iterator[list[str]]:
    """A list that holds the block's errors once it has ended."""
    window, verbosity = vtkOutputWindow.GetInstance(), vtkLogger.GetCurrentVerbosityCutoff()
    caught = vtkStringOutputWindow()
    errors: list[str] = []
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
    vtkOutputWindow.SetInstance(caught)
    try:
        yield errors
    finally:
        vtkOutputWindow.SetInstance(window)
        vtkLogger.SetStderrVerbosity(verbosity)
    errors += (error.strip(" .") for error in _ERROR.findall(caught.GetOutput()))
