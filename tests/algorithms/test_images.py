"""The convolutional network and pre-training, against scipy and recounts."""

import re
from dataclasses import replace

import numpy as np
import pytest
import scipy
from sklearn.datasets import load_digits

import playground
from playground.algorithms.images import cnn, pretraining
from playground.data import catalogue
from playground.data.dataset import Column, Dataset
from playground.data.pixels import pixel_grid
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.textbook.images.augmentation import Augmentation
from tests.stock import stock_scene

DIGITS = stock_scene("cnn")
IMAGES = DIGITS.data.matrix(DIGITS.data.features)[:5].T.reshape(8, 8, 5) / 16


@pytest.fixture(scope="module")
def trained():
    return Run(replace(DIGITS, seed=2)).advance()


def small(algorithm, **parameters):
    return Run(replace(DIGITS, algorithm=algorithm, parameters={"max_iter": 2, **parameters}, sample=100)).advance()


def test_augmentations_agree_with_scipy():
    shown = cnn.at_their_limits(IMAGES[..., :1], Augmentation(1.5, 30, 0.2, True, 0.8))
    image, linear = IMAGES[..., 0], {"order": 1, "mode": "grid-constant"}
    expected = {
        "shifted": scipy.ndimage.shift(image, (0, 1.5), **linear),
        "rotated": scipy.ndimage.rotate(image, 30, reshape=False, **linear),
        "scaled": scipy.ndimage.affine_transform(image, np.eye(2) / 0.8, 3.5 - 3.5 / 0.8, **linear),
        "flipped": np.fliplr(image),
        "blurred": scipy.ndimage.gaussian_filter(image, 0.8, mode="constant", radius=8),
    }
    assert list(shown) == list(expected)
    for name, wanted in expected.items():
        np.testing.assert_allclose(shown[name][..., 0], wanted, atol=1e-9, err_msg=name)


@pytest.mark.parametrize(
    "setting", [{"shift": 1}, {"rotation": 20}, {"zoom": 0.2}, {"flip": True}, {"blur": 1}, {"dropout": 0.5}], ids=str
)
def test_each_variant_is_visible_and_changes_what_is_learnt(setting):
    run = small("cnn", **setting)
    assert not np.allclose(run[-1].model.weights.filters, small("cnn")[-1].model.weights.filters)
    first, second = run[-1].story.charts[1].rows
    if "dropout" in setting:
        assert 0.4 < np.mean([each.marked for each in second.pictures]) < 0.6
        assert not any(each.values[each.marked].any() for each in second.pictures)
    else:
        assert not np.allclose(*([each.values for each in row.pictures] for row in (first, second)))


def test_large_images_keep_fewer_batches():
    rng = np.random.default_rng(0)
    pixels = [Column(f"pixel_{row}_{column}", "numeric", rng.random(80)) for row, column in np.ndindex(28, 28)]
    names, kind = tuple(each.name for each in pixels), Column("kind", "nominal", np.arange(80.0) % 2, ("a", "b"))
    table = Dataset("Noise", (*pixels, kind), names[:2], "kind", names)
    run = Run(Scene(table, "cnn", {"batch_size": 4})).advance()
    assert sum(part.nbytes for model in {step.model for step in run} for part in model.weights) < 50e6
    assert run[-1].caption.startswith("Epoch 20 ")


def test_the_main_picture_is_one_image_in_every_layer():
    run = small("cnn", n_filters=3)
    assert {step.story.charts[0].title for step in run[::5]} == {cnn.CNN.main_picture}
    chart, model = run[-1].story.charts[0], run[-1].model
    [image], filters, maps, pooled, _ = ([each.values for each in layer.pictures] for layer in chart.layers)
    for kernel, bias, feature_map, small_map in zip(filters, model.weights.filter_bias, maps, pooled, strict=True):
        wanted = (scipy.signal.correlate2d(image, kernel, mode="same") + bias).clip(0)
        np.testing.assert_allclose(feature_map, wanted, atol=1e-5)
        np.testing.assert_allclose(small_map, wanted.reshape(4, 2, 4, 2).max(axis=(1, 3)), atol=1e-5)
    np.testing.assert_allclose(chart.probabilities, model.probabilities(16 * image.reshape(1, -1))[0], atol=1e-5)


