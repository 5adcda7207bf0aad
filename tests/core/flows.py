"""Short ways to train and label plain arrays."""

import wake_filters
from tests.wakes import DIAMETER
from wake_filters import Field


def labels(field, model):
    return wake_filters.apply(field, model)["WakeCluster"]


def trained(points, velocity, k, **settings):
    """The labels and the model of a flow that is trained on itself."""
    field = Field(points, velocity, k)
    model = wake_filters.train(field, **{"rotor_diameter": DIAMETER, **settings})
    return labels(field, model), model


def write_layout(folder, hubs, diameter=DIAMETER):
    path = folder / "layout.csv"
    path.write_text("x,y,z,diameter\n" + "".join(f"{x},{y},{z},{diameter}\n" for x, y, z in hubs))
    return path
