from pathlib import Path

import pytest

from playground.algorithms import plugged_in, registry
from playground.cli import main
from playground.data import catalogue
from playground.scenes import files

EXAMPLE = Path(__file__).parents[2] / "docs/examples/my_algorithm.py"


@pytest.fixture
def plugin(tmp_path):
    path = tmp_path / "mine.py"
    path.write_bytes(EXAMPLE.read_bytes())
    yield path
    plugged_in.pop("mean-shift", None)


def rewrite(path, old, new):
    """Returns the number of the changed line."""
    source = EXAMPLE.read_text(encoding="utf-8")
    path.write_text(source.replace(old, new), encoding="utf-8")
    return source[: source.index(old)].count("\n") + 1


def test_the_documented_example_is_short_and_runs(plugin, tmp_path, capsys):
    assert len(EXAMPLE.read_text(encoding="utf-8").splitlines()) < 40
    scene = str(tmp_path / "scene.playground")
    assert main(["--plugin", str(plugin), "run", "mean-shift", "--data", "blobs", "--save", scene]) == 0
    assert "outcome: at a peak" in capsys.readouterr().out
    assert main(["export", scene, "-o", str(tmp_path / "run.gif"), "--plugin", str(plugin)]) == 0


def test_a_scene_that_names_a_missing_plugin_says_so_and_loads_nothing(plugin, tmp_path, capsys, monkeypatch):
    main(["run", "mean-shift", "--data", "blobs", "--save", str(tmp_path / "s.playground"), "--plugin", str(plugin)])
    del plugged_in["mean-shift"]
    monkeypatch.chdir(tmp_path)
    assert main(["export", "s.playground", "-o", "s.png"]) == 2
    assert "--plugin" in capsys.readouterr().err and "mean-shift" not in registry()


def test_an_error_on_the_command_line_names_its_line(plugin, capsys):
    line = rewrite(plugin, "mean(axis=0)", "meen(axis=0)")
    assert main(["run", "mean-shift", "--data", "blobs", "--plugin", str(plugin)]) == 2
    assert capsys.readouterr().err.startswith(f"playground: mine.py, line {line}: AttributeError")


def test_a_plugin_joins_the_panel_reloads_and_shows_its_errors(launch, plugin, tmp_path):
    app = launch(catalogue.load("blobs"), plugins=[plugin])
    assert app.window.algorithms.list.currentItem().text(0) == "Mean shift"
    app.type(app.control("radius").field, "0.8")
    app.press("A")
    assert app.workspace.quiz.question.text == "Where will the window go?"
    app.press("Esc")
    app.window.file_actions.save_to(tmp_path / "mine.playground")
    app.settle()
    assert files.load(tmp_path / "mine.playground").scene.parameters == {"radius": 0.8}

    rewrite(plugin, "The window holds", "Here are")
    app.until(lambda: app.frame.caption.startswith("Here are"))
    line = rewrite(plugin, "while True:", "while True")
    app.until(lambda: f"mine.py, line {line}: SyntaxError" in app.said[-1])
    assert app.frame.caption.startswith("Here are")
    line = rewrite(plugin, "mean(axis=0)", "meen(axis=0)")
    app.until(lambda: app.frame.problem and f"mine.py, line {line}: AttributeError" in app.frame.problem.text)
    rewrite(plugin, "radius", "reach")
    app.until(lambda: app.frame.caption.startswith("The window holds"))
    assert app.control("reach").field.text() == "1"
    app.menu("undo")
    assert app.frame.problem is None and len(app.data) == 100


def test_an_endless_loop_can_be_stopped_and_mended(launch, plugin):
    app = launch(catalogue.load("blobs"), plugins=[plugin])
    rewrite(plugin, "    while True:", "    while True:\n        pass\n    while True:")
    app.until(app.window.transport.stop.isVisible)
    app.click(app.window.transport.stop)
    assert app.frame.problem.text.startswith("Stopped")
    rewrite(plugin, "The window holds", "Here are")
    app.until(lambda: app.frame.caption.startswith("Here are"))