def test_filling_in_changes_only_the_masked_pixels():
    rows = small("pretraining", n_seeds=2)[2].story.charts[1].rows
    for given, filled, original in zip(*(row.pictures for row in rows), strict=True):
        masked = given.marked
        assert masked.any() and not given.values[masked].any() and filled.values[masked].any()
        assert (given.values == original.values)[~masked].all() and (filled.values == original.values)[~masked].all()


def test_training_sorts_the_images_on_the_canvas(trained):
    untrained, labels = trained[trained.stops[-1][4]], DIGITS.data.labels
    for layout_of, least, most in ((untrained, 0, 0.7), (trained[-1], 0.95, 1)):
        xy = layout_of.story.plane.xy
        assert least < np.mean(labels[scipy.spatial.KDTree(xy).query(xy, 2)[1][:, 1]] == labels) < most


def test_the_explanation_has_the_verdict_and_the_feature_maps(trained):
    model, x = trained[-1].model, 16 * IMAGES[..., 3].ravel()
    story = model.explain(x)
    assert re.fullmatch(r"It says 3 \(\d+%\), ahead of \d \(.+%\) and \d \(.+%\)\.", story.caption)
    _, *maps = story.charts[0].rows[0].pictures
    for picture, kernel, bias in zip(maps, model.weights.filters, model.weights.filter_bias, strict=True):
        wanted = scipy.signal.correlate2d(IMAGES[..., 3], kernel, mode="same") + bias
        np.testing.assert_allclose(picture.values, wanted.clip(0), atol=1e-5)


@pytest.mark.parametrize("algorithm", ["cnn", "pretraining"])
@pytest.mark.parametrize("data", ["digits", "penguins"])
def test_one_click_brings_images(algorithm, data):
    table = catalogue.load(data)
    scene = Scene(table.with_roles(table.axes), algorithm, test_share=0.2)
    with pytest.raises(InputError) as refusal:
        Run(scene)
    assert Run(replace(scene, **refusal.value.offer.changes)).training.data.X.shape[1] == 64


def test_pixels_are_found_by_name_in_any_order():
    assert pixel_grid(("pixel_2_1", "age", "pixel_1_2", "pixel_1_1", "pixel_2_2")).tolist() == [[3, 2], [0, 4]]
    assert pixel_grid(("pixel_0_0", "pixel_0_1", "pixel_1_0")) is None
    backwards = replace(DIGITS.data, chosen_features=DIGITS.data.features[::-1])
    run = Run(replace(DIGITS, data=backwards, parameters={"max_iter": 2}, sample=100)).advance()
    assert run.predictions == small("cnn").predictions


@pytest.mark.parametrize("algorithm", ["cnn", "pretraining"])
@pytest.mark.parametrize("change", [lambda v: 0 * v, lambda v: np.where(v == 7, np.nan, v), lambda v: 1e20 * v])
def test_blank_missing_and_huge_pixels_give_finite_pictures(algorithm, change):
    columns = [replace(each := DIGITS.data.column(name), values=change(each.values)) for name in DIGITS.data.features]
    settings = {"max_iter": 1} | ({"n_seeds": 2} if algorithm == "pretraining" else {})
    run = Run(Scene(DIGITS.data.with_columns(*columns), algorithm, settings, test_share=0.2, sample=30)).advance()
    for step in (*run[:3], run[-1]):
        assert np.isfinite(step.story.plane.xy).all() and "?" not in step.caption


def test_pretraining_reads_no_label_until_it_fine_tunes():
    digit = DIGITS.data.column("digit")
    scrambled = DIGITS.data.with_columns(replace(digit, values=np.random.default_rng(0).permutation(digit.values)))
    data = Run(replace(DIGITS, algorithm="pretraining", sample=100)).training.data
    errors = []
    for given in (data, replace(data, y=data.y[::-1], table=scrambled)):
        steps = pretraining.narrate(given, pretraining.Parameters(max_iter=2, n_seeds=2), np.random.default_rng(0))
        errors.append([step.metrics["error"] for step in steps if "error" in step.metrics])
    assert len(errors[0]) == 3 and errors[0] == errors[1]


def test_it_trains_on_every_pixel_without_being_told_and_takes_plain_square_arrays():
    named = Run(Scene(catalogue.load("digits"), "cnn", {"max_iter": 2})).advance()
    plain = playground.run("cnn", *load_digits(return_X_y=True), max_iter=2)
    assert named.training.data.X.shape == (1797, 64) and named.metrics["train_accuracy"] > 0.5
    assert plain.predictions == named.predictions
