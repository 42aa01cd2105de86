import csv
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.data.readers import ReadOptions, interpret, read_dataset, read_text
from playground.errors import InputError

CLEAN = "width,height,kind\n1.5,20,café\n-2.25,,thé\n3,1200.5,café\n"
SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": CLEAN.encode("cp1252"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "quoted decimal commas": 'width,height,kind\n"1,5",20,café\n"-2,25",,thé\n3,"1200,5",café\n'.encode(),
    "thousands": CLEAN.replace("1200.5", '"1,200.5"').encode(),
    "dash for minus": CLEAN.replace("-", "–").encode(),
    "brackets for minus": CLEAN.replace("-2.25", "(2.25)").encode(),
    "orange's csv": CLEAN.replace("kind\n", "kind\ncontinuous,continuous,café thé\n,,class\n").encode(),
    "title": f"Cups measured in May\n\n{CLEAN}".encode(),
    "padded title": f"Cups,,\n,,\n{CLEAN},,\n".encode(),
    "empty rows": CLEAN.replace("\n", "\n\n").encode(),
    "trailing separator": CLEAN.replace("\n", ",\n").encode(),
    "stray spaces": CLEAN.replace(",", " , ").encode(),
    "question mark": CLEAN.replace(",,", ",?,").encode(),
    "write.csv": '"","width","height","kind"\n"1",1.5,20,"café"\n"2",-2.25,NA,"thé"\n"3",3,1200.5,"café"\n'.encode(),
    "write.table": '"width" "height" "kind"\n"1" 1.5 20 "café"\n"2" -2.25 NA "thé"\n"3" 3 1200.5 "café"\n'.encode(),
    "runs of blanks": "  width   height \t kind\n  1.5  20\t\tcafé\n -2.25  ?  thé\n  3 1200.5    café\n".encode(),
}
HEAD = "@relation cups\n@attribute width real\n@attribute height numeric\n@attribute kind {café, thé}\n@data\n"
DECLARED = {
    "dense.arff": f"% a comment\n{HEAD}1.5,20,café\n-2.25,?,thé\n3,1200.5,café\n",
    "sparse.arff": HEAD + "{0 1.5, 1 20}\n{0 -2.25, 1 ?, 2 thé}\n{0 3, 1 1200.5}\n",
    "orange.tab": "width\theight\tkind\nc\tcontinuous\td\n\t\tclass\n1.5\t20\tcafé\n-2.25\t?\tthé\n3\t1200.5\tcafé\n",
}


def check_is_the_clean_table(data):
    assert data.names == ["width", "height", "kind"] and data.target == "kind"
    np.testing.assert_array_equal(data.matrix(data.axes), [[1.5, 20], [-2.25, np.nan], [3, 1200.5]])
    assert [data.classes[label] for label in data.labels] == ["café", "thé", "café"]


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, content):
    check_is_the_clean_table(read(content).data)


@pytest.mark.parametrize("name", DECLARED)
def test_weka_and_orange(read, name):
    check_is_the_clean_table(read(DECLARED[name], name).data)


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_workbooks(tmp_path, suffix):
    path = tmp_path / f"book{suffix}"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Notes": ["See the next sheet"]}).to_excel(book, sheet_name="Cover", index=False)
        pd.read_csv(io.StringIO(CLEAN)).to_excel(book, sheet_name="Cups", index=False, startrow=2, startcol=1)
        pd.DataFrame({"day": pd.to_datetime(["2024-02-01", "2024-03-01"]), "n": [1, 2]}).to_excel(
            book, sheet_name="Days"
        )
    check_is_the_clean_table(read_dataset(path).data)
    day = read_dataset(path, ReadOptions(sheet="Days")).data.column("day")
    assert (day.kind, day.values[1] - day.values[0]) == ("date", 29)
    with pytest.raises(InputError, match="Cover, Cups, Days"):
        read_dataset(path, ReadOptions(sheet="Nope"))


@pytest.mark.parametrize("label", ["承尺潮隘", "Lolu 👨‍🔧 ✅", "Müller", "Ελλάδα"])
def test_a_few_unusual_letters_in_utf_8_stay_as_they_are(read, label):
    assert label in read("x,kind\n" + "1,plain\n" * 20 + f"2,{label}\n").data.classes


def test_one_column_with_decimal_commas_is_asked_about(read):
    with pytest.raises(InputError, match="one number or two"):
        read("mark\n0,5\n1,5\n3\n")
    assert read("mark\n0,5\n1,5\n3\n", decimal=",").data.column("mark").values.tolist() == [0.5, 1.5, 3]


def test_names_with_spaces_between_wide_gaps(read):
    data = read("sepal length  sepal width  kind\n5.1  3.5  iris a\n4.9  3.0  iris b\n4.7  3.2  iris a\n").data
    assert data.names == ["sepal length", "sepal width", "kind"] and data.classes == ("iris a", "iris b")


def test_a_spreadsheets_numbered_headings_errors_summary_and_ids(read):
    rows = "".join(f"{row},0.{row},{'#DIV/0!' if row < 4 else 1.5},,{'ab'[row % 2]}\n" for row in range(1, 9))
    imported = read(f"Id,400,450,sum,label\n{rows}Average,0.45,1.5,,\n")
    data = imported.data
    assert (data.names, len(data), data.axes) == (["Id", "400", "450", "label"], 8, ("400", "450"))
    assert data.column("450").missing == 3 and "'sum'" in imported.notes[0] and "line 10" in imported.notes[1]
    assert read("400,450,label\n0.1,0.2,a\n0.3,0.4,b\n0.5,0.6,a\n").data.names == ["400", "450", "label"]


