"""The Bayes optimal classifier: all hypotheses vote, so the likeliest, the MAP one, can be outvoted."""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.bayes.bayes_optimal.model import Vote, predictions
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Table
from playground.core.marks import Mark, Rings, Sketch
from playground.core.parameters import flag, integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhichClass
from playground.core.step import NO_GROUP, Step, Steps, Story, Telling, told_later
from playground.printing.arithmetic import tex_products
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.bayes.bayes_optimal import Refuted, Updated, Voted, bayes_optimal, label_likelihoods
from playground.textbook.bayes.hypotheses import draw_hypotheses
from playground.wording import count, num, percent, tex

DOUBLING = 1
MOST_LINES = 10
TABLE_ROWS = 16


class Line(Pseudocode):
    PRIOR = "give every hypothesis h the same P(h)"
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
        help="Each puts one centre a class at random, blind to the labels, and says the nearest: a straight border.",
    )
    noise: float = number(
        0.2,
        "ε · wrong labels",
        0,
        0.45,
        limits=(0, 0.49),
        percent=True,
        help="The chance that a label is wrong. At 0, one mistake rules a hypothesis out.",
    )
    shuffle: bool = flag(True, "Points in random order")


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    k, size, noise = len(data.classes), parameters.n_hypotheses, parameters.noise
    hypotheses = draw_hypotheses(data.X, k, size, rng)
    order = rng.permutation(len(data.y)) if parameters.shuffle else np.arange(len(data.y))
    model = Vote(hypotheses, data.classes, noise, np.zeros(size, np.int16))
    yield Step(tell_prior(data, model), Line.PRIOR)

    said, y = predictions(hypotheses, data.X[order]), data.y[order]
    accuracies = 1 - (said != y[:, None].astype(said.dtype)).mean(axis=0)
    metrics = {"map_accuracy": float(accuracies[0]), "map_posterior": 1 / size}
    for seen, event in enumerate(bayes_optimal(said, y, k, noise), 1):
        match event:
            case Updated(mistakes, posterior):
                before, model = model, Vote(hypotheses, data.classes, noise, mistakes)
                metrics = {"map_accuracy": float(accuracies[model.best]), "map_posterior": float(posterior.max())}
                grain = DOUBLING * (seen.bit_count() == 1)
                yield Step(tell_point(data, before, model, order[:seen]), Line.UPDATE, model, metrics, grain)
            case Refuted():
                yield Step(tell_none_left(data, model, order[:seen]), Line.UPDATE, model, metrics, DOUBLING)
                return "no hypothesis fits"
            case Voted(votes):
                decisions = votes.argmax(axis=1)[order.argsort()]
                yield Step(tell_vote(data, model, decisions), Line.VOTE, model, metrics, DOUBLING)
    return None


def picture(data: Data, model: Vote, seen: Array, caption: str, formula: list[str], *extra: Mark) -> Story:
    posterior, ranked = model.posterior, np.argsort(model.mistakes, kind="stable")
    rivals = [h for h in ranked[1:MOST_LINES] if posterior[h] >= 0.01 * posterior.max()]
    marks: list[Mark] = [Sketch(model.hypothesis(h), False, label="likely h", role="faint") for h in rivals]
    marks.append(Sketch(model.map, label="MAP h", role="focus"))
    rows = [[f"h{h + 1}", str(model.mistakes[h]), num(posterior[h])] for h in ranked[:TABLE_ROWS]]
    if len(ranked) > TABLE_ROWS:
        rows.append([f"{len(ranked) - TABLE_ROWS:,} others", "", num(posterior[ranked[TABLE_ROWS:]].sum())])
    chart = Table("Posterior", ["hypothesis", "mistakes", "P(h | D)"], rows, [0])
    groups = np.full(len(data.y), NO_GROUP)
    groups[seen] = data.y[seen]
    waiting = len(seen) < len(data.y)
    return Story(caption, formula, [*marks, *extra], [chart], groups if waiting else None, group_name="arrived")


