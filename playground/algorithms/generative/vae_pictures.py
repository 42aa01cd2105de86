"""What a variational autoencoder trains on, and its pictures."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from playground.algorithms.reduction.rebuilding import column_names
from playground.algorithms.shared.shown import axis_columns, evenly
from playground.core.algorithm import Data
from playground.core.charts import Curve, Curves, Table
from playground.core.charts.latent_space import LatentSpace
from playground.core.marks import Samples, Segments
from playground.core.models import Model
from playground.core.step import Story
from playground.data.pixels import pixel_grid
from playground.data.stages import Scaler
from playground.textbook.arrays import Array
from playground.textbook.generative.vae import Passed, passed
from playground.textbook.neural.network import Network, last_layer
from playground.wording import num, vector

MAIN_PICTURE = "Latent space"
MOST_SHOWN, DRAWS, EXAMPLES = 150, 120, 5


@dataclass(frozen=True, eq=False)
class Study:
    """Images have `pixels`, each pixel's column, and train on ink from 0 to 1. Points train as z-scores.

    The rows that are `shown` keep their `epsilon`, and the draws from the prior their `codes`, so that only learning
    moves the picture. `history` grows by a row a step: the updates so far, and the two loss terms.
    """

    data: Data
    pixels: Array | None
    beta: float
    updates: int
    shown: Array
    epsilon: Array
    codes: Array
    history: list[tuple[int, float, float]] = field(default_factory=list)

    @staticmethod
    def of(data: Data, beta: float, updates: int, rng: np.random.Generator) -> "Study":
        pixels, shown = pixel_grid(tuple(column_names(data))), evenly(len(data.X), MOST_SHOWN)
        if pixels is not None and pixels.size < data.X.shape[1]:
            pixels = None
        return Study(data, pixels, beta, updates, shown, rng.normal(size=(len(shown), 2)), rng.normal(size=(DRAWS, 2)))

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


def picture(
    model: Variational,
    caption: str,
    formula: Sequence[str],
    focus: int | None = None,
    point: Array | None = None,
    generating: bool = False,
) -> Story:
    study, data, through = model.study, model.study.data, model.passed()
    axes, names = axis_columns(data), column_names(data)
    z = through.mu[study.examples[0]] if point is None else point
    chart = LatentSpace(
        MAIN_PICTURE,
        through.mu,
        through.sigma,
        data.y[study.shown],
        data.classes,
        _onto_axes(model, axes) if study.pixels is None else model.decoder.weights,
        study.pixels,
        study.restored(data.X[study.shown])[:, axes] if study.pixels is None else study.X[study.shown][:, study.pixels],
        [names[axis] for axis in axes],
        study.codes if generating else study.codes[:0],
        study.examples,
        focus,
        point=(float(z[0]), float(z[1])),
        data_rows=study.shown,
        alone=True,
    )
    generated = study.z_scores.restore(last_layer(model.decoder, study.codes).a)
    marks = [Samples(generated, label="generated")] if study.pixels is None else []
    notes = [f"Gaussians and losses: {len(study.shown)} of {len(data.X):,} rows."]
    return Story(
        caption,
        formula,
        marks,
        [chart, _loss_curves(model)],
        working=lambda: [_working(study, through)],
        notes=notes if len(study.shown) < len(data.X) else [],
    )


def _onto_axes(model: Variational, axes: list[int]) -> list[Array]:
    """The decoder's weights, with outputs for these columns alone, in the table's units."""
    *hidden, last = model.decoder.weights
    for scaler in filter(None, (model.study.z_scores, model.study.data.scaler)):
        last = np.vstack([scaler.restore(last[:1]), last[1:] * scaler.unit])
    return [*hidden, last[:, axes]]


def _loss_curves(model: Variational) -> Curves:
    study = model.study
    updates, reconstruction, kl = np.transpose([row for row in study.history if row[0] <= model.updates])
    curves = [
        Curve("reconstruction", updates, reconstruction, only="line" if model.updates else None),
        Curve("KL", updates, kl, dashed=True, only="line" if model.updates else None),
    ]
    top = max(reconstruction.max(), kl.max())
    return Curves(
        "Loss terms", curves, "update", y_label="loss", x_range=(0, study.updates), y_range=(0, top), on_request=True
    )


def _working(study: Study, through: Passed) -> Table:
    vectors = np.stack([through.mu, through.sigma, study.epsilon, through.z], axis=1)
    terms = np.column_stack([through.reconstruction, through.kl])
    rows = [
        [study.data.label(row), *map(vector, vectors[at]), *map(num, terms[at])] for at, row in enumerate(study.shown)
    ]
    return Table("Each point's terms", ["point", "μ", "σ", "ε", "z = μ + σ ε", "reconstruction", "KL"], rows)
