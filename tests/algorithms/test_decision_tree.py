import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from sklearn.tree import DecisionTreeClassifier

import playground
from playground.algorithms.trees.decision_tree import Line
from playground.wording import num
from tests.support import arrays, run_on


def first(run, line):
    return next(step for step in run if step.line == line)


@pytest.mark.parametrize("criterion", ["entropy", "gini"])
@pytest.mark.parametrize(
    "limit", [{"max_depth": 3}, {"min_samples_leaf": 12}, {"max_leaf_nodes": 5}, {"min_impurity_decrease": 0.02}]
)
@pytest.mark.parametrize("name", ["moons", "wine", "breast-cancer"])
def test_it_predicts_as_scikit_learn_does(name, limit, criterion):
    X, y = arrays(name)
    run = playground.run("decision-tree", X, y, criterion=criterion, **limit)
    oracle = DecisionTreeClassifier(criterion=criterion, random_state=0, **limit).fit(X, y)
    assert np.mean(np.array(run.predictions, int) == oracle.predict(X)) >= 0.99
    assert run.metrics["leaves"] == oracle.get_n_leaves()


@pytest.mark.parametrize(("criterion", "winner"), [("entropy", "Outlook"), ("gain_ratio", "Wind")])
def test_the_six_day_worked_example(criterion, winner):
    run = run_on("six-days", "decision-tree", criterion=criterion)
    assert first(run, Line.START).story.formula[-1] == "= 1.000"
    rows = {row[0]: list(row[1:]) for row in first(run, Line.SCORE).story.charts[-1].rows}
    assert rows["Outlook"] == ["0.459", "0.541", "1.459", "0.371"]
    assert (rows["Wind"][1], rows["Wind"][3]) == ("0.459", "0.500")
    assert first(run, Line.SPLIT).caption.startswith(f"Split on “{winner}”")


def test_the_table_lists_the_textbooks_gains_for_play_tennis():
    run = run_on("play-tennis", "decision-tree")
    gains = {row[0]: row[2] for row in first(run, Line.SCORE).story.charts[-1].rows}
    assert gains == {"Outlook": "0.247", "Humidity": "0.152", "Wind": "0.048", "Temp": "0.029"}
    assert len(run[-1].model.root.children) == 3 and (run.metrics["leaves"], run.metrics["train_accuracy"]) == (5, 1)


def test_the_chi_squared_stop_tells_its_p_value():
    p = chi2_contingency([[3, 2], [0, 4], [2, 3]]).pvalue
    stopped, grown = (run_on("play-tennis", "decision-tree", significance=p * factor) for factor in (0.99, 1.01))
    assert (
        stopped.metrics["leaves"] == 1 < grown.metrics["leaves"]
        and f"p = {num(p)}" in first(stopped, Line.REPEAT).caption
    )


@pytest.mark.parametrize(("missing", "left"), [("fractional", [3, 0.6]), ("majority", [3, 1])])
def test_a_missing_value_is_shared_or_follows_the_biggest_branch(missing, left):
    table = pd.DataFrame({"x": [1, 2, 3, 8, 9, np.nan], "constant": 0})
    run = playground.run("decision-tree", table, list("aaabbb"), max_depth=1, missing=missing)
    np.testing.assert_allclose(run[-1].model.root.children[0].value, left)
    assert f"{5 / 6 * 0.97095:.3f}" in first(run, Line.SCORE).caption  # the gain on the known rows, times their share


def test_pruning_never_adds_an_error_on_the_held_out_fold():
    X, y = arrays("breast-cancer")
    run = playground.run("decision-tree", X, y, pruning="reduced-error")
    held_out, pruning = run[0].story.marks[0].at, [step for step in run if step.line == Line.PRUNE]
    errors = [(step.model.predict(X[held_out]) != y[held_out]).sum() for step in pruning]
    assert (np.diff(errors) <= 0).all() and errors[-1] < errors[0]
    assert pruning[-1].metrics["leaves"] < pruning[0].metrics["leaves"] / 2
    assert run[0].model.root.value.sum() == len(X) - len(held_out)
