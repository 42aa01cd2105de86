"""The charts between two steps. A number that a chart prints is never mixed: it is always a real step's."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any, cast

import numpy as np

from playground.core.charts import Bars, Chart, Curves, Dendrogram, Tree, TreeNode
from playground.core.charts.adversaries import Adversaries
from playground.core.charts.attention import AttentionMap, AttentionRow
from playground.core.charts.constraints import Constraints
from playground.core.charts.densities import Densities
from playground.core.charts.diagram import Diagram
from playground.core.charts.distributions import Balance, Frequencies, Strips
from playground.core.charts.latent_space import LatentSpace
from playground.core.charts.loss_surface import LossSurface
from playground.core.charts.markov_trellis import MarkovTrellis
from playground.core.charts.panels import Panels
from playground.core.charts.race import Race
from playground.core.charts.scatters import Embedding, PairPlots, Scatter
from playground.core.charts.series import Sweep
from playground.core.charts.surfaces import Landscape, RegressionPlane
from playground.core.charts.unrolled import Unrolled
from playground.textbook.arrays import Array
from playground.ui.motion.mixing import differ, drawn_up_to, mixed

PRINT_NO_VALUES = (Embedding, Frequencies, Landscape, PairPlots, Panels, RegressionPlane, Scatter, Strips)
# Of those that do print some, the fields that may move.
MOVING: dict[type, Sequence[str]] = {
    Adversaries: ("generated", "warped"),
    Constraints: ("regions", "outline", "weights"),
    Densities: ("heights", "thresholds"),
    Diagram: ("layers", "pictures", "shares"),
    LatentSpace: ("means", "deviations", "decoder"),
    MarkovTrellis: ("drawn", "shares", "focus"),
    Unrolled: ("lanes", "states", "heights", "lengths", "opened", "focus"),
}


def chart_between(before: Any, after: Chart, share: float) -> Chart:
    """`before` is its namesake, or None. What does not move gives `after` itself."""
    if before is None or share >= 1:
        return after
    match after:
        case Curves():
            return _curves(before, after, share)
        case Sweep():
            return _sweep(before, after, share)
        case Bars() | Balance():
            return _bars(before, after, share)
        case Tree():
            return _tree(before, after, share)
        case Dendrogram():
            return _dendrogram(before, after, share)
        case Race():
            return _race(before, after, share)
        case AttentionMap():
            return _attention(before, after, share)
        case AttentionRow():
            bars = after.prediction and chart_between(before.prediction, after.prediction, share)
            return replace(after, map=_attention(before.map, after.map, share), prediction=cast(Bars | None, bars))
        case LossSurface():
            return _descent(before, after, share)
    if type(after) in MOVING:
        return _all_mixed(before, after, share, only=MOVING[type(after)])
    return _all_mixed(before, after, share) if isinstance(after, PRINT_NO_VALUES) else after


def _all_mixed(before: Any, after: Any, share: float, only: Sequence[str] = ()) -> Any:
    """Every real number in it, however deep, that has a counterpart. Parts with other labels are other things."""
    if before is after:
        return after
    if isinstance(before, float) and isinstance(after, float):
        return after if before == after else float(mixed(np.array(before), np.array(after), share))
    if type(before) is not type(after):
        return after
    if isinstance(after, np.ndarray):
        return mixed(before, after, share) if after.dtype.kind == "f" and differ(before, after) else after
    if isinstance(after, list | tuple) and len(before) == len(after):
        items = [_all_mixed(old, new, share, only) for old, new in zip(before, after, strict=True)]
        return after if all(item is new for item, new in zip(items, after, strict=True)) else type(after)(items)
    if not is_dataclass(after) or isinstance(after, type):
        return after
    ends = {each.name: (getattr(before, each.name), getattr(after, each.name)) for each in fields(after)}
    if any(old != new for name, (old, new) in ends.items() if name in ("x_label", "across", "up", "names")):
        return after
    parts = {name: _all_mixed(*pair, share, only) for name, pair in ends.items() if name in only or not only}
    moved = {name: part for name, part in parts.items() if part is not ends[name][1]}
    return replace(after, **moved) if moved else after


def _curves(before: Curves, after: Curves, share: float) -> Curves:
    """The cursor and the spot slide, and curves that have grown draw on."""
    if (before.x_label, before.title) != (after.x_label, after.title):
        return after
    shown = _all_mixed(before, after, share, only=("spot",))
    if before.cursor is not None and after.cursor is not None and before.cursor != after.cursor:
        shown = replace(shown, cursor=before.cursor + share * (after.cursor - before.cursor))
    old, new = _reach(before), _reach(after)
    if old is None or new is None or old == new:
        return shown
    return replace(shown, curves=(after if new > old else before).curves, until=old + share * (new - old))


def _reach(chart: Curves) -> float | None:
    """The last x that has a value."""
    xs = [np.asarray(curve.x, float)[np.isfinite(np.asarray(curve.y, float))] for curve in chart.curves]
    return max((float(x.max()) for x in xs if len(x)), default=None)


def _sweep(before: Sweep, after: Sweep, share: float) -> Sweep:
    old, new = (max((len(each.values) for each in chart.series), default=0) - 1 for chart in (before, after))
    if old == new or list(before.ticks) != list(after.ticks) or not any(each.joined for each in after.series):
        return after
    return replace(after, series=(after if new > old else before).series, until=old + share * (new - old))


def _bars(before: Bars | Balance, after: Bars | Balance, share: float) -> Chart:
    """Each from its namesake's length, or from nothing."""
    known = dict(zip(before.labels, _lengths(before).tolist(), strict=True)) if before.measure == after.measure else {}
    old, new = np.array([known.get(label, 0.0) for label in after.labels]), _lengths(after)
    if list(before.labels) == list(after.labels) and known:  # labels may repeat
        old = _lengths(before)
    return replace(after, lengths=mixed(old, new, share)) if differ(old, new) else after


