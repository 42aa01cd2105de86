"""A scene is everything that decides a run: the same scene always gives the same steps."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from playground.algorithms import find
from playground.algorithms.members import Member, can_be_member, check_members, members_of, wants_scaling
from playground.core.algorithm import ALL, Algorithm, Example, Task
from playground.core.parameters import build, integer, number, specs
from playground.core.preparation import Preparation
from playground.data import catalogue
from playground.data.binary_classes import with_binary_classes
from playground.data.column import Column
from playground.data.dataset import MAX_ROWS, UNLABELLED, Array, Dataset
from playground.data.distance_matrix import distance_matrix
from playground.data.pixels import pixel_names
from playground.data.splits import held_out
from playground.data.synthetic.generators import GENERATORS, TRENDS
from playground.data.targets import is_quantity, is_time, sounds_predicted
from playground.errors import InputError

USUAL_TEST_SHARE = 0.2
SMALL_TABLE = 30
VALIDATION = "cross-validation"  # what "Cross-validate this" opens
FOR_DISTANCES: Mapping[str, Any] = {"algorithm": "agglomerative", "parameters": {"linkage": "single"}}


@dataclass(frozen=True)
class RunSettings:
    """The controls and limits of the scene's fields of the same names."""

    test_share: float = number(
        0,
        "Held out for testing",
        0,
        0.5,
        limits=(0, 0.9),
        percent=True,
        help="The share of each class kept for testing.",
    )
    hidden_share: float = number(
        0,
        "Labels hidden",
        0,
        0.99,
        limits=(0, 1),
        percent=True,
        help="Of each class's training rows. One always keeps its label.",
    )
    sample: int | None = integer(
        None,
        "Train on a sample of",
        100,
        10_000,
        limits=(1, MAX_ROWS),
        log=True,
        off="all",
        help="Rows picked by the seed.",
    )
    seed: int = integer(0, "Seed", 0, 2**31 - 1, slider=False, help="The same seed gives the same run and split.")


@dataclass(frozen=True, eq=False)
class Scene:
    """`parameters` holds those that were set; the rest have the algorithm's defaults."""

    data: Dataset
    algorithm: str
    parameters: Mapping[str, Any] = field(default_factory=dict)
    preparation: Preparation = field(default_factory=Preparation)
    test_share: float = 0
    sample: int | None = None
    seed: int = 0
    hidden_share: float = 0

    def __post_init__(self) -> None:
        algorithm, values = find(self.algorithm), self.settings()
        check_members(values, algorithm.task)
        object.__setattr__(self, "parameters", {name: getattr(values, name) for name in self.parameters})
        for name, spec in specs(RunSettings).items():
            object.__setattr__(self, name, spec.parse(name, getattr(self, name)))
        if algorithm.task is Task.CLASSIFY and algorithm.starts_as_given(values):
            object.__setattr__(self, "data", with_binary_classes(self.data))

    def __getstate__(self) -> dict[str, Any]:
        """The worker finds the learner for itself. An algorithm's declaration may hold what cannot be pickled."""
        return {name: value for name, value in vars(self).items() if name != "learner"}

    def settings(self) -> Any:
        """The algorithm's parameter dataclass."""
        return find(self.algorithm).settings(self.parameters)

    @cached_property
    def learner(self) -> Member | None:
        """The algorithm that an experiment has on trial."""
        members = members_of(self.settings()) if find(self.algorithm).task is Task.EVALUATE else []
        return members[0] if members else None

    @property
    def task(self) -> Task:
        """An experiment's is its learner's; one without a learner is about classes."""
        task = (self.learner.algorithm if self.learner else find(self.algorithm)).task
        return Task.CLASSIFY if task is Task.EVALUATE else task

    def handed_to(self, experiment: Algorithm) -> dict[str, Any]:
        """The parameters that put this scene's learner on trial in an experiment."""
        if experiment.task is not Task.EVALUATE or "learner" not in specs(experiment.parameters):
            return {}
        if self.learner:
            return {"learner": self.settings().learner}
        declared = specs(find(self.algorithm).parameters)
        own = {name: value for name, value in self.parameters.items() if declared[name].kind != "positions"}
        return (
            {"learner": [{"id": self.algorithm, **own}]} if can_be_member(find(self.algorithm), Task.EVALUATE) else {}
        )

    @cached_property
    def table(self) -> Dataset:
        """The data as this algorithm sees it: lacking a numeric target, a regressor predicts the vertical axis."""
        data = self.data
        if matrix := distance_matrix(data):
            return matrix.layout
        if (second := self.second_target) in data.features and len(data.features) > 1:
            data = replace(data, chosen_features=tuple(name for name in data.features if name != second))
        if find(self.algorithm).reads_images and data.chosen_features is None:
            return replace(data, chosen_features=pixel_names(data) or None)
        if self.task is not Task.REGRESS or (data.target and data.column(data.target).kind == "numeric"):
            return data
        return replace(data, target=data.axes[1] if data.column(data.axes[1]).kind == "numeric" else None)

    @property
    def second_target(self) -> str | None:
        parameter, values = find(self.algorithm).second_target, self.settings()
        return getattr(values, parameter) if parameter and specs(values)[parameter].applies(values) else None

    @property
    def quantity(self) -> Column | None:
        """What a regressor predicts."""
        return self.table.column(self.table.target) if self.task is Task.REGRESS and self.table.target else None

    def stages(self) -> Preparation:
        """The preparation, with "auto" scaling decided."""
        if distance_matrix(self.data):
            return Preparation(scaling="none")
        if self.preparation.scaling != "auto":
            return self.preparation
        return replace(
            self.preparation, scaling="z-score" if wants_scaling(find(self.algorithm), self.settings()) else "none"
        )

    def test_rows(self) -> Array:
        """A mask. Only a classifier or a regressor has anything to test."""
        strata = self.data.labels if self.task is Task.CLASSIFY else np.full(len(self.data), UNLABELLED)
        if self.quantity:
            strata = np.where(np.isnan(self.quantity.values), UNLABELLED, 0)
        return held_out(self.data, self.test_share, self.seed, strata)

    def hidden_rows(self) -> Array:
        """A mask of the training rows whose labels a classifier does not get."""
        if self.task is not Task.CLASSIFY or not self.hidden_share:
            return np.zeros(len(self.data), bool)
        strata = np.where(self.test_rows(), UNLABELLED, self.data.labels)
        return held_out(self.data, self.hidden_share, self.seed, strata, stream=4)

    def refreshed(self) -> "Scene":
        """Without the parameters that a reloaded plug-in no longer takes."""
        kept = accepted(self.algorithm, self.parameters)
        return self if len(kept) == len(self.parameters) else replace(self, parameters=kept)

    def with_data(self, data: Dataset) -> "Scene":
        """For other data or other features: forgets the parameters that only made sense on the old."""
        if distance_matrix(data) and not find(self.algorithm).accepts_distances:
            return replace(self, data=data, **FOR_DISTANCES)
        classifies = find(self.algorithm).task is Task.CLASSIFY
        if classifies and data.name != self.data.name and data.class_column and _predicts_a_quantity(data):
            # A classifier would take each of a few measured values for a class.
            return replace(self, data=data, algorithm="linear-regression", parameters={})
        declared = specs(find(self.algorithm).parameters)
        kept = {
            name: value
            for name, value in self.parameters.items()
            if declared[name].kind not in ("positions", "numbers", "grid", "matrix", "changes")
            and declared[name].slider
        }
        return replace(self, data=data, parameters=kept)


