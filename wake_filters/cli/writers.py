"""Writes time steps as VTK XML files, and the .pvd that lists them."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pyvista as pv
from vtkmodules.vtkIOXML import vtkXMLDataObjectWriter, vtkXMLMultiBlockDataWriter

from ..core.errors import WakeError
from ..datasets.blocks import leaves
from .vtk_errors import vtk_errors_raised


def write_step(data: Any, folder: Path, stem: str) -> Path:
    """Write a file of the kind that suits the data, and return its path."""
    if data.IsA("vtkCompositeDataSet"):
        writer = vtkXMLMultiBlockDataWriter()
        if not data.IsA("vtkMultiBlockDataSet"):
            data = pv.MultiBlock([pv.wrap(leaf) for leaf in leaves(data)])
    else:
        writer = vtkXMLDataObjectWriter.NewWriter(data.GetDataObjectType())
    path = folder / f"{stem}.{writer.GetDefaultFileExtension()}"
    writer.SetInputData(data)
    writer.SetFileName(str(path))
    writer.SetEncodeAppendedData(False)
    writer.SetCompressionLevel(1)
    try:
        with vtk_errors_raised():
            writer.Write()
    except RuntimeError as error:
        raise WakeError(
            f"{path.name} cannot be written ({error}). Choose an --output on a disk with room."
        ) from None
    return path


def write_index(path: Path, steps: Iterable[tuple[float, Path]]) -> None:
    """A .pvd of times and their files, which lie below its folder."""
    root = ElementTree.Element("VTKFile", type="Collection", version="1.0")
    collection = ElementTree.SubElement(root, "Collection")
    for time, file in steps:
        name = file.relative_to(path.parent).as_posix()
        ElementTree.SubElement(collection, "DataSet", timestep=repr(time), part="0", file=name)
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
