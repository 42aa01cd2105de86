"""A variational autoencoder's latent space, loss curves and table of working."""

from collections.abc import Sequence

import numpy as np

from playground.algorithms.generative.vae.model import Study, Variational
from playground.algorithms.reduction.rebuilding import column_names
from playground.algorithms.shared.shown import axis_columns
from playground.core.charts import Curve, Curves, Table
from playground.core.charts.latent_space import LatentSpace
from playground.core.marks import Samples
from playground.core.plane import Plane
from playground.core.step import Story
from playground.textbook.arrays import Array
from playground.textbook.generative.vae import Passed
from playground.textbook.neural.network import last_layer
from playground.wording import num, vector

FAR = 6  # a KL divergence, in nats, at which the Gaussians no longer match the prior
MAIN_PICTURE = "Latent space"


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
        plane=None if study.pixels is None else _loss_plane(study, through),
        notes=notes if len(study.shown) < len(data.X) else [],
    )


def _loss_plane(study: Study, through: Passed) -> Plane:
    """No two pixels make a picture, so each image stands at its own two terms of the loss."""
    data, (_, untrained_loss, _) = study.data, study.history[0]
    assert data.table is not None
    xy = np.full((len(data.table), 2), np.nan)
    xy[data.rows[study.shown]] = np.column_stack([through.kl, through.reconstruction])
    right, top = max(FAR, through.kl.max()), max(1.3 * untrained_loss, through.reconstruction.max())
    return Plane(("KL divergence", "reconstruction loss"), xy, (0, right, 0, top))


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
        "Loss terms",
        curves,
        "update",
        y_label="loss",
        x_range=(0, study.parameters.max_iter),
        y_range=(0, top),
        on_request=True,
    )


def _working(study: Study, through: Passed) -> Table:
    vectors = np.stack([through.mu, through.sigma, study.epsilon, through.z], axis=1)
    terms = np.column_stack([through.reconstruction, through.kl])
    rows = [
        [study.data.label(row), *map(vector, vectors[at]), *map(num, terms[at])] for at, row in enumerate(study.shown)
    ]
    return Table("Each point's terms", ["point", "μ", "σ", "ε", "z = μ + σ ε", "reconstruction", "KL"], rows)
