"""What the clusterings that move k centres have in common."""

from collections.abc import Sequence

import numpy as np

from playground.core.marks import Centres, Mark, Segments
from playground.errors import InputError, Offer
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count


def check_enough(points: int, k: int, parameter: str = "") -> None:
    """With the name of the `parameter` that holds k, the refusal offers to lower it."""
    if k > points:
        offer = Offer(f"Set k to {points}", {"parameters": {parameter: points}}) if parameter else None
        raise InputError(
            f"{count(k, 'cluster')} need at least {k} points, and there are {points}. Lower k or add some.", offer
        )


def moved_apart(starts: Array, X: Array, rng: np.random.Generator) -> Array:
    """A start on the spot of an earlier one goes to a random point that none is on, as long as there is one."""

    def same(first: Array, second: Array) -> Array:
        return np.asarray(ties.at_most(np.abs(first - second), 0, np.abs(second)).all(axis=-1))

    starts = starts.copy()
    for index in np.flatnonzero(np.tril(same(starts[:, None], starts), -1).any(axis=1)):
        taken = np.any([same(X, start) for start in starts], axis=0)
        if taken.all():
            break
        starts[index] = X[rng.choice(np.flatnonzero(~taken))]
    return starts


def random_points(X: Array, k: int, rng: np.random.Generator) -> Array:
    return moved_apart(X[rng.choice(len(X), k, replace=False)], X, rng)


def placed(k: int, given: int) -> str:
    """Which of the starts that were placed by hand are used."""
    return "that you placed" if given <= k else f"that you placed first, of {given}"


def first_marked(marked: Array) -> Array:
    """(…, k, n) → (…, n). Much faster than `argmax`, when k is small."""
    k = marked.shape[-2]
    return np.asarray(k - (marked * np.arange(k, 0, -1, dtype=np.int16)[:, None]).max(axis=-2), int)


def nearest_centre(X: Array, centres: Array, scales: Array | float) -> Array:
    """The first of those that are equally near. `scales` are the columns', if larger than the centres themselves."""
    sizes = np.maximum(np.abs(centres).max(axis=0), scales)
    offsets = centres - centres[0]
    scores = 2 * offsets @ X.T
    scores -= (offsets * (centres + centres[0])).sum(axis=1, keepdims=True)
    reach = max(X.max(initial=0), -X.min(initial=0)) + sizes.max()  # no coordinates differ by more
    close = scores >= scores.max(axis=0) - 2 * ties.TOLERANCE * len(sizes) * reach**2
    nearest = first_marked(close)
    # The quick scores are too rough to tell a tie from a near miss, so those rows are measured directly.
    if np.count_nonzero(close) > len(X):
        rows = np.flatnonzero(close.sum(axis=0) > 1)
        squared, errors = np.empty((2, len(rows), len(centres)))
        for index, centre in enumerate(centres):
            gaps = np.abs(X[rows] - centre)
            squared[:, index], errors[:, index] = (gaps**2).sum(axis=1), gaps @ np.maximum(np.abs(centre), scales)
        nearest[rows] = ties.argmin(squared, errors + squared)
    return nearest


def furthest_move(before: Array, after: Array, scales: Array) -> tuple[int, float]:
    """Which centre moved furthest, and how far."""
    lengths = np.linalg.norm(ties.zeroed(after - before, scales), axis=1)
    mover = int(ties.argmax(lengths, scales.max()))
    return mover, float(lengths[mover])


def centroid_marks(centroids: Array) -> Centres:
    return Centres(centroids, label="centroid", groups=np.arange(len(centroids)))


def trail_marks(trail: Sequence[Array]) -> list[Mark]:
    """The way that each centre has come, from where they all stood at each iteration."""
    if len(trail) < 2:
        return []
    colours = np.tile(np.arange(len(trail[0])), len(trail) - 1)
    return [Segments(np.vstack(trail[:-1]), np.vstack(trail[1:]), label="trail", groups=colours)]
