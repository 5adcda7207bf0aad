"""Times one rank against two, and counts the bytes that they exchange. Prints Markdown.

    python benchmarks/ranks.py [--cells-per-diameter 32] [--ranks 1 2] [--mpiexec "mpiexec"]

It needs an MPI build of pvbatch on PATH. Each rank gets one thread.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Callable

ROOT = Path(__file__).resolve().parents[1]
_RESULT = "Result: "
_REPEATS = 5


def measure(per_diameter: int) -> None:
    """Runs on every rank, each with its own slab of an analytic wake."""
    sys.path.insert(0, str(ROOT))
    import sklearn.cluster  # noqa: F401  Its import is not part of training.

    import wake_filters
    from tests import wakes
    from wake_filters.datasets.mpi import world

    ranks = world()
    whole = wakes.grid(wakes.VOLUME, per_diameter)
    flow = wakes.fill(wakes.slabs(whole, ranks.size)[ranks.rank], wakes.Wake(gusts=0.02))
    figures: dict[str, list[float]] = {}

    def timed(name: str, work: Callable[[], Any], repeats: int = 1) -> Any:
        seconds = []
        for _ in range(repeats):
            ranks.gather(None)
            sent, received, start = ranks.bytes_sent, ranks.bytes_received, time.perf_counter()
            result = work()
            seconds.append(time.perf_counter() - start)
        own = [min(seconds), ranks.bytes_sent - sent, ranks.bytes_received - received]
        figures[name] = ranks.max(own).tolist()
        return result

    model = timed("Train", lambda: wake_filters.train(flow, rotor_diameter=wakes.DIAMETER))
    labelled = timed("Apply, first step", lambda: wake_filters.apply(flow, model))
    timed("Apply, later step", lambda: wake_filters.apply(flow, model), _REPEATS)
    timed("Statistics, later step", lambda: wake_filters.statistics(labelled), _REPEATS)
    timed("Metrics, later step", lambda: wake_filters.metrics(labelled), _REPEATS)
    timed("Train, Paper", lambda: wake_filters.train(flow, rotor_diameter=100, method="Paper"))
    if ranks.rank == 0:
        print(_RESULT + json.dumps([whole.GetNumberOfCells(), figures]))


def launch(mpiexec: str, ranks: int, per_diameter: int) -> tuple[int, dict[str, list[float]]]:
    command = [*shlex.split(mpiexec), "-n", str(ranks), "pvbatch", "--symmetric", __file__]
    output = subprocess.check_output(
        [*command, "--inside", f"--cells-per-diameter={per_diameter}"],
        env={**os.environ, "OMP_NUM_THREADS": "1", "WAKE_CLUSTERS_AUTOLOAD": "0"},
        text=True,
        timeout=900,
    )
    return json.loads(output.partition(_RESULT)[2].splitlines()[0])


def print_table(runs: dict[int, dict[str, list[float]]]) -> None:
    first, last = min(runs), max(runs)
    header = ["Work", *(f"{ranks} rank{'s' * (ranks > 1)} (ms)" for ranks in runs), "Speed-up"]
    rows = [[*header, "Sent (kB)", "Received (kB)"], ["---"] * (len(header) + 2)]
    for name, (seconds, *traffic) in runs[last].items():
        times = [f"{1000 * run[name][0]:,.0f}" for run in runs.values()]
        gain = f"{runs[first][name][0] / seconds:.1f}"
        rows.append([name, *times, gain, *(f"{count / 1000:,.0f}" for count in traffic)])
    for row in rows:
        print(f"| {' | '.join(row)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells-per-diameter", type=int, default=32)
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--mpiexec", default="mpiexec", help="the launcher, with its options")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.inside:
        measure(asked.cells_per_diameter)
        return
    runs = {ranks: launch(asked.mpiexec, ranks, asked.cells_per_diameter) for ranks in asked.ranks}
    most = max(runs)
    print(f"{runs[most][0]:,} cells. Bytes are those of the busiest of {most} ranks.\n")
    print_table({ranks: figures for ranks, (_, figures) in runs.items()})


if __name__ == "__main__":
    main()
