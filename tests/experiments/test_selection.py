"""Filter selection, subset selection and leakage, against scikit-learn, scipy and brute force."""

import pickle
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import chi2_contingency
from sklearn.decomposition import PCA
from sklearn.feature_selection import RFE, SelectKBest, SequentialFeatureSelector, f_classif, f_regression, r_regression
from sklearn.linear_model import Lasso, LinearRegression, RidgeClassifier, orthogonal_mp
from sklearn.metrics import mutual_info_score
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from playground.algorithms import registry
from playground.algorithms.members import can_be_member
from playground.core.algorithm import Task
from playground.core.preparation import Preparation
from playground.core.step import TRAINED, VALIDATED
from playground.data import catalogue
from playground.data.dataset import Recipe
from playground.data.synthetic.generators import generate
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.experiments.feature_selection.filter_selection.criteria import CRITERIA

FILTER, SUBSET, LEAKAGE = "filter-selection", "subset-selection", "leakage"
CENTROID = {"learner": "nearest-centroid"}


def whole(name):
    data = catalogue.load(name)
    return replace(data, chosen_features=tuple(data.trainable))


def run_of(data, experiment, test_share=0, **parameters):
    return Run(
        Scene(whole(data) if isinstance(data, str) else data, experiment, parameters, test_share=test_share)
    ).advance()


def arrays_of(run):
    return run.training.data.X, run.training.data.y


def metric(run, name):
    return [step.metrics[name] for step in run if name in step.metrics]


def folds_of(run):
    """The first five different splits."""
    splits = {step.parts.tobytes(): step.parts for step in run if step.parts is not None}
    return [(np.flatnonzero(parts == TRAINED), np.flatnonzero(parts == VALIDATED)) for parts in splits.values()][:5]


def kept(run):
    return set(run[-1].story.offer[1].changes["data"].features)


def named(run, columns):
    return {run.training.data.features[column].name for column in columns}


def quartiles(column):
    return np.digitize(column, np.quantile(column, [0.25, 0.5, 0.75]))


def against_rest(score, X, y):
    return np.max([score(X, y == each) for each in np.unique(y)], axis=0)


ORACLES = {
    "anova-f": lambda X, y: f_classif(X, y)[0],
    "mutual-information": lambda X, y: [mutual_info_score(quartiles(x), y) / np.log(2) for x in X.T],
    "chi2": lambda X, y: [chi2_contingency(np.eye(4)[quartiles(x)].T @ np.eye(y.max() + 1)[y])[0] for x in X.T],
    "correlation": lambda X, y: against_rest(lambda X, own: np.abs(r_regression(X, own)), X, y),
    "signal-to-noise": lambda X, y: against_rest(
        lambda X, own: np.abs(X[own].mean(0) - X[~own].mean(0)) / (X[own].std(0) + X[~own].std(0)), X, y
    ),
}


@pytest.mark.parametrize("name", ["wine", "breast-cancer"])
@pytest.mark.parametrize("score", CRITERIA)
def test_filter_scores_match_their_oracles(name, score):
    run = run_of(name, FILTER, score_func=score, k=3, **CENTROID)
    expected = np.array(ORACLES[score](*arrays_of(run)))
    np.testing.assert_allclose(metric(run, "score"), expected, rtol=1e-6)
    assert kept(run) == named(run, np.argsort(-expected, kind="stable")[:3])


def test_mutual_information_of_categories_is_the_worked_examples_gain():
    run = run_of("six-days", FILTER)
    scores = dict(
        zip((feature.name.lower() for feature in run.training.data.features), metric(run, "score"), strict=True)
    )
    assert (scores["outlook"], scores["wind"]) == pytest.approx((0.541, 0.459), abs=5e-4)


def test_a_numeric_target_is_correlated_as_it_is():
    run = run_of("diabetes", FILTER, score_func="correlation", learner="linear-regression")
    np.testing.assert_allclose(metric(run, "score"), np.abs(r_regression(*arrays_of(run))))


@pytest.mark.parametrize("score", CRITERIA)
def test_every_single_column_score_keeps_the_copy_and_misses_the_pair(score):
    for seed in range(3):
        run = run_of(generate(Recipe("mixed-columns", 200, seed=seed)), FILTER, 0.2, score_func=score)
        assert kept(run) == {"useful_a", "copy_of_a"}
        assert any("near copies" in step.caption for step in run)
        assert any("missed xor_a and xor_b" in step.caption for step in run)


