"""`rlgrade term`, extra credit and excusals."""

import pytest

from autograder.runtime.model.errors import UserError

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,hw1 (7)
    Points Possible,,,,,20
"One, Student",11,n1,s001@example.edu,A,
"Two, Student",12,n2,s002@example.edu,A,
"Three, Student",13,n3,s003@example.edu,A,
"Four, Student",14,n4,s004@example.edu,A,EX
"""


def cells(row, *names):
    return [row[name] for name in names]


@pytest.fixture
def graded(small):
    small.grade("hw1", small.files("hw1", s001=20, s002=20, s003=12, s004="endless"))
    small.staff("hw2", "s002,td0_update,1", "s002,td0_update,2", "s003,total,ex", "s009,total,3")
    small.grade("hw2", small.files("hw2", s001=12, s002=20, s004="endless"))
    small.grade("hw3", small.files("hw3", s001=8, s002=12))
    return small


def test_a_row_for_each_student(graded, capsys):
    rows, names = graded.term(), ("hw1", "hw2", "hw3", "total", "max_total", "final")
    assert list(rows) == ["s001", "s002", "s003", "s004"]
    assert cells(rows["s001"], *names) == ["20", "12", "8", "40", "60", "yes"]
    assert cells(rows["s002"], *names) == ["20", "held", "12", "32", "40", "no"]
    assert cells(rows["s003"], *names) == ["12", "EX", "missing", "12", "40", "yes"]
    assert "'s009' a total for hw2" in capsys.readouterr().out.replace("\n", " ")
    page = (graded.root / "term.html").read_text()
    assert "Fell from 80% to 40% in hw3" in page
    assert "Did not hand in hw3" in page
    assert "s004</bdi>: hw1, hw2" in page

    weights = {f"hw{n}": f"weight = {weight}" for n, weight in [(1, 1), (2, 3), (3, 6)]}
    graded.configure("drop_lowest = 1", **weights)
    rows = graded.term()
    assert cells(rows["s001"], "percent", "dropped") == ["70", "hw3"]
    assert cells(rows["s003"], "percent", "dropped") == ["60", "hw3"]
    graded.configure(hw1="weight = 1")
    with pytest.raises(UserError, match="but not hw2, hw3"):
        graded.term()


def test_two_folders_that_disagree_hold_the_grade_and_edits_are_kept(small):
    small.grade("hw1", small.files("hw1", s001=20, s002=12))
    small.grade("hw1", small.files("hw1", s002=20), small.graded / "again/deeper")
    assert [row["hw1"] for row in small.term().values()] == ["20", "held"]
    small.term()
    assert not (small.root / "kept").exists()
    (small.root / "term.csv").write_text("my notes")
    small.term()
    assert (small.root / "kept/term-1.csv").read_text() == "my notes"


def test_extra_credit_and_excusals_reach_the_gradebook_and_the_term(small):
    (book := small.root / "canvas.csv").write_text(CANVAS)
    small.staff("hw1", "s001,total,22/20", "s002,total,Excused", "s003,total,15")
    rows = small.grade("hw1", small.files("hw1", s001=20, s002=8), gradebook=book)
    assert cells(rows["s001"], "score", "staff_adjustment", "final") == ["22", "2", "yes"]
    assert cells(rows["s002"], "score", "final") == ["EX", "yes"]
    upload = (small.graded / "hw1/gradebook_upload.csv").read_text().splitlines()[2:]
    assert [line.split(",")[-1] for line in upload] == ["22", "EX", "15", "EX"]
    small.grade("hw2", small.export("hw2", *((f"s00{n}", 0, 20) for n in range(1, 5))))
    term = {who: cells(row, "hw1", "percent") for who, row in small.term().items()}
    excused = ["EX", "100"]
    assert term == {"s001": ["22", "105"], "s002": excused, "s003": ["15", "87.5"], "s004": excused}


def test_a_run_without_the_gradebook_loses_no_staff_score(small):
    (book := small.root / "canvas.csv").write_text(CANVAS)
    work = small.files("hw1", s001=20, s002=8)
    small.staff("hw1", "s002,total,14")
    small.grade("hw1", work, gradebook=book)
    assert small.grade("hw1", work)["s002"]["score"] == "14"
    small.staff("hw1", "n2,total,15")
    small.grade("hw1", work, gradebook=book)
    with pytest.raises(UserError, match=r"'n2'.* s002 .*--gradebook"):
        small.grade("hw1", work)
    assert small.grades("hw1")["s002"]["score"] == "15"


def test_extra_credit_is_added_before_the_penalty(small):
    small.staff("hw1", "s001,extra credit,2", "s001,days late,1")
    row = small.grade("hw1", small.files("hw1", s001=20))["s001"]
    assert cells(row, "score", "late_penalty", "staff_adjustment") == ["19.8", "2.2", "2"]


@pytest.mark.parametrize(
    "row, said",
    [
        ("total,200", "from 0 to 25, not '200'"),
        ("total,22/25", "out of 20"),
        ("extra credit,20", "max_extra_credit_percent"),
        ("td0_update,13", "extra credit"),
        ("td0_update,EX", "only a total"),
    ],
)
def test_a_typing_mistake_is_caught(small, row, said):
    small.staff("hw1", f"s001,{row}")
    with pytest.raises(UserError, match=said):
        small.grade("hw1", small.files("hw1", s001=20))


def test_a_member_of_a_group_is_excused_alone(small):
    (book := small.root / "canvas.csv").write_text(CANVAS)
    small.staff("hw1", "s001@example.edu,total,EX")
    small.grade("hw1", small.export("hw1", ("s001 s002", 0, 12)), gradebook=book)
    upload = (small.graded / "hw1/gradebook_upload.csv").read_text().splitlines()[2:]
    assert [line.split(",")[-1] for line in upload] == ["EX", "12", "EX"]
    marks = {who: row["hw1"] for who, row in small.term().items()}
    assert marks == {"s001": "EX", "s002": "12", "s004": "EX"}


@pytest.mark.parametrize("change", ["extension", "excusal"])
def test_grades_from_before_a_change_are_held_until_graded_again(small, change):
    small.grade("hw1", small.export("hw1", ("s001", 1, 20)))
    assert small.term()["s001"]["hw1"] == "18"
    if change == "extension":
        small.configure(hw1='extensions = { "s001@example.edu" = "2027-03-09" }')
    else:
        small.staff("hw1", "s001@example.edu,total,EX")
    assert cells(small.term()["s001"], "hw1", "final") == ["held", "no"]
    small.grade("hw1")
    assert small.term()["s001"]["hw1"] == {"extension": "20", "excusal": "EX"}[change]
