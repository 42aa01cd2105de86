"""Self-supervised pre-training: a network first learns to fill in masked pixels, which takes no labels.

Then it is fine-tuned on a few labels, beside a twin trained from scratch. One such comparison proves little, so it
is run again from several seeds: other starting weights, other masks and other labelled images.
"""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.images import pretraining_pictures as pictures
from playground.algorithms.images.layout import Layout
from playground.algorithms.images.pretraining_pictures import NETWORKS, ROUNDS, Canvas, Pretext
from playground.algorithms.images.reading import CHUNK, ImageClassifier, outputs_of, reader_for
from playground.core.algorithm import ALL, Algorithm, Data, Example, Task
from playground.core.charts import Table
from playground.core.parameters import integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import IDLE, TRAINED, Step, Steps, Story, Telling, told_later
from playground.data.dataset import UNLABELLED, Array
from playground.errors import InputError, Offer
from playground.printing.rounding import apart, operands
from playground.textbook.images import pretraining
from playground.textbook.images.network import Weights, forward
from playground.wording import count, num, percent, tex

ROUND, KEY_STEP, STAGE = range(3)
SHOWN = 6


class Line(Pseudocode):
    SEED = "for each seed:"
    PRETRAIN = "    learn to fill in masked pixels"
    LABEL = "    pick a few labels; add a class layer"
    FINE_TUNE = "    fine-tune it; train one from scratch"
    COMPARE = "compare their test accuracies"


@dataclass(frozen=True)
class Parameters:
    labels_per_class: int = integer(
        1, "Labels per class", 1, 150, limits=(1, 5000), log=True, help="The labels of all other images go unused."
    )
    masked_share: float = number(
        0.25, "Pixels masked", 0.05, 0.8, percent=True, help="The share of each image that the masked patch covers."
    )
    max_iter: int = integer(20, "Pre-training epochs", 1, 100, log=True)
    n_seeds: int = integer(8, "Seeds", 2, 20, help="How many times the whole comparison is run.")


@dataclass(frozen=True, eq=False)
class Comparison:
    """One seed's two networks. `accuracies` is (rounds so far, 2), and `earlier` holds those of the seeds before."""

    pretext: Pretext
    labelled: Array
    unseen: Array
    networks: tuple[Weights, Weights]
    accuracies: Array
    earlier: tuple[Array, ...]

    @property
    def results(self) -> Array:
        """(seeds, 2): the last accuracies of each."""
        return np.array([each[-1] for each in (*self.earlier, self.accuracies)])

    def story(self, caption: str, formula: list[str], canvas: Canvas, *charts: Table, mean: bool = False) -> Story:
        images = pictures.readings_chart(self.pretext.layout, self.labelled, self.unseen, self.networks)
        plane, marks = canvas
        stages = pictures.both_stages(self.pretext, images.rows[0], self.networks, self.results, mean)
        return Story(caption, formula, marks, [stages, images, *charts], plane=plane, omits=["figures"] if mean else [])


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    layout = Layout(data, reader_for(data))
    assert data.table is not None  # it uses unlabelled rows, so it is never a member of an ensemble
    unseen = np.setdiff1d(np.flatnonzero(data.table.labels != UNLABELLED), data.rows)
    if not len(unseen):
        offer = Offer("Hold out 20%", {"test_share": 0.2})
        raise InputError("The two networks are compared on images that neither has seen, so hold some out.", offer)
    images, test_images, test_y = layout.reader.images(data.X), layout.images[..., unseen], data.table.labels[unseen]
    sample = images[..., pictures.most_typical(images, data.y, rng.permutation(len(data.y)))[:SHOWN]]
    examples = sample, pretraining.random_masks(sample, parameters.masked_share, rng)
    epochs = parameters.max_iter
    settings = len(data.classes), parameters.labels_per_class, parameters.masked_share, epochs
    earlier: tuple[Array, ...] = ()

    for seed, seeded in enumerate(rng.spawn(parameters.n_seeds), 1):
        in_detail, accuracies = seed == 1, np.empty((0, 2))
        for event in pretraining.pretrain_and_fine_tune(images, data.y, *settings, seeded):
            match event:
                case pretraining.Initialised(weights):
                    error = untrained_error(weights, images, parameters.masked_share)
                    pretext = untrained = Pretext(layout, examples, epochs, weights, (error,))
                    if in_detail:
                        yield Step(tell_masking(pretext), Line.SEED, grain=STAGE)
                case pretraining.Pretrained(weights, epoch, error):
                    pretext = replace(pretext, weights=weights, errors=(*pretext.errors, error))
                    if in_detail or epoch == epochs or epoch % 10 == 0:
                        grain = STAGE if epoch == epochs else KEY_STEP if epoch in ROUNDS else ROUND
                        told = tell_filling(pretext, seed)
                        yield Step(told, Line.PRETRAIN, None, {"error": error}, grain if in_detail else ROUND)
                case pretraining.Labelled(labelled):
                    parts = np.where(np.isin(np.arange(len(data.y)), labelled), TRAINED, IDLE)
                    if in_detail:
                        yield Step(tell_labels(pretext, untrained.weights, labelled, unseen), Line.LABEL, grain=STAGE)
                case pretraining.FineTuned(weights, twin, updates) if updates in ROUNDS:
                    right = [outputs_of(each, test_images).argmax(axis=1) == test_y for each in (weights, twin)]
                    accuracies = np.vstack([accuracies, np.mean(right, axis=1)])
                    model = ImageClassifier(weights, layout.reader, data.classes)
                    comparison = Comparison(pretext, labelled, unseen, (weights, twin), accuracies, earlier)
                    if in_detail and len(accuracies) < len(ROUNDS):
                        yield Step(tell_tuning(comparison), Line.FINE_TUNE, model, grain=KEY_STEP, parts=parts)
        earlier = (*earlier, accuracies)
        gains = 100 * np.subtract(*comparison.results.T)
        yield Step(tell_seed(comparison), Line.COMPARE, model, {"gain": float(gains[-1])}, STAGE, parts=parts)

    mean, margin = pretraining.mean_and_margin(gains)
    yield Step(tell_verdict(comparison, mean, margin), Line.COMPARE, model, {"gain": mean}, STAGE, parts=parts)
    return "compared"


