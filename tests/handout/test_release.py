"""What a handout holds, and what releasing leaves alone."""

import ast
import re
import zipfile
import zlib
from pathlib import Path

import nbformat
import pytest

from autograder.course.course import Course
from autograder.course.selection import select
from autograder.handout.lesson import lesson_text
from autograder.runtime.model.errors import UserError
from autograder.runtime.model.key import COURSE_TOLERANCE, Key

ROOT = Path(__file__).parents[2]
EVERY = [
    pytest.param(name, marks=[pytest.mark.slow] * (name != "td")) for name in Course(ROOT).names
]


def contents(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def bodies(path):
    """Each function's code as one text, without the layout, docstring or comments."""
    for node in ast.parse(path.read_text()).body:
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            first = node.body[ast.get_docstring(node) is not None]
            yield (
                node.name,
                squeezed(
                    "\n".join(path.read_text().split("\n")[first.lineno - 1 : node.end_lineno])
                ),
            )


def squeezed(text):
    return re.sub(r"\s|\\+n|[\\\"',]", "", text)


def test_the_readme_and_the_notebook_state_the_tolerance(released):
    files = contents(released("td"))
    cells = nbformat.reads(files["td.ipynb"].decode(), 4).cells
    stated = f"{COURSE_TOLERANCE.atol:g} of the expected one, plus {COURSE_TOLERANCE.rtol:.2%} of"
    for text in (files["README.md"].decode(), cells[3].source):
        assert stated in " ".join(text.split())


@pytest.mark.parametrize("name", EVERY)
def test_no_solution_is_in_a_handout(name, released, shared_course):
    files = contents(released(name))
    packed = files.pop(f"selfcheck/handouts/{name}.key")
    key = Key.from_bytes(packed)
    stories = [zlib.decompress(c.call_details) for each in key.exercises for c in each.public]
    everything = b"\n".join([*files.values(), zlib.decompress(packed), *stories])
    text = squeezed(everything.decode(errors="ignore"))

    assert not any(each.hidden for each in key.exercises)
    assert squeezed((shared_course / "course.secret").read_text()) not in text
    assert not [path for path in files if re.match("solutions|assignments|course", path)]
    stub = dict(bodies(shared_course / f"rlkit/{name}.py"))
    assert all(body in text for body in stub.values())  # So the search can find code.
    for path in (shared_course / "solutions").rglob("*.py"):
        for function, body in bodies(path):
            assert body not in text or len(body) < 30, f"{path}: {function}"
            assert "__" not in function or function not in text


@pytest.mark.parametrize(
    "name", [pytest.param(*each.values, marks=pytest.mark.slow) for each in EVERY]
)
def test_a_handout_does_not_depend_on_the_secret_or_the_concept_answers(
    name, released, copy_course, tmp_path
):
    # Each course gets a secret of its own, so that the command itself builds both keys.
    first, course = copy_course(tmp_path / "first"), copy_course(tmp_path / "second")
    for folder in (first, course):
        (folder / "course.secret").write_text(f"the {folder.name} secret")
    path = course / f"solutions/{name}.py"
    text, changed = re.subn(
        r'return "([a-f]+)"',
        lambda old: f'return "{"b" if old[1] == "a" else "a"}"',
        path.read_text(),
    )
    path.write_text(text)
    assert changed or name == "control"  # It has no concept questions.
    ours, theirs = (contents(released(name, cwd=folder)) for folder in (first, course))
    assert [path for path in ours | theirs if ours.get(path) != theirs.get(path)] == []


def test_releasing_is_repeatable_and_replaces_only_an_unchanged_zip(
    released, run_rlgrade, tmp_path
):
    out = tmp_path / "td.zip"
    out.write_bytes(released("td").read_bytes())
    assert run_rlgrade("release", "td", "--out", out).returncode == 0
    assert out.read_bytes() == released("td").read_bytes()

    with zipfile.ZipFile(out, "a") as archive:
        archive.writestr("notes.txt", "Mine.")
    assert "not a handout as it was released" in run_rlgrade("release", "td", "--out", out).stderr
    assert contents(out)["notes.txt"] == b"Mine."


def test_the_notebook_is_valid_and_made_from_the_stubs(student):
    notebook = nbformat.read(student.folder / "td.ipynb", nbformat.NO_CONVERT)
    nbformat.validate(notebook, version=4, version_minor=5)
    sources = [cell.source for cell in notebook.cells]
    stubs = [source for source in sources if source.startswith("def ")]
    assert len(stubs) == 9
    for stub in stubs:
        assert stub in student.read("rlkit/td.py")
        assert sources[sources.index(stub) + 1] == f'lesson.check("{stub[4 : stub.index("(")]}")'


@pytest.mark.slow
def test_releasing_again_keeps_changed_files(student, run_rlgrade, corrected_course):
    student.fill("td", "td0_update", "return 'mine'")
    before = student.read("rlkit/td.py")
    said = run_rlgrade("release", "td", "--out", student.folder, cwd=corrected_course).stdout
    assert said.count("Kept") == 1
    assert student.read("rlkit/td.py") == before
    assert "corrected" in student.read("td.ipynb")
    assert "Corrected" in student.read("rlkit/core.py")
    assert "raise NotImplementedError" in student.read("rlkit/explore.py")
    assert "old handout" in student.make("test").stdout

    assert student.make("update").returncode == 0
    assert "return 'mine'" in student.read("rlkit/td.py")
    assert "old handout" not in student.make("test").stdout


@pytest.mark.slow
def test_a_provided_reference_comes_and_goes(copy_course, run_rlgrade, tmp_path):
    course, out = copy_course(tmp_path / "course"), tmp_path / "out"
    settings = (course / "course.toml").read_text()
    (course / "course.toml").write_text(f'provided = ["explore", "dyna"]\n{settings}')
    assert run_rlgrade("release", "td", "--out", out, cwd=course).returncode == 0
    for name in ("explore", "dyna"):
        assert not re.search('NotImplementedError|return "', (out / f"rlkit/{name}.py").read_text())

    (course / "course.toml").write_text(settings)
    assert run_rlgrade("release", "td", "--out", out, cwd=course).returncode == 0
    assert (out / "rlkit/explore.py").read_text() == (course / "rlkit/explore.py").read_text()
    assert not (out / "rlkit/dyna.py").exists()


@pytest.mark.parametrize(
    ("out", "cause"),
    [(".", "holds a course"), ("rlkit/x", "inside the course"), ("course.toml", "is a file")],
)
def test_a_bad_place_is_refused(run_rlgrade, out, cause):
    assert cause in run_rlgrade("release", "td", "--out", out).stderr


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ("<!-- exercise: sarsa -->", r"lesson.md:\d+: there is no exercise 'sarsa'"),
        ("<!--Exercise:td0_update-->", r"lesson.md:\d+: td0_update has a marker already"),
        ("", "lesson.md: sarsa_update has no place"),
        ("```python\n<!-- exercise: sarsa_update -->\n```", "lesson.md: .* inside a block of code"),
    ],
)
def test_an_error_in_a_lesson_is_named(new, cause, shipped_key, monkeypatch):
    course = Course(ROOT)
    lesson = course.read("assignments/td/lesson.md").replace("<!-- exercise: sarsa_update -->", new)
    monkeypatch.setattr(course, "read", lambda _: lesson)
    with pytest.raises(UserError, match=cause):
        lesson_text(course, select(course, "td"), shipped_key("td").config)
