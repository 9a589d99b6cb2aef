"""The cores that this process may use, and how it shares them."""

import os
import sys
from contextlib import suppress


def usable_cores() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def take_turns(core: int | None = None) -> None:
    """Schedule a judge and the workers that it starts, of which one runs while the other waits.

    That is quickest if a reply neither interrupts its sender nor has to wake another core.
    """
    if sys.platform == "linux":
        with suppress(OSError):  # Some containers forbid it, which costs only time.
            if core is not None:
                os.sched_setaffinity(0, [core])
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
