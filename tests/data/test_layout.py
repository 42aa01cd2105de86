"""Headers, comments, totals, merged cells and sheets."""

import io

import openpyxl
import pandas as pd
import pytest
import xlwt

from playground.data.readers.table import options_in_doubt

HEAD, EAST, WEST = "region,shop,units,takings\n", "East,a,3,10.5\nEast,b,4,20.25\n", "West,c,5,7\nWest,d,9,12\n"
SALES = HEAD + EAST + WEST


def cells_of(data):
    return [[column.text(column.values[row]) for column in data.columns] for row in range(len(data))]


@pytest.mark.parametrize(
    "text",
    [
        f"{SALES}Total,,21,49.75\n",
        f"{SALES}\n,Grand total:,21,49.75\nSource: the shops\n",
        f"{SALES}TOTAL,,99,99\n",
        f"{SALES},,21,49.75\n",
        f"{SALES}All,,21,49.75\nMean,,5.25,12.44\nMax,,9,20.25\n",
        f"{HEAD}Total,,21,49.75\n{EAST}{WEST}",
        f"{HEAD}{EAST}East Total,,7,30.75\n{WEST}West Total,,14,19\nGrand Total,,21,49.75\n",
        f"{HEAD}{EAST}East,Subtotal,7,30.75\n{WEST}West,Subtotal,14,19\n",
    ],
)
def test_totals_are_left_out_wherever_they_stand(read, text):
    imported = read(text)
    assert cells_of(imported.data) == cells_of(read(SALES).data) and "keep_totals" in options_in_doubt(imported.notes)
    assert len(read(text, keep_totals=True).data) > 4


@pytest.mark.parametrize(
    "text",
    [
        "film,year,minutes\nAlien,1990,117\nTotal Recall,1990,113\nUp,1990,96\nHeat,1990,170\n",
        "firm,staff,profit\nBP,70,3\nEni,30,9\nShell,80,5\nTotal,75,4\n",
        "rating,a,b\ngood,1,2\naverage,5,1\npoor,3,4\naverage,3,4\n",
        "name,mark,age\nAnn,6,20\nBo,4,21\nCy,5,22\nMax,6,\n",
        "a,b\n1,1\n2,2\n3,3\n6,6\n",
    ],
)
def test_a_row_that_is_only_named_like_a_total_stays(read, text):
    assert len(read(text).data) == 4


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("tag,x,y\na,1,2\n# 1 seller,2,3\nb,3,1\n#2,4,5\n", "tag x y", 4),
        ("colour,x\n#ff0000,1\n#00ff00,2\n#0000ff,3\n", "colour x", 3),
        ("#ff0000,1\n#00ff00,2\nnone,3\n", "x1 x2", 3),
        ("#,name,x\n1,a,2\n2,b,3\n", "# name x", 2),
        ('text,x\n"one\n# two",1\nthree,2\n', "text x", 2),
        ("#Made by hand, twice\n#and checked\n\nx,y\n1,2\n# so far, so good\n3,4\n#5,6\n", "x y", 2),
        ("# made by numpy\n# x y z\n1 2 3\n4 5 6\n", "x y z", 2),
        ("# by us, in May\nname,town\na,p\nb,p\nc,p\n", "name town", 3),
        ("#x\ty\n1\t2\n3\t4\n", "x y", 2),
        ('# a 12" pipe\nx;y\n1;2\n3;4\n', "x y", 2),
    ],
)
def test_a_hash_starts_a_row_or_a_comment(read, text, names, rows):
    data = read(text).data
    assert (data.names, len(data)) == (names.split(), rows)


def test_comments_among_rows_are_named_and_can_be_chosen(read):
    assert "Skipped as comments: line 3." in read("x,y\n1,2\n#3,4\n5,6\n").notes[0]
    assert len(read("x,y\n1,2\n#3,4\n5,6\n", comments=False).data) == 3
    assert len(read("tag,y\na,2\n# b,4\nc,6\n", comments=True).data) == 2
    assert read("# of rooms,price\n1,2\n3,4\n").data.names == ["# of rooms", "price"]


