"""Install into real ParaViews, as a user with an empty home."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from .conftest import ROOT, Programs

# A wake behind a rotor 12 cells wide. Nothing here loads the plugin.
FLOW = """
    import json
    from paraview.simple import *

    grid = Wavelet(WholeExtent=[-30, 120, -30, 30, -30, 30])
    r = "sqrt(coordsY^2 + coordsZ^2) / 12"
    behind = "(1 + tanh(coordsX / 3)) / 2"
    deficit = f"0.6 * {behind} * exp(-abs(coordsX) / 100) * exp(-({r} / 0.55)^4)"
    mixing = f"{behind} * (1 + abs(coordsX) / 40) * exp(-(({r} - 0.5) / 0.25)^2)"
    flow = Calculator(Input=grid, ResultArrayName="U", Function=f"10 * (1 - {deficit}) * iHat")
    flow = Calculator(Input=flow, ResultArrayName="k", Function=f"0.1 + {mixing}")
"""
JOB = """
    wake = ApplyWakeClusters(Input=TrainWakeClusters(Input=flow, RotorDiameter=12))
    wake.UpdatePipeline()

    import numpy, sklearn, wake_filters

    answer = {module.__name__: module.__file__ for module in (numpy, sklearn, wake_filters)}
    answer["labels"] = wake.PointData["WakeCluster"].GetRange()
    with open("answer.json", "w") as file:
        json.dump(answer, file)
"""


class User(Programs):
    """Someone outside the checkout, whose ParaView has had no cure."""

    def __init__(self, folder, scratch, display):
        super().__init__(folder, scratch, display)
        self.home = self.home.rename(scratch / "Zoë's & home")
        self.env["HOME"] = str(self.home)
        del self.env["PYTHONPATH"]
        # pip keeps the real user's index and cache, and so writes nothing into this home.
        self.env.setdefault("PIP_CONFIG_FILE", str(Path.home() / ".config/pip/pip.conf"))
        self.env.setdefault("PIP_CACHE_DIR", str(Path.home() / ".cache/pip"))
        self.env["RUSTUP_HOME"] = str(scratch / "rustup")  # pip asks rustc for its version.
        self.env["PYTHONDONTWRITEBYTECODE"] = "1"
        self.source = ROOT

    def command(self, *words, status=0):
        start = f"import sys; sys.path.insert(0, {str(self.source)!r}); "
        start += "from wake_filters.cli.main import main; sys.exit(main())"
        which = [] if "--all" in words else ["--paraview", self.folder]
        done = subprocess.run(
            [sys.executable, "-c", start, *words, *which],
            cwd=self.scratch,
            env=self.env,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert len(done.stderr.splitlines()) == status, done.stderr
        return done.stdout + done.stderr

    def job(self, **options):
        answer = self.scratch / "answer.json"
        answer.unlink(missing_ok=True)
        self.script(FLOW + JOB, cwd=self.scratch, **options)
        result = json.loads(answer.read_text())
        assert result["labels"] == [1, 5]
        return result

    def break_package(self, name):
        """Put a package whose import fails in front of ParaView's own."""
        folder = self.scratch / "broken"
        folder.mkdir(exist_ok=True)
        (folder / f"{name}.py").write_text("raise ValueError('numpy.dtype size changed')")
        self.env["PYTHONPATH"] = str(folder)

    def files(self):
        return {path: path.read_bytes() for path in self.home.rglob("*") if path.is_file()}

    def owns(self, path):
        return self.home in Path(path).parents


@pytest.fixture
def user(paraview_folder, tmp_path, display):
    return User(paraview_folder, tmp_path, display)


def pip_install(requirement, target):
    command = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", target, requirement]
    subprocess.run(command, check=True, timeout=300)
    return target


def test_a_wheel_installs_into_every_program_and_replaces_a_broken_scikit_learn(user, tmp_path):
    build = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT]
    subprocess.run(build, check=True, timeout=300)
    user.source = pip_install(next(tmp_path.glob("*.whl")), tmp_path / "site-packages")
    user.break_package("sklearn")

    user.command("install")
    shutil.rmtree(user.source)

    for options in [{}, {"program": "pvbatch", "ranks": 2}, {"program": "paraview"}]:
        used = user.job(**options)
        assert user.owns(used["wake_filters"])
        assert user.owns(used["sklearn"])
        assert not user.owns(used["numpy"])
    fetched = [path.name for path in user.home.glob("**/packages/*/*")]
    assert not [name for name in fetched if name.startswith(("numpy", "vtk"))]


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this copy is not a git checkout")
def test_a_git_url_installs_and_uninstall_leaves_nothing(user, tmp_path):
    user.source = pip_install(f"git+{ROOT.as_uri()}", tmp_path / "site-packages")
    assert "not installed" in user.command("doctor", status=1)

    user.command("install")
    assert "FAULT" not in user.command("doctor")
    user.command("uninstall")
    assert user.files() == {}

    user.command("install")
    assert user.owns(user.job()["wake_filters"])
    user.command("uninstall", "--all")
    assert "nothing was removed" in user.command("uninstall")


