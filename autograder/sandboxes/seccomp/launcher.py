"""Starting the fork server, and saying why if that fails."""

import os
import select
import signal
import socket
import subprocess
import sys
from contextlib import suppress

from autograder.runtime.model.errors import GraderFault, UserError
from autograder.runtime.model.protocol import Worker, framed
from autograder.runtime.worker.plain import WORKER_VARIABLES, command_for

from ..docker import NoSandbox
from ..launcher import Launcher
from .handle import PIPE_BYTES, SeccompWorker

READY, NO_SANDBOX, NO_MODULE = b"R", b"S", b"M"
# Some machines need these to find a library, or to keep it from instructions that the CPU lacks.
_FOR_LIBRARIES = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "NPY_DISABLE_CPU_FEATURES")
# Otherwise each worker looks up the C functions that the server has not yet called. It saves 2%.
_LINK_AT_ONCE = {"LD_BIND_NOW": "1"}


class SeccompLauncher(Launcher):
    """Has a fork server start each worker under a seccomp filter."""

    name = "seccomp"
    _server: subprocess.Popen[bytes] | None = None

    def __call__(self) -> Worker:
        self.start()
        return SeccompWorker(self._control)

    def start(self) -> None:
        if self._server and self._server.poll() is None:
            return
        if sys.platform != "linux":
            raise NoSandbox("seccomp needs Linux")
        self.close()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        libraries = {name: os.environ[name] for name in _FOR_LIBRARIES if name in os.environ}
        with theirs:
            server = self._server = subprocess.Popen(
                command_for(f"{__package__}.server"),
                stdin=subprocess.PIPE,
                stdout=theirs.fileno(),
                stderr=subprocess.PIPE,
                env=WORKER_VARIABLES | _LINK_AT_ONCE | libraries,
                cwd="/",
                start_new_session=True,
            )
        assert server.stdin and server.stderr
        with suppress(BrokenPipeError), server.stdin:
            server.stdin.write(framed(self.config))
        with server.stderr:
            printed = self._read_until_reply(server.stderr.fileno())
            if (reply := self._control.recv(4096)) == READY:
                return
            if not reply:  # The server is ending, and may print more.
                printed += server.stderr.read()
                server.wait()
        self.close()
        detail = reply[1:].decode(errors="replace")
        if reply[:1] == NO_SANDBOX:
            raise NoSandbox(detail)
        if reply[:1] == NO_MODULE:
            raise UserError(f"the toolkit or an allowed module does not import: {detail}")
        status = server.returncode
        ending = f"exit status {status}" if status >= 0 else signal.strsignal(-status)
        lines = printed.decode(errors="replace").strip().splitlines()[-12:]
        message = "\n  ".join([f"the sandbox's fork server failed to start ({ending})", *lines])
        # A server that was killed may start next time. Any other failure would meet every student.
        raise (GraderFault if -status in (signal.SIGKILL, signal.SIGTERM) else UserError)(message)

    def close(self) -> None:
        server, self._server = self._server, None
        if server:
            self._control.close()
            server.kill()  # A worker that is still running dies with it.
            server.wait()

    def _read_until_reply(self, pipe: int) -> bytes:
        printed, poll = b"", select.poll()
        for source in (pipe, self._control):
            poll.register(source, select.POLLIN)
        while pipe in dict(poll.poll()) and (more := os.read(pipe, PIPE_BYTES)):
            printed = (printed + more)[-PIPE_BYTES:]
        return printed
