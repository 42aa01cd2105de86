"""MATLAB's and Octave's .mat, up to version 7: matrices, text, and cell arrays of text."""

import io
import struct
import warnings
import zlib
from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np

from playground.data.readers.numpy_files import dense
from playground.data.readers.table import MAX_BYTES, check_bytes
from playground.errors import InputError
from playground.textbook.arrays import Array

HEADER = 128  # bytes
# The types of a file's elements, and the classes of its arrays
_PLAIN, _MATRIX, _COMPRESSED = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}, 14, 15
_CELL, _TEXT, _SPARSE, _NUMBERS = 1, 4, 5, range(6, 16)
_COMPLEX = 0x800


def arrays_in(content: bytes, file_name: str) -> dict[str, Array]:
    from scipy.io import loadmat, matlab  # slow to import

    if content.startswith((b"MATLAB 7.3", b"# Created by Octave", b"Octave-1")):
        raise InputError(f"{file_name} is in a format that cannot be read here. Save it again with the option -v7.")
    try:
        is_version_4 = matlab.matfile_version(io.BytesIO(content))[0] == 0
        with warnings.catch_warnings(action="ignore"):
            variables = loadmat(io.BytesIO(content if is_version_4 else _readable_part(content, file_name)))
        arrays = {name: _array(value, file_name) for name, value in variables.items() if not name.startswith("__")}
    except InputError:
        raise
    except Exception as error:  # the library has no one error for a damaged file
        raise InputError(f"{file_name} is damaged, or is not a MATLAB file.") from error
    if not (found := {name: array for name, array in arrays.items() if array is not None}):
        raise InputError(
            f"{file_name} holds no matrix. A struct or a table must be saved as plain matrices, or as CSV."
        )
    return found


def _array(value: Any, file_name: str) -> Array | None:
    if hasattr(value, "toarray"):
        return dense(value, file_name)
    if value.dtype != object:
        return value
    if not all(cell.dtype.kind == "U" or not cell.size for cell in value.flat):
        return None
    texts = ["".join(cell.flat) for cell in value.flat]
    check_bytes(4 * len(texts) * max(map(len, texts), default=0), f"Unpacked, {file_name}")
    return np.array(texts, str).reshape(value.shape)


def _readable_part(content: bytes, file_name: str) -> bytes:
    """The file unpacked, with only its sound matrices. The library trusts sizes and types, and crashes on bad ones."""
    order = "<" if content[HEADER - 2 : HEADER] == b"IM" else ">"
    kept, size = [content[:HEADER]], 0
    for kind, body in _elements(memoryview(content)[HEADER:], order):
        if kind == _COMPRESSED:
            unpacked = zlib.decompressobj().decompress(body, MAX_BYTES + 1 - size)
            if (size := size + len(unpacked)) > MAX_BYTES:
                raise InputError(f"Unpacked, {file_name} takes more than the limit of {MAX_BYTES // 10**6} MB.")
            kind, body = next(_elements(memoryview(unpacked), order))
        if kind == _MATRIX and _is_readable(body, order):
            kept += [struct.pack(f"{order}II", kind, len(body)), bytes(body)]
    return b"".join(kept)


def _elements(content: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    position = 0
    while position < len(content):
        kind, size = struct.unpack_from(f"{order}II", content, position)
        start, end = position + 8, position + 8 + size + (0 if kind == _COMPRESSED else -size % 8)
        if kind >> 16:  # a small element, with its size in its type's word
            kind, size, start, end = kind & 0xFFFF, kind >> 16, position + 4, position + 8
        if start + size > min(end, len(content)):
            raise ValueError("cut short")
        yield kind, content[start : start + size]
        position = end


def _is_readable(matrix: memoryview, order: str, nested: bool = False) -> bool:
    if not matrix:
        return nested
    (_, flags), *parts = _elements(matrix, order)
    (word,) = struct.unpack_from(f"{order}I", flags)
    array_class, is_complex = word & 0xFF, bool(word & _COMPLEX)
    if array_class not in (_CELL, _TEXT, _SPARSE, *_NUMBERS) or (nested and array_class in (_CELL, _SPARSE)):
        return False
    (_, shape), _, *data = parts
    sizes = struct.unpack(f"{order}{len(shape) // 4}I", shape)
    too_large = array_class != _SPARSE and prod(max(1, each) for each in sizes) > MAX_BYTES
    if len(flags) != 8 or len(sizes) < 2 or too_large:
        raise ValueError("not a matrix's header")
    if array_class == _CELL:
        sound = len(data) == prod(sizes) and all(kind == _MATRIX for kind, _ in data)
        return sound and all(_is_readable(cell, order, nested=True) for _, cell in data)
    expected = (3 if array_class == _SPARSE else 1) + is_complex
    if len(data) != expected or any(kind not in _PLAIN for kind, _ in data):
        raise ValueError("not a matrix's data")
    if array_class != _SPARSE and prod(sizes) > len(data[0][1]):
        raise ValueError("fewer values than its shape needs")
    return True
