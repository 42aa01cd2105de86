"""What the lessons on backpropagation and hidden layers claim, against the runs that they show."""

import numpy as np
import pytest

from tests.algorithms.test_mlp import is_linear, weights
from tests.support import lesson_runs


def test_it_learns_the_two_spirals():
    (run,) = lesson_runs("hidden-layers", 6)
    assert run.scene.data.recipe.generator == "spirals"
    assert run.metrics["train_accuracy"] >= 0.99 and run.metrics["test_accuracy"] >= 0.95


def test_the_hidden_layers_lesson():
    alone, two, linear, product = (lesson_runs("hidden-layers", slide)[0] for slide in (1, 2, 4, 5))
    assert is_linear(alone) and is_linear(linear) and set(linear.predictions) == {"A", "B"}
    assert max(alone.metrics["train_accuracy"], linear.metrics["train_accuracy"]) <= 0.76
    assert two.metrics["train_accuracy"] == product.metrics["train_accuracy"] == 1
    first, second = two[-1].model.network.weights[0][1:].T
    assert abs(first @ second) > 0.9 * np.linalg.norm(first) * np.linalg.norm(second)  # parallel: a band
    *others, of_product = np.abs(weights(product[-1]))
    assert of_product > 5 * max(others)


def test_the_backpropagation_lesson_gives_the_numbers_found_by_hand():
    (run,) = lesson_runs("backpropagation", 1)

    def notes(step):
        return [unit.note for layer in run[step - 1].story.charts[0].layers for unit in layer.units]

    assert notes(5) == ["1", "2", "3", "1", "0.5"] and "0.693" in run[5].caption
    assert notes(9) == ["1", "2", "δ −0.25", "δ 0.5", "δ −0.5"]
    hidden, output = run[9].model.network.weights
    np.testing.assert_allclose(hidden.T, [[0.025, 1.025, 1.05], [-0.05, -1.05, 0.9]])
    np.testing.assert_allclose(output.T, [[-0.45, 0.65, -0.95]])
    assert ("h₁ → ŷ", "0.5", "−1.5", "0.65") in run[9].story.charts[-1].rows
    assert run[9].model.probabilities(np.array([[1.0, 2]]))[0, 1] == pytest.approx(0.72, abs=0.005)

    assert notes(13)[:2] == ["2", "0"] and notes(13)[3] == "0" and notes(18)[3] == "δ 0"
    np.testing.assert_array_equal(run[18].model.network.weights[0][:, 1], hidden[:, 1])
    assert run.metrics["train_accuracy"] == 1 and run.metrics["train_loss"] < 0.05
    activation = run[17].story.charts[1]
    assert activation.points[activation.focus, 0] < 0 and activation.note == "h₂: slope 0"


def test_training_moves_the_sums_to_where_tanh_saturates():
    (run,) = lesson_runs("hidden-layers", 3)
    first, last = (np.median(1 - run[index].story.charts[1].points[:, 1] ** 2) for index in (0, -1))
    assert last < 0.1 < 0.3 < first
