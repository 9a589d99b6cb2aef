"""Running a made-up submission in the Python that workers are copied from, so that they start warm.

Python compiles patterns, fills caches and specializes its bytecode as it runs. Doing that here, and
not in each worker, saves about 7% of the time for a right submission, and more after an error.
"""

import io
import pickle
from math import inf

import numpy as np

from autograder.runtime.model.protocol import Calls, Request, Run, Submit, WorkerConfig, framed
from autograder.runtime.model.source import SourceFile
from autograder.runtime.worker.serve import Server

_SAMPLE = '''
import numpy as np
from math import inf

LIMIT = 3

def pick(items, rng):
    """One item, as `rng = np.random.default_rng(0)` draws it."""
    return items[int(rng.integers(len(items)))] if rng.random() < 0.5 else int(rng.choice(items))

def sample(table: np.ndarray, items: list[int], scale: float = 0.5) -> float:
    """The syntax and the calls that most answers are made of."""
    first, *rest = items
    seen, total = {first: "a"}, 0.0 if not rest else -inf
    for index, item in enumerate(reversed(items)):
        if item in seen and item != LIMIT or index > 2:
            continue
        seen.setdefault(item, {}).get(index)
        table[item, 0] += scale * (table[item].max() - table[item] @ table[0]) / len(items) ** 2
    while total < 0 <= first:
        total = sum(each for each in table[0, :2].tolist()) ** 2
    items.append(pick(items, np.random.default_rng(first)))
    best = np.flatnonzero(table[0] == max(table[0]))
    return np.array([np.argmax(table[each]) for each in best]).sum() + np.zeros(1).mean()

def question():
    return "a and b"

def misspelled(table, items):
    return tabel

def mistyped(table, items):
    return items + 1
'''


def warm_up(server: Server, config: WorkerConfig) -> None:
    """Have the server answer the requests about the sample three times."""
    files = [SourceFile("sample.py", [config.stubs[config.assignment] + _SAMPLE])]
    inputs = pickle.dumps([(np.eye(3), [0, 1, 2])] * 2, 5)
    checks = [
        Calls("cases", inputs, {"table": 0}, may_zero=[[0], [1]]),
        Calls("replay", inputs, {"table": 0}, [1, 2]),
        Calls("draws", inputs, {"table": 0}, draws=[2, 2]),
    ]
    names = ["sample", "misspelled", "mistyped"]
    chosen = dict.fromkeys([*names, "question"], "sample.py")
    requests: list[Request] = [
        Submit(files, list(chosen), inf),
        *(Run(name, None, chosen, "value", checks, inf) for name in names),
        Run("sample", None, chosen, "nothing", checks, inf),
        Run("question", None, chosen, "letters", [Calls("cases", pickle.dumps([()]))], inf),
        Run("given", "operator:add", chosen, "value", checks, inf),
    ]
    server.serve(io.BytesIO(b"".join(map(framed, requests)) * 3), io.BytesIO())
