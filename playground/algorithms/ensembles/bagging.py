"""Bagging. As in Breiman's, each member has one vote; scikit-learn averages probabilities where there are any."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.ensembles import out_of_bag
from playground.algorithms.ensembles.committee import FAMILY
from playground.algorithms.ensembles.examples import diamond
from playground.algorithms.ensembles.out_of_bag import Bagged, Record, tell_bag, tell_end, tell_member, tell_vote
from playground.algorithms.members import Member
from playground.algorithms.shared import fitting
from playground.algorithms.shared.fitting import fit_classifier, subset
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.models import Partition
from playground.core.parameters import flag, integer, learners, number
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.textbook.arrays import Array
from playground.textbook.ensembles.bagging import Drawn, Trained, Voted, bagging
from playground.textbook.ensembles.members import fraction_of
from playground.wording import listing

MEMBER = 1


@dataclass(frozen=True)
class Parameters:
    estimator: tuple[Mapping[str, Any], ...] = learners([{"id": "decision-tree"}], "Base learner", several=False)
    n_estimators: int = integer(
        25, "Estimators", 1, 200, limits=(1, 1000), log=True, help="An odd number makes ties rare."
    )
    max_samples: float = number(1, "Max samples", 0.05, 1, limits=(0.001, 1), percent=True)
    bootstrap: bool = flag(
        True,
        "Bootstrap",
        help="Sample rows with replacement. If off, set Max samples below 100%, or every model gets the same rows.",
    )
    max_features: float = number(
        1,
        "Max features",
        0.05,
        1,
        limits=(0.001, 1),
        percent=True,
        help="Each member sees a random subset of the features.",
    )


class Line(Pseudocode):
    DRAW = "draw a bootstrap sample of the rows"
    TRAIN = "train a member on that sample"
    VOTE = "add its vote; score out-of-bag rows"
    REPEAT = "repeat, then predict by majority"


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    member, (n, d) = Member.of(parameters.estimator[0]), data.X.shape
    fitting.check_suits(member, data)

    def fit(rows: Array, features: Array) -> Partition:
        sample = subset(data, rows)
        if len(features) == d:
            return fit_classifier(member, sample, rng)
        return fitting.Narrowed(fit_classifier(member, fitting.with_features(sample, features), rng), features)

    n_rows, n_features = fraction_of(n, parameters.max_samples), fraction_of(d, parameters.max_features)
    noun = "tree" if member.algorithm.id == "decision-tree" else "member"
    run = Bagged.start(data, "Members", noun, parameters.n_estimators)
    for event in bagging(data.X, data.y, fit, run.planned, n_rows, n_features, rng, parameters.bootstrap):
        match event:
            case Drawn(copies, features):
                copies, so_far, metrics = copies.astype(np.int16), run.committee.if_any(), run.metrics
                told = tell_bag(run, copies, parameters.bootstrap, features_remark(data, features))
                yield Step(told, Line.DRAW, so_far, metrics)
            case Trained(model, mistakes):
                run = run.joined_by(Record(copies, model, mistakes))
                yield Step(tell_member(run), Line.TRAIN, so_far or model, metrics)
            case Voted():
                run.votes.append(event)
                yield Step(tell_vote(run), Line.VOTE, run.committee, run.metrics, MEMBER)
    yield Step(tell_end(run), Line.REPEAT, run.committee, run.metrics, MEMBER)
    return "all members trained"


def features_remark(data: Data, kept: Array) -> str:
    if len(kept) == len(data.features):
        return ""
    names = listing(data.features[each].name for each in kept)
    return f" It sees only {names if len(names) <= 40 else f'{len(kept)} of the {len(data.features)} features'}."


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    estimator = fitting.twin_of_member(Member.of(parameters.estimator[0]), data)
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
    steps=narrate,
    code=(bagging,),
    pseudocode=Line.texts(),
    grains=("stage", "member"),
    grain_labels={"stage": "sub-step"},
    opening_grain=MEMBER,
    setup_stops=1,
    main_picture=out_of_bag.MAIN_PICTURE,
    metrics=out_of_bag.METRICS,
    uses_distances=False,
    accepts_nominal=True,
    twin=twin,
    works=Example(
        diamond,
        "Deep trees have high variance: each one overfits in different places. "
        "Their vote cancels many of these errors.",
        test_share=0,
        seed=17,
    ),
    fails=Example(
        "moons",
        "Decision stumps have high bias: they are too simple for these curved classes. "
        "They make similar errors, so voting helps little.",
        {"estimator": "decision-tree max_depth=1"},
    ),
)
