"""Trains the shipped reference model: `python -m validation.reference`."""

from __future__ import annotations

from dataclasses import replace

import wake_filters
from wake_filters.core.model_file import REFERENCE_FILE

from .cases import CASES
from .runs import series

_ABOUT = {"reference": True, "case": "LES of the DTU 10 MW rotor at 11.4 m/s, on the hub plane"}


def main() -> None:
    steps = series("dtu10mw")
    model = wake_filters.train(steps.nearest(steps.times[8::9]), **CASES["dtu10mw"].settings)
    model = replace(model, trained_on={**model.trained_on, **_ABOUT})
    wake_filters.save_model(model, REFERENCE_FILE)


if __name__ == "__main__":
    main()
