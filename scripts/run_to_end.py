"""Run the script argv[2], and write to the file argv[1] only if it succeeds.

pvpython and pvbatch can exit with 0 after a failure, so their status alone proves nothing.
"""

import runpy
import sys
from pathlib import Path

proof, sys.argv = Path(sys.argv[1]), sys.argv[2:]
sys.path[0] = str(Path(sys.argv[0]).resolve().parent)
try:
    runpy.run_path(sys.argv[0], run_name="__main__")
except SystemExit as stop:
    if stop.code:
        raise
proof.write_text("succeeded", encoding="utf-8")
