"""The structured SVM's narrator. The training rows are one stroke, in the table's order, less any held-out rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.shared.dot_products import input_sizes
from playground.algorithms.svm import examples, rounds
from playground.algorithms.svm.chain import Chain
from playground.algorithms.svm.multiclass_svm import ClassScores
from playground.algorithms.svm.rounds import ROUND, Round
from playground.core.algorithm import Data, Example
from playground.core.charts import Table
from playground.core.charts.orders import PathScores, Route, Trellis
from playground.core.charts.series import Ribbons
from playground.core.marks import Labels, Mark, Rings, Segments, Sketch
from playground.core.models import Model
from playground.core.parameters import flag
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhichClass
from playground.core.step import NO_GROUP, Step, Steps, Story, Telling, told_later
from playground.data import catalogue
from playground.errors import Offer
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.sequences.viterbi import Advanced, path_scale, trace_back, viterbi
from playground.textbook.svm import structured_svm as textbook
from playground.textbook.svm.cutting_planes import solved_scale
from playground.wording import count, factor, num, tex, tex_vector

MOST_SWITCHES_LISTED = 30
VITERBI_STOPS = 4
SCORES_SHARE = 0.2  # of the main picture
USUAL_SCORE = 1.3  # for each point: a margin of 1, and some room


class Line(Pseudocode):
    START = "start with all weights w = 0"
    VIOLATORS = "find ŷ with top score + mistakes"
    REFIT = "refit w: truth must beat every ŷ"
    REPEAT = "repeat until the duality gap is 0"
    DECODE = "decode the sequence by Viterbi"


@dataclass(frozen=True)
class Parameters:
    transitions: bool = flag(
        True,
        "Transition weights",
        help="Learn a weight for each transition between classes. If off, each point is classified on its own.",
    )
    C: float = rounds.cost(1)
    max_iter: int = rounds.max_iterations()


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    k, ordered = len(data.classes), parameters.transitions and data.table is not None
    stroke, places = whole_stroke(data)

    def chain_of(w: Array) -> Chain:
        W, switches = textbook.split_weights(w, k)
        return Chain(ClassScores(W, data.X.mean(axis=0), data.classes), switches, stroke, places, ordered)

    def shown(state: Round[Chain]) -> Model:
        return state.model if ordered else state.model.alone

    psi = textbook.chain_features if ordered else textbook.unordered_features
    events = textbook.structured_svm(data.X, data.y, k, parameters.C, parameters.max_iter, psi, input_sizes(data))
    tellers = tell_start, tell_violator, tell_refit
    best = yield from rounds.narrate_rounds(data, parameters, events, chain_of, Line, tellers, shown)
    yield Step(tell_trained(best), Line.REPEAT, shown(best), best.metrics, ROUND)
    if ordered:
        chain, stops = best.model, viterbi_stops(best.model)
        for event in viterbi(chain.alone.scores(stroke), chain.switches):
            if isinstance(event, Advanced) and event.t in stops:
                yield Step(tell_viterbi(best, event), Line.DECODE, chain, best.metrics)
        yield Step(tell_decoded(best), Line.DECODE, chain, best.metrics, ROUND)
    return best.outcome


def whole_stroke(data: Data) -> tuple[Array, Array]:
    """The table's points in the model's units, or just the training rows where a stage has altered their cells."""
    if data.table is not None:
        points = data.table.matrix(data.table.features)
        points = data.scaler.apply(points) if data.scaler else points
        if np.array_equal(points[data.rows], data.X):
            complete = ~np.isnan(points).any(axis=1)
            return points[complete], complete.cumsum()[data.rows] - 1
    return data.X, np.arange(len(data.X))


def viterbi_stops(chain: Chain) -> list[int]:
    """A few places to stop Viterbi at: where the neighbours overrule a point, or else where the class changes."""
    overruled = chain.decoded[1:] != chain.alone.predict(chain.stroke[1:])
    found = 1 + np.flatnonzero(overruled if overruled.any() else np.diff(chain.decoded))
    return found[:: len(found) // VITERBI_STOPS + 1].tolist()


def line(points: Array, labels: Array, label: str) -> Segments:
    """Each point colours the line up to halfway to its neighbours."""
    middles = (points[:-1] + points[1:]) / 2
    ends, groups = np.vstack([points[:-1], points[1:]]), np.append(labels[:-1], labels[1:])
    return Segments(np.vstack([middles, middles]), ends, label=label, groups=groups, role="focus")


def trellis(state: Round[Chain], *routes: Route) -> Trellis:
    """With each point's own scores."""
    data, chain = state.data, state.model
    scores = chain.alone.scores(chain.stroke)
    shown = upright_feature(data)
    return Trellis(
        "Trellis",
        scores,
        "score w·x",
        data.classes,
        routes,
        truth=on_stroke(chain, data.y),
        signal=chain.stroke[:, shown],
        signal_name=data.features[shown].name,
        transitions=chain.switches if chain.ordered else None,
        places=chain.places,
        data_rows=np.arange(len(data.X)),
    )


