"""Self-supervised pre-training: a network first learns to fill in hidden pixels, which takes no labels.

Then it is fine-tuned on a few labels, beside a twin that starts from nothing. One such race proves little, so it is
run again from several seeds: other starting weights, other masks and other labelled images.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from playground.algorithms.images import layers
from playground.algorithms.images.layers import Weights
from playground.algorithms.images.placing import Atlas
from playground.algorithms.images.reading import ImageClassifier, outputs_of, reader_for
from playground.algorithms.neural.optimisers import Adam
from playground.core.algorithm import ALL, Algorithm, Data, Example, Task
from playground.core.charts import Curve, Curves, Table
from playground.core.charts.pictures import Picture, PictureRow, Pictures
from playground.core.marks import Rings
from playground.core.parameters import integer, number
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, told_later
from playground.data.dataset import UNLABELLED, Array
from playground.errors import InputError, Offer
from playground.wording import count, num, percent, tex

FILTERS, FEATURES, BATCH_SIZE = 8, 96, 64
RATE, HEAD_RATE = 0.005, 0.02
GENTLE_RATE = 0.0005  # for pre-trained layers, so that a few labels do not wipe out what they have learnt
ROUNDS = (1, 2, 3, 5, 8, 12, 20, 35, 60, 100)  # the updates after which each ends; most is learnt in the first few
ROUND, STAGE = range(2)
SHOWN = 6


@dataclass(frozen=True)
class Parameters:
    labels_per_class: int = integer(
        1, "Labels per class", 1, 150, limits=(1, 5000), log=True, help="The labels of all other images go unused."
    )
    masked_share: float = number(0.25, "Pixels masked", 0.05, 0.8, percent=True, help="The area of the hidden patch.")
    max_iter: int = integer(20, "Pre-training epochs", 1, 100, log=True)
    n_seeds: int = integer(8, "Seeds", 2, 20, help="How often the whole comparison is run.")


PSEUDOCODE = (
    "for each seed:",
    "    learn to fill in masked pixels",
    "    pick a few labels; add a class layer",
    "    train it, and a twin from nothing",
    "compare them on unseen images",
)


@dataclass(frozen=True, eq=False)
class Study:
    """`unseen` are the table's labelled rows that take no part in training, not even without their labels."""

    atlas: Atlas
    parameters: Parameters
    images: Array
    unseen: Array
    unseen_y: Array

    @property
    def data(self) -> Data:
        return self.atlas.data

    def accuracy(self, weights: Weights) -> float:
        return float((outputs_of(weights, self.atlas.images[..., self.unseen]).argmax(axis=1) == self.unseen_y).mean())

    def classifier(self, weights: Weights, trained: bool = True) -> ImageClassifier:
        return ImageClassifier(weights, self.atlas.reader, self.data.classes, trained)


def masks(shape: tuple[int, ...], share: float, rng: np.random.Generator) -> Array:
    """One patch for each image. Single pixels could be copied from their neighbours; a patch needs the whole shape."""
    spans = []
    for size in shape[:2]:
        side = int(np.clip(round(size * share**0.5), 1, size - 1))
        overhang = min(1, side - 1)  # or the border would hardly ever be hidden
        offsets = np.arange(size)[:, None] - rng.integers(-overhang, size - side + overhang + 1, shape[2])
        spans.append((offsets >= 0) & (offsets < side))
    return spans[0][:, None] & spans[1]


def pretrain(
    weights: Weights, images: Array, share: float, rng: np.random.Generator
) -> Iterator[tuple[Weights, float]]:
    """The weights and the mean error after each epoch. The images are their own targets."""
    adam = Adam()
    while True:
        errors = []
        for rows in layers.batches(images.shape[-1], BATCH_SIZE, rng):
            whole = images[..., rows]
            masked = masks(whole.shape, share, rng)
            seen = layers.forward(weights, whole * ~masked)
            error, d_outputs = layers.masked_error(seen.outputs, whole, masked)
            weights, adam = layers.descend(weights, layers.backward(weights, seen, d_outputs), adam, RATE)
            errors.append(error)
        yield weights, float(np.mean(errors))


