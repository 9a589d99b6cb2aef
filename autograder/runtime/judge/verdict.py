"""From a submission's files to a result for each exercise."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

from ..feedback.advice import advice_for
from ..feedback.wording import Feedback
from ..model.key import ExerciseKey, Key
from ..model.protocol import Stopped, Survey
from ..model.result import CheckResult, ExerciseResult, Status
from ..model.source import SourceFile
from .choice import Choice
from .session import Attempt, Failure, Launch, Session

_SHARE_AFTER_TIMEOUT = 1 / 4
# This is called with each result as soon as it has a score, in case grading is stopped early.
OnScored = Callable[[ExerciseResult], None]


@dataclass
class Verdict:
    """An exercise's result, with the public call that its feedback is about."""

    result: ExerciseResult
    failure: Failure | None = None


def grade(
    key: Key,
    files: list[SourceFile],
    launch: Launch,
    only: Collection[str] | None = None,
    on_scored: OnScored = lambda _: None,
    *,
    hidden: bool = True,
) -> list[Verdict]:
    """Score on the hidden checks. Feedback comes from the public checks, in a new worker."""
    with Session(key, files, launch) as session:
        return _Judge(key, files, session, hidden).judge(only, on_scored)


# Scores on the public checks alone. A question passes if its answer has the right form.
self_check = partial(grade, hidden=False)


