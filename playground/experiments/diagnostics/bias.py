"""Groups of rows, the ways in which bias gets into a study of them, and the remedies."""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Data, without_row
from playground.core.models import Model, Partition
from playground.core.step import Story
from playground.data import catalogue
from playground.data.dataset import Array, Column, Dataset
from playground.errors import InputError, Offer
from playground.experiments.shared.trials import PreparedClassifier, train
from playground.wording import listing

MOST_GROUPS = 6
MEASURES = ("error", "recall", "positive rate")
NOISIEST = 2  # measurement error at full strength, in standard deviations of the column
ONE_QUESTION = {"id": "decision-tree", "max_depth": 1}


@dataclass(frozen=True, eq=False)
class Groups:
    column: str
    names: tuple[str, ...]
    of: Array  # (n,) each row's index into `names`

    def among(self, rows: Array, group: int) -> Array:
        return rows[self.of[rows] == group]


def groups_of(data: Data, name: str | None) -> Groups:
    """Rows with no value are a group too. Beyond MOST_GROUPS, the smallest are counted together."""
    assert data.table is not None
    column = (data.table.column(name) if name else _likely_column(data.table)).as_nominal()
    if column.name == data.table.target:
        raise InputError(f"{column.name!r} is the target. Choose another column to say which group each row is in.")
    if not data.table.column(column.name).categorical and not column.can_be_classes:
        raise InputError(f"{column.name!r} is a quantity. Choose a column of categories as the group.")
    codes = np.nan_to_num(column.values[data.rows], nan=len(column.levels)).astype(int)
    present, of, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    names = [(*column.levels, "unknown")[code] for code in present]
    if len(names) < 2:
        raise InputError(f"Every row has the same {column.name}, so there are no groups to compare. Choose another.")
    if len(names) > MOST_GROUPS:
        largest = np.sort(np.argsort(-sizes, kind="stable")[: MOST_GROUPS - 1])
        of = np.where(np.isin(of, largest), np.searchsorted(largest, of), len(largest))
        names = [*(names[each] for each in largest), "others"]
    return Groups(column.name, tuple(names), of)


def _likely_column(table: Dataset) -> Column:
    found = [each for each in table.columns if each.kind in ("nominal", "ordinal") and each.name != table.target]
    if not found:
        raise InputError(
            "Fairness compares groups, and this table has no column of categories besides the target.",
            Offer("Use a majority and a minority", {"data": catalogue.load("two-groups")}),
        )
    return min(found, key=lambda each: (not 2 <= len(each.levels) <= MOST_GROUPS, each.kind != "nominal"))


@dataclass(frozen=True, eq=False)
class Study:
    """`data` is as recorded, and `truth` as it really is. Bias against the group `victim` has `touched` some rows."""

    truth: Data
    data: Data
    groups: Groups
    positive: int
    victim: int
    learner: Member
    training: Array
    test: Array
    touched: Array

    def counts(self, predicted: Array, rows: Array) -> Array:
        """For each of MEASURES: how many, and out of how many."""
        y, said = self.truth.y[rows], predicted[rows]
        really, called = y == self.positive, said == self.positive
        return np.array(
            [[(said != y).sum(), len(rows)], [(called & really).sum(), really.sum()], [called.sum(), len(rows)]]
        )

    def by_group(self, predicted: Array) -> Array:
        """Shape (groups, measures, 2), on the test rows."""
        return np.array(
            [self.counts(predicted, self.groups.among(self.test, each)) for each in range(len(self.groups.names))]
        )


def split(data: Data, groups: Groups, test_size: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """The same share of each class of each group is tested, always leaving one of it to train on."""
    cells, tested = groups.of * len(data.classes) + data.y, np.zeros(len(data.y), bool)
    for cell in np.unique(cells):
        rows = rng.permutation(np.flatnonzero(cells == cell))
        tested[rows[: min(round(test_size * len(rows)), len(rows) - 1)]] = True
    if not tested.any():
        raise InputError("There are too few rows in each group to test any. Add points, or test a larger share.")
    return np.flatnonzero(~tested), np.flatnonzero(tested)


def inject(study: Study, bias: str, strength: float, rng: np.random.Generator) -> Study:
    data, trained = study.data, study.groups.among(study.training, study.victim)

    def some(rows: Array, spare: int = 0) -> Array:
        return np.sort(rng.permutation(rows)[: min(round(strength * len(rows)), len(rows) - spare)])

    if bias == "historical":  # past decisions, which are the training labels, turned the deserving down
        refused, y = some(trained[data.y[trained] == study.positive]), data.y.copy()
        others = np.bincount(y[study.training], minlength=len(data.classes))
        others[study.positive] = -1
        y[refused] = others.argmax()
        return replace(study, data=replace(data, y=y), touched=refused)
    if bias == "sampling":
        missed = some(trained, spare=1)
        return replace(study, training=np.setdiff1d(study.training, missed), touched=missed)
    if bias == "measurement":
        rows = np.flatnonzero(study.groups.of == study.victim)
        return replace(study, data=replace(data, X=_blurred(study, rows, strength, rng)), touched=rows)
    if bias == "model":
        return replace(study, learner=Member.of(ONE_QUESTION))
    if bias == "evaluation":
        tested = study.groups.among(study.test, study.victim)
        missed = some(tested, spare=len(tested) == len(study.test))
        return replace(study, test=np.setdiff1d(study.test, missed), touched=missed)
    return study


def _blurred(study: Study, rows: Array, strength: float, rng: np.random.Generator) -> Array:
    """Numbers get noise, and categories are sometimes another row's. Only training rows set the scale."""
    X = study.data.X.copy()
    for index, feature in enumerate(without_row(study.data).features):
        known = study.data.X[study.training, index]
        known = known[~np.isnan(known)]
        if len(known) and feature.categorical:
            mixed_up = rows[rng.random(len(rows)) < strength]
            X[mixed_up, index] = rng.choice(known, len(mixed_up))
        elif len(known):
            X[rows, index] += NOISIEST * strength * known.std() * rng.normal(size=len(rows))
    return X


def balancing_weights(groups: Array, y: Array) -> Array:
    """Under these every group weighs the same, and has the same mix of classes as the whole.

    It is Kamiran and Calders's reweighing, P(group) P(class) / P(group, class), with equal P(group).
    """
    _, cells, cell_sizes = np.unique(groups * (y.max() + 1) + y, return_inverse=True, return_counts=True)
    return np.bincount(y)[y] / (len(np.unique(groups)) * cell_sizes[cells])


def train_on(study: Study, rows: Array, rng: np.random.Generator, weights: Array | None = None) -> Partition:
    model = train(study.learner, study.data, rows, rng, weights=weights)
    assert isinstance(model, Partition)
    return model


@dataclass(frozen=True, eq=False, kw_only=True)
class AsRecorded(PreparedClassifier):
    """A model that is asked about the rows as they were measured, rather than as the table has them."""

    data: Data

    def fitted(self) -> Array:
        return self.predict(self.data.X)


@dataclass(frozen=True, eq=False)
class OneEach(Model):
    """Each row is judged by its own group's model, so a spot alone has no class."""

    study: Study
    models: tuple[Partition, ...]
    predicted: Array

    def fitted(self) -> Array:
        return self.predicted

    def explain(self, x: Array) -> Story:
        said = (self.study.data.classes[model.predict(x[None])[0]] for model in self.models)
        answers = (f"{answer} for {name}" for answer, name in zip(said, self.study.groups.names, strict=True))
        return Story(f"It depends on the group: {listing(answers)}.")
