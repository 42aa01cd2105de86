"""Tuning: choose a learner's hyperparameters by cross-validation, and open the test set only once the choice is made.

The training score cannot choose, because it favours whatever memorises most. The test set must not, because a score
that has been used to choose is no longer a fair one. So every value is judged on the same validation folds.
"""

import itertools
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Chart
from playground.core.charts.grids import HeatGrid
from playground.core.charts.splits import Round, SplitBars
from playground.core.models import Model, Regressor
from playground.core.parameters import flag, integer, numbers, setting
from playground.core.pseudocode import Pseudocode
from playground.core.step import TESTED, Step, Steps, Story, Telling, told_later
from playground.errors import InputError, Offer
from playground.experiments.shared import fold_scoring, pictures
from playground.experiments.shared.examples import harvests
from playground.experiments.shared.fold_scoring import NO_ROWS, FoldScores, Measure, Trial
from playground.experiments.shared.learner import Learner, indexed, on_its_own
from playground.experiments.shared.trials import folds, learner_parameter, parts
from playground.experiments.validation import candidates
from playground.experiments.validation.candidates import Axis, axis_title
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.validation.folds import random_folds, stratified_folds
from playground.textbook.validation.grid_search import Chosen, Tested, grid_search
from playground.textbook.validation.scoring import Averaged, Failed, Scored, Split
from playground.wording import count

MOST_ON_A_CURVE, MOST_ON_A_SIDE = 15, 6
VALUE = 1
MOST_ROUNDS = 5
ABOVE_SHARE = 0.34  # of the height, for the folds and then the fits
ON_A_GRID = {"grid": (True,)}
TYPED = "The values to try. If empty, they are spread over the range of the parameter's slider."


@dataclass(frozen=True)
class Parameters:
    parameter: str | None = setting(
        "Hyperparameter",
        clears=("values",),
        help="The hyperparameter to tune. Auto picks the one that usually matters most.",
    )
    values: tuple[float, ...] = numbers("Values", help=TYPED)
    grid: bool = flag(False, "Grid search", help="Try every pair of values of two hyperparameters.")
    second_parameter: str | None = setting("Second parameter", when=ON_A_GRID, clears=("second_values",))
    second_values: tuple[float, ...] = numbers("Values", when=ON_A_GRID, help=TYPED)
    cv: int = integer(5, "Folds", 2, 10, limits=(2, 100))
    learner: Sequence[dict[str, Any]] = learner_parameter({"id": "knn"})


class Line(Pseudocode):
    DEAL = "hold out the test set; make the folds"
    VALIDATE = "for each value: validate on each fold"
    AVERAGE = "    average the folds' scores"
    KEEP = "keep the best value; train on all"
    TEST = "score on the test set, once"


@dataclass(frozen=True, eq=False)
class Search(FoldScores):
    """The values to try, and their scores so far. By trial, `models` are trained on all the folds."""

    axes: list[Axis]
    folds: list[Array]
    models: dict[int, Model]

    @property
    def best(self) -> int:
        """The first, in a tie."""
        return Measure.of(self.data).best(self.scores[: self.done].mean(axis=1))

    @property
    def best_mean(self) -> float:
        return float(self.scores[self.best].mean())

    def places(self, trial: int) -> list[tuple[Axis, int]]:
        """The first parameter changes fastest."""
        row, column = divmod(trial, len(self.axes[0].values))
        return list(zip(self.axes, (column, row), strict=False))

    def values(self, trial: int) -> dict[str, Any]:
        return {axis.name: axis.values[place] for axis, place in self.places(trial)}

    def text(self, trial: int) -> str:
        return ", ".join(f"{axis.label} = {axis.ticks[place]}" for axis, place in self.places(trial))


