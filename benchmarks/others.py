"""The other filters, the other interfaces, and how the cost grows."""

from __future__ import annotations

import resource
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter

import wake_filters
from wake_filters.datasets.parts import Part

from . import meshes
from .baselines import Scripts
from .labelling import LARGE, saved_model, train
from .measuring import (
    first_step,
    later_step,
    ms,
    once,
    replay,
    seconds,
    step,
    temporary,
    times,
    typical,
)

ROOT = Path(__file__).resolve().parents[1]
HEADER = ("Job", "Time", "Beside", "Its time", "Ratio")
Rows = Iterator[list[str]]


def faster(job: str, own: float, other: str, theirs: float) -> list[str]:
    return [job, ms(own), other, ms(theirs), f"{times(theirs / own)} as fast"]


def longer(job: str, own: float, other: str, theirs: float) -> list[str]:
    return [job, ms(own), other, ms(theirs), f"{own / theirs:.2f}x as long"]


def filters(folder: Path) -> Rows:
    for size, count in (("16M", LARGE), ("1.6M", 1.6e6)):
        data = meshes.image(count)
        scripts = Scripts(data)
        scripts.prepare_metrics()
        with temporary(replay(data)) as source, temporary(saved_model(source, folder)()) as wake:
            step(wake, source)
            labelled = Part(wake.GetClientSideObject().GetOutputDataObject(0), on_cells=True)
            labels = labelled.arrays(["WakeCluster"])["WakeCluster"].copy()
            sizes = np.full(len(labels), np.prod(data.GetSpacing()))
            for name, plain in (
                ("WakeClusterStatistics", scripts.statistics),
                ("WakeMetrics", scripts.metrics),
            ):
                own = later_step(partial(getattr(simple, name), Input=wake), wake)
                yield faster(
                    f"{name}, {size}", own, "NumPy", seconds(partial(plain, labels, sizes))
                )
            own = later_step(partial(simple.WakeFeatures, Input=source), source)
            yield faster(
                f"WakeFeatures with gradients, {size}",
                own,
                "NumPy",
                seconds(partial(scripts.gradient_features, data)),
            )
        plane = meshes.plane(count)
        with temporary(replay(plane)) as source:
            own = later_step(partial(simple.WakeFeatures, Input=source), source)
            yield faster(
                f"WakeFeatures on a plane, {size}", own, "NumPy", seconds(Scripts(plane).features)
            )

    with temporary(replay(data)) as source:
        own = first_step(partial(train, source), source)
        peer = partial(
            simple.KMeans, Input=source, AttributeMode="Cell Data", VariablesofInterest=["U", "k"]
        )
        yield faster("Train, 1.6M", own, "ParaView's K Means", first_step(peer, source))
        own = first_step(partial(simple.WakeFeatureAnalysis, Input=source), source)
        yield longer(
            "WakeFeatureAnalysis, 1.6M", own, "one careful training", seconds(scripts.careful_train)
        )
        stack = [scripts.velocity] * 20
        own = first_step(partial(simple.WakeTurbulence, Input=source, EndTime=19), source)
        yield faster(
            "WakeTurbulence, 20 steps of 1.6M",
            own,
            "NumPy",
            seconds(lambda: np.var(stack, axis=0).sum(axis=1)),
        )
        with temporary(saved_model(source, folder)()) as wake:
            own = first_step(partial(simple.WakeRegionFrequency, Input=wake, EndTime=19), wake)
            alone = 20 * typical(lambda: step(wake, source))
            yield longer("WakeRegionFrequency, 20 steps of 1.6M", own, "labelling them", alone)

    volume = meshes.simulation()
    with temporary(replay(volume)) as source, temporary(saved_model(source, folder)()) as wake:
        own = first_step(partial(simple.WakeClusterStatistics, Input=wake), wake)
        theirs = once(lambda: meshes.run(vtkCellSizeFilter(), volume))
        yield faster(
            "WakeClusterStatistics, first step, 374k with polyhedra",
            own,
            "vtkCellSizeFilter",
            theirs,
        )


