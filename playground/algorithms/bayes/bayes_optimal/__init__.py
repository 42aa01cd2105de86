"""The Bayes optimal classifier: all hypotheses vote, so the likeliest, the MAP one, can be outvoted."""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.bayes.bayes_optimal.model import Vote, predictions
from playground.algorithms.bayes.examples import ten_points
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Bars
from playground.core.marks import Labels, Mark, Rings, Sketch
from playground.core.parameters import flag, integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import UNLABELLED
from playground.printing.arithmetic import tex_products
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.bayes.bayes_optimal import Refuted, Updated, Voted, bayes_optimal, label_likelihoods
from playground.textbook.bayes.hypotheses import draw_hypotheses
from playground.wording import count, num, percent, tex

DOUBLING = 1
MOST_LINES = 10
MOST_BARS = 8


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
        help="Each is a linear classifier: it places a centre for each class at random, and predicts the nearest.",
    )
    noise: float = number(
        0.2,
        "ε · label noise",
        0,
        0.45,
        limits=(0, 0.49),
        percent=True,
        help="The probability that a label is wrong. At 0, one mistake rules a hypothesis out.",
    )
    shuffle: bool = flag(True, "Shuffle")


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


def names(data: Data, model: Vote, shown: list[int]) -> list[Mark]:
    """On the lines of a few hypotheses, where each is one straight line in a plane."""
    if len(model.mistakes) > MOST_BARS or model.hypotheses.slopes.shape[::2] != (2, 2):
        return []
    origin, slopes, biases = model.hypotheses
    normals, offsets = (slopes[1] - slopes[0])[shown], (biases[1] - biases[0])[shown]
    lengths = np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-300)
    feet, along = origin - offsets[:, None] * normals / lengths**2, normals[:, ::-1] * [1, -1] / lengths
    low, high = data.X.min(axis=0), data.X.max(axis=0)
    places = feet[:, None] + np.linspace(-1, 1, 101)[:, None] * np.linalg.norm(high - low) * along[:, None]
    inside = ((low <= places) & (places <= high)).all(axis=2)
    ends = places[np.arange(len(shown)), np.where(inside.any(axis=1), inside.argmax(axis=1), 50)]
    return [Labels(ends, [f"h{h + 1}" for h in shown])]


def posterior_charts(data: Data, model: Vote, row: int | None) -> list[Bars]:
    """The most probable hypotheses, coloured by what they predict at one training row, and their vote there."""
    shown = np.sort(np.argsort(model.mistakes, kind="stable")[:MOST_BARS])
    measure = "posterior P(h | D)" + f", top {MOST_BARS}" * (len(shown) < len(model.mistakes))
    lines = [Sketch(model.hypothesis(h), False, role="focus") for h in shown]
    bars = Bars("Posterior", [f"h{h + 1}" for h in shown], model.posterior[shown], measure, regions=lines)
    if row is None:
        return [bars]
    said, votes = model.hypotheses.predict(data.X[[row]])[0, shown], model.probabilities(data.X[[row]])[0]
    labels = [f"h{h + 1}: {data.classes[c]}" for h, c in zip(shown, said, strict=True)]
    classes = np.sort(np.argsort(-votes, kind="stable")[:MOST_BARS]).tolist()
    return [
        replace(bars, labels=labels, groups=said.tolist(), focus=np.flatnonzero(shown == model.best).tolist()),
        Bars("Vote", [data.classes[c] for c in classes], votes[classes], "weighted vote at the ring", groups=classes),
    ]


def picture(
    data: Data, model: Vote, seen: Array, caption: str, formula: list[str], row: int | None = None, *extra: Mark
) -> Story:
    posterior, ranked = model.posterior, np.argsort(model.mistakes, kind="stable")
    rivals = [h for h in ranked[1:MOST_LINES] if posterior[h] >= 0.1 * posterior.max()]
    marks: list[Mark] = [Sketch(model.hypothesis(h), False, label="hypothesis", role="faint") for h in rivals]
    marks += [Sketch(model.map, label="MAP", role="focus"), *names(data, model, [model.best, *rivals]), *extra]
    labels = np.full(len(data.y), UNLABELLED)
    labels[seen] = data.y[seen]
    return Story(caption, formula, marks, posterior_charts(data, model, row), labels=labels, omits=["mistakes"])