def upright_feature(data: Data) -> int:
    """The one on the canvas's vertical axis, or else the last."""
    table = data.table
    if table is None or table.axes[1] not in table.features or len(table.features) != len(data.features):
        return -1
    return table.features.index(table.axes[1])


def with_scores(paths: Trellis, scores: Sequence[float], mistakes: int = 0) -> Trellis:
    """As bars above it: of its two routes, or of the true path and its one. Their axis doubles only if it must."""
    routes = [Route("true path", paths.truth, "faint"), *paths.routes][-2:]
    usual = USUAL_SCORE * len(paths.truth)
    reach = usual * 2 ** np.ceil(np.log2(max(usual, *scores, scores[-1] + mistakes) / usual))
    bars = PathScores("Scores", routes, scores, reach, mistakes)
    return replace(paths, above=[bars], above_share=SCORES_SHARE)


def prediction(state: Round[Chain], other: Route | None) -> Trellis:
    """The best path, against the true one or an `other`. Where it is the true one, it should lead by the margin."""
    chain, data = state.model, state.data
    best, score = Route("best path", chain.decoded, "focus"), chain.score(chain.stroke, chain.decoded)
    if other is None:
        return with_scores(trellis(state, best), [chain.score(data.X, data.y), score])
    paths = trellis(state, best, other)
    mistakes = int((other.groups != paths.truth).sum()) if np.array_equal(best.groups, paths.truth) else 0
    return with_scores(paths, [score, chain.score(chain.stroke, other.groups)], mistakes)


def picture(
    state: Round[Chain], caption: str, formula: list[str], marks: list[Mark], paths: Trellis, **ribbons: Array
) -> Story:
    """`ribbons` label the whole stroke, and are shown below the truth."""
    data, chain, names = state.data, state.model, state.data.classes
    marks = [*marks, Labels(chain.stroke[[0, -1]], ["start", "end"])]
    if chain.ordered and chain.alone.weights[:, 1:].any():
        marks.append(Sketch(chain.alone, label="without transitions"))
    ribbons = {"true labels": on_stroke(chain, data.y), **ribbons}
    pairs = [(a, b) for a in range(len(names)) for b in range(len(names)) if a != b and chain.ordered]
    weights = [(f"{names[a]} → {names[b]}", num(chain.switches[a, b])) for a, b in pairs[:MOST_SWITCHES_LISTED]]
    inputs = ["bias", *(feature.name for feature in data.features)]
    for name, row in zip(names, chain.alone.printed(data.X), strict=True):
        weights += [(f"{name}: {each}", num(weight)) for each, weight in zip(inputs, row, strict=True)]
    labels, rows = np.array(list(ribbons.values())), np.arange(len(data.X))
    chart = Ribbons(
        "Labels", list(ribbons), labels, names, "points, in order", chain.places, data_rows=rows, on_request=True
    )
    offer = order_warning(data.y) if chain.ordered else None
    table = Table("Weights", ("for", "w"), weights, on_request=True)
    return Story(caption, formula, marks, [paths, chart, table], offer=offer)


