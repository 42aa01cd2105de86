"""One example forward and backward through a 2-2-1 network."""

from itertools import islice

import numpy as np

from playground.core.charts import Table
from playground.core.charts.diagram import Diagram, Layer, Unit
from playground.exercises.exercise import Exercise, Numbers, Topic
from playground.exercises.tables import BITS, two_class_table, unscaled_scene
from playground.textbook.neural.activations import ACTIVATIONS
from playground.textbook.neural.backpropagation import Propagated, Updated, backpropagation, backward
from playground.textbook.neural.network import Network
from playground.textbook.neural.optimisers import SGD
from playground.textbook.neural.outputs import SQUARED_SIGMOID
from playground.textbook.probability import sigmoid
from playground.wording import num

ETA = 2
HIDDEN, OUTPUT, OUTPUT_DELTA, HIDDEN_DELTA, UPDATE = 2, 4, 6, 7, 9  # the steps
TENTHS = np.array([-9, -8, -7, -6, -5, -4, -3, 3, 4, 5, 6, 7, 8, 9]) / 10
NEURONS = ("h₁", "h₂")


def draw(rng: np.random.Generator) -> Exercise | None:
    X, y = rng.choice([-1.0, 1, 2], (1, 2)), rng.integers(2, size=(1, 1)).astype(float)
    W, V = rng.choice(TENTHS, (3, 2)), rng.choice(TENTHS, (3, 1))
    network = Network([W, V], ACTIVATIONS["logistic"], SQUARED_SIGMOID)
    passed, _, updated = islice(backpropagation(network, [(X, y)], SGD(), ETA), 3)
    assert isinstance(passed, Propagated) and isinstance(updated, Updated)
    hidden, output = passed.layers
    output_deltas, [deltas] = backward(network, passed.layers, SQUARED_SIGMOID.delta(output.a, y))
    [h], y_hat, delta, v = hidden.a, output.a.item(), output_deltas.item(), V[:, 0]
    if abs(deltas[0]) < 0.012 or np.abs(hidden.z).min() < 0.05:
        return None

    new = updated.network.weights[1][:, 0]
    questions = [
        Numbers(
            name="hidden",
            text="What is the output of h₁, to three decimals?",
            answer=h[0],
            tolerance=0.006,
            hint="Add its bias to the weighted inputs. Then apply the sigmoid.",
            slips={
                "That is the weighted sum. Apply the sigmoid.": hidden.z[0, 0],
                "The bias is missing.": sigmoid(hidden.z - W[0])[0, 0],
            },
            step=HIDDEN,
        ),
        Numbers(
            name="output",
            text="What is the network's output ŷ, to three decimals?",
            answer=y_hat,
            tolerance=0.008,
            hint="Its inputs are the outputs of h₁ and h₂.",
            slips={
                "That is the weighted sum. Apply the sigmoid.": output.z.item(),
                "The bias is missing.": sigmoid(output.z - v[0]).item(),
            },
            step=OUTPUT,
        ),
        Numbers(
            name="output-delta",
            text="What is the δ of the output neuron, to four decimals?",
            answer=delta,
            tolerance=0.006,
            hint="Multiply the error ŷ − y by the sigmoid's slope, ŷ (1 − ŷ).",
            slips={
                "The sign is wrong. Here δ is ∂L/∂z, so the error is ŷ − y.": -delta,
                "That is the error alone. Multiply it by the sigmoid's slope.": y_hat - y.item(),
            },
            step=OUTPUT_DELTA,
        ),
        Numbers(
            name="hidden-delta",
            text="What is the δ of h₁, to four decimals?",
            answer=deltas[0],
            tolerance=0.002,
            hint="Multiply the output's δ by the weight from h₁, and by that neuron's own slope, h₁ (1 − h₁).",
            slips={
                "The sign is wrong. Here δ is ∂L/∂z.": -deltas[0],
                "Multiply by the neuron's own slope too.": delta * v[1],
                "Use the weight from before the update.": deltas[0] * new[1] / v[1],
            },
            step=HIDDEN_DELTA,
        ),
        Numbers(
            name="weights",
            text="What are the output neuron's bias and weights after one update, to three decimals?",
            answer=new,
            columns=("bias", "from h₁", "from h₂"),
            tolerance=0.015,
            hint="A weight's gradient is the neuron's δ times the input that the weight carries. A bias carries 1.",
            slips={
                "Descent goes against the gradient: subtract it.": 2 * v - new,
                "Multiply δ by the input that each weight carries.": v - ETA * delta,
                "Multiply the gradient by the learning rate.": v + (new - v) / ETA,
                "The bias is updated too.": [v[0], *new[1:]],
            },
            step=UPDATE,
        ),
    ]
    text = (
        "A network has two inputs, two hidden neurons and one output. Each neuron adds its bias to its weighted "
        "inputs, and puts that sum z through the sigmoid 1 / (1 + exp(−z)). Train it on this one example, with the "
        f"loss L = ½ (ŷ − y)² and the learning rate η = {ETA}. A neuron's δ is ∂L/∂z."
    )
    givens = [
        Table(
            "Hidden neurons",
            ("neuron", "bias", "from x1", "from x2"),
            [(name, *map(num, weights)) for name, weights in zip(NEURONS, W.T, strict=True)],
        ),
        Table("Output neuron", ("neuron", "bias", "from h₁", "from h₂"), [("ŷ", *map(num, v))]),
    ]
    layers = [
        Layer("inputs", [Unit(name, note=num(value)) for name, value in zip(("x₁", "x₂"), X[0], strict=True)]),
        Layer("sigmoid", [Unit(name) for name in NEURONS], W),
        Layer("sigmoid", [Unit("ŷ")], V),
    ]
    parameters = {
        "hidden_layer_sizes": (2,),
        "activation": "logistic",
        "loss": "squared_error",
        "solver": "sgd",
        "learning_rate_init": ETA,
        "max_iter": 1,
        "coef_init": [*W[1:].T, v[1:]],
        "intercept_init": [*W[0], v[0]],
    }
    return Exercise(
        text,
        unscaled_scene(two_class_table(X, y[0], BITS), "mlp", parameters),
        questions,
        givens,
        network=Diagram("Network", layers, None),
    )


MLP = Topic("mlp", "Backpropagation", draw)
