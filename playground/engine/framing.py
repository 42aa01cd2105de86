"""Makes frames from a run's steps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.core.algorithm import Task
from playground.core.charts import Chart, Matrix, Tree
from playground.core.marks import Centres, Contour, Dots, Mark
from playground.core.metrics import confusion
from playground.core.models import Model, Partition, Scorer
from playground.core.step import NO_GROUP, Step, Story
from playground.data.dataset import UNLABELLED, Array
from playground.engine.fields import Fields
from playground.engine.frame import Explanation, Frame, Heat, Points, Regions, Viewport, plain_points
from playground.engine.projection import Projection
from playground.engine.run import MAX_FINE_STEPS, Run
from playground.engine.training import Note
from playground.wording import count, num, percent


class Framer:
    """Frames of one run, for one position of the probe."""

    def __init__(self, run: Run, probe: tuple[float, float] | None = None) -> None:
        self.run, self.probe = run, probe
        self.projection = Projection(run, None if probe is None else np.array(probe))
        self.classifies = run.algorithm.task is Task.CLASSIFY
        unused = ~(run.training.test & run.training.usable)
        unused[run.training.data.rows] = False
        if self.classifies:
            unused &= (run.scene.data.labels != UNLABELLED) | ~run.training.usable
        points = plain_points(run.scene)
        described = {
            old.name: new for old, new in zip(self.projection.features, run.training.data.features, strict=True)
        }
        across, up = (
            replace(axis, levels=described[axis.name].levels) if axis.categorical and axis.name in described else axis
            for axis in points.axes
        )
        self._points = replace(points, xy=self.projection.table_xy, unused=unused, axes=(across, up))
        self._drawn: tuple[Model, Viewport, Regions | Heat | None] | None = None

    def frame(self, index: int, viewport: Viewport) -> Frame:
        run, step = self.run, self.run[index]
        story, fields = step.story, Fields(self.projection, viewport)
        results = run.results(step)
        background = self._background(step.model, fields)
        handles = next((mark for mark in story.marks if isinstance(mark, Centres) and mark.parameter), None)
        return Frame(
            points=self._marked_points(story, results),
            index=index,
            caption=story.caption,
            formula=tuple(story.formula),
            pseudocode=run.algorithm.lines(run.training.parameters),
            line=step.line,
            background=background,
            marks=(*self._copies(), *self._placed(story.marks, fields)),
            handles=self.projection.handles(handles) if handles else None,
            charts=tuple(map(self._placed_chart, story.charts)),
            group_name=story.group_name,
            chart_first=story.chart_first,
            confusion=self._confusion(step, results),
            stats=self._stats(step),
            notes=self._notes(background is not None),
            probe=self._explain(step, fields),
            colours=run.training.class_ids if self.classifies else None,
            results=results,
            values={name: self._per_row(values, np.nan) for name, values in story.values.items()},
            unit=self.projection.unit(),
        )

    def _background(self, model: Model | None, fields: Fields) -> Regions | Heat | None:
        if not isinstance(model, Partition | Scorer):
            return None
        if self._drawn is None or self._drawn[:2] != (model, fields.viewport):
            self._drawn = (
                model,
                fields.viewport,
                fields.heat(model) if isinstance(model, Scorer) else fields.regions(model),
            )
        return self._drawn[2]

    def _per_row(self, values: Array, absent: float) -> Array:
        spread = np.full(len(self.run.scene.data), absent)
        spread[self.run.training.data.rows[::-1]] = values[::-1]
        return spread

    def _marked_points(self, story: Story, results: Array) -> Points:
        points = self._points
        if story.groups is not None:
            points = replace(points, groups=self._per_row(story.groups, NO_GROUP))
        if self.classifies:
            points = replace(
                points, wrong=(points.labels != UNLABELLED) & ~np.isnan(results) & (results != points.labels)
            )
        return points

    def _copies(self) -> list[Mark]:
        run = self.run
        if run.scene.preparation.augmentation != "jitter" or run.algorithm.task is Task.PREPARE:
            return []
        half = len(run.training.data.rows) // 2
        groups = run.training.data.y[half:] if self.classifies else None
        return [Dots(self.projection.training_xy[half:], label="jittered copy", role="faint", groups=groups)]

    def _placed(self, marks: Sequence[Mark], fields: Fields) -> tuple[Mark, ...]:
        return tuple(
            fields.contour(mark) if isinstance(mark, Contour) else self.projection.place(mark) for mark in marks
        )

    def _placed_chart(self, chart: Chart) -> Chart:
        if not isinstance(chart, Tree):
            return chart
        return replace(chart, nodes=[replace(node, region=self.projection.place(node.region)) for node in chart.nodes])

    def _confusion(self, step: Step, results: Array) -> tuple[Chart, ...]:
        if not self.classifies or step.model is None:
            return ()
        table, matrices = self.run.scene.data, []
        present = np.unique(table.labels[table.labels != UNLABELLED])
        names = [table.classes[index] for index in present]
        for part, rows in self.run.scored_rows().items():
            counts = confusion(table.labels[rows], results[rows], len(table.classes))[np.ix_(present, present)]
            matrices.append(Matrix(part, counts, names, present.tolist(), "true", "predicted"))
        return tuple(matrices)

    def _stats(self, step: Step) -> tuple[tuple[str, str], ...]:
        scores = [(percent(value), part) for part, value in self.run.accuracies(step).items()]
        own = [
            (num(step.metrics[name]), label)
            for name, label in self.run.algorithm.metrics.items()
            if name in step.metrics
        ]
        return (*scores, *own)

    def _notes(self, has_field: bool) -> tuple[Note, ...]:
        run, notes = self.run, list(self.run.training.notes)
        if hidden := int((np.isnan(self._points.xy).any(axis=1) & run.training.usable).sum()):
            notes.append(Note(f"{count(hidden, 'row')} not drawn: no value on an axis."))
        if self.projection.hidden:
            where = "the probe" if self.probe else "typical values"
            sliced = f" The shading is a slice through {where}: {self.projection.slice_text()}." if has_field else ""
            notes.append(Note(f"Trained on {len(self.projection.features)} columns.{sliced}"))
        if run.thinned:
            notes.append(Note(f"After step {MAX_FINE_STEPS:,} only each {run.algorithm.grains[-1]} is kept."))
        return tuple(notes)

    def _explain(self, step: Step, fields: Fields) -> Explanation | None:
        if self.probe is None:
            return None
        xy = np.array(self.probe)
        if step.model is None:
            return Explanation(xy, "There is no model to ask at this step.")
        story = step.model.explain(self.projection.to_model(xy[None])[0])
        return Explanation(xy, story.caption, self._placed(story.marks, fields))
