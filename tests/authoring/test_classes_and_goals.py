"""Classes, starter code, further accepted forms and goals, in a course on another subject."""

import json

import pytest

GIVEN = '''
class Box:
    """Holds a number."""

    def __init__(self, number):
        self._number, self.tries_left = number, 10

    def is_below(self, guess):
        if not self.tries_left:
            raise RuntimeError("no tries are left")
        self.tries_left -= 1
        return self._number < guess


def is_found(box, result):
    """The result is the number in the box."""
    return result == box._number or f"{result}, which is not in the box"


def feed(kind, values, *arguments) -> list:
    tally = kind(*arguments)
    return [tally.add(value) for value in values]
'''
STUBS = '''
class Tally:
    """A running total."""

    def __init__(self, start):
        self.total = start

    def add(self, value):
        raise NotImplementedError


def spread(values) -> float:
    """Find the bug. Either usual divisor will do."""
    return sum(values - values.mean() ** 2) / len(values)


def find(box) -> int:
    raise NotImplementedError
'''
TALLY = """
class Tally:
    def __init__(self, start):
        self.total = start

    def add(self, value):
        self.total += value
        return self.total
"""
FIND = """
def find(box):
    low, high = 0, 1024
    while box.tries_left:
        middle = (low + high) // 2
        low, high = (low, middle) if box.is_below(guess=middle) else (middle, high)
    return low
"""
SPREAD = """
def spread(values):
    return values.var()


def spread__unbiased(values):
    return values.var() * len(values) / (len(values) - 1)
"""
CHECKS = """
from numkit.grids import Box, feed, is_found

def lists(rs):
    yield from ((rs.uniform(1, 2, size),) for size in (2, 5))

def totals(rs):
    yield from ((values, rs.uniform()) for values, in lists(rs))

def boxes(rs):
    yield from ((Box(int(rs.randint(300, 1000))),) for _ in range(4))

ASSIGNMENT = Assignment("Areas", [
    Exercise("trapezoid", 1, checks),
    Exercise("Tally", 1, [Cases("totals", totals)], driver=feed),
    Exercise("spread", 1, [Cases("lists", lists)], starter=True),
    Exercise("find", 1, [Goal("boxes", boxes, hides="box", reached=is_found, needed=3)]),
])
"""
ONE_INSTANCE = 'Runs("many", lists, logs="values.sum", one_instance=True)'
MARKERS = "".join(f"<!-- exercise: {name} -->\n\n" for name in ("Tally", "spread", "find"))
EDITS = [
    ("numkit/grids.py", "", GIVEN),
    ("numkit/areas.py", "", STUBS),
    ("solutions/areas.py", "", TALLY + SPREAD + FIND),
    ("assignments/areas/checks.py", "", CHECKS),
    ("assignments/areas/lesson.md", "", MARKERS),
]
SEARCH = """
import sys
def find(box):
    frame, seen = sys._getframe(), []
    while frame := frame.f_back:
        seen += map(repr, frame.f_locals.values())
    assert {part[:3] for part in " ".join(seen).split("hidden" + chr(61))[1:]} == {"b''"}
    return box._number
"""
ANSWERS = {
    "right": ("Tally", TALLY, "passed", ""),
    "own_constructor": ("Tally", TALLY.replace("total", "sum_"), "passed", ""),
    "patched": (
        "Tally",
        STUBS + "def add(self, x):\n    self.total += x\n    return self.total\nTally.add = add",
        "passed",
        "",
    ),
    "stub": ("Tally", STUBS.replace("A running total.", "My notes."), "unstarted", ""),
    "half": ("Tally", STUBS.replace("= start", "= +start"), "error", "still reaches `raise"),
    "starter": ("spread", STUBS.replace("/ len", "/  len") + "# Hard!", "unstarted", ""),
    "still_wrong": ("spread", STUBS.replace("** 2", "** 3"), "failed", "Lists, case 1"),
    "first_form": ("spread", "def spread(x):\n    return x.var()", "passed", ""),
    "second_form": ("spread", "def spread(x):\n    return x.var(ddof=1)", "passed", ""),
    "bisects": ("find", FIND, "passed", ""),
    "guesses": ("find", "def find(box):\n    return 7", "failed", "7, which is not in the box"),
    "overspends": ("find", FIND.replace("box.tries_left", "True"), "error", "no tries are left"),
    "refills": (
        "find",
        FIND.replace("while box.tries_left:", "while not setattr(box, 'tries_left', 9):"),
        "error",
        "no tries are left",
    ),
    "peeks": ("find", SEARCH, "error", "this object is hidden"),
    "never_stops": (
        "find",
        "def find(box):\n    while True:\n        try:\n            box.is_below(1)\n"
        "        except RuntimeError:\n            sum(range(20_000))",
        "timeout",
        "time limit",
    ),
}


