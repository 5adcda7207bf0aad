"""The manual's scripts run as they are printed, and its links lead somewhere."""

import csv
import re
import subprocess
import sys

import pytest

from tests.system.conftest import ROOT


def first_script(page):
    return re.search(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL).group(1)


@pytest.fixture
def checkout(tmp_path):
    """A folder to write in, from which the manual's relative paths hold."""
    for name in ("plugin", "examples"):
        (tmp_path / name).symlink_to(ROOT / name)
    return tmp_path


def test_the_readme_writes_a_near_wake_length(paraview, checkout):
    paraview.script(first_script("README.md"), cwd=checkout)
    (rotor,) = csv.DictReader((checkout / "metrics.csv").read_text().splitlines())
    assert 2 < float(rotor["near_wake_length"]) < 4


def test_the_filters_page_writes_a_table(paraview, checkout):
    paraview.script(first_script("docs/filters.md"), cwd=checkout)
    assert "near wake" in (checkout / "clusters.csv").read_text()


def test_the_python_page_prints_the_regions():
    command = [sys.executable, "-c", first_script("docs/python.md")]
    assert "near wake" in subprocess.check_output(command, cwd=ROOT, text=True)


def test_links_lead_to_files():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)
