import random

import pytest

from playground.data.readers import read_dataset
from playground.errors import InputError
from playground.scenes import files
from tests.mutations import damaged_binary, damaged_scene, damaged_table, open_and_show, vast_workbooks


@pytest.mark.parametrize("damaged", [damaged_scene, damaged_table, damaged_binary])
def test_a_damaged_file_opens_or_is_refused(damaged, tmp_path, qapp):
    outcomes = set()
    for seed in range(60):
        name, content = damaged(random.Random(seed))
        (tmp_path / name).write_bytes(content)
        outcomes.add(open_and_show(tmp_path / name))
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", vast_workbooks())
def test_a_small_workbook_that_spans_too_many_cells_is_refused(name, tmp_path):
    (tmp_path / name).write_bytes(vast_workbooks()[name])
    with pytest.raises(InputError, match="spans 90,000 rows of 900 columns"):
        read_dataset(tmp_path / name)


@pytest.mark.parametrize(("depth", "cause"), [(100_000, "damaged"), (4_000_000, "can hold")])
def test_deep_nesting_is_refused(depth, cause):
    with pytest.raises(InputError, match=cause):
        files.decode(b'{"scene": ' + b"[" * depth + b"]" * depth + b"}", "nested")
