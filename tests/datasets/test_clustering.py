"""Train and Apply on every kind of dataset."""

import numpy as np
import pytest
from vtkmodules.vtkCommonDataModel import (
    vtkAMRBox,
    vtkDataSetAttributes,
    vtkOverlappingAMR,
    vtkPolyData,
    vtkTable,
    vtkUniformGrid,
)

import wake_filters
from tests import wakes
from tests.wakes import DIAMETER, PLANE, VOLUME, Wake, agreement, fill, get, grid, positions, put
from wake_filters import Field
from wake_filters.core.errors import DataError, ModelError
from wake_filters.core.geometry import Geometry
from wake_filters.datasets.centres import sites_of
from wake_filters.datasets.parts import Part

GUSTY = Wake(gusts=0.03)
PLAIN = {
    "image": lambda image: image,
    "rectilinear": wakes.rectilinear,
    "structured": wakes.structured,
    "unstructured": wakes.unstructured,
}
COMPOSITES = {
    "multiblock": wakes.multiblock,
    "nested": lambda blocks: wakes.multiblock([blocks[0], wakes.multiblock(blocks[1:])]),
    "partitioned": wakes.partitioned,
    "collection": wakes.collection,
}


def label(data, **settings):
    model = wake_filters.train(data, **{"rotor_diameter": DIAMETER, **settings})
    return wake_filters.apply(data, model)


def as_arrays(points):
    field = Field(points, *GUSTY(points))
    return label(field)["WakeCluster"]


@pytest.mark.parametrize("on_cells", [True, False], ids=["cells", "points"])
@pytest.mark.parametrize(("box", "dtype"), [(PLANE, np.float64), (VOLUME, np.float32)])
@pytest.mark.parametrize("kind", PLAIN)
def test_every_kind_of_mesh_is_labelled_like_plain_arrays(kind, box, dtype, on_cells):
    data = fill(PLAIN[kind](grid(box, 4)), GUSTY, on_cells, dtype)
    output = label(data)
    assert output.GetClassName() == data.GetClassName()
    assert (output.GetCellData() if on_cells else output.GetPointData()).HasArray("WakeCluster")
    assert agreement(get(output), as_arrays(positions(data, on_cells))) > 0.995
    assert get(data) is None
    assert data.GetFieldData().GetNumberOfArrays() == 0


@pytest.mark.parametrize("kind", COMPOSITES)
def test_blocks_share_one_model_and_the_input_is_left_alone(kind):
    blocks = [fill(wakes.polydata(slab), GUSTY) for slab in wakes.slabs(grid())]
    data = COMPOSITES[kind](blocks)
    output = label(data)
    assert (get(output) == as_arrays(np.concatenate([positions(b) for b in blocks]))).all()
    assert get(data) is None
    for holder in (output, *wakes.leaves(output)):
        assert holder.GetFieldData().HasArray("WakeClusterModel")


def test_a_large_image_gives_the_same_model_however_it_is_split():
    image = grid(VOLUME, 12)
    whole = wake_filters.train(fill(image, GUSTY), rotor_diameter=DIAMETER)
    pieces = wakes.multiblock([fill(slab, GUSTY) for slab in wakes.slabs(image, 5)][::-1])
    assert wake_filters.train(pieces, rotor_diameter=DIAMETER).centres == pytest.approx(
        whole.centres
    )


@pytest.mark.parametrize("on_cells", [True, False])
@pytest.mark.parametrize("kind", ["image", "structured", "unstructured"])
def test_sites_of_a_turned_grid_are_where_vtk_puts_them(kind, on_cells):
    image = grid(((-1, 2), (0, 1), (0.5, 1)), 4)
    image.SetExtent(3, 9, -2, 4, 1, 4)
    image.SetDirectionMatrix(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)
    data, origin = PLAIN[kind](image), np.array([5.0, 6, 7])
    sites, expected = sites_of(Part(data, on_cells), np.ones(3)), positions(data, on_cells) - origin
    assert pytest.approx(expected[5:50], abs=1e-3) == sites.offsets(slice(5, 50), origin).T
    assert pytest.approx(expected[[40, 3]], abs=1e-3) == sites.offsets(np.array([40, 3]), origin).T


def test_empty_blocks_patches_and_blocks_without_arrays_do_no_harm():
    volume = fill(grid(VOLUME, 5), GUSTY)
    wall = grid(((-3, 10), (-2, 2), (-0.3, -0.3)), 30)
    put(wall, U=np.zeros((wall.GetNumberOfCells(), 3)), k=np.full(wall.GetNumberOfCells(), 99.0))
    only_u = put(grid(per_diameter=1), U=np.ones((65, 3)))
    output = label(wakes.multiblock([vtkPolyData(), wall, None, volume, grid(), only_u]))
    assert (get(output.GetBlock(3)) == get(label(volume))).all()
    assert not any(get(output.GetBlock(n)).any() for n in (1, 4, 5))


def test_velocity_on_points_goes_with_k_on_cells():
    data = grid(per_diameter=16)
    put(data, on_cells=False, U=Wake()(positions(data, False))[0])
    put(data, k=Wake()(positions(data))[1])
    output = label(data)
    assert not output.GetCellData().HasArray("WakeCluster")
    assert agreement(get(output), get(label(fill(grid(per_diameter=16), on_cells=False)))) > 0.95


