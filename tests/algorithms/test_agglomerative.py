import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

import playground
from tests.support import arrays

LINKAGES = ["single", "complete", "average", "centroid", "ward"]


@pytest.mark.parametrize("method", LINKAGES)
def test_the_entry_reports_scipys_heights_and_clusters(method):
    X, _ = arrays("blobs")
    X = X + np.random.default_rng(0).normal(0, 1e-6, X.shape)  # equal distances may merge in either order
    oracle, run = linkage(X, method), playground.run("agglomerative", X, linkage=method, n_clusters=4)
    np.testing.assert_allclose([step.metrics["height"] for step in run[1:-1]], oracle[:, 2], rtol=1e-6)
    assert len(set(run.predictions)) == 4
    height = oracle[-6:-4, 2].mean()
    cut = playground.run("agglomerative", X, linkage=method, distance_threshold=height)
    assert adjusted_rand_score(cut.predictions, fcluster(oracle, height, "distance")) == 1


def test_centroid_linkage_explains_an_inversion():
    run = playground.run("agglomerative", [[0, 0], [2, 0], [1, 1.8]], linkage="centroid", n_clusters=1)
    assert [step.metrics["height"] for step in run[1:3]] == pytest.approx([2, 1.8]) and "inversion" in run[2].caption
