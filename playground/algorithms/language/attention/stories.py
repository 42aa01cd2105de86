"""What each step says."""

from collections.abc import Callable, Mapping

import numpy as np

from playground.algorithms.language.attention.followed import Followed
from playground.algorithms.language.attention.pictures import candidates, picture, shift
from playground.algorithms.language.corpus import short
from playground.core.charts.attention import Stage
from playground.core.step import Telling, told_later
from playground.printing.digits import portion
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.language.sampling import Sampled
from playground.wording import count, num, percent, tex, tex_vector, vector

ATTENTION = r"Z = \text{softmax}(Q K^\top / \sqrt{d})\ V"
ASKED = {
    "masked word": "Which word is masked?",
    "next word": "Which word comes next?",
    "answer": "Does the second sentence follow the first?",
}
Later = Callable[[], Followed]  # runs the forward pass, once its step is shown


def _favourite(word: Followed) -> int:
    return int(np.argmax(np.where(word.allowed[word.at], word.row("scores"), -np.inf)))


def _looks(word: Followed) -> str:
    weights, top = word.row("A"), _favourite(word)
    if weights[top] >= 0.3:
        return f"{word.quoted()} gives {percent(weights[top])} of its attention to {word.quoted(top)}"
    return f"{word.quoted()} gives no word more than {percent(np.ceil(100 * weights[top]) / 100)} of its attention"


def _predicts(word: Followed) -> str:
    assert word.question
    p, answers, truth = word.probabilities, word.question.answers, word.question.truth
    best = int(p.argmax())
    said = f"predicts “{short(answers[best])}” ({portion(p[best])})"
    if truth is None:
        return said
    return f"rightly {said}" if best == truth else f"{said}, but it is “{short(answers[truth])}” ({portion(p[truth])})"


@told_later
def tell_start(word: Followed, sentences: int) -> Telling:
    assert word.question
    caption = (
        f"{ASKED[word.question.about]} An untrained transformer does not know where to look. "
        f"Follow the query of {word.quoted()}; then it learns from {count(sentences, 'sentence')}."
    )
    yield caption
    return picture(word, caption, [ATTENTION], Stage.QUERY)


@told_later
def tell_given(word: Followed) -> Telling:
    caption = (
        f"Each word has a key and a value. The query of {word.quoted()}, {vector(word.row('Q'))}, "
        "decides how much of each value it takes."
    )
    yield caption
    return picture(word, caption, [ATTENTION], Stage.VECTORS)


@told_later
def tell_vectors(word: Followed, positions: bool) -> Telling:
    caption = (
        f"Each word's embedding{', plus that of its position,' * positions} gives three vectors: "
        "a query (what it looks for), a key (what it offers) and a value (what it passes on)."
    )
    yield caption
    formula = [r"q = x W_Q,\quad k = x W_K,\quad v = x W_V", rf"q = {tex_vector(word.row('Q'))}"]
    return picture(word, caption, formula, Stage.VECTORS)


@told_later
def tell_score(word: Followed, key: int) -> Telling:
    scores, last = word.row("scores"), key == len(word.words) - 1
    caption = (
        f"The query of {word.quoted()} and the key of {word.quoted(key)} have a dot product of {num(scores[key])}."
    )
    if last:
        best = int(scores.argmax())
        caption = (
            f"The query of {word.quoted()} is scored against every key by their dot product. "
            f"The highest score is {num(scores[best])}, for {word.quoted(best)}."
        )
    yield caption
    q, k = operands(scores[key], np.dot, word.row("Q"), word.known["K"][key])
    formula = [rf"q \cdot k_{{{key + 1}}} = {tex_vector(q)}", rf"\cdot {tex_vector(k)} = {tex(scores[key])}"]
    return picture(word, caption, formula, Stage.SCORES, None if last else key)


@told_later
def tell_scaled(word: Followed) -> Telling:
    d, top, hidden = word.known["K"].shape[1], _favourite(word), int((~word.allowed[word.at]).sum())
    caption = f"Each score is divided by √{d}, so that long vectors do not saturate the softmax."
    if hidden:
        caption += f" The causal mask gives {count(hidden, 'later word')} −∞: no looking ahead."
    yield caption
    scaled = word.row("scaled")[top]
    [score] = operands(scaled, lambda score: score / np.sqrt(d), word.row("scores")[top])
    formula = [r"s = q \cdot k\ /\ \sqrt{d}", rf"s_{{{top + 1}}} = {tex(score)}\ /\ \sqrt{{{d}}} = {tex(scaled)}"]
    return picture(word, caption, formula, Stage.SCALED)


