"""Both networks, against scikit-learn and a calculation by hand."""

import pickle
import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier, MLPRegressor

from playground.algorithms import find
from playground.algorithms.neural.network import input_names
from playground.algorithms.neural.training import BATCH, EPOCH, Line
from playground.core.models import Grid
from playground.data import catalogue
from playground.data.dataset import Recipe
from playground.data.synthetic.generators import generate
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.engine.worker.service import typeset
from playground.errors import InputError
from playground.scenes import files
from playground.scenes.bookmarks import Bookmark
from playground.textbook.neural.activations import ACTIVATIONS
from playground.textbook.neural.inputs import Inputs
from tests.support import run_on, script_predictions

PENGUIN_SIZES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


def weights(step):
    return np.concatenate([W.ravel() for W in step.model.network.weights])


def run_of(algorithm="mlp", shape="moons", **parameters):
    return Run(Scene(generate(Recipe(shape, 40)), algorithm, {"max_iter": 6, "batch_size": 16} | parameters)).advance()


def frame_of(run, index):
    viewport = Viewport().fitted(run.scene)
    return Framer(run).frame(index, viewport), viewport


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_grid_shortcut_gives_the_same_scores(activation):
    model, rng = (
        run_of(shape="blobs", activation=activation, squares=True, max_iter=1)[-1].model,
        np.random.default_rng(0),
    )
    grid = Grid(rng.normal(size=(5, 2)), rng.normal(size=(7, 2)), np.array([False, True]))
    np.testing.assert_allclose(model.grid_scores(grid).reshape(35, 3), model.scores(grid.points()))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("name", "target", "activation", "solver"),
    [
        ("wine", None, "tanh", "adam"),
        ("penguins", None, "relu", "sgd"),
        ("breast-cancer", None, "logistic", "sgd"),
        ("auto-mpg", "mpg", "tanh", "adam"),
        ("auto-mpg", "mpg", "identity", "sgd"),
    ],
)
def test_from_the_same_start_it_reaches_scikit_learns_weights(name, target, activation, solver):
    shared = {"activation": activation, "solver": solver, "alpha": 0.2, "max_iter": 8, "shuffle": False}
    shared |= {"hidden_layer_sizes": (5, 3), "learning_rate_init": 0.02, "batch_size": 32}
    run = run_on(name, "mlp-regression" if target else "mlp", None, target, **shared)
    data, start = run.training.data, iter(run[1].model.network.weights)

    class Started(MLPRegressor if target else MLPClassifier):
        def _init_coef(self, *_):
            W = next(start).copy()
            return W[1:], W[0]

    y = (data.y - data.y.mean()) / data.y.std() if target else data.y
    theirs, ours = Started(**shared, momentum=0, epsilon=1e-10).fit(data.X, y), run[-1].model
    for W, coefficients, intercepts in zip(ours.network.weights, theirs.coefs_, theirs.intercepts_, strict=True):
        np.testing.assert_allclose(W, np.vstack([intercepts, coefficients]), rtol=1e-3, atol=1e-5)
    if target:
        np.testing.assert_allclose(ours.predict(data.X), data.y.mean() + data.y.std() * theirs.predict(data.X), 1e-3)
    else:
        np.testing.assert_allclose(ours.probabilities(data.X), theirs.predict_proba(data.X), atol=1e-4)
        assert ours.loss(data.X, y) == pytest.approx(log_loss(y, theirs.predict_proba(data.X)), rel=1e-3)


@pytest.mark.parametrize(
    ("name", "features", "target", "least"),
    [
        ("penguins", None, None, 0.9),
        ("penguins", PENGUIN_SIZES, None, 0.95),
        ("wine", None, None, 0.8),
        ("wine", "all", None, 0.9),
        ("auto-mpg", ["weight"], "mpg", 0.6),
        ("auto-mpg", "all", "mpg", 0.8),
    ],
)
def test_the_defaults_succeed_on_real_data_in_raw_units(name, features, target, least):
    data = catalogue.load(name).with_roles(None, target)
    if features == "all":
        features = [column.name for column in data.columns if column.kind == "numeric" and column.name != data.target]
    scene = Scene(data.with_roles(features, target), "mlp-regression" if target else "mlp", test_share=0.2)
    assert Run(scene).advance().metrics["test_r2" if target else "test_accuracy"] >= least