def interfaces(folder: Path) -> Rows:
    for size, count in (("16M", LARGE), ("109k", 109e3)):
        data = meshes.image(count)
        scripts = Scripts(data)
        field = wake_filters.Field(scripts.points.copy(), scripts.velocity, scripts.k)
        training, applying = seconds(scripts.careful_train), seconds(scripts.careful_apply)
        for name, given in (("dataset", data), ("arrays", field)):
            fit = partial(wake_filters.train, given, rotor_diameter=meshes.DIAMETER)
            yield faster(f"`train`, {name}, {size}", seconds(fit), "careful script", training)
            own = seconds(partial(wake_filters.apply, given, fit()))
            yield faster(f"`apply`, {name}, {size}", own, "careful script", applying)

    plane = str(meshes.data_folder() / "dtu10mw" / "plane" / "hub.pvd")
    reader = simple.OpenDataFile(plane)
    wake = simple.ApplyWakeClusters(Input=train(reader))

    def play(proxy: Any) -> None:
        for time in reader.TimestepValues:
            proxy.UpdatePipeline(time)

    # By turns, so that both meet the same state of the machine.
    turns = [[once(partial(play, proxy)) for proxy in (wake, reader)] for _ in range(6)]
    own, theirs = np.median(turns[1:], axis=0)
    yield longer("Playing 108 steps with Train and Apply", own, "reading them", theirs)

    command = shutil.which("wake-clusters") or str(ROOT / ".venv" / "bin" / "wake-clusters")
    model, python = folder / "cli.wakemodel", Path(command).with_name("python")
    subprocess.run([command, "train", plane, "-o", model], check=True, capture_output=True)
    copy = (
        f"import pyvista; r = pyvista.get_reader({plane!r})\n"
        "for n in range(r.number_time_points):\n"
        f" r.set_active_time_point(n); r.read()[0].save({str(folder / 'copy.vtp')!r})"
    )
    own, theirs = (
        seconds(partial(subprocess.run, words, check=True, capture_output=True))
        for words in (
            [command, "apply", plane, "-m", model, "-o", folder / "out.pvd"],
            [python, "-c", copy],
        )
    )
    yield longer("`wake-clusters apply`, 108 steps", own, "copying them with PyVista", theirs)

    load = f"""
from time import perf_counter
start = perf_counter()
from paraview.simple import *
ready = perf_counter()
LoadPlugin({str(ROOT / "plugin" / "WakeClusters.py")!r})
print(perf_counter() - ready, ready - start)
"""
    pvpython = shutil.which("pvpython") or sys.executable
    runs = [subprocess.check_output([pvpython, "-c", load]).split() for _ in range(5)]
    own, theirs = np.median(np.array(runs, float), axis=0)
    yield longer("Loading the plugin", own, "importing paraview.simple", theirs)


def growth(folder: Path) -> Rows:
    with (
        temporary(replay(meshes.image(109e3))) as source,
        temporary(saved_model(source, folder)()) as wake,
    ):
        held = []
        for _ in range(10):
            for _ in range(100):
                step(wake, source)
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            held.append(pages * resource.getpagesize() / 2**20)
        yield [
            "Memory after 1,000 steps",
            f"{held[-1]:.1f} MB",
            "after 100",
            f"{held[0]:.1f} MB",
            f"{held[-1] - held[0]:+.1f} MB",
        ]

    layout = folder / "farm.csv"
    hubs = np.array(list(product(range(10), range(10), [0]))) * meshes.FARM_PITCH
    np.savetxt(
        layout,
        np.column_stack([hubs, [meshes.DIAMETER] * 100]),
        delimiter=",",
        header="x,y,z,diameter",
        comments="",
    )
    with temporary(replay(meshes.farm(LARGE))) as source:
        many, one = (
            partial(simple.TrainWakeClusters, Input=source, LayoutFile=str(layout)),
            partial(train, source),
        )
        for job, measure in (("Train", first_step), ("Later step", later_step)):
            yield longer(
                f"{job}, 100 rotors, 16M", measure(many, source), "1 rotor", measure(one, source)
            )

    taken = []
    for count in (10 * LARGE, LARGE):
        with temporary(replay(meshes.image(count))) as source:
            apply = saved_model(source, folder)
            taken.append((first_step(partial(train, source), source), later_step(apply, source)))
    for job, large, usual in zip(("Train", "Apply, later step"), *taken):
        yield longer(f"{job}, 160M", large, "16M", usual)
