import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of full-size simulations."""
    folder = os.environ.get("WAKE_CLUSTERS_DATA")
    if not folder:
        pytest.skip("set WAKE_CLUSTERS_DATA to the folder of full-size simulations")
    return Path(folder)
