"""What each known mistake does on the public checks. The judge recognises it by that."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from msgspec import structs

from autograder.course.author_code import Overtime
from autograder.runtime.checks import kind_of
from autograder.runtime.checks.caller import Caller, Function
from autograder.runtime.checks.check import Reference
from autograder.runtime.feedback.catalogue import sketched_cases
from autograder.runtime.judge.early_looks import EarlyLooks
from autograder.runtime.model.errors import AuthorError
from autograder.runtime.model.key import CheckKey, ExerciseKey, Fingerprint, KnownMistake
from autograder.runtime.model.protocol import Calls, Case, Observation, Raised, category_of
from autograder.runtime.values.compare import passes
from autograder.runtime.values.sketch import ANYTHING, RIGHT, Sketch, agree, is_error, mark
from autograder.runtime.worker.meter import OutOfPasses
from autograder.runtime.worker.prepare import seed_generators

from .mistakes import Variant


class Fingerprinter:
    """Takes the fingerprints of one exercise's mistakes."""

    def __init__(self, reference: Reference, exercise: ExerciseKey) -> None:
        self.reference, self.exercise = reference.caller, exercise
        self.cases = sketched_cases(exercise)
        self.variants: list[Variant] = []  # These are the ones in `exercise.mistakes`, in order.
        self.sketches: list[Sketch] = []
        self._marks: dict[tuple[Case, bytes], float] = {}
        own = {
            row: kind_of(key.calls).accepted(reference, key.calls)
            for row, key in enumerate(exercise.public)
            if (row, 0) in self.cases
        }
        # In these cases, more is accepted than the forms of the reference give.
        is_open = [own[row][at] != exercise.public[row].expected[at] for row, at in self.cases]
        self._is_open = np.array(is_open, bool)

    def add(self, variant: Variant) -> None:
        """Put a mistake into the key. A further variant goes in only if it is something new."""
        caller = self.caller(variant.function())
        seen = {row: _observe(caller, self.exercise.public[row].calls) for row in dict(self.cases)}
        # A replay ends at its first error, which then stands for the later observations too.
        sketch = self.sketch(self.cases, (seen[row][: at + 1][-1] for row, at in self.cases))
        draws = self.draws(caller)
        if variant.changed and raises_throughout(sketch, draws):
            raise AuthorError("it raises an error on every input, as any typing error would")
        # Where several answers are right, the same mistake can give several wrong ones.
        if sketch[~self._is_open].any() and not self._is_open.all():
            sketch[self._is_open] = ANYTHING
        if variant.is_main or self._is_new(sketch, draws):
            self.variants.append(variant)
            self.sketches.append(sketch)
            words = variant.diagnosis, variant.hint
            self.exercise.mistakes.append(KnownMistake(*words, draws, sketch.tobytes()))

    def caller(self, mistake: Function) -> Caller:
        """A caller that observes a mistake's errors, where the reference's would raise them."""
        seed_generators()  # A mistake may draw from the global generators.
        return replace(self.reference, function=mistake, describe=_describe)

    def draws(self, mistake: Caller) -> Fingerprint:
        """The observations of the checks that draw at random. They are too rich for a sketch."""
        rows: Fingerprint = []
        for key in self.exercise.public:
            kind = kind_of(key.calls)
            is_run = not key.calls.one_instance or self._draws_rightly(rows[:1])  # As in grading.
            rows.append(
                self._samples(mistake, key) if kind.random and kind.exact and is_run else []
            )
        return rows

    def _samples(self, mistake: Caller, check: CheckKey) -> list[Observation | None]:
        """A mistake is right in most cases. Their samples stop early, and need not be kept."""
        check = structs.replace(check, calls=structs.replace(check.calls, may_stop=True))
        looks = EarlyLooks(check, self.exercise.tolerance)
        seen = _observe(replace(mistake, ask=looks.answer), check.calls)
        return [b"" if case in looks.stopped else each for case, each in enumerate(seen)]

    def sketch(self, cases: list[Case], seen: Iterable[Observation]) -> Sketch:
        """The marks for the observations of some cases."""
        return np.array(list(map(self._mark, cases, seen)), np.float32)

    def _mark(self, case: Case, observation: Observation) -> float:
        expected = self.exercise.public[case[0]].expected[case[1]]
        if isinstance(observation, Raised):
            return mark(expected, observation)
        if (case, observation) not in self._marks:
            is_right = passes(expected, observation, self.exercise.tolerance)
            self._marks[case, observation] = RIGHT if is_right else mark(expected, observation)
        return self._marks[case, observation]

    def _is_new(self, sketch: Sketch, draws: Fingerprint) -> bool:
        if any(draws):
            return not self._draws_rightly(draws) or bool(np.nan_to_num(sketch).any())
        return not any(agree(each, sketch).all() for each in [0 * sketch, *self.sketches])

    def _draws_rightly(self, draws: Fingerprint) -> bool:
        """Whether the checks that draw at random all pass."""
        return all(
            kind_of(key.calls).passes(expected, observation, self.exercise.tolerance)
            for key, row in zip(self.exercise.public, draws)
            for expected, observation in zip(key.expected, row)
            if observation
        )


def raises_throughout(sketch: Sketch, draws: Fingerprint) -> bool:
    """Whether nothing but errors was observed."""
    raised = (isinstance(each, Raised) for row in draws for each in row)
    return all(raised) and bool(is_error(sketch).all())


def _observe(mistake: Caller, calls: Calls) -> list[Observation]:
    with np.errstate(all="ignore"):
        return kind_of(calls).observe(mistake, calls)


def _describe(error: BaseException, _: int) -> Raised:
    # A typo is not the mistake that was meant, and every student's typo would get its diagnosis.
    stops = ImportError | Overtime | OutOfPasses | KeyboardInterrupt
    if type(error) is NameError or isinstance(error, stops):
        raise error
    return Raised(type(error).__name__, "", [], category=category_of(error))
