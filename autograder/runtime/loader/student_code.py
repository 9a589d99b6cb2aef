"""All of a student's files: which of them answer each stub."""

import re
from posixpath import basename, splitext

from ..model.definitions import definitions
from ..model.protocol import Answer, Survey, WorkerConfig
from ..model.source import SourceFile
from ..model.storage import digest
from .habits import habits_of
from .script import Script

_OLD = re.compile(r"(?<![a-z])(?:old|older|backups?|bak|previous|prev|draft)(?![a-z])")
_NEW = re.compile(r"(?<![a-z])(?:final|new|newer|latest|last|fixed|corrected)(?![a-z])")


class StubModules:
    """The stub modules as students got them."""

    def __init__(self, config: WorkerConfig) -> None:
        self.config = config
        # Any other class in a stub module is given code.
        self.stubs = {
            assignment: {
                each.name
                for each in definitions(source)
                if each.is_top_level and (each.name in config.starters or not each.is_class)
            }
            for assignment, source in config.stubs.items()
        }
        self.scripts = {
            assignment: Script(
                SourceFile(f"{config.toolkit}/{assignment}.py", [source], library=True),
                self.is_stub,
            )
            for assignment, source in config.stubs.items()
        }
        self.packages = {module.partition(".")[0] for module in config.modules}
        self._all_stubs = set().union(*self.stubs.values())
        self.starters = {
            name: statement.form
            for script in self.scripts.values()
            for name in config.starters
            for statement in script.binders(name)
        }

    def read(self, file: SourceFile) -> Script:
        """A student's file, in which the stubs and their starter code are known."""
        return Script(file, self.is_stub, self.starters)

    def is_stub(self, name: str) -> bool:
        """Whether any assignment has a stub of this name."""
        return name in self._all_stubs


class StudentCode:
    """The code in all of a student's files."""

    def __init__(self, stub_modules: StubModules, files: list[SourceFile]) -> None:
        self.stub_modules = stub_modules
        self.scripts = {file.name: stub_modules.read(file) for file in files}

    def answering(self, name: str, assignment: str) -> list[Script]:
        """The files that fill in a stub, with the handout's own places first."""
        found = [
            script
            for script in self.scripts.values()
            if not script.file.library and script.answers(name)
        ]
        # Another assignment may have this stub too. Its answer is then no rival to this one's.
        if len(found) > 1 and any(self._is_own(each.file, assignment) for each in found):
            for other, stubs in self.stub_modules.config.shared.items():
                if other != assignment and name in stubs:
                    found = [each for each in found if not self._is_own(each.file, other)]
        return sorted(found, key=lambda script: self._rank(script.file, assignment))

    def module(self, dotted: str) -> Script | None:
        """The file that `import dotted` means, wherever in the submission it lies."""
        ending = f"/{dotted.replace('.', '/')}.py"
        names = [name for name in self.scripts if f"/{name}".endswith(ending)]
        return self.scripts[min(names, key=len)] if names else None

    def survey(self, names: list[str], with_habits: bool = True) -> Survey:
        """Find the answers. This only parses, so no student code has run when it is sent."""
        survey, assignment = Survey({}, {}, []), self.stub_modules.config.assignment
        best_last = sorted(
            self.scripts.values(), key=lambda each: self._rank(each.file, assignment), reverse=True
        )
        for name in names:
            scripts = self.answering(name, assignment)
            survey.answers[name] = []
            for script in scripts:
                file, last = script.file, script.answers(name)[-1]
                form = digest([last.form.encode(errors="replace")]) if len(scripts) > 1 else ""
                place, is_own = file.place(last.cell, last.line), self._is_own(file, assignment)
                found = habits_of(script, last) if with_habits else {}
                habits = {habit: file.place(*at) for habit, at in found.items()}
                survey.answers[name].append(Answer(place, form, is_own, _is_old(file), habits))
            for script in () if scripts else best_last:
                for stub in script.binders(name):
                    if script.is_as_given(stub, name):
                        survey.untouched[name] = script.file.place(stub.cell, stub.line)
        for script in self.scripts.values():
            for statements in script.parsed.values():
                survey.unreadable += [
                    (script.file.place(each.cell, each.error.lineno or each.line), each.error.msg)
                    for each in statements
                    if each.error and each.broken_name not in names
                ]
        del survey.unreadable[5:]
        return survey

    def _is_own(self, file: SourceFile, assignment: str) -> bool:
        """Whether it is the stub module, which may be handed in alone, or the notebook."""
        module, toolkit = f"{assignment}.py", self.stub_modules.config.toolkit
        own = module, f"{toolkit}/{module}", f"{assignment}.ipynb"
        return file.name.lower() in map(str.lower, own)

    def _rank(self, file: SourceFile, assignment: str) -> tuple[bool, bool, bool, bool, str]:
        renamed = splitext(basename(file.name))[0] != assignment
        return not self._is_own(file, assignment), _is_old(file), renamed, file.notebook, file.name


def _is_old(file: SourceFile) -> bool:
    """Whether a step of the path says so. A name such as final_draft.py does not."""
    return any(_OLD.search(step) and not _NEW.search(step) for step in file.name.lower().split("/"))
