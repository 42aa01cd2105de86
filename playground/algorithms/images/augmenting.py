"""Random changes that leave an image what it is, so that a network never sees quite the same one twice."""

from dataclasses import dataclass

import numpy as np
import scipy

from playground.textbook.arrays import Array


@dataclass(frozen=True)
class Changes:
    """How far each change may go. `shift` and `blur` are in pixels, `rotation` in degrees and `zoom` a share."""

    shift: float = 0
    rotation: float = 0
    zoom: float = 0
    flip: bool = False
    blur: float = 0


def augmented(images: Array, limits: Changes, rng: np.random.Generator) -> Array:
    """Each of the (rows, columns, n) images, changed by amounts of its own."""
    n: int = images.shape[-1]
    if limits.flip:
        images = np.where(rng.random(n) < 0.5, images[:, ::-1], images)
    if limits.shift or limits.rotation or limits.zoom:
        down, across, turn, growth = rng.uniform(-1, 1, (4, n))
        shift = limits.shift * down, limits.shift * across
        images = warped(images, shift, limits.rotation * turn, 1 + limits.zoom * growth)
    return blurred(images, limits.blur * rng.random(n)) if limits.blur else images


def warped(images: Array, shift: tuple[Array, Array], degrees: Array, zoom: Array) -> Array:
    """Scaled and turned anticlockwise about the middle, then moved down and across."""
    middle_row, middle_column = (np.array(images.shape[:2]) - 1) / 2
    row, column, image = np.indices(images.shape)
    # Backwards: for each new pixel, the place in the old image that it comes from.
    down, across = (row - middle_row - shift[0]) / zoom, (column - middle_column - shift[1]) / zoom
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    source = [middle_row + cos * down + sin * across, middle_column - sin * down + cos * across, image]
    return scipy.ndimage.map_coordinates(images, source, order=1, mode="grid-constant")


def blurred(images: Array, sigmas: Array) -> Array:
    """Each pixel becomes a mean of its neighbours, weighted by a bell curve: first down, then across."""
    for _ in range(2):
        side = len(images)
        gaps = np.arange(side)[:, None] - np.arange(side)
        bells = np.exp(-0.5 * (np.arange(-side, side + 1) / sigmas.clip(1e-3)[:, None]) ** 2)
        bells = (bells / bells.sum(axis=1, keepdims=True)).astype(images.dtype)
        images = np.einsum("nij,jkn->kin", bells[:, gaps + side], images)
    return images


def at_their_limits(image: Array, limits: Changes) -> dict[str, Array]:
    """One (rows, columns, 1) image under each change that is switched on, alone and in full."""
    zero, one = np.zeros(1), np.ones(1)
    shown = {
        "shifted": limits.shift and warped(image, (zero, limits.shift * one), zero, one),
        "rotated": limits.rotation and warped(image, (zero, zero), limits.rotation * one, one),
        "scaled": limits.zoom and warped(image, (zero, zero), zero, one - limits.zoom),
        "flipped": limits.flip and image[:, ::-1],
        "blurred": limits.blur and blurred(image, limits.blur * one),
    }
    return {name: changed for name, changed in shown.items() if isinstance(changed, np.ndarray)}
