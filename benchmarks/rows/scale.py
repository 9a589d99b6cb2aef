"""How grading a class grows and shrinks: by assignment, cores, reruns and size."""

from collections.abc import Iterator

from ..bench import Bench, Line, require_same
from ..measure import CORES, Failed, in_turns, median, peak_memory, seconds
from .peers import CLASS, QUICK_CLASS, floor_of, on_one_core

_ALLOWANCE = 0.008  # Seconds for each submission.


def assignments(bench: Bench) -> Iterator[Line]:
    """Each shipped assignment, as scripts and as notebooks, beside its floor."""
    size = bench.size(CLASS, 10)
    for subject in bench.shipped:
        least = None
        for suffix in (".py", ".ipynb"):
            ours = subject.grade(subject.submissions(size, suffix))
            if least is None:
                least, scores = floor_of(subject, size, ours), ours.scores
            require_same(ours.scores, scores, "the floor")
            limit = max(2 * least, least + _ALLOWANCE * size)
            yield Line(
                f"{subject.name}, {size} {suffix} files, one core",
                f"{ours.time}: {ours.time.wall / least:.2f}x the floor of {seconds(least)}, "
                f"or {1000 * (ours.time.wall - least) / size:.1f} ms more each",
                f"at most {seconds(limit)}",
                ours.time.wall <= limit,
            )


def cores(bench: Bench) -> Iterator[Line]:
    """Two cores against one."""
    if len(CORES) < 2:
        raise Failed("this machine has one core")
    workload, size = bench.workload, bench.size(CLASS, QUICK_CLASS)
    path = workload.submissions(size)
    times = in_turns(
        lambda: workload.grade(path).time,
        lambda: workload.grade(path, cores=2).time,
        bench.size(3, 1),
    )
    one, two = (each.wall for each in times)
    yield Line(
        f"Two cores against one, {size} scripts",
        f"**{one / two:.2f}x**: {seconds(two)} against {seconds(one)}",
        "at least 1.7x",
        one / two >= 1.7,
    )


def rerun(bench: Bench) -> Iterator[Line]:
    """Grading again when nothing has changed."""
    workload, first = bench.workload, on_one_core(bench)
    size = len(first.scores)
    path = workload.submissions(size)
    again = median(lambda: workload.grade(path, out=first.out).time, bench.size(3, 1))
    share = again.wall / first.time.wall
    yield Line(
        f"Unchanged rerun of {size} scripts, one core",
        f"**{share:.0%}**: {again} against {first.time}",
        "at most 20%",
        share <= 0.2,
    )


def scale(bench: Bench) -> Iterator[Line]:
    """20,000 submissions against 2,000, in time and memory."""
    small, workload, times, peaks = bench.size(2000, 20), bench.workload, [], []
    for size in (small, 10 * small):
        path = workload.submissions(size)
        with peak_memory() as memory:
            times.append(workload.grade(path, cores=2).time.wall)
        peaks.append(memory)
    ratio = times[1] / times[0]
    yield Line(
        f"{10 * small:,} scripts against {small:,}, two cores",
        f"**{ratio:.1f}x**: {seconds(times[1])} against {seconds(times[0])}",
        "at most 11x",
        ratio <= 11,
    )
    yield Line(
        f"Peak memory of all processes together, {10 * small:,} scripts",
        f"**{peaks[1]}**; for {small:,}, {peaks[0]}",
        "under 500 MB",
        peaks[1].rss < 500,
    )
