"""The order of the course, its reach, and the claims of the lessons that tour several entries."""

import tomllib
from dataclasses import replace

import pytest

from playground.algorithms import registry
from playground.bundled import ASSETS
from playground.engine.timeline.run import Run
from playground.scenes import library
from tests.support import lesson_runs, run_on


def runs(name):
    """Every pane of every slide."""
    return [run for slide in range(len(library.lesson(name).slides)) for run in lesson_runs(name, slide + 1)]


def accuracy(*panes):
    return [round(100 * run.metrics["test_accuracy"]) for run in panes]


def test_every_entry_is_reached_from_a_lesson():
    taught = {
        scene.algorithm
        for name in library.outlines()
        for slide in library.lesson(name).slides
        for scene in slide.bookmark.comparison.scenes(slide.bookmark.scene)
    }
    assert set(registry()) - taught == set()


def test_the_course_holds_each_lesson_once_from_vectors_to_fairness():
    order = [name for chapter in library.chapters() for name in chapter.lessons]
    assert sorted(order) == sorted(path.stem for path in (ASSETS / "lessons").glob("*.toml"))
    plan = tomllib.loads((ASSETS / "course.toml").read_text(encoding="utf-8"))
    assert set(plan["covers"]) <= set(order)
    assert order == list(library.outlines())
    assert order[:3] == [library.TOUR, "vector-basics", "probability"] and order[-1] == "failed-group"


def test_preparing():
    scaling, raw, scaled, filled, widths, counts, bootstrap = runs("preparing")
    variances = scaling.training.data.X.var(axis=0)
    assert variances[1] / variances.sum() > 0.99 and "every column has the same part" in scaling[-1].caption
    assert accuracy(raw, scaled) == [88, 96]
    assert filled.scene.table.column("age").missing > 200 and filled.metrics["missing"] == 0
    assert "3, 51, 45, 1 rows" in widths[-1].caption and "25, 25, 25, 25 rows" in counts[-1].caption
    assert "leaves out 38 of the 100" in bootstrap[-1].caption


def test_baselines():
    zero, one, _, tree, one_on_xor, tree_on_xor = runs("baselines")
    assert accuracy(zero, one, tree, tree_on_xor) == [33, 93, 97, 85] and accuracy(one_on_xor)[0] <= 50
    assert one[-1].caption.startswith("petal_width") and tree.metrics["leaves"] == 7 and tree.training.test.sum() == 30


def test_many_margins():
    classes, grades, ranks, forced, free = runs("many-margins")
    assert accuracy(classes, grades, ranks, forced, free) == [100, 100, 100, 81, 100]
    assert classes.metrics["train_accuracy"] == ranks.metrics["train_accuracy"] == 1


def test_local_fits():
    window, means, lines, network = runs("local-fits")
    straight = Run(replace(window.scene, algorithm="linear-regression", parameters={})).advance()
    assert window.metrics["test_rmse"] / straight.metrics["test_rmse"] == pytest.approx(1 / 3, abs=0.02)
    assert [run.metrics["test_rmse"] for run in (lines, means)] == pytest.approx([0.37, 0.51], abs=0.0055)
    assert network.metrics["test_r2"] > 0.85


def test_piece_by_piece():
    steps, means, lines, boosted = runs("piece-by-piece")
    assert steps.metrics["leaves"] == 4 and round(steps.metrics["train_r2"], 2) == 0.98
    assert (means.metrics["leaves"], lines.metrics["leaves"]) == (8, 3)
    assert lines.metrics["test_rmse"] < means.metrics["test_rmse"]
    single = Run(replace(boosted.scene, algorithm="regression-tree", parameters={"max_depth": 2})).advance()
    assert boosted.metrics["test_rmse"] < single.metrics["test_rmse"]


def test_many_opinions():
    vote, _, stack, mixture, forest, bayes = runs("many-opinions")
    assert "gets 12 training rows wrong; alone, the members got 12, 12, 0" in vote[-1].caption
    assert accuracy(vote, stack) == [90, 100] and mixture.metrics["train_accuracy"] == 78 / 80
    assert "wrong 15% of the time, and the vote 12%" in forest[-1].caption
    assert round(bayes.metrics["map_posterior"], 2) == 0.14


def test_share_or_split():
    usual, _, fuzzier, blobs, long = runs("share-or-split")
    assert [(run[-1].story.memberships.max(axis=1) < 0.6).sum() for run in (usual, fuzzier)] == [7, 80]
    assert blobs.metrics["v_measure"] == pytest.approx(1) and long.metrics["v_measure"] < 0.05
    halves = run_on("stretched", "divisive", n_clusters=2)
    assert len(set(zip(halves.predictions, halves.training.data.y, strict=True))) == 6


def test_what_is_usual():
    linear, bent, single, polluted, clean = runs("what-is-usual")
    assert "keep 74%" in linear[-1].caption and "keep 98%" in bent[-1].caption and "keeps 74%" in bent[-1].caption
    assert "5 of 5 global anomalies, with 0 false" in single[-1].caption
    assert "0 of 7" in polluted[-1].caption and "7 of 7" in clean[-1].caption


def test_two_errors():
    (run,), slides = lesson_runs("two-errors", 3), library.lesson("two-errors").slides
    stiff, supple = (run[slide.stops[-1].ordinal] for slide in slides[:2])
    assert (
        stiff.metrics["bias"] > 5 * stiff.metrics["variance"]
        and supple.metrics["variance"] > 5 * supple.metrics["bias"]
    )
    assert "degree = 1" in run[1].caption and "degree = 15" in run[slides[1].start.ordinal].caption
    assert all(text in run[-1].caption for text in ("degree = 5,", "0.108", "0.0839"))
