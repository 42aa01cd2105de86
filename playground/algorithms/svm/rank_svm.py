"""The ranking SVM (Herbrich, Graepel and Obermayer, 2000; Joachims, 2002): learn a score that puts pairs in order.

Of any two points of different classes, the one whose class is listed later should score at least 1 more:
w·(xᵢ − xⱼ) ≥ 1 − ξ. That is a linear SVM on the differences, without a bias, and it minimises ½‖w‖² + C Σξ.

It learns an order and no thresholds. To name classes, the ranking is cut so that each class keeps its size.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.shared import dot_products
from playground.algorithms.svm import cutting_planes as planes
from playground.algorithms.svm.cutting_planes import NO_SLACK, ROUND, Cut, Round
from playground.algorithms.svm.ordered import Bands, direction, order_of, scores_along, threshold_name
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Histogram
from playground.core.charts.distributions import Divider, Strips
from playground.core.marks import Labels, Mark, Rings, Segments
from playground.core.questions import WhichPair
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, factor, num, percent, tex, tex_vector

PSEUDOCODE = (
    "start with w = 0",
    "find pairs with w·(xᵢ − xⱼ) < 1",
    "sum them into a cut; refit w to all",
    "repeat until objective = floor",
    "split the ranking by class sizes",
)
MOST_PAIRS = 6_000  # in the histogram
MOST_PAIR_LINES = 120


@dataclass(frozen=True)
class Parameters:
    C: float = planes.cost(0.1)
    max_iter: int = planes.most_rounds()


@dataclass(frozen=True, eq=False)
class Ranking(Bands):
    def loss(self, X: Array, y: Array) -> float | None:
        """The mean slack of a pair."""
        cut, pairs = violators(X - X.mean(axis=0), y, self.w), pair_count(y)
        return cut.slack(self.w) / pairs if pairs else None


def rank_svm(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, y = data.X - data.X.mean(axis=0), data.y  # differences ignore a shift, and small numbers keep their digits
    sizes, before = dot_products.input_sizes(data), None
    for state in planes.cutting_planes(lambda w: violators(X, y, w), sizes, parameters.C, parameters.max_iter):
        model = Ranking(state.w, size_thresholds(data.X @ state.w, y), data.classes)
        if state.outcome:
            yield Step(tell_end(data, model, state), 4, model, state.metrics)
            yield Step(tell_classes(data, model), 5, model, state.metrics, ROUND)
        elif before is None:
            yield Step(tell_start(data, model), 1, None, state.metrics, ROUND)
        else:
            old, old_model = before
            yield Step(tell_violators(data, old_model, old), 2, old_model if old.number else None, old.metrics)
            yield Step(tell_refit(data, model, old, state), 3, model, state.metrics, ROUND)
        before = state, model
    return state.outcome


def violators(X: Array, y: Array, w: Array) -> Cut:
    """The sum of xᵢ − xⱼ over the violated pairs. It is enough to know how often each point is an i and a j."""
    scores = X @ w
    as_higher, as_lower = pairs_short_of(1 - ties.TOLERANCE * planes.scale_of(scores), scores, y)
    return Cut((as_higher - as_lower) @ X, as_higher.sum())


def pairs_short_of(lead: float, scores: Array, y: Array) -> tuple[Array, Array]:
    """In how many pairs with less than this lead each point is the higher one, and the lower one.

    Sorting counts them without listing the pairs, of which there can be millions.
    """
    as_higher, as_lower, allowed = np.zeros(len(y)), np.zeros(len(y)), scores - lead
    for rank in range(1, y.max() + 1):
        higher, lower = y == rank, y < rank
        as_higher[higher] = lower.sum() - np.searchsorted(np.sort(scores[lower]), allowed[higher], side="right")
        as_lower[lower] += np.searchsorted(np.sort(allowed[higher]), scores[lower], side="left")
    return as_higher, as_lower


def pair_count(y: Array) -> int:
    return int(len(y) ** 2 - (np.bincount(y) ** 2).sum()) // 2


def size_thresholds(scores: Array, y: Array) -> Array:
    """If the first class has 20 points, the 20 lowest scores get that class, and so on."""
    ranked, ends = np.sort(scores), np.bincount(y).cumsum()[:-1]
    return ties.zeroed((ranked[ends - 1] + ranked[ends]) / 2, 100 * ties.magnitude(scores))


# What each step says and shows


def some_pairs(y: Array) -> tuple[Array, Array]:
    """The higher and the lower point of all pairs or, if they are too many to draw, of evenly spaced ones."""
    by_class, total = np.argsort(y, kind="stable"), pair_count(y)
    lower_ones = np.searchsorted(y[by_class], y[by_class])
    ends, chosen = lower_ones.cumsum(), np.linspace(0, total - 1, min(total, MOST_PAIRS)).round().astype(int)
    higher = np.searchsorted(ends, chosen, side="right")
    return by_class[higher], by_class[chosen - (ends - lower_ones)[higher]]


def worst_pair(scores: Array, y: Array) -> tuple[int, int]:
    scale = planes.scale_of(scores - scores.mean()) + ties.magnitude(scores)
    ranks = np.arange(1, y.max() + 1)[:, None]
    higher = ties.argmin(np.where(y == ranks, scores, np.inf), scale)
    lower = ties.argmax(np.where(y < ranks, scores, -np.inf), scale)
    worst = ties.argmin(scores[higher] - scores[lower], scale)
    return int(higher[worst]), int(lower[worst])


def lead_of(data: Data, i: int, j: int, w: Array) -> float:
    return float(ties.zeroed((data.X[i] - data.X[j]) @ w, 100 * np.abs(data.X[i]) @ np.abs(w)))


def picture(
    data: Data, model: Ranking, caption: str, formula: list[str], *extra: Mark, pair: Sequence[int] = ()
) -> Story:
    scores, (higher, lower) = scores_along(data.X, model.w), some_pairs(data.y)
    marks, lead = [*extra, *direction(data.X, model.w)], None
    if pair:
        (i, j), lead = pair, float(scores[pair[0]] - scores[pair[1]])
        marks += [Segments([j], [i], arrows=True, label="xᵢ − xⱼ", role="alert"), Rings(pair, role="alert")]
        marks.append(Labels(pair, "ij", role="focus"))
    dividers = [Divider(theta, threshold_name(j)) for j, theta in enumerate(model.thresholds.tolist())]
    which = "each pair" if len(higher) == pair_count(data.y) else f"{MOST_PAIRS:,} of the pairs"
    charts = [
        Strips(
            "Ranking",
            scores,
            data.y,
            data.classes,
            "score w·x",
            dividers if model.w.any() else (),
            pair,
            data_rows=np.arange(len(data.X)),
        ),
        Histogram("Pairs", scores[higher] - scores[lower], f"lead in {which}", focus=lead, guides=(0, 1)),
    ]
    violated = np.add(*pairs_short_of(1 - NO_SLACK, scores, data.y))
    return Story(caption, formula, marks, charts, values={"w·x": scores, "violated pairs": violated})


def pair_lines(data: Data, w: Array) -> Mark:
    scores, (higher, lower) = data.X @ w, some_pairs(data.y)
    short = np.flatnonzero(scores[higher] - scores[lower] < 1 - NO_SLACK)
    drawn = short[:: len(short) // MOST_PAIR_LINES + 1]
    whole = len(drawn) == len(short) and len(higher) == pair_count(data.y)
    return Segments(lower[drawn], higher[drawn], label="violated" if whole else "some violated", role="faint")


@told_later
def tell_start(data: Data, model: Ranking) -> Telling:
    caption = (
        f"The listed order, {order_of(data)}, gives {count(pair_count(data.y), 'pair')} of a higher point i and a "
        "lower point j. In each, i should outscore j by 1. Start at w = 0."
    )
    yield caption
    return picture(data, model, caption, [r"y_i > y_j:\ \ w \cdot (x_i - x_j) \ge 1 - \xi"])


@told_later
def tell_violators(data: Data, model: Ranking, state: Round) -> Telling:
    if not state.cut.demand:
        yield (caption := "No pair is violated, but a shorter w might do as well.")
        return picture(data, model, caption, [r"\Sigma\xi = 0"])
    i, j = worst_pair(data.X @ model.w, data.y)
    lead = lead_of(data, i, j, model.w)
    slack = 1 - lead
    [lead] = operands(slack, lambda lead: 1 - lead, lead)
    standing = f"trails by {num(-lead)}" if lead < 0 else f"leads by only {num(lead)}" if lead else "ties with it"
    caption = (
        f"The lead is under 1 in {count(state.cut.demand, 'pair')}. In {'the worst' if model.w.any() else 'this one'}, "
        f"i ({data.classes[data.y[i]]}) should be ahead of j ({data.classes[data.y[j]]}), but {standing}. "
        f"The shortfall is the pair's slack, {num(slack)}."
    )
    yield caption
    w, difference = dot_products.dot_operands(lead, model.w, data.X[i] - data.X[j])
    formula = [
        *dot_products.dot_lines(r"w \cdot (x_i - x_j)", tex(lead), w, difference),
        rf"\xi = 1 - {factor(lead)} = {tex(slack)}",
    ]
    story = picture(data, model, caption, formula, pair_lines(data, model.w), pair=(i, j))
    return replace(story, question=WhichPair("Which pair is ranked worst?", [i], [j]) if model.w.any() else None)


@told_later
def tell_refit(data: Data, model: Ranking, before: Round, after: Round) -> Telling:
    i, j = worst_pair(data.X @ before.w, data.y)
    old, new = (lead_of(data, i, j, each.w) for each in (before, after))
    change = f"stays at about {num(new)}" if num(old) == num(new) else f"goes from {num(old)} to {num(new)}"
    caption = f"{planes.refit_words(before, after, 'w')} This pair's lead {change}."
    yield caption
    formula = [rf"w = {tex_vector(model.printed(data.X)[0])}", *planes.objective_lines(after)]
    return picture(data, model, caption, formula, *direction(data.X, before.w, "before", "ghost"), pair=(i, j))


@told_later
def tell_end(data: Data, model: Ranking, state: Round) -> Telling:
    scores = data.X @ model.w
    wrong = pairs_short_of(NO_SLACK * min(np.ptp(scores), 1) or NO_SLACK, scores, data.y)[0].sum()
    caption = planes.end_words(state, f"It puts {percent(1 - wrong / pair_count(data.y))} of the pairs in order.")
    yield caption
    formula = [rf"w = {tex_vector(model.printed(data.X)[0])}", *planes.objective_lines(state)]
    return picture(data, model, caption, formula, pair_lines(data, model.w))


@told_later
def tell_classes(data: Data, model: Ranking) -> Telling:
    scores, size = scores_along(data.X, model.w), int((data.y == 0).sum())
    last, following = np.argsort(scores, kind="stable")[[size - 1, size]]
    thresholds, taken = model.printed(data.X)[1], int((model.predict(data.X) == 0).sum())
    tie = f" A tie there makes it {taken:,}." if taken != size else ""
    caption = (
        f"A ranking names no classes, so split it by their sizes: {data.classes[0]} has {count(size, 'point')} and "
        f"takes the lowest {size:,}, up to θ₁ = {num(thresholds[0])}.{tie} {data.classes[1]} comes next."
    )
    yield caption
    low, high = operands(thresholds[0], lambda low, high: (low + high) / 2, scores[last], scores[following])
    formula = [rf"\theta_1 = ({tex(low)} + {factor(high)}) / 2", rf"\theta = {tex_vector(thresholds)}"]
    return picture(data, model, caption, formula, Rings([last, following], label="either side of θ₁", role="focus"))


RANK_SVM = Algorithm(
    id="rank-svm",
    title="Ranking SVM",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=rank_svm,
    pseudocode=PSEUDOCODE,
    grains=planes.GRAINS,
    setup_stops=1,
    metrics=planes.METRICS,
    works=Example("ordered", "When the order matters more than the class, as in search results or grades."),
    fails=Example("circles", "When the best lie in the middle. A linear score only ever rises one way."),
)
