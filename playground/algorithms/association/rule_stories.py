"""What the making of rules says and shows: each rule is a point, at its support and its confidence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.association.items import Baskets, Rule
from playground.algorithms.association.itemset_stories import MOST_LISTED, share
from playground.core.charts import Table
from playground.core.marks import Boxes, Cuts, Labels, Mark, Rings
from playground.core.plane import Plane
from playground.core.questions import Question, WhereTo
from playground.core.step import Story, Telling, told_later
from playground.printing.digits import exact_percent
from playground.printing.rounding import operands, threshold
from playground.textbook.arrays import Array
from playground.wording import count, num, percent, shortened, tex

MOST_DRAWN = 400


def lift_of(rule: Rule) -> float:
    """For printing: it is 1 only if it is exactly that."""
    return threshold(rule.lift, [1]) if abs(rule.lift - 1) < 0.001 else rule.lift


def short_lift(rule: Rule) -> str:
    return f"{rule.lift:.2f}" if rule.lift == 1 or abs(rule.lift - 1) > 0.005 else num(lift_of(rule))


@dataclass(frozen=True, eq=False)
class Board:
    """All the rules, in the order in which they are judged."""

    baskets: Baskets
    rules: Sequence[Rule]
    confident: Sequence[bool]
    needed: int
    min_confidence: float

    @cached_property
    def xy(self) -> Array:
        return np.array([(rule.support, rule.confidence) for rule in self.rules])

    @cached_property
    def ranking(self) -> Array:
        """The kept rules first, and among those the highest lift."""
        lifts = np.array([rule.lift for rule in self.rules])
        return np.lexsort((-self.xy[:, 0], -self.xy[:, 1], -lifts, ~np.array(self.confident)))

    @cached_property
    def supports(self) -> tuple[float, float]:
        """The ends of the horizontal axis."""
        least, most = self.needed / len(self.baskets), float(self.xy[:, 0].max())
        margin = 0.1 * (most - least) or 0.2 * least
        return max(least - margin, 0), min(most + margin, 1)

    @property
    def width(self) -> Boxes:
        return Boxes(*([support, 0.0] for support in self.supports))

    def name(self, index: int, letters: int = 60) -> str:
        sides = (self.baskets.name(side) for side in (self.rules[index].given, self.rules[index].then))
        return " → ".join(side if len(side) <= letters else f"{side[: letters - 1]}…" for side in sides)

    def confidence(self, rule: Rule) -> str:
        """With decimals, if a whole percentage would be on the wrong side of the least confidence."""
        exact, least = round(100 * rule.confidence, 12), round(100 * self.min_confidence, 12)
        if 1 <= exact <= 99 and (round(exact) >= least) == (exact >= least):
            return percent(rule.confidence)
        return f"{num(threshold(exact, [least, 100]))}%"

    def plane(self, shown: Sequence[int]) -> Plane:
        """Rules often share a spot, so hovering one lists them all."""
        sharing: dict[tuple[float, float], list[str]] = {}
        for index in shown:
            rule = self.rules[index]
            sharing.setdefault((rule.support, rule.confidence), []).append(
                f"{self.name(index)} · lift {num(lift_of(rule))}"
            )
        rules, names = [self.rules[index] for index in shown], []
        for rule in rules:
            place = f"support {share(rule.with_both, rule.baskets)}, confidence {self.confidence(rule)}"
            names.append("\n".join([*shortened(sharing[rule.support, rule.confidence], most=6), place]))
        lifts = np.array([rule.lift for rule in rules])
        return Plane(
            ("support", "confidence"),
            self.xy[list(shown)],
            (*self.supports, 0, 1.04),
            names,
            (lifts <= 1).astype(int),
            ("lift > 1", "lift ≤ 1"),
            sizes=1.3 * lifts.clip(0.3, 6) if shown else None,
            size_name="lift",
            unused=np.array([not self.confident[index] for index in shown], bool),
        )

    def story(
        self,
        judged: int,
        caption: str,
        formula: Sequence[str],
        *extra: Mark,
        focus: int | None = None,
        question: Question | None = None,
    ) -> Story:
        ranked = self.ranking[self.ranking < judged][:MOST_DRAWN].tolist()
        listed = [index for index in ranked if self.confident[index]][:MOST_LISTED]
        rows = [
            (self.name(index), self.confidence(self.rules[index]), short_lift(self.rules[index])) for index in listed
        ]
        table = Table(
            "Rules", ("kept, by lift", "conf.", "lift"), rows, [listed.index(focus)] if focus in listed else []
        )
        plane = self.plane(ranked if focus is None or focus in ranked else [*ranked, focus])
        bar = Cuts(1, [self.min_confidence], within=self.width, label="least confidence")
        return Story(caption, formula, [bar, *extra], [table], plane=plane, question=question)


@told_later
def tell_splitting(board: Board) -> Telling:
    sets = [(tuple(sorted(rule.given + rule.then)), rule.with_both) for rule in board.rules]
    splits = Counter(sets)
    caption = (
        f"Split in every way, the {count(len(splits), 'frequent set')} of several items can make {len(sets):,} rules. "
        "A → B claims that a basket with A also holds B."
    )
    yield caption
    rows = [(board.baskets.name(itemset), f"{held:,}", f"{rules:,}") for (itemset, held), rules in splits.items()]
    table = Table("Rules", ("frequent set", "baskets", "rules"), rows[:MOST_LISTED])
    formula = [r"\mathrm{confidence} = n(A, B) / n(A)", r"\mathrm{lift} = \mathrm{confidence} / \mathrm{support}(B)"]
    return replace(board.story(0, caption, formula), charts=[table])


def arithmetic(rule: Rule) -> list[str]:
    lift = lift_of(rule)
    [confidence] = operands(lift, lambda confidence: confidence * rule.baskets / rule.with_then, rule.confidence)
    return [
        rf"\mathrm{{confidence}} = {rule.with_both} / {rule.with_given} = {tex(confidence)}",
        rf"\mathrm{{lift}} = {tex(confidence)} / ({rule.with_then} / {rule.baskets}) = {tex(lift)}",
    ]


@told_later
def tell_rule(board: Board, index: int) -> Telling:
    rule, spot = board.rules[index], board.xy[index]
    usual = rule.with_then / rule.baskets
    verdict = f"Below {exact_percent(board.min_confidence)}: dropped."
    if board.confident[index]:
        gain = "a gain" if rule.lift > 1 else "no gain"
        verdict = f"Kept. Chance gives {percent(usual)}: lift {num(lift_of(rule))}, {gain}."
    caption = (
        f"{board.name(index, 32)} holds in {rule.with_both:,} of {count(rule.with_given, 'case')}: "
        f"support {share(rule.with_both, rule.baskets)}, confidence {board.confidence(rule)}. {verdict}"
    )
    yield caption
    marks = (
        Cuts(1, [usual], [f"{board.baskets.name(rule.then)[:30]} in all baskets"], board.width, role="faint"),
        Rings(spot, role="focus"),
        Labels(spot, [board.name(index, 24)], role="focus"),
    )
    text = (
        f"{board.name(index, 32)}: {rule.with_given:,} of {rule.baskets:,} baskets hold the left side, and "
        f"{rule.with_both:,} both. Where does it go?"
    )
    return board.story(index + 1, caption, arithmetic(rule), *marks, focus=index, question=WhereTo(text, spot))


@told_later
def tell_end(board: Board) -> Telling:
    kept, total = sum(board.confident), len(board.rules)
    if not kept:
        surest = max(board.rules, key=lambda rule: rule.confidence)
        caption = (
            f"None of the {total:,} rules has a confidence of {exact_percent(board.min_confidence)}: "
            f"the best has {board.confidence(surest)}. Lower the least confidence."
        )
        yield caption
        return board.story(total, caption, [])
    best, worst = int(board.ranking[0]), int(board.ranking[kept - 1])
    highest = f"The highest lift is {num(lift_of(board.rules[best]))}, for {board.name(best, 30)}."
    caption = f"Kept: {kept:,} of {total:,} rules. {highest}"
    empty = 0
    if total > MOST_DRAWN:
        caption += f" The best {MOST_DRAWN} are drawn."
    elif empty := sum(board.rules[index].lift <= 1 for index in board.ranking[:kept]):
        caption += f" {count(empty, 'kept rule does', 'kept rules do')} no better than chance."
    yield caption
    marks = [Rings(board.xy[best], role="focus"), Labels(board.xy[best], [board.name(best, 24)], role="focus")]
    if empty:
        marks.append(Labels(board.xy[worst], [board.name(worst, 24)]))
    return board.story(total, caption, arithmetic(board.rules[best]), *marks)
