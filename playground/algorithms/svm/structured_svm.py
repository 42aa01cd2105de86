"""The structured SVM: label all the points of a stroke at once, in the table's order.

The true labelling y must outscore every other labelling ŷ, by as many points as ŷ gets wrong:

    minimise ½‖w‖² + Cξ,  where  ξ = max over ŷ of  mistakes(ŷ) + w·ψ(ŷ) − w·ψ(y).

There are kⁿ labellings, but Viterbi finds the one that breaks this rule most, and a few dozen of those settle w.
"""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.shared.dot_products import input_sizes
from playground.algorithms.svm import cutting_planes as planes
from playground.algorithms.svm import structured_svm_stories as stories
from playground.algorithms.svm.cutting_planes import ROUND, Cut
from playground.algorithms.svm.multiclass_svm import Rivals
from playground.algorithms.svm.viterbi import Chain, viterbi
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.parameters import flag
from playground.core.step import Step, Steps
from playground.textbook.arrays import Array

PSEUDOCODE = (
    "start with all weights w = 0",
    "find ŷ with top score + mistakes",
    "refit w: truth must beat every ŷ",
    "repeat until objective = floor",
    "label the stroke by Viterbi",
)
VITERBI_STOPS = 4


@dataclass(frozen=True)
class Parameters:
    transitions: bool = flag(
        True,
        "Use the order",
        help="Learns a weight for each change of class. Off, each point is labelled alone.",
    )
    C: float = planes.cost(1)
    max_iter: int = planes.most_rounds()


@dataclass(frozen=True, eq=False)
class Problem:
    """The training rows are one sequence, which simply skips any held-out rows."""

    data: Data
    ordered: bool
    stroke: Array  # for the picture: all the points, held-out ones too
    places: Array  # of the training rows within `stroke`

    def features(self, labels: Array) -> Array:
        """ψ: for each class the count and the sum of its points, then the count of each kind of switch."""
        X, of_class = self.data.X, np.eye(len(self.data.classes))[labels]
        sums = of_class.T @ np.column_stack([np.ones(len(X)), X - X.mean(axis=0)])
        switches = of_class[:-1].T @ of_class[1:] * self.ordered
        np.fill_diagonal(switches, 0)
        return np.append(sums, switches)

    def chain(self, w: Array) -> Chain:
        k = len(self.data.classes)
        alone = Rivals(w[: -k * k].reshape(k, -1), self.data.X.mean(axis=0), self.data.classes)
        return Chain(alone, w[-k * k :].reshape(k, k), self.stroke)

    def most_violating(self, chain: Chain) -> Array:
        """A bonus of 1 for every wrong label turns the search for it into ordinary decoding."""
        wrong = np.arange(len(self.data.classes)) != self.data.y[:, None]
        return viterbi(chain.alone.scores(self.data.X) + wrong, chain.switches)


def structured_svm(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    problem = Problem(data, parameters.transitions and data.table is not None, *whole_stroke(data))
    truth = problem.features(data.y)

    def cut_at(w: Array) -> Cut:
        rival = problem.most_violating(problem.chain(w))
        return Cut(truth - problem.features(rival), (rival != data.y).sum())

    classes, before = len(data.classes), None
    sizes = np.append(np.tile(np.append(1, input_sizes(data)), classes), np.ones(classes**2))
    for state in planes.cutting_planes(cut_at, sizes, parameters.C, parameters.max_iter):
        chain = problem.chain(state.w)
        model = chain if problem.ordered else chain.alone
        if state.outcome:
            yield Step(stories.tell_trained(problem, chain, state), 4, model, state.metrics, ROUND)
        elif before is None:
            yield Step(stories.tell_start(problem, chain), 1, model, state.metrics, ROUND)
        else:
            old, old_chain, old_model = before
            yield Step(stories.tell_violator(problem, old_chain, old), 2, old_model, old.metrics)
            yield Step(stories.tell_refit(problem, chain, old, state), 3, model, state.metrics, ROUND)
        before = state, chain, model

    if problem.ordered:
        for t in telling_points(chain):
            yield Step(stories.tell_viterbi(problem, chain, t), 5, model, state.metrics)
        yield Step(stories.tell_decoded(problem, chain, state), 5, model, state.metrics, ROUND)
    return state.outcome


def whole_stroke(data: Data) -> tuple[Array, Array]:
    """The table's points in the model's units, or just the training rows where a stage has altered their cells."""
    if data.table is not None:
        points = data.table.matrix(data.table.features)
        points = data.scaler.apply(points) if data.scaler else points
        if np.array_equal(points[data.rows], data.X):
            complete = ~np.isnan(points).any(axis=1)
            return points[complete], complete.cumsum()[data.rows] - 1
    return data.X, np.arange(len(data.X))


def telling_points(chain: Chain) -> list[int]:
    """A few places to stop Viterbi at: where the neighbours overrule a point, or else where the class changes."""
    overruled = chain.decoded[1:] != chain.alone.predict(chain.stroke[1:])
    found = 1 + np.flatnonzero(overruled if overruled.any() else np.diff(chain.decoded))
    return found[:: len(found) // VITERBI_STOPS + 1].tolist()


STRUCTURED_SVM = Algorithm(
    id="structured-svm",
    title="Structured SVM",
    task=Task.CLASSIFY,
    reads_order=True,
    parameters=Parameters,
    steps=structured_svm,
    pseudocode=lambda parameters: PSEUDOCODE[: 5 if parameters.transitions else 4],
    grains=planes.GRAINS,
    setup_stops=1,
    metrics=planes.METRICS,
    row_limit=2_000,
    works=Example("noisy-stroke", "Where classes come in runs, a point's neighbours put right what noise got wrong."),
    fails=Example(
        "xor", "In shuffled rows the order says nothing. What is left is a straight line, which XOR defeats."
    ),
)
