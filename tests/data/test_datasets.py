import numpy as np
import pytest
from sklearn import datasets

from playground.data import catalogue, edits
from playground.data.dataset import Recipe
from playground.data.splits import held_out
from playground.data.synthetic.generators import GENERATORS, generate


@pytest.mark.parametrize("name", GENERATORS)
def test_a_generator_follows_its_size_and_seed(name):
    def cells(size, seed):
        data = generate(Recipe(name, size, 0.5, seed))
        return data.matrix(data.names)

    assert [len(cells(size, 0)) for size in (1, 2, 77)] == [1, 2, 77] and np.isfinite(cells(77, 0)).all()
    assert np.array_equal(cells(77, 1), cells(77, 1)) and not np.array_equal(cells(77, 1), cells(77, 2))


@pytest.mark.parametrize("name", catalogue.catalogue())
def test_real_data_has_its_credit_and_licence(name):
    data = catalogue.load(name)
    assert len(data) >= 6 and data.target and "Licence: " in data.credit


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("iris", datasets.load_iris),
        ("wine", datasets.load_wine),
        ("breast-cancer", datasets.load_breast_cancer),
        ("digits", datasets.load_digits),
        ("diabetes", lambda: datasets.load_diabetes(scaled=False)),
    ],
)
def test_the_classic_tables_are_scikit_learns(name, source):
    data = catalogue.load(name)
    np.testing.assert_allclose(data.matrix(data.trainable), source().data)


def test_the_split_is_stratified_and_an_edit_hardly_changes_it():
    data = catalogue.load("imbalanced")
    test = held_out(data, 0.3, 0, data.labels)
    assert np.bincount(data.labels[test]).tolist() == [27, 3]
    grown = edits.add_points(data, np.zeros((1, 2)), 0)
    assert (held_out(grown, 0.3, 0, grown.labels)[:-1] != test).sum() <= 1