def on_stroke(chain: Chain, labels: Array) -> Array:
    """The training rows' labels, with gaps for the other points."""
    spread = np.full(len(chain.stroke), NO_GROUP)
    spread[chain.places] = labels
    return spread


def order_warning(y: Array) -> tuple[str, Offer] | None:
    switches, by_chance = np.count_nonzero(np.diff(y)), len(y) - (np.bincount(y) ** 2).sum() / len(y)
    if len(y) < 10 or switches < 0.7 * by_chance:
        return None
    offer = Offer("Open a noisy stroke", {"data": catalogue.load("noisy-stroke")})
    return "These rows form no runs of one class. Draw with the Stroke tool (T).", offer


def decoding(state: Round[Chain], caption: str, formula: list[str], other: Route | None = None) -> Story:
    chain = state.model
    marks: list[Mark] = [line(chain.stroke, chain.decoded, "best path")]
    ribbons = {"alone": chain.alone.predict(chain.stroke)} | ({"decoded": chain.decoded} if chain.ordered else {})
    return picture(state, caption, formula, marks, prediction(state, other), **ribbons)


@told_later
def tell_start(state: Round[Chain]) -> Telling:
    data, chain, stroke = state.data, state.model, state.model.stroke
    caption = (
        f"The {len(data.y):,} rows are one sequence, to be labelled as a whole. Each labelling is a path through the "
        "trellis, and the true one should score highest."
    )
    yield caption
    score = r"\text{score}(y) = \Sigma\, w_{y_t} \cdot x_t" + (r" + \Sigma\, w_{y_{t-1} \to y_t}" * chain.ordered)
    formula = [score, rf"{len(data.classes)}^{{{len(data.y)}}}\ \text{{labellings}}"]
    sequence = Segments(stroke[:-1], stroke[1:], label="sequence", role="faint")
    return replace(picture(state, caption, formula, [sequence], trellis(state)), omits=["mistakes", "figures"])


@told_later
def tell_violator(state: Round[Chain]) -> Telling:
    chain, mistakes = state.model, int(state.fit.cut.offset)
    caption = (
        "The true path should outscore any other by 1 for each mistake. "
        f"The most violating path ŷ, found by Viterbi, has {count(mistakes, 'mistake')}."
    )
    if not mistakes:
        caption = "The true path outscores every other by its number of mistakes. Smaller weights might do so too."
    yield caption
    X, y, decoded = state.data.X, state.data.y, chain.decoded
    rival = textbook.most_violating(X, y, chain.alone.weights, chain.switches)
    scores = chain.score(X, rival), chain.score(X, y)
    theirs, true = operands(state.slack, lambda theirs, true: mistakes + theirs - true, *scores)
    formula = [
        r"\xi = \text{mistakes} + \text{score}(\hat y) - \text{score}(y)",
        rf"= {mistakes} + {factor(theirs)} - {factor(true)} = {tex(state.slack)}",
    ]
    marks: list[Mark] = [line(chain.stroke, decoded, "best path")]
    violating = on_stroke(chain, rival)
    paths = with_scores(trellis(state, Route("rival path", violating, "alert")), scores[::-1], mistakes)
    story = picture(state, caption, formula, marks, paths, violating=violating, decoded=decoded)
    return replace(story, omits=["figures"])


@told_later
def tell_refit(before: Round[Chain], state: Round[Chain]) -> Telling:
    chain = state.model
    wrong = int((chain.decoded[chain.places] != state.data.y).sum())
    caption = (
        f"Refit w to raise the true path above {count(state.fit.rounds, 'violating path')}. "
        f"The best path now gets {count(wrong, 'label')} wrong."
    )
    if chain.ordered and ties.below(chain.switches.sum(), 0, solved_scale(chain.switches)):
        caption += " Changing class has a cost."
    yield caption
    return decoding(state, caption, rounds.objective_lines(state))