def test_it_learns_ten_classes_from_sixty_four_columns():
    data = catalogue.load("digits")
    pixels = [column.name for column in data.columns if column.name != data.target]
    parameters = {"hidden_layer_sizes": (24,), "max_iter": 5, "learning_rate_init": 0.01}
    run = Run(Scene(data.with_roles(pixels), "mlp", parameters, test_share=0.2)).advance()
    assert run.metrics["test_accuracy"] > 0.93
    assert [len(layer.pictures) for layer in frame_of(run, len(run) - 1)[0].charts[0].layers] == [64, 24, 10]


def test_the_extra_inputs_are_what_their_names_say():
    inputs = Inputs(2, True, True, True, 3)
    expected = {"x₁": 2, "x₂": -3, "x₁²": 4, "x₂²": 9, "x₁x₂": -6, "sin 3x₁": np.sin(6), "sin 3x₂": np.sin(-9)}
    assert dict(zip(input_names(inputs), inputs.of(np.array([[2.0, -3]]))[0], strict=True)) == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_squares_let_one_neuron_draw_a_circle_and_reach_the_script():
    run = run_on("circles", "mlp", hidden_layer_sizes=(), squares=True, products=True, max_iter=40)
    assert run.metrics["train_accuracy"] == 1 and script_predictions(run) == run.predictions


def test_a_step_activation_leaves_the_hidden_weights_as_they_were():
    run = run_of(activation="step")
    first, last = (run[index].model.network.weights for index in (0, -1))
    assert [np.array_equal(old, new) for old, new in zip(first, last, strict=True)] == [True, True, False]
    assert "no slope" in run[-1].caption


def test_a_full_batch_makes_one_update_an_epoch():
    assert sum(step.grain == BATCH for step in run_of(batch_size=None)) == 6
    assert sum(step.grain == BATCH for step in run_of(batch_size=16)) == 6 * 3


def test_a_dropped_neuron_is_drawn_as_off():
    run = run_of(dropout=0.4)
    dropped = next(step for step in run if "switched it off for this example" in step.caption)
    layer, unit = (chart := dropped.story.charts[0]).focus
    assert chart.layers[layer].units[unit].off and chart.layers[layer].units[unit].note == "0"


def test_early_stopping_goes_back_to_the_best_epoch():
    parameters = {"early_stopping": True, "n_iter_no_change": 5, "max_iter": 300, "validation_fraction": 0.3}
    run = Run(Scene(generate(Recipe("moons", 60, 1.0)), "mlp", parameters)).advance()
    *epochs, last = [step for step in run if "validation_loss" in step.metrics]
    best = int(np.argmin([step.metrics["validation_loss"] for step in epochs]))
    assert run.outcome == "stopped early" and len(epochs) == best + 1 + 5
    np.testing.assert_array_equal(weights(last), weights(epochs[best]))

    aside, data = last.story.marks[0].at, run.training.data
    assert last.metrics["validation_loss"] == pytest.approx(
        log_loss(data.y[aside], last.model.probabilities(data.X[aside]))
    )
    learnt_from = {row for step in run if step.grain == BATCH for row in step.story.marks[1].at.tolist()}
    assert len(aside) == 18 and learnt_from == set(range(60)) - set(aside.tolist())


def test_divergence_is_explained_and_the_last_finite_network_stays():
    run = run_of("mlp-regression", "sine", activation="relu", solver="sgd", learning_rate_init=10)
    assert run.outcome == "diverged" and "Lower the learning rate" in run[-1].caption
    assert np.isfinite(run.predictions).all()


