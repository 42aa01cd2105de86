"""What each step of logistic regression says and shows."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, cast

import numpy as np

from playground.algorithms.linear import descent_stories
from playground.algorithms.linear.descent import Stride
from playground.algorithms.linear.descent_stories import Atlas
from playground.algorithms.linear.odds import odds_table, odds_words, printed_odds, softmax
from playground.algorithms.linear.word_weights import in_words
from playground.algorithms.shared.dot_products import dot_operands
from playground.algorithms.shared.texts import Texts
from playground.core.charts import Table
from playground.core.charts.loss_surface import LossLandscape, LossSurface
from playground.core.marks import Contour, Labels, Mark, Rings, Sketch
from playground.core.questions import WhichClass
from playground.core.step import Story, Telling, told_later
from playground.printing.rounding import operands
from playground.wording import count, factor, num, shortened, tex, vector

if TYPE_CHECKING:
    from playground.algorithms.linear.logistic_regression import CrossEntropy, LogOdds

MOST_RINGS = 10


def second_chart(model: LogOdds, log_odds: float | None = None) -> Table:
    basis, classes = model.basis, model.basis.data.classes
    if len(model.theta) == 1:
        return odds_table(classes[1], log_odds) if len(basis.terms) <= 3 else basis.table(model.theta[0])
    canvas = basis.on_canvas(model.theta[:4])
    more = ["…"] * (len(classes) > 4)
    rows = [(name, *map(num, weights), *more) for name, *weights in zip(canvas.names, *canvas.weights, strict=True)]
    return Table("Weights", ("canvas units", *classes[:4], *more), rows)


def picture(
    atlas: Atlas,
    model: LogOdds,
    caption: str,
    formula: list[str],
    surface: LossSurface,
    *extra: Mark,
    log_odds: float | None = None,
    question: WhichClass | None = None,
) -> Story:
    data, marks = model.basis.data, list(extra)
    if len(model.theta) == 1 and model.theta[0, 1:].any():
        marks.append(Contour(model, 1, (-math.log(4), math.log(4)), label="P = 0.2 and 0.8"))
    own = model.probabilities(data.X)[np.arange(len(data.y)), data.y]
    story = Story(caption, formula, marks, [surface], values={"P(true class)": own}, question=question)
    if model.affine and (texts := Texts.of(data)):
        return in_words(texts, story, model.rows, replace(model, theta=atlas.objective.bottom).rows)
    return replace(story, charts=[surface, second_chart(model, log_odds), LossLandscape.of(surface)])


@told_later
def tell_start(atlas: Atlas, model: LogOdds) -> Telling:
    classes = model.basis.data.classes
    caption = f"All {count(model.theta.size, 'weight')} start at 0, so everywhere " + (
        f"the odds are even: P({classes[1]}) = 0.5. y is 1 for {classes[1]} and 0 for {classes[0]}."
        if len(model.theta) == 1
        else f"each of the {len(classes)} classes is equally probable. "
        f"Each has its own θ; the updates show {classes[0]}'s."
    )
    loss, chosen = atlas.objective.measure(model.theta)[0], model.theta.any()
    if chosen:
        caption = f"{descent_stories.start_words(model.theta, model.basis)}, where the loss is {num(loss)}."
        caption += f" y is 1 for {classes[1]} and 0 for {classes[0]}." * (len(model.theta) == 1)
    yield caption
    inputs = r",\ ".join(shortened(["1", *map(model.basis.tex, range(1, len(model.basis.terms)))], r"\ldots", 6))
    formula = [f"x = ({inputs})", rf"L = \text{{mean of }} {{-}}\ln P(y) = {tex(loss)}"]
    if chosen:
        penalty = r" + \text{penalty}" * bool(atlas.objective.penalty)
        formula[1:] = [rf"L = \text{{mean of }} {{-}}\ln P(y){penalty}", f"= {tex(loss)}"]
    elif not model.softmax and len(model.theta) > 1:
        formula[1] = rf"L = {len(classes)} \cdot \ln 2 = {tex(loss)}"
    return picture(atlas, model, caption, formula, atlas.chart([model.theta]))


@told_later
def tell_probability(atlas: Atlas, model: LogOdds, stride: Stride) -> Telling:
    """Worked through for one point, another at each step."""
    data = model.basis.data
    batch = range(len(data.X)) if isinstance(stride.rows, slice) else stride.rows
    i = int(batch[(stride.number - 1) % len(batch)])
    group = int(data.y[i]) if len(model.theta) > 1 else 1
    scores, name = model.sums(atlas.objective.X[i : i + 1])[0], data.classes[group]
    if model.softmax:
        chance = softmax(scores)[group]
        [shown] = operands(chance, lambda scores: softmax(scores)[group], scores)
        z, working = shown[group], f"the scores are {vector(shown)}, and softmax makes P({name}) = {num(chance)}"
    else:
        z, odds, chance = printed_odds(float(scores[group]))
        working = odds_words(z, odds, chance, name)
    caption = f"Each point's score θ·x becomes a probability. At {data.name(i)}, {working}."
    if texts := Texts.of(data):
        caption = f"For {texts.quote(data.rows[i], 50)}, {working}."
    yield caption

    if model.softmax:
        total = " + ".join(shortened((f"e^{{{tex(score)}}}" for score in shown), r"\cdots", 3))
        probability = rf"P = e^{{{tex(z)}}} / ({total}) = {tex(chance)}"
    else:
        probability = rf"P = 1 / (1 + e^{{-{factor(z)}}}) = {tex(chance)}"
    theta, x = dot_operands(z, model.rows[group], model.terms_of(data.X[i]), descent_stories.BRIEF)
    formula = [rf"z = {descent_stories.brief(theta)}", rf"\cdot\ {descent_stories.brief(x)} = {tex(z)}", probability]
    marks = [Rings([i], label="this point", role="focus"), Labels([i], [f"P({name}) = {num(chance)}"], role="focus")]
    question = WhichClass("Which class is the most probable here?", [i], int(model.predict(data.X[[i]])[0]))
    asked, log_odds = question if model.theta.any() else None, float(scores[group])
    return picture(atlas, model, caption, formula, atlas.before(stride), *marks, log_odds=log_odds, question=asked)


@told_later
def tell_gradient(atlas: Atlas, model: LogOdds, stride: Stride) -> Telling:
    objective, data = cast("CrossEntropy", atlas.objective), model.basis.data
    batch = stride.rows
    errors = np.abs(objective.chances(model.theta @ objective.X[batch].T)[0] - objective.Y[:, batch]).max(axis=0)
    caption = (
        f"Each point pulls on θ by its error P − y, here up to {num(errors.max())} in size. "
        f"Averaged over {descent_stories.batch_words(stride, len(data.X))}, the pulls give the gradient."
    )
    yield caption
    if isinstance(batch, slice):
        rings = Rings(np.argsort(-errors, kind="stable")[:MOST_RINGS], label="largest errors", role="focus")
    else:
        rings = Rings(batch, label="this batch", role="focus")
    formula = descent_stories.gradient_formula(stride, objective, r"(P - y)\,x")
    return picture(atlas, model, caption, formula, atlas.before(stride, arrow=True), rings)


@told_later
def tell_update(atlas: Atlas, before: LogOdds, model: LogOdds, stride: Stride) -> Telling:
    yield (caption := descent_stories.update_caption(stride))
    ghost = [Sketch(before, False, label="boundary before", role="ghost")] if before.theta[:, 1:].any() else []
    formula = descent_stories.update_formula(stride, atlas.objective)
    return picture(atlas, model, caption, formula, atlas.after(stride), *ghost)


@told_later
def tell_end(atlas: Atlas, model: LogOdds, stride: Stride, separated: bool) -> Telling:
    caption = descent_stories.ending(stride, atlas.objective)
    if separated:
        caption = (
            "Every point is on its own side, so larger weights always lower the loss: it has no bottom. "
            "A penalty would give it one."
        )
    yield caption
    first = model.theta[:1]
    formula = [rf"\theta = {descent_stories.brief(model.basis.as_trained(first).weights[0])}"]
    if model.basis.rescaled:
        formula += [r"\text{in the canvas's units:}", *model.basis.on_canvas(first).lines("z")]
    return picture(atlas, model, caption, formula, atlas.after(stride))
