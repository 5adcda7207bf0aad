"""Work in cache-sized chunks, on the cores that this process may use."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Callable, TypeVar

import numpy as np

from .aliases import Array

TILE = 4096
CHUNK = 8 * TILE
# Past this, threads mostly wait for the interpreter's lock.
_MAX_THREADS = 8
# OpenBLAS starts threads of its own above this many multiplications, and they fight with ours.
_SERIAL_BLAS_WORK = 262_144
_RANKS_ON_NODE = ("OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "SLURM_STEP_TASKS_PER_NODE")

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def thread_count() -> int:
    """This process's share of the node: its affinity, its MPI neighbours and OMP_NUM_THREADS."""
    node = os.cpu_count() or 1
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else node
    neighbours = max(_leading_number(name) or 1 for name in _RANKS_ON_NODE)
    asked = _leading_number("OMP_NUM_THREADS") or _MAX_THREADS
    return max(1, min(allowed, node // neighbours, asked, _MAX_THREADS))


def _leading_number(variable: str) -> int:
    digits = os.environ.get(variable, "").replace("(", ",").partition(",")[0]
    return int(digits) if digits.isdecimal() else 0


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process: a forked child inherits no threads."""
    return ThreadPoolExecutor(_MAX_THREADS, f"wake-clusters-{process}")


def chunks(count: int, size: int = CHUNK) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def each(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """Do `work` on every item, in threads. NaN and overflow are the work's to handle."""
    results: dict[int, _Result] = {}
    waiting = iter(range(len(items)))

    def drain() -> None:
        with np.errstate(all="ignore"):
            for number in waiting:
                results[number] = work(items[number])

    helpers = min(thread_count(), len(items)) - 1 if len(items) > 1 else 0
    running = [_pool(os.getpid()).submit(drain) for _ in range(helpers)]
    drain()
    for future in running:
        future.result()
    return [results[number] for number in range(len(items))]


def product(matrix: Array, rows: Array) -> Array:
    """`matrix @ rows` for a small matrix and long rows, in pieces that BLAS keeps on one thread."""
    count = rows.shape[1]
    width = 1 << max(0, (_SERIAL_BLAS_WORK // matrix.size).bit_length() - 1)
    if count <= width:
        return matrix @ rows
    result = np.empty((len(matrix), count), np.result_type(matrix, rows))
    whole = count - count % width

    def pieces(array: Array) -> Array:
        return array[:, :whole].reshape(len(array), -1, width).swapaxes(0, 1)

    np.matmul(matrix, pieces(rows), out=pieces(result))
    if whole < count:
        np.matmul(matrix, rows[:, whole:], out=result[:, whole:])
    return result
