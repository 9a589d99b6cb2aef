"""Whether counts of draws fit a probability, or another count.

A sample is looked at twice before it is complete, and may stop there if it fits very closely.
Only a complete sample can fail, so the early looks never reject a right answer.
"""

import math
from collections.abc import Iterable

# By Chernoff's bound, a right count is this surprising with probability under 2 exp(-29.5), or
# 3.1e-13. Over 3,000 possible results in an assignment, that stays under 1e-9.
_IMPOSSIBLY_SURPRISING = 29.5
# Telling two samples apart costs only a diagnosis, and a wrong diagnosis is worse than none.
_DIFFERENT_SAMPLES = 9.0
_FEWEST_TO_STOP_EARLY = 100  # A look costs about as much as the draws that it would save.
# A fault that takes a complete sample this many standard deviations past its limit is as far past
# the limit of each early look. So the looks let through hardly any fault that it would catch.
_CLEARLY = 5
# A result that a complete sample would hold this often must have been seen before it may stop.
_SURELY_SEEN = 5


def looks(draws: int) -> list[int]:
    """The sizes at which a sample is looked at. The last is the complete sample."""
    return [draws // 3, draws // 2, draws] if draws >= _FEWEST_TO_STOP_EARLY else [draws]


def _surprise(count: int, draws: int, probability: float) -> float:
    """The number of draws times the Kullback-Leibler divergence of the share from `probability`."""
    total = 0.0
    for seen, chance in ((count, probability), (draws - count, 1 - probability)):
        if seen:
            total += seen * math.log(seen / draws / chance) if chance > 0 else math.inf
    return total


def fits(count: int, draws: int, probability: float, sizes: int = 1, part: float = 1) -> bool:
    """Whether draws with this probability could give this count.

    If chance decided the number of draws too, `sizes` is how many values it could have had.
    At an early look, `part` is the share of the sample that has been drawn.
    """
    limit = _IMPOSSIBLY_SURPRISING + math.log(sizes)
    if part == 1:
        return _surprise(count, draws, probability) < limit
    mean = draws * probability
    if not count and mean / part >= _SURELY_SEEN:
        return False
    # A surprise of s is about sqrt(2 s) standard deviations, and a fault's grow as sqrt(draws).
    deviations = (math.sqrt(2 * limit) + _CLEARLY) * math.sqrt(part) - _CLEARLY
    # For a rare result, the plain distance is the stricter measure of too many.
    is_near = abs(count - mean) <= deviations * math.sqrt(mean * max(1 - probability, 0))
    return is_near and _surprise(count, draws, probability) < deviations**2 / 2


def alike(first: int, second: int, draws: int) -> bool:
    """Whether two counts could come from one probability."""
    pooled = (first + second) / (2 * draws)
    return _surprise(first, draws, pooled) + _surprise(second, draws, pooled) < _DIFFERENT_SAMPLES


def alike_in_all(counts: Iterable[tuple[int, int]]) -> bool:
    """Whether two samples of one size could be alike, given how often each holds each result.

    Many small differences add up here. By chance, a result adds less than 1 on average.
    """
    excess = (_surprise(first, first + second, 0.5) - 1 for first, second in counts)
    return sum(excess) < _DIFFERENT_SAMPLES
