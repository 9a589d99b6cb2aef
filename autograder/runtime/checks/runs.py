"""The check for code that both draws and updates. It is exact, in any order of draws."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from ..model.errors import AuthorError, BadReference
from ..model.key import Tolerance
from ..model.protocol import Calls, Observation
from ..values.encoding import decode, decode_expected, encode
from ..values.frequencies import looks
from . import trees
from .branches import every_branch
from .caller import Arguments, Caller
from .check import Check, Dumps, Reference, Story
from .declaration import Count, Flag, Text
from .logged_run import Events, LoggedRun
from .runs_story import tell

# A run with one possible course is repeated only for about this many events, and at least once.
_CERTAIN_EVENTS = 60
_TILT = 1e-3  # Entries that are closer than this could be a tie for code that rounds.
_SLIGHT_GAP = 1e-3  # A tilt may move a probability this far, if it depends smoothly on the table.
_Branches = Iterable[tuple[Events, float]]


@dataclass(frozen=True)
class Runs(Check):
    """Many runs of code that draws from its `RNG` argument while it works on other arguments.

    `logs` names a method of one argument, as in "env.step". A run's events are the calls of that
    method, each with the updated arguments as they are then, and at last the result. Every event
    must be one that a reference can give, and must come about as often as it does there.

    With `one_instance`, one object of the class plays all the runs, so a slow drift shows.
    """

    logs: Text
    runs: Count = 400
    one_instance: Flag = False

    tag = "runs"
    random = has_story = True

    def pack(self, calls: Calls, inputs: list[Arguments], names: list[str], dumps: Dumps) -> Calls:
        name, _, method = self.logs.partition(".")
        position = names.index(name) if name in names else None
        if position is None or not all(hasattr(each[position], method) for each in inputs):
            raise AuthorError(f"logs: {self.logs!r} is not a method of one of {', '.join(names)}")
        watch = {other: at for other, at in calls.watch.items() if other != name}
        return replace(
            calls,
            inputs=dumps(inputs),
            watch=watch,
            draws=[self.runs] * len(inputs),
            logged=(position, method),
            one_instance=self.one_instance,
        )

    def expect(self, calls: Calls, reference: Reference, seen: list[bytes]) -> list[bytes] | None:
        expected, merge = [], trees.finer(reference.tolerance)
        for case, arguments in enumerate(reference.caller.inputs(calls)):
            forms = []
            for caller in reference.callers:
                logged = LoggedRun(caller, calls, arguments)
                branches = list(every_branch(logged.events))
                # If a slight tilt of the tables changes the calls, rounding could change them too.
                for tilt in (_TILT, -_TILT):
                    tilted = every_branch(logged.tilted(reference.updates, tilt))
                    if not _same_courses(tilted, branches):
                        return None
                forms.append(trees.flatten(branches, merge))
            story = self.logs, logged.result_fields
            if not self.passes(encode([self.runs, forms, *story]), seen[case], reference.tolerance):
                drifts = "changes from run to run, or " if self.one_instance else ""
                raise BadReference(f"{drifts}does not draw from its RNG alone, in case {case + 1}")
            is_certain = all(weight > 1 - 1e-9 for rows in forms for _, _, weight in rows)
            if is_certain and not self.one_instance:
                calls.draws[case] = min(self.runs, max(2, _CERTAIN_EVENTS // len(forms[0])))
            expected.append(encode([calls.draws[case], forms, *story]))
        return expected

    @classmethod
    def observe(cls, caller: Caller, calls: Calls) -> list[Observation]:
        observations: list[Observation] = []
        for index, arguments in enumerate(caller.inputs(calls)):
            try:
                logged = LoggedRun(caller, calls, arguments, calls.one_instance)
                observations.append(caller.sample(calls, index, logged.repeated, _encode_tree))
            except BaseException as error:
                observations.append(caller.describe(error, index))
        return observations

    @classmethod
    def passes(cls, expected: bytes, observation: Observation, tolerance: Tolerance) -> bool:
        return isinstance(observation, bytes) and _fits_a_form(expected, observation, tolerance)

    @classmethod
    def alike(cls, first: bytes, second: bytes, tolerance: Tolerance) -> bool:
        return trees.same_behaviour(
            trees.grow(decode(first)), trees.grow(decode(second)), tolerance
        )

    @classmethod
    def size_limit(cls, expected: bytes) -> int:
        return (1 << 18) + 20 * len(expected)  # A wrong answer can have many more courses.

    @classmethod
    def story(cls, expected: bytes, seen: bytes, before: Any, tolerance: Tolerance) -> Story:
        _, forms, method, fields = _expectation(expected)
        return tell(forms, trees.grow(decode(seen)), method, fields, before, tolerance)


def _encode_tree(runs: Counter[Events]) -> bytes:
    return encode(trees.flatten(runs.items()))


@lru_cache(maxsize=128)  # A sample that stops early is judged again with the rest of its check.
def _fits_a_form(expected: bytes, observation: bytes, tolerance: Tolerance) -> bool:
    (runs, forms, *_), actual = _expectation(expected), trees.grow(decode(observation))
    part = actual.weight / runs
    fitting = (trees.departure(form, actual, tolerance, part) is None for form in forms)
    return actual.weight in looks(runs) and any(fitting)


@lru_cache(maxsize=256)
def _expectation(expected: bytes) -> tuple[int, list[trees.Node], str, list[str]]:
    runs, forms, method, fields = decode_expected(expected)
    return runs, list(map(trees.grow, forms)), method, fields


def _same_courses(first: _Branches, second: _Branches) -> bool:
    """Whether each sequence of logged calls is about as likely, whatever the tables hold."""
    gaps: defaultdict[bytes, float] = defaultdict(float)
    for sign, branches in ((1, first), (-1, second)):
        for events, probability in branches:
            gaps[encode([_call(event) for event in events])] += sign * probability
    return all(abs(gap) < _SLIGHT_GAP for gap in gaps.values())


@lru_cache(maxsize=4096)
def _call(event: bytes) -> Any:
    return decode(event).get("call")
