"""An autoencoder: a network that learns to copy each point through a narrow middle, the code.

The encoder f turns a point x into its code z, and the decoder g rebuilds it as x′ = g(z). All that g can make from a
code of one number is a curve, so training bends that curve through the points. With linear neurons it stays
straight, and ends on PCA's axis.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from playground.algorithms.reduction import rebuilding
from playground.algorithms.reduction.examples import horseshoe
from playground.algorithms.reduction.rebuilding import Rebuilder, mean_error_formula, numbers_to_keep
from playground.algorithms.shared.overflow import quietly
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Chart
from playground.core.charts.diagram import Diagram, Layer, Unit
from playground.core.marks import Mark, Rings, Segments
from playground.core.parameters import choice, integer, number, widths
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.digits import portion
from playground.printing.rounding import apart, operands
from playground.textbook.arrays import Array
from playground.textbook.neural.activations import ACTIVATIONS
from playground.textbook.neural.network import Network, last_layer
from playground.textbook.reduction.autoencoder import Trained, autoencoder, reconstruct, untrained
from playground.wording import count, factor, num, subscript, tex, tex_vector

TEN_EPOCHS = 1
BLOWN_UP = 1e6  # times the error at the start
CURVE_POINTS = 140
LEAST_REACH = 4  # of the code's axis


class Line(Pseudocode):
    ENCODE = "encode each point: z = f(x)"
    DECODE = "decode it again: x′ = g(z)"
    ERROR = "reconstruction error: ‖x − x′‖²"
    UPDATE = "backpropagate; step against the gradient"
    REPEAT = "repeat for each batch and epoch"


@dataclass(frozen=True)
class Parameters:
    n_components: int | None = integer(
        None,
        "Latent dimension",
        1,
        10,
        limits=(1, 100),
        off="auto",
        help="The size of the code at the bottleneck. Auto is 1 if there are two features, and 2 if there are more.",
    )
    activation: str = choice(
        "tanh",
        "Activation",
        {name: ACTIVATIONS[name].name for name in ("tanh", "relu", "identity")},
        help="The activation of the hidden neurons. With a linear one, the network can only learn what PCA finds.",
    )
    hidden_layer_sizes: tuple[int, ...] = widths(
        (16,),
        "Hidden layers",
        3,
        64,
        help="The number of neurons in each layer of the encoder. The decoder has the same layers in reverse.",
    )
    learning_rate_init: float = number(
        0.03,
        "η · learning rate",
        0.001,
        1,
        limits=(1e-9, 1e6),
        log=True,
        help="Adam's learning rate in the first epoch. It falls linearly towards 0, so that the weights settle.",
    )
    batch_size: int | None = integer(
        32,
        "Batch size",
        1,
        256,
        limits=(1, 100_000),
        log=True,
        off="all",
        help="The number of points used for each update.",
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

    def embed(self, X: Array) -> Array:
        return last_layer(self.encoder, X).a

    def decode(self, Z: Array) -> Array:
        return last_layer(self.decoder, Z).a


@np.errstate(all="ignore")
def mean_error(model: Autoencoder, X: Array) -> float:
    return float(model.predict(X).mean())


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, size = data.X, parameters.batch_size or len(data.X)
    narrowing = [X.shape[1], *parameters.hidden_layer_sizes, numbers_to_keep(data, parameters.n_components)]
    activation = ACTIVATIONS[parameters.activation]
    model = Autoencoder(untrained(narrowing, activation, rng), untrained(narrowing[::-1], activation, rng))
    error = mean_error(model, X)
    limit, metrics = BLOWN_UP * error, {"error": error}
    stages = reconstruct(X, model.encoder, model.decoder)
    (codes,) = next(stages)
    yield Step(tell_encoding(data, model, codes, parameters.n_components), Line.ENCODE, model, metrics, TEN_EPOCHS)
    yield Step(tell_decoding(data, model, codes[0], *next(stages)), Line.DECODE, model, metrics, TEN_EPOCHS)
    yield Step(tell_error(data, model, *next(stages)), Line.ERROR, model, metrics, TEN_EPOCHS)

    eta, epochs = parameters.learning_rate_init, parameters.max_iter
    for event in quietly(autoencoder(X, model.encoder, model.decoder, eta, epochs, size, rng)):
        trained = Autoencoder(event.encoder, event.decoder)
        if event.adam.updates == 1 and (updated := mean_error(trained, X)) < limit:
            yield Step(tell_update(data, model, trained, event), Line.UPDATE, trained, {"error": updated})
        epoch, batch = divmod(event.adam.updates, math.ceil(len(X) / size))
        if batch:
            continue
        if not (error := mean_error(trained, X)) <= limit:
            yield Step(tell_divergence(data, model, epoch, event.rate), Line.REPEAT, model, metrics)
            return "diverged"
        told = tell_epoch(data, trained, epoch, metrics["error"], error)
        model, metrics = trained, {"error": error}
        yield Step(told, Line.REPEAT, model, metrics, TEN_EPOCHS if epoch % 10 == 0 else 0)

    stages = islice(reconstruct(X, model.encoder, model.decoder), 1, None)
    yield Step(tell_slide(data, model, *next(stages)), Line.DECODE, model, metrics, TEN_EPOCHS)
    yield Step(tell_end(data, model, *next(stages)), Line.ERROR, model, metrics)
    return "finished"


def learnt_shape(data: Data, model: Autoencoder, label: str = "") -> Segments:
    """What the decoder makes as the code runs through its range; of a longer code, each of the first two numbers."""
    Z = model.embed(data.X)
    varied = min(Z.shape[1], 2)
    codes = np.tile(Z.mean(axis=0), (varied, CURVE_POINTS // varied, 1))
    for index, thread in enumerate(codes):
        thread[:, index] = np.linspace(Z[:, index].min(), Z[:, index].max(), len(thread))
    curves = [model.decode(thread) for thread in codes]
    start, end = np.vstack([curve[:-1] for curve in curves]), np.vstack([curve[1:] for curve in curves])
    name = "learnt curve" if varied == 1 else "learnt axes"
    return Segments(start, end, label=label or name, role="ghost" if label else "focus")


def diagram(data: Data, model: Autoencoder) -> Diagram:
    def units(letter: str, texts: Sequence[str], first: int = 0) -> list[Unit]:
        return [Unit(subscript(letter, first + index + 1), text) for index, text in enumerate(texts)]

    names, weights, neurons = rebuilding.column_names(data), model.weights, 0
    layers = [Layer("inputs", units("x", [f"Input: {name}." for name in names]))]
    for depth, W in enumerate(weights[:-1], 1):
        if depth == len(weights) // 2:
            layers.append(Layer("code", units("z", ["A number of the code."] * W.shape[1]), W))
        else:
            title = "encoder" if depth < len(weights) // 2 else "decoder"
            layers.append(Layer(title, units("h", [f"A neuron of the {title}."] * W.shape[1], neurons), W))
            neurons += W.shape[1]
    layers.append(Layer("output", units("x′", [f"Reconstructed {name}." for name in names]), weights[-1]))
    return Diagram("Network", layers, None)


def picture(
    data: Data, model: Autoencoder, caption: str, formula: Sequence[str], *marks: Mark, focus: int | None = None
) -> Story:
    codes = rebuilding.projection_chart(data, model, focus)
    names = [f"latent code {subscript('z', index + 1)}" for index in range(len(codes.names))]
    shading = None
    if len(names) == 1 and len(np.unique(data.y)) < 2:  # classes keep their colours
        shading = "code z", codes.coordinates[:, 0]
    codes = replace(codes, names=names, reach=LEAST_REACH, shaded=shading is not None)
    charts: list[Chart] = [diagram(data, model), codes]
    values = {f"code{index + 1}": z for index, z in enumerate(model.embed(data.X).T[:3])}
    return Story(
        caption,
        formula,
        marks,
        charts if data.X.shape[1] == 2 else charts[::-1],  # the canvas cannot show what a wider table learns
        values=values | {"squared error": model.predict(data.X)},
        offer=rebuilding.all_columns(data),
        omits=["classes"] if shading else [],
        shading=shading,
    )


def fit_marks(data: Data, model: Autoencoder) -> list[Mark]:
    return [*rebuilding.shadows(data, model.rebuild(data.X)), learnt_shape(data, model)]


def code_labels(data: Data, model: Autoencoder) -> list[Mark]:
    """A code of one number is a position along the curve: name its two ends and its middle."""
    Z = model.embed(data.X)
    if Z.shape[1] > 1 or model.encoder.activation is ACTIVATIONS["identity"]:
        return []
    codes = np.unique(np.quantile(Z, [0, 0.5, 1]).round(1)) + 0.0
    spots, texts = model.decode(codes[:, None]), [f"z = {num(z)}" for z in codes]
    inside = spots + 0.4 * (data.X.mean(axis=0) - spots)  # within the bend, where there are no points
    return [Segments(spots, inside, dashed=True, role="faint"), Segments(inside, inside, texts=texts, role="focus")]


@told_later
def tell_encoding(data: Data, model: Autoencoder, codes: Array, wanted: int | None) -> Telling:
    x, z = data.X[0], codes[0]
    caption = (
        f"The encoder squeezes each point's {len(x)} numbers into a latent code of {len(z)}. "
        f"Its weights are still random: x gets z = {rebuilding.written(z)}."
    )
    if wanted and wanted > len(z):
        caption += f" A code of {wanted} would be longer than the point."
    yield caption
    formula = [f"z = f{tex_vector(x)}", f"= {tex_vector(z) if len(z) > 1 else tex(z[0])}"]
    story = picture(data, model, caption, formula, Rings([0], label="x", role="focus"), focus=0)
    return replace(story, omits=[*story.omits, "figures"])  # nothing is reconstructed yet


@told_later
def tell_decoding(data: Data, model: Autoencoder, z: Array, rebuilt: Array) -> Telling:
    shape = "curve" if len(z) == 1 else "surface"
    caption = f"The decoder reconstructs each point from its code alone. All that it can make lies on one {shape}."
    yield caption
    formula = [rf"x' = g{tex_vector(z)}", f"= {tex_vector(rebuilt[0])}"]
    marks = learnt_shape(data, model), Rings(rebuilt[0], label="x′", role="focus")
    return replace(picture(data, model, caption, formula, *marks, focus=0), moved=rebuilt)


@told_later
def tell_error(data: Data, model: Autoencoder, errors: Array) -> Telling:
    caption = (
        f"Each point should come out where it went in, so no labels are needed. "
        f"The reconstruction MSE starts at {num(errors.mean())}."
    )
    yield caption
    return picture(data, model, caption, mean_error_formula(errors), *fit_marks(data, model))


@told_later
def tell_update(data: Data, before: Autoencoder, model: Autoencoder, update: Trained) -> Telling:
    *_, batch, adam, rate = update
    gradients = adam.gradients[-1]
    place = np.unravel_index(np.abs(gradients).argmax(), gradients.shape)
    old, new = before.weights[-1][place], model.weights[-1][place]
    was, becomes = apart(old, new)
    caption = (
        f"Backpropagation takes the errors of {count(len(batch), 'point')} through decoder and encoder, and every "
        f"weight takes a step. One goes from {num(was)} to {num(becomes)}."
    )
    yield caption
    old, rate, direction = operands(becomes, lambda w, rate, d: w - rate * d, old, rate, adam.direction(-1)[place])
    formula = [
        rf"\partial E / \partial w = {tex(gradients[place])}",
        r"w \leftarrow w - \eta \cdot \mathrm{Adam}(\partial E / \partial w)",
        rf"= {tex(old)} - {tex(rate)} \cdot {factor(direction)} = {tex(becomes)}",
    ]
    marks = learnt_shape(data, before, "before"), *fit_marks(data, model), Rings(batch, label="batch", role="focus")
    return picture(data, model, caption, formula, *marks)


@told_later
def tell_epoch(data: Data, model: Autoencoder, epoch: int, earlier_error: float, error: float) -> Telling:
    old, new = map(num, apart(earlier_error, error))
    change = f"{'falls' if error < earlier_error else 'rises'} from {old} to" if old != new else "stays at"
    caption = f"Epoch {epoch}: encoder and decoder learn to copy the points. The reconstruction MSE {change} {new}."
    yield caption
    return picture(data, model, caption, mean_error_formula(model.predict(data.X)), *fit_marks(data, model))


@told_later
def tell_divergence(data: Data, model: Autoencoder, epoch: int, rate: float) -> Telling:
    caption = (
        f"In epoch {epoch} the error exploded: a learning rate of {num(rate)} overshoots. "
        "This is the network from before. Lower η."
    )
    yield caption
    return picture(data, model, caption, mean_error_formula(model.predict(data.X)), *fit_marks(data, model))


@told_later
def tell_slide(data: Data, model: Autoencoder, rebuilt: Array) -> Telling:
    errors = model.predict(data.X)
    worst = int(errors.argmax())
    caption = (
        "Training is over. Each point slides to where the network reconstructs it. "
        f"{data.subject(worst)} has the longest way: a squared error of {num(errors[worst])}."
    )
    yield caption
    error, (x, copy) = rebuilding.squared_error(data.X[worst], rebuilt[worst])
    formula = [f"x = {tex_vector(x)}", f"x' = {tex_vector(copy)}", rf"\|x - x'\|^2 = {tex(error)}"]
    marks = learnt_shape(data, model), Segments([worst], rebuilt[worst], arrows=True, label="largest error")
    question = WhereTo("Where will the ringed point be reconstructed?", rebuilt[worst], about=[worst])
    return replace(picture(data, model, caption, formula, *marks, focus=worst), moved=rebuilt, question=question)


@told_later
def tell_end(data: Data, model: Autoencoder, errors: Array) -> Telling:
    X, k = data.X, model.encoder.weights[-1].shape[1]
    variances = np.linalg.eigvalsh(np.cov(X.T, bias=True))[::-1].clip(0)
    kept, by_pca = 1 - errors.mean() / variances.sum(), round(variances[:k].sum() / variances.sum(), 13)
    caption = (
        f"Reconstructed from {count(k, 'number')} each, the points keep {portion(max(kept, 0))} of their variance. "
    )
    if kept < by_pca - 0.02:
        advice = "Train for longer, or change η." if data.scaler else "Switch on scaling."
        caption += f"Even PCA keeps {portion(by_pca)}. {advice}"
    elif model.encoder.activation is ACTIVATIONS["identity"]:
        caption += f"Linear neurons cannot beat PCA, which keeps {portion(by_pca)}."
    else:
        caption += f"PCA, which cannot bend, keeps {portion(by_pca)}."
    yield caption
    error, variance = operands(kept, lambda error, variance: 1 - error / variance, errors.mean(), variances.sum())
    formula = [
        r"\mathrm{kept} = 1 - E / \mathrm{variance}",
        f"= 1 - {tex(error)} / {tex(variance)} = {tex(kept)}",
    ]
    return picture(data, model, caption, formula, *fit_marks(data, model), *code_labels(data, model))


AUTOENCODER = Algorithm(
    id="autoencoder",
    title="Autoencoder",
    task=Task.REDUCE,
    parameters=Parameters,
    steps=narrate,
    code=(autoencoder, reconstruct),
    pseudocode=Line.texts(),
    grains=("epoch", "ten epochs"),
    setup_stops=4,
    metrics={"error": "reconstruction MSE"},
    descends=True,
    works=Example(
        horseshoe,
        "The points lie along a curve. "
        "A non-linear autoencoder can follow it with one latent variable, which PCA cannot do.",
        {"hidden_layer_sizes": (4,), "batch_size": 2, "learning_rate_init": 0.08, "max_iter": 25},
        seed=7,
    ),
    fails=Example(
        "circles",
        "The points form two rings. "
        "A code of one number describes only one open curve, so some distant points get the same code.",
    ),
)
