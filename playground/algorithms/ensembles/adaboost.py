"""AdaBoost (SAMME), over any classifier: one that takes no weights is given rows resampled by weight."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.ensembles.adaboost_working import mistakes_table, rounds_table, vote_table, weights_table
from playground.algorithms.ensembles.committee import FAMILY, Committee, Tried, gallery
from playground.algorithms.ensembles.examples import three_stumps
from playground.algorithms.members import Member
from playground.algorithms.shared.fitting import check_suits, fit_weighted, twin_of_member
from playground.algorithms.trees.tree_models import TreeModel, borders, where_cut
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Chart, Curve, Curves, Table
from playground.core.charts.ensembles import Combination
from playground.core.charts.gallery import MOST_POINTS, Gallery, Panel
from playground.core.marks import Boxes, Cuts, Mark, Rings, Sketch
from playground.core.models import Partition
from playground.core.parameters import flag, integer, learners, number
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.figures import percents_apart
from playground.printing.rounding import operands, threshold
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.ensembles import adaboost as textbook
from playground.textbook.ties import SUMMED
from playground.wording import count, num, percent, significant_digits, subscript, tex

ROUND = 1
STUMP = {"id": "decision-tree", "criterion": "gini", "max_depth": 1}
MOST_IN_A_ROW = 5  # with more rounds, the learners are shown in a grid
MOST_RINGED = 10  # more rings would hide how the points have grown
MOST_DRAWS = 5  # of a resample, before concluding that the learner cannot beat chance


@dataclass(frozen=True)
class Parameters:
    estimator: tuple[Mapping[str, Any], ...] = learners([STUMP], "Base learner", several=False)
    n_estimators: int = integer(30, "Rounds", 1, 300, limits=(1, 2000), log=True)
    learning_rate: float = number(
        1, "η · learning rate", 0.05, 2, limits=(0.001, 5), log=True, help="Multiplies each learner's weight α."
    )
    halve_alpha: bool = flag(
        False,
        "Halve α: ½ ln",
        help="As in most books: α = ½ ln((1 − ε)/ε), "
        "and the weights of correctly classified rows are multiplied by exp(−α). The model is the same.",
    )


class Line(Pseudocode):
    START = "give every row the same weight w"
    TRAIN = "train a weak learner on the weighted rows"
    JOIN = "add it to the vote with weight α"
    REWEIGHT = "multiply its mistakes' w by exp(α)"
    REPEAT = "repeat, then predict by weighted vote"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    halved = {Line.REWEIGHT: "w × exp(α) if wrong, exp(−α) if right"}
    return Line.texts(halved if parameters.halve_alpha else None)


def update_rule(parameters: Parameters) -> tuple[Callable[[float, int], float], Callable[[Array, float], Array]]:
    if parameters.halve_alpha:
        return textbook.half_alpha, textbook.raise_wrong_lower_right
    return textbook.full_alpha, textbook.raise_wrong


@dataclass(frozen=True, eq=False)
class Round:
    """A learner, the rows that it gets wrong, and their total weight ε. `weights` are the rows', if few."""

    model: Partition
    wrong: Array
    error: float
    alpha: float
    weights: Array | None


@dataclass(frozen=True, eq=False)
class State:
    """All the steps of a run share `rounds`, which only grows; this one sees the first `committee.size`."""

    data: Data
    parameters: Parameters
    member: Member
    committee: Committee
    rounds: list[Round]
    weights: Array


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    member, k = Member.of(parameters.estimator[0]), len(data.classes)
    check_suits(member, data)

    def fit(weights: Array) -> Tried:
        for _ in range(1 if member.algorithm.accepts_weights else MOST_DRAWS):
            model = fit_weighted(member, data, weights, rng)
            predicted = model.predict(data.X)
            if textbook.beats_guessing(weights[predicted != data.y].sum(), k):
                break
        return Tried(model, data.X, predicted)

    rounds, rate = parameters.n_estimators, parameters.learning_rate
    events = textbook.adaboost(data.X, data.y, k, fit, rounds, rate, *update_rule(parameters))
    start = next(events)
    assert isinstance(start, textbook.Weighted)
    committee = Committee.empty(data.classes, len(data.features), decisive=0.3)
    state = State(data, parameters, member, committee, [], start.weights)
    yield Step(tell_start(state), Line.START, grain=ROUND)
    for event in events:
        match event:
            case textbook.Trained(learner, mistakes, error):
                new = Round(learner.model, mistakes, error, 0, state.weights if len(data.y) <= MOST_POINTS else None)
                metrics = {"weighted_error": error}
                yield Step(tell_learner(state, new), Line.TRAIN, state.committee.if_any(), metrics)
            case textbook.Dropped():
                yield Step(tell_useless(state, new), Line.REPEAT, state.committee.if_any() or new.model, metrics, ROUND)
                return "no better than chance"
            case textbook.Joined(alpha):
                state.rounds.append(replace(new, alpha=alpha))
                state = replace(state, committee=state.committee.joined_by(new.model, alpha))
                if not len(new.wrong):
                    yield Step(tell_flawless(state), Line.JOIN, state.committee, metrics, ROUND)
                    return "a learner made no mistake"
                yield Step(tell_alpha(state), Line.JOIN, state.committee, metrics)
            case textbook.Weighted(weights):
                before, state = state, replace(state, weights=weights)
                yield Step(tell_weights(before, state), Line.REWEIGHT, state.committee, metrics, ROUND)
    yield Step(tell_end(state), Line.REPEAT, state.committee, metrics, ROUND)
    return "all rounds done"


