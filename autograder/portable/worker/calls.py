"""Making a check's calls and observing what they do. The key is built with this same code."""

import io
import operator
import pickle
import re
from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from msgspec import Raw

from ..protocol import Calls, Observation, Raised, Returns, Seen
from ..values import MAX_VALUE_BYTES, Opaque, encode

Arguments = tuple[Any, ...]
REPEATED_DRAWS = 60
_CHANGEABLE = np.ndarray, list, dict


class _Unpickler(pickle.Unpickler):
    def __init__(self, calls: Calls, stub: Callable[[str], Any]) -> None:
        super().__init__(io.BytesIO(calls.inputs))
        self._stub, self._seeds = stub, count(calls.seed)

    def persistent_load(self, name: str) -> Any:
        return self._stub(name) if name else np.random.default_rng(next(self._seeds))


def load_inputs(calls: Calls, stub: Callable[[str], Any]) -> list[Arguments]:
    """Fresh arguments, with generators and the student's functions in their places."""
    inputs: list[Arguments] = _Unpickler(calls, stub).load()
    return inputs


def _integer(result: Any) -> Any:
    try:
        return operator.index(result)
    except TypeError:
        return None if result is None else Opaque(f"{result!r:.40}, which is not an integer")


def _letters(result: Any) -> Any:
    """ "B", "(b)", "a and c" and ["c", "a"] are all ways to choose."""
    if isinstance(result, list | tuple | set | frozenset):
        result = " ".join(map(str, result))
    if not isinstance(result, str):
        return result
    return "".join(sorted(set(re.sub(r"\band\b|[\W_]", "", result.lower()))))


def _kept(result: Any) -> Any:
    """A result that later calls cannot change."""
    return deepcopy(result) if isinstance(result, _CHANGEABLE) else result


_AS: dict[Returns, Callable[[Any], Any]] = {"integer": _integer, "letters": _letters}


@dataclass
class Caller:
    function: Callable[..., Any]
    returns: Returns
    stub: Callable[[str], Any]
    describe: Callable[[BaseException, int], Raised]
    encode: Callable[[Any], bytes] = encode

    def run(self, calls: Calls) -> Seen:
        inputs = load_inputs(calls, self.stub)
        self._returned = False
        if calls.kind == "replay":
            observations = self._replay(calls, inputs)
        elif calls.kind == "draws":
            observations = self._draw(calls, inputs)
        else:
            observations = self._call_each(calls, inputs)
        return Seen(observations, self._returned)

    def _observe(self, calls: Calls, arguments: Arguments, result: Any) -> bytes:
        seen = {name: arguments[position] for name, position in calls.watch.items()}
        if self.returns != "nothing":
            seen["return"] = result
        elif result is not None:
            self._returned = True
        try:
            data = self.encode(seen)
        except (RecursionError, OverflowError, UnicodeError):
            return encode(Opaque("a value that is too large or too deeply nested, or holds itself"))
        return data if len(data) <= MAX_VALUE_BYTES else encode(Opaque("a huge value"))

    def _call_each(self, calls: Calls, inputs: list[Arguments]) -> list[Observation]:
        observations: list[Observation] = []
        convert = _AS.get(self.returns)
        for index, arguments in enumerate(inputs[: calls.stops[-1]] if calls.stops else inputs):
            try:
                result = self.function(*arguments)
                result = convert(result) if convert else result
                observations.append(self._observe(calls, arguments, result))
            except BaseException as error:
                observations.append(self.describe(error, index))
                if calls.kind == "trace" or isinstance(error, MemoryError | RecursionError):
                    break
        return observations

    def _replay(self, calls: Calls, inputs: list[Arguments]) -> list[Observation]:
        observations: list[Observation] = []
        function, index = self.function, 0
        keep = _AS.get(self.returns, _kept)
        try:
            for start, stop in zip([0, *calls.stops], calls.stops):
                results: Any = []
                if self.returns == "nothing":
                    for index in range(start, stop):
                        results = function(*inputs[index])
                else:
                    for index in range(start, stop):
                        results.append(keep(function(*inputs[index])))
                observations.append(self._observe(calls, inputs[index], results))
        except BaseException as error:
            observations.append(self.describe(error, index))
        return observations

    def _draw(self, calls: Calls, inputs: list[Arguments]) -> list[Observation]:
        observations: list[Observation] = []
        twins = load_inputs(calls, self.stub)
        for index, (arguments, twin, draws) in enumerate(zip(inputs, twins, calls.draws)):
            try:
                drawn = self._sample(arguments, draws)
                result = {
                    "tally": [(Raw(value), times) for value, times in Counter(drawn).items()],
                    "first": b"".join(drawn[:REPEATED_DRAWS]),
                    "again": b"".join(self._sample(twin, min(draws, REPEATED_DRAWS))),
                }
                observations.append(self._observe(calls, arguments, result))
            except BaseException as error:
                observations.append(self.describe(error, index))
        return observations

    def _sample(self, arguments: Arguments, draws: int) -> list[bytes]:
        function = self.function
        if self.returns == "integer":
            return [encode(_integer(function(*arguments))) for _ in range(draws)]
        return [encode(function(*arguments)) for _ in range(draws)]
