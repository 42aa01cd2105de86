"""The labs, and which of them a file belongs to."""

import re
from importlib import import_module

from playground.errors import InputError
from playground.labs.lab import Lab

# The files in `topics`, in the order of the course.
TOPICS = (
    *("knn", "perceptron", "decision_tree", "naive_bayes", "linear_regression", "logistic_regression", "mlp"),
    *("adaboost", "roc", "kmeans", "agglomerative", "dbscan", "gmm", "pca", "lof"),
)
_MODULES = [import_module(f"playground.labs.topics.{name}") for name in TOPICS]
LABS: dict[str, Lab] = {module.LAB.id: module.LAB for module in _MODULES}


def find_lab(name: str) -> Lab:
    if name not in LABS:
        raise InputError(f"There is no lab for {name[:40]!r}. These have one: {', '.join(LABS)}.")
    return LABS[name]


def lab_of(source: str) -> Lab | None:
    """By its LAB line, or else by the functions that it defines. The source is only read, and need not compile."""
    if named := re.search(r"""^LAB\s*=\s*["']([^"'\n]*)["']""", source, re.MULTILINE):
        return find_lab(named[1])
    if "playground" in re.findall(r"^(?:from|import) (\w+)", source, re.MULTILINE):  # as any other plug-in must
        return None
    defined = set(re.findall(r"^def (\w+)", source, re.MULTILINE))
    shared = {lab: len(defined & {function.name for function in lab.functions}) for lab in LABS.values()}
    best = [lab for lab, number in shared.items() if number == max(shared.values())]
    return best[0] if len(best) == 1 else None
