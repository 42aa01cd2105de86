"""Plain text opens as sentences, and a table that happens to end in .txt stays a table."""

import pytest

from playground.bundled import DATASETS
from playground.data.readers import ReadOptions, interpret, read_text

WRAPPED = """A walk

The rain had stopped by noon, and the path, which ran
beside the river, was nearly dry. Was it too late to go? "Not
at all," said the guide, i.e. the one who had the map.

We left at 2.30 and walked on.
"""


def sentences(text, **options):
    (column,) = interpret(read_text(text, "words.txt", ReadOptions(**options))).data.columns
    assert column.kind == "text"
    return [column.text(value) for value in column.values]


def test_wrapped_prose_is_cut_at_the_ends_of_sentences():
    assert sentences(WRAPPED) == [
        "A walk",
        "The rain had stopped by noon, and the path, which ran beside the river, was nearly dry.",
        "Was it too late to go?",
        '"Not at all," said the guide, i.e. the one who had the map.',
        "We left at 2.30 and walked on.",
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["the cat sleeps", "the old dog sleeps by the door until the sun goes down", "a bird sings, then flies off"],
        ["The cat eats fish.", "The dog eats meat.", "The cat eats fish.", "The hen eats corn."],
        ['She said "wait for me', "and then we all went home", "it was late by then"],
    ],
)
def test_each_line_may_be_a_sentence(lines):
    assert sentences("\n".join(lines)) == lines


def test_a_single_paragraph_is_prose():
    assert sentences("It rained all day, so we stayed in. Then the sun came out.") == [
        "It rained all day, so we stayed in.",
        "Then the sun came out.",
    ]


def test_a_lone_word_on_top_is_a_header_unless_the_user_says_not():
    text = "text\nthe cat sleeps all day\nthe dog barks\nthe bird sings in the tree\n"
    assert (len(sentences(text)), len(sentences(text, header=False))) == (3, 4)


@pytest.mark.parametrize(
    "text",
    [
        "outlook temp wind play\nsunny hot weak no\nrain mild strong no\nrain cool weak yes\n",
        "ham\tSee you at the station at six.\nspam\tYou have won a big prize!\nham\tI am on my way home now.\n",
        'kind,text\nham,"See you soon, at the gate."\nspam,You have won a big prize today!\nham,I am on my way.\n',
        "kind, text\nham, See you at the gate at six.\nspam, You have won a big prize today!\nham, I am on my way.\n",
        "Heights of the plants in the second bed.\nx y z\n1 2 3\n4 5 6\n7 8 9\n",
        "town\nNorth End\nOld Harbour\nHill\n",
        *(path.read_text(encoding="utf-8") for path in map(DATASETS.joinpath, ("titanic.csv", "play-tennis.csv"))),
    ],
    ids=range(8),
)
def test_a_table_reads_the_same_under_either_name(text):
    as_text, as_table = read_text(text, "t.txt"), read_text(text, "t.csv")
    assert (as_text.names, as_text.columns, as_text.declared) == (as_table.names, as_table.columns, {})
