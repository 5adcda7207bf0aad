"""One small wake, written in each of the ways that ParaView shares out among ranks."""

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes, vtkImageData
from vtkmodules.vtkIOXML import vtkXMLDataSetWriter, vtkXMLMultiBlockDataWriter

from tests import wakes

from . import foam

WAKE = wakes.Wake(meander=0.15, gusts=0.02)
FARM = wakes.Wake(hubs=((0, -120, 0), (200, 120, 0)), gusts=0.02)
BOX = wakes.grid(((-3, 9), (-2, 2), (-2, 2)), per_diameter=5)
SHEET = wakes.grid(((-3, 9), (-3, 3), (0, 0)))
STEPS = 3
# The first piece has no wake, and the last has nothing else.
EXTENTS = [
    (0, 8, 0, 20, 0, 20),
    (8, 60, 0, 8, 0, 20),
    (8, 60, 12, 20, 0, 20),
    (8, 60, 8, 12, 0, 8),
    (8, 60, 8, 12, 12, 20),
    (8, 16, 8, 12, 8, 12),
    (16, 60, 8, 12, 8, 12),
]


def write_all(folder):
    for step in range(STEPS):
        write(piece(BOX, time=step), folder / f"cells_{step}.vti")
    write(piece(BOX, on_cells=False), folder / "points.vti")
    write(wakes.unstructured(piece(BOX)), folder / "whole.vtu")
    _write_pieces([_with_ghosts(extent) for extent in EXTENTS], folder / "ghosts.pvtu")
    seams = [wakes.unstructured(piece(BOX, extent, on_cells=False)) for extent in EXTENTS]
    _write_pieces(seams, folder / "seams.pvtu")
    halves = [piece(SHEET, half.GetExtent(), False, wake=FARM) for half in wakes.slabs(SHEET, 2)]
    write(wakes.multiblock(map(wakes.polydata, halves)), folder / "farm.vtm")
    hubs = "".join(f"{x},{y},{z},{FARM.diameter}\n" for x, y, z in FARM.hubs)
    (folder / "farm.csv").write_text(f"x,y,z,diameter\n{hubs}")
    foam.write_case(folder / "foam", BOX, [piece(BOX, extent) for extent in EXTENTS])


def piece(whole, extent=None, on_cells=True, time=0, wake=WAKE):
    """Part of an image, with U, k and each site's `id` in the whole image."""
    part = vtkImageData()
    part.CopyStructure(whole)
    part.SetExtent(extent or whole.GetExtent())
    steps = (wakes.positions(part, on_cells) - whole.GetOrigin()) / whole.GetSpacing()
    counts = np.maximum(np.array(whole.GetDimensions()) - on_cells, 1)
    ids = np.ravel_multi_index((steps + 0.25).astype(int).T, counts, order="F")
    return wakes.put(wakes.fill(part, wake, on_cells, time=time), on_cells, id=ids.astype("f4"))


def write(data, path):
    writer = vtkXMLMultiBlockDataWriter() if path.suffix == ".vtm" else vtkXMLDataSetWriter()
    writer.SetInputData(data)
    writer.SetFileName(str(path))
    assert writer.Write()


def _with_ghosts(extent):
    grown = np.clip(np.add(extent, [-1, 1] * 3), 0, np.repeat(BOX.GetExtent()[1::2], 2))
    part = piece(BOX, grown.tolist())
    ghost = ~np.isin(wakes.get(part, "id"), wakes.get(piece(BOX, extent), "id"))
    flags = (ghost * vtkDataSetAttributes.DUPLICATECELL).astype(np.uint8)
    return wakes.put(wakes.unstructured(part), vtkGhostType=flags)


def _write_pieces(pieces, path):
    sources = ""
    for number, grid in enumerate(pieces):
        name = f"{path.stem}_{number}.vtu"
        write(grid, path.with_name(name))
        sources += f'<Piece Source="{name}"/>'
    ghosts = pieces[0].GetCellGhostArray() is not None
    where = "PCellData" if pieces[0].GetCellData().HasArray("U") else "PPointData"
    arrays = [("U", "Float32", 3), ("k", "Float32", 1), ("id", "Float32", 1)]
    listed = "".join(
        f'<PDataArray Name="{name}" type="{kind}" NumberOfComponents="{width}"/>'
        for name, kind, width in arrays + [("vtkGhostType", "UInt8", 1)] * ghosts
    )
    points = "Float64" if pieces[0].GetPoints().GetData().IsA("vtkDoubleArray") else "Float32"
    path.write_text(
        f'<VTKFile type="PUnstructuredGrid" version="2.2"><PUnstructuredGrid '
        f'GhostLevel="{int(ghosts)}"><{where}>{listed}</{where}><PPoints><PDataArray '
        f'type="{points}" NumberOfComponents="3"/></PPoints>{sources}</PUnstructuredGrid></VTKFile>'
    )
