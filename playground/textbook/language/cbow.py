"""Guess a hidden word from its context. Each word has a vector e of two numbers, both
as a clue and as an answer, so words that are used alike are drawn to one place."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.language.gaps import Gaps
from playground.textbook.probability import log_softmax

SPECIAL = 2  # "a rare word" and "no word" have vectors too, but are never the answer
NETWORK_RATE = 0.02  # every gap pulls at the same network, but at different words


class Weights(NamedTuple):
    E: Array  # (words + SPECIAL, 2) the words' vectors
    W: Array  # (2 · offsets, units)
    b: Array
    V: Array  # (units, 2)
    c: Array


class Masked(NamedTuple):
    gaps: Gaps


class Guessed(NamedTuple):
    guess: Array  # (n, 2)
    P: Array  # (n, words)


class Updated(NamedTuple):
    weights: Weights
    gradients: Weights


def cbow(
    weights: Weights, batches: Iterable[Gaps], rate: float
) -> Iterator[Masked | Guessed | Updated]:
    """Stochastic gradient descent, with a step of `rate` for each gap of a batch."""
    for gaps in batches:
        x = embed(weights, gaps.context)
        yield Masked(gaps)

        h, guess = forward(weights, x)
        P = np.exp(log_probabilities(weights, guess))
        yield Guessed(guess, P)

        gradients = backward(weights, gaps, x, h, guess, P)
        rates = len(gaps) * rate * np.array([1, *[NETWORK_RATE] * 4])
        updates = zip(weights, rates, gradients, strict=True)
        weights = Weights(*[w - eta * gradient for w, eta, gradient in updates])
        yield Updated(weights, gradients)


def embed(weights: Weights, context: Array) -> Array:
    """The vectors of each gap's context, side by side."""
    return weights.E[context].reshape(len(context), -1)


def forward(weights: Weights, x: Array) -> tuple[Array, Array]:
    h = np.tanh(x @ weights.W + weights.b)
    guess = h @ weights.V + weights.c  # a place where the hidden word should be
    return h, guess


def log_probabilities(weights: Weights, guess: Array) -> Array:
    """P(word) ∝ exp(−‖guess − e‖²). The ‖guess‖² is the same for all, and cancels."""
    vectors = weights.E[:-SPECIAL]
    return log_softmax(2 * guess @ vectors.T - (vectors**2).sum(axis=1))


def cross_entropy(weights: Weights, gaps: Gaps) -> float:
    _, guess = forward(weights, embed(weights, gaps.context))
    log_P = log_probabilities(weights, guess)
    return float(0 - log_P[np.arange(len(gaps)), gaps.hidden].mean())


def backward(
    weights: Weights, gaps: Gaps, x: Array, h: Array, guess: Array, P: Array
) -> Weights:
    """The gradient of the cross-entropy for each of the weights."""
    vectors = weights.E[:-SPECIAL]
    error = P.copy()
    error[np.arange(len(gaps)), gaps.hidden] -= 1
    error /= len(gaps)
    dg = 2 * error @ vectors
    dz = dg @ weights.V.T * (1 - h**2)
    dE = np.zeros_like(weights.E)
    dE[:-SPECIAL] = 2 * (error.T @ guess - error.sum(axis=0)[:, None] * vectors)
    np.add.at(dE, gaps.context.ravel(), (dz @ weights.W.T).reshape(-1, 2))  # as clues
    return Weights(dE, x.T @ dz, dz.sum(axis=0), h.T @ dg, dg.sum(axis=0))


def random_weights(
    words: int, offsets: int, units: int, rng: np.random.Generator
) -> Weights:
    E = rng.uniform(-1, 1, (words + SPECIAL, 2)) * [3, 2]
    W = rng.normal(0, 0.5 / np.sqrt(2 * offsets), (2 * offsets, units))
    V = rng.normal(0, units**-0.5, (units, 2))
    return Weights(E, W, np.zeros(units), V, np.zeros(2))