# What each step says and shows


def noun(state: State) -> str:
    is_stump = state.member.algorithm.id == "decision-tree" and state.member.parameters.max_depth == 1
    return "stump" if is_stump else "learner"


def alpha_text(each: Round) -> str:
    return f"{each.alpha:.2f}" if len(each.wrong) else "∞"


def charts(state: State, candidate: Round | None, focused: bool) -> list[Chart]:
    """A few learners stand in a row and feed the vote. Many are a grid of terms, above the curve of their weights."""
    size, planned = state.committee.size, state.parameters.n_estimators
    rounds = [*state.rounds[:size], *([candidate] if candidate else [])]
    names = [f"{noun(state)} {number + 1}" for number in range(min(planned, MOST_IN_A_ROW))]

    def panel(index: int) -> Panel:
        each = rounds[index]
        description = f"Round {index + 1}: {count(len(each.wrong), 'mistake')}, of weight ε = {num(each.error)}."
        term = subscript("h", index + 1)
        term = term if each is candidate else f"{alpha_text(each)} {term}"
        label = names[index] if planned <= MOST_IN_A_ROW else term
        note = count(len(each.wrong), "error") if planned <= MOST_IN_A_ROW else ""
        return Panel(label, each.model, description, Rings(each.wrong, role="alert"), sizes=each.weights, note=note)

    title, alphas = f"{noun(state).capitalize()}s", [each.alpha for each in rounds[:size]]
    members = replace(gallery(title, len(rounds), planned, panel, focused), labels=state.data.y)
    if planned > MOST_IN_A_ROW:
        curve = Curve("α", np.arange(size) + 1, np.array(alphas))
        weights = Curves("Learner weights", [curve] if size else [], "round", y_label="learner weight α")
        return [replace(members, summed=True, labels=None), weights]
    result = Gallery(title, [Panel("weighted vote", state.committee)] if size else [], places=1, labels=state.data.y)
    labels = [f"α = {alpha_text(each)}" for each in rounds[:size]]
    return [Combination(title, replace(members, awaited=names), "weighted vote", result, alphas, labels)]


def picture(
    state: State, caption: str, formula: list[str], *marks: Mark, candidate: Round | None = None, focused: bool = True
) -> Story:
    shown, working = charts(state, candidate, focused), partial(vote_working, state)
    return Story(caption, formula, marks, shown, values={"weight": state.weights}, sizes=state.weights, working=working)


def vote_working(state: State) -> list[Table]:
    rounds = state.rounds[: state.committee.size]
    if not rounds:
        return [mistakes_table(state.data, state.weights)]
    alphas = [each.alpha if len(each.wrong) else math.inf for each in rounds]
    return [rounds_table([each.error for each in rounds], alphas), vote_table(state.data, state.committee)]


def learner_marks(state: State, model: Partition, stump: TreeModel | None) -> list[Mark]:
    """A stump's leaves are in the colours that they predict, if the canvas has all the features."""
    label, marks = f"this {noun(state)}", list[Mark]()
    if stump and len(state.data.features) <= 2:
        for path, counts in stump.leaves:
            marks.append(Boxes(*stump.corners([path]), groups=[int(counts.argmax())], role="faint"))
    if stump and (cut := stump.root.split) and cut.gap:  # also if both sides have one class
        return [*marks, Cuts(cut.feature, borders(cut), label=label, role="focus")]
    return [*marks, Sketch(model, label=label, role="focus")]


