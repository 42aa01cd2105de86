"""Self-supervised pre-training: a network first learns to fill in hidden pixels, which takes no labels.

Then it is fine-tuned on a few labels, beside a twin that starts from nothing. One such comparison proves little, so it
is run again from several seeds: other starting weights, other masks and other labelled images.
"""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.images.layout import Layout
from playground.algorithms.images.reading import ImageClassifier, outputs_of, reader_for
from playground.core.algorithm import ALL, Algorithm, Data, Example, Task
from playground.core.charts import Curve, Curves, Table
from playground.core.charts.pictures import Picture, PictureRow, Pictures
from playground.core.marks import Rings
from playground.core.parameters import integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import UNLABELLED, Array
from playground.errors import InputError, Offer
from playground.printing.rounding import apart, operands
from playground.textbook.images import pretraining
from playground.textbook.images.network import Weights, forward
from playground.wording import count, num, percent, tex

ROUNDS = (1, 2, 3, 5, 8, 12, 20, 35, 60, 100)  # the updates after which each ends; most is learnt in the first few
ROUND, STAGE = range(2)
SHOWN = 6
Examples = tuple[Array, Array]  # a few images, and their masks


class Line(Pseudocode):
    SEED = "for each seed:"
    PRETRAIN = "    learn to fill in masked pixels"
    LABEL = "    pick a few labels; add a class layer"
    FINE_TUNE = "    train it, and a twin from nothing"
    COMPARE = "compare them on unseen images"


@dataclass(frozen=True)
class Parameters:
    labels_per_class: int = integer(
        1, "Labels per class", 1, 150, limits=(1, 5000), log=True, help="The labels of all other images go unused."
    )
    masked_share: float = number(0.25, "Pixels masked", 0.05, 0.8, percent=True, help="The area of the hidden patch.")
    max_iter: int = integer(20, "Pre-training epochs", 1, 100, log=True)
    n_seeds: int = integer(8, "Seeds", 2, 20, help="How often the whole comparison is run.")


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    layout, results = Layout(data, reader_for(data)), np.empty((0, 2))
    assert data.table is not None  # it uses unlabelled rows, so it is never a member of an ensemble
    unseen = np.setdiff1d(np.flatnonzero(data.table.labels != UNLABELLED), data.rows)
    if not len(unseen):
        offer = Offer("Hold out 20%", {"test_share": 0.2})
        raise InputError("The two networks are compared on images that neither has seen, so hold some out.", offer)
    images, test_images, test_y = layout.reader.images(data.X), layout.images[..., unseen], data.table.labels[unseen]
    sample = images[..., rng.permutation(len(data.y))[:SHOWN]]
    examples = sample, pretraining.random_masks(sample, parameters.masked_share, rng)
    settings = len(data.classes), parameters.labels_per_class, parameters.masked_share, parameters.max_iter

    for seed, seeded in enumerate(rng.spawn(parameters.n_seeds), 1):
        in_detail, accuracies = seed == 1, np.empty((0, 2))
        for event in pretraining.pretrain_and_fine_tune(images, data.y, *settings, seeded):
            match event:
                case pretraining.Initialised(weights) if in_detail:
                    yield Step(tell_masking(layout, weights, examples), Line.SEED, grain=STAGE)
                case pretraining.Pretrained(weights, epoch, error):
                    last = epoch == parameters.max_iter
                    if in_detail or last or epoch % 10 == 0:
                        told = tell_filling(layout, weights, examples, seed, epoch, error)
                        yield Step(told, Line.PRETRAIN, None, {"error": error}, STAGE if last and in_detail else ROUND)
                case pretraining.Labelled(labelled) if in_detail:
                    yield Step(tell_labels(layout, weights, labelled), Line.LABEL, grain=STAGE)
                case pretraining.FineTuned(weights, twin, updates) if updates in ROUNDS:
                    right = [outputs_of(each, test_images).argmax(axis=1) == test_y for each in (weights, twin)]
                    accuracies = np.vstack([accuracies, np.mean(right, axis=1)])
                    model = ImageClassifier(weights, layout.reader, data.classes)
                    if in_detail and len(accuracies) < len(ROUNDS):
                        yield Step(
                            tell_tuning(layout, weights, labelled, unseen[:1], accuracies), Line.FINE_TUNE, model
                        )
        results = np.vstack([results, accuracies[-1]])
        gains = 100 * (results[:, 0] - results[:, 1])
        told = tell_seed(layout, weights, labelled, len(unseen), accuracies, results)
        yield Step(told, Line.COMPARE, model, {"gain": float(gains[-1])}, STAGE)

    mean, margin = pretraining.mean_and_margin(gains)
    yield Step(tell_verdict(layout, weights, results, mean, margin), Line.COMPARE, model, {"gain": mean}, STAGE)
    return "compared"