@pytest.mark.parametrize("search", ["forward", "backward"])
def test_the_wrapper_matches_sequential_selection(search):
    data = replace(whole("wine"), chosen_features=tuple(whole("wine").features[:7]))
    run = run_of(data, SUBSET, search=search, n_features_to_select=3, **CENTROID)
    (X, y), cv = arrays_of(run), folds_of(run)
    theirs = SequentialFeatureSelector(NearestCentroid(), n_features_to_select=3, direction=search, cv=cv).fit(X, y)
    assert kept(run) == named(run, theirs.get_support(indices=True))
    expected = cross_val_score(NearestCentroid(), theirs.transform(X), y, cv=cv).mean()
    assert run.metrics["cv_accuracy"] == pytest.approx(expected)


def test_best_subset_matches_brute_force_for_a_regressor():
    data = replace(whole("diabetes"), chosen_features=whole("diabetes").features[1:5])
    run = run_of(data, SUBSET, search="best-subset", n_features_to_select=None, learner="linear-regression")
    (X, y), cv = arrays_of(run), folds_of(run)
    errors = {
        subset: -cross_val_score(
            LinearRegression(), X[:, subset], y, cv=cv, scoring="neg_root_mean_squared_error"
        ).mean()
        for size in range(1, 5)
        for subset in combinations(range(4), size)
    }
    assert kept(run) == named(run, min(errors, key=errors.get))
    assert run.metrics["cv_rmse"] == pytest.approx(min(errors.values()), rel=1e-4)


@pytest.mark.parametrize("name", ["wine", "breast-cancer"])
def test_embedded_elimination_is_rfe_inside_each_fold(name):
    run = run_of(name, SUBSET, search="backward", method="embedded", n_features_to_select=9, **CENTROID)
    X, y = arrays_of(run)

    def support(rows):
        return RFE(RidgeClassifier(), n_features_to_select=9).fit(scale(X[rows]), y[rows]).get_support(indices=True)

    def accuracy(trained, tested):
        chosen = X[:, support(trained)]
        return NearestCentroid().fit(chosen[trained], y[trained]).score(chosen[tested], y[tested])

    assert kept(run) == named(run, support(slice(None)))
    assert run.metrics["cv_accuracy"] == pytest.approx(np.mean([accuracy(*fold) for fold in folds_of(run)]))


def test_embedded_forward_is_orthogonal_matching_pursuit():
    run = run_of("breast-cancer", SUBSET, method="embedded", n_features_to_select=5, **CENTROID)
    X, y = arrays_of(run)
    assert kept(run) == named(run, np.flatnonzero(orthogonal_mp(scale(X), y - y.mean(), n_nonzero_coefs=5)))


@pytest.mark.parametrize("name", ["wine", "breast-cancer"])
def test_the_l1_path_is_the_lassos(name):
    run = run_of(name, SUBSET, search="l1-path", **CENTROID)
    (X, y), path = arrays_of(run), run[-2].story.charts[1]
    Y = 2 * np.eye(y.max() + 1)[y][:, int(y.max() == 1) :] - 1
    for alpha, weights in zip(path.x[::5], path.values[::5], strict=True):
        theirs = Lasso(alpha, tol=1e-10, max_iter=100_000).fit(scale(X), Y).coef_
        np.testing.assert_allclose(weights, np.linalg.norm(np.atleast_2d(theirs), axis=0), rtol=1e-3, atol=1e-6)
    assert 1 <= len(kept(run)) <= 2


@pytest.mark.parametrize("search", ["forward", "backward"])
def test_the_grid_has_each_rounds_subset_and_every_trials_score(search):
    run = run_of("iris", SUBSET, search=search, n_features_to_select=None, **CENTROID)
    [grid], decided = run[-1].story.charts[0].above, [step for step in run[:-1] if step.model]
    assert grid.included.sum(axis=0).tolist() == [step.metrics["columns"] for step in decided]
    assert {name for name, own in zip(grid.features, grid.included[:, grid.chosen], strict=True) if own} == kept(run)
    tried = [step.metrics["cv_accuracy"] for step in run if step.metrics and not step.model][search == "backward" :]
    assert sorted(grid.scores[np.isfinite(grid.scores)]) == sorted(tried)


