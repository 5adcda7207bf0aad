"""Analytic wakes with known answers, as arrays and as every kind of VTK dataset."""

from dataclasses import dataclass

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import (
    vtkImageData,
    vtkMultiBlockDataSet,
    vtkPartitionedDataSet,
    vtkPartitionedDataSetCollection,
    vtkPolyData,
    vtkRectilinearGrid,
    vtkStructuredGrid,
)
from vtkmodules.vtkFiltersCore import vtkAppendFilter, vtkCellCenters
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter

DIAMETER = 100.0
SPEED = 10.0
VOLUME = ((-3, 10), (-2.25, 2.25), (-2.25, 2.25))
PLANE = ((-3, 10), (-2.5, 2.5), (0, 0))


def step(x, middle, length):
    return (1 + np.tanh((x - middle) / length)) / 2


@dataclass(frozen=True)
class Wake:
    """Rotors in a wind along +x. Each wake is calm to 2.5 D, breaks down, and then fades."""

    hubs: tuple = ((0.0, 0.0, 0.0),)
    diameter: float = DIAMETER
    speed: float = SPEED
    shear: float = 0.0
    """The exponent of the wind's growth with height over the ground."""
    ground: float = -1.0
    """In diameters from z = 0."""
    veer: float = 0.0
    """Degrees for each diameter of height."""
    swirl: float = 0.1
    slope: float = 0.0
    """Of the first wake's sideways drift."""
    meander: float = 0.0
    """The sideways amplitude in diameters, at a Strouhal number of 0.25."""
    gusts: float = 0.0
    gaussian: bool = False

    def centre(self, x, time=0.0):
        phase = 2 * np.pi * 0.25 * (time * self.speed / self.diameter - x / 4)
        return self.meander * step(x, 2, 0.7) * np.sin(phase)

    @staticmethod
    def sigma(x):
        return 0.33 + 0.02 * np.maximum(x, 0)

    @staticmethod
    def depth(x):
        return 0.5 * step(x, 0, 0.3) / (1 + (np.maximum(x, 0) / 6) ** 3)

    def __call__(self, points, time=0.0):
        """U (n, 3) and k (n,) at (n, 3) points."""
        x, y, z = (np.asarray(points, float) / self.diameter).T
        free = (np.maximum(z - self.ground, 0.01) / -self.ground) ** self.shear
        turn = np.radians(self.veer) * z
        velocity = np.column_stack([free * np.cos(turn), free * np.sin(turn), 0 * z])
        k = np.full(len(x), 0.002)
        for number, hub in enumerate(np.array(self.hubs).reshape(-1, 3) / self.diameter):
            a, c = x - hub[0], z - hub[2]
            drift = (number == 0) * self.slope * np.maximum(a, 0) / (1 + np.maximum(a, 0) / 8)
            b = y - hub[1] - drift - self.centre(a, time)
            r, sigma = np.hypot(b, c), self.sigma(a)
            shape = np.exp(-(r**2) / (2 * sigma**2))
            if not self.gaussian:
                shape += (step(-r, -0.5, 0.08) - shape) * (1 - step(a, 3, 1.5))
            velocity[:, 0] *= 1 - self.depth(a) * shape
            spin = self.swirl * step(a, 0, 0.1) * (1 - step(a, 3, 1.5)) * shape / 0.3
            velocity[:, 1:] += np.column_stack([-c, b]) * spin[:, None]
            ring = np.exp(-(((r - 0.45) / (0.15 + 0.04 * np.maximum(a, 0))) ** 2))
            growth = step(a, 3, 0.9) / (1 + (np.maximum(a, 0) / 9) ** 4)
            k += 0.022 * growth * np.maximum(ring, 0.75 * (r < 0.45))
        rng = np.random.default_rng(0)
        for _ in range(12 * bool(self.gusts)):
            wave = np.column_stack([x - time * self.speed / self.diameter, y, z]) @ rng.normal(
                0, 4, 3
            )
            velocity += self.gusts * np.outer(
                np.sin(wave + rng.uniform(0, 7)), rng.normal(0, 0.4, 3)
            )
        return velocity * self.speed, k * self.speed**2


def lattice(box=PLANE, per_diameter=10, diameter=DIAMETER):
    """(n, 3) points that fill a box given in diameters."""
    lines = [
        (np.arange(low * per_diameter, high * per_diameter) + 0.5) / per_diameter
        if high > low
        else [low]
        for low, high in box
    ]
    return np.stack(np.meshgrid(*lines, indexing="ij"), axis=-1).reshape(-1, 3) * diameter


