"""Holte's One-R: make a rule from each feature alone, and keep the one that makes the fewest errors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.trees.split_texts import SplitTexts
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Bars, Chart, Table
from playground.core.marks import Cuts, Mark, Profile, Rings
from playground.core.models import Partition
from playground.core.parameters import integer
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import Array, Column
from playground.textbook.trees import one_r as textbook
from playground.wording import count, listing, tex, tex_sum

FEATURE = 1
MOST_SHOWN = 60  # values of one rule, on the canvas
TABLE_ROWS = 14


class Line(Pseudocode):
    EACH = "for each value of each feature:"
    LABEL = "say the most common class there"
    SCORE = "add up each feature's errors"
    KEEP = "keep the feature with the fewest"


@dataclass(frozen=True)
class Parameters:
    min_bucket_size: int = integer(
        6,
        "Least rows in a range",
        1,
        50,
        limits=(1, 100_000),
        help="A number's range grows until one class has this many rows in it. At 1, a rule learns the rows by heart.",
    )


@dataclass(frozen=True, eq=False)
class RuleModel(Partition):
    rule: textbook.Rule
    texts: SplitTexts

    @property
    def data(self) -> Data:
        return self.texts.data

    @property
    def feature(self) -> int:
        return self.rule.feature

    @property
    def counts(self) -> Array:
        return self.rule.counts

    @property
    def column(self) -> Column:
        return self.texts.columns[self.feature]

    @cached_property
    def cuts(self) -> Array:
        """The thresholds as they are drawn, with no room for rounding error."""
        return np.array([(low + high) / 2 for low, high in self.rule.gaps])

    @cached_property
    def errors(self) -> Array:
        return self.counts.sum(axis=1) - self.counts.max(axis=1)

    @property
    def seen(self) -> list[int]:
        return np.flatnonzero(self.counts.any(axis=1)).tolist()

    def values_of(self, X: Array) -> Array:
        return textbook.which_value(X[:, self.feature], self.rule.thresholds)

    def scores(self, X: Array) -> Array:
        return textbook.rule_probabilities(self.rule, X)

    def probabilities(self, X: Array) -> Array:
        return self.scores(X)

    def edges(self, feature: int) -> Array:
        return self.cuts if feature == self.feature else np.empty(0)

    def name(self, value: int, x: Array | None = None) -> str:
        """With `x`, a range has the digits to be true of that spot too."""
        if value > len(self.cuts):
            return "missing"
        if self.column.categorical:
            return self.column.levels[value]
        if not len(self.cuts):
            return "any number"
        around = self.rule.gaps[max(value - 1, 0) : value + 1]
        ends = [self.texts.threshold(self.feature, gap, x) for gap in around]
        if value == 0:
            return f"up to {ends[0]}"
        if value == len(self.cuts):
            return f"over {ends[0]}"
        # A date names a whole day, which belongs to the lower range.
        return f"over {ends[0]}, up to {ends[1]}" if self.column.kind == "date" else " to ".join(ends)

    def says(self, value: int) -> str:
        return self.data.classes[self.counts[value].argmax()]

    def tally(self, value: int) -> str:
        named = zip(self.data.classes, self.counts[value], strict=True)
        return listing((f"{size:,} {name}" for name, size in named if size), most=4)

    def explain(self, x: Array) -> Story:
        value, winner = int(self.values_of(x[None])[0]), self.data.classes[self.predict(x[None])[0]]
        there = self.tally(value) or "no such row, and the most common class of all stands in"
        caption = (
            f"The rule looks only at {self.column.name}, and here it is {self.name(value, x)}. Training had {there}. "
            f"So the class is {winner}. The whole rule gets {self.errors.sum():,} of {self.counts.sum():,} wrong."
        )
        rows = np.flatnonzero(self.values_of(self.data.X) == value)
        return Story(caption, marks=[Rings(rows, label="same value")])


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    texts, least = SplitTexts(data), parameters.min_bucket_size
    rules: tuple[RuleModel, ...] = ()
    for event in textbook.one_r(data.X, data.y, len(data.classes), least, texts.kinds):
        match event:
            case textbook.Tabulated(rule):
                model = RuleModel(rule, texts)
            case textbook.Labelled():
                yield Step(tell_value(model, event.value, event.majority, rules), Line.LABEL)
            case textbook.Scored(errors):
                rules = (*rules, model)
                yield Step(tell_rule(rules), Line.SCORE, model, {"errors": errors}, FEATURE)
            case textbook.Chosen(rule, errors):
                best = rules[rule.feature]
                yield Step(tell_winner(best, rules, least), Line.KEEP, best, {"errors": errors}, FEATURE)
    return None


# What each step says and shows


def bands(rule: RuleModel, values: list[int]) -> list[Mark]:
    """Along the feature's axis, each value in the colour that it says, and as high as it is right."""
    values = [value for value in values[-MOST_SHOWN:] if value <= len(rule.cuts)]
    if not values:
        return []
    x = rule.data.X[:, rule.feature]
    ends = (-0.5, len(rule.cuts) + 0.5) if rule.column.categorical else (np.nanmin(x), np.nanmax(x))
    borders = np.r_[ends[0], rule.cuts, ends[1]]
    marks: list[Mark] = [
        Cuts(rule.feature, rule.cuts[max(values[0] - 1, 0) : values[-1] + 1], label="cut", role="faint")
    ]
    for value in values:
        counts = rule.counts[value]
        heights, says = np.full(2, 0.8 * counts.max() / counts.sum()), [int(counts.argmax())]
        marks.append(Profile(rule.feature, borders[value : value + 2], heights, label="share correct", groups=says))
    return marks


