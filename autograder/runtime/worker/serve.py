"""The worker's loop: take a submission, then run one exercise for each request."""

import builtins
import faulthandler
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pkgutil import resolve_name
from time import process_time
from traceback import walk_tb
from typing import Any, BinaryIO

from msgspec.msgpack import Decoder

from ..checks import kind_of
from ..checks.caller import Caller
from ..loader.program import Program
from ..loader.student_code import StubModules, StudentCode
from ..model.protocol import (
    MAX_PRINTED,
    MAX_REPLY_BYTES,
    OUT_OF_TIME,
    Ask,
    FindIgnored,
    Printed,
    Probed,
    Raised,
    Ready,
    Reply,
    Run,
    Seen,
    Submit,
    Tell,
    category_of,
    framed,
    read_frame,
)
from ..model.text import printable, shorten
from ..versions.errors import VersionErrors, version_advice
from .prepare import start_afresh
from .probes import Prober

_decode_request, _decode_answer = Decoder(Submit | Run).decode, Decoder(Tell).decode


class _Output(io.TextIOBase):
    """Passes on prints as they come, so that those before a hang or a crash are not lost."""

    def __init__(self, send: Callable[[Reply], None]) -> None:
        self._send = send
        self.room = 0

    def write(self, text: str) -> int:
        if self.room > 0:
            self._send(Printed(printable(text[: self.room])))
            self.room -= len(text) or 1
        return len(text)

    def print(self, *values: Any, **options: Any) -> None:
        # Formatting a table on every call could use up the time limit, for text that nobody sees.
        if self.room > 0 or options.get("file") not in (None, self):
            builtins.print(*values, **options)


class Server:
    """Answers the judge's requests about one submission."""

    def __init__(self, stub_modules: StubModules) -> None:
        self._stub_modules = stub_modules
        self._output = _Output(self._send)

    def serve(
        self, requests: BinaryIO, replies: BinaryIO, allow: Callable[[float], None] = lambda _: None
    ) -> None:
        """Answer requests until they end. `allow` is told the CPU time that each may take."""
        self._requests, self._replies = requests, replies
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), self._output, self._output
        faulthandler.enable(2)
        self._send(Ready())
        while data := read_frame(requests):
            request = _decode_request(data)
            allow(request.seconds)
            deadline = process_time() + request.seconds
            for reply in self._answer(request):
                # The judge measures the time too, but on a busy machine it may look too late.
                if process_time() > deadline:
                    os._exit(OUT_OF_TIME)
                self._send(reply)

    def _answer(self, request: Submit | Run) -> Iterator[Reply]:
        if isinstance(request, Submit):
            self._code = StudentCode(self._stub_modules, request.files)
            self._version_errors = VersionErrors(self._code.scripts.values())
            yield self._code.survey(request.names, request.with_habits)
        elif request.probe:
            yield self._probe(request)
        elif request.edit is None:
            self._load(request)
            self._output.room = MAX_PRINTED
            yield from self._run(request)
        else:
            with self._prober.repairer.applying(request.edit):
                yield from self._run(request)

    def _send(self, reply: Reply) -> None:
        frame = framed(reply)
        if len(frame) > MAX_REPLY_BYTES:
            frame = framed(Seen([Raised("ValueError", "the results are far too large", [])]))
        self._replies.write(frame)
        self._replies.flush()

    def _ask(self, case: int, question: bytes) -> bytes:
        self._send(Ask(case, question))
        return _decode_answer(read_frame(self._requests)).answer

    def _load(self, request: Run) -> None:
        self._output.room = 0
        overrides = {"print": self._output.print, "exit": sys.exit, "quit": sys.exit}
        self._program = Program(self._code, request.chosen, overrides)

    def _probe(self, request: Run) -> Probed:
        start_afresh()
        try:
            # This probe comes first. The later ones go on with the code that it has loaded.
            if request.edit is None and isinstance(request.probe, FindIgnored):
                self._load(request)
                self._prober = Prober(self._program, request)
            return self._prober.answer(request)
        except BaseException:  # The student's code can fail in any way.
            return Probed()

    def _run(self, request: Run) -> Iterator[Seen]:
        start_afresh()
        program, function, given = self._program, None, request.function
        answers: list[str] = []
        driver = resolve_name(request.driver) if request.driver else None
        for calls in request.checks:
            try:
                if function is None:
                    function = resolve_name(given) if given else program.function(request.exercise)
                    if request.returns == "letters":
                        function = partial(_keep_text, function, answers)
                caller = Caller(function, request.returns, program.function, self._describe)
                caller.driver, caller.ask = driver, self._ask
                seen = Seen(kind_of(calls).observe(caller, calls), caller.returned)
            except BaseException as error:
                seen = Seen([self._describe(error, 0)])
            seen.uses = [name for name in program.stubs_used() if name != request.exercise]
            seen.typed = answers.pop() if answers else ""
            yield seen

    def _cause(self, error: BaseException) -> BaseException:
        """A name may be missing because the statement that binds it failed."""
        failures = self._program.failures
        for _ in range(min(len(failures), 10)):
            if isinstance(error, NameError | AttributeError | ImportError):
                imported = re.match(r"cannot import name '(\w+)'", str(error))
                error = failures.get(imported[1] if imported else error.name or "", error)
        return error

    def _describe(self, error: BaseException, call: int) -> Raised:
        error = self._cause(error)
        frames = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
        try:
            message = str(error)
        except BaseException:
            message = ""
        advice = version_advice() if self._version_errors.includes(error, message[:300]) else ""
        if isinstance(error, SyntaxError):
            frames, message = [(str(error.filename), error.lineno or 1)], str(error.msg)
            # The message may cite another line, and a notebook does not show its number.
            if cited := re.search(r" on line (\d{1,9})", message):
                frames.insert(0, (str(error.filename), int(cited[1])))
        elif isinstance(error, NotImplementedError):
            *_, (frame, _) = walk_tb(error.__traceback__)
            owner = frame.f_locals.get("self")
            message = frame.f_code.co_name if owner is None else type(owner).__name__
        # Addresses differ from run to run.
        message = re.sub(r" at 0x[0-9a-fA-F]+", "", shorten(message, 300))
        frames = frames[:40] + frames[40:][-10:]
        kind = printable(type(error).__name__)
        return Raised(kind, printable(message), frames, call, advice, category_of(error))


def _keep_text(question: Callable[[], Any], answers: list[str]) -> Any:
    """Ask a concept question, and keep an answer that is text, so that a message can quote it."""
    answer = question()
    if isinstance(answer, str | list | tuple):
        answers.append(printable(shorten(repr(answer), 60)))
    return answer
