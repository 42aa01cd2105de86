"""A guess about a column looks at a few hundred of its cells."""

from collections.abc import Callable, Sequence

from playground.data.cells import PLACEHOLDERS

STRAY_SHARE = 0.1
SAMPLE_CELLS = 200


def sample_of(cells: Sequence[str]) -> list[str]:
    """Cells that hold something, from all over the column."""
    present = [cell for cell in cells[:: len(cells) // (5 * SAMPLE_CELLS) + 1] if cell not in PLACEHOLDERS]
    if len(present) < SAMPLE_CELLS:  # a short or a sparse column
        present = [cell for cell in cells if cell not in PLACEHOLDERS]
    return present[:: len(present) // SAMPLE_CELLS + 1]


def mostly(fits: Callable[[str], bool], sample: Sequence[str]) -> bool:
    """Whether all but a few strays fit."""
    fitting = sum(map(fits, sample))
    return len(sample) - fitting <= max(1, STRAY_SHARE * len(sample)) and 2 * fitting > len(sample)
