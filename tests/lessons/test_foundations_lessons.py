"""What the lessons on vectors and probability claim, held to their computed runs."""

import numpy as np
import pytest

from playground.textbook.foundations.events import conditional, joint, probability
from playground.textbook.foundations.matrices import determinant
from playground.textbook.foundations.vectors import cosine
from tests.support import lesson_runs


def test_the_lesson_on_vectors():
    (norms,), (pair,), (square,), (moved,), (flat,) = (lesson_runs("vector-basics", slide) for slide in range(1, 6))
    assert [np.linalg.norm(norms[0].model.u, order) for order in (2, 1, np.inf)] == pytest.approx([2, 2.8, 1.6])
    assert "u·v = 4." in pair[4].caption and cosine(pair[0].model.u, pair[0].model.v) == pytest.approx(0.8)
    assert cosine(square[0].model.u, square[0].model.v) == 0 and "orthogonal" in square[4].caption
    assert determinant(moved[0].model.A) == pytest.approx(0.8) and np.allclose(
        moved[-1].story.moved, moved.training.data.X
    )
    assert flat.outcome == "singular" and np.linalg.matrix_rank(flat[-1].story.moved) == 1


def test_the_lesson_on_probability():
    (coin,), (handful,), (heights,), (humps,), (boxes,), (test,) = (
        lesson_runs("probability", slide) for slide in range(1, 7)
    )
    fit, population = heights[-1].model, heights.training.data.X[:, 0]
    assert len(heights) == 258 and (fit.mean, fit.deviation) == pytest.approx(
        (population.mean(), population.std()), abs=1
    )
    assert coin.training.data.y.mean() == 0.1 and coin[1].model.p[0] in (0, 1) and abs(coin[-1].model.p[0] - 0.9) < 0.02
    assert handful.training.data.y.mean() == 0.5 and 0.28 < handful[-1].story.charts[0].seen[3] < 0.38
    assert (np.abs(humps.training.data.X[:, 0] - humps[-1].model.mean) < 0.3).mean() < 0.03
    assert 0 < joint(*boxes[0].model.inside) < conditional(*boxes[0].model.inside)
    E, F = test[0].model.inside
    assert conditional(F, E) == 1 and conditional(E, F) < 0.3 and probability(E) < 0.1
