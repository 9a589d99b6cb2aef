"""The judge's handle on a worker under seccomp: its pipes, and the meter on its time."""

import os
import random
import select
import signal
import socket
import time
from contextlib import ExitStack, suppress

from autograder.runtime.model.errors import GraderFault
from autograder.runtime.model.protocol import OUT_OF_TIME, Request, Tell, framed
from autograder.runtime.worker.plain import error_from_exit

_TICK = 0.05
PIPE_BYTES = 1 << 16
_jitter = random.SystemRandom()


def _poll(pipe: int, event: int) -> "select.poll":
    poll = select.poll()
    poll.register(pipe, event)
    return poll


class SeccompWorker:
    """A new child of the fork server that listens on `control`."""

    def __init__(self, control: socket.socket) -> None:
        self._control = control
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        self._dump, their_dump = os.pipe2(os.O_NONBLOCK)
        os.set_blocking(self._requests, False)
        os.set_blocking(self._replies, False)
        theirs = [their_requests, their_replies, their_dump]
        self._can_write = _poll(self._requests, select.POLLOUT)
        self._can_read = _poll(self._replies, select.POLLIN)
        self._status: int | None = None
        self._unread = bytearray()
        self._overdue = False
        self._was_told = False
        with ExitStack() as on_leaving, ExitStack() as on_failure:
            for pipe, own in zip(theirs, (self._requests, self._replies, self._dump)):
                on_leaving.callback(os.close, pipe)
                on_failure.callback(os.close, own)
            self._pid = self._ask_server(theirs)
            self._pipes = on_failure.pop_all()
        self._allow(30)  # The seconds that it gets to start.

    def send(self, request: Request) -> None:
        if isinstance(request, Tell):
            self._was_told = True
        else:
            self._allow(request.seconds)
        unsent = memoryview(framed(request))
        while unsent:
            try:
                unsent = unsent[os.write(self._requests, unsent) :]
            except BlockingIOError:
                if not self._is_ready_in_time(self._can_write):
                    raise self._out_of_time() from None
            except BrokenPipeError:
                return  # The worker has died, and reading will say why.

    def read(self, size: int, /) -> bytes:
        while len(self._unread) < size:
            if self._overdue:
                raise self._out_of_time()
            # When time is up, the pipe is read once more: it may hold checks that ended in time.
            self._overdue = not self._is_ready_in_time(self._can_read)
            try:
                more = os.read(self._replies, PIPE_BYTES)
            except BlockingIOError:
                continue
            if not more:
                raise error_from_exit(self._end(), self._read_dump())
            self._unread += more
            self._was_told = False
        data = bytes(memoryview(self._unread)[:size])
        del self._unread[:size]
        return data

    def close(self) -> None:
        with self._pipes:
            self._end()

    def _end(self) -> int:
        if self._status is None:
            self._status = 0
            self._status = self._ask_server([])
        return self._status

    def _ask_server(self, pipes: list[int]) -> int:
        try:
            socket.send_fds(self._control, [b"."], pipes)
            return int(self._control.recv(32))
        except (OSError, ValueError):
            raise GraderFault("the sandbox's fork server has stopped") from None

    def _allow(self, seconds: float) -> None:
        self._cpu_deadline = self._cpu_time() + seconds
        self._sleep_left = seconds + 1
        self._overdue = False
        self._next_reading = time.monotonic() + _TICK

    def _is_ready_in_time(self, poll: "select.poll") -> bool:
        while True:
            ready = poll.poll(1000 * max(self._next_reading - time.monotonic(), 0))
            if self._is_over_time(bool(ready)):
                return False
            if ready:
                return True

    def _is_over_time(self, ready: bool) -> bool:
        """Time on a CPU and time asleep both count. Time waiting for a busy machine does not."""
        if (late := time.monotonic() - self._next_reading) < 0:
            return False
        # Readings come at moments that the worker can neither choose nor foresee.
        self._next_reading = time.monotonic() + _TICK * _jitter.uniform(0.5, 1.5)
        # Waiting for a late judge, or for its next answer, is not the worker's doing.
        kept_waiting = ready and (late > _TICK / 10 or self._was_told)
        with suppress(OSError), open(f"/proc/{self._pid}/stat", "rb") as stat:
            if not kept_waiting and stat.read().rpartition(b") ")[2].startswith(b"S"):
                self._sleep_left -= _TICK
        return self._sleep_left < 0 or self._cpu_time() > self._cpu_deadline

    def _cpu_time(self) -> float:
        with suppress(OSError):
            return time.clock_gettime(~self._pid << 3 | 2)  # As clock_getcpuclockid(3) gives it.
        return 0.0

    def _out_of_time(self) -> Exception:
        """Have the worker dump its stack. It can ignore this, but only until it is killed."""
        self._read_dump()
        dump = b""
        with suppress(OSError):
            os.kill(self._pid, signal.SIGUSR1)
            self._allow(0.1)
            while not dump.endswith((b" in <module>\n", b"  ...\n")):
                in_time = self._is_ready_in_time(_poll(self._dump, select.POLLIN))
                if not (in_time and (more := self._read_dump())) or len(dump) > PIPE_BYTES:
                    break
                dump += more
        return error_from_exit(OUT_OF_TIME, dump)

    def _read_dump(self) -> bytes:
        with suppress(BlockingIOError):
            return os.read(self._dump, PIPE_BYTES)
        return b""
