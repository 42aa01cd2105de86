"""What naive Bayes says and shows of a table's features: densities on the canvas, and tables beside it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from playground.algorithms.bayes.gaussian_marks import ellipse, posteriors_on_hover
from playground.algorithms.bayes.naive_bayes.factors import GaussianFactor
from playground.algorithms.bayes.naive_bayes.model import NaiveBayes
from playground.algorithms.bayes.naive_bayes.parameters import offer_to_count
from playground.algorithms.bayes.naive_bayes.worked import Worked
from playground.algorithms.bayes.naive_bayes.working import likelihood_tables, priors_table, unseen_remark
from playground.algorithms.bayes.products import Power, factors_of, from_log, product_line
from playground.core.additive import ENDLESS
from playground.core.algorithm import Data
from playground.core.charts import Table
from playground.core.marks import Dots, Labels, Mark, Segments
from playground.core.questions import WhichClass
from playground.core.step import NO_GROUP, Story, Telling, told_later
from playground.textbook.arrays import Array
from playground.textbook.probability import logsumexp
from playground.wording import count, listing, num, percent, shortened, tex

MOST_DROPS = 100  # more would hide the points
MOST_PROFILES = 120
MOST_COLUMNS = 4  # classes in a table


def densities(model: NaiveBayes, current: int = -1, joint: bool = False) -> list[Mark]:
    """Of every feature learnt so far; the canvas shows those on its axes. `joint` adds their product's ellipse."""
    classes, learnt = range(len(model.sizes)), model.likelihoods[: model.used]
    few = len(learnt) * len(classes) <= MOST_PROFILES
    marks: list[Mark] = [
        each.profile(j, c, "plain") for j, each in enumerate(learnt) if few or j == current for c in classes
    ]
    gaussians = [each for each in learnt if isinstance(each, GaussianFactor)]
    if joint and few and len(gaussians) == len(model.data.features):
        for c in classes:
            means, deviations = np.array([(each.mean[c], each.deviation[c]) for each in gaussians]).T
            marks += ellipse(c, means, np.diag(deviations**2), "faint")
    return marks


def table(title: str, model: NaiveBayes, rows: list[list[str]], shown: Sequence[int], focus: Sequence[int]) -> Table:
    """`rows` have a cell for every class; `shown` ranks the classes, for when there are too many."""
    kept = sorted(shown[:MOST_COLUMNS])
    rows = [["start" if model.complement else "prior", *map(model.prior, range(len(model.sizes)))], *rows]
    header = ["", *(model.data.classes[c] for c in kept)]
    cells = [[row[0], *(row[c + 1] for c in kept)] for row in rows]
    return Table(title, header, cells, focus, on_request=True)


def counts(model: NaiveBayes, features: Sequence[int], up_to: int | None = None) -> Table:
    """With `up_to`, the classes after it are still blank."""
    rows = [row for j in features[:30] for row in model.likelihoods[j].rows(model.data.features[j].name)]
    if up_to is not None:
        rows = [row[: up_to + 2] + [""] * (len(row) - up_to - 2) for row in rows]
    return table("Counts", model, rows, sorted(range(len(model.sizes)), key=lambda c: abs(c - (up_to or 0))), ())


def product_table(model: NaiveBayes, x: Array, finished: bool) -> Table:
    features, classes, joint = model.evidence(x), range(len(model.sizes)), model.log_joint(x[None])[0]
    columns = [model.factors(x, features[-12:], c, joint[c]) for c in classes]
    rows = [[model.setting(x, j), *cells] for j, *cells in zip(features[-12:], *columns, strict=True)]
    if len(features) > len(rows):
        rows.insert(0, [f"{len(features) - len(rows)} more", *("…" for _ in classes)])
    rows.append(["product", *map(from_log, joint)])
    if finished and not model.complement:
        rows.append(["posterior", *map(num, model.probabilities(x[None])[0])])
    return table("Product", model, rows, np.argsort(-joint, kind="stable").tolist(), [len(rows) - (not finished)])


