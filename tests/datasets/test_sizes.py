import itertools
import math

import numpy as np
import pytest
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList, vtkPoints
from vtkmodules.vtkFiltersCore import vtkAppendFilter
from vtkmodules.vtkIOGeometry import vtkOpenFOAMReader
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

from wake_filters.datasets import sizes as sizes_module
from wake_filters.datasets.cell_arrays import cell_lists, dimension
from wake_filters.datasets.hulls import hull_volumes
from wake_filters.datasets.sizes import cell_sizes, point_sizes

MAP_ORIGIN = np.array([581_850, 4_785_810, 1066])
SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]
TRIANGLE = [(0, 0), (1, 0), (0, 1)]
HOUSE = [(0, 0), (2, 0), (2, 1), (1, 2), (0, 1)]
HEXAGON = [(1, 0), (2, 0), (3, 1), (2, 2), (1, 2), (0, 1)]
# Concave, and its mean point lies outside it. The area is 7.
HORSESHOE = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
TETRA = np.vstack([np.zeros(3), np.eye(3)])
TETRA_EDGES = [(0, 1), (1, 2), (2, 0), (0, 3), (1, 3), (2, 3)]


def at_height(outline, z=0):
    return [(x, y, z) for x, y in outline]


def prism(outline):
    return at_height(outline) + at_height(outline, 1)


def prism_faces(n):
    walls = [[i, (i + 1) % n, (i + 1) % n + n, i + n] for i in range(n)]
    return [list(range(n))[::-1], list(range(n, 2 * n)), *walls]


def with_points(dataset, coordinates, dtype=np.float64):
    points = vtkPoints()
    points.SetData(numpy_to_vtk(np.array(coordinates, dtype=dtype).reshape(-1, 3), deep=True))
    dataset.SetPoints(points)
    return dataset


def id_list(ids):
    result = vtkIdList()
    for value in ids:
        result.InsertNextId(int(value))
    return result


def unstructured(coordinates, cells, dtype=np.float64):
    grid = with_points(model.vtkUnstructuredGrid(), coordinates, dtype)
    grid.Allocate()
    for cell_type, ids in cells:
        grid.InsertNextCell(cell_type, id_list(ids))
    return grid


def polyhedron(faces):
    stream = [len(faces), *(value for face in faces for value in (len(face), *face))]
    return model.VTK_POLYHEDRON, stream


def lattice(*lines):
    """Points as a (z, y, x, 3) array."""
    return np.stack(np.meshgrid(*lines[::-1], indexing="ij")[::-1], axis=-1).astype(float)


def structured(points, dtype=np.float64):
    grid = with_points(model.vtkStructuredGrid(), points, dtype)
    grid.SetDimensions(points.shape[2::-1])
    return grid


def as_unstructured(dataset):
    append = vtkAppendFilter()
    append.AddInputData(dataset)
    append.Update()
    return append.GetOutput()


def rotation(seed):
    return np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]


