"""A conversation with workers about one submission. A worker that dies is replaced."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from ..checks import kind_of
from ..checks.remote import Host
from ..model.errors import GraderFault
from ..model.given_code import unpickle_in_judge
from ..model.key import CheckKey, ExerciseKey, Key
from ..model.protocol import (
    GARBLED,
    MAX_PRINTED,
    MAX_REPLY_BYTES,
    Ask,
    Calls,
    FindIgnored,
    Observation,
    Printed,
    Probed,
    Raised,
    Ready,
    Reply,
    Run,
    Seen,
    Stopped,
    Submit,
    Survey,
    Tell,
    TryEdits,
    Worker,
    read_frame,
)
from ..model.source import SourceFile
from ..values.compare import passes
from ..values.encoding import Opaque, encode
from .early_looks import EarlyLooks

Launch = Callable[[], Worker]
_PARSING_SECONDS = 10.0
_decode_reply = msgspec.msgpack.Decoder(Reply).decode
_Expected = TypeVar("_Expected", Ready, Survey, Seen, Probed)


class Failure(NamedTuple):
    """The first call of a check that went wrong."""

    check: CheckKey
    call: int
    observation: Observation


@dataclass
class Attempt:
    """How one exercise did on one set of checks. Those that `seen` lacks did not finish."""

    exercise: ExerciseKey
    checks: list[CheckKey]
    seen: list[Seen] = field(default_factory=list)
    correct: list[list[bool]] = field(default_factory=list)  # For each observation.
    stop: Stopped | None = None
    printed: str = ""

    def add(self, check: CheckKey, seen: Seen) -> None:
        """Judge what a worker observed in the next check."""
        if seen.observations == check.expected:
            correct = [True] * len(check.expected)
        else:
            seen.observations = _within_reason(check.expected, seen.observations, check.calls)
            pairs = zip(check.expected, seen.observations)
            kind = kind_of(check.calls)
            correct = [kind.passes(*pair, self.exercise.tolerance) for pair in pairs]
        self.seen.append(seen)
        self.correct.append(correct + [False] * (len(check.expected) - len(correct)))

    @property
    def passed(self) -> list[bool]:
        """Whether each check passed."""
        ran = [all(correct) for correct in self.correct]
        ran += [False] * (len(self.checks) - len(ran))
        return [passed or check.waived for passed, check in zip(ran, self.checks)]

    @property
    def errors(self) -> list[Raised]:
        """The errors among the failures."""
        observations = (failure.observation for failure in self.failures())
        return [each for each in observations if isinstance(each, Raised)]

    def failures(self) -> list[Failure]:
        """The first wrong observation of each check. For a replay, its call is a checkpoint."""
        found = []
        for check, seen, correct in zip(self.checks, self.seen, self.correct):
            if not (all(correct) or check.waived):
                index = correct.index(False)
                observation = seen.observations[index] if index < len(seen.observations) else b""
                call = check.calls.stops[index] - 1 if check.calls.stops else index
                found.append(Failure(check, call, observation))
        return found


class Session:
    """Runs one submission's exercises in workers."""

    def __init__(self, key: Key, files: list[SourceFile], launch: Launch) -> None:
        self._launch = launch
        self._unpickle = partial(unpickle_in_judge, key.config)
        self._submit = Submit(files, [each.name for each in key.exercises], _PARSING_SECONDS)
        self._worker: Worker | None = None
        self._printed = ""
        self.chosen: dict[str, str] = {}

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.end_worker()

    def end_worker(self) -> None:
        """Close the worker. The next request starts a new one."""
        worker, self._worker = self._worker, None
        if worker:
            worker.close()

    def survey(self) -> Survey:
        """Start a worker that has seen nothing, and hand it the files."""
        return self._start_worker(self._submit)

    def _start_worker(self, submit: Submit) -> Survey:
        self.end_worker()
        self._worker = self._launch()
        try:
            self._receive(Ready)
        except Stopped as stop:
            detail = stop.dump.decode(errors="replace").strip().rpartition("\n")[2]
            raise GraderFault(f"a worker failed to start: {detail or stop.cause}") from None
        self._worker.send(submit)
        return self._receive(Survey)

    def attempt(
        self,
        exercise: ExerciseKey,
        checks: list[CheckKey],
        share: float = 1,
        edit: int | None = None,
    ) -> Attempt:
        """Run checks. `share` is how much of the exercise's time limit they get."""
        attempt = Attempt(exercise, checks)
        self._printed = ""
        counted = [check for check in checks if not check.waived]
        replies = self._run(exercise, counted, share * exercise.seconds, edit)
        try:
            for check in checks:
                # An object that is wrong in ordinary cases often piles up work from run to run.
                if check.calls.one_instance and attempt.seen and not attempt.passed[0]:
                    break
                attempt.add(check, Seen([]) if check.waived else next(replies))
        except Stopped as stop:
            attempt.stop = stop
            self.end_worker()
        attempt.printed = self._printed[:MAX_PRINTED]
        if any(error.category == "memory" for error in attempt.errors):
            self.end_worker()
        return attempt

    def pinpoint(self, exercise: ExerciseKey, failure: Failure) -> Failure:
        """Replay again, call by call, to find the first that leaves the reference."""
        check = failure.check
        if not (calls := kind_of(check.calls).trace(check.calls, failure.call + 1)):
            return failure
        try:
            traced = [replace(check, calls=calls)]
            observations = next(self._run(exercise, traced, exercise.seconds)).observations
        except Stopped:
            self.end_worker()
            return failure
        details = check.details()[: failure.call + 1]
        observations = _within_reason([each.expected for each in details], observations, calls)
        for call, (detail, observation) in enumerate(zip(details, observations)):
            if not passes(detail.expected, observation, exercise.tolerance):
                return Failure(check, call, observation)
        return failure

    def probe(
        self,
        exercise: ExerciseKey,
        probe: FindIgnored | TryEdits,
        checks: list[Calls],
        edit: int | None = None,
    ) -> Probed:
        """Ask a worker to look for a cause. It finds nothing if the worker is stopped."""
        try:
            self._send(
                replace(self._request(exercise, checks, exercise.seconds), probe=probe, edit=edit)
            )
            return self._receive(Probed)
        except Stopped:
            self.end_worker()
            return Probed()

    def _request(self, exercise: ExerciseKey, checks: list[Calls], seconds: float) -> Run:
        sent = [replace(calls, hidden=b"") if calls.hidden else calls for calls in checks]
        name, function, returns = exercise.name, exercise.function, exercise.returns
        return Run(name, function, self.chosen, returns, sent, seconds, exercise.driver)

    def _send(self, request: Run) -> None:
        if self._worker is None:
            self._start_worker(replace(self._submit, with_habits=False))
        assert self._worker
        self._worker.send(request)

    def _run(
        self, exercise: ExerciseKey, checks: list[CheckKey], seconds: float, edit: int | None = None
    ) -> Iterator[Seen]:
        """The runs of one instance are sent apart, and only if their results are asked for."""
        for _, group in groupby(checks, lambda check: check.calls.one_instance):
            sent = list(group)
            calls = [check.calls for check in sent]
            self._send(replace(self._request(exercise, calls, seconds), edit=edit))
            yield from (self._seen(exercise, check) for check in sent)

    def _seen(self, exercise: ExerciseKey, check: CheckKey) -> Seen:
        if not check.calls.hidden:
            return self._receive(Seen, EarlyLooks(check, exercise.tolerance).answer)
        host = Host(check.calls, self._unpickle)
        seen = self._receive(Seen, host.answer)
        return replace(seen, observations=host.judge(seen.observations))

    def _receive(
        self, expected: type[_Expected], answer: Callable[[int, bytes], bytes] | None = None
    ) -> _Expected:
        assert self._worker
        prints = 0
        while prints <= MAX_PRINTED:
            try:
                reply = _decode_reply(read_frame(self._worker, MAX_REPLY_BYTES))
            except (ValueError, RecursionError):
                break
            if isinstance(reply, expected):
                return reply
            if answer and isinstance(reply, Ask):
                self._worker.send(Tell(answer(reply.case, reply.question)))
            elif isinstance(reply, Printed) and len(reply.text) <= MAX_PRINTED:
                self._printed += reply.text if len(self._printed) < MAX_PRINTED else ""
                prints += 1
            else:
                break
        raise Stopped(GARBLED)


def _within_reason(
    expected: list[bytes], observations: list[Observation], calls: Calls
) -> list[Observation]:
    """Replace what is too large to be right, so that the judge never has to decode it."""
    limit = kind_of(calls).size_limit
    return [
        encode(Opaque("a huge value"))
        if isinstance(observation, bytes) and len(observation) > limit(right)
        else observation
        for right, observation in zip(expected, observations)
    ]
