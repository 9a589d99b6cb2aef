"""`rlgrade grade`: from a path to grades and reports."""

import errno
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from autograder.course.course import Course
from autograder.course.layout import layout_of
from autograder.grades.attempts import may_be_late
from autograder.grades.summary import Summary
from autograder.intake.download import find_submissions
from autograder.intake.readers import Context
from autograder.keys.cache import answer_key, grader_digest
from autograder.platforms.registry import READERS, read_excused
from autograder.reports.progress_bar import progress
from autograder.reports.terminal import print_moves, print_notices, print_result, print_summary
from autograder.runtime.files.contents import read_submission
from autograder.runtime.files.submission import Contents, Submission
from autograder.runtime.files.work import read_work, result_of
from autograder.runtime.model.errors import GraderFault, UserError
from autograder.runtime.model.result import Hold, Result
from autograder.runtime.model.source import SourceFile
from autograder.runtime.model.storage import digest
from autograder.sandboxes.choice import Sandbox, launcher_for

from .history import earlier_rivals, stamp_of
from .judges import ResultsOrFault, judge_all
from .ledger import LEDGER, Attempt, Ledger, Raw, RunNotes
from .settling import Settler, open_gradebook, settle_later_assignments

_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.EPERM)


class Options(NamedTuple):
    """The arguments of `rlgrade grade`."""

    path: Path
    out: Path
    jobs: int
    trusted: bool = False
    sandbox: Sandbox | None = None
    gradebook: Path | None = None
    column: str | None = None
    layout: Sequence[str] | None = None  # Where each student's work is, if staff state it.
    cluster: str | None = None  # The address of a Dask scheduler.


class _Student(NamedTuple):
    """A submission, while the attempts that may count are being judged."""

    submission: Submission
    raws: list[Raw | None]  # One for each attempt. The latest is last.
    has_unjudged: bool  # There are earlier attempts, but the latest is on time.


class _Task(NamedTuple):
    student: _Student
    place: int  # Among the student's attempts.
    attempt: Attempt
    digest: str  # Of all that the judge's results depend on.

    @property
    def name(self) -> str:
        """Its name in the ledger. No student's name holds a slash."""
        earlier = len(self.student.raws) - 1 - self.place
        return self.student.submission.student + (f"/{earlier}" if earlier else "")


def grade_class(course: Course, name: str, options: Options) -> bool:
    """Grade the submissions and write the reports. Return whether every one got a grade."""
    path, out = options.path, options.out
    course.require(name)
    if options.trusted and options.cluster is not None:
        raise UserError("--trusted cannot go with --cluster, whose workers always use the sandbox")
    if options.sandbox == "wasm" and options.cluster is not None:
        raise UserError("--sandbox wasm cannot go with --cluster, whose workers use seccomp")
    if options.sandbox and options.trusted:
        raise UserError("--trusted means no sandbox, so it cannot go with --sandbox")
    if path.resolve() == out.resolve():
        raise UserError(f"{out} holds the submissions. Give --out a folder of its own.")
    if out.exists() and not out.is_dir():
        raise UserError(f"--out {out} is not a folder")
    try:
        return _Run(course, name, options).run()
    except OSError as error:
        if error.errno not in _CANNOT_WRITE or not Path(error.filename or out).is_relative_to(out):
            raise
        place = out / Path(error.filename or out).relative_to(out).parent
        raise UserError(
            f"cannot write to {place}: {error.strerror}. Mend that or give another --out, "
            "and run this again. No earlier result is lost."
        ) from None