def test_ghost_and_blanked_cells_do_not_count():
    clean = fill(wakes.unstructured(grid()), GUSTY)
    data = fill(wakes.unstructured(grid()), GUSTY)
    x = positions(data)[:, 0]
    ghost, blanked = (x > 600) & (x < 700), x > 900
    get(data, "U")[ghost | blanked] *= -3
    flags = ghost * vtkDataSetAttributes.DUPLICATECELL + blanked * vtkDataSetAttributes.HIDDENCELL
    for each in (data, clean):
        put(each, vtkGhostType=flags.astype(np.uint8))
    output = label(data)
    assert (get(output)[~ghost] == get(label(clean))[~ghost]).all()
    assert not get(output)[blanked].any()
    assert wake_filters.statistics(output).clusters["count"].sum() == (~ghost & ~blanked).sum()


def overlapping_amr():
    amr, origin = vtkOverlappingAMR(), [-300.0, -200.0, -200.0]
    amr.Initialize([1, 1]) if hasattr(amr, "GetOverlappingAMRMetaData") else amr.Initialize(
        2, [1, 1]
    )
    amr.SetOrigin(origin)
    amr.SetGridDescription(8)
    for level, (low, high) in enumerate([((0, 0, 0), (51, 15, 15)), ((16, 8, 8), (63, 23, 23))]):
        spacing, block = [25 / 2**level] * 3, vtkUniformGrid()
        block.SetOrigin(*(origin + np.array(low) * spacing))
        block.SetSpacing(spacing)
        block.SetDimensions(*(np.subtract(high, low) + 2))
        amr.SetSpacing(level, spacing)
        amr.SetRefinementRatio(level, 2)
        amr.SetAMRBox(level, 0, vtkAMRBox(low, high))
        amr.SetDataSet(level, 0, fill(block))
    return amr


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_overlapping_amr_counts_once():
    amr = overlapping_amr()
    output = label(amr)
    assert wake_filters.statistics(output).clusters["size"].sum() == pytest.approx(1300 * 400 * 400)
    fine = wakes.leaves(output)[1]
    assert (get(fine)[wakes.core(positions(fine))] == 5).all()
    assert get(amr) is None
    assert get(amr, "vtkGhostType") is None


def test_geometry_is_worked_out_once_for_copies_of_a_mesh_and_again_when_it_moves(monkeypatch):
    built, build = [], Geometry.__init__
    monkeypatch.setattr(Geometry, "__init__", lambda *given: built.append(build(*given)))
    steps = [fill(wakes.unstructured(grid()), GUSTY, time=time) for time in range(3)]
    model = wake_filters.train(steps[0], rotor_diameter=DIAMETER)
    radial = [get(wake_filters.apply(step, model, output_components=True), "Ur") for step in steps]
    assert len(built) == 2, "one for the labels, one for the components"
    steps[2].GetPoints().SetPoint(3337, np.add(steps[2].GetPoints().GetPoint(3337), [0, 0, 9]))
    moved = get(wake_filters.apply(steps[2], model, output_components=True), "Ur")
    assert np.count_nonzero(np.abs(moved - radial[2]) > 1e-4) == 4


def test_the_model_in_the_field_data_serves_apply(model):
    first = wake_filters.apply(fill(grid()), model, compute_confidence=True)
    again = wake_filters.apply(first)
    assert (get(again) == get(first)).all()
    assert get(again, "WakeConfidence") is None
    with pytest.raises(ModelError, match="no model"):
        wake_filters.apply(fill(grid()))


def test_apply_takes_the_arrays_that_were_named_for_training():
    data = fill(grid())
    expected = get(label(data))
    put(data, wind=get(data, "U"), energy=get(data, "k"), U=np.ones((6500, 3)), k=np.ones(6500))
    assert (get(label(data, velocity_array="wind", tke_array="energy")) == expected).all()


def test_components_never_destroy_a_velocity_given_as_ux_uy_uz():
    data = grid()
    velocity, k = Wake()(positions(data) * [-1, -1, 1] + [700, 0, 0])
    velocity *= [-1, -1, 1]
    put(data, Ux=velocity[:, 0], Uy=velocity[:, 1], Uz=velocity[:, 2], k=k)
    model = wake_filters.train(data, rotor_center=(700, 0, 0))
    first = wake_filters.apply(data, model, output_components=True)
    assert get(first, "U") == pytest.approx(velocity)
    assert (get(wake_filters.apply(first)) == get(first)).all()


def test_a_subgrid_k_is_refused_by_a_model_of_total_k():
    data, subgrid = fill(grid()), fill(grid())
    resolved = 0.9 * get(data, "k")
    put(data, k=resolved / 9, UPrime2Mean=np.outer(resolved, [0.8, 0.6, 0.6, 0.1, 0, 0]))
    put(subgrid, k=resolved / 9)
    model = wake_filters.train(data, rotor_diameter=DIAMETER)
    assert agreement(get(wake_filters.apply(fill(grid()), model)), get(label(data))) > 0.99
    with pytest.raises(DataError, match="subgrid part alone"):
        wake_filters.apply(subgrid, model)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (vtkPolyData(), "empty"),
        (vtkTable(), "Table To Points"),
        (grid(), "VelocityArray"),
        ("a.vtu", "str"),
    ],
)
def test_other_input_is_refused_with_the_cause(data, cause):
    with pytest.raises(DataError, match=cause):
        wake_filters.train(data)


def test_pyvista_goes_in_and_comes_out(model):
    pyvista = pytest.importorskip("pyvista")
    image = pyvista.wrap(fill(grid()))
    assert isinstance(wake_filters.apply(image, model), pyvista.ImageData)
    assert wake_filters.apply(pyvista.MultiBlock([image]), model)[0]["WakeCluster"].max() == 5
