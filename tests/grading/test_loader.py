"""Files as students really hand them in get the grade of the clean file."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from autograder.runtime.judge.verdict import self_check
from autograder.runtime.loader.script import Script
from autograder.runtime.loader.student_code import StubModules, StudentCode
from autograder.runtime.model.errors import UserError
from autograder.runtime.model.result import Place
from autograder.runtime.model.source import SourceFile, read_source

NAME = "td0_update"
HEAD = "def td0_update(V, step, alpha, gamma):\n"


def update(future="0 if step.terminated else V[step.next_state]", first=""):
    return (
        f"{HEAD}    {first or 'pass'}\n    future = {future}\n"
        "    V[step.state] += alpha * (step.reward + gamma * future - V[step.state])\n"
    )


RIGHT, WRONG = update(), update("V[step.next_state]")
STUB = HEAD + '    """The docstring."""\n    raise NotImplementedError\n'
BY_TABLE = update("KEEP[step.terminated] * V[step.next_state]")
BY_HELPER = update("worth(V, step)")
HELPER = "def worth(V, step):\n    return 0 if step.terminated else V[step.next_state]\n"
HANG = "while True:\n    pass\n"
STUDY = "def study(update):\n    while True:\n        pass\n"
COLAB_COMMENT = "# Commented out IPython magic to ensure Python compatibility.\n"

SCRIPTS = {
    "experiments": RIGHT + "import time\ntime.sleep(60)\n" + HANG,
    "exit and input": "import sys\nname = input()\nsys.exit(1)\nexit()\n" + RIGHT,
    "missing packages": "import torch, numpy as xp\nfrom scipy import stats\n"
    + update(first="xp.pi"),
    "optional import": "try:\n    import torch\nexcept ImportError:\n    torch = None\n"
    + update(first="torch"),
    "imports deleted": update(first="np.pi, Step"),
    "unknown annotation": RIGHT.replace("(V,", "(V: Matrix,"),
    "last definition": WRONG + RIGHT,
    "stub pasted below": RIGHT + STUB,
    "stub imported below": RIGHT + "from rlkit.td import td0_update\nfrom rlkit.td import *\n",
    "name reused for a result": RIGHT + "td0_update = td0_update(1, 2, 3, 4)\n",
    "alias": STUB + RIGHT.replace(NAME, "mine") + "td0_update = mine\n",
    "wrapped": "def fix(f):\n    return lambda V, s, a, g: f(V, s, a, g * (not s.terminated))\n"
    + WRONG
    + "td0_update = fix(td0_update)\n",
    "inside a block": "if True:\n" + "".join(f"    {line}\n" for line in RIGHT.splitlines()),
    "helper below": BY_HELPER + HELPER,
    "table filled by index": "KEEP = {}\nfor end in (0, 1):\n    KEEP[end] = 1 - end\n" + BY_TABLE,
    "table filled by method": "KEEP = [1]\nKEEP.append(0)\n" + BY_TABLE,
    "table filled by function": "KEEP = []\ndef fill(t):\n    t += [1, 0]\nfill(KEEP)\n" + BY_TABLE,
    "global set by function": "def setup():\n    global KEEP\n    KEEP = 1, 0\nsetup()\n"
    + BY_TABLE,
    "rebinding in order": "A = 1\nKEEP = A, 0\nA = 5\n" + BY_TABLE + "    assert A == 5\n",
    "constant given to an experiment": "import time\nWAIT = 60\ntime.sleep(WAIT)\n"
    + update(first="WAIT"),
    "log shared with an experiment": "LOG = []\n"
    + update(first="LOG.append(1)")
    + "while True:\n    LOG.clear()\n    td0_update([0], Step(0, 0, 0, 0, True), 1, 1)\n",
    "experiment binds attribute names": RIGHT + "while True:\n    state = reward = V = alpha = 1\n",
    "experiment shadows a builtin": update(first="max(1, 2)") + "max = td0_update(1, 2, 3, 4)\n",
    "main guard": "KEEP = 1, 0\n" + BY_TABLE + "if __name__ == '__main__':\n    KEEP = 2, 2\n",
    "old attempt with an undefined default": WRONG.replace("gamma)", "gamma=GAMMA)", 1) + RIGHT,
    "old attempt that read an experiment's table": STUDY
    + update("table[0]")
    + RIGHT
    + "table = study(td0_update)\n",
    "experiment read only when debugging": STUDY
    + update(first="if alpha < 0: print(errors)")
    + "errors = study(td0_update)\nerrors[0] = 0\n",
    "constant that an experiment bound first": STUDY
    + "for KEEP in [(1, 1)]:\n    study(td0_update)\nKEEP = 1, 0\n"
    + BY_TABLE,
    "constant made by another stub": "def sarsa_update():\n    return [1]\n"
    + "KEEP = sarsa_update()\nKEEP = KEEP + [0]\n"
    + BY_TABLE,
    "old constant that never ran": "KEEP = ONE, ONE\nONE = 1\nKEEP = ONE, 0\n" + BY_TABLE,
    "decorated helper rewritten": "def same(f):\n    return f\ndef worth(V, step):\n    return 0\n"
    + "@same\n"
    + HELPER.replace(":\n", ":\n    if V is None: plt.show()\n")
    + BY_HELPER,
    "helper's name reused for a result": HELPER + BY_HELPER + "worth = 1 + 0.9 * 2\n",
    "builtin's name reused for a result": update(first="sum([1])")
    + "sum = 0\nfor x in (1, 2):\n    sum += x\n",
    "module's name reused in a loop": "import math as m\n"
    + update(first="m.sqrt(2)")
    + "for m in (1, 2):\n    print(m)\n",
    "helper replaced by its result": "def KEEP():\n    return 1, 0\nKEEP = KEEP()\n" + BY_TABLE,
    "builtin's name as a constant": "min = 0\n" + RIGHT.replace("0 if", "min if"),
    "counter on the function": update(first="td0_update.calls += 1") + "td0_update.calls = 0\n",
    "table filled by a comprehension": "KEEP = []\n[KEEP.append(k) for k in (1, 0)]\n" + BY_TABLE,
    "helper registered by a decorator": "from functools import singledispatch\n"
    + "@singledispatch\ndef worth(V, step):\n    return 0\n"
    + "@worth.register(object)\n"
    + HELPER.replace("worth", "_")
    + BY_HELPER,
    "loop variable shared with a slow loop": "KEEP = {}\nfor i in (0, 1):\n    KEEP[i] = 1 - i\n"
    + BY_TABLE
    + "for i in range(10**12):\n    pass\n",
    "tests left in": RIGHT
    + "import pytest, unittest\n@pytest.mark.parametrize('a', [1])\ndef test_it(a):\n"
    + "    assert td0_update(a)\nassert td0_update(1)\nunittest.main()\n",
    "Colab export with LaTeX": '!pip install x\n"""Text\n$\\underline{V}$\n"""\n'
    + RIGHT
    + '"""# Next"""\n"""# Last\n"""\n',
    "pasted output": RIGHT + "Episode 1: return -13\n" * 15_000,
    "star imports": "from numpy import *\nfrom math import *\n" + update(first="zeros(1), tau"),
    "dataclass": "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: float\n"
    + update(first="P(1)"),
    "any script": "# 价值 قيمة\nϵ = 0\n"
    + RIGHT.replace("alpha", "\N{GREEK SMALL LETTER ALPHA}").replace("0 if", "ϵ if"),
    "unreadable lines around": "this is not (python\n" + RIGHT + "nor ] this\n",
    "unclosed docstring above": 'def other():\n    """Oops\n    pass\n'
    + STUB.replace(NAME, "x")
    + RIGHT,
    "text at the margin in a docstring": "def (:\n" + update(first='"""Notes\nat the margin\n"""'),
    "remainder on its own line": "!ls\n" + update(first="x = (5\n    %alpha)"),
    "shell lines": "!pip install gym\nfiles = !ls\n%load_ext autoreload\n" + RIGHT,
    "prints a lot": update(first="print(V, step)"),
    "warns": update(first="np.float64(1) / 0; import warnings; warnings.warn('x')"),
    "byte-order mark and CRLF": b"\xef\xbb\xbf" + RIGHT.replace("\n", "\r\n").encode(),
    "old Mac line ends": RIGHT.replace("\n", "\r").encode(),
    "Windows code page in a comment": ("# café\n" + RIGHT).encode("cp1252"),
    "Colab export": '"""td.ipynb\n\n"""\nimport google.colab\n!pip install x\n\n'
    + COLAB_COMMENT
    + "# %%time\n"
    + "".join(f"# {line}\n" for line in RIGHT.splitlines())
    + '\n"""Text"""\n',
    "Jupyter export": "# In[1]:\nget_ipython().system('ls')\nA raw cell, pasted in\nawait x\n"
    + f"get_ipython().run_cell_magic('time', '', {RIGHT!r})\n",
    "Jupyter export as text": f"import numpy\n\n\n%%time\n{RIGHT}\n\n%matplotlib inline\n",
}
NOTEBOOKS = {
    "copied": [RIGHT, RIGHT],
    "reordered": [BY_TABLE, "KEEP = ONE, 0", "ONE = 1"],
    "split inside a function": RIGHT.replace("    future", "|    future").split("|"),
    "cell magic": ["%%time\n" + RIGHT],
    "comment above a cell magic": ["# Slow\n%%capture out\n" + RIGHT],
    "written to a file": ["%%writefile rlkit/td.py\n" + RIGHT],
    "cell that is not Python": [RIGHT, "%%script false\n" + WRONG],
    "magics inside": [
        "%pip install x\n" + update(first="!echo hi").replace("    future", "    %time future")
    ],
    "help line": ["np.max?\n" + RIGHT],
    "indented cell": ["".join(f"  {line}\n" for line in RIGHT.splitlines())],
    "CRLF": [RIGHT.replace("\n", "\r\n")],
}
FOLDERS = {
    "renamed": {"my homework (1).py": RIGHT},
    "renamed copy beside the original": {"rlkit/td.py": STUB, "td copy.py": RIGHT},
    "notebook beside the stubs": {"rlkit/td.py": STUB, "td.ipynb": [RIGHT]},
    "script beside the untouched notebook": {"rlkit/td.py": RIGHT, "td.ipynb": [STUB]},
    "notebook under another ending": {"td.ipynb.txt": [RIGHT]},
    "own module": {"td.py": "from helpers import worth\n" + BY_HELPER, "helpers.py": HELPER + HANG},
    "own module through %run": {"td.ipynb": ["%run -i ./mine.py", BY_HELPER], "mine.py": HELPER},
    "own module by attribute": {
        "td.py": "import tools.mine\n" + update("tools.mine.worth(V, step)"),
        "tools/mine.py": HELPER,
    },
    "own module in the toolkit": {
        "rlkit/td.py": "from .mine import worth\n" + BY_HELPER,
        "rlkit/mine.py": HELPER,
    },
    "helper in an earlier assignment": {
        "td.py": "from rlkit.explore import worth\n" + BY_HELPER,
        "rlkit/explore.py": HELPER,
    },
    "earlier stub in its notebook": {
        "td.py": "from rlkit import explore\n" + update("explore.epsilon_greedy_probs(V, step)"),
        "explore.ipynb": [HELPER.replace("worth", "epsilon_greedy_probs")],
    },
    "own stub in another file": {
        "td.py": update("sarsa_update(V, step)") + STUB.replace(NAME, "sarsa_update"),
        "td.ipynb": [HELPER.replace("worth", "sarsa_update")],
    },
    "file named like a library": {
        "td.py": "import random\n" + update(first="random.random()"),
        "random.py": HANG,
    },
}
MESSY = (
    SCRIPTS
    | {f"notebook, {name}": {"td.ipynb": list(cells)} for name, cells in NOTEBOOKS.items()}
    | FOLDERS
)


