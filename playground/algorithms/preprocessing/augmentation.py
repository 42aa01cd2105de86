"""Augmentation: make a new training set by redrawing, thinning or shaking the rows."""

from dataclasses import dataclass

import numpy as np

from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Bars, Histogram
from playground.core.marks import Dots, Labels, Mark, Rings, Segments
from playground.core.parameters import choice, number
from playground.core.preparation import AUGMENTATIONS
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.stages import deviations
from playground.printing.rounding import operands, to_within
from playground.textbook.arrays import Array
from playground.textbook.preprocessing.augmentation import bootstrap, jitter, subsample
from playground.wording import count, percent, tex, tex_vector, vector

MOST_LABELS, MOST_LINKS = 150, 1_000


@dataclass(frozen=True)
class Parameters:
    method: str = choice("bootstrap", "Method", AUGMENTATIONS)
    share: float = number(0.5, "Share kept", 0.01, 1, percent=True, when={"method": ("subsample",)})
    spread: float = number(0.1, "Jitter, in σ", 0, 1, when={"method": ("jitter",)})


class Line(Pseudocode):
    ADD = "draw a row, and put it back"
    REPEAT = "repeat n times"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    reworded = {
        "subsample": {Line.ADD: "draw a row, and keep it out", Line.REPEAT: "repeat until the share is drawn"},
        "jitter": {Line.ADD: "copy a row, adding a little noise", Line.REPEAT: "repeat for every row"},
    }
    return Line.texts(reworded.get(parameters.method))


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    n, method = len(data.X), parameters.method
    if method == "jitter":
        for copies, row in jitter(data.X, parameters.spread * deviations(data.X, data.features), rng):
            yield Step(tell_copy(data, copies, row), Line.ADD, metrics={"rows": n + row + 1})
        yield Step(tell_copies(data, copies), Line.REPEAT, metrics={"rows": 2 * n})
    else:
        for sample, draw in bootstrap(n, rng) if method == "bootstrap" else subsample(n, parameters.share, rng):
            yield Step(tell_draw(data, sample, draw, method), Line.ADD, metrics={"rows": draw + 1})
        yield Step(tell_sample(data, sample, method), Line.REPEAT, metrics={"rows": len(sample)})
    return "augmented"


def copied_so_far(data: Data, copies: Array, caption: str, formula: list[str], *highlights: Mark) -> Story:
    rows = np.arange(len(copies))
    dots = Dots(copies, label="copy", groups=data.y[rows])
    links = Segments(rows[-MOST_LINKS:], copies[-MOST_LINKS:], role="faint")
    chart = Histogram(
        "Shifts", np.linalg.norm(copies - data.X[rows], axis=1), "distance from the original", data_rows=rows
    )
    return Story(caption, formula, [links, dots, *highlights], [chart])


@told_later
def tell_copy(data: Data, copies: Array, i: int) -> Telling:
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
    return copied_so_far(data, copies[: i + 1], caption, formula, *highlights)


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
    marks = [Rings(np.flatnonzero(times), label="drawn"), Labels(repeated, [f"×{times[i]}" for i in repeated])]
    rows = np.bincount(times)
    names = [f"drawn {count(draws, 'time')}" for draws in range(len(rows))]
    chart = Bars("Draws", names, rows, "rows", bins=times, data_rows=np.arange(len(data.X)))
    return Story(caption, formula, [*marks, highlight], [chart], values={"times drawn": times})


@told_later
def tell_draw(data: Data, sample: Array, draw: int, method: str) -> Telling:
    source = sample[: draw + 1]
    again = ", which was drawn before" if sample[draw] in sample[:draw] else ""
    pool = len(data.X) - (draw if method == "subsample" else 0)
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
    steps=narrate,
    code=(bootstrap, subsample, jitter),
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
