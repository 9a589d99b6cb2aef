"""From raw results to the grades and reports of one output folder."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from autograder.course.course import Course
from autograder.grades.attempts import finalize_best, may_be_late
from autograder.grades.entries import SLIP_DAYS
from autograder.grades.final import (
    class_notices,
    decisions_about,
    excusal_of,
    excused_members,
    totals_of_strangers,
)
from autograder.grades.gradebook import UPLOAD, Gradebook
from autograder.grades.grades_csv import write_grades_csv
from autograder.grades.lateness import NO_SLIP_DAYS, keys_of
from autograder.grades.slip_days import SlipDays, Use
from autograder.grades.staff import grading_basis, read_staff_scores
from autograder.grades.students import submitters_of
from autograder.grades.summary import Summary, summarize
from autograder.grades.term_notes import TermNotes
from autograder.grades.to_score import TEMPLATE, write_to_score
from autograder.keys.cache import answer_key
from autograder.platforms.registry import FEEDBACK_FILES, read_gradebook, write_feedback
from autograder.reports.class_report import write_class_report
from autograder.reports.detail import files_in, staff_detail
from autograder.runtime.files.submission import Submission
from autograder.runtime.model.errors import UserError
from autograder.runtime.model.key import Key
from autograder.runtime.model.result import Hold, Origin, Result

from .ledger import LEDGER, Ledger, Raw, RunNotes
from .output import GRADES, REPORT, Output

_OUTDATED = Hold(
    "not_graded",
    "This result is from an earlier run, and may be out of date. Grade this submission again.",
)


def open_gradebook(key: Key, path: Path | None, column: str | None) -> Gradebook | None:
    """Read and check the gradebook, if there is one."""
    full_points = key.max_score + sum(key.written.values())
    return read_gradebook(path, key.assignment, key.title, full_points, column) if path else None


class Settler:
    """Applies today's deadlines, slip days and staff scores, and writes what comes of them."""

    def __init__(
        self,
        course: Course,
        key: Key,
        ledger: Ledger,
        run: RunNotes,
        book: Gradebook | None,
        submissions: Sequence[Submission] = (),
    ) -> None:
        self._key, self._ledger, self._run, self._book = key, ledger, run, book
        self._out, name = ledger.folder, key.assignment
        self.settings = settings = course.settings.of(name)
        points = {exercise.name: exercise.points for exercise in key.exercises}
        folder, extra = course.root / "staff" / name, settings.max_extra_credit_percent
        self.staff = read_staff_scores(folder, key.written, points, self._out, course.names, extra)
        self._basis = grading_basis(settings, folder)
        if book:
            students = [*(each.student for each in submissions), *ledger.written()]
            book.match_names([*self.staff.entries, *settings.extensions], students)
        elif (last := ledger.run()) and last.gradebook:
            self._require_gradebook(last.gradebook, submissions)
        self._slip_days, self._uses = None, list[Use]()
        if course.settings.has_slip_days:
            origins = (
                (each.student, self.describe(each.student, each.origin)) for each in submissions
            )
            new = [one for each in origins for one in submitters_of(name, *each)]
            self._slip_days = SlipDays(course, new)
        self._output = Output(self._out, key.title, ledger)
        self.summaries: dict[str, Summary] = {}

    def _require_gradebook(self, path: str, submissions: Sequence[Submission]) -> None:
        """Stop if a staff score or an extension finds its student only through the gradebook."""
        named = {*self.staff.entries, *self.settings.extensions}
        for each in submissions:
            if not (earlier := self._ledger.raw(each.student)):
                continue
            before = keys_of(each.student, earlier.result.origin)
            if lost := (named & before) - keys_of(each.student, each.origin):
                raise UserError(
                    f"{min(lost)!r}, in a staff CSV or the extensions, is known to be "
                    f"{each.student} only from the gradebook. Give --gradebook again. "
                    f"The last one was {path}."
                )

    def describe(self, student: str, origin: Origin) -> Origin:
        """The origin, with what the gradebook knows of the submitters and their work."""
        return self._book.describe(student, origin, self.settings) if self._book else origin

    def settle(self, attempts: list[Raw]) -> Result:
        """Work out one student's grade, and write their files. The last attempt is the latest."""
        raws = [each.result for each in attempts]
        raws = [r if r.grader_digest == self._run.grader else r.with_holds(_OUTDATED) for r in raws]
        name, slip_days = self._key.assignment, self._slip_days
        submitters = submitters_of(name, raws[-1].student, raws[-1].origin) if slip_days else []
        balance = slip_days.balance(name, submitters) if slip_days else NO_SLIP_DAYS
        at, result = finalize_best(raws, self.settings, self.staff, balance)
        if slip_days:
            result = slip_days.with_days_left(result, submitters)
            decided = decisions_about(result, self.staff)
            use = slip_days.use_of(result, self._out, decided.days(SLIP_DAYS), decided.is_settled)
            self._uses.append(use)
        self._output.write(result, attempts[at].sources)
        self.summaries[result.student] = summarize(result)
        return result

    def settle_others(self) -> list[str]:
        """Settle the students who were graded here before, but not in this run. Return them."""
        kept = []
        for result in self._output.others(self._key.assignment, set(self.summaries)):
            kept.append(student := result.student)
            if latest := self._ledger.raw(student):
                raw, rivals = latest.result, self._ledger.rivals(student)
                raw.origin = self.describe(student, raw.origin)
                self._ledger.note_raw(latest)
                if rivals is None and may_be_late(student, raw.origin, self.settings, self.staff):
                    raw.grader_digest = ""  # It was on time, so its earlier attempts are unjudged.
                self.settle([*(rivals or []), latest])
            else:  # Its files stay as they are, but no deadline or staff score can be applied.
                result = result.with_holds(_OUTDATED)
                detail = staff_detail(result, files_in(self._ledger.detail(student)))
                self._ledger.note_written(student, "", detail)
                self.summaries[student] = summarize(result)
        return kept

    def write_class_files(self, summaries: list[Summary]) -> tuple[list[str], list[str]]:
        """Write the files about the whole class. Return the notices, and the files' names."""
        out, book, staff = self._out, self._book, self.staff
        absent = book.totals_without_work(summaries, staff) if book else []
        grades = summaries + absent
        notices = class_notices(grades, self.settings, staff) + self._run.notices
        strangers = totals_of_strangers(grades, staff)
        if self._slip_days:
            self._slip_days.save(self._key.assignment, out, self._uses)
            unknown = self._slip_days.unknown_names
            notices += [f"The extra slip days for {who!r} match no student yet." for who in unknown]
        self._ledger.note_run(self._run)
        members = excused_members(summaries, staff)
        notices += [
            f"{each.student} is excused, but their group keeps its grade." for each in members
        ]
        excusals = members + [excusal_of(person, "canvas") for person in self._run.excused]
        excusals += book.excusals() if book else []
        notes = TermNotes(self._key.assignment, staff.full_points, absent, excusals, strangers)
        notes.basis = self._basis
        notes.excused_members = [person for each in members for person in each.origin.people]
        self._output.write_term_notes(notes)
        with self._output.keeping_edits() as copied:
            notices[:0] = copied
            write_grades_csv(out / GRADES, grades + [each for each in strangers if each.excused])
            written = [GRADES, REPORT]
            if write_to_score(out, grades, staff):
                written.append(TEMPLATE)
            if book:
                notices[:0] = book.fill(grades + members, out, self.settings).notices()
                written.append(UPLOAD)
            else:
                (out / UPLOAD).unlink(missing_ok=True)  # Its grades may have changed since.
            notices += write_feedback(out, summaries, self._key, self.settings)
            written += [name for name in FEEDBACK_FILES if (out / name).exists()]
            details = (self._ledger.detail(summary.student) for summary in summaries)
            write_class_report(
                out / REPORT,
                self._key.title,
                summaries,
                details,
                notices,
                self.staff,
                self._key.questions,
            )
        return notices, written


