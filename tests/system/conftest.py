"""Run ParaView's programs as subprocesses, with a home of their own and a time limit."""

import os
import shutil
import signal
import socket
import subprocess
import textwrap
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Timer

import pytest

ROOT = Path(__file__).resolve().parents[2]
PLUGIN = ROOT / "plugin" / "WakeClusters.py"
CURE = ROOT / "wake_filters" / "cli" / "install" / "cure"
TIMEOUT = 120
SETTINGS_OF_THE_CALLER = (
    "XDG_",
    "PV_PLUGIN_",
    "PYTHONPATH",
    "PYTHONUSERBASE",
    "PYTHONNOUSERSITE",
    "WAKE_CLUSTERS_AUTOLOAD",
)


def stop(process):
    """End a process and its children. mpiexec needs the polite signal to end its ranks."""
    for request in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, request)
            process.wait(5)


class Programs:
    """The programs of one ParaView. `env` is the environment that they get; tests may edit it."""

    def __init__(self, folder, scratch, display):
        self.folder = folder
        self.scratch = scratch
        self.home = scratch / "home"
        self.home.mkdir()
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(SETTINGS_OF_THE_CALLER)}
        # scripts/check names the folder of the packages that this ParaView lacks.
        search = filter(None, [str(CURE), os.environ.get("WAKE_CLUSTERS_PARAVIEW_PACKAGES")])
        self.env.update(HOME=str(self.home), DISPLAY=display, PYTHONPATH=os.pathsep.join(search))

    @contextmanager
    def start(self, program, *args, ranks=None, cwd=ROOT, timeout=TIMEOUT):
        """Keep a program running for the block, or until `timeout`. Its stdout holds stderr too."""
        command = [self.folder / program, *args]
        if ranks:
            command = ["mpiexec", "--allow-run-as-root", "--oversubscribe", "-n", ranks, *command]
        with subprocess.Popen(
            [str(word) for word in command],
            cwd=cwd,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        ) as process:
            watchdog = Timer(timeout, stop, [process])
            watchdog.start()
            try:
                yield process
                assert watchdog.is_alive(), f"{program} took over {timeout} s"
            finally:
                watchdog.cancel()
                stop(process)

    def run(self, program, *args, check=True, **options):
        """Run a program to its end, and return its CompletedProcess."""
        with self.start(program, *args, **options) as process:
            output, _ = process.communicate()
            print(output)
        assert not check or process.returncode == 0, f"{program} exited with {process.returncode}"
        return subprocess.CompletedProcess(process.args, process.returncode, output)

    def script(self, source, *args, program="pvpython", **options):
        """Run Python source in pvpython, pvbatch or the GUI (`program="paraview"`)."""
        path = self.scratch / "script.py"
        path.write_text(textwrap.dedent(source), encoding="utf-8")
        words = [f"--script={path}", "--exit"] if program == "paraview" else [path]
        return self.run(program, *words, *args, **options)

    @contextmanager
    def server(self, **options):
        """Keep a pvserver running for the block, and give its port on localhost."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        with self.start("pvserver", f"--server-port={port}", **options) as process:
            assert any("Accepting connection" in line for line in process.stdout)
            yield port


@pytest.fixture(scope="session")
def display():
    """The name of a virtual screen."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        yield f":{int(xvfb.stdout.readline())}"
        xvfb.terminate()


@pytest.fixture(scope="session")
def paraview_folder():
    """The folder of the pvpython on PATH."""
    pvpython = shutil.which("pvpython")
    if pvpython is None:
        pytest.skip("there is no pvpython on PATH")
    return Path(pvpython).resolve().parent


@pytest.fixture
def paraview(paraview_folder, tmp_path, display):
    """That ParaView's programs, able to load Python plugins."""
    return Programs(paraview_folder, tmp_path, display)
