"""A table of queries, keys and values, as an exercise gives them: a row for each word."""

import re
from dataclasses import fields

import numpy as np

from playground.algorithms.language.attention.followed import Followed
from playground.algorithms.language.attention.parameters import MOST_TOKENS, NEXT_WORD, Parameters
from playground.core.algorithm import Data
from playground.data.column import Column
from playground.data.dataset import Dataset
from playground.errors import InputError
from playground.textbook.language.attention import attention_mask


def _vector_columns(table: Dataset) -> list[list[Column]]:
    return [
        [column for column in table.columns if re.fullmatch(rf"{letter}_?\d*", column.name, re.IGNORECASE)]
        for letter in "qkv"
    ]


def idle_parameters(table: Dataset) -> tuple[str, ...]:
    """Given vectors need only a word to follow, and the task for its mask."""
    names = (each.name for each in fields(Parameters) if each.name not in ("task", "word"))
    return tuple(names) if all(_vector_columns(table)) else ()


def given_vectors(data: Data, parameters: Parameters) -> Followed | None:
    """None unless the table has columns such as q1, k1 and v1. Only the followed word needs a query."""
    assert data.table
    named = _vector_columns(data.table)
    if not all(named):
        return None
    for column in (column for columns in named for column in columns if column.kind != "numeric"):
        raise InputError(f"{column.name!r} must hold numbers, as part of a query, a key or a value.")
    Q, K, V = (np.column_stack([column.values[data.rows] for column in columns]) for columns in named)
    if Q.shape[1] != K.shape[1]:
        raise InputError(f"A query and a key must be equally long, not {Q.shape[1]} and {K.shape[1]} columns.")
    if len(K) > MOST_TOKENS:
        raise InputError(f"A table of queries, keys and values may have up to {MOST_TOKENS} rows, one for each word.")
    # From the first column of text, since a word may come twice and then names no row.
    texts = next((column for column in data.table.columns if column.categorical), None)
    cells = [texts.text(texts.values[row]) if texts else "" for row in data.rows]
    words = [cell or f"word {row + 1}" for cell, row in zip(cells, data.rows, strict=True)]
    if (lacking := np.isnan(np.hstack([K, V])).any(axis=1)).any():
        raise InputError(f"Every word needs a whole key and value, and {words[lacking.argmax()]!r} lacks a number.")
    asks = ~np.isnan(Q).any(axis=1)
    at = min(parameters.word, len(K)) - 1 if parameters.word else int(asks.argmax())
    if not asks[at]:
        raise InputError(f"{words[at]!r} has no whole query. Fill it in, or follow another word.")
    allowed = attention_mask(np.ones((1, len(K)), bool), parameters.task == NEXT_WORD)[0]
    return Followed(words, at, allowed, known={"Q": Q, "K": K, "V": V})
