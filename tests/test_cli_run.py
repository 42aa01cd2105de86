"""`playground run` loses no input, drops no parameter, and keeps a long run short."""

import json
import re
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import playground
from playground.algorithms import find, registry
from playground.algorithms.given import as_meant
from playground.bundled import DATASETS
from playground.cli import main, reporting, run
from playground.core.parameters import build, specs
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run
from playground.scenes import files
from playground.scenes.bookmarks import Bookmark, Lesson, Slide
from tests.stock import stock_scene
from tests.support import arrays

PLUGIN = DATASETS.parent / "docs" / "examples" / "my_algorithm.py"


@pytest.mark.parametrize(
    "command",
    [
        "run knn --data mine.csv --save mine.csv",
        "run knn --data mine.csv --save folder/../mine.csv",
        "run knn --data mine.csv --save link.playground",
        "run knn --data iris --save mine.csv",
        "run knn --data scene.playground --save scene.playground",
        "--plugin mine.py run knn --data iris --save mine.py",
        "--plugin mine.py export scene.playground -o mine.py",
    ],
)
def test_no_output_replaces_an_input(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("playground.algorithms.plugins.load", lambda path, source: [])
    (tmp_path / "folder").mkdir()
    (tmp_path / "mine.csv").write_bytes((DATASETS / "iris.csv").read_bytes())
    (tmp_path / "mine.py").write_bytes(PLUGIN.read_bytes())
    (tmp_path / "link.playground").hardlink_to("mine.csv")
    assert main(["run", "svm", "--data", "iris", "--save", "scene.playground"]) == 0
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    assert main(command.split()) == 2
    assert re.search("would be lost|is not a scene", capsys.readouterr().err)
    assert before == {path: path.read_bytes() for path in tmp_path.glob("*.*")}


def test_a_scene_replaces_an_earlier_scene(tmp_path):
    for algorithm in ("svm", "knn"):
        assert main(["run", algorithm, "--data", "iris", "--save", str(tmp_path / "scene.json")]) == 0
    assert files.load(tmp_path / "scene.json").scene.algorithm == "knn"


def test_p_alone_means_the_minkowski_metric():
    rng = np.random.default_rng(0)
    X, y, queries = rng.normal(size=(60, 3)), rng.integers(2, size=60), rng.normal(size=(200, 3))
    model = playground.run("knn", X, y, p=1)[-1].model
    assert model.predict(queries).tolist() == KNeighborsClassifier(p=1).fit(X, y).predict(queries).tolist()


def test_a_member_and_a_stage_imply_their_choices_too(tmp_path):
    options = ["--set", "learner=knn p=1", "--prepare", "share=0.8", "--save", str(tmp_path / "scene.playground")]
    assert main(["run", "cross-validation", "--data", "iris", *options]) == 0
    scene = files.load(tmp_path / "scene.playground").scene
    assert (scene.learner.parameters.metric, scene.preparation.augmentation) == ("minkowski", "subsample")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("knn --set p=1 --set metric=cosine", "p has no effect with metric=cosine. Set metric to minkowski"),
        ("knn --prepare n_bins=3", "Set binning to uniform or quantile or kmeans"),
    ],
)
def test_a_parameter_that_cannot_count_is_refused(options, cause, capsys):
    assert main(["run", "--data", "iris", *options.split()]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("name", registry())
def test_any_parameter_given_alone_counts_or_is_refused(name):
    declaration = registry()[name].parameters
    for parameter, spec in specs(declaration).items():
        try:
            assert spec.applies(build(declaration, as_meant(declaration, {parameter: spec.default})))
        except playground.InputError as refusal:
            assert f"{parameter} has no effect" in str(refusal) or any(other in str(refusal) for other in spec.when)


def test_a_split_that_an_algorithm_has_no_use_for_is_named(capsys):
    assert main(["run", "kmeans", "--data", "iris", "--test-share", "0.2"]) == 0
    assert "no rows are held out" in capsys.readouterr().err
    with pytest.warns(UserWarning, match="no labels are hidden"):
        playground.run("kmeans", *arrays("iris"), hidden_share=0.5)


@pytest.mark.parametrize("options", ["perceptron --data xor", "perceptron --data xor --set max_iter=300"])
def test_a_long_run_is_printed_coarsely_and_json_has_it_all(options, capsys):
    main(["run", *options.split(), "--json"])
    captions = [step["caption"] for step in json.loads(capsys.readouterr().out)["steps"]]
    main(["run", *options.split()])
    printed = capsys.readouterr().out
    steps = {int(number): caption for number, caption in re.findall(r"(?m)^ *(\d+)  (.*)$", printed)}
    assert 10 < len(steps) <= run.MOST_LINES < len(captions) and {1, len(captions)} <= set(steps)
    assert all(captions[number - 1] == caption for number, caption in steps.items())
    assert f"shown: {len(steps)} of {len(captions):,} steps" in printed


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_on_a_terminal_alone_and_is_wiped(terminal, capsys, monkeypatch):
    advance = Run.advance

    def one_step(self, seconds):
        before = len(self)
        return advance(self, enough=lambda: len(self) > before)

    monkeypatch.setattr(Run, "advance", one_step)
    monkeypatch.setattr(reporting, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    assert main(["run", "kmeans", "--data", "blobs"]) == 0
    assert bool(re.match(r"playground: 2 steps\r.* \r", capsys.readouterr().err)) == terminal


def test_a_lesson_is_exported_for_students_without_its_notes_and_never_over_itself(tmp_path):
    own, handout = tmp_path / "own.playground", tmp_path / "handout.playground"
    files.save(own, Lesson("Week 1", (Slide(Bookmark(stock_scene()), "Margins", "Look.", "A secret."),)))
    assert main(["export", str(own), "-o", str(handout)]) == 0
    assert main(["export", str(own), "-o", str(own)]) == 2
    assert "secret" in own.read_text() and "secret" not in handout.read_text()
    assert files.load(handout).slides[0].text == "Look."


def test_without_data_the_options_are_laid_over_the_entrys_own_example(tmp_path):
    saved, example = tmp_path / "a.playground", example_scene("knn", find("knn").works)
    assert main(["run", "knn", "--save", str(saved)]) == 0
    assert Run(files.load(saved).scene).advance().predictions == Run(example).advance().predictions
    assert main(["run", "knn", "--set", "weights=distance", "--test-share", "0.3", "--save", str(saved)]) == 0
    scene = files.load(saved).scene
    assert scene.settings() == replace(example.settings(), weights="distance")
    assert (scene.test_share, scene.seed, scene.data.name) == (0.3, example.seed, example.data.name)


def test_a_race_over_a_formula_claims_no_training_columns(capsys):
    assert main(["run", "optimisers", "--json"]) == 0
    printed, notes = capsys.readouterr()
    assert json.loads(printed)["features"] == []
    assert "Trained on" not in notes
