"""Stacking: instead of a fixed vote, a meta-learner learns what to make of the members' predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.algorithms.ensembles import heterogeneous
from playground.algorithms.ensembles.committee import FAMILY, edges_of
from playground.algorithms.ensembles.examples import unequal_members
from playground.algorithms.ensembles.heterogeneous import Cached, boundaries, combination, errors_chart
from playground.algorithms.members import Member
from playground.algorithms.shared.fitting import check_suits, fit_classifier, twin_of_member
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Bars, Chart, Table
from playground.core.charts.ensembles import MARGIN, Combination
from playground.core.charts.gallery import Gallery, Thumbnail
from playground.core.marks import Rings
from playground.core.models import Grid, Partition, winners
from playground.core.parameters import integer, learners
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import Array, Column
from playground.textbook import ties
from playground.textbook.ensembles import stacking as textbook
from playground.textbook.ensembles.stacking import meta_features
from playground.textbook.ties import SUMMED
from playground.textbook.validation.folds import stratified_folds
from playground.wording import count, listing, num, percent, shortened, tex_vector

STAGE = 1
ROWS_LISTED = 100
CELLS = 96  # across the picture of the meta-learner's features


@dataclass(frozen=True)
class Parameters:
    estimators: tuple[Mapping[str, Any], ...] = learners(heterogeneous.DEFAULT_MEMBERS, "Estimators")
    final_estimator: tuple[Mapping[str, Any], ...] = learners(
        [{"id": "logistic-regression"}], "Meta-learner", several=False
    )
    cv: int = integer(4, "Folds", 2, 10)


class Line(Pseudocode):
    DEAL = "split the rows into stratified folds"
    HOLD_OUT = "predict each fold from the others"
    TRAIN = "train that member on all the rows"
    META = "train a meta-learner on the predictions"
    PREDICT = "predict by members, then meta-learner"


@dataclass(frozen=True, eq=False)
class Stack(Partition):
    members: Sequence[Cached]
    names: Sequence[str]
    meta: Partition
    classes: tuple[str, ...]

    @property
    def sure_at(self) -> float | None:
        return self.meta.sure_at

    def inputs(self, X: Array) -> Array:
        return meta_features([member.probabilities(X) for member in self.members])

    def scores(self, X: Array) -> Array:
        return self.meta.scores(self.inputs(X))

    def predict(self, X: Array) -> Array:
        return textbook.stacked_prediction(X, self.members, self.meta)

    def probabilities(self, X: Array) -> Array:
        return self.meta.probabilities(self.inputs(X))

    def grid_scores(self, grid: Grid) -> Array:
        return heterogeneous.combined_on(
            grid, self.members, lambda _, answers: self.meta.scores(meta_features(answers))
        )

    def edges(self, feature: int) -> Array | None:
        return edges_of(self.members, feature)

    def explain(self, x: Array) -> Story:
        winner = self.predict(x[None])[0]
        percents = (percent(member.probabilities(x[None])[0, winner]) for member in self.members)
        opinions = listing((f"{name} {text}" for name, text in zip(self.names, percents, strict=True)), most=4)
        caption = (
            f"The members' probabilities of {self.classes[winner]} are: {opinions}. From those the meta-learner "
            f"makes it {percent(self.probabilities(x[None])[0, winner])}, so the class is {self.classes[winner]}."
        )
        return Story(caption, marks=boundaries(self.members))


@dataclass(frozen=True, eq=False)
class State:
    """`held_out` has the members' out-of-fold probabilities, shape (rows, classes) each; NaN for folds yet to come."""

    data: Data
    names: list[str]
    folds: Array
    models: tuple[Cached, ...] = ()
    held_out: tuple[Array, ...] = ()


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    members = heterogeneous.checked_members(parameters.estimators, data)
    meta_learner, names = Member.of(parameters.final_estimator[0]), heterogeneous.names_of(members)
    state = State(data, names, heterogeneous.deal_folds(data, parameters.cv, rng))
    check_suits(meta_learner, replace(data, features=()))
    yield Step(tell_folds(state), Line.DEAL, grain=STAGE)

    def fit_meta(Z: Array) -> Partition:
        return fit_classifier(meta_learner, meta_table(data, names, Z), rng)

    fits = heterogeneous.row_learners(members, data, rng)
    for event in textbook.stacking(data.X, len(data.classes), fits, fit_meta, state.folds):
        match event:
            case textbook.FoldPredicted(fold, model, held_out):
                state = replace(state, held_out=(*state.held_out[: len(state.models)], held_out))
                yield Step(tell_fold(state, model, fold), Line.HOLD_OUT, model)
            case textbook.Trained(model):
                state = replace(state, models=(*state.models, model))
                yield Step(tell_member(state), Line.TRAIN, model, grain=STAGE)
            case textbook.Stacked(meta):
                stack = Stack(state.models, names, meta, data.classes)
                yield Step(tell_meta(state, stack), Line.META, stack, grain=STAGE)
                yield Step(tell_end(state, stack), Line.PREDICT, stack, grain=STAGE)
    return "stacked"