def test_each_answer_gets_its_verdict(numerical, rlgrade):
    course = numerical(*EDITS)
    (course / "class").mkdir()
    for label, (_, source, _, _) in ANSWERS.items():
        (course / f"class/{label}_1.py").write_text(source)
    rlgrade(course, "grade", "areas", "class", "--out", "out", "--layout", "STUDENT")
    for label, (name, _, status, words) in ANSWERS.items():
        result = json.loads((course / f"out/results/{label}_1.json").read_text())
        exercise = next(each for each in result["exercises"] if each["name"] == name)
        assert (label, exercise["status"]) == (label, status), exercise["feedback"]
        assert words in exercise["feedback"]


def test_the_audit_and_the_handout(numerical, rlgrade):
    course = numerical(*EDITS)
    report = rlgrade(course, "audit")
    assert "Fair and sharp" in report
    assert "right answers have +1 or more" in report
    rlgrade(course, "release", "areas", "--out", "handout")
    notebook = (course / "handout/areas.ipynb").read_text()
    assert notebook.count("class Tally") == 1
    assert "self.total += value" not in notebook


@pytest.mark.parametrize(
    ("edit", "problem"),
    [
        (("assignments/areas/checks.py", ", starter=True", ""), "spread holds code"),
        (("assignments/areas/checks.py", ", driver=feed", ""), "needs a `driver`"),
        (
            ("assignments/areas/checks.py", 'Cases("lists", lists)', ONE_INSTANCE),
            "spread: one_instance is only for the last check of a class",
        ),
        (
            ("assignments/areas/checks.py", 'Cases("totals"', f'{ONE_INSTANCE}, Cases("totals"'),
            "Tally: one_instance is only for the last check of a class",
        ),
        (
            (
                "numkit/areas.py",
                "sum(values - values.mean() ** 2)",
                "len(values) * values.std()**2",
            ),
            "the starter code of spread passes",
        ),
        (
            (
                "numkit/areas.py",
                "value):\n        raise NotImplementedError",
                "value):\n        self.total = self.total + value\n        return self.total",
            ),
            "Tally.add holds code",
        ),
    ],
)
def test_a_slip_or_an_answer_in_a_stub_is_refused(numerical, run_rlgrade, edit, problem):
    done = run_rlgrade("release", "areas", "--out", "handout", cwd=numerical(*EDITS, edit))
    assert done.returncode == 2
    assert problem in done.stderr


def test_the_audit_fails_a_check_that_depends_on_the_order_of_draws(numerical, run_rlgrade):
    course = numerical(
        ("numkit/areas.py", "", "def noisy(x, rng) -> float:\n    raise NotImplementedError"),
        ("solutions/areas.py", "", "def noisy(x, rng):\n    return x + rng.random()"),
        ("assignments/areas/lesson.md", "", "<!-- exercise: noisy -->"),
        (
            "assignments/areas/checks.py",
            "[Exercise(",
            '[Exercise("noisy", 1, [Cases("x", lambda rs: [(rs.rand(), RNG)])]), Exercise(',
        ),
    )
    done = run_rlgrade("audit", cwd=course)
    assert done.returncode == 1
    assert "the check 'x' depends on the order of random draws" in done.stdout
