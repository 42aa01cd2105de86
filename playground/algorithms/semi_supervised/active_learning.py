"""Active learning: labels are dear, so the learner chooses which point to have labelled next.

It asks about the point that it is least sure of. The oracle that answers is the hidden labels, or the user.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.algorithms.semi_supervised import labelling
from playground.algorithms.semi_supervised.active_learning_stories import (
    Query,
    State,
    tell_asked,
    tell_doubt,
    tell_end,
    tell_start,
    tell_trained,
)
from playground.algorithms.semi_supervised.labelling import hidden_accuracy, hidden_labels, originals, train
from playground.algorithms.semi_supervised.uncertainty import MEASURES, least_confidence, vote_shares
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.models import Partition
from playground.core.parameters import changes, choice, integer, learners
from playground.core.step import Step, Steps
from playground.data.dataset import UNLABELLED, Array
from playground.data.splits import lots
from playground.errors import InputError
from playground.textbook import ties

QUERY = 1
STRATEGIES = {
    "least-confidence": "least confidence",
    "margin": "smallest margin",
    "entropy": "most entropy",
    "committee": "committee's vote",
    "random": "chance",
}


@dataclass(frozen=True)
class Parameters:
    strategy: str = choice(
        "margin", "Ask by", STRATEGIES, help="With two classes, the first three all ask about the same points."
    )
    n_estimators: int = integer(
        5,
        "Committee members",
        2,
        15,
        limits=(2, 50),
        when={"strategy": ("committee",)},
        help="Each is trained on its own random draw of each class's labelled points.",
    )
    oracle: str = choice(
        "hidden",
        "Who answers",
        {"hidden": "hidden labels", "user": "you"},
        help="If you do, the run waits until you pick a class, press its number or click a point of it.",
    )
    n_queries: int = integer(12, "Questions", 1, 100, limits=(1, 500))
    n_random_runs: int = integer(
        3, "Random runs to beat", 0, 20, limits=(0, 100), help="Their mean accuracy is the dashed curve."
    )
    estimator: tuple[Mapping[str, Any], ...] = learners(
        [{"id": "logistic-regression", "C": 100}], "Learner", several=False
    )
    answers: tuple[tuple[float, ...], ...] = changes(
        "Answers", when={"oracle": ("user",)}, help="The question's number, the row's id, the class."
    )


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    score, pick = {
        "least-confidence": ("score each grey point: 1 − max P", "the highest"),
        "margin": ("margin = best P − second best P", "the smallest"),
        "entropy": ("score each grey point: Σ p log₂(1/p)", "the highest"),
        "committee": ("a committee votes on each grey point", "the most disputed"),
        "random": ("draw one grey point by lot", "it"),
    }[parameters.strategy]
    return "train on the labelled points", score, f"ask the oracle about {pick}", "repeat while questions are left"


def active_learning(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    member, asks_user = Member.of(parameters.estimator[0]), parameters.oracle == "user"
    pool, truth = askable(data, parameters), hidden_labels(data)
    # Each row's lot comes from its id, so that erasing one point does not deal the others anew.
    lot = lots(ids_of(data), int(rng.integers(2**31)))
    model = train(member, data, data.y, rng)
    if parameters.strategy not in ("committee", "random"):
        labelling.check_probabilistic(member, model, parameters, ", or ask by a committee's vote")
    by_chance = random_accuracies(member, data, parameters.n_random_runs, rng.spawn(1)[0])
    state = State(data, parameters, data.y, model).scored(hidden_accuracy(data, model))
    answered, moment = recorded(data, parameters.answers, pool) if asks_user else [], 0
    yield Step(
        tell_start(state, len(parameters.answers) - len(answered) if asks_user else 0), 1, model, state.metrics, QUERY
    )

    while len(pool) and len(state.asked) < parameters.n_queries:
        query = rank(state, member, pool, lot, rng)
        moment, label = moment + 1, UNLABELLED if asks_user else int(truth[query.row])
        if answered:  # it stays with its point, even if an edit has since put another point first
            moment, row, label = answered.pop(0)
            query = replace(query, place=query.rows.tolist().index(row))
        yield Step(tell_doubt(state, query), 2, state.model, state.metrics)
        yield Step(tell_asked(state, query, label), 3, state.model, state.metrics, moment=moment)
        if label == UNLABELLED:
            return "waiting for an answer"

        labels, pool = with_label(data, state.labels, query.row, label), pool[pool != query.row]
        model = train(member, data, labels, rng)
        state = replace(state, labels=labels, model=model, before=state.model, asked=(*state.asked, query.row))
        state = state.scored(hidden_accuracy(data, model), next(by_chance, None))
        yield Step(tell_trained(state, query), 1, model, state.metrics, QUERY)

    yield Step(tell_end(state, len(pool)), 4, state.model, state.metrics, QUERY)
    return "out of questions" if len(pool) else "all asked"


def rank(state: State, member: Member, pool: Array, lot: Array, rng: np.random.Generator) -> Query:
    """The pool, with the point to ask about first. A tie goes to the least confident, and then by lot."""
    data, strategy = state.data, state.parameters.strategy
    shares = probabilities = state.model.probabilities(data.X[pool])
    committee: list[Partition] = []
    if strategy == "committee":
        draws = (redrawn(state.labels, rng) for _ in range(state.parameters.n_estimators))
        committee = [train(member, data, state.labels, rng, rows) for rows in draws]
        shares = vote_shares(committee, data.X[pool], len(data.classes))
    order = np.argsort(lot[pool])
    if strategy != "random":
        for doubt in (least_confidence(probabilities), MEASURES[strategy].doubt(shares)):  # the last sort counts most
            order = order[ties.argsort(-doubt[order], 1)]
    return Query(pool[order], shares[order], committee)


def redrawn(labels: Array, rng: np.random.Generator) -> Array:
    """A bootstrap sample within each class, so that no member of the committee misses a class altogether."""
    classes = (np.flatnonzero(labels == label) for label in np.unique(labels[labels != UNLABELLED]))
    return np.concatenate([rng.choice(rows, len(rows)) for rows in classes])


def with_label(data: Data, labels: Array, row: int, label: int) -> Array:
    """Any jittered copy of the point takes the label too."""
    return np.where(data.rows == data.rows[row], label, labels)


def random_accuracies(member: Member, data: Data, runs: int, rng: np.random.Generator) -> Iterator[float]:
    """The mean accuracy after 1, 2, … questions about random points, which the hidden labels answer."""
    truth = hidden_labels(data)
    pool = np.unique(originals(data)[truth != UNLABELLED])
    orders, labels = [rng.permutation(pool) for _ in range(runs)], [data.y] * runs
    for rows in zip(*orders, strict=True):
        labels = [with_label(data, known, row, truth[row]) for known, row in zip(labels, rows, strict=True)]
        yield float(np.mean([hidden_accuracy(data, train(member, data, known, rng)) or 0 for known in labels]))


def askable(data: Data, parameters: Parameters) -> Array:
    """The points that the oracle can label."""
    labelling.check_unlabelled(data, "Active learning")
    known = data.y == UNLABELLED if parameters.oracle == "user" else hidden_labels(data) != UNLABELLED
    if not known.any():
        raise InputError(
            "These grey points have no hidden labels to look up. Answer the questions yourself, or hide some labels.",
            labelling.setting("I will answer", parameters, oracle="user"),
        )
    return np.unique(originals(data)[known])


def ids_of(data: Data) -> Array:
    return data.rows if data.table is None else data.table.ids[data.rows]


def recorded(data: Data, answers: tuple[tuple[float, ...], ...], pool: Array) -> list[tuple[int, int, int]]:
    """The user's answers as (moment, point, class), without those whose point is gone or has a label by now."""
    if any(len(answer) != 3 or any(value % 1 for value in answer) for answer in answers):
        raise InputError("Each answer needs three whole numbers: the question's number, the row's id and the class.")
    waiting = dict(zip(ids_of(data)[pool].tolist(), pool.tolist(), strict=True))
    return [
        (int(moment), waiting.pop(row_id), int(label))
        for moment, row_id, label in sorted(answers)
        if row_id in waiting and 0 <= label < len(data.classes)
    ]


ACTIVE_LEARNING = Algorithm(
    id="active-learning",
    title="Active learning",
    task=Task.CLASSIFY,
    family=labelling.FAMILY,
    parameters=Parameters,
    steps=active_learning,
    pseudocode=pseudocode,
    grains=("stage", "question"),
    setup_stops=1,
    metrics={"asked": "asked"},
    uses_unlabelled=True,
    uses_distances=False,
    accepts_nominal=True,
    row_limit=labelling.ROW_LIMIT,
    works=Example(
        "stretched", "A few labels near the boundary teach it more than many taken at random.", hidden_share=0.99
    ),
    fails=Example(
        "xor",
        "It never asks where it is sure, so it can stay sure and wrong about a whole clump.",
        {"estimator": "knn weights=distance", "n_queries": 8},
        hidden_share=0.99,
    ),
)
