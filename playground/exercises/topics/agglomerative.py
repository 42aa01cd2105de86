"""A dendrogram of five points, by single, complete or average linkage."""

import numpy as np

from playground.exercises.exercise import Exercise, Numbers, Selection, Topic
from playground.exercises.tables import distinct_points, letters, points_table, unscaled_scene
from playground.textbook.arrays import Array
from playground.textbook.clustering import agglomerative as textbook
from playground.textbook.clustering.dendrogram import Merged
from playground.textbook.clustering.distances import euclidean, manhattan

SIZE = 5
MEASURES = {"single": "smallest", "complete": "largest", "average": "mean"}
START, FIRST_MERGE, LAST_MERGE, CUT = 0, 1, SIZE - 1, SIZE  # the steps


def merges_of(X: Array, linkage: str) -> list[Merged]:
    events = textbook.agglomerative(X, getattr(textbook, linkage), 0, manhattan)
    return [event for event in events if isinstance(event, Merged)]


def has_tie(X: Array, linkage: str) -> bool:
    """Whether two pairs are ever equally close, and closest."""
    events = textbook.agglomerative(X, getattr(textbook, linkage), 0, manhattan)
    started = next(events)
    assert isinstance(started, textbook.Started)
    table = started.distances
    for _ in range(SIZE - 1):
        left = np.flatnonzero(np.isfinite(table).any(axis=0))  # a merged cluster's column is infinite
        among = table[np.ix_(left, left)]
        if np.isclose(among, among.min()).sum() > 2:
            return True
        next(events)
    return False


def draw(rng: np.random.Generator) -> Exercise | None:
    X, linkage = distinct_points(rng, SIZE), str(rng.choice(list(MEASURES)))
    if has_tie(X, linkage):
        return None
    heights = {name: [merge.height for merge in merges_of(X, name)[1:]] for name in MEASURES}
    if any(np.allclose(heights[name], heights[linkage], atol=0.1) for name in MEASURES if name != linkage):
        return None

    names, merges = letters(SIZE), merges_of(X, linkage)
    clusters = [[name] for name in names]
    for merge in merges:
        clusters.append(sorted(clusters[merge.left] + clusters[merge.right]))
    with_a, without_a = clusters[merges[-1].left], clusters[merges[-1].right]
    questions = [
        Numbers(
            name="distances",
            text="What is the distance from A to each of the other points?",
            answer=manhattan(X[:1], X[1:])[0],
            columns=names[1:],
            hint="Add the size of the difference in x1 to the size of the difference in x2.",
            slips={
                "Those are the Euclidean distances. This exercise uses Manhattan distance.": euclidean(X[:1], X[1:])[0]
            },
            step=START,
            given={"row": names[0]},
        ),
        Selection(
            name="first",
            text="Which two points merge first?",
            answer=clusters[SIZE],
            options=names,
            hint="Write out the distance matrix, and find its smallest entry off the diagonal.",
            step=FIRST_MERGE,
        ),
        Numbers(
            name="heights",
            text="At what height does each later merge happen? Round to two decimals where you must.",
            answer=heights[linkage],
            columns=[f"merge {number}" for number in range(2, SIZE)],
            hint="After each merge, work out the new cluster's distance to each of the others. "
            "The smallest entry of the new matrix is the next height.",
            slips={
                f"Those are the heights by {name} linkage, which takes the {MEASURES[name]} distance.": heights[name]
                for name in MEASURES
                if name != linkage
            },
            step=LAST_MERGE,
        ),
        Selection(
            name="cluster",
            text="Cut the dendrogram into two clusters. Which points are in the one that holds A, counting A itself?",
            answer=with_a,
            options=names,
            hint="Undo the last merge.",
            slips={"That is the other cluster.": without_a},
            step=CUT,
            given_away_at=LAST_MERGE - 1,
            given={"row": names[0]},
        ),
    ]
    text = (
        f"Cluster these points bottom-up, with Manhattan distance and {linkage} linkage: the distance between two "
        f"clusters is the {MEASURES[linkage]} of the distances from a point of one to a point of the other."
    )
    parameters = {"linkage": linkage, "metric": "manhattan", "n_clusters": 2}
    return Exercise(text, unscaled_scene(points_table(X), "agglomerative", parameters), questions)


AGGLOMERATIVE = Topic("agglomerative", "Agglomerative clustering", draw)