SHAPES = {
    "LINE": ([(0, 0, 0), (3, 4, 0)], 5),
    "POLY_LINE": (at_height(SQUARE), 3),
    "TRIANGLE": (at_height(TRIANGLE), 0.5),
    "TRIANGLE_STRIP": (at_height([(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)]), 1.5),
    "QUAD": (at_height([(0, 0), (4, 0), (1, 1), (0, 4)]), 4),
    "PIXEL": (lattice([0, 2], [0, 3], [0]).reshape(-1, 3), 6),
    "POLYGON": (at_height(HORSESHOE), 7),
    "TETRA": (TETRA, 1 / 6),
    "PYRAMID": ([*at_height(SQUARE), (5, 2, 3)], 1),
    "WEDGE": (prism(TRIANGLE), 0.5),
    "VOXEL": (lattice([0, 2], [0, 3], [0, 4]).reshape(-1, 3), 24),
    "HEXAHEDRON": (at_height(SQUARE) + at_height(2 * np.array(SQUARE), 3), 7),
    "PENTAGONAL_PRISM": (prism(HOUSE), 3),
    "HEXAGONAL_PRISM": (prism(HEXAGON), 4),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_turned_mirrored_and_in_map_coordinates(shape):
    corners, size = SHAPES[shape]
    corners = np.array(corners)
    cells = [(getattr(model, f"VTK_{shape}"), range(len(corners)))]
    for moved, dtype in [
        (corners @ rotation(1), np.float64),
        (-corners @ rotation(1), np.float64),
        (corners + MAP_ORIGIN, np.float32),
    ]:
        assert cell_sizes(unstructured(moved, cells, dtype)) == pytest.approx([size], rel=1e-12)


def test_quadratic_cells_among_others_and_lower_dimensions():
    points = np.vstack([TETRA, [TETRA[list(edge)].mean(axis=0) for edge in TETRA_EDGES]])
    cells = [
        (model.VTK_TRIANGLE, [0, 1, 2]),
        (model.VTK_TETRA, [0, 4, 6, 7]),
        (model.VTK_QUADRATIC_TETRA, range(10)),
        (model.VTK_EMPTY_CELL, []),
        (model.VTK_VERTEX, [3]),
    ]
    grid = unstructured(6 * points, cells)
    assert cell_sizes(grid) == pytest.approx([0, 4.5, 36, 0, 0])
    assert point_sizes(grid, cell_sizes(grid)).sum() == pytest.approx(40.5)
    assert grid.GetCellData().GetNumberOfArrays() == 0


def test_a_concave_polyhedron_under_any_winding():
    rng = np.random.default_rng(0)
    faces = prism_faces(len(HORSESHOE))
    cells = [(model.VTK_TETRA, [0, 1, 7, 8])]
    for flips in itertools.product([1, -1], repeat=len(faces)):
        cells.append(polyhedron([faces[i][:: flips[i]] for i in rng.permutation(len(faces))]))
    grid = unstructured(prism(HORSESHOE) + MAP_ORIGIN, cells, np.float32)
    assert cell_sizes(grid) == pytest.approx([1.5] + [7] * 1024, rel=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_warped_cells_tile_a_box_in_every_representation(seed, monkeypatch):
    monkeypatch.setattr(sizes_module, "_BLOCK_CELLS", 7)
    rng = np.random.default_rng(seed)
    points = lattice(range(6), range(5), range(4))
    points[1:-1, 1:-1, 1:-1] += rng.uniform(-0.3, 0.3, (2, 3, 4, 3))
    grid = structured(points @ rotation(seed))
    expected = cell_sizes(grid)
    assert expected.sum() == pytest.approx(60, rel=1e-12)
    assert expected.std() > 0.01

    hexahedra = cell_lists(as_unstructured(grid))[0][1].reshape(-1, 8).copy()
    mixed = unstructured(
        points,
        [
            polyhedron(ids[prism_faces(4),]) if rng.random() < 0.5 else (model.VTK_HEXAHEDRON, ids)
            for ids in hexahedra
        ],
    )
    assert cell_sizes(mixed) == pytest.approx(expected, rel=1e-12)
    assert point_sizes(mixed, expected) == pytest.approx(point_sizes(grid, expected))


def test_hulls_of_boxes_with_hanging_and_inner_points():
    rng = np.random.default_rng(0)
    nodes = lattice(*[[0, 0.5, 1]] * 3).reshape(-1, 3)
    is_corner = (nodes != 0.5).all(axis=1)
    maps = rng.normal(size=(200, 3, 3))
    clouds = [
        rng.permutation(np.vstack([nodes[is_corner], rng.choice(nodes, 9)])) @ m for m in maps
    ]
    assert hull_volumes(np.array(clouds).T) == pytest.approx(np.abs(np.linalg.det(maps)))


def test_hulls_of_an_icosahedron_and_of_flat_points():
    golden = (1 + math.sqrt(5)) / 2
    rectangle = [(0, a, b * golden) for a in (-1, 1) for b in (-1, 1)]
    solid = np.vstack([np.roll(rectangle, turn, axis=1) for turn in range(3)])
    volumes = hull_volumes(np.array([solid, solid * (1, 1, 0), 0 * solid]).T)
    assert volumes == pytest.approx([10 / 3 * (3 + math.sqrt(5)), 0, 0])


@pytest.mark.parametrize(
    ("counts", "size"), [((3, 4, 5), 30), ((3, 1, 5), 10), ((1, 4, 1), 3), ((1, 1, 1), 0)]
)
def test_oriented_and_flat_images(counts, size):
    image = model.vtkImageData()
    image.SetExtent([end for count in counts for end in (-2, count - 3)])
    image.SetSpacing(2, -3, 5)
    image.SetDirectionMatrix(rotation(0).ravel().tolist())
    sizes = cell_sizes(image)
    assert dimension(image) == sum(count > 1 for count in counts)
    assert sizes == pytest.approx([size] * image.GetNumberOfCells())
    assert point_sizes(image, sizes) == pytest.approx(point_sizes(as_unstructured(image), sizes))


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (([0, 1, 3], [9, 6, 1], [0, 7]), [21, 42, 35, 70]),
        (([4], [0, 1, 3], [0, 3, 8]), [3, 6, 5, 10]),
        (([4], [4], [0, 3, 8]), [3, 5]),
    ],
)
def test_rectilinear_and_structured_grids(lines, expected):
    grid = model.vtkRectilinearGrid()
    grid.SetDimensions([len(line) for line in lines])
    for axis, line in zip("XYZ", lines):
        getattr(grid, f"Set{axis}Coordinates")(numpy_to_vtk(np.float32(line), deep=True))
    assert cell_sizes(grid) == pytest.approx(expected)
    on_map = structured(lattice(*lines) + MAP_ORIGIN, np.float32)
    assert cell_sizes(on_map) == pytest.approx(expected, rel=1e-12)


