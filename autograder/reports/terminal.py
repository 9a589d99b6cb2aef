"""Reports for the terminal. Students' words go through `_text`, so none is read as markup."""

import sys
from collections.abc import Sequence
from io import TextIOWrapper
from textwrap import indent

from rich.console import Console, JustifyMethod, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from autograder.grades.summary import Summary
from autograder.runtime.feedback.blocks import LABELS, as_text, blocks_of
from autograder.runtime.model.result import ExerciseResult, Result, Status
from autograder.runtime.model.text import printable

from .overview import Group, Overview
from .wording import counted, grade_in_words, names, percent, points

MOST_STUDENTS = 40  # A larger class gets only the figures for the whole class.
MOST_REASONS = 5
MOST_NOTICES = 20
NOTICE_LENGTH = 300
MOST_NAMES = 6
BAR_WIDTH = 40
_RIGHT: JustifyMethod = "right"
_IN_ASCII = str.maketrans("✓✗·━", "+x.#")
STYLES: dict[Status, str] = {
    "passed": "green",
    "failed": "red",
    "error": "magenta",
    "timeout": "yellow",
    "blocked": "dim",
    "unstarted": "dim",
}


def print_summary(title: str, summaries: Sequence[Summary], notices: Sequence[str] = ()) -> None:
    """The class at a glance, ending with what staff must attend to."""
    console, overview = _console(), Overview(summaries)
    figures = [counted(len(summaries), "submission"), f"{overview.final:,} final"]
    if overview.mean is not None and overview.median is not None:
        figures += [f"mean {percent(overview.mean)}", f"median {percent(overview.median)}"]
    console.print(Text.assemble(_line(title, "bold"), ": ", ", ".join(figures)))
    if 0 < len(summaries) <= MOST_STUDENTS:
        _section(console, "Students", _students(summaries))
    elif overview.mean is not None:
        _section(console, "Scores", _scores(overview))
    if overview.exercises:
        _section(console, "Pass rates", *_pass_rates(overview))
    if overview.misconceptions:
        _section(console, "Misconceptions", _reasons(overview.misconceptions, summaries))
    for concern in overview.concerns:
        heading = f"{concern.label}: {counted(len(concern.members), 'submission')}"
        _section(console, heading, _reasons(concern.reasons, summaries))
    print_notices(notices)


def print_notices(notices: Sequence[str]) -> None:
    """What staff should know about the whole class. A long list is cut short."""
    rest = "... (the rest is in the staff report)"
    lines = [each[:NOTICE_LENGTH] + rest if each[NOTICE_LENGTH:] else each for each in notices]
    if lines:
        more = _more(len(lines) - MOST_NOTICES, " in the staff report")
        _section(_console(), "Notices", *map(_text, lines[:MOST_NOTICES]), *more)


def print_result(result: Result) -> None:
    """One submission, with the feedback on each failure. Hidden cases stay in the staff report."""
    console = _console()
    score = grade_in_words(result) + (" (provisional)" if result.holds else "")
    console.print(_line(f"{result.student}, {result.assignment}: {score}", "bold"), end="\n\n")
    for exercise in result.exercises:
        _print_exercise(console, exercise)
    for answer in result.written:
        score = _score(answer.score, answer.max_score)
        console.print(_line(f"{'Written':<12}{answer.name}   {score}"))
    sections = {
        "Adjustments": result.adjustments,
        "Comment": [result.comment],
        "Notes": result.notes,
        "Files not used": [f"{file.name}: {file.reason}" for file in result.unused_files],
        "Not graded": [result.not_graded or ""],
        "Flagged": result.flags,
        "Held": result.holds,
    }
    for heading, lines in sections.items():
        if any(lines):
            _section(console, heading, *map(_text, lines))


def print_moves(moves: list[tuple[str, float | None, float | None]]) -> None:
    """Whose scores moved on a rerun, as (student, before, after). The largest falls come first."""
    if not moves:
        return
    ordered = sorted(moves, key=lambda move: (move[2] or 0) - (move[1] or 0))
    table = _grid("left", "right", "left", "right", "right")
    for student, before, after in ordered[:MOST_STUDENTS]:
        change = Text()
        if before is not None and after is not None:
            sign, style = ("+", "green") if after > before else ("-", "red")
            change = Text(sign + points(abs(after - before)), style)
        old, new = ("no grade" if each is None else points(each) for each in (before, after))
        table.add_row(_line(student), old, "->", new, change)
    heading = f"{counted(len(moves), 'score')} moved"
    _section(_console(), heading, table, *_more(len(moves) - MOST_STUDENTS))


