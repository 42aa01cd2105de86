"""A variational autoencoder with a latent space of two dimensions, on points or on images."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from playground.algorithms.generative.examples import check_variety, five_digits
from playground.algorithms.reduction.rebuilding import column_names
from playground.algorithms.shared.overflow import quietly
from playground.algorithms.shared.shown import axis_columns, evenly
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Curve, Curves, Table
from playground.core.charts.latent_space import ACTIVATION, LatentSpace
from playground.core.marks import Samples, Segments
from playground.core.models import Model
from playground.core.parameters import integer, number
from playground.core.plane import Plane
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.pixels import pixel_grid
from playground.data.stages import Scaler
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.generative.learner import Learner
from playground.textbook.generative.vae import Passed, gaussian, passed, vae
from playground.textbook.neural.network import Network, last_layer
from playground.textbook.neural.optimisers import Adam
from playground.textbook.neural.outputs import LINEAR, SQUARED_SIGMOID
from playground.textbook.reduction.autoencoder import untrained
from playground.wording import factor, num, tex, tex_vector, vector

FIFTEEN_UPDATES = 1
BATCH_SIZE, HIDDEN = 64, 32
FIRST_LOG_SIGMA = -1  # a bias, so that the Gaussians start narrower than the prior
CLEAR_SPOT = 1.2, 1.2  # of the latent plane, between the draws that the chart letters
COLLAPSED, FAR = 0.1, 6  # of the KL divergence, in nats
WIDE = 2  # times the prior's variance
LITTLE = 0.2  # of the variance
MAIN_PICTURE = "Latent space"
MOST_SHOWN, DRAWS, EXAMPLES = 150, 120, 5


class Line(Pseudocode):
    ENCODE = "encode x as a Gaussian: μ, σ"
    SAMPLE = "sample z = μ + σ ε, and decode it"
    LOSS = "loss = reconstruction + β · KL"
    UPDATE = "backpropagate; repeat for each batch"
    GENERATE = "generate: decode z ~ N(0, I)"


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


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    check_variety(data)
    shown = evenly(len(data.X), MOST_SHOWN)
    study = Study(data, parameters, shown, rng.normal(size=(len(shown), 2)), rng.normal(size=(DRAWS, 2)))
    columns, eta = data.X.shape[1], parameters.learning_rate_init
    encoder = untrained([columns, HIDDEN, HIDDEN, 4], ACTIVATION, rng)
    encoder.weights[-1][0, 2:] = FIRST_LOG_SIGMA
    decoder = untrained([2, HIDDEN, HIDDEN, columns], ACTIVATION, rng)
    decoder = replace(decoder, output=gaussian(LINEAR if study.pixels is None else SQUARED_SIGMOID))
    model = Variational(study, encoder, decoder, 0)
    losses = study.record(model)
    yield Step(tell_encoding(model), Line.ENCODE, model, losses, FIFTEEN_UPDATES)
    yield Step(tell_sampling(model), Line.SAMPLE, model, losses, FIFTEEN_UPDATES)
    yield Step(tell_loss(model), Line.LOSS, model, losses, FIFTEEN_UPDATES)

    learners = Learner(encoder, Adam(), eta), Learner(decoder, Adam(), eta)
    training = vae(study.X, *learners, parameters.beta, parameters.max_iter, BATCH_SIZE, rng)
    for updates, trained in enumerate(quietly(training), 1):
        if updates % 5 and updates < parameters.max_iter:
            continue
        model = Variational(study, *trained, updates)
        losses = study.record(model)
        yield Step(tell_progress(model), Line.UPDATE, model, losses, 0 if updates % 15 else FIFTEEN_UPDATES)
    yield Step(tell_end(model), Line.GENERATE, model, losses, FIFTEEN_UPDATES)
    return "finished"


# What each step says and shows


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


def loss_formula(model: Variational) -> list[str]:
    (reconstruction, kl), beta = model.losses(), model.study.parameters.beta
    loss = reconstruction + beta * kl
    first, beta, second = operands(loss, lambda first, beta, kl: first + beta * kl, reconstruction, beta, kl)
    return [
        r"L = \mathrm{reconstruction} + \beta \cdot \mathrm{KL}",
        rf"= {tex(first)} + {tex(beta)} \cdot {factor(second)} = {tex(loss)}",
    ]


@told_later
def tell_encoding(model: Variational) -> Telling:
    caption = (
        f"The encoder turns each {model.study.noun} into a Gaussian, drawn for a few as an ellipse of 2σ. "
        "Can the Gaussians share out the prior, so that any code drawn from it decodes well?"
    )
    yield caption
    focus = int(model.study.examples[0])
    mu, sigma = (each[focus] for each in model.passed()[:2])
    formula = [r"q(z \mid x) = N(\mu, \sigma^2)", rf"\mu = {tex_vector(mu)}", rf"\sigma = {tex_vector(sigma)}"]
    return picture(model, caption, formula, focus)


@told_later
def tell_sampling(model: Variational) -> Telling:
    focus = int(model.study.examples[0])
    mu, sigma, z = (each[focus] for each in model.passed()[:3])
    caption = (
        f"A code z = {vector(z)} is sampled from one {model.study.noun}'s Gaussian, and decoded. "
        "Written as μ + σ ε, it lets gradients reach μ and σ: the reparameterisation trick."
    )
    yield caption
    mu, sigma, epsilon = operands(
        z, lambda mu, sigma, epsilon: mu + sigma * epsilon, mu, sigma, model.study.epsilon[focus]
    )
    formula = [
        rf"z_{i + 1} = \mu + \sigma \epsilon = {tex(mu[i])} + {tex(sigma[i])} \cdot {factor(epsilon[i])} = {tex(z[i])}"
        for i in range(2)
    ]
    return picture(model, caption, formula, focus, point=z)


@told_later
def tell_loss(model: Variational) -> Telling:
    reconstruction, kl = map(num, model.losses())
    caption = (
        f"Two terms pull against each other. The reconstruction loss, {reconstruction}, wants Gaussians that are "
        f"small and apart. The KL divergence, {kl}, wants each to be the prior."
    )
    yield caption
    formula = [r"\mathrm{KL} = \sum (\mu^2 + \sigma^2 - 1) / 2 - \sum \ln \sigma", *loss_formula(model)]
    return picture(model, caption, formula)


@told_later
def tell_progress(model: Variational) -> Telling:
    reconstruction, kl = map(num, model.losses())
    caption = (
        f"After {model.updates} updates the Gaussians have a mean σ of {num(model.passed().sigma.mean())}. "
        f"The reconstruction loss is {reconstruction}, and the KL divergence from the prior {kl}."
    )
    yield caption
    return picture(model, caption, loss_formula(model))


@told_later
def tell_end(model: Variational) -> Telling:
    (_, kl), noun = model.losses(), model.study.noun
    if kl < COLLAPSED:
        caption = (
            f"Posterior collapse: with a KL divergence of {num(kl)}, every Gaussian is nearly the prior. "
            f"A code says almost nothing of its {noun}, so all decode much alike. Lower β."
        )
    elif model.variance_kept() < LITTLE:
        caption = "The decoder has learnt too little to generate from. Train for longer, or change η or β."
    elif kl > FAR or (model.passed().mu ** 2).mean() > WIDE:
        caption = (
            f"With a KL divergence of {num(kl)} the Gaussians do not match the prior. "
            "A code drawn from it may fall in a gap between them. Raise β."
        )
    else:
        caption = (
            f"The Gaussians now lie within the prior, with similar {noun}s side by side. "
            f"So to generate a new {noun}, draw a code z from the prior and decode it."
        )
    yield caption
    codes = model.study.codes
    z = codes[np.linalg.norm(codes - CLEAR_SPOT, axis=1).argmin()]
    return picture(model, caption, loss_formula(model), point=z, generating=True)


VAE = Algorithm(
    id="vae",
    title="Variational autoencoder",
    task=Task.GENERATE,
    parameters=Parameters,
    steps=narrate,
    code=(vae, passed),
    pseudocode=Line.texts(),
    grains=("5 updates", "15 updates"),
    opening_grain=FIFTEEN_UPDATES,
    setup_stops=3,
    metrics={"reconstruction": "reconstruction loss", "kl": "KL divergence"},
    uses_distances=False,
    reads_images=True,
    main_picture=MAIN_PICTURE,
    canvas_optional=True,
    works=Example(
        five_digits,
        "These images of digits vary in a few smooth ways, "
        "so two latent variables can describe them and generate new ones.",
    ),
    fails=Example(
        five_digits,
        "β is too large, so the encoder ignores its input and every code decodes to the same blurred image. "
        "This is posterior collapse.",
        {"beta": 50},
    ),
)