def test_a_change_of_rate_holds_from_its_moment_and_replays_from_a_file():
    plain = run_of(solver="sgd")
    index = plain.stops[EPOCH][2]
    changed = run_of(solver="sgd", rate_changes=[(plain[index].moment, 0.3)])
    for old, new in zip(plain[: index + 1], changed, strict=False):
        assert (old.caption, old.story.formula, old.metrics) == (new.caption, new.story.formula, new.metrics)
        np.testing.assert_array_equal(weights(old), weights(new))
    update = next(each for each in plain.stops[BATCH] if each > index)
    moves = [weights(run[update]) - weights(run[index]) for run in (plain, changed)]
    np.testing.assert_allclose(moves[1], 10 * moves[0])
    assert "from 0.03 to 0.3" in changed[changed.stops[EPOCH][3]].caption
    assert "learning rate" not in changed[changed.stops[EPOCH][4]].caption
    replayed = Run(files.decode(files.encode(Bookmark(changed.scene)), "scene").scene).advance()
    np.testing.assert_array_equal(weights(replayed[-1]), weights(changed[-1]))


def test_a_change_of_rate_in_mid_epoch_holds_from_the_next_batch():
    plain = run_of(solver="sgd")
    index = next(index for index, step in enumerate(plain) if step.grain == BATCH)
    changed = run_of(solver="sgd", rate_changes=[(plain[index].moment, 0.3)])
    moves = [weights(run[index + 1]) - weights(run[index]) for run in (plain, changed)]
    np.testing.assert_allclose(moves[1], 10 * moves[0])


@pytest.mark.parametrize(("grain", "ordinal"), [(EPOCH, 0), (BATCH, 2), (EPOCH, 3), (EPOCH, -1)])
def test_an_edited_weight_shows_at_its_step_and_training_goes_on_from_it(grain, ordinal):
    plain = run_of()
    index = plain.stops[grain][ordinal]
    edited = run_of(weight_edits=[(plain[index].moment, 1, 2, 3, 2.5)])
    assert len(edited) == len(plain)
    assert all(np.array_equal(weights(old), weights(new)) for old, new in zip(plain[:index], edited, strict=False))
    assert edited[index].model.network.weights[1][2, 3] == 2.5
    assert (weights(edited[index]) != weights(plain[index])).sum() == 1
    assert ("h₂ → h₁₀" if index else "1 set by hand") in edited[index].caption
    assert edited[-1].model.network.weights[1][2, 3] == pytest.approx(2.5, abs=0.6)


@pytest.mark.parametrize(
    "parameters",
    [{"plain_inputs": False}, {"rate_changes": "1,2,3"}, {"weight_edits": "0,1"}, {"weight_edits": "0,0,0,0,1e8"}],
)
def test_unusable_settings_get_a_sentence(parameters):
    with pytest.raises(InputError, match=r"\.$"):
        run_of(**parameters)


def test_each_neurons_picture_is_its_value_over_the_canvas():
    run = run_of()
    frame, viewport = frame_of(run, len(run) - 1)
    picture = pickle.loads(pickle.dumps(frame.charts[0])).layers[1].pictures[4]
    rows, columns = picture.shares.shape
    spot = viewport.low + np.array([20.5 / columns * viewport.width, 9.5 / rows * viewport.height]) * viewport.pixel
    bias, *w = run[-1].model.network.weights[0][:, 4]
    assert 2 * picture.shares[9, 20] - 1 == pytest.approx(
        np.tanh(bias + run.training.data.scaler.apply(spot) @ w), abs=1e-5
    )
    assert b"algorithms" not in pickle.dumps(frame.charts)


def test_with_the_target_upright_the_outputs_picture_is_the_canvas_curve():
    frame, viewport = frame_of(run_of("mlp-regression", "sine"), 1)
    (picture,) = frame.charts[0].layers[-1].pictures
    xs = viewport.left + (np.arange(len(picture.shares)) + 0.5) / len(picture.shares) * (viewport.right - viewport.left)
    drawn = viewport.bottom + picture.shares * (viewport.top - viewport.bottom)
    np.testing.assert_allclose(drawn, np.interp(xs, *frame.background.line.T), atol=1e-3)