def meta_table(data: Data, members: Sequence[str], X: Array) -> Data:
    """The meta-learner's training rows: the same labels, and the members' predictions as features."""
    classes = data.classes[1:] if len(data.classes) == 2 else data.classes
    names = [f"{member}: {name}" for member in members for name in classes]
    features = tuple(Column(name, "numeric", values) for name, values in zip(names, X.T, strict=True))
    return replace(data, X=X, features=features, scaler=None)


def reliance(state: State, meta: Partition) -> Array:
    """For each member, how far the meta-learner's probabilities move if that member gives only its average answer."""
    usual, moves = meta.probabilities(meta_features(state.held_out)), []
    for index, own in enumerate(state.held_out):
        muted = [*state.held_out[:index], np.tile(own.mean(axis=0), (len(own), 1)), *state.held_out[index + 1 :]]
        moves.append(np.abs(meta.probabilities(meta_features(muted)) - usual).sum(axis=1).mean() / 2)
    return np.array(moves)


# What each step says and shows


def handed_on(state: State) -> tuple[str, list[Array]]:
    """A name for each member's out-of-fold probabilities that are shown, and their values.

    With two classes they are the second's, as the meta-learner gets them; with more, the true class's.
    """
    data, two = state.data, len(state.data.classes) == 2
    values = [each[np.arange(len(each)), 1 if two else data.y] for each in state.held_out]
    return f"P({data.classes[1] if two else 'its class'})", values


def predictions_table(state: State, focus: Sequence[int]) -> Table:
    data, (name, columns), rows = state.data, handed_on(state), []
    awaited = ["·"] * (len(state.names) - len(columns))
    for row, own in enumerate(data.y[:ROWS_LISTED]):
        written = ("·" if np.isnan(column[row]) else f"{column[row]:.2f}" for column in columns)
        rows.append([f"{data.rows[row] + 1}: {data.classes[own]}", *written, *awaited])
    return Table("Predictions", [f"{name} by", *(f"#{each + 1}" for each in range(len(state.names)))], rows, focus)


def diagram(
    state: State, models: Sequence[Partition], stack: Stack | None = None, focus: int | None = None
) -> Combination:
    name, inputs = handed_on(state)
    chart = combination(state.data, state.names, models, "meta-learner", stack, focus)
    return replace(chart, inputs=inputs, input_label=f"out-of-fold {name}")


