"""`wake-clusters train`."""

from __future__ import annotations

import argparse
from typing import Any

from . import options, outputs
from .console import console


def add_parser(subparsers: Any) -> None:
    summary = "train a model on a simulation"
    options.add_training(options.add_command(subparsers, "train", _run, summary, ".wakemodel"))


def _run(arguments: argparse.Namespace) -> None:
    from ..api.clustering import train
    from ..core.model_file import save_model
    from .readers import open_series

    series = open_series(*arguments.input, time_step=arguments.time_step)
    steps = series.nearest(arguments.training_times)
    output = outputs.prepare(arguments, ".wakemodel")
    settings = options.given(arguments, options.ROTOR, options.ARRAYS, options.CLUSTERING)
    with console(arguments.quiet, "Training") as progress:
        model = train(steps.watched(progress(len(steps)).update), **settings)
    save_model(model, output)
    if not arguments.quiet:
        print(f"Wrote {output}: {', '.join(model.names)}")
