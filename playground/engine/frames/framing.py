"""Makes frames from a run's steps."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from playground.core.algorithm import Task
from playground.core.marks import Centres, Dots, Mark, Segments
from playground.core.models import Model, Partition, Projector, Regressor, Scorer
from playground.core.questions import Question, WhereCut, WhereTo, WhichClass, WhichPair
from playground.core.step import IDLE, NO_GROUP, TESTED, VALIDATED, Step, Story
from playground.core.working import MOST_ROWS, calculation_of
from playground.data.column import Column
from playground.data.dataset import MAX_COLUMNS, UNLABELLED, Array, Dataset, unique_names
from playground.data.words import MAP
from playground.engine.fields.field_maker import Fields
from playground.engine.fields.projection import Projection
from playground.engine.frame import FEW_QUERIES, Background, Explanation, Frame, Points, Viewport, plain_points
from playground.engine.frames import planes
from playground.engine.timeline import scoring
from playground.engine.timeline.queries import Answer, answers
from playground.engine.timeline.run import FULL, Run
from playground.engine.timeline.training import Note
from playground.errors import Offer
from playground.wording import count, num, percent, singular

MOST_RESIDUALS = 1_000
MOST_NAMED = 500  # a name among more points would find no place
OPENING_STEPS = 4


class Framer:
    """Frames of one run, for one position of the probe."""

    def __init__(self, run: Run, probe: tuple[float, float] | None = None) -> None:
        self.run, self.probe = run, probe
        self.projection = Projection(run, None if probe is None else np.array(probe))
        self.classifies = run.scene.task is Task.CLASSIFY
        unused = ~(run.training.test & run.training.usable)
        unused[run.training.data.rows] = False
        if run.scene.task.supervised:
            unused &= (~np.isnan(run.training.truth) & ~run.training.hidden) | ~run.training.usable
        points = plain_points(run.scene)
        described = dict(zip(run.training.table.features, run.training.data.features, strict=False))
        across, up = (
            replace(axis, levels=described[axis.name].levels) if axis.categorical and axis.name in described else axis
            for axis in points.axes
        )
        self._points = replace(points, xy=self.projection.table_xy, unused=unused, axes=(across, up))
        if len(run.training.data.query_rows) and not run.algorithm.uses_unlabelled:
            self._points = _with_queries(self._points, run.training.data.query_rows)
        # Each split of an experiment fits a word map of its own, so its model has no regions on the canvas's.
        self._maps_anew = run.training.data.corpus is not None and bool({*MAP} & {*run.training.table.features})
        self._has_working = cache(lambda index: run[index].story.working is not None)
        self._drawn: tuple[Model, Viewport, bool, Background] | None = None

    def frame(self, index: int, viewport: Viewport, draft: bool = False) -> Frame:
        run, step = self.run, self.run[index]
        story, fields = step.story, Fields(self.projection, viewport, draft)
        results, scored = run.results(step), scoring.scores(run, step, brief=True)
        points, plane = self._marked_points(step, story, results), story.plane
        answered = answers(run, step, FEW_QUERIES) if self._answers_queries(story) else []
        if not (run.finished and step.model is run[-1].model):
            answered = [f"{sentence.removesuffix('.')} at this step." for sentence in answered]
        view = planes.PlaneView(plane, fields) if plane else fields
        background = None if plane or "model" in story.omits else self._background(step.model, fields)
        residuals = [] if plane or "residuals" in story.omits else self._residuals(step, results)
        beneath = () if plane else (*self._copies(), *residuals)
        marks = (*beneath, *map(view.place, story.marks))
        handles = next((mark for mark in story.marks if isinstance(mark, Centres) and mark.parameter), None)
        shown = replace(points, xy=np.full_like(points.xy, np.nan)) if "points" in story.omits else points
        return Frame(
            points=planes.points_on(plane, points) if plane else shown,
            index=index,
            caption=story.caption,
            formula=tuple(story.formula),
            pseudocode=run.algorithm.lines(run.training.parameters),
            line=int(step.line),
            background=background,
            marks=marks if plane else self.projection.arranged(marks),
            handles=self.projection.handles(handles) if handles and not plane else None,
            charts=tuple(chart.in_frame(view) for chart in story.charts),
            calculation=calculation_of(story, run.training.data, self._opens_with_working()),
            group_name=story.group_name,
            chart_first=story.chart_first,
            score_charts=scoring.score_charts(run, step, scored),
            moment=step.moment,
            plane=plane,
            prompt=story.prompt and replace(story.prompt, row=int(run.training.data.rows[story.prompt.row])),
            expects_stats=bool(run.algorithm.metrics.keys() - run.algorithm.plotted_only) or run.scene.task.supervised,
            stats=() if "figures" in story.omits else (*scoring.headline(scored), *self._own_figures(step)),
            notes=(
                *(Note(text, alert=True) for text in story.alerts),
                *map(Note, story.notes),
                *map(Answer, answered),
                *(run.training.notes if plane else self._notes(points, background is not None)),
                *self._offers(step, story),
            ),
            probe=planes.NO_PROBE if plane and self.probe else self._explain(step, fields),
            colours=run.training.class_ids if self.classifies else None,
            results=results,
            values={name: self._per_row(values, np.nan) for name, values in story.values.items()},
            unit=(1, 1) if plane or run.scene.preparation.scaling == "auto" else self.projection.unit(),
        )

    def _opens_with_working(self) -> bool:
        """Only on small data, whose stories cost little."""
        opening = range(min(OPENING_STEPS, len(self.run)))
        return len(self.run.training.data.X) <= MOST_ROWS and any(map(self._has_working, opening))

    def _background(self, model: Model | None, fields: Fields) -> Background:
        if model is None or self._maps_anew or self.run.training.data.distances is not None:
            return None
        if self._drawn is None or self._drawn[:3] != (model, fields.viewport, fields.draft):
            drawn: Background = None
            if isinstance(model, Regressor):
                name, low, high = self._points.shading
                drawn = fields.fit(model) if self.projection.curved else fields.surface(model, (low, high), name)
            elif isinstance(model, Partition | Scorer):
                drawn = fields.heat(model) if isinstance(model, Scorer) else fields.regions(model)
            self._drawn = model, fields.viewport, fields.draft, drawn
        return self._drawn[3]

    def _per_row(self, values: Array, absent: float) -> Array:
        spread = np.full(len(self.run.scene.data), absent)
        spread[self.run.training.data.rows[::-1]] = values[::-1]
        return spread

    def points(self, step: Step) -> Points:
        return self._marked_points(step, step.story, self.run.results(step))

    def _marked_points(self, step: Step, story: Story, results: Array) -> Points:
        points, rows = self._points, self.run.training.data.rows
        if step.parts is not None:
            parts = self._per_row(step.parts, IDLE)
            fold = parts == VALIDATED
            points = replace(points, test=fold | (parts == TESTED), unused=parts == IDLE, validating=bool(fold.any()))
            points = replace(points, sealed=np.array_equal(parts == IDLE, self.run.training.test))
        if story.labels is not None:
            labels = points.labels.copy()
            labels[rows] = np.append(self.run.training.class_ids, UNLABELLED)[story.labels]
            points = replace(points, labels=labels)
        if story.moved is not None:
            xy = points.xy.copy()
            xy[rows] = self.projection.to_canvas(story.moved)
            points = replace(points, xy=xy, displaced=True)
        if story.filled is not None:
            xy, gaps = points.xy.copy(), np.isnan(points.xy[rows]).any(axis=1)
            for axis, slot in self.projection.feature_axes:
                xy[rows[gaps], axis] = story.filled[gaps, slot]
            points = replace(points, xy=xy)
        if story.memberships is not None:
            shares = np.column_stack([self._per_row(share, 0.0) for share in story.memberships.T])
            points = replace(points, memberships=shares.astype(np.float32), membership_name=story.membership_name)
        if story.groups is not None:
            points = replace(points, groups=self._per_row(story.groups, NO_GROUP))
        if story.sizes is not None:
            points = replace(
                points, sizes=self._per_row(story.sizes / (story.sizes.mean() or 1), 1.0), size_name=story.size_name
            )
        if story.shading is not None:
            name, values = story.shading
            low, high = float(values.min()), float(values.max())
            shades = self._per_row((values - low) / ((high - low) or 1), np.nan)
            points = replace(points, shades=shades, shading=(name, low, high))
        if "classes" in story.omits:
            points = replace(points, labels=np.zeros_like(points.labels), classes=())
        if points.queries is not None and self._answers_queries(story):
            points = self._with_predictions(points, np.where(points.queries, results, np.nan))
        scored = step.parts is not None or self.run.algorithm.task is not Task.EVALUATE
        if self.classifies and scored and "mistakes" not in story.omits:
            judged = (self._points.labels != UNLABELLED) & ~np.isnan(results)
            if step.parts is not None:
                judged &= parts != IDLE
            points = replace(points, wrong=judged & (results != self._points.labels))
        return points

    def _answers_queries(self, story: Story) -> bool:
        """An entry that learns from unlabelled rows tells of them itself."""
        return self._points.queries is not None and "model" not in story.omits

    def _with_predictions(self, points: Points, predicted: Array) -> Points:
        if self.classifies:
            return replace(points, predicted=np.nan_to_num(predicted, nan=UNLABELLED).astype(np.int16))
        if self.projection.curved:
            heights = np.where(np.isnan(predicted), points.xy[:, 1], predicted)
            return replace(points, xy=np.column_stack([points.xy[:, 0], heights]))
        if points.shades is None or points.shading[0] != self.run.training.table.target:
            return points
        _, low, high = points.shading
        return replace(
            points, shades=np.where(np.isnan(predicted), points.shades, (predicted - low) / (high - low or 1))
        )

    def _copies(self) -> list[Mark]:
        run = self.run
        if run.scene.preparation.augmentation != "jitter" or run.algorithm.task in (Task.PREPARE, Task.EVALUATE):
            return []
        half = len(run.training.data.rows) // 2
        groups = run.training.data.y[half:] if self.classifies else None
        return [Dots(self.projection.training_xy[half:], label="jittered copy", role="faint", groups=groups)]

    def _residuals(self, step: Step, results: Array) -> list[Mark]:
        if not self.projection.curved or self.projection.hidden or np.isnan(results).all():
            return []
        scored = self.run.scored_rows(step)
        rows = scored.get("validation", scored.get("train" if step.parts is None else "test", np.empty(0, int)))
        if len(rows) > MOST_RESIDUALS:
            return []
        xy = self._points.xy[rows]
        return [Segments(xy, np.column_stack([xy[:, 0], results[rows]]), label="residual", role="faint")]

    def question(self, step: Step) -> Question | None:
        """In canvas terms. Where the probe stands, any classifier can be asked for its class there."""
        question, plane = step.story.question, step.story.plane
        to_canvas = partial(planes.spots, plane=plane) if plane else self.projection.to_canvas
        if not plane and self.probe and self.classifies and isinstance(step.model, Partition):
            spot = self.projection.to_model(np.array([self.probe]))
            answer = self.run.training.class_ids[step.model.predict(spot)[0]]
            return WhichClass("Which class does the model give this spot?", np.array([self.probe]), int(answer), True)
        match question:
            case WhereTo():
                return replace(question, at=to_canvas(question.at), about=to_canvas(question.about))
            case WhichPair():
                return replace(question, left=to_canvas(question.left), right=to_canvas(question.right))
            case WhichClass() if plane and plane.names is not None:
                return replace(question, at=to_canvas(question.at))
            case WhereCut() if plane:
                return replace(question, within=question.within and planes.place(question.within, plane))
            case WhichClass():
                return replace(
                    question, at=to_canvas(question.at), answer=int(self.run.training.class_ids[question.answer])
                )
            case WhereCut() if question.feature in self.projection.slots:
                axis = self.projection.slots.index(question.feature)
                value = to_canvas(np.full(len(self.projection.features), float(question.value)))[0, axis]
                within = question.within and self.projection.place(question.within)
                return replace(question, feature=axis, value=float(value), within=within)
        return None

    def _own_figures(self, step: Step) -> list[tuple[str, str]]:
        """Accuracies are written like the engine's own, which stand beside them."""
        figures = []
        for name, label in self.run.algorithm.metrics.items():
            if (value := step.metrics.get(name)) is not None and name not in self.run.algorithm.plotted_only:
                text = percent(value) if name.endswith(("accuracy", "oob_error")) else num(value)
                figures.append((text, singular(label) if value == 1 else label))
        return figures

    def _notes(self, points: Points, has_field: bool) -> tuple[Note, ...]:
        run, notes = self.run, list(self.run.training.notes)
        if hidden := int((np.isnan(points.xy).any(axis=1) & run.training.usable).sum()):
            glyphs = "a point" if hidden == 1 else "points"
            notes.append(Note(f"{count(hidden, 'row')} not drawn as {glyphs}: no value on an axis."))
        if self.projection.hidden:
            where = "the probe" if self.probe else "typical values"
            # Listing more would take a second line, which hides points.
            values = f": {self.projection.slice_text()}" if len(self.projection.hidden) <= 2 else ""
            sliced = f" The picture is a slice through {where}{values}." if has_field else ""
            given = "Given" if run.algorithm.task is Task.EVALUATE else "Trained on"  # which may choose among them
            notes.append(Note(f"{given} {len(self.projection.features)} features.{sliced}"))
        if run.thinned_after:
            notes.append(Note(f"After step {run.thinned_after:,} only each {run.algorithm.step_size(-1)} is kept."))
        if run.outcome == FULL:
            notes.append(Note("The run ends here because its timeline is full. Try fewer rows or fewer epochs."))
        return tuple(notes)

    def _offers(self, step: Step, story: Story) -> list[Note]:
        offers = [Note(*story.offer, invitation=True)] if story.offer else []
        if isinstance(step.model, Projector) and self.run.finished and step is self.run[-1]:
            offer = Offer("Make it the canvas", {"data": self._projected(step.model)})
            offers.append(Note("Any algorithm can run on this projection.", offer, invitation=True))
        return offers

    def _projected(self, model: Projector) -> Dataset:
        """The table with the new coordinates as more columns, the first two on the axes."""
        table, training = self.run.scene.data, self.run.training
        embedded = model.embed(training.prepared[training.usable])[:, : MAX_COLUMNS - len(table.columns) or 1]
        values = np.full((len(table), embedded.shape[1]), np.nan)
        values[training.usable] = embedded
        wanted = [f"{model.prefix}{index + 1}" for index in range(values.shape[1])]
        names = unique_names([*table.names, *wanted])[len(table.names) :]
        added = [Column(name, "numeric", column) for name, column in zip(names, values.T, strict=True)]
        return replace(table.with_columns(*added), axes=(names[0], names[:2][-1]), chosen_features=None)

    def _explain(self, step: Step, fields: Fields) -> Explanation | None:
        if self.probe is None:
            return None
        xy = np.array([self.probe[0], 0 if self.projection.on_number_line else self.probe[1]])
        if step.model is None:
            return Explanation(xy, "There is no model to ask at this step.")
        if self.run.training.data.distances is not None:
            return Explanation(
                xy, "A distance matrix says nothing of other spots: this is only a layout of its points."
            )
        training, rows = self.run.training, self.projection.probed_queries[:FEW_QUERIES]
        if len(rows):
            stories = [step.model.explain(training.prepared[row]) for row in rows]
            texts = (
                f"For {training.table.row_title(row)}: {story.caption}"
                for row, story in zip(rows, stories, strict=True)
            )
            return Explanation(xy, " ".join(texts), tuple(map(fields.place, stories[0].marks)))
        story = step.model.explain(self.projection.to_model(xy[None])[0])
        return Explanation(xy, story.caption, tuple(map(fields.place, story.marks)))


def _with_queries(points: Points, rows: Array) -> Points:
    """A few are numbered even where the table has no names, since the notes speak of them."""
    queries, names = np.isin(np.arange(len(points.xy)), rows), points.names
    if len(rows) <= FEW_QUERIES and len(queries) <= MOST_NAMED:
        given = names or ("",) * len(queries)
        names = tuple(name or (f"point {row + 1}" if queries[row] else "") for row, name in enumerate(given))
    return replace(points, queries=queries, names=names)
