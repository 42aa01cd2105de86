"""A variational autoencoder's parameters, its data, and the model after some updates."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from playground.algorithms.reduction.rebuilding import column_names
from playground.algorithms.shared.shown import evenly
from playground.core.algorithm import Data
from playground.core.marks import Segments
from playground.core.models import Model
from playground.core.parameters import integer, number
from playground.core.step import Story
from playground.data.pixels import pixel_grid
from playground.data.stages import Scaler
from playground.textbook.arrays import Array
from playground.textbook.generative.vae import Passed, passed
from playground.textbook.neural.network import Network
from playground.wording import num, vector

BATCH_SIZE = 64
EXAMPLES = 5


@dataclass(frozen=True)
class Parameters:
    beta: float = number(
        1,
        "β · KL weight",
        0.01,
        100,
        limits=(0, 1000),
        log=True,
        help="How hard each Gaussian is pulled towards the prior. At 1 the loss is the negative ELBO.",
    )
    learning_rate_init: float = number(
        0.008,
        "η · learning rate",
        0.0001,
        0.1,
        log=True,
        help="Adam's initial learning rate. It falls linearly towards 0.",
    )
    max_iter: int = integer(
        300, "Updates", 15, 5000, limits=(1, 10_000), log=True, help=f"Each update uses a batch of {BATCH_SIZE} points."
    )


@dataclass(frozen=True, eq=False)
class Study:
    """Images have `pixels`, each pixel's column, and train on ink from 0 to 1. Points train as z-scores.

    The rows that are `shown` keep their `epsilon`, and the draws from the prior their `codes`, so that only learning
    moves the picture. `history` grows by a row a step: the updates so far, and the two loss terms.
    """

    data: Data
    parameters: Parameters
    shown: Array
    epsilon: Array
    codes: Array
    history: list[tuple[int, float, float]] = field(default_factory=list)

    @cached_property
    def pixels(self) -> Array | None:
        pixels = pixel_grid(tuple(column_names(self.data)))
        return None if pixels is None or pixels.size < self.data.X.shape[1] else pixels

    @property
    def noun(self) -> str:
        return "point" if self.pixels is None else "image"

    def restored(self, X: Array) -> Array:
        return self.data.scaler.restore(X) if self.data.scaler else X

    @cached_property
    def X(self) -> Array:
        return self.inputs(self.data.X)

    @cached_property
    def z_scores(self) -> Scaler:
        """The decoder's noise has a fixed size, which suits these units."""
        return Scaler.fit(self.data.X, self.data.features, "z-score")

    @cached_property
    def examples(self) -> Array:
        """Among the rows that are shown: the nearest to each class's mean, or any few if there is one class."""
        X, y = self.X[self.shown], self.data.y[self.shown]
        classes = (np.flatnonzero(y == group) for group in np.unique(y))
        typical = [rows[np.linalg.norm(X[rows] - X[rows].mean(axis=0), axis=1).argmin()] for rows in classes]
        return np.array(typical[:EXAMPLES]) if len(typical) > 1 else evenly(len(X), EXAMPLES)

    def inputs(self, X: Array) -> Array:
        if self.pixels is None:
            return self.z_scores.apply(X)
        every = self.restored(self.data.X)
        return ((self.restored(X) - every.min()) / np.ptp(every)).clip(0, 1)

    def record(self, model: "Variational") -> dict[str, float]:
        reconstruction, kl = model.losses()
        self.history.append((model.updates, reconstruction, kl))
        return {"reconstruction": reconstruction, "kl": kl}


@dataclass(frozen=True, eq=False)
class Variational(Model):
    study: Study
    encoder: Network
    decoder: Network
    updates: int

    def passed(self) -> Passed:
        return passed(self.study.X[self.study.shown], self.encoder, self.decoder, self.study.epsilon)

    def losses(self) -> tuple[float, float]:
        """The two terms' means, over the rows that are shown."""
        *_, reconstruction, kl = self.passed()
        return float(reconstruction.mean()), float(kl.mean())

    def variance_kept(self) -> float:
        X = self.study.X[self.study.shown]
        error = ((self.passed().decoding[-1].a - X) ** 2).sum(axis=1).mean()
        return float(1 - error / self.study.X.var(axis=0).sum())

    def explain(self, x: Array) -> Story:
        mean = passed(self.study.inputs(x[None]), self.encoder, self.decoder, np.zeros((1, 2)))
        caption = (
            f"This {self.study.noun} is encoded as μ = {vector(mean.mu[0])} and σ = {vector(mean.sigma[0])}, "
            f"with a KL divergence of {num(mean.kl[0])}. Decoding μ costs {num(mean.reconstruction[0])}."
        )
        rebuilt = self.study.z_scores.restore(mean.decoding[-1].a[0])
        arrow = Segments(x, rebuilt, arrows=True, label="probe to its x′", role="focus")
        return Story(caption, marks=[arrow] if self.study.pixels is None else [])