def with_meta_features(
    chart: Combination, state: State, pair: Sequence[int], meta: Partition | None = None
) -> Combination:
    """With two classes, its result gives way to two members' out-of-fold predictions, plotted against each other."""
    if len(state.data.classes) != 2 or len(pair) != 2:
        return chart
    Z, regions = meta_features(state.held_out), None
    wrong = np.all([winners(state.held_out[each]) != state.data.y for each in pair], axis=0)  # by both
    if meta:
        wrong = meta.predict(Z) != state.data.y
        ticks = (np.arange(CELLS) + 0.5) / CELLS * (1 + 2 * MARGIN) - MARGIN
        spots = np.tile(Z.mean(axis=0), (CELLS**2, 1))
        spots[:, pair] = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
        regions = meta.predict(spots).reshape(CELLS, CELLS)
    order = wrong.argsort(kind="stable")  # the mistakes go on top, where no crowd hides them
    description = "The meta-learner's training points. Its regions are drawn with any other member at its mean."
    picture = Thumbnail("the meta-learner's data", description, None, regions, wrong=np.flatnonzero(wrong[order]))
    points = (Z[:, pair] + MARGIN) / (1 + 2 * MARGIN)
    across, up = (f"P({state.data.classes[1]}) by {state.names[each]}" for each in pair)
    result = Gallery("Result", (), labels=state.data.y[order], points=points[order], thumbnails=[picture])
    return replace(chart, result=result, result_axes=(across, up))


def charts(state: State, models: Sequence[Partition], fold_rows: Sequence[int] = ()) -> list[Chart]:
    """The last of the `models` is in focus. It may be a copy of the next member, trained without one fold."""
    members = diagram(state, models, focus=len(models) - 1 if models else None)
    members = with_meta_features(members, state, list(range(len(state.models)))[-2:])
    errors = errors_chart(state.data, [*state.names, "stack"], state.models)
    return [members, errors, predictions_table(state, fold_rows)]


def weighted_diagram(state: State, stack: Stack) -> Combination:
    """A linear meta-learner of two classes has one weight for each member. Any other shows its reliance on each."""
    if stack.meta.affine and len(stack.classes) == 2:
        size = len(stack.members)
        leads = np.diff(stack.meta.scores(np.vstack([np.zeros(size), np.eye(size)])))[:, 0]
        name, weights = "weight", leads[1:] - leads[0]
    else:
        name, weights = "reliance", reliance(state, stack.meta)
    labels = [f"{name} {num(weight)}" for weight in weights.round(2)]
    return replace(diagram(state, state.models, stack), weights=weights.tolist(), weight_labels=labels)


@told_later
def tell_folds(state: State) -> Telling:
    caption = (
        f"The {len(state.folds)} training rows are split into {state.folds.max() + 1} stratified folds, so that the "
        "meta-learner can learn from out-of-fold predictions."
    )
    yield caption
    marks = [Rings(np.flatnonzero(state.folds == 0), label="fold 1")]
    return Story(caption, marks=marks, charts=charts(state, ()), values={"fold": state.folds + 1})


@told_later
def tell_fold(state: State, model: Partition, fold: int) -> Telling:
    data, index, rows = state.data, len(state.models), np.flatnonzero(state.folds == fold)
    wrong = int((model.predict(data.X[rows]) != data.y[rows]).sum())
    caption = (
        f"{state.names[index]} is trained without fold {fold + 1} and predicts its "
        f"{count(len(rows), 'row')}, {wrong} wrongly. Its probabilities become the meta-learner's features."
    )
    yield caption
    formula = [
        rf"P_{index + 1}(x_{{{data.rows[rows[0]] + 1}}}) = {tex_vector(state.held_out[index][rows[0]].round(2))}"
    ]
    shown = charts(state, [*state.models, model], rows.tolist())
    return Story(caption, formula, [Rings(rows, label=f"fold {fold + 1}")], shown, omits=["figures"])


@told_later
def tell_member(state: State) -> Telling:
    data, index, rows = state.data, len(state.models) - 1, len(state.folds)
    unseen = np.flatnonzero(winners(state.held_out[index]) != data.y)
    caption = (
        f"{state.names[index]} got {len(unseen)} of its {rows} out-of-fold predictions wrong. "
        "They are kept for the meta-learner, and it is now trained on all the rows."
    )
    yield caption
    formula = [rf"\text{{out-of-fold error}} = \frac{{{len(unseen)}}}{{{rows}}} = {len(unseen) / rows:.3f}"]
    return Story(caption, formula, charts=charts(state, state.models), omits=["figures"])


