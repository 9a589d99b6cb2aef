"""From the lesson and the stub module to the notebook."""

import ast
import re
from collections import Counter
from collections.abc import Iterator

import jupytext
import nbformat

from autograder.runtime.files.answer_cells import ADVICE, PLACEHOLDER, PLOT_CELL, marks
from autograder.runtime.model.key import Key
from autograder.runtime.student.cells import cell_id
from autograder.runtime.student.handout import HANDOUTS
from autograder.runtime.student.merge import functions_of, lines_of

from .excerpt import MARKER
from .templates import render

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "nbconvert_exporter": "python"},
}
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # The second is Colab's.


def lesson_notebook(text: str, key: Key, requirements: dict[str, str]) -> str:
    """A lesson as a notebook's JSON. `requirements` has what to install for each module."""
    stubs = key.config.stubs[key.assignment]
    functions, checked = functions_of(stubs), {each.name for each in key.exercises}

    def exercise(name: str) -> Iterator[tuple[str, str]]:
        if name in key.written:
            yield from _written(name)
        elif name in functions:
            yield "code", lines_of(stubs, functions[name])
        if name in checked:
            yield "code", f'lesson.check("{name}")'

    cells: list[tuple[str, str]] = []
    for cell in jupytext.reads(text, {"extension": ".md", "split_at_heading": True}).cells:
        if cell.cell_type == "markdown":
            for at, part in enumerate(MARKER.split(cell.source)):
                cells += exercise(part) if at % 2 else [("markdown", part)]
        else:
            cells.append((cell.cell_type, cell.source))
    # The title and the introduction come first, if the lesson opens with them.
    cells = [cell for cell in cells if cell[1].strip()]
    has_title = bool(cells) and cells[0][0] == "markdown" and cells[0][1].lstrip().startswith("# ")
    title = cells.pop(0) if has_title else ("markdown", f"# {key.title}")
    setup = render("first_cell.py", key=key, handouts=HANDOUTS, requirements=requirements)
    cells = [
        title,
        ("markdown", render("routine.md")),
        ("code", setup),
        ("markdown", render("rules.md", key=key)),
        ("code", _preamble(stubs, checked)),
        *cells,
        ("markdown", "## How far you are\n\nSave first. This checks the cells that you have run."),
        ("code", "lesson.check()"),
        ("markdown", render("last_cell.md", key=key)),
    ]
    return _as_json([(kind, source.strip()) for kind, source in cells if source.strip()], setup)


def _preamble(stubs: str, exercises: set[str]) -> str:
    """All of the stub module but its stubs. Its docstring may be a part of the specification."""
    module = ast.parse(stubs)
    docstring = ast.get_docstring(module)
    lines = [f"# {line}".rstrip() for line in (docstring or "").splitlines()]
    for node in module.body[docstring is not None :]:
        if getattr(node, "name", None) not in exercises:
            lines.append(re.sub(r" +# noqa.*", "", lines_of(stubs, node)))
    return "\n".join(lines)


def _written(name: str) -> list[tuple[str, str]]:
    start, end = marks(name)
    return [
        ("markdown", f"{ADVICE}\n\n**{start}**"),
        ("markdown", PLACEHOLDER),
        ("code", PLOT_CELL),
        ("markdown", f"**{end}**"),
    ]


def _as_json(cells: list[tuple[str, str]], folded: str) -> str:
    repeats: Counter[str] = Counter()
    nodes = []
    for kind, source in cells:
        make = getattr(nbformat.v4, f"new_{kind}_cell")
        metadata = _FOLDED if source == folded.strip() else {}
        nodes.append(make(source, id=cell_id(source, repeats[source]), metadata=metadata))
        repeats[source] += 1
    notebook = {"cells": nodes, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return f"{nbformat.writes(nbformat.from_dict(notebook))}\n"  # type: ignore[no-untyped-call]
