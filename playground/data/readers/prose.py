"""A plain text file of prose, or of one sentence a line, as one column with a sentence in each row."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from playground.data.dataset import MAX_ROWS, check_size
from playground.data.readers.headers import SAMPLE_ROWS
from playground.data.readers.table import Declaration, ReadOptions, Table

COLUMN = "sentence"
LEAST_WORDS = 2.5  # on average between one separator and the next; a table's cells and a basket's items are shorter
MOST_NUMBERS = 0.2  # as a share of the words
EVEN = 0.8  # the share of a table's lines that have the same number of cells
WRAPPED_WIDTH = 40  # a shorter line was ended on purpose
_ABBREVIATIONS = "".join(
    rf"(?<!\b{short})" for short in ("Mr", "Mrs", "Ms", "Dr", "St", "vs", r"e\.g", r"i\.e", "[A-HJ-Z]")
)
_END = re.compile(rf"""(?=[.!?…]){_ABBREVIATIONS}[.!?…]["'”’)]?(?=\s|$)""")


def is_prose(lines: list[str], file_name: str) -> bool:
    """Whether a .txt file holds running words that no separator cuts into columns."""
    if not file_name.lower().endswith(".txt"):
        return False
    spread = lines[:SAMPLE_ROWS] + lines[SAMPLE_ROWS :: len(lines) // SAMPLE_ROWS + 1]
    sample = [line.strip()[:5_000] for line in spread if line.strip() and not line.startswith("# ")]
    pieces = [piece.split() for line in sample for piece in re.split(r"[,;|\t]", line) if piece.strip()]
    words = [word for piece in pieces for word in piece]
    if not words or sum(not any(map(str.isalpha, word)) for word in words) > MOST_NUMBERS * len(words):
        return False
    if 2 * sum(bool(re.search(r"[\t|]|[,;]\S", line)) for line in sample) > len(sample) > 2:
        return False  # writing has a space after a comma
    punctuated = 2 * sum(len(_END.findall(line)) for line in sample) >= len(sample)
    if len(words) < LEAST_WORDS * len(pieces):
        return False
    separators = "" if punctuated and len(sample) < 3 else "\t;|," if punctuated else "\t;|, "
    return not any(_cuts_evenly(sample, separator) for separator in separators)


def _cuts_evenly(sample: list[str], separator: str) -> bool:
    lower = sample[len(sample) // 4 :]  # titles lie on top
    widths = Counter(len(next(csv.reader([line], delimiter=separator, skipinitialspace=True))) for line in lower)
    width, lines = widths.most_common(1)[0]
    # Short sentences often have the same number of words, so only a perfect fit makes spaces a separator.
    return width > 1 and lines >= (1 if separator == " " else EVEN) * len(lower)


def read(lines: list[str], file_name: str, options: ReadOptions) -> Table:
    numbered = [(number, " ".join(line.split())) for number, line in enumerate(lines, 1) if line.strip()]
    has_header = numbered[0][1].isidentifier() if options.header is None else options.header
    name = numbered.pop(0)[1] if has_header else COLUMN
    sentences = ((number, sentence) for number, passage in _passages(numbered) for sentence in _sentences(passage))
    found = list(islice(sentences, MAX_ROWS + 1))
    check_size(len(found), 1)
    cells, starts = [sentence for _, sentence in found], [number for number, _ in found]
    return Table(file_name, [name], [cells], starts, options, has_header, declared={name: Declaration("text")})


def _passages(numbered: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The lines, with those joined up that were only broken to fit a page. Without full stops there are none."""
    punctuated = 5 * sum(bool(_END.search(line)) for _, line in numbered) >= len(numbered)
    held: list[str] = []
    for index, (number, line) in enumerate(numbered):
        held.append(line)
        followed = index + 1 < len(numbered) and numbered[index + 1][0] == number + 1
        if not (punctuated and followed and len(line) >= WRAPPED_WIDTH):
            yield number + 1 - len(held), " ".join(held)
            held = []


def _sentences(passage: str) -> Iterator[str]:
    cuts = chain([0], (end.end() for end in _END.finditer(passage)), [len(passage)])
    parts = (passage[start:end].strip() for start, end in pairwise(cuts))
    return (part for part in parts if any(map(str.isalnum, part)))
