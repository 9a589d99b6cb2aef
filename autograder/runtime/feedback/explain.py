"""The text that says what went wrong first."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..checks import kind_of
from ..judge.session import Failure
from ..model.key import CallDetail, ExerciseKey
from ..model.protocol import Raised, Stopped
from ..model.text import printable, shorten
from ..values.compare import Difference, differences
from ..values.encoding import decode, decode_expected
from ..values.show import look_up, name_of, show
from .listing import Listing

_MAX_DIFFERENCES, _MAX_NESTED_LINES, _MAX_LABEL = 4, 12, 24
_HOW_TO_ANSWER = 'Return your choice in quotes, as in `return "a"`.'
_PLAINER = {
    "memory": "MemoryError: your code used more memory than the limit.",
    "recursion": "RecursionError: your code calls itself without end.",
    "permission": "PermissionError: graded functions cannot use files, "
    "the network or other programs.",
}


def explain_stop(stop: Stopped, seconds: float, listing: Listing) -> str:
    """Describe a time-out or a crash."""
    frames = listing.dumped(stop.dump)
    if stop.timeout:
        lines = [f"Stopped at the time limit of {seconds:g} s. Is there a loop that never ends?"]
        frames = [listing.loop_around(frames)] if frames else []
    else:
        lines = [f"Your code {stop.cause}."]
    return "\n".join(lines + [f"  {listing.quote(frame)}" for frame in frames[-1:]])


def explain(exercise: ExerciseKey, failure: Failure, listing: Listing, typed: str = "") -> str:
    """Describe one failing call. `typed` is a concept answer as the student wrote it."""
    check, call, observation = failure
    detail, where = check.details()[call], _position(failure)
    if isinstance(observation, Raised):
        lines = list(_error_lines(observation, exercise, listing))
        if observation.category == "syntax":
            return "\n".join(lines)
        return "\n".join(lines + ([f"{where}:", *_table(detail.shown)] if detail.shown else []))

    before = decode(detail.before)
    if (kind := kind_of(check.calls)).has_story:
        summary, rows = kind.story(detail.expected, observation, before, exercise.tolerance)
        return printable("\n".join([f"{where}: {summary}.", *_table(detail.shown + rows)]))
    expected = decode_expected(detail.expected)
    found = differences(expected, decode(observation), exercise.tolerance)
    first = list(islice(found, _MAX_DIFFERENCES + 1))
    if exercise.kind == "question":
        return "\n".join(_wrong_choice(each, typed) for each in first)
    label = "after" if exercise.updates else "got"
    rows = [(label, _sentence(each, before, detail.fields)) for each in first]
    if len(rows) > _MAX_DIFFERENCES:
        rows[-1] = (rows[-1][0], "and more")
    lines = _table(_nested_rows(detail, first) + detail.shown + rows)
    return "\n".join([f"{headline(exercise, failure)}.", *lines])


def _wrong_choice(difference: Difference, typed: str) -> str:
    if difference.actual is None and not typed:
        return f"Your function returns nothing. {_HOW_TO_ANSWER}"
    return f"You answered {typed or show(difference.actual)}. Expected {show(difference.expected)}."


def headline(exercise: ExerciseKey, failure: Failure) -> str:
    """Which call gave a wrong result."""
    if not kind_of(failure.check.calls).sequential:
        return _position(failure)
    subject = "table" if exercise.updates else "result"
    return f"{_position(failure)}: the first step where your {subject} leaves the reference"


def _position(failure: Failure) -> str:
    name, count = failure.check.name, len(failure.check.details())
    unit = "step" if kind_of(failure.check.calls).sequential else "case"
    return f"{name[0].upper()}{name[1:]}, {unit} {failure.call + 1:,} of {count:,}"


def _nested_rows(detail: CallDetail, found: list[Difference]) -> list[tuple[str, str]]:
    """All rows of a deeply nested argument if they are short, and else the one that is wrong."""
    every = [line for row in detail.rows for line in row]
    wrong = [each.path[1] for each in found if each.path[1:] and isinstance(each.path[1], int)]
    rows = (detail.rows[at] for at in wrong if 0 <= at < len(detail.rows))
    return every if len(every) <= _MAX_NESTED_LINES else next(rows, detail.rows[0])


def _table(rows: list[tuple[str, str]]) -> list[str]:
    width = max((len(label) for label, _ in rows if len(label) <= _MAX_LABEL), default=0)
    above = ["", *(label for label, _ in rows)]
    return [
        f"  {label if label != previous else '':{width}}  {text}"
        for previous, (label, text) in zip(above, rows)
    ]


def _sentence(difference: Difference, before: Any, fields: list[str]) -> str:
    path, expected, actual, kind = difference
    if kind == "frequency":
        return f"{show(path[-1])} in {actual:.1%} of the draws    expected {expected:.1%}"
    name = name_of(path, before, fields)
    if kind == "missing":
        return f"{name} is missing    expected {show(expected)}"
    if kind == "extra":
        return f"{name} = {show(actual)}    expected no such entry"
    was = look_up(before, path)
    history = f"    (it was {show(was)})" if isinstance(was, int | float) else ""
    return f"{name} = {show(actual)}    expected {show(expected)}{history}"


def _error_lines(error: Raised, exercise: ExerciseKey, listing: Listing) -> Iterator[str]:
    kind, message = printable(shorten(error.kind, 60)), printable(shorten(error.message, 300))
    if error.category == "unfinished" and message == exercise.name:
        yield "Your code still reaches `raise NotImplementedError`. Remove that line."
    elif error.category == "unfinished":
        yield f"Your code calls {message}, which none of your files fills in."
    else:
        yield _PLAINER.get(error.category) or (f"{kind}: {message}" if message else kind)
    for frame in list(dict.fromkeys(listing.own(error.frames)))[-3:]:
        yield f"  {listing.quote(frame)}"
    if exercise.kind == "question" and error.kind == "NameError":
        yield _HOW_TO_ANSWER
    if error.version_advice:
        yield printable(shorten(error.version_advice, 300))
