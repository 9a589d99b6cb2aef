"""The check that counts what a sampler draws."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from msgspec import Raw
from msgspec.structs import replace

from ..model.errors import AuthorError, BadReference
from ..model.key import Tolerance
from ..model.protocol import Calls, Observation
from ..values import frequencies
from ..values.compare import matches, position_of, tally_of
from ..values.encoding import Frequencies, OneOf, decode, encode, encode_pattern
from .caller import CONVERTERS, Arguments, Caller, watched
from .check import Check, Reference, options, require
from .declaration import FUNCTION, Count

_CERTAIN_DRAWS = 60  # For arguments with only one possible result.
_MAX_RESULTS = 200  # Samples with more different results than this are not compared.


@dataclass(frozen=True)
class Distribution(Check):
    """Many calls of a function that samples from its `RNG` argument and changes nothing else.

    `probabilities(*arguments)` gives a dict from each possible result to its probability, or a
    `OneOf` such dicts. The default number of draws detects a probability that is off by 0.1. A
    tuple of arguments with one possible result gets only a few dozen draws.
    """

    probabilities: Annotated[Callable[..., dict[Any, float] | OneOf], FUNCTION]
    draws: Count = 3301

    tag = "draws"
    random = True

    def schedule(self, calls: Calls, inputs: list[Arguments]) -> Calls:
        certain = [all(len(table) == 1 for table in self._tables(each)) for each in inputs]
        return replace(calls, draws=[_CERTAIN_DRAWS if each else self.draws for each in certain])

    def expect(self, calls: Calls, reference: Reference, seen: list[bytes]) -> list[bytes]:
        expected = []
        for arguments, draws in zip(reference.caller.inputs(calls), calls.draws):
            patterns = OneOf(*(Frequencies(draws, table) for table in self._tables(arguments)))
            expected.append(encode_pattern(watched(calls, arguments) | {"return": patterns}))
        problem = "does not draw with the stated probabilities, or not from its RNG alone"
        require(expected, seen, reference.tolerance, problem)
        if self.results(reference.caller, calls) != seen:
            raise BadReference(problem)
        return expected

    def _tables(self, arguments: Arguments) -> list[list[tuple[Any, float]]]:
        tables = options(self.probabilities(*arguments), "probabilities")
        if not all(math.isclose(sum(table.values()), 1) for table in tables):
            raise AuthorError("the probabilities do not sum to 1")
        return [[(result, float(p)) for result, p in table.items() if p > 0] for table in tables]

    @classmethod
    def observe(cls, caller: Caller, calls: Calls) -> list[Observation]:
        observations: list[Observation] = []
        for index, arguments in enumerate(caller.inputs(calls)):
            draw = partial(_draw, caller, arguments)
            observe = partial(_observe_tally, caller, calls, arguments)
            try:
                observations.append(caller.sample(calls, index, draw, observe))
            except BaseException as error:
                observations.append(caller.describe(error, index))
        return observations

    @classmethod
    def alike(cls, first: bytes, second: bytes, tolerance: Tolerance) -> bool:
        one, other = decode(first), decode(second)
        if not (isinstance(one, dict) and isinstance(other, dict)):
            return False
        draws = one.pop("return"), other.pop("return", None)
        tallies = list(map(tally_of, draws))
        totals = {sum(count for _, count in tally) for tally in tallies}
        if len(totals) > 1 or max(map(len, tallies)) > _MAX_RESULTS:
            return False
        if not matches(one, other, tolerance):
            return False
        results = [result for result, _ in tallies[0]]
        counts: defaultdict[int, list[int]] = defaultdict(lambda: [0, 0])
        for side, tally in enumerate(tallies):
            for drawn, count in tally:
                if (at := position_of(drawn, results, tolerance)) is None:
                    at = len(results)
                    results.append(drawn)
                counts[at][side] += count
        return all(frequencies.alike(a, b, min(totals)) for a, b in counts.values())

    @classmethod
    def size_limit(cls, expected: bytes) -> int:
        return (1 << 16) + 200 * len(expected)  # Each result is sent many times over.


def _observe_tally(
    caller: Caller, calls: Calls, arguments: Arguments, tally: Counter[bytes]
) -> bytes:
    pairs = [(Raw(value), times) for value, times in tally.items()]
    return caller.observe(calls, arguments, {"tally": pairs})


def _draw(caller: Caller, arguments: Arguments, draws: int) -> list[bytes]:
    function = caller.call
    if convert := CONVERTERS.get(caller.returns):
        return [encode(convert(function(*arguments))) for _ in range(draws)]
    return [encode(function(*arguments)) for _ in range(draws)]
