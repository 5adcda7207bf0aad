"""pytest as a script, for pvpython."""

import sys

import pytest

sys.exit(int(pytest.main(sys.argv[1:])))
