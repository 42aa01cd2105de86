"""Correlation against causation. The slopes come from the data; whatever is said of causes, from an assumed diagram."""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.foundations.confounding.picture import PICTURE, View, story_of
from playground.algorithms.foundations.confounding.study import Study, example_offer, exercise, is_clear, study_of
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.parameters import choice, column
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Telling, told_later
from playground.printing.arithmetic import difference, tex_quotient
from playground.printing.digits import resolved
from playground.textbook import ties
from playground.textbook.foundations.confounding import Fitted, adjust, intervene, stratify
from playground.wording import num, percent, tex

SHARES = (0.25, 0.5, 0.75, 0.9, 1)  # of the way to the common mean


class Line(Pseudocode):
    POOL = "fit one line to all the points"
    STRATIFY = "fit a line within each group"
    ASSUME = "assume a causal diagram"
    ADJUST = "remove the groups' means, and refit"
    INTERVENE = "simulate do(x) under the diagram"
    COMPARE = "compare the pooled and adjusted slopes"


@dataclass(frozen=True)
class Parameters:
    diagram: str = choice(
        "simpson",
        "Assumed diagram",
        {"simpson": "Simpson's paradox", "common-cause": "common cause"},
        help="In both diagrams, the group affects x and y. In the common cause diagram, x has no effect on y.",
    )
    groups: str | None = column("Groups", help="The column of the suspected confounder. Auto uses the classes.")


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    study = study_of(data, parameters.groups, parameters.diagram == "simpson")
    x, y, z = study.x, study.y, study.z
    yield Step(tell_question(study), Line.POOL)

    lines = stratify(x, y, z)
    pooled = next(lines)
    study, metrics = replace(study, pooled=pooled), {"pooled_slope": pooled.slope}
    yield Step(tell_pooled(study, pooled), Line.POOL, study, metrics)
    yield Step(tell_groups(study), Line.STRATIFY, study, metrics)
    for line in lines:
        study = replace(study, within=(*study.within, line))
        yield Step(tell_group(study, pooled), Line.STRATIFY, study, metrics)
    yield Step(tell_assumption(study), Line.ASSUME, study, metrics)

    for share, adjusted in zip(SHARES, adjust(x, y, z, SHARES), strict=True):
        if share == 1:
            study, metrics = replace(study, adjusted=adjusted), metrics | {"adjusted_slope": adjusted.slope}
        yield Step(tell_adjustment(study, adjusted, share), Line.ADJUST, study, metrics)

    arms = np.resize(study.settings[[0, -1]], len(x))
    settings = [*(np.full(len(x), value) for value in study.settings), rng.permutation(arms)]
    for outcome in intervene(x, y, study.effect, settings):
        yield Step(tell_intervention(study, pooled, outcome), Line.INTERVENE, study, metrics)
    yield Step(tell_verdict(study, pooled, adjusted), Line.COMPARE, study, metrics)
    return None


def slope_formula(line: Fitted) -> list[str]:
    return [r"b = S_{xy} / S_{xx}", f"= {tex_quotient(line.sxy, line.sxx)}"] if line.sxx else []


@told_later
def tell_question(study: Study) -> Telling:
    x, y, _ = study.names
    caption = f"These points were only observed. If we changed {x}, what would happen to {y}?"
    yield caption
    return story_of(View(study, grouped=False, assumed=False), caption, [])


@told_later
def tell_pooled(study: Study, pooled: Fitted) -> Telling:
    x, y, _ = study.names
    trend = "there is no clear trend"
    if is_clear(pooled, 1):
        trend = f"more {x} goes with {'more' if pooled.slope > 0 else 'less'} {y}"
    caption = f"Over all the points, {trend}: the slope is {num(pooled.slope)}. A correlation does not say why."
    yield caption
    return story_of(View(study, grouped=False, assumed=False), caption, slope_formula(pooled))


@told_later
def tell_groups(study: Study) -> Telling:
    caption = f"Now colour the points by {study.names[2]}. Will the line within each group slope the same way?"
    yield caption
    return story_of(View(study, assumed=False), caption, [])


@told_later
def tell_group(study: Study, pooled: Fitted) -> Telling:
    line, where = study.within[-1], f"Where {study.names[2]} is {study.groups[len(study.within) - 1]}"
    caption = f"{where}, {study.names[0]} does not vary, so there is no line."
    if line.sxx:
        remark = ", the opposite sign to the pooled line's" * (line.slope * pooled.slope < 0)
        if len(line.x) > 2 and not is_clear(line, 1):
            remark = ", which is within two standard errors of 0"
        caption = f"{where}, the slope is {num(line.slope)}{remark}."
    yield caption
    return story_of(View(study, assumed=False), caption, slope_formula(line))


