"""Fetch into the folder argv[2] what the ParaView at argv[1] lacks, and any further arguments."""

import sys
from pathlib import Path

from wake_filters.cli.install import packages
from wake_filters.cli.install.locate import find_pvpython
from wake_filters.cli.install.probe import describe
from wake_filters.core.errors import WakeError

try:
    paraview = describe(find_pvpython(Path(sys.argv[1])))
    packages.fetch(packages.lacking(paraview) + sys.argv[3:], paraview, Path(sys.argv[2]))
except WakeError as error:
    sys.exit(str(error))
