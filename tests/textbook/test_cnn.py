import numpy as np
import pytest
import scipy
from sklearn.datasets import load_digits

from playground.textbook.images.cnn import cross_entropy, dropout_mask, minibatches, train
from playground.textbook.images.convolution import convolve
from playground.textbook.images.network import Weights, backward, forward, random_weights
from playground.textbook.images.pretraining import (
    FineTuned,
    Labelled,
    Pretrained,
    masked_error,
    mean_and_margin,
    pretrain_and_fine_tune,
    random_masks,
)

PIXELS, DIGITS = (each[:100] for each in load_digits(return_X_y=True))
MANY = PIXELS.T.reshape(8, 8, -1) / 16
IMAGES = MANY[..., :5]


def exact_weights(images, outputs, rng):
    weights = random_weights(images, 3, 5, outputs, rng)
    return Weights(*(part + rng.normal(0, 0.1, part.shape) for part in weights))


def test_maps_and_pooling_agree_with_scipy():
    weights = exact_weights(IMAGES, 4, np.random.default_rng(0))
    layers = forward(weights, IMAGES)
    for index, (kernel, bias) in enumerate(zip(weights.filters, weights.filter_bias, strict=True)):
        sums = scipy.signal.correlate2d(IMAGES[..., 2], kernel, mode="same") + bias
        np.testing.assert_allclose(convolve(layers.patches, kernel, bias)[0, ..., 2], sums, atol=1e-12)
        np.testing.assert_allclose(layers.pooled[index, ..., 2], sums.clip(0).reshape(4, 2, 4, 2).max(axis=(1, 3)))


@pytest.mark.parametrize("case", ["classes", "dropout", "masked pixels", "odd sides"])
def test_gradients_agree_with_finite_differences(case):
    rng = np.random.default_rng(1)
    images = IMAGES[:7, 1:6] if case == "odd sides" else IMAGES  # real digits, whose blank blocks are ties
    weights = exact_weights(images, 64 if case == "masked pixels" else 5, rng)
    kept = dropout_mask(5, 5, 0.4, rng) if case == "dropout" else 1.0
    masked = random_masks(images, 0.25, rng) & (case == "masked pixels")

    def judged():
        layers = forward(weights, images * ~masked, kept)
        if masked.any():
            return layers, *masked_error(layers.outputs, images, masked)
        return layers, *cross_entropy(layers.outputs, np.arange(5))

    layers, _, d_outputs = judged()
    for part, gradient in zip(weights, backward(weights, layers, d_outputs, kept), strict=True):
        slopes = np.zeros_like(part)
        for index in np.ndindex(part.shape):
            for nudge, sign in ((1e-6, 1), (-2e-6, -1), (1e-6, 0)):
                part[index] += nudge
                slopes[index] += sign and sign * judged()[1] / 2e-6
        assert slopes.any()
        np.testing.assert_allclose(gradient, slopes, rtol=1e-4, atol=1e-8)


def test_the_first_update_moves_each_weight_by_the_rate_against_its_gradient():
    rng = np.random.default_rng(0)
    start = exact_weights(IMAGES, 5, rng)
    first, *_, last = train(start, IMAGES, DIGITS, minibatches(5, 5, 30, rng), 0.01)
    _, d_outputs = cross_entropy(first.layers.outputs, DIGITS[first.rows])
    gradient = backward(start, first.layers, d_outputs).filters
    np.testing.assert_allclose(first.weights.filters, start.filters - 0.01 * np.sign(gradient), atol=1e-5)
    assert last.adam.updates == 30 and last.loss < first.loss / 2


def test_pretraining_comes_before_the_few_labels_and_both_networks_learn_them():
    events = list(pretrain_and_fine_tune(MANY, DIGITS, 10, 2, 0.25, 3, np.random.default_rng(0)))
    *epochs, labelled = events[1:5]
    assert [type(event) for event in (*epochs, labelled, events[-1])] == [Pretrained] * 3 + [Labelled, FineTuned]
    assert np.bincount(DIGITS[labelled.rows]).tolist() == [2] * 10
    for weights in (events[-1].weights, events[-1].twin):
        assert (forward(weights, MANY[..., labelled.rows]).outputs.argmax(axis=0) == DIGITS[labelled.rows]).all()


def test_the_margin_is_scipys():
    gains = np.array([3.0, -1, 4, 6])
    mean, margin = mean_and_margin(gains)
    assert (mean - margin, mean + margin) == pytest.approx(scipy.stats.ttest_1samp(gains, 0).confidence_interval())
