"""The words of a result: where the answer is, what went wrong, and what else may be to blame."""

from collections.abc import Collection

from ..protocol import Answer, Frame, Stopped, Survey
from ..record import ExerciseResult
from ..source import SourceFile
from ..text import printable
from .diagnose import diagnose
from .explain import explain, explain_stop
from .listing import Listing, location
from .session import Attempt, Failure, Session


class Feedback:
    def __init__(
        self, session: Session, files: list[SourceFile], survey: Survey, exercises: Collection[str]
    ) -> None:
        self._session, self._survey, self._exercises = session, survey, exercises
        self._listing = Listing(files)

    def unstarted(self, result: ExerciseResult) -> None:
        if stub := self._survey.untouched.get(result.name):
            result.location = location(stub)
        else:
            result.feedback = f"No function named {result.name} was found."
            if alike := self._listing.look_alike(result.name, self._exercises):
                result.feedback += (
                    " It must have exactly that name, and start at the margin. Is this it?"
                    f"\n  {self._listing.quote(alike)}"
                )
        if not stub or self._may_be_cut_short(stub):
            result.notes += self._unreadable()

    def which_answer(self, result: ExerciseResult) -> None:
        if not (answer := self._chosen(result.name)):
            return
        result.location = location(answer.frame)
        answers = self._survey.answers[result.name]
        others = [other.file for other in answers if other.form != answer.form]
        if others or answer is not answers[0]:
            rivals = ", ".join(others or [answers[0].file])
            result.notes.append(
                f"Several files hold different answers. The one in {answer.file} counts, "
                f"as it does at least as well on the public checks as {rivals}."
            )

    def for_staff(self, attempt: Attempt) -> str:
        """From a failed attempt at the hidden checks."""
        text, _ = self._explain(attempt, attempt.failures())
        return text + f"\nPrinted:\n{printable(attempt.printed)}" * bool(attempt.printed)

    def for_student(self, result: ExerciseResult, attempt: Attempt) -> Failure | None:
        """From an attempt at the public checks. Gives the call that the feedback is about."""
        result.printed = printable(attempt.printed)
        if all(attempt.passed):
            return None
        # A replay shows the mistake on a real task.
        failures = sorted(attempt.failures(), key=lambda each: each.check.calls.kind != "replay")
        result.feedback, failure = self._explain(attempt, failures)
        answer = self._chosen(result.name)
        if not (answer and self._may_be_cut_short(answer.frame)):
            result.diagnosis, result.hint = diagnose(attempt) or (None, None)
        places = [place for place, _ in self._listing.definitions.get(result.name, [])]
        if answer and sum(place.partition(", cell ")[0] == answer.file for place in places) > 1:
            result.notes.append(
                f"{answer.file} defines {result.name} more than once. "
                f"The last that is filled in counts: {result.location}."
            )
        borrowed = {name for seen in attempt.seen for name in seen.uses[:5]} - set(self._exercises)
        result.notes += [
            printable(f"It calls your {name:.60} from another assignment, which may be the cause.")
            for name in sorted(borrowed)
        ]
        result.notes += self._unreadable()
        return failure

    def stopped_alike(self, first: Stopped, second: Stopped) -> bool:
        return explain_stop(first, 0, self._listing) == explain_stop(second, 0, self._listing)

    def _chosen(self, name: str) -> Answer | None:
        answers = self._survey.answers.get(name, [])
        return next((each for each in answers if each.file == self._session.chosen[name]), None)

    def _explain(self, attempt: Attempt, failures: list[Failure]) -> tuple[str, Failure]:
        exercise = attempt.exercise
        if attempt.stop:
            stopped = Failure(attempt.checks[len(attempt.seen)], 0, b"")
            return explain_stop(attempt.stop, exercise.seconds, self._listing), stopped
        failure = self._session.pinpoint(exercise, failures[0])
        return explain(exercise, failure, self._listing), failure

    def _may_be_cut_short(self, function: Frame) -> bool:
        """As by a line at the margin, or the marks of a merge conflict, in its body."""
        return any(self._listing.follows(function, frame) for frame, _ in self._survey.unreadable)

    def _unreadable(self) -> list[str]:
        return [
            printable(f"Skipped what could not be parsed at {location(frame)}: {message}.")
            for frame, message in self._survey.unreadable
        ]
