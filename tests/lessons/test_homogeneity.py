"""The claims of the lesson on homogeneity, as the Scores tab shows them."""

import numpy as np
import pytest

from playground.core.scorecard import ALL_ALONE, ONE_CLUSTER
from playground.engine.worker.service import Service
from playground.scenes import library
from tests.support import lesson_runs, run_on


def shown(slide, step=-1):
    service = Service()
    service.complete(library.lesson("homogeneity").slides[slide - 1].bookmark.scene)
    return service.scores(step)


def agreement(card):
    return [dict(card.rows)[name] for name in ("homogeneity", "completeness", "V-measure")]


def test_the_worked_example_is_on_screen():
    (run,) = lesson_runs("homogeneity", 1)
    assert [run.scene.data.classes[label] for label in run.scene.data.labels] == ["cat", "cat", "dog", "dog", "bird"]
    assert run.predictions == [0, 0, 0, 1, 1]
    assert agreement(shown(1)) == ["0.375", "0.588", "0.458"] and not shown(1).remark
    assert run.metrics["homogeneity"] == pytest.approx(1 - 0.951 / 1.522, abs=1e-3)
    assert run.metrics["completeness"] == pytest.approx(1 - 0.4 / 0.971, abs=1e-3)


def test_both_extremes_are_perfect_in_one_score_and_have_no_silhouette():
    alone, together = shown(2), shown(3)
    assert agreement(alone)[:2] == ["1", "0.655"] and alone.remark == ALL_ALONE
    assert agreement(together) == ["0", "1", "0"] and together.remark == ONE_CLUSTER
    assert dict(alone.rows)["silhouette"] == dict(together.rows)["silhouette"] == "–"


def test_the_trade_on_iris():
    found = [run_on("iris", "agglomerative", n_clusters=k).metrics for k in range(1, 9)]
    assert np.argmax([each["v_measure"] for each in found]) + 1 == 3
    assert (np.diff([each["homogeneity"] for each in found]) >= 0).all()
    assert found[7]["completeness"] < found[3]["completeness"] < found[2]["completeness"]


def test_before_the_cut_there_is_nothing_to_score():
    assert not shown(1, step=0).rows and "no finished clustering" in shown(1, step=0).remark