def example_marks(model: NaiveBayes, worked: Worked, most: int = 1) -> list[Mark]:
    """A ring round the point, with its likeliest classes."""
    posterior, names = model.probabilities(worked.query.x[None])[0], model.data.classes
    leading = np.argsort(-posterior, kind="stable")[:most]
    text = names[leading[0]] if model.complement else ", ".join(f"{names[c]} {percent(posterior[c])}" for c in leading)
    return [worked.ring(), Labels(worked.at, [text] * len(worked.at), role="focus")]


def priors(model: NaiveBayes, remark: str) -> Telling:
    sizes, names = model.sizes, model.data.classes
    if model.complement:
        caption = f"Complement naive Bayes uses no priors: every class starts level, however few rows it has.{remark}"
        yield caption
        return Story(caption, charts=[counts(model, [])], working=lambda: [priors_table(model)])
    shares = listing((f"{name} {model.prior(c)}" for c, name in enumerate(names)), most=4)
    caption = f"A class's prior is its share of the rows: {shares}. "
    caption += f"With no more to go on, guess {names[sizes.argmax()]}.{remark}"
    yield caption
    formula = [f"P(c_{c + 1}) = {model.prior(c)} = {tex(size / sizes.sum())}" for c, size in enumerate(sizes[:3])]
    return Story(caption, formula, charts=[counts(model, [])], working=lambda: [priors_table(model)])


@told_later
def tell_priors(worked: Worked, model: NaiveBayes, remark: str) -> Telling:
    story = yield from priors(model, remark)
    at = worked.at
    marks = [worked.ring(), Labels(at, ["what will the model say?"] * len(at), role="focus")]
    offer = offer_to_count(worked.data, worked.parameters)
    return replace(story, marks=marks, charts=[worked.chart(), *story.charts], offer=offer)


