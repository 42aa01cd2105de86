"""What each step of a variational autoencoder says."""

import numpy as np

from playground.algorithms.generative.vae.model import Variational
from playground.algorithms.generative.vae.pictures import FAR, picture
from playground.core.step import Telling, told_later
from playground.printing.rounding import operands
from playground.wording import factor, num, tex, tex_vector, vector

CLEAR_SPOT = 1.2, 1.2  # of the latent plane, between the draws that the chart letters
COLLAPSED = 0.1  # a KL divergence, in nats
WIDE = 2  # times the prior's variance
LITTLE = 0.2  # of the variance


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
