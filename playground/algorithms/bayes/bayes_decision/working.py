"""The tables that a student would write to decide about one point."""

from playground.algorithms.bayes.bayes_decision.model import Decision
from playground.algorithms.bayes.products import from_log
from playground.algorithms.shared.queries import Query
from playground.core.charts import Table
from playground.textbook.arrays import Array
from playground.wording import num

MOST_COLUMNS, MOST_DECISIONS = 4, 8


def loss_table(model: Decision) -> Table:
    shown = range(len(model.classes))[:MOST_COLUMNS]
    rows = [[f"is {name}", *(num(model.losses[c, a]) for a in shown)] for c, name in enumerate(model.classes)]
    return Table("Loss", ["", *(f"predict {model.classes[a]}" for a in shown)], rows)


def posterior_table(model: Decision, query: Query) -> Table:
    x, shown = query.x[None], model.leading(query.x, MOST_COLUMNS)
    rows = [["p(x | c)", *map(from_log, model.normals.log(x)[shown, 0])]]
    if model.rule != "ml":
        rows += [["P(c)", *map(num, model.priors[shown])], ["P(c | x)", *map(num, model.probabilities(x)[0, shown])]]
    if model.rule == "loss":
        rows.append(["risk", *map(num, model.risks(x)[0, shown])])
    return Table("Working", [query.name, *(model.classes[c] for c in shown)], rows, [len(rows) - 1])


def risk_table(model: Decision, x: Array) -> Table:
    shown, risks = model.leading(x, MOST_DECISIONS), model.risks(x[None])[0]
    rows = [[model.classes[a], model.risk_sum(x, a, most=5), num(risks[a])] for a in shown]
    best = shown.index(model.predict(x[None])[0])
    return Table("Expected losses", ["predict", "Σ loss × posterior", "risk"], rows, [best])


def working(model: Decision, query: Query) -> list[Table]:
    risks = [loss_table(model), risk_table(model, query.x)] if model.rule == "loss" else []
    return [posterior_table(model, query), *risks]
