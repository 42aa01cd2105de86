"""What the lessons on trees claim, held to their computed runs."""

from dataclasses import replace

from playground.engine.timeline.run import Run
from tests.support import accuracy, all_lesson_runs, lesson_runs


def test_baselines():
    zero, one, _, tree, one_on_xor, tree_on_xor = all_lesson_runs("baselines")
    assert accuracy(zero, one, tree, tree_on_xor) == [33, 93, 97, 85] and accuracy(one_on_xor)[0] <= 50
    assert one[-1].caption.startswith("petal width") and tree.metrics["leaves"] == 7 and tree.training.test.sum() == 30


def test_piece_by_piece():
    steps, means, lines, boosted = all_lesson_runs("piece-by-piece")
    assert steps.metrics["leaves"] == 4 and round(steps.metrics["train_r2"], 2) == 0.98
    assert (means.metrics["leaves"], lines.metrics["leaves"]) == (8, 3)
    assert lines.metrics["test_rmse"] < means.metrics["test_rmse"]
    single = Run(replace(boosted.scene, algorithm="regression-tree", parameters={"max_depth": 2})).advance()
    assert boosted.metrics["test_rmse"] < single.metrics["test_rmse"]


def test_many_opinions():
    vote, _, stack, mixture, forest, bayes = all_lesson_runs("many-opinions")
    assert "gets 12 training rows wrong; alone, the members got 12, 12, 0" in vote[-1].caption
    assert accuracy(vote, stack) == [90, 100] and mixture.metrics["train_accuracy"] == 78 / 80
    assert "wrong 15% of the time, and the vote 12%" in forest[-1].caption
    assert round(bayes.metrics["map_posterior"], 2) == 0.14


def test_gain_and_gain_ratio_disagree():
    gain, ratio = lesson_runs("gain-ratio", 3)
    assert [run.training.data.features[run[-1].model.root.split.feature].name for run in (gain, ratio)] == [
        "Outlook",
        "Wind",
    ]
    assert gain.predictions != ratio.predictions