def choose_axes(member: Member, data: Data, parameters: Parameters, rows: int) -> list[Axis]:
    automatic = Parameters(grid=parameters.grid, cv=parameters.cv, learner=parameters.learner)
    reset, title = Offer("Choose for me", {"parameters": asdict(automatic)}), member.algorithm.title
    second = parameters.second_parameter if parameters.grid else None
    first = parameters.parameter or candidates.most_telling(member, data, second)
    if first is None:
        raise InputError(f"{title} has no {'other ' * bool(second)}parameter to tune. Choose another learner.")
    wanted = [(first, parameters.values)]
    if parameters.grid:
        second = second or candidates.most_telling(member, data, first)
        if second is None:
            single = Offer("Tune that one", {"parameters": asdict(replace(parameters, grid=False))})
            raise InputError(f"A grid needs two parameters, and {title} has only one to tune.", single)
        if second == first:
            raise InputError("A grid needs two different parameters. Change one of them.", reset)
        wanted.append((second, parameters.second_values))
    most = MOST_ON_A_SIDE if parameters.grid else MOST_ON_A_CURVE
    axes = [candidates.axis(member, name, typed, most, rows, reset) for name, typed in wanted]
    candidates.check_effect(member, axes, reset)
    return axes


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    member, measure, rows = Member.of(parameters.learner[0]), Measure.of(data), fold_scoring.open_rows(data)
    dealt, seeds = folds(data, rows, parameters.cv, rng), fold_scoring.draw_seeds(rng, parameters.cv + 1)
    axes = choose_axes(member, data, parameters, len(rows) - len(dealt[0]))
    shape = int(np.prod([len(axis.values) for axis in axes])), parameters.cv
    search, sealed = Search(data, np.empty(shape), np.empty(shape), axes, dealt, {}), parts(data, rows, NO_ROWS)
    yield Step(tell_plan(search), Line.DEAL, grain=VALUE, parts=sealed)

    learner, X = Learner(member, rng), indexed(data)
    grid = [search.values(index) for index in range(len(search.scores))]
    events = grid_search(X, data.y, dealt, grid, learner.fit, learner.merit, measure.scale)
    clock = itertools.count(1)
    for event in events:
        tried = search.done
        if isinstance(event, Averaged | Failed):
            learner.seed = seeds[-1]
        if isinstance(event, Averaged):
            try:  # the canvas shows each value's model of all the rows, and a value that has none is no use
                model = learner.fit(X[rows], data.y[rows], **grid[tried])
            except InputError as error:
                event = events.throw(error)
        match event:
            case Split(fold):
                learner.seed = seeds[fold]
            case Scored(fold, model):
                trial = learner.trial
                search.scores[tried, fold] = trial.score
                search.train_scores[tried, fold] = Trial.of(model, data, trial.trained, trial.trained).score
                next(clock)
                told = tell_fold(search, trial, search.scores[tried, : fold + 1].copy())
                yield Step(told, Line.VALIDATE, model, parts=trial.parts)
            case Averaged():
                search.models[tried] = model
                search = search.summed_up(next(clock))
                metrics = measure.metric("validation", search.scores[tried].mean())
                yield Step(tell_value(search), Line.AVERAGE, model, metrics, VALUE, parts=sealed)
            case Failed():
                refusal = fold_scoring.refusal_of(event)
                search = search.failed(next(clock))
                yield Step(tell_refusal(search, refusal), Line.AVERAGE, grain=VALUE, parts=sealed)
                if search.done == len(grid) and np.isnan(search.scores).all():
                    raise InputError(f"None of these values works. {refusal}")
            case Chosen(setting, model):
                learner.part = TESTED
                metrics = measure.metric("validation", search.best_mean)
                offer = Offer(f"Use in {member.algorithm.title}", on_its_own(parameters.learner[0] | setting))
                yield Step(tell_best(search, len(X) - len(rows), offer), Line.KEEP, model, metrics, VALUE, parts=sealed)
            case Tested():
                trial = learner.trial
                yield Step(tell_test(search, trial, offer), Line.TEST, model, metrics, VALUE, parts=trial.parts)
    return "finished"


