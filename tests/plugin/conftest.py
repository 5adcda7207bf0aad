"""These tests run inside pvpython, on the real pipeline."""

from pathlib import Path

import pytest

from tests.wakes import Wake, fill, grid, polydata

simple = pytest.importorskip("paraview.simple", reason="run these in pvpython: scripts/check")

PLUGIN = Path(__file__).resolve().parents[2] / "plugin" / "WakeClusters.py"


@pytest.fixture(scope="session")
def loaded():
    simple.LoadPlugin(str(PLUGIN), ns=vars(simple))


@pytest.fixture
def pv(loaded):
    """paraview.simple with the plugin's filters, and an empty pipeline."""
    yield simple
    for source in sorted(simple.GetSources().values(), key=lambda s: -s.GetGlobalID()):
        simple.Delete(source)


@pytest.fixture(autouse=True)
def said():
    """What reaches ParaView's output window. A test must take any error that it expects."""
    from vtkmodules.util.misc import calldata_type
    from vtkmodules.vtkCommonCore import VTK_STRING, vtkOutputWindow

    window, heard = vtkOutputWindow.GetInstance(), {"Error": [], "Warning": [], "Text": []}

    @calldata_type(VTK_STRING)
    def note(_, event, text):
        heard[event.removesuffix("Event")].append(text)

    observers = [window.AddObserver(f"{kind}Event", note) for kind in heard]
    yield heard
    for observer in observers:
        window.RemoveObserver(observer)
    assert not heard["Error"]


@pytest.fixture(scope="session")
def series_file(tmp_path_factory):
    """A meandering wake on a plane at times 10 to 50, after a uniform field with no k at 0."""
    from vtkmodules.vtkIOXML import vtkXMLPolyDataWriter

    folder, entries = tmp_path_factory.mktemp("series"), ""
    for time in range(0, 60, 10):
        wake = Wake(meander=0.2, gusts=0.03) if time else Wake(hubs=())
        step = fill(polydata(grid()), wake, time=time * 0.7)
        if not time:
            step.GetCellData().RemoveArray("k")
        writer = vtkXMLPolyDataWriter()
        writer.SetInputData(step)
        writer.SetFileName(str(folder / f"{time}.vtp"))
        writer.Write()
        entries += f'<DataSet timestep="{time}" file="{time}.vtp"/>'
    path = folder / "series.pvd"
    path.write_text(f'<VTKFile type="Collection"><Collection>{entries}</Collection></VTKFile>')
    return str(path)


@pytest.fixture
def series(pv, series_file):
    return pv.OpenDataFile(series_file)


@pytest.fixture
def train(pv, series):
    return pv.TrainWakeClusters(Input=series, RotorDiameter=100)
