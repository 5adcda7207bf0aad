"""VTK's readers and writers print their errors and go on; here they raise."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow, vtkStringOutputWindow


@contextmanager
def vtk_errors_raised() -> Iterator[None]:
    """Raise the first error that VTK reports within the block as a RuntimeError."""
    usual, caught = vtkOutputWindow.GetInstance(), vtkStringOutputWindow()
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
    vtkOutputWindow.SetInstance(caught)
    try:
        yield
    finally:
        vtkOutputWindow.SetInstance(usual)
        vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_WARNING)
    # An error is a line that names VTK's source file, and then "class (address): message".
    _, _, error = caught.GetOutput().partition("ERROR: ")
    if error:
        raise RuntimeError(error.partition("): ")[2].partition("\n")[0].strip(" ."))
