"""Files with one basket a line, and the tables that must not be taken for them."""

import pytest

from playground.data.readers import ReadOptions, interpret, read_text
from playground.errors import InputError

BASKETS = [
    ["bread", "milk"],
    ["nappies", "bread", "ginger beer", "eggs"],
    ["milk", "nappies", "ginger beer", "cola"],
    ["bread", "milk", "nappies", "ginger beer"],
    ["eggs"],
    ["cola", "milk", "bread"],
]
RAGGED = "".join(",".join(basket) + "\n" for basket in BASKETS)
QUOTED = "".join(f'"{",".join(basket)}"\n' for basket in BASKETS)
SAVED = {
    "ragged": RAGGED,
    "quoted": QUOTED,
    "quoted, under a heading": f"Products\n{QUOTED}",
    "under a heading": f"Products\n{RAGGED}",
    "each item quoted": "".join(",".join(f'"{item}"' for item in basket) + "\n" for basket in BASKETS),
    "padded by a spreadsheet": "".join(",".join([*basket, "", "", ""][:4]) + "\n" for basket in BASKETS),
    "spaces and blank lines": RAGGED.replace(",", ", ").replace("\n", "\n\n"),
    "semicolons": RAGGED.replace(",", ";"),
    "tabs": RAGGED.replace(",", "\t"),
    "an item twice": RAGGED.replace("cola,milk,bread", "cola,milk,bread,milk"),
}


def read(text, **options):
    return interpret(read_text(text, "shop.csv", ReadOptions(**options)))


def baskets_in(data):
    return [{name for name in data.names if data.column(name).values[row]} for row in range(len(data))]


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_every_basket_and_item_is_read(text):
    imported = read(text)
    assert baskets_in(imported.data) == list(map(set, BASKETS))
    assert "6 baskets of 6 different items" in imported.notes[0]


def test_the_user_decides_whether_a_lone_first_word_is_a_heading():
    assert baskets_in(read(f"caviar\n{RAGGED}", header=False).data)[0] == {"caviar"}
    assert "'caviar', is taken as a heading" in read(f"caviar\n{RAGGED}").notes[1]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("first,second,third\nred,blue,green\nblue,red\ngreen,red,blue\nblue,green\n", ["first", "second", "third"]),
        ("sunny,hot,no\nrain,mild\nsunny,mild,yes\nrain,hot\nrain,hot,yes\n", ["x1", "x2", "x3"]),
        ("y,n,y\nn,y\ny,y,n\nn,n\nn,y,y\n", ["x1", "x2", "x3"]),
        ("1,2,3\n2,1\n3,1,2\n2,3\n3,2,1\n", ["x1", "x2", "x3"]),
        ('place\n"Paris, France"\n"Lyon, France"\n"Paris, Texas"\n"Lyon, France"\n', ["place"]),
    ],
    ids=["named columns", "short rows", "votes", "numbers", "commas in one column"],
)
def test_a_table_stays_a_table(text, names):
    assert read(text).data.names == names


@pytest.mark.parametrize("header", ["home,away\n", ""])
def test_a_table_of_words_with_one_line_too_long_is_still_refused(header):
    with pytest.raises(InputError, match="has 3 cells where the table has 2"):
        read(f"{header}red,blue\nblue,green\ngreen,red,blue\nblue,red\nred,green\n")


def test_too_many_items_are_refused_with_the_limit():
    with pytest.raises(InputError, match=r"1,007 different items. The limits are 1,000 items"):
        read(RAGGED * 50 + "".join(f"milk,item {number}\n" for number in range(1001)))
