"""The other commands that staff wait for."""

import json
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ..bench import Bench, Line, Subject, require_same
from ..downloads import FORMATS, write_zip
from ..measure import CORES, RLGRADE, Failed, Time, median, run, seconds, timed


def help_(bench: Bench) -> Iterator[Line]:
    """`--help` and `list`."""
    for argument in ("--help", "list"):
        command = partial(timed, partial(bench.shipped[0].rlgrade, argument))
        yield Line(f"`rlgrade {argument}`", str(median(command, bench.repeats(5))))


def scaffolding(bench: Bench) -> Iterator[Line]:
    """`init`, and then `upgrade` and `new` in the new course."""
    parent = bench.workload.new_folder("scaffolding")
    for folder, words in [("", "init course"), ("course", "upgrade"), ("course", "new bandit")]:
        time = timed(partial(run, RLGRADE, *words.split(), cwd=parent / folder))
        yield Line(f"`rlgrade {words.split()[0]}`", str(time))


def trusted(bench: Bench) -> Iterator[Line]:
    """`grade --trusted`, which starts a whole Python for each worker."""
    size = bench.size(30, 2)
    path = bench.workload.submissions(size)
    usual, plain = bench.workload.grade(path), bench.workload.grade(path, "--trusted")
    require_same(usual.scores, plain.scores, "--trusted")
    yield Line(f"`grade --trusted`, {size} students", f"{plain.time}, and {usual.time} without it")


def authoring(bench: Bench) -> Iterator[Line]:
    """Building a key, `release`, `gradescope` and `audit`, for each assignment."""
    for subject in [bench.workload, *bench.shipped]:
        shutil.rmtree(subject.course / ".rlgrade", ignore_errors=True)
        folder = subject.new_folder("authoring")
        commands: list[tuple[object, ...]] = [
            ("gradescope", subject.name, "--out", folder / "first.zip"),
            ("gradescope", subject.name, "--out", folder / "second.zip"),
            ("release", subject.name, "--out", folder / "handout"),
            ("audit", subject.name),
        ]
        first, bundle, release, audit = (
            timed(partial(subject.rlgrade, *each), len(CORES)).wall for each in commands
        )
        yield Line(
            f"Authoring {subject.name}",
            f"key {seconds(max(first - bundle, 0))}, `release` {seconds(release)}, "
            f"`gradescope` {seconds(bundle)}, `audit` {seconds(audit)}",
        )


def formats(bench: Bench) -> Iterator[Line]:
    """Each platform's download. Its rerun is all but the judging: intake and the reports."""
    workload, sizes = bench.workload, (5, bench.size(300, 10))
    for platform, pack in FORMATS.items():
        results = []
        for size in sizes:
            files = pack(workload.students.work(size, ".ipynb"), f"{workload.name}.ipynb")
            path = write_zip(workload.new_folder("download") / "download.zip", files)
            first = workload.grade(path, cores=len(CORES))
            if len(first.scores) != size:
                raise Failed(f"{platform} of {size} students gave {len(first.scores)} grades")
            again = workload.grade(path, cores=len(CORES), out=first.out)
            results.append(f"{seconds(first.time.wall)} (rerun {seconds(again.time.wall)})")
        yield Line(f"{platform}, {sizes[0]} and {sizes[1]} notebooks", " and ".join(results))


def _run_autograder(subject: Subject, root: Path, submission: Path) -> tuple[Time, float]:
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    shutil.copy(submission, root / "submission" / f"{subject.name}{submission.suffix}")
    script = root / "source" / "run_autograder"
    time = timed(lambda: run("bash", script, cwd=root, env={"AUTOGRADER_ROOT": root}))
    return time, json.loads((root / "results" / "results.json").read_text())["score"]


def run_autograder(bench: Bench) -> Iterator[Line]:
    """Gradescope's `run_autograder`, with this environment in place of what setup.sh installs."""
    for subject in [bench.workload, *bench.shipped]:
        root = subject.new_folder("autograder")
        subject.rlgrade("gradescope", subject.name, "--out", root / "bundle.zip")
        shutil.unpack_archive(root / "bundle.zip", root / "source")
        (root / "venv").symlink_to(sys.prefix)
        metadata = {"created_at": "2026-03-01T12:00:00Z", "users": [], "assignment": {}}
        (root / "submission_metadata.json").write_text(json.dumps(metadata))
        script = subject.submissions(5) / "s00001.py"
        notebook = subject.submissions(5, ".ipynb") / "s00005.ipynb"
        _, right, wrong = (
            _run_autograder(subject, root, path) for path in (script, script, notebook)
        )
        if not right[1] > wrong[1] > 0:
            raise Failed(f"run_autograder gives {right[1]} and {wrong[1]} on {subject.name}")
        yield Line(
            f"`run_autograder` on {subject.name}",
            f"a right script {seconds(right[0].wall)}, a wrong notebook {seconds(wrong[0].wall)}",
        )
