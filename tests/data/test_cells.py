"""Numbers, dates and missing values as people write them."""

import numpy as np
import pytest

from playground.cli import main
from playground.data.cells import number
from playground.data.readers.table import options_in_doubt
from playground.errors import InputError


def column_of(read, cells, separator=",", **options):
    rows = (f'"{cell}"{separator}{"ab"[row % 2]}' for row, cell in enumerate(cells))
    imported = read("\n".join([f"v{separator}label", *rows]), **options)
    return imported.data.column("v"), imported.notes


def texts(column):
    return [column.text(value) for value in column.values]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[("12,34,567.5", 1234567.5), ("₹1,00,000", 100000), ("1'234'567.5", 1234567.5), ("CHF 1’250.50", 1250.5)],
        *[("1 234 567,5", 1234567.5), ("1\u202f234,5", 1234.5), ("1\u2009234", 1234), ("1.234.567,5", 1234567.5)],
        *[("−2.5", -2.5), ("－2.5", -2.5), ("‐2.5", -2.5), ("2.5-", -2.5), ("1.234,50-", -1234.5), ("- 7", -7)],
        *[
            ("(12)", -12),
            ("３１．６", 31.6),
            ("($1,234.50)", -1234.5),
            ("(2.5%)", -2.5),
            ("-$4", -4),
            ("$-4", -4),
            ("1e−3", 0.001),
        ],
    ],
)
def test_groupings_and_minus_signs(read, cell, value):
    assert column_of(read, ["3", cell, "40", cell])[0].values.tolist() == [3, value, 40, value]


@pytest.mark.parametrize("cell", ["1,2,3", "12,34,56", "1-2", "--5", "(5", "12 34", "1.2.3"])
def test_what_is_no_number(cell):
    assert number(cell) is None and number(cell, ",") is None


def test_numbers_that_are_all_in_brackets_are_labels(read):
    assert column_of(read, ["(1)", "(2)", "(1)"])[0].levels == ("(1)", "(2)")


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_one_decimal_comma_does_not_make_thousands_of_the_rest(read, separator):
    cells = ["1.250", "2.375", "2,5", "3.125", "4.500"]
    assert column_of(read, cells, separator, decimal=",")[0].values.tolist() == [1250, 2375, 2.5, 3125, 4500]
    column, notes = column_of(read, cells, separator)
    assert options_in_doubt(notes) == {"decimal"}
    assert column.values.tolist() == [1.25, 2.375, 2.5, 3.125, 4.5] and "'2,5' in row 3 (line 4)" in notes[-1]


def test_each_column_may_have_its_own_decimal_mark(read):
    data = read("a;b\n1.5;2,5\n2.25;3,75\n").data
    assert data.matrix("ab").tolist() == [[1.5, 2.5], [2.25, 3.75]]
    assert read("a;b\n1.250;2,5\n2.375;3,75\n").data.column("a").values.tolist() == [1250, 2375]


@pytest.mark.parametrize("mark", ["-", "–", "—", "--", ".", "..", "n.a."])
def test_a_dash_among_numbers_is_missing(read, mark):
    column, notes = column_of(read, ["1", mark, mark, "4", mark])
    np.testing.assert_array_equal(column.values, [1, np.nan, np.nan, 4, np.nan])
    assert notes == (f"In 'v', {mark!r} is read as missing.",)


def test_a_dash_among_words_is_missing_unless_it_is_an_answer(read):
    assert column_of(read, ["red", "-", "blue", "red"])[0].levels == ("blue", "red")
    assert column_of(read, ["+", "-", "+", "-"])[0].levels == ("+", "-")


@pytest.mark.parametrize(
    ("cell", "date"),
    [
        *[(cell, "1949-02-01") for cell in ("1949-02", "1949/2", "02/1949", "Feb 1949", "February 1949", "1949M02")],
        *[(cell, "1949-02-01") for cell in ("Feb-49", "1949 Feb", "01FEB1949", "Tue, 1 Feb 1949", "Feb. 1st, 1949")],
        *[(cell, "1949-07-01") for cell in ("1949Q3", "1949-Q3", "Q3 1949", "3Q1949", "1949年7月")],
        ("1/13/2024 3:05 PM", "2024-01-13 15:05:00"),
        ("1/13/2024 12:05:09\u202fAM", "2024-01-13 00:05:09"),
        ("13.1.2024, 12 p.m.", "2024-01-13 12:00:00"),
        ("2024-01-13T15:05:09.250Z", "2024-01-13 15:05:09"),
    ],
)
def test_dates(read, cell, date):
    column, _ = column_of(read, [cell] * 3)
    assert (column.kind, texts(column)[0]) == ("date", date)


def test_seasons_and_ranges_are_no_dates(read):
    assert column_of(read, ["2008-09", "2009-10", "2010-11"])[0].kind == "nominal"
    assert column_of(read, ["10-19", "20-29", "1000-1999"])[0].kind == "nominal"


