"""PCA of five points on a plane, whose characteristic equation has rational roots."""

import numpy as np

from playground.algorithms.reduction.pca import STAGE, Line
from playground.engine.timeline.run import Run
from playground.exercises.exercise import Exercise, Numbers, Topic
from playground.exercises.tables import letters, points_table, unscaled_scene
from playground.textbook.arrays import Array
from playground.textbook.reduction.pca import CovarianceFound, Kept, pca, project

SIZE, CANDIDATES = 5, 500
CENTRING, COVARIANCE = 0, 1  # the steps


def neat_points(rng: np.random.Generator) -> Array | None:
    """With whole means, a slanted axis that is not at 45°, and a discriminant that is a square."""
    offsets = rng.integers(-3, 4, (CANDIDATES, SIZE, 2))
    offsets[:, -1] -= offsets.sum(axis=1)
    (a, b), (_, c) = (offsets.mT @ offsets).transpose(1, 2, 0)
    rational = np.sqrt((a - c) ** 2 + 4 * b**2) % 1 == 0
    neat = rational & (b != 0) & (a != c) & (a * c > b**2) & (np.abs(offsets).max(axis=(1, 2)) <= 4)
    X = offsets[neat.argmax()] + rng.integers(4, 7, 2)
    return X.astype(float) if neat.any() and len(np.unique(X, axis=0)) == SIZE else None


def draw(rng: np.random.Generator) -> Exercise | None:
    if (X := neat_points(rng)) is None:
        return None
    events = list(pca(X, 2, rng.normal(size=(2, 2))))
    [C] = (event.C for event in events if isinstance(event, CovarianceFound))
    [V] = (event.V for event in events if isinstance(event, Kept))
    V = V * np.sign(np.take_along_axis(V, np.abs(V).argmax(axis=1)[:, None], axis=1))
    entries, eigenvalues = C[np.triu_indices(2)], (V @ C @ V.T).diagonal()
    scores = project(X, X.mean(axis=0), V)
    nearer, furthest = np.sort(np.abs(scores[:, 1]))[-2:]
    row = int(np.abs(scores[:, 1]).argmax())  # the one that the run's formulas follow
    name, score = letters(SIZE)[row], scores[row, 0]
    if np.isclose(nearer, furthest) or abs(score) < 0.2 or abs(X.mean(axis=0) @ V[0]) < 0.2:
        return None

    scene = unscaled_scene(points_table(X), "pca", {"n_components": 1})
    run = Run(scene).advance()
    found = next(index for index, step in enumerate(run) if step.line == Line.EIGENVECTORS and step.grain == STAGE)
    by_n = (SIZE - 1) / SIZE
    questions = [
        Numbers(
            name="covariance",
            text="What are the entries of the covariance matrix?",
            answer=entries,
            columns=("variance of x1", "covariance", "variance of x2"),
            hint="Subtract each column's mean. Then add up the squares, or the products, and divide by n − 1.",
            slips={
                "That divides by n. This exercise divides by n − 1.": entries * by_n,
                "Those are the sums. Divide each by n − 1.": entries * (SIZE - 1),
            },
            step=COVARIANCE,
        ),
        Numbers(
            name="eigenvalues",
            text="What are its eigenvalues, the larger first?",
            answer=eigenvalues.round(9),
            columns=("λ1", "λ2"),
            tolerance=0.02,
            hint="Solve det(C − λI) = 0, which is λ² − (trace) λ + determinant = 0.",
            slips={
                "Those come from dividing by n. This exercise divides by n − 1.": eigenvalues * by_n,
                "Those are the variances of the columns. The covariance counts too.": np.sort(C.diagonal())[::-1],
            },
            step=found,
        ),
        Numbers(
            name="component",
            text="What is the first principal component? Give it length 1, with its entry of larger size positive, "
            "to two decimals.",
            answer=V[0].round(9),
            columns=("x1", "x2"),
            hint="Put the larger eigenvalue into (C − λI) v = 0, pick any solution, and divide it by its length.",
            slips={
                "That is the eigenvector of the smaller eigenvalue.": V[1],
                "That is the right axis, but the other way along it. Make the larger entry positive.": -V[0],
            },
            step=found,
        ),
        Numbers(
            name="score",
            text=f"What is the score of {name} on the first principal component? Give two decimals.",
            answer=score,
            tolerance=0.05,
            hint=f"Subtract the mean from {name}, and take the dot product with the component.",
            slips={f"Subtract the mean from {name} first.": X[row] @ V[0]},
            step=len(run) - 2,
            given={"row": name},
        ),
    ]
    text = "Run PCA on these points. Centre them but do not scale them, and divide by n − 1 in the covariance matrix."
    return Exercise(text, scene, questions, key_steps=[CENTRING])


PCA = Topic("pca", "Principal component analysis", draw)
