"""The average of the models that one learner makes from many samples."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.ensembles.committee import edges_of
from playground.core.models import Grid, Partition, Regressor, winners
from playground.core.soft import SoftPartition
from playground.core.step import Story
from playground.printing.figures import to_scale
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import listing, num


@dataclass(frozen=True, eq=False)
class Average(Regressor):
    models: tuple[Regressor, ...]

    def predict(self, X: Array) -> Array:
        return np.mean([model.predict(X) for model in self.models], axis=0)

    def edges(self, feature: int) -> Array | None:
        return edges_of(self.models, feature)

    def explain(self, x: Array) -> Story:
        values = np.array([model.predict(x[None])[0] for model in self.models]).clip(-1e100, 1e100)
        scale = ties.magnitude(values)
        spread = ties.zeroed(np.ptp(values), scale)
        figures = ties.zeroed(np.array([values.min(), values.max(), values.mean()]), scale)
        low, high, mean = (num(to_scale(each, spread)) for each in figures)
        if not spread:
            return Story(f"All {len(values)} models say {mean} here, so their variance is 0.")
        return Story(
            f"The {len(values)} models say from {low} to {high} here. "
            f"Their average is {mean}, and their variance {num(values.var())}."
        )


@dataclass(frozen=True, eq=False)
class Votes(SoftPartition):
    """Each class's share of the models' votes. Where the colours blend, the models disagree."""

    models: tuple[Partition, ...]
    classes: tuple[str, ...]

    def scores(self, X: Array) -> Array:
        return self._vote_fractions([model.predict(X) for model in self.models])

    def grid_scores(self, grid: Grid) -> Array:
        return self._vote_fractions([winners(model.grid_scores(grid)) for model in self.models])

    def probabilities(self, X: Array) -> Array:
        return self.scores(X)

    def edges(self, feature: int) -> Array | None:
        return edges_of(self.models, feature)

    def explain(self, x: Array) -> Story:
        fractions = self.scores(x[None])[0]
        votes = (
            f"{fraction * len(self.models):.0f} say {name}"
            for name, fraction in zip(self.classes, fractions, strict=True)
            if fraction
        )
        return Story(
            f"Of the models, {listing(votes, 5)}. The variance here is {num((1 - fractions @ fractions) / 2)}."
        )

    def _vote_fractions(self, votes: list[Array]) -> Array:
        cast = np.array(votes, np.int16)
        return np.stack([(cast == each).mean(axis=0) for each in range(len(self.classes))], axis=-1)
