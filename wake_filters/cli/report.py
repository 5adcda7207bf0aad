"""`wake-clusters report`."""

from __future__ import annotations

import argparse
from typing import Any

from . import options, outputs
from .console import console


def add_parser(subparsers: Any) -> None:
    summary = "write the paper's figures and the wake metrics as one HTML page"
    parser = options.add_command(subparsers, "report", _run, summary, ".html")
    options.add_overwrite(parser)
    options.add_training(parser)


def _run(arguments: argparse.Namespace) -> None:
    from ..report.page import write_report
    from ..report.study import study
    from .readers import open_series

    series = open_series(*arguments.input, time_step=arguments.time_step)
    training = series.nearest(arguments.training_times)
    settings = options.given(arguments, options.ROTOR, options.ARRAYS, options.CLUSTERING)
    first, *others = arguments.input
    title = first.name + (f" and {len(others)} more" if others else "")
    drafts = outputs.file_with_folder(arguments, ".html", ".tables", series.files)
    with drafts as (page, folder), console(arguments.quiet, "Measuring") as progress:
        found = study(series, training, settings, progress(len(series)).update)
        write_report(found, title, page, folder)
    if not arguments.quiet:
        print(f"Wrote {arguments.output}")
