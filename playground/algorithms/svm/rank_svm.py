"""The ranking SVM's narrator. A class that is listed later ranks higher."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.shared import dot_products
from playground.algorithms.svm import examples, rounds
from playground.algorithms.svm.bands import Bands, direction, order_of, scores_along
from playground.algorithms.svm.rounds import NO_SLACK, ROUND, Round
from playground.core.algorithm import Data, Example
from playground.core.charts import Histogram
from playground.core.charts.orders import RankedList
from playground.core.marks import Labels, Mark, Rings, Segments
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhichPair
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.svm.cutting_planes import solved_scale
from playground.textbook.svm.rank_svm import pairs_short_of, rank_svm, ranking_cut, size_thresholds
from playground.wording import count, factor, percent, tex, tex_vector

MOST_PAIRS = 6_000  # in the histogram
MOST_ARCS = 80


class Line(Pseudocode):
    START = "start with w = 0"
    VIOLATORS = "find pairs with w·(xᵢ − xⱼ) < 1"
    REFIT = "add a cutting plane; refit w"
    REPEAT = "repeat until the duality gap is 0"
    SPLIT = "split the ranking by class sizes"


@dataclass(frozen=True)
class Parameters:
    C: float = rounds.cost(0.1)
    max_iter: int = rounds.max_iterations()


@dataclass(frozen=True, eq=False)
class Ranking(Bands):
    def loss(self, X: Array, y: Array) -> float | None:
        """The mean slack of a pair."""
        cut, pairs = ranking_cut(X - X.mean(axis=0), y, self.w), pair_count(y)
        return cut.slack(self.w) / pairs if pairs else None


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    def model_of(w: Array) -> Ranking:
        return Ranking(w, size_thresholds(data.X @ w, data.y), data.classes)

    events = rank_svm(data.X, data.y, parameters.C, parameters.max_iter, dot_products.input_sizes(data))
    tellers = tell_start, tell_violators, tell_refit
    best = yield from rounds.narrate_rounds(data, parameters, events, model_of, Line, tellers)
    yield Step(tell_end(best), Line.REPEAT, best.model, best.metrics)
    yield Step(tell_classes(best), Line.SPLIT, best.model, best.metrics, ROUND)
    return best.outcome


def pair_count(y: Array) -> int:
    return int(len(y) ** 2 - (np.bincount(y) ** 2).sum()) // 2


def some_pairs(y: Array) -> tuple[Array, Array]:
    """The higher and the lower point of all pairs or, if they are too many to draw, of evenly spaced ones."""
    by_class, total = np.argsort(y, kind="stable"), pair_count(y)
    lower_ones = np.searchsorted(y[by_class], y[by_class])
    ends, chosen = lower_ones.cumsum(), np.linspace(0, total - 1, min(total, MOST_PAIRS)).round().astype(int)
    higher = np.searchsorted(ends, chosen, side="right")
    return by_class[higher], by_class[chosen - (ends - lower_ones)[higher]]


def worst_pair(scores: Array, y: Array) -> tuple[int, int]:
    scale = solved_scale(scores - scores.mean()) + ties.magnitude(scores)
    ranks = np.arange(1, y.max() + 1)[:, None]
    higher = ties.argmin(np.where(y == ranks, scores, np.inf), scale)
    lower = ties.argmax(np.where(y < ranks, scores, -np.inf), scale)
    worst = ties.argmin(scores[higher] - scores[lower], scale)
    return int(higher[worst]), int(lower[worst])


def ranking(data: Data, w: Array) -> Array:
    """The rows from the highest score down. Those that tie keep the table's order."""
    scores = scores_along(data.X, w)
    return ties.argsort(-scores, solved_scale(scores - scores.mean()) + ties.magnitude(scores))


def inversions(data: Data, w: Array) -> int:
    """The pairs in which the lower class is ranked above the higher."""
    places = np.argsort(ranking(data, w))
    return int(pairs_short_of(0, -places, data.y)[0].sum())


