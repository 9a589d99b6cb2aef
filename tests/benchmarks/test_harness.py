"""The benchmark's classes are what it says they are, and it fails when graders disagree."""

import ast
import json
import os
import subprocess
import sys

import pytest

from benchmarks.bench import Bench, require_same
from benchmarks.downloads import FORMATS, write_zip
from benchmarks.measure import REPOSITORY, Failed, peak_memory, run, timed
from benchmarks.rows.peers import floor_of


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("bench"), quick=True)


def test_every_function_of_every_student_is_different_code(bench):
    scripts = [text for _, text in bench.workload.students.work(60, ".py")]
    functions = [
        ast.dump(node)
        for text in scripts
        for node in ast.parse(text).body
        if isinstance(node, ast.FunctionDef)
    ]
    assert len(set(functions)) == 5 * 60
    assert all("A terminal state is worth 0" in text for text in scripts)


def test_a_fifth_have_one_wrong_function_in_either_form_and_the_floor_agrees(bench):
    workload = bench.workload
    scripts, notebooks = (workload.grade(workload.submissions(10, s)) for s in (".py", ".ipynb"))
    assert list(scripts.scores.values()) == [5, 5, 5, 5, 4] * 2
    assert notebooks.scores == scripts.scores
    assert floor_of(workload, 10, scripts) > 0
    scripts.scores["s00002"] = 4
    with pytest.raises(Failed, match=r"s00002 gets 4 from rlgrade, 5\.0 from the floor"):
        floor_of(workload, 10, scripts)


def test_a_missing_student_is_a_disagreement():
    with pytest.raises(Failed, match="s002"):
        require_same({"s001": 5, "s002": 5}, {"s001": 5}, "a peer")


def test_a_timed_command_is_pinned_and_a_failing_one_gives_no_figure(tmp_path):
    printed, before = [], os.sched_getaffinity(0)
    count = "import os; print(len(os.sched_getaffinity(0)))"
    timed(lambda: printed.append(run(sys.executable, "-c", count, cwd=tmp_path)))
    assert (printed, os.sched_getaffinity(0)) == (["1\n"], before)
    with pytest.raises(Failed, match="exited with 3"):
        timed(lambda: run(sys.executable, "-c", "exit(3)", cwd=tmp_path))


def test_memory_is_summed_over_children_and_theirs(tmp_path):
    holds = "import os, time; os.fork(); held = b'x' * 60_000_000; time.sleep(2)"
    with peak_memory() as memory:
        run(sys.executable, "-c", holds, cwd=tmp_path)
    assert 120 < memory.pss <= memory.rss < 180


@pytest.mark.slow
def test_the_workload_passes_the_audit(bench):
    assert "Fair and sharp" in bench.workload.rlgrade("audit")


@pytest.mark.slow
def test_each_download_is_recognised_as_its_platform(bench, tmp_path):
    platforms = []
    for pack in FORMATS.values():
        files = pack(bench.workload.students.work(5, ".py"), "updates.py")
        graded = bench.workload.grade(write_zip(tmp_path / "download.zip", files))
        assert sorted(graded.scores.values()) == [4, 5, 5, 5, 5]
        result = json.loads(next(graded.out.glob("results/*.json")).read_text())
        platforms.append(result["origin"].get("platform", "files"))
    assert platforms == ["files", "canvas", "moodle", "gradescope"]


@pytest.mark.slow
def test_the_command_prints_a_table_of_the_rows_that_need_no_installing():
    rows = ["floor", "lifelike", "term", "rerun", "cliff", "loops", "run-autograder", "help"]
    rows += ["profile", "untidy", "scaffolding", "trusted"]
    command = [sys.executable, "-m", "benchmarks", "--quick", "--only", "td", *rows]
    done = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    table = done.stdout.splitlines()[2:]
    assert {line.count("|") for line in table} == {5}
    assert sum("td, a lifelike class of 10" in line for line in table) == 1
    assert sum("30 students against 3" in line for line in table) == 6
