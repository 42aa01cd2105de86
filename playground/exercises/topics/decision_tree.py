"""The first split of a decision tree, by information gain or by Gini impurity."""

import numpy as np

from playground.exercises.exercise import Choice, Exercise, Numbers, Question, Topic
from playground.exercises.tables import categorical_features, class_column, named_table, unscaled_scene
from playground.textbook.information import entropy, gini
from playground.textbook.trees.decision_tree import by_gain, gain_ratio, split_information
from playground.textbook.trees.features import Kind
from playground.textbook.trees.growth import Candidate
from playground.textbook.trees.splits import Rules
from playground.textbook.trees.tree import Sample

SIZE = 8
START, SCORE = 0, 1  # the steps
CLEAR_LEAD = 0.05
NATURAL_LOG = "That uses the natural logarithm. Use base 2: log₂ p = ln p / ln 2."


def draw(rng: np.random.Generator) -> Exercise | None:
    target, features = categorical_features(rng, SIZE)
    X, y = np.column_stack([each.values for each in features]), rng.permutation(SIZE) < rng.choice([2, 3, 5, 6])
    by_entropy = rng.random() < 2 / 3
    kinds = {j: Kind(len(each.levels), nominal=True) for j, each in enumerate(features)}
    rules = Rules(entropy if by_entropy else gini, 1, kinds)
    Y, everything = np.eye(2)[y * 1], Sample.whole(np.arange(SIZE))
    splits = [split for j in kinds if (split := by_gain(X, Y, everything, [j], rules))]
    gains = np.array([split.gain for split in splits])
    if len(splits) < len(features) or len(splits[0].sums) < 3 or np.diff(np.sort(gains))[-1] < CLEAR_LEAD:
        return None

    names, before = [each.name for each in features], splits[0].before
    measure, merit = ("entropy", "information gain") if by_entropy else ("Gini impurity", "Gini gain")
    unweighted = [before - float(rules.impurity(split.sums).mean()) for split in splits]
    gain_slips = {
        f"That is the {measure} left after each split. Subtract it from the root's.": [each.after for each in splits],
        "Weight each branch by its share of the rows, instead of taking a plain mean.": unweighted,
    }
    root_slips = {"That is the sum of the squares. Subtract it from 1.": 1 - before}
    if by_entropy:
        gain_slips[NATURAL_LOG] = gains * np.log(2)
        root_slips = {NATURAL_LOG: before * np.log(2), "The sum of p log₂ p is negative. Change its sign.": -before}
    questions: list[Question] = [
        Numbers(
            name="impurity",
            text=f"What is the {measure} of {target} over all the rows? Give three decimals.",
            answer=before,
            hint=f"Find each class's share p of the rows, then {'−Σ p log₂ p' if by_entropy else '1 − Σ p²'}.",
            slips=root_slips,
            tolerance=0.015,
            step=START,
        ),
        Numbers(
            name="gains",
            text=f"What is the {merit} of each feature? Give three decimals.",
            answer=gains,
            columns=names,
            hint=f"Weight each branch's {measure} by its share of the rows, and subtract the sum from the root's.",
            slips=gain_slips,
            tolerance=0.02,
            step=SCORE,
        ),
        Choice(
            name="root",
            text="Which feature does the root test?",
            answer=names[gains.argmax()],
            options=names,
            hint=f"The tree takes the split that removes the most {measure}.",
            slips={"That one has the lowest gain. The tree takes the highest.": names[gains.argmin()]},
            step=SCORE,
        ),
    ]
    if by_entropy:
        questions.append(ratio_question(names[0], splits[0]))
    text = (
        f"Choose the first split of a decision tree that predicts {target}, by {merit}. "
        f"A feature gets one branch for each of its values.{' Logarithms are to base 2.' * by_entropy}"
    )
    table = named_table([*features, class_column(y, target)], target, "row")
    parameters = {"criterion": "entropy" if by_entropy else "gini", "max_depth": 1}
    return Exercise(text, unscaled_scene(table, "decision-tree", parameters), questions)


def ratio_question(name: str, split: Candidate) -> Numbers:
    information = split_information(split)
    return Numbers(
        name="ratio",
        text=f"What are the split information and the gain ratio of {name}? Give three decimals.",
        answer=[information, gain_ratio(split)],
        columns=("split information", "gain ratio"),
        hint="The split information is the entropy of the branches' sizes. Divide the gain by it.",
        slips={NATURAL_LOG: [information * np.log(2), gain_ratio(split)]},
        tolerance=0.02,
        step=SCORE,
        given={"feature": name},
    )


DECISION_TREE = Topic("decision-tree", "Decision tree", draw, slips_must_show=True)
