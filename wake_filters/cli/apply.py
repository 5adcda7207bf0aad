"""`wake-clusters apply`."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING, Any

from ..core.errors import ModelError, SettingError, WakeError
from . import options, outputs
from .console import console

if TYPE_CHECKING:
    from ..core.model import Model
    from .series import Series


def add_parser(subparsers: Any) -> None:
    summary = "label every time step with a model"
    parser = options.add_command(subparsers, "apply", _run, summary, ".pvd")
    options.add_overwrite(parser)
    parser.add_argument(
        "-m",
        "--model-file",
        metavar="FILE",
        help='a .wakemodel, or "reference" (default: the model in the input\'s field data)',
    )
    parser.add_argument(
        "--override-rotor",
        action="store_true",
        help="carry the model to the rotor below, measuring the inflow at the last step",
    )
    options.add_group(parser, "rotor (with --override-rotor or the reference model)", options.ROTOR)
    options.add_group(parser, "arrays (default: found by name)", options.ARRAYS)
    options.add_group(parser, "more output arrays", options.EXTRA_OUTPUTS)


def _run(arguments: argparse.Namespace) -> None:
    from ..api.clustering import apply
    from .readers import open_series
    from .writers import write_index, write_step

    series = open_series(*arguments.input, time_step=arguments.time_step)
    settings = options.given(arguments, options.ARRAYS, options.EXTRA_OUTPUTS)
    drafts = outputs.file_with_folder(arguments, ".pvd", ".steps", series.files)
    with drafts as (index, folder), console(arguments.quiet, "Labelling") as progress:
        model, files = _model(arguments, series), []
        bar = progress(len(series))
        for number, step in enumerate(series):
            try:
                labelled = apply(step, model, **settings)
            except WakeError as error:
                raise WakeError(f"At time {series.times[number]:g}: {error}") from None
            files.append(write_step(labelled, folder, f"step_{number:04d}"))
            bar.update()
        write_index(index, zip(series.times, files))
    if not arguments.quiet:
        print(f"Wrote {arguments.output}")


def _model(arguments: argparse.Namespace, series: Series) -> Model:
    from ..api.clustering import train
    from ..core.model_file import is_reference, load_model
    from ..datasets.field_data import stored_model

    model = load_model(arguments.model_file) if arguments.model_file else stored_model(series[-1])
    if model is None:
        raise ModelError(
            "The input carries no wake model. Give --model-file: a file from `wake-clusters "
            'train`, or "reference".'
        )
    if arguments.override_rotor or is_reference(model):
        settings = options.given(arguments, options.ROTOR, options.ARRAYS)
        return train(series.nearest(()), template=model, **settings)
    if rotor := options.given(arguments, options.ROTOR):
        raise SettingError(
            f"The model has its own rotor. Leave out {', '.join(map(options.flag, rotor))}, or add "
            "--override-rotor."
        )
    return model
