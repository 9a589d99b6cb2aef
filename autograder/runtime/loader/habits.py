"""Finding habits that are fragile but not wrong. They get advice, and cost no points."""

import ast
import re
from collections.abc import Iterator

from ..model.protocol import Habit
from .script import Script
from .statement import Statement, leftover_raises

_SENTINEL = 9999
_LARGE_NUMBER = re.compile(r"-[\s(]*(?:[\d_]{4}|[\d.]+[eE]|\d+\s*\*\*)")
_RANDOM_IMPORT = re.compile(r"random (?:as|import) ")
# A generator that is made from a given one is still the given one's.
_SEEDED = {"Generator", "Random", "RandomState", "default_rng"}


def habits_of(script: Script, answer: Statement) -> dict[Habit, tuple[int, int]]:
    """The cell and the line at which an answer, or a helper of it, first shows each habit."""
    found: dict[Habit, tuple[int, int]] = {}
    reached, imports_random = [answer], any(map(_RANDOM_IMPORT.search, script.file.cells))
    for statement in reached:
        for habit, node in _habits(script, statement, imports_random):
            found.setdefault(habit, (statement.cell, node.lineno))
        for name in sorted(statement.reads):
            reached += [
                each
                for each in script.binders(name)[-1:]
                if not (each.is_import or each in reached)
            ]
    return found


def _habits(
    script: Script, statement: Statement, imports_random: bool
) -> Iterator[tuple[Habit, ast.stmt | ast.expr]]:
    """The text is searched first, because walking every tree would slow grading down."""
    if "NotImplementedError" in statement.text:
        yield from (("leftover_raise", body[-1]) for body in leftover_raises(statement.node))
    if _LARGE_NUMBER.search(statement.text):
        for node in ast.walk(statement.node):
            if isinstance(node, ast.UnaryOp) and _is_sentinel(node):
                yield "sentinel", node
    if imports_random or "random." in statement.text:
        for node in ast.walk(statement.node):
            if isinstance(node, ast.Call) and _draws_globally(script, statement, node):
                yield "global_random", node


def _is_sentinel(node: ast.UnaryOp) -> bool:
    match node:
        case ast.UnaryOp(ast.USub(), ast.Constant(int(size) | float(size))):
            return size >= _SENTINEL
        case ast.UnaryOp(
            ast.USub(), ast.BinOp(ast.Constant(), ast.Pow(), ast.Constant(int(power)))
        ):
            return power >= 4
    return False


def _draws_globally(script: Script, statement: Statement, call: ast.Call) -> bool:
    node, attributes = call.func, list[str]()
    while isinstance(node, ast.Attribute):
        attributes.insert(0, node.attr)
        node = node.value
    if not isinstance(node, ast.Name):
        return False
    imports = [each.node for each in script.binders(node.id)] if node.id in statement.reads else []
    # The stub module imports NumPy as np, so a student's file need not.
    module = _imported_as(node.id, [*imports, statement.node]) or {"np": "numpy"}.get(node.id, "")
    *path, function = [*module.split("."), *attributes]
    return path in (["random"], ["numpy", "random"]) and not (function in _SEEDED and call.args)


def _imported_as(name: str, statements: list[ast.stmt]) -> str:
    """The full name of what the statements import under a name, if they do."""
    for statement in statements:
        for node in getattr(statement, "body", [statement]):
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                if (alias.asname or alias.name) == name:
                    return ".".join(filter(None, [getattr(node, "module", ""), alias.name]))
    return ""
