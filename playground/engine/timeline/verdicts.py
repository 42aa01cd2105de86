"""What a classifier of word counts makes of a typed message, and each word's part in that."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from playground.core.additive import ENDLESS, Additive
from playground.core.algorithm import Task
from playground.core.charts.distributions import Balance
from playground.core.evidence import has_probabilities
from playground.core.models import Model, Partition
from playground.data.stages import known
from playground.data.words import count_name, counted_word, words_of
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.preprocessing.imputation import mode
from playground.wording import percent


@dataclass(frozen=True, eq=False)
class Verdict:
    """`group` and the groups of `parts` are the table's classes. `unknown` are the words that no column counts."""

    text: str
    group: int | None = None
    parts: Balance | None = None
    unknown: tuple[str, ...] = ()


def reads_messages(scene: Scene) -> bool:
    data = scene.data
    return scene.task is Task.CLASSIFY and any(counted_word(data.column(name)) for name in data.features)


def weigh(run: Run, model: Model | None, message: str) -> Verdict:
    if not isinstance(model, Partition) or not reads_messages(run.scene):
        return Verdict("There is no model to ask at this step.")
    training, columns = run.training, list(map(run.training.table.column, run.training.table.features))
    places = {word: j for j, column in enumerate(columns) if (word := counted_word(column))}
    typed = Counter(words_of(message))
    words = [word for word in typed if word in places]
    # A message says nothing of any other column, which gets its commonest value.
    empty = np.zeros(len(columns))
    for j in set(range(len(columns))) - set(places.values()):
        empty[j] = mode(values) if len(values := known(training.original[:, j])) else 0
    each = np.zeros((len(words), len(columns)))
    each[np.arange(len(words)), [places[word] for word in words]] = [typed[word] for word in words]
    whole, labels = empty + each.sum(axis=0), [count_name(w) + f" × {typed[w]}" * (typed[w] > 1) for w in words]

    x = training.pipeline.apply(whole[None])
    best, probabilities = int(model.predict(x)[0]), model.probabilities(x)[0]
    probabilistic = has_probabilities(model)
    standing = probabilities if probabilistic else model.scores(x)[0]
    rival = max((c for c in range(len(standing)) if c != best), key=lambda c: standing[c])
    left, right = (0, 1) if len(standing) == 2 else (rival, best)

    def lead(scores: Array) -> Array:
        return scores[:, right] - scores[:, left]

    if isinstance(model, Additive) and model.adds_up:
        logs = model.log_joint(training.pipeline.apply(np.vstack([empty, empty + each])))
        values = lead(logs)
        values[1:] -= values[0]
        values = ties.zeroed(values, ties.magnitude(logs[np.abs(logs) < ENDLESS]))
        values = np.where(np.abs(values) > ENDLESS, np.copysign(np.inf, values), values)
        labels, measure = ["no words", *labels], "log-odds"
    else:
        X = training.pipeline.apply(np.vstack([whole, whole - each]))
        found = model.probabilities(X)[:, right] if probabilistic else lead(model.scores(X))
        values, measure = found[0] - found[1:], f"{'probability' if probabilistic else 'score'} lost without it"
    names, ids = training.data.classes, training.class_ids.tolist()
    parts = Balance("Message", labels, values, measure, (names[left], names[right]), (ids[left], ids[right]))
    text = f"{names[best]}, {percent(probabilities[best])}" if probabilistic else names[best]
    return Verdict(text, ids[best], parts if labels else None, tuple(word for word in typed if word not in places))
