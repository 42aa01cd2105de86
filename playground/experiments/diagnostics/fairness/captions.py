"""What each step of the fairness experiment says and shows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core.charts import Chart
from playground.core.charts.grids import RateRow, Rates
from playground.core.charts.miniature import Miniature
from playground.core.marks import Mark, Rings, Segments, Sketch
from playground.core.models import Partition
from playground.core.questions import WhichClass
from playground.core.step import Story, Telling, told_later
from playground.errors import Offer
from playground.experiments.diagnostics.fairness.study import Study
from playground.experiments.shared import pictures
from playground.printing import arithmetic
from playground.printing.figures import percents_apart
from playground.textbook.arrays import Array
from playground.textbook.diagnostics.biased_data import NOISIEST
from playground.textbook.diagnostics.fairness import RATES, rate_counts
from playground.wording import count, listing, num, percent, tex

ERROR, RECALL = 0, 1
FEW = 10  # test rows, below which a rate says little
MOST_TRAILS = 300
WIDE_GAP = 0.1  # in error rate, above the best served group's, from which a group is marked
PANELS_SHARE = 0.66


@dataclass(frozen=True, eq=False)
class Audit:
    """Counts are as `rate_counts` gives them, and `counts` has the groups' so far. `earlier` is before the remedy."""

    study: Study
    bias: str
    models: tuple[Partition, ...]
    predicted: Array
    overall: Array
    earlier: Audit | None
    counts: tuple[Array, ...] = ()
    gaps: Sequence[float | None] = ()

    def rates(self, measure: int) -> dict[int, float]:
        """By group, for the groups where it is defined."""
        return {group: some / of for group, (some, of) in enumerate(np.array(self.counts)[:, measure].tolist()) if of}

    @property
    def error(self) -> float:
        wrong, tested = self.overall[ERROR]
        return float(wrong / tested)


def panel(study: Study, group: int, rows: Array, noun: str) -> Miniature:
    """Those of `rows` that are in the group, as they were recorded."""
    data, rows = study.data, study.groups.among(rows, group)
    shown = pictures.miniature(f"{study.groups.names[group]}: {count(len(rows), noun)}", "", data, rows, None)
    shown = replace(shown, axes=pictures.numeric_axes(data), classes=() if group else data.classes)
    return shown if data.X is study.truth.X else replace(shown, at=data.X[rows], extent=data.X)


def group_panel(study: Study, audit: Audit | None, group: int, split: bool) -> Miniature:
    """The group's points; once there is a model, its test points and the regions that judge them."""
    if audit is None:
        shown = panel(study, group, np.arange(len(study.data.X)), "point")
        return replace(shown, hollow=np.isin(np.flatnonzero(study.groups.of == group), study.test) & split)
    rows, y = study.groups.among(study.test, group), study.truth.y
    model = audit.models[group % len(audit.models)] if pictures.fits_canvas(study.data) else None
    shown = panel(study, group, rows, "test point")
    return replace(shown, model=model, groups=y[rows], wrong=audit.predicted[rows] != y[rows])


def chart(study: Study, audit: Audit | None = None, focus: int | None = None, split: bool = True) -> Rates:
    """With the overall rates, and the groups' so far."""
    earlier, names = audit.earlier if audit else None, study.groups.names
    now, then = (each.overall if each else None for each in (audit, earlier))
    errors = audit.rates(ERROR) if audit and audit.counts else {}
    rows = []
    for group, name in enumerate(names):
        counts = audit.counts[group] if audit and group < len(audit.counts) else None
        members = np.flatnonzero(study.groups.of == group)
        before = earlier.counts[group] if earlier else None
        failed = group in errors and errors[group] >= min(errors.values()) + WIDE_GAP
        rows.append(RateRow(name, members, counts, before, failed))
    rows.append(RateRow("all", study.test, now, then, total=True))
    panels: list[Chart] = [group_panel(study, audit, group, split) for group in range(len(names))]
    share = PANELS_SHARE if len(names) == 2 else pictures.MINIATURES_SHARE
    return Rates("Groups", RATES, rows, focus, "before the remedy", above=panels, above_share=share)


def picture(study: Study, caption: str, formula: list[str], rates: Rates, *marks: Mark) -> Story:
    """The points are drawn as they were recorded."""
    data, moved = study.data, study.data.X is not study.truth.X
    placed = [replace(mark, at=data.X[mark.at]) if moved and isinstance(mark, Rings) else mark for mark in marks]
    labels = None if data.y is study.truth.y else data.y
    story = Story(caption, formula, placed, [rates], labels=labels, moved=data.X if moved else None)
    return replace(story, omits=["mistakes", "figures"])


