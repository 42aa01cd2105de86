"""The Bayes optimal classifier: never pick one hypothesis. Let them all vote, each by its posterior.

    P(h | D) ∝ P(h) · (1 − ε)^right · (ε / (classes − 1))^wrong
    vote for c = Σ P(h | D), over the hypotheses that say c

ε is the chance that a label is wrong. The single likeliest hypothesis, the MAP one, can be outvoted.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.bayes.hypotheses import Hypotheses, Hypothesis
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Table
from playground.core.marks import Mark, Rings, Sketch
from playground.core.models import Grid, Partition
from playground.core.parameters import flag, integer, number
from playground.core.questions import WhichClass
from playground.core.step import NO_GROUP, Step, Steps, Story, Telling, told_later
from playground.printing.arithmetic import tex_products
from playground.printing.rounding import apart, operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.ties import SUMMED
from playground.wording import count, listing, num, percent, tex

DOUBLING = 1
NEGLIGIBLE = 1e-7  # of the largest posterior: such a hypothesis is left out of the vote
MOST_LINES = 10
TABLE_ROWS = 16
PSEUDOCODE = (
    "give every hypothesis h the same P(h)",
    "for each point: P(h) × P(y | x, h)",
    "vote: add up P(h | D) for each class",
)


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


@dataclass(frozen=True, eq=False)
class Vote(Partition):
    hypotheses: Hypotheses
    classes: tuple[str, ...]
    noise: float
    mistakes: Array  # of each hypothesis, on the points so far

    @cached_property
    def settled(self) -> bool:
        """A hypothesis with over half the weight cannot be outvoted, so the regions are exactly its own."""
        return bool(ties.below(0.5, self.posterior.max(), SUMMED))

    @property
    def affine(self) -> bool:
        return self.settled

    @property
    def sure_at(self) -> float | None:
        return None if self.settled else 1.0

    @property
    def chances(self) -> tuple[float, float]:
        """P(y | x, h) where h is right, and where it is wrong."""
        return 1 - self.noise, self.noise / (len(self.classes) - 1)

    @property
    def posterior(self) -> Array:
        right, wrong = self.chances
        relative = (wrong / right) ** (self.mistakes - self.mistakes.min())
        return relative / relative.sum()

    @property
    def best(self) -> int:
        """The MAP hypothesis."""
        return int(self.mistakes.argmin())

    @cached_property
    def map(self) -> Hypothesis:
        return self.hypotheses.one(self.best)

    def voters(self) -> tuple[Hypotheses, Array]:
        posterior = self.posterior
        counted = np.flatnonzero(posterior > NEGLIGIBLE * posterior.max())
        return self.hypotheses.some(counted), posterior[counted] / posterior[counted].sum()

    def probabilities(self, X: Array) -> Array:
        voters, weights = self.voters()
        return ties.levelled(voters.votes(X, weights), SUMMED)

    def scores(self, X: Array) -> Array:
        return self.map.scores(X) if self.settled else self.probabilities(X)

    def grid_scores(self, grid: Grid) -> Array:
        if self.settled:
            return self.map.grid_scores(grid)
        voters, weights = self.voters()
        return ties.settled(voters.grid_votes(grid, weights), SUMMED)

    def explain(self, x: Array) -> Story:
        votes, alone = self.probabilities(x[None])[0], self.map.predict(x[None])[0]
        leading = np.argsort(-votes, kind="stable")[:3]
        shown = [*apart(*votes[leading[:2]]), *votes[leading[2:]]]
        tally = listing(f"{self.classes[c]} {num(vote)}" for c, vote in zip(leading, shown, strict=True))
        caption = (
            f"Posteriors added up by what each hypothesis says here: {tally}. So the class is "
            f"{self.classes[leading[0]]}. The MAP hypothesis, with {num(self.posterior.max())}, "
        )
        return Story(caption + ("agrees." if alone == leading[0] else f"says {self.classes[alone]} and is outvoted."))


def bayes_optimal(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    hypotheses = Hypotheses.draw(data, parameters.n_hypotheses, rng)
    order = rng.permutation(len(data.y)) if parameters.shuffle else np.arange(len(data.y))
    model = Vote(hypotheses, data.classes, parameters.noise, np.zeros(parameters.n_hypotheses, np.int16))
    yield Step(tell_prior(data, model), 1)

    wrong = hypotheses.say(data.X) != data.y[:, None]
    accuracies = 1 - wrong.mean(axis=0)
    for seen, i in enumerate(order.tolist(), 1):
        before, model = model, replace(model, mistakes=model.mistakes + wrong[i])
        if not parameters.noise and model.mistakes.all():
            yield Step(tell_none_left(data, before, order[:seen]), 2, before, figures(before, accuracies), DOUBLING)
            return "no hypothesis fits"
        grain = DOUBLING * (seen.bit_count() == 1)
        yield Step(tell_point(data, before, model, order[:seen]), 2, model, figures(model, accuracies), grain)
    yield Step(tell_vote(data, model), 3, model, figures(model, accuracies), DOUBLING)
    return None


def figures(model: Vote, accuracies: Array) -> dict[str, float]:
    return {"map_accuracy": float(accuracies[model.best]), "map_posterior": float(model.posterior.max())}


# What each step says and shows


def picture(data: Data, model: Vote, seen: Array, caption: str, formula: list[str], *extra: Mark) -> Story:
    posterior, ranked = model.posterior, np.argsort(model.mistakes, kind="stable")
    rivals = [h for h in ranked[1:MOST_LINES] if posterior[h] >= 0.01 * posterior.max()]
    marks: list[Mark] = [Sketch(model.hypotheses.one(h), False, label="likely h", role="faint") for h in rivals]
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
    return replace(story, marks=[Sketch(model.hypotheses.one(h), False, label="some h", role="faint") for h in some])


@told_later
def tell_point(data: Data, before: Vote, model: Vote, seen: Array) -> Telling:
    i, (right, wrong), best = int(seen[-1]), model.chances, model.best
    agrees = model.mistakes == before.mistakes
    share, level = before.posterior[agrees].sum(), int((model.mistakes == model.mistakes[best]).sum()) - 1
    lead = f"{'still' if best == before.best and len(seen) > 1 else 'now'} leads"
    lead = f"ties with {count(level, 'other')} for the lead" if level else lead
    caption = (
        f"{data.name(i).capitalize()} is {data.classes[data.y[i]]}. The hypotheses that said so hold "
        f"{percent(round(share, 12))} of the weight: multiply them by {num(right)}, the rest by {num(wrong)}, "
        f"and rescale. h{best + 1} {lead}."
    )
    yield caption
    shares, posterior = np.array([share, before.posterior[~agrees].sum()]), model.posterior[best]
    prior, chance, evidence = operands(
        posterior,
        lambda prior, chance, evidence: prior * chance / evidence,
        before.posterior[best],
        right if agrees[best] else wrong,
        shares @ model.chances,
    )
    formula = [
        f"P(y) = {tex_products(shares, model.chances, evidence)}",
        rf"P(h_{{{best + 1}}}) = {tex(prior)} \cdot {tex(chance)}\ /\ {tex(evidence)}",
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
def tell_vote(data: Data, model: Vote) -> Telling:
    voted, alone, share = model.predict(data.X), model.map.predict(data.X), model.posterior.max()
    differ = np.flatnonzero(voted != alone)
    if len(differ):
        verdict = f"The others outvote it on {count(len(differ), 'training point')}."
    elif model.settled:
        verdict = "With over half it cannot be outvoted: enough data makes MAP and the vote agree."
    else:
        verdict = "The others could outvote it, but do so on no training point."
    caption = (
        f"All points are in. The likeliest hypothesis (MAP), h{model.best + 1}, has {percent(share)} of the weight. "
    )
    caption += verdict
    yield caption
    formula = [r"\text{vote}(c) = \Sigma_{h(x) = c}\, P(h \mid D)", rf"P(h_{{{model.best + 1}}} \mid D) = {tex(share)}"]
    return picture(
        data, model, np.arange(len(data.y)), caption, formula, Rings(differ, label="MAP outvoted", role="alert")
    )


BAYES_OPTIMAL = Algorithm(
    id="bayes-optimal",
    title="Bayes optimal vote",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=bayes_optimal,
    pseudocode=PSEUDOCODE,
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
