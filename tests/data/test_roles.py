"""Which columns are ids, which is the target, and which go on the axes."""

import json

import numpy as np
import pandas as pd
import pytest

import playground
from playground.cli import main
from playground.data.column import Column
from playground.data.dataset import Dataset
from playground.engine.scene import Scene, first_scene
from playground.scenes import files
from playground.scenes.bookmarks import Bookmark
from tests.stock import stock_scene

ROWS = 60
rng = np.random.default_rng(0)
COUNTING = np.arange(1, ROWS + 1)
A, B, C = rng.normal(50, 9, (3, ROWS)).round(2)
TWO, THREE = np.resize(["f", "m"], ROWS), np.resize(["p", "q", "r"], ROWS)
TENS = np.resize([120, 230, 240, 190, 30, 60, 110, 330], ROWS)
DAYS = pd.date_range("2024-01-01", periods=ROWS)
SENTENCES = [f"note {row} about the bus" for row in COUNTING]
SPILL = ["spill"] * 2 + ["more"] + [""] * (ROWS - 3)


def csv(columns, header=True):
    return pd.DataFrame(columns).to_csv(index=False, header=header)


@pytest.fixture
def run(tmp_path, capsys):
    def ran(algorithm, columns, *options):
        (tmp_path / "t.csv").write_text(csv(columns))
        status = main(["run", algorithm, "--data", str(tmp_path / "t.csv"), "--json", *options])
        printed = capsys.readouterr()
        return json.loads(printed.out) if status == 0 else None, printed.err

    return ran


@pytest.mark.parametrize(
    "name",
    [
        *("CustomerID", "customerid", "User ID", "PASSENGER_ID", "Id", "id_number", "shopperid", "Obs", "No.", "#"),
        *("S.No", "Sl. No.", "RowNumber", "rownames", "Serial No.", "Roll No", "index", "X", "...1", "V1", "instant"),
    ],
)
def test_a_row_number_goes_on_no_axis_and_does_not_train(read, name):
    data = read(csv({name: COUNTING, "a": A, "b": B, "class": TWO})).data
    assert (data.axes, data.trainable, data.names[0]) == (("a", "b"), ["a", "b"], name)


@pytest.mark.parametrize(
    "ids", [rng.integers(10**6, 10**7, ROWS), np.repeat(COUNTING[:40], 2)[:ROWS] * 7 + COUNTING % 2]
)
def test_an_id_may_be_out_of_order_repeated_or_last(read, ids):
    data = read(csv({"a": A, "b": B, "sort": THREE, "patient_id": ids})).data
    assert (data.trainable, data.target) == (["a", "b"], "sort")


@pytest.mark.parametrize("name", ["x", "x1", "year", "day", "t", "width", "acid", "paid", "PAID", "grid", "hours"])
def test_a_quantity_that_counts_up_is_no_id(read, name):
    data = read(csv({name: COUNTING, "x2": A, "class": TWO})).data
    assert data.axes == (name, "x2") and not data.identifiers


def test_other_things_that_are_no_ids(read):
    assert read(csv({"Obs": COUNTING, "height": A})).data.axes == ("Obs", "height")
    assert read(csv({"X": COUNTING, "Y": A, "class": TWO})).data.axes == ("X", "Y")
    assert read("1,2.5,a\n2,3.5,b\n3,1.5,a\n4,0.5,b\n").data.axes == ("x1", "x2")
    assert not read(csv({"ID": A, "store_id": COUNTING % 3, "index": B, "NO": TENS})).data.identifiers


def test_a_row_number_without_a_header(read):
    data = read(csv({0: COUNTING, 1: A, 2: B, 3: 1 + (COUNTING > 30)}, header=False)).data
    assert (data.axes, data.trainable, data.target) == (("x2", "x3"), ["x2", "x3"], "x4")


def test_the_names_of_a_textbooks_rows_do_not_train(read):
    table = {"Day": [f"D{row}" for row in range(1, 15)], "Outlook": THREE[:14], "Wind": TWO[:14], "Play": TWO[1:15]}
    assert read(csv(table)).data.axes == ("Outlook", "Wind")


def test_an_id_is_kept_off_the_axes_beside_one_feature(read):
    assert read(csv({"id": COUNTING, "a": A, "class": TWO})).data.features == ("a",)


def test_an_id_trains_only_when_named(run):
    table = {"ShopperID": COUNTING, "a": A, "b": B, "c": C, "class": TWO}
    result, notes = run("knn", table, "--features", "all")
    assert (result["target"], result["features"]) == ("class", ["a", "b", "c"])
    assert "Predicting class." in notes and "Trained on 3 columns: a, b, c." in notes
    assert run("knn", table, "--features", "ShopperID,a")[0]["features"] == ["ShopperID", "a"]
    assert playground.run("knn", pd.DataFrame(table), "class").scene.table.features == ("a", "b", "c")
    assert playground.run("knn", np.column_stack([COUNTING, A, B]), TWO).scene.table.features == ("x1", "x2", "x3")


