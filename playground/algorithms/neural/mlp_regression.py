"""A multilayer perceptron that predicts a number: a linear output adds up the hidden neurons' curves.

Small random weights give outputs near 0, and gradient descent is slow to reach a target in the thousands. So the
target may be standardised first, as a step of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.algorithms.neural import training
from playground.algorithms.neural.drawing import diagram, explain_output
from playground.algorithms.neural.network import NamedNetwork
from playground.algorithms.neural.records import Problem, State
from playground.algorithms.neural.settings import Settings, scikit_learn_twin
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Table
from playground.core.marks import Sketch
from playground.core.models import Regressor
from playground.core.parameters import flag
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import Recipe
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.neural.inputs import standardised_targets
from playground.textbook.neural.outputs import LINEAR
from playground.wording import factor, num, tex

ROWS_SHOWN = 8


@dataclass(frozen=True)
class Parameters(Settings):
    standardise_target: bool = flag(
        True, "Standardise the target", help="Learn the target's z-score, and turn predictions back into its units."
    )


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    reworded = {training.Line.START: "standardise y; random weights"} if parameters.standardise_target else {}
    return training.pseudocode(parameters, reworded)


@dataclass(frozen=True, eq=False)
class NetworkRegressor(Regressor):
    network: NamedNetwork
    origin: float
    unit: float

    def predict(self, X: Array) -> Array:
        return self.origin + self.unit * self.network.sums(X)[:, 0]

    def loss(self, X: Array, y: Array) -> float:
        return self.network.loss(X, (y[:, None] - self.origin) / self.unit)

    def explain(self, x: Array) -> Story:
        z, restored = self.network.sums(x[None])[0, 0], ""
        value = ties.zeroed(self.origin + self.unit * z, abs(self.origin))
        if (self.origin, self.unit) != (0, 1):
            origin, unit, z = operands(value, lambda origin, unit, z: origin + unit * z, self.origin, self.unit, z)
            restored = f"{num(origin)} + {num(unit)} × {f'({num(z)})' if z < 0 else num(z)} = "
        working, marks = explain_output(self.network, x, 0)
        return Story(f"{working} So it predicts {restored}{num(value)}.", marks=marks)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    network = training.new_network(data, parameters, LINEAR, 1, rng)
    targets, origin, unit = standardised_targets(data.y) if parameters.standardise_target else (data.y[:, None], 0, 1)
    model_of = partial(NetworkRegressor, origin=origin, unit=unit)
    problem = Problem(data, parameters, targets, model_of, *training.split(len(targets), parameters, rng), origin, unit)
    if parameters.standardise_target:
        blank = State(problem, replace(network, weights=[np.zeros_like(W) for W in network.weights]))
        yield training.step(blank, tell_standardising(blank), training.Line.START, training.EPOCH)
    return (yield from training.train(problem, network, rng))


@told_later
def tell_standardising(blank: State) -> Telling:
    problem = blank.problem
    data, origin, unit = problem.data, problem.origin, problem.unit
    caption = (
        f"The network will add up its neurons' curves to fit the standardised target: 0 is the mean, {num(origin)}, "
        f"and 1 a standard deviation, {num(unit)}."
    )
    yield caption
    y, mean, deviation = operands(problem.targets[0, 0], lambda y, m, s: (y - m) / s, data.y[0], origin, unit)
    formula = [
        r"y \leftarrow (y - \text{mean}) / \text{deviation}",
        rf"({tex(y)} - {factor(mean)}) / {tex(deviation)} = {tex(problem.targets[0, 0])}",
    ]
    one_away = [NetworkRegressor(blank.network, origin + side * unit, unit) for side in (-1, 1)]
    marks = [Sketch(model, label="outputs ±1") for model in one_away if data.X.shape[1] == 1]
    rows = [(data.name(i), num(y), num(problem.targets[i, 0])) for i, y in enumerate(data.y[:ROWS_SHOWN])]
    charts = [
        replace(diagram(blank), parameter=""),
        Table("Numbers", ("", data.target, "standardised"), rows, on_request=True),
    ]
    return Story(caption, formula, marks, charts, values={"standardised": problem.targets[:, 0]})


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    network = scikit_learn_twin("MLPRegressor", parameters, len(data.X))
    if network is None or not parameters.standardise_target:
        return network
    parts = {"regressor": network, "transformer": Twin("sklearn.preprocessing.StandardScaler")}
    return Twin("sklearn.compose.TransformedTargetRegressor", parts, exact=False)


MLP_REGRESSION = Algorithm(
    id="mlp-regression",
    title="Neural network regression",
    task=Task.REGRESS,
    family="Neural networks",
    parameters=Parameters,
    steps=narrate,
    code=(*training.code(LINEAR), standardised_targets),
    pseudocode=pseudocode,
    grains=training.GRAINS,
    setup_stops=lambda parameters: 1 + parameters.standardise_target,
    opening_grain=training.EPOCH,
    main_picture="Network",
    metrics=training.METRICS,
    row_limit=training.ROW_LIMIT,
    descends=True,
    twin=twin,
    works=Example(
        Recipe("sine", 40, 0.2),
        "Each hidden neuron adds one bend. With enough of them it follows any smooth curve.",
        {
            "hidden_layer_sizes": (4,),
            "standardise_target": False,
            "batch_size": 8,
            "learning_rate_init": 0.1,
            "max_iter": 30,
        },
        test_share=0,
    ),
    fails=Example(
        "penguins",
        "Left in the thousands, a target is out of reach: the outputs start near 0 and are still far off at the end.",
        {"standardise_target": False},
        ("flipper_length_mm",),
        "body_mass_g",
    ),
)
