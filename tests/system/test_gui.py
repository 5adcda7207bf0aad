"""The real GUI, driven through its menus and panels by ParaView's own test player."""

import json
from xml.etree import ElementTree

import pytest

from .conftest import PLUGIN
from .screens import PLANE, REGIONS, findings, shows_the_regions, wake_shares

WINDOW = "pqClientMainWindow"
PANEL = f"{WINDOW}/propertiesDock/propertiesPanel"
FIELDS = f"{PANEL}/scrollArea/qt_scrollarea_viewport/scrollAreaWidgetContents/PropertiesFrame"
FIELDS += "/ProxyPanel"
VIEWPORT = f"{WINDOW}/centralwidget/MultiViewWidget/CoreWidget/qt_tabwidget_stackedwidget"
VIEWPORT += "/MultiViewWidget1/Container/Frame.0/CentralWidgetFrame/Viewport"


class User:
    """Collects what a user does, then has the GUI play it on the sample."""

    def __init__(self, paraview):
        self.paraview = paraview
        self.events = ElementTree.Element("pqevents")
        self.notes = paraview.scratch / "notes.jsonl"
        self.apply()

    def do(self, widget, command, arguments=""):
        ElementTree.SubElement(
            self.events, "pqevent", object=widget, command=command, arguments=str(arguments)
        )

    def menu(self, *path):
        for depth, entry in enumerate(path):
            self.do("/".join([WINDOW, "menubar", *path[:depth]]), "activate", entry)

    def add(self, wake_filter):
        self.menu("menuFilters", "Wake Clusters", wake_filter)

    def apply(self):
        self.do(f"{PANEL}/Accept", "activate")

    def python(self, line):
        self.do(f"{WINDOW}/pythonShellDock/pythonShell/consoleWidget", "executeCommand", line)

    def note(self, name, expression):
        self.python(
            f"import json; print(json.dumps([{name!r}, {expression}]), flush=True, "
            f"file=open({str(self.notes)!r}, 'a'))"
        )

    def expect(self, widget, **properties):
        for name, value in properties.items():
            ElementTree.SubElement(
                self.events, "pqcheck", object=widget, property=name, arguments=value
            )

    def screenshot(self, name):
        path = self.paraview.scratch / f"{name}.png"
        self.python(f"SaveScreenshot({str(path)!r}, ImageResolution=[900, 600])")
        return path

    def play(self, check=True):
        script = self.paraview.scratch / "events.xml"
        ElementTree.ElementTree(self.events).write(script)
        self.paraview.env["PV_PLUGIN_PATH"] = str(PLUGIN.parent)
        words = ["--dr", f"--data={PLANE}", f"--test-script={script}", "--exit"]
        run = self.paraview.run("paraview", *words, check=check)
        assert "Traceback" not in run.stdout
        return run

    def noted(self):
        return dict(map(json.loads, self.notes.read_text().splitlines()))


@pytest.fixture
def user(paraview):
    if not (paraview.folder / "paraview").exists():
        pytest.skip("this ParaView has no GUI")
    return User(paraview)


def test_from_the_menu_to_named_regions_a_model_and_a_trace(user, paraview):
    model = paraview.scratch / "saved.wakemodel"
    user.menu("menuTools", "actionToolsStartStopTrace")
    user.do("TraceOptionsDialog/widget/OKButton", "activate")
    user.add("TrainWakeClusters")
    user.do(f"{FIELDS}/RotorDiameter/DoubleLineEdit0", "set_string", 178.3)
    user.do(f"{FIELDS}/VelocityArray/ComboBox", "activated", "U")
    user.apply()
    user.expect(f"{WINDOW}/outputWidgetDock", visible="false")
    user.menu("menu_File", "actionFileSaveData")
    user.do(f"{WINDOW}/FileSaveDialog", "filesSelected", model)
    user.menu("menu_View", "Python Shell")
    user.note("trace", "__import__('paraview.smtrace').smtrace.get_current_trace_output()")
    user.python("train = GetActiveSource()")
    user.note("rotor", "[*train.RotorCenter, *train.RotorAxis, train.RotorDiameter]")
    user.note("legend", "GetColorTransferFunction('WakeCluster').Annotations[1::2]")
    picture = user.screenshot("trained")
    user.python("Render(); GetActiveView().CameraFocalPoint = [0, 0, 0]")
    user.python("GetActiveView().CameraPosition = [-2000, 0, 3000]; Render()")
    user.do(VIEWPORT, "mouseMove", "(0.5,0.5,0,0,0)")
    user.do(VIEWPORT, "mousePress", "(0.5,0.5,1,1,0)")
    user.do(VIEWPORT, "mouseMove", "(0.5,0.4,1,0,0)")
    user.do(VIEWPORT, "mouseRelease", "(0.5,0.4,1,0,0)")
    user.apply()
    user.note("dragged", "[*train.RotorCenter, *train.RotorAxis, train.RotorDiameter]")
    user.add("WakeMetrics")
    user.apply()
    user.note("views", "[view.GetXMLName() for view in GetViews()]")
    user.note("kept", "GetDisplayProperties(train, GetRenderViews()[0]).Visibility")
    user.play()

    noted = user.noted()
    assert shows_the_regions(picture)
    assert noted["legend"] == REGIONS
    assert noted["rotor"] == [0, 0, 0, 1, 0, 0, 178.3]
    assert abs(noted["dragged"][1]) > 100, "the handle was dragged sideways"
    assert noted["dragged"][3:] == [1, 0, 0, 178.3]
    assert noted["views"] == ["RenderView", "SpreadSheetView"]
    assert noted["kept"]
    saved = model.read_text()
    assert json.loads(saved)["arrays"]["velocity"] == "U"

    model.unlink()
    opening = "Show(PVDReader(registrationName='hub.pvd', FileName=PLANE))\n"
    found, _ = findings(paraview, f"{opening}{noted['trace']}\nfound['legend'] = legend()")
    assert found["legend"] == REGIONS
    assert model.read_text() == saved


def test_apply_needs_no_second_input_and_recovers_with_the_reference(user):
    user.add("ApplyWakeClusters")
    user.expect(f"{FIELDS}/RotorDiameter", visible="false")
    user.apply()
    user.expect(f"{WINDOW}/outputWidgetDock", visible="true")
    user.menu("menu_View", "Python Shell")
    failed = user.screenshot("failed")
    user.do(f"{FIELDS}/ModelFile/FileChooser/FileLineEdit", "set_string", "reference")
    user.expect(f"{FIELDS}/RotorDiameter", visible="true")
    user.apply()
    mended = user.screenshot("mended")

    assert user.play().stdout.count("carries no wake model") == 1
    assert not wake_shares(failed).any()
    assert shows_the_regions(mended)


def test_the_player_fails_on_a_filter_that_is_not_in_the_menu(user):
    user.add("UntrainWakeClusters")
    run = user.play(check=False)
    assert run.returncode != 0
    assert "UntrainWakeClusters" in run.stdout
