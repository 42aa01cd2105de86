"""NumPy's .npy and .npz, and SciPy's sparse .npz. Nothing is unpickled."""

import io
import tokenize
import zipfile
import zlib
from math import prod
from typing import Any

import numpy as np
from numpy.lib import format as npy

from playground.data.readers.table import check_bytes, check_shape
from playground.errors import InputError
from playground.textbook.arrays import Array

MAGIC = b"\x93NUMPY"
_DAMAGE = (ValueError, TypeError, KeyError, SyntaxError, tokenize.TokenError, OverflowError, AttributeError)
_DAMAGED_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError)


def arrays_in(content: bytes, file_name: str) -> dict[str, Array]:
    try:
        if content.startswith(MAGIC):
            return {"x": _array(content, file_name)}
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_bytes(sum(part.file_size for part in archive.infolist()), f"Unpacked, {file_name}")
            arrays = {
                name.removesuffix(".npy"): _array(archive.read(name), f"{name} in {file_name}")
                for name in archive.namelist()
            }
        if {"format", "shape", "data"} <= arrays.keys():
            from scipy.sparse import load_npz  # slow to import

            return {"x": dense(load_npz(io.BytesIO(content)), file_name)}
    except InputError:
        raise
    except (*_DAMAGE, *_DAMAGED_ARCHIVE) as error:
        raise InputError(f"{file_name} is damaged, or is not a NumPy file.") from error
    return arrays


def dense(matrix: Any, what: str) -> Array:
    """Of a SciPy sparse matrix, once it is known to be sound and small enough."""
    check_shape(matrix.shape[0], matrix.shape[-1], what)
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return matrix.toarray()


def _array(content: bytes, what: str) -> Array:
    file = io.BytesIO(content)
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise InputError(
            f"{what} holds Python objects, and reading those could run code. Save arrays of numbers or text, or a CSV."
        )
    if prod(shape) * max(dtype.itemsize, 1) > len(content):
        raise ValueError("shorter than its header says")
    return np.load(io.BytesIO(content), allow_pickle=False)
