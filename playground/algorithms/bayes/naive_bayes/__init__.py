"""Naive Bayes: describe each class one feature at a time, then let Bayes' rule say which class made a point."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from playground.algorithms.bayes.examples import fruit
from playground.algorithms.bayes.naive_bayes import features, words
from playground.algorithms.bayes.naive_bayes.factors import CountFactor
from playground.algorithms.bayes.naive_bayes.model import OF_COUNTS, NaiveBayes
from playground.algorithms.bayes.naive_bayes.parameters import (
    MOST_MADE_UP,
    Parameters,
    check,
    gaussian_features,
    kind_of,
    unused,
)
from playground.algorithms.bayes.naive_bayes.training import growing_models
from playground.algorithms.bayes.naive_bayes.worked import Worked, examples
from playground.algorithms.shared.queries import without_queries
from playground.algorithms.shared.texts import Texts
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.data.dataset import Array
from playground.textbook.bayes.multinomial import (
    generate_counts,
    learn_complement,
    learn_multinomial,
    log_likelihood_of_counts,
)
from playground.textbook.bayes.naive_bayes import Multiplied, Normalised, classify, count_classes, generate, train

FEATURE, STAGE = 1, 2
FOR_COUNTS = (learn_multinomial, learn_complement, log_likelihood_of_counts, generate_counts)
SINGLE_WORDS = 12  # the rest come in ever larger handfuls


class Line(Pseudocode):
    PRIORS = "prior P(c) = the class's share of rows"
    LEARN = "for each feature j, learn P(xⱼ | c)"
    GENERATE = "to generate: draw c, then each xⱼ"
    MULTIPLY = "to classify: P(c) × each P(xⱼ | c)"
    DECIDE = "normalise; the largest posterior wins"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    complement = {
        Line.PRIORS: "start every class level, at 1",
        Line.LEARN: "θⱼ = j's share in the other classes",
        Line.GENERATE: "(it cannot generate points)",
        Line.MULTIPLY: "to classify: divide by θⱼ, xⱼ times",
        Line.DECIDE: "the largest wins",
    }
    return Line.texts(complement if parameters.likelihood == "complement" else None)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    data = data if parameters.work_out_unlabelled else without_queries(data)
    check(data, parameters)
    if (texts := Texts.of(data)) and not parameters.query:
        return (yield from word_by_word(texts, parameters, rng))
    models, width = growing_models(data, parameters), len(data.features)
    worked = Worked(data, parameters)
    yield Step(features.tell_priors(worked, next(models), unused(data, parameters)), Line.PRIORS, grain=STAGE)

    for j in range(width):
        before = next(models)
        for c in range(len(data.classes)):
            yield Step(features.tell_likelihood(worked, before, j, c), Line.LEARN, before if j else None)
        model, grain = next(models), STAGE if j + 1 == width else FEATURE
        yield Step(features.tell_feature(worked, before, model), Line.LEARN, model, grain=grain)

    if parameters.n_samples and not model.complement:
        X, y = samples(model, parameters.n_samples, np.random.default_rng(rng.integers(2**32)))
        yield Step(features.tell_samples(worked, model, X, y), Line.GENERATE, model, grain=STAGE)

    for index, query in enumerate(examples(model, parameters)):
        yield from work_out(replace(worked, index=index) if index else worked, model, query.x)
    return None


def work_out(worked: Worked, model: NaiveBayes, x: Array) -> Iterator[Step]:
    so_far, evidence = model.log_priors, {j: model.likelihoods[j].log for j in model.evidence(x)}
    for event in classify(x, model.log_priors, evidence):
        match event:
            case Multiplied(j, log_joint):
                yield Step(
                    features.tell_factor(worked, model, j, so_far, log_joint), Line.MULTIPLY, model, grain=FEATURE
                )
                so_far = log_joint
            case Normalised(posterior):
                yield Step(features.tell_posterior(worked, model, so_far, posterior), Line.DECIDE, model, grain=STAGE)


def word_by_word(texts: Texts, parameters: Parameters, rng: np.random.Generator) -> Steps:
    """The same model, with the most telling words first, and with logarithms added instead of factors multiplied."""
    data, width = texts.data, len(texts.words)
    models = growing_models(data, parameters)
    model = next(models)
    yield Step(words.tell_priors(texts, model, unused(data, parameters)), Line.PRIORS, model, grain=STAGE)

    evidence = words.WordEvidence(texts, deque(models, 1)[0])
    model = replace(evidence.model, used=0, order=evidence.order)
    while model.used < width:
        singly = model.used < SINGLE_WORDS
        before, model = model, replace(model, used=min(model.used + 1 if singly else 2 * model.used, width))
        told = words.tell_word(evidence, model) if singly else words.tell_words(evidence, before, model)
        yield Step(told, Line.LEARN, model, grain=STAGE if model.used == width else FEATURE)

    if (size := min(parameters.n_samples, MOST_MADE_UP)) and not model.complement:
        told = words.tell_made_up(evidence, *samples(model, size, rng), int(rng.integers(2**32)))
        yield Step(told, Line.GENERATE, model, grain=STAGE)

    for query in examples(evidence.model, parameters):
        for nth, event in enumerate(classify(query.x, evidence.start(model), evidence.log_ratios(query)), 1):
            if isinstance(event, Multiplied):
                yield Step(words.tell_term(evidence, query, nth), Line.MULTIPLY, model, grain=FEATURE)
            else:
                yield Step(words.tell_verdict(evidence, query), Line.DECIDE, model, grain=STAGE)
    return None


def samples(model: NaiveBayes, size: int, rng: np.random.Generator) -> tuple[Array, Array]:
    if thetas := [each.theta for each in model.likelihoods if isinstance(each, CountFactor)]:
        return generate_counts(model.data.X, model.data.y, np.column_stack(thetas), size, rng)
    return generate(model.data.y, model.likelihoods, size, rng)


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    kind, categorical = kind_of(data, parameters), [feature.categorical for feature in data.features]
    if np.isnan(data.X).any() or (parameters.ddof and gaussian_features(data, kind)):
        return None
    if kind == "gaussian" or (kind == "auto" and not any(categorical)):
        return Twin("sklearn.naive_bayes.GaussianNB", {"var_smoothing": parameters.var_smoothing})
    if parameters.smoothing in ("epsilon", "m-estimate"):
        return None
    # scikit-learn warns of log 0, so next to nothing stands in for no smoothing.
    alpha = {"alpha": (parameters.alpha if parameters.smoothing == "laplace" else 0) or 1e-10}
    if kind in OF_COUNTS:
        return Twin(f"sklearn.naive_bayes.{kind.capitalize()}NB", alpha)
    if kind == "bernoulli" and parameters.binarize is None:
        centred = Twin("sklearn.preprocessing.StandardScaler", {"with_std": False})
        return Twin("sklearn.naive_bayes.BernoulliNB", alpha, [centred])
    if kind == "bernoulli":
        settings = alpha | {"binarize": parameters.binarize}
        return None if any(categorical) else Twin("sklearn.naive_bayes.BernoulliNB", settings)
    sizes = {"min_categories": [len(feature.levels) for feature in data.features]}
    return Twin("sklearn.naive_bayes.CategoricalNB", {**alpha, **sizes}) if all(categorical) else None


NAIVE_BAYES = Algorithm(
    id="naive-bayes",
    title="Naive Bayes",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=narrate,
    code=(train, classify, generate, count_classes, *FOR_COUNTS),
    pseudocode=pseudocode,
    grains=("class", "feature", "stage"),
    grain_labels={"class": "step", "stage": "task"},
    uses_distances=False,
    accepts_nominal=True,
    accepts_missing=True,
    twin=twin,
    works=Example(
        fruit,
        "The features are independent within each class, as naive Bayes assumes. "
        "It needs few rows and can handle missing values.",
        {"n_samples": 60},
        test_share=0,
    ),
    fails=Example(
        "xor",
        "In XOR, the class depends on both features together. "
        "Naive Bayes looks at each feature alone, where the classes look the same.",
    ),
)