def fine_tune(weights: Weights, images: Array, y: Array, batches: Sequence[Array], rate: float) -> Iterator[Weights]:
    """The weights after each round. `rate` is for the layers under the new head."""
    adam = Adam()
    for update, rows in enumerate(batches, 1):
        seen = layers.forward(weights, images[..., rows])
        gradients = layers.backward(weights, seen, layers.cross_entropy(seen.outputs, y[rows])[1])
        weights, adam = layers.descend(weights, gradients, adam, rate, HEAD_RATE)
        if update in ROUNDS:
            yield weights


def gain_and_margin(results: Array) -> tuple[float, float]:
    """Of (seeds, 2) accuracies: the mean gain in points, and the half-width of its 95% interval (Student's t)."""
    gains = 100 * (results[:, 0] - results[:, 1])
    t = scipy.special.stdtrit(len(gains) - 1, 0.975)
    return float(gains.mean()), float(t * gains.std(ddof=1) / np.sqrt(len(gains)))


def pretraining(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    study, results = _study(data, parameters), list[tuple[float, float]]()
    images = study.images
    sample = images[..., rng.permutation(len(data.y))[:SHOWN]]
    puzzle = sample, masks(sample.shape, parameters.masked_share, rng)

    for seed, draw in enumerate(rng.spawn(parameters.n_seeds), 1):
        in_detail = seed == 1
        start = layers.random_weights(images.shape, FILTERS, FEATURES, images[..., 0].size, draw)
        start = start._replace(head_bias=images.mean(axis=2).reshape(-1, 1))  # its first guess is the mean image
        if in_detail:
            yield Step(_masking_story(study, start, puzzle), 1, grain=STAGE)

        epochs = pretrain(start, images, parameters.masked_share, draw)
        for epoch in range(1, parameters.max_iter + 1):
            learnt, error = next(epochs)
            last = epoch == parameters.max_iter
            if in_detail or last or epoch % 10 == 0:
                told = _filling_story(study, learnt, puzzle, seed, epoch, error)
                yield Step(told, 2, metrics={"error": error}, grain=STAGE if last and in_detail else ROUND)

        # The twins get the same labels, the same new head and the same batches.
        of_class = (draw.permutation(np.flatnonzero(data.y == k)) for k in range(len(data.classes)))
        labelled = np.concatenate([rows[: parameters.labels_per_class] for rows in of_class])
        head, head_bias = layers.random_head(len(data.classes), FEATURES, draw)
        tuned, scratch = (each._replace(head=head, head_bias=head_bias) for each in (learnt, start))
        batches = [draw.permutation(labelled)[:BATCH_SIZE] for _ in range(ROUNDS[-1])]
        race: list[tuple[float, float]] = []
        if in_detail:
            yield Step(_labels_story(study, learnt, labelled), 3, study.classifier(tuned, trained=False), grain=STAGE)

        rivals = fine_tune(scratch, images, data.y, batches, RATE)
        for weights, rival in zip(fine_tune(tuned, images, data.y, batches, GENTLE_RATE), rivals, strict=True):
            race.append((study.accuracy(weights), study.accuracy(rival)))
            model = study.classifier(weights)
            if in_detail and len(race) < len(ROUNDS):
                yield Step(_tuning_story(study, weights, labelled, np.array(race)), 4, model)
        results.append(race[-1])
        gain = {"gain": 100 * (race[-1][0] - race[-1][1])}
        yield Step(_seed_story(study, weights, labelled, np.array(race), np.array(results)), 5, model, gain, STAGE)

    gain = {"gain": gain_and_margin(np.array(results))[0]}
    yield Step(_verdict_story(study, weights, np.array(results)), 5, model, gain, STAGE)
    return "compared"


def _study(data: Data, parameters: Parameters) -> Study:
    reader = reader_for(data)
    assert data.table is not None  # it uses unlabelled rows, so it is never a member of an ensemble
    unseen = np.setdiff1d(np.flatnonzero(data.table.labels != UNLABELLED), data.rows)
    if not len(unseen):
        offer = Offer("Hold out 20%", {"test_share": 0.2})
        raise InputError("The two networks are compared on images that neither has seen, so hold some out.", offer)
    return Study(Atlas(data, reader), parameters, reader.images(data.X), unseen, data.table.labels[unseen])


# What each step says and shows


def _only(study: Study, labelled: Array) -> Array:
    labels = np.full(len(study.data.y), UNLABELLED)
    labels[labelled] = study.data.y[labelled]
    return labels


def _puzzle_chart(weights: Weights | None, puzzle: tuple[Array, Array]) -> Pictures:
    whole, masked = puzzle
    versions = {"what it is given": whole * ~masked}
    if weights:
        guess = layers.forward(weights, whole * ~masked).outputs.reshape(whole.shape)
        versions["what it fills in"] = np.where(masked, guess, whole)
    rows = [
        PictureRow(heading, [Picture(images[..., i], full=1, marked=masked[..., i]) for i in range(whole.shape[-1])])
        for heading, images in (versions | {"the truth": whole}).items()
    ]
    return Pictures("Images", rows)


@told_later
def _masking_story(study: Study, weights: Weights, puzzle: tuple[Array, Array]) -> Story:
    return Story(
        f"Hide a patch of each of the {len(study.data.y):,} images, and have a network fill it in. "
        "That takes no labels: the image itself is the answer.",
        formula=[rf"x = \text{{pixel}} / {tex(study.atlas.reader.full)}"],
        charts=[_puzzle_chart(None, puzzle)],
        plane=study.atlas.by_spread(weights)[0],
        labels=_only(study, np.empty(0, int)),
    )


@told_later
def _filling_story(
    study: Study, weights: Weights, puzzle: tuple[Array, Array], seed: int, epoch: int, error: float
) -> Story:
    return Story(
        f"Seed {seed}, epoch {epoch}: its guess at a hidden pixel is typically off by {percent(min(error**0.5, 1))} "
        "of full ink. The coloured test images show what its features sort out.",
        formula=[
            rf"\text{{error}} = \text{{mean of }} (\hat{{x}} - x)^2 = {tex(error)}",
            rf"\sqrt{{{tex(error)}}} = {tex(error**0.5)}",
        ],
        charts=[_puzzle_chart(weights, puzzle)],
        plane=study.atlas.by_spread(weights)[0],
        labels=_only(study, np.empty(0, int)),
    )


@told_later
def _labels_story(study: Study, weights: Weights, labelled: Array) -> Story:
    data = study.data
    shown = labelled[:: -(-len(labelled) // 20)]
    pictures = [Picture(study.images[..., row], data.classes[data.y[row]], full=1) for row in shown]
    return Story(
        f"Now {len(labelled):,} of the {len(data.y):,} images get their labels. The layer that drew pixels is "
        "swapped for one that scores classes.",
        marks=[Rings(data.rows[labelled], label="labelled")],
        charts=[Pictures("Images", [PictureRow("labelled images", pictures)])],
        plane=study.atlas.by_spread(weights)[0],
        labels=_only(study, labelled),
    )


def _race_chart(race: Array) -> Curves:
    updates = np.array(ROUNDS[: len(race)])
    curves = [Curve("pre-trained", updates, race[:, 0]), Curve("from nothing", updates, race[:, 1], dashed=True)]
    return Curves(
        "Race",
        curves,
        "accuracy on unseen images by update",
        percent=True,
        log_x=True,
        x_range=(1, ROUNDS[-1]),
        y_range=(0, 1),
    )


def _seeds_chart(results: Array, with_mean: bool = False) -> Table:
    """The latest first, where a small chart shows it."""
    rows = [*enumerate(results, 1), *([("mean", results.mean(axis=0))] if with_mean else [])]
    cells = [(str(seed), f"{a:.1%}", f"{b:.1%}", f"{100 * (a - b):+.1f}".replace("-", "−")) for seed, (a, b) in rows]
    return Table("Seeds", ("seed", "pre-trained", "from nothing", "gain"), cells[::-1], focus=[0])


@told_later
def _tuning_story(study: Study, weights: Weights, labelled: Array, race: Array) -> Story:
    (plane, marks), data, row = study.atlas.by_pull(weights), study.data, study.unseen[:1]
    said = int(outputs_of(weights, study.atlas.images[..., row]).argmax())
    return Story(
        f"After {count(ROUNDS[len(race) - 1], 'update')} on {len(labelled):,} labels, the pre-trained network "
        f"reads {percent(race[-1, 0])} of the unseen images right, and its twin from nothing {percent(race[-1, 1])}.",
        marks=[*marks, Rings(data.rows[labelled], label="labelled")],
        charts=[_race_chart(race)],
        plane=plane,
        labels=_only(study, labelled),
        question=WhichClass("Which class will it give this unseen image?", row, said) if len(race) == 4 else None,
    )


@told_later
def _seed_story(study: Study, weights: Weights, labelled: Array, race: Array, results: Array) -> Story:
    (plane, marks), n = study.atlas.by_pull(weights), len(study.unseen)
    ours, theirs = (round(n * accuracy) for accuracy in race[-1])
    outcome = "helped" if ours > theirs else "did harm" if ours < theirs else "made no difference"
    charts = [_race_chart(race), _seeds_chart(results)]
    return Story(
        f"Seed {len(results)}: of {n:,} unseen images the pre-trained network gets {ours:,} right, and its twin "
        f"{theirs:,}. This time pre-training {outcome}.",
        formula=[rf"\text{{gain}} = 100 \cdot ({ours} - {theirs}) / {n} = {tex(100 * (ours - theirs) / n)}"],
        marks=[*marks, Rings(study.data.rows[labelled], label="labelled")],
        charts=charts if len(results) == 1 else charts[::-1],
        plane=plane,
        labels=_only(study, labelled),
    )


@told_later
def _verdict_story(study: Study, weights: Weights, results: Array) -> Story:
    (plane, marks), (gain, margin) = study.atlas.by_pull(weights), gain_and_margin(results)
    ours, theirs = results.mean(axis=0)
    verdict = (
        "Pre-training helps here."
        if gain > margin
        else "Pre-training does harm here."
        if gain < -margin
        else "That is too close to call: no clear help here."
    )
    return Story(
        f"Over {len(results)} seeds: {ours:.1%} pre-trained, {theirs:.1%} from nothing, a gain of "
        f"{num(round(gain, 1))} ± {num(round(margin, 1))} points. {verdict}",
        formula=[
            r"\text{mean gain} \pm t \cdot s / \sqrt{n} \quad (95\%)",
            rf"= {tex(gain)} \pm {tex(margin)}",
        ],
        marks=marks,
        charts=[_seeds_chart(results, with_mean=True)],
        plane=plane,
    )


PRETRAINING = Algorithm(
    id="pretraining",
    title="Pre-training",
    task=Task.CLASSIFY,
    family="Neural networks",
    parameters=Parameters,
    steps=pretraining,
    pseudocode=PSEUDOCODE,
    grains=("round", "stage"),
    metrics={"error": "fill error", "gain": "gain"},
    uses_distances=False,
    uses_unlabelled=True,
    reads_table=True,
    row_limit=5_000,
    works=Example(
        "digits",
        "With many images and very few labels: filling in patches teaches shapes that the labels could not.",
        features=ALL,
    ),
    fails=Example(
        "digits",
        "With plenty of labels, a network finds the same features by itself, and pre-training gains next to nothing.",
        {"labels_per_class": 100, "n_seeds": 4},
        features=ALL,
    ),
)
