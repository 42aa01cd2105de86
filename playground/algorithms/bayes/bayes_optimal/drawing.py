"""The hypotheses as lines, and their vote at one query point that stays put."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import scipy

from playground.algorithms.bayes.bayes_optimal.model import FEW, Vote
from playground.algorithms.bayes.bayes_optimal.working import listed, vote_table
from playground.core.algorithm import Data
from playground.core.charts import Bars
from playground.core.marks import Centres, Hatching, Mark, Role, Segments, Sketch
from playground.core.step import NO_GROUP, Story
from playground.textbook.arrays import Array

MOST_LINES, MOST_ROWS = 10, 500
SPOTS = 24  # along each axis, among which the query point is chosen
ARROW = 0.045  # as a share of the data's diagonal
FAR, HAIR = 20, 1e-6  # likewise: off the canvas, and just beside a line


def has_leader(model: Vote) -> bool:
    return bool((model.mistakes == model.mistakes.min()).sum() == 1)


def written(at: Array, text: str, role: Role = "plain") -> Segments:
    """A text right on this place, where `Labels` would stand beside it."""
    return Segments(at, at, texts=[text], role=role)


def halves(corners: Array, foot: Array, normal: Array) -> list[Array]:
    """The parts of a convex polygon on either side of a line."""
    sides = (corners - foot) @ normal
    if sides.min() >= 0 or sides.max() <= 0:
        return [corners]
    outline = []
    for start, end, here, there in zip(corners, np.roll(corners, -1, axis=0), sides, np.roll(sides, -1), strict=True):
        outline.append((start, here))
        if np.sign(here) * np.sign(there) < 0:
            outline.append((start + (end - start) * here / (here - there), 0))
    return [np.array([corner for corner, side in outline if sign * side >= 0]) for sign in (-1, 1)]


@dataclass(frozen=True, eq=False)
class Drawing:
    """`final` is the vote after all the points, by which the query point is chosen."""

    data: Data
    final: Vote

    @property
    def is_plane(self) -> bool:
        features = self.data.features
        return len(features) == 2 and not any(feature.categorical for feature in features)

    @property
    def names_lines(self) -> bool:
        return self.is_plane and self.final.is_small

    @cached_property
    def lines(self) -> tuple[Array, Array]:
        """A point on each hypothesis's line, and the unit normal that points to the second class."""
        origin, slopes, biases = self.final.hypotheses
        lengths = np.linalg.norm(slopes[1] - slopes[0], axis=1, keepdims=True).clip(1e-300)
        normals = (slopes[1] - slopes[0]) / lengths
        return origin - (biases[1] - biases[0])[:, None] / lengths * normals, normals

    @cached_property
    def diagonal(self) -> float:
        return float(np.linalg.norm(np.ptp(self.data.X, axis=0)))

    def _to_lines(self, spots: Array) -> Array:
        feet, normals = self.lines
        return np.abs(((spots[:, None] - feet) * normals).sum(axis=2))

    def _divides(self, model: Vote, spots: Array, normal: Array) -> Array:
        """At each of these spots on a line, whether the vote changes across it."""
        aside = HAIR * self.diagonal * normal
        return np.asarray(model.predict(spots + aside) != model.predict(spots - aside))

    def _to_points(self, spots: Array) -> Array:
        return scipy.spatial.distance.cdist(spots, self.data.X[:MOST_ROWS]).min(axis=1)

    @cached_property
    def query(self) -> Array:
        """Where MAP is outvoted in the end, if anywhere: in a clear spot among named lines, or else most narrowly.

        A row with no label comes before any of those.
        """
        if len(self.data.queries):
            return self.data.queries[0]
        X, final = self.data.X, self.final
        spots = X[:MOST_ROWS]
        if self.is_plane:
            spots = np.stack(np.meshgrid(*np.linspace(X.min(axis=0), X.max(axis=0), SPOTS).T), axis=2).reshape(-1, 2)
        outvoted = final.predict(spots) != final.map.predict(spots)
        if self.names_lines:
            merit = np.minimum(self._to_points(spots), self._to_lines(spots).min(axis=1))
        else:
            merit = -final.probabilities(spots).max(axis=1)
        return spots[np.lexsort((merit, outvoted))[-1]]

    @cached_property
    def anchors(self) -> Array:
        """(2, lines, 2) for each line's arrows, then its name: a clear place among the data, off the boundary."""
        (feet, normals), X = self.lines, self.data.X
        inset = np.ptp(X, axis=0) * ARROW
        low, high = X.min(axis=0) + inset, X.max(axis=0) - inset
        anchors = [self.query]
        for h, (foot, normal) in 2 * list(enumerate(zip(feet, normals, strict=True))):
            spots = foot + np.outer(np.linspace(-1, 1, 201) * np.linalg.norm(high - low), normal[::-1] * [1, -1])
            others = [np.delete(self._to_lines(spots), h, axis=1), scipy.spatial.distance.cdist(spots, anchors) / 2]
            room = np.column_stack([self._to_points(spots), *others]).min(axis=1)
            room = np.where(self._divides(self.final, spots, normal), room / 10, room)
            anchors.append(spots[np.where(((low <= spots) & (spots <= high)).all(axis=1), room, -room).argmax()])
        return np.reshape(anchors[1:], (2, -1, 2))

    def hypotheses(self, model: Vote, voting: bool = True) -> list[Mark]:
        """Once they are `voting`, all but the MAP one are faint. Until then, arrows show each line's sides."""
        posterior, ranked = model.posterior, np.argsort(model.mistakes, kind="stable")
        leads = has_leader(model)
        if not self.names_lines:
            shown = [h for h in ranked[:MOST_LINES] if posterior[h] >= 0.1 * posterior.max()]
            rivals = [Sketch(model.hypothesis(h), False, label="hypothesis", role="faint") for h in shown[int(leads) :]]
            return [*rivals, Sketch(model.map, label="MAP", role="focus")] if leads else [*rivals]
        marks: list[Mark] = []
        for h, (foot, anchor, normal) in enumerate(zip(*self.anchors, self.lines[1], strict=True)):
            along, name = FAR * self.diagonal * normal[::-1] * [1, -1], f"h{h + 1}"
            line = Segments(anchor - along, anchor + along, dashed=True)
            if not voting:
                tips = foot + ARROW * self.diagonal * np.outer([-1, 1], normal)
                sides = Segments(foot, tips, arrows=True, groups=[0, 1], label="class it predicts")
                marks += [replace(line, label="hypothesis"), written(anchor, name), sides]
            elif leads and h == model.best:
                marks += [replace(line, role="focus", thickness=2), written(anchor, f"MAP: {name}", "focus")]
            else:
                marks += [replace(line, role="faint"), written(anchor, name, "faint")]
        return marks

    def vote_boundary(self, model: Vote) -> list[Mark]:
        """The stretches of the lines across which the vote changes. The longest among the data bears the name."""
        if not self.names_lines:
            return []
        (feet, normals), far = self.lines, FAR * self.diagonal
        marks: list[Mark] = []
        middles = {}
        for h, (foot, normal) in enumerate(zip(feet, normals, strict=True)):
            along = normal[::-1] * [1, -1]
            slants, among_data = normals @ along, (self.data.X - foot) @ along
            crossings = ((feet - foot) * normals).sum(axis=1) / np.where(np.abs(slants) > HAIR, slants, np.nan)
            for stretch in pairwise(np.unique([-far, far, *crossings[np.abs(crossings) < far]])):
                start, end = foot + np.outer(stretch, along)
                if self._divides(model, (start + end)[None] / 2, normal)[0]:
                    marks.append(Segments(start, end, thickness=3))
                    seen = np.clip(stretch, among_data.min(), among_data.max())
                    if np.ptp(seen):
                        middles[h != model.best, np.ptp(seen)] = foot + seen.mean() * along
        return [*marks, written(middles[max(middles)], "vote")] if middles else marks

    def outvoted(self, model: Vote) -> list[Mark]:
        """The cells between the lines in which the vote overrules the MAP hypothesis."""
        if not self.names_lines or not has_leader(model):
            return []
        X = self.data.X
        cells = [X.mean(axis=0) + 3 * np.ptp(X, axis=0) * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])]
        for foot, normal in zip(*self.lines, strict=True):
            cells = [half for cell in cells for half in halves(cell, foot, normal)]
        middles = np.array([cell.mean(axis=0) for cell in cells])
        differing = np.flatnonzero(model.predict(middles) != model.map.predict(middles))
        return [Hatching(cells[each], label="MAP outvoted") for each in differing]

    def query_mark(self) -> Centres:
        return Centres(self.query[None], texts=["?"], label="query point", groups=[NO_GROUP])

    def answers(self, model: Vote) -> list[Mark]:
        """The query point in the colour of the vote, and under it what the MAP hypothesis says, if there is one."""
        at, names = self.query[None], self.data.classes
        voted = int(model.predict(at)[0])
        text = f"vote: {names[voted]}" + f", MAP: {names[model.map.predict(at)[0]]}" * has_leader(model)
        under = self.query - [0, 2 * ARROW * np.ptp(self.data.X[:, 1])] if self.is_plane else self.query
        return [Centres(at, texts=["?"], groups=[voted]), written(under, text)]

    def contest(self, model: Vote) -> list[Mark]:
        """The vote against the MAP hypothesis."""
        return [*self.outvoted(model), *self.hypotheses(model), *self.vote_boundary(model), *self.answers(model)]

    def story(self, model: Vote, caption: str, formula: list[str], marks: list[Mark], measure: str) -> Story:
        """With the most probable hypotheses, coloured by what they predict at the query point, and their vote there."""
        names, (shown, _) = self.data.classes, listed(model)
        said, votes = model.hypotheses.predict(self.query[None])[0, shown], model.probabilities(self.query[None])[0]
        classes, all_shown = np.sort(np.argsort(-votes, kind="stable")[:FEW]).tolist(), len(model.mistakes) <= FEW
        posterior = Bars(
            "Posterior",
            [f"h{h + 1} says {names[c]}" for h, c in zip(shown, said, strict=True)],
            model.posterior[shown],
            measure + f", top {FEW}" * (not all_shown) + ", MAP outlined" * (has_leader(model) and all_shown),
            focus=np.flatnonzero((shown == model.best) & has_leader(model)).tolist(),
            regions=[Sketch(model.hypothesis(h), False, role="focus") for h in shown],
            groups=said.tolist(),
            full=float(all_shown),
        )
        labels = [f"total for {names[c]}" for c in classes]
        vote = Bars("Vote", labels, votes[classes], "vote at the query point", groups=classes, full=1)
        return Story(caption, formula, marks, [posterior, vote], working=lambda: [vote_table(model, self.query)])