@told_later
def tell_prior(data: Data, model: Vote) -> Telling:
    size = len(model.mistakes)
    caption = (
        f"Each line is a hypothesis h about the decision boundary. Before any label is seen, "
        f"all {size:,} have the same prior, 1/{size}."
    )
    yield caption
    story = picture(data, model, np.empty(0, int), caption, [f"P(h) = 1 / {size} = {tex(1 / size)}"])
    some = range(min(size, 2 * MOST_LINES))
    lines = [Sketch(model.hypothesis(h), False, label="hypothesis", role="faint") for h in some]
    return replace(story, marks=[*lines, *names(data, model, list(some))])


@told_later
def tell_point(data: Data, before: Vote, model: Vote, seen: Array) -> Telling:
    i, best = int(seen[-1]), model.best
    right, wrong = likelihoods = label_likelihoods(len(model.classes), model.noise)
    agrees = model.mistakes == before.mistakes
    mass, level = before.posterior[agrees].sum(), int((model.mistakes == model.mistakes[best]).sum()) - 1
    lead = f"{'still' if best == before.best and len(seen) > 1 else 'now'} leads"
    lead = f"ties with {count(level, 'other')} for the lead" if level else lead
    caption = (
        f"{data.name(i).capitalize()} is {data.classes[data.y[i]]}. Bayes' rule multiplies the hypotheses that "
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
    story = picture(data, model, seen, caption, formula, i, Rings([i], label="new point", role="focus"))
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
    return picture(data, model, seen, caption, [r"P(y \mid x, h) = 0 \text{ for all } h"], int(seen[-1]), ring)


@told_later
def tell_vote(data: Data, model: Vote, voted: Array) -> Telling:
    alone, mass = model.map.predict(data.X), model.posterior.max()
    differ = np.flatnonzero(voted != alone)
    if len(differ):
        verdict = f"The weighted vote of all the hypotheses overrules it on {count(len(differ), 'training point')}."
    elif model.settled:
        verdict = "With over half it cannot be outvoted, so MAP and the Bayes optimal vote agree."
    else:
        verdict = "The weighted vote of all the hypotheses agrees with it on every training point."
    caption = f"The MAP hypothesis, h{model.best + 1}, has {percent(mass)} of the posterior. {verdict}"
    yield caption
    formula = [r"\text{vote}(c) = \Sigma_{h(x) = c}\, P(h \mid D)", rf"P(h_{{{model.best + 1}}} \mid D) = {tex(mass)}"]
    row = int(differ[0] if len(differ) else model.probabilities(data.X[:500]).max(axis=1).argmin())
    ring = Rings([row], label="MAP outvoted" if len(differ) else "closest vote", role="focus")
    return replace(picture(data, model, np.arange(len(data.y)), caption, formula, row, ring), omits=())


BAYES_OPTIMAL = Algorithm(
    id="bayes-optimal",
    title="Bayes optimal classifier",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=narrate,
    code=(bayes_optimal, draw_hypotheses),
    pseudocode=Line.texts(),
    grains=("point", "doubling"),
    grain_labels={"doubling": "1, 2, 4… points"},
    metrics={"map_accuracy": "MAP accuracy", "map_posterior": "MAP posterior"},
    uses_distances=False,
    row_limit=5_000,
    works=Example(
        ten_points,
        "Few points, so that several hypotheses stay probable. Their weighted vote beats the MAP one alone.",
        {"n_hypotheses": 7, "noise": 0.3},
        test_share=0,
        seed=182,
    ),
    fails=Example(
        "circles", "No hypothesis is near the truth. It is optimal only for its set, and grows sure of a bad line."
    ),
)
