"""Words on the canvas. Those that crowd together share one label, so that all can still be read."""

from collections.abc import Container, Mapping

import numpy as np
import scipy

from playground.algorithms.language.corpus import short
from playground.core.marks import Labels, Mark, Role, Segments
from playground.textbook.arrays import Array

Bounds = tuple[float, float, float, float]
FIRST_BOUNDS = (-4.0, 4.0, -3.0, 3.0)
CROWD = 0.085  # the widest that a crowd may be, as a share of the canvas
LONGEST_LABEL, MOST_LABELS = 36, 50
FEW_WORDS = 16  # each has a label of its own
# In pixels. The canvas draws a label up and to the right of its place, by TAG_OFFSET.
SMALL_CANVAS, MARGIN, TAG_OFFSET = np.array([480, 350]), 30, 18.5
LETTER, LINE, POINT_RADIUS, RING_RADIUS = 6.6, 19, 7.0, 15.0
_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
CLEAR_BY = 8
STRAIGHT_SIDES = 4  # a label anywhere else is tied to its words by a line


def widened(bounds: Bounds, places: Array) -> Bounds:
    """The view only ever grows, and by whole units, so that it mostly holds still."""
    low = np.minimum(bounds[::2], np.floor(places.min(axis=0)))
    high = np.maximum(bounds[1::2], np.ceil(places.max(axis=0)))
    return float(low[0]), float(high[0]), float(low[1]), float(high[1])


def _span(bounds: Bounds) -> float:
    return max(bounds[1] - bounds[0], 1.3 * (bounds[3] - bounds[2]))


def crowds(vectors: Array, bounds: Bounds) -> list[Array]:
    """Every word is in one crowd, if only of itself. The commonest words come first."""
    tree = scipy.cluster.hierarchy.linkage(vectors, "complete")
    crowd = scipy.cluster.hierarchy.fcluster(tree, CROWD * _span(bounds), "distance")
    return [np.flatnonzero(crowd == each) for each in dict.fromkeys(crowd.tolist())]


def labels(
    words: list[str], vectors: Array, bounds: Bounds, singled_out: Mapping[int, Role], clear_of: list[Array]
) -> list[Mark]:
    """Each label takes the nearest free place, laid out for a small canvas so that it fits any larger one too."""
    low, high = np.array(bounds[::2]), np.array(bounds[1::2])
    scale, middle = (SMALL_CANVAS / (high - low)).min(), (low + high) / 2
    pixels = (np.vstack([vectors, *clear_of]) - middle) * scale
    centres, halves = pixels, np.full(pixels.shape, POINT_RADIUS)  # of the boxes that are taken
    halves[[*singled_out, *range(len(vectors), len(pixels))]] = RING_RADIUS
    marks: list[Mark] = []
    lines = _lines(words, vectors, bounds, singled_out)
    lines.sort(key=lambda line: np.linalg.norm(pixels[line] - pixels.mean(axis=0), axis=1).mean())  # hemmed in: first
    for line in [[word] for word in singled_out] + lines:
        text = ", ".join(short(words[word]) for word in line)
        half, own = np.array([LETTER * len(text) + 8, LINE]) / 2, pixels[line].mean(axis=0)
        reach = half + np.abs(pixels[line] - own).max(axis=0) + halves[line[0]] + 1
        outwards = np.where(own < pixels.mean(axis=0), -1, 1)
        tried = own + np.vstack([outwards * _SIDES * (reach + farther) for farther in (0, 14, 30, 50)])
        tried = tried.clip(half - SMALL_CANVAS / 2 - MARGIN, SMALL_CANVAS / 2 + MARGIN - half)
        free = ~(np.abs(tried[:, None] - centres) < half + halves).all(axis=2).any(axis=1)
        if not free.any() and line[0] not in singled_out:
            continue  # hovering still names them
        # A label that is about as near to other words as to its own would be misread, unless a line ties it.
        gaps = np.linalg.norm((np.abs(tried[:, None] - pixels[: len(vectors)]) - half).clip(0), axis=2)
        plain = gaps[:, line].min(axis=1) + CLEAR_BY < np.delete(gaps, line, axis=1).min(axis=1, initial=np.inf)
        best = int((free * (1 + plain)).argmax())
        spot = tried[best]
        centres, halves = np.vstack([centres, spot]), np.vstack([halves, half])
        marks.append(Labels(middle + (spot - TAG_OFFSET) / scale, [text], role=singled_out.get(line[0], "plain")))
        if best >= STRAIGHT_SIDES or not plain[best]:
            edge = own.clip(spot - half, spot + half)
            marks.append(Segments(middle + own / scale, middle + edge / scale, role="faint"))
    return marks


def _lines(words: list[str], vectors: Array, bounds: Bounds, but: Container[int]) -> list[list[int]]:
    """The words of each label. A large crowd needs several."""
    if len(words) <= FEW_WORDS:
        return [[word] for word in range(len(words)) if word not in but]
    lines: list[list[int]] = []
    for crowd in crowds(vectors, bounds):
        room = 0
        for word in (word for word in crowd.tolist() if word not in but):
            if (length := len(short(words[word])) + 2) > room:
                lines.append([])
                room = LONGEST_LABEL
            lines[-1].append(word)
            room -= length
    return lines[:MOST_LABELS]
