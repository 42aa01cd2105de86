"""What each step of logistic regression says and shows."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, cast

import numpy as np

from playground.algorithms import descent_stories
from playground.algorithms.classify.odds import odds_table, odds_words, sigmoid
from playground.algorithms.classify.texts import Texts
from playground.algorithms.classify.word_weights import in_words
from playground.algorithms.descent import Stride
from playground.algorithms.descent_stories import Atlas
from playground.core.charts import Chart, Table
from playground.core.marks import Contour, Labels, Mark, Rings, Sketch
from playground.core.questions import WhichClass
from playground.core.step import Story, told_later
from playground.wording import count, factor, num, shortened, tex, vector

if TYPE_CHECKING:
    from playground.algorithms.classify.logistic_regression import CrossEntropy, LogOdds

MOST_RINGS = 10


def second_chart(model: LogOdds, log_odds: float | None = None) -> Table:
    basis, classes = model.basis, model.basis.data.classes
    if len(model.theta) == 1:
        return odds_table(classes[1], log_odds) if len(basis.terms) <= 3 else basis.table(model.theta[0])
    weights = [basis.in_canvas_units(row) for row in model.theta[:4]]
    more = ["…"] * (len(classes) > 4)
    rows = [(basis.name(term), *(num(row[term]) for row in weights), *more) for term in range(len(basis.terms))]
    return Table("Weights", ("canvas units", *classes[:4], *more), rows)


def picture(
    atlas: Atlas,
    model: LogOdds,
    caption: str,
    formula: list[str],
    charts: list[Chart],
    *extra: Mark,
    question: WhichClass | None = None,
) -> Story:
    data, marks = model.basis.data, list(extra)
    if len(model.theta) == 1 and model.theta[0, 1:].any():
        marks.append(Contour(model, 1, (-math.log(4), math.log(4)), label="P = 0.2 and 0.8"))
    own = model.probabilities(data.X)[np.arange(len(data.y)), data.y]
    story = Story(caption, formula, marks, charts, values={"P(true class)": own}, question=question)
    if model.affine and (texts := Texts.of(data)):
        return in_words(texts, story, model.rows, replace(model, theta=atlas.objective.bottom).rows)
    return story


@told_later
def tell_start(atlas: Atlas, model: LogOdds) -> Story:
    classes, loss = model.basis.data.classes, atlas.objective.measure(model.theta)[0]
    caption = f"All {count(model.theta.size, 'weight')} start at 0, so everywhere " + (
        f"the odds are even: P({classes[1]}) = 0.5. y is 1 for {classes[1]} and 0 for {classes[0]}."
        if len(model.theta) == 1
        else f"each of the {len(classes)} classes is equally probable. "
        f"Each has its own θ; the updates show {classes[0]}'s."
    )
    inputs = r",\ ".join(shortened(["1", *map(model.basis.tex, range(1, len(model.basis.terms)))], r"\ldots", 6))
    formula = [f"x = ({inputs})", rf"L = \text{{mean of }} {{-}}\ln P(y) = {tex(loss)}"]
    if not model.softmax and len(model.theta) > 1:
        formula[1] = rf"L = {len(classes)} \cdot \ln 2 = {tex(loss)}"
    return picture(atlas, model, caption, formula, [atlas.chart([model.theta]), second_chart(model)])


@told_later
def tell_probability(atlas: Atlas, model: LogOdds, stride: Stride) -> Story:
    """Worked through for one point, another at each step."""
    data = model.basis.data
    batch = np.arange(len(data.X))[stride.rows]
    i = int(batch[(stride.number - 1) % len(batch)])
    x, row = atlas.objective.X[i], int(data.y[i]) if len(model.theta) > 1 else 0
    scores, name = model.theta @ x, data.classes[row if len(model.theta) > 1 else 1]
    z = float(scores[row])
    formula = [rf"z = {descent_stories.brief(model.theta[row])}", rf"\cdot\ {descent_stories.brief(x)} = {tex(z)}"]
    if model.softmax:
        chance = float(model.probabilities(data.X[[i]])[0, row])
        working = f"the scores are {vector(scores)}, and softmax makes P({name}) = {num(chance)}"
        total = " + ".join(shortened((f"e^{{{tex(score)}}}" for score in scores), r"\cdots", 3))
        formula.append(rf"P = e^{{{tex(z)}}} / ({total}) = {tex(chance)}")
    else:
        chance, working = sigmoid(z), odds_words(z, name)
        formula.append(rf"P = 1 / (1 + e^{{-{factor(z)}}}) = {tex(chance)}")
    marks = [Rings([i], label="this point", role="focus"), Labels([i], [f"P({name}) = {num(chance)}"], role="focus")]
    caption = f"Each point's score θ·x becomes a probability. At {data.name(i)}, {working}."
    if texts := Texts.of(data):
        caption = f"For {texts.quote(data.rows[i], 50)}, {working}."
    charts: list[Chart] = [atlas.before(stride), second_chart(model, z)]
    question = WhichClass("Which class is the most probable here?", [i], int(model.predict(data.X[[i]])[0]))
    return picture(atlas, model, caption, formula, charts, *marks, question=question if model.theta.any() else None)


@told_later
def tell_gradient(atlas: Atlas, model: LogOdds, stride: Stride) -> Story:
    objective, data = cast("CrossEntropy", atlas.objective), model.basis.data
    batch = np.arange(len(data.X))[stride.rows]
    errors = np.abs(objective.chances(model.theta @ objective.X[batch].T)[0] - objective.Y[:, batch]).max(axis=0)
    rings = Rings(batch, label="this batch", role="focus")
    if isinstance(stride.rows, slice):
        rings = Rings(np.argsort(-errors, kind="stable")[:MOST_RINGS], label="largest errors", role="focus")
    caption = (
        f"Each point pulls on θ by its error P − y, here up to {num(errors.max())} in size. "
        f"Averaged over {descent_stories.batch_words(stride, len(data.X))}, the pulls give the gradient."
    )
    formula = descent_stories.gradient_formula(stride, objective, r"(P - y)\,x")
    return picture(atlas, model, caption, formula, [atlas.before(stride, arrow=True), second_chart(model)], rings)


@told_later
def tell_update(atlas: Atlas, before: LogOdds, model: LogOdds, stride: Stride) -> Story:
    ghost = [Sketch(before, False, label="boundary before", role="ghost")] if before.theta[:, 1:].any() else []
    formula = descent_stories.update_formula(stride, atlas.objective)
    return picture(
        atlas,
        model,
        descent_stories.update_caption(stride),
        formula,
        [atlas.after(stride), second_chart(model)],
        *ghost,
    )


@told_later
def tell_end(atlas: Atlas, model: LogOdds, stride: Stride, separated: bool) -> Story:
    caption = descent_stories.ending(stride, atlas.objective)
    if separated:
        caption = (
            "Every point is on its own side, so larger weights always lower the loss: it has no bottom. "
            "A penalty would give it one."
        )
    formula = [rf"\theta = {descent_stories.brief(model.theta[0])}"]
    if model.basis.rescaled:
        formula += [
            r"\text{in the canvas's units:}",
            descent_stories.brief(model.basis.in_canvas_units(model.theta[0])),
        ]
    return picture(atlas, model, caption, formula, [atlas.after(stride), second_chart(model)])
