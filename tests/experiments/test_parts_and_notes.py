"""A fold is called validation everywhere, notes count what the frame lacks, and no parameter is dropped unsaid."""

import csv
import re

import numpy as np
import pytest

from playground.cli import main
from playground.core.charts import Matrix
from playground.core.step import IDLE, TESTED, TRAINED, VALIDATED
from playground.data import catalogue
from playground.data.dataset import Recipe
from playground.data.synthetic.generators import generate
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.experiments.validation.learning_curve import Line
from playground.scenes import files
from playground.scenes.bookmarks import Bookmark

MOONS, SINE = generate(Recipe("moons", 40, 0.7)), generate(Recipe("sine", 40))
SMALL = Viewport(width=120, height=90)
FOLDED = {
    "cross-validation": {"n_splits": 2},
    "tuning": {"cv": 2, "values": [1, 2]},
    "learning-curve": {"cv": 2, "n_sizes": 2},
    "subset-selection": {"cv": 2},
    "leakage": {"cv": 2, "k": 1},
}


@pytest.mark.parametrize("name", FOLDED)
@pytest.mark.parametrize(("data", "learner"), [(MOONS, "knn"), (SINE, "linear-regression")])
def test_only_the_held_out_rows_are_called_test(name, data, learner):
    run = Run(Scene(data, name, FOLDED[name] | {"learner": learner}, test_share=0.2)).advance()
    framer, held_out, folds = Framer(run), run.scene.test_rows(), 0
    for index, step in enumerate(run):
        if step.parts is None or VALIDATED not in step.parts:
            assert step.parts is None or held_out[step.parts == TESTED].all()
            continue
        frame, folds = framer.frame(index, SMALL), folds + 1
        headings = [each.title if isinstance(each, Matrix) else each.header[-1] for each in frame.score_charts]
        labels = [label for _, label in frame.stats] + [mark.label for mark in frame.marks]
        said = " ".join([frame.caption, *frame.formula, frame.pseudocode[frame.line - 1], *headings, *labels])
        assert frame.points.validating and not held_out[frame.points.test].any() and "test" not in said
        assert not step.model or headings[-1] == "validation"
    assert folds >= 2


def test_a_learning_curves_validation_score_is_the_mean_of_its_folds():
    run = Run(Scene(MOONS, "learning-curve", {"train_sizes": [20]})).advance()
    folds = [
        np.mean((run.results(step) == MOONS.labels)[step.parts == VALIDATED])
        for step in run
        if step.line is Line.VALIDATE
    ]
    assert run.metrics["validation_accuracy"] == pytest.approx(np.mean(folds)) != folds[0]
    assert run.metrics["validation_fold_accuracy"] == folds[0]
    assert not [name for name in run.metrics if name.startswith("test")]


@pytest.mark.parametrize("strategy", ["mean", "predicted", "drop"])
@pytest.mark.parametrize("name", ["penguins", "titanic"])
def test_the_note_on_rows_not_drawn_follows_the_filling(name, strategy):
    data = catalogue.load(name)
    run = Run(Scene(data, "imputation", {"strategy": strategy})).advance()
    framer, counts = Framer(run), []
    for index in sorted({*range(min(len(run), 7)), len(run) - 1}):
        frame = framer.frame(index, SMALL)
        said = re.findall(r"(\d+) rows? not drawn", " ".join(note.text for note in frame.notes))
        counts.append(int(said[0]) if said else 0)
        assert counts[-1] == np.isnan(frame.points.xy).any(axis=1).sum()
        assert not [note for note in frame.notes if "kept" in note.text]
    incomplete = np.isnan(data.matrix(data.axes)).any(axis=1).sum()
    assert counts[0] == incomplete > 0
    assert counts[-1] == (incomplete if strategy == "drop" else 0)


@pytest.mark.parametrize(
    ("name", "data", "parameters", "words"),
    [
        ("cross-validation", SINE, {"shuffle": False, "learner": "linear-regression"}, "in the table's order"),
        ("learning-curve", MOONS, {"n_sizes": 4, "train_sizes": [5, 9]}, "2 sizes, not 4"),
        ("leakage", MOONS, {"k": 7}, "Keeping 7 would drop nothing"),
        ("subset-selection", MOONS, {"n_features_to_select": 7}, "too few to keep 7"),
        ("bias-variance", MOONS, {"n_values": 3, "learner": "nearest-centroid"}, "1 value, not 3"),
    ],
)
def test_a_parameter_that_cannot_be_followed_is_named(name, data, parameters, words):
    run = Run(Scene(data, name, parameters))
    assert words in " ".join(step.caption for step in run.advance(enough=lambda: len(run) > 1))


@pytest.mark.parametrize(("name", "step", "part"), [("cross-validation", 3, "validation"), ("holdout", 2, "test")])
def test_an_exported_table_names_the_parts_of_the_experiments_own_split(tmp_path, name, step, part):
    scene = Scene(MOONS, name, test_share=0.2)
    files.save(saved := tmp_path / "folds.playground", Bookmark(scene))
    table = tmp_path / "folds.csv"
    assert main(["export", str(saved), "--step", str(step), "-o", str(table)]) == 0
    names = {TRAINED: "train", VALIDATED: part, TESTED: part, IDLE: "not used"}
    written = [row["part"] for row in csv.DictReader(table.read_text("utf-8-sig").splitlines())]
    assert written == [names[each] for each in Run(scene).advance()[step - 1].parts] and part in written


def test_only_a_sealed_test_set_is_named_as_one_among_the_unused_points():
    for name, sealed in (("tuning", True), ("learning-curve", False)):
        run = Run(Scene(MOONS, name, test_share=0.25))
        points = Framer(run).points(run[0])
        assert points.unused.any() and points.sealed == sealed
