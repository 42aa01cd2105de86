import pytest

from playground.algorithms import registry
from playground.algorithms.listing import Listed
from playground.core.parameters import specs
from playground.engine.timeline.run import Run
from playground.reference.glossary import mentions, terms
from playground.reference.search import find_entries, find_lessons
from playground.scenes.bookmarks import variant_bookmark

ENTRIES = {name: Listed.of(algorithm) for name, algorithm in registry().items()}
VARIANTS = {(each.algorithm, *each.parameters.items()) for term in terms() for each in term.see if each.parameters}


@pytest.mark.parametrize(
    ("query", "algorithm", "parameters"),
    [
        ("ridge", "linear-regression", {"penalty": "ridge"}),
        ("Lasso", "linear-regression", {"penalty": "lasso"}),
        ("backprop", "mlp", {}),
        ("dendrogram", "agglomerative", {}),
        ("k means", "kmeans", {}),
        ("KNN", "knn", {}),
        ("nearest neighbor", "knn", {}),
        ("svm", "svm", {}),
        ("rbf", "svm", {"kernel": "rbf"}),
        ("id3", "decision-tree", {}),
        ("EM", "gmm", {}),
        ("support vectors", "svm", {}),
        ("ward", "agglomerative", {"linkage": "ward"}),
    ],
)
def test_the_best_match(query, algorithm, parameters):
    best = find_entries(query, ENTRIES)[0]
    assert (best.entry.id, best.parameters) == (algorithm, parameters)


def test_a_family_finds_all_its_members():
    clusterers = {name for name, entry in ENTRIES.items() if entry.heading == "Cluster"}
    assert {hit.entry.id for hit in find_entries("cluster", ENTRIES)[: len(clusterers)]} == clusterers


@pytest.mark.parametrize("name", ENTRIES)
def test_an_entry_is_found_first_by_its_id_and_by_its_title(name):
    assert [find_entries(query, ENTRIES)[0].entry.id for query in (name, ENTRIES[name].title)] == [name, name]


@pytest.mark.parametrize("query", ["", "  ", "(", "qqq", "<b>"])
def test_nonsense_finds_no_error(query):
    assert bool(find_entries(query, ENTRIES) or find_lessons(query)) == (query == "<b>")  # which is read as "b"


def test_lessons_are_found_by_their_words_and_by_synonyms():
    assert "overfitting" in find_lessons("overfit")[:2]
    assert find_lessons("backprop")[0] == "backpropagation"
    assert "chaining" in find_lessons("single linkage")


def test_the_glossary_leads_to_every_entry_and_gives_no_name_twice():
    assert {variant.algorithm for term in terms() for variant in term.see} == set(ENTRIES)
    for term in terms():
        for name in term.names:
            assert [mention.term.name for mention in mentions(name)] == [term.name], name


@pytest.mark.parametrize("variant", sorted(VARIANTS), ids=str)
def test_a_terms_variant_runs_on_the_entrys_example(variant):
    algorithm, *settings = variant
    scene = variant_bookmark(algorithm, dict(settings)).scene
    assert all(specs(scene.settings())[name].applies(scene.settings()) for name, _ in settings)
    assert Run(scene)[0].caption


def test_mentions_take_the_longest_name_and_plurals_but_no_ordinary_word():
    text = "Two support vectors map the margin. Support, vector and MAP."
    found = [(text[each.start : each.end], each.term.name) for each in mentions(text)]
    assert found == [
        ("support vectors", "support vector"),
        ("margin", "margin"),
        ("Support", "support"),
        ("MAP", "maximum a posteriori"),
    ]
