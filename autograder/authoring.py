"""What an assignment's checks.py declares.

A check draws its inputs from a generator: a function that takes a `numpy.random.RandomState` and
yields one tuple of arguments per call. The same generator makes the public inputs and the hidden
ones, so it must yield its edge cases on purpose, never by luck. The reference supplies the answers.
"""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import combinations
from string import ascii_lowercase
from typing import Annotated, Any, get_args

from autograder.runtime.checks.cases import Cases
from autograder.runtime.checks.check import Check, Inputs
from autograder.runtime.checks.declaration import (
    OPTIONAL_FUNCTION,
    Amount,
    Declaration,
    Flag,
    Positive,
    Rule,
    Text,
)
from autograder.runtime.checks.distribution import Distribution
from autograder.runtime.checks.goal import Goal
from autograder.runtime.checks.replay import Replay
from autograder.runtime.checks.runs import Runs
from autograder.runtime.model.key import COURSE_TOLERANCE, Tolerance
from autograder.runtime.values.encoding import Mixture, OneOf

__all__ = [
    "RNG",
    "Assignment",
    "Cases",
    "Check",
    "Composite",
    "Criterion",
    "Distribution",
    "Exercise",
    "Goal",
    "Inputs",
    "Mistake",
    "Mixture",
    "OneOf",
    "Question",
    "Replay",
    "Runs",
    "Stub",
    "Written",
]


def _list_of(kind: Any, value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(each, kind) for each in value)


def _are_letters(value: Any) -> bool:
    return isinstance(value, str) and 2 <= len(set(value) & set(ascii_lowercase)) == len(value) <= 8


_NAMES = Rule("a list of names", lambda value: _list_of(str, value))
_STARTER = Rule("True, or a list of methods", lambda x: isinstance(x, bool) or _list_of(str, x))
_LETTERS = Rule('from 2 to 8 different small letters, such as "abcd"', _are_letters)
_GIVEN_FUNCTION = Rule("a function of the toolkit", inspect.isfunction)
_CHECKS = Rule(
    "a list of one or more checks, such as Cases",
    lambda value: _list_of(Check, value) and value,
)
_RUBRIC = Rule("a list of Criterion", lambda value: _list_of(Criterion, value))
_ANY_TEXT = Rule("text", lambda value: isinstance(value, str))
_EXERCISES = Rule(
    "a list of one or more Exercise, Composite, Question or Written",
    lambda value: _list_of(Exercise | Composite | Question | Written, value) and value,
)
_AMOUNT = get_args(Amount)[1]
_OptionalAmount = Annotated[
    float | None, Rule(_AMOUNT.wanted, lambda value: value is None or _AMOUNT.holds(value))
]


class _Compared(Declaration):
    """An exercise whose numbers are compared with the course's tolerance, or with its own."""

    rtol: float | None
    atol: float | None

    def __post_init__(self) -> None:
        super().__post_init__()
        is_own = self.rtol is not None or self.atol is not None
        default = Tolerance(1e-6, 1e-9) if is_own else COURSE_TOLERANCE
        for name in ("rtol", "atol"):
            if getattr(self, name) is None:
                object.__setattr__(self, name, getattr(default, name))

    @property
    def tolerance(self) -> Tolerance:
        """How far a number may be from the reference's."""
        stated = Tolerance(float(self.rtol or 0), float(self.atol or 0), scaled=True)
        return stated if stated == COURSE_TOLERANCE else Tolerance(stated.rtol, stated.atol)


class RNG:
    """Stands, among a call's arguments, for a freshly seeded `numpy.random.Generator`."""


@dataclass(frozen=True)
class Stub(Declaration):
    """Stands, among a Composite's arguments, for the student's function of this name."""

    name: Text


