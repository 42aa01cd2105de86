"""What each step of PCA says and shows."""

from dataclasses import replace

import numpy as np

from playground.algorithms.reduction import rebuilding
from playground.algorithms.reduction.pca import spread as draw
from playground.algorithms.reduction.pca import working
from playground.algorithms.reduction.pca.spread import Spread, Subspace
from playground.algorithms.reduction.rebuilding import column_names, projection_chart, shadows
from playground.algorithms.shared.scales import equalised
from playground.core.algorithm import Data
from playground.core.charts import Chart
from playground.core.charts.grids import Pairwise
from playground.core.charts.scatters import Embedding
from playground.core.charts.series import Scree
from playground.core.marks import Centres, Mark, Rings, Segments
from playground.core.questions import WhereTo
from playground.core.step import Story, Telling, told_later
from playground.printing.arithmetic import tex_quotient
from playground.printing.digits import portion, position
from playground.printing.rounding import apart, operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.reduction.pca import covariance
from playground.wording import count, num, tex, tex_vector, vector

VISIBLE_TURN = 0.5  # degrees


def degrees_between(u: Array, v: Array) -> float:
    """For vectors of length 1."""
    return float(np.degrees(2 * np.arctan2(np.linalg.norm(u - v), np.linalg.norm(u + v))))


def picture(
    spread: Spread,
    caption: str,
    formula: list[str],
    marks: list[Mark],
    charts: list[Chart],
    direction: tuple[Array, str] | None = None,
) -> Story:
    """With two features the same two charts follow one `direction`, which has a name, and the others wait."""
    if direction and len(spread.C) == 2:
        focus = next((chart.focus for chart in charts if isinstance(chart, Embedding)), None)
        first = draw.along(spread, *direction, focus)
        titles = [chart.title for chart in first]
        charts = [*first, *(replace(chart, on_request=True) for chart in charts if chart.title not in titles)]
    return Story(caption, formula, marks, charts, offer=rebuilding.all_columns(spread.data))


def first_feature(spread: Spread) -> tuple[Array, str]:
    return np.eye(len(spread.C))[0], f"{column_names(spread.data)[0]}, centred"


def only_component(model: Subspace) -> tuple[Array, str] | None:
    return (model.components[0], "PC1") if len(model.components) == 1 else None


@told_later
def tell_mean(data: Data, mean: Array, scales: Array, ddof: int) -> Telling:
    C = covariance(data.X - mean, scales, ddof)  # to round and draw in proportion
    spread = Spread(data, mean, C, scales, ddof)
    variances = np.diag(spread.C)
    shown = position(mean, np.sqrt(variances))
    caption = (
        f"In which direction do the points vary most? First centre them on the mean, {vector(shown)}. "
        "PCA never sees their labels."
    )
    yield caption
    row = spread.example
    centred = spread.centred[row]
    pairs = [operands(result, np.subtract, x, mu) for result, x, mu in zip(centred, data.X[row], mean, strict=True)]
    x, mu = zip(*pairs, strict=True)
    formula = [rf"x - \mu = {tex_vector(x)}", f"- {tex_vector(mu)}", f"= {tex_vector(centred)}"]
    arrow = Segments(mean, [row], arrows=True, label="x − μ")
    marks = [draw.cross(spread), arrow, Rings([row], label="x", role="focus")]
    story = picture(spread, caption, formula, marks, [draw.variances(spread)], first_feature(spread))
    return replace(story, working=lambda: working.centred_tables(spread))


@told_later
def tell_covariance(spread: Spread) -> Telling:
    (i, j), names, degrees = spread.shown, column_names(spread.data), len(spread.data.X) - spread.ddof
    c, a, b = spread.C[i, j], i + 1, j + 1
    trend = "rise together" if c > 0 else "move opposite ways"
    if abs(c) <= 0.1 * np.sqrt(spread.C[i, i] * spread.C[j, j]):
        trend = "hardly vary together"
    caption = (
        f"The covariance matrix C sums up the cloud's shape. {names[i][:24]} and {names[j][:24]} {trend}: {num(c)}."
    )
    yield caption
    divisor = "(n - 1)" if spread.ddof else "n"
    formula = [
        rf"C_{{{a},{b}}} = \sum (x_{{{a}}} - \mu_{{{a}}})(x_{{{b}}} - \mu_{{{b}}}) / {divisor}",
        f"= {tex_quotient(c * degrees, degrees, c)}",
    ]
    marks = [draw.cross(spread), draw.ellipse(spread)]
    story = picture(spread, caption, formula, marks, [Pairwise("Covariance", spread.C, names)])
    return replace(story, working=lambda: working.covariance_tables(spread))


