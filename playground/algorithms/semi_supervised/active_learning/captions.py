"""What each step of active learning says and shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from playground.algorithms.semi_supervised.active_learning.measures import MEASURES, Measure
from playground.algorithms.semi_supervised.active_learning.parameters import Parameters
from playground.algorithms.semi_supervised.labelling import hidden_labels, originals, setting
from playground.core.algorithm import Data
from playground.core.charts import Chart, Curve, Curves, Table
from playground.core.marks import Crosses, Labels, Mark, Rings, Sketch
from playground.core.models import Partition
from playground.core.questions import WhereTo, WhichClass
from playground.core.step import Prompt, Story, Telling, told_later
from playground.data.dataset import UNLABELLED, Array
from playground.printing.figures import numbers_apart
from playground.textbook import ties
from playground.wording import count, listing, num, percent, tex_vector

LISTED = 5
MOST_SKETCHES, MOST_RINGS = 7, 60
LEAST_SIZE, MOST_SIZE = 0.2, 3.0


@dataclass(frozen=True, eq=False)
class State:
    """`accuracies` has one for the start and one for each answer; `baseline` is the same for random questions."""

    data: Data
    parameters: Parameters
    labels: Array
    model: Partition
    before: Partition | None = None
    asked: tuple[int, ...] = ()
    accuracies: tuple[float, ...] = ()
    baseline: tuple[float, ...] = ()

    @property
    def metrics(self) -> dict[str, float]:
        return {"asked": len(self.asked)}

    @property
    def measure(self) -> Measure | None:
        return MEASURES.get(self.parameters.strategy)

    def scored(self, accuracy: float | None, baseline: float | None = None) -> Self:
        if accuracy is None:
            return self
        versus = () if baseline is None else (*(self.baseline or self.accuracies[:1]), baseline)
        return replace(self, accuracies=(*self.accuracies, accuracy), baseline=versus or self.baseline)


@dataclass(frozen=True, eq=False)
class Query:
    """The candidates in order, each with its probabilities or fractions of the vote. That at `place` is asked about."""

    rows: Array
    P: Array
    committee: Sequence[Partition]
    place: int = 0

    @property
    def row(self) -> int:
        return int(self.rows[self.place])


def accuracy_chart(state: State) -> list[Chart]:
    lines = (("active", state.accuracies, False), ("random", state.baseline, True))
    curves = [Curve(label, np.arange(len(y)), np.array(y), dashed) for label, y, dashed in lines if y]
    questions = 0, max(min(state.parameters.n_queries, int((state.data.y == UNLABELLED).sum())), 2)
    chart = Curves("Accuracy", curves, "queries", percent=True, y_label="accuracy", x_range=questions)
    return [chart] if curves else []


def leaders(state: State, query: Query, place: int, most: int) -> list[str]:
    """The likeliest classes of one candidate, each with its probability or votes."""
    p, voters = query.P[place], len(query.committee)
    return [
        f"{state.data.classes[each]} {round(p[each] * voters) if voters else percent(p[each])}"
        for each in ties.argsort(-p, 1)[:most]
        if p[each] >= (1e-9 if voters else min(0.005, p.max()))  # less would be written as 1%
    ]


def why_chart(state: State, query: Query) -> Table:
    """The first few candidates, and for contrast the last."""
    measure = state.measure
    listed = min(LISTED, len(query.rows)) - bool(query.place >= LISTED)
    places = sorted({*range(listed), query.place, len(query.rows) - 1})
    scores = map(num, measure.of(query.P[places])) if measure else (str(place + 1) for place in places)
    likeliest = (", ".join(leaders(state, query, place, 3 if query.committee else 2)) for place in places)
    rows = list(zip(map(str, state.data.rows[query.rows[places]] + 1), likeliest, scores, strict=True))
    header = "point", "votes" if query.committee else "likeliest", measure.name if measure else "drawn"
    return Table("Why", header, rows, [places.index(query.place)], on_request=True)


def picture(state: State, caption: str, formula: Sequence[str], query: Query | None, *extra: Mark) -> Story:
    labelled = np.flatnonzero(state.labels != UNLABELLED)
    few = len(labelled) <= MOST_RINGS
    marks = [Rings(labelled, label="labelled") if few else Rings(np.array(state.asked, int), label="queried"), *extra]
    charts = [*accuracy_chart(state), *([why_chart(state, query)] if query else [])]
    story = Story(caption, formula, marks, charts, labels=state.labels, omits=["mistakes"])
    if query is None or (measure := state.measure) is None:
        return story
    uncertainty = measure.uncertainty(query.P)
    scores, sizes = np.full(len(state.labels), np.nan), np.ones(len(state.labels))
    scores[query.rows] = measure.of(query.P)
    if (span := np.ptp(uncertainty)) > 1e-9:  # squared, so that the few that matter stand out
        sizes[query.rows] = LEAST_SIZE + (MOST_SIZE - LEAST_SIZE) * ((uncertainty - uncertainty.min()) / span) ** 2
    sizes[state.labels != UNLABELLED] = sizes[query.rows].mean()
    return replace(story, values={measure.name: scores}, sizes=sizes[originals(state.data)], size_name="uncertainty")


def working(state: State, query: Query) -> list[str]:
    p, measure = query.P[query.place], state.measure
    if measure is None:
        return [rf"P(\text{{asked}}) = 1 / {len(query.rows)}"]
    symbol = "p" if measure.name == "entropy" else "P"
    return [f"{symbol} = {tex_vector(p)}", *measure.working(p, measure.of(p[None])[0])]


def standing(state: State) -> str:
    """The accuracy so far, against that of as many random questions."""
    if not state.accuracies:
        return ""
    level = len(state.baseline) == len(state.accuracies)
    versus = f"; random labels get {percent(state.baseline[-1])}" if level else ""
    return f" It gets {percent(state.accuracies[-1])} of the hidden labels right{versus}."


@told_later
def tell_start(state: State, unused_answers: int) -> Telling:
    given, parameters = np.flatnonzero(state.labels != UNLABELLED), state.parameters
    caption = (
        f"Train on the {len(given):,} labels that are given.{standing(state)} "
        f"Which {count(parameters.n_queries, 'more', 'more')} should it ask for?"
    )
    if unused_answers:
        caption += f" {count(unused_answers, 'answer fits', 'answers fit')} no unlabelled point and class."
    yield caption
    story = picture(state, caption, [], None)
    if parameters.oracle == "user":
        return story
    return replace(story, offer=("The hidden labels will answer.", setting("I will answer", parameters, oracle="user")))


@told_later
def tell_scores(state: State, query: Query) -> Telling:
    grey, measure = count(len(query.rows), "unlabelled point"), state.measure
    if measure is None:
        caption = f"The model has no say: each of the {grey} is as likely to be drawn."
        yield caption
        return picture(state, caption, working(state, query), query, Rings(query.rows, label="candidate", role="faint"))
    scores, name = measure.of(query.P), measure.name
    voters = f"{len(query.committee)} models, each trained on a bootstrap sample, vote on {grey}."
    if len(scores) > 1 and not ties.zeroed(np.ptp(scores), 1):
        caption = f"{voters} They split alike on all." if query.committee else f"All {grey} score {num(scores[0])}."
        if query.committee and not scores.any():
            caption = f"{voters} With these labels they all agree."
    elif query.committee:
        caption = f"{voters} They disagree on {int((scores > 0).sum()):,}."
    elif len(scores) == 1:
        caption = f"The one unlabelled point that is left scores {num(scores[0])}."
    else:
        surest, least_sure = numbers_apart(scores[-1], scores[0], scale=1)
        caption = (
            f"Score {grey}. The bigger a point, the more uncertain the model is: "
            f"its {name} runs from {surest} to {least_sure}."
        )
    yield caption
    sketches = [Sketch(member, label="committee model") for member in query.committee[:MOST_SKETCHES]]
    story = picture(state, caption, working(state, replace(query, place=0)), query, *sketches)
    return replace(story, question=WhereTo("Which point will it be least sure of?", [query.rows[0]]))


def reason(state: State, query: Query) -> str:
    name, measure = state.data.name(query.row), state.measure
    if query.place:
        return f"Your answer was about {name}, which now ranks {query.place + 1:,} of {len(query.rows):,}."
    if measure is None:
        return f"The random draw is {name}."
    scores, split = measure.of(query.P), listing(leaders(state, query, 0, most=3))
    tied = int(ties.at_most(np.abs(scores - scores[0]), 0, 1).sum())
    if tied > 1:
        return f"{name.capitalize()} is one of {tied:,} that tie for the {measure.best}: {split}."
    return f"{name.capitalize()} has the {measure.best}: {split}."


@told_later
def tell_asked(state: State, query: Query, label: int) -> Telling:
    """`label` is UNLABELLED while the user has yet to answer."""
    parameters, row = state.parameters, query.row
    caption = f"Query {len(state.asked) + 1}. {reason(state, query)}"
    if parameters.oracle != "user":
        caption += " Ask the oracle for its label."
    elif label != UNLABELLED:
        caption += f" You said {state.data.classes[label]}; pick another class to change that."
    else:
        caption += " Press its class's number, or click a point of it."
    yield caption

    ring = Rings([row], np.ones(1), label="query", role="focus")
    marks: list[Mark] = [ring, Labels([row], ["?"], role="focus")]
    if parameters.oracle != "user":
        return picture(state, caption, working(state, query), query, *marks)
    if label == UNLABELLED and state.before:  # an answer leads straight to the next question, so show what it changed
        marks.append(Sketch(state.before, label="previous boundary"))
    # The user must see where the classes are, so one point of each is named, and no swollen point covers it.
    classes, examples = np.unique(state.labels, return_index=True)
    names = [f"{each + 1}: {state.data.classes[each]}" for each in classes[1:]]  # the first is UNLABELLED
    marks += [Rings([row], role="focus"), Labels(examples[1:], names)]
    story = picture(state, caption, working(state, query), query, *marks)
    story = replace(story, sizes=None, prompt=Prompt("answers", row))
    if label != UNLABELLED:
        return story
    if state.asked:
        forget = setting("Forget the answers", parameters, answers=())
        return replace(story, offer=(f"{count(len(state.asked), 'answer')} so far.", forget))
    if (hidden_labels(state.data) != UNLABELLED).any():
        look_up = setting("Use the hidden labels", parameters, oracle="hidden")
        return replace(story, offer=("It waits for you.", look_up))
    return story


@told_later
def tell_trained(state: State, query: Query) -> Telling:
    data, row, before = state.data, state.asked[-1], state.before
    assert before
    label, truth = int(state.labels[row]), hidden_labels(data)[row]
    remark = "as predicted" if before.predict(data.X[[row]])[0] == label else "against the prediction"
    if truth not in (UNLABELLED, label):
        remark = f"though its hidden label is {data.classes[truth]}"
    caption = f"The oracle says {data.classes[label]}, {remark}. Train again.{standing(state)}"
    yield caption
    old, new = (model.probabilities(data.X[[row]])[0] for model in (before, state.model))
    formula = [rf"\text{{before: }} P = {tex_vector(old)}", rf"\text{{now: }} P = {tex_vector(new)}"]
    marks = Sketch(before, label="previous boundary"), Labels([row], [data.classes[label]], role="focus")
    story = picture(state, caption, formula, None, *marks)
    story = replace(story, charts=[*story.charts, why_chart(state, query)])
    if state.parameters.oracle == "user":
        return story
    return replace(story, question=WhichClass("What will the oracle answer?", [row], label))


@told_later
def tell_end(state: State, left: int) -> Telling:
    asked, known = np.array(state.asked), int((state.labels != UNLABELLED).sum())
    caption = f"After {count(len(asked), 'query', 'queries')} it has {known:,} of {len(state.labels):,} labels."
    caption += standing(state) + ("" if left else " Nothing is left to ask.")
    yield caption
    order = Labels(asked[:9], [str(number + 1) for number in range(len(asked[:9]))])
    truth = hidden_labels(state.data)
    wrong = np.flatnonzero((truth != UNLABELLED) & (truth != state.model.predict(state.data.X)))
    return picture(state, caption, [], None, Crosses(wrong, label="still wrong", role="alert"), order)
