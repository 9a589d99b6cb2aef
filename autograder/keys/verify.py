"""Handing in the reference as a student would. If it fails, so would the whole class."""

from functools import partial

from msgspec.structs import replace

from autograder.course.author_code import one_line
from autograder.course.course import SETTINGS_FILE, Course
from autograder.runtime.judge.verdict import Verdict, grade
from autograder.runtime.model.errors import GraderFault, UserError
from autograder.runtime.model.key import Key
from autograder.runtime.model.protocol import Raised
from autograder.runtime.model.source import SourceFile
from autograder.runtime.worker.plain import PlainWorker


def verify_reference(course: Course, key: Key) -> None:
    """Raise if the reference does not get full marks."""
    path = f"solutions/{key.assignment}.py"
    try:
        verdicts = _hand_in(course, key, path)
    except GraderFault as fault:
        raise UserError(
            f"{SETTINGS_FILE}: the toolkit and the allowed_modules must import alone, but {fault}"
        ) from None
    for verdict in verdicts:
        result, error = verdict.result, verdict.failure and verdict.failure.observation
        if result.status == "failed":
            raise UserError(
                f"{path}: {result.name} is not deterministic: it gives other results when graded. "
                "Does it depend on the time, the order of a set, or earlier calls?"
            )
        if result.status not in ("passed", "blocked"):
            why = one_line(result.staff_only or result.feedback)
            is_import = isinstance(error, Raised) and error.category == "import"
            advice = f" See allowed_modules in {SETTINGS_FILE}." if is_import else ""
            raise UserError(f"{path}: {result.name} fails when graded. {why}{advice}")


def verify_starters(course: Course, key: Key) -> None:
    """Raise if starter code passes a check, since any small change to it would then earn points."""
    names, path = key.config.starters, course.stub_path(key.assignment)
    if not any(exercise.name in names for exercise in key.exercises):
        return
    as_answers = replace(key, config=replace(key.config, starters=[]))
    waived = {(each.name, c.name) for each in key.exercises for c in each.hidden if c.waived}
    for verdict in _hand_in(course, as_answers, path, names):
        for check in verdict.result.checks:
            if check.passed and (verdict.result.name, check.name) not in waived:
                raise UserError(
                    f"{path}: the starter code of {verdict.result.name} passes the check "
                    f"{check.name!r}, so it gives away an answer or its points"
                )


def _hand_in(course: Course, key: Key, path: str, only: list[str] | None = None) -> list[Verdict]:
    launch = partial(PlainWorker, key.config, no_files=True)  # It runs on every system.
    return grade(key, [SourceFile(path, [course.read(path)])], launch, only)
