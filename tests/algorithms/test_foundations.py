"""Vectors against numpy, distributions against scipy.stats, regions against counting one by one."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import spatial, stats

from playground.algorithms import find
from playground.algorithms.foundations.distributions import regions
from playground.algorithms.foundations.vectors import matrix as matrix_steps
from playground.algorithms.foundations.vectors.pair import Line
from playground.data import catalogue
from playground.data.dataset import drawn
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.engine.worker.service import typeset
from playground.errors import InputError
from playground.wording import num, tex_vector, vector
from tests.support import run_on


def mark(step, label):
    return next(each for each in step.story.marks if each.label == label)


def at(run, line):
    """The first step on a line of the pseudocode."""
    return next(step for step in run if step.line == line)


def samples(run):
    return np.array([mark(step, "this sample").at for step in run[1:-1]])


@pytest.mark.parametrize("seed", range(4))
def test_two_vectors_measure_as_in_numpy(seed):
    u, v = np.random.default_rng(seed).normal(size=(2, 2))
    run = run_on("blobs", "vectors", tips=[u, v])
    shadow = v * np.linalg.lstsq(v[:, None], u)[0]
    assert [value for _, value in run[-1].story.charts[0].rows[1:]] == [
        *(f"{num(np.linalg.norm(u, order))}, {num(np.linalg.norm(v, order))}" for order in (2, 1)),
        num(spatial.distance.euclidean(u, v)),
        num(np.dot(u, v)),
        num(1 - spatial.distance.cosine(u, v)),
        vector(shadow),
    ]
    np.testing.assert_allclose(at(run, Line.PROJECT).story.question.at[0], shadow)
    np.testing.assert_allclose((run.training.data.X - run[-2].story.moved) @ v, 0, atol=1e-12)
    assert run[-1].story.formula[:2] == [f"p = {tex_vector(shadow)}", f"u - p = {tex_vector(u - shadow)}"]
    wedge = mark(at(run, Line.COSINE), "angle θ").at
    assert spatial.distance.cosine(wedge[1], v) < 1e-12 and spatial.distance.cosine(wedge[-1], u) < 1e-12


@pytest.mark.parametrize("name", ["blobs", "penguins"])
def test_a_matrix_and_its_inverse_move_the_points(name):
    A = np.random.default_rng(1).normal(size=(2, 2))
    for given in ({"matrix": A.ravel()}, {"columns": A.T}):
        run = run_on(name, "vectors", topic="matrix", **given)
        X, model = run.training.data.X, run[-1].model
        np.testing.assert_allclose(model.A, A)
        assert f"area {num(abs(np.linalg.det(A)))}." in at(run, matrix_steps.Line.DETERMINANT).caption
        np.testing.assert_allclose(run[2].story.moved, (A @ X.T).T)
        np.testing.assert_allclose(run[-1].story.moved, X, atol=1e-9)


@pytest.mark.parametrize("matrix", [(1, 2, 2, 4), (0.1, 0.3, 1, 3), (0, 0, 0, 0), (0, 0, 1, 0)])
def test_a_singular_matrix_is_explained(matrix):
    run = run_on("blobs", "vectors", topic="matrix", matrix=matrix)
    one, other = mark(at(run, matrix_steps.Line.INVERSE), "same image").at
    assert run.outcome == "singular" and "no inverse" in run[-1].caption and not np.allclose(one, other)
    np.testing.assert_allclose(np.reshape(matrix, (2, 2)) @ (one - other), 0, atol=1e-12)


def test_a_vector_of_no_length_has_no_angle():
    run = run_on("blobs", "vectors", tips=[[1, 1], [0, 0]])
    assert (
        "no angle" in at(run, Line.COSINE).caption
        and "no line" in at(run, Line.PROJECT).caption
        and not run[-2].story.moved.any()
    )


def test_the_offer_brings_the_origin_among_the_points():
    scene = Scene(catalogue.load("penguins"), "vectors")
    centred = replace(scene, **Run(scene).advance()[0].story.offer[1].changes)
    run, view = Run(centred).advance(), Viewport().fitted(centred)
    frame = Framer(run).frame(0, view)
    assert run[0].story.offer is None and ((view.low < frame.handles.xy) & (frame.handles.xy < view.high)).all()


def test_the_normal_fit_is_scipys_after_every_sample():
    run = run_on("penguins", "distributions", n_samples=30)
    values = np.array([mark(step, "latest draw").at[0, 0] for step in run[1:-1]])
    assert np.isin(values, run.training.data.X[:, 0]).all()
    for seen in range(2, 31):
        law, fitted = run[seen].model, stats.norm.fit(values[:seen])
        assert (law.mean, law.deviation) == pytest.approx(fitted)
        np.testing.assert_allclose(law.density(values), stats.norm.pdf(values, *fitted))
        assert [chart.curves[0].y[-1] for chart in run[seen].story.charts] == pytest.approx(fitted)


@pytest.mark.parametrize("law", ["bernoulli", "binomial", "categorical", "multinomial"])
def test_the_counting_distributions_are_scipys(law):
    run = run_on("penguins", "distributions", law=law, n_samples=60, n_trials=4)
    classes, chart = run.training.data.y[samples(run)], run[-1].story.charts[0]
    p, counts = np.bincount(classes.ravel()) / classes.size, (classes[:, :, None] == np.arange(3)).sum(axis=1)
    if law == "multinomial":
        outcomes = [list(map(int, name.split("·"))) for name in chart.names]
        expected, seen = (
            stats.multinomial.pmf(outcomes, 4, p),
            [(counts == each).all(axis=1).mean() for each in outcomes],
        )
    else:
        expected, seen = {
            "bernoulli": (stats.bernoulli.pmf([1, 0], p[0]), [p[0], 1 - p[0]]),
            "binomial": (stats.binom.pmf(range(5), 4, p[0]), np.bincount(counts[:, 0], minlength=5) / 60),
            "categorical": (stats.multinomial.pmf(np.eye(3), 1, p), p),
        }[law]
    np.testing.assert_allclose(chart.expected, expected)
    np.testing.assert_allclose(chart.seen, seen)


def test_the_samples_follow_the_binomial_distribution():
    seen = run_on("moons", "distributions", law="binomial", n_samples=1000)[-1].story.charts[0].seen
    assert stats.chisquare(1000 * seen, 1000 * stats.binom.pmf(range(6), 5, 0.5)).pvalue > 0.01


def test_regions_count_the_users_points_whichever_way_their_corners_lie():
    run = run_on("penguins", "distributions", topic="regions", corners=[[45, 15], [35, 20], [40, 13], [55, 18]])
    points = run.training.data.X.tolist()
    e = {row for row, (x, y) in enumerate(points) if 35 <= x <= 45 and 15 <= y <= 20}
    f = {row for row, (x, y) in enumerate(points) if 40 <= x <= 55 and 13 <= y <= 18}
    n, both = len(points), len(e & f)
    assert at(run, regions.Line.BAYES).story.charts[0].values == pytest.approx(
        [len(e) / n, len(f) / n, both / n, both / len(f), both / len(e)]
    )
    assert (
        set(mark(at(run, regions.Line.JOINT), "in E and F").at) == e & f
        and f"P(E | F) = {num(both / len(f))}" in at(run, regions.Line.BAYES).caption
    )


def test_independent_and_empty_regions_are_named():
    square = drawn("square", np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.zeros(4))
    independent, empty = (
        Run(Scene(square, "distributions", {"topic": "regions", "corners": [[-1, -1], [0.5, 2], *f]})).advance()
        for f in ([[-1, -1], [2, 0.5]], [[5, 5], [6, 6]])
    )
    assert "the two are independent" in independent[-1].caption
    assert (
        "No point is in F" in at(empty, regions.Line.CONDITIONAL).caption
        and "needs a point in each" in at(empty, regions.Line.BAYES).caption
    )


@pytest.mark.parametrize(
    ("algorithm", "parameters"),
    [
        ("vectors", {"topic": "matrix", "matrix": "1,2,3"}),
        ("vectors", {"tips": "1,2"}),
        ("distributions", {"topic": "regions", "corners": "0,0;1,1"}),
    ],
)
def test_the_wrong_number_of_numbers_is_refused(algorithm, parameters):
    with pytest.raises(InputError, match=r"two|four"):
        run_on("blobs", algorithm, **parameters)


@pytest.mark.parametrize("parameters", [{}, {"topic": "regions"}])
def test_categories_on_the_axes_get_an_offer_that_works(parameters):
    scene = Scene(catalogue.load("play-tennis"), "distributions", parameters)
    with pytest.raises(InputError, match="numeric column") as refusal:
        Run(scene).advance()
    assert len(Run(replace(scene, **refusal.value.offer.changes)).advance()) > 5


@pytest.mark.parametrize("name", ["penguins", "wine", "auto-mpg"])
def test_all_columns_of_real_data_will_do(name):
    table = catalogue.load(name)
    table = replace(table, chosen_features=tuple(c for c in table.trainable if not table.column(c).categorical))
    for algorithm, topic in (("vectors", "pair"), ("vectors", "matrix"), ("distributions", "regions")):
        run = Run(Scene(table, algorithm, {"topic": topic})).advance()
        assert Framer(run).frame(len(run) - 1, Viewport()).handles.xy.shape[1] == 2


def test_each_kind_of_formula_is_typeset():
    runs = [run_on("blobs", "vectors", topic="matrix")[4:5], run_on("blobs", "distributions", topic="regions")[5:]]
    runs += [run_on("blobs", "distributions", law=law, n_samples=1) for law in ("binomial", "multinomial")]
    assert all("<path" in typeset(line) for run in runs for step in run for line in step.story.formula)


def test_the_examples_show_what_they_say():
    laws, vectors = find("distributions"), find("vectors")
    assert "a fair fit" in Run(example_scene(laws.id, laws.works)).advance()[-1].caption
    assert "a poor fit" in Run(example_scene(laws.id, laws.fails)).advance()[-1].caption
    assert Run(example_scene(vectors.id, vectors.fails)).advance().outcome == "singular"


def test_the_dots_stack_into_numpys_histogram_under_a_curve_of_the_same_area():
    run = Run(example_scene("distributions", find("distributions").works)).advance()
    values = np.array([mark(step, "latest draw").at[0, 0] for step in run[1:-1]])
    for seen in (16, 256):
        plane, curve = run[seen].story.plane, mark(run[seen], "fitted Gaussian").at
        height, dots = list(plane.ticks[1].items())[-1]
        counts, edges = np.histogram(values[:seen], 21, plane.bounds[:2])
        x, y = plane.xy[plane.xy[:, 1] < plane.bounds[3]].T * [[1], [int(dots) / height]]
        assert np.histogram(x, edges)[0].tolist() == counts.tolist()
        np.testing.assert_allclose(np.sort(y), sorted(k + 0.5 for count in counts for k in range(count)))
        area = np.trapezoid(curve[:, 1] * int(dots) / height, curve[:, 0])
        assert area == pytest.approx(seen * (edges[1] - edges[0]), rel=0.02)


def test_the_points_appear_only_when_they_are_projected():
    run = Run(example_scene("vectors", find("vectors").works)).advance()
    frames = [Framer(run).frame(index, Viewport()) for index in range(len(run))]
    assert [np.isfinite(frame.points.xy).any() for frame in frames] == [False] * 7 + [True, False]
    assert not any(frame.notes or frame.points.classes for frame in frames)


def test_an_estimated_mean_is_not_printed_to_seven_digits():
    run = Run(example_scene("distributions", find("distributions").works)).advance()
    assert run[250].model.mean == pytest.approx(169.7868)
    assert "has mean 169.8 and" in run[250].caption
