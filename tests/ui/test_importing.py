from dataclasses import replace

import pytest

from playground.data import catalogue
from playground.data.readers import ReadOptions
from playground.ui.files.import_dialog import ImportDialog

TEXT = "Id,born,share,region\n1,25/12/55,0.1,EU\n2,13/01/68,12%,NA\n# later\n3,14/02/69,0.3,AS\nTotal,,,\n"


def preview(app):
    dialog = app.window.findChild(ImportDialog)
    app.until(lambda: not dialog.background.pending and not dialog.progress.isVisible())
    return dialog


@pytest.fixture
def opened(app, tmp_path):
    def previewed(content):
        (tmp_path / "t.csv").write_bytes(content)
        app.window.file_actions.open(tmp_path / "t.csv", ReadOptions(), trusting=True)
        return preview(app)

    return previewed


def test_a_doubt_stops_at_the_preview_and_its_choice_settles_it(app, opened):
    dialog = opened(TEXT.encode())
    assert "years of two digits" in dialog.notes.toPlainText() and "--" not in dialog.notes.toPlainText()
    for option, answer in (("century", 2000), ("percent_as_fraction", False), ("na_is_missing", True)):
        assert dialog.choices[option].isVisible()
        app.pick(preview(app).choices[option], answer)
    assert preview(app).choices["comments"].isVisible() and "two digits" not in dialog.notes.toPlainText()
    app.click(dialog.open_button)
    assert [column.text(column.values[1]) for column in app.data.columns] == ["2", "2068-01-13", "12", ""]


def test_a_refusal_offers_only_the_choices_that_it_raises(app, opened):
    dialog = opened("poids\tâge\n1,234\t1\n5,678\t2\n".encode("cp1252"))
    assert not dialog.open_button.isEnabled() and not dialog.choices["century"].isVisible()
    app.pick(dialog.choices["encoding"], "cp1252")
    app.pick(preview(app).choices["decimal"], ",")
    assert preview(app).table.names == ["poids", "âge"] and dialog.result_so_far.data.columns[0].values[0] == 1.234
    dialog.reject()


def test_the_data_bar_counts_columns_but_not_words_which_depend_on_the_split(app):
    app.choose("zero-r")
    for name, text in (("messages", "Train on words"), ("iris", "Train on 4")):
        data = catalogue.load(name)
        app.document.load_data(
            "Open", data if data.chosen_features else replace(data, chosen_features=tuple(data.trainable))
        )
        assert app.window.data_bar.features.text() == text