def grid(box=PLANE, per_diameter=10, diameter=DIAMETER):
    """An image without arrays that fills a box given in diameters."""
    image = vtkImageData()
    image.SetDimensions(*(round((high - low) * per_diameter) + 1 for low, high in box))
    image.SetOrigin(*(low * diameter for low, _ in box))
    image.SetSpacing(*[diameter / per_diameter] * 3)
    return image


def run(algorithm, data):
    algorithm.AddInputDataObject(data)
    algorithm.Update()
    return algorithm.GetOutputDataObject(0)


def positions(dataset, on_cells=True):
    if not on_cells:
        return vtk_to_numpy(run(vtkAppendFilter(), dataset).GetPoints().GetData()).astype(float)
    return vtk_to_numpy(run(vtkCellCenters(), dataset).GetPoints().GetData()).astype(float)


def put(dataset, on_cells=True, **arrays):
    for name, values in arrays.items():
        array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
        array.SetName(name)
        (dataset.GetCellData() if on_cells else dataset.GetPointData()).AddArray(array)
    return dataset


def fill(dataset, wake=None, on_cells=True, dtype=np.float32, time=0.0):
    """Put a wake's U and k on a dataset."""
    velocity, k = (wake or Wake())(positions(dataset, on_cells), time)
    return put(dataset, on_cells, U=velocity.astype(dtype), k=k.astype(dtype))


def leaves(data):
    if not data.IsA("vtkCompositeDataSet"):
        return [data]
    place, found = data.NewIterator(), []
    place.InitTraversal()
    while not place.IsDoneWithTraversal():
        found.append(place.GetCurrentDataObject())
        place.GoToNextItem()
    return found


def get(data, name="WakeCluster"):
    """An array on cells or else points: a view, or a copy joined over blocks; None if absent."""
    found = [
        vtk_to_numpy(leaf.GetCellData().GetArray(name) or leaf.GetPointData().GetArray(name))
        for leaf in leaves(data)
        if leaf.GetCellData().HasArray(name) or leaf.GetPointData().HasArray(name)
    ]
    return np.concatenate(found) if len(found) > 1 else next(iter(found), None)


def as_points(points):
    result = vtkPoints()
    result.SetData(numpy_to_vtk(np.ascontiguousarray(points), deep=True))
    return result


def cloud(points):
    """Points with no cells."""
    result = vtkPolyData()
    result.SetPoints(as_points(points))
    return result


def rectilinear(image):
    result = vtkRectilinearGrid()
    result.SetExtent(image.GetExtent())
    setters = result.SetXCoordinates, result.SetYCoordinates, result.SetZCoordinates
    for axis, setter in enumerate(setters):
        low, high = image.GetBounds()[2 * axis : 2 * axis + 2]
        setter(numpy_to_vtk(np.linspace(low, high, image.GetDimensions()[axis]), deep=True))
    return result


def structured(image):
    result = vtkStructuredGrid()
    result.SetExtent(image.GetExtent())
    result.SetPoints(as_points(positions(image, on_cells=False)))
    return result


def unstructured(image):
    return run(vtkAppendFilter(), image)


def polydata(image):
    return run(vtkDataSetSurfaceFilter(), image)


def slabs(image, count=3):
    """The image cut across y into pieces that keep its numbering."""
    x0, x1, y0, y1, z0, z1 = image.GetExtent()
    cuts = np.linspace(y0, y1, count + 1).astype(int).tolist()
    pieces = [vtkImageData() for _ in range(count)]
    for piece, low, high in zip(pieces, cuts, cuts[1:]):
        piece.CopyStructure(image)
        piece.SetExtent(x0, x1, low, high, z0, z1)
    return pieces


def multiblock(blocks):
    result = vtkMultiBlockDataSet()
    for number, block in enumerate(blocks):
        result.SetBlock(number, block)
    return result


def partitioned(blocks):
    result = vtkPartitionedDataSet()
    for number, block in enumerate(blocks):
        result.SetPartition(number, block)
    return result


def collection(blocks):
    result = vtkPartitionedDataSetCollection()
    for number, block in enumerate(blocks):
        result.SetPartitionedDataSet(number, partitioned([block]))
    return result


def agreement(first, second):
    """The share of equal labels among the sites that either labelling calls wake."""
    wake = (first > 1) | (second > 1)
    return float(np.mean(first[wake] == second[wake]))


def core(points, hub=(0, 0, 0), diameter=DIAMETER):
    x, y, z = ((points - hub) / diameter).T
    return (x > 0.5) & (x < 1.5) & (np.hypot(y, z) > 0.15) & (np.hypot(y, z) < 0.35)


def undisturbed(points, hubs=((0, 0, 0),), diameter=DIAMETER):
    x, y, z = ((points[:, None] - np.array(hubs)) / diameter).T
    return (x < -1).all(axis=0) | (np.hypot(y, z) > 1.8).all(axis=0)
