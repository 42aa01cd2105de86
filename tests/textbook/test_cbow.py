import numpy as np
import pytest
import scipy

from playground.textbook.language.cbow import cbow, cross_entropy, random_weights
from playground.textbook.language.gaps import gaps_in

GAPS = gaps_in([("a", "b", "odd", "a", "c"), ("c", "c", "b")], ["a", "b", "c"], [-2, -1, 1])


def test_context_stops_at_the_sentence_and_rare_words_are_never_hidden():
    gaps = gaps_in([("a", "odd", "b"), ("b", "a")], ["a", "b"], [-1, 1])
    assert gaps.hidden.tolist() == [0, 1, 1, 0] and gaps.context.tolist() == [[3, 2], [2, 3], [3, 0], [1, 3]]


def test_gradients_agree_with_finite_differences():
    weights = random_weights(3, 3, 4, np.random.default_rng(0))
    *_, updated = cbow(weights, [GAPS], rate=0.01)
    assert cross_entropy(updated.weights, GAPS) < cross_entropy(weights, GAPS)
    for part, gradient in zip(weights, updated.gradients, strict=True):
        for index in np.ndindex(part.shape):
            part[index] += 1e-6
            above = cross_entropy(weights, GAPS)
            part[index] -= 2e-6
            assert gradient[index] == pytest.approx((above - cross_entropy(weights, GAPS)) / 2e-6, abs=1e-6)
            part[index] += 1e-6


def test_probabilities_follow_distances():
    weights = random_weights(3, 3, 4, np.random.default_rng(0))
    _, guessed, _ = cbow(weights, [GAPS], rate=0.01)
    distances = scipy.spatial.distance.cdist(guessed.guess, weights.E[:3], "sqeuclidean")
    np.testing.assert_allclose(guessed.P, scipy.special.softmax(-distances, axis=1))
