"""Augmentation: make a new training set by redrawing, thinning or shaking the rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.members import Member
from playground.algorithms.preprocessing.examples import few_points
from playground.algorithms.shared.fitting import fit_classifier, subset
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Bars, Histogram
from playground.core.charts.gallery import Gallery, Panel
from playground.core.marks import Dots, Labels, Mark, Rings, Segments, Sketch
from playground.core.models import Partition
from playground.core.parameters import choice, integer, number
from playground.core.preparation import AUGMENTATIONS
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import MAX_ROWS, UNLABELLED
from playground.data.stages import deviations
from playground.errors import InputError
from playground.printing.rounding import operands, to_within
from playground.textbook.arrays import Array
from playground.textbook.clustering.centres import squared_distances
from playground.textbook.preprocessing.augmentation import bootstrap, jitter, subsample
from playground.wording import count, percent, tex, tex_vector

MOST_LABELS, MOST_LINKS = 150, 1_000
MOST_CELLS = 4_000  # of a table that a tree is fitted to at every step
MANY_STRAYS = 0.1  # of the copies, from which the noise is called too large
TREE = {"id": "decision-tree", "max_depth": 8}


@dataclass(frozen=True)
class Parameters:
    method: str = choice("bootstrap", "Method", AUGMENTATIONS)
    share: float = number(0.5, "Sample fraction", 0.01, 1, percent=True, when={"method": ("subsample",)})
    spread: float = number(0.1, "Noise, in σ", 0, 1, when={"method": ("jitter",)})
    n_copies: int = integer(1, "Copies per row", 1, 20, when={"method": ("jitter",)})


class Line(Pseudocode):
    ADD = "draw a row, with replacement"
    REPEAT = "repeat n times"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    reworded = {
        "subsample": {Line.ADD: "draw a row, without replacement", Line.REPEAT: "repeat until the fraction is drawn"},
        "jitter": {Line.ADD: "copy a row, adding Gaussian noise", Line.REPEAT: "repeat for every row"},
    }
    return Line.texts(reworded.get(parameters.method))


@dataclass(frozen=True, eq=False)
class Comparison:
    """A decision tree on the original rows, against one on the new training set."""

    data: Data
    noise: Array | None = None  # (d,): of the fresh copies that both are scored on, if not on the original rows

    @cached_property
    def possible(self) -> bool:
        """It takes labels of two classes, and a table small enough to fit at every step."""
        data = self.data
        return data.X.size <= MOST_CELLS and UNLABELLED not in data.y and len(np.unique(data.y)) > 1

    @cached_property
    def before(self) -> Partition:
        return self.tree(np.arange(len(self.data.X)), self.data.X)

    @cached_property
    def scored(self) -> tuple[Array, Array]:
        X, y = self.data.X, self.data.y
        if self.noise is None:
            return X, y
        times = MOST_CELLS // X.size
        copies, _ = next(jitter(X, self.noise, np.random.default_rng(1), times))
        return copies, y.repeat(times)

    def tree(self, source: Array, X: Array) -> Partition:
        return fit_classifier(Member.of(TREE), replace(subset(self.data, source), X=X), np.random.default_rng(0))

    def error(self, tree: Partition) -> float:
        X, y = self.scored
        return float(np.mean(tree.predict(X) != y))

    def gallery(self, after: Partition, size: int) -> Gallery:
        panels = [
            Panel(
                f"{rows}: {percent(1 - self.error(tree))} right", tree, f"Fitted to {count(n, 'row')}, scored on all."
            )
            for rows, tree, n in (("original", self.before, len(self.data.X)), ("sample", after, size))
        ]
        return Gallery("Trees", panels)

    def regions(self, after: Partition) -> Gallery:
        panels = [
            Panel(f"{name}: {percent(self.error(tree))} error", tree, "Tested on new noisy points.")
            for name, tree in (("original", self.before), ("augmented", after))
        ]
        return Gallery("Trees", panels, focus=1, labels=self.data.y, outlined=True)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    n, method = len(data.X), parameters.method
    if method == "jitter":
        times, noise = parameters.n_copies, parameters.spread * deviations(data.X, data.features)
        if times * n > MAX_ROWS:
            raise InputError(f"Jitter is limited to {MAX_ROWS:,} copies. Make fewer per row, or train on a sample.")
        trees = Comparison(data, noise)
        for copies, row in jitter(data.X, noise, rng, times):
            made = (row + 1) * times
            yield Step(tell_copy(trees, copies[:made], times), Line.ADD, metrics={"rows": n + made})
        yield Step(tell_copies(trees, copies, times), Line.REPEAT, metrics={"rows": n + made})
    else:
        trees = Comparison(data)
        for sample, draw in bootstrap(n, rng) if method == "bootstrap" else subsample(n, parameters.share, rng):
            yield Step(tell_draw(trees, sample, draw, method), Line.ADD, metrics={"rows": draw + 1})
        yield Step(tell_sample(trees, sample, method), Line.REPEAT, metrics={"rows": len(sample)})
    return "augmented"


def augmented_tree(trees: Comparison, copies: Array, times: int) -> Partition | None:
    X = trees.data.X
    if not trees.possible or X.size * times > MOST_CELLS:
        return None
    return trees.tree(np.r_[np.arange(len(X)), np.arange(len(copies)) // times], np.vstack([X, copies]))


def copied_so_far(trees: Comparison, copies: Array, times: int, after: Partition | None, story: Story) -> Story:
    data, source = trees.data, np.arange(len(copies)) // times
    marks: list[Mark] = [Dots(copies, label="noisy copy", groups=data.y[source])]
    if times == 1:
        marks.append(Segments(source[-MOST_LINKS:], copies[-MOST_LINKS:], role="faint"))
    shifts = np.linalg.norm(copies - data.X[source], axis=1)
    chart = Histogram("Shifts", shifts, "distance from the original", data_rows=source, on_request=True)
    if after is None:
        return replace(story, marks=[*story.marks, *marks], charts=[chart])
    boundaries = Sketch(trees.before, label="original tree"), Sketch(after, False, label="augmented tree", role="focus")
    return replace(story, marks=[*boundaries, *story.marks, *marks], charts=[trees.regions(after), chart])


@told_later
def tell_copy(trees: Comparison, copies: Array, times: int) -> Telling:
    data, row = trees.data, (len(copies) - 1) // times
    made = "a copy" if times == 1 else f"{times} copies"
    caption = f"Jitter makes {made} of one point by adding random noise. A small change keeps the class label."
    yield caption
    x, copy = (shortened_vector(point.tolist()) for point in (data.X[row], copies[-1]))
    noise = [new - old for new, old in zip(copy, x, strict=True)]
    nudged = [to_within(value, abs(shift) / 4 or np.inf) for value, shift in zip(copy, noise, strict=True)]
    sums = [operands(total, np.add, old, shift) for total, old, shift in zip(nudged, x, noise, strict=True)]
    formula = [
        f"x = {tex_vector(old for old, _ in sums)}",
        rf"\text{{noise}} = {tex_vector(shift for _, shift in sums)}",
        rf"x + \text{{noise}} = {tex_vector(nudged)}",
    ]
    marks: list[Mark] = [Segments([row], copies[-times:], groups=data.y[[row] * times], thickness=0.6)]
    if times == 1:  # several spokes point the row out by themselves
        marks.append(Rings([row], role="focus"))
    return copied_so_far(trees, copies, times, augmented_tree(trees, copies, times), Story(caption, formula, marks))


def shortened_vector(values: list[float]) -> list[float]:
    """No more of a long vector than it takes to print it."""
    return values[:5] + values[5:][-1:]


@told_later
def tell_copies(trees: Comparison, copies: Array, times: int) -> Telling:
    n, after = len(trees.data.X), augmented_tree(trees, copies, times)
    caption = f"Augmentation has turned {count(n, 'row')} into {n + len(copies):,}."
    strays = stray_copies(trees.data, copies, times) if after else copies[:0]
    marks: list[Mark] = []
    if len(strays) >= MANY_STRAYS * len(copies):
        caption += (
            f" But {len(strays):,} of the {count(len(copies), 'copy', 'copies')} landed nearest to a point of "
            "another class, where the copied label is probably wrong."
        )
        marks.append(Rings(strays, label="nearest to another class", role="alert"))
    elif after:
        caption += (
            f" On new noisy points, a decision tree's error goes from {percent(trees.error(trees.before))} "
            f"to {percent(trees.error(after))}."
        )
    yield caption
    return copied_so_far(trees, copies, times, after, Story(caption, marks=marks))


def stray_copies(data: Data, copies: Array, times: int) -> Array:
    """The copies that are nearer to another class than to their own. Distances are in σ, as the noise is."""
    sigma = deviations(data.X, data.features)
    sigma = np.where(sigma > 0, sigma, 1)
    distances = squared_distances(copies / sigma, data.X / sigma)
    own_class = data.y.repeat(times)[:, None] == data.y
    return copies[distances.min(axis=1) < distances.min(axis=1, where=own_class, initial=np.inf)]


def drawn_so_far(trees: Comparison, source: Array, caption: str, formula: list[str], *rings: Rings) -> Story:
    data = trees.data
    times = np.bincount(source, minlength=len(data.X))
    repeated = np.flatnonzero(times > 1)[:MOST_LABELS]
    marks = [*rings, Labels(repeated, [f"×{times[i]}" for i in repeated])]
    rows = np.bincount(times)
    names = [f"drawn {count(draws, 'time')}" for draws in range(len(rows))]
    chart = Bars("Draws", names, rows, "rows", bins=times, data_rows=np.arange(len(data.X)))
    gallery = [trees.gallery(trees.tree(source, data.X[source]), len(source))] if trees.possible else []
    return Story(caption, formula, marks, [*gallery, chart], values={"times drawn": times})


@told_later
def tell_draw(trees: Comparison, sample: Array, draw: int, method: str) -> Telling:
    data, source = trees.data, sample[: draw + 1]
    again = ", again: the bootstrap samples with replacement" if sample[draw] in sample[:draw] else ""
    pool = len(data.X) - (draw if method == "subsample" else 0)
    caption = f"Draw {len(source):,} picks {data.name(source[-1])}{again}."
    yield caption
    rings = Rings(np.unique(source), label="drawn"), Rings(source[-1:], role="focus")
    return drawn_so_far(trees, source, caption, [f"P = 1 / {pool}"], *rings)


@told_later
def tell_sample(trees: Comparison, source: Array, method: str) -> Telling:
    n, bootstrapped = len(trees.data.X), method == "bootstrap"
    never = np.setdiff1d(np.arange(n), source)
    caption = (
        f"The {'bootstrap sample' if bootstrapped else 'subsample'} has {count(len(source), 'row')}. "
        f"It leaves out {len(never):,} of the {n:,}: {percent(len(never) / n)}."
    )
    yield caption
    formula = [rf"P(\text{{left out}}) = (1 - 1/{n})^{{{n}}} = {tex((1 - 1 / n) ** n)}"] if bootstrapped else []
    return drawn_so_far(trees, source, caption, formula, Rings(never, label="left out"))


AUGMENTATION = Algorithm(
    id="augmentation",
    title="Data augmentation",
    task=Task.PREPARE,
    parameters=Parameters,
    steps=narrate,
    code=(bootstrap, subsample, jitter),
    pseudocode=pseudocode,
    grains=("row",),
    metrics={"rows": "training rows"},
    uses_distances=False,
    accepts_nominal=True,
    works=Example(
        few_points,
        "There are few rows, and a small shift does not change their class. "
        "Noisy copies teach the model to ignore such shifts.",
        {"method": "jitter", "spread": 0.15, "n_copies": 10},
        seed=1331,
    ),
    fails=Example(
        "spirals",
        "The noise is too large for these spirals. "
        "Many copies land in the other class's region, where their labels are wrong.",
        {"method": "jitter", "spread": 0.4},
    ),
)