@told_later
def tell_weights(word: Followed) -> Telling:
    caption = f"Softmax turns the scores into attention weights that sum to 1: {_looks(word)}."
    yield caption
    top, scaled = _favourite(word), word.row("scaled") - shift(word.row("scaled"))
    weight = word.row("A")[top]
    power, total = operands(weight, lambda s, total: np.exp(s) / total, scaled[top], np.exp(scaled).sum())
    s = r"s - \max s" if shift(word.row("scaled")) else "s"
    formula = [
        rf"a = \exp({s})\ /\ \Sigma \exp({s})",
        rf"a_{{{top + 1}}} = \exp({tex(power)})\ /\ {tex(total)} = {tex(weight)}",
    ]
    return picture(word, caption, formula, Stage.WEIGHTS)


@told_later
def tell_sum(word: Followed) -> Telling:
    caption = (
        f"Each value is multiplied by its weight. Their weighted sum is what {word.quoted()} takes from the sentence."
    )
    yield caption
    z = word.row("Z")
    a, v = operands(z[0], np.dot, word.row("A"), word.known["V"][:, 0])
    formula = [
        rf"z_1 = {tex_vector(a)}",
        rf"\cdot {tex_vector(v)} = {tex(z[0])}",
        rf"z = \Sigma\, a\, v = {tex_vector(z)}",
    ]
    return picture(word, caption, formula, Stage.SUM)


@told_later
def tell_map(word: Followed) -> Telling:
    caption = f"Every query does the same, and gives one row of the attention map. In its row, {_looks(word)}."
    yield caption
    return picture(word, caption, [ATTENTION, rf"z = {tex_vector(word.row('Z'))}"])


@told_later
def tell_prediction(word: Followed) -> Telling:
    assert word.question
    caption = (
        f"The sum is added to the vector of {word.quoted(word.question.at)} and goes through a feed-forward layer. "
        f"The model {_predicts(word)}."
    )
    if word.question.at != word.at:
        caption = f"The answer is read at [CLS], from its own weighted sum. The model {_predicts(word)}."
    yield caption
    formula = [
        r"r = x + z W_O",
        r"y = r + \text{ReLU}(r W_1 + b_1) W_2",
        rf"\max\ \text{{softmax}}(y W_{{\text{{out}}}}) = {tex(word.probabilities.max())}",
    ]
    return picture(word, caption, formula, Stage.PREDICTION)


@told_later
def tell_update(later: Later, epoch: int, loss: float) -> Telling:
    word = later()
    caption = f"Epoch {epoch}, first batch: backpropagation and Adam move the weights. Now {_looks(word)}."
    yield caption
    return picture(word, caption, [rf"\text{{batch loss}} = \text{{mean}}(-\ln p) = {tex(loss)}"])


@told_later
def tell_epoch(word: Followed, epoch: int, losses: Mapping[str, float]) -> Telling:
    caption = f"After {count(epoch, 'epoch')}, {_looks(word)}. The model {_predicts(word)}."
    yield caption
    return picture(word, caption, [ATTENTION, rf"\text{{loss}} = \text{{mean}}(-\ln p) = {tex(losses['loss'])}"])


@told_later
def tell_sample(word: Followed, sampled: Sampled, temperature: float) -> Telling:
    assert word.question
    p, drawn = sampled.p, short(word.question.answers[sampled.word])
    effect = "sharpens" if temperature < 1 else "flattens" if temperature > 1 else "does not change"
    caption = (
        f"A temperature of {num(temperature)} {effect} the probabilities. "
        f"The model samples “{drawn}”, which had {portion(p[sampled.word])}; {_looks(word)}."
    )
    yield caption
    logits: Array = word.known["logits"][word.at]
    formula = [
        r"p = \text{softmax}(\text{logits}\ /\ T)",
        rf"\text{{logit}} = {tex(logits[sampled.word])},\quad T = {tex(temperature)}",
        rf"p = {tex(p[sampled.word])}",
    ]
    bars = candidates(word, p, sampled.word, f"P(next word), T = {num(temperature)}", "→")
    return picture(word, caption, formula, Stage.PREDICTION, bars=bars)
