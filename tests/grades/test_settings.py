from datetime import datetime

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.deadlines import read_time
from autograder.course.settings import AssignmentSettings
from autograder.course.settings_file import read_settings
from autograder.runtime.model.errors import UserError

at = datetime.fromisoformat
TOP = 'timezone = "America/New_York"\n[assignments.td]\n'


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "course.toml").write_text(text, encoding="utf-8")
        return read_settings(tmp_path / "course.toml").of("td")

    return read


@pytest.mark.parametrize(
    "typed",
    [
        "2027-03-01",
        "2027-03-01T23:59:00",
        "2027-03-02T04:59:00Z",
        '"2027-03-01"',
        '"2027/3/1 23:59"',
        '"March 1, 2027 at 11:59 pm"',
        '"Monday, 1 March 2027, 11:59 PM"',
        '"2027-03-02 06:59 UTC+2"',
        '"2027-03-02 04:59 UTC"',
        '"1 March 2027 11.59pm"',
        '"1st of March 2027, 11.59 p.m."',
        '"2027-03-01 23.59"',
        '"1 Mar 2027 23h59"',
        '"2027-03-01 23:59-05:00"',
        '"20270301T2359"',
    ],
)
def test_spellings_of_one_moment(read, typed):
    assert read(f"{TOP}due = {typed}").due == at("2027-03-01T23:59-05:00")


def test_summer_time_and_unmistakable_day_first_dates(read):
    assert read(f'{TOP}due = "25/07/2027"').due == at("2027-07-25T23:59-04:00")
    assert read(f'{TOP}due = "2027-07-25 00:00"').due == at("2027-07-25T00:00-04:00")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TOP + 'due = "01/03/2027"', "td.due: .* could be 03 January or 01 March"),
        (TOP + 'due = "2027-03-01 17:00-18:00"', "range of times"),
        (TOP + 'due = "2027-03-01 09:00-10:00"', "range of times"),
        (TOP + 'due = "2027-03-01 11:00-1:00"', "range of times"),
        (TOP + 'due = "2027-03-01 17:00 18:00"', "one date with one time"),
        (TOP + 'due = "1 March 2027 5"', "td.due"),
        (TOP + 'due = "Friday 1 March 2027"', "is a Monday"),
        (TOP + 'due = "2027-03-01 23:59 CET+1"', "several zones"),
        (TOP + 'late_penalty_by = "canvas"', 'td.late_penalty_by: write "rlgrade" or "lms"'),
        (TOP + 'timezone = "UTC"', "top of the file"),
        (TOP + 'due = "March 1"', "four-digit year"),
        (TOP + 'due = "25/03/27"', "four-digit year"),
        (TOP + 'due = "2027-02-30"', "not a date"),
        (TOP + 'due = "2027-13-01"', "td.due"),
        (TOP + 'due = "2027-03-01 23:59 +99:00"', "not a date"),
        (TOP + 'due = "2027-03-01 23:59 CST"', "several zones"),
        (TOP + 'due = "2027-11-07 01:30"', "clocks change"),
        (TOP + 'due = "2027-03-14 02:30"', "clocks change"),
        (TOP + "due = March 1 2027", "line 3.*go in quotes"),
        ("[assignments.td]\ndue = 2027-03-01", "td.due: .* no time zone"),
        ('timezone = "America/NewYork"', "Did you mean America/New_York"),
        ('timezone = "EST"', "not a zone"),
        (TOP + "grace = 5", "td.grace is not a setting.*grace_minutes"),
        (TOP + "Due = 2027-03-01", "Did you mean due"),
        (TOP + 'provided = ["mc"]', "top of the file"),
        (TOP + "exercises.f.point = 1", "td.exercises.f.point .* Did you mean points"),
        (TOP + "exercises.f.points = -1", "td.exercises.f.points"),
        (TOP + "late_percent_per_day = 0.1", "td: .*write 10"),
        (TOP + "late_percent_per_day = nan", "td.late_percent_per_day"),
        (TOP + "late_max_percent = 50", "needs late_percent_per_day"),
        (TOP + "extensions = 3", "td.extensions must be a table"),
        (TOP + "extensions.s001 = 3", "extensions.s001"),
        (TOP + "due = 2027-03-01\nextensions.s001 = 2026-03-05", "before the due date"),
        (TOP + "extensions = {a = 2027-03-05, A = 2027-03-06}", "two different"),
        (
            TOP + '[assignments.td]\ndue = "2027-03-01"',
            "line 3.* move its settings under the first",
        ),
        ("memory_mb = 1", "course.toml: memory_mb"),
    ],
)
def test_mistakes_get_one_line_that_names_them(read, text, message):
    with pytest.raises(UserError, match=message) as caught:
        read(text)
    assert str(caught.value).startswith("course.toml: ")
    assert "\n" not in str(caught.value)


def test_who_deducts_is_set_for_the_course_or_for_one_assignment(read):
    assert read(f'late_penalty_by = "LMS"\n{TOP}').late_penalty_by == "lms"
    td = read(f'late_penalty_by = "lms"\n{TOP}late_penalty_by = "rlgrade"')
    assert (td.late_penalty_by, td.timezone) == ("rlgrade", "America/New_York")


def test_settings_survive_json(read):
    td = read(
        f"\ufeff{TOP}due = 2027-03-01\nlate_percent_per_day = 10\nexercises.f.omit = true\n"
        '[assignments.td.extensions]\n"S001@Example.edu" = 2027-03-20\nfirst.last = 2027-03-02'
    )
    assert list(td.extensions) == ["s001@example.edu", "first.last"]
    assert td.exercises["f"].omit
    assert msgspec.json.decode(msgspec.json.encode(td), type=AssignmentSettings) == td


@pytest.mark.parametrize(
    ("policy", "day"),
    [
        ("", 5),
        ("late_cutoff_days = 2", 7),
        ("late_percent_per_day = 25", 8),
        ("late_percent_per_day = 30", 8),
        ("late_percent_per_day = 50\nlate_cutoff_days = 7", 6),
        ("late_percent_per_day = 10\nlate_max_percent = 30", 7),
        ("late_percent_per_day = 10\nlate_max_percent = 30\nlate_cutoff_days = 7", 12),
    ],
)
def test_last_deadline_covers_extensions_and_late_days(read, policy, day):
    td = read(f"{TOP}due = 2027-01-01\nextensions.s001 = 2027-01-05\n{policy}")
    assert td.last_deadline() == at(f"2027-01-{day:02}T23:59:59.999999-05:00")


def test_no_dates_mean_no_deadline():
    assert AssignmentSettings().last_deadline() is None


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"-/:+. T019", "2027", "25", "March", "pm", "UTC"]), max_size=14))
def test_any_text_is_a_moment_or_a_message(parts):
    try:
        moment = read_time("".join(parts) + " 12:00 +01:00", None)
    except UserError as error:
        assert "\n" not in str(error)
    else:
        assert moment.utcoffset() is not None