def _print_exercise(console: Console, exercise: ExerciseResult) -> None:
    facts = [exercise.name, _score(exercise.score, exercise.max_score), exercise.location]
    status = Text(f"{LABELS[exercise.status].word:<12}", STYLES[exercise.status])
    if exercise.auto_score is not None:
        status = Text(f"{'Adjusted':<12}", "blue")
    console.print(Text.assemble(status, _line("   ".join(filter(None, facts)))))
    paragraphs = [as_text(block) for block in blocks_of(exercise, reveal=True)]
    if exercise.staff_only and not exercise.feedback:
        paragraphs.append("The staff report has the hidden case.")
    if paragraphs:
        body = indent("\n\n".join(paragraphs), "  ")
        console.print(_text(f"\n{body}\n"), soft_wrap=True)  # Wrapping would break its columns.


def _students(summaries: Sequence[Summary]) -> Table:
    table = _grid("left", "right", "left", "left")
    for summary in summaries:
        marks = Text(" ").join(
            _mark(each.status) if each.auto_score is None else Text("*", "blue")
            for each in summary.exercises
        )
        applies = {
            "flagged": summary.flags and not summary.staff_total,
            "held": summary.holds,
            "late": summary.days_late != 0,
            "adjusted": summary.adjustments,
        }
        states = [word for word, on in applies.items() if on]
        table.add_row(
            Text.assemble(_line(summary.student), " ", _line(names(summary.origin), "dim")),
            grade_in_words(summary),
            marks,
            Text(", ".join(states) or " ", "yellow"),  # Rich squeezes others for an empty column.
        )
    return table


def _scores(overview: Overview) -> Table:
    table, tallest = _grid("right", "left", "right"), max(len(b.members) for b in overview.bands)
    for band in reversed(overview.bands):
        count = len(band.members)
        bar = _symbols("━" * round(BAR_WIDTH * count / tallest), "blue")
        table.add_row(band.label, bar, f"{count:,}")
    return table


def _pass_rates(overview: Overview) -> tuple[Table, Text]:
    """The table, and the key to the marks."""
    seen = [s for s in LABELS if any(each.statuses[s] for each in overview.exercises)]
    table = _grid("left", "right", *[_RIGHT] * len(seen))
    table.add_row("", "", *map(_mark, seen))
    for exercise in overview.exercises:
        counts = (f"{exercise.statuses[status]:,}" for status in seen)
        table.add_row(_line(exercise.label), Text(percent(exercise.pass_rate), "bold"), *counts)
    keys = (_mark(each).append(f" {LABELS[each].word}") for each in seen)
    return table, Text("   ").join(keys)


def _mark(status: Status) -> Text:
    return _symbols(LABELS[status].mark, STYLES[status])


def _symbols(text: str, style: str) -> Text:
    """Output that is sent to a file on Windows is not UTF-8, and would show each symbol as "?"."""
    is_unicode = (sys.stdout.encoding or "utf-8").lower().startswith("utf")
    return Text(text if is_unicode else text.translate(_IN_ASCII), style)


def _reasons(groups: Sequence[Group], summaries: Sequence[Summary]) -> Table:
    table = _grid("right", "left")
    for group in groups[:MOST_REASONS]:
        who = ", ".join(summaries[member].student for member in group.members[:MOST_NAMES])
        if (others := len(group.members) - MOST_NAMES) > 0:
            who += f" and {others:,} more"
        reason = Text.assemble(_line(group.label), "\n", _line(who, "dim"))
        table.add_row(Text(f"{len(group.members):,}", "bold"), reason)
    for more in _more(len(groups) - MOST_REASONS, " in the staff report"):
        table.add_row("", more)
    return table


def _more(count: int, where: str = "") -> list[Text]:
    return [Text(f"and {count:,} more{where}", "dim")] if count > 0 else []


def _section(console: Console, heading: str, *parts: RenderableType) -> None:
    console.print(Text(f"\n{heading}", "bold"))
    for part in parts:
        console.print(Padding(part, (0, 0, 0, 2), expand=False))


def _grid(*sides: JustifyMethod) -> Table:
    return Table.grid(*(Column(justify=side, overflow="fold") for side in sides), padding=(0, 2))


def _console() -> Console:
    # Output sent to a file on Windows cannot hold every name.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    return Console()


def _score(score: float | None, most: float) -> str:
    return "not scored" if score is None else f"{points(score)}/{points(most)}"


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _line(text: str, style: str = "") -> Text:
    """On one line, so that a name cannot pass itself off as another row."""
    return _text(" ".join(text.splitlines()), style)
