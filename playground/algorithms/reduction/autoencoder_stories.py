"""What each step of training an autoencoder says and shows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from playground.algorithms.neural.functions import ACTIVATIONS, numbered
from playground.algorithms.reduction.rebuilding import (
    all_columns,
    column_names,
    mean_error_formula,
    projection_chart,
    shadows,
    squared_error,
    written,
)
from playground.core.algorithm import Data
from playground.core.charts import Chart
from playground.core.charts.diagram import Diagram, Layer, Unit
from playground.core.marks import Mark, Rings, Segments
from playground.core.questions import WhereTo
from playground.core.step import Story, Telling, told_later
from playground.printing.digits import portion
from playground.printing.rounding import apart, operands
from playground.textbook.arrays import Array
from playground.textbook.neural.optimisers import Adam
from playground.wording import count, factor, num, tex, tex_vector

if TYPE_CHECKING:
    from playground.algorithms.reduction.autoencoder import Autoencoder

CURVE_POINTS = 140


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
        return [Unit(numbered(letter, first + index), text) for index, text in enumerate(texts)]

    def values(X: Array) -> list[Array]:
        encoding = model.encoder.forward(X).values
        return [*encoding, *model.decoder.forward(encoding[-1]).values[1:]]

    names, weights, neurons = column_names(data), model.weights, 0
    layers = [Layer("inputs", units("x", [f"Input: {name}." for name in names]))]
    for depth, W in enumerate(weights[:-1], 1):
        if depth == len(weights) // 2:
            layers.append(Layer("code", units("z", ["A number of the code."] * W.shape[1]), W))
        else:
            title = "encoder" if depth < len(weights) // 2 else "decoder"
            layers.append(Layer(title, units("h", [f"A neuron of the {title}."] * W.shape[1], neurons), W))
            neurons += W.shape[1]
    layers.append(Layer("rebuilt", units("x′", [f"Rebuilt {name}." for name in names]), weights[-1]))
    return Diagram("Network", layers, values)


def picture(
    data: Data, model: Autoencoder, caption: str, formula: Sequence[str], *marks: Mark, focus: int | None = None
) -> Story:
    charts: list[Chart] = [diagram(data, model), projection_chart(data, model, focus)]
    values = {f"code{index + 1}": z for index, z in enumerate(model.embed(data.X).T[:3])}
    return Story(
        caption,
        formula,
        marks,
        charts if data.X.shape[1] == 2 else charts[::-1],  # the canvas cannot show what a wider table learns
        values=values | {"squared error": model.predict(data.X)},
        offer=all_columns(data),
    )


def fit_marks(data: Data, model: Autoencoder) -> list[Mark]:
    return [*shadows(data, model.rebuild(data.X)), learnt_shape(data, model)]


@told_later
def tell_encoding(data: Data, model: Autoencoder, wanted: int | None) -> Telling:
    x, z = data.X[0], model.embed(data.X[:1])[0]
    caption = (
        f"The encoder squeezes each point's {len(x)} numbers into a code of {len(z)}. "
        f"Its weights are still random: x gets z = {written(z)}."
    )
    if wanted and wanted > len(z):
        caption += f" A code of {wanted} would be longer than the point."
    yield caption
    formula = [f"z = f{tex_vector(x)}", f"= {tex_vector(z) if len(z) > 1 else tex(z[0])}"]
    return picture(data, model, caption, formula, Rings([0], label="x", role="focus"), focus=0)


@told_later
def tell_decoding(data: Data, model: Autoencoder) -> Telling:
    z = model.embed(data.X[:1])[0]
    shape = "curve" if len(z) == 1 else "surface"
    caption = f"The decoder rebuilds each point from its code alone. All that it can make lies on one {shape}."
    yield caption
    rebuilt = model.rebuild(data.X)
    formula = [rf"x' = g{tex_vector(z)}", f"= {tex_vector(rebuilt[0])}"]
    marks = learnt_shape(data, model), Rings(rebuilt[0], label="x′", role="focus")
    return replace(picture(data, model, caption, formula, *marks, focus=0), moved=rebuilt)


@told_later
def tell_error(data: Data, model: Autoencoder, error: float) -> Telling:
    caption = (
        f"Each point should come out where it went in, so no labels are needed. "
        f"The mean squared error starts at {num(error)}."
    )
    yield caption
    return picture(data, model, caption, mean_error_formula(model.predict(data.X)), *fit_marks(data, model))


@told_later
def tell_update(data: Data, before: Autoencoder, model: Autoencoder, adam: Adam, batch: Array, rate: float) -> Telling:
    gradients = adam.gradients[-1]
    place = np.unravel_index(np.abs(gradients).argmax(), gradients.shape)
    old, new = before.weights[-1][place], model.weights[-1][place]
    was, becomes = apart(old, new)
    caption = (
        f"The errors of a batch of {count(len(batch), 'point')} flow back through decoder and encoder, and every "
        f"weight takes a step. One goes from {num(was)} to {num(becomes)}."
    )
    yield caption
    old, rate, direction = operands(becomes, lambda w, rate, d: w - rate * d, old, rate, adam.direction(-1)[place])
    formula = [
        rf"\partial E / \partial w = {tex(gradients[place])}",
        r"w \leftarrow w - \eta \cdot \mathrm{Adam}(\partial E / \partial w)",
        rf"= {tex(old)} - {tex(rate)} \cdot {factor(direction)} = {tex(becomes)}",
    ]
    marks = learnt_shape(data, before, "before"), *fit_marks(data, model), Rings(batch, label="batch")
    return picture(data, model, caption, formula, *marks)


@told_later
def tell_epoch(
    data: Data, earlier: Autoencoder, model: Autoencoder, epoch: int, earlier_error: float, error: float
) -> Telling:
    old, new = map(num, apart(earlier_error, error))
    change = f"{'falls' if error < earlier_error else 'rises'} from {old} to" if old != new else "stays at"
    caption = f"Epoch {epoch}: every point has had its pull on the weights. The mean squared error {change} {new}."
    yield caption
    marks = learnt_shape(data, earlier, "an epoch ago"), *fit_marks(data, model)
    return picture(data, model, caption, mean_error_formula(model.predict(data.X)), *marks)


@told_later
def tell_divergence(data: Data, model: Autoencoder, epoch: int, rate: float) -> Telling:
    caption = (
        f"In epoch {epoch} the error exploded: a learning rate of {num(rate)} overshoots. "
        "This is the network from before. Lower η."
    )
    yield caption
    return picture(data, model, caption, mean_error_formula(model.predict(data.X)), *fit_marks(data, model))


@told_later
def tell_slide(data: Data, model: Autoencoder) -> Telling:
    errors = model.predict(data.X)
    worst = int(errors.argmax())
    caption = (
        "Training is over. Each point slides to where the network rebuilds it. "
        f"{data.name(worst).capitalize()} has the longest way: a squared error of {num(errors[worst])}."
    )
    yield caption
    rebuilt = model.rebuild(data.X)
    error, (x, copy) = squared_error(data.X[worst], rebuilt[worst])
    formula = [f"x = {tex_vector(x)}", f"x' = {tex_vector(copy)}", rf"\|x - x'\|^2 = {tex(error)}"]
    marks = learnt_shape(data, model), Segments([worst], rebuilt[worst], arrows=True, label="largest error")
    question = WhereTo("Where will the ringed point be rebuilt?", rebuilt[worst], about=[worst])
    return replace(picture(data, model, caption, formula, *marks, focus=worst), moved=rebuilt, question=question)


@told_later
def tell_end(data: Data, model: Autoencoder) -> Telling:
    X, k = data.X, model.encoder.widths[-1]
    errors = model.predict(X)
    variances = np.linalg.eigvalsh(np.cov(X.T, bias=True))[::-1].clip(0)
    kept, by_pca = 1 - errors.mean() / variances.sum(), round(variances[:k].sum() / variances.sum(), 13)
    caption = f"Rebuilt from {count(k, 'number')} each, the points keep {portion(max(kept, 0))} of their variance. "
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
    return picture(data, model, caption, formula, *fit_marks(data, model))
