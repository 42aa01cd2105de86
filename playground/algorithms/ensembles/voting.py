"""Voting: a hard vote counts the classes that the members pick, and a soft vote averages their probabilities."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.algorithms.ensembles import heterogeneous
from playground.algorithms.ensembles.committee import FAMILY, edges_of, tally_text, winner_text
from playground.algorithms.ensembles.examples import different_mistakes
from playground.algorithms.ensembles.heterogeneous import Cached, boundaries, mistakes, result_gallery
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Bars, Chart, Table
from playground.core.charts.ensembles import Combination
from playground.core.charts.gallery import Panel
from playground.core.marks import Labels, Rings
from playground.core.models import Grid, Partition, winners
from playground.core.parameters import choice, integer, learners, numbers
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.errors import InputError
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.ensembles.voting import Trained, Weighed, hard_vote, soft_vote, train_and_weigh, train_members
from playground.wording import count, listing, num, shortened, tex, tex_vector

STAGE = 1
WORKED_VOTES = 5


@dataclass(frozen=True)
class Parameters:
    estimators: tuple[Mapping[str, Any], ...] = learners(heterogeneous.DEFAULT_MEMBERS, "Estimators")
    voting: str = choice("hard", "Voting", {"hard": "hard (classes)", "soft": "soft (probabilities)"})
    weighting: str = choice(
        "typed",
        "Weights",
        {"typed": "equal, or as typed", "accuracy": "by accuracy"},
        help="A member's accuracy is measured on held-out folds of the training rows.",
    )
    weights: tuple[float, ...] = numbers(
        "Each member's weight",
        limits=(0, 1000),
        when={"weighting": ("typed",)},
        help="One weight for each member, such as 2, 1, 1. If empty, all are equal.",
    )
    cv: int = integer(3, "Folds", 2, 10, when={"weighting": ("accuracy",)})


class Line(Pseudocode):
    TRAIN = "train each member on all the rows"
    WEIGH = "give each a weight w, by default 1"
    VOTE = "at x, add w to each member's class"
    PREDICT = "predict the class with the most"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    measured = {Line.WEIGH: "w = its held-out accuracy"} if parameters.weighting == "accuracy" else {}
    soft = {Line.VOTE: "at x, sum w · P(class) over members"} if parameters.voting == "soft" else {}
    return Line.texts(measured | soft)


@dataclass(frozen=True, eq=False)
class Vote(Partition):
    """Its scores are each class's fraction of the vote."""

    members: Sequence[Cached]
    names: Sequence[str]
    weights: Array
    classes: tuple[str, ...]
    hard: bool
    sure_at = 1.0

    def ballots(self, X: Array) -> Array:
        """What each member gives each class, shape (members, rows, classes)."""
        if self.hard:
            return np.array([np.eye(len(self.classes))[member.predict(X)] for member in self.members])
        return np.array([member.probabilities(X) for member in self.members])

    def votes(self, X: Array) -> Array:
        return hard_vote([member.predict(X) for member in self.members], self.weights, len(self.classes))

    def scores(self, X: Array) -> Array:
        if self.hard:
            return self.votes(X) / self.weights.sum()
        return soft_vote([member.probabilities(X) for member in self.members], self.weights)

    probabilities = scores

    def grid_scores(self, grid: Grid) -> Array:
        if not self.hard:
            return heterogeneous.combined_on(grid, self.members, lambda _, ballots: soft_vote(ballots, self.weights))
        picks = [member.grid_classes(grid) for member in self.members]
        return hard_vote(picks, self.weights, len(self.classes)).reshape(*grid.shape, -1) / self.weights.sum()

    def edges(self, feature: int) -> Array | None:
        return edges_of(self.members, feature)

    def result(self, x: Array) -> str:
        if self.hard:
            votes = self.votes(x[None])[0]
            return f"The votes are {tally_text(votes, self.classes)}. {winner_text(votes, self.classes)}"
        mean = self.scores(x[None])[0]
        tally = tally_text(mean * (mean >= 0.005), self.classes, as_percents=True)
        return f"The mean probabilities are {tally}. {winner_text(mean, self.classes)}"

    def explain(self, x: Array) -> Story:
        picks = [self.classes[each] for each in winners(self.ballots(x[None])[:, 0])]
        opinions = listing((f"{name} predicts {pick}" for name, pick in zip(self.names, picks, strict=True)), most=4)
        marks = [*boundaries(self.members), Labels(x, [listing(picks, most=4)], role="focus")]
        return Story(f"{opinions}. {self.result(x)}", marks=marks)