def accepted(algorithm: str, parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Those that it takes, with the values that they have."""
    kept = {}
    for name, value in parameters.items():
        with suppress(InputError):
            build(find(algorithm).parameters, {name: value})
            kept[name] = value
    return kept


def suitable_test_share(data: Dataset, current: float = USUAL_TEST_SHARE) -> float:
    """A textbook table is used whole, so that the numbers are the book's."""
    return 0 if len(data) < SMALL_TABLE else current


def with_every_column(data: Dataset) -> Dataset:
    """For a table that is opened in the window: a textbook's trains on all of its columns, as in the book."""
    columns = list(map(data.column, data.trainable))
    kinds = ("numeric", "nominal", "ordinal") if data.target and not _predicts_a_quantity(data) else ("numeric",)
    suits = len(data) < SMALL_TABLE and all(column.kind in kinds for column in columns) and not distance_matrix(data)
    return replace(data, chosen_features=tuple(data.trainable)) if suits and len(columns) > 2 else data


def example_scene(algorithm: str, example: Example) -> Scene:
    data = (example.data() if callable(example.data) else catalogue.load(example.data)).with_roles(None, example.target)
    if example.features == ALL:
        data = replace(data, chosen_features=tuple(data.trainable))
    else:
        data = data.with_roles(example.features)
    data = catalogue.with_plain_names(data, example.data)
    test_share = suitable_test_share(data) if example.test_share is None else example.test_share
    return Scene(
        data, algorithm, example.parameters, test_share=test_share, seed=example.seed, hidden_share=example.hidden_share
    )


def opening_scene() -> Scene:
    return example_scene("kmeans", find("kmeans").works)


def first_scene(data: Dataset) -> Scene:
    if distance_matrix(data):
        return Scene(data, **FOR_DISTANCES)
    return Scene(data, _suitable_algorithm(data), test_share=suitable_test_share(data))


def _predicts_a_quantity(data: Dataset) -> bool:
    return data.target is not None and is_quantity(data.column(data.target))


def _suitable_algorithm(data: Dataset) -> str:
    if len(data.columns) > 3:
        binary = all(each.kind == "numeric" and np.isin(each.values, (0, 1)).all() for each in data.columns)
        items = sum(len(each.levels) == 1 for each in data.columns)  # in Weka's baskets an item is "t" or missing
        if binary or items > 0.9 * len(data.columns):
            return "apriori"
    if [column.kind for column in data.columns] == ["text"]:
        return "masked-words"
    if _predicts_a_quantity(data):
        return "linear-regression"
    if len(np.unique(data.labels[data.labels != UNLABELLED])) > 1:
        return "decision-tree"
    across, up = map(data.column, data.axes)
    trend = data.recipe is not None and GENERATORS[data.recipe.generator].family == TRENDS
    series = across is not up and is_time(across) and up.kind == "numeric"
    return "linear-regression" if trend or series or (across is not up and sounds_predicted(up)) else "kmeans"