def rule_table(rule: RuleModel, values: list[int], focus: bool = False) -> Table:
    values = values[-TABLE_ROWS:] if focus else values[:200]
    classes = range(len(rule.data.classes)) if len(rule.data.classes) == 2 else ()
    is_date = rule.column.kind == "date"  # two are too wide for a cell, and the row above has the first
    rows = [
        [
            rule.name(value).rpartition(", ")[2] if is_date else rule.name(value),
            *(str(rule.counts[value, c]) for c in classes),
            rule.says(value),
            f"{rule.errors[value]}/{rule.counts[value].sum()}",
        ]
        for value in values
    ]
    header = [rule.column.name, *(rule.data.classes[c] for c in classes), "say", "errors"]
    return Table("Rule", header, rows, [len(rows) - 1] if focus else [])


def errors_chart(rules: tuple[RuleModel, ...], focus: RuleModel | None = None) -> list[Chart]:
    ranked = sorted(rules, key=lambda rule: rule.errors.sum())
    names, errors = [rule.column.name for rule in ranked], [int(rule.errors.sum()) for rule in ranked]
    return [Bars("Features", names, errors, "errors", [ranked.index(focus)] if focus else [])] if rules else []


@told_later
def tell_value(rule: RuleModel, value: int, says: int, earlier: tuple[RuleModel, ...]) -> Telling:
    counts = rule.counts[value]
    tie = " (the first in a tie)" if (counts == counts.max()).sum() > 1 else ""
    caption = (
        f"Where {rule.column.name} is {rule.name(value)}: {rule.tally(value)}. "
        f"Say {rule.says(value)}{tie}, and make {count(rule.errors[value], 'error')}."
    )
    yield caption
    rows = np.flatnonzero(rule.values_of(rule.data.X) == value)
    so_far = [each for each in rule.seen if each <= value]
    marks = [*bands(rule, so_far), Rings(rows, label="this value", groups=np.full(len(rows), says))]
    question = WhichClass(f"What should the rule say where {rule.column.name} is {rule.name(value)}?", rows[:1], says)
    return Story(
        caption,
        [rf"\text{{errors}} = {counts.sum()} - {counts.max()} = {rule.errors[value]}"],
        marks,
        [rule_table(rule, so_far, focus=True), *errors_chart(earlier)],
        question=None if np.isnan(rule.data.X[rows[0]]).any() else question,
    )


def error_formula(rule: RuleModel) -> list[str]:
    errors, rows = rule.errors.sum(), rule.counts.sum()
    added = f"{tex_sum(rule.errors[rule.seen])} = " if len(rule.seen) > 1 else ""
    return [rf"\text{{errors}} = {added}{errors}", rf"\text{{rate}} = {errors} / {rows} = {tex(errors / rows)}"]


@told_later
def tell_rule(rules: tuple[RuleModel, ...]) -> Telling:
    *earlier, rule = rules
    errors, caption = rule.errors.sum(), f"The rule on {rule.column.name} alone gets "
    caption += f"{errors:,} of {count(rule.counts.sum(), 'row')} wrong"
    if earlier:
        rival = min(earlier, key=lambda each: each.errors.sum())
        comparison = {-1: "better than", 0: "level with", 1: "worse than"}[np.sign(errors - rival.errors.sum())]
        caption += f": {comparison} {rival.column.name}, with {rival.errors.sum():,}"
    caption += "."
    yield caption
    charts = [*errors_chart(rules, rule), rule_table(rule, rule.seen)]
    return Story(caption, error_formula(rule), bands(rule, rule.seen), charts)


@told_later
def tell_winner(best: RuleModel, rules: tuple[RuleModel, ...], bucket_size: int) -> Telling:
    errors = best.errors.sum()
    tie = ", and comes first in the tie" if sum(rule.errors.sum() == errors for rule in rules) > 1 else ""
    caption = f"{best.column.name} makes the fewest errors, {errors:,}{tie}."
    clauses = ", ".join(f"{best.name(value)} → {best.says(value)}" for value in best.seen[:8])
    caption += (
        f" The model: {clauses}." if len(clauses) < 90 and len(best.seen) <= 8 else " Its rule is the whole model."
    )
    if bucket_size != Parameters.min_bucket_size and all(rule.column.categorical for rule in rules):
        caption += " No feature is a number, so the size of a range plays no part."
    yield caption
    return Story(caption, error_formula(best), charts=[rule_table(best, best.seen), *errors_chart(rules, best)])


ONE_R = Algorithm(
    id="one-r",
    title="One-R",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.one_r,),
    pseudocode=Line.texts(),
    grains=("value", "feature"),
    metrics={"errors": "errors"},
    uses_distances=False,
    accepts_nominal=True,
    accepts_missing=True,
    works=Example("iris", "One feature tells nearly all, as it often does. The whole model can be said in a sentence."),
    fails=Example("xor", "Features that only matter together: in XOR each alone is no better than a coin."),
)