def drops(data: Data, rows: Array, j: int) -> list[Mark]:
    """From each of these rows to the axis of the one feature that counts."""
    if data.table is None or data.features[j].name not in data.table.axes:
        return []
    rows = rows[:: len(rows) // MOST_DROPS + 1]
    feet = np.where(np.arange(len(data.features)) == j, data.X[rows], -np.inf)
    return [Segments(rows, feet, role="faint", groups=data.y[rows])]


def reading(worked: Worked, j: int) -> list[Mark]:
    x = worked.query.x
    return [] if np.isnan(x[j]) else worked.model.readings(x, [j])


@told_later
def tell_likelihood(worked: Worked, model: NaiveBayes, j: int, c: int) -> Telling:
    data, likelihood = model.data, model.likelihoods[j]
    rows = np.flatnonzero(((data.y == c) != model.complement) & ~np.isnan(data.X[:, j]))
    caption = likelihood.sentence(data.features[j].name, c, data.classes[c])
    if not len(rows):
        caption = f"No row of {data.classes[c]} has a value for {data.features[j].name}, so it gets a neutral guess."
    yield caption
    marks = densities(model)
    marks += [likelihood.profile(j, each, "focus" if each == c else "plain") for each in range(c + 1)]
    marks += [*drops(data, rows, j), *reading(worked, j), worked.ring()]
    charts = [worked.chart(j, c + 1), counts(model, [j], c)]
    working = partial(likelihood_tables, model, [j], c + 1)
    return Story(caption, likelihood.formula(c), marks, charts, omits=["model", "mistakes", "figures"], working=working)


@told_later
def tell_feature(worked: Worked, before: NaiveBayes, model: NaiveBayes) -> Telling:
    data, j = model.data, before.used
    new, name = model.predict(data.X), data.features[j].name
    caption = (
        f"Multiply in the likelihood of {name}{', naively assuming independence within each class' * bool(j)}. "
        f"Now {(new == data.y).sum():,} of {count(len(new), 'training row')} are right."
    )
    yield caption
    terms = shortened((rf"P(x_{{{each + 1}}} \mid c)" for each in range(model.used)), r"\cdots", most=3)
    formula = [] if model.complement else [r"P(c \mid x) \propto P(c)", r"\cdot\ " + r" \cdot ".join(terms)]
    marks = [*densities(model, j, joint=True), worked.ring()]
    query, question = worked.query, None
    if len(worked.at):
        answer = int(model.predict(query.x[None])[0])
        question = WhichClass(f"Once {name} counts too, which class does this point get?", worked.at, answer)
    charts, working = [worked.chart(j), counts(model, [j])], partial(likelihood_tables, model, range(model.used))
    return Story(caption, formula, marks, charts, question=question, omits=["mistakes"], working=working)


@told_later
def tell_samples(worked: Worked, model: NaiveBayes, X: Array, y: Array) -> Telling:
    caption = (
        "The model is generative: sample a class, then each feature independently. "
        f"Do its {count(len(X), 'new point')} look like the real, grey ones?"
    )
    yield caption
    marks = [*densities(model, joint=True), Dots(X, label="generated", groups=y)]
    formula, greyed = [r"c \sim P(c)", r"x_j \sim P(x_j \mid c)"], np.full(len(model.data.y), NO_GROUP)
    charts = [replace(worked.chart(model.used - 1), focus=None), counts(model, range(model.used))]
    return Story(caption, formula, marks, charts, groups=greyed, omits=["model", "mistakes"])


def with_product(story: Story, model: NaiveBayes, product: Table, features: Sequence[int]) -> Story:
    """Its working has the likelihoods of these features."""
    charts = [*story.charts, product, counts(model, range(model.used))]
    return replace(story, charts=charts, working=lambda: [product, *likelihood_tables(model, features)])


@told_later
def tell_factor(worked: Worked, model: NaiveBayes, j: int, before: Array, after: Array) -> Telling:
    """`before` and `after` are the logarithms of each class's product."""
    query = worked.query
    data, x, so_far = model.data, query.x, replace(model, used=j + 1)
    likelihood, leading = model.likelihoods[j], np.sort(np.argsort(-after, kind="stable")[:3]).tolist()
    factors = ", ".join(f"{data.classes[c]} by {likelihood.factor(x[j], c)}" for c in leading)
    caption = f"{query.subject} has {model.setting(x, j)}. So multiply {factors}."
    yield caption
    logs = likelihood.log(x[[j]])[0]
    formula = [product_line(c, before[c], logs[c]) for c in leading]
    marks = [*densities(model, j), *model.readings(x, [j]), *example_marks(so_far, worked)]
    story = Story(caption, formula, marks, [worked.chart(j, product=after)], omits=["model", "mistakes"])
    return with_product(story, model, product_table(so_far, x, finished=False), [j])


@told_later
def tell_posterior(worked: Worked, model: NaiveBayes, joint: Array, posterior: Array) -> Telling:
    query = worked.query
    data, x, name = model.data, query.x, query.name
    divides = not model.complement and joint.max() > -ENDLESS
    task = (
        "Bayes' rule: the posterior is each product over their sum" if divides else f"Compare the products for {name}"
    )
    if divides and query.row is None:
        task = f"Bayes' rule for {name}: divide each product by their sum"
    caption = f"{task}. {model.verdict(x)}"
    if gaps := int(np.isnan(x).sum()):
        caption += f" {count(gaps, 'missing cell')} gave no factor."
    caption += unseen_remark(model, x)
    yield caption
    formula = []
    if divides:
        log_posterior = np.log(posterior.max())
        part, whole = factors_of(log_posterior, [Power(joint.max()), Power(logsumexp(joint).item(), -1)], tex)
        formula = [r"P(c \mid x) = P(c, x)\ /\ P(x)", rf"= \frac{{{part}}}{{{whole}}} = {from_log(log_posterior, tex)}"]
    factors = worked.chart(model.used - 1, product=joint, finished=True)
    values = {} if model.complement else posteriors_on_hover(model, data)
    story = Story(caption, formula, [*densities(model), *example_marks(model, worked, 2)], [factors], values=values)
    return with_product(story, model, product_table(model, x, finished=True), range(model.used))
