"""Networks and the autoencoder, against finite differences and a calculation by hand."""

from dataclasses import replace

import numpy as np
import pytest

from playground.textbook.neural.activations import ACTIVATIONS
from playground.textbook.neural.backpropagation import backpropagation, backward, inverted_dropout
from playground.textbook.neural.network import Network, forward
from playground.textbook.neural.optimisers import SGD
from playground.textbook.neural.outputs import LINEAR, SIGMOID, SOFTMAX, SQUARED_SIGMOID
from playground.textbook.reduction.autoencoder import autoencoder, reconstruct, untrained


def slopes(loss, network):
    """Of the loss, for each weight in turn."""

    def nudged(layer, place, by):
        weights = [W.copy() for W in network.weights]
        weights[layer][place] += by
        return loss(replace(network, weights=weights))

    places = [(layer, place) for layer, W in enumerate(network.weights) for place in np.ndindex(W.shape)]
    return [(nudged(*place, 1e-6) - nudged(*place, -1e-6)) / 2e-6 for place in places]


def flat(gradients):
    return np.concatenate([gradient.ravel() for gradient in gradients])


@pytest.mark.parametrize(("output", "outputs"), [(SIGMOID, 1), (SOFTMAX, 3), (SQUARED_SIGMOID, 3), (LINEAR, 1)])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_gradients_match_finite_differences(activation, output, outputs):
    """With dropout and weight decay at once."""
    rng, alpha = np.random.default_rng(1), 0.3
    X = rng.normal(size=(5, 7))
    y = np.eye(3)[rng.integers(0, 3, 5)][:, :outputs]
    start = [rng.normal(0, 0.6, shape) for shape in ((8, 4), (5, 3), (4, outputs))]
    network, dropout = Network(start, ACTIVATIONS[activation], output), inverted_dropout([4, 3], 0.25, rng)
    propagated, backpropagated, _ = backpropagation(network, [(X, y)], SGD(), 1, alpha, dropout)

    def loss(network):
        *_, last = forward(network, X, propagated.masks)
        decay = alpha / 2 * sum((W[1:] ** 2).sum() for W in network.weights)
        return (output.loss(last.z, y).sum() + decay) / len(X)

    np.testing.assert_allclose(flat(backpropagated.optimiser.gradients), slopes(loss, network), rtol=1e-5, atol=1e-7)


def test_one_example_by_hand():
    weights = [np.array([[0.0, 0], [1, -1], [1, 1]]), np.array([[-0.5], [0.5], [-1]])]
    network, x, y = Network(weights, ACTIVATIONS["relu"], SIGMOID), np.array([[1.0, 2]]), np.ones((1, 1))
    propagated, _, updated = backpropagation(network, [(x, y)], SGD(), eta=0.1)
    assert [layer.a.tolist() for layer in propagated.layers] == [[[3, 1]], [[0.5]]]
    _, hidden_deltas = backward(network, propagated.layers, np.array([[-0.5]]))
    assert hidden_deltas.tolist() == [[-0.25, 0.5]]
    hidden, output = updated.network.weights
    np.testing.assert_allclose(hidden.T, [[0.025, 1.025, 1.05], [-0.05, -1.05, 0.9]])
    np.testing.assert_allclose(output.T, [[-0.45, 0.65, -0.95]])


def test_a_step_that_cancels_a_weight_leaves_exactly_0():
    network = Network([np.array([[0.3], [0.0]])], ACTIVATIONS["relu"], LINEAR)
    *_, updated = backpropagation(network, [(np.zeros((1, 1)), np.array([[-2.7]]))], SGD(), eta=0.1)
    assert not updated.network.weights[0].any()


def test_dropout_switches_off_its_share_and_keeps_the_mean():
    masks = np.hstack(inverted_dropout([6, 4], 0.4, np.random.default_rng(0))(2000))
    assert (masks == 0).mean() == pytest.approx(0.4, abs=0.02) and masks.mean() == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("activation", ["tanh", "relu", "identity"])
@pytest.mark.parametrize("hidden", [(), (4,), (4, 3)])
def test_the_autoencoders_gradients_match_finite_differences(activation, hidden):
    rng, widths = np.random.default_rng(0), [3, *hidden, 2]
    X = rng.normal(size=(7, 3))
    encoder, decoder = (untrained(each, ACTIVATIONS[activation], rng) for each in (widths, widths[::-1]))

    def error(encoder, decoder):
        *_, measured = reconstruct(X, encoder, decoder)
        return measured.errors.mean()

    (trained,) = autoencoder(X, encoder, decoder, 0.1, 1, len(X), rng)
    expected = slopes(lambda each: error(each, decoder), encoder) + slopes(lambda each: error(encoder, each), decoder)
    np.testing.assert_allclose(flat(trained.adam.gradients), expected, atol=1e-6)
