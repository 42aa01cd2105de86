"""Members that vote: each gives its whole weight to the class that it predicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from playground.algorithms.ensembles.vote_counter import QUANTUM, VoteCounter
from playground.core.charts.gallery import MOST_PANELS, Gallery, Panel
from playground.core.marks import Boxes, Labels, Mark
from playground.core.models import Grid, Model, Partition
from playground.core.step import Story
from playground.printing.figures import percents_apart
from playground.printing.rounding import apart
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import listing, num, percent

FAMILY = "Ensembles"
MOST_EDGES = 110  # on one axis; beyond that the engine's own grid is as fine, and cheaper


@dataclass(frozen=True, eq=False)
class Committee(Partition):
    """The first `size` members of a run. Its scores are each class's share of the vote."""

    counter: VoteCounter
    classes: tuple[str, ...]
    features: int
    size: int = 0
    total_weight: float = 0
    decisive: float = 1  # the lead, as a fraction of the vote, that is drawn in full colour

    @staticmethod
    def empty(classes: tuple[str, ...], features: int, decisive: float = 1) -> "Committee":
        return Committee(VoteCounter(len(classes)), classes, features, decisive=decisive)

    def joined_by(self, model: Partition, weight: float = 1) -> "Committee":
        assert self.size == len(self.counter.models), "only the latest committee of a run can grow"
        self.counter.add(model, weight)
        return replace(self, size=self.size + 1, total_weight=self.total_weight + self.counter.weights[-1])

    def if_any(self) -> "Committee | None":
        return self if self.size else None

    @property
    def sure_at(self) -> float:
        return self.decisive

    @property
    def weighted(self) -> bool:
        return any(weight != 1 for weight in self.counter.weights[: self.size])

    @property
    def boundary_name(self) -> str:
        return "majority vote" if self.size > 1 and not self.weighted else "boundary"

    @property
    def shading_name(self) -> str:
        return "share of votes" if self.size > 1 and not self.weighted else ""

    def _levelled(self, votes: Array) -> Array:
        """Each weight was rounded to the quantum, so 0.1 + 0.2 may miss 0.3 by that much."""
        return ties.levelled(votes, self.size * QUANTUM / ties.TOLERANCE) if self.weighted else votes

    def votes(self, X: Array) -> Array:
        return self._levelled(self.counter.at_rows(self.size, X))

    def scores(self, X: Array) -> Array:
        return self.votes(X) / (self.total_weight or 1)

    probabilities = scores

    def grid_scores(self, grid: Grid) -> Array:
        return self._levelled(self.counter.on_grid(self.size, grid)) / (self.total_weight or 1)

    def edges(self, feature: int) -> Array | None:
        every = [self.counter.edges(self.size, each, MOST_EDGES) for each in range(self.features)]
        return None if any(each is None for each in every) else every[feature]

    def explain(self, x: Array) -> Story:
        votes = self.votes(x[None])[0]
        kind = "weighted votes" if self.weighted else "votes"
        caption = f"The {kind} here are {tally_text(votes, self.classes)}. {winner_text(votes, self.classes)}"
        marks: list[Mark] = [
            Labels(x, [" : ".join(map(num, apart(*np.sort(votes[votes > 0])[::-1][:3])))], role="focus")
        ]
        if leaves := self.counter.leaves(self.size):
            low, high, *_ = leaves
            holding = ((low < x) & (x <= high)).all(axis=1)
            shared = low[holding].max(axis=0), high[holding].min(axis=0)
            marks.append(Boxes(*shared, role="focus", label="same leaf in every tree"))
        return Story(caption, marks=marks)


class Tried(NamedTuple):
    """A member that has been asked about the training rows already, and need not be asked again."""

    model: Any
    X: Array
    predicted: Array

    def predict(self, X: Array) -> Array:
        return self.predicted if X is self.X else self.model.predict(X)


def edges_of(models: Sequence[Model], feature: int) -> Array | None:
    """Where any of them jumps; None if one is smooth."""
    found = [edges for model in models if (edges := model.edges(feature)) is not None]
    return np.unique(np.concatenate([np.empty(0), *found])) if len(found) == len(models) else None


def tally_text(votes: Array, classes: Sequence[str], as_percents: bool = False) -> str:
    """The classes that got any, the leader first. The first two look the same only if they tie."""
    ranked = [each for each in np.argsort(-votes, kind="stable") if votes[each]]
    amounts = list(map(percent if as_percents else num, votes[ranked]))
    if len(ranked) > 1:
        leading = votes[ranked[:2]]
        amounts[:2] = percents_apart(*leading) if as_percents else map(num, apart(*leading))
    return listing((f"{amount} for {classes[each]}" for amount, each in zip(amounts, ranked, strict=True)), most=4)


def winner_text(votes: Array, classes: Sequence[str]) -> str:
    winner = classes[int(votes.argmax())]
    return f"A tie goes to the first, {winner}." if (votes == votes.max()).sum() > 1 else f"So the class is {winner}."


def gallery(title: str, size: int, places: int, panel: Callable[[int], Panel], focused: bool = True) -> Gallery:
    """The latest of `size` members, with the newest in focus."""
    panels = [panel(member) for member in range(max(0, size - MOST_PANELS), size)]
    return Gallery(title, panels, len(panels) - 1 if focused and panels else None, places, size)
