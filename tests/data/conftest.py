import pytest

from playground.data.readers import ReadOptions, read_dataset


@pytest.fixture
def read(tmp_path):
    def opened(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(tmp_path / name, ReadOptions(**options))

    return opened
