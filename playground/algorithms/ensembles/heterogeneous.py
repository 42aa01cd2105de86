"""What ensembles of a few different learners share: cached answers, held-out folds, and their charts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.algorithms.shared.fitting import check_suits, fit_classifier, subset, twin_of_member
from playground.algorithms.shared.refining import refined_scores
from playground.core.algorithm import Data, Twin
from playground.core.charts.ensembles import Combination, HeldOutErrors
from playground.core.charts.gallery import Gallery, Panel, fingerprint
from playground.core.marks import Mark, Rings, Sketch
from playground.core.models import Grid, Partition, winners
from playground.core.step import Story
from playground.errors import InputError
from playground.textbook.arrays import Array
from playground.textbook.validation.folds import stratified_folds
from playground.wording import count

DEFAULT_MEMBERS = ({"id": "logistic-regression"}, {"id": "naive-bayes"}, {"id": "knn"})
KEPT_ANSWERS = 8
SUMMED_DECIMALS = 6  # of a probability in a printed sum, where 3·10⁻¹² would only take room
WHOLLY_ASKED = 90 * 90  # the shading needs every point of its grid, which is never larger than this


@dataclass(frozen=True, eq=False)
class Cached(Partition):
    """A member that keeps its latest answers, because frame after frame asks it about the same rows and grid."""

    model: Partition
    _answers: dict[tuple[str, bytes], Array] = field(default_factory=dict)

    @property
    def affine(self) -> bool:
        return self.model.affine

    @property
    def sure_at(self) -> float | None:
        return self.model.sure_at

    def scores(self, X: Array) -> Array:
        return self._recall("scores", X.tobytes(), lambda: self.model.scores(X))

    def predict(self, X: Array) -> Array:
        return self._recall("classes", X.tobytes(), lambda: self.model.predict(X))

    def probabilities(self, X: Array) -> Array:
        return self._recall("probabilities", X.tobytes(), lambda: self.model.probabilities(X))

    def grid_scores(self, grid: Grid) -> Array:
        return self._recall("grid", fingerprint(grid), lambda: self.model.grid_scores(grid))

    def grid_classes(self, grid: Grid) -> Array:
        """Shape (rows × columns,)."""
        return self._recall("grid classes", fingerprint(grid), lambda: winners(self.grid_scores(grid)).ravel())

    def grid_probabilities(self, grid: Grid) -> Array:
        """Shape (rows × columns, classes)."""
        return self._recall("grid probabilities", fingerprint(grid), lambda: self.model.probabilities(grid.points()))

    def edges(self, feature: int) -> Array | None:
        return self.model.edges(feature)

    def explain(self, x: Array) -> Story:
        return self.model.explain(x)

    def _recall(self, what: str, where: bytes, work_out: Callable[[], Array]) -> Array:
        answer = self._answers.pop((what, where), None)
        self._answers[what, where] = work_out() if answer is None else answer
        if len(self._answers) > KEPT_ANSWERS:
            del self._answers[next(iter(self._answers))]
        return self._answers[what, where]


def combined_on(grid: Grid, members: Sequence[Cached], combine: Callable[[Array, list[Array]], Array]) -> Array:
    """Grid scores from the spots and the members' probabilities there. A fine grid is asked only along the borders."""
    if grid.shape[0] * grid.shape[1] <= WHOLLY_ASKED:
        return combine(grid.points(), [member.grid_probabilities(grid) for member in members]).reshape(*grid.shape, -1)
    return refined_scores(grid, lambda X: combine(X, [each.model.probabilities(X) for each in members]), np.inf)


def checked_members(entries: Sequence[Mapping[str, Any]], data: Data) -> list[Member]:
    members = [Member.of(entry) for entry in entries]
    for member in members:
        check_suits(member, data)
    return members


def names_of(members: Sequence[Member]) -> list[str]:
    """Their titles, numbered where several share one."""
    titles = [member.algorithm.title for member in members]
    return [
        f"{title} {titles[: index + 1].count(title)}" if titles.count(title) > 1 else title
        for index, title in enumerate(titles)
    ]


def deal_folds(data: Data, folds: int, rng: np.random.Generator) -> Array:
    """Each row's fold. They are stratified, and the copies of one row of the table stay together."""
    _, first, copies = np.unique(data.rows, return_index=True, return_inverse=True)
    if len(first) < folds:
        raise InputError(f"Holding out each of {folds} folds needs at least {folds} training rows.")
    dealt = np.empty(len(first), int)
    for fold, rows in enumerate(stratified_folds(np.arange(len(first)), data.y[first], folds, rng)):
        dealt[rows] = fold
    return dealt[copies]


def row_learners(members: Sequence[Member], data: Data, rng: np.random.Generator) -> list[Callable[[Array], Cached]]:
    """As the textbook takes them: each trains on the rows that it is given."""

    def fit(member: Member, rows: Array) -> Cached:
        return Cached(fit_classifier(member, data if len(rows) == len(data.X) else subset(data, rows), rng))

    return [partial(fit, member) for member in members]


def mistakes(model: Partition, data: Data) -> Array:
    return np.flatnonzero(model.predict(data.X) != data.y)


def boundaries(members: Sequence[Partition]) -> list[Mark]:
    return [Sketch(member, label="a member's boundary", role="faint") for member in members]


def scored_panel(data: Data, name: str, model: Partition) -> Panel:
    wrong = mistakes(model, data)
    description, note = f"{name}: {count(len(wrong), 'training row')} wrong.", count(len(wrong), "training error")
    return Panel(name, model, description, Rings(wrong, role="alert"), wrong=wrong, note=note)


def result_gallery(data: Data, panel: Panel) -> Gallery:
    return Gallery("Result", [panel], places=1, labels=data.y, outlined=True)


def scored_result(data: Data, name: str, ensemble: Partition | None) -> Gallery:
    return result_gallery(data, scored_panel(data, name, ensemble) if ensemble else Panel("training data", None))


def combination(
    data: Data,
    names: Sequence[str],
    models: Sequence[Partition],
    combiner: str,
    ensemble: Partition | None = None,
    focus: int | None = None,
) -> Combination:
    """The members trained so far, of all those in `names`, and the `ensemble` once there is one."""
    panels = [scored_panel(data, name, model) for name, model in zip(names, models, strict=False)]
    members = Gallery("Members", panels, focus, len(names), awaited=names, labels=data.y, outlined=True)
    result = scored_result(data, "ensemble", ensemble)
    return Combination("Members", members, combiner, result, classes=data.classes, alone=True)


def errors_chart(data: Data, names: Sequence[str], models: Sequence[Partition]) -> HeldOutErrors:
    return HeldOutErrors("Test errors", names, models, data.X, data.y)


def named_twins(entries: Sequence[Mapping[str, Any]], data: Data) -> list[tuple[str, Twin]] | None:
    """As scikit-learn lists an ensemble's members. None if it lacks one of them."""
    twins = [
        (f"{entry['id']}-{number}", twin)
        for number, entry in enumerate(entries, 1)
        if (twin := twin_of_member(Member.of(entry), data))
    ]
    return twins if len(twins) == len(entries) else None


def gives_probabilities(twins: Sequence[tuple[str, Twin]]) -> bool:
    """scikit-learn's margin classifiers have none to offer."""
    return not any(".svm." in twin.estimator or twin.estimator.endswith("Perceptron") for _, twin in twins)
