"""Bagging: train the same learner on many random samples of the rows, and let the models vote.

Each model learns the accidents of its own sample. Those differ, so they cancel in the vote.
The rows that a sample leaves out are a test set for free: the out-of-bag error, which `bags.py` keeps.
As in Breiman's bagging, each member has one vote. (scikit-learn averages probabilities where the members have them.)
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.ensembles.bags import (
    METRICS,
    Bag,
    Bagged,
    share_of,
    tell_bag,
    tell_end,
    tell_member,
    tell_vote,
)
from playground.algorithms.ensembles.committee import FAMILY
from playground.algorithms.members import Member
from playground.algorithms.shared.fitting import (
    Narrowed,
    check_suits,
    fit_classifier,
    subset,
    twin_of_member,
    with_features,
)
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.parameters import flag, integer, learners, number
from playground.core.step import Step, Steps
from playground.textbook.arrays import Array
from playground.wording import listing

MEMBER = 1


@dataclass(frozen=True)
class Parameters:
    estimator: tuple[Mapping[str, Any], ...] = learners([{"id": "decision-tree"}], "Learner", several=False)
    n_estimators: int = integer(
        25, "Members", 1, 200, limits=(1, 1000), log=True, help="An odd number makes ties rare."
    )
    max_samples: float = number(1, "Rows drawn", 0.05, 1, limits=(0.001, 1), percent=True)
    bootstrap: bool = flag(True, "With replacement", help="Without it, draw under 100% or all samples are the same.")
    max_features: float = number(
        1, "Features kept", 0.05, 1, limits=(0.001, 1), percent=True, help="Each member sees a random share of them."
    )


PSEUDOCODE = (
    "draw a random sample of the rows",
    "train a member on that sample",
    "add its vote; score out-of-bag rows",
    "repeat, then predict by majority",
)


def bagging(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    member, (rows, width) = Member.of(parameters.estimator[0]), data.X.shape
    check_suits(member, data)
    run, unseen_votes = Bagged.start(data, "member", parameters.n_estimators), np.zeros((rows, len(data.classes)))
    for _ in range(parameters.n_estimators):
        bag = Bag.draw(rows, parameters.max_samples, parameters.bootstrap, rng)
        kept = np.sort(rng.permutation(width)[: share_of(width, parameters.max_features)])
        so_far = run.committee.if_any()
        yield Step(tell_bag(run, bag, parameters.bootstrap, sight(data, kept)), 1, so_far, run.metrics)

        sample = subset(data, bag.rows)
        if len(kept) == width:
            model = fit_classifier(member, sample, rng)
        else:
            model = Narrowed(fit_classifier(member, with_features(sample, kept), rng), kept)
        before, run = run, run.joined_by(model, bag, unseen_votes)
        yield Step(tell_member(run), 2, so_far or model, before.metrics)
        yield Step(tell_vote(run), 3, run.committee, run.metrics, MEMBER)
    yield Step(tell_end(run), 4, run.committee, run.metrics, MEMBER)
    return "all members trained"


# What each step says and shows; the rest is in `bags.py`


def sight(data: Data, kept: Array) -> str:
    if len(kept) == len(data.features):
        return ""
    names = listing(data.features[each].name for each in kept)
    return f" It sees only {names if len(names) <= 40 else f'{len(kept)} of the {len(data.features)} features'}."


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    estimator = twin_of_member(Member.of(parameters.estimator[0]), data)
    if estimator is None:
        return None
    settings = {
        "estimator": estimator,
        "n_estimators": parameters.n_estimators,
        "max_samples": float(parameters.max_samples),  # a whole number would be a count
        "max_features": float(parameters.max_features),
        "bootstrap": parameters.bootstrap,
    }
    return Twin("sklearn.ensemble.BaggingClassifier", settings | {"random_state": 0}, exact=False)


BAGGING = Algorithm(
    id="bagging",
    title="Bagging",
    task=Task.CLASSIFY,
    family=FAMILY,
    parameters=Parameters,
    steps=bagging,
    pseudocode=PSEUDOCODE,
    grains=("stage", "member"),
    setup_stops=1,
    metrics=METRICS,
    uses_distances=False,
    accepts_nominal=True,
    twin=twin,
    works=Example("moons", "Unstable learners, such as deep trees. Each errs in its own places, and the vote in few."),
    fails=Example(
        "moons",
        "Learners that are too simple. Stumps all miss the shape in much the same way, and no vote mends that.",
        {"estimator": "decision-tree max_depth=1"},
    ),
)
