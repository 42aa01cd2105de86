"""DBSCAN's core, border and noise points."""

import numpy as np

from playground.exercises.exercise import Exercise, Numbers, Selection, Topic
from playground.exercises.tables import distinct_points, letters, named, points_table, unscaled_scene
from playground.textbook.clustering.dbscan import NOISE, Finished, Visited, dbscan
from playground.textbook.clustering.distances import euclidean, manhattan

SIZE, EPS = 8, 2
METRICS = {"Euclidean": euclidean, "Manhattan": manhattan}
FIRST_VISIT = 1  # each of the textbook's events is a step, after the opening one


def draw(rng: np.random.Generator) -> Exercise | None:
    X, min_samples = distinct_points(rng, SIZE, high=6), int(rng.integers(3, 5))
    metric = str(rng.choice(list(METRICS)))
    eps = EPS + 0.5 * (metric == "Euclidean")  # or both metrics would give the same neighbours on a grid
    events = list(dbscan(X, eps, min_samples, 0, METRICS[metric]))
    visits = {step: event for step, event in enumerate(events, FIRST_VISIT) if isinstance(event, Visited)}
    counts = np.array([visit.n_neighbours for visit in sorted(visits.values(), key=lambda visit: visit.point)])
    finished = events[-1]
    assert isinstance(finished, Finished)
    core, noise = counts >= min_samples, finished.clusters == NOISE
    border = ~core & ~noise
    if core.sum() < 2 or not border.any() or not noise.any():
        return None

    names, last_visit = letters(SIZE), max(visits)
    uncounted = "A point is in its own neighbourhood, so count it too."
    beyond = counts > min_samples
    questions = [
        Numbers(
            name="neighbours",
            text="How many points are in the ε-neighbourhood of A?",
            answer=int(counts[0]),
            tolerance=0,
            hint="Work out the distance from A to every point, and count those that are no more than ε.",
            slips={uncounted: int(counts[0]) - 1},
            step=FIRST_VISIT,
            given_away_at=0,  # which draws its neighbourhood
            given={"row": names[0]},
        ),
        Selection(
            name="core",
            text="Which points are core points?",
            answer=named(core),
            options=names,
            hint="Count each point's ε-neighbourhood. A core point has at least MinPts in it.",
            slips={f"{uncounted} Exactly MinPts is enough.": named(beyond)} if beyond.any() else {},
            step=last_visit,
        ),
        Selection(
            name="border",
            text="Which points are border points?",
            answer=named(border),
            options=names,
            hint="A border point is not core itself, but is within ε of a core point.",
            slips={"Those are all that are not core. A border point must be within ε of a core point.": named(~core)},
            step=last_visit,
        ),
        Numbers(
            name="clusters",
            text="How many clusters does DBSCAN find?",
            answer=int(finished.clusters.max()) + 1,
            tolerance=0,
            hint="Core points within ε of each other are in one cluster. A border point does not join two clusters.",
            slips={"Noise is not a cluster.": int(finished.clusters.max()) + 2},
            step=len(events),
            given_away_at=last_visit,
        ),
    ]
    text = (
        f"Run DBSCAN on these points with {metric} distance, ε = {eps:g} and MinPts = {min_samples}. "
        "A point's ε-neighbourhood holds every point at a distance of ε or less, itself included."
    )
    parameters = {"eps": eps, "min_samples": min_samples, "metric": metric.lower()}
    return Exercise(text, unscaled_scene(points_table(X), "dbscan", parameters), questions, key_steps=[0])


DBSCAN = Topic("dbscan", "DBSCAN", draw)
