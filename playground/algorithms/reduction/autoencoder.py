"""An autoencoder: a network that learns to copy each point through a narrow middle, the code.

The encoder f turns a point x into its code z, and the decoder g rebuilds it as x′ = g(z). All that g can make from a
code of one number is a curve, so training bends that curve through the points. With linear neurons it stays
straight, and ends on PCA's axis.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.neural.functions import ACTIVATIONS, Inputs, Output
from playground.algorithms.neural.network import Network, random_weights
from playground.algorithms.reduction.autoencoder_stories import (
    tell_decoding,
    tell_divergence,
    tell_encoding,
    tell_end,
    tell_epoch,
    tell_error,
    tell_slide,
    tell_update,
)
from playground.algorithms.reduction.rebuilding import Rebuilder, numbers_to_keep
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.parameters import choice, integer, number, widths
from playground.core.step import Step, Steps
from playground.textbook.arrays import Array
from playground.textbook.neural.optimisers import Adam

PSEUDOCODE = (
    "encode each point: z = f(x)",
    "decode it again: x′ = g(z)",
    "measure the error ‖x − x′‖²",
    "move each weight against its gradient",
    "repeat for each batch and epoch",
)
TEN_EPOCHS = 1
BLOWN_UP = 1e6  # times the error at the start


@dataclass(frozen=True)
class Parameters:
    n_components: int | None = integer(
        None,
        "Code size",
        1,
        10,
        limits=(1, 100),
        off="auto",
        help="How many numbers each point must pass through. Auto is one for two columns, and two for more.",
    )
    activation: str = choice(
        "tanh",
        "Activation",
        {name: ACTIVATIONS[name].name for name in ("tanh", "relu", "identity")},
        help="Of the hidden neurons. Linear ones can only learn what PCA finds.",
    )
    hidden_layer_sizes: tuple[int, ...] = widths(
        (16,), "Hidden layers", 3, 64, help="The encoder's neurons in each layer. The decoder is its mirror image."
    )
    learning_rate_init: float = number(
        0.03,
        "η · learning rate",
        0.001,
        1,
        limits=(1e-9, 1e6),
        log=True,
        help="Of Adam, in the first epoch. It falls evenly towards 0, so that the weights come to rest.",
    )
    batch_size: int | None = integer(
        32, "Batch size", 1, 256, limits=(1, 100_000), log=True, off="all", help="The points behind each update."
    )
    max_iter: int = integer(100, "Epochs", 1, 1000, limits=(1, 2000), log=True)


@dataclass(frozen=True, eq=False)
class Autoencoder(Rebuilder):
    encoder: Network
    decoder: Network
    prefix = "code"

    @property
    def weights(self) -> list[Array]:
        return [*self.encoder.weights, *self.decoder.weights]

    def with_weights(self, weights: Sequence[Array]) -> "Autoencoder":
        half = len(weights) // 2
        return Autoencoder(replace(self.encoder, weights=weights[:half]), replace(self.decoder, weights=weights[half:]))

    def embed(self, X: Array) -> Array:
        return self.encoder.sums(X)

    def decode(self, Z: Array) -> Array:
        return self.decoder.sums(Z)

    def gradients(self, X: Array) -> list[Array]:
        """Of the mean of ‖x − x′‖², for each matrix of `weights`, by backpropagation."""
        encoding = self.encoder.forward(X)
        Z = encoding.values[-1]
        decoding = self.decoder.forward(Z)
        late = self.decoder.backward(decoding, X)  # the target is the input itself
        blame = late[0] @ self.decoder.weights[0][1:].T
        early = self.encoder.backward(encoding, Z - blame)  # the target is the code that the decoder would prefer
        halved = [*self.encoder.gradients(encoding, early), *self.decoder.gradients(decoding, late)]
        return [2 * gradient for gradient in halved]  # a Network's loss is half the squared error


def untrained(columns: int, code_size: int, parameters: Parameters, rng: np.random.Generator) -> Autoencoder:
    def network(layers: Sequence[int]) -> Network:
        activation, output = ACTIVATIONS[parameters.activation], Output("linear", squared_error=True)
        weights = random_weights(layers, rng)
        weights[-1][0] = 0  # no output bias yet, so that the curve starts among the scaled points
        return Network(Inputs(layers[0]), activation, output, weights)

    narrowing = [columns, *parameters.hidden_layer_sizes, code_size]
    return Autoencoder(network(narrowing), network(narrowing[::-1]))


def autoencoder(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, epochs, size = data.X, parameters.max_iter, parameters.batch_size or len(data.X)
    model = untrained(X.shape[1], numbers_to_keep(data, parameters.n_components), parameters, rng)
    error = first_error = float(model.predict(X).mean())
    yield Step(tell_encoding(data, model, parameters.n_components), 1, model, {"error": error}, TEN_EPOCHS)
    yield Step(tell_decoding(data, model), 2, model, {"error": error}, TEN_EPOCHS)
    yield Step(tell_error(data, model, error), 3, model, {"error": error}, TEN_EPOCHS)

    adam = Adam()
    for epoch in range(1, epochs + 1):
        rate = parameters.learning_rate_init * (1 - (epoch - 1) / epochs)
        earlier, earlier_error = model, error
        for batch in np.split(rng.permutation(len(X)), range(size, len(X), size)):
            before = model
            with np.errstate(all="ignore"):  # an overflow is caught below
                adam = adam.fed(model.gradients(X[batch]))
                model = model.with_weights([W - rate * adam.direction(i) for i, W in enumerate(model.weights)])
            if adam.updates == 1 and (updated := float(model.predict(X).mean())) < BLOWN_UP * first_error:
                yield Step(tell_update(data, before, model, adam, batch, rate), 4, model, {"error": updated})
        with np.errstate(all="ignore"):
            error = float(model.predict(X).mean())
        if not error <= BLOWN_UP * first_error:
            yield Step(tell_divergence(data, earlier, epoch, rate), 5, earlier, {"error": earlier_error})
            return "diverged"
        grain = TEN_EPOCHS if epoch % 10 == 0 else 0
        yield Step(tell_epoch(data, earlier, model, epoch, earlier_error, error), 5, model, {"error": error}, grain)
    yield Step(tell_slide(data, model), 2, model, {"error": error}, TEN_EPOCHS)
    yield Step(tell_end(data, model), 3, model, {"error": error})
    return "finished"


AUTOENCODER = Algorithm(
    id="autoencoder",
    title="Autoencoder",
    task=Task.REDUCE,
    parameters=Parameters,
    steps=autoencoder,
    pseudocode=PSEUDOCODE,
    grains=("epoch", "ten epochs"),
    setup_stops=4,
    metrics={"error": "mean error"},
    descends=True,
    works=Example("arch", "Points along a curve or a bent surface, which no straight axis can follow."),
    fails=Example(
        "circles",
        "Rings and patches, which one open curve cannot cover: points far apart end up with the same code.",
    ),
)
