import numpy as np
import pytest
from scipy.cluster import hierarchy

from playground.textbook.clustering.agglomerative import agglomerative, average, centroid, complete, single, ward
from playground.textbook.clustering.dendrogram import cut_at, cut_into, peak_heights
from tests.support import arrays


@pytest.mark.parametrize("linkage", [single, complete, average, centroid, ward])
def test_the_merges_and_the_cuts_are_scipys(linkage):
    X, _ = arrays("wine", ["alcohol", "flavanoids", "hue"])
    X = X + np.random.default_rng(0).normal(0, 1e-6, X.shape)  # equal distances may merge in either order
    _, *merges = agglomerative(X, linkage)
    oracle, peaks = hierarchy.linkage(X, linkage.__name__), peak_heights(merges)
    assert [sorted(merge[:2]) for merge in merges] == oracle[:, :2].tolist()
    np.testing.assert_allclose([merge.height for merge in merges], oracle[:, 2], rtol=1e-6)
    np.testing.assert_allclose(peaks, hierarchy.maxdists(oracle), rtol=1e-6)
    kept, height = cut_into(peaks, 4)
    assert len(X) - kept.sum() == len(X) - cut_at(peaks, height).sum() == 4
    assert hierarchy.fcluster(oracle, height, "distance").max() == 4
