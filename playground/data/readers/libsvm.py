"""The sparse format of libsvm and SVMlight: a label, and then index:value for each feature that is not 0."""

import io
import re

import numpy as np

from playground.data.dataset import check_size
from playground.data.readers.headers import SAMPLE_ROWS
from playground.data.readers.table import ReadOptions, Table, check_shape
from playground.errors import InputError

SUFFIXES = (".libsvm", ".svm", ".svmlight")
_LINE = re.compile(r"[-+.,\deE]+(\s+qid:\d+)?(\s+(0|[1-9]\d*):[-+.\deE]+)*+")
_TIMES = re.compile(r"\S+(\s+\d\d?:[0-5]\d)*+")


def is_libsvm(lines: list[str], file_name: str) -> bool:
    sample = [bare for line in lines[:SAMPLE_ROWS] if (bare := line.partition("#")[0].strip())]
    fits = all(map(_LINE.fullmatch, sample)) and not all(map(_TIMES.fullmatch, sample))
    return fits or file_name.lower().endswith(SUFFIXES)


def read(lines: list[str], file_name: str, options: ReadOptions) -> Table:
    from sklearn.datasets import load_svmlight_file  # slow to import

    numbers = [number for number, line in enumerate(lines, 1) if line.partition("#")[0].strip()]
    check_size(len(numbers), 0)
    try:
        X, y = load_svmlight_file(io.BytesIO("".join(lines).encode()), zero_based=True)
    except (ValueError, OverflowError) as error:
        wrong = (number for number in numbers if not _LINE.fullmatch(lines[number - 1].partition("#")[0].strip()))
        place = f"Line {line} of {file_name}" if (line := next(wrong, None)) else file_name
        raise InputError(f"{place} is not a label and then rising index:value pairs, as libsvm needs.") from error
    if not X.nnz:
        raise InputError(f"{file_name} has no index:value pairs, which libsvm needs.")
    first = min(int(X.indices.min()), 1)
    check_shape(len(y), X.shape[1] - first + 1, file_name)
    names = [f"x{index}" for index in range(first, X.shape[1])]
    # A column called "label" would always be classes, but a regression's targets are written the same way.
    target = "y" if (np.nan_to_num(y, posinf=0, neginf=0) % 1).any() else "label"
    return Table(file_name, [*names, target], [*X[:, first:].toarray().T, y], numbers, options, target=target)
