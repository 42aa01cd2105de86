"""ARFF, Orange, JSON, libsvm, NumPy and MATLAB files."""

import io
import json
import pickle
import struct
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from sklearn.datasets import dump_svmlight_file

from playground.data.readers import PATTERNS
from playground.engine.scene import first_scene
from playground.errors import InputError

X = np.array([[1.5, 0, 3], [0, 2.25, 1], [4, 5, 0], [1, 0, 7]])
Y = np.array([1, 0, 1, 0])
FRAME = pd.DataFrame({"a": [1.125, None, 3.0], "b": [4, 5, 6], "kind": ["p", "q", "p"]})
HEAD = "@relation r\n@attribute a numeric\n@attribute b real\n@attribute kind {p, q}\n@data\n"


def cells_of(data):
    return [[column.text(column.values[row]) for column in data.columns] for row in range(len(data))]


def written(write, *arguments, **named):
    write(file := io.BytesIO(), *arguments, **named)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.arff", HEAD.replace("numeric", "NUMERIC % in metres") + "1.125\t4\tp\n?\t5\tq % checked\n3 6 p\n"),
        ("t.arff", HEAD.replace(" {p, q}", "{ 'p', \"q\"} % it's last") + "1.125, 4, 'p'\n% gap\n?,5,q\n3,6,\"p\"\n"),
        ("t.arff", HEAD + "1.125,4,p,{5}\n{0 ?, 1 5, 2 q}, {0.5}\n{0 3, 1 6}\n"),
        ("t.tab", "C#a\tb\ti#x\tcD#kind\tw#n\n1.125\t4\t0\tp\t1\n?\t5\t1\tq\t2\n3\t6\t0\tp\t1\n"),
        ("t.tab", "a\tb\tkind\tn\nc\t\tp q\tc\nunit=m\t\tclass\tweight\n1.125\t4\tp\t1\n~\t5\tq\t2\n3\t6\tp\t1\n"),
        *[("t.json", FRAME.to_json(orient=orient)) for orient in ("records", "columns", "index", "split")],
        ("t.json", json.dumps(FRAME.to_dict("list"))),
        ("t.json", json.dumps({"source": "us", "rows": FRAME.to_dict("records")})),
        ("t.json", json.dumps([list(FRAME), *FRAME.to_numpy().tolist()])),
        ("t.jsonl", FRAME.to_json(orient="records", lines=True)),
        ("t.txt", '{"a": 1.125, "b": 4, "kind": "p"}\n{"kind": "q", "b": 5}\n{"a": 3, "b": "6", "kind": "p"}'),
    ],
)
def test_one_table_in_many_formats(read, name, text):
    data = read(text, name).data
    assert (data.names, data.target) == (["a", "b", "kind"], "kind") and f"*{Path(name).suffix}" in PATTERNS.split()
    assert cells_of(data) == [["1.125", "4", "p"], ["", "5", "q"], ["3", "6", "p"]]


def test_arff_quoting_and_weights(read):
    head = "@relation 'a b'\n@attribute 'my text' string\n@attribute c {'?', 'a, b', NA}\n@data\n"
    imported = read(head + "'it\\'s 5% {off}','?'\nNA,'a, b',{2}\n\"x\\ty\",NA\n?,?\n", "t.arff")
    assert cells_of(imported.data) == [["it's 5% {off}", "?"], ["NA", "a, b"], ["x\ty", "NA"], ["", ""]]
    assert imported.data.names == ["my text", "c"] and "weights of 1 row are not used" in imported.notes[0]


@pytest.mark.parametrize(
    ("pattern", "cell"),
    [
        ("", "2024-01-02T15:04:00"),
        ('"MM/dd/yyyy HH:mm"', '"01/02/2024 15:04"'),
        ("'dd.MM.yy h:mm a'", "'02.01.24 3:04 PM'"),
        ("\"yyyyMMdd'T'HHmmss\"", "20240102T150400"),
        ('"d MMM yyyy HH:mm Z"', '"2 Jan 2024 16:04 +0100"'),
    ],
)
def test_arff_dates_follow_their_declared_format(read, pattern, cell):
    data = read(f"@relation r\n@attribute d date {pattern}\n@data\n{cell}\n", "t.arff").data
    assert cells_of(data) == [["2024-01-02 15:04:00"]] and data.columns[0].kind == "date"


def test_wekas_baskets_keep_every_item_and_open_on_apriori(read):
    items = "".join(f"@attribute 'item {number}' {{ t}}\n" for number in range(12))
    text = f"@relation shop\n{items}@attribute 'total' {{ low, high}} % low < 100\n@data\n"
    data = read(text + "t,t," + "?," * 10 + "high\n" + "?,t," + "?," * 10 + "low\n", "t.arff").data
    assert (len(data.columns), data.target, first_scene(data).algorithm) == (13, "total", "apriori")


def test_oranges_meta_columns_do_not_train(read):
    data = read("mC#batch\tx\ty\tcC#z\n7\t1\t2\t3\n7\t2\t1\t5\n9\t3\t3\t4\n", "t.tab").data
    assert (data.names, data.trainable, data.target) == (["batch", "x", "y", "z"], ["x", "y"], "z")