def with_labels(data: Data, labelled: Array, story: Story) -> Story:
    """Only the labelled images have a colour, and a ring."""
    labels = np.where(np.isin(np.arange(len(data.y)), labelled), data.y, UNLABELLED)
    return replace(story, marks=[*story.marks, Rings(data.rows[labelled], label="labelled")], labels=labels)


def without_labels(layout: Layout, weights: Weights, caption: str, formula: list[str], chart: Pictures) -> Story:
    labels = np.full(len(layout.data.y), UNLABELLED)
    return Story(caption, formula, [], [chart], plane=layout.by_pca(weights)[0], labels=labels)


def masks_chart(weights: Weights | None, examples: Examples) -> Pictures:
    whole, masked = examples
    versions = {"what it is given": whole * ~masked}
    if weights:
        guess = forward(weights, whole * ~masked).outputs.reshape(whole.shape)
        versions["what it fills in"] = np.where(masked, guess, whole)
    rows = [
        PictureRow(heading, [Picture(images[..., i], full=1, marked=masked[..., i]) for i in range(whole.shape[-1])])
        for heading, images in (versions | {"the truth": whole}).items()
    ]
    return Pictures("Images", rows)


@told_later
def tell_masking(layout: Layout, weights: Weights, examples: Examples) -> Telling:
    caption = (
        f"Hide a patch of each of the {len(layout.data.y):,} images, and have a network fill it in. "
        "That takes no labels: the image itself is the answer. Each point here is an image."
    )
    yield caption
    formula = [rf"x = \text{{pixel}} / {tex(layout.reader.full)}"]
    return without_labels(layout, weights, caption, formula, masks_chart(None, examples))


@told_later
def tell_filling(layout: Layout, weights: Weights, examples: Examples, seed: int, epoch: int, error: float) -> Telling:
    remark = "Images lie close if it sees them as alike. Their colours are only for us."
    if seed > 1:
        remark = "A new seed starts over, from other random weights."
    caption = (
        f"Seed {seed}, epoch {epoch}: its guess at a hidden pixel is typically off by {percent(error**0.5)} "
        f"of full ink. {remark}"
    )
    yield caption
    [shown] = operands(error**0.5, np.sqrt, error)
    formula = [
        rf"\text{{error}} = \text{{mean of }} (\hat{{x}} - x)^2 = {tex(shown)}",
        rf"\sqrt{{{tex(shown)}}} = {tex(error**0.5)}",
    ]
    return without_labels(layout, weights, caption, formula, masks_chart(weights, examples))