def test_the_canvas_shows_the_feature_that_is_scored_and_never_a_slice_of_a_model():
    run = run_of("wine", FILTER, k=3, **CENTROID)
    X, ranking = arrays_of(run)[0], run[-1].story.charts[0]
    np.testing.assert_array_equal(run[5].story.plane.xy[:, 0], X[:, 4])
    assert set(ranking.features[: ranking.kept]) == kept(run) and (ranking.counts.sum(axis=(1, 2)) == len(X)).all()
    assert Framer(run).frame(len(run) - 1, Viewport()).background is None


def test_a_click_on_the_curve_goes_to_the_round_of_that_size():
    run = run_of("mixed-columns", SUBSET, n_features_to_select=3, **CENTROID)
    curve = run[-1].story.charts[0].curves[-1]
    assert [run[step].metrics for step in curve.steps] == [
        {"columns": size, "cv_accuracy": score} for size, score in zip([1, 2, 3], curve.y, strict=True)
    ]
    assert all(run[step].model is not None for step in curve.steps)


@pytest.mark.parametrize(
    ("name", "parameters", "reducer", "learner"),
    [
        ("pure-noise", {}, SelectKBest(f_classif, k=20), NearestCentroid()),
        ("wine", {"k": 3}, SelectKBest(f_classif, k=3), NearestCentroid()),
        (
            "pure-noise",
            {"method": "pca"},
            make_pipeline(StandardScaler(), PCA(5, svd_solver="full")),
            NearestCentroid(),
        ),
        ("diabetes", {"k": 4, "learner": "linear-regression"}, SelectKBest(f_regression, k=4), LinearRegression()),
    ],
)
def test_both_ways_of_the_leak_match_scikit_learn(name, parameters, reducer, learner):
    run = run_of(name, LEAKAGE, **parameters)
    X, y = arrays_of(run)
    measure, scoring = ("rmse", "neg_root_mean_squared_error") if name == "diabetes" else ("accuracy", "accuracy")
    outside = cross_val_score(learner, reducer.fit_transform(X, y), y, cv=folds_of(run), scoring=scoring)
    inside = cross_val_score(make_pipeline(reducer, learner), X, y, cv=folds_of(run), scoring=scoring)
    assert run.metrics[f"outside_{measure}"] == pytest.approx(abs(outside.mean()), rel=1e-4)
    assert run.metrics[f"inside_{measure}"] == pytest.approx(abs(inside.mean()), rel=1e-4)


def test_noise_scores_high_outside_and_at_chance_inside():
    runs = [run_of(generate(Recipe("pure-noise", seed=seed)), LEAKAGE) for seed in range(8)]
    assert min(run.metrics["outside_accuracy"] for run in runs) > 0.7
    assert np.mean([run.metrics["inside_accuracy"] for run in runs]) == pytest.approx(0.5, abs=0.05)


STAGES = Preparation(imputation="mean", scaling="z-score")


def predictions_after_spoiling(scene, rows):
    """What each step's model says of the original table: as it is, and with `rows` scrambled before the run."""
    rng, spoilt = np.random.default_rng(0), []
    for name in scene.data.features:
        values = scene.data.column(name).values.copy()
        values[rows] = rng.normal(50, 40, len(rows))
        spoilt.append(replace(scene.data.column(name), values=values))
    X = scene.data.matrix(scene.data.features)
    runs = (Run(each).advance() for each in (scene, replace(scene, data=scene.data.with_columns(*spoilt))))
    return [[step.model and step.model.predict(X).tolist() for step in run] for run in runs]


@pytest.mark.parametrize(
    ("experiment", "parameters"),
    [
        (FILTER, {}),
        (FILTER, {"score_func": "anova-f"}),
        (SUBSET, {}),
        (SUBSET, {"search": "backward", "method": "embedded"}),
        (SUBSET, {"search": "l1-path"}),
        (LEAKAGE, {"method": "pca"}),
    ],
)
def test_test_rows_change_no_model(experiment, parameters):
    scene = Scene(whole("wine"), experiment, parameters | CENTROID, STAGES, test_share=0.3)
    before, after = predictions_after_spoiling(scene, np.flatnonzero(scene.test_rows()))
    assert any(before) and before == after


@pytest.mark.parametrize("method", ["selection", "pca"])
def test_a_folds_test_rows_change_the_leaky_model_alone(method):
    scene = Scene(whole("pure-noise"), LEAKAGE, {"method": method}, STAGES)
    before, after = predictions_after_spoiling(scene, folds_of(Run(scene).advance())[0][1])
    outside, inside = 2, 3
    assert before[outside] != after[outside] and before[inside] == after[inside]


