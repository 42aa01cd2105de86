"""Naive Bayes: describe each class one feature at a time, then let Bayes' rule say which class made a point.

    P(c | x) ∝ P(c) · P(x₁ | c) · P(x₂ | c) · …

It is naive to multiply, for that takes the features to be independent within a class.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.bayes import naive_bayes_stories as stories
from playground.algorithms.bayes import word_factors
from playground.algorithms.bayes.factors import Factors
from playground.algorithms.bayes.likelihoods import (
    MOST_VALUES,
    Categorical,
    Gaussian,
    Likelihood,
    Multinomial,
    Smoothing,
)
from playground.algorithms.shared.texts import Texts
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.parameters import choice, integer, number, specs
from playground.core.step import Step, Steps
from playground.data.dataset import MAX_MAGNITUDE, MAX_ROWS, Array
from playground.data.stages import known
from playground.data.words import are_counts
from playground.errors import InputError

FEATURE, STAGE = 1, 2
SINGLE_WORDS = 12  # the rest come in ever larger handfuls
COUNTED = ("auto", "categorical", "bernoulli", "multinomial", "complement")
GENERATIVE = ("auto", "gaussian", "categorical", "bernoulli", "multinomial")


@dataclass(frozen=True)
class Parameters:
    likelihood: str = choice(
        "auto",
        "Likelihood",
        {
            "auto": "by kind of column",
            "gaussian": "Gaussian",
            "categorical": "categorical",
            "bernoulli": "Bernoulli",
            "multinomial": "multinomial",
            "complement": "complement",
        },
        help="By kind: a bell curve for a number, a table for a category, multinomial for word counts.",
    )
    smoothing: str = choice(
        "laplace",
        "Smoothing",
        {"none": "none", "epsilon": "ε in place of 0", "laplace": "Laplace: add α"},
        help="Without it, one value that a class never had rules that class out.",
        when={"likelihood": COUNTED},
    )
    alpha: float = number(
        1, "α · added to counts", 0, 10, limits=(0, 1e6), when={"likelihood": COUNTED, "smoothing": ("laplace",)}
    )
    epsilon: float = number(
        0.001,
        "ε · in place of 0",
        1e-6,
        0.1,
        limits=(1e-30, 1),
        log=True,
        when={"likelihood": COUNTED, "smoothing": ("epsilon",)},
    )
    var_smoothing: float = number(
        1e-9,
        "Added to variances",
        1e-12,
        1,
        log=True,
        help="As a share of the largest variance of any column.",
        when={"likelihood": ("auto", "gaussian")},
    )
    binarize: float | None = number(
        None,
        "Counts as 1 above",
        -5,
        5,
        limits=(-MAX_MAGNITUDE, MAX_MAGNITUDE),
        off="mean",
        slider=False,
        when={"likelihood": ("bernoulli",)},
    )
    n_bins: int = integer(
        4,
        "Ranges of a number",
        2,
        20,
        help="A numeric column with over 20 values is cut into this many equally wide ranges.",
        when={"likelihood": ("categorical",)},
    )
    n_samples: int = integer(
        90,
        "Points to generate",
        0,
        500,
        help="New points, drawn from the finished model.",
        when={"likelihood": GENERATIVE},
    )
    example: int | None = integer(
        None, "Work out row", 1, 15, limits=(1, MAX_ROWS), off="auto", slider=False, help="Any training row's number."
    )


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    if parameters.likelihood == "complement":
        return (
            "start every class level, at 1",
            "θⱼ = j's share in the other classes",
            "(it cannot generate points)",
            "to classify: divide by θⱼ, xⱼ times",
            "the largest wins",
        )
    return (
        "P(c) = each class's share of the rows",
        "for each feature j, learn P(xⱼ | c)",
        "to generate: draw c, then each xⱼ",
        "to classify: P(c) × each P(xⱼ | c)",
        "divide by the sum; the largest wins",
    )


def naive_bayes(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    likelihoods = learn_likelihoods(data, parameters)
    model = Factors(data, np.bincount(data.y), likelihoods)
    finished = replace(model, used=len(likelihoods))
    row = example_row(finished, parameters.example)
    if texts := Texts.of(data):
        return (yield from word_by_word(word_factors.Lexicon(texts, finished), row, parameters, rng))
    yield Step(stories.tell_priors(model, unused(model, parameters)), 1, grain=STAGE)

    for j in range(len(likelihoods)):
        for c in range(len(data.classes)):
            yield Step(stories.tell_likelihood(model, j, c), 2, model if model.used else None)
        before, model = model, replace(model, used=j + 1)
        yield Step(
            stories.tell_feature(before, model, row), 2, model, grain=STAGE if j + 1 == finished.used else FEATURE
        )

    if parameters.n_samples and not model.complement:
        made_up = generate(model, parameters.n_samples, np.random.default_rng(rng.integers(2**32)))
        yield Step(stories.tell_samples(model, *made_up), 3, model, grain=STAGE)

    for j in model.evidence(data.X[row]):
        yield Step(stories.tell_factor(replace(model, used=j + 1), model, row), 4, model, grain=FEATURE)
    yield Step(stories.tell_posterior(model, row), 5, model, grain=STAGE)
    return None


def word_by_word(lexicon: word_factors.Lexicon, row: int, parameters: Parameters, rng: np.random.Generator) -> Steps:
    """The same model, with the most telling words first, and with logarithms added instead of factors multiplied."""
    model, words = replace(lexicon.model, used=0, order=lexicon.order), len(lexicon.order)
    yield Step(word_factors.tell_priors(lexicon, model, unused(model, parameters)), 1, model, grain=STAGE)

    while model.used < words:
        singly = model.used < SINGLE_WORDS
        before, model = model, replace(model, used=min(model.used + 1 if singly else 2 * model.used, words))
        told = word_factors.tell_word(lexicon, model) if singly else word_factors.tell_words(lexicon, before, model)
        yield Step(told, 2, model, grain=STAGE if model.used == words else FEATURE)

    if (size := min(parameters.n_samples, word_factors.MOST_MADE_UP)) and not model.complement:
        told = word_factors.tell_made_up(lexicon, *generate(model, size, rng), int(rng.integers(2**32)))
        yield Step(told, 3, model, grain=STAGE)

    for nth in range(1, np.count_nonzero(lexicon.texts.counts[model.data.rows[row]]) + 1):
        yield Step(word_factors.tell_term(lexicon, row, nth), 4, model, grain=FEATURE)
    yield Step(word_factors.tell_verdict(lexicon, row), 5, model, grain=STAGE)
    return None


def unused(model: Factors, parameters: Parameters) -> str:
    """A remark on the settings that were changed, but that these columns have no use for."""
    data, kinds = model.data, set(map(type, model.likelihoods))
    numbers = [column for feature, column in zip(data.features, data.X.T, strict=True) if not feature.categorical]

    def changed(*names: str) -> bool:
        declared = specs(parameters)
        return any(
            getattr(parameters, name) != declared[name].default and declared[name].applies(parameters) for name in names
        )

    remark = ""
    if changed("smoothing", "alpha", "epsilon") and kinds == {Gaussian}:
        remark += " Nothing is counted, so no count is smoothed."
    if changed("var_smoothing") and Gaussian not in kinds:
        remark += " No column gets a bell curve, so there is no variance to add to."
    if changed("binarize") and not numbers:
        remark += " No column is a number, so none is cut in two."
    if changed("n_bins") and all(len(np.unique(known(column))) <= MOST_VALUES for column in numbers):
        remark += f" No column has over {MOST_VALUES} different numbers, so none is cut into ranges."
    if changed("n_samples") and parameters.n_samples > word_factors.MOST_MADE_UP and Texts.of(data):
        remark += f" Only {word_factors.MOST_MADE_UP} messages will be made up."
    return remark


def kind_of(data: Data, parameters: Parameters) -> str:
    counted = parameters.likelihood == "auto" and are_counts(data.features) and not (data.X < 0).any()
    return "multinomial" if counted else parameters.likelihood


def learn_likelihoods(data: Data, parameters: Parameters) -> Sequence[Likelihood]:
    kind, features = kind_of(data, parameters), range(len(data.features))
    smoothing = {
        "none": Smoothing(),
        "epsilon": Smoothing(epsilon=parameters.epsilon),
        "laplace": Smoothing(alpha=parameters.alpha),
    }[parameters.smoothing]
    check_columns(data, kind)
    if kind in ("multinomial", "complement"):
        return Multinomial.fit_all(data, smoothing, kind == "complement")
    if kind == "bernoulli":
        return [Categorical.bernoulli(data, j, smoothing, parameters.binarize) for j in features]
    bells = {j for j in features if kind == "gaussian" or (kind == "auto" and not data.features[j].categorical)}
    widest = max(((values - values[0]).var() for j in bells if len(values := known(data.X[:, j]))), default=0)
    added = parameters.var_smoothing * (widest or 1)
    return [
        Gaussian.fit(data, j, added) if j in bells else Categorical.fit(data, j, smoothing, parameters.n_bins)
        for j in features
    ]


def check_columns(data: Data, kind: str) -> None:
    for feature, column in zip(data.features, data.X.T, strict=True):
        if feature.kind == "nominal" and len(feature.levels) > 2 and kind not in ("auto", "categorical"):
            raise InputError(f"This likelihood needs numbers, but {feature.name!r} has categories. Use categorical.")
        if kind in ("multinomial", "complement") and (column < 0).any():
            raise InputError(f"This likelihood is for counts, but {feature.name!r} goes below 0. Use Gaussian.")


def generate(model: Factors, size: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """New points and their classes. Counts are shared out of the total of some real row of the class."""
    data = model.data
    rows = rng.integers(len(data.y), size=size)
    y = data.y[rows]
    if shares := [each.shares for each in model.likelihoods if isinstance(each, Multinomial)]:
        theta, totals = np.column_stack(shares), np.nansum(data.X[rows], axis=1).round().clip(max=1e18)
        return rng.multinomial(totals.astype(np.int64), (theta / theta.sum(axis=1)[:, None])[y]).astype(float), y
    return np.column_stack([each.draw(y, rng) for each in model.likelihoods if not isinstance(each, Multinomial)]), y


def example_row(model: Factors, wanted: int | None) -> int:
    """Unless one is asked for, a complete row that is likely but not certain: there the arithmetic matters."""
    data = model.data
    if wanted is None:
        X = data.X[:500]
        return int((np.abs(model.probabilities(X).max(axis=1) - 0.8) + np.isnan(X).any(axis=1)).argmin())
    if wanted - 1 not in data.rows:
        raise InputError(f"Row {wanted} is not a training row. Choose another to work out, or hold out no rows.")
    return int((data.rows == wanted - 1).argmax())


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    kind, categorical = kind_of(data, parameters), [feature.categorical for feature in data.features]
    if np.isnan(data.X).any():
        return None
    if kind == "gaussian" or (kind == "auto" and not any(categorical)):
        return Twin("sklearn.naive_bayes.GaussianNB", {"var_smoothing": parameters.var_smoothing})
    if parameters.smoothing == "epsilon":
        return None
    # scikit-learn warns of log 0, so next to nothing stands in for no smoothing.
    alpha = {"alpha": (parameters.alpha if parameters.smoothing == "laplace" else 0) or 1e-10}
    if kind in ("multinomial", "complement"):
        return Twin(f"sklearn.naive_bayes.{kind.capitalize()}NB", alpha)
    if kind == "bernoulli" and parameters.binarize is None:
        centred = Twin("sklearn.preprocessing.StandardScaler", {"with_std": False})
        return Twin("sklearn.naive_bayes.BernoulliNB", alpha, [centred])
    if kind == "bernoulli":
        return (
            None
            if any(categorical)
            else Twin("sklearn.naive_bayes.BernoulliNB", alpha | {"binarize": parameters.binarize})
        )
    levels = {"min_categories": [len(feature.levels) for feature in data.features]}
    return Twin("sklearn.naive_bayes.CategoricalNB", {**alpha, **levels}) if all(categorical) else None


NAIVE_BAYES = Algorithm(
    id="naive-bayes",
    title="Naive Bayes",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=naive_bayes,
    pseudocode=pseudocode,
    grains=("class", "feature", "stage"),
    uses_distances=False,
    accepts_nominal=True,
    accepts_missing=True,
    twin=twin,
    works=Example(
        "penguins", "Features that are nearly independent within a class. It needs few rows, and takes gaps."
    ),
    fails=Example("xor", "Features that depend on each other. One at a time, the two classes of XOR look the same."),
)