@dataclass(frozen=True, eq=False)
class Voters:
    """What every step's charts need. `rule` names how the votes are combined."""

    data: Data
    names: Sequence[str]
    rule: str

    def charts(
        self,
        models: Sequence[Partition],
        weights: Iterable[float] = (),
        focus: int | None = None,
        vote: Vote | None = None,
    ) -> tuple[Combination, Chart]:
        diagram, known = heterogeneous.combination(self.data, self.names, models, self.rule, vote, focus), list(weights)
        labels = [f"w = {num(weight)}" for weight in known] if set(known) != {1} else []
        errors = heterogeneous.errors_chart(self.data, [*self.names, self.rule], [*models, vote] if vote else models)
        return replace(diagram, weights=known, weight_labels=labels), errors


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    members = heterogeneous.checked_members(parameters.estimators, data)
    names, fits = heterogeneous.names_of(members), heterogeneous.row_learners(members, data, rng)
    events: Iterator[Trained | Weighed]
    if parameters.weighting == "accuracy":
        weights = np.empty(0)
        events = train_and_weigh(data.X, data.y, fits, heterogeneous.deal_folds(data, parameters.cv, rng))
    else:
        weights = typed_weights(parameters)
        events = train_members(data.X, fits)
    voters = Voters(data, names, "majority vote" if parameters.voting == "hard" else "mean probability")
    yield Step(tell_start(voters), Line.TRAIN, grain=STAGE)

    models: tuple[Cached, ...] = ()
    for event in events:
        match event:
            case Trained(member):
                models += (member,)
                yield Step(tell_member(voters, models), Line.TRAIN, member, grain=STAGE)
            case Weighed(weight, wrong):
                weights = np.append(weights, weight)
                yield Step(tell_weight(voters, models, weights, wrong), Line.WEIGH, member)
    if not weights.any():  # every member was always wrong, so none deserves more than another
        weights = np.ones(len(members))
    vote = Vote(models, names, weights, data.classes, parameters.voting == "hard")

    picks = np.array([model.predict(data.X) for model in models])
    disputed = np.flatnonzero((picks != picks[0]).any(axis=0))
    yield Step(tell_disputes(voters, vote, disputed), Line.VOTE, grain=STAGE)
    # One point for each way of disagreeing.
    for row in disputed[np.unique(picks[:, disputed], axis=1, return_index=True)[1][:WORKED_VOTES]].tolist():
        yield Step(tell_ballot(voters, vote, row), Line.VOTE)
    yield Step(tell_end(voters, vote), Line.PREDICT, vote, grain=STAGE)
    return "votes counted"


def typed_weights(parameters: Parameters) -> Array:
    members = len(parameters.estimators)
    weights = np.array(parameters.weights or np.ones(members))
    if len(weights) != members:
        raise InputError(f"Type {count(members, 'weight')}, one for each member, or none for an equal vote.")
    if weights.max() < 0.001:
        raise InputError("At least one member needs a weight of 0.001 or more.")
    return weights


# What each step says and shows


@told_later
def tell_start(voters: Voters) -> Telling:
    data, names = voters.data, voters.names
    caption = f"{count(len(names), 'member')} will learn from the same {len(data.X)} rows: {listing(names, most=4)}."
    yield caption
    return Story(caption, charts=voters.charts(()))


@told_later
def tell_member(voters: Voters, models: Sequence[Partition]) -> Telling:
    data, names = voters.data, voters.names
    index, rows, wrong = len(models) - 1, len(data.X), mistakes(models[-1], data)
    caption = f"{names[index]}, on its own, gets {len(wrong)} of the {rows} training rows wrong."
    if index and len(wrong):
        shared = np.isin(wrong, np.concatenate([mistakes(model, data) for model in models[:-1]])).sum()
        caption += f" An earlier member also missed {shared} of them." if shared else " No earlier member missed those."
    yield caption
    formula = [rf"\text{{accuracy}} = \frac{{{rows - len(wrong)}}}{{{rows}}} = {1 - len(wrong) / rows:.3f}"]
    return Story(caption, formula, charts=voters.charts(models, focus=index))


@told_later
def tell_weight(voters: Voters, models: Sequence[Partition], weights: Array, wrong: Array) -> Telling:
    index, rows = len(models) - 1, len(voters.data.X)
    caption = (
        f"In cross-validation, {voters.names[index]} gets {len(wrong)} of {rows} wrong. "
        f"Its accuracy, {weights[index]:.3f}, is its weight."
    )
    yield caption
    formula = [rf"w_{index + 1} = \frac{{{rows - len(wrong)}}}{{{rows}}} = {weights[index]:.3f}"]
    charts = [
        *voters.charts(models, weights, index),
        Bars("Weights", voters.names[: index + 1], weights, "cross-validated accuracy"),
    ]
    return Story(
        caption, formula, [Rings(wrong, label="wrong when held out", role="alert")], charts, omits=("mistakes",)
    )