def test_cells_that_spill_over_do_not_cost_the_header(read):
    rows = (f"{'junk' if row % 2 else 'keep'},note {row} today,{'spill' * (row % 9 == 3)}\n" for row in range(30))
    data = read("v1,v2,\n" + "".join(rows)).data
    assert (data.names[:2], len(data), data.target) == (["v1", "v2"], 30, "v1")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('"","x"\n"1",2.5\n"2",3.5\n"3",1\n', ["x"]),
        ('"","soil","use"\n"1","wet","hay"\n"2","dry","hay"\n"3","wet","use"\n', ["soil", "use"]),
        ("a,b,,\n1,2,3,4\n5,6,7,8\n2,2,4,4\n", ["a", "b", "x3", "x4"]),
        ("land,1990,2000,2010\nA,1.5,2,3\nB,2.5,3,4\nC,1,1,1\n", ["land", "1990", "2000", "2010"]),
        ("a,b\n1,2\n3,4\na,b\n5,6\n", ["a", "b"]),
        ("n,Sepal,,Petal,\n,l,w,l,w\n" + "1,2,3,4,5\n" * 3, ["n", "Sepal l", "Sepal w", "Petal l", "Petal w"]),
        (
            ",2023,,2024,\nshop,in,out,in,out\n" + "a,2,3,4,5\n" * 3,
            ["shop", "2023 in", "2023 out", "2024 in", "2024 out"],
        ),
        ("name,l,n\n-,cm,-\n" + "a,2,3\n" * 3, ["name", "l", "n"]),
        ("name,l,w\n,cm,cm\n" + "a,2,3\n" * 3, ["name", "l", "w"]),
    ],
)
def test_headers(read, text, names):
    data = read(text).data
    assert (data.names, len(data)) == (names, 3)


GRID = [
    ["Flowers by bed"],
    ["bed", "Sepal", None, "Petal", None, "kind"],
    [None, "length", "width", "length", "width"],
    ["north", 1.5, 2, 3, 4, "p"],
    [None, 2.5, 3, 4, 5, "q"],
    ["south", 3.125, 4, 5, 6, "p"],
    [None, 4.5, 5, 6, 7, "q"],
]
MERGES = [(0, 0, 0, 5), (1, 2, 0, 0), (1, 1, 1, 2), (1, 1, 3, 4), (1, 2, 5, 5), (3, 4, 0, 0), (5, 6, 0, 0)]


def new_workbook(file):
    book = openpyxl.Workbook()
    book.active.title, book.active.sheet_state = "Lookup", "hidden"
    for cells in [("k", "v"), ("a", 1), ("b", 2)]:
        book.active.append(cells)
    sheet = book.create_sheet("Data")
    for cells in GRID:
        sheet.append(cells)
    for top, bottom, left, right in MERGES:
        sheet.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    book.save(file)


def old_workbook(file):
    book = xlwt.Workbook()
    hidden, sheet = book.add_sheet("Lookup"), book.add_sheet("Data", cell_overwrite_ok=True)
    hidden.visibility = 1
    for target, grid in ((hidden, [("k", "v"), ("a", 1), ("b", 2)]), (sheet, GRID)):
        for row, cells in enumerate(grid):
            for column, cell in enumerate(cells):
                target.write(row, column, cell)
    for top, bottom, left, right in MERGES:
        sheet.write_merge(top, bottom, left, right, GRID[top][left])
    book.save(file)


@pytest.mark.parametrize(("write", "name"), [(new_workbook, "t.xlsx"), (old_workbook, "t.xls")])
def test_merged_cells_and_hidden_sheets(read, write, name):
    write(file := io.BytesIO())
    imported = read(file.getvalue(), name)
    assert imported.data.names == ["bed", "Sepal length", "Sepal width", "Petal length", "Petal width", "kind"]
    beds = [["north", "1.5"], ["north", "2.5"], ["south", "3.125"], ["south", "4.5"]]
    assert [cells[:2] for cells in cells_of(imported.data)] == beds and "Lookup (hidden)" in imported.notes[0]
    assert read(file.getvalue(), name, sheet="Lookup").data.names == ["k", "v"]


@pytest.mark.parametrize(("engine", "name"), [("odf", "t.ods"), ("openpyxl", "t.xlsx")])
def test_the_merged_labels_that_pandas_writes(read, engine, name):
    frame = pd.read_csv(io.StringIO(SALES))
    frame.set_index(["region", "shop"]).to_excel(file := io.BytesIO(), engine=engine)
    assert cells_of(read(file.getvalue(), name).data) == cells_of(read(SALES).data)


def test_a_stored_number_keeps_its_point_beside_text_with_decimal_commas(read):
    pd.DataFrame({"a": [1.125, 2.375, 3.625], "b": ["1,5", "2,5", "3,5"]}).to_excel(file := io.BytesIO(), index=False)
    assert read(file.getvalue(), "t.xlsx").data.matrix("ab").tolist() == [[1.125, 1.5], [2.375, 2.5], [3.625, 3.5]]
