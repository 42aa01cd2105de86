"""One iteration of k-means."""

from itertools import islice

import numpy as np

from playground.exercises.exercise import Exercise, Numbers, Selection, Topic
from playground.exercises.tables import distinct_points, letters, named, points_table, unscaled_scene
from playground.textbook.clustering.centres import squared_distances
from playground.textbook.clustering.kmeans import Assigned, Moved, kmeans
from playground.wording import vector

SIZE, K = 6, 2
ASSIGNMENT, MOVE = 1, 2  # the steps


def draw(rng: np.random.Generator) -> Exercise | None:
    points = distinct_points(rng, SIZE + K)
    X, start = points[:SIZE], points[SIZE:]
    squared = squared_distances(X, start, 0)
    assigned, moved = islice(kmeans(X, start), 2)
    assert isinstance(assigned, Assigned) and isinstance(moved, Moved)
    sizes = np.bincount(assigned.clusters, minlength=K)
    if (squared[:, 0] == squared[:, 1]).any() or sizes.min() < 2:
        return None

    names, sums = letters(SIZE), moved.centroids * sizes[:, None]
    manhattan = np.abs(X[:, None] - start).sum(axis=2)
    questions = [
        Numbers(
            name="distances",
            text="What is the distance from A to each centroid?",
            answer=np.sqrt(squared[0]),
            columns=("centroid 1", "centroid 2"),
            hint="Square the difference in each coordinate, add the squares, and take the square root.",
            slips={
                "Those are the squared distances. Take their square roots.": squared[0],
                "Those are the Manhattan distances. This exercise uses Euclidean distance.": manhattan[0],
            },
            step=ASSIGNMENT,
            given={"row": names[0]},
        ),
        Selection(
            name="cluster",
            text="Which points are assigned to centroid 1?",
            answer=named(assigned.clusters == 0),
            options=names,
            hint="Each point goes to its nearest centroid. Comparing the squared distances is enough.",
            slips={"Those are the points of centroid 2.": named(assigned.clusters == 1)},
            step=ASSIGNMENT,
        ),
        Numbers(
            name="centroids",
            text="Where are the centroids after one iteration?",
            answer=moved.centroids,
            rows=("centroid 1", "centroid 2"),
            columns=("x1", "x2"),
            hint="Each centroid moves to the mean of its points: average their x1, and then their x2.",
            slips={
                "Those are the sums. Divide each by the number of points in its cluster.": sums,
                "The old centroid is not a point, so leave it out of the mean.": (sums + start) / (sizes[:, None] + 1),
            },
            step=MOVE,
        ),
    ]
    text = (
        f"Run k-means on these points with k = {K} and Euclidean distance. "
        f"Centroid 1 starts at {vector(start[0])}, and centroid 2 at {vector(start[1])}."
    )
    parameters = {"n_clusters": K, "init": "manual", "centroids": start}
    return Exercise(text, unscaled_scene(points_table(X), "kmeans", parameters), questions)


KMEANS = Topic("kmeans", "k-means", draw)
