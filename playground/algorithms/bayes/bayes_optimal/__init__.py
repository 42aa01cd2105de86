"""The Bayes optimal classifier: all hypotheses vote, so the likeliest, the MAP one, can be outvoted."""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.bayes.bayes_optimal import given_posteriors
from playground.algorithms.bayes.bayes_optimal.drawing import Drawing
from playground.algorithms.bayes.bayes_optimal.model import Vote, predictions
from playground.algorithms.bayes.bayes_optimal.working import update_table, vote_table
from playground.algorithms.bayes.examples import ten_points
from playground.algorithms.shared.queries import unlabelled_parameter, without_queries
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.marks import Mark, Rings
from playground.core.parameters import column, flag, integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import UNLABELLED
from playground.printing.arithmetic import tex_products
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.bayes import bayes_optimal as textbook
from playground.textbook.bayes.hypotheses import draw_hypotheses
from playground.wording import count, num, percent, tex

DOUBLING = 1
LEARNT = {"posteriors": (None,)}


class Line(Pseudocode):
    PRIOR = "give every hypothesis h the same prior"
    UPDATE = "for each point: P(h) × P(y | x, h)"
    VOTE = "vote: add up P(h | D) for each class"


@dataclass(frozen=True)
class Parameters:
    n_hypotheses: int = integer(
        400,
        "Hypotheses",
        3,
        2000,
        limits=(1, 5000),
        log=True,
        when=LEARNT,
        help="Each hypothesis is a linear classifier: "
        "it places a random centre for each class and predicts the nearest.",
    )
    noise: float = number(
        0.2,
        "ε · label noise",
        0,
        0.45,
        limits=(0, 0.49),
        percent=True,
        when=LEARNT,
        help="The probability that a label is wrong. At 0, one mistake rules a hypothesis out.",
    )
    shuffle: bool = flag(True, "Shuffle", when=LEARNT)
    posteriors: str | None = column(
        "Given posteriors",
        off="none",
        help="A column of P(h | D). Each row is then a hypothesis, and its class is what it predicts.",
    )
    work_out_unlabelled: bool = unlabelled_parameter()


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    if parameters.posteriors is not None:
        return (yield from given_posteriors.vote_by_given_posteriors(data, parameters.posteriors))
    data = data if parameters.work_out_unlabelled else without_queries(data)
    k, size, noise = len(data.classes), parameters.n_hypotheses, parameters.noise
    hypotheses = draw_hypotheses(data.X, k, size, rng)
    order = rng.permutation(len(data.y)) if parameters.shuffle else np.arange(len(data.y))
    model = Vote(hypotheses, data.classes, noise, np.zeros(size, np.int16))
    said, y = predictions(hypotheses, data.X[order]), data.y[order]
    errors = (said != y[:, None].astype(said.dtype)).sum(axis=0)
    drawing = Drawing(data, replace(model, mistakes=errors))
    yield Step(tell_prior(drawing, model), Line.PRIOR)

    accuracies = 1 - errors / len(y)
    metrics = {"map_accuracy": float(accuracies[0]), "map_posterior": 1 / size}
    for seen, event in enumerate(textbook.bayes_optimal(said, y, k, noise), 1):
        match event:
            case textbook.Updated(mistakes, posterior):
                before, model = model, Vote(hypotheses, data.classes, noise, mistakes)
                metrics = {"map_accuracy": float(accuracies[model.best]), "map_posterior": float(posterior.max())}
                grain = DOUBLING * (seen.bit_count() == 1)
                yield Step(tell_point(drawing, before, model, order[:seen]), Line.UPDATE, model, metrics, grain)
            case textbook.Refuted():
                yield Step(tell_none_left(drawing, model, order[:seen]), Line.UPDATE, model, metrics, DOUBLING)
                return "no hypothesis fits"
            case textbook.Voted():
                yield Step(tell_vote(drawing, model), Line.VOTE, model, metrics, DOUBLING)
    return None


def picture(drawing: Drawing, model: Vote, seen: Array, caption: str, formula: list[str], *extra: Mark) -> Story:
    """No figures, since they would count the labels that are still to come."""
    labels = np.full(len(drawing.data.y), UNLABELLED)
    labels[seen] = drawing.data.y[seen]
    marks = [*drawing.hypotheses(model, voting=False), *extra, drawing.query_mark()]
    if len(seen) and drawing.names_lines:
        marks = [*drawing.contest(model), *extra]
    story = drawing.story(model, caption, formula, marks, "posterior P(h | D)" if len(seen) else "prior P(h)")
    return replace(story, labels=labels, omits=["mistakes", "figures"])


