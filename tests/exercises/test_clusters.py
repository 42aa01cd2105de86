"""The topics on clustering, outliers, PCA and scaling, against scikit-learn and scipy."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist, pdist
from scipy.stats import norm, zscore
from sklearn.cluster import DBSCAN
from sklearn.decomposition import PCA
from sklearn.neighbors import LocalOutlierFactor
from sklearn.preprocessing import minmax_scale

from playground.core.working import working_of
from playground.engine.timeline.run import Run
from playground.exercises.exercise import Numbers
from playground.exercises.topics import generate, topics
from playground.printing.exact import exact
from playground.wording import num
from tests.exercises.oracles import assert_answers


def named(rows):
    return ["ABCDEFGH"[row] for row in sorted(np.flatnonzero(rows) if rows.dtype == bool else rows)]


def kmeans(X, given, text):
    distances = cdist(X, given["centroids"])
    clusters = distances.argmin(axis=1)
    means = [X[clusters == each].mean(axis=0) for each in range(2)]
    return {"distances": distances[0], "cluster": named(clusters == 0), "centroids": means}


def agglomerative(X, given, text):
    merges = linkage(pdist(X, "cityblock"), given["linkage"])
    backwards = linkage(pdist(X[::-1], "cityblock"), given["linkage"])
    assert backwards[:, 2] == pytest.approx(merges[:, 2]) and len(set(merges[:, 2])) == 4  # no tie decides
    halves = fcluster(merges, 2, "maxclust")
    return {
        "distances": cdist(X[:1], X[1:], "cityblock")[0],
        "first": named(merges[0, :2].astype(int)),
        "heights": merges[1:, 2],
        "cluster": named(halves == halves[0]),
    }


def dbscan(X, given, text):
    model = DBSCAN(**given).fit(X)
    core = np.isin(range(len(X)), model.core_sample_indices_)
    from_a = np.linalg.norm(X - X[0], 1 if given["metric"] == "manhattan" else 2, axis=1)
    return {
        "neighbours": (from_a <= given["eps"]).sum(),
        "core": named(core),
        "border": named(~core & (model.labels_ >= 0)),
        "clusters": model.labels_.max() + 1,
    }


def gmm(X, given, text):
    joint = given["weights_init"] * norm.pdf(X, np.ravel(given["means_init"]), np.ravel(given["variances_init"]) ** 0.5)
    r = joint / joint.sum(axis=1, keepdims=True)
    return {"responsibilities": r[:, 0], "weights": r.mean(axis=0), "means": X[:, 0] @ r / r.sum(axis=0)}


def lof(X, given, text):
    point, model = "ABCDE".index(text.partition(",")[0][-1]), LocalOutlierFactor(2, metric="manhattan").fit(X)
    distances, rows = model.kneighbors()
    return {
        "neighbours": named(rows[point]),
        "k-distances": distances[:, -1],
        "lrd": 1 / np.maximum(distances[point], distances[rows[point], -1]).mean(),
        "lof": -model.negative_outlier_factor_[point],
    }


def pca(X, given, text):
    model = PCA(svd_solver="full").fit(X)
    scores = model.transform(X)
    return {
        "covariance": np.cov(X.T)[np.triu_indices(2)],
        "eigenvalues": model.explained_variance_,
        "component": model.components_[0],
        "score": scores[np.abs(scores[:, 1]).argmax(), 0],
    }


def scaling(X, given, text):
    if given["method"] == "min-max":
        return {"range": np.ptp(X), "scaled": minmax_scale(X[:, 0])}
    return {"mean": X.mean(), "deviation": X.std(ddof=given["ddof"]), "scaled": zscore(X[:, 0], ddof=given["ddof"])}


ORACLES = {oracle.__name__: oracle for oracle in (kmeans, agglomerative, dbscan, gmm, lof, pca, scaling)}


@pytest.mark.parametrize("name", ORACLES)
def test_the_answers_are_the_oracles(name):
    for seed in range(50):
        exercise = generate(topics()[name], seed)
        data = exercise.scene.data
        expected = ORACLES[name](data.matrix(data.features), exercise.scene.parameters, exercise.text)
        assert [question.name for question in exercise.questions] == list(expected)
        assert_answers(exercise, expected, atol=1e-7)


@pytest.mark.parametrize("name", ORACLES)
def test_a_questions_step_shows_its_numbers(name):
    for seed in range(5):
        exercise = generate(topics()[name], seed)
        run = Run(exercise.scene).advance()
        for question in (each for each in exercise.questions if isinstance(each, Numbers)):
            story = run[question.step].story
            shown = story.caption + str([table.rows for table in working_of(story, run.training.data)])
            assert all(exact(each) in shown or num(each) in shown for each in np.ravel(question.answer)), question.name
