"""Writes a box of hexahedra as a decomposed OpenFOAM case."""

import numpy as np

from tests import wakes

# A hexahedron's two faces across each axis, as steps from its first corner. Normals point up.
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def write_case(folder, whole, slabs):
    """Each slab is an image with cell arrays, and becomes one processor's mesh at time 1."""
    control = "startTime 0;\nendTime 1;\ndeltaT 1;\nwriteControl timeStep;\nwriteInterval 1;"
    _write(folder / "system" / "controlDict", "dictionary", control)
    for number, slab in enumerate(slabs):
        home = folder / f"processor{number}"
        _write_mesh(home / "constant" / "polyMesh", slab)
        for name, kind in (("U", "Vector"), ("k", "Scalar"), ("id", "Scalar")):
            _write(
                home / "1" / name,
                f"vol{kind}Field",
                f"dimensions [0 0 0 0 0 0 0];\ninternalField nonuniform List<{kind.lower()}>\n"
                f"{_listed(wakes.get(slab, name))};\n"
                "boundaryField { sides { type zeroGradient; } }",
            )
    _write_mesh(folder / "constant" / "polyMesh", whole)
    (folder / "case.foam").touch()


def _write_mesh(folder, image):
    counts = np.array(image.GetDimensions())
    strides = np.cumprod(counts) // counts
    cells = np.arange(np.prod(counts - 1)).reshape(counts - 1, order="F")
    corners = np.indices(counts - 1).transpose(1, 2, 3, 0) @ strides
    inner, outer = [], []
    for axis in range(3):
        square = _SQUARE @ np.roll(strides, -axis)[1:]
        own, first = np.moveaxis(cells, axis, 0), np.moveaxis(corners, axis, 0)[..., None]
        upper = first + strides[axis] + square
        inner.append((upper[:-1], own[:-1], own[1:]))
        outer += [(upper[-1], own[-1]), (first[0] + square[::-1], own[0])]
    faces = np.concatenate([side[0].reshape(-1, 4) for side in inner + outer])
    owners = np.concatenate([side[1].ravel() for side in inner + outer])
    neighbours = np.concatenate([side[2].ravel() for side in inner])
    _write(folder / "points", "vectorField", _listed(wakes.positions(image, on_cells=False)))
    _write(folder / "faces", "faceList", _listed(faces, prefix="4"))
    _write(folder / "owner", "labelList", _listed(owners))
    _write(folder / "neighbour", "labelList", _listed(neighbours))
    patch = f"type patch; nFaces {len(faces) - len(neighbours)}; startFace {len(neighbours)};"
    _write(folder / "boundary", "polyBoundaryMesh", f"1 ( sides {{ {patch} }} )")


def _listed(values, prefix=""):
    rows = values.tolist()
    if values.ndim > 1:
        rows = [f"{prefix}({' '.join(map(str, row))})" for row in rows]
    return "\n".join([str(len(rows)), "(", *map(str, rows), ")"])


def _write(path, kind, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    header = f"FoamFile {{ version 2.0; format ascii; class {kind}; object {path.name}; }}"
    path.write_text(f"{header}\n{body}\n")
