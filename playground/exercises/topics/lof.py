"""The local outlier factor of one point among five."""

import numpy as np

from playground.exercises.exercise import Exercise, Numbers, Selection, Topic
from playground.exercises.tables import distinct_points, letters, points_table, unscaled_scene
from playground.textbook.anomalies.lof import lof
from playground.textbook.anomalies.neighbours import neighbour_table
from playground.textbook.clustering.distances import manhattan

SIZE, K = 5, 2
NEIGHBOURS, DENSITY, FACTOR = 0, 1, 2  # the steps for the point of largest k-distance, which the run takes first
ROUNDING = 0.005


def draw(rng: np.random.Generator) -> Exercise | None:
    X = distinct_points(rng, SIZE, high=5)
    distances, neighbours = neighbour_table(X, K + 1, 0, manhattan)
    if (distances[:, K] == distances[:, K - 1]).any():  # books differ on a tie for the last neighbour
        return None
    distances, neighbours = distances[:, :K], neighbours[:, :K]
    factors, densities = lof(distances, neighbours)
    point = int(distances[:, -1].argmax())
    factor, density, theirs = factors[point], densities[point], neighbours[point]
    plain = 1 / distances.mean(axis=1)
    tolerance = round(ROUNDING * (2 + (1 + factor) / (density - ROUNDING)), 2)  # if each lrd has two decimals
    without_reach = plain[theirs].mean() / plain[point]
    if min(abs(factor - 1), abs(factor - without_reach)) < 2 * tolerance:
        return None

    names = letters(SIZE)
    name = names[point]
    questions = [
        Selection(
            name="neighbours",
            text=f"Which points are the {K} nearest neighbours of {name}?",
            answer=[names[row] for row in np.sort(theirs)],
            options=names,
            hint="Add the sizes of the differences in x1 and x2, and take the smallest sums.",
            slips={"A point is not its own neighbour.": sorted([name, names[theirs[0]]])},
            step=NEIGHBOURS,
            given={"row": name},
        ),
        Numbers(
            name="k-distances",
            text="What is each point's k-distance?",
            answer=distances[:, -1],
            columns=names,
            hint="It is the distance to the further of the point's two nearest neighbours.",
            slips={"Those are the distances to the nearest neighbour, not to the second.": distances[:, 0]},
            step=DENSITY,
        ),
        Numbers(
            name="lrd",
            text=f"What is the local reachability density of {name}? Give a fraction or three decimals.",
            answer=density,
            tolerance=0.0051,
            hint="For each neighbour take the larger of its distance and its own k-distance. Divide k by their sum.",
            slips={
                "That is the mean reachability distance. The density is 1 over it.": 1 / density,
                "That is 1 over the sum of the reachability distances, not over their mean.": density / K,
            },
            step=DENSITY,
            given={"row": name},
        ),
        Numbers(
            name="lof",
            text=f"What is the local outlier factor of {name}? Give two decimals.",
            answer=factor,
            tolerance=float(tolerance),
            hint="Work out the lrd of each of its neighbours in the same way. Divide their mean by its own lrd.",
            slips={
                "That is upside down: the neighbours' mean lrd goes on top.": 1 / factor,
                "That takes the sum of the neighbours' densities, not their mean.": K * factor,
                "That uses plain distances where reachability distances are needed.": without_reach,
            },
            step=FACTOR,
            given={"row": name},
        ),
    ]
    text = (
        f"Work out the local outlier factor of {name}, with k = {K} and Manhattan distance. A point is not its own "
        "neighbour. The reachability distance from p to o is max(d(p, o), k-distance(o)), and a point's local "
        "reachability density (lrd) is 1 over the mean of those from it to its neighbours."
    )
    parameters = {"n_neighbors": K, "metric": "manhattan", "contamination": 1 / SIZE}
    return Exercise(text, unscaled_scene(points_table(X), "lof", parameters), questions)


LOF = Topic("lof", "Local outlier factor", draw)