def ranked_list(data: Data, w: Array, focus: Sequence[int]) -> RankedList:
    rows = ranking(data, w)
    places = np.argsort(rows)
    pairs = places[np.column_stack(some_pairs(data.y))]
    inverted = pairs[pairs[:, 0] > pairs[:, 1]]
    return RankedList(
        "Ranking",
        scores_along(data.X, w)[rows],
        data.y[rows],
        data.classes,
        "score w·x",
        inverted[:: len(inverted) // MOST_ARCS + 1] if w.any() else inverted[:0],
        inversions(data, w) if w.any() else None,
        places[list(focus)].tolist(),
        data_rows=rows,
    )


def picture(
    state: Round[Ranking], caption: str, formula: list[str], *extra: Mark, pair: Sequence[int] = (), split: bool = False
) -> Story:
    """Until it is `split`, a ranking names no classes, so it has no regions, misclassified points or accuracy."""
    data, w = state.data, state.model.w
    scores, (higher, lower) = scores_along(data.X, w), some_pairs(data.y)
    marks, lead = [*extra, *direction(data.X, w)], None
    if w.any() and len(scores) <= MOST_ARCS and not split:
        feet = data.X.mean(axis=0) + np.outer(scores - scores.mean(), w) / (w @ w)
        marks.insert(0, Segments(np.arange(len(scores)), feet, role="faint", groups=data.y))
    if pair:
        (i, j), lead = pair, float(scores[pair[0]] - scores[pair[1]])
        marks += [Segments([j], [i], arrows=True, label="xᵢ − xⱼ", role="alert"), Rings(pair, role="focus")]
        marks.append(Labels(pair, "ij", role="focus"))
    which = "each pair" if len(higher) == pair_count(data.y) else f"{MOST_PAIRS:,} of the pairs"
    charts = [
        ranked_list(data, w, pair),
        Histogram(
            "Pairs", scores[higher] - scores[lower], f"margin of {which}", focus=lead, guides=(0, 1), on_request=True
        ),
    ]
    violated = np.add(*pairs_short_of(1 - NO_SLACK, scores, data.y))
    values = {"w·x": scores, "violated pairs": violated}
    return Story(
        caption, formula, marks, charts, values=values, omits=[] if split else ["model", "mistakes", "figures"]
    )


@told_later
def tell_start(state: Round[Ranking]) -> Telling:
    data = state.data
    caption = (
        f"Rank by a score w·x, so that {order_of(data)}. In each of {count(pair_count(data.y), 'pair')}, "
        "the better point should score 1 more. At w = 0 all tie, in table order."
    )
    yield caption
    return picture(state, caption, [r"y_i > y_j:\ \ w \cdot (x_i - x_j) \ge 1 - \xi"])


@told_later
def tell_violators(state: Round[Ranking]) -> Telling:
    data, model = state.data, state.model
    if not (violated := ranking_cut(data.X - data.X.mean(axis=0), data.y, model.w).offset):
        yield (caption := "No pair is violated, but a shorter w might do as well.")
        return picture(state, caption, [r"\Sigma\xi = 0"])
    i, j = worst_pair(data.X @ model.w, data.y)
    difference = data.X[i] - data.X[j]
    lead = float(ties.zeroed(difference @ model.w, 100 * np.abs(data.X[i]) @ np.abs(model.w)))
    slack = 1 - lead
    [lead] = operands(slack, lambda lead: 1 - lead, lead)
    standing = "is behind" if lead < 0 else "is too close" if lead else "ties with it"
    caption = (
        f"The margin is under 1 in {count(violated, 'pair')}. In {'the worst' if model.w.any() else 'this one'}, "
        f"i ({data.classes[data.y[i]]}) should be ahead of j ({data.classes[data.y[j]]}), but {standing}. "
        "The shortfall is its slack ξ."
    )
    yield caption
    w, difference = dot_products.dot_operands(lead, model.w, difference)
    formula = [
        *dot_products.dot_lines(r"w \cdot (x_i - x_j)", tex(lead), w, difference),
        rf"\xi = 1 - {factor(lead)} = {tex(slack)}",
    ]
    story = picture(state, caption, formula, pair=(i, j))
    return replace(story, question=WhichPair("Which pair is ranked worst?", [i], [j]) if model.w.any() else None)


@told_later
def tell_refit(before: Round[Ranking], after: Round[Ranking]) -> Telling:
    data, model = after.data, after.model
    old, new = (inversions(data, each.model.w) for each in (before, after))
    change = f"stays at {new:,}" if old == new else f"{'falls' if new < old else 'rises'} from {old:,} to {new:,}"
    if not before.model.w.any():
        change = f"is now {new:,}"
    caption = f"Each violated pair pulls w along xᵢ − xⱼ. The number of inverted pairs {change}."
    yield caption
    formula = [rf"w = {tex_vector(model.printed(data.X)[0])}", *rounds.objective_lines(after)]
    return picture(after, caption, formula)


@told_later
def tell_end(state: Round[Ranking]) -> Telling:
    data, model = state.data, state.model
    scores = data.X @ model.w
    wrong = pairs_short_of(NO_SLACK * min(np.ptp(scores), 1) or NO_SLACK, scores, data.y)[0].sum()
    caption = rounds.end_words(state, f"It puts {percent(1 - wrong / pair_count(data.y))} of the pairs in order.")
    yield caption
    formula = [rf"w = {tex_vector(model.printed(data.X)[0])}", *rounds.objective_lines(state)]
    return picture(state, caption, formula)


@told_later
def tell_classes(state: Round[Ranking]) -> Telling:
    data, model = state.data, state.model
    scores, size = scores_along(data.X, model.w), int((data.y == 0).sum())
    last, following = np.argsort(scores, kind="stable")[[size - 1, size]]
    thresholds, taken = model.printed(data.X)[1], int((model.predict(data.X) == 0).sum())
    tie = f" A tie there makes it {taken:,}." if taken != size else ""
    caption = (
        f"The ranking has {count(inversions(data, model.w), 'inverted pair')}. To name classes too, cut it by their "
        f"sizes: {data.classes[0]} takes the lowest {size:,}, and so on.{tie}"
    )
    yield caption
    low, high = operands(thresholds[0], lambda low, high: (low + high) / 2, scores[last], scores[following])
    formula = [rf"\theta_1 = ({tex(low)} + {factor(high)}) / 2", rf"\theta = {tex_vector(thresholds)}"]
    return picture(state, caption, formula, split=True)


RANK_SVM = rounds.svm_entry(
    id="rank-svm",
    title="Ranking SVM",
    parameters=Parameters,
    steps=narrate,
    code=(rank_svm, ranking_cut),
    pseudocode=Line.texts(),
    main_picture="Ranking",
    works=Example(
        examples.search_results,
        "The task is to put search results in order. "
        "Relevance increases along one direction, so a linear score ranks them well.",
        {"C": 0.3},
    ),
    fails=Example(
        "circles",
        "One class surrounds the other. "
        "A linear score increases in only one direction, so it cannot rank one class above the other.",
    ),
)