def settle_later_assignments(course: Course, name: str) -> list[str]:
    """Update the later assignments whose slip days have changed. Return the notices."""
    slip_days, notices = SlipDays(course), []
    for later in slip_days.order[slip_days.order.index(name) + 1 :]:
        folders = slip_days.outdated_folders(later)
        for out in folders:
            start = f"Slip days have changed for {later} in {out}"
            try:
                changed = _settle_again(course, later, out)
            except (UserError, OSError) as error:
                notices.append(f"{start}, so grade it again. It was not updated: {error}")
            else:
                moved = f" Scores changed for {', '.join(changed)}." if changed else ""
                notices.append(f"{start}. It is now up to date, so post it again.{moved}")
        if folders:
            slip_days = SlipDays(course)
    return notices


def _settle_again(course: Course, name: str, out: Path) -> list[str]:
    """Repeat a folder's last run without judging anything. Return whose scores changed."""
    if not (out / LEDGER).is_file():
        raise UserError("the folder is not there.")
    with closing(Ledger(out, name)) as ledger:
        run = ledger.run()
        if not run or run.course != str(course.root):
            raise UserError("it was last graded from another course folder.")
        key = answer_key(course, name)
        book = open_gradebook(key, Path(run.gradebook) if run.gradebook else None, run.column)
        settler = Settler(course, key, ledger, run, book)
        summaries = [settler.summaries[student] for student in settler.settle_others()]
        settler.write_class_files(summaries)
        before = ledger.report((each.student, each.score) for each in summaries)
    return [each.student for each in summaries if before.get(each.student) != each.score]
