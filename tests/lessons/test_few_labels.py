"""What the lessons on learning from few labels claim, held to their computed runs."""

import numpy as np

from playground.data.dataset import UNLABELLED
from tests.algorithms.test_active_learning import curves, unasked_clumps
from tests.algorithms.test_self_training import first_and_last, wrong_by_round
from tests.support import lesson_runs


def test_spreading_mistake():
    (run,) = lesson_runs("spreading-mistake", 1)
    assert (run.training.data.y != UNLABELLED).sum() == 2
    assert np.round(first_and_last(run), 2).tolist() == [0.64, 0.99]
    (run,) = lesson_runs("spreading-mistake", 2)
    assert np.round(first_and_last(run), 2).tolist() == [0.96, 0.5] and wrong_by_round(run)[:3] == [0, 6, 26]
    after_one_round = run[3].story.labels
    assert (after_one_round == 0).sum() > 3 * (after_one_round == 1).sum()
    (run,) = lesson_runs("spreading-mistake", 3)
    assert 0.5 < run.metrics["hidden_accuracy"] < 0.56
    guessing, asking = lesson_runs("spreading-mistake", 4)
    assert guessing.metrics["guessed"] > 100 and guessing.metrics["hidden_accuracy"] == 0.5
    assert (asking.metrics["asked"], asking.metrics["hidden_accuracy"]) == (5, 1)


def test_right_question():
    (run,) = lesson_runs("right-question", 2)
    ours, random = curves(run)
    assert sorted(run.training.data.y[run.training.data.y >= 0]) == [0, 1, 2]
    assert ours[4] == 1 > random.max() and len(random) == 13
    assert lesson_runs("right-question", 3)[0][-1].story.prompt
    (run,) = lesson_runs("right-question", 4)
    assert "all agree" in run[1].caption and "They disagree" in run[13].caption
    (run,) = lesson_runs("right-question", 5)
    ours, random = curves(run)
    assert round(ours[-1], 2) == 0.75 and random[-1] > 0.85 and unasked_clumps(run) == [0]
