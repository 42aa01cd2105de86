"""Fairness: score one classifier on each group of rows separately, since a good average can hide a failed group."""

from collections.abc import Generator, Iterator
from dataclasses import asdict, dataclass, replace

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.models import Model, Partition
from playground.core.parameters import choice, class_name, column, integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.errors import InputError, Offer
from playground.experiments.diagnostics.fairness import captions as tell
from playground.experiments.diagnostics.fairness.captions import Audit
from playground.experiments.diagnostics.fairness.study import MOST_GROUPS, AsRecorded, OneEach, Study, groups_of, inject
from playground.experiments.shared.examples import applicants
from playground.experiments.shared.fold_scoring import NO_ROWS
from playground.experiments.shared.learner import Learner, indexed
from playground.experiments.shared.trials import PreparedClassifier, learner_parameter, parts
from playground.textbook.arrays import Array
from playground.textbook.diagnostics.biased_data import (
    draw_share,
    historical_bias,
    noisy_categories,
    noisy_numbers,
    split_by_group,
)
from playground.textbook.diagnostics.fairness import (
    Compared,
    Counted,
    Fitted,
    Predicted,
    balancing_weights,
    compare_groups,
    model_per_group,
    one_model,
    rate_counts,
)
from playground.wording import listing

STAGE = 1
IN_DATA = ("historical", "sampling", "measurement", "evaluation")
ON_THE_DATA = (split_by_group, draw_share, historical_bias, noisy_numbers, noisy_categories)


class Line(Pseudocode):
    SPLIT = "split each group into training and test"
    INJECT = "inject a bias, if any"
    TRAIN = "train, and score all test rows"
    COMPARE = "score each group, and compare"
    REMEDY = "apply a remedy, if any; score again"


@dataclass(frozen=True)
class Parameters:
    group: str | None = column(
        "Group by", help="The sensitive attribute, which says which group a row is in. It need not be a feature."
    )
    bias: str = choice(
        "none",
        "Inject bias",
        {name: name for name in ("none", "historical", "sampling", "measurement", "model", "evaluation")},
        help="In order, these add unfair labels, too few training rows, "
        "noisy features, too simple a model, or too few test rows.",
    )
    strength: float = number(0.8, "Strength", 0, 1, percent=True, when={"bias": IN_DATA})
    against: int | None = integer(
        None,
        "Against group",
        1,
        3,
        limits=(1, MOST_GROUPS),
        off="smallest",
        when={"bias": IN_DATA},
        help="The group's number, counted from the top of the chart. "
        "You can also choose it by name at the step that injects the bias.",
    )
    remedy: str = choice(
        "none", "Remedy", {"none": "none", "reweighting": "reweighting", "per-group": "model per group"}
    )
    positive_class: str | None = class_name(
        "Positive class",
        off="last",
        help="The outcome that people want. Recall and the positive rate are measured for this class.",
    )
    test_size: float = number(
        0.5,
        "Test size",
        0.1,
        0.9,
        percent=True,
        help="The share of each class in each group that is held out for testing.",
    )
    learner: tuple[dict[str, object], ...] = learner_parameter({"id": "knn"})


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    study = set_up(data, parameters, rng)
    yield Step(tell.groups(study), Line.SPLIT, parts=parts(data, np.arange(len(data.X)), NO_ROWS))
    yield Step(tell.split(study), Line.SPLIT, grain=STAGE, parts=parts(data, study.training, study.test))

    study = inject(study, parameters.bias, parameters.strength, rng)
    in_use = parts(data, study.training, study.test)
    if parameters.bias != "none":
        told = tell.injected(study, parameters.bias, parameters.strength, next_victim(study, parameters))
        yield Step(told, Line.INJECT, grain=STAGE, parts=in_use)

    learner, X, y = Learner(study.learner, rng), indexed(study.data), study.data.y
    first = yield from report(study, parameters.bias, one_model(X, y, study.training, learner.fit, predict))

    def fit_or_share(X: Array, y: Array) -> Model:
        """A group that is too small for the learner keeps the shared model."""
        try:
            return learner.fit(X, y)
        except InputError:
            return first.models[0]

    if parameters.remedy == "reweighting":
        weights = balancing_weights(study.groups.of[study.training], y[study.training])
        yield Step(tell.weights(first, weights), Line.REMEDY, grain=STAGE, parts=in_use)
        training = one_model(X, y, study.training, lambda X, y: learner.fit(X, y, weights), predict)
        yield from report(study, parameters.bias, training, first)
    elif parameters.remedy == "per-group":
        training = model_per_group(X, y, study.groups.of, study.training, fit_or_share, predict)
        yield from report(study, parameters.bias, training, first)
    return "compared"


def predict(model: Partition, X: Array) -> Array:
    return model.predict(np.asarray(X))


