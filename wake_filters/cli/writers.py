"""Writes time steps as VTK XML files, and the .pvd that lists them."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pyvista as pv
from vtkmodules.vtkIOXML import vtkXMLDataObjectWriter, vtkXMLMultiBlockDataWriter

from ..core.errors import WakeError
from ..datasets.blocks import leaves
from .vtk_errors import vtk_errors_caught


def write_step(data: Any, folder: Path, stem: str) -> Path:
    """Write a file of the kind that suits the data, and return its path. It spends `data`."""
    if data.IsA("vtkCompositeDataSet"):
        writer = vtkXMLMultiBlockDataWriter()
        if not data.IsA("vtkMultiBlockDataSet"):
            data = pv.MultiBlock([pv.wrap(leaf) for leaf in leaves(data)])
    else:
        writer = vtkXMLDataObjectWriter.NewWriter(data.GetDataObjectType())
    _escape_names(data)
    path = folder / f"{stem}.{writer.GetDefaultFileExtension()}"
    writer.SetInputData(data)
    writer.SetFileName(str(path))
    writer.SetEncodeAppendedData(False)
    writer.SetCompressionLevel(1)
    with vtk_errors_caught() as errors:
        written = writer.Write()
    if errors or not written:
        raise WakeError(f"{path.name} cannot be written. Choose an --output on a disk with room.")
    return path


def _escape_names(data: Any) -> None:
    """VTK puts a name such as <uv> into the XML as it is, and then cannot read the file."""
    for leaf in leaves(data):
        for arrays in (leaf.GetPointData(), leaf.GetCellData(), leaf.GetFieldData()):
            for array in map(arrays.GetAbstractArray, range(arrays.GetNumberOfArrays())):
                if isinstance(array.GetName(), str):
                    array.SetName(escape(array.GetName(), {'"': "&quot;"}))


def write_index(path: Path, steps: Iterable[tuple[float, Path]]) -> None:
    """A .pvd of times and their files, which lie below its folder."""
    root = ElementTree.Element("VTKFile", type="Collection", version="1.0")
    collection = ElementTree.SubElement(root, "Collection")
    for time, file in steps:
        name = file.relative_to(path.parent).as_posix()
        ElementTree.SubElement(collection, "DataSet", timestep=repr(time), part="0", file=name)
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