def test_nested_json_becomes_columns(read):
    data = read('[{"at": {"x": 1, "y": 2}, "v": [3, 4], "ok": true}]', "t.json").data
    assert (data.names, cells_of(data)) == (["at.x", "at.y", "v.1", "v.2", "ok"], [["1", "2", "3", "4", "true"]])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.libsvm", written(lambda file: dump_svmlight_file(X, Y, file, zero_based=False, comment="made here"))),
        ("t.txt", written(lambda file: dump_svmlight_file(X, Y, file, zero_based=False))),
        ("t.npy", written(np.save, np.column_stack([X, Y]).astype(np.float32))),
        ("t.npz", written(np.savez_compressed, y=Y, X=X)),
        ("t.npz", written(np.savez, X_test=X[:2], y_test=Y[:2], X_train=X, y_train=Y)),
        ("t.npz", written(scipy.sparse.save_npz, scipy.sparse.csr_array(np.column_stack([X, Y])))),
        ("t.mat", written(scipy.io.savemat, {"y": Y, "X": X, "rate": 0.1, "about": {"by": "us"}})),
        ("t.mat", written(scipy.io.savemat, {"X": scipy.sparse.csc_array(X), "y": Y[:, None]}, do_compression=True)),
        ("t.mat", written(scipy.io.savemat, {"X": X.T, "y": Y}, format="4")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_arrays(read, name, content):
    data = read(content, name).data
    assert data.names[:3] == ["x1", "x2", "x3"] and data.target == data.names[3]
    assert data.matrix(data.names).tolist() == np.column_stack([X, Y]).tolist()


def test_other_arrays(read):
    assert read(written(np.save, np.float32([5.1, 0.3])), "t.npy").data.columns[0].values.tolist() == [5.1, 0.3]
    assert read(written(np.save, np.ones((5, 2, 2))), "t.npy").data.names[-1] == "pixel_1_1"
    records = np.array([(1.5, "p"), (2.5, "q")], [("a", float), ("kind", "U1")])
    assert cells_of(read(written(np.save, records), "t.npy").data) == [["1.5", "p"], ["2.5", "q"]]
    cells = {"meas": X, "species": np.array(["ab", "c", "ab", "c"], object)}
    assert read(written(scipy.io.savemat, cells), "t.mat").data.classes == ("ab", "c")
    split = written(scipy.io.savemat, {"X": X, "Xval": X + 1, "yval": Y})
    assert read(split, "t.mat", sheet="Xval+yval").data.target == "yval"


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_nothing_is_unpickled(read, tmp_path):
    trap = np.array([Trap(tmp_path / "ran")] * 2)
    files = {"t.npy": written(np.save, trap), "t.npz": written(np.savez, X=trap), "t.pkl": pickle.dumps(trap)}
    for name, content in files.items():
        with pytest.raises(InputError, match="could run code"):
            read(content, name)
    with pytest.raises(InputError, match="not a NumPy file"):
        read(pickle.dumps(trap), "t.npy")
    assert not (tmp_path / "ran").exists()


def packed(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("X.npy", content)
    return file.getvalue()


VAST = scipy.sparse.csc_array(([1.0], ([0], [0])), (90_000, 900))
MATRIX = written(scipy.io.savemat, {"X": X})
REFUSALS = {
    "not among the values": ("t.arff", lambda: HEAD + "1,2,z\n"),
    "Line 7 .* 2 values for 3": ("t.arff", lambda: HEAD + "1,2,p\n1,2\n"),
    "not a number": ("t.arff", lambda: HEAD + "one,2,p\n"),
    "not the index": ("t.arff", lambda: HEAD + "{3 1}\n"),
    "never closed": ("t.arff", lambda: HEAD + "1,2,'p\n"),
    "relational": ("t.arff", lambda: "@relation r\n@attribute bag relational\n"),
    "holds no table": ("t.json", lambda: '{"name": "settings", "size": 3}'),
    "Line 2 .* not valid JSON": ("t.json", lambda: '[{"a": 1},\n{"a": }]'),
    "nested too deeply": ("t.json", lambda: "[" * 100_000),
    "no character": ("t.json", lambda: '[{"a": "\\ud800"}]'),
    "Line 2 .* index:value": ("t.libsvm", lambda: "1 1:2\nwords\n"),
    "limit is 1,000": ("t.libsvm", lambda: "1 1:2 999999999:1\n"),
    "web page": ("t.csv", lambda: "<!DOCTYPE html>\n<html>a,b</html>"),
    "complex128": ("t.npy", lambda: written(np.save, X * 1j)),
    "not a NumPy file": ("t.npy", lambda: written(np.save, X).replace(b"(4, 3), }      ", b"(4000000, 3), }")),
    "limit is 50 MB": ("t.npz", lambda: packed(bytes(50_000_001))),
    "90,000 rows of 900": ("t.npz", lambda: written(scipy.sparse.save_npz, VAST)),
    "spans 90,000": ("t.mat", lambda: written(scipy.io.savemat, {"X": VAST})),
    "limit of 50 MB": ("t.mat", lambda: written(scipy.io.savemat, {"X": np.zeros((7000, 1000))}, do_compression=True)),
    "not a MATLAB file": ("t.mat", lambda: MATRIX.replace(struct.pack("II", 9, 96), struct.pack("II", 999, 96))),
    "-v7": ("t.mat", lambda: b"MATLAB 7.3 MAT-file".ljust(200)),
    "damaged": ("t.xls", lambda: b"\xd0\xcf\x11\xe0" + bytes(600)),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_the_cause(read, cause):
    name, content = REFUSALS[cause]
    with pytest.raises(InputError, match=cause):
        read(content(), name)
