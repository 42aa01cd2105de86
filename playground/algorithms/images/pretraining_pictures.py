"""What pre-training shows: the images in a chart, and on the canvas the curves of how well it does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.images.layout import Layout
from playground.algorithms.images.reading import outputs_of
from playground.core.charts.pictures import Picture, PictureRow, Pictures
from playground.core.charts.scatters import Embedding
from playground.core.charts.transfer import Outcome, Transfer
from playground.core.marks import Mark, Segments
from playground.core.plane import Plane
from playground.core.step import Story
from playground.textbook.arrays import Array
from playground.textbook.images.network import Weights, forward
from playground.wording import count, percent

MAIN_PICTURE, IMAGES = "Transfer", "Images"
ROUNDS = (1, 2, 3, 5, 8, 12, 20, 35, 60, 100)  # the updates after which each ends; most is learnt in the first few
NETWORKS = ("pre-trained", "from scratch")
IN_A_ROW, IN_A_BLOCK, IN_BRIEF = 10, 6, 3
Examples = tuple[Array, Array]  # a few images, and their masks
Canvas = tuple[Plane, list[Mark]]


@dataclass(frozen=True, eq=False)
class Pretext:
    """A network that learns to fill in masked pixels. Its `errors` so far start with the untrained one's."""

    layout: Layout
    examples: Examples
    epochs: int
    weights: Weights
    errors: tuple[float, ...]

    def story(self, caption: str, formula: list[str]) -> Story:
        plane, marks = error_curve(self.errors, self.epochs)
        charts = [
            first_stage(self),
            masks_chart(self.weights, self.examples),
            features_chart(self.layout, self.weights),
        ]
        return Story(caption, formula, marks, charts, plane=plane)


def most_typical(images: Array, y: Array, order: Array) -> Array:
    """The rows in this order, after the one of each class that is nearest its mean, and so the easiest to read."""
    nearest = []
    for label in dict.fromkeys(y[order].tolist()):
        rows = np.flatnonzero(y == label)
        offsets = images[..., rows] - images[..., rows].mean(axis=-1, keepdims=True)
        nearest.append(rows[(offsets**2).sum(axis=(0, 1)).argmin()])
    return np.append(nearest, order[~np.isin(order, nearest)])


def masks_chart(weights: Weights, examples: Examples) -> Pictures:
    whole, masked = examples
    given = whole * ~masked
    filled = np.where(masked, forward(weights, given).outputs.reshape(whole.shape), whole)
    versions = {"masked input": given, "filled in": filled, "original": whole}
    each = range(whole.shape[-1])
    rows = [
        PictureRow(
            heading, [Picture(images[..., i], full=1, marked=masked[..., i], tinted=images is given) for i in each]
        )
        for heading, images in versions.items()
    ]
    return Pictures(IMAGES, rows)


def encoder(heading: str, weights: Weights) -> PictureRow:
    """Its filters stand for it; the dense layer after them is too large to show."""
    pictures = [
        Picture(each, description=f"Filter {number} of the encoder", signed=True)
        for number, each in enumerate(weights.filters, 1)
    ]
    return PictureRow(heading, pictures)


def first_stage(pretext: Pretext) -> Transfer:
    """The examples that keep most of their ink, and so can still be read, come first."""
    weights, (whole, masked) = pretext.weights, pretext.examples
    shown = np.argsort((whole * masked).sum(axis=(0, 1)), kind="stable")[:IN_A_BLOCK]
    given, filled, target = masks_chart(weights, (whole[..., shown], masked[..., shown])).rows
    target = replace(target, pictures=[replace(picture, marked=None) for picture in target.pictures])
    headings = [f"1. Pre-training on {count(len(pretext.layout.data.y), 'image')}, with no labels"]
    return Transfer(MAIN_PICTURE, [given, encoder("encoder", weights), filled, target], headings, alone=True)