@pytest.mark.parametrize("files", MESSY.values(), ids=MESSY)
def test_messy_work_gets_full_marks(judge, files):
    result = judge(files, [NAME])[NAME]
    assert (result.status, result.score) == ("passed", 3), result.feedback


@pytest.mark.parametrize("minor", [0, 5])
def test_ids_metadata_and_saved_output_do_not_matter(judge, minor):
    output = {"output_type": "stream", "name": "stdout", "text": ["x" * 100 + "\n"] * 300_000}
    cells = [
        {"cell_type": "markdown", "id": "same", "source": WRONG},
        {"cell_type": "code", "id": "same", "source": RIGHT.splitlines(True), "outputs": [output]},
        {"cell_type": "raw", "metadata": {"id": "colab", "tags": 7}, "source": WRONG},
    ]
    metadata = {"kernelspec": {"name": "nobody-has-this"}, "widgets": {}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": minor}
    assert judge({"td.ipynb": json.dumps(notebook).encode()}, [NAME])[NAME].status == "passed"


@pytest.mark.parametrize("last", [WRONG, RIGHT.replace("gamma):", "gamma)")])
def test_the_last_filled_in_definition_counts_even_if_wrong(judge, last):
    assert judge(RIGHT + last, [NAME])[NAME].score < 3


@pytest.mark.parametrize(
    ("source", "cause", "line"),
    [
        ("import scipy\n" + update(first="scipy.pi"), "scipy is not among the modules", 1),
        (update(first="from matplotlib import pyplot"), "matplotlib is not among the modules", 2),
        (HELPER.replace("else", "") + BY_HELPER, "SyntaxError", 2),
        ("KEEP = 1 / 0\n" + BY_TABLE, "ZeroDivisionError", 1),
        (update(first="break"), "SyntaxError: 'break' outside loop", 2),
        (update(first="raise NotImplementedError"), "Remove that line", 2),
        (
            "from rlkit.explore import epsilon_greedy_probs as p\n" + update("p(V, 1)"),
            "calls epsilon_greedy_probs, which none",
            4,
        ),
    ],
)
def test_an_error_names_its_cause_and_line(judge, source, cause, line):
    result = judge(source, [NAME])[NAME]
    assert result.status == "error"
    assert cause in result.feedback
    assert f"td.py:{line} " in result.feedback


def test_the_error_for_an_import_lists_those_that_are_allowed(judge):
    feedback = judge(update(first="import scipy"), [NAME])[NAME].feedback
    listed = set(re.findall(r"\w+", feedback.partition("and these:")[2]))
    assert {"numpy", "math", "weakref", "rlkit"} <= listed
    assert "scipy" not in listed


def test_the_error_for_an_import_does_not_offer_the_whole_toolkit(judge):
    feedback = judge(update(first="import rlkit.plots"), [NAME])[NAME].feedback
    offer = " ".join(feedback.partition("and these:")[2].split())
    assert "rlkit.core. The other given modules of rlkit are only for experiments." in offer


def test_every_line_that_a_syntax_error_cites_is_quoted(judge):
    feedback = judge({"td.ipynb": [update(first="if alpha:")]}, [NAME])[NAME].feedback
    assert "on line 2" in feedback
    assert "td.ipynb, cell 1:2    if alpha:\n  td.ipynb, cell 1:3    future =" in feedback


def test_the_cells_of_a_running_notebook_go_by_their_labels(judge):
    def with_labels(key, sources, *rest):
        return self_check(key, [replace(sources[0], labels=["cell [9]", "cell [4]"])], *rest)

    result = judge({"td.ipynb": ["", update(first="1 / 0")]}, [NAME], how=with_labels)[NAME]
    assert (result.place, result.location) == (Place("td.ipynb", 1, 2), "cell [4], line 1")
    assert "cell [4], line 2    1 / 0" in result.feedback


PIECES = [
    RIGHT,
    STUB,
    HELPER,
    *"()[]{}'\"\\\t\n\f\r:@#%!",
    '"""',
    "%%time\n",
    "    ",
    "def ",
    "else",
    "é",
    "\0",
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.one_of(st.binary(), st.lists(st.sampled_from(PIECES)).map(lambda p: "".join(p).encode())))
def test_any_bytes_give_a_survey_or_a_clear_error(shipped_key, data):
    try:
        source = read_source("td.py", data)
    except UserError as error:
        assert str(error).startswith("td.py is ")
    else:
        survey = StudentCode(StubModules(shipped_key("td").config), [source]).survey([NAME])
        files = [each.place.file for each in survey.answers[NAME]]
        assert files == [] or (NAME.encode() in data and files == ["td.py"])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from([p for p in PIECES[3:] if p not in ('"""', "\0", "\\")])))
