"""The cores that this process may use."""

import os
import sys
from contextlib import suppress


def usable_cores() -> list[int]:
    """The number of each core."""
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def take_turns() -> None:
    """Have a judge read its worker's replies when the worker pauses, and not as each one comes.

    On a core that they share, this saves 3% of the time for an assignment with many checks.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def pin_to_core(core: int | None) -> None:
    """Keep a judge and its workers on one core, so that no reply has to wake another."""
    if sys.platform == "linux" and core is not None:
        with suppress(OSError):  # Some containers forbid it, which costs only time.
            os.sched_setaffinity(0, [core])
