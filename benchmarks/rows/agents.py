"""The toolkit's agents and the lessons, with the reference functions."""

import shutil
from collections.abc import Iterator

from autograder.course.course import Course

from ..bench import Bench, Line
from ..measure import CORES, seconds, self_timed

_SIDES = (5, 40)


def cliff(bench: Bench) -> Iterator[Line]:
    """Q-learning on the cliff, beside Gymnasium with a usual NumPy loop."""
    steps = bench.size(50_000, 8_000)
    rates = self_timed("cliff", steps, cwd=bench.course)
    ours, theirs = rates["rlkit"], rates["gymnasium"]
    yield Line(
        f"Q-learning on the cliff, {steps:,} steps, beside Gymnasium",
        f"**{ours / theirs:.1f}x**: {ours:,.0f} steps a second against {theirs:,.0f}",
        "at least 6x",
        ours >= 6 * theirs,
    )


def loops(bench: Bench) -> Iterator[Line]:
    """Each agent loop, on a small and a large grid."""
    each = 0.01 if bench.quick else 0.1
    small, large = (self_timed("loops", side, each, cwd=bench.course) for side in _SIDES)
    for name in small:
        yield Line(
            f"A step of {name}, {_SIDES[0] ** 2} and {_SIDES[1] ** 2:,} states",
            f"{1e6 * small[name]:.1f} µs and {1e6 * large[name]:.1f} µs",
        )


def lessons(bench: Bench) -> Iterator[Line]:
    """Each lesson's experiments, on every core."""
    solved = bench.copy_course()
    for name in Course(solved).names:
        shutil.copy(solved / "solutions" / f"{name}.py", solved / "rlkit")
    for subject in bench.shipped:
        cells = self_timed("lesson", subject.name, cwd=solved, cores=len(CORES))
        yield Line(
            f"The lesson {subject.name}, {len(cells)} cells",
            f"{seconds(sum(cells))}; the slowest cell takes {seconds(max(cells))}",
        )
