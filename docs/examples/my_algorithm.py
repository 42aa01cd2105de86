"""Mean shift with one walker: keep moving to the mean of the points nearby."""

from dataclasses import dataclass

import numpy as np

from playground import Algorithm, Example, Step, Story, Task, marks, parameters, questions


@dataclass(frozen=True)
class Parameters:
    radius: float = parameters.number(1.0, "Radius", 0.1, 3)


def climb(data, settings, rng):
    here = data.X[rng.integers(len(data.X))]
    while True:
        near = np.flatnonzero(np.linalg.norm(data.X - here, axis=1) <= settings.radius)
        window = [marks.Circle(here, settings.radius, label="window"), marks.Rings(near, label="nearby")]
        yield Step(Story(f"The window holds {len(near)} points.", marks=window), line=1, metrics={"near": len(near)})
        mean = data.X[near].mean(axis=0)
        if np.allclose(mean, here):
            return "at a peak"
        arrow = marks.Segments(here, mean, arrows=True, role="focus")
        question = questions.WhereTo("Where will the window go?", mean)
        yield Step(Story("Move to their mean.", marks=[*window, arrow], question=question), line=2)
        here = mean


MEAN_SHIFT = Algorithm(
    id="mean-shift",
    title="Mean shift",
    task=Task.CLUSTER,
    parameters=Parameters,
    steps=climb,
    pseudocode=("find the points in the window", "move it to their mean"),
    metrics={"near": "points nearby"},
    works=Example("blobs", "Clumps with a dense middle."),
)