@told_later
def tell_prior(data: Data, model: Vote) -> Telling:
    size = len(model.mistakes)
    caption = (
        f"A hypothesis h is a guess at straight borders between the classes. Draw {size:,} at random. "
        f"No label has arrived yet, so each has probability 1/{size}."
    )
    yield caption
    story = picture(data, model, np.empty(0, int), caption, [f"P(h) = 1 / {size} = {tex(1 / size)}"])
    some = range(min(size, 2 * MOST_LINES))
    return replace(story, marks=[Sketch(model.hypothesis(h), False, label="some h", role="faint") for h in some])


@told_later
def tell_point(data: Data, before: Vote, model: Vote, seen: Array) -> Telling:
    i, best = int(seen[-1]), model.best
    right, wrong = likelihoods = label_likelihoods(len(model.classes), model.noise)
    agrees = model.mistakes == before.mistakes
    mass, level = before.posterior[agrees].sum(), int((model.mistakes == model.mistakes[best]).sum()) - 1
    lead = f"{'still' if best == before.best and len(seen) > 1 else 'now'} leads"
    lead = f"ties with {count(level, 'other')} for the lead" if level else lead
    caption = (
        f"{data.name(i).capitalize()} is {data.classes[data.y[i]]}. The hypotheses that said so hold "
        f"{percent(round(mass, 12))} of the weight: multiply them by {num(right)}, the rest by {num(wrong)}, "
        f"and rescale. h{best + 1} {lead}."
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
    story = picture(data, model, seen, caption, formula, Rings([i], label="new point", role="focus"))
    answer = int(model.predict(data.X[[i]])[0])
    return replace(story, question=WhichClass("Once this point has arrived, how does the vote go there?", [i], answer))


@told_later
def tell_none_left(data: Data, model: Vote, seen: Array) -> Telling:
    caption = (
        f"{data.name(int(seen[-1])).capitalize()} contradicts every hypothesis that was left, and with ε = 0 "
        "none survives. Raise ε to allow for wrong labels."
    )
    yield caption
    ring = Rings(seen[-1:], label="new point", role="alert")
    return picture(data, model, seen, caption, [r"P(y \mid x, h) = 0 \text{ for all } h"], ring)


@told_later
def tell_vote(data: Data, model: Vote, voted: Array) -> Telling:
    alone, mass = model.map.predict(data.X), model.posterior.max()
    differ = np.flatnonzero(voted != alone)
    if len(differ):
        verdict = f"The others outvote it on {count(len(differ), 'training point')}."
    elif model.settled:
        verdict = "With over half it cannot be outvoted: enough data makes MAP and the vote agree."
    else:
        verdict = "The others could outvote it, but do so on no training point."
    caption = (
        f"All points are in. The likeliest hypothesis (MAP), h{model.best + 1}, has {percent(mass)} of the weight. "
    )
    caption += verdict
    yield caption
    formula = [r"\text{vote}(c) = \Sigma_{h(x) = c}\, P(h \mid D)", rf"P(h_{{{model.best + 1}}} \mid D) = {tex(mass)}"]
    return picture(
        data, model, np.arange(len(data.y)), caption, formula, Rings(differ, label="MAP outvoted", role="alert")
    )


BAYES_OPTIMAL = Algorithm(
    id="bayes-optimal",
    title="Bayes optimal vote",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=narrate,
    code=(bayes_optimal, draw_hypotheses),
    pseudocode=Line.texts(),
    grains=("point", "doubling"),
    metrics={"map_accuracy": "MAP accuracy", "map_posterior": "MAP weight"},
    uses_distances=False,
    row_limit=5_000,
    works=Example(
        "separable", "Some of its hypotheses fit. While many do, their vote runs down the middle of the gap."
    ),
    fails=Example(
        "circles", "No hypothesis is near the truth. It is optimal only for its set, and grows sure of a bad line."
    ),
)