def calculated(latex):
    """A line of a formula, as typed into a calculator."""
    text = latex.replace(r"\text{−}", "-").replace(r"\cdot", "*").replace(r"\ ", "").replace("\\", "")
    text = re.sub(r"\{\*\}10\^\{(-?\d+)\}", r"e\1", text).replace("frac{1}{2} ", "0.5 * ").replace("^", "**")
    functions = {"tanh": np.tanh, "sigma": lambda z: 1 / (1 + np.exp(-z)), "max": max, "ln": np.log}
    return eval(re.sub(r"ln (\S+)", r"ln(\1)", text), functions | {"step": lambda z: z > 0})


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"activation": "logistic", "loss": "squared_error", "solver": "sgd", "alpha": 0.1},
        {"activation": "leaky-relu", "dropout": 0.4},
        {"activation": "identity", "dropout": 0.4},
        {"activation": "relu", "algorithm": "mlp-regression", "shape": "surface"},
    ],
)
def test_a_calculator_gets_the_numbers_in_the_formulas(parameters):
    run = run_of(hidden_layer_sizes=(2, 2), **parameters)
    start = run.stops[EPOCH][-2] + 2
    steps = run[start : next(index for index in run.stops[BATCH] if index > start) + 1]
    assert [step.line for step in steps] == [Line.FORWARD] * 5 + [Line.LOSS] + [Line.BACKWARD] * 5 + [Line.UPDATE]
    for step in steps:
        first, second, *third = (line.split("= ") for line in step.story.formula)
        equal = [first[-1], second[1]] if step.line is Line.FORWARD or len(second) == 2 else second[1:]
        last = third and third[0][1:]
        for sides in {Line.FORWARD: [equal, last], Line.UPDATE: [last]}.get(step.line, [equal]):
            assert calculated(sides[0]) == pytest.approx(calculated(sides[-1]), rel=0.01, abs=2e-3), step.story.formula
    assert "<path" in typeset(steps[-2].story.formula[0])


def test_standardising_the_target_is_a_step_that_can_be_switched_off():
    scene = example_scene("mlp-regression", find("mlp-regression").fails)
    raw, standardised = Run(scene).advance(), Run(replace(scene, parameters={})).advance()
    y = raw.training.data.y
    assert "standardised" not in raw[0].caption and f"{y.mean():.0f}" in standardised[0].caption
    assert raw.metrics["train_rmse"] > 3 * y.std() and standardised.metrics["test_r2"] > 0.7


def test_the_examples_show_what_they_say():
    works, fails = (Run(example_scene("mlp", each)).advance() for each in (find("mlp").works, find("mlp").fails))
    assert works.metrics["train_accuracy"] == 1 and fails.metrics["train_accuracy"] < 0.95 and is_linear(fails)
    assert Run(example_scene("mlp-regression", find("mlp-regression").works)).advance().metrics["train_r2"] > 0.9


def is_linear(run):
    X = run.training.data.X
    scores, plane = run[-1].model.scores(X)[:, 1], np.column_stack([np.ones(len(X)), X])
    return np.allclose(plane @ np.linalg.lstsq(plane, scores)[0], scores)


def test_the_activation_chart_has_each_neuron_at_its_sum_and_the_curve_s_own_slope():
    run = run_of(hidden_layer_sizes=(3, 2))
    step = next(step for step in run if step.caption.startswith("Neuron h₅"))
    chart, x = step.story.charts[1], run.training.data.X[step.story.marks[-1].at[0]]
    first, second, _ = step.model.network.weights
    early = first[0] + x @ first[1:]
    sums = np.append(early, second[0] + np.tanh(early) @ second[1:])
    np.testing.assert_allclose(chart.points, np.column_stack([sums, np.tanh(sums)]))
    assert chart.focus == 4 and chart.note.startswith("h₅")
    function, slope = chart.curves
    np.testing.assert_allclose(np.gradient(function.y, function.x), slope.y, atol=0.01)
    assert [chart.title for chart in run_of(hidden_layer_sizes=())[-1].story.charts] == ["Network", "Numbers"]
