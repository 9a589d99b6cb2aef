"""Judging many submissions, in this process or on several cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from itertools import chain, islice
from multiprocessing.queues import SimpleQueue
from typing import TypeVar

from autograder.cores import pin_to_core, take_turns, usable_cores
from autograder.runtime.judge.verdict import grade
from autograder.runtime.model.errors import GraderFault, UserError
from autograder.runtime.model.key import Key
from autograder.runtime.model.result import ExerciseResult
from autograder.runtime.model.source import SourceFile
from autograder.sandboxes.launcher import Launcher

ResultsOrFault = list[ExerciseResult] | GraderFault
Tag = TypeVar("Tag")  # Whatever the caller wants back with the results.
_AHEAD = 4  # Tasks in flight for each core.


def judge_one(key: Key, launch: Launcher, sources: list[SourceFile]) -> ResultsOrFault:
    """Judge one submission. After a fault of the grader, try once more."""
    for _ in range(2):
        try:
            return [verdict.result for verdict in grade(key, sources, launch)]
        except UserError:
            raise
        except Exception as error:
            launch.close()
            fault = error
    return _as_fault(fault)


def _as_fault(error: BaseException) -> GraderFault:
    message = f"{type(error).__name__}: {error}"
    return error if isinstance(error, GraderFault) else GraderFault(message)


def judge_all(
    key: Key, tasks: Iterable[tuple[Tag, list[SourceFile]]], jobs: int, launch: Launcher
) -> Generator[tuple[Tag, ResultsOrFault], None, None]:
    """Yield results as they finish. Only a few tasks are read ahead, which limits memory."""
    take_turns()
    tasks = iter(tasks)
    first = list(islice(tasks, jobs))
    if len(first) <= 1:
        with launch:
            for tag, sources in chain(first, tasks):
                yield tag, judge_one(key, launch, sources)
        return
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    cores = usable_cores()
    free_cores: SimpleQueue[int | None] = context.SimpleQueue()
    for number in range(len(first)):  # With cores to spare, the system chooses better.
        free_cores.put(cores[number] if len(cores) == len(first) else None)
    with ProcessPoolExecutor(len(first), context, _start_judge, (key, launch, free_cores)) as pool:
        try:
            yield from as_finished(
                lambda sources: pool.submit(_judge, sources), chain(first, tasks), lambda: jobs
            )
        except BaseException:
            for process in multiprocessing.active_children():
                process.kill()  # Otherwise an interrupt waits for every looping submission.
            raise


def as_finished(
    submit: Callable[[list[SourceFile]], Future[ResultsOrFault]],
    tasks: Iterator[tuple[Tag, list[SourceFile]]],
    cores: Callable[[], int],
) -> Iterator[tuple[Tag, ResultsOrFault]]:
    """Run the tasks, and yield each tag exactly once. The number of cores may change."""
    running: dict[Future[ResultsOrFault], Tag] = {}
    while True:
        for tag, sources in islice(tasks, max(0, _AHEAD * cores() - len(running))):
            try:
                future = submit(sources)
            except RuntimeError as error:  # One of the pool's processes was killed.
                future = Future()
                future.set_exception(error)
            running[future] = tag
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            if isinstance(failure := future.exception(), UserError):
                raise failure
            yield running.pop(future), _as_fault(failure) if failure else future.result()


_here: tuple[Key, Launcher]


def _start_judge(key: Key, launch: Launcher, free_cores: "SimpleQueue[int | None]") -> None:
    global _here
    pin_to_core(free_cores.get())
    _here = key, launch
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _judge(sources: list[SourceFile]) -> ResultsOrFault:
    return judge_one(*_here, sources)