def search(spread: Spread, model: Subspace, caption: str, formula: list[str], *extra: Mark) -> Story:
    """The model's last component is the direction v that is still being turned."""
    V, v = model.components[:-1], model.components[-1]
    marks = [*draw.outline(spread), *draw.arrows(spread, V), *extra, *draw.pointer(spread, v, "v")]
    shown = projection_chart(spread.data, replace(model, components=np.vstack([V[:1], v])))
    shown = replace(shown, names=[*shown.names[:-1], "along v"])
    return picture(spread, caption, formula, marks, [shown, draw.weights(spread, v)], (v, "along v"))


@told_later
def tell_guess(spread: Spread, model: Subspace) -> Telling:
    V, v = model.components[:-1], model.components[-1]
    caption = "To find the direction of most variance, start from a random one, v."
    if len(V):
        caption = f"For component {len(V) + 1}, start from a random direction v at right angles to those found."
    caption += f" The variance along it is {num(spread.variance(v))}."
    yield caption
    formula = [f"v = {tex_vector(v)}", rf"v \cdot Cv = {tex(spread.variance(v))}"]
    return search(spread, model, caption, formula)


@told_later
def tell_turn(spread: Spread, model: Subspace, before: Array, times: int) -> Telling:
    V, v = model.components[:-1], model.components[-1]
    again, square = f", {times:,} more times" * (times > 1), ", staying at right angles" * bool(len(V))
    caption = (
        f"Power iteration: multiply v by C{again}{square}. "
        f"It turns {num(round(degrees_between(before, v), 1))}°, and the variance along it rises to "
        f"{num(spread.variance(v))}."
    )
    yield caption
    formula = [rf"v \leftarrow C^{{{times}}} v / \|C^{{{times}}} v\|", f"= {tex_vector(v)}"]
    if times == 1:
        stretched = spread.C @ ties.zeroed(before, 1)
        length = np.linalg.norm(stretched - V.T @ (V @ stretched))
        stretched, length = operands(v, np.divide, length * v, length)
        formula = [rf"Cv = {tex_vector(stretched)}", rf"v \leftarrow Cv / {tex(length)}", formula[1]]
    ghost = Segments(spread.mean, spread.tips(before[None]), dashed=True, label="v before", role="ghost")
    return search(spread, model, caption, formula, ghost)


@told_later
def tell_eigenvector(spread: Spread, V: Array) -> Telling:
    v, number, variances = V[-1], len(V), np.array([spread.variance(v) for v in V])
    share, heaviest = portion(spread.explained(V[-1:])), int(np.abs(v).argmax())
    caption = (
        "C stretches v without turning it: v is an eigenvector. "
        f"It is principal component {number}, with {share} of the variance."
    )
    if number == len(v):
        caption = f"Only one direction is left at right angles: PC{number}, with the remaining {share} of the variance."
    elif len(v) > 2 and v[heaviest] ** 2 > 0.98:
        caption += f" It is almost purely {column_names(spread.data)[heaviest][:24]}."
    if not variances[-1]:
        caption = f"No variance is left, so any direction at right angles will do for PC{number}."
    elif number > 1 and variances[-1] > 0.99 * variances[-2]:
        caption = f"PC{number} has {share} of the variance, about as much as PC{number - 1}: their order means little."
    yield caption
    formula = [
        rf"Cv = \lambda v,\quad \lambda_{{{number}}} = {tex(variances[-1])}",
        f"v = {tex_vector(v)}",
        tex_quotient(variances[-1], spread.total, variances[-1] / spread.total),
    ]
    marks = [*draw.outline(spread), *draw.arrows(spread, V[:-1]), *draw.pointer(spread, v, f"PC{number}")]
    scree = Scree("Scree", variances / spread.total, number, len(v), "component")
    story = picture(spread, caption, formula, marks, [scree, draw.weights(spread, v)], (v, f"PC{number}"))
    return replace(story, working=lambda: working.eigen_tables(spread, V))