@told_later
def tell_assumption(study: Study) -> Telling:
    x, y, z = study.names
    link = f"{x} may affect {y} too" if study.direct else f"{x} has no effect on {y}"
    caption = (
        f"The data cannot give the arrows. We assume that {z} affects both, that nothing else does, and that {link}."
    )
    yield caption
    effect = r"\beta x + " * study.direct
    return story_of(View(study), caption, [rf"y = {effect}\gamma_z + \text{{noise}}"])


@told_later
def tell_adjustment(study: Study, line: Fitted, share: float) -> Telling:
    z, slope = study.names[2], num(line.slope)
    caption = (
        f"To adjust for {z}, slide the groups to a common mean. At {percent(share)} of the way, the slope is {slope}."
    )
    if share == 1:
        caption = f"Only the differences within groups are left. The slope adjusted for {z} is {slope}."
    yield caption
    return story_of(View(study, moved=line), caption, slope_formula(line))


@told_later
def tell_intervention(study: Study, pooled: Fitted, outcome: Fitted) -> Telling:
    x, y, z = study.names
    if outcome.sxx:
        formula = slope_formula(outcome)
        caption = (
            f"A randomised experiment, simulated under the diagram: chance sets {x} low or high, whatever the {z}. "
            f"One line through all the points now has slope {num(outcome.slope)}."
        )
    else:
        means = ties.zeroed(np.array([pooled.predict(outcome.x[0]), outcome.y.mean()]), ties.magnitude(study.y))
        predicted, simulated = (resolved(float(mean), float(study.y.std())) for mean in means)
        value = resolved(float(outcome.x[0]), float(study.x.std()))
        formula = [
            rf"\hat y({tex(value)}) = {tex(predicted)}",
            rf"E[y \mid \mathrm{{do}}({tex(value)})] = {tex(simulated)}",
        ]
        caption = (
            f"A simulated intervention sets {x} to {num(value)} for all. The pooled line predicts {y} of "
            f"{num(predicted)}. If the diagram is right, the mean is {num(simulated)}."
        )
    yield caption
    return story_of(View(study, moved=outcome, intervened=True), caption, formula)


@told_later
def tell_verdict(study: Study, pooled: Fitted, adjusted: Fitted) -> Telling:
    z, remains = study.names[2], is_clear(adjusted, len(study.groups))
    reverses = all(line.slope * pooled.slope < 0 for line in study.within if line.sxx)
    finding = "That is the effect only if the diagram is right, with no other confounder."
    if remains and not study.direct:
        finding = "A common cause alone would leave about 0, so the data speak against this diagram."
    elif remains and reverses:
        finding = (
            "It reverses in every group: Simpson's paradox. The second is the effect only if the diagram is right."
        )
    elif not remains:
        finding = "That is within two standard errors of 0, as a common cause alone would leave it."
    caption = f"The pooled slope is {num(pooled.slope)}; adjusted for {z}, it is {num(adjusted.slope)}. {finding}"
    yield caption
    bias = ties.zeroed(pooled.slope - adjusted.slope, ties.SUMMED * abs(pooled.slope))
    formula = [
        r"\text{omitted-variable bias} = b_{\mathrm{pooled}} - b_{\mathrm{adjusted}}",
        f"= {difference(pooled.slope, adjusted.slope, bias)}",
    ]
    story = story_of(View(study), caption, formula)
    if remains and not study.direct:
        return replace(story, offer=("To see a common cause alone, try ice cream and sunburn.", example_offer(False)))
    return story


CONFOUNDING = Algorithm(
    id="confounding",
    title="Confounding",
    task=Task.FOUNDATIONS,
    parameters=Parameters,
    steps=narrate,
    code=(stratify, adjust, intervene),
    pseudocode=Line.texts(),
    metrics={"pooled_slope": "pooled slope", "adjusted_slope": "adjusted slope"},
    uses_distances=False,
    accepts_nominal=True,
    main_picture=PICTURE,
    canvas_optional=True,
    works=Example(
        exercise,
        "The confounder, age, was measured. "
        "Adjusting for it reverses the correlation and shows that exercise lowers cholesterol.",
    ),
    fails=Example(
        exercise,
        "The analysis adjusts for town, but the real confounder is age. "
        "Exercise still seems to raise cholesterol, which is wrong.",
        {"groups": "town"},
    ),
)
