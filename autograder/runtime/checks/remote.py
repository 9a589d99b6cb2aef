"""An object that stays with the judge, and its stand-in in the worker."""

import hashlib
import io
import pickle
from collections.abc import Callable
from functools import cache, partial
from pkgutil import resolve_name
from typing import Any

import numpy as np

from ..model.protocol import Calls, Observation, Stopped
from ..model.text import printable, shorten
from ..values.encoding import Array, decode, encode
from .caller import is_generator

# These bound what one check can cost the judge.
MAX_QUESTIONS, _MAX_QUESTION_BYTES, _MAX_RESULT_BYTES = 100_000, 2_000, 200_000
_ERRORS = ValueError, TypeError, IndexError, KeyError
_GENERATOR = b"generator"  # This travels in place of the student's own random generator.


class Remote:
    """The stand-in. It holds the object's public attributes, and passes its method calls on."""

    def __init__(self, ask: Callable[[bytes], bytes]) -> None:
        def call(name: str, *values: Any, **keywords: Any) -> Any:
            sent = [_GENERATOR if is_generator(x) else x for x in (*values, *keywords.values())]
            record, result, attributes = pickle.loads(ask(encode((name, sent, list(keywords)))))
            vars(self).update(attributes)
            if isinstance(result, Exception):
                raise result
            return _class_named(record)._make(result) if record else result

        vars(self).update({name: partial(call, name) for name in call("")})

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"this object is hidden, and has only {', '.join(vars(self))}")


def _name_of(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


@cache  # A world sends the same class with every step.
def _class_named(name: str) -> Any:
    return resolve_name(name)


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Send a class by its name, since the judge's copy of the toolkit cannot be imported."""
        if isinstance(value, type) and value.__module__ != "builtins":
            return _class_named, (_name_of(value),)
        return NotImplemented


class Host:
    """Holds one check's hidden objects, answers for them, and judges the results."""

    def __init__(self, calls: Calls, loads: Callable[[bytes], Any]) -> None:
        self._objects, self._reached, self._needed = loads(calls.hidden)
        # The worker knows the seed of its own generators, so this one comes from what it lacks.
        self._rng = np.random.RandomState(list(hashlib.sha256(calls.hidden).digest()))
        self._questions_left = MAX_QUESTIONS
        self._methods: list[list[str]] = []
        self._attributes: list[list[str]] = []
        for each in self._objects:
            public = [name for name in dir(each) if not name.startswith("_")]
            self._methods.append([name for name in public if callable(getattr(each, name))])
            self._attributes.append([name for name in public if name not in self._methods[-1]])

    def answer(self, case: int, question: bytes) -> bytes:
        """Call a method with untrusted arguments. No name at all asks for the methods' names."""
        self._questions_left -= 1
        if self._questions_left < 0 or not 0 <= case < len(self._objects):
            raise Stopped(f"used a hidden object more than {MAX_QUESTIONS:,} times")
        hidden = self._objects[case]
        try:
            name, sent, keywords = decode(question[:_MAX_QUESTION_BYTES])
            result: Any = self._methods[case]
            if name in result:
                values = [x if type(x) is int else self._received(x) for x in sent]
                named = {key: values.pop() for key in reversed(keywords)} if keywords else {}
                result = getattr(hidden, name)(*values, **named)
        except Exception as error:
            # Only the text goes back, since an exception can hold a part of the object.
            kind = next((each for each in _ERRORS if isinstance(error, each)), RuntimeError)
            result = kind(str(error))
        attributes = {name: getattr(hidden, name) for name in self._attributes[case]}
        # A named tuple is the usual result, and its class would take most of the time to pickle.
        record = _name_of(type(result)) if hasattr(result, "_make") else ""
        answer = io.BytesIO()
        _Pickler(answer).dump((record, tuple(result) if record else result, attributes))
        return answer.getvalue()

    def _received(self, value: Any) -> Any:
        return self._rng if value == _GENERATOR else _with_arrays(value)

    def judge(self, observations: list[Observation]) -> list[Observation]:
        """Replace each result by its problem, and the numbers of goals reached and needed."""
        problems = [
            self._problem(hidden, each) if isinstance(each, bytes) else "an error"
            for hidden, each in zip(self._objects, observations)
        ]
        reached = problems.count("")
        return [
            encode([problem, reached, self._needed]) if isinstance(each, bytes) else each
            for problem, each in zip(problems, observations)
        ]

    def _problem(self, hidden: Any, observation: bytes) -> str:
        try:
            seen = decode(observation[:_MAX_RESULT_BYTES])
            result = seen["return"] if "return" in seen else next(iter(seen.values()))
            with np.errstate(all="ignore"):
                verdict = self._reached(hidden, _with_arrays(result))
            problem = verdict if isinstance(verdict, str) else "" if verdict else "not reached"
        except Exception as error:
            problem = f"a result that cannot be judged: {error}"
        return printable(shorten(problem, 300))


def _with_arrays(value: Any, depth: int = 0) -> Any:
    if isinstance(value, Array):
        return value.numbers()
    if isinstance(value, list) and depth < 8:
        return [_with_arrays(item, depth + 1) for item in value]
    if isinstance(value, dict) and depth < 8:
        return {key: _with_arrays(item, depth + 1) for key, item in value.items()}
    return value
