import numpy as np
import pytest
import scipy

from playground.textbook.clustering.fuzzy_c_means import (
    Converged,
    Moved,
    Shared,
    fuzzy_c_means,
    memberships,
    objective,
    random_centres,
)
from tests.support import arrays


def test_memberships_by_hand():
    centres, points = np.array([[0.0], [3.0]]), np.array([[1.0], [0.0], [1.5]])
    np.testing.assert_allclose(memberships(points, centres, 2), [[0.8, 0.2], [1, 0], [0.5, 0.5]], atol=1e-12)
    np.testing.assert_allclose(memberships(points[:1], centres, 3), [[2 / 3, 1 / 3]])


@pytest.mark.parametrize(("name", "m"), [("penguins", 2), ("wine", 1.5), ("auto-mpg", 3)])
def test_it_descends_to_the_minimum_that_an_optimiser_finds(name, m):
    X, _ = arrays(name)
    *events, end = fuzzy_c_means(X, random_centres(X, 3, np.random.default_rng(0)), m, tol=1e-7)
    ours = events[-1].centres
    assert [type(event) for event in (*events[:3], end)] == [Shared, Moved, Shared, Converged]

    def log_objective(scaled):  # with the best memberships put in, which leaves only the centres
        squared = scipy.spatial.distance.cdist(X, scaled.reshape(3, -1) * X.std(axis=0), "sqeuclidean")
        return np.log(((squared ** (1 / (1 - m))).sum(axis=1) ** (1 - m)).sum())

    found = scipy.optimize.minimize(log_objective, (1.02 * ours / X.std(axis=0)).ravel(), jac="3-point", tol=1e-11)
    np.testing.assert_allclose(ours, found.x.reshape(3, -1) * X.std(axis=0), rtol=1e-3)
    values = np.array(
        [objective(X, moved.centres, shared.u, m) for shared, moved in zip(events[::2], events[1::2], strict=True)]
    )
    assert values[-1] == pytest.approx(np.exp(found.fun)) and (np.diff(values) <= 1e-9 * values[1:]).all()