DOUBTS = {
    "century": (["25/12/55", "13/01/04"], ["1955-12-25", "2004-01-13"], 1900, ["1955-12-25", "1904-01-13"]),
    "percent_as_fraction": (["0.1", "1.1%", "0.3"], ["0.1", "0.011", "0.3"], False, ["0.1", "1.1", "0.3"]),
    "na_is_missing": (["EU", "NA", "AS"], ["EU", "NA", "AS"], True, ["EU", "", "AS"]),
}


@pytest.mark.parametrize("option", DOUBTS)
def test_a_doubt_is_named_and_an_option_settles_it(read, option):
    cells, guessed, answer, chosen = DOUBTS[option]
    column, notes = column_of(read, cells * 2)
    assert texts(column) == guessed * 2 and options_in_doubt(notes) == {option}
    column, notes = column_of(read, cells * 2, **{option: answer})
    assert texts(column) == chosen * 2 and not notes


def test_a_short_year_may_come_first(read):
    cells = ["24-01-15", "24-01-16", "24-01-17"]
    column, notes = column_of(read, cells)
    assert texts(column)[0] == "2024-01-15" and options_in_doubt(notes) == {"year_first"}
    assert texts(column_of(read, cells, day_first=True)[0])[0] == "2015-01-24"
    assert texts(column_of(read, ["24/01/15"] * 3, year_first=True)[0])[0] == "2024-01-15"


def test_na_may_be_a_region_among_names(read):
    assert read("x,region\n1,Europe\n2,NA\n3,Asia\n").data.column("region").levels == ("Asia", "Europe", "NA")


def test_one_column_with_spaces_between_its_thousands(read):
    assert read("people\n1 234\n12 345\n").data.column("people").values.tolist() == [1234, 12345]


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,5,2,5\n2,5,3,5\n4,5,1,5\n",
        "x,y\n1,5,2\n2,5,3\n4,5,1\n",
        "x,y,\n2,5,3.5,\n1.5,2.5,\n4.5,1.5,\n",
        "x,y,kind\n2,5,3.5,\n1.5,2.5,a\n4.5,1.5,\n",
    ],
)
def test_decimal_commas_without_quotes_are_refused(read, text):
    with pytest.raises(InputError, match=r"Line 2 .* decimal comma"):
        read(text)


def test_no_doubt_is_raised_where_there_is_none(read):
    assert texts(column_of(read, ["10", "12%", "30"])[0]) == ["10", "12", "30"]
    for cells, wanted in ((["5%", "12%"], ["5", "12"]), (["male", "NA", "female"], ["male", "", "female"])):
        column, notes = column_of(read, cells * 2)
        assert texts(column) == wanted * 2 and not notes


def test_na_is_missing_among_codes_if_the_numbers_have_it_too(read):
    assert read("x,state\n1,TX\nNA,NA\n3,CA\n").data.column("state").missing == 1


@pytest.mark.parametrize(
    "option", ["--century 1900", "--percent number", "--na missing", "--comments no", "--totals keep"]
)
def test_each_doubt_has_its_option_on_the_command_line(tmp_path, capsys, option):
    rows = [
        "born,share,region,n",
        "25/12/55,0.1,EU,1",
        "# later",
        "13/01/68,12%,NA,2",
        "14/02/69,0.3,AS,3",
        ",,Total,6",
    ]
    (tmp_path / "t.csv").write_text("\n".join(rows))
    flag = f"({option.split()[0]} "
    assert main(["describe", str(tmp_path / "t.csv")]) == 0
    assert flag in capsys.readouterr().err
    assert main(["describe", str(tmp_path / "t.csv"), *option.split()]) == 0
    assert flag not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", "重量,甜度,好果\n1,2,是\n3,4,否\n"),
        ("cp932", "身長,体重,性別\n1,2,男性\n3,4,女性\n"),
        ("cp949", "키,몸무게,성별\n1,2,남자\n3,4,여자\n"),
        ("cp1250", "výška,váha,třída\n1,2,žena\n3,4,muž\n"),
        ("cp1251", "рост,вес,пол\n1,2,муж\n3,4,жен\n"),
        ("cp1252", "Größe,âge,classe\n1,2,élevé\n3,4,été\n"),
    ],
)
def test_an_encoding_that_is_not_unicode_is_found_and_named(read, encoding, text):
    imported = read(text.encode(encoding))
    assert imported.data.names == text.split()[0].split(",") and options_in_doubt(imported.notes) == {"encoding"}
    assert not read(text).notes and not read(text.encode(encoding), encoding=encoding).notes


def test_an_encoding_can_be_chosen(read):
    assert read("a,b\n1,é\n".encode("cp1252"), encoding="cp1251").data.column("b").levels == ("й",)
    with pytest.raises(InputError, match="no text encoding called 'klingon'"):
        read("a,b\n1,2\n", encoding="klingon")
    with pytest.raises(InputError, match="is not utf-8 text"):
        read(b"a,b\n1,\xe9\n", encoding="utf-8")