@told_later
def tell_own_axis(spread: Spread, model: Subspace, V: Array, handle: Array) -> Telling:
    data, u = spread.data, model.components[0]
    angle, aside = draw.turn_to(V, u)
    variance, best = spread.variance(u), spread.variance(V[0])
    caption = f"Can any axis beat PC1's variance of {num(best)}? Drag the handle to turn this one, and watch."
    if abs(angle) >= VISIBLE_TURN:
        variance, best = apart(*equalised(np.array([variance, best]), best))
        caption = (
            f"Turned {num(round(abs(angle), 1))}° from PC1, the projections have a variance of {num(variance)} "
            f"against its {num(best)}. What they lose goes into the errors."
        )
    yield caption
    axes = draw.lines(spread, u[None], "your axis"), *draw.arrows(spread, V[:1])
    grip = Centres(handle[None], "axis", rewinds=False, label="handle", role="focus")
    marks = [*shadows(data, model.rebuild(data.X), "projection"), *axes, grip]
    formula = [f"u = {tex_vector(u)}", rf"\mathrm{{variance}} = u \cdot Cu = {tex(variance)}"]
    shown = replace(projection_chart(data, model), names=["along your axis"])
    charts = [draw.variance_by_angle(spread, V, aside, angle), shown]
    return picture(spread, caption, formula, marks, charts, (u, "along your axis"))


@told_later
def tell_choice(spread: Spread, model: Subspace, wanted: int | None) -> Telling:
    (k, columns), row = model.components.shape, spread.example
    share = spread.explained(model.components)
    caption = f"Keep {k} of the {columns} components, and with that {portion(share)} of the variance. Drop the rest."
    if k == columns:
        caption = f"Keep all {columns} components: the axes only turn, and nothing is lost."
        caption += f" There cannot be {wanted}, as there are only {columns} features." * ((wanted or 0) > columns)
    yield caption
    formula = [
        r"\mathrm{share} = \text{kept eigenvalues} \ /\ \text{all of them}",
        f"= {tex_quotient(share * spread.total, spread.total, share)}",
    ]
    marks = [draw.lines(spread, model.components), Rings([row], label="x", role="focus")]
    charts = [draw.scree(spread, k), projection_chart(spread.data, model, row)]
    story = picture(spread, caption, formula, marks, charts, only_component(model))
    return replace(story, working=lambda: [working.variance_table(spread, k)])


@told_later
def tell_projection(spread: Spread, model: Subspace, Z: Array) -> Telling:
    data, row, k = spread.data, spread.example, len(model.components)
    Z = ties.zeroed(Z, np.abs(model.components) @ spread.scales)
    onto = {1: "the axis", 2: "the plane of PC1 and PC2"}.get(k, f"the space of the {k} components")
    caption = f"Each point is projected onto {onto}. Only {count(k, 'number')} {'is' if k == 1 else 'are'} left of it"
    if k == len(model.mean):
        caption = "With every component kept no point moves, but each gets new coordinates"
    caption += f": x has z = {rebuilding.written(Z[row])}."
    yield caption
    rebuilt = model.rebuild(data.X)
    v, centred = operands(Z[row, 0], np.dot, model.components[0], spread.centred[row])
    formula = [
        rf"z_1 = v_1 \cdot (x - \mu) = {tex(Z[row, 0])}",
        f"v_1 = {tex_vector(v)}",
        rf"x - \mu = {tex_vector(centred)}",
    ]
    path = Segments([row], rebuilt[row], arrows=True, label="path of x")
    marks = [draw.lines(spread, model.components), path, Rings(rebuilt[row], label="x", role="focus")]
    charts = [projection_chart(data, model, row), draw.scree(spread, k)]
    values = {f"PC{index + 1}": column for index, column in enumerate(Z.T[:3])}
    question = WhereTo("Where will the ringed point land?", rebuilt[row], about=[row]) if k == 1 else None
    return replace(
        picture(spread, caption, formula, marks, charts, only_component(model)),
        moved=rebuilt,
        values=values,
        question=question,
        working=lambda: [working.scores_table(spread, Z)],
    )


@told_later
def tell_reconstruction(spread: Spread, model: Subspace, rebuilt: Array) -> Telling:
    data, row, (k, columns) = spread.data, spread.example, model.components.shape
    errors, lost = model.predict(data.X), 1 - spread.explained(model.components)
    caption = (
        f"Reconstructed from {count(k, 'number')} instead of {columns}, the points lose {portion(lost)} of their "
        f"variance. The reconstruction MSE is {num(errors.mean())}."
    )
    if not lost:
        caption = f"From {count(k, 'number')} each, every point is reconstructed exactly: nothing was lost."
        errors = 0 * errors
    yield caption
    formula = rebuilding.mean_error_formula(errors)
    errors = errors * ties.below(0, np.sqrt(errors), spread.scales.max())
    marks = [*shadows(data, rebuilt), draw.lines(spread, model.components), Rings([row], label="x", role="focus")]
    charts = [projection_chart(data, model, row), draw.scree(spread, k)]
    return replace(
        picture(spread, caption, formula, marks, charts, only_component(model)),
        values={"squared error": errors},
        working=lambda: [working.reconstruction_table(spread, rebuilt, errors)],
    )
