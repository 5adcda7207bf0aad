"""Writes docs/validation.md and its picture: `python -m validation`."""

from __future__ import annotations

import logging
import os
import sys
from pathlib import Path

import matplotlib.style

from wake_filters.report.plots.maps import side_by_side
from wake_filters.report.plots.style import STYLE
from wake_filters.report.snapshots import Camera

from . import claims, methods, real_cases, runs, steadiness, transfer, wake_metrics

DOCS = Path(__file__).resolve().parents[1] / "docs"
SECTIONS = (claims, methods, steadiness, real_cases, transfer, wake_metrics)
INTRODUCTION = f"""# Validation

The claims of Tieghi et al. (2025, doi 10.1002/we.70030) and this project's goals, beside what we
measure. Bold marks what does not hold, before rounding. One command writes this page:

```sh
{runs.DATA}=/path/to/simulations python -m validation
```

| Case | What |
| --- | --- |
| dtu10mw | Our LES of the paper's rotor: 108 steps of the hub plane, and the last as a volume. It has some 40 times fewer cells than the paper's, so it shows its regions, not its exact numbers. |
| farm | Our LES of three such rotors in shear: 1 is yawed by 20°, 2 stands in its wake, 3 is free. "farm" uses the layout; "farm rotor 3" has that rotor alone typed in. |
| hill | Steady RANS of OpenFOAM's turbineSiting tutorial: two 11 m discs on terrain. |
| ellipsys | Steady RANS of an 80 m disc with two turbulence models (Baungaard et al. 2022). |

The simulations are not shipped; `validation/cases.py` lists their files and rotors. They are also
the ones that the method was developed on, so none is an unseen test.

- Agreement: the share of equal labels among the cells that either labelling calls wake.
- Undisturbed: over 1 D upstream of all rotors, or over 1.8 D to the side of all.
- Core: 0.5 to 1.5 D behind a rotor, 0.15 to 0.35 D from its axis."""  # noqa: E501


def draw_methods(path: Path) -> None:
    camera, snapshots = Camera(), {}
    for method in ("Paper", "Robust"):
        last = runs.labelled("dtu10mw", method=method)[-1]
        snapshots[method] = camera.take(last, 0, runs.train("dtu10mw", method=method), ())
    with matplotlib.style.context(STYLE):
        side_by_side(snapshots).savefig(path, dpi=80)


def main() -> None:
    if not os.environ.get(runs.DATA):
        sys.exit(f"Set {runs.DATA} to the folder of full-size simulations.")
    logging.getLogger("wake_filters").setLevel(logging.ERROR)
    parts = [INTRODUCTION, *(module.section().strip() for module in SECTIONS)]
    draw_methods(DOCS / "images" / "methods.png")
    (DOCS / "validation.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
