"""Random changes that leave the label true. All images are (rows, columns, n)."""

from typing import NamedTuple

import numpy as np
import scipy

from playground.textbook.arrays import Array


class Augmentation(NamedTuple):
    """How far each change may go."""

    shift: float = 0  # pixels
    rotation: float = 0  # degrees
    zoom: float = 0  # a fraction of the size
    flip: bool = False
    blur: float = 0  # σ, in pixels


def augment(images: Array, most: Augmentation, rng: np.random.Generator) -> Array:
    n: int = images.shape[2]
    if most.flip:
        images = np.where(rng.random(n) < 0.5, flip(images), images)
    if most.shift or most.rotation or most.zoom:
        down, across, turn, growth = rng.uniform(-1, 1, (4, n))
        shift = most.shift * down, most.shift * across
        images = warp(images, shift, most.rotation * turn, 1 + most.zoom * growth)
    if most.blur:
        images = blur(images, most.blur * rng.random(n))
    return images


def flip(images: Array) -> Array:
    return images[:, ::-1]


def warp(images: Array, shift: tuple, degrees: Array, zoom: Array) -> Array:
    """Scaled and turned anticlockwise about the middle, then moved down and across."""
    middle_row, middle_column = (np.array(images.shape[:2]) - 1) / 2
    row, column, image = np.indices(images.shape)
    # Backwards: for each new pixel, the place in the old image that it comes from.
    down = (row - middle_row - shift[0]) / zoom
    across = (column - middle_column - shift[1]) / zoom
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    old_row = middle_row + cos * down + sin * across
    old_column = middle_column - sin * down + cos * across
    source = [old_row, old_column, image]
    return scipy.ndimage.map_coordinates(images, source, order=1, mode="grid-constant")


def blur(images: Array, sigmas: Array) -> Array:
    """Each pixel becomes a Gaussian-weighted mean of those near it."""
    for _ in ("down", "across"):
        side = len(images)
        gaps = np.arange(side)[:, None] - np.arange(side)
        z = np.arange(-side, side + 1) / sigmas.clip(1e-3)[:, None]
        kernels = np.exp(-0.5 * z**2)
        kernels = (kernels / kernels.sum(axis=1, keepdims=True)).astype(images.dtype)
        images = np.einsum("nij,jkn->kin", kernels[:, gaps + side], images)
    return images