@told_later
def tell_start(state: State) -> Telling:
    rows = len(state.weights)
    caption = f"All {rows} points start with the same weight, which their size shows."
    if noun(state) == "stump":
        caption += " Each weak learner is a stump: a tree of one split."
    yield caption
    return picture(state, caption, [rf"w_i = \frac{{1}}{{{rows}}} = {tex(1 / rows)}"])


@told_later
def tell_learner(state: State, new: Round) -> Telling:
    exact, model = state.member.algorithm.accepts_weights, new.model
    how = "trained on the weighted rows" if exact else "trained on rows resampled by weight"
    stump = model if noun(state) == "stump" and isinstance(model, TreeModel) else None
    does, question = "gets", None
    if stump and (split := stump.root.split):
        answers = np.unique([leaf.value.argmax() for leaf in stump.root.children])
        same = f" but predicts {state.data.classes[answers[0]]} either way" if len(answers) == 1 else ""
        does, question = f"splits on “{stump.texts.question(split)}”{same}. It gets", where_cut(split)
    caption = (
        f"{noun(state).capitalize()} {state.committee.size + 1}, {how}, {does} "
        f"{count(len(new.wrong), 'point')} wrong: {percent(new.error)} of the weight."
    )
    yield caption
    formula = [rf"\varepsilon = \sum_{{\text{{wrong}}}} w_i = {tex(new.error)}"]
    marks = [*learner_marks(state, model, stump), Rings(new.wrong, label="its mistake", role="alert")]
    story = picture(state, caption, formula, *marks, candidate=new)
    story = replace(story, question=question, omits=("model", "mistakes"))
    return replace(story, working=lambda: [mistakes_table(state.data, state.weights, model.predict(state.data.X))])


@told_later
def tell_alpha(state: State) -> Telling:
    data, size, rate = state.data, state.committee.size, state.parameters.learning_rate
    new, K = state.rounds[size - 1], len(data.classes)
    wrong = int((state.committee.predict(data.X) != data.y).sum())
    error, guessing = percents_apart(new.error, 1 - 1 / K)
    caption = (
        f"An error of {error}, against {guessing} for guessing, earns a learner weight of "
        f"α = {num(new.alpha)}. The vote of {count(size, noun(state))} gets {count(wrong, 'point')} wrong."
    )
    yield caption
    halved = state.parameters.halve_alpha

    def alpha(rate: float, right: float, missed: float) -> float:
        return rate * np.log(right / missed * (K - 1)) / (2 if halved else 1)

    rate, right, missed = operands(new.alpha, alpha, rate, 1 - new.error, new.error)
    general = r"\ln \frac{1 - \varepsilon}{\varepsilon}" + (r" + \ln(K - 1)" if K > 2 else "")
    worked = rf"\ln \frac{{{tex(right)}}}{{{tex(missed)}}}" + (rf" + \ln {K - 1}" if K > 2 else "")
    if rate != 1 or (halved and K > 2):
        general, worked = rf"\left({general}\right)", rf"\left({worked}\right)"
    if halved and rate != 1:
        general, worked = rf"\frac{{\eta}}{{2}} {general}", rf"\frac{{{tex(rate)}}}{{2}} {worked}"
    elif halved:
        general, worked = rf"\frac{{1}}{{2}} {general}", rf"\frac{{1}}{{2}} {worked}"
    elif rate != 1:
        general, worked = rf"\eta {general}", f"{tex(rate)} {worked}"
    formula = [rf"\alpha = {general}", f"= {worked} = {tex(new.alpha)}"]
    return picture(state, caption, formula)