def set_up(data: Data, parameters: Parameters, rng: np.random.Generator) -> Study:
    if not data.classes:
        offer = Offer("Use a classifier", {"parameters": {"group": parameters.group}})
        raise InputError("Recall and the positive rate are about classes. Choose a classifier as the learner.", offer)
    groups = groups_of(data, parameters.group)
    if (wanted := parameters.positive_class or data.classes[-1]) not in data.classes:
        raise InputError(f"There is no class {wanted!r}. These points have {listing(data.classes, 6)}.")
    positive = data.classes.index(wanted)
    sizes = np.bincount(groups.of)
    # A handful of rows with no value is not the minority that anyone means.
    named = [size if name != "unknown" else np.inf for name, size in zip(groups.names, sizes, strict=True)]
    victim = parameters.against - 1 if parameters.against and parameters.bias in IN_DATA else int(np.argmin(named))
    if victim >= len(groups.names):
        listed = listing(groups.names, 6)
        raise InputError(f"There is no group {victim + 1}, only {len(groups.names)}: {listed}. Choose one of them.")
    training, test = split_by_group(groups.of, data.y, parameters.test_size, rng)
    if not len(test):
        raise InputError("There are too few rows in each group to test any. Add points, or test a larger share.")
    return Study(data, data, groups, positive, victim, Member.of(parameters.learner[0]), training, test, NO_ROWS)


def next_victim(study: Study, parameters: Parameters) -> tuple[str, Offer] | None:
    if parameters.bias not in IN_DATA:
        return None
    names, following = study.groups.names, (study.victim + 1) % len(study.groups.names)
    changed = asdict(replace(parameters, against=following + 1))
    return f"Against {names[study.victim]}.", Offer(f"Against {names[following]} instead", {"parameters": changed})


def report(
    study: Study, bias: str, training: Iterator[Fitted | Predicted], earlier: Audit | None = None
) -> Generator[Step, None, Audit]:
    """Of one model for everybody, or of one for each group."""
    data, groups, test = study.data, study.groups, study.test
    models: tuple[Partition, ...] = ()
    while isinstance(fitted := next(training), Fitted):
        models = (*models, fitted.model)
        if earlier and (group := fitted.group) is not None:
            told = tell.own_model(earlier, group, fitted.model)
            own = parts(data, groups.among(study.training, group), NO_ROWS)
            yield Step(told, Line.REMEDY, shown(study, fitted.model), parts=own)

    y, predicted = study.truth.y, fitted.predicted
    audit = Audit(study, bias, models, predicted, rate_counts(y[test], predicted[test], study.positive), earlier)
    each = [shown(study, model) for model in models]
    whole = each[0] if len(each) == 1 else OneEach(study, models, predicted)
    in_use, line = parts(data, study.training, test), Line.REMEDY if earlier else Line.COMPARE
    yield Step(tell.overall(audit), Line.REMEDY if earlier else Line.TRAIN, whole, grain=STAGE, parts=in_use)
    for event in compare_groups(y, predicted, groups.of, test, study.positive):
        match event:
            case Counted(group, counts):
                audit = replace(audit, counts=(*audit.counts, counts))
                own = parts(data, groups.among(study.training, group), groups.among(test, group))
                yield Step(tell.one_group(audit, group), line, each[group % len(each)], parts=own)
            case Compared(gaps):
                audit = replace(audit, gaps=gaps)
                metrics = {
                    name: gap for name, gap in zip(("error_gap", "recall_gap"), gaps, strict=False) if gap is not None
                }
                yield Step(tell.comparison(audit), line, whole, metrics, STAGE, parts=in_use)
    return audit


def shown(study: Study, model: Partition) -> Partition:
    if study.data.X is study.truth.X:
        return model
    assert isinstance(model, PreparedClassifier)
    return AsRecorded(model.model, model.pipeline, model.columns, vectorizer=model.vectorizer, data=study.data)


FAIRNESS = Algorithm(
    id="fairness",
    title="Fairness",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=narrate,
    code=(compare_groups, one_model, model_per_group, balancing_weights, *ON_THE_DATA),
    pseudocode=Line.texts(),
    grains=("group", "stage"),
    grain_labels={"stage": "model"},
    metrics={"error_gap": "error gap", "recall_gap": "recall gap"},
    main_picture="Groups",
    canvas_optional=True,
    works=Example(
        applicants,
        "Each group has enough test rows. "
        "Scoring the groups separately reveals unfairness that the overall accuracy hides.",
        {"learner": [{"id": "decision-tree", "max_depth": 1}], "remedy": "per-group"},
        test_share=0,
    ),
    fails=Example(
        "penguins",
        "Some groups have no rows of the positive class. Their recall is undefined, so the groups cannot be compared.",
        {"group": "island"},
    ),
)
