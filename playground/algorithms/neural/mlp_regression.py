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
from playground.algorithms.neural.settings import Settings, loss_halving, scikit_learn_twin
from playground.core.algorithm import Data, Example, Task, Twin
from playground.core.charts import Table
from playground.core.marks import Sketch
from playground.core.models import Regressor
from playground.core.parameters import choice, column, flag
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import Recipe
from playground.errors import InputError
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.neural.inputs import standardised_targets
from playground.textbook.neural.outputs import LINEAR, SQUARED_SIGMOID, unhalved
from playground.wording import factor, num, tex

ROWS_SHOWN = 8
RAW_TARGET = {"standardise_target": (False,)}


@dataclass(frozen=True)
class Parameters(Settings):
    standardise_target: bool = flag(
        True,
        "Standardise the target",
        help="Learn the target's z-score, and turn predictions back into its units. "
        "Switch it off for a sigmoid output or a second target.",
    )
    out_activation: str = choice(
        "identity",
        "Output activation",
        {"identity": "linear", "logistic": "sigmoid"},
        when=RAW_TARGET,
        help="A sigmoid can only reach targets between 0 and 1.",
    )
    second_target: str | None = column(
        "Second target",
        off="none",
        when=RAW_TARGET,
        help="A numeric column for a second output, ŷ₂, to learn. "
        "The canvas and the scores show only the first output.",
    )
    halve_loss: bool = loss_halving({})

    def outputs(self, classes: Sequence[str]) -> int:
        return 2 if self.second_target and not self.standardise_target else 1


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    reworded = {training.Line.START: "standardise y; random weights"} if parameters.standardise_target else {}
    summed = "Σ " if parameters.outputs(()) > 1 else ""
    loss = f"loss: L = {'½ ' * parameters.halve_loss}{summed}(ŷ − y)²"
    return training.pseudocode(parameters, reworded | {training.Line.LOSS: loss})


@dataclass(frozen=True, eq=False)
class NetworkRegressor(Regressor):
    network: NamedNetwork
    origin: float
    unit: float

    def predict(self, X: Array) -> Array:
        return self.origin + self.unit * self.network.output.value(self.network.sums(X)[:, 0])

    def loss(self, X: Array, y: Array) -> float | None:
        if self.network.widths[-1] > 1:  # y is only the first target
            return None
        return self.network.loss(X, (y[:, None] - self.origin) / self.unit)

    def explain(self, x: Array) -> Story:
        z, restored = self.network.sums(x[None])[0, 0], ""
        value = ties.zeroed(self.predict(x[None])[0], abs(self.origin))
        if self.network.output.name == "sigmoid":
            restored = "the sigmoid of that, "
        if (self.origin, self.unit) != (0, 1):
            origin, unit, z = operands(value, lambda origin, unit, z: origin + unit * z, self.origin, self.unit, z)
            restored = f"{num(origin)} + {num(unit)} × {f'({num(z)})' if z < 0 else num(z)} = "
        working, marks = explain_output(self.network, x, 0)
        return Story(f"{working} So it predicts {restored}{num(value)}.", marks=marks)


def raw_targets(data: Data, parameters: Parameters) -> Array:
    """(n, outputs)."""
    if (name := parameters.second_target) is None:
        return data.y[:, None]
    if data.table is None:
        raise InputError("A network with a second target cannot be a member or be put on trial.")
    second = data.table.column(name)
    if name == data.target or name in data.table.features:
        role = "the first target" if name == data.target else "the only feature"
        raise InputError(f"{name!r} is {role}, so it cannot be the second target too. Choose another column for one.")
    if second.kind != "numeric" or np.isnan(second.values[data.rows]).any():
        raise InputError(f"The second target, {name!r}, needs a number in every training row.")
    return np.column_stack([data.y, second.values[data.rows]])


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    standardises = parameters.standardise_target
    targets, origin, unit = standardised_targets(data.y) if standardises else (raw_targets(data, parameters), 0, 1)
    output = LINEAR if standardises or parameters.out_activation == "identity" else SQUARED_SIGMOID
    output = output if parameters.halve_loss else unhalved(output)
    network = training.new_network(data, parameters, output, targets.shape[1], rng)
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
    unusual_outputs = parameters.second_target or parameters.out_activation != "identity"
    if not parameters.halve_loss or (unusual_outputs and not parameters.standardise_target):
        return None
    network = scikit_learn_twin("MLPRegressor", parameters, len(data.X))
    if network is None or not parameters.standardise_target:
        return network
    parts = {"regressor": network, "transformer": Twin("sklearn.preprocessing.StandardScaler")}
    return Twin("sklearn.compose.TransformedTargetRegressor", parts, exact=False)


MLP_REGRESSION = training.network_entry(
    id="mlp-regression",
    title="Neural network regression",
    task=Task.REGRESS,
    parameters=Parameters,
    steps=narrate,
    code=(*training.code(LINEAR, SQUARED_SIGMOID), standardised_targets),
    pseudocode=pseudocode,
    setup_stops=lambda parameters: 1 + parameters.standardise_target,
    metrics=training.METRICS | {"total_loss": "loss of both outputs"},
    given_start_defaults=training.GIVEN_START_DEFAULTS | {"standardise_target": False},
    second_target="second_target",
    column_kinds=("numeric",),
    twin=twin,
    works=Example(
        Recipe("sine", 40, 0.2),
        "The data follows a smooth curve. "
        "Each hidden neuron adds one bend to the prediction, so a few neurons can fit the curve.",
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
        "The target is in the thousands and is not standardised. "
        "The outputs start near 0 and are still far too small when training ends.",
        {"standardise_target": False},
        ("flipper_length_mm",),
        "body_mass_g",
    ),
)
