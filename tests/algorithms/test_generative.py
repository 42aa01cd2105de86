"""The GAN and the VAE: gradients against finite differences, and what their examples show."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import integrate, spatial, stats

from playground.algorithms import find
from playground.algorithms.generative.examples import ring
from playground.data.dataset import drawn
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.textbook.generative import gan, vae
from playground.textbook.neural.activations import ACTIVATIONS
from playground.textbook.neural.network import Network, last_layer, random_weights
from playground.textbook.neural.outputs import LINEAR, SIGMOID, SQUARED_SIGMOID


def network(widths, output, seed):
    return Network(random_weights(widths, np.random.default_rng(seed)), ACTIVATIONS["tanh"], output)


def check(gradients, arrays, loss):
    for gradient, array in zip(gradients, arrays, strict=True):
        for place in np.ndindex(array.shape):
            middle, ends = array[place], []
            for step in (1e-6, -1e-6):
                array[place] = middle + step
                ends.append(loss())
            array[place] = middle
            assert gradient[place] == pytest.approx((ends[0] - ends[1]) / 2e-6, abs=1e-6)


@cache
def last_step(name, case, seed):
    """Of an example. Training is slow, so tests share it."""
    scene = example_scene(name, getattr(find(name), case))
    return Run(replace(scene, seed=seed)).advance()[-1]


def over_seeds(name, case):
    return [last_step(name, case, seed) for seed in range(10)]


def generated(step):
    return step.story.marks[0].at


def near(points, others):
    return (np.linalg.norm(points[:, None] - others, axis=2).min(axis=1) < 0.25).mean()


def test_gan_gradients_are_those_of_the_two_losses():
    G, D = network([2, 4, 3], LINEAR, 0), network([3, 4, 1], SIGMOID, 1)
    real, z = np.hsplit(np.random.default_rng(0).normal(size=(6, 5)), [3])
    fake = last_layer(G, z).a

    def verdicts(X):
        return last_layer(D, X).a

    def loss_of_d():
        return -np.log(verdicts(real)).mean() - np.log(1 - verdicts(fake)).mean()

    gradients, on_real, on_fake = gan.discriminator_gradients(D, real, fake)
    check(gradients, D.weights, loss_of_d)
    assert gan.loss_if_real(on_real) + gan.loss_if_real(-on_fake) == pytest.approx(loss_of_d())
    check(gan.generator_gradients(G, D, z)[0], G.weights, lambda: -np.log(verdicts(last_layer(G, z).a)).mean())
    check([gan.sample_gradients(D, fake)[0]], [fake], lambda: -np.log(verdicts(fake)).sum())


@pytest.mark.parametrize("output", [LINEAR, SQUARED_SIGMOID])
def test_vae_gradients_are_those_of_the_loss_by_scipy(output):
    encoder, decoder = network([3, 4, 4], LINEAR, 0), network([2, 4, 3], vae.gaussian(output), 1)
    X, epsilon = np.hsplit(np.random.default_rng(0).normal(size=(5, 5)), [3])

    def loss():
        passed = vae.passed(X, encoder, decoder, epsilon)
        return -stats.norm.logpdf(X, passed.decoding[-1].a, vae.NOISE).sum(axis=1).mean() + 2.5 * passed.kl.mean()

    early, late = vae.gradients(X, encoder, decoder, epsilon, 2.5)
    check([*early, *late], [*encoder.weights, *decoder.weights], loss)
    passed = vae.passed(X, encoder, decoder, epsilon)
    surprisal = stats.norm.logpdf(0, 0, vae.NOISE) - stats.norm.logpdf(X, passed.decoding[-1].a, vae.NOISE)
    np.testing.assert_allclose(passed.reconstruction, surprisal.sum(axis=1))
    z = np.linspace(-30, 30, 6001)[:, None]
    log_q = stats.norm.logpdf(z, passed.mu[0], passed.sigma[0])
    kl = integrate.trapezoid(np.exp(log_q) * (log_q - stats.norm.logpdf(z)), z, axis=0)
    assert passed.kl[0] == pytest.approx(kl.sum())


def test_the_gan_learns_the_ring_on_nine_seeds_of_ten():
    real = ring().matrix(ring().features)
    ends = over_seeds("gan", "works")
    assert sum(near(real, generated(end)) > 0.9 and near(generated(end), real) > 0.75 for end in ends) >= 9


def test_the_gan_collapses_on_most_seeds():
    data = find("gan").fails.data()
    real = data.matrix(data.features)
    ends = over_seeds("gan", "fails")
    collapsed = [end for end in ends if near(real, generated(end)) < 0.5 and near(generated(end), real) > 0.7]
    assert len(collapsed) >= 7 and all(end.caption.startswith("Mode collapse") for end in collapsed)


def test_in_a_gan_turn_only_one_player_moves_and_the_arrows_climb():
    run = Run(Scene(ring(), "gan", {"max_iter": 2, "discriminator_steps": 3})).advance()
    start, judged, moved = run[0], run[1], run[2]
    assert np.array_equal(generated(start), generated(judged)) and start.model is not judged.model
    assert not np.allclose(generated(judged), generated(moved)) and moved.model is judged.model
    arrows, D = moved.story.marks[-1], moved.model.predict
    assert (D(arrows.start + 1e-4 * (arrows.end - arrows.start)) > D(arrows.start)).all()


def test_the_vae_parts_the_digits_within_the_prior_on_nine_seeds_of_ten():
    def shows_it(chart):
        gaps = np.linalg.norm(chart.means[:, None] - chart.means, axis=2) + 1e9 * np.eye(len(chart.means))
        variance = (chart.means**2 + chart.deviations**2).mean()
        return (chart.groups[gaps.argmin(axis=1)] == chart.groups).mean() > 0.8 and 0.7 < variance < 1.5

    assert sum(shows_it(end.story.charts[0]) for end in over_seeds("vae", "works")) >= 9


def test_the_gans_arrows_are_few_and_apart_and_start_from_the_least_real_point():
    end = last_step("gan", "works", 0)
    tails, D = end.story.marks[-1].start, end.model.predict
    assert 3 <= len(tails) <= 6 and spatial.distance.pdist(tails).min() > 0.5
    assert D(tails).min() == pytest.approx(D(generated(end)).min())


def test_the_vae_draws_the_gaussian_of_one_image_of_each_digit():
    chart = last_step("vae", "works", 0).story.charts[0]
    assert chart.groups[chart.examples].tolist() == [0, 1, 2, 3, 4]


def test_the_vae_chart_decodes_drawn_points_in_the_tables_units():
    points = ring().matrix(ring().features) * [10, 0.1] + [500, -3]
    chart = Run(Scene(drawn("ring", points, np.zeros(120, int)), "vae")).advance()[-1].story.charts[0]
    np.testing.assert_allclose(chart.real, points)
    assert (np.abs(chart.decode(chart.means) - points).mean(axis=0) < 0.2 * points.std(axis=0)).all()


@pytest.mark.parametrize("name", ["gan", "vae"])
def test_points_in_one_place_get_the_offer_of_the_example(name):
    scene = Scene(drawn("one spot", np.ones((4, 2)), np.zeros(4, int)), name)
    with pytest.raises(InputError, match="two places") as refusal:
        Run(scene)
    assert len(Run(replace(scene, **refusal.value.offer.changes)))


def test_on_images_the_vaes_canvas_places_each_at_its_two_loss_terms():
    end = last_step("vae", "works", 0)
    plane = end.story.plane
    assert plane.axes == ("KL divergence", "reconstruction loss")
    assert np.nanmean(plane.xy, axis=0) == pytest.approx([end.metrics["kl"], end.metrics["reconstruction"]])
    assert Run(Scene(ring(), "vae", {"max_iter": 15})).advance()[-1].story.plane is None
