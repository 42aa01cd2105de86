"""Logistic regression: read the score θ·x as log-odds, and choose θ to make the true classes most probable.

Every point gets a leading 1, so that θ₀ is the intercept. The loss is the mean of −ln P(true class), plus any penalty.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.linear import descent_parameters as shared
from playground.algorithms.linear.descent import descend
from playground.algorithms.linear.descent_parameters import START, Line, is_automatic, reduction_of, trains_intercept
from playground.algorithms.linear.logistic_regression.captions import TELLERS
from playground.algorithms.linear.logistic_regression.model import SCOUTING_EPOCHS, CrossEntropy
from playground.algorithms.linear.polynomial import Basis
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.parameters import choice, integer, number
from playground.core.step import Step, Steps
from playground.data.dataset import Column, Dataset
from playground.textbook.linear.logistic_regression import logistic_regression
from playground.textbook.linear.penalties import Penalty

PART, UPDATE, EPOCH = range(3)


@dataclass(frozen=True)
class Parameters:
    link: str = choice(
        "auto",
        "Link function",
        {"auto": "auto", "sigmoid": "sigmoid", "softmax": "softmax"},
        clears=START,
        help="Auto uses a sigmoid for two classes and softmax for more. "
        "With more than two classes, sigmoid means one-vs-rest.",
    )
    degree: int = integer(
        1, "d · polynomial degree", 1, 6, limits=(1, 10), clears=START, help="Above 1 the decision boundary can bend."
    )
    penalty: str = choice("l2", "Penalty", {"none": "none", "l1": "L1", "l2": "L2"})
    C: float = number(
        1,
        "C · 1 / regularisation",
        0.001,
        1000,
        limits=(1e-9, 1e9),
        log=True,
        when={"penalty": ("l2", "l1")},
        help="The inverse regularisation strength: a smaller C is a stronger penalty on large weights.",
    )
    reduction: str = choice(
        "mean",
        "Loss",
        {"mean": "mean", "sum": "sum"},
        when={"penalty": ("none",)},
        help="The mean or the sum of the points' cross-entropies. The sum is minus the log-likelihood.",
    )
    mode: str = shared.descent_mode({})
    batch_size: int = shared.points_per_batch({})
    shuffle: bool = shared.shuffling({})
    eta0: float | None = shared.learning_rate({}, 0.01, 100, least=1e-12)
    max_iter: int | None = shared.maximum_epochs({})
    coef_init: tuple[float, ...] = shared.starting_weights({})
    intercept_init: tuple[float, ...] = shared.starting_intercept({})
    train_bias: bool = shared.intercept_training({})
    keep_defaults: bool = shared.keeping_defaults({})


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    link = {
        "auto": "sigmoid or softmax of θ·x",
        "sigmoid": "1 / (1 + exp(−θ·x))",
        "softmax": "softmax of the scores θ·x",
    }
    reworded = {Line.PREDICT: f"P = {link[parameters.link]}", Line.GRADIENT: "∇L = mean of (P − y) x"}
    return shared.descent_lines(parameters, reworded, parameters.penalty == "l1", parameters.penalty == "l2")


def penalty_of(parameters: Parameters, size: int) -> Penalty:
    """C weighs the summed errors against Σ|θ| or ½Σθ²; here the errors are averaged instead."""
    strength = 1 / (parameters.C * size)
    return {"none": Penalty(), "l1": Penalty(l1=strength), "l2": Penalty(l2=strength / 2)}[parameters.penalty]


def uses_softmax(data: Data, parameters: Parameters) -> bool:
    return parameters.link == "softmax" or (parameters.link == "auto" and len(data.classes) > 2)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    basis, penalty = Basis.of(data, parameters.degree), penalty_of(parameters, len(data.X))
    objective = CrossEntropy(basis, penalty, uses_softmax(data, parameters), reduction_of(parameters))
    for state in descend(objective, parameters, rng):
        _, step, line = state
        if line is Line.START:
            model, metrics = objective.model(step.after), {"loss": step.loss or 0.0}
        elif line is Line.UPDATE:
            model = objective.model(step.after)
            metrics = {"loss": metrics["loss"] if step.loss is None else step.loss, "eta": step.rate}
        elif line is Line.REPEAT:
            if is_automatic(parameters):  # the surface's own descent would be this one
                objective.bottom = step.trail[min(step.number, SCOUTING_EPOCHS)]
            can_grow = not any(objective.penalty) and (objective.trains_intercept or not step.after[:, 0].any())
            if step.outcome != "diverged" and can_grow and (model.predict(data.X) == data.y).all():
                step.outcome = "separable"
        grain = EPOCH if step.loss is not None else UPDATE if line is Line.UPDATE else PART
        yield Step(TELLERS[line](state), line, model, metrics, grain)
    return step.outcome


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    if not trains_intercept(parameters):
        return None
    softmax, many = uses_softmax(data, parameters), len(data.classes) > 2
    # Softmax shares a two-class boundary between two rows of weights, which halves its L2 penalty.
    C = parameters.C * (2 if softmax and not many and parameters.penalty == "l2" else 1)
    settings = {"C": np.inf if parameters.penalty == "none" else C, "tol": 1e-8, "max_iter": 100_000}
    lasso = {"l1_ratio": 1, "solver": "saga", "random_state": 0} if parameters.penalty == "l1" else {}
    model = Twin("sklearn.linear_model.LogisticRegression", settings | lasso)
    if many and not softmax:
        model = Twin("sklearn.multiclass.OneVsRestClassifier", {"estimator": model})
    exact = is_automatic(parameters)
    return replace(model, before=Basis.of(data, parameters.degree).twins(), exact=exact)


def exam_results() -> Dataset:
    failed = [0.5, 1, 1.6, 2.1, 2.5, 3, 3.4, 3.9, 4.7, 5.3, 6.3]
    passed = [3.6, 4.4, 5, 5.7, 6, 6.7, 7.2, 7.8, 8.3, 9, 9.5]
    hours = Column("hours of study", "numeric", np.array(failed + passed))
    result = Column("result", "nominal", np.repeat([0, 1], [len(failed), len(passed)]), ("fail", "pass"))
    return Dataset("Exam results", (hours, result), (hours.name, result.name), result.name)


LOGISTIC_REGRESSION = Algorithm(
    id="logistic-regression",
    title="Logistic regression",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=narrate,
    code=(logistic_regression,),
    pseudocode=pseudocode,
    grains=("part", "update", "epoch"),
    grain_labels={"part": "calculation"},
    opening_grain=EPOCH,
    setup_stops=1,
    metrics={"loss": "loss L", "eta": "learning rate η"},
    plotted_only=("eta",),
    uses_distances=False,
    descends=True,
    has_given_start=shared.has_given_start,
    given_start_defaults={"penalty": "none", "shuffle": False},
    twin=twin,
    works=Example(
        exam_results,
        "The two classes overlap, and passing becomes more likely with more study. "
        "A sigmoid models this probability well.",
        {"penalty": "none", "eta0": 3, "max_iter": 24},
    ),
    fails=Example(
        "circles",
        "One class surrounds the other, so no straight decision boundary separates them. "
        "Set the polynomial degree to 2 to fix this.",
    ),
)
