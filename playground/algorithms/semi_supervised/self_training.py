"""Self-training: a classifier labels the points that it is sure of, and then learns from its own guesses.

A guess is never taken back. A wrong one is trained on like any other label, and makes its neighbours wrong too.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy

from playground.algorithms.members import Member
from playground.algorithms.semi_supervised import labelling
from playground.algorithms.semi_supervised.labelling import hidden_labels, train
from playground.algorithms.semi_supervised.self_training_stories import (
    tell_end,
    tell_labelled,
    tell_picked,
    tell_start,
    tell_trained,
)
from playground.algorithms.shared.fitting import subset, twin_of_member
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.models import winners
from playground.core.parameters import choice, integer, learners, number
from playground.core.step import Step, Steps
from playground.data.dataset import UNLABELLED, Array
from playground.metrics.classification import probability_scale
from playground.textbook import ties

ROUND = 1


@dataclass(frozen=True)
class Parameters:
    criterion: str = choice("threshold", "Label", {"threshold": "all that are sure", "k_best": "the k surest"})
    threshold: float = number(
        0.9,
        "Sure above",
        0.5,
        0.99,
        limits=(0, 1),
        when={"criterion": ("threshold",)},
        help="A point takes its most probable class if that probability is higher than this.",
    )
    k_best: int = integer(
        10, "k · labels a round", 1, 100, limits=(1, 10_000), log=True, when={"criterion": ("k_best",)}
    )
    max_iter: int = integer(40, "Most rounds", 1, 200, limits=(1, 500), log=True)
    estimator: tuple[Mapping[str, Any], ...] = learners(
        [{"id": "logistic-regression", "C": 10}], "Learner", several=False
    )


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    return (
        "start with the few given labels",
        "train on the labelled points",
        "pick the k surest grey points" if parameters.criterion == "k_best" else "pick grey points with P > threshold",
        "give each its most probable class",
        "repeat until none is picked",
    )


@dataclass(frozen=True, eq=False)
class State:
    """For each point: its label, the round in which it got it (0 if given), and the nearest that had it before."""

    data: Data
    parameters: Parameters
    labels: Array
    rounds: Array
    sources: Array
    round: int = 0

    @property
    def unlabelled(self) -> Array:
        return np.flatnonzero(self.labels == UNLABELLED)

    @property
    def guessed(self) -> Array:
        return np.flatnonzero(self.rounds > 0)

    @property
    def wrong(self) -> Array:
        """The guesses that contradict a hidden label. Only the picture knows; the learner does not."""
        truth = hidden_labels(self.data)
        return np.flatnonzero((self.rounds > 0) & (truth != UNLABELLED) & (truth != self.labels))

    @property
    def metrics(self) -> dict[str, float]:
        judged = (hidden_labels(self.data) != UNLABELLED).any()
        return {"guessed": len(self.guessed)} | ({"wrong": len(self.wrong)} if judged else {})

    def with_guesses(self, rows: Array, guesses: Array) -> "State":
        labels, rounds, sources = self.labels.copy(), self.rounds.copy(), self.sources.copy()
        labels[rows], rounds[rows] = guesses, self.round + 1
        for guess in np.intersect1d(guesses, self.labels):
            old, new = np.flatnonzero(self.labels == guess), rows[guesses == guess]
            sources[new] = old[scipy.spatial.KDTree(self.data.X[old]).query(self.data.X[new])[1]]
        return replace(self, labels=labels, rounds=rounds, sources=sources, round=self.round + 1)


def self_training(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    labelling.check_unlabelled(data, "Self-training")
    member = Member.of(parameters.estimator[0])
    state = State(data, parameters, data.y, np.zeros(len(data.y), int), np.arange(len(data.y)))
    first = model = train(member, data, state.labels, rng)
    labelling.check_probabilistic(member, model, parameters)
    yield Step(tell_start(state), 1, grain=ROUND)
    yield Step(tell_trained(state, model, None), 2, model, state.metrics, ROUND)

    while len(rest := state.unlabelled) and state.round < parameters.max_iter:
        probabilities = model.probabilities(data.X[rest])
        confidence = probabilities.max(axis=1)
        if parameters.criterion == "threshold":
            picked = np.flatnonzero(~ties.at_most(confidence, parameters.threshold, probability_scale(confidence)))
        else:
            picked = ties.argsort(-confidence, probability_scale(np.sort(confidence)[::-1][1:]))[: parameters.k_best]
        yield Step(tell_picked(state, probabilities, picked), 3, model, state.metrics)
        if not len(picked):
            break
        state = state.with_guesses(rest[picked], winners(probabilities[picked]))
        yield Step(tell_labelled(state, rest[picked], probabilities[picked], model), 4, model, state.metrics)
        before, model = model, train(member, data, state.labels, rng)
        yield Step(tell_trained(state, model, before), 2, model, state.metrics, ROUND)

    outcome = "all labelled" if not len(rest) else "out of rounds" if state.round == parameters.max_iter else "unsure"
    yield Step(tell_end(state, model, first, outcome), 5, model, state.metrics, ROUND)
    return outcome


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    member, given = Member.of(parameters.estimator[0]), np.flatnonzero(data.y != UNLABELLED)
    # scikit-learn's refuses to look for more neighbours than there are labels, and cannot number a class that has none.
    if getattr(member.parameters, "n_neighbors", 0) > len(given) or len(np.unique(data.y[given])) < len(data.classes):
        return None
    if (inner := twin_of_member(member, subset(data, given))) is None:
        return None
    settings = {name: getattr(parameters, name) for name in ("criterion", parameters.criterion, "max_iter")}
    exact = inner.exact and parameters.criterion == "threshold"
    return Twin("sklearn.semi_supervised.SelfTrainingClassifier", {"estimator": inner, **settings}, exact=exact)


SELF_TRAINING = Algorithm(
    id="self-training",
    title="Self-training",
    task=Task.CLASSIFY,
    family=labelling.FAMILY,
    parameters=Parameters,
    steps=self_training,
    pseudocode=pseudocode,
    grains=("stage", "round"),
    setup_stops=2,
    metrics={"wrong": "wrong", "guessed": "guessed"},
    uses_unlabelled=True,
    uses_distances=False,
    accepts_nominal=True,
    row_limit=labelling.ROW_LIMIT,
    twin=twin,
    works=Example(
        "unequal-sizes",
        "If gaps part the classes, the labels spread through each, and the boundary moves into the gap.",
        hidden_share=0.99,
    ),
    fails=Example(
        "separable",
        "If its first guesses are wrong, it learns from them and grows surer of the mistake.",
        hidden_share=0.99,
    ),
)
