"""What is said and shown during pre-training, and in the race that follows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from playground.algorithms.images import layers
from playground.algorithms.images.layers import Weights
from playground.algorithms.images.reading import outputs_of
from playground.core.charts import Curve, Curves, Table
from playground.core.charts.pictures import Picture, PictureRow, Pictures
from playground.core.marks import Rings
from playground.core.questions import WhichClass
from playground.core.step import Story, Telling, told_later
from playground.data.dataset import UNLABELLED, Array
from playground.printing.rounding import apart, operands
from playground.wording import count, num, percent, tex

if TYPE_CHECKING:
    from playground.algorithms.images.pretraining import Study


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
def tell_masking(study: Study, weights: Weights, puzzle: tuple[Array, Array]) -> Telling:
    caption = (
        f"Hide a patch of each of the {len(study.data.y):,} images, and have a network fill it in. "
        "That takes no labels: the image itself is the answer. Each point here is an image."
    )
    yield caption
    return Story(
        caption,
        formula=[rf"x = \text{{pixel}} / {tex(study.atlas.reader.full)}"],
        charts=[_puzzle_chart(None, puzzle)],
        plane=study.atlas.by_spread(weights)[0],
        labels=_only(study, np.empty(0, int)),
    )


@told_later
def tell_filling(
    study: Study, weights: Weights, puzzle: tuple[Array, Array], seed: int, epoch: int, error: float
) -> Telling:
    remark = "Images lie close if it sees them as alike. Their colours are only for us."
    if seed > 1:
        remark = "A new seed starts over, from other random weights."
    caption = (
        f"Seed {seed}, epoch {epoch}: its guess at a hidden pixel is typically off by {percent(error**0.5)} "
        f"of full ink. {remark}"
    )
    yield caption
    [shown] = operands(error**0.5, np.sqrt, error)
    return Story(
        caption,
        formula=[
            rf"\text{{error}} = \text{{mean of }} (\hat{{x}} - x)^2 = {tex(shown)}",
            rf"\sqrt{{{tex(shown)}}} = {tex(error**0.5)}",
        ],
        charts=[_puzzle_chart(weights, puzzle)],
        plane=study.atlas.by_spread(weights)[0],
        labels=_only(study, np.empty(0, int)),
    )


@told_later
def tell_labels(study: Study, weights: Weights, labelled: Array) -> Telling:
    data = study.data
    caption = (
        f"Now {len(labelled):,} of the {len(data.y):,} images get their labels. The layer that drew pixels is "
        "swapped for one that scores classes. A twin with no pre-training gets the same."
    )
    yield caption
    shown = labelled[:: -(-len(labelled) // 20)]
    pictures = [Picture(study.images[..., row], data.classes[data.y[row]], full=1) for row in shown]
    return Story(
        caption,
        marks=[Rings(data.rows[labelled], label="labelled")],
        charts=[Pictures("Images", [PictureRow("labelled images", pictures)])],
        plane=study.atlas.by_spread(weights)[0],
        labels=_only(study, labelled),
    )


def _race_chart(study: Study, race: Array) -> Curves:
    updates = np.array(study.rounds[: len(race)])
    curves = [Curve("pre-trained", updates, race[:, 0]), Curve("from nothing", updates, race[:, 1], dashed=True)]
    return Curves(
        "Race",
        curves,
        "updates",
        y_label="unseen images right",
        percent=True,
        log_x=True,
        x_range=(1, study.rounds[-1]),
        y_range=(0, 1),
    )


def _percentages(ours: float, theirs: float) -> list[str]:
    """With the fewest decimals whose difference is the gain, to its one decimal."""
    gain = round(100 * (ours - theirs), 1)
    fits = (d for d in range(1, 6) if abs(round(100 * ours, d) - round(100 * theirs, d) - gain) < 0.05 + 1e-9)
    decimals = next(fits, 1)
    return [f"{share:.{decimals}%}" for share in (ours, theirs)]


def _seeds_chart(results: Array, with_mean: bool = False) -> Table:
    """The latest first, where a small chart shows it."""
    rows = [*enumerate(results, 1), *([("mean", results.mean(axis=0))] if with_mean else [])]
    cells = [(str(seed), *_percentages(a, b), f"{100 * (a - b):+z.1f}".replace("-", "−")) for seed, (a, b) in rows]
    return Table("Seeds", ("seed", "pre-trained", "from nothing", "gain"), cells[::-1], focus=[0])


@told_later
def tell_tuning(study: Study, weights: Weights, labelled: Array, race: Array) -> Telling:
    caption = (
        f"After {count(study.rounds[len(race) - 1], 'update')} on {len(labelled):,} labels, the pre-trained network "
        f"reads {percent(race[-1, 0])} of the unseen images right, and its twin from nothing {percent(race[-1, 1])}."
    )
    yield caption
    (plane, marks), data, row = study.atlas.by_pull(weights), study.data, study.unseen[:1]
    said = int(outputs_of(weights, study.atlas.images[..., row]).argmax())
    return Story(
        caption,
        marks=[*marks, Rings(data.rows[labelled], label="labelled")],
        charts=[_race_chart(study, race)],
        plane=plane,
        labels=_only(study, labelled),
        question=WhichClass("Which class will it give this unseen image?", row, said) if len(race) == 4 else None,
    )


@told_later
def tell_seed(study: Study, weights: Weights, labelled: Array, race: Array, results: Array) -> Telling:
    n = len(study.unseen)
    ours, theirs = (round(n * accuracy) for accuracy in race[-1])
    outcome = "helped" if ours > theirs else "did harm" if ours < theirs else "made no difference"
    again = " That may be luck, so it is all run again." if len(results) == 1 else ""
    caption = (
        f"Seed {len(results)}: of {n:,} unseen images the pre-trained network gets {ours:,} right, and its twin "
        f"{theirs:,}. This time pre-training {outcome}.{again}"
    )
    yield caption
    plane, marks = study.atlas.by_pull(weights)
    charts = [_race_chart(study, race), _seeds_chart(results)]
    return Story(
        caption,
        formula=[rf"\text{{gain}} = 100 \cdot ({ours} - {theirs}) / {n} = {tex(100 * (ours - theirs) / n)}"],
        marks=[*marks, Rings(study.data.rows[labelled], label="labelled")],
        charts=charts if len(results) == 1 else charts[::-1],
        plane=plane,
        labels=_only(study, labelled),
    )


@told_later
def tell_verdict(study: Study, weights: Weights, results: Array, gain: float, margin: float) -> Telling:
    ours, theirs = _percentages(*results.mean(axis=0))
    verdict = (
        "Pre-training helps here."
        if gain > margin
        else "Pre-training does harm here."
        if gain < -margin
        else "That is too close to call: no clear help here."
    )
    caption = (
        f"Over {len(results)} seeds: {ours} pre-trained, {theirs} from nothing, a gain of "
        f"{num(round(gain, 1))} ± {num(round(margin, 1))} points. {verdict}"
    )
    yield caption
    plane, marks = study.atlas.by_pull(weights)
    size, margin = apart(abs(gain), margin)
    return Story(
        caption,
        formula=[
            r"\text{mean gain} \pm \text{its 95\% margin}",
            rf"= {tex(-size if gain < 0 else size)} \pm {tex(margin)}",
        ],
        marks=marks,
        charts=[_seeds_chart(results, with_mean=True)],
        plane=plane,
    )
