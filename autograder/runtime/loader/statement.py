"""One top-level statement, and the global names that it binds, reads and changes."""

import __future__

import ast
import dis
import inspect
import unicodedata
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Position = tuple[int, int]  # A statement's cell, and its order in that cell.
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda, ast.comprehension)
_NOT_ENTERED = (*_SCOPES, ast.Name, ast.Constant)
_CONTAINERS = (ast.Call, ast.List, ast.Dict, ast.Set, ast.Name, ast.comprehension)
_RUN_AT_ONCE = ("<listcomp>", "<setcomp>", "<dictcomp>")
_READS = {dis.opmap["LOAD_NAME"], dis.opmap["LOAD_GLOBAL"]}


def searchable(text: str) -> str:
    """Text with its names spelled as Python reads them."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text)


@dataclass(eq=False)
class Statement:
    """A statement with its text and its place."""

    node: ast.stmt
    text: str
    code_name: str
    cell: int
    line: int
    error: SyntaxError | None = None
    broken_name: str = ""  # What the statement would define, had it parsed.
    order: int = 0  # In its cell.

    def __post_init__(self) -> None:
        self.text = searchable(self.text)

    @cached_property
    def code(self) -> CodeType | SyntaxError:
        """The compiled statement, or the reason why it does not compile."""
        # Annotations are never evaluated, so a name that only they use costs nothing.
        flags = __future__.annotations.compiler_flag
        node = self.node
        if "NotImplementedError" in self.text and leftover_raises(node):
            node = deepcopy(node)
            for body in leftover_raises(node):
                del body[-1]
        try:
            return self.error or compile(ast.Module([node], []), self.code_name, "exec", flags)
        except SyntaxError as error:
            return error

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        """The nodes that run with it, which leaves out the bodies of functions and classes."""
        nodes: list[ast.AST] = [self.node]
        for node in nodes:
            if not isinstance(node, _NOT_ENTERED):
                nodes += ast.iter_child_nodes(node)
        return nodes

    @cached_property
    def binds(self) -> set[str]:
        """The globals that it gives a value."""
        if isinstance(self.node, Definition):
            return {self.node.name}
        names = {self.broken_name}
        for node in self._nodes:
            if isinstance(node, Definition):
                names.add(node.name)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.add(node.id)
            elif isinstance(node, ast.alias):
                names.add(node.asname or node.name.partition(".")[0])
        return names

    @cached_property
    def reads(self) -> set[str]:
        """The globals that it may read, now or when a function that it defines is called."""
        return self.reads_now | self.reads_later

    @cached_property
    def reads_now(self) -> set[str]:
        """The globals that it reads outside the bodies of functions."""
        names = {name for name, later in self._globals_read if not later}
        if isinstance(self.node, ast.For):  # Its `i` has nothing to do with that of other loops.
            names -= _names(self.node.target) - _names(self.node.iter)
        return names

    @cached_property
    def reads_later(self) -> set[str]:
        """The globals that the functions which it defines read."""
        names = {name for name, later in self._globals_read if later}
        return names - _names(self.node.target) if isinstance(self.node, ast.For) else names

    @cached_property
    def _globals_read(self) -> set[tuple[str, bool]]:
        return set() if isinstance(self.code, SyntaxError) else set(_globals_read(self.code))

    @cached_property
    def may_call(self) -> bool:
        """Whether running it could call one of the student's functions."""
        if isinstance(self.node, ast.FunctionDef):
            return bool(self.reads_now)
        calling = ast.Call | ast.ClassDef | ast.GeneratorExp
        return any(isinstance(node, calling) for node in ast.walk(self.node))

    @property
    def position(self) -> Position:
        """Where it is in the file."""
        return self.cell, self.order

    @cached_property
    def calls(self) -> set[str]:
        """The names that it calls when it runs, decorators included."""
        called = [node.func for node in self._nodes if isinstance(node, ast.Call)]
        return {_root(each) for each in called + getattr(self.node, "decorator_list", [])}

    def changes(self, name: str, *, by_calls: bool) -> bool:
        """Whether it changes an object in place. With `by_calls`, a call may change it too."""
        if isinstance(self.node, Definition):  # As with `@name.register`.
            return name in self.calls and f"@{name}." in self.text
        return _changes(self._nodes, name, by_calls)

    def changes_when_called(self, name: str, *, by_calls: bool) -> bool:
        """Whether it defines a function that changes the global."""
        if not isinstance(self.node, ast.FunctionDef):
            return False
        nodes = list(ast.walk(self.node))
        declared = any(isinstance(node, ast.Global) and name in node.names for node in nodes)
        return declared or (name in self.reads and _changes(nodes, name, by_calls))

    @property
    def is_import(self) -> bool:
        """Whether it is an import."""
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        """Whether it defines a function or a class, even one with a syntax error."""
        return isinstance(self.node, Definition) or bool(self.broken_name)

    @property
    def is_unconditional(self) -> bool:
        """Whether it does nothing but bind its names."""
        assigns = isinstance(self.node, ast.Assign | ast.AnnAssign) and self.node.value is not None
        return self.is_import or self.is_definition or assigns

    @cached_property
    def makes_container(self) -> bool:
        """Whether a call could change what it binds, unlike a module, a function or a number."""
        value = getattr(self.node, "value", self.node)
        if self.is_import or self.is_definition or value is None:
            return False
        return any(isinstance(node, _CONTAINERS) for node in ast.walk(value))

    @cached_property
    def is_untouched(self) -> bool:
        """Whether it is a function with no more than a docstring and a placeholder."""
        return isinstance(self.node, ast.FunctionDef) and all(map(_is_filler, self.node.body))

    @cached_property
    def form(self) -> str:
        """A text that does not change with layout, comments or the docstring."""
        return _form(self.node) if isinstance(self.node, Definition) else self.text


