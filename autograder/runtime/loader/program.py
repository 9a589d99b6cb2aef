"""The student's code, loaded with fresh globals and imports for one exercise."""

import builtins
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

from .namespace import MISSING, Namespace
from .script import Script
from .statement import Statement
from .student_code import StudentCode


def not_allowed(module: str) -> ModuleNotFoundError:
    """The error for an import that graded functions may not make."""
    message = f"{module} is not among the modules that graded functions may use"
    return ModuleNotFoundError(message, name=module)


class Program:
    """Loads the student's functions on demand."""

    def __init__(
        self, code: StudentCode, chosen: dict[str, str], overrides: dict[str, Any]
    ) -> None:
        """`chosen` names the file that counts for each stub. `overrides` replaces builtins."""
        self._code, self._chosen = code, chosen
        self._stub_modules, self._config = code.stub_modules, code.stub_modules.config
        self._builtins = {**vars(builtins), **overrides, "__import__": self._import}
        self._namespaces: dict[Script, Namespace] = {}
        self._functions: dict[str, Any] = {}
        self.failures: dict[str, BaseException] = {}  # Why a global never got its value.

    def function(self, name: str) -> Any:
        """The student's answer to an exercise."""
        if name not in self._functions:  # A check may pass the same stub to each of its calls.
            function = self._from_stub_module(self._config.assignment, name)
            if function is MISSING:
                raise NameError(f"name {name!r} is not defined", name=name)
            self._functions[name] = function
        return self._functions[name]

    def stubs_used(self) -> list[str]:
        """The stubs that the loaded code may call, except those that staff provide."""
        own = [space.asked for script, space in self._namespaces.items() if not script.file.library]
        provided = [self._stub_modules.stubs[each] for each in self._config.provided]
        asked = set().union(*own).difference(*provided)
        return sorted(filter(self._stub_modules.is_stub, asked))

    def definitions(self, exercise: str) -> list[tuple[Statement, Any]]:
        """The student's loaded answer and its helpers, each with the value of its name."""
        return [
            (statement, space.globals.get(name))
            for script, space in self._namespaces.items()
            for statement in ([] if script.file.library else space.definitions())
            for name in statement.binds
            if name == exercise or not self._stub_modules.is_stub(name)
        ]

    def _get(self, script: Script, name: str) -> Any:
        if script not in self._namespaces:
            elsewhere = (lambda _: MISSING) if script.file.library else self._from_handout
            self._namespaces[script] = Namespace(script, self._builtins, elsewhere, self.failures)
        return self._namespaces[script].get(name)

    def _from_handout(self, name: str) -> Any:
        """A stub that another file fills in, or an import of the handout's that was deleted."""
        homes = [home for home, stubs in self._stub_modules.stubs.items() if name in stubs]
        assignment = self._config.assignment
        if homes:
            return self._from_stub_module(assignment if assignment in homes else homes[0], name)
        return self._get(self._stub_modules.scripts[assignment], name)

    def _from_stub_module(self, assignment: str, name: str) -> Any:
        script, current = None, self._config.assignment
        # Two assignments may have stubs of one name. The choice is then about the current one's.
        is_namesake = assignment != current and name in self._stub_modules.stubs[current]
        if assignment in self._config.provided:
            pass
        elif name in self._chosen and not is_namesake:
            script = self._code.scripts[self._chosen[name]]
        elif name in self._stub_modules.stubs[assignment]:
            script = next(iter(self._code.answering(name, assignment)), None)
        else:
            script = self._code.module(assignment)
        return self._get(script or self._stub_modules.scripts[assignment], name)

    def _import(
        self,
        name: str,
        _globals: Any = None,
        _locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        # Only C code passes an empty list. It fetches helpers, such as _strptime, on its own.
        if fromlist == []:
            with suppress(ModuleNotFoundError):
                return import_module(name)
        if level:
            name = f"{self._config.toolkit}.{name}".rstrip(".")
        module = self._module(name)
        if module is None:
            raise not_allowed(name)
        if fromlist and module is sys.modules.get(name):
            __import__(name, fromlist=fromlist)  # A name may be a submodule that is not loaded yet.
        return module if fromlist else self._module(name.partition(".")[0]) or module

    def _module(self, name: str) -> ModuleType | None:
        config = self._config
        package, _, inner = name.partition(".")
        if name == config.toolkit:
            return _lazy_module(name, partial(self._from_package, name))
        if package == config.toolkit and inner in config.stubs:
            return _lazy_module(name, partial(self._from_stub_module, inner))
        if package in self._stub_modules.packages:
            with suppress(ModuleNotFoundError):
                return import_module(name)
        if name in config.stubs:  # As a file beside the stub module imports it.
            return _lazy_module(name, partial(self._from_stub_module, name))
        if own := self._code.module(inner if package == config.toolkit else name):
            return _lazy_module(name, partial(self._get, own))
        if any(f"/{name.replace('.', '/')}/" in f"/{path}" for path in self._code.scripts):
            return _lazy_module(name, partial(self._from_package, name))
        return None

    def _from_package(self, package: str, name: str) -> Any:
        real = sys.modules[package] if package == self._config.toolkit else None
        given = getattr(real, name, MISSING)
        if given is MISSING or isinstance(given, ModuleType):
            return self._module(f"{package}.{name}") or given
        return given


def _lazy_module(name: str, find: Callable[[str], Any]) -> ModuleType:
    def attribute(attribute: str) -> Any:
        value = MISSING if attribute.startswith("__") else find(attribute)
        if value is MISSING:
            raise AttributeError(f"module {name!r} has no {attribute!r}", name=attribute)
        setattr(module, attribute, value)
        return value

    module = ModuleType(name)
    vars(module)["__getattr__"] = attribute
    return module
