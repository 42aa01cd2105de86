"""Ticks."""

import math


def ticks(low: float, high: float, most: float, least_step: float = 0) -> list[tuple[float, str]]:
    """Round values from low to high, with just the digits that tell them apart."""
    rough = max((high - low) / max(most, 1), least_step)
    if not rough > 0:
        return [(low, f"{low:.4g}")]
    power = math.floor(math.log10(rough))
    step = next(size for multiple in (1, 2, 5, 10) if (size := multiple * 10.0**power) >= rough * (1 - 1e-9))
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]
    power = math.floor(math.log10(step) + 1e-9)
    digits = max(math.floor(math.log10(max(abs(low), abs(high), step))) - power, 0)
    style = f".{max(-power, 0)}f" if -5 < power < 6 else f".{digits}e"
    return [(value, f"{value:{style}}".replace("-", "−") if value else "0") for value in values]
