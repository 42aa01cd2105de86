"""What the divisive entry cuts and shows."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster
from sklearn.metrics import adjusted_rand_score

from playground.algorithms.clustering.divisive import divided
from playground.textbook.clustering.divisive import Split, as_merges
from tests.support import arrays, run_on


@pytest.mark.parametrize("method", ["splinter", "2-means"])
def test_a_cut_agrees_with_scipy(method):
    merges = list(as_merges([event for event in divided(arrays("wine")[0], method, 0) if isinstance(event, Split)]))
    sizes = [1] * (len(merges) + 1)
    for merge in merges:
        sizes.append(sizes[merge.left] + sizes[merge.right])
    linkage = np.column_stack([[(each.left, each.right, each.height) for each in merges], sizes[len(merges) + 1 :]])
    assert (np.diff(linkage[:, 2]) >= 0).all()
    height = linkage[-7:-5, 2].mean()
    for settings, theirs in (
        ({"n_clusters": 4}, fcluster(linkage, 4, "maxclust")),
        ({"distance_threshold": height}, fcluster(linkage, height, "distance")),
    ):
        assert adjusted_rand_score(run_on("wine", "divisive", split=method, **settings).predictions, theirs) == 1


def test_a_splinter_has_the_colour_that_its_cluster_will_have():
    run = run_on("iris", "divisive")
    for index in run.stops[1][1:6]:
        np.testing.assert_array_equal(run[index - 1].story.groups, run[index].story.groups)


def test_the_examples_show_what_they_say():
    assert run_on("blobs", "divisive").metrics["v_measure"] == 1
    assert run_on("stretched", "divisive").metrics["v_measure"] < 0.3
