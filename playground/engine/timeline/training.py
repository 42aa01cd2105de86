"""From a scene to the rows that its algorithm trains on, with an account of every row left out."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.algorithms import find
from playground.core import preparation
from playground.core.algorithm import Algorithm, Data, Task, without_row
from playground.core.parameters import specs
from playground.data import words
from playground.data.column import read_only
from playground.data.dataset import UNLABELLED, Array, Dataset, why_no_classes
from playground.data.distance_matrix import DistanceMatrix, distance_matrix
from playground.data.positions import coordinates
from playground.data.splits import sampled
from playground.data.stages import Features, Scaler
from playground.data.vectorizer import ROW, Corpus, Vectorizer
from playground.engine.scene import FOR_DISTANCES, Scene
from playground.errors import InputError, Offer
from playground.wording import count, listing, percent

LOPSIDED_SPREAD = 10
FEW_COLUMNS = 3  # with no more than these beside it, a text is what the table is about


@dataclass(frozen=True)
class Note:
    """An `invitation` is there only for the sake of its offer. An `alert` says what is wrong, and stands out."""

    text: str
    offer: Offer | None = None
    invitation: bool = False
    alert: bool = False
    brief: str = ""  # in place of a text that does not fit its one line


@dataclass(frozen=True, eq=False)
class Training:
    """
    table: the scene's, with the words of the training rows as its features if it counts words.
    original: (n, d) the training points in the table's units.
    prepared: (rows, d) the whole table as the model sees it.
    usable, test, hidden: masks over the table.
    truth: (rows,) each row's class or target value; NaN if it has none.
    class_ids: for each of `data.classes`, its index among the table's classes.
    """

    table: Dataset
    data: Data
    parameters: Any
    pipeline: preparation.Pipeline
    original: Array
    prepared: Array
    usable: Array
    test: Array
    hidden: Array
    truth: Array
    class_ids: Array
    notes: tuple[Note, ...]


def prepare(scene: Scene) -> Training:
    table, algorithm = scene.table, find(scene.algorithm)
    if matrix := distance_matrix(scene.data):
        _check_matrix(matrix, algorithm)
    experiment, learner = algorithm.task is Task.EVALUATE, scene.learner.algorithm if scene.learner else algorithm
    features = _checked_features(scene, learner)
    raw, test, hidden = table.matrix(table.features), scene.test_rows(), scene.hidden_rows()
    # An entry that shows one stage is given the table as it is.
    untouched = algorithm.task is Task.PREPARE or algorithm.reads_table
    settings = preparation.Preparation(scaling="none") if untouched else scene.stages()
    usable, notes = _usable_rows(scene, learner, raw, settings)

    truth = scene.quantity.values if scene.quantity else np.where(table.labels == UNLABELLED, np.nan, table.labels)
    wanted = usable & (~test | experiment)
    if scene.task.supervised and not algorithm.uses_unlabelled:
        wanted &= ~np.isnan(truth) & ~hidden
    if scene.quantity and (blank := int((np.isnan(truth) & usable).sum())):
        notes.append(Note(f"{count(blank, 'row')} with no {table.target} left out of training."))
    rows = np.flatnonzero(wanted)
    if scene.sample is not None and len(rows) > scene.sample and not matrix:
        notes.append(
            Note(f"Training on a sample of {scene.sample:,} of {len(rows):,} rows.", Offer("Use all", {"sample": None}))
        )
        rows = sampled(table, rows, scene.sample, scene.seed)
    _check_rows(scene, algorithm, rows, usable)

    corpus, vectorizer = None if algorithm.reads_table else Corpus.of(table), None
    if corpus:
        vectorizer = corpus.fit(rows[~test[rows]], table.features)
        table = vectorizer.table()
        features, raw = tuple(map(table.column, table.features)), table.matrix(table.features)
        notes += _vocabulary_notes(scene.table, table, experiment)
    if corpus and experiment:
        features, raw = (*features, ROW), np.column_stack([raw, np.arange(len(raw))])

    # An experiment fits the stages itself, inside each split.
    stages = preparation.Preparation(scaling="none") if experiment else settings
    pipeline, source, original = preparation.fit(raw[rows], features, stages, np.random.default_rng([scene.seed, 1]))
    _check_limit(min(algorithm, learner, key=lambda each: each.row_limit), len(rows), len(source))
    rows, X = rows[source], pipeline.apply(original)
    if not (algorithm.accepts_missing or algorithm.reads_table or experiment) and np.isnan(X).any():
        empty = features[int(np.isnan(X).any(axis=0).argmax())]
        raise InputError(f"{empty.name!r} has no value in any training row, so it cannot be filled in.")

    if scene.quantity:
        y, class_ids = read_only(truth[rows]), np.empty(0, int)
    else:
        y, class_ids = _classes(scene, algorithm, rows, hidden, usable)
    scaler = next((stage for stage in pipeline.stages if isinstance(stage, Scaler)), None)
    classes = tuple(table.classes[index] for index in class_ids)
    prepared = pipeline.apply(raw)
    query_rows = np.flatnonzero(usable & np.isnan(truth) & algorithm.task.supervised)
    data = Data(
        read_only(X),
        y,
        pipeline.describe(features),
        classes,
        read_only(rows, int),
        table.target or "",
        scaler,
        table=table,
        preparation=scene.preparation,
        queries=read_only(prepared[query_rows]),
        query_rows=read_only(query_rows, int),
    )
    if matrix:
        data = replace(data, distances=matrix.distances)
        origin = "Each distance is 1 − similarity" if matrix.similarities else "The distances are the table's"
        notes.append(Note(f"{origin}. The layout, by classical MDS, only approximates them."))
    if algorithm.uses_unlabelled:
        data = replace(data, oracle=read_only(np.where(hidden, table.labels, UNLABELLED)[rows], int))
    if experiment:
        data = replace(data, held_out=read_only(test[rows], bool), preparation=settings, corpus=corpus)
    notes += _scaling_notes(scene, learner, without_row(data), settings) + _text_notes(scene, learner)
    parameters = _prepared_parameters(scene, pipeline, vectorizer)
    return Training(
        table,
        data,
        parameters,
        pipeline,
        original,
        prepared,
        usable,
        test,
        hidden,
        truth,
        class_ids,
        tuple(notes),
    )


def _usable_rows(
    scene: Scene, algorithm: Algorithm, raw: Array, settings: preparation.Preparation
) -> tuple[Array, list[Note]]:
    tells_of_gaps = algorithm.accepts_missing and algorithm.task is Task.PREPARE  # in its own steps
    if algorithm.reads_table or tells_of_gaps:
        return np.ones(len(raw), bool), []
    fills, gaps = settings.imputation not in ("none", "drop"), np.isnan(raw).sum(axis=1)
    if fills:
        usable = np.ones(len(raw), bool)
    elif algorithm.accepts_missing and settings.imputation != "drop":
        usable = gaps < raw.shape[1]
    else:
        usable = gaps == 0
    offer = None if algorithm.task is Task.PREPARE else _filling(scene.preparation)  # no stage comes before those
    notes = []
    if left_out := int((~usable).sum()):
        notes.append(Note(f"{count(left_out, 'row')} with missing values left out.", offer))
    if kept := int((gaps[usable] > 0).sum()):
        notes.append(Note(f"{count(kept, 'row')} with missing values {'filled in' if fills else 'kept'}."))
    return usable, notes


def _classes(scene: Scene, algorithm: Algorithm, rows: Array, hidden: Array, usable: Array) -> tuple[Array, Array]:
    """The rows' labels as the algorithm counts them, and for each of its classes the table's index."""
    table = scene.table
    labels, class_ids = np.where(hidden, UNLABELLED, table.labels)[rows], np.arange(len(table.classes))
    if scene.task is Task.CLASSIFY:
        present = np.unique(labels[labels != UNLABELLED])
        if not len(present):
            raise InputError(f"{algorithm.title} needs a labelled point of each class to start from.")
        if len(table.classes) == 2 and algorithm.starts_as_given(scene.settings()):  # one row is enough for an update
            present = class_ids
        if len(present) < 2 and not np.isin(table.labels[~usable], (UNLABELLED, *present)).all():
            raise InputError(
                f"Only {table.classes[present[0]]} is left without the {count(int((~usable).sum()), 'row')} "
                "that have missing values.",
                _filling(scene.preparation, ("--prepare", "imputation=median")),
            )
        if len(present) < 2:
            remedy = " Or give the initial weights." if algorithm.has_given_start and len(table.classes) <= 2 else ""
            only = table.classes[present[0]]
            raise InputError(f"Add a second class: every labelled training point is {only}.{remedy}")
        if not algorithm.uses_unlabelled:  # which may yet be told of another class
            class_ids, labels = present, np.searchsorted(present, labels)
    return read_only(labels, int), class_ids


def _scaling_notes(scene: Scene, algorithm: Algorithm, data: Data, settings: preparation.Preparation) -> list[Note]:
    if settings.binning != "none" or data.distances is not None:
        return []
    if settings.scaling == "none":
        matters = algorithm.uses_distances and not words.are_counts(data.features)  # counts share a unit already
        return _lopsided_notes(data, settings) if matters and not np.isnan(data.X).any() else []
    if data.scaler and not data.rescaled:
        return []
    offer = Offer("Switch off", {"preparation": replace(settings, scaling="none")})
    note = Note("Scaling is on: the model sees z-scores.", offer, brief="Scaling is on.")
    return [note] if scene.preparation.scaling == "auto" else []


def _vocabulary_notes(whole: Dataset, fitted: Dataset, experiment: bool) -> list[Note]:
    if set(whole.features) == set(fitted.features):
        return []
    size = count(len([name for name in fitted.features if words.counted_word(fitted.column(name))]), "word")
    return [Note(f"The training rows alone give the vocabulary{'' if experiment else f': {size}'}.")]


def _text_notes(scene: Scene, algorithm: Algorithm) -> list[Note]:
    data = scene.data
    if algorithm.reads_table or len(data.trainable) > FEW_COLUMNS or words.counted_text(data):
        return []
    prose = [column.name for column in data.columns if column.name != data.target and words.is_prose(column)]
    return [Note(f"The words of {name!r} are not used.", words.offer_to_count(data, name)) for name in prose[:1]]


def _check_matrix(matrix: DistanceMatrix, algorithm: Algorithm) -> None:
    if not algorithm.accepts_distances:
        raise InputError(
            f"This table is a {matrix.kind}, and {algorithm.title} needs coordinates. "
            "Agglomerative and divisive clustering, DBSCAN, LOF and k-NN anomaly detection can work from it.",
            Offer("Cluster by linkage", FOR_DISTANCES),
        )
    if matrix.fault:
        raise InputError(f"This {matrix.kind} cannot be used yet. {matrix.fault}")


def _checked_features(scene: Scene, algorithm: Algorithm) -> Features:
    table = scene.table
    if not len(table):
        raise InputError("There are no points yet. Click on the canvas to add some, or pick a dataset.")
    if algorithm.task is Task.REGRESS and table.target is None:
        raise InputError(f"{algorithm.title} predicts a number. Put a numeric column on the vertical axis.")
    if algorithm.task is Task.REGRESS and table.target == table.axes[0] != table.axes[1]:
        swap = Offer("Swap the axes", {"data": replace(scene.data, axes=(table.axes[1], table.axes[0]))})
        raise InputError(f"The target, {table.target!r}, belongs on the vertical axis.", swap)
    if not table.features:
        raise InputError("Choose a column other than the target to train on.")
    features = tuple(table.column(name) for name in table.features)
    for feature in () if algorithm.reads_table else features:
        if feature.kind == "text":
            raise InputError(
                f"{feature.name!r} is free text, which cannot be trained on. Count its words, or choose another one.",
                words.offer_to_count(scene.data, feature.name),
            )
        if feature.kind == "nominal" and len(feature.levels) > 2 and not algorithm.accepts_nominal:
            raise InputError(
                f"{algorithm.title} needs numbers, but the categories of {feature.name!r} have no order. "
                "Choose another column, or make it ordinal.",
                words.offer_to_count(scene.data, feature.name) if words.is_prose(feature) else None,
            )
    return features


def _check_rows(scene: Scene, algorithm: Algorithm, rows: Array, usable: Array) -> None:
    table = scene.data
    if scene.task is Task.CLASSIFY and table.class_column is None:
        cause = why_no_classes(table)
        raise InputError(f"{algorithm.title} needs classes, but {cause}. Choose a target column that has classes.")
    if not usable.any():
        raise InputError(
            "Every row lacks a value in the training columns. Fill the missing cells, or choose other columns."
        )
    if not len(rows) and scene.quantity:
        raise InputError(f"No row has both its training columns and a value of {scene.quantity.name!r}.")
    if not len(rows):
        raise InputError(f"{algorithm.title} needs labelled points. Pick a class and click, or relabel with the lasso.")


def _check_limit(algorithm: Algorithm, rows: int, augmented: int) -> None:
    if augmented > algorithm.row_limit:
        size = algorithm.row_limit * rows // augmented
        raise InputError(
            f"{algorithm.title} is limited to {algorithm.row_limit:,} training rows, and this is {augmented:,}.",
            Offer(f"Use a sample of {size:,}", {"sample": size}, ("--sample", str(size))),
        )


def _filling(settings: preparation.Preparation, option: tuple[str, ...] = ()) -> Offer:
    return Offer("Fill them in", {"preparation": replace(settings, imputation="median")}, option)


def _lopsided_notes(data: Data, settings: preparation.Preparation) -> list[Note]:
    quantities = [index for index, feature in enumerate(data.features) if not feature.categorical]
    spread = data.X[:, quantities].std(axis=0)
    if len(data.X) < 10 or (spread > 0).sum() < 2 or spread.max() < LOPSIDED_SPREAD * spread[spread > 0].min():
        return []
    if spread.max() ** 2 < 0.25 * (spread**2).sum():  # one of many alike
        return []
    widest = data.features[quantities[spread.argmax()]].name
    share = percent(spread.max() ** 2 / (spread**2).sum())
    offer = Offer("Switch on scaling", {"preparation": replace(settings, scaling="z-score")})
    return [Note(f"{widest} makes up {share} of the squared distances.", offer)]


def _prepared_parameters(scene: Scene, pipeline: preparation.Pipeline, vectorizer: Vectorizer | None) -> Any:
    parameters, width = scene.settings(), len(vectorizer.names if vectorizer else scene.table.features)
    for name, spec in specs(parameters).items():
        if spec.kind == "positions" and (places := getattr(parameters, name)):
            if width == 1:  # on a line, 1,5 can only be two places
                places = tuple((value,) for place in places for value in place)
            if len(places[0]) == len(scene.table.features):
                places = coordinates(list(map(scene.table.column, scene.table.features)), places)
            if vectorizer and len(places[0]) == len(vectorizer.given) != width:  # placed by the table's own words
                places = vectorizer.apply(np.array(places))
            if len(places[0]) != width:
                named = "" if vectorizer else f": {listing(scene.table.features)}"
                raise InputError(f"Each of the {name} needs {count(width, 'coordinate')}, one for each feature{named}.")
            parameters = replace(parameters, **{name: tuple(map(tuple, pipeline.apply(np.array(places))))})
    return parameters
