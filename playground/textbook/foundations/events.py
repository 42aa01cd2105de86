"""Probability by counting. An event is (n,): whether it holds for each point."""

from playground.textbook.arrays import Array


def probability(E: Array) -> float:
    favourable = int(E.sum())
    return favourable / len(E)


def joint(E: Array, F: Array) -> float:
    both = E & F
    return probability(both)


def conditional(E: Array, given: Array) -> float | None:
    """None if the condition never happens."""
    remaining = E[given]
    return probability(remaining) if given.any() else None


def bayes_rule(likelihood: float, prior: float, evidence: float) -> float:
    """P(E | F) from P(F | E), P(E) and P(F)."""
    return likelihood * prior / evidence


def independent(E: Array, F: Array) -> bool:
    """P(E and F) = P(E) P(F), in whole numbers so that it is exact."""
    n = len(E)
    return bool((E & F).sum() * n == E.sum() * F.sum())
