"""Making a failing call again, under Python's debugger."""

import io
import pdb
import pickle
import traceback
from _thread import interrupt_main
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from pkgutil import resolve_name
from threading import Timer
from typing import Any

from ..checks.caller import Arguments, Caller
from ..checks.goal import with_hidden
from ..judge.verdict import Verdict
from ..model.key import Key
from ..model.source import SourceFile
from .checking import load
from .report import details

_HELP = "n runs a line, s steps into a call, p EXPRESSION prints, ll lists the code and q quits."


def step_through(
    key: Key, sources: list[SourceFile], verdicts: list[Verdict], colour: bool = False
) -> None:
    """Describe the first exercise that has a failing call, and stop at the start of that call."""
    failing = [(each, each.failure) for each in verdicts if each.failure]
    if not failing:
        print("No call fails, so there is nothing to step through.")
        return
    verdict, failure = failing[0]
    result, calls = verdict.result, failure.check.calls
    exercise = next(each for each in key.exercises if each.name == result.name)
    print(details(result, colour), end="\n\n")

    def prepare() -> tuple[Callable[..., Any], list[Arguments]]:
        program = load(
            key.config, sources, {result.name: result.place.file} if result.place else {}
        )
        name = exercise.function
        function = resolve_name(name) if name else program.function(result.name)
        driver = resolve_name(exercise.driver) if exercise.driver else None
        caller = Caller(function, exercise.returns, program.function, driver=driver)
        inputs = caller.inputs(calls)
        if calls.hidden:  # The objects of a public check are no secret.
            inputs = with_hidden(inputs, calls, pickle.loads(calls.hidden)[0])
        return caller.call, inputs

    try:
        function, inputs = prepare()
    except NameError:
        print("Python cannot load this function yet, so there is nothing to step through.")
        return
    call = failure.call
    with redirect_stdout(io.StringIO()):  # Only the failing call's prints are of interest.
        if result.status == "timeout":
            call = _find_slow_call(*prepare(), exercise.seconds)
        for arguments in inputs[:call]:
            with suppress(Exception):
                function(*arguments)
    print(_HELP)
    # A class is used by given code, so the first stop is in the student's first method.
    given = [path.removesuffix(".py").replace("/", ".") for path in key.config.given]
    try:
        pdb.Pdb(nosigint=True, skip=given if exercise.driver else None).runcall(
            function, *inputs[call]
        )
    except (Exception, SystemExit) as error:
        print(*traceback.format_exception_only(error), sep="", end="")


def _find_slow_call(function: Callable[..., Any], inputs: list[Arguments], seconds: float) -> int:
    """Find the call that hangs. A worker that was stopped cannot say which it was."""
    timer, done = Timer(seconds, interrupt_main), 0
    timer.start()
    with suppress(KeyboardInterrupt):
        for arguments in inputs:
            with suppress(Exception):
                function(*arguments)
            done += 1
        timer.cancel()
    return done % len(inputs)
