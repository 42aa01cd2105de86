"""What the narrators of clusterings that move k centres have in common."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.core.algorithm import Data
from playground.core.marks import Centres, Mark, Segments
from playground.core.step import NO_GROUP, Story, Telling, told_later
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


def placed(k: int, given: int) -> str:
    """Which of the starts that were placed or typed are used."""
    return "as given" if given <= k else f"given first, of {given}"


@told_later
def tell_start(data: Data, caption: str, handles: Centres, k: int) -> Telling:
    """If there are not yet k centres, it asks for the next instead."""
    if len(handles.at) < k:
        caption = f"Click on the canvas to place {handles.label} {len(handles.at) + 1} of {k}."
        handles = replace(handles, wants_more=True)
    yield caption
    return unclustered(data, caption, [], handles)


def unclustered(data: Data, caption: str, formula: list[str], *marks: Mark) -> Story:
    return Story(caption, formula, marks, groups=np.full(len(data.X), NO_GROUP), chart_first=False, omits=("classes",))


def furthest_move(before: Array, after: Array, scales: Array, p: int = 2) -> tuple[int, float]:
    """Which centre moved furthest, and how far."""
    lengths = np.linalg.norm(ties.zeroed(after - before, scales), p, axis=1)
    mover = int(ties.argmax(lengths, scales.max()))
    return mover, float(lengths[mover])


def centroid_marks(centroids: Array) -> Centres:
    return Centres(centroids, label="centroid", groups=np.arange(len(centroids)))


def trail_marks(trail: Sequence[Array], label: str = "path") -> list[Mark]:
    """The way that each centre has come, from where they all stood at each iteration."""
    if len(trail) < 2:
        return []
    colours = np.tile(np.arange(len(trail[0])), len(trail) - 1)
    return [Segments(np.vstack(trail[:-1]), np.vstack(trail[1:]), arrows=True, label=label, groups=colours)]