@told_later
def tell_labels(layout: Layout, weights: Weights, labelled: Array) -> Telling:
    data = layout.data
    caption = (
        f"Now {len(labelled):,} of the {len(data.y):,} images get their labels. The layer that drew pixels is "
        "swapped for one that scores classes. A twin with no pre-training gets the same."
    )
    yield caption
    shown = labelled[:: -(-len(labelled) // 20)]
    pictures = [
        Picture(layout.reader.images(data.X[[row]])[..., 0], data.classes[data.y[row]], full=1) for row in shown
    ]
    chart = Pictures("Images", [PictureRow("labelled images", pictures)])
    return with_labels(data, labelled, Story(caption, charts=[chart], plane=layout.by_pca(weights)[0]))


def accuracy_chart(accuracies: Array) -> Curves:
    updates = np.array(ROUNDS[: len(accuracies)])
    ours, theirs = accuracies.T
    curves = [Curve("pre-trained", updates, ours), Curve("from nothing", updates, theirs, dashed=True)]
    chart = Curves("Race", curves, "updates", y_label="unseen images right", percent=True, log_x=True)
    return replace(chart, x_range=(1, ROUNDS[-1]), y_range=(0, 1))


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
    return Table("Seeds", ("seed", "pre-trained", "from nothing", "gain"), cells[::-1], focus=[0])


@told_later
def tell_tuning(layout: Layout, weights: Weights, labelled: Array, row: Array, accuracies: Array) -> Telling:
    ours, theirs = map(percent, accuracies[-1])
    caption = (
        f"After {count(ROUNDS[len(accuracies) - 1], 'update')} on {len(labelled):,} labels, the pre-trained network "
        f"reads {ours} of the unseen images right, and its twin from nothing {theirs}."
    )
    yield caption
    plane, marks = layout.by_scores(weights)
    said = int(outputs_of(weights, layout.images[..., row]).argmax())
    question = WhichClass("Which class will it give this unseen image?", row, said) if len(accuracies) == 4 else None
    story = Story(caption, [], marks, [accuracy_chart(accuracies)], plane=plane, question=question)
    return with_labels(layout.data, labelled, story)


@told_later
def tell_seed(layout: Layout, weights: Weights, labelled: Array, n: int, accuracies: Array, results: Array) -> Telling:
    ours, theirs = (round(n * accuracy) for accuracy in accuracies[-1])
    outcome = "helped" if ours > theirs else "did harm" if ours < theirs else "made no difference"
    again = " That may be luck, so it is all run again." if len(results) == 1 else ""
    caption = (
        f"Seed {len(results)}: of {n:,} unseen images the pre-trained network gets {ours:,} right, and its twin "
        f"{theirs:,}. This time pre-training {outcome}.{again}"
    )
    yield caption
    plane, marks = layout.by_scores(weights)
    charts = [accuracy_chart(accuracies), seeds_chart(results)]
    formula = [rf"\text{{gain}} = 100 \cdot ({ours} - {theirs}) / {n} = {tex(100 * (ours - theirs) / n)}"]
    story = Story(caption, formula, marks, charts if len(results) == 1 else charts[::-1], plane=plane)
    return with_labels(layout.data, labelled, story)


@told_later
def tell_verdict(layout: Layout, weights: Weights, results: Array, gain: float, margin: float) -> Telling:
    ours, theirs = percentages(*results.mean(axis=0))
    verdict = "That is too close to call: no clear help here."
    if abs(gain) > margin:
        verdict = "Pre-training helps here." if gain > 0 else "Pre-training does harm here."
    caption = (
        f"Over {len(results)} seeds: {ours} pre-trained, {theirs} from nothing, a gain of "
        f"{num(round(gain, 1))} ± {num(round(margin, 1))} points. {verdict}"
    )
    yield caption
    plane, marks = layout.by_scores(weights)
    size, margin = apart(abs(gain), margin)
    formula = [
        r"\text{mean gain} \pm \text{its 95\% margin}",
        rf"= {tex(-size if gain < 0 else size)} \pm {tex(margin)}",
    ]
    return Story(caption, formula, marks, [seeds_chart(results, with_mean=True)], plane=plane)


PRETRAINING = Algorithm(
    id="pretraining",
    title="Pre-training",
    task=Task.CLASSIFY,
    family="Neural networks",
    parameters=Parameters,
    steps=narrate,
    code=(pretraining.pretrain_and_fine_tune, pretraining.mean_and_margin),
    pseudocode=Line.texts(),
    grains=("round", "stage"),
    metrics={"error": "fill-in error", "gain": "gain"},
    uses_distances=False,
    uses_unlabelled=True,
    reads_table=True,
    reads_images=True,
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
