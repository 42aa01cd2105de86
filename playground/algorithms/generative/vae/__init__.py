"""A variational autoencoder with a latent space of two dimensions, on points or on images."""

from dataclasses import replace

import numpy as np

from playground.algorithms.generative.examples import check_variety, five_digits
from playground.algorithms.generative.vae.captions import (
    tell_encoding,
    tell_end,
    tell_loss,
    tell_progress,
    tell_sampling,
)
from playground.algorithms.generative.vae.model import BATCH_SIZE, Parameters, Study, Variational
from playground.algorithms.generative.vae.pictures import MAIN_PICTURE
from playground.algorithms.shared.overflow import quietly
from playground.algorithms.shared.shown import evenly
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts.latent_space import ACTIVATION
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.textbook.generative.learner import Learner
from playground.textbook.generative.vae import gaussian, passed, vae
from playground.textbook.neural.optimisers import Adam
from playground.textbook.neural.outputs import LINEAR, SQUARED_SIGMOID
from playground.textbook.reduction.autoencoder import untrained

FIFTEEN_UPDATES = 1
HIDDEN = 32
MOST_SHOWN, DRAWS = 150, 120
FIRST_LOG_SIGMA = -1  # a bias, so that the Gaussians start narrower than the prior


class Line(Pseudocode):
    ENCODE = "encode x as a Gaussian: μ, σ"
    SAMPLE = "sample z = μ + σ ε, and decode it"
    LOSS = "loss = reconstruction + β · KL"
    UPDATE = "backpropagate; repeat for each batch"
    GENERATE = "generate: decode z ~ N(0, I)"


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