@told_later
def tell_prior(drawing: Drawing, model: Vote) -> Telling:
    size = len(model.mistakes)
    caption = (
        f"Which class is the query point? Each line is a hypothesis h. Before any label is seen, "
        f"all {size:,} have the same prior, 1/{size}."
    )
    yield caption
    story = picture(drawing, model, np.empty(0, int), caption, [f"P(h) = 1 / {size} = {tex(1 / size)}"])
    return replace(story, offer=given_posteriors.offer_to_use_posteriors(drawing.data))


@told_later
def tell_point(drawing: Drawing, before: Vote, model: Vote, seen: Array) -> Telling:
    data = drawing.data
    i, best = int(seen[-1]), model.best
    right, wrong = likelihoods = textbook.label_likelihoods(len(model.classes), model.noise)
    agrees = model.mistakes == before.mistakes
    mass, level = before.posterior[agrees].sum(), int((model.mistakes == model.mistakes[best]).sum()) - 1
    lead = f"{'still' if best == before.best and len(seen) > 1 else 'now'} leads"
    lead = f"ties with {count(level, 'other')} for the lead" if level else lead
    caption = (
        f"The new point is {data.classes[data.y[i]]}. Bayes' rule multiplies the hypotheses that "
        f"predicted so by {num(right)} and the rest by {num(wrong)}, then normalises. h{best + 1} {lead}."
    )
    yield caption
    masses, posterior = np.array([mass, before.posterior[~agrees].sum()]), model.posterior[best]
    prior, likelihood, evidence = operands(
        posterior,
        lambda prior, likelihood, evidence: prior * likelihood / evidence,
        before.posterior[best],
        right if agrees[best] else wrong,
        masses @ likelihoods,
    )
    formula = [
        f"P(y) = {tex_products(masses, likelihoods, evidence)}",
        rf"P(h_{{{best + 1}}}) = {tex(prior)} \cdot {tex(likelihood)}\ /\ {tex(evidence)}",
        f"= {tex(posterior)}",
    ]
    story = picture(drawing, model, seen, caption, formula, Rings([i], label="new point", role="focus"))
    answer = int(model.predict(drawing.query[None])[0])
    return replace(
        story,
        question=WhichClass("With the next label, how does the vote go?", drawing.query, answer),
        working=lambda: [update_table(before, model, data.X[i]), vote_table(model, drawing.query)],
    )


@told_later
def tell_none_left(drawing: Drawing, model: Vote, seen: Array) -> Telling:
    caption = (
        "The new point contradicts every hypothesis that was left, and with ε = 0 "
        "none survives. Raise ε to allow for wrong labels."
    )
    yield caption
    ring = Rings(seen[-1:], label="new point", role="alert")
    return picture(drawing, model, seen, caption, [r"P(y \mid x, h) = 0 \text{ for all } h"], ring)


@told_later
def tell_vote(drawing: Drawing, model: Vote) -> Telling:
    names, query, mass = model.classes, drawing.query[None], model.posterior.max()
    voted, alone = int(model.predict(query)[0]), int(model.map.predict(query)[0])
    share = model.probabilities(query)[0, voted]
    if voted != alone:
        verdict = f"The Bayes optimal vote overrules it: {percent(share)} for {names[voted]}."
    elif model.settled:
        verdict = "With over half it cannot be outvoted."
    else:
        verdict = f"The Bayes optimal vote agrees, with {percent(share)}."
    caption = (
        f"The MAP hypothesis, h{model.best + 1}, has {percent(mass)} of the posterior and says {names[alone]} "
        f"at the query point. {verdict}"
    )
    yield caption
    formula = [r"\text{vote}(c) = \Sigma_{h(x) = c}\, P(h \mid D)", rf"P(h_{{{model.best + 1}}} \mid D) = {tex(mass)}"]
    return drawing.story(model, caption, formula, drawing.contest(model), "posterior P(h | D)")


BAYES_OPTIMAL = Algorithm(
    id="bayes-optimal",
    title="Bayes optimal classifier",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.bayes_optimal, draw_hypotheses, textbook.running_vote),
    pseudocode=lambda parameters: (Line if parameters.posteriors is None else given_posteriors.Line).texts(),
    given_column="posteriors",
    column_kinds=("numeric",),
    grains=("point", "doubling"),
    grain_labels={"doubling": "1, 2, 4… points"},
    metrics={"map_accuracy": "MAP accuracy", "map_posterior": "MAP posterior"},
    uses_distances=False,
    row_limit=5_000,
    works=Example(
        ten_points,
        "With few points, several hypotheses stay probable. "
        "Their weighted vote beats the single most probable (MAP) hypothesis.",
        {"n_hypotheses": 3, "noise": 0.4},
        test_share=0,
        seed=13485,
    ),
    fails=Example(
        "circles",
        "One class surrounds the other, but every hypothesis is a straight line. "
        "No hypothesis is close to the truth, so the vote is poor.",
    ),
)
