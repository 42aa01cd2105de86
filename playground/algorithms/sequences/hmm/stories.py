"""What each step says and draws. α and δ are (n, k) logarithms, of which the rows up to t are known."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.language import corpus
from playground.algorithms.sequences.hmm import working
from playground.algorithms.sequences.hmm.model import SMALLEST_LOG, Decoder, probability
from playground.core.charts.markov_trellis import MarkovTrellis, Measure
from playground.core.plane import Plane
from playground.core.step import Story, Telling, told_later
from playground.printing.rounding import apart, operands
from playground.textbook.arrays import Array
from playground.textbook.sequences.baum_welch import Expected
from playground.wording import count, num, percent, shortened, tex, tex_sum, tex_tuple

TRELLIS = "Trellis"
UNKNOWN = Measure("Which hidden state emitted each symbol?", "")
ALPHA = Measure("Forward: α = P(symbols so far, this state)", "α")
DELTA = Measure("Viterbi: δ = P(best path to here)", "δ")
GAMMA = Measure("Baum-Welch: γ = P(state | all symbols)", "γ", sums_to_one=True)
short = partial(corpus.short, letters=16)


def picture(at: Decoder, caption: str, formula: list[str], measure: Measure, logs: Array, **details: Any) -> Story:
    seen, (_, A, B) = at.observed, at.model
    with np.errstate(invalid="ignore"):
        shares = np.nan_to_num(np.exp(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True)))
    given = (seen.states, seen.symbols, seen.name, seen.x, seen.starts, A, B, (A, B))
    chart = MarkovTrellis(TRELLIS, *given, measure, logs, probability, shares, alone=True, **details)
    n, path = len(seen.x), details.get("path")
    plane = Plane(
        ("position", seen.name),
        np.column_stack([np.arange(1, n + 1), seen.x]),
        (0, n + 1, -0.7, len(seen.symbols) - 0.3),
        np.array(seen.symbols)[seen.x].tolist(),
        np.full(n, -1) if path is None else path,
        tuple(seen.states),
        (None, dict(enumerate(seen.symbols))),
    )
    return Story(caption, formula, charts=[chart, working.model_chart(at)], plane=plane)


def up_to(table: Array, t: int, unknown: float = np.nan) -> Array:
    return np.where(np.arange(len(table))[:, None] <= t, table, unknown)


@told_later
def tell_start(at: Decoder) -> Telling:
    seen = at.observed
    n, k = len(seen.x), len(seen.states)
    within = f" in {len(seen.starts):,} sequences" * (len(seen.starts) > 1)
    caption = (
        f"We see {count(n, 'symbol')} of “{short(seen.name)}”{within}, but not the states that emitted them. "
        "How probable are the symbols, and which path of states explains them best?"
    )
    yield caption
    formula = [r"P(x, z) = \pi_{z_1} b_{z_1}(x_1) \prod_t a_{z_{t-1} z_t} b_{z_t}(x_t)"]
    story = picture(at, caption, formula, UNKNOWN, np.full((n, k), np.nan))
    return replace(story, working=partial(working.model_tables, at))


def node_formula(at: Decoder, table: Array, t: int, j: int, best: bool) -> list[str]:
    """Of state j at position t: a sum over the ways there, or the `best` of them."""
    (start, A, B), x = at.model, at.observed.x[t]
    letter, value = r"\delta" if best else r"\alpha", float(np.exp(table[t, j]))
    node = rf"{letter}_{{{t + 1}}}({j})"
    if t in at.observed.starts:
        p, b = operands(value, np.multiply, start[j], B[j, x])
        return [rf"{node} = \pi_{j}\, b_{j}(x_{{{t + 1}}})", rf"= {tex(p)} \cdot {tex(b)} = {tex(value)}"]
    combine = r"\max_i" if best else r"\Sigma_i"
    rule = rf"{node} = {combine}\, {letter}_{{{t}}}(i)\, a_{{i{j}}} \cdot b_{j}(x_{{{t + 1}}})"
    if table[t, j] < SMALLEST_LOG:
        return [rule, rf"\ln {node} = {tex(table[t, j])}"]

    def compute(before: Array, a: Array, b: float) -> float:
        return float((np.max if best else np.sum)(before * a) * b)

    before, a, b = operands(value, compute, np.exp(table[t - 1]), A[:, j], B[j, x])
    ways = shortened((rf"{tex(p)} \cdot {tex(q)}" for p, q in zip(before, a, strict=True)), r"\ldots", 3)
    inside = rf"\max{tex_tuple(ways)}" if best else f"({' + '.join(ways)})"
    return [rule, rf"= {inside} \cdot {tex(b)}", f"= {tex(value)}"]


@told_later
def tell_forward(at: Decoder, alpha: Array, t: int) -> Telling:
    seen, j = at.observed, int(alpha[t].argmax())
    how = "its start probability" if t in seen.starts else "the sum over all the ways into it"
    caption = (
        f"Forward, position {t + 1:,}: a state's α is {how}, times its probability of emitting "
        f"“{short(seen.symbol(t))}”. For {short(seen.states[j])} that is {probability(alpha[t, j])}."
    )
    yield caption
    formula = node_formula(at, alpha, t, j, best=False)
    story = picture(at, caption, formula, ALPHA, up_to(alpha, t), focus=float(t), sums=True)
    return replace(story, working=partial(working.forward_tables, at, alpha, t))


@told_later
def tell_likelihood(at: Decoder, alpha: Array) -> Telling:
    total, several = at.log_likelihood, len(at.observed.starts) > 1
    how = "Each sequence's last column is summed, and the sums multiplied" if several else "The last column is summed"
    caption = (
        f"{how}: over all paths, the symbols have probability {probability(total)}. Its natural log is {num(total)}."
    )
    yield caption
    formula = [rf"\ln P(x) = {tex(total)}"]
    if not several and total > SMALLEST_LOG:
        [last] = operands(np.exp(total), np.sum, np.exp(alpha[-1]))
        formula = [r"P(x) = \Sigma_j\, \alpha_n(j)", f"= {tex_sum(last)} = {tex(np.exp(total))}", *formula]
    story = picture(at, caption, formula, ALPHA, alpha)
    return replace(story, working=partial(working.likelihood_tables, at, alpha))


@told_later
def tell_viterbi(at: Decoder, delta: Array, sources: Array, t: int) -> Telling:
    seen, j = at.observed, int(delta[t].argmax())
    if t in seen.starts:
        caption = f"Viterbi, position {t + 1:,}: now for the single best path. A first column is as before, so δ is α."
    else:
        caption = (
            f"Viterbi, position {t + 1:,}: each state keeps only the best way into it, and a back-pointer. "
            f"The best way into {short(seen.states[j])} is from {short(seen.states[sources[t, j]])}."
        )
    yield caption
    formula, pointers = node_formula(at, delta, t, j, best=True), up_to(sources, t, -1)
    story = picture(at, caption, formula, DELTA, up_to(delta, t), focus=float(t), sources=pointers)
    return replace(story, working=partial(working.viterbi_tables, at, delta, sources, t))


@told_later
def tell_trace(at: Decoder, delta: Array, sources: Array, t: int) -> Telling:
    seen, path = at.observed, at.path
    state, best = short(seen.states[path[t]]), float(delta[seen.ends, path[seen.ends]].sum())
    if t == 0:
        changes = int(np.count_nonzero(np.delete(np.diff(path), seen.ends[:-1])))
        caption = (
            f"The back-pointers lead to the start. The Viterbi path has "
            f"{count(changes, 'change')} of state, and with the symbols it has probability {probability(best)}."
        )
    elif t in seen.ends:
        caption = f"Trace back: the best path ends where the last δ is largest, in {state}."
    else:
        caption = f"Trace back: the back-pointers lead to {state} at position {t + 1:,}."
    yield caption
    formula = [r"z_{t-1} = \text{back-pointer}_t(z_t)", rf"\ln P(x, z) = {tex(best)}"]
    known = np.where(np.arange(len(path)) >= t, path, -1)
    story = picture(at, caption, formula, DELTA, delta, focus=float(t) if t else None, sources=sources, path=known)
    return replace(story, working=partial(working.path_tables, at, delta, sources, t))


def posterior_picture(at: Decoder, caption: str, formula: list[str], expected: Expected, **details: Any) -> Story:
    with np.errstate(divide="ignore"):
        return picture(at, caption, formula, GAMMA, np.log(expected.gamma), **details)


@told_later
def tell_expected(at: Decoder, expected: Expected, iteration: int) -> Telling:
    seen, visits = at.observed, expected.gamma[:, 0].sum()
    caption = (
        f"Baum-Welch {iteration}, E-step: forward and backward passes give each state's posterior γ. "
        f"They put {num(visits)} of the {count(len(seen.x), 'position')} in {short(seen.states[0])}."
    )
    yield caption
    formula = [r"\gamma_t(j) = \alpha_t(j)\, \beta_t(j)\ /\ P(x)", rf"\Sigma_t\, \gamma_t(0) = {tex(visits)}"]
    story = posterior_picture(at, caption, formula, expected)
    return replace(story, working=partial(working.posterior_tables, at, expected))


def count_formula(name: str, counts: Array, new: Array, old: Array) -> list[str]:
    """Of the probability that moved most, if any did."""
    i, j = np.unravel_index(np.abs(new - old).argmax(), new.shape)
    if new[i, j] == old[i, j]:
        return []
    part, whole = operands(new[i, j], np.divide, counts[i, j], counts[i].sum())
    return [rf"{name}_{{{i},{j}}} = {tex(part)}\ /\ {tex(whole)} = {tex(float(new[i, j]))}"]


@told_later
def tell_maximised(before: Decoder, at: Decoder, expected: Expected, iteration: int) -> Telling:
    old, new = apart(round(before.log_likelihood, 9) + 0.0, round(at.log_likelihood, 9) + 0.0)
    change = f"stays at {num(new)}" if old == new else f"goes from {num(old)} to {num(new)}"
    caption = (
        f"Baum-Welch {iteration}, M-step: the expected counts give new probabilities. The log-likelihood {change}."
    )
    yield caption
    formula = [
        r"\text{probability} = \text{expected count}\ /\ \text{its row's total}",
        *count_formula("a", expected.counts.A, at.model.A, before.model.A),
        *count_formula("b", expected.counts.B, at.model.B, before.model.B),
    ]
    story = posterior_picture(at, caption, formula, expected)
    return replace(story, working=partial(working.update_tables, at, expected))


@told_later
def tell_learnt(at: Decoder, expected: Expected, iterations: int) -> Telling:
    seen, B = at.observed, at.model.B
    habits = [
        f"{short(state)} emits “{short(seen.symbols[row.argmax()])}” ({percent(round(row.max(), 12))})"
        for state, row in zip(seen.states[:2], B, strict=False)
    ]
    alike = len(B) > 1 and np.allclose(B, B[0])
    found = "the states emit alike, so they explain nothing" if alike else f"most often {' and '.join(habits)}"
    caption = f"After {count(iterations, 'iteration')}, {found}. This is the Viterbi path of the learnt model."
    yield caption
    story = posterior_picture(at, caption, [rf"\ln P(x) = {tex(at.log_likelihood)}"], expected, path=at.path)
    return replace(story, working=partial(working.model_tables, at))
