"""A tiny network that fills a gap. Every word has a vector e of two numbers, which is its place on the canvas.

    x = the clues' vectors, side by side
    g = tanh(x W + b) V + c                 the guess: a place where the hidden word should be
    p(word) ∝ exp(−‖g − e_word‖²)           the nearer, the likelier

The same vectors serve as clues and as answers, so words that are used alike are drawn to one place.
"""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.language.gaps import Gaps
from playground.core.models import Model
from playground.textbook.arrays import Array

UNSEEN = 2  # "any rarer word" and "past the edge" have vectors too, but are never the answer
NETWORK_PACE = 0.02  # every gap pulls at the same network, but at different words, so the network takes smaller steps


@dataclass(frozen=True, eq=False)
class Filler(Model):
    weights: tuple[Array, ...]  # E, W, b, V, c

    @staticmethod
    def random(words: int, clues: int, units: int, rng: np.random.Generator) -> "Filler":
        E = rng.uniform(-1, 1, (words + UNSEEN, 2)) * [3, 2]
        W, V = rng.normal(0, 0.5 / np.sqrt(2 * clues), (2 * clues, units)), rng.normal(0, units**-0.5, (units, 2))
        return Filler((E, W, np.zeros(units), V, np.zeros(2)))

    @property
    def vectors(self) -> Array:
        return self.weights[0][:-UNSEEN]

    def forward(self, clues: Array) -> tuple[Array, Array, Array]:
        """The inputs, the hidden units and the guesses."""
        E, W, b, V, c = self.weights
        x = E[clues].reshape(len(clues), -1)
        h = np.tanh(x @ W + b)
        return x, h, h @ V + c

    def guess(self, clues: Array) -> Array:
        return self.forward(clues)[2]

    def log_chances(self, guesses: Array) -> Array:
        """Shape (gaps, words)."""
        # This is −‖g − e‖² without its ‖g‖², which is the same for every word and cancels.
        scores = 2 * guesses @ self.vectors.T - (self.vectors**2).sum(axis=1)
        scores -= scores.max(axis=1, keepdims=True)
        return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))

    def surprise(self, gaps: Gaps) -> float:
        """The loss: the mean of −ln p(hidden word)."""
        return float(0 - self.log_chances(self.guess(gaps.clues))[np.arange(len(gaps)), gaps.hidden].mean())

    def gradients(self, gaps: Gaps) -> tuple[Array, ...]:
        """Of `surprise`, for each of the weights."""
        E, W, _, V, _ = self.weights
        x, h, g = self.forward(gaps.clues)
        excess = np.exp(self.log_chances(g))  # each word's chance, less 1 for the hidden word
        excess[np.arange(len(gaps)), gaps.hidden] -= 1
        excess /= len(gaps)

        dE = np.zeros_like(E)
        dE[:-UNSEEN] = 2 * (excess.T @ g - excess.sum(axis=0)[:, None] * self.vectors)  # as answers
        dg = 2 * excess @ self.vectors
        dz = dg @ V.T * (1 - h**2)
        np.add.at(dE, gaps.clues.ravel(), (dz @ W.T).reshape(-1, 2))  # as clues
        return dE, x.T @ dz, dz.sum(axis=0), h.T @ dg, dg.sum(axis=0)

    def trained_on(self, gaps: Gaps, rate: float) -> "Filler":
        """One step downhill, of `rate` for each gap."""
        rates = len(gaps) * rate * np.array([1, *[NETWORK_PACE] * 4])
        slopes = self.gradients(gaps)
        return Filler(tuple(w - each * slope for w, each, slope in zip(self.weights, rates, slopes, strict=True)))