@dataclass(frozen=True)
class Exercise(_Compared):
    """A stub to fill in. Each check is all or nothing, for an equal share of the points.

    What the function returns is ignored if its stub is annotated `-> None`, and must be an integer
    if it is annotated `-> int`. Lists, dicts, sets, arrays and unfrozen dataclasses among the
    arguments are compared after the call. Other classes and functions must come from the toolkit.

    A class needs a `driver`: a toolkit function that takes the class and a check's arguments, and
    puts it to use. Its `*arguments` stand for those of the constructor.

    With `starter`, the stub may hold code. For a class, it can name the methods that may.
    """

    name: Text
    points: Amount
    checks: Annotated[Sequence[Check], _CHECKS]
    _: KW_ONLY
    updates: Annotated[Sequence[str], _NAMES] = ()  # The parameters that it changes in place.
    rtol: _OptionalAmount = None
    atol: _OptionalAmount = None
    seconds: Positive = 2.0  # This is CPU time, for all the checks together.
    driver: Annotated[Callable[..., Any] | None, OPTIONAL_FUNCTION] = None
    starter: Annotated[bool | Sequence[str], _STARTER] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        shared = [isinstance(check, Runs) and check.one_instance for check in self.checks]
        if any(shared[:-1]) or (shared[-1] and not self.driver):
            raise ValueError(f"{self.name}: one_instance is only for the last check of a class")


@dataclass(frozen=True)
class Composite(_Compared):
    """A toolkit function run with several stubs, passed as `Stub` arguments.

    It carries no points, so that no bug is charged twice, and is blocked while a stub fails.
    """

    name: Text
    function: Annotated[Callable[..., Any], _GIVEN_FUNCTION]
    checks: Annotated[Sequence[Check], _CHECKS]
    _: KW_ONLY
    updates: Annotated[Sequence[str], _NAMES] = ()
    rtol: _OptionalAmount = None
    atol: _OptionalAmount = None
    seconds: Positive = 2.0


@dataclass(frozen=True)
class Question(Declaration):
    """A concept question: a stub without parameters that returns the letter of a choice.

    The docstring asks the question and the reference returns the answer. With `several`, the answer
    is any number of letters, such as "ac". Public checks test only the answer's form.
    """

    name: Text
    points: Amount
    choices: Annotated[str, _LETTERS] = "abcd"
    several: Flag = False

    @property
    def forms(self) -> list[str]:
        """Every answer that could be given."""
        sizes = range(1, len(self.choices) + 1 if self.several else 2)
        return [
            "".join(each) for size in sizes for each in combinations(sorted(self.choices), size)
        ]


@dataclass(frozen=True)
class Criterion(Declaration):
    """One row of a written answer's rubric. Students see it in their feedback."""

    name: Text
    points: Positive
    description: Annotated[str, _ANY_TEXT] = ""


@dataclass(frozen=True)
class Written(Declaration):
    """An answer in words and plots, which staff score. A rubric's points add up to `points`."""

    name: Text
    points: Amount
    rubric: Annotated[Sequence[Criterion], _RUBRIC] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        total = sum(each.points for each in self.rubric)
        if self.rubric and abs(total - self.points) > 1e-6:
            problem = f"its rubric adds up to {total:g} points, not {self.points:g}"
            raise ValueError(f"Written {self.name!r}: {problem}")


@dataclass(frozen=True)
class Assignment(Declaration):
    """What checks.py assigns to `ASSIGNMENT`.

    `needs` names the earlier assignments whose stubs the lesson's experiments use. Given a call's
    arguments, `focus` gives the rows or keys of its big tables that a failure message shows.
    """

    title: Text
    exercises: Annotated[Sequence[Exercise | Composite | Question | Written], _EXERCISES]
    _: KW_ONLY
    needs: Annotated[Sequence[str], _NAMES] = ()
    focus: Annotated[Callable[..., Iterable[int]] | None, OPTIONAL_FUNCTION] = None


class Mistake:
    """A known mistake, written as a change to the reference.

    A change is a dict from patterns to what replaces them, as in `{"max($row)": "min($row)"}`.
    Further changes are other ways to make the same mistake. Each is used wherever it fits.
    """

    def __init__(self, diagnosis: str, hint: str, *changes: dict[str, str]) -> None:
        texts = [diagnosis, hint]
        are_dicts = _list_of(dict, changes) and changes and all(changes)
        if not (are_dicts and _list_of(str, texts) and all(map(str.strip, texts))):
            raise ValueError("a Mistake takes a diagnosis, a hint, and one or more dicts")
        if not all(_list_of(str, pair) for each in changes for pair in each.items()):
            raise ValueError(f"Mistake {diagnosis!r}: patterns and replacements must be text")
        self.diagnosis, self.hint, self.changes = diagnosis, hint, changes
