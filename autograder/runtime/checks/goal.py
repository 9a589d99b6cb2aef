"""The check that asks what an answer achieves, and not how."""

import inspect
import pickle
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Annotated, Any

from msgspec.structs import replace

from ..model.errors import AuthorError, BadReference
from ..model.key import Tolerance
from ..model.protocol import Calls, Observation
from ..values.encoding import decode, encode
from .caller import Arguments, Caller
from .check import Check, Dumps, Reference, Story
from .declaration import FUNCTION, Count, Text
from .remote import Host, Remote


@dataclass(frozen=True)
class Goal(Check):
    """Calls whose results are judged by `reached(hidden, result)`, a function of the toolkit.

    The argument that `hides` names stays with the judge. The student's code gets a stand-in with
    the same public attributes and methods. `reached` gets the object itself, and what the function
    returned or else the argument that it updated. It returns True, or False, or a sentence that
    says what is wrong. The check passes if the goal is reached in at least `needed` of the calls.
    """

    hides: Text
    reached: Annotated[Callable[[Any, Any], object], FUNCTION]
    needed: Count

    tag = "goal"
    random = has_story = True
    exact = False

    def pack(self, calls: Calls, inputs: list[Arguments], names: list[str], dumps: Dumps) -> Calls:
        if self.hides not in names:
            raise AuthorError(f"hides: {self.hides!r} is not one of {', '.join(names)}")
        if self.needed > len(inputs):
            raise AuthorError(f"needed: there are only {len(inputs)} calls")
        at = names.index(self.hides)
        hidden = [each[at] for each in inputs], self.reached, self.needed
        return replace(
            calls,
            inputs=dumps([(*each[:at], None, *each[at + 1 :]) for each in inputs]),
            watch={name: position for name, position in calls.watch.items() if position != at},
            remote=at,
            hidden=dumps(hidden),
        )

    def expect(self, calls: Calls, reference: Reference, seen: list[bytes]) -> list[bytes]:
        goal = (inspect.getdoc(self.reached) or "").partition("\n")[0]
        expected = [encode(goal)] * len(seen)
        if not all(self.passes(*pair, reference.tolerance) for pair in zip(expected, seen)):
            raise BadReference(f"reaches the goal in fewer than {self.needed} of the calls")
        return expected

    @classmethod
    def observe(cls, caller: Caller, calls: Calls) -> list[Observation]:
        # Without a judge to ask, as when the key is built, this process hosts the objects itself.
        host = Host(calls, pickle.loads) if calls.hidden else None
        ask = host.answer if host else caller.ask
        stand_ins = (Remote(partial(ask, case)) for case in count())
        observations = caller.call_each(calls, with_hidden(caller.inputs(calls), calls, stand_ins))
        return host.judge(observations) if host else observations

    @classmethod
    def passes(cls, expected: bytes, observation: Observation, tolerance: Tolerance) -> bool:
        if not isinstance(observation, bytes):
            return False
        problem, reached, needed = decode(observation)
        return not problem or reached >= needed

    @classmethod
    def margin(cls, observations: list[Observation]) -> int | None:
        judged = (decode(each) for each in observations if isinstance(each, bytes))
        return next((reached - needed for _, reached, needed in judged), None)

    @classmethod
    def story(cls, expected: bytes, seen: bytes, before: Any, tolerance: Tolerance) -> Story:
        (problem, reached, needed), goal = decode(seen), decode(expected)
        rows = [("goal", goal), ("got", problem)]
        return f"the goal is reached in {reached} of the cases, and {needed} are needed", rows


def with_hidden(inputs: list[Arguments], calls: Calls, objects: Iterable[Any]) -> list[Arguments]:
    """The inputs, each with one of the objects in the place of the hidden argument."""
    at = calls.remote
    return [(*each[:at], own, *each[at + 1 :]) for each, own in zip(inputs, objects)]
