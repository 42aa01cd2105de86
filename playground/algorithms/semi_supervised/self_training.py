"""Self-training: a classifier labels the points that it is sure of, and then learns from its own guesses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import scipy

from playground.algorithms.members import Member
from playground.algorithms.semi_supervised import labelling
from playground.algorithms.semi_supervised.labelling import hidden_accuracy, hidden_labels, originals
from playground.algorithms.shared.fitting import subset, twin_of_member
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Chart, Curve, Curves, Histogram, Threshold
from playground.core.marks import Crosses, Labels, Mark, Rings, Sketch
from playground.core.models import Partition
from playground.core.parameters import choice, integer, learners, number
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import UNLABELLED, Array, Recipe
from playground.metrics.classification import probability_scale
from playground.printing.figures import percents_apart
from playground.printing.rounding import threshold
from playground.textbook import ties
from playground.textbook.semi_supervised import self_training as textbook
from playground.textbook.semi_supervised.learners import Trained
from playground.wording import Rounded, count, num, percent, tex, tex_vector

ROUND = 1


class Line(Pseudocode):
    START = "start with the few given labels"
    TRAIN = "train on the labelled points"
    PICK = "pick unlabelled points with P > threshold"
    LABEL = "pseudo-label each with its likeliest class"
    REPEAT = "repeat until none is picked"


@dataclass(frozen=True)
class Parameters:
    criterion: str = choice("threshold", "Criterion", {"threshold": "threshold", "k_best": "k most confident"})
    threshold: float = number(
        0.9,
        "Confidence threshold",
        0.5,
        0.99,
        limits=(0, 1),
        when={"criterion": ("threshold",)},
        help="A point gets its most probable class as a pseudo-label if that probability is higher than this.",
    )
    k_best: int = integer(
        10, "k · labels a round", 1, 100, limits=(1, 10_000), log=True, when={"criterion": ("k_best",)}
    )
    max_iter: int = integer(40, "Maximum rounds", 1, 200, limits=(1, 500), log=True)
    estimator: tuple[Mapping[str, Any], ...] = learners(
        [{"id": "logistic-regression", "C": 10}], "Base learner", several=False
    )


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    return Line.texts({Line.PICK: "pick the k most confident points"} if parameters.criterion == "k_best" else None)


@dataclass(frozen=True, eq=False)
class State:
    """For each point: its label, and the round in which it got it, or 0 if it was given."""

    data: Data
    parameters: Parameters
    labels: Array
    rounds: Array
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

    @cached_property
    def metrics(self) -> dict[str, float]:
        judged = (hidden_labels(self.data) != UNLABELLED).any()
        return {"guessed": len(self.guessed)} | ({"wrong": len(self.wrong)} if judged else {})

    def with_guesses(self, rows: Array, guesses: Array) -> "State":
        labels, rounds = self.labels.copy(), self.rounds.copy()
        labels[rows], rounds[rows] = guesses, self.round + 1
        return replace(self, labels=labels, rounds=rounds, round=self.round + 1)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    labelling.check_unlabelled(data, "Self-training")
    member = Member.of(parameters.estimator[0])
    pick = partial(textbook.above_threshold, threshold=parameters.threshold, scale=probability_scale)
    if parameters.criterion == "k_best":
        pick = partial(textbook.k_best, k=parameters.k_best, scale=probability_scale)

    state = State(data, parameters, data.y, np.zeros(len(data.y), int))
    fit = labelling.fitter(member, data, rng)
    for event in textbook.self_training(data.X, data.y, fit, pick, parameters.max_iter):
        match event:
            case Trained() if not state.round:
                first = model = event.model
                labelling.check_probabilistic(member, model, parameters)
                yield Step(tell_start(state), Line.START, grain=ROUND)
                yield Step(tell_trained(state, model, None), Line.TRAIN, model, state.metrics, ROUND)
            case Trained():
                before, model = model, event.model
                yield Step(tell_trained(state, model, before), Line.TRAIN, model, state.metrics, ROUND)
            case textbook.Picked(P, sure):
                yield Step(tell_picked(state, P, sure), Line.PICK, model, state.metrics)
            case textbook.PseudoLabelled(rows, guesses):
                state = state.with_guesses(rows, guesses)
                yield Step(tell_labelled(state, rows, P[sure], model), Line.LABEL, model, state.metrics)

    outcome = "out of rounds" if state.round == parameters.max_iter else "unsure"
    if not len(state.unlabelled):
        outcome = "all labelled"
    yield Step(tell_end(state, model, first, outcome), Line.REPEAT, model, state.metrics, ROUND)
    return outcome


def confidence_chart(state: State, confidence: Array) -> Histogram:
    rows = state.unlabelled[: len(confidence)]  # none, until there is a model to be confident
    chart = Histogram("Confidence", confidence, "confidence of unlabelled points", accepts=True, data_rows=rows)
    chart = replace(chart, span=(1 / len(state.data.classes), 1))
    if state.parameters.criterion == "k_best":
        return replace(chart, guides=np.sort(confidence)[-state.parameters.k_best :][:1])
    return replace(chart, threshold=Threshold(state.parameters.threshold, "threshold", "threshold"))


def labels_chart(state: State) -> Chart:
    def total(rows: Array) -> Array:
        return np.bincount(state.rounds[rows], minlength=state.round + 1).cumsum()

    rounds = np.arange(state.round + 1)
    curves = [Curve("pseudo-labels", rounds, total(state.guessed))]
    if "wrong" in state.metrics:
        curves.append(Curve("wrong", rounds, total(state.wrong), dashed=True))
    everyone = 0, int((state.data.y == UNLABELLED).sum())
    chart = Curves("Labels", curves, "round", x_range=(0, max(state.round, 4)), y_label="points", y_range=everyone)
    return replace(chart, on_request=True)


def picture(state: State, caption: str, formula: Sequence[str], confidence: Array | None, *extra: Mark) -> Story:
    """`confidence` is of the points that are still unlabelled."""
    data = state.data
    marks = [
        Rings(np.flatnonzero(data.y != UNLABELLED), label="given label"),
        Crosses(state.wrong, label="wrong pseudo-label", role="alert"),
        *extra,
    ]
    charts = [confidence_chart(state, np.empty(0) if confidence is None else confidence), labels_chart(state)]
    values = {"labelled in round": np.where(state.rounds > 0, state.rounds, np.nan)}
    if confidence is not None:
        values["confidence"] = np.full(len(data.y), np.nan)
        values["confidence"][state.unlabelled] = confidence
    return Story(
        caption, formula, marks, charts, values=values, labels=state.labels[originals(data)], omits=["mistakes"]
    )


def confidence_of(state: State, model: Partition) -> Array:
    rest = state.unlabelled
    return model.probabilities(state.data.X[rest]).max(axis=1) if len(rest) else np.empty(0)


@told_later
def tell_start(state: State) -> Telling:
    grey = len(state.unlabelled)
    caption = (
        f"{count(len(state.labels) - grey, 'point has', 'points have')} a label, and {grey:,} "
        f"{'is' if grey == 1 else 'are'} unlabelled. Can the learner label those itself, the most confident first?"
    )
    yield caption
    return picture(state, caption, [], None)


@told_later
def tell_trained(state: State, model: Partition, before: Partition | None) -> Telling:
    guessed, given = len(state.guessed), int((state.data.y != UNLABELLED).sum())
    accuracy = hidden_accuracy(state.data, model)
    score = "" if accuracy is None else f" It gets {percent(accuracy)} of the hidden labels right."
    if before is None:
        caption = f"Train on the {given:,} given labels alone.{score}"
        yield caption
        return picture(state, caption, [], confidence_of(state, model))
    caption = f"Train again, on the {given:,} given labels and {count(guessed, 'pseudo-label')}.{score}"
    yield caption
    formula = [rf"n = {given} + {guessed} = {given + guessed}"]
    return picture(state, caption, formula, confidence_of(state, model), Sketch(before, label="previous boundary"))


@told_later
def tell_picked(state: State, probabilities: Array, picked: Array) -> Telling:
    parameters, rest, confidence = state.parameters, state.unlabelled, probabilities.max(axis=1)
    # The nearest case to the line: the least sure that is picked, or else the surest that is not.
    edge = picked[confidence[picked].argmin()] if len(picked) else confidence.argmax()
    name, least, grey = state.data.name(rest[edge]), confidence[edge], count(len(rest), "unlabelled point")
    line, test = Rounded(parameters.threshold), ""
    if parameters.criterion == "k_best":
        caption = f"Of {grey}, pick the {len(picked):,} most confident. The last of those is {name}, at {num(least)}."
    elif not len(picked):
        least = threshold(least, [line]) if ties.below(least, line, probability_scale(least)) else line
        caption = f"No unlabelled point has a confidence above {num(line)}. The nearest is {name}, at {num(least)}."
        test = rf" \le {tex(line)}"
    else:
        least = threshold(least, [line])
        caption = (
            f"Of {grey}, {count(len(picked), 'has', 'have')} a confidence above {num(line)}. "
            f"The lowest of those is {name}, at {num(least)}."
        )
        test = f" > {tex(line)}"
    caption = f"Round {state.round + 1}. {caption}"
    yield caption
    shown = [least if p == confidence[edge] else p for p in probabilities[edge]]
    formula = [rf"P = {tex_vector(shown)}", rf"\max P = {tex(least)}{test}"]
    rings = Rings(rest[picked], np.zeros(len(picked)), label="picked", role="focus")  # the tightest rings
    tag = Labels([rest[edge]], [f"lowest: {num(least)}" if len(picked) else num(least)], role="focus")
    return picture(state, caption, formula, confidence, rings, tag)


def beside_mistakes(state: State, rows: Array) -> int:
    """For how many of these rows the nearest point that had their label before this round is wrong."""
    X, found = state.data.X, 0
    for label in np.unique(state.labels[rows]):
        earlier = np.flatnonzero((state.labels == label) & (state.rounds < state.round))
        _, nearest = scipy.spatial.KDTree(X[earlier]).query(X[rows[state.labels[rows] == label]])
        found += int(np.isin(earlier[nearest], state.wrong).sum())
    return found


@told_later
def tell_labelled(state: State, rows: Array, probabilities: Array, model: Partition) -> Telling:
    wrong = np.intersect1d(rows, state.wrong)
    caught = beside_mistakes(state, wrong)
    caption = f"{count(len(rows), 'point takes', 'points take')} the predicted class as a pseudo-label."
    if len(wrong):
        caption += f" {count(len(wrong), 'is', 'are')} wrong"
        caption += (
            f"; {count(caught, 'lies', 'lie')} by an earlier mistake." if caught else ", but the model cannot know."
        )
    elif (hidden_labels(state.data)[rows] != UNLABELLED).all():
        caption += " The hidden labels agree."
    yield caption
    edge = probabilities.max(axis=1).argmin()
    row, guess = int(rows[edge]), int(state.labels[rows[edge]])
    formula = [rf"P = {tex_vector(probabilities[edge])}", rf"\hat y = \arg\max P = \text{{class }} {guess + 1}"]
    story = picture(state, caption, formula, confidence_of(state, model))
    return replace(story, question=WhichClass("Which label will this point take?", [row], guess))


@told_later
def tell_end(state: State, model: Partition, first: Partition, outcome: str) -> Telling:
    parameters, left = state.parameters, len(state.unlabelled)
    caption = {
        "all labelled": f"After {count(state.round, 'round')} every point has a label.",
        "out of rounds": f"Round {state.round} was the last, with {count(left, 'point')} still unlabelled.",
        "unsure": f"It stops, unsure of {count(left, 'point')}.",
    }[outcome]
    start, end = hidden_accuracy(state.data, first), hidden_accuracy(state.data, model)
    if not state.round:
        caption += " Nothing was learnt from them: lower the threshold, or label the k most confident."
    elif start is not None and end is not None:
        was, now = percents_apart(start, end)
        change = f"stayed at {now}" if was == now else f"{'rose' if end > start else 'fell'} from {was} to {now}"
        caption += f" Accuracy on the hidden labels {change}, with {count(len(state.wrong), 'wrong pseudo-label')}."
    yield caption
    alone = Sketch(first, label="given labels alone")
    story = picture(state, caption, [], confidence_of(state, model), alone)
    if state.round:
        return story
    offer = labelling.setting("Label the k most confident", parameters, criterion="k_best")
    return replace(story, offer=("No point passed the threshold.", offer))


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
    steps=narrate,
    code=(textbook.self_training,),
    pseudocode=pseudocode,
    grains=("stage", "round"),
    grain_labels={"stage": "step"},
    setup_stops=2,
    metrics={"wrong": "wrong", "guessed": "pseudo-labels"},
    plotted_only=("wrong",),
    uses_unlabelled=True,
    uses_distances=False,
    accepts_nominal=True,
    row_limit=labelling.ROW_LIMIT,
    twin=twin,
    works=Example(
        Recipe("separable", 120, 0.1, seed=9),
        "A clear gap separates the classes. "
        "Correct pseudo-labels spread through each class, and the boundary moves into the gap.",
        hidden_share=0.99,
        test_share=0,
    ),
    fails=Example(
        "separable",
        "There are very few labels, and some early pseudo-labels are wrong. "
        "The model trains on them and reinforces its own mistakes.",
        hidden_share=0.99,
    ),
)
