"""Free text as word counts."""

import re

WORD = re.compile(r"\w+(?:'\w+)*")


def words_of(text: str) -> list[str]:
    """The words in order, in lower case. An apostrophe inside a word belongs to it; other punctuation is dropped."""
    return WORD.findall(text.lower().replace("’", "'"))
