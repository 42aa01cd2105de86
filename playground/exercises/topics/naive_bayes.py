"""Classifying one row by naive Bayes, with or without Laplace smoothing."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from playground.data.column import Column
from playground.exercises.exercise import Exercise, Numbers, Topic
from playground.exercises.tables import (
    ANSWERS,
    categorical_features,
    class_column,
    letters,
    named_table,
    unscaled_scene,
)
from playground.textbook.arrays import Array
from playground.textbook.bayes.categorical import learn_categorical
from playground.textbook.bayes.naive_bayes import Learnt, Multiplied, Normalised, classify, count_classes, train

SIZE = 10  # and one more row, to classify
PRIORS, FIRST_FEATURE, LAST_FACTOR, POSTERIOR = 0, 2, 12, 13  # the steps
LATER_FEATURES = 5, 8
PRODUCT_ERROR = 0.07  # of the larger product: what rounding each factor to two decimals can come to


def worked_out(features: Sequence[Column], y: Array, alpha: float) -> tuple[Array, Array, Array]:
    """For the last row: each feature's likelihoods, the products and the posterior."""
    X = np.column_stack([each.values for each in features])
    learners = [
        partial(learn_categorical, borders=np.arange(len(each.levels) + 1) - 0.5, alpha=alpha) for each in features
    ]
    learnt = [event.likelihood for event in train(X[:-1], y, learners) if isinstance(event, Learnt)]
    *_, multiplied, normalised = classify(
        X[-1], count_classes(y).log_priors, {j: each.log for j, each in enumerate(learnt)}
    )
    assert isinstance(multiplied, Multiplied) and isinstance(normalised, Normalised)
    likelihoods = np.array([each.probabilities[:, int(value)] for each, value in zip(learnt, X[-1], strict=True)])
    return likelihoods, np.exp(multiplied.log_joint), normalised.posterior


def draw(rng: np.random.Generator) -> Exercise | None:
    target, features = categorical_features(rng, SIZE + 1)
    y, alpha = (rng.permutation(SIZE) < rng.choice([4, 6])).astype(int), int(rng.integers(2))
    likelihoods, products, posterior = worked_out(features, y, alpha)
    telling = ~np.isclose(*likelihoods.T)
    if not likelihoods.all() or posterior.max() < 0.55 or telling.sum() < 2:
        return None

    sizes, name, first = np.bincount(y), letters(SIZE + 1)[-1], features[0]
    priors, matching = sizes / SIZE, np.bincount(y[first.values[:-1] == first.values[-1]], minlength=2)
    likelihood_slips = {"That divides by all the rows. Divide by the rows of the class.": matching / SIZE}
    if alpha:
        likelihood_slips["That leaves out the smoothing."] = matching / sizes
        half_smoothed = (matching + 1) / sizes
        likelihood_slips["The denominator grows too: by the number of values that the feature has."] = half_smoothed
    questions = [
        Numbers(
            name="priors",
            text="What is the prior of each class?",
            answer=priors,
            columns=ANSWERS,
            hint="A prior is the class's share of the rows that have a class.",
            slips={f"{name} has no class, so it is not counted.": sizes / (SIZE + 1)},
            step=PRIORS,
        ),
        Numbers(
            name="likelihoods",
            text=f"What is P({first.name} = {first.text(first.values[-1])} | class) for each class?",
            answer=likelihoods[0],
            columns=ANSWERS,
            hint=f"Among the rows of one class, count those that have this {first.name}.{' Then smooth.' * alpha}",
            slips=likelihood_slips,
            step=FIRST_FEATURE,
            given={"feature": first.name},
        ),
        Numbers(
            name="products",
            text=f"For {name}, what is the prior times the three likelihoods, for each class? Give four decimals.",
            answer=products,
            columns=ANSWERS,
            hint=f"Find the likelihood of each of {name}'s three values, and multiply them by the prior.",
            slips={
                "That leaves out the prior.": products / priors,
                "Those are normalised already. Give the products themselves.": posterior,
            },
            tolerance=round(PRODUCT_ERROR * float(products.max()), 4),
            step=LAST_FACTOR,
        ),
        Numbers(
            name="posterior",
            text=f"What is the posterior probability of {target} = yes for {name}? Give two decimals.",
            answer=posterior[1],
            hint="Divide that class's product by the sum of both products.",
            slips={
                "That is the product. Divide it by the sum of both products.": products[1],
                "That is the posterior of the other class.": posterior[0],
            },
            tolerance=0.025,
            step=POSTERIOR,
            given={"class": ANSWERS[1]},
        ),
    ]
    smoothing = "Use no smoothing."
    if alpha:
        smoothing = "Use Laplace smoothing for the likelihoods, by adding 1 to every count, but not for the priors."
    text = f"Row {name} has no value of {target}. Classify it by naive Bayes, from the other {SIZE} rows. {smoothing}"
    table = named_table([*features, class_column(np.append(y, np.nan), target)], target, "row")
    parameters = {"smoothing": "laplace" if alpha else "none", "n_samples": 0}
    return Exercise(text, unscaled_scene(table, "naive-bayes", parameters), questions, key_steps=LATER_FEATURES)


NAIVE_BAYES = Topic("naive-bayes", "Naive Bayes", draw, slips_must_show=True)