def _remarks(search: Search) -> dict[int, str]:
    """The best trial, and of those that validate worse, the loosest and the closest fit to the training set."""
    measure, best = Measure.of(search.data), search.best
    training, validation = (measure.merits(each.mean(axis=1)) for each in (search.train_scores, search.scores))
    worse = ties.below(validation, validation[best], measure.scale)
    found = {}
    for name, excess in (("underfitting", training[best] - training), ("overfitting", training - training[best])):
        if len(trials := np.flatnonzero(worse & ties.below(0, excess, measure.scale))):
            found[int(trials[excess[trials].argmax()])] = name
    return found | {best: "best"}


def _fits(search: Search) -> list[Chart]:
    """The best curve between the misfits."""
    rows = np.concatenate(search.folds)
    return [
        pictures.miniature(f"{search.text(trial)}: {name}", "", search.data, rows, search.models[trial])
        for trial, name in sorted(_remarks(search).items())
    ]


def _folds(search: Search, trial: int | None, pending: Array) -> SplitBars:
    """Each fold held out in turn, with its score in this trial. Of many folds, or above a grid, only the bar."""
    bar, measure = pictures.bar_of_folds(search.data, search.folds, len(pending) - 1), Measure.of(search.data)
    if len(search.folds) > MOST_ROUNDS or len(search.axes) > 1:
        return bar
    scores = search.scores[trial] if trial is not None and trial < search.done else pending
    known = dict(enumerate(scores[np.isfinite(scores)].tolist()))
    rounds = [
        Round(f"model {fold + 1}", pictures.holding_out(bar, fold), known.get(fold))
        for fold in range(len(search.folds))
    ]
    return replace(
        bar,
        rounds=rounds,
        cells=[block.size for block in bar.blocks],
        measure=f"validation {measure.name}",
        percent=measure.classifies,
        focus=len(pending) - 1 if len(pending) else None,
        summary=("mean", float(scores.mean())) if len(known) == len(rounds) else None,
        plotted=False,
    )


def _heat_grid(search: Search, title: str, part: str, scores: Array, focus: int | None, best: int | None) -> HeatGrid:
    measure, (across, down), means = Measure.of(search.data), search.axes, scores[: search.done].mean(axis=1)
    grid = HeatGrid(title, across.ticks, down.ticks, means, across.label, down.label, f"{part} {measure.name}")
    grid = replace(grid, percent=measure.classifies, lower_is_better=not measure.classifies)
    return replace(grid, focus=focus, best=best, steps=search.steps)


def _charts(search: Search, focus: int | None, test: float | None = None, pending: Array = NO_ROWS) -> list[Chart]:
    """With no trial in `focus`, the search is either yet to start or decided."""
    first, best = search.axes[0], search.best if focus is None and search.done else None
    bar = _folds(search, focus if best is None else best, pending)
    above: list[Chart] = [bar]
    share = ABOVE_SHARE if bar.rounds else pictures.BAR_SHARE
    if best is not None and isinstance(search.models[best], Regressor) and pictures.fits_canvas(search.data):
        above, share = _fits(search), ABOVE_SHARE
    if len(search.axes) > 1:
        validation = _heat_grid(search, "Tuning", "validation", search.scores, focus, best)
        training = _heat_grid(search, "Training", "training", search.train_scores, focus, best)
        return [replace(validation, above=above, above_share=share, alone=True), training]
    curve = search.sweep("Tuning", first.ticks, axis_title(first.spec), focus, joined=not first.spec.options)
    if best is not None:
        curve = replace(curve, best=best, remarks=_remarks(search), final=None if test is None else ("test", test))
    return [replace(curve, above=above, above_share=share, pending=pending)]


@told_later
def tell_plan(search: Search) -> Telling:
    data, dealt = search.data, search.folds
    rows = np.concatenate(dealt)
    sealed, labels = len(data.X) - len(rows), " and ".join(axis.label for axis in search.axes)
    what = count(len(search.scores), "pair" if len(search.axes) > 1 else "value")
    caption = f"Try {what} of {labels}, scoring each by {len(dealt)}-fold cross-validation on {len(rows):,} points."
    seal = "The test set is not touched until the end." if sealed else ""
    caption = f"{caption} {fold_scoring.rare_class(data, rows, len(dealt)) or seal}".strip()
    yield caption
    return Story(caption, charts=_charts(search, None))