def test_a_structured_grid_of_many_batches():
    lines = [np.arange(count) ** 2 for count in (30, 20, 12)]
    expected = np.einsum("i,j,k->kji", *map(np.diff, lines)).ravel()
    np.testing.assert_allclose(cell_sizes(structured(lattice(*lines))), expected)


def test_an_explicit_structured_grid():
    source = as_unstructured(structured(lattice([0, 1, 3], [0, 2], [0, 5])))
    grid = model.vtkExplicitStructuredGrid()
    grid.SetDimensions(3, 2, 2)
    grid.SetPoints(source.GetPoints())
    grid.SetCells(source.GetCells())
    assert cell_sizes(grid) == pytest.approx([10, 20])


def test_polydata_in_cell_order_with_a_zeroed_cell():
    surface = with_points(model.vtkPolyData(), at_height([*SQUARE, (3, 0), (9, 9)]))
    for kind, cells, highest, expected in [
        ("Verts", [[5]], 0, [0]),
        ("Lines", [[0, 4, 1]], 1, [0, 5]),
        ("Strips", [[0, 1, 3, 2]], 2, [0, 0, 1]),
        ("Polys", [[0, 4, 3], [0, 1, 2, 3]], 2, [0, 0, 1.5, 1, 1]),
    ]:
        array = model.vtkCellArray()
        for ids in cells:
            array.InsertNextCell(id_list(ids))
        getattr(surface, f"Set{kind}")(array)
        assert dimension(surface) == highest
        assert cell_sizes(surface) == pytest.approx(expected)
    assert [offsets.tolist() for offsets, _ in cell_lists(surface)] == [
        [0, 1],
        [0, 3],
        [0, 3, 7],
        [0, 4],
    ]
    shares = point_sizes(surface, np.array([0, 0, 1.5, 1, 0]))
    assert shares == pytest.approx([0.75, 0.25, 0.25, 0.75, 0.5, 0])


@pytest.mark.parametrize(
    "kind", ["ImageData", "RectilinearGrid", "StructuredGrid", "UnstructuredGrid", "PolyData"]
)
def test_empty_datasets(kind):
    dataset = getattr(model, f"vtk{kind}")()
    assert (dimension(dataset), cell_lists(dataset)) == (0, [])
    assert cell_sizes(dataset).shape == point_sizes(dataset, np.zeros(0)).shape == (0,)


def test_the_input_is_not_changed():
    grid = unstructured(prism(SQUARE) + MAP_ORIGIN, [polyhedron(prism_faces(4))])
    modified = grid.GetMTime()
    assert point_sizes(grid, cell_sizes(grid)) == pytest.approx([1 / 8] * 8)
    assert grid.GetMTime() == modified
    assert (vtk_to_numpy(grid.GetPoints().GetData()) == prism(SQUARE) + MAP_ORIGIN).all()


@pytest.mark.parametrize(
    "name", ["dtu10mw/volume.vtu", "farm/volume.vtu", "dtu10mw/openfoam/case.foam"]
)
def test_sizes_add_up_to_the_domain(data, name):
    is_foam = name.endswith(".foam")
    reader = vtkOpenFOAMReader() if is_foam else vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(data / name))
    reader.Update()
    grid = reader.GetOutput().GetBlock(0) if is_foam else reader.GetOutput()
    box = np.diff(np.reshape(grid.GetBounds(), (3, 2))).prod()
    sizes = cell_sizes(grid)
    assert sizes.min() > 0
    assert sizes.sum() == pytest.approx(box, rel=1e-6)
    assert point_sizes(grid, sizes).sum() == pytest.approx(box, rel=1e-6)
