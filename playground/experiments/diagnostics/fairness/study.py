"""The groups of rows, the study that a bias is put into, and the models that the canvas is shown."""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Data, without_row
from playground.core.models import Model, Partition
from playground.core.step import Story
from playground.data import catalogue
from playground.data.dataset import Array, Column, Dataset
from playground.data.stages import known
from playground.errors import InputError, Offer
from playground.experiments.shared.trials import PreparedClassifier
from playground.textbook.diagnostics.biased_data import draw_share, historical_bias, noisy_categories, noisy_numbers
from playground.wording import listing

MOST_GROUPS = 6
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


def inject(study: Study, bias: str, strength: float, rng: np.random.Generator) -> Study:
    data, trained = study.data, study.groups.among(study.training, study.victim)
    if bias == "historical":
        others = np.bincount(data.y[study.training], minlength=len(data.classes))
        others[study.positive] = -1
        y = historical_bias(data.y, trained, study.positive, int(others.argmax()), strength, rng)
        return replace(study, data=replace(data, y=y), touched=np.flatnonzero(y != data.y))
    if bias == "sampling":
        missed = draw_share(trained, strength, rng, spare=1)
        return replace(study, training=np.setdiff1d(study.training, missed), touched=missed)
    if bias == "measurement":
        X, rows = data.X.copy(), np.flatnonzero(study.groups.of == study.victim)
        for index, feature in enumerate(without_row(data).features):
            if len(values := known(data.X[study.training, index])):
                measure = noisy_categories if feature.categorical else noisy_numbers
                X[rows, index] = measure(X[rows, index], values, strength, rng)
        return replace(study, data=replace(data, X=X), touched=rows)
    if bias == "model":
        return replace(study, learner=Member.of(ONE_QUESTION))
    if bias == "evaluation":
        tested = study.groups.among(study.test, study.victim)
        missed = draw_share(tested, strength, rng, spare=len(tested) == len(study.test))
        return replace(study, test=np.setdiff1d(study.test, missed), touched=missed)
    return study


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