def _lengths(chart: Bars | Balance) -> Array:
    values = np.asarray(chart.values, float)
    longest = np.abs(values[np.isfinite(values)]).max(initial=chart.full if isinstance(chart, Bars) else 0) or 1
    return np.nan_to_num(values / longest).clip(-1, 1)


def _tree(before: Tree, after: Tree, share: float) -> Tree:
    """Nodes open as a tree grows, and close as it is pruned."""
    grows = len(after.nodes) > len(before.nodes)
    small, large, grown = (before, after, share) if grows else (after, before, 1 - share)
    kept, paths = set(_paths(small.nodes)), _paths(large.nodes)
    if not (kept and kept < set(paths)):
        return after
    nodes = [
        node if path in kept else replace(node, grown=grown) for node, path in zip(large.nodes, paths, strict=True)
    ]
    return replace(large, nodes=nodes)


def _paths(nodes: Sequence[TreeNode]) -> list[tuple[str, ...]]:
    """The questions and answers that lead to each."""
    paths: list[tuple[str, ...]] = []
    for node in nodes:
        paths.append((*paths[node.parent], nodes[node.parent].text, node.branch) if node.parent >= 0 else ())
    return paths


def _dendrogram(before: Dendrogram, after: Dendrogram, share: float) -> Dendrogram:
    if len(after.links) > len(before.links) and after.focus is not None:
        return replace(after, joined=share)
    if len(before.links) == len(after.links) + 1 and before.focus is not None:
        return replace(before, joined=1 - share)
    return after


def _attention(before: AttentionMap, after: AttentionMap, share: float) -> AttentionMap:
    old, new = np.nan_to_num(before.weights), np.nan_to_num(after.weights)
    return replace(after, drawn=mixed(old, new, share)) if differ(old, new) else after


def _descent(before: LossSurface, after: LossSurface, share: float) -> LossSurface:
    path = _path_between(before.path, after.path, share)
    return after if path is after.path else replace(after, path=path, heading=None)


def _race(before: Race, after: Race, share: float) -> Race:
    paths = {trail.name: trail.path for trail in before.trails}
    trails = [
        replace(each, path=_path_between(paths.get(each.name, each.path), each.path, share)) for each in after.trails
    ]
    return replace(after, trails=trails)


def _path_between(before: Array, after: Array, share: float) -> Array:
    """It draws on, or back, if one is the start of the other."""
    short, long, grown = (before, after, share) if len(after) > len(before) else (after, before, 1 - share)
    if not 0 < len(short) < len(long) or not np.array_equal(short[0], long[0]):
        return after
    return np.vstack([long[: len(short) - 1], drawn_up_to(long[len(short) - 1 :], grown)])