def test_no_broken_function_costs_the_next_one(judge, pieces):
    junk = "".join(pieces).replace('""', "").replace("''", "")
    source = f"def sarsa_update(Q):\n    x = {junk}\n\n\n{RIGHT}"
    assert judge(source.encode(), [NAME])[NAME].status == "passed"


BINDINGS = [
    *("x = 1", "x += f(1)", "x: int = 1", "a = x = f(b, c=1)", "(a, x) = f(1)", "[a, *x] = f(b)"),
    *("a[f(1)], x = 1, 2", "f(a).b = x = 1", "(a,\n x) = 1, 2", "f(a); x = g(b)", "f(x := 1)"),
    *("if f(a): x = 1", "for(a, x) in f(b): pass", "with f(a) as x: pass", "def x (a): pass"),
    *("class x(a): pass", "import a, x", "from a import b as x", "a = 'f('; x = ')'"),
    *("(x,\n a) = 1, 2", "for [x,\n a] in b: pass", "from a import  (a,\n x)"),
    *('a = "f("; x = ")"', "# f(\nx = 1\n# )", "try: x = f(1)\nexcept a: pass"),
]
USES = ["f(x, size=1)", 'f(g(x), title="A x")', "xs = x", "a[x] = f(x)", "[x for x in a]"]


@pytest.mark.parametrize("name", "xλ")
def test_every_way_to_bind_a_name_is_found_and_no_use_is(name):
    cells = [re.sub(r"\bx\b", name, text) for text in BINDINGS + USES]
    found = Script(SourceFile("a", cells, notebook=True), lambda _: False).binders(name)
    assert [each.cell for each in found] == list(range(len(BINDINGS)))


def test_a_cell_whose_broken_header_hides_the_name_is_reported(shipped_key):
    source = SourceFile("td.ipynb", [RIGHT.replace("(V,", "V,")], notebook=True)
    survey = StudentCode(StubModules(shipped_key("td").config), [source]).survey([NAME])
    assert [place for place, _ in survey.unreadable] == [Place("td.ipynb", line=1, cell=1)]
