"""What the user sets."""

from dataclasses import dataclass

from playground.core.parameters import choice, flag, integer, number, text

MASKED, NEXT_WORD, NEXT_SENTENCE = "masked", "next-word", "next-sentence"
MOST_TOKENS = 16


@dataclass(frozen=True)
class Parameters:
    task: str = choice(
        MASKED,
        "Task",
        {MASKED: "masked word", NEXT_WORD: "next word", NEXT_SENTENCE: "next sentence"},
        help="The next word task uses a causal mask, even when the table gives the vectors.",
        clears=("word",),
    )
    sentence: str = text(
        "Your sentence",
        help="A sentence to show, which is not used for training. "
        "Write ___ for a masked word. For the next sentence task, write two sentences.",
        clears=("word",),
    )
    word: int | None = integer(
        None,
        "Word to follow",
        1,
        MOST_TOKENS,
        off="auto",
        help="The word's position; too large a number means the last word. "
        "You can also click a word. The masked word task masks this word.",
    )
    temperature: float = number(
        1,
        "T · temperature",
        0.1,
        10,
        log=True,
        when={"task": (NEXT_WORD,)},
        help="Divides the logits when a word is sampled. Training does not use it.",
    )
    positions: bool = flag(True, "Position embeddings", help="Without them, attention cannot see the words' order.")
    key_size: int = integer(16, "d · key size", 1, 32, help="The length of each query, key and value vector.")
    learning_rate: float = number(
        0.003, "η · learning rate", 0.0001, 0.1, log=True, help="The learning rate of the Adam optimiser."
    )
    max_iter: int = integer(14, "Epochs", 1, 200, limits=(1, 1_000), log=True)
    max_features: int = integer(
        100,
        "Vocabulary size",
        3,
        500,
        log=True,
        help="How many of the most common words are kept. All others are read as [UNK].",
    )
    validation_fraction: float = number(0.2, "Validation fraction", 0, 0.5, percent=True)