@told_later
def tell_trained(state: Round[Chain]) -> Telling:
    chain = state.model
    result = "Now Viterbi decodes the sequence." if chain.ordered else "Each point is labelled alone."
    yield (caption := rounds.end_words(state, result))
    return decoding(state, caption, rounds.objective_lines(state))


@told_later
def tell_viterbi(state: Round[Chain], event: Advanced) -> Telling:
    chain, t, names = state.model, event.t, state.data.classes
    stroke, scores = chain.stroke, chain.alone.scores(chain.stroke)
    scale = path_scale(scores[: t + 1], chain.switches)
    best, so_far = ties.settled(event.best[: t + 1], scale), trace_back(event.best[: t + 1], chain.switches, scale)
    own, source = int(scores[t].argmax()), so_far[-2]
    leader = int(best[t].argmax())
    caption = (
        f"Viterbi keeps only the best path into each node, with a back-pointer. Alone, this point is {names[own]}; "
        f"the best path so far ends in {names[leader]}."
    )
    yield caption
    terms = best[t - 1, source], chain.switches[source, leader], scores[t, leader]
    earlier, switch, here = operands(best[t, leader], lambda *terms: sum(terms), *terms)
    formula = [
        r"\text{best} = \text{before} + \text{transition} + w \cdot x",
        rf"= {tex(earlier)} + {factor(switch)} + {factor(here)}",
        rf"\text{{each class: }}{tex_vector(best[t])}",
    ]
    marks = [
        Segments(stroke[t:-1], stroke[t + 1 :], role="faint", label="still to come"),
        line(stroke[: t + 1], so_far, "best so far"),
        Rings(stroke[t], label="this point", role="focus"),
    ]
    decoded = np.append(so_far, np.full(len(stroke) - t - 1, NO_GROUP))
    paths = replace(
        trellis(state, Route("best path so far", decoded, "focus")),
        scores=np.vstack([best, np.full_like(scores[t + 1 :], np.nan)]),
        measure="best score so far",
        sources=ties.argmax(best[:-1, :, None] + chain.switches, scale, axis=1),
        focus=t,
    )
    story = picture(state, caption, formula, marks, paths, alone=scores.argmax(axis=1), decoded=decoded)
    return replace(story, question=WhichClass("Which class leads when Viterbi gets here?", stroke[t], leader))


@told_later
def tell_decoded(state: Round[Chain]) -> Telling:
    chain = state.model
    alone = chain.alone.predict(chain.stroke)
    corrected = int((alone != chain.decoded).sum())
    switches, without = (int(np.count_nonzero(np.diff(labels))) for labels in (chain.decoded, alone))
    caption = (
        f"Following the back-pointers gives the best path, with {count(switches, 'transition')} in place of "
        f"{without}: their cost relabels {count(corrected, 'point')}."
    )
    if state.outcome != "converged":
        caption += " Training stopped short of the optimum."
    yield caption
    formula = [rf"\max_y\ \text{{score}}(y) = {tex(chain.score(chain.stroke, chain.decoded))}"]
    return decoding(state, caption, formula, Route("each point alone", alone, "alert"))


STRUCTURED_SVM = rounds.svm_entry(
    id="structured-svm",
    title="Structured SVM",
    reads_order=True,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.structured_svm, textbook.most_violating, viterbi),
    pseudocode=lambda parameters: Line.texts()[: 5 if parameters.transitions else 4],
    row_limit=2_000,
    opening_grain=0,
    main_picture="Trellis",
    canvas_optional=True,
    works=Example(
        examples.activity,
        "Consecutive rows usually have the same class, "
        "so the model uses a row's neighbours in the sequence to correct noisy readings.",
    ),
    fails=Example(
        "xor",
        "The rows are in random order, so the sequence gives no information. "
        "The model is then only linear and cannot separate XOR.",
    ),
)
