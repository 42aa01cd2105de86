"""Augmentation: make a new training set by redrawing, thinning or shaking the rows."""

from dataclasses import dataclass

import numpy as np

from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Bars, Histogram
from playground.core.marks import Dots, Labels, Mark, Rings, Segments
from playground.core.parameters import choice, number
from playground.core.preparation import AUGMENTATIONS
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.stages import augment
from playground.printing.rounding import operands, to_within
from playground.textbook.arrays import Array
from playground.wording import count, percent, tex, tex_vector, vector

MOST_LABELS, MOST_TIES = 150, 1_000


@dataclass(frozen=True)
class Parameters:
    method: str = choice("bootstrap", "Method", AUGMENTATIONS)
    share: float = number(0.5, "Share kept", 0.01, 1, percent=True, when={"method": ("subsample",)})
    spread: float = number(0.1, "Jitter, in σ", 0, 1, when={"method": ("jitter",)})


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    return {
        "bootstrap": ("draw a row, and put it back", "repeat n times"),
        "subsample": ("draw a row, and keep it out", "repeat until the share is drawn"),
        "jitter": ("copy a row, adding a little noise", "repeat for every row"),
    }[parameters.method]


def augmentation(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    n = len(data.X)
    source, points = augment(data.X, data.features, parameters.method, parameters.share, parameters.spread, rng)
    if parameters.method == "jitter":
        for copies in range(1, n + 1):
            yield Step(tell_copy(data, points[n : n + copies]), 1, metrics={"rows": n + copies})
        yield Step(tell_copies(data, points[n:]), 2, metrics={"rows": 2 * n})
    else:
        firsts = set(np.unique(source, return_index=True)[1].tolist())
        for draws in range(1, len(source) + 1):
            yield Step(
                tell_draw(data, source[:draws], parameters.method, draws - 1 in firsts), 1, metrics={"rows": draws}
            )
        yield Step(tell_sample(data, source, parameters.method), 2, metrics={"rows": len(source)})
    return "augmented"


# What each step says and shows


def copied_so_far(data: Data, copies: Array, caption: str, formula: list[str], *highlights: Mark) -> Story:
    rows = np.arange(len(copies))
    dots = Dots(copies, label="copy", groups=data.y[rows])
    ties = Segments(rows[-MOST_TIES:], copies[-MOST_TIES:], role="faint")
    chart = Histogram(
        "Shifts", np.linalg.norm(copies - data.X[rows], axis=1), "distance from the original", data_rows=rows
    )
    return Story(caption, formula, [ties, dots, *highlights], [chart])


@told_later
def tell_copy(data: Data, copies: Array) -> Telling:
    i = len(copies) - 1
    x, copy = (shortened_vector(point.tolist()) for point in (data.X[i], copies[i]))
    noise = [new - old for new, old in zip(copy, x, strict=True)]
    nudged = [to_within(value, abs(shift) / 4 or np.inf) for value, shift in zip(copy, noise, strict=True)]
    caption = f"A copy of {data.name(i)} is nudged to {vector(nudged)}, and keeps its class."
    yield caption
    sums = [operands(total, np.add, old, shift) for total, old, shift in zip(nudged, x, noise, strict=True)]
    formula = [
        f"x = {tex_vector(old for old, _ in sums)}",
        rf"\text{{noise}} = {tex_vector(shift for _, shift in sums)}",
        rf"x + \text{{noise}} = {tex_vector(nudged)}",
    ]
    highlights = Segments([i], copies[i], role="focus"), Rings([i], role="focus")
    return copied_so_far(data, copies, caption, formula, *highlights)


def shortened_vector(values: list[float]) -> list[float]:
    """No more of a long vector than it takes to print it."""
    return values[:5] + values[5:][-1:]


@told_later
def tell_copies(data: Data, copies: Array) -> Telling:
    caption = f"Every row has a copy with the same class, which makes {count(2 * len(copies), 'row')} to train on."
    yield caption
    return copied_so_far(data, copies, caption, [])


def drawn_so_far(data: Data, source: Array, caption: str, formula: list[str], highlight: Rings) -> Story:
    times = np.bincount(source, minlength=len(data.X))
    repeated = np.flatnonzero(times > 1)[:MOST_LABELS]
    marks = [
        Rings(np.flatnonzero(times), label="drawn"),
        Labels(repeated, [f"×{times[i]}" for i in repeated]),
        highlight,
    ]
    rows = np.bincount(times)
    chart = Bars(
        "Draws",
        [f"drawn {count(draws, 'time')}" for draws in range(len(rows))],
        rows,
        "rows",
        bins=times,
        data_rows=np.arange(len(data.X)),
    )
    return Story(caption, formula, marks, [chart], values={"times drawn": times})


@told_later
def tell_draw(data: Data, source: Array, method: str, first: bool) -> Telling:
    again = "" if first else ", which was drawn before"
    pool = len(data.X) - (len(source) - 1 if method == "subsample" else 0)
    caption = f"Draw {len(source):,} picks {data.name(source[-1])}{again}."
    yield caption
    return drawn_so_far(data, source, caption, [f"P = 1 / {pool}"], Rings(source[-1:], role="focus"))


@told_later
def tell_sample(data: Data, source: Array, method: str) -> Telling:
    n = len(data.X)
    never = np.setdiff1d(np.arange(n), source)
    caption = (
        f"The sample has {count(len(source), 'row')}. It leaves out {len(never):,} of the {n:,}: "
        f"{percent(len(never) / n)}."
    )
    yield caption
    formula = (
        [rf"P(\text{{left out}}) = (1 - 1/{n})^{{{n}}} = {tex((1 - 1 / n) ** n)}"] if method == "bootstrap" else []
    )
    return drawn_so_far(data, source, caption, formula, Rings(never, label="left out", role="alert"))


AUGMENTATION = Algorithm(
    id="augmentation",
    title="Augmentation",
    task=Task.PREPARE,
    parameters=Parameters,
    steps=augmentation,
    pseudocode=pseudocode,
    grains=("row",),
    metrics={"rows": "rows"},
    uses_distances=False,
    accepts_nominal=True,
    works=Example("moons", "Few rows, when a small change would not change their class.", {"method": "jitter"}),
    fails=Example(
        "spirals",
        "Too much noise carries copies into the other class. No method adds knowledge.",
        {"method": "jitter", "spread": 0.4},
    ),
)