@told_later
def tell_fold(search: Search, trial: Trial, so_far: Array) -> Telling:
    caption = f"With {search.text(search.done)}, fold {len(so_far)} is the validation set: the model {trial.outcome()}."
    yield caption
    return Story(caption, [trial.formula()], charts=_charts(search, search.done, pending=so_far))


@told_later
def tell_value(search: Search) -> Telling:
    measure, tried, best = Measure.of(search.data), search.done - 1, search.best
    mean, best_mean = measure.texts(search.scores[tried].mean(), search.best_mean)
    if not tried:
        verdict = ""
    elif best == tried:
        verdict = " The best so far."
    else:
        verdict = " That ties with the best." if mean == best_mean else f" The best is still {best_mean}."
        training = measure.merits(search.train_scores[[tried, best]].mean(axis=1))
        baseline, leading = measure.merits(np.array([fold_scoring.baseline(search.data)[1], search.best_mean]))
        # Until some value beats the baseline, the trouble is underfitting.
        if mean != best_mean and baseline < leading and ties.below(training[1], training[0], measure.scale):
            verdict = " Better in training than the best so far, but worse in validation: overfitting."
    caption = (
        f"With {search.text(tried)}, the folds average {measure.named(search.train_scores[tried].mean())} in training "
        f"and {mean} in validation.{verdict}"
    )
    yield caption
    return Story(caption, search.mean_formulas(tried), charts=_charts(search, tried), omits=["figures"])


@told_later
def tell_refusal(search: Search, refusal: str) -> Telling:
    tried = search.done - 1
    caption = f"No score with {search.text(tried)}. {fold_scoring.reason(refusal)}"
    yield caption
    return Story(caption, charts=_charts(search, tried))


@told_later
def tell_best(search: Search, sealed: int, offer: Offer) -> Telling:
    best, rows = search.best, len(search.data.X) - sealed
    caption = f"Validation picks {search.text(best)}, with {Measure.of(search.data).named(search.best_mean)}. "
    if sealed:
        caption += f"It is retrained on all {rows:,} points of the folds; the test set is still untouched."
    else:
        caption += "A winner's score is optimistic: hold out a test set for an unbiased one."
    yield caption
    story = Story(caption, search.mean_formulas(best)[1:], charts=_charts(search, None), omits=["figures"])
    return story if sealed else replace(story, offer=(f"Best: {search.text(best)}.", offer))


@told_later
def tell_test(search: Search, trial: Trial, offer: Offer) -> Telling:
    promised = Measure.of(search.data).text(search.best_mean)
    caption = (
        f"Only now use the test set: the chosen model {trial.outcome()}. "
        f"That is the score to report; validation said {promised}."
    )
    yield caption
    return Story(
        caption,
        [trial.formula()],
        charts=_charts(search, None, test=trial.score),
        omits=["residuals", "figures"],
        question=trial.question(),
        offer=(f"Best: {search.text(search.best)}.", offer),
    )


TUNING = Algorithm(
    id="tuning",
    title="Hyperparameter tuning",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=narrate,
    code=(grid_search, stratified_folds, random_folds),
    pseudocode=Line.texts(),
    main_picture="Tuning",
    works=Example(
        harvests,
        "A higher degree always lowers the training error. "
        "The validation error shows which degree neither underfits nor overfits.",
        {"learner": [{"id": "linear-regression"}], "values": (1, 2, 3, 4, 5, 6, 7, 8, 9), "cv": 4},
        test_share=0.25,
        seed=2,
    ),
    fails=Example(
        "xor",
        "A linear SVM is the wrong model for XOR. "
        "Tuning cannot help, because no value of C lets a straight line separate the classes.",
        {"learner": [{"id": "svm", "kernel": "linear"}], "values": (0.01, 0.1, 1, 10)},
    ),
    grains=("fold", "value"),
    opening_grain=VALUE,
    metrics={"validation_accuracy": "CV accuracy", "validation_rmse": "CV RMSE"},
)
