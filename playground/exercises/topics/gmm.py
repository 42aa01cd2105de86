"""One iteration of EM for two Gaussians on a line."""

from dataclasses import replace
from itertools import islice

import numpy as np

from playground.data.column import Column
from playground.exercises.exercise import Exercise, Numbers, Topic
from playground.exercises.tables import letters, named_table, unscaled_scene
from playground.textbook.arrays import Array
from playground.textbook.clustering.gmm import Expected, Maximised, em
from playground.textbook.clustering.mixtures import Mixture, full
from playground.textbook.probability import softmax
from playground.wording import num

SIZE = 4
WEIGHTS, VARIANCES = (0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8), (1.0, 4.0)
GAUSSIANS = ("Gaussian 1", "Gaussian 2")
E_STEP, M_STEP = 1, 2


def draw(rng: np.random.Generator) -> Exercise | None:
    X = np.sort(rng.choice(9, SIZE, replace=False)).astype(float)[:, None]
    means = np.sort(rng.choice(np.arange(1.0, 8), 2, replace=False))[:, None]
    weight, variances = float(rng.choice(WEIGHTS)), rng.choice(VARIANCES, 2)
    start = Mixture(np.array([weight, round(1 - weight, 2)]), means, variances[:, None, None])
    expected, maximised = islice(em(X, start, full, 0), 2)
    assert isinstance(expected, Expected)
    r = expected.responsibilities
    shared = (r.min(axis=1) > 0.1).sum()
    # A point that is far from both would need densities to many decimals.
    if not isinstance(maximised, Maximised) or shared < 2 or r.sum(axis=0).min() < 1 or start.log_density(X).min() < -3:
        return None

    def slipped(**wrong: Array) -> Array:
        return softmax(replace(start, **wrong).log_joint(X))[:, 0]

    slips = {"The weights π are missing: multiply each density by its weight first.": slipped(weights=np.ones(2))}
    if variances.max() > 1:
        slips["That takes the variance σ² for the standard deviation σ."] = slipped(covariances=start.covariances**2)
    new = maximised.mixture
    questions = [
        Numbers(
            name="responsibilities",
            text="E-step: what is the responsibility of Gaussian 1 for each point? Give two decimals.",
            answer=r[:, 0],
            columns=letters(SIZE),
            tolerance=0.015,
            hint="For each point work out π₁ N(x | μ₁, σ₁²) and π₂ N(x | μ₂, σ₂²), and divide the first by their sum.",
            slips=slips | {"Those are the responsibilities of Gaussian 2.": r[:, 1]},
            step=E_STEP,
        ),
        Numbers(
            name="weights",
            text="M-step: what are the new weights? Give two decimals.",
            answer=new.weights,
            columns=GAUSSIANS,
            tolerance=0.015,
            hint="A Gaussian's new weight is the mean of its responsibilities.",
            slips={"Those are the sums of the responsibilities. Divide by the number of points.": r.sum(axis=0)},
            step=M_STEP,
        ),
        Numbers(
            name="means",
            text="M-step: what are the new means? Give two decimals.",
            answer=new.means.ravel(),
            columns=GAUSSIANS,
            tolerance=0.06,
            hint="A Gaussian's new mean is Σ r x / Σ r, over all the points, with its own responsibilities r.",
            slips={"Divide Σ r x by Σ r, not by the number of points.": (X.T @ r / SIZE).ravel()},
            step=M_STEP,
        ),
    ]
    first, second = (
        f"weight {num(start.weights[j])}, mean {num(means[j, 0])} and variance {num(variances[j])}" for j in range(2)
    )
    text = (
        f"Run one iteration of EM for a mixture of two Gaussians. Gaussian 1 starts with {first}, and Gaussian 2 with "
        f"{second}. The density is N(x | μ, σ²) = exp(−(x − μ)² / (2σ²)) / √(2πσ²). Work to four decimals."
    )
    parameters = {
        "n_components": 2,
        "init_params": "manual",
        "means_init": means,
        "weights_init": start.weights,
        "variances_init": variances[:, None],
        "reg_covar": 0,
        "max_iter": 1,
    }
    return Exercise(text, unscaled_scene(named_table([Column("x", "numeric", X[:, 0])]), "gmm", parameters), questions)


GMM = Topic("gmm", "Gaussian mixture (EM)", draw)
