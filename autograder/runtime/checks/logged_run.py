"""One run of a function, as the list of the calls that it makes on one of its arguments."""

import inspect
import pickle
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..model.protocol import Calls
from .branches import Brancher
from .caller import Arguments, Caller, Function, is_generator, watched

Events = tuple[bytes, ...]
_NOT_LOGGED = {type(None), np.random.Generator, np.random.RandomState, Brancher}
_Hook = Callable[[list[Any]], None]


class LoggedRun:
    """Runs a function again and again, each time on new copies of the same arguments.

    With `one_instance`, the class is called only once, and its object keeps the updated arguments.
    """

    def __init__(
        self, caller: Caller, calls: Calls, arguments: Arguments, one_instance: bool = False
    ) -> None:
        assert calls.logged
        self._caller = replace(caller, function=_once(caller.function)) if one_instance else caller
        self._calls, self._arguments = calls, arguments
        self._position, self._method = calls.logged
        changing = {self._position} if one_instance else {self._position, *calls.watch.values()}
        self._copiers = [(position, _copier(arguments[position])) for position in changing]
        method = getattr(arguments[self._position], self._method)
        self._parameters = list(inspect.signature(method).parameters)
        self.result_fields: list[str] = []  # The logged method's named tuple has these fields.

    def events(self, rng: Brancher | None = None, after_event: _Hook | None = None) -> Events:
        """Make one run. `rng` takes the place of the generator among the arguments."""
        arguments = list(self._arguments)
        if rng:
            arguments = [rng if is_generator(each) else each for each in arguments]
        for position, copy in self._copiers:
            arguments[position] = copy()
        events: list[bytes] = []
        owner, state = arguments[self._position], watched(self._calls, arguments)
        method, encode = getattr(owner, self._method), self._caller.encode

        def logged(*values: Any, **keywords: Any) -> Any:
            result = method(*values, **keywords)
            if keywords:
                values += tuple(map(keywords.get, self._parameters[len(values) :]))
            call = {n: x for n, x in zip(self._parameters, values) if type(x) not in _NOT_LOGGED}
            events.append(encode({"call": call, "gave": result, **state}))
            self.result_fields = getattr(result, "_fields", [])
            if after_event:
                after_event(arguments)
            return result

        vars(owner)[self._method] = logged
        result = self._caller.call(*arguments)
        vars(owner).pop(self._method, None)  # It makes a cycle, which keeps the run in memory.
        return (*events, self._caller.observe(self._calls, arguments, result))

    def repeated(self, times: int) -> list[Events]:
        """Make several runs."""
        return [self.events() for _ in range(times)]

    def tilted(self, names: list[str], tilt: float) -> Callable[[Brancher], Events]:
        """Like `events`, with a slope of `tilt` laid on the named tables after each event."""

        def lay_slope(slopes: dict[str, Any], arguments: list[Any]) -> None:
            for name in names:
                if isinstance(table := arguments[self._calls.watch[name]], np.ndarray):
                    table -= slopes.get(name, 0)
                    # Whole numbers are exact in every implementation, so their ties are meant.
                    rounded = np.abs(table - table.round()) > 1e-9
                    slopes[name] = (
                        rounded * np.arange(table.shape[-1]) * tilt if rounded.any() else 0
                    )
                    table += slopes[name]

        return lambda rng: self.events(rng, partial(lay_slope, {}))


def _once(function: Function) -> Function:
    """A function that always gives the result of its first call."""
    results: list[Any] = []

    def first_result(*arguments: Any, **keywords: Any) -> Any:
        if not results:
            results.append(function(*arguments, **keywords))
        return results[0]

    return first_result


def _copier(value: Any) -> Callable[[], Any]:
    """A function that makes independent copies. A general copy would be a third of a run's cost."""
    if isinstance(value, np.ndarray):
        return value.copy
    with suppress(TypeError):
        if all(map(_is_constant, vars(value).values())) and not isinstance(value, Collection):
            return partial(_shallow_copy, value)
    return partial(pickle.loads, pickle.dumps(value))


def _is_constant(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    return value is None or isinstance(value, int | float | str)


def _shallow_copy(value: Any) -> Any:
    """Like `copy.copy`, which would add 5% to the time of a short run."""
    copy = object.__new__(type(value))
    vars(copy).update(vars(value))
    return copy
