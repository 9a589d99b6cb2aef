"""Calling a function and observing what it does. Workers and the key builder share this code."""

import inspect
import io
import operator
import pickle
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import count
from typing import Any, TypeVar

import numpy as np

from ..model.protocol import Calls, Observation, Raised, Returns
from ..values.encoding import MAX_VALUE_BYTES, Opaque, encode, encode_pattern
from ..values.frequencies import looks

Arguments = tuple[Any, ...]
Function = Callable[..., Any]
_Result = TypeVar("_Result")


class _Unpickler(pickle.Unpickler):
    def __init__(self, calls: Calls, stub: Callable[[str], Any]) -> None:
        super().__init__(io.BytesIO(calls.inputs))
        self._stub, self._seeds = stub, count(calls.seed)

    def persistent_load(self, name: str) -> Any:
        return self._stub(name) if name else np.random.default_rng(next(self._seeds))


def watched(calls: Calls, arguments: Sequence[Any]) -> dict[str, Any]:
    """The arguments that are compared after a call, by name."""
    return {name: arguments[position] for name, position in calls.watch.items()}


def is_generator(value: Any) -> bool:
    """Whether it is a source of random numbers."""
    return isinstance(value, (np.random.Generator, np.random.RandomState))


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


CONVERTERS: dict[Returns, Callable[[Any], Any]] = {"integer": _integer, "letters": _letters}


def _no_judge(case: int, question: bytes) -> bytes:
    return b""


def _raise(error: BaseException, _: int) -> Raised:
    raise error


@dataclass
class Caller:
    """A function, with what is needed to call it on a check's inputs."""

    function: Function
    returns: Returns
    stub: Callable[[str], Any]  # This gives the function that a `Stub` argument stands for.
    describe: Callable[[BaseException, int], Raised] = _raise
    encode: Callable[[Any], bytes] = encode
    driver: Function | None = None  # This is given code that takes a class, and uses it.
    ask: Callable[[int, bytes], bytes] = _no_judge  # This sends an `Ask` about a call.
    returned: bool = False  # Whether a function that works in place has given back a value.

    @cached_property
    def call(self) -> Function:
        """What is called with a check's arguments."""
        return partial(self.driver, self.function) if self.driver else self.function

    def signature(self) -> inspect.Signature:
        """The signature of `call`. A driver's `*arguments` are those of the class's constructor."""
        own = inspect.signature(self.call)
        parameters = list(own.parameters.values())
        if self.driver and parameters and parameters[-1].kind == inspect.Parameter.VAR_POSITIONAL:
            parameters[-1:] = inspect.signature(self.function).parameters.values()
        return own.replace(parameters=parameters)

    def for_patterns(self) -> "Caller":
        """A caller whose observations can be expected of others: a set's order does not count."""
        return replace(self, encode=encode_pattern)

    def inputs(self, calls: Calls) -> list[Arguments]:
        """Fresh arguments, with generators and functions in their places."""
        inputs: list[Arguments] = _Unpickler(calls, self.stub).load()
        return inputs

    def observe(self, calls: Calls, arguments: Sequence[Any], result: Any) -> bytes:
        """Encode the result and the watched arguments of a call that has been made."""
        seen = watched(calls, arguments)
        if self.returns != "nothing":
            seen["return"] = result
        elif result is not None:
            self.returned = True
        try:
            data = self.encode(seen)
        except (RecursionError, OverflowError, UnicodeError):
            return encode(Opaque("a value that is too large or too deeply nested, or holds itself"))
        return data if len(data) <= MAX_VALUE_BYTES else encode(Opaque("a huge value"))

    def sample(
        self,
        calls: Calls,
        case: int,
        draw: Callable[[int], Iterable[_Result]],
        observe: Callable[[Counter[_Result]], bytes],
    ) -> bytes:
        """Count what `draw(times)` gives until the sample is complete, or the judge has enough."""
        tally, complete = Counter[_Result](), calls.draws[case]
        for size in looks(complete) if calls.may_stop else [complete]:
            tally.update(draw(size - tally.total()))
            seen = observe(tally)
            if size < complete and len(seen) <= MAX_VALUE_BYTES and self.ask(case, seen):
                break
        return seen

    def call_each(self, calls: Calls, inputs: list[Arguments]) -> list[Observation]:
        """Make the calls, and observe after each one."""
        observations: list[Observation] = []
        convert = CONVERTERS.get(self.returns)
        for index, arguments in enumerate(inputs):
            try:
                result = self.call(*arguments)
                result = convert(result) if convert else result
                observations.append(self.observe(calls, arguments, result))
            except BaseException as error:
                observations.append(self.describe(error, index))
                if calls.traced or isinstance(error, MemoryError | RecursionError):
                    break
        return observations