def both_stages(
    pretext: Pretext, taught: PictureRow, networks: Sequence[Weights], results: Array | None = None, mean: bool = False
) -> Transfer:
    """`results` is (seeds so far, 2): the two networks' test accuracies. The bars are the last, or their `mean`."""
    first, outcomes = first_stage(pretext), []
    for index, (name, weights) in enumerate(zip(NETWORKS, networks, strict=True)):
        outcome = Outcome(encoder(("copied encoder", "random encoder")[index], weights), note=f"{name}: test accuracy")
        if results is not None:
            seeds = results[:, index].tolist()
            outcome = replace(outcome, accuracy=seeds[-1], seeds=seeds if len(seeds) > 1 else ())
            if mean:
                outcome = replace(outcome, accuracy=float(np.mean(seeds)), note=f"{name}: mean test accuracy")
        outcomes.append(outcome)
    seed = 1 if results is None else len(results)
    headings = first.headings[0], f"2. Fine-tuning, {count(seed, 'seed') if mean else f'seed {seed}'}"
    given, filters, filled, target = first.pretext
    given, filled, target = (replace(row, pictures=row.pictures[:IN_BRIEF]) for row in (given, filled, target))
    return replace(
        first, pretext=[given, filters, filled, target], headings=headings, labelled=taught, outcomes=outcomes
    )


def readings_chart(layout: Layout, labelled: Array, unseen: Array, networks: Sequence[Weights]) -> Pictures:
    """Some of the labelled training rows, and what each network makes of the first test image of each class."""
    data = layout.data
    assert data.table is not None
    shown = labelled[:: -(-len(labelled) // IN_A_ROW)]
    taught = [Picture(layout.images[..., data.rows[row]], data.classes[data.y[row]], full=1) for row in shown]
    rows = [PictureRow(count(len(labelled), "labelled image"), taught)]
    _, firsts = np.unique(data.table.labels[unseen], return_index=True)
    tested = unseen[firsts[:IN_A_ROW]]
    truths = [data.table.classes[label] for label in data.table.labels[tested]]
    for name, weights in zip(NETWORKS, networks, strict=False):
        predicted = [data.classes[group] for group in outputs_of(weights, layout.images[..., tested]).argmax(axis=1)]
        pictures = [
            Picture(layout.images[..., row], said, f"True class {truth}, predicted {said}", 1, alert=said != truth)
            for row, said, truth in zip(tested, predicted, truths, strict=True)
        ]
        rows.append(PictureRow(f"{name}: a few test predictions, red if wrong", pictures))
    if not networks:
        rows.append(PictureRow("test images", [Picture(layout.images[..., row], "?", full=1) for row in tested]))
    return Pictures(IMAGES, rows)


def features_chart(layout: Layout, weights: Weights) -> Embedding:
    """The classes are only for the reader: the network has seen none."""
    data, (plane, _) = layout.data, layout.by_pca(weights)
    return Embedding(
        "Features", plane.xy[data.rows], plane.axes, data.y, data.classes, data_rows=np.arange(len(data.y))
    )


def error_curve(errors: Sequence[float], epochs: int) -> Canvas:
    xy = np.column_stack([np.arange(len(errors)), errors])
    names = [f"epoch {epoch}" for epoch in range(len(errors))]
    bounds = (0, epochs, 0, 1.1 * max(errors) or 1)
    plane = Plane(("pre-training epoch", "MSE"), xy, bounds, names, classes=("masked pixels",))
    return plane, [Segments(xy[:-1], xy[1:], groups=np.zeros(len(xy) - 1, int))]


def accuracy_curves(accuracies: Array, other_seeds: Sequence[Array] = ()) -> Canvas:
    """Each is (rounds so far, 2): the two networks' accuracies. The updates are on a logarithmic axis."""

    def places(curves: Array) -> Array:
        """(2, rounds, 2)."""
        return np.array([np.column_stack([np.log10(ROUNDS[: len(curve)]), curve]) for curve in curves.T])

    def lines(curves: Array) -> tuple[Array, Array, Array]:
        xy = places(curves)
        return xy[:, :-1].reshape(-1, 2), xy[:, 1:].reshape(-1, 2), np.repeat([0, 1], len(curves) - 1)

    names = [
        f"{network}: {percent(accuracy)} after {count(updates, 'update')}"
        for network, curve in zip(NETWORKS, accuracies.T, strict=True)
        for updates, accuracy in zip(ROUNDS, curve, strict=False)
    ]
    across = {float(np.log10(updates)): str(updates) for updates in (1, 3, 10, 30, 100)}
    up = {share / 5: percent(share / 5) for share in range(6)}
    plane = Plane(
        ("fine-tuning updates", "test accuracy"),
        places(accuracies).reshape(-1, 2),
        (0, 2, 0, 1),
        names,
        np.repeat([0, 1], len(accuracies)),
        NETWORKS,
        (across, up),
    )
    faint = [
        Segments(start, end, label="each seed", role="faint", groups=groups)
        for start, end, groups in map(lines, other_seeds)
    ]
    start, end, groups = lines(accuracies)
    return plane, [*faint, Segments(start, end, role="focus", groups=groups)]
