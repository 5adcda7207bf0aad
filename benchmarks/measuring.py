"""Timing, memory, pipelines that clean up after themselves, and Markdown tables."""

from __future__ import annotations

import gc
import time
import tracemalloc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from statistics import median
from typing import Any, Callable

from paraview import simple

from wake_filters.datasets.blocks import leaves, shallow_copy
from wake_filters.datasets.field_data import ERROR, stored_text

Work = Callable[[], object]
_times = count(1)


def once(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def typical(measure: Callable[[], float], budget: float = 1.5) -> float:
    """The median of up to 25 measurements, or of as many as fit the budget in seconds."""
    deadline, found = time.perf_counter() + budget, [measure()]
    while len(found) < 25 and (time.perf_counter() < deadline or (len(found) < 3 and found[0] < 2)):
        found.append(measure())
    return median(found)


def seconds(work: Work) -> float:
    return typical(lambda: once(work))


def peak_bytes(work: Work) -> int:
    """The most that NumPy and Python hold at one time during the work, which includes outputs."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def cells(data: Any) -> int:
    return sum(leaf.GetNumberOfCells() for leaf in leaves(data))


def replay(data: Any) -> Any:
    """A source that gives a new copy of the mesh and its arrays at each step, as readers do."""
    source, copy = simple.Replay(), shallow_copy(data)
    for original, leaf in zip(leaves(data), leaves(copy)):
        leaf.DeepCopy(original)
    source.GetClientSideObject().copies = [data, copy]
    source.GetClientSideObject().Modified()
    source.MarkModified(source)
    source.UpdatePipeline(0)
    return source


@contextmanager
def temporary(proxy: Any) -> Iterator[Any]:
    """Deleted afterwards, so that the next measurement finds nothing cached."""
    yield proxy
    # The caller's name for the proxy outlives this block, and would keep its caches alive.
    algorithm = proxy.GetClientSideObject()
    simple.Delete(proxy)
    vars(algorithm).clear()
    gc.collect()


def step(proxy: Any, upstream: Any) -> float:
    """The time that `proxy` takes for a new time step, once `upstream` has it ready."""
    moment = next(_times) % 1999
    upstream.UpdatePipeline(moment)
    taken = once(lambda: proxy.UpdatePipeline(moment))
    if failure := stored_text(proxy.GetClientSideObject().GetOutputDataObject(0), ERROR):
        raise RuntimeError(failure)
    return taken


def first_step(make: Callable[[], Any], upstream: Any) -> float:
    def measure() -> float:
        with temporary(make()) as proxy:
            return step(proxy, upstream)

    return typical(measure)


def later_step(make: Callable[[], Any], upstream: Any) -> float:
    with temporary(make()) as proxy:
        # The first few steps take fresh memory from the system, which later ones use again.
        for _ in range(4):
            step(proxy, upstream)
        return typical(lambda: step(proxy, upstream))


def ms(taken: float) -> str:
    return f"{float(f'{taken * 1000:.3g}'):g} ms"


def times(ratio: float) -> str:
    return f"{ratio:.1f}x" if ratio < 20 else f"{ratio:.0f}x"


def print_table(title: str, header: Sequence[str], rows: Iterator[Sequence[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