@told_later
def tell_weights(before: State, after: State) -> Telling:
    new = after.rounds[after.committee.size - 1]
    held, holds = percents_apart(new.error, after.weights[new.wrong].sum())
    caption = (
        f"Its {count(len(new.wrong), 'mistake gains', 'mistakes gain')} weight, and the rest lose it. "
        f"The mistakes held {held} of the weight and now hold {holds}."
    )
    yield caption
    weights, growth = before.weights[new.wrong], math.exp(new.alpha)
    heaviest = new.wrong[ties.argmax(weights, SUMMED * weights.max())]
    halved, (_, factors_of) = after.parameters.halve_alpha, update_rule(after.parameters)
    factors = factors_of(np.isin(np.arange(len(after.weights)), new.wrong), new.alpha)
    total = before.weights @ factors
    # Worked back from the last line, so that each result has the digits that the later lines need.
    old, rough, total = operands(
        after.weights[heaviest], lambda w, g, Z: w * g / Z, before.weights[heaviest], growth, total
    )
    right, missed, fine = operands(
        total, lambda right, missed, g: right / (g if halved else 1) + missed * g, 1 - new.error, new.error, growth
    )
    shrunk = f"{tex(right)} / {tex(fine)}" if halved else tex(right)
    finest = max(rough, fine, key=significant_digits)
    [alpha] = operands(finest, np.exp, new.alpha)
    formula = [
        rf"e^{{\alpha}} = e^{{{tex(alpha)}}} = {tex(finest)}",
        rf"Z = {shrunk} + {tex(missed)} \cdot {tex(fine)} = {tex(total)}",
        rf"w \leftarrow {tex(old)} \cdot {tex(rough)} / {tex(total)} = {tex(after.weights[heaviest])}",
    ]
    marks = [Rings(new.wrong, label="its mistake", role="alert")] if len(new.wrong) <= MOST_RINGED else []
    story = replace(picture(after, caption, formula, *marks), omits=("mistakes",))
    return replace(
        story, working=lambda: [weights_table(after.data, before.weights, new.wrong, factors, after.weights)]
    )


@told_later
def tell_useless(state: State, new: Round) -> Telling:
    ending = "It is dropped, and boosting stops." if state.committee.size else "There is nothing to boost."
    caption = (
        f"An error of {percent(new.error)} is no better than guessing, so its weight α would be 0 or less. {ending}"
    )
    yield caption
    K = len(state.data.classes)
    tied = new.error <= 1 - 1 / K + textbook.TINY
    error = f"{tex(new.error)} =" if tied else f"{tex(threshold(new.error, [1 - 1 / K]))} >"
    formula = [rf"\varepsilon = {error} 1 - \frac{{1}}{{{K}}}"]
    return picture(state, caption, formula, focused=False)


@told_later
def tell_flawless(state: State) -> Telling:
    caption = f"This {noun(state)} makes no mistake, so it decides alone. No weight can grow, and boosting stops."
    yield caption
    return picture(state, caption, [r"\varepsilon = 0,\ \text{so}\ \alpha \to \infty"])


@told_later
def tell_end(state: State) -> Telling:
    data, size = state.data, state.committee.size
    wrong = int((state.committee.predict(data.X) != data.y).sum())
    held = np.sort(state.weights)[::-1].cumsum()
    hard = int(ties.below(held, 0.5, SUMMED).sum()) + 1
    caption = (
        f"The first {noun(state)} got {count(len(state.rounds[0].wrong), 'point')} wrong; the weighted vote of "
        f"{size} gets {wrong}. Half of the weight has ended up on {count(hard, 'hard point')}."
    )
    yield caption
    formula = [rf"\hat y(x) = \arg\max_k \sum_{{t=1}}^{{{size}}} \alpha_t\,[h_t(x) = k]"]
    return picture(state, caption, formula, focused=False)


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    member = Member.of(parameters.estimator[0])
    estimator = twin_of_member(member, data) if member.algorithm.accepts_weights else None
    if estimator is None or estimator.before:  # scikit-learn never resamples, and passes no weights into a pipeline
        return None
    settings = {"n_estimators": parameters.n_estimators, "learning_rate": parameters.learning_rate, "random_state": 0}
    return Twin("sklearn.ensemble.AdaBoostClassifier", {"estimator": estimator} | settings, exact=estimator.exact)


ADABOOST = Algorithm(
    id="adaboost",
    title="AdaBoost",
    task=Task.CLASSIFY,
    family=FAMILY,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.adaboost,),
    pseudocode=pseudocode,
    grains=("stage", "round"),
    grain_labels={"stage": "sub-step"},
    setup_stops=1,
    metrics={"weighted_error": "weighted error ε"},
    uses_distances=False,
    accepts_nominal=True,
    twin=twin,
    works=Example(
        three_stumps,
        "The labels have no noise. "
        "Each decision stump makes mistakes, but the weighted vote of three stumps makes none.",
        {"n_estimators": 3},
    ),
    fails=Example(
        "xor",
        "In XOR, the class depends on two features together. "
        "Each stump uses only one feature, so their weighted vote cannot learn it.",
    ),
)