def test_a_file_without_a_header_names_its_columns(read):
    data = read(CLEAN.partition("\n")[2]).data
    assert (data.names, len(data)) == (["x1", "x2", "x3"], 3)


def test_ambiguity_is_never_guessed_silently(read):
    with pytest.raises(InputError, match=r"'1,234' in 'a', line 2.*--decimal"):
        read("a\tb\n1,234\t1\n5,678\t2\n")
    assert read("a\tb\n1,234\t1\n5,678\t2\n", decimal=",").data.column("a").values[0] == 1.234
    dates = "day,n\n01/02/2024,1\n03/04/2024,2\n"
    assert "day or the month first" in read(dates).notes[0]
    for text, options in ((dates, {"day_first": True}), (dates + "13/04/2024,3\n", {})):
        day = read(text, **options).data.column("day")
        assert day.text(day.values[0]) == "2024-02-01"


def test_a_label_with_a_full_stop_is_pointed_out_but_a_grade_with_a_sign_is_not(read):
    imported = read("x,y,class\n1,2,apple.\n2,1,apple\n3,5,A+\n4,4,A\n")
    (note,) = (note for note in imported.notes if "count apart" in note)
    assert note.endswith("'apple' and 'apple.'.") and "A+" not in note


def test_a_stray_word_and_look_alike_labels_are_pointed_out(read):
    imported = read("x,kind\n1,Red\nten,red\n3,dark red\n4,darkred\n")
    assert imported.data.column("x").kind == "numeric" and "'ten' in row 2 (line 3)" in imported.notes[0]
    assert "'Red' and 'red'" in imported.notes[1] and "'dark red' and 'darkred'" in imported.notes[1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows"),
        ('a,b\n1,"2\n3,4\n', "line 2"),
        ("a,b\n1,2\n3,4\n5,6,7\n8,9\n", "Line 4"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a table"),
        ("a,b\n1,1e99\n2,3\n", "at most"),
        ("a,b\n" + "1,2\n" * 100_001, "100,000 rows"),
        (",".join("1" * 1001) + "\n", "1,000"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_refusal_names_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_the_size_and_class_limits(read, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(50_000_001)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("sheet.xml", bytes(50_000_001))
    for name in ("huge.csv", "packed.xlsx"):
        with pytest.raises(InputError, match="limit is 50 MB"):
            read_dataset(tmp_path / name)
    data = read("x,kind\n" + "".join(f"{row},k{row % 31}\n" for row in range(93))).data
    with pytest.raises(InputError, match="31 classes; the limit is 30"):
        data.with_roles(target="kind")


numbers = st.floats(-1e9, 1e9).filter(lambda value: value % 1)
words = st.text("abé ,;\"'=|", min_size=1, max_size=6).map(lambda text: f"w{text}".strip())


@given(st.lists(st.tuples(numbers, numbers, words), min_size=2, max_size=12), st.sampled_from(",;\t"), st.booleans())
def test_any_written_table_reads_back(rows, separator, decimal_comma):
    text = io.StringIO()
    cells = [[repr(value).replace(".", "," if decimal_comma else ".") for value in row[:2]] + [row[2]] for row in rows]
    csv.writer(text, delimiter=separator).writerows([("a", "b", "name"), *cells])
    data = interpret(read_text(text.getvalue(), "t.csv", ReadOptions(decimal="," if decimal_comma else None))).data
    name = data.column("name")
    assert list(zip(*data.matrix("ab").T.tolist(), map(name.text, name.values), strict=True)) == rows


@given(st.text('01.,;\t" \n-e?a@{}%/', max_size=80), st.sampled_from(["t.csv", "t.tab", "t.arff"]), st.booleans())
def test_any_text_gives_a_table_or_a_message(text, name, headed):
    try:
        data = interpret(read_text(HEAD * headed + text, name)).data
    except InputError as refusal:
        assert name in str(refusal) or "at most" in str(refusal)
    else:
        assert len(data) and all(len(column.values) == len(data) for column in data.columns)


def test_a_unit_in_every_cell_is_dropped_with_a_note_but_a_few_labels_stay_labels():
    rows = [f"{mass} kg;{4 + 2 * (row % 2)} cyl" for row, mass in enumerate(["1,5", "2", "-3,25", "4", "5"])]
    imported = interpret(read_text("\n".join(["mass;engine", *rows, "?;4 cyl"]), "cars.csv", ReadOptions()))
    mass, engine = imported.data.columns
    np.testing.assert_array_equal(mass.values, [1.5, 2, -3.25, 4, 5, np.nan])
    assert engine.levels == ("4 cyl", "6 cyl") and "'mass' is read as numbers, without the unit 'kg'." in imported.notes


def test_a_bad_arff_row_with_a_percent_sign_is_named():
    with pytest.raises(InputError, match=r"Line 6 of cups\.arff is not valid ARFF: '5%n' is not among the values"):
        read_text(HEAD + "1,2,'5%n'\n", "cups.arff")