def untrained_error(weights: Weights, images: Array, share: float) -> float:
    """Where the curve of the errors starts. Its masks take none of the run's random numbers."""
    some = images[..., :: images.shape[-1] // CHUNK + 1]
    masked = pretraining.random_masks(some, share, np.random.default_rng(0))
    return pretraining.masked_error(forward(weights, some * ~masked).outputs, some, masked)[0]


@told_later
def tell_masking(pretext: Pretext) -> Telling:
    caption = (
        f"Self-supervised pre-training: mask a patch of each of {len(pretext.layout.data.y):,} images, and learn to "
        "fill it in. That takes no labels: the image itself is the target."
    )
    yield caption
    return pretext.story(caption, [rf"x = \text{{pixel}} / {tex(pretext.layout.reader.full)}"])


@told_later
def tell_filling(pretext: Pretext, seed: int) -> Telling:
    epoch, error = len(pretext.errors) - 1, pretext.errors[-1]
    remark = "To fill in well, it must learn what the images look like."
    if seed > 1:
        remark = "A new seed starts over, from other random weights."
    caption = (
        f"Seed {seed}, epoch {epoch}: a masked pixel is typically off by {percent(error**0.5)} of full ink. {remark}"
    )
    yield caption
    [shown] = operands(error**0.5, np.sqrt, error)
    formula = [
        rf"\text{{MSE}} = \text{{mean of }} (\hat{{x}} - x)^2 = {tex(shown)}",
        rf"\sqrt{{{tex(shown)}}} = {tex(error**0.5)}",
    ]
    return pretext.story(caption, formula)


@told_later
def tell_labels(pretext: Pretext, untrained: Weights, labelled: Array, unseen: Array) -> Telling:
    layout = pretext.layout
    caption = (
        f"Fine-tuning: {len(labelled):,} of the {len(layout.data.y):,} images get their labels, and the encoder a "
        "new output layer for the classes. A second network starts from scratch."
    )
    yield caption
    plane, marks = pictures.error_curve(pretext.errors, pretext.epochs)
    images = pictures.readings_chart(layout, labelled, unseen, ())
    stages = pictures.both_stages(pretext, images.rows[0], (pretext.weights, untrained))
    return Story(caption, [], marks, [stages, images], plane=plane)


def percentages(ours: float, theirs: float) -> list[str]:
    """With the fewest decimals whose difference is the gain, to its one decimal."""
    gain = round(100 * (ours - theirs), 1)
    fits = (d for d in range(1, 6) if abs(round(100 * ours, d) - round(100 * theirs, d) - gain) < 0.05 + 1e-9)
    decimals = next(fits, 1)
    return [f"{share:.{decimals}%}" for share in (ours, theirs)]


def seeds_chart(results: Array, with_mean: bool = False) -> Table:
    """The latest first, where a small chart shows it."""
    rows = [*enumerate(results, 1), *([("mean", results.mean(axis=0))] if with_mean else [])]
    cells = [(str(seed), *percentages(a, b), f"{100 * (a - b):+z.1f}".replace("-", "−")) for seed, (a, b) in rows]
    return Table("Seeds", ("seed", *NETWORKS, "gain"), cells[::-1], focus=[0])


@told_later
def tell_tuning(comparison: Comparison) -> Telling:
    accuracies = comparison.accuracies
    ours, theirs = map(percent, accuracies[-1])
    caption = (
        f"After {count(ROUNDS[len(accuracies) - 1], 'update')} on {len(comparison.labelled):,} labels, the test "
        f"accuracy is {ours} with pre-training, and {theirs} from scratch."
    )
    yield caption
    story = comparison.story(caption, [], pictures.accuracy_curves(accuracies))
    question = WhereTo("Where will the pre-trained network's curve go next?", [len(accuracies) - 1], np.empty((0, 2)))
    return replace(story, question=question) if len(accuracies) == 4 else story


@told_later
def tell_seed(comparison: Comparison) -> Telling:
    n, results = len(comparison.unseen), comparison.results
    ours, theirs = (round(n * accuracy) for accuracy in results[-1])
    outcome = "helped" if ours > theirs else "did harm" if ours < theirs else "made no difference"
    again = " That may be luck, so repeat it." if len(results) == 1 else ""
    caption = (
        f"Seed {len(results)}: of {n:,} test images the pre-trained network gets {ours:,} right, and the one from "
        f"scratch {theirs:,}. Pre-training {outcome}.{again}"
    )
    yield caption
    formula = [rf"\text{{gain}} = 100 \cdot ({ours} - {theirs}) / {n} = {tex(100 * (ours - theirs) / n)}"]
    curves = pictures.accuracy_curves(comparison.accuracies, comparison.earlier)
    return comparison.story(caption, formula, curves, seeds_chart(results))


@told_later
def tell_verdict(comparison: Comparison, gain: float, margin: float) -> Telling:
    results, seeds = comparison.results, [*comparison.earlier, comparison.accuracies]
    ours, theirs = percentages(*results.mean(axis=0))
    verdict = "That is too close to call: no clear help here."
    if abs(gain) > margin:
        verdict = "Pre-training helps here." if gain > 0 else "Pre-training does harm here."
    caption = (
        f"The mean test accuracy of {len(results)} seeds: {ours} pre-trained, {theirs} from scratch, a gain of "
        f"{num(round(gain, 1))} ± {num(round(margin, 1))} points. {verdict}"
    )
    yield caption
    size, margin = apart(abs(gain), margin)
    formula = [
        r"\text{mean gain} \pm \text{its }95\%\text{ margin}",
        rf"= {tex(-size if gain < 0 else size)} \pm {tex(margin)}",
    ]
    curves = pictures.accuracy_curves(np.mean(seeds, axis=0), seeds)
    return comparison.story(caption, formula, curves, seeds_chart(results, with_mean=True), mean=True)


PRETRAINING = Algorithm(
    id="pretraining",
    title="Pre-training",
    task=Task.CLASSIFY,
    family="Neural networks",
    parameters=Parameters,
    steps=narrate,
    code=(pretraining.pretrain_and_fine_tune, pretraining.mean_and_margin),
    pseudocode=Line.texts(),
    grains=("round", "key step", "stage"),
    grain_labels={"stage": "result"},
    opening_grain=KEY_STEP,
    main_picture=pictures.MAIN_PICTURE,
    metrics={"error": "reconstruction MSE", "gain": "gain in points"},
    plotted_only=("gain",),
    canvas_optional=True,
    uses_distances=False,
    uses_unlabelled=True,
    reads_table=True,
    reads_images=True,
    row_limit=5_000,
    works=Example(
        "digits",
        "There are many images but few labels. "
        "By filling in masked patches, the network learns useful features without labels.",
        {"max_iter": 40, "n_seeds": 5},
        features=ALL,
        seed=2,
    ),
    fails=Example(
        "digits",
        "There are plenty of labels, so the network learns good features from them alone. "
        "Pre-training adds almost nothing.",
        {"labels_per_class": 100, "n_seeds": 4},
        features=ALL,
    ),
)