@pytest.mark.parametrize("learner", [name for name, each in registry().items() if can_be_member(each, Task.EVALUATE)])
def test_any_learner_can_be_on_trial(learner):
    regressor = registry()[learner].task is Task.REGRESS
    data = generate(Recipe("mixed-columns", 24)).with_roles(
        ["useful_a", "useful_b"], "copy_of_a" if regressor else None
    )
    run = Run(Scene(data, FILTER, {"learner": learner, "k": 1}, test_share=0.25)).advance()
    assert f"test_{'rmse' if regressor else 'accuracy'}" in run.metrics
    assert Framer(run, (0, 0)).frame(len(run) - 1, Viewport(width=200, height=150)).probe.text


@pytest.mark.parametrize("experiment", [FILTER, SUBSET, LEAKAGE])
@pytest.mark.parametrize(("name", "learner"), [("penguins", "nearest-centroid"), ("auto-mpg", "linear-regression")])
def test_on_two_columns_it_offers_all_that_the_learner_can_use(experiment, name, learner):
    scene = Scene(catalogue.load(name), experiment, {"learner": learner}, test_share=0.2)
    wider = Run(replace(scene, **Run(scene)[0].story.offer[1].changes)).advance()
    assert len(wider.training.data.features) > 3 and wider[0].story.offer is None
    assert pickle.dumps(Framer(wider).frame(len(wider) - 1, Viewport()))


@pytest.mark.parametrize("k", [1, 2, 3])
@pytest.mark.parametrize(("name", "learner"), [("breast-cancer", "knn n_neighbors=3"), ("diabetes", "knn-regression")])
def test_the_offer_trains_the_same_model_on_the_choice(name, learner, k):
    run = run_of(name, FILTER, 0.2, learner=learner, k=k)
    handed = Run(replace(run.scene, **run[-1].story.offer[1].changes)).advance()
    assert handed.scene.data.axes[0] in kept(run) and len(handed.training.data.features) == k
    assert handed.predictions == pytest.approx(run.predictions)


@pytest.mark.parametrize(
    ("name", "experiment", "parameters", "cause"),
    [
        ("play-tennis", FILTER, {"score_func": "anova-f"}, "no order"),
        ("play-tennis", SUBSET, {"search": "l1-path"}, "no order"),
        ("play-tennis", LEAKAGE, {"learner": "knn"}, "no order"),
        ("breast-cancer", SUBSET, {"search": "best-subset", "n_features_to_select": None}, "1,073,741,823 subsets"),
    ],
)
def test_a_refusal_offers_a_way_out(name, experiment, parameters, cause):
    scene = Scene(whole(name), experiment, parameters)
    with pytest.raises(InputError, match=cause) as refusal:
        Run(scene)
    assert Run(replace(scene, **refusal.value.offer.changes))[0].caption


@pytest.mark.parametrize("experiment", [SUBSET, LEAKAGE])
def test_a_class_smaller_than_the_folds_is_explained(experiment):
    assert "has only 3 rows" in run_of(generate(Recipe("imbalanced", 30)), experiment)[0].caption


def test_the_examples_show_what_they_say():
    def ran(name, case):
        return Run(example_scene(name, getattr(registry()[name], case))).advance()

    filtered, searched = ran(FILTER, "works"), ran(SUBSET, "works")
    assert filtered.metrics["test_accuracy"] > 0.85 < searched.metrics["test_accuracy"]
    assert kept(filtered) == {"hours studied", "attendance (%)"} == kept(searched) - {"hours slept"} != kept(searched)
    leaked = ran(LEAKAGE, "works").metrics
    assert leaked["outside_accuracy"] > 0.8 and leaked["inside_accuracy"] == pytest.approx(0.5, abs=0.05)
    assert kept(ran(FILTER, "fails")) == {"useful_a", "copy_of_a"}
    assert not kept(ran(SUBSET, "fails")) & {"xor_a", "xor_b"}
    assert (ran(LEAKAGE, "works").outcome, ran(LEAKAGE, "fails").outcome) == ("leaked", "no clear leak")


def test_a_filters_bars_have_the_scale_of_the_best_score_from_the_start():
    run = Run(example_scene(FILTER, registry()[FILTER].works)).advance()
    assert run[1].story.charts[0].highest == run[-1].story.charts[0].scores.max() > run[1].metrics["score"]