@pytest.mark.parametrize("chosen", [None, ("CustomerID", "a", "b")])
def test_a_saved_scene_still_trains_on_its_id_and_its_classes(chosen):
    columns = tuple(
        Column(name, "numeric", values) for name, values in {"CustomerID": COUNTING, "a": A, "b": B}.items()
    )
    data = Dataset("t", (*columns, Column("mg", "numeric", TENS)), ("CustomerID", "a"), "mg", chosen)
    table = files.decode(files.encode(Bookmark(Scene(data, "knn"))), "saved").scene.table
    assert (table.features, len(table.classes)) == (chosen or ("CustomerID", "a"), 8)


@pytest.mark.parametrize(
    ("columns", "target", "algorithm"),
    [
        ({"v1": TWO, "v2": SENTENCES, "v3": SPILL}, "v1", "decision-tree"),
        ({"a": A, "b": B, "sort": TWO, "label": SPILL}, "sort", "decision-tree"),
        ({"age": A, "sex": TWO, "bmi": B, "paid": C}, "paid", "linear-regression"),
        ({"type": TWO, "cap": THREE, "habitat": THREE[::-1]}, "type", "decision-tree"),
        ({"type": TWO, "cap": THREE, "habitat": TWO[::-1]}, "type", "decision-tree"),
        ({"kcal": A, "fibre": B, "potassium": TENS}, "potassium", "linear-regression"),
        ({"a": A, "b": B, "grade": 3 + COUNTING % 6}, "grade", "decision-tree"),
        ({"Class": THREE, "Survived": TWO, "age": A}, "Survived", "decision-tree"),
        ({"gender": TWO, "age": A, "salary": B, "bought": COUNTING % 2}, "bought", "decision-tree"),
        ({"soort": THREE, "a": A, "b": B, "sekse": TWO, "jaar": 2007 + COUNTING % 3}, "soort", "decision-tree"),
        ({"price": A, "area": B, "road": TWO, "cellar": TWO, "furnished": THREE}, "price", "linear-regression"),
        ({"y": A, "x1": B, "x2": C}, "y", "linear-regression"),
        ({"tag": THREE, "x": A, "y": B}, "tag", "decision-tree"),
        ({"x": A, "y": B, "z": C}, None, "kmeans"),
        ({"a": A, "b": B}, None, "kmeans"),
        ({"experience": A, "Salary": B}, None, "linear-regression"),
    ],
)
def test_the_guessed_target(read, columns, target, algorithm):
    data = read(csv(columns)).data
    assert (data.target, first_scene(data).algorithm) == (target, algorithm)


def test_without_a_header_a_class_may_lead(read):
    assert read(csv({0: np.sort(COUNTING % 3), 1: A, 2: B}, header=False)).data.target == "x1"
    assert read(csv({0: THREE, 1: A, 2: B}, header=False)).data.target == "x3"


def test_measurements_are_classes_only_on_request(run, read):
    table = {"kcal": A, "fibre": B, "potassium": TENS}
    assert "'potassium' is a quantity" in run("knn", table)[1]
    assert run("knn", table, "--target", "potassium")[0]["target"] == "potassium"
    assert run("linear-regression", table)[0]["target"] == "potassium"
    assert stock_scene().with_data(read(csv(table)).data).algorithm == "linear-regression"


def test_clustering_keeps_a_quantity_that_was_only_guessed_to_be_the_target(run):
    result, _ = run("kmeans", {"a": A, "b": B, "c": C}, "--features", "all")
    assert (result["target"], result["features"]) == (None, ["a", "b", "c"])


@pytest.mark.parametrize("name", ["label", "town"])
@pytest.mark.parametrize("prefix", ["k", ""])
def test_too_many_classes_are_named_as_such(run, name, prefix):
    labels = [f"{prefix}{row % 31}" for row in range(2 * ROWS)]
    result, message = run("knn", {"a": [*A, *B], "b": [*B, *C], name: labels})
    assert result is None and f"'{name}'" in message and "31 different values, and the limit is 30 classes" in message


@pytest.mark.parametrize("dates", [DAYS, pd.period_range("1949-01", periods=ROWS, freq="M").to_timestamp()])
def test_a_date_goes_across_and_a_line_is_fitted_to_it(read, run, dates):
    trend = (dates - dates[0]).days * 0.5 + 3
    assert read(csv({"riders": trend, "when": dates})).data.axes == ("when", "riders")
    result, _ = run("linear-regression", {"riders": trend, "when": dates})
    assert result["features"] == ["when"] and result["predictions"] == pytest.approx(list(trend))
