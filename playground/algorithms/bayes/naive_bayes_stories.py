"""What each step of naive Bayes says and shows."""

from dataclasses import replace

import numpy as np
import scipy

from playground.algorithms.bayes.factor_pictures import counts, densities, spotlight, working
from playground.algorithms.bayes.factors import Factors
from playground.algorithms.bayes.logarithms import Power, factors_of, from_log
from playground.core.additive import ENDLESS
from playground.core.marks import Dots, Rings
from playground.core.questions import WhichClass
from playground.core.step import NO_GROUP, Story, Telling, told_later
from playground.textbook.arrays import Array
from playground.wording import count, listing, shortened, tex

MOST_RINGS = 25  # more would hide the points


def priors(model: Factors, remark: str) -> Telling:
    sizes, names = model.sizes, model.data.classes
    if model.complement:
        caption = f"Complement naive Bayes uses no priors: every class starts level, however few rows it has.{remark}"
        yield caption
        return Story(caption, charts=[counts(model, [])])
    shares = listing((f"{name} {model.prior(c)}" for c, name in enumerate(names)), most=4)
    caption = f"A class's prior is its share of the rows: {shares}. "
    caption += f"With no more to go on, guess {names[sizes.argmax()]}.{remark}"
    yield caption
    formula = [f"P(c_{c + 1}) = {model.prior(c)} = {tex(size / sizes.sum())}" for c, size in enumerate(sizes[:3])]
    return Story(caption, formula, charts=[counts(model, [])])


tell_priors = told_later(priors)


@told_later
def tell_likelihood(model: Factors, j: int, c: int) -> Telling:
    data, likelihood = model.data, model.likelihoods[j]
    rows = np.flatnonzero(((data.y == c) != model.complement) & ~np.isnan(data.X[:, j]))
    caption = likelihood.sentence(data.features[j].name, c, data.classes[c])
    if not len(rows):
        caption = f"No row of {data.classes[c]} has a value for {data.features[j].name}, so it gets a neutral guess."
    yield caption
    marks = densities(model)
    marks += [likelihood.profile(j, each, "focus" if each == c else "plain") for each in range(c + 1)]
    formula, charts = likelihood.formula(c), [counts(model, [j], c)]
    if len(rows) <= MOST_RINGS:
        return Story(
            caption, formula, [*marks, Rings(rows, label="counted", groups=np.full(max(len(rows), 1), c))], charts
        )
    others_grey = np.full(len(data.y), NO_GROUP)
    others_grey[rows] = data.y[rows]
    return Story(caption, formula, marks, charts, others_grey, group_name="counted")


@told_later
def tell_feature(before: Factors, model: Factors, row: int) -> Telling:
    data, j = model.data, before.used
    old, new = before.predict(data.X), model.predict(data.X)
    changed, name = np.flatnonzero(old != new), data.features[j].name
    caption = (
        f"Multiply in the likelihood of {name}. That changes the answer for {count(len(changed), 'training row')}, "
        f"and {(new == data.y).sum():,} of {len(new):,} are now right."
    )
    yield caption
    terms = shortened((rf"P(x_{{{each + 1}}} \mid c)" for each in range(model.used)), r"\cdots", most=3)
    formula = [] if model.complement else [r"P(c \mid x) \propto P(c)", r"\cdot\ " + r" \cdot ".join(terms)]
    marks = [*densities(model, j), Rings(changed if len(changed) <= MOST_RINGS else [], label="answer changed")]
    question = WhichClass(f"Once {name} counts too, which class does this point get?", [row], int(new[row]))
    return Story(caption, formula, marks, [counts(model, [j])], question=question)


@told_later
def tell_samples(model: Factors, X: Array, y: Array) -> Telling:
    caption = (
        "The model can make up data: draw a class, then each feature by itself. "
        f"Do its {count(len(X), 'new point')} look like the real, grey ones?"
    )
    yield caption
    marks = [*densities(model), Dots(X, label="generated", groups=y)]
    formula, greyed = [r"c \sim P(c)", r"x_j \sim P(x_j \mid c)"], np.full(len(model.data.y), NO_GROUP)
    return Story(caption, formula, marks, [counts(model, range(model.used))], groups=greyed)


@told_later
def tell_factor(so_far: Factors, model: Factors, row: int) -> Telling:
    data, j, x = model.data, so_far.used - 1, model.data.X[row]
    before, after = replace(so_far, used=j).log_joint(x[None])[0], so_far.log_joint(x[None])[0]
    likelihood, leading = model.likelihoods[j], np.sort(np.argsort(-after, kind="stable")[:3]).tolist()
    factors = ", ".join(f"{data.classes[c]} by {likelihood.factor(x[j], c)}" for c in leading)
    caption = f"{data.name(row).capitalize()} has {model.setting(x, j)}. So multiply {factors}."
    yield caption
    logs, formula = likelihood.log(x[[j]])[0], []
    for c in leading:
        product = r" \cdot ".join(factors_of(after[c], [Power(before[c]), Power(logs[c])], tex))
        formula.append(rf"c_{{{c + 1}}}\!:\ {product} = {from_log(after[c], tex)}")
    marks = [*densities(model, j), *model.readings(x, [j]), *spotlight(so_far, row)]
    return Story(caption, formula, marks, [working(so_far, x, False), counts(model, range(model.used))])


@told_later
def tell_posterior(model: Factors, row: int) -> Telling:
    data, x = model.data, model.data.X[row]
    joint = model.log_joint(x[None])[0]
    divides = not model.complement and joint.max() > -ENDLESS
    task = (
        f"Divide each product for {data.name(row)} by their sum"
        if divides
        else f"Compare the products for {data.name(row)}"
    )
    caption = f"{task}. {model.verdict(x)}"
    if gaps := int(np.isnan(x).sum()):
        caption += f" {count(gaps, 'missing cell')} gave no factor."
    yield caption
    shares, formula = model.probabilities(data.X), []
    if divides:
        share = np.log(shares[row].max())
        part, whole = factors_of(share, [Power(joint.max()), Power(scipy.special.logsumexp(joint), -1)], tex)
        formula = [r"P(c \mid x) = P(c, x)\ /\ P(x)", rf"= \frac{{{part}}}{{{whole}}} = {from_log(share, tex)}"]
    charts = [working(model, x, True), counts(model, range(model.used))]
    values = {} if model.complement else {f"P({name})": shares[:, c] for c, name in enumerate(data.classes[:5])}
    return Story(caption, formula, [*densities(model), *spotlight(model, row, 2)], charts, values=values)
