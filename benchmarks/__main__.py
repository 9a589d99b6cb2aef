"""`make bench`: measure the rows that are asked for, and print a Markdown table."""

import argparse
import os
import platform
import re
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path

import psutil

from autograder.runtime.model.errors import UserError

from .bench import Bench, Line
from .measure import CORES, Failed, seconds
from .rows import agents, cluster, costs, peers, scale, self_check, term, waits, wasm

Row = Callable[[Bench], Iterator[Line]]
_GROUPS: dict[str, list[Row]] = {
    "peers": [peers.floor, peers.gradescope_utils, peers.pytest, peers.nbgrader, peers.otter],
    "classes": [scale.assignments, scale.lifelike, scale.cores, scale.rerun, scale.scale],
    "cluster": [cluster.cluster],
    "webassembly": [wasm.wasm, wasm.wasm_peers],
    "costs": [costs.profile, costs.untidy],
    "students": [self_check.self_check, self_check.self_check_wrong],
    "toolkit": [agents.cliff, agents.loops, agents.lessons],
    "staff": [
        waits.help_,
        waits.scaffolding,
        waits.authoring,
        waits.formats,
        waits.trusted,
        waits.run_autograder,
        term.term,
    ],
}
GROUPS = {
    group: {row.__name__.strip("_").replace("_", "-"): row for row in rows}
    for group, rows in _GROUPS.items()
}
ROWS = {name: row for rows in GROUPS.values() for name, row in rows.items()}


def _parser() -> argparse.ArgumentParser:
    listing = [
        "\n".join([f"{group}:", *(f"  {name:18}{row.__doc__}" for name, row in rows.items())])
        for group, rows in GROUPS.items()
    ]
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description="Exits with 1 if a command fails or two graders disagree. Needs Linux.",
        epilog="\n".join(listing),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="rows or groups (default: all)")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, and no verdicts")
    parser.add_argument("--once", action="store_true", help="measure once, and not in rounds")
    parser.add_argument("--students", type=int, metavar="N", help="the size of the classes")
    parser.add_argument(
        "--only", action="append", default=[], metavar="NAME", help="just this shipped assignment"
    )
    parser.add_argument("--keep", action="store_true", help="keep the classes, as for profiling")
    return parser


def _machine() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{models[0] if models else platform.machine()}, {len(CORES)} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, load {os.getloadavg()[0]:.1f} at the "
        f"start. Linux {platform.release()}, Python {platform.python_version()}, "
        f"NumPy {version('numpy')}."
    )


def _print_table(bench: Bench, names: list[str]) -> bool:
    """Whether every row gave its figures."""
    print(f"{_machine()}\n\n| Measure | Result | Target | Met |\n|---|---|---|---|", flush=True)
    spent, failures = {}, []
    for name in names:
        start = time.perf_counter()
        try:
            for line in ROWS[name](bench):
                met = "" if bench.quick or line.met is None else "yes" if line.met else "**no**"
                print(f"| {line.measure} | {line.result} | {line.target} | {met} |", flush=True)
        except Exception as error:  # The other rows can still be measured.
            print(f"| {name} | **failed** | | |", flush=True)
            known = isinstance(error, Failed | UserError)
            failures.append(f"{name}: {error if known else traceback.format_exc()}")
        spent[name] = time.perf_counter() - start
    each = ", ".join(f"{name} {seconds(value)}" for name, value in spent.items())
    print(f"\nTook {seconds(sum(spent.values()))}: {each}.", *failures, sep="\n\n", file=sys.stderr)
    return not failures


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    names = [name for word in options.rows or GROUPS for name in GROUPS.get(word, [word])]
    if unknown := [name for name in names if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]!r}. --help lists them")
    if options.students is not None and options.students < 2:
        parser.error("--students must be at least 2")
    with tempfile.TemporaryDirectory(prefix="rlgrade-bench-") as scratch:
        if options.keep:
            scratch = tempfile.mkdtemp(prefix="rlgrade-bench-")
            print(f"Files are kept in {scratch}", file=sys.stderr)
        bench = Bench(Path(scratch), options.quick, options.only, options.once, options.students)
        sys.exit(0 if _print_table(bench, list(dict.fromkeys(names))) else 1)


if __name__ == "__main__":
    main()