@told_later
def tell_meta(state: State, stack: Stack) -> Telling:
    data, relied = state.data, reliance(state, stack.meta)
    favourite = state.names[ties.argmax(relied, SUMMED)]
    caption = "The meta-learner learns the class from the members' out-of-fold predictions alone. "
    caption += f"It relies most on {favourite}." if relied.max() > 1e-9 else "It finds no use for them."
    yield caption
    opinions = np.array([member.probabilities(data.X) for member in stack.members])
    row = int(opinions.std(axis=0).sum(axis=1).argmax())
    formula = [
        rf"z = {tex_vector(stack.inputs(data.X)[row].round(2))}",
        rf"\text{{meta}}(z) = {tex_vector(stack.probabilities(data.X)[row].round(2))}",
    ]
    weighted = replace(weighted_diagram(state, stack), result=diagram(state, ()).result)
    most_relied_on = sorted(ties.argsort(-relied, SUMMED)[:2].tolist())
    shown = [
        with_meta_features(weighted, state, most_relied_on, stack.meta),
        errors_chart(data, [*state.names, "stack"], state.models),
        Bars("Reliance", state.names, relied.round(3), "change in P without this member"),
    ]
    question = WhichClass("The members disagree here. What will the stack say?", [row], int(stack.predict(data.X)[row]))
    marks = [*boundaries(stack.members), Rings([row], label="most disputed point", role="focus")]
    return Story(caption, formula, marks, shown, question=question, omits=("model", "mistakes"))


@told_later
def tell_end(state: State, stack: Stack) -> Telling:
    data = state.data
    caption = (
        "A new point goes to the members, and their predictions to the meta-learner. "
        "The fair way to judge the stack is on test rows, which neither has seen."
    )
    yield caption
    inputs = r",\ ".join(shortened((f"P_{each + 1}(x)" for each in range(len(stack.members))), r"\ldots", most=3))
    shown = [weighted_diagram(state, stack), errors_chart(data, [*state.names, "stack"], [*state.models, stack])]
    return Story(caption, [rf"\hat y(x) = \text{{meta}}({inputs})"], charts=shown)


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    twins, stack = heterogeneous.named_twins(parameters.estimators, data), steps[-1].model
    assert isinstance(stack, Stack)
    table = meta_table(data, stack.names, stack.inputs(data.X))
    final = twin_of_member(Member.of(parameters.final_estimator[0]), table)
    if twins is None or final is None or not heterogeneous.gives_probabilities(twins):
        return None
    settings = {"estimators": twins, "final_estimator": final, "cv": parameters.cv, "stack_method": "predict_proba"}
    return Twin("sklearn.ensemble.StackingClassifier", settings, exact=False)


STACKING = Algorithm(
    id="stacking",
    title="Stacking",
    task=Task.CLASSIFY,
    family=FAMILY,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.stacking, textbook.stacked_prediction, stratified_folds),
    pseudocode=Line.texts(),
    grains=("fold", "stage"),
    grain_labels={"stage": "member"},
    opening_grain=STAGE,
    main_picture="Members",
    canvas_optional=True,
    accepts_nominal=True,
    twin=twin,
    works=Example(
        unequal_members,
        "Some base models are better than others. "
        "The meta-learner learns which to trust, while a simple vote would count them equally.",
        {"estimators": "logistic-regression; naive-bayes; decision-tree max_depth=1"},
        test_share=0.5,
        seed=3,
    ),
    fails=Example(
        "circles",
        "Both base models are linear and cannot separate the rings. "
        "The meta-learner sees only their predictions, so it fails too.",
        {"estimators": "logistic-regression; logistic-regression"},
    ),
)
