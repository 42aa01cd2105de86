"""Holte's One-R: make a rule from each feature alone, and keep the one that makes the fewest errors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from playground.algorithms.trees.rules import RuleModel, bands, histogram, rule_ahead, rule_table
from playground.algorithms.trees.split_texts import SplitTexts
from playground.algorithms.trees.working import rules_table
from playground.core.algorithm import ALL, Algorithm, Data, Example, Task
from playground.core.charts import Bars
from playground.core.charts.trees import RuleHistograms
from playground.core.marks import Rings
from playground.core.parameters import integer
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.textbook.trees import one_r as textbook
from playground.wording import count, tex, tex_sum

FEATURE = 1
MOST_HISTOGRAMS = 8
Ahead = Callable[[int], RuleModel]


class Line(Pseudocode):
    EACH = "for each value of each feature:"
    LABEL = "predict the majority class there"
    SCORE = "add up each feature's errors"
    KEEP = "keep the feature with the fewest"


@dataclass(frozen=True)
class Parameters:
    min_bucket_size: int = integer(
        6,
        "Minimum bucket size",
        1,
        50,
        limits=(1, 100_000),
        help="Each interval of a numeric feature grows until one class has this many rows in it. "
        "At 1, the rule overfits.",
    )


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    texts, least = SplitTexts(data), parameters.min_bucket_size
    rules: tuple[RuleModel, ...] = ()
    ahead = cache(partial(rule_ahead, texts, bucket_size=least))
    for event in textbook.one_r(data.X, data.y, len(data.classes), least, texts.kinds):
        match event:
            case textbook.Tabulated(rule):
                model = RuleModel(rule, texts)
            case textbook.Labelled():
                yield Step(tell_value(model, event.value, event.majority, rules, ahead), Line.LABEL)
            case textbook.Scored(errors):
                rules = (*rules, model)
                yield Step(tell_rule(rules, ahead), Line.SCORE, model, {"errors": errors}, FEATURE)
            case textbook.Chosen(rule, errors):
                best = rules[rule.feature]
                yield Step(tell_winner(best, rules, least, ahead), Line.KEEP, best, {"errors": errors}, FEATURE)
    return None


# What each step says and shows


def features_chart(rules: Sequence[RuleModel], focus: RuleModel, values: list[int], ahead: Ahead) -> RuleHistograms:
    """Also the features that have no rule yet; of many, those up to the focus. Its rule has only these values yet."""
    first = max(focus.feature + 1 - MOST_HISTOGRAMS, 0)
    features = range(len(focus.data.features))[first : first + MOST_HISTOGRAMS]
    histograms = [
        histogram(rules[feature], values if feature == focus.feature else rules[feature].seen)
        if feature < len(rules)
        else histogram(ahead(feature), [])
        for feature in features
    ]
    return RuleHistograms("Features", histograms, focus.data.classes, focus.feature - first, alone=True)


def errors_chart(rules: Sequence[RuleModel], focus: RuleModel) -> Bars:
    ranked = sorted(rules, key=lambda rule: rule.errors.sum())
    names, errors = [rule.column.name for rule in ranked], [int(rule.errors.sum()) for rule in ranked]
    return Bars("Ranking", names, errors, "training errors", [ranked.index(focus)])


@told_later
def tell_value(rule: RuleModel, value: int, says: int, earlier: tuple[RuleModel, ...], ahead: Ahead) -> Telling:
    counts = rule.counts[value]
    tie = " (the first in a tie)" if (counts == counts.max()).sum() > 1 else ""
    caption = (
        f"Where {rule.column.name} is {rule.name(value)}: {rule.tally(value)}. "
        f"Predict {rule.says(value)}{tie}, and make {count(rule.errors[value], 'error')}."
    )
    yield caption
    rows = np.flatnonzero(rule.values_of(rule.data.X) == value)
    so_far = [each for each in rule.seen if each <= value]
    marks = [*bands(rule, so_far), Rings(rows[rule.data.y[rows] != says], label="error", role="alert")]
    question = WhichClass(
        f"What should the rule predict where {rule.column.name} is {rule.name(value)}?", rows[:1], says
    )
    table = rule_table(rule, so_far, focus=True)
    return Story(
        caption,
        [rf"\text{{errors}} = {counts.sum()} - {counts.max()} = {rule.errors[value]}"],
        marks,
        [features_chart((*earlier, rule), rule, so_far, ahead), table],
        question=None if np.isnan(rule.data.X[rows[0]]).any() else question,
        working=lambda: [table],
    )


def error_formula(rule: RuleModel) -> list[str]:
    errors, rows = rule.errors.sum(), rule.counts.sum()
    added = f"{tex_sum(rule.errors[rule.seen])} = " if len(rule.seen) > 1 else ""
    return [rf"\text{{errors}} = {added}{errors}", rf"\text{{rate}} = {errors} / {rows} = {tex(errors / rows)}"]


@told_later
def tell_rule(rules: tuple[RuleModel, ...], ahead: Ahead) -> Telling:
    *earlier, rule = rules
    errors, caption = rule.errors.sum(), f"The rule on {rule.column.name} alone gets "
    caption += f"{errors:,} of {count(rule.counts.sum(), 'row')} wrong"
    if earlier:
        rival = min(earlier, key=lambda each: each.errors.sum())
        comparison = {-1: "better than", 0: "level with", 1: "worse than"}[np.sign(errors - rival.errors.sum())]
        caption += f": {comparison} {rival.column.name}, with {rival.errors.sum():,}"
    caption += "."
    yield caption
    table = rule_table(rule, rule.seen)
    charts = [features_chart(rules, rule, rule.seen, ahead), table, errors_chart(rules, rule)]
    on_canvas = rule.data.table is not None and rule.column.name in rule.data.table.axes
    # The slice of a rule on a hidden feature would be all one colour.
    return Story(
        caption,
        error_formula(rule),
        charts=charts,
        omits=() if on_canvas else ("model",),
        working=lambda: [table, rules_table(rules, rule)],
    )


@told_later
def tell_winner(best: RuleModel, rules: tuple[RuleModel, ...], bucket_size: int, ahead: Ahead) -> Telling:
    errors = best.errors.sum()
    tie = ", and comes first in the tie" if sum(rule.errors.sum() == errors for rule in rules) > 1 else ""
    caption = f"The rule on {best.column.name} makes the fewest errors, {errors:,}{tie}."
    clauses = ", ".join(f"{best.name(value)} → {best.says(value)}" for value in best.seen[:8])
    caption += (
        f" The model: {clauses}." if len(clauses) < 80 and len(best.seen) <= 8 else " Its rule is the whole model."
    )
    if bucket_size != Parameters.min_bucket_size and all(rule.column.categorical for rule in rules):
        caption += " No feature is a number, so the bucket size plays no part."
    yield caption
    features = replace(features_chart(rules, best, best.seen, ahead), chosen=True)
    table = rule_table(best, best.seen)
    charts = [features, table, errors_chart(rules, best)]
    return Story(caption, error_formula(best), charts=charts, working=lambda: [rules_table(rules, best), table])


ONE_R = Algorithm(
    id="one-r",
    title="One-R",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.one_r,),
    pseudocode=Line.texts(),
    grains=("value", "feature"),
    main_picture="Features",
    canvas_optional=True,
    metrics={"errors": "errors"},
    uses_distances=False,
    accepts_nominal=True,
    accepts_missing=True,
    works=Example(
        "iris",
        "One petal measurement almost determines the species of an iris, so a rule on that single feature is accurate.",
        features=ALL,
        test_share=0,
    ),
    fails=Example(
        "xor",
        "In XOR, the class depends on both features together. "
        "One-R uses only one feature, so it does little better than guessing.",
    ),
)
