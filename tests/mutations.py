"""Seeded damage to scenes and tables, and what must come of it: a result, or a plain message."""

import copy
import io
import json
import zipfile
from dataclasses import replace
from functools import cache

import numpy as np
import openpyxl
import scipy.io
import scipy.sparse
import xlwt
from PySide6.QtGui import QImage, QPainter

from playground.algorithms import registry
from playground.data.readers import read_dataset
from playground.engine.frame import Viewport
from playground.engine.scene import first_scene
from playground.engine.timeline.run import Position
from playground.engine.worker.service import Service
from playground.errors import InputError
from playground.scenes import files
from playground.scenes.bookmarks import Bookmark, Comparison, Lesson, Pane, Slide
from playground.ui.canvas.picture import paint_plot
from playground.ui.paint.brush import Brush
from playground.ui.theme import THEMES
from tests.stock import stock_scene

NUMBERS = [0, -1, 1, 2, 0.5, 1e-320, 1e-30, 1e15, 1e39, 1e308, -1e308, 2**31, 2**63, 10**400]
STRANGERS = [
    *NUMBERS,
    *(None, True, "", " ", "nan", "inf", "x1", "class", "kmeans", "\0", "\ud800", "<b>", "$\\frac{", "é" * 5000),
    *([], {}, [[]], [0], [[0, 0]], [[1e30, 1e30, 1e30]], [[0] * 9], [None, None], [[0, 1]] * 3000, {"id": "voting"}),
    [{"id": "bagging", "estimator": [{"id": "bagging"}]}],
]
TABLES = {
    "t.csv": "title\n\nwidth;height;kind;when\n1,5;20;café;1.2.2020\n-2,25;;thé;13.2.2020\n3;1200,5;café;14.2.2020\n",
    "t.txt": '"a" "b" "c"\n"1" 1.5  20 x\n"2" 2.5 NA y\n"3" 3.5 1e3 x\n',
    "b.csv": '"MILK,BREAD"\n"TEA,MILK,JAM"\n"BREAD"\n"JAM,BREAD"\n',
    "p.txt": "The cat sat on the mat. It was warm.\nA dog ran in the park, and the cat did not.\n",
    "t.tab": "a\tb\tc\ncontinuous\ttime\tx y\n\t\tclass\n1\t2020-01-01\tx\n2\t2020-01-02\ty\n",
    "t.arff": "@relation r\n@attribute a real\n@attribute d date\n@attribute c {x,y}\n@data\n1,2020-01-01,x\n{2 y}\n",
    "t.json": '[{"a": 1.5, "b": {"c": [1, 2]}, "k": "x"},\n{"a": null, "b": {"c": [3, 4]}, "k": "y"}]',
    "t.libsvm": "+1 1:0.5 3:1\n-1 2:2.5 # so\n+1 1:1 2:1e-3\n",
    "h.csv": "# by hand\nId,Sepal,,when\n,l,w,\n1,(2),5%,Jan 1949\n2,-,0.1,1949Q2\n#3,4,1,1/13/55 3 PM\nTotal,2,,\n",
}
SCRAPS = [
    *",;\t \n\r\"'{}%@?-.e\0\ufeff",
    "1e999",
    "9" * 400,
    "NaN",
    "0000-00-00",
    "31/12/9999",
    "@data",
    "{9999999999 1}",
]


