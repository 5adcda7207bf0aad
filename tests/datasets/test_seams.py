"""Points that several blocks hold count once."""

import numpy as np
import pytest
from vtkmodules.vtkFiltersCore import vtkAppendFilter

import wake_filters
from tests import wakes

VOLUME, PLANE, LINE = (
    ((0, 2), (-1, 1), (0, 1)),
    ((0, 2), (-1, 1), (0, 0)),
    ((0, 0), (0, 4), (0, 0)),
)


def labelled(block):
    count = block.GetNumberOfPoints()
    return wakes.put(block, False, U=np.ones((count, 3)), WakeCluster=np.ones(count, np.uint8))


def count(data):
    return wake_filters.statistics(data).clusters["count"].sum()


@pytest.mark.parametrize("box", [VOLUME, PLANE, LINE])
@pytest.mark.parametrize(
    "kind", [lambda image: image, wakes.rectilinear, wakes.structured, wakes.unstructured]
)
def test_blocks_count_as_the_whole_does(box, kind):
    whole = wakes.grid(box, 3)
    blocks = [labelled(kind(slab)) for slab in wakes.slabs(whole)]
    assert count(wakes.multiblock(blocks)) == whole.GetNumberOfPoints()


@pytest.mark.parametrize("box", [VOLUME, PLANE])
def test_pieces_that_were_appended_unmerged(box, monkeypatch):
    monkeypatch.setattr("wake_filters.datasets.seams._KEYS_AT_A_TIME", 10)
    whole, append = wakes.grid(box, 4), vtkAppendFilter()
    for slab in wakes.slabs(whole):
        append.AddInputData(labelled(slab))
    append.Update()
    assert append.GetOutput().GetNumberOfPoints() > whole.GetNumberOfPoints()
    assert count(append.GetOutput()) == whole.GetNumberOfPoints()


@pytest.mark.parametrize("kind", [lambda image: image, wakes.unstructured])
def test_ghost_cells_whose_points_are_not_flagged(kind):
    whole, blocks = wakes.grid(VOLUME, 5), []
    for slab, (low, high), side in zip(wakes.slabs(whole, 2), [(0, 7), (3, 10)], (1, -1)):
        slab.SetExtent(0, 10, low, high, 0, 5)
        ghosts = (side * wakes.positions(slab)[:, 1] > 0).astype(np.uint8)
        blocks.append(wakes.put(labelled(kind(slab)), vtkGhostType=ghosts))
    assert count(wakes.multiblock(blocks)) == whole.GetNumberOfPoints()
