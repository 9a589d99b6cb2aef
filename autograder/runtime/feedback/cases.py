"""Choosing among an exercise's cases. The smallest are the quickest to run and to work by hand."""

from msgspec.structs import replace

from ..checks import kind_of
from ..judge.session import Attempt, Failure
from ..model.key import ExerciseKey
from ..model.protocol import Calls, Case, Raised

_FEW_DRAWS, _FEW_RUNS = 60, 10


def quick_cases(exercise: ExerciseKey) -> list[Case]:
    """The public cases that can be run alone and with few draws, from the smallest on."""
    sizes = {
        (row, at): each.size
        for row, check in enumerate(exercise.public)
        if (kind := kind_of(check.calls)).exact and not (check.waived or kind.sequential)
        if not check.calls.one_instance
        for at, each in enumerate(check.details())
        if not kind.random or check.calls.draws[at] <= (_FEW_RUNS if kind.has_story else _FEW_DRAWS)
    }
    return sorted(sizes, key=sizes.__getitem__)


def independent_cases(exercise: ExerciseKey) -> list[Case]:
    """Those of the quick cases that draw nothing."""
    return [
        each for each in quick_cases(exercise) if not kind_of(exercise.public[each[0]].calls).random
    ]


def smallest_failure(attempt: Attempt) -> Failure:
    """The failing call with the shortest arguments. A replay's is taken only if it is alone."""
    failures = [
        Failure(check, at, observation)
        for check, seen, correct in zip(attempt.checks, attempt.seen, attempt.correct)
        if not kind_of(check.calls).sequential
        for at, observation in enumerate(seen.observations)
        if not correct[at]
    ]
    # An error is shown first, since the exercise's status speaks of it.
    errors = [each for each in failures if isinstance(each.observation, Raised)]
    if not failures:
        return attempt.failures()[0]
    # A story leaves its longest argument out of the details, so its size shows only in bytes.
    in_bytes = any(kind_of(each.check.calls).has_story for each in failures)

    def size(failure: Failure) -> int:
        detail = failure.check.details()[failure.call]
        return len(detail.before) + len(detail.expected) if in_bytes else detail.size

    return min(errors or failures, key=size)


def only_results(exercise: ExerciseKey, calls: Calls) -> Calls:
    """The same calls, observing no argument but those that the function should update."""
    return replace(calls, watch={k: at for k, at in calls.watch.items() if k in exercise.updates})
