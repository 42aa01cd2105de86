"""Fairness: score one classifier on each group of rows separately, since a good average can hide a failed group."""

from collections.abc import Generator, Iterator
from dataclasses import asdict, dataclass, replace

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.models import Partition
from playground.core.parameters import choice, class_name, column, integer, number
from playground.core.step import Step, Steps
from playground.errors import InputError, Offer
from playground.experiments.diagnostics import bias
from playground.experiments.diagnostics import fairness_stories as tell
from playground.experiments.diagnostics.bias import MOST_GROUPS, AsRecorded, OneEach, Study
from playground.experiments.diagnostics.fairness_stories import Audit
from playground.experiments.shared.trials import PreparedClassifier, learner_parameter, parts
from playground.wording import listing

STAGE = 1
IN_DATA = ("historical", "sampling", "measurement", "evaluation")
PSEUDOCODE = (
    "split each group into training and test",
    "inject a bias, if any",
    "train, and score all test rows",
    "score each group, and compare",
    "apply a remedy, if any; score again",
)


@dataclass(frozen=True)
class Parameters:
    group: str | None = column(
        "Group by", help="The column that says which group a row is in. It need not be a feature."
    )
    bias: str = choice(
        "none",
        "Inject bias",
        {name: name for name in ("none", "historical", "sampling", "measurement", "model", "evaluation")},
        help="Unjust labels, too few training rows, noisy features, too simple a model, or too few test rows.",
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
        help="Counted from the top of the chart. The step that injects the bias also offers each group by name.",
    )
    remedy: str = choice(
        "none", "Remedy", {"none": "none", "reweighting": "reweighting", "per-group": "model per group"}
    )
    positive_class: str | None = class_name(
        "Positive class", off="last", help="The outcome that people want. Recall and the positive rate are about it."
    )
    test_size: float = number(0.5, "Share tested", 0.1, 0.9, percent=True, help="Of each class of each group.")
    learner: tuple[dict[str, object], ...] = learner_parameter({"id": "knn"})


def fairness(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    study = set_up(data, parameters, rng)
    yield Step(tell.groups(study), 1, parts=parts(data, np.arange(len(data.X)), study.test[:0]))
    yield Step(tell.split(study), 1, grain=STAGE, parts=parts(data, study.training, study.test))

    study = bias.inject(study, parameters.bias, parameters.strength, rng)
    in_use = parts(data, study.training, study.test)
    if parameters.bias != "none":
        told = tell.injected(study, parameters.bias, parameters.strength, next_victim(study, parameters))
        yield Step(told, 2, grain=STAGE, parts=in_use)

    shared = bias.train_on(study, study.training, rng)
    first = audit(study, parameters.bias, (shared,))
    yield from report(first, (3, 4))

    if parameters.remedy == "reweighting":
        weights = bias.balancing_weights(study.groups.of[study.training], study.data.y[study.training])
        yield Step(tell.weights(first, weights), 5, grain=STAGE, parts=in_use)
        reweighted = bias.train_on(study, study.training, rng, weights)
        yield from report(audit(study, parameters.bias, (reweighted,), first), (5, 5))
    elif parameters.remedy == "per-group":
        models = yield from train_each(first, shared, rng)
        yield from report(audit(study, parameters.bias, models, first), (5, 5))
    return "compared"


def set_up(data: Data, parameters: Parameters, rng: np.random.Generator) -> Study:
    if not data.classes:
        offer = Offer("Use a classifier", {"parameters": {"group": parameters.group}})
        raise InputError("Recall and the positive rate are about classes. Choose a classifier as the learner.", offer)
    groups = bias.groups_of(data, parameters.group)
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
    training, test = bias.split(data, groups, parameters.test_size, rng)
    return Study(data, data, groups, positive, victim, Member.of(parameters.learner[0]), training, test, test[:0])


def next_victim(study: Study, parameters: Parameters) -> tuple[str, Offer] | None:
    if parameters.bias not in IN_DATA:
        return None
    names, following = study.groups.names, (study.victim + 1) % len(study.groups.names)
    changed = asdict(replace(parameters, against=following + 1))
    return f"Against {names[study.victim]}.", Offer(f"Against {names[following]} instead", {"parameters": changed})


def train_each(
    first: Audit, shared: Partition, rng: np.random.Generator
) -> Generator[Step, None, tuple[Partition, ...]]:
    """A group that is too small for the learner keeps the shared model."""
    study, models = first.study, []
    for group in range(len(study.groups.names)):
        rows = study.groups.among(study.training, group)
        try:
            models.append(bias.train_on(study, rows, rng))
        except InputError:
            models.append(shared)
        story = tell.own_model(first, group, trained=models[-1] is not shared)
        yield Step(story, 5, shown(study, models[-1]), parts=parts(study.data, rows, rows[:0]))
    return tuple(models)


def audit(study: Study, kind: str, models: tuple[Partition, ...], earlier: Audit | None = None) -> Audit:
    """Of one model for everybody, or of one for each group."""
    predicted = np.empty(len(study.data.X), int)
    for group in range(len(study.groups.names)):
        members = study.groups.of == group
        predicted[members] = models[group % len(models)].predict(study.data.X[members])
    return Audit(study, kind, models, predicted, study.by_group(predicted), earlier)


def report(found: Audit, lines: tuple[int, int]) -> Iterator[Step]:
    study, data = found.study, found.study.data
    each = [shown(study, model) for model in found.models]
    whole = each[0] if len(each) == 1 else OneEach(study, found.models, found.predicted)
    in_use = parts(data, study.training, study.test)
    yield Step(tell.overall(found), lines[0], whole, grain=STAGE, parts=in_use)
    for group in range(len(study.groups.names)):
        own = parts(data, study.groups.among(study.training, group), study.groups.among(study.test, group))
        yield Step(tell.one_group(found, group), lines[1], each[group % len(each)], parts=own)
    gaps = {
        name: gap for name, measure in (("error_gap", 0), ("recall_gap", 1)) if (gap := found.gap(measure)) is not None
    }
    yield Step(tell.comparison(found), lines[1], whole, gaps, STAGE, parts=in_use)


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
    steps=fairness,
    pseudocode=PSEUDOCODE,
    grains=("group", "stage"),
    metrics={"error_gap": "error gap", "recall_gap": "recall gap"},
    main_picture="Groups",
    works=Example(
        "two-groups",
        "Each group has enough test rows: a model that fails one of them cannot hide behind its average.",
        {"bias": "model", "remedy": "per-group"},
    ),
    fails=Example(
        "penguins",
        "Groups that hardly share a class cannot be compared: a group with no positive rows has no recall.",
        {"group": "island"},
    ),
)
