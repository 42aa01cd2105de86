"""Shapes and digits to imitate, and the check that there is something to imitate."""

from dataclasses import replace

import numpy as np

from playground.algorithms.reduction.examples import in_z_scores
from playground.core.algorithm import Data
from playground.data import catalogue
from playground.data.dataset import Array, Dataset
from playground.data.edits import remove_rows
from playground.data.pixels import pixel_names
from playground.errors import InputError


def _on_circle(angles: Array) -> Array:
    return np.column_stack([np.sin(angles), np.cos(angles)])


def ring() -> Dataset:
    radii = np.random.default_rng(0).normal(1, 0.06, (120, 1))
    return in_z_scores("Ring", radii * _on_circle(np.arange(120) * 2 * np.pi / 120))


def six_modes() -> Dataset:
    scatter = np.random.default_rng(0).normal(0, 0.07, (120, 2))
    return in_z_scores("Six modes", _on_circle((np.arange(120) + 0.5) * np.pi / 3) + scatter)


def five_digits() -> Dataset:
    """Few enough that their colours can be told apart."""
    digits = catalogue.load("digits")
    digits = remove_rows(digits, np.flatnonzero(digits.labels > 4))
    return replace(digits, name="Digits 0 to 4", chosen_features=pixel_names(digits))


def check_variety(data: Data) -> None:
    if not np.ptp(data.X, axis=0).any():
        raise InputError("A generative model learns how points are spread, so it needs points in at least two places.")
