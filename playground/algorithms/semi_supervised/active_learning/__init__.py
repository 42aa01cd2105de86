"""Active learning: the learner chooses the point to be labelled next. The hidden labels answer, or the user."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from playground.algorithms.members import Member
from playground.algorithms.semi_supervised import labelling
from playground.algorithms.semi_supervised.active_learning import captions
from playground.algorithms.semi_supervised.active_learning.captions import Query, State
from playground.algorithms.semi_supervised.active_learning.measures import MEASURES
from playground.algorithms.semi_supervised.active_learning.parameters import Parameters
from playground.algorithms.semi_supervised.labelling import fitter, hidden_accuracy, hidden_labels, originals
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.data.dataset import UNLABELLED, Array, Recipe
from playground.data.splits import lots
from playground.errors import InputError
from playground.textbook.semi_supervised import active_learning as textbook
from playground.textbook.semi_supervised.learners import Fit, Trained

QUERY = 1


class Line(Pseudocode):
    TRAIN = "train on the labelled points"
    SCORE = "score each unlabelled point"
    ASK = "ask the oracle"
    REPEAT = "repeat while queries are left"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    score, pick = {
        "least-confidence": ("uncertainty = 1 − max P", "the highest"),
        "margin": ("margin = best P − second best P", "the smallest"),
        "entropy": ("uncertainty = Σ p log₂(1/p)", "the highest"),
        "committee": ("a committee votes on each point", "the most disputed"),
        "random": ("draw an unlabelled point at random", "it"),
    }[parameters.strategy]
    return Line.texts({Line.SCORE: score, Line.ASK: f"ask the oracle about {pick}"})


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    member, asks_user = Member.of(parameters.estimator[0]), parameters.oracle == "user"
    pool, fit = askable(data, parameters), fitter(member, data, rng)
    # Each row's lot comes from its id, so that erasing one point does not deal the others anew.
    pool = pool[lots(ids_of(data)[pool], int(rng.integers(2**31))).argsort()]
    answered = recorded(data, parameters.answers, pool) if asks_user else []
    moment, label = 0, UNLABELLED

    def oracle(_: int) -> tuple[Array, int]:
        return copies(data, query.row), label

    for event in textbook.active_learning(data.X, data.y, pool, fit, strategy(data, parameters, fit, rng), oracle):
        match event:
            case Trained(model, labels) if label == UNLABELLED:
                if parameters.strategy not in ("committee", "random"):
                    labelling.check_probabilistic(member, model, parameters, ", or query by committee")
                baseline = random_accuracies(member, data, parameters.n_random_runs, rng.spawn(1)[0])
                state = State(data, parameters, labels, model).scored(hidden_accuracy(data, model))
                unused = len(parameters.answers) - len(answered) if asks_user else 0
                yield Step(captions.tell_start(state, unused), Line.TRAIN, model, state.metrics, QUERY)
            case textbook.Ranked():
                query, moment = Query(*event), moment + 1
                label = UNLABELLED if asks_user else int(hidden_labels(data)[query.row])
                if answered:  # it stays with its point, even if an edit has since put another point first
                    moment, row, label = answered.pop(0)
                    query = replace(query, place=query.rows.tolist().index(row))
                yield Step(captions.tell_scores(state, query), Line.SCORE, model, state.metrics)
            case textbook.Asked():
                yield Step(captions.tell_asked(state, query, label), Line.ASK, model, state.metrics, moment=moment)
                if label == UNLABELLED:
                    return "waiting for an answer"
            case Trained(model, labels):
                state = replace(state, labels=labels, model=model, before=state.model, asked=(*state.asked, query.row))
                state = state.scored(hidden_accuracy(data, model), next(baseline, None))
                yield Step(captions.tell_trained(state, query), Line.TRAIN, model, state.metrics, QUERY)
                if len(state.asked) == parameters.n_queries:
                    break

    left = len(pool) - len(state.asked)
    yield Step(captions.tell_end(state, left), Line.REPEAT, model, state.metrics, QUERY)
    return "out of questions" if left else "all asked"


def strategy(data: Data, parameters: Parameters, fit: Fit, rng: np.random.Generator) -> Callable[..., textbook.Ranked]:
    if parameters.strategy == "random":
        return textbook.by_chance
    if parameters.strategy == "committee":
        return partial(textbook.by_committee, X=data.X, fit=fit, size=parameters.n_estimators, rng=rng)
    return partial(textbook.by_uncertainty, measure=MEASURES[parameters.strategy].uncertainty)


def copies(data: Data, row: int) -> Array:
    """The point and any jittered copy of it, which takes the same label."""
    return np.flatnonzero(data.rows == data.rows[row])


def random_accuracies(member: Member, data: Data, runs: int, rng: np.random.Generator) -> Iterator[float]:
    """The mean accuracy after 1, 2, … questions about random points, which the hidden labels answer."""
    truth, fit = hidden_labels(data), fitter(member, data, rng)
    pool = np.unique(originals(data)[truth != UNLABELLED])
    known = [np.flatnonzero(data.y != UNLABELLED)] * runs
    labels = np.maximum(data.y, truth[originals(data)])
    for asked in zip(*[rng.permutation(pool) for _ in range(runs)], strict=True):
        known = [np.union1d(rows, copies(data, row)) for rows, row in zip(known, asked, strict=True)]
        yield float(np.mean([hidden_accuracy(data, fit(rows, labels[rows])) or 0 for rows in known]))


def askable(data: Data, parameters: Parameters) -> Array:
    """The points that the oracle can label."""
    labelling.check_unlabelled(data, "Active learning")
    known = data.y == UNLABELLED if parameters.oracle == "user" else hidden_labels(data) != UNLABELLED
    if not known.any():
        raise InputError(
            "These points have no hidden labels to look up. Answer the queries yourself, or hide some labels.",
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
    steps=narrate,
    code=(textbook.active_learning,),
    pseudocode=pseudocode,
    grains=("stage", "question"),
    grain_labels={"stage": "step", "question": "query"},
    setup_stops=1,
    metrics={"asked": "queried"},
    uses_unlabelled=True,
    uses_distances=False,
    accepts_nominal=True,
    row_limit=labelling.ROW_LIMIT,
    works=Example(
        Recipe("separable", 80, 0.9, seed=7),
        "The learner asks for labels near the decision boundary. "
        "These few labels teach it more than labels chosen at random.",
        {"n_queries": 5, "n_random_runs": 5},
        hidden_share=0.99,
        test_share=0,
    ),
    fails=Example(
        "xor",
        "The learner asks only about points where it is uncertain. "
        "It never checks an XOR cluster where it is confident but wrong.",
        {"estimator": "knn weights=distance", "n_queries": 8},
        hidden_share=0.99,
    ),
)
