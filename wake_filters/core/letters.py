"""Messages between ranks as bytes: JSON and raw arrays, so that nothing is ever unpickled."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from .aliases import Array

_ARRAY = "\0array"


def pack(letter: Any) -> Array:
    """The length of a JSON header, the header, and the bytes of the arrays that it lists."""
    blobs: list[bytes] = []

    def listed(array: Any) -> dict[str, Any]:
        blobs.append(array.tobytes())
        return {_ARRAY: array.dtype.str, "shape": array.shape}

    header = json.dumps(letter, default=listed, separators=(",", ":")).encode()
    return np.frombuffer(bytearray().join([len(header).to_bytes(8, "little"), header, *blobs]), "B")


def unpack_all(stream: Array) -> list[Any]:
    """The letters that were packed and joined into this stream."""
    position = 0

    def take(count: int, dtype: str = "B") -> Array:
        nonlocal position
        array = np.frombuffer(stream.data, dtype, count, position)
        position += array.nbytes
        return array

    def restored(entry: dict[str, Any]) -> Any:
        if _ARRAY not in entry:
            return entry
        return take(int(np.prod(entry["shape"])), entry[_ARRAY]).reshape(entry["shape"]).copy()

    letters = []
    while position < len(stream):
        header = take(int.from_bytes(take(8).tobytes(), "little"))
        letters.append(json.loads(header.tobytes(), object_hook=restored))
    return letters
