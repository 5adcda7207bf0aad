"""Finding a ParaView's programs, and editing its settings, on platforms that are not this one."""

import random
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

import pytest

from wake_filters.cli.install.locate import find_gui, find_pvpython
from wake_filters.cli.install.plugin_list import PluginList, settings_file

PLUGIN = Path("/data/paraview-0123abcd/plugin/WakeClusters.py")
THEIRS = (
    rb'Local%3A\opt\paraview="<?xml version=\"1.0\" ?>\n<Plugins>\n'
    rb'  <Plugin name=\"Mine\" filename=\"/caf\xe9/Mine.py\" auto_load=\"1\" />\n</Plugins>\n"'
)


@pytest.mark.parametrize(
    ("pvpython", "gui", "others"),
    [
        ("bin/pvpython", "bin/paraview-real", ["bin/paraview"]),
        ("bin/pvpython", "bin/paraview", []),
        ("Contents/bin/pvpython", "Contents/MacOS/paraview", []),
    ],
)
def test_any_part_of_a_paraview_leads_to_its_programs(tmp_path, pvpython, gui, others):
    programs = [tmp_path / name for name in (pvpython, gui, *others)]
    for program in programs:
        program.parent.mkdir(parents=True, exist_ok=True)
        program.touch()
    (tmp_path / "link").symlink_to(tmp_path / gui)

    for hint in (tmp_path, tmp_path / "link", programs[0].parent, *programs):
        assert find_pvpython(hint) == tmp_path / pvpython
    assert find_gui(tmp_path / pvpython) == tmp_path / gui


def test_only_paraview_5_has_its_version_in_the_name_of_its_settings():
    assert settings_file("5.13.2").name == "ParaView5.13.2.ini"
    assert settings_file("6.0.1").name == "ParaView.ini"


def test_a_windows_path_is_escaped_as_qt_does():
    gui = PureWindowsPath(r"C:\Program Files\Pära風 5.13\bin\paraview.exe")
    key = rb"Local%3AC%3A\Program%20Files\P%E4ra%U98A8%205.13\bin\paraview.exe="
    assert PluginList(gui, PLUGIN).added(b"").splitlines()[1].startswith(key)


def test_another_copy_of_the_plugin_gives_way_but_is_never_uninstalled():
    ours = PluginList(Path("/opt/paraview"), PLUGIN)
    checkout = PluginList(ours.gui, Path("/src/wake/plugin/WakeClusters.py"))
    settings = checkout.added(b"")
    assert not ours.loads_at_start(settings)
    assert ours.removed(settings) == settings
    assert ours.added(settings) == ours.added(b"")


@pytest.mark.parametrize("seed", range(40))
def test_removing_undoes_adding_for_any_path_and_settings(seed):
    rng = random.Random(seed)
    plugin = Path("/", "".join(rng.choices("a é風&<>\"'%\\;,=", k=6)), *PLUGIN.parts[2:])
    sections = [b"[General]\nsize=@Size(8 4)\n", b"[PluginsList]\n" + THEIRS + b"\n", b"[z]\na=1\n"]
    before = b"\n".join(section for section in sections if rng.random() < 0.6)
    before = before.replace(b"\n", rng.choice([b"\n", b"\r\n"]))
    plugins = PluginList(Path(rng.choice(["/opt/paraview", "/usr/bin/paraview"])), plugin)

    after = plugins.added(before)

    assert plugins.loads_at_start(after)
    assert plugins.added(after) == after
    assert plugins.removed(after) == before
    (line,) = [line for line in after.splitlines() if b"WakeClusters" in line]
    xml = ElementTree.fromstring(line.partition(b"=")[2][1:-1].decode("unicode_escape"))
    assert xml[-1].get("filename") == str(plugin)