def test_a_paraview_without_scikit_learn_gets_one_and_others_are_left_alone(user, display):
    folder = os.environ.get("WAKE_CLUSTERS_BARE_PARAVIEW")
    if not folder:
        pytest.skip("set WAKE_CLUSTERS_BARE_PARAVIEW to the bin folder of such a ParaView")
    other, user.folder = user.folder, Path(folder)

    assert "Fetching scikit-learn" in user.command("install")
    used = user.job()
    assert user.owns(used["sklearn"])
    assert not user.owns(used["numpy"])

    user.folder = other
    assert "not installed" in user.command("doctor", status=1)


def test_the_gui_keeps_the_users_other_plugin(user):
    other = user.scratch / "Other.xml"
    other.write_text(
        '<ServerManagerConfiguration><ProxyGroup name="sources">'
        '<SourceProxy name="OtherCone" class="vtkConeSource"/>'
        "</ProxyGroup></ServerManagerConfiguration>"
    )
    simple = "from paraview.simple import *\n"
    user.script(f"{simple}LoadPlugin({str(other)!r}, remote=False)", program="paraview")
    (settings,) = user.home.glob(".config/ParaView/*.ini")
    tick_auto_load = (rb"Other.xml\" auto_load=\"0", rb"Other.xml\" auto_load=\"1")
    settings.write_bytes(settings.read_bytes().replace(*tick_auto_load))
    before = user.files()

    user.command("install")
    user.command("uninstall")
    assert user.files() == before

    user.command("install")
    user.env["WAKE_CLUSTERS_AUTOLOAD"] = "0"  # So only the GUI's own list can load the plugin.
    both = user.script(f"{simple}print(OtherCone(), TrainWakeClusters)", program="paraview")
    assert "OtherCone object" in both.stdout

    # By now the GUI has rewritten the list in its own way.
    user.command("uninstall")
    assert b"WakeClusters.py" not in settings.read_bytes()
    assert tick_auto_load[1] in settings.read_bytes()


def test_a_failed_install_leaves_the_earlier_one_whole(user):
    user.command("install")
    before = user.files()
    (settings,) = user.home.glob(".config/ParaView/*.ini")

    # The last step fails, after the folder and the start-up file have been replaced.
    settings.write_bytes(before[settings].replace(b"</Plugins>", b""))
    damaged = user.files()
    assert "damaged" in user.command("install", status=1)
    assert user.files() == damaged
    settings.write_bytes(before[settings])

    user.break_package("yaml")
    user.env.update(PIP_NO_INDEX="1", PIP_FIND_LINKS=str(user.scratch), PIP_CONFIG_FILE=os.devnull)
    assert "pip could not fetch" in user.command("install", status=1)
    assert user.files() == before


def test_with_a_broken_scikit_learn_apply_works_and_train_gives_the_remedy(user):
    if "Fetching scikit-learn" in user.command("install"):
        pytest.skip("this ParaView has no scikit-learn of its own to break")
    save = 'SaveData("wake.wakemodel", proxy=TrainWakeClusters(Input=flow, RotorDiameter=12))'
    user.script(f"{FLOW}    {save}", cwd=user.scratch)
    user.break_package("sklearn")

    use = """
    wake = ApplyWakeClusters(Input=flow, ModelFile="wake.wakemodel")
    wake.UpdatePipeline()
    assert wake.PointData["WakeCluster"].GetRange() == (1, 5)
    TrainWakeClusters(Input=flow, RotorDiameter=12).UpdatePipeline()
    """
    output = user.script(FLOW + use, cwd=user.scratch).stdout
    assert "wake-clusters install" in output
    assert "Traceback" not in output


@pytest.mark.parametrize(("name", "cause"), [("absent", "does not exist"), ("", "no pvpython")])
def test_a_wrong_path_gets_one_line(user, name, cause):
    user.folder = user.home / name
    assert cause in user.command("install", status=1)
    assert user.files() == {}