@cache
def saved(name):
    """A lesson with every optional part, around an entry's example cut down to a few rows."""
    scene = replace(stock_scene(name), sample=None)
    bookmark = Bookmark(scene, Position(2), Viewport(), (0, 0), "", Comparison((Pane.of(scene),)))
    whole = json.loads(files.encode(Lesson("Lesson", (Slide(bookmark, stops=(Position(3),)),))))
    data = whole["lesson"]["slides"][0]["scene"]["data"]
    data["rows"] = data["rows"][:: len(data["rows"]) // 24 + 1]
    return whole


def damaged_scene(rng):
    whole = copy.deepcopy(saved(rng.choice(list(registry()))))
    scene = whole["lesson"]["slides"][0]["scene"]
    for _ in range(rng.choice([1, 1, 2])):
        holder = rng.choice([whole, scene, scene, scene, *[scene.get("parameters"), scene.get("data")] * 2])
        while isinstance(holder, dict | list) and holder:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if holder[key] and isinstance(holder[key], dict | list) and rng.random() < 0.85:
                holder = holder[key]
                continue
            if rng.random() < 0.1:
                del holder[key]
            else:
                fitting = NUMBERS if isinstance(holder[key], int | float) and rng.random() < 0.8 else STRANGERS
                holder[key] = copy.deepcopy(rng.choice(fitting))
            break
    return "scene.playground", json.dumps(whole).encode()


def damaged_table(rng):
    name = rng.choice(list(TABLES))
    text = TABLES[name]
    for _ in range(rng.randint(1, 4)):
        start = rng.randint(0, len(text))
        end = start + rng.choice([0, 0, 1, 3, 20])
        text = text[:start] + rng.choice(["", rng.choice(SCRAPS), text[start:end] * rng.choice([2, 300])]) + text[end:]
    content = text.encode(rng.choice(["utf-8", "utf-8", "utf-16", "cp1252"]), "replace")
    return name, content[: rng.choice([None, None, None, rng.randint(0, len(content))])]


@cache
def binary_tables():
    X, y = np.arange(12.0).reshape(4, 3), np.array(["p", "q", "p", "q"])
    old_book = xlwt.Workbook()
    sheet = old_book.add_sheet("s")
    for (row, column), value in np.ndenumerate(X):
        sheet.write(row, column, value)
    sheet.write_merge(0, 3, 3, 3, "p")
    variables = {"X": X, "S": scipy.sparse.csc_array(X), "y": y.astype(object)}
    writers = {
        "t.npy": lambda file: np.save(file, X),
        "t.npz": lambda file: np.savez(file, X=X, y=y),
        "s.npz": lambda file: scipy.sparse.save_npz(file, scipy.sparse.csr_array(X)),
        "t.mat": lambda file: scipy.io.savemat(file, variables),
        "z.mat": lambda file: scipy.io.savemat(file, variables, do_compression=True),
        "4.mat": lambda file: scipy.io.savemat(file, {"X": X, "S": variables["S"]}, format="4"),
        "t.xls": old_book.save,
    }
    contents = {name: io.BytesIO() for name in writers}
    for name, write in writers.items():
        write(contents[name])
    return {name: file.getvalue() for name, file in contents.items()}


def damaged_binary(rng):
    name = rng.choice(list(binary_tables()))
    content = bytearray(binary_tables()[name])
    for _ in range(rng.randint(1, 3)):
        content[rng.randrange(len(content))] = rng.choice([0, 1, 127, 255, rng.randrange(256)])
    return name, bytes(content[: rng.choice([*[None] * 5, rng.randint(0, len(content))])])


def workbook(sheet):
    """With this XML for its one sheet's cells."""
    book, plain, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.save(plain)
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(
                name, f"<worksheet><sheetData>{sheet}</sheetData></worksheet>" if "sheet1" in name else old.read(name)
            )
    return changed.getvalue()


def spreadsheet(rows):
    content = io.BytesIO()
    table = f'<table:table table:name="s">{rows}</table:table>'
    with zipfile.ZipFile(content, "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>")
    return content.getvalue()


def vast_workbooks():
    """A few hundred bytes each, for 80 million cells."""
    cell = '<table:table-cell table:number-columns-repeated="900" office:value-type="float" office:value="1"/>'
    corners = '<row r="1"><c r="A1"><v>1</v></c></row><row r="90000"><c r="AHP90000"><v>1</v></c></row>'
    repeated = f'<table:table-row table:number-rows-repeated="90000">{cell}</table:table-row>'
    return {"corners.xlsx": workbook(corners), "repeats.ods": spreadsheet(repeated)}


def open_and_show(path):
    """Whether it opened. What opens must also paint, and be saved again."""
    try:
        is_scene = path.suffix == files.SUFFIX
        bookmark = (
            files.first_bookmark(files.load(path)) if is_scene else Bookmark(first_scene(read_dataset(path).data))
        )
    except InputError as refusal:
        assert "\n" not in str(refusal) and len(str(refusal)) < 700, str(refusal)[:900]
        return False
    viewport = (bookmark.viewport or Viewport().fitted(bookmark.scene)).resized(320, 240)
    frame = Service().show(bookmark.scene, bookmark.position, viewport, bookmark.probe).frame
    image = QImage(320, 240, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        paint_plot(Brush(painter, THEMES["light"]), frame, viewport)
    assert frame.caption or frame.problem
    assert len(files.decode(files.encode(bookmark), "again").scene.data) == len(bookmark.scene.data)
    return True
