"""The `wake-clusters` command."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence

from ..core.errors import WakeError
from ..core.version import __version__
from . import apply, report, train
from .install import commands as install

# Each has `add_parser(subparsers)`, whose parsers set `run`: a function of the parsed arguments
# that returns the exit status, or None for success.
COMMANDS = (train, apply, report, install)

FAILED = 1
INTERRUPTED = 130


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wake-clusters", description="Split a wind-turbine wake into its physical regions."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in COMMANDS:
        command.add_parser(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    arguments = build_parser().parse_args(argv)
    try:
        return arguments.run(arguments) or 0
    except (WakeError, OSError) as error:
        print("wake-clusters:", *str(error).splitlines(), file=sys.stderr)
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
