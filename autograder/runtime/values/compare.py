"""Where a value differs from what the key expects."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from ..model.key import Tolerance
from ..model.protocol import Observation
from .encoding import Array, Frequencies, Mixture, OneOf, Opaque, Unordered, decode, decode_expected
from .frequencies import fits, looks

Path = tuple[Any, ...]
_REMEMBERED_BYTES = 16_000


class Difference(NamedTuple):
    """One place where a value is not as expected."""

    path: Path  # Such as ("Q", 35, 2).
    expected: Any
    actual: Any
    kind: Literal["value", "shape", "missing", "extra", "frequency"] = "value"


def passes(expected: bytes, observation: Observation, tolerance: Tolerance) -> bool:
    """Whether an observation matches what the key expects."""
    if observation == expected or not isinstance(observation, bytes):
        return observation == expected
    compare = _remembered if len(observation) <= _REMEMBERED_BYTES else _compare
    return compare(expected, observation, tolerance)


def _compare(expected: bytes, observation: bytes, tolerance: Tolerance) -> bool:
    return matches(decode_expected(expected), decode(observation), tolerance)


# A class rounds in only a few ways and repeats a few mistakes, so the same bytes come back often.
_remembered = lru_cache(maxsize=2048)(_compare)


def matches(expected: Any, actual: Any, tolerance: Tolerance) -> bool:
    """Whether a decoded value matches the expected one."""
    return next(differences(expected, actual, tolerance), None) is None


def differences(
    expected: Any, actual: Any, tolerance: Tolerance, path: Path = ()
) -> Iterator[Difference]:
    """Each place where a decoded value does not match the expected one."""
    if expected == actual:
        return
    if is_number(expected):
        if not (is_number(actual) and _close(expected, actual, tolerance)):
            sized = isinstance(actual, Array | list | dict)
            yield Difference(path, expected, actual, "shape" if sized else "value")
    elif isinstance(expected, Array) and isinstance(actual, Array):
        yield from _array_differences(expected, actual, tolerance, path)
    elif isinstance(expected, dict) and isinstance(actual, dict):
        for key, value in expected.items():
            if key not in actual:
                yield Difference((*path, key), value, None, "missing")
            elif value != actual[key]:
                yield from differences(value, actual[key], tolerance, (*path, key))
        for key in actual:
            if key not in expected:
                yield Difference((*path, key), None, actual[key], "extra")
    elif isinstance(expected, Array | list):
        wanted, given = as_list(expected), as_list(actual)
        if isinstance(actual, Array) and _is_record(wanted):
            yield Difference(path, expected, Opaque("an array, which makes every field a float"))
        elif not isinstance(given, list) or len(given) != len(wanted):
            yield Difference(path, expected, actual, "value" if actual is None else "shape")
        else:
            if wanted and all(isinstance(item, float) for item in wanted):
                tolerance = tolerance.for_table(max(map(abs, wanted)))
            for index, pair in enumerate(zip(wanted, given)):
                yield from differences(*pair, tolerance, (*path, index))
    elif isinstance(expected, OneOf):
        yield from _nearest(expected, actual, tolerance, path)
    elif isinstance(expected, Frequencies):
        yield from _frequency_differences(expected, actual, tolerance, path)
    elif not _fits_pattern(expected, as_list(actual), tolerance):
        yield Difference(path, expected, actual)


def is_number(value: Any) -> bool:
    """Whether a decoded value is a number."""
    return isinstance(value, (int, float))


def as_list(value: Any) -> Any:
    """An array as nested lists. Any other value stays as it is."""
    return value.numbers().tolist() if isinstance(value, Array) else value


def _is_record(items: list[Any]) -> bool:
    """Whether flags stand beside numbers, as in a named tuple that no array can replace."""
    return len({isinstance(item, bool) for item in items}) == 2


def _close(expected: float, actual: float, tolerance: Tolerance) -> bool:
    if not math.isfinite(expected):
        return math.isnan(expected) and math.isnan(actual)
    if isinstance(expected, int) and isinstance(actual, int):
        return False
    return abs(actual - expected) <= tolerance.atol + tolerance.rtol * abs(expected)


def _array_differences(
    expected: Array, actual: Array, tolerance: Tolerance, path: Path
) -> Iterator[Difference]:
    if expected.shape != actual.shape:
        yield Difference(path, expected, actual, "shape")
        return
    wanted, given = np.frombuffer(expected.data), np.frombuffer(actual.data)
    tolerance = tolerance.for_table(float(np.abs(wanted).max(initial=0)))
    for position in (wanted != given).nonzero()[0].tolist():
        pair = wanted.item(position), given.item(position)
        if not _close(*pair, tolerance):
            index = map(int, np.unravel_index(position, expected.shape))
            yield Difference((*path, *index), *pair)


def _nearest(choices: OneOf, actual: Any, tolerance: Tolerance, path: Path) -> list[Difference]:
    if any(matches(choice, actual, tolerance) for choice in choices.parts):
        return []
    nearest = min(
        (list(differences(each, actual, tolerance, path)) for each in choices.parts), key=len
    )
    whole = nearest[0].actual is actual and nearest[0].kind == "value"
    return [Difference(path, choices, actual)] if whole else nearest


def _fits_pattern(pattern: Any, actual: Any, tolerance: Tolerance) -> bool:
    if not isinstance(actual, list):
        return False
    if isinstance(pattern, Mixture):
        mask = as_list(pattern.parts[0])
        if len(actual) != len(mask) or not all(map(is_number, actual)):
            return False
        ceilings = [math.inf if allowed else tolerance.atol for allowed in mask]
        within = all(-tolerance.atol <= share <= top for share, top in zip(actual, ceilings))
        return within and matches(1.0, sum(actual), tolerance)
    if isinstance(pattern, Unordered) and len(actual) == len(pattern.parts):
        inexact = (part for part in pattern.parts if part not in actual)
        return all(any(matches(part, item, tolerance) for item in actual) for part in inexact)
    return False


def tally_of(draws: Any) -> list[tuple[Any, int]]:
    """The results and counts in an observation of draws. Empty if it is not well formed."""
    match draws:
        case {"tally": list(pairs)}:
            tally = [
                (pair[0], pair[1]) for pair in pairs if isinstance(pair, list) and len(pair) == 2
            ]
            if all(isinstance(count, int) and count > 0 for _, count in tally):
                return tally
    return []


def position_of(drawn: Any, results: list[Any], tolerance: Tolerance) -> int | None:
    """The index of the result that a draw matches, if there is one."""
    if drawn in results:
        return results.index(drawn)
    return next((at for at, each in enumerate(results) if matches(each, drawn, tolerance)), None)


def _frequency_differences(
    expected: Frequencies, actual: Any, tolerance: Tolerance, path: Path
) -> Iterator[Difference]:
    draws, chances = expected.parts
    tally = tally_of(actual)
    made = sum(count for _, count in tally)
    if made not in looks(draws):
        yield Difference(path, expected, actual)
        return
    possible = [result for result, _ in chances]
    counts = [0] * len(possible)
    for drawn, count in tally:
        if (index := position_of(drawn, possible, tolerance)) is None:
            yield from list(differences(OneOf(*possible), drawn, tolerance, path))[:1]
            return
        counts[index] += count
    for (result, probability), count in zip(chances, counts):
        if not fits(count, made, probability, part=made / draws):
            yield Difference((*path, result), probability, count / made, "frequency")
