"""A course with short time limits, and the means to grade it as root or as an ordinary user."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy
import pytest

from autograder.sandboxes.choice import download_wasm

ROOT = Path(__file__).parents[2]
LIBRARIES = Path(numpy.__file__).parents[1]
ORDINARY_UID = 54321

DOUBLE = "def double(x):\n    return 2 * x\n"
SCALE = "def scale(values, factor):\n    return values * factor\n"
QUESTION = "def which():\n    return 'b'\n"
COURSE = {
    "course.toml": 'toolkit = "kit"\nmemory_mb = 128\n'
    # So that the sandbox is what stops these, and not the list of allowed modules.
    'allowed_modules = ["ctypes", "gc", "signal", "socket", "subprocess", "threading"]\n'
    "[assignments.sums]\n",
    "course.secret": "a secret for tests\n",
    "kit/__init__.py": "",
    "kit/sums.py": "import numpy as np\n\n"
    + "".join(
        f"def {head}:\n    raise NotImplementedError\n\n"
        for head in ("scale(values, factor)", "double(x)", "which()")
    ),
    "solutions/__init__.py": "",
    "solutions/sums.py": f"# Known only to staff.\n{SCALE}\n{DOUBLE}\n{QUESTION}",
    "assignments/__init__.py": "",
    "assignments/sums/__init__.py": "",
    "assignments/sums/checks.py": """
from autograder.authoring import Assignment, Cases, Exercise, Question

def vectors(rs):
    for _ in range(20):
        yield rs.uniform(1, 9, 3), float(rs.randint(10**8, 10**9))

def numbers(rs):
    for _ in range(3):
        yield (rs.uniform(1, 9),)

ASSIGNMENT = Assignment("Sums", [
    Exercise("scale", 4, [Cases("some", vectors), Cases("more", vectors)], seconds=0.3),
    Exercise("double", 2, [Cases("numbers", numbers)], seconds=0.3),
    Question("which", 1),
])
""",
}


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@dataclass(frozen=True)
class User:
    """Starts processes under one uid. None is whoever runs the tests."""

    uid: int | None = None
    python: str = os.path.realpath(sys.executable)
    wasm_folder: str = ""

    def start(self, command, cwd, **variables):
        ids = {} if self.uid is None else {"user": self.uid, "group": self.uid, "extra_groups": []}
        variables |= {"PATH": os.environ["PATH"], "PYTHONPATH": f"{ROOT}:{LIBRARIES}"}
        variables |= {"HOME": str(cwd), "ACCESS_TOKEN": "for-the-harness-only"}
        variables |= {"RLGRADE_WASM_DIR": self.wasm_folder}
        return subprocess.Popen(
            list(map(str, command)),
            cwd=cwd,
            env=variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **ids,
        )

    def start_rlgrade(self, course, *arguments):
        return self.start([self.python, "-B", "-m", "autograder", *arguments], course)

    def rlgrade(self, course, *arguments):
        process = self.start_rlgrade(course, *arguments)
        output = process.communicate(timeout=600)[0]
        assert process.returncode == 0, output
        return output

    def own(self, folder):
        for path in (folder, *folder.rglob("*")) if self.uid else ():
            os.chown(path, self.uid, self.uid)


@cache
def user_called(role):
    if (os.geteuid() == 0) == (role == "root"):
        return User()
    if role == "root":
        pytest.skip("the tests are not run as root")
    for python in (User.python, f"/usr/bin/python3.{sys.version_info[1]}"):
        user = User(ORDINARY_UID, python)
        with suppress(OSError):
            trial = user.start([python, "-B", "-c", "import numpy, autograder.cli"], "/")
            trial.communicate()
            if trial.returncode == 0:
                return user
    pytest.skip("no interpreter with the project's libraries is open to an ordinary user")


def user_with_wasm():
    """Whoever runs the tests, with the sandbox downloaded."""
    return User(python=sys.executable, wasm_folder=str(download_wasm()))


class Gradescope:
    """A folder shaped like /autograder, with a real bundle unpacked in it."""

    def __init__(self, root, bundle, user=None, set_up=True):
        self.root, self.user = root, user or User()
        with zipfile.ZipFile(bundle) as archive:
            for entry in archive.infolist():
                os.chmod(archive.extract(entry, root / "source"), entry.external_attr >> 16)
        shutil.copy(root / "source/run_autograder", root)
        if (
            set_up
        ):  # In place of setup.sh, which needs a package index: our libraries, not our code.
            script = f'#!/bin/sh\nPYTHONPATH="{LIBRARIES}" exec "{self.user.python}" "$@"\n'
            write_files(root, {"venv/bin/python": script})
            (root / "venv/bin/python").chmod(0o755)

    def start(self, files, metadata="{}"):
        for name in ("submission", "results"):
            shutil.rmtree(self.root / name, ignore_errors=True)
            (self.root / name).mkdir()
        write_files(self.root / "submission", files)
        write_files(self.root, {"submission_metadata.json": metadata})
        self.user.own(self.root)
        script = self.root / "run_autograder"
        return self.user.start([script], self.root, AUTOGRADER_ROOT=str(self.root))

    def grade(self, files, metadata="{}"):
        self.stdout = self.start(files, metadata).communicate(timeout=600)[0]
        return self.results()

    def results(self):
        text = (self.root / "results/results.json").read_text("utf-8")
        assert "\\u0000" not in text
        return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


def scores(results):
    """By exercise, from Gradescope's results."""
    rows = [row for row in results["tests"] if "score" in row]
    return {row["name"].removeprefix("Hidden checks: "): row["score"] for row in rows}


def descendants(pid):
    found = []
    with suppress(OSError):  # A process or a thread may end at any moment.
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with suppress(OSError):
                found += map(int, (thread / "children").read_text().split())
    return found + [each for child in found for each in descendants(child)]


def status_of(pid):
    with suppress(OSError):
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
        return {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}
    return {}


def is_running(pid):
    return not status_of(pid).get("State", "Z").startswith(("Z", "X"))


def workers_under(pid):
    """Locked processes that have replied. Unlike the sandbox's own trial, they catch SIGUSR1."""
    filters = int(status_of(os.getpid())["Seccomp_filters"])
    return [
        each
        for each in descendants(pid)
        if int((status := status_of(each)).get("Seccomp_filters", 0)) > filters
        and int(status["SigCgt"], 16) >> (signal.SIGUSR1 - 1) & 1
        and int(status["voluntary_ctxt_switches"]) > 0
        and status["State"][0] != "Z"
    ]


def wait_for(find):
    for _ in range(12_000):
        if found := find():
            return found
        time.sleep(0.005)
    pytest.fail("it never happened")