class _Run:
    def __init__(self, course: Course, name: str, options: Options) -> None:
        """Read and check all the input, so that a mistake in it is found before any grading."""
        self._options, path, out = options, options.path, options.out
        self._course = course
        earlier_outputs = [ledger.parent for ledger in path.glob(f"*/{LEDGER}")]
        self._layout = layout_of(course, name, (out, *earlier_outputs))
        self._key = key = answer_key(course, name)
        chosen = options.sandbox if options.cluster is None else "seccomp"
        self._launch = launcher_for(key.config, chosen, trusted=options.trusted)
        # A grade that one sandbox held must be judged again in another.
        sandbox = self._launch.name
        self._grader = digest([grader_digest().encode(), msgspec.msgpack.encode((key, sandbox))])
        book = open_gradebook(key, options.gradebook, options.column)
        roster = {row.id: row.name for row in book.sheet.students} if book else {}
        context = Context(self._layout, READERS, roster)
        self._download = find_submissions(path, context, options.layout or ())
        self._launch.prepare()
        out.mkdir(parents=True, exist_ok=True)
        self._ledger = Ledger(out, name)
        unused = [f"Not used: {each.name}: {each.reason}" for each in self._download.unused]
        book_path = str(book.path.resolve()) if book else None
        self._notes = RunNotes(str(course.root), self._grader, book_path, options.column, unused)
        self._notes.excused = read_excused(path)
        submissions = self._download.submissions
        self._settler = Settler(course, key, self._ledger, self._notes, book, submissions)
        self._reused = 0
        self._last: Result | None = None

    def run(self) -> bool:
        submissions = self._download.submissions
        with closing(self._ledger):
            with progress(len(submissions)) as advance:
                options, tasks = self._options, self._tasks(advance)
                if options.cluster is None:
                    judged = judge_all(self._key, tasks, options.jobs, self._launch)
                else:
                    from .cluster import judge_on_cluster

                    judged = judge_on_cluster(self._key, tasks, options.cluster)
                with closing(judged):
                    for task, results in judged:
                        if not isinstance(results, GraderFault):
                            self._ledger.note_judged(task.name, task.digest, results)
                        self._finish(task, results, advance)
            graded = [self._settler.summaries[submission.student] for submission in submissions]
            self._report(graded, self._settler.settle_others())
        return not any(summary.not_graded for summary in graded)

    def _tasks(self, advance: Callable[[], None]) -> Iterator[tuple[_Task, list[SourceFile]]]:
        """Yield the attempts that need the judge, and finish the others at once."""
        settings, staff = self._settler.settings, self._settler.staff
        for submission in self._download.submissions:
            latest, fault = self._read(submission)
            latest.origin = self._settler.describe(submission.student, latest.origin)
            seen = self._ledger.add_attempt(submission.student, stamp_of(latest), latest)
            has_earlier, attempts = bool(seen or submission.earlier), [(latest, fault)]
            is_late = has_earlier and may_be_late(
                submission.student, latest.origin, settings, staff
            )
            if is_late:
                rivals = earlier_rivals(submission, latest, seen, settings)
                attempts[:0] = map(self._read, rivals)
            student = _Student(submission, [None] * len(attempts), has_earlier and not is_late)
            for place, (attempt, fault) in enumerate(attempts):
                # Every attempt has the submitters and the deadlines that are known today.
                attempt.origin = replace(attempt.origin, people=latest.origin.people)
                sources = attempt.work.sources
                state = digest([self._grader.encode(), msgspec.msgpack.encode(sources)])
                task = _Task(student, place, attempt, state)
                if known := fault or self._ledger.judged(task.name, state):
                    self._reused += attempt is latest and not fault
                    self._finish(task, known, advance)
                else:
                    yield task, sources

    def _read(self, given: Submission | Attempt) -> tuple[Attempt, GraderFault | None]:
        if isinstance(given, Attempt):
            return given, None
        try:
            contents, fault = read_submission(given, self._layout, bool(self._key.written)), None
        except GraderFault as error:
            contents, fault = Contents({}, [], []), error
        work = read_work(
            self._key, contents.files, contents.unused, contents.flags, contents.documents
        )
        return Attempt(given.origin, work, given.holds), fault

    def _finish(self, task: _Task, results: ResultsOrFault, advance: Callable[[], None]) -> None:
        """Note an attempt's results, and settle the grade once every attempt has them."""
        (submission, raws, has_unjudged), attempt = task.student, task.attempt
        result = result_of(self._key, attempt.work, results, submission.student, attempt.origin)
        doubts = list(dict.fromkeys(submission.holds + attempt.holds))
        result.flags[:0] = doubts + submission.flags
        result = result.with_holds(*(Hold("work", doubt) for doubt in doubts))
        result.grader_digest = self._grader
        raws[task.place] = Raw(result, attempt.work.sources)
        if len(done := list(filter(None, raws))) == len(raws):
            self._ledger.note_raw(done[-1])
            self._ledger.note_rivals(submission.student, None if has_unjudged else done[:-1])
            self._last = self._settler.settle(done)
            advance()

    def _report(self, graded: list[Summary], kept: list[str]) -> None:
        out, title, name = self._options.out, self._key.title, self._key.assignment
        summaries = [each for _, each in sorted(self._settler.summaries.items())]
        if kept:
            self._notes.notices.insert(
                0,
                f"Kept from earlier runs, though not among these submissions: {', '.join(kept)}. "
                f"To drop one, delete their file in {out / 'results'} and run this again.",
            )
        notices, written = self._settler.write_class_files(summaries)
        if self._course.settings.has_slip_days:
            notices[:0] = settle_later_assignments(self._course, name)

        if len(graded) == 1 and self._last:
            print_result(self._last)
            print_notices(notices)
        else:
            print_summary(title, summaries, notices)
        before = self._ledger.report((each.student, each.score) for each in summaries)
        if before:
            scores = (
                (each.student, before.get(each.student, each.score), each.score)
                for each in summaries
            )
            print_moves([(student, old, new) for student, old, new in scores if old != new])
        if self._reused:
            unchanged = f"{self._reused} {'was' if self._reused == 1 else 'were'} unchanged"
            print(f"\nGraded {len(graded) - self._reused}, and {unchanged}.")
        print("\nWrote:", *(out / name for name in [*written, "feedback", "results"]), sep="\n  ")