@told_later
def tell_disputes(voters: Voters, vote: Vote, disputed: Array) -> Telling:
    data = voters.data
    caption = "The members agree on every training row, so the vote matters only between their boundaries."
    if len(disputed):
        caption = (
            f"The members agree on {count(len(data.X) - len(disputed), 'training row')}. "
            f"The vote has to settle the other {len(disputed)}, which lie between their boundaries."
        )
    yield caption
    formula = [f"w = {tex_vector(vote.weights, most=len(vote.weights))}"]
    marks = [*boundaries(vote.members), Rings(disputed, label="members disagree")]
    diagram, errors = voters.charts(vote.members, vote.weights)
    sizes, note = np.where(np.isin(np.arange(len(data.X)), disputed), 5, 1), f"large: {len(disputed)} disputed points"
    result = result_gallery(data, Panel("training data", None, sizes=sizes, note=note))
    return Story(caption, formula, marks, [replace(diagram, result=result), errors])


@told_later
def tell_ballot(voters: Voters, vote: Vote, row: int) -> Telling:
    data = voters.data
    ballots, scores = vote.ballots(data.X)[:, row], vote.scores(data.X)[row]
    winner = int(scores.argmax())
    truth = "That is right." if winner == data.y[row] else f"But it is {data.classes[data.y[row]]}."
    caption = f"Take the ringed point. {vote.result(data.X[row])} {truth}"
    yield caption
    given = ballots[:, winner].round(heterogeneous.SUMMED_DECIMALS)
    weights, given, total = operands(
        scores[winner], lambda w, p, total: w @ p / total, vote.weights, given, vote.weights.sum()
    )
    terms = shortened((rf"{tex(w)} \cdot {tex(p)}" for w, p in zip(weights, given, strict=True)), r"\cdots", 4)
    formula = [r"\text{winner's share} =", rf"\frac{{{' + '.join(terms)}}}{{{tex(total)}}} = {tex(scores[winner])}"]
    picks = [data.classes[pick] for pick in winners(ballots)]
    rows = list(zip(vote.names, picks, map(num, vote.weights), map(num, given), strict=True))
    header = "member", "predicts", "w", f"to {data.classes[winner]}"
    table = Table("Ballot", header, rows, np.flatnonzero(winners(ballots) == winner).tolist())
    marks = [
        *boundaries(vote.members),
        Rings([row], label="this point", role="focus"),
        Labels([row], [listing(picks, most=4)], role="focus"),
    ]
    question = WhichClass("Which class wins the vote at this point?", [row], winner)
    diagram, errors = voters.charts(vote.members, vote.weights)
    outcome = Panel("training data", None, note=f"the vote at the ring: {data.classes[winner]}")
    diagram = replace(
        diagram,
        members=replace(diagram.members, ringed=row),
        result=replace(result_gallery(data, outcome), ringed=row),
        weight_labels=[f"votes {pick}" for pick in picks],
    )
    return Story(caption, formula, marks, [diagram, errors, table], question=question)


@told_later
def tell_end(voters: Voters, vote: Vote) -> Telling:
    data = voters.data
    alone = listing((str(len(mistakes(model, data))) for model in vote.members), most=5)
    caption = (
        f"The vote gets {count(len(mistakes(vote, data)), 'training row')} wrong; alone, the members got {alone} "
        "wrong. The fair comparison is on test rows, which none has seen."
    )
    yield caption
    ballot = "[h_m(x) = k]" if vote.hard else r"P_m(k \mid x)"
    formula = [rf"\hat y(x) = \arg\max_k \sum_m w_m\,{ballot}"]
    return Story(caption, formula, charts=voters.charts(vote.members, vote.weights, vote=vote))


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    twins, vote = heterogeneous.named_twins(parameters.estimators, data), steps[-1].model
    if twins is None or (parameters.voting == "soft" and not heterogeneous.gives_probabilities(twins)):
        return None
    assert isinstance(vote, Vote)
    settings = {"estimators": twins, "voting": parameters.voting, "weights": vote.weights.tolist()}
    return Twin("sklearn.ensemble.VotingClassifier", settings, exact=all(each.exact for _, each in twins))


VOTING = Algorithm(
    id="voting",
    title="Voting",
    task=Task.CLASSIFY,
    family=FAMILY,
    parameters=Parameters,
    steps=narrate,
    code=(train_members, train_and_weigh, hard_vote, soft_vote),
    pseudocode=pseudocode,
    grains=("step", "stage"),
    grain_labels={"step": "sub-step", "stage": "member"},
    main_picture="Members",
    canvas_optional=True,
    accepts_nominal=True,
    twin=twin,
    works=Example(
        different_mistakes,
        "The three models make their mistakes in different places. Where only one is wrong, the other two outvote it.",
        {"estimators": "naive-bayes; decision-tree max_depth=1; knn n_neighbors=25"},
        test_share=0.5,
    ),
    fails=Example(
        "moons",
        "The classes are curved. "
        "Two of the three models make the same mistakes, so they outvote the model that is right.",
    ),
)
