"""A solver on three ranks, of which the first holds no cells. Argument: a folder for results."""

import json
import sys

import numpy as np
from mpi4py import MPI

import wake_filters
from tests import wakes


def refuse(*_):
    raise AssertionError("Nothing may be pickled")


MPI.pickle.__init__(refuse, refuse)
world = MPI.COMM_WORLD
rank = world.Get_rank()
points = [np.zeros((0, 3)), *np.array_split(wakes.lattice(), 2)][rank]
velocity, k = wakes.Wake(gusts=0.02)(points)
labels = np.zeros(len(points), np.int32)
field = wake_filters.Field(points, velocity, k, communicator=world)
model = wake_filters.train(field, rotor_diameter=wakes.DIAMETER)
ranks = field.flow.mesh.ranks


class Unreadable:
    def __array__(self, *_, **__):
        raise MemoryError


def fault(work):
    try:
        work()
    except (wake_filters.WakeError, MemoryError) as error:
        return repr(error)


def out_of_step():
    with ranks.together():
        if rank == 1:
            ranks.sum(np.zeros(100))


faults = {
    "shape": fault(lambda: wake_filters.Field(points, velocity, k[rank == 2 :], None, world)),
    "out": fault(lambda: wake_filters.apply(field, model, out=labels[rank == 1 :])),
    "memory": fault(lambda: field.with_values(Unreadable() if rank == 2 else velocity, k)),
    "step": fault(out_of_step),
}
wake_filters.apply(field, model, out=labels)
row = np.arange(100.0).reshape(4, 25) * (rank - 0.5)
reduced = [reduce(row) for reduce in (ranks.sum, ranks.min, ranks.max)]
np.savez(f"{sys.argv[1]}/{rank}.npz", labels=labels, reduced=reduced, faults=json.dumps(faults))