def _form(node: ast.stmt) -> str:
    if not isinstance(node, Definition):
        return ast.dump(node)
    bases = "".join(map(ast.dump, getattr(node, "bases", ())))
    return f"({bases}{''.join(_form(each) for each in node.body if not _is_filler(each))})"


def leftover_raises(node: ast.stmt) -> list[list[ast.stmt]]:
    """The bodies of a function, or of a class's methods, that have code and still end as a stub."""
    functions = node.body if isinstance(node, ast.ClassDef) else [node]
    bodies = [each.body for each in functions if isinstance(each, ast.FunctionDef)]
    return [
        body
        for body in bodies
        if isinstance(body[-1], ast.Raise)
        and _is_filler(body[-1])
        and not all(map(_is_filler, body))
    ]


def _is_filler(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.expr() as error):
            return _root(error) == "NotImplementedError"
    return False


def _root(node: ast.AST) -> str:
    """The `table` of `table[3].append(1)`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _bare_call(node: ast.AST) -> ast.Call | None:
    """A call that is made for its effect."""
    match node:
        case ast.Expr(ast.Call() as call) | ast.Expr(ast.ListComp(ast.Call() as call)):
            return call
    return None


def _changes(nodes: list[ast.AST], name: str, by_calls: bool) -> bool:
    for node in nodes:
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            if _root(node) == name:
                return True
        elif by_calls and (call := _bare_call(node)):
            involved = [call.func, *call.args, *(keyword.value for keyword in call.keywords)]
            if _root(call) != "print" and name in map(_root, involved):
                return True
    return False


def _globals_read(code: CodeType, later: bool = False) -> Iterator[tuple[str, bool]]:
    """Each global that code reads, and whether it does so only when a function is called."""
    # Each instruction starts with its opcode. Much code reads no global, and `dis` is slow.
    if not _READS.isdisjoint(code.co_code[::2]):
        for instruction in dis.get_instructions(code):
            if instruction.opcode in _READS:
                yield instruction.argval, later
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            is_function = bool(constant.co_flags & inspect.CO_OPTIMIZED)
            waits = is_function and constant.co_name not in _RUN_AT_ONCE
            yield from _globals_read(constant, later or waits)