class _Judge:
    def __init__(self, key: Key, files: list[SourceFile], session: Session, hidden: bool) -> None:
        self._exercises = {exercise.name: exercise for exercise in key.exercises}
        self._key, self._files, self._session, self._hidden = key, files, session, hidden
        self._verdicts: dict[str, Verdict] = {}
        self._uses: dict[str, list[str]] = {}
        self._choices: dict[str, Choice] = {}
        self._attempts: dict[str, Attempt] = {}  # Those that gave the scores.

    def judge(self, only: Collection[str] | None, on_scored: OnScored) -> list[Verdict]:
        names = [name for name in self._exercises if only is None or name in only]
        try:
            survey = self._session.survey()
        except Stopped as stop:
            text = f"The files could not be read: parsing them {stop.cause}."
            return [Verdict(self._result(name, "error", feedback=text)) for name in names]
        self._feedback = Feedback(self._session, self._files, survey, self._key)
        self._choose_answers(survey)
        for name in names:
            on_scored(self._score(name).result)
        # Other answers run only now, so that nothing they do can change a score.
        answered = [self._verdicts[name].result for name in self._attempts if name in self._choices]
        for result in answered:
            self._compare_answers(result)
        if self._hidden:
            self._session.end_worker()  # It has seen hidden inputs, and could tell of them.
            for name in self._uses:
                self._give_feedback(name)
        for name in self._uses:
            self._name_cause(name)
        for result in answered:
            self._report_doubts(result)
        return [self._verdicts[name] for name in names]

    def _result(self, name: str, status: Status, feedback: str = "") -> ExerciseResult:
        exercise = self._exercises[name]
        return ExerciseResult(
            name=name,
            status=status,
            max_score=exercise.points,
            kind=exercise.kind,
            feedback=feedback,
        )

    def _choose_answers(self, survey: Survey) -> None:
        files = {file.name: file for file in self._files}
        found = {name: answers for name, answers in survey.answers.items() if answers}
        self._session.chosen.update({name: each[0].place.file for name, each in found.items()})
        for name, answers in found.items():
            self._choices[name] = Choice(self._session, self._exercises[name], answers, files)

    def _compare_answers(self, result: ExerciseResult) -> None:
        choice, attempt = self._choices[result.name], self._attempts[result.name]
        choice.compare(result, attempt)
        for name in self._feedback.borrowed(attempt) if result.status != "passed" else ():
            definitions = self._feedback.listing.definitions.get(name, [])
            choice.compare_borrowed(result, attempt, name, definitions)

    def _report_doubts(self, result: ExerciseResult) -> None:
        """The self-check does not pass an exercise until it is clear which answer is meant."""
        doubts = self._feedback.doubts(result)
        if doubts and not self._hidden and result.status == "passed":
            result.status, result.feedback, result.checks = "failed", "\n\n".join(doubts), []
        elif result.answers or result.status != "passed":
            result.notes += doubts

    def _score(self, name: str) -> Verdict:
        if name not in self._verdicts:
            exercise = self._exercises[name]
            if failing := [need for need in exercise.needs if not self._passes(need)]:
                result = self._result(name, "blocked", f"Waits for {', '.join(failing)}.")
                result.root_cause, self._verdicts[name] = failing[0], Verdict(result)
            elif exercise.function or name in self._session.chosen:
                self._run(exercise)
            else:
                self._verdicts[name] = Verdict(self._result(name, "unstarted"))
                self._feedback.unstarted(self._verdicts[name].result)
        return self._verdicts[name]

    def _passes(self, name: str) -> bool:
        return name not in self._exercises or self._score(name).result.status == "passed"

    def _run(self, exercise: ExerciseKey) -> None:
        name, checks = exercise.name, exercise.hidden if self._hidden else exercise.public
        attempt = self._attempts[name] = self._session.attempt(exercise, checks)
        passed = attempt.passed
        result = self._result(name, _status(attempt))
        result.score = round(exercise.points * sum(passed) / len(passed), 6)
        result.checks = [
            CheckResult(check.name, passed[at], ran=at < len(attempt.seen) + bool(attempt.stop))
            for at, check in enumerate(checks)
        ]
        verdict = self._verdicts[name] = Verdict(result)
        if name in self._choices:
            self._feedback.locate(result, self._choices[name].counted.place)
            if result.status == "passed":
                result.advice = advice_for(exercise, self._choices[name].counted)
        if not self._hidden:
            verdict.failure = self._feedback.for_student(verdict.result, attempt)
        if result.status == "passed":
            return
        result.version_error = any(error.version_advice for error in attempt.errors)
        if self._hidden:
            result.staff_only = self._feedback.for_staff(attempt)
        # A stub that it calls may be the cause, so that one is judged too, even if not asked for.
        self._uses[name] = self._stubs_used(attempt)
        for used in self._uses[name]:
            self._passes(used)

    def _stubs_used(self, attempt: Attempt) -> list[str]:
        """The stubs that an answer calls. A worker is not trusted, so other names are dropped."""
        return [name for name in self._exercises if any(name in seen.uses for seen in attempt.seen)]

    def _give_feedback(self, name: str) -> None:
        exercise, verdict = self._exercises[name], self._verdicts[name]
        attempt = self._public_attempt(exercise)
        verdict.failure = self._feedback.for_student(verdict.result, attempt)
        self._uses[name] = self._stubs_used(attempt)
        verdict.result.explanation = exercise.explanation
        if all(attempt.passed):
            verdict.result.feedback = (
                "That is not the right answer."
                if exercise.kind == "question"
                else "It passes the public checks, but not the same checks on other inputs."
            )

    def _public_attempt(self, exercise: ExerciseKey) -> Attempt:
        """After a time-out, it gets the full time only if a short run stops in another loop."""
        if (stop := self._attempts[exercise.name].stop) and stop.timeout:
            brief = self._session.attempt(exercise, exercise.public, _SHARE_AFTER_TIMEOUT)
            if not brief.stop or self._feedback.stopped_alike(brief.stop, stop):
                return brief
        return self._session.attempt(exercise, exercise.public)

    def _name_cause(self, name: str) -> None:
        result = self._verdicts[name].result
        for used in self._uses[name]:
            if used in self._verdicts and not self._passes(used):
                result.root_cause = used
                result.notes.append(f"It calls your {used}, which does not pass. Fix that first.")
                return
        self._feedback.name_cause(result)


def _status(attempt: Attempt) -> Status:
    if all(attempt.passed):
        return "passed"
    if attempt.stop:
        return "timeout" if attempt.stop.timeout else "error"
    return "error" if attempt.errors else "failed"
