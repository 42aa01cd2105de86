import numpy as np
import pytest
from scipy.stats import chi2_contingency
from sklearn.tree import DecisionTreeClassifier

from playground.data import catalogue
from playground.textbook.information import entropy, gini, proportions
from playground.textbook.trees.decision_tree import by_gain, by_gain_ratio, class_probabilities, decision_tree
from playground.textbook.trees.features import Kind
from playground.textbook.trees.growth import Chosen, Divided, Limits, Started, Stopped, chi_squared, highest_gain
from playground.textbook.trees.pruning import Compared, Pruned, reduced_error_pruning
from playground.textbook.trees.splits import Rules, largest_branch
from playground.textbook.trees.tree import Sample
from tests.support import arrays

WINE = [column.name for column in catalogue.load("wine").columns if column.name != "cultivar"]
IMPURITIES = {"entropy": entropy, "gini": gini}
CATEGORIES = Rules(kinds={feature: Kind(3, nominal=True) for feature in range(4)})


def one_hot(y):
    return np.eye(max(y) + 1)[y]


def grown(X, Y, rules, **limits):
    events = decision_tree(X, Y, by_gain, rules, Limits(**limits))
    return [event.tree for event in events if isinstance(event, Started | Divided)][-1]


def everything(X):
    return Sample.whole(np.arange(len(X)))


def tennis():
    X, y = arrays("play-tennis", ["Outlook", "Humidity", "Wind", "Temp"])
    return X, one_hot(y)


@pytest.mark.parametrize("criterion", IMPURITIES)
def test_a_weighted_tree_is_scikit_learns(criterion):
    X, y = arrays("wine", WINE)
    weights = np.random.default_rng(0).exponential(size=len(X)) ** 3
    tree = grown(X, one_hot(y) * weights[:, None], Rules(IMPURITIES[criterion]), depth=2)
    oracle = DecisionTreeClassifier(criterion=criterion, max_depth=2, random_state=0).fit(X, y, weights)
    np.testing.assert_allclose(class_probabilities(tree, X), oracle.predict_proba(X), atol=1e-9)


@pytest.mark.parametrize("min_rows", [1, 7, 40])
@pytest.mark.parametrize("criterion", IMPURITIES)
def test_one_sweep_finds_the_split_that_trying_each_feature_does(criterion, min_rows):
    (X, y), rng = arrays("wine", WINE), np.random.default_rng(0)
    Y, rules = one_hot(y), Rules(IMPURITIES[criterion], min_rows)
    for size in (2, 3, 15, 80, 178):
        sample = Sample.whole(rng.choice(len(X), size))
        singly = [best for feature in range(13) if (best := by_gain(X, Y, sample, [feature], rules))]
        found = by_gain(X, Y, sample, range(13), rules), highest_gain(singly)
        quick, slow = (each and (each.split.feature, each.split.threshold, round(each.gain, 9)) for each in found)
        assert quick == slow


def test_gain_ratio_takes_each_features_best_threshold_and_then_the_best_ratio():
    X, y = arrays("wine", WINE)
    ratios = []
    for column in X.T:
        stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(column[:, None], y).tree_
        p = stump.n_node_samples[1:] / len(y)
        ratios.append((stump.impurity[0] - p @ stump.impurity[1:]) / -(p @ np.log2(p)))
    assert by_gain_ratio(X, one_hot(y), everything(X), range(13), Rules()).split.feature == np.argmax(ratios)


def test_id3_grows_the_textbook_tree_for_play_tennis():
    X, Y = tennis()
    gains = [by_gain(X, Y, everything(X), [feature], CATEGORIES).gain for feature in range(4)]
    assert gains == pytest.approx([0.247, 0.152, 0.048, 0.029], abs=5e-4)
    events = list(decision_tree(X, Y, by_gain, CATEGORIES, Limits()))
    assert [type(event) for event in events] == [Started, *[Chosen, Divided] * 3]
    assert events[-1].n_leaves == 5 and (class_probabilities(events[-1].tree, X) == Y).all()
    np.testing.assert_allclose(class_probabilities(events[-1].tree, np.full((1, 4), 7)), [[5 / 14, 9 / 14]])


def test_the_chi_squared_stop_uses_scipys_p_value():
    counts = np.array([[3, 2], [0, 4], [2, 3]])
    oracle = chi2_contingency(counts)
    assert chi_squared(counts) == pytest.approx((oracle.statistic, oracle.pvalue))
    *_, end = decision_tree(*tennis(), by_gain, CATEGORIES, Limits(p_value=0.99 * oracle.pvalue))
    assert isinstance(end, Stopped) and (end.leaf.path, end.limit) == ((), "p_value")
    assert grown(*tennis(), CATEGORIES, p_value=1.01 * oracle.pvalue).split


@pytest.mark.parametrize(("if_missing", "left"), [(proportions, [3, 0.6]), (largest_branch, [3, 1])])
def test_a_missing_value_is_shared_or_follows_the_biggest_branch(if_missing, left):
    X, Y = np.array([[1, 2, 3, 8, 9, np.nan]]).T, one_hot([0, 0, 0, 1, 1, 1])
    _, chosen, divided = decision_tree(X, Y, by_gain, Rules(if_missing=if_missing), Limits(depth=1))
    np.testing.assert_allclose(divided.tree.children[0].value, left)
    assert chosen.leaf.gain == pytest.approx(5 / 6 * 0.97095, abs=1e-5)  # on the known rows, times their fraction


def test_pruning_changes_the_held_out_errors_by_what_it_counted():
    X, y = arrays("breast-cancer")
    Y, held_out = one_hot(y), np.arange(0, len(X), 3)
    tree = grown(np.delete(X, held_out, 0), np.delete(Y, held_out, 0), Rules())

    def errors(tree):
        return (class_probabilities(tree, X[held_out]).argmax(axis=1) != y[held_out]).sum()

    at_first = errors(tree)
    for event in reduced_error_pruning(tree, X, Y, held_out):
        match event:
            case Compared():
                change = event.leaf_errors - event.subtree_errors
            case Pruned():
                assert errors(event.tree) - errors(tree) == change <= 0
                tree = event.tree
    assert errors(tree) < at_first
