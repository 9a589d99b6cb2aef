"""The globals of one file, filled only as far as they are asked for."""

import builtins
from collections.abc import Callable
from contextlib import suppress
from numbers import Number
from types import CodeType, ModuleType
from typing import Any

from .script import Script
from .statement import Statement

MISSING: Any = object()


class _Postponing(dict[str, Any]):
    """Builtins that also stand for globals that are made only if running code reaches them."""

    def __init__(self, own_builtins: dict[str, Any], make: Callable[[str], Any]) -> None:
        super().__init__(own_builtins)
        self._make = make
        self.postponed: set[str] = set()

    def __missing__(self, name: str) -> Any:
        if name not in self.postponed or (value := self._make(name)) is MISSING:
            raise KeyError(name)
        return value


class Namespace:
    def __init__(
        self,
        script: Script,
        own_builtins: dict[str, Any],
        elsewhere: Callable[[str], Any],
        failures: dict[str, BaseException],
    ) -> None:
        """`elsewhere` gives what the file lacks, or MISSING. `failures` says why one is unset."""
        self._script, self._elsewhere, self._failures = script, elsewhere, failures
        name = "__main__" if script.file.notebook else __name__
        self.globals: dict[str, Any] = {"__builtins__": own_builtins, "__name__": name}
        self.asked: set[str] = set()
        self._ran: set[Statement] = set()

    def get(self, name: str) -> Any:
        """The value of a global, or MISSING, after running what it needs in the file's order."""
        needed: set[Statement] = set()
        pending, lacking = {name}, []
        while pending:
            self.asked.add(each := pending.pop())
            if each != name and self._script.comes_from_experiment(each):
                self._postpone(each)  # Often only an old attempt or a debugging line reads it.
                continue
            suppliers = self._script.suppliers(each)
            if not suppliers:
                lacking.append(each)
            for statement in suppliers:
                pending |= statement.reads - self.asked
            needed.update(suppliers)

        for each in sorted(lacking):
            self._borrow(each)
        failed: list[Statement] = []
        for statement in sorted(needed, key=self._script.position):
            if not self._run(statement):
                failed.append(statement)
            elif failed and statement.is_unconditional:  # It replaces earlier attempts.
                failed = [each for each in failed if not _is_replaced(each, statement)]
        # The cells may have been reordered since they ran.
        while failed and len(left := [each for each in failed if not self._run(each)]) < len(
            failed
        ):
            failed = left
        return self.globals.get(name, MISSING)

    def _postpone(self, name: str) -> None:
        if not isinstance(own := self.globals["__builtins__"], _Postponing):
            own = self.globals["__builtins__"] = _Postponing(own, self.get)
        own.postponed.add(name)

    def _run(self, statement: Statement) -> bool:
        if statement in self._ran:
            return True
        self._ran.add(statement)
        try:
            if isinstance(statement.code, SyntaxError):
                raise statement.code
            self._execute(statement, statement.code)
        except BaseException as error:  # It matters only if the function comes to need the name.
            self._failures.update(dict.fromkeys(statement.binds, error))
            if statement.is_definition:  # The last definition counts, even one that is broken.
                for name in statement.binds:
                    self.globals.pop(name, None)
            if isinstance(error, NameError):
                self._ran.remove(statement)
                return False
        return True

    def _execute(self, statement: Statement, code: CodeType) -> None:
        """A result named like a helper, as in `sum = 0`, does not take it from the functions."""
        names = () if statement.is_definition or statement.is_import else statement.binds
        before = {name: self.globals.get(name, getattr(builtins, name, None)) for name in names}
        exec(code, self.globals)
        for name, old in before.items():
            new = self.globals.get(name, old)
            if isinstance(old, ModuleType):
                hidden = isinstance(new, Number | str) and self._script.functions_use(name, ".")
            else:
                hidden = callable(old) > callable(new) and self._script.functions_use(name, "(")
            if hidden:
                self.globals[name] = old

    def _borrow(self, name: str) -> None:
        """Find a name that the file does not bind: in its star imports, or else the handout."""
        if name in self.globals:
            return
        value = MISSING
        for node in self._script.star_imports:
            importer = self.globals["__builtins__"]["__import__"]
            with suppress(ImportError, AttributeError):
                module = importer(node.module or "", None, None, [name], node.level)
                if name in getattr(module, "__all__", [name]):
                    value = getattr(module, name)
        if value is MISSING and not hasattr(builtins, name):
            value = self._elsewhere(name)
        if value is not MISSING:
            self.globals[name] = value


def _is_replaced(earlier: Statement, later: Statement) -> bool:
    return earlier.is_unconditional and bool(earlier.binds & later.binds - {""})