def boundaries(audit: Audit) -> list[Mark]:
    if len(audit.models) == 1:
        return []
    names = audit.study.groups.names
    return [
        Sketch(model, dashed=bool(group % 2), label=f"{name}'s boundary", role=("focus", "plain", "faint")[group // 2])
        for group, (model, name) in enumerate(zip(audit.models, names, strict=True))
    ]


@told_later
def groups(study: Study) -> Telling:
    found = study.groups
    sizes = (f"{size:,} {name}" for size, name in zip(np.bincount(found.of), found.names, strict=True))
    caption = f"The rows fall into groups by “{found.column}”: {listing(sizes, 4)}. Will one model serve them alike?"
    yield caption
    return picture(study, caption, [], chart(study, split=False))


@told_later
def split(study: Study) -> Telling:
    caption = (
        f"Each group is split in the same proportions: {count(len(study.training), 'row')} to train on and "
        f"{len(study.test):,} to test. "
        f"The positive class is “{study.data.classes[study.positive]}”."
    )
    yield caption
    return picture(study, caption, [], chart(study))


@told_later
def injected(study: Study, bias: str, strength: float, offer: tuple[str, Offer] | None) -> Telling:
    name, touched, positive = study.groups.names[study.victim], study.touched, study.data.classes[study.positive]
    training, test = (len(study.groups.among(rows, study.victim)) for rows in (study.training, study.test))
    caption = {
        "historical": f"Historical bias: past decisions were unjust. In {name}, {count(len(touched), 'training row')} "
        f"that should say “{positive}” now {'does' if len(touched) == 1 else 'do'} not. The test rows keep the truth.",
        "sampling": f"Sampling bias: {name} is hard to reach. "
        f"Of its {count(len(touched) + training, 'training row')}, only {training:,} can be collected.",
        "measurement": f"Measurement bias: {name} is measured badly, in training and test alike. Its numbers get noise "
        f"of {num(NOISIEST * strength)} standard deviations.",
        "model": "Model bias: the learner is swapped for a decision stump. If it cannot fit every group, "
        "it will fit the largest.",
        "evaluation": f"Evaluation bias: the test set neglects {name}. "
        f"Of its {count(len(touched) + test, 'test row')}, it keeps only {test:,}.",
    }[bias]
    yield caption
    marks: list[Mark] = [Rings(touched, label="label changed" if bias == "historical" else "left out", role="alert")]
    if bias == "measurement":
        some = touched[:MOST_TRAILS]
        marks = [Segments(study.truth.X[some], study.data.X[some], label="error", role="faint")]
    if bias == "model":
        marks = []
    return replace(picture(study, caption, [], chart(study), *marks), offer=offer)


@told_later
def overall(audit: Audit) -> Telling:
    study, (wrong, tested) = audit.study, audit.overall[ERROR].tolist()
    who = "The model"
    if audit.earlier:
        who = "The reweighted model" if len(audit.models) == 1 else "Each group's own model"
    now, before = percents_apart(1 - audit.error, 1 - (audit.earlier or audit).error)
    caption = f"{who} gets {tested - wrong:,} of all {count(tested, 'test row')} right, or {now}"
    caption += f"; before, it was {before}." if audit.earlier else ". But who gets the mistakes?"
    yield caption
    formula = [rf"\mathrm{{error}} = {wrong} / {tested} = {tex(audit.error)}"]
    story = picture(study, caption, formula, chart(study, audit, len(study.groups.names)), *boundaries(audit))
    theirs = study.groups.among(study.test, study.victim)
    deserving = theirs[(study.truth.y[theirs] == study.positive) & ~np.isnan(study.data.X[theirs]).any(axis=1)]
    if not len(deserving):
        return story
    name, positive = study.groups.names[study.victim], study.data.classes[study.positive]
    text = f"This row of {name} is really “{positive}”. What will the model say?"
    return replace(story, question=WhichClass(text, study.data.X[deserving[0]], int(audit.predicted[deserving[0]])))


@told_later
def one_group(audit: Audit, group: int) -> Telling:
    study = audit.study
    name, positive = study.groups.names[group], study.data.classes[study.positive]
    (wrong, tested), (found, really), (called, _) = audit.counts[group].tolist()
    caption = (
        f"In {name} it gets {wrong:,} of {count(tested, 'test row')} wrong, and predicts “{positive}” for {called:,}. "
    )
    caption += (
        f"Of the {really:,} that really {'is' if really == 1 else 'are'}, it finds {found:,}."
        if really
        else "None really is, so recall is undefined."
    )
    if not tested:
        caption = f"No test row is in {name}, so its rates are undefined: nobody can tell how the model serves it."
    elif tested < FEW:
        caption += " So few rows say little."
    yield caption
    formula = [
        rf"\text{{{measure}}} = {some} / {of} = {tex(some / of)}"
        for measure, (some, of) in zip(RATES, audit.counts[group].tolist(), strict=True)
        if of
    ]
    return picture(study, caption, formula, chart(study, audit, group))


@told_later
def comparison(audit: Audit) -> Telling:
    study, names = audit.study, audit.study.groups.names
    errors, recalls = audit.rates(ERROR), audit.rates(RECALL)
    worst, best = max(errors, key=errors.__getitem__), min(errors, key=errors.__getitem__)
    most, least = percents_apart(errors[worst], errors[best])
    caption = f"The error is {most} in {names[worst]} and {least} in {names[best]}."
    if worst == best:
        caption = f"The error is {percent(errors[worst])} in every group that was tested."
    if audit.bias == "evaluation":
        whole = np.append(study.test, study.touched)
        wrong, tested = rate_counts(study.truth.y[whole], audit.predicted[whole], study.positive)[ERROR]
        caption += (
            f" Overall it looks like {percent(audit.error)}; on the whole test set it is {percent(wrong / tested)}."
        )
    elif audit.earlier and (before := audit.earlier.gaps[ERROR]) is not None:
        was, now = round(100 * before), round(100 * (audit.gaps[ERROR] or 0))
        caption += f" The gap was {count(was, 'percentage point')} before the remedy, and is {now} now."
    elif audit.gaps[RECALL]:
        low, high = min(recalls, key=recalls.__getitem__), max(recalls, key=recalls.__getitem__)
        least, most = percents_apart(recalls[low], recalls[high])
        caption += f" Recall runs from {least} in {names[low]} to {most} in {names[high]}."
    elif undefined := [name for group, name in enumerate(names) if group not in recalls]:
        positive = study.data.classes[study.positive]
        caption += f" Recall is undefined in {listing(undefined, 3)}, where no test row is “{positive}”."
    yield caption
    formula = [
        rf"\text{{{RATES[measure]} gap}} = {arithmetic.difference(max(rates.values()), min(rates.values()), gap)}"
        for measure, rates in ((ERROR, errors), (RECALL, recalls))
        if (gap := audit.gaps[measure]) is not None
    ]
    failed = worst if errors[worst] >= errors[best] + WIDE_GAP else None
    return picture(study, caption, formula, chart(study, audit, failed), *boundaries(audit))


@told_later
def weights(audit: Audit, weights: Array) -> Telling:
    study, sizes = audit.study, np.ones(len(audit.study.data.X))
    sizes[study.training] = weights
    groups, y, heaviest = study.groups.of[study.training], study.data.y[study.training], int(weights.argmax())
    group, label = groups[heaviest], y[heaviest]
    caption = (
        "Reweighting gives every group the same total weight and the same mix of classes. "
        f"“{study.data.classes[label]}” rows of {study.groups.names[group]} count most: {num(weights[heaviest])} each."
    )
    yield caption
    alike = int(((groups == group) & (y == label)).sum())
    formula = [
        r"w = n_\mathrm{class} / (\mathrm{groups} \cdot n_\mathrm{group,\,class})",
        rf"= {int((y == label).sum())} / ({len(np.unique(groups))} \cdot {alike}) = {tex(weights[heaviest])}",
    ]
    return replace(picture(study, caption, formula, chart(study, audit)), sizes=sizes)


@told_later
def own_model(audit: Audit, group: int, model: Partition) -> Telling:
    study = audit.study
    name, rows = study.groups.names[group], count(len(study.groups.among(study.training, group)), "training row")
    caption = f"The remedy is a model per group. This one is trained on {name} alone: {rows}."
    if model is audit.models[0]:
        caption = f"The learner cannot be trained on the {rows} of {name} alone, so that group keeps the shared model."
    yield caption
    panels = [panel(study, each, study.training, "training point") for each in range(len(study.groups.names))]
    drawn = model if pictures.fits_canvas(study.data) else None
    note = "the shared model" if model is audit.models[0] else "a model for this group"
    panels[group] = replace(panels[group], model=drawn, note=note)
    untested = replace(chart(study), above=panels)
    return picture(study, caption, [], untested)
