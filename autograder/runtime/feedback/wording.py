"""The words of a result: where the answer is, what went wrong, and what else may be to blame."""

from contextlib import suppress
from textwrap import fill

from ..checks import kind_of
from ..judge.session import Attempt, Failure, Session
from ..model.conflicts import conflict_message
from ..model.errors import GraderFault
from ..model.key import Key
from ..model.protocol import Raised, Stopped, Survey
from ..model.result import ExerciseResult, Place
from ..model.source import SourceFile
from ..model.text import printable, shorten
from .cases import smallest_failure
from .catalogue import Behaviour
from .diagnose import diagnose
from .explain import explain, explain_stop, headline
from .listing import Listing

_MOST_NAMED = 8  # Answers in one message.


class Feedback:
    """Fills in the parts of a result that people read."""

    def __init__(self, session: Session, files: list[SourceFile], survey: Survey, key: Key) -> None:
        self._session, self._survey, self._config = session, survey, key.config
        self._exercises = {exercise.name for exercise in key.exercises}
        self.listing = Listing(files)
        self._to_diagnose: dict[str, Attempt] = {}
        self._conflicts = {file.name: file.conflict for file in files if file.conflict}
        # In a running notebook, a second definition may be an earlier run of the same cell.
        self._running = {file.name for file in files if file.labels}

    def locate(self, result: ExerciseResult, place: Place) -> None:
        """Say where the exercise is."""
        result.place, result.location = place, self.listing.name(place)

    def unstarted(self, result: ExerciseResult) -> None:
        """Point to the untouched stub, or say that there is none."""
        if stub := self._survey.untouched.get(result.name):
            self.locate(result, stub)
        else:
            result.feedback = f"No function named {result.name} was found."
            if alike := self.listing.look_alike(result.name, self._exercises):
                result.feedback += (
                    " It must have exactly that name, and start at the margin. Is this it?"
                    f"\n  {self.listing.quote(alike)}"
                )
        if not stub or self._may_be_cut_short(stub):
            result.notes += self.doubts(result) + self._unreadable()

    def doubts(self, result: ExerciseResult) -> list[str]:
        """Why it is not clear which answer the student means."""
        doubts = []
        if result.place and (conflict := self._conflicts.get(result.place.file)):
            doubts.append(f"{conflict_message(self.listing.name(conflict))}.")
        if result.answers:
            places = [self.listing.name(place) for place in result.answers[:_MOST_NAMED]]
            more = "; and more" if len(result.answers) > _MOST_NAMED else ""
            is_own = result.place in result.answers
            subject = result.name if is_own else f"A function that {result.name} calls"
            marked = "Only the first was marked. " if is_own else ""
            doubts.append(
                f"{subject} has different answers in: {'; '.join(places)}{more}.\n"
                f"{marked}Keep the one that you mean, and remove the rest."
            )
        return doubts

    def for_staff(self, attempt: Attempt) -> str:
        """Describe a failed attempt at the hidden checks."""
        text, _ = self._explain(attempt)
        return f"{text}\nPrinted:\n{printable(attempt.printed)}" if attempt.printed else text

    def for_student(self, result: ExerciseResult, attempt: Attempt) -> Failure | None:
        """Describe an attempt at the public checks, and return the call that is described."""
        result.printed = printable(attempt.printed)
        if all(attempt.passed):
            return None
        result.feedback, failure = self._explain(attempt)
        result.feedback += self._first_wrong_step(attempt, failure)
        if isinstance(error := failure.observation, Raised) and error.category == "import":
            names = ", ".join(self._config.allowed_imports)
            text = (
                f"Graded functions may import your own files, and these: {names}. "
                f"The other given modules of {self._config.toolkit} are only for experiments."
            )
            result.feedback += f"\n{fill(text, 96)}"
        answer = result.place
        if not (attempt.stop or (answer and self._may_be_cut_short(answer))):
            self._to_diagnose[result.name] = attempt
        files = [place.file for place in self.listing.definitions.get(result.name, [])]
        if answer and answer.file not in self._running and files.count(answer.file) > 1:
            result.notes.append(
                f"{answer.file} defines {result.name} more than once. "
                f"The last that is filled in counts: {result.location}."
            )
        result.notes += [
            printable(f"It calls your {name:.60} from another assignment, which may be the cause.")
            for name in self.borrowed(attempt)
        ]
        result.notes += self._unreadable()
        return failure

    def name_cause(self, result: ExerciseResult) -> None:
        """Diagnose a failure. This runs edited code, so every score must be settled before it."""
        if attempt := self._to_diagnose.get(result.name):
            behaviour = Behaviour(attempt)
            result.behaviour = behaviour.digest()
            with suppress(GraderFault):  # A worker that is lost now costs only the diagnosis.
                if found := diagnose(self._session, behaviour, self.listing):
                    result.diagnosis, result.hint, result.is_known_mistake, parts = found
                    result.causes = list(parts or [found.diagnosis])

    def borrowed(self, attempt: Attempt) -> list[str]:
        """The stubs of other assignments that an answer calls."""
        return sorted({name for seen in attempt.seen for name in seen.uses[:5]} - self._exercises)

    def stopped_alike(self, first: Stopped, second: Stopped) -> bool:
        """Whether two runs were stopped in the same loop."""
        return explain_stop(first, 0, self.listing) == explain_stop(second, 0, self.listing)

    def _explain(self, attempt: Attempt) -> tuple[str, Failure]:
        exercise = attempt.exercise
        if attempt.stop:
            stopped = Failure(attempt.checks[len(attempt.seen)], 0, b"")
            return explain_stop(attempt.stop, exercise.seconds, self.listing), stopped
        failure = self._session.pinpoint(exercise, smallest_failure(attempt))
        typed = printable(shorten(attempt.seen[0].typed, 60))
        return explain(exercise, failure, self.listing, typed), failure

    def _first_wrong_step(self, attempt: Attempt, shown: Failure) -> str:
        """A replay shows how soon the mistake matters on a real task."""
        for failure in [] if attempt.stop or attempt.errors else attempt.failures():
            if kind_of(failure.check.calls).sequential and failure.check is not shown.check:
                step = self._session.pinpoint(attempt.exercise, failure)
                return f"\n{headline(attempt.exercise, step)}."
        return ""

    def _may_be_cut_short(self, function: Place) -> bool:
        """Whether a line that cannot be parsed may have ended the function early."""
        return any(self.listing.follows(function, place) for place, _ in self._survey.unreadable)

    def _unreadable(self) -> list[str]:
        return [
            f"Skipped what could not be parsed at {self.listing.quote(place)}\n"
            f"Python says: {printable(message)}."
            for place, message in self._survey.unreadable
            if place.file not in self._conflicts  # The conflict is the cause, and is named.
        ]
