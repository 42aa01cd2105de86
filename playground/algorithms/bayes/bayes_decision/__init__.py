"""Bayes decision theory: decide by maximum likelihood, then by the posterior, then by the least expected loss."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.bayes.bayes_decision.model import Decision
from playground.algorithms.bayes.bayes_decision.section import RULE_NAMES, Section
from playground.algorithms.bayes.bayes_decision.working import MOST_COLUMNS, loss_table, posterior_table, working
from playground.algorithms.bayes.examples import blood_tests
from playground.algorithms.bayes.gaussian_marks import ellipse, posteriors_on_hover
from playground.algorithms.bayes.products import from_log, product_line
from playground.algorithms.shared import queries
from playground.algorithms.shared.queries import Query
from playground.algorithms.shared.scales import scaling_offset
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Table
from playground.core.marks import Mark, Rings, Sketch
from playground.core.parameters import choice, matrix, numbers
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo, WhichClass
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.errors import InputError
from playground.printing.estimates import estimate
from playground.printing.rounding import operands, to_within
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.bayes.bayes_decision import decide
from playground.textbook.bayes.logarithms import LOG_SCALE, safe_log
from playground.textbook.bayes.normal_densities import Normals, diagonal, fit_normals, full, tied
from playground.wording import count, listing, num, tex, tex_vector, vector

RULE = 1
RULES = tuple(RULE_NAMES)
COVARIANCES = {"full": full, "tied": tied, "diag": diagonal}
MOST_FEATURES = 300


@dataclass(frozen=True)
class Parameters:
    rule: str = choice("loss", "Decision rule", RULE_NAMES)
    priors: tuple[float, ...] = numbers(
        "Priors",
        headings=lambda parameters, features, classes: ([""], classes),
        limits=(0, 1e9),
        help="One for each class, such as 0.9, 0.1 or 9, 1. If empty, the class frequencies are used.",
        when={"rule": ("map", "loss")},
    )
    loss: tuple[tuple[float, ...], ...] = matrix(
        "Loss matrix",
        help="The cost of each decision. The row is the true class, and the column is the predicted class.",
        when={"rule": ("loss",)},
    )
    covariance_type: str = choice(
        "full",
        "Covariance type",
        {"full": "full (QDA)", "tied": "tied (LDA)", "diag": "diagonal"},
        help="Full gives quadratic discriminant analysis, "
        "tied gives linear discriminant analysis, and diagonal gives Gaussian naive Bayes.",
    )
    query: tuple[tuple[float, ...], ...] = queries.query_parameter()
    work_out_unlabelled: bool = queries.unlabelled_parameter()


class Line(Pseudocode):
    FIT = "fit a Gaussian p(x | c) to each class"
    LIKELIHOOD = "ML: the largest likelihood p(x | c)"
    MAP = "MAP: the largest p(x | c) P(c)"
    RISK = "risk: the least Σ L(c, a) P(c | x)"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    return Line.texts()[: 2 + RULES.index(parameters.rule)]


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    data = data if parameters.work_out_unlabelled else queries.without_queries(data)
    classes, width = len(data.classes), len(data.features)
    priors, losses = chosen_priors(data, parameters), chosen_losses(data, parameters)
    if width > MOST_FEATURES:
        raise InputError(f"Covariances are limited to {MOST_FEATURES} columns. Choose fewer, or use naive Bayes.")
    scales = np.array([scaling_offset(data, j) for j in range(width)])
    normals = fit_normals(data.X, data.y, COVARIANCES[parameters.covariance_type], scales)
    by_likelihood = Decision(normals, data.classes, "ml", np.full(classes, 1 / classes), losses)
    by_posterior = replace(by_likelihood, rule="map", priors=priors)
    by_risk = replace(by_posterior, rule="loss")
    rules = (by_likelihood, by_posterior, by_risk)[: 1 + RULES.index(parameters.rule)]

    section = Section(data, normals)
    for c in range(classes):
        told = tell_density(section, by_likelihood, c, parameters.covariance_type)
        yield Step(told, Line.FIT, grain=RULE * (c == classes - 1))
    given: Sequence[Query | None] = queries.given_queries(data, parameters.query) or [None]
    events, before = decide(normals.log(data.X), priors, losses), None
    for model, line, (decisions,) in zip(rules, (Line.LIKELIHOOD, Line.MAP, Line.RISK), events, strict=False):
        metrics = {"cost": float(losses[data.y, decisions].sum())}
        for query in given:
            yield Step(tell_example(section, before, model, rules, query), line, before)
        yield Step(tell_decision(section, before, model, rules, given[-1], decisions), line, model, metrics, RULE)
        before = model
    return None


def chosen_priors(data: Data, parameters: Parameters) -> Array:
    priors = np.array(parameters.priors if parameters.priors and parameters.rule != "ml" else np.bincount(data.y))
    if len(priors) != len(data.classes) or not priors.any():
        raise InputError(f"The priors need {len(data.classes)} numbers, not all 0: for {listing(data.classes, 5)}.")
    return priors / priors.sum()


def chosen_losses(data: Data, parameters: Parameters) -> Array:
    size = len(data.classes)
    if not parameters.loss or parameters.rule != "loss":
        return 1 - np.eye(size)
    if np.shape(parameters.loss) != (size, size):
        raise InputError(f"The loss needs {size} rows of {size} numbers: for {listing(data.classes, 5)}.")
    return np.array(parameters.loss)


def ellipses(section: Section, fitted: int | None = None, focus: int = -1) -> list[Mark]:
    pairs = enumerate(zip(section.normals.means[:fitted], section.normals.covariances, strict=False))
    marks = [mark for c, pair in pairs for mark in ellipse(c, *pair, "focus" if c == focus else "faint")]
    return marks if fitted else [*marks, *section.marks()]


def tables(model: Decision, rules: Sequence[Decision], query: Query) -> list[Table]:
    return [posterior_table(model, query), *([loss_table(model)] if rules[-1].rule == "loss" else [])]


def centre(normals: Normals, c: int) -> list[float]:
    """The mean, with the digits that matter beside the deviations."""
    return [estimate(mean, each / 100) for mean, each in zip(normals.means[c], normals.deviations[c], strict=True)]


def example(data: Data, rules: Sequence[Decision]) -> Query:
    """A row whose class changes from rule to rule, if there is any; the last change counts most. Else a close call."""
    X = data.X[:2000]
    decided = [model.predict(X) for model in rules]
    changes = sum(index * (decided[index] != decided[index - 1]) for index in range(len(rules)))
    interest = changes - np.abs(rules[-1].probabilities(X).max(axis=1) - 0.7)
    return Query.of_training_row(data, int(interest.argmax()))


@told_later
def tell_density(section: Section, model: Decision, c: int, covariance_type: str) -> Telling:
    data = section.data
    normals, rows = model.normals, np.flatnonzero(data.y == c)
    shape = {
        "full": "with its own covariance matrix",
        "tied": "with the covariance matrix that all classes share",
        "diag": "with its own variances and no correlation",
    }[covariance_type]
    if section.is_whole:
        shape = f"standard deviation {num(normals.deviations[c, 0])}"
    if normals.flat[c]:
        shape = "but flat in some direction, so its variance is raised a little"
    mean = centre(normals, c)
    caption = (
        f"Fit the likelihood p(x | {data.classes[c]}), a Gaussian, to its {count(len(rows), 'point')}: "
        f"mean {num(mean[0]) if section.is_whole else vector(mean)}, {shape}."
    )
    yield caption
    formula = [rf"\mu = {tex_vector(mean)}", rf"\sigma = {tex_vector(normals.deviations[c])}"]
    if len(data.features) > 1 and covariance_type != "diag":
        correlation = normals.covariances[c, 0, 1] / normals.deviations[c, :2].prod()
        formula.append(rf"\rho_{{12}} = {tex(ties.zeroed(correlation, LOG_SCALE))}")
    shown = range(c + 1)[-MOST_COLUMNS:]
    means = [centre(normals, each) for each in shown]
    cells = [
        [f"{feature.name} {symbol}", *(num(own[j]) for own in values)]
        for j, feature in enumerate(data.features[:30])
        for symbol, values in (("μ", means), ("σ", normals.deviations[shown]))
    ]
    chart = Table("Working", ["", *(data.classes[each] for each in shown)], cells)
    question = WhereTo(f"Where will the density of {data.classes[c]} peak?", normals.means[c], rows[:600])
    marks, charts = ellipses(section, c + 1, c), [section.chart(model, c + 1), chart]
    return Story(caption, formula, marks, charts, question=question, working=lambda: [chart])


def worked(model: Decision, x: Array, c: int) -> str:
    """What the rule compares, for one class."""
    density = model.normals.log(x[None])[c, 0]
    if model.rule == "ml":
        return rf"p(x \mid c_{{{c + 1}}}) = {from_log(density, tex)}"
    if model.rule == "map":
        return product_line(c, density, safe_log(model.priors)[c])
    return f"R_{{{c + 1}}} = {model.risk_sum(x, c, 3, tex)} = {tex(model.risks(x[None])[0, c])}"


@told_later
def tell_example(
    section: Section, before: Decision | None, model: Decision, rules: Sequence[Decision], given: Query | None
) -> Telling:
    query = given or example(section.data, rules)
    x = query.x[None]
    opening = {
        "ml": f"Which likelihood is highest at {query.name}?",
        "map": "Now multiply each likelihood by its prior, how common the class is.",
        "loss": "Now weigh each mistake by its loss.",
    }[model.rule]
    if given and model.rule != "ml":
        opening = f"{query.subject}: {opening[0].lower()}{opening[1:]}"
    caption = f"{opening} {model.comparison(x[0])}"
    yield caption
    best, formula = int(model.predict(x)[0]), [worked(model, x[0], c) for c in model.leading(x[0], 3)]
    marks = [*ellipses(section), Rings(query.at, label="this point", role="focus")]
    question = WhichClass(f"{opening} Which class does this point get?", query.at, best)
    charts = [section.chart(model, before=before, x=query.x), *tables(model, rules, query)]
    return Story(
        caption, formula, marks, charts, question=question, omits=["mistakes"], working=lambda: working(model, query)
    )


@told_later
def tell_decision(
    section: Section,
    before: Decision | None,
    model: Decision,
    rules: Sequence[Decision],
    given: Query | None,
    decided: Array,
) -> Telling:
    data = section.data
    wrong, cost = int((decided != data.y).sum()), model.losses[data.y, decided].sum()
    plain = np.array_equal(model.losses, 1 - np.eye(len(data.classes)))
    result = count(wrong, "training mistake") + ("" if plain else f", costing {num(cost)}")
    if before is None:
        caption = (
            f"Maximum likelihood puts the decision boundary where the curves cross, however rare a class is: {result}."
        )
        formula = [r"\hat y = \text{the } c \text{ with largest } p(x \mid c)"]
    else:
        moved = np.flatnonzero(decided != before.predict(data.X))
        changed = count(len(moved), "point changes", "points change")
        if model.rule == "map":
            caption = "MAP weights each curve by its prior, which minimises the expected error. "
            caption += f"{changed} class: now {result}."
            formula = [r"P(c \mid x) \propto p(x \mid c)\,P(c)", f"P(c) = {tex_vector(model.priors)}"]
        else:
            rule = "also weights each curve by its loss" if model.has_regrets else "picks the least expected loss"
            caption = f"Minimum risk {rule}. {changed} class: now {result}."
            formula = [r"R(a \mid x) = \Sigma_c\, L(c, a)\,P(c \mid x)", *threshold(model)]
            if plain:
                caption = "Every mistake costs 1, so minimum risk is just MAP. Raise a loss to move the boundary."
    yield caption
    marks = [*ellipses(section), *([Sketch(before, label="before")] if before else [])]
    query = given or example(data, rules)
    charts = [section.chart(model, decided=model, before=before), *tables(model, rules, query)]
    return Story(
        caption, formula, marks, charts, values=posteriors_on_hover(model, data), working=lambda: working(model, query)
    )


def threshold(model: Decision) -> list[str]:
    if not model.has_regrets:
        return []
    cutoff = model.regrets[0] / model.regrets.sum()
    cutoff = to_within(cutoff, (1 - cutoff) / 10)  # a threshold of 0.99999 is not one of 1
    first, second = operands(cutoff, lambda first, second: first / (first + second), *model.regrets)
    fraction = f"{tex(first)} / ({tex(first)} + {tex(second)}) = {tex(cutoff)}"
    return [r"\text{predict } c_2 \text{ if } P(c_2 \mid x) \text{ is above}", fraction]


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    model = steps[-1].model
    assert isinstance(model, Decision)
    if model.normals.flat.any() or not model.priors.all():
        return None
    if not model.has_regrets and not np.array_equal(model.losses, 1 - np.eye(len(data.classes))):
        return None
    # Between two classes, losses move the boundary exactly as priors do.
    priors = {"priors": (model.weights() / model.weights().sum()).tolist()}
    if parameters.covariance_type == "diag":
        return Twin("sklearn.naive_bayes.GaussianNB", priors)
    if parameters.covariance_type == "tied":
        return Twin("sklearn.discriminant_analysis.LinearDiscriminantAnalysis", priors)
    # Before scikit-learn 1.9, the default solver divides the covariance by n − 1.
    return Twin(
        "sklearn.discriminant_analysis.QuadraticDiscriminantAnalysis", {**priors, "solver": "eigen", "tol": 0.0}
    )


BAYES_DECISION = Algorithm(
    id="bayes-decision",
    title="Bayes decision theory",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=narrate,
    code=(decide, fit_normals),
    pseudocode=pseudocode,
    grains=("step", "rule"),
    opening_grain=RULE,
    main_picture="Densities",
    canvas_optional=True,
    metrics={"cost": "total loss"},
    uses_distances=False,
    twin=twin,
    works=Example(
        blood_tests,
        "Each class is Gaussian, as the model assumes, and the costs are known: "
        "a missed illness costs as much as 8 false alarms.",
        {"loss": ((0, 1), (8, 0))},
        test_share=0,
    ),
    fails=Example(
        "spirals",
        "The classes are spirals, but the model assumes that each is Gaussian. "
        "Wrong densities lead to wrong decisions.",
    ),
)
