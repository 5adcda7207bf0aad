"""Trains the shipped reference model: `python -m validation.reference`."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

import wake_filters
from wake_filters.core.model_file import REFERENCE_FILE

from .cases import CASES


def main() -> None:
    case = CASES["dtu10mw"]
    series = case.series(Path(os.environ["WAKE_CLUSTERS_DATA"]))
    model = wake_filters.train(series.nearest(series.times[8::9]), **case.settings)
    about = {"reference": True, "case": "LES of the DTU 10 MW rotor at 11.4 m/s, on the hub plane"}
    wake_filters.save_model(
        replace(model, trained_on={**model.trained_on, **about}), REFERENCE_FILE
    )


if __name__ == "__main__":
    main()
