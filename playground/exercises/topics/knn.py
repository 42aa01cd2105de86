"""Classifying one point by its three nearest neighbours."""

from functools import partial

import numpy as np

from playground.exercises.exercise import Choice, Exercise, Numbers, Selection, Topic
from playground.exercises.tables import (
    ANSWERS,
    class_column,
    distinct_points,
    letters,
    named,
    points_table,
    unscaled_scene,
)
from playground.textbook.neighbours.distances import minkowski
from playground.textbook.neighbours.knn import Chosen, Measured, Voted, knn
from playground.wording import vector

SIZE, K = 6, 3
MEASURE, KEEP, VOTE = 1, 2, 3  # the steps
CLEAR_GAP = 0.1


def draw(rng: np.random.Generator) -> Exercise | None:
    points, y = distinct_points(rng, SIZE + 1), rng.permutation(SIZE) % 2
    X, query, euclidean = points[:SIZE], points[SIZE], rng.random() < 2 / 3
    measured, chosen, voted = knn(X, y, query, K, partial(minkowski, p=2 if euclidean else 1))
    assert isinstance(measured, Measured) and isinstance(chosen, Chosen) and isinstance(voted, Voted)
    distances = measured.distances
    if np.diff(np.sort(distances))[:K].min() < CLEAR_GAP or not voted.votes.all():
        return None

    *names, name = letters(SIZE + 1)
    metric, other = ("Euclidean", "Manhattan") if euclidean else ("Manhattan", "Euclidean")
    by_other = minkowski(X, query, 1 if euclidean else 2)
    slips = {f"Those are {other} distances. This exercise uses {metric} distance.": by_other}
    hint = "Add the differences in the two coordinates, each without its sign."
    if euclidean:
        slips["Those are the squared distances. Take their square roots."] = distances**2
        hint = "Square the difference in each coordinate, add the squares, and take the square root."
    nearest = np.isin(range(SIZE), chosen.rows)
    nearest_alone = {"That is the class of the nearest point alone. All three vote.": ANSWERS[y[chosen.rows[0]]]}
    questions = [
        Numbers(
            name="distances",
            text=f"What is the distance from {name} to each other point?{' Give two decimals.' * euclidean}",
            answer=distances,
            columns=names,
            hint=hint,
            slips=slips,
            step=MEASURE,
        ),
        Selection(
            name="neighbours",
            text=f"Which points are the {K} nearest neighbours of {name}?",
            answer=named(nearest),
            options=names,
            hint="Take the three smallest distances, whatever the points' classes.",
            slips={"Those are the farthest points.": named(~nearest)},
            step=KEEP,
        ),
        Choice(
            name="class",
            text=f"Which class does {name} get?",
            answer=ANSWERS[voted.winner],
            options=ANSWERS,
            hint="Each of the three neighbours has one vote for its own class.",
            slips=nearest_alone if y[chosen.rows[0]] != voted.winner else {},
            step=VOTE,
        ),
    ]
    text = (
        f"Point {name}, at {vector(query)}, has no class. Classify it by k-nearest neighbours, with k = {K}, "
        f"{metric} distance and one vote for each neighbour. Do not scale the features."
    )
    table = points_table(points, class_column(np.append(y, np.nan)))
    return Exercise(text, unscaled_scene(table, "knn", {"n_neighbors": K, "metric": metric.lower()}), questions)


KNN = Topic("knn", "k-nearest neighbours", draw, slips_must_show=True)
