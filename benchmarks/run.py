"""Prints the tables of docs/performance.md. Run it with `scripts/benchmark [PART ...]`."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from paraview import simple
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from benchmarks import labelling, others  # noqa: E402
from benchmarks.measuring import print_table  # noqa: E402


def main(chosen: list[str]) -> None:
    """`chosen` names parts, or cases of the first table; with none, everything runs."""
    for plugin in ("plugin/WakeClusters.py", "benchmarks/replay.py"):
        simple.LoadPlugin(str(ROOT / plugin), ns=vars(simple))
    vtkOutputWindow.SetInstance(vtkStringOutputWindow())
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    cases = [name for name in chosen if name in labelling.CASES]
    with tempfile.TemporaryDirectory() as scratch:
        if cases or not chosen or "labelling" in chosen:
            print_table("Train and Apply", labelling.HEADER, labelling.rows(Path(scratch), cases))
        for part in (others.filters, others.interfaces, others.growth):
            if not chosen or part.__name__ in chosen:
                print_table(part.__name__.capitalize(), others.HEADER, part(Path(scratch)))


if __name__ == "__main__":
    main(sys.argv[1:])
