"""Cut the sample from the full-size simulations in the folder WAKE_CLUSTERS_DATA.

Run it with a Python that has PyVista: python examples/sample/cut.py
"""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pyvista as pv
from vtkmodules.vtkIOXML import vtkXMLImageDataWriter

SAMPLE = Path(__file__).resolve().parent
DIAMETER = 178.3
STEPS = 12
# The volume's grid, in diameters.
CORNER, SIZE, SPACING = np.array([-1.5, -1.5, -1.5]), np.array([11.25, 3, 3]), 1 / 16
# Rounding to a power of two leaves zero bits, which compress away.
PRECISION = {"U": 1 / 32, "k": 1 / 128}
FARM_LAYOUT = f"""\
name,x,y,z,diameter,yaw
yawed,0,0,119,{DIAMETER},20
waked,891.5,0,119,{DIAMETER},0
free,356.6,445.75,119,{DIAMETER},0
"""


def cut_series(series: Path, folder: Path) -> None:
    """Evenly spaced steps, ending with the last."""
    tree = ElementTree.parse(series)
    collection = tree.getroot()[0]
    collection[:] = collection[:: -(len(collection) // STEPS)][:STEPS][::-1]
    folder.mkdir(exist_ok=True)
    for step in collection:
        shutil.copyfile(series.parent / step.attrib["file"], folder / step.attrib["file"])
    tree.write(folder / series.name)


def cut_volume(volume: Path, target: Path) -> None:
    """The wake and its surroundings, interpolated to the cells of a uniform grid."""
    grid = pv.ImageData(
        dimensions=np.rint(SIZE / SPACING).astype(int) + 1,
        spacing=[SPACING * DIAMETER] * 3,
        origin=CORNER * DIAMETER,
    )
    flow = grid.cell_centers().sample(pv.read(volume).cell_data_to_point_data())
    for name, precision in PRECISION.items():
        grid.cell_data[name] = np.rint(flow[name] / precision) * np.float32(precision)
    writer = vtkXMLImageDataWriter()
    writer.SetInputData(grid)
    writer.SetFileName(str(target))
    writer.SetCompressorTypeToLZMA()
    writer.SetBlockSize(2**23)
    writer.EncodeAppendedDataOff()
    writer.Write()


def cut_farm(series: Path, folder: Path) -> None:
    """The last step, and the rotors."""
    last = ElementTree.parse(series).getroot()[0][-1]
    folder.mkdir(exist_ok=True)
    shutil.copyfile(series.parent / last.attrib["file"], folder / "hub.vtp")
    (folder / "layout.csv").write_text(FARM_LAYOUT, encoding="utf-8")


def main() -> None:
    if not os.environ.get("WAKE_CLUSTERS_DATA"):
        sys.exit("Set WAKE_CLUSTERS_DATA to the folder that holds dtu10mw and farm.")
    data = Path(os.environ["WAKE_CLUSTERS_DATA"])
    cut_series(data / "dtu10mw/plane/hub.pvd", SAMPLE / "plane")
    cut_volume(data / "dtu10mw/volume.vtu", SAMPLE / "volume.vti")
    cut_farm(data / "farm/plane/hub.pvd", SAMPLE / "farm")


if __name__ == "__main__":
    main()
