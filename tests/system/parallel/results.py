"""Reads back what the ranks have saved."""

from collections import defaultdict

import numpy as np


def gathered(folder):
    """Each output's arrays, joined over the ranks; a mesh's by `id`, with each site once."""
    shares = defaultdict(lambda: defaultdict(list))
    for path in sorted(folder.glob("*.npz")):
        output = shares[path.name.split(".")[0]]
        with np.load(path) as arrays:
            for name, values in arrays.items():
                output[name].append(values)
    return {name: _joined(arrays) for name, arrays in shares.items()}


def _joined(shares):
    arrays = {name: np.concatenate(parts) for name, parts in shares.items()}
    if "id" not in arrays:
        return arrays
    _, order = np.unique(arrays["id"], return_index=True)
    return {name: values[order] for name, values in arrays.items()}
