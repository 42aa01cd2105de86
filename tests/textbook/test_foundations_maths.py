import numpy as np
import pytest
from scipy import spatial, stats

from playground.textbook.foundations import distributions, events, matrices, vectors


@pytest.mark.parametrize("seed", range(3))
def test_vectors_measure_as_in_numpy(seed):
    u, v = np.random.default_rng(seed).normal(size=(2, 3))
    norms = vectors.norm(u), *vectors.l1_and_max_norms(u)
    assert norms == pytest.approx([np.linalg.norm(u, order) for order in (2, 1, np.inf)])
    assert vectors.distance(u, v) == pytest.approx(spatial.distance.euclidean(u, v))
    assert vectors.inner(u, v) == pytest.approx(np.dot(u, v))
    assert vectors.cosine(u, v) == pytest.approx(1 - spatial.distance.cosine(u, v))
    np.testing.assert_allclose(vectors.projection(u, v), v * np.linalg.lstsq(v[:, None], u)[0])


def test_a_matrix_agrees_with_numpy():
    A, X = np.split(np.random.default_rng(1).normal(size=(7, 2)), [2])
    np.testing.assert_allclose(matrices.transform(A, X), (A @ X.T).T)
    assert matrices.determinant(A) == pytest.approx(np.linalg.det(A))
    np.testing.assert_allclose(matrices.inverse(A), np.linalg.inv(A))


def test_a_matrix_that_is_singular_by_hand_is_singular():
    A = np.array([[0.1, 0.3], [1, 3]])
    assert matrices.determinant(A) == 0 and not matrices.transform(A, matrices.null_vector(A)).any()
    assert matrices.determinant(np.array([[999_999.0, 1_000_000], [999_998, 999_999]])) == 1


def test_the_distributions_are_scipys():
    samples = np.random.default_rng(0).normal(3, 2, 30)
    fitted = distributions.fit_normal(samples)
    assert fitted == pytest.approx(stats.norm.fit(samples))
    np.testing.assert_allclose(distributions.normal_density(samples, *fitted), stats.norm.pdf(samples, *fitted))
    counts = np.array([[2, 1, 1], [0, 3, 1]])
    p = distributions.fit_multinomial(counts)
    assert p.tolist() == [0.25, 0.5, 0.25]
    assert distributions.multinomial_probability(counts[0], p) == pytest.approx(stats.multinomial.pmf(counts[0], 4, p))
    assert distributions.standard_error(0.3, 50) == pytest.approx(stats.binom.std(50, 0.3) / 50)


def test_the_events_of_a_die():
    faces = np.arange(1, 7)
    even, low, high = faces % 2 == 0, faces <= 2, faces >= 4
    assert (events.probability(low), events.joint(even, high), events.conditional(even, high)) == (1 / 3, 1 / 3, 2 / 3)
    assert events.bayes_rule(events.conditional(low, even), 1 / 2, 1 / 3) == events.conditional(even, low) == 1 / 2
    assert events.independent(even, low) and not events.independent(even, high)
    assert events.conditional(even, faces > 6) is None
