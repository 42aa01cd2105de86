"""The topics on trees, Bayes, neighbours, boosting, scores and baskets, against oracles that see only the exercise."""

import math
import re
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn import metrics
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeRegressor

from playground.core.working import working_of
from playground.engine.timeline.run import Run
from playground.exercises.exercise import Numbers
from playground.exercises.topics import generate, topics
from tests.exercises.oracles import assert_answers


def decision_tree(table, X, y, parameters, texts):
    def impurity(labels):
        shares = np.unique(labels, return_counts=True)[1] / len(labels)
        return entropy(shares, base=2) if parameters["criterion"] == "entropy" else 1 - shares @ shares

    gains = [impurity(y) - sum((x == value).mean() * impurity(y[x == value]) for value in set(x)) for x in X.T]
    ratio = [impurity(X[:, 0]), gains[0] / impurity(X[:, 0])]
    return {"impurity": impurity(y), "gains": gains, "root": table.features[np.argmax(gains)], "ratio": ratio}


def regression_tree(table, X, y, parameters, texts):
    tree = DecisionTreeRegressor(max_depth=1).fit(X, y).tree_
    return {
        "variance": y.var(),
        "split": f"x ≤ {tree.threshold[0]:g}",
        "reduction": y.var() - tree.impurity[1:] @ tree.n_node_samples[1:] / len(y),
        "predictions": tree.value.ravel()[1:],
    }


def naive_bayes(table, X, y, parameters, texts):
    values = [len(set(x[:-1])) for x in X.T]  # as a student counts them
    model = CategoricalNB(alpha=1 if parameters["smoothing"] == "laplace" else 1e-12, min_categories=values)
    model.fit(X[:-1], y[:-1])
    return {
        "priors": np.exp(model.class_log_prior_),
        "likelihoods": np.exp(model.feature_log_prob_[0][:, int(X[-1, 0])]),
        "products": np.exp(model.predict_joint_log_proba(X[-1:])[0]),
        "posterior": model.predict_proba(X[-1:])[0, 1],
    }


def knn(table, X, y, parameters, texts):
    model = KNeighborsClassifier(**parameters, algorithm="kd_tree").fit(X[:-1], y[:-1])
    [distances], [rows] = model.kneighbors(X[-1:], len(X) - 1)
    return {
        "distances": distances[rows.argsort()],
        "neighbours": sorted(map(table.row_name, rows[:3])),
        "class": table.classes[int(model.predict(X[-1:])[0])],
    }


def adaboost(table, X, y, parameters, texts):
    stumps = [((X[:, 0] > cut) == side) != y for cut in X[:-1, 0] for side in (0, 1)]
    wrong = min(stumps, key=sum)
    alpha = math.log((1 - wrong.mean()) / wrong.mean()) / 2
    weights = np.exp(np.where(wrong, alpha, -alpha))
    weights /= weights.sum()
    return {
        "mistakes": list(map(table.row_name, np.flatnonzero(wrong))),
        "error": wrong.mean(),
        "alpha": alpha,
        "weights": [weights[wrong][0], weights[~wrong][0]],
        "second_error": min(weights @ each for each in stumps),
    }


def roc(table, X, y, parameters, texts):
    high, low = (float(re.search(r"0\.\d+", texts[name])[0]) for name in ("counts", "rates"))
    fpr, tpr, thresholds = metrics.roc_curve(y, X[:, 0], drop_intermediate=False)
    return {
        "counts": [y[X[:, 0] >= high].sum(), (1 - y)[X[:, 0] >= high].sum()],
        "rates": [tpr[thresholds == low].item(), fpr[thresholds == low].item()],
        "auc": metrics.auc(fpr, tpr),
    }


def confusion_matrix(table, X, y, parameters, texts):
    predicted = X[:, 0] >= parameters["threshold"]
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(y, predicted, average="binary")
    return {
        "matrix": metrics.confusion_matrix(y, predicted, labels=[1, 0]),
        "precision_recall": [precision, recall],
        "accuracy": (y == predicted).mean(),
        "f1": f1,
    }


def apriori(table, X, y, parameters, texts):
    def support(*items):
        return Fraction(int(X[:, items].all(axis=1).sum()), len(X))

    def names(itemsets):
        return ["{" + ", ".join(table.features[item] for item in each) + "}" for each in itemsets]

    pairs = [pair for pair in combinations(range(4), 2) if support(*pair) >= parameters["min_support"]]
    rules = [rule for pair in pairs for rule in permutations(pair)]
    a, b = max(rules, key=lambda rule: support(*rule) / support(rule[0]))
    return {
        "counts": X.sum(axis=0),
        "pairs": names(pairs),
        "triples": names(each for each in combinations(range(4), 3) if {*combinations(each, 2)} <= {*pairs}),
        "rule": [float(support(a, b) / support(a)), float(support(a, b) / support(a) / support(b))],
    }


ORACLES = {
    oracle.__name__.replace("_", "-"): oracle
    for oracle in (decision_tree, regression_tree, naive_bayes, knn, adaboost, roc, confusion_matrix, apriori)
}


@pytest.mark.parametrize("name", ORACLES)
def test_the_answers_are_the_oracles(name):
    for seed in range(50):
        exercise = generate(topics()[name], seed)
        table, texts = exercise.scene.data, {each.name: each.text for each in exercise.questions}
        y = table.column(table.target).values if table.target else None
        expected = ORACLES[name](table, table.matrix(table.features), y, exercise.scene.parameters, texts)
        assert_answers(exercise, expected, atol=1e-9)


@pytest.mark.parametrize("name", ORACLES)
def test_the_step_of_a_question_shows_its_numbers(name):
    for seed in range(4):
        exercise = generate(topics()[name], seed)
        run = Run(exercise.scene).advance()
        for question in (each for each in exercise.questions if isinstance(each, Numbers)):
            story = run[question.step].story
            cells = [cell for table in working_of(story, run.training.data) for row in table.rows for cell in row]
            found = re.findall(r"\d+(?:/\d+|\.\d+)?", " ".join([*cells, story.caption, *story.formula]))
            shown = np.array([float(Fraction(each)) for each in found])
            assert all(np.isclose(shown, each, 0.005, 0.0005).any() for each in np.ravel(question.answer)), (
                question.name
            )
