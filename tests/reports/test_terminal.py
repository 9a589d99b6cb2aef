import io
import re
import sys
import threading

import pytest

from autograder.grades.summary import summarize
from autograder.reports.progress_bar import progress
from autograder.reports.terminal import print_moves, print_result, print_summary


@pytest.fixture(autouse=True)
def plain_wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("FORCE_COLOR", raising=False)


def test_a_small_class_lists_every_student(make_class, ungraded, capsys):
    results = [*(result for result, _ in make_class(30)), ungraded]
    print_summary("TD", [summarize(result) for result in results], ["A notice."])
    out = capsys.readouterr().out
    assert len(re.findall(r"^  s\d+ +[\d.]+/12[ ,]", out, re.MULTILINE)) == 30
    assert re.search(r"lost +not graded", out)
    for part in ("Held: 4 submissions", "s007, s014, s021, s028", ungraded.not_graded, "A notice."):
        assert part in out


def test_a_large_class_gets_a_digest_however_many_reasons_it_has(make_class, capsys):
    results = [result for result, _ in make_class(500)]
    for result in results:
        result.flags = [f"{result.student}.py is empty"]
    print_summary("TD", [summarize(result) for result in results])
    out = capsys.readouterr().out
    assert len(out.splitlines()) < 60
    assert "Flagged: 500 submissions" in out
    assert "and 495 more in the staff report" in out


def test_an_empty_class(capsys):
    print_summary("TD", [])
    assert capsys.readouterr().out == "TD: 0 submissions, 0 final\n"


def test_one_result_shows_feedback_but_no_hidden_case(saying, capsys):
    result, _ = saying("text")
    exercise = result.exercises[0]
    exercise.feedback, exercise.hint, exercise.staff_only = "Q[0] = 1", "Why?", "SECRET"
    print_result(result)
    out = capsys.readouterr().out
    assert all(part in out for part in ("0/2, 1 pending (provisional)", "Q[0] = 1", "Why?"))
    assert "SECRET" not in out


def test_moves_put_the_largest_fall_first(capsys):
    print_moves([])
    assert capsys.readouterr().out == ""
    print_moves([("up", 1, 3.5), ("new", None, 4), ("down", 9, 2)])
    assert " ".join(capsys.readouterr().out.split()) == (
        "3 scores moved down 9 -> 2 -7 up 1 -> 3.5 +2.5 new no grade -> 4"
    )


@pytest.mark.parametrize(
    "show",
    [
        print_result,
        lambda result: print_summary(result.student, [summarize(result)], result.notes),
        lambda result: print_moves([(result.student, 0, 1)]),
    ],
)
def test_student_text_stays_text(saying, capsys, show):
    show(saying()[0])
    out = capsys.readouterr().out
    assert "[bold red]x[/nothing]:smile:" in out
    assert not set(out) & set("\x1b\x9b\x00\ud800")


def test_progress_is_silent_off_a_terminal(capsys):
    with progress(3) as advance:
        advance()
        advance(2)
    assert capsys.readouterr() == ("", "")


def test_progress_on_a_terminal_starts_no_thread(monkeypatch, capsys):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    threads = threading.active_count()
    with progress(3) as advance:
        advance(2)
        assert "2/3" in terminal.getvalue()
        assert threading.active_count() == threads
    assert capsys.readouterr().out == ""


def test_output_that_cannot_hold_every_character_still_prints(make_class, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252"))
    print_summary("时序", [summarize(result) for result, _ in make_class(3)])
    assert b"s003" in written.getvalue()


@pytest.mark.parametrize("students", [30, 50])
def test_marks_and_bars_stay_readable_without_unicode(make_class, monkeypatch, students):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252"))
    print_summary("TD", [summarize(result) for result, _ in make_class(students)])
    assert b"+ Passed   x Failed" in written.getvalue()
    assert b"?" not in written.getvalue()


def test_a_long_notice_is_cut_and_crowds_out_no_other(capsys):
    print_summary("TD", [], ["s001; " * 2000, "The next."])
    out = capsys.readouterr().out
    assert len(out) < 1000
    assert "the rest is in the staff report" in out
    assert "The next." in out
