"""Verdicts, failure messages and diagnoses, on code that the course has not seen."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from autograder.course.course import Course
from autograder.keys.arguments import argument_lines
from autograder.runtime.judge.session import Session
from autograder.runtime.judge.verdict import self_check
from autograder.runtime.model.source import SourceFile
from autograder.runtime.values.show import show
from autograder.runtime.worker.plain import PlainWorker
from tests.units import unit_params

ROOT = Path(__file__).parents[2]
Q = "q_learning_update"
TARGET = "step.reward + gamma * (not step.terminated) * Q[step.next_state].max()"


def q_learning(*lines):
    return f"def {Q}(Q, step, alpha, gamma):\n" + "".join(f"    {line}\n" for line in lines)


def toward(target):
    return f"Q[step[:2]] = (1 - alpha) * Q[step[:2]] + alpha * ({target})"


PAST_THE_END = q_learning(toward("step.reward + gamma * np.amax(Q[step.next_state, :])"))


@pytest.fixture
def impatient(shipped_key):
    key = shipped_key("td")
    return replace(key, exercises=[replace(each, seconds=0.25) for each in key.exercises])


@pytest.mark.parametrize("name", unit_params(Course(ROOT).names))
def test_the_reference_gets_everything_and_the_stubs_nothing(judge, name):
    full = judge((ROOT / f"solutions/{name}.py").read_bytes(), assignment=name).values()
    assert {(each.status, each.score == each.max_score) for each in full} == {("passed", True)}
    none = judge((ROOT / f"rlkit/{name}.py").read_bytes(), assignment=name).values()
    assert {each.score for each in none} == {0}
    assert all(
        each.status == ("blocked" if each.kind == "composite" else "unstarted") for each in none
    )


def test_a_failure_shows_a_small_case_and_a_replay_s_first_wrong_step(judge, shipped_key):
    result = judge(PAST_THE_END)[Q]
    assert (result.status, result.location) == ("failed", "td.py:1")
    assert 0 < result.score < result.max_score
    assert result.diagnosis == "Counts future value after the episode has ended."
    assert result.hint.endswith("?")
    steps = (
        next(each for each in shipped_key("td").exercises if each.name == Q).public[-1].details()
    )
    assert "terminated=True" in result.feedback
    assert len(result.feedback) < 300
    first = next(n for n, each in enumerate(steps, 1) if "terminated=True" in str(each.shown))
    skips_the_end = q_learning("if not step.terminated:", f"    {toward(TARGET)}")
    assert f"step {first} of {len(steps)}: the first step" in judge(skips_the_end)[Q].feedback


@pytest.mark.parametrize(
    ("lines", "status", "cause"),
    [
        (["while alpha:", "    x = 1", "    x = 2"], "timeout", "time limit"),
        (["while alpha:", "    try: x = 1", "    except: pass"], "timeout", "time limit"),
        (["sum(__import__('itertools').count())"], "timeout", "time limit"),
        (["Q[10**6]"], "error", "IndexError"),
        (["exit()"], "error", "SystemExit"),
        (["input()"], "error", "EOFError"),
        (["x = (1"], "error", "SyntaxError"),
        (["x = bytearray(1 << 30)"], "error", "more memory than the limit"),
        ([f"{Q}(Q, step, alpha, gamma)"], "error", "calls itself"),
        (["np.lib.stride_tricks.as_strided(Q, (9,), (1 << 44,)).sum()"], "error", "crashed Python"),
    ],
)
def test_trouble_costs_one_function_and_names_its_line(
    judge, impatient, reference, lines, status, cause
):
    results = judge(reference + q_learning(*lines), key=impatient)
    result = results.pop(Q)
    assert (result.status, result.score) == (status, 0)
    assert cause in result.feedback
    assert f"td.py:{reference.count(chr(10)) + 2}    {lines[0]}" in result.feedback
    assert {each.status for each in results.values()} == {"passed"}


def test_an_endless_loop_is_not_waited_for_twice(judge, impatient, monkeypatch):
    allowed, run = [], Session._run
    monkeypatch.setattr(Session, "_run", lambda *given: (allowed.append(given[3]), run(*given))[1])
    result = judge(q_learning("while True: pass"), [Q], key=impatient)[Q]
    assert f"time limit of {allowed[0]:g} s" in result.feedback
    assert allowed[1:] == [allowed[0] / 4]


def test_a_slow_loop_is_not_blamed_for_an_endless_one(judge):
    slow = "while time.process_time() < 0.8: pass"
    result = judge("import time\n" + q_learning(slow, "while True: pass"), [Q])[Q]
    assert result.feedback.endswith("while True: pass")


def test_what_one_function_does_to_its_builtins_costs_no_other(judge, reference):
    results = judge(reference + "def td0_update(*_):\n    __builtins__['max'] = min\n")
    assert [name for name, each in results.items() if each.status != "passed"] == ["td0_update"]


def test_a_plain_worker_gives_the_same_results(judge, impatient, reference):
    loop = "def td0_update(*_):\n    print('hi')\n    while True:\n        pass\n"
    source = reference + PAST_THE_END + loop + "def sarsa_update(*_):\n    import numpy.f2py\n"
    plain = self_check(
        impatient, [SourceFile("td.py", [source])], lambda: PlainWorker(impatient.config)
    )
    assert [each.result for each in plain] == list(
        judge(source, how=self_check, key=impatient).values()
    )
    assert (plain[0].result.status, plain[0].result.printed) == ("timeout", "hi\n")


def test_a_function_that_calls_a_wrong_one_names_the_root_cause(judge):
    sarsa = "def sarsa_update(Q, step, a, alpha, gamma):\n    "
    sarsa += toward("step.reward + gamma * Q[step.next_state, a]") + "\n"
    results = judge(
        sarsa + q_learning("sarsa_update(Q, step, Q[step.next_state].argmax(), alpha, gamma)")
    )
    assert (results[Q].status, results[Q].root_cause, results[Q].diagnosis) == (
        "failed",
        "sarsa_update",
        None,
    )
    assert results["sarsa_update"].diagnosis


def test_hidden_inputs_reach_only_the_staff_field(judge):
    source = "SEEN = []\n" + q_learning(
        "SEEN.append(step)", "print(SEEN)", "raise ValueError(SEEN[0])"
    )
    graded, public = judge(source)[Q], judge(source, how=self_check)[Q]
    assert replace(graded, staff_only="") == public
    hidden_step = graded.staff_only.splitlines()[0]
    assert hidden_step.startswith("ValueError: Step(")
    assert hidden_step not in graded.feedback


@pytest.mark.parametrize(
    ("answer", "graded", "checked"),
    [
        *[
            (right, "passed", "passed")
            for right in ("bd", "D, B", "b and d", ["d", "(b)"], {"b", "d"})
        ],
        ("ab", "failed", "passed"),
        ("maybe", "failed", "failed"),
        (2, "failed", "failed"),
    ],
)
def test_the_self_check_tests_only_the_form_of_a_concept_answer(judge, answer, graded, checked):
    name = "which_agents_are_off_policy"
    source = f"def {name}():\n    return {answer!r}\n"
    assert judge(source)[name].status == graded
    assert judge(source, how=self_check)[name].status == checked


@pytest.mark.parametrize("answer", ["85%", "Maybe", ["yes", "no"], 2])
def test_an_answer_that_is_no_choice_is_quoted_as_it_was_typed(judge, answer):
    name = "which_agents_are_off_policy"
    result = judge(f"def {name}():\n    return {answer!r}\n", [name], how=self_check)[name]
    assert result.feedback.startswith(f"You answered {answer!r}. Expected")


@pytest.mark.parametrize("body", ["return b", "return b, d", "print('bd')", "answer = 'bd'"])
def test_an_answer_without_quotes_or_return_is_told_how_to_answer(judge, body):
    name = "which_agents_are_off_policy"
    result = judge(f"def {name}():\n    {body}\n", [name], how=self_check)[name]
    assert 'Return your choice in quotes, as in `return "a"`.' in result.feedback


CHOICE = "int({}.choice(len(v), p=e / len(v) + (1 - e) * (v == v.max()) / (v == v.max()).sum()))"


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (f"float({CHOICE.format('rng')})", "not an integer"),
        ("int(rng.integers(len(v)) if rng.random() < e else v.argmax())", "of the draws"),
    ],
)
def test_a_wrong_sampler_fails_the_same_way_every_time(judge, result, cause):
    name = "epsilon_greedy_action"
    first, second = (
        judge(f"def {name}(v, e, rng):\n    return {result}", [name], "explore")[name] for _ in "12"
    )
    assert first == second
    assert first.status == "failed"
    assert cause in first.feedback


@pytest.mark.parametrize(
    ("choice", "status"),
    [("steps[rng.integers(len(steps))]", "passed"), ("rng.choice(steps)", "failed")],
)
def test_an_array_does_not_pass_for_a_record(judge, choice, status):
    name = "sample_experience"
    steps = "[step for tried in model.values() for step in tried.values()]"
    source = f"def {name}(model, rng):\n    steps = {steps}\n    return {choice}\n"
    assert judge(source, [name], "dyna")[name].status == status


@pytest.mark.parametrize("first", ["x = 1", '"""The docstring."""'])
@pytest.mark.parametrize(
    ("stray", "note"),
    [
        ("print(1)", "could not be parsed at td.py:4    Q[step"),
        ("<<<<<<< HEAD", "merge conflict"),
    ],
)
def test_a_function_cut_short_by_a_stray_line_is_not_misdiagnosed(judge, first, stray, note):
    result = judge(f"{q_learning(first)}{stray}\n    {toward(TARGET)}\n", [Q])[Q]
    assert (result.score, result.diagnosis) == (0, None)
    assert note in result.notes[0]


def test_a_broken_function_leaves_the_one_above_its_diagnosis(judge):
    assert "after the episode" in judge(PAST_THE_END + "def other(:\n", [Q])[Q].diagnosis


@pytest.mark.parametrize(
    "source", [f"\ndef {Q.title()}(Q): return 1", f"class Agent:\n    def {Q}(self): return 1"]
)
def test_a_misspelt_or_indented_function_is_pointed_out(judge, source):
    assert "Is this it?\n  td.py:2 " in judge(source.replace("Update", "update"), [Q])[Q].feedback


def test_an_old_attempt_below_the_answer_is_pointed_out(judge):
    [note] = judge({"td.ipynb": [q_learning(toward(TARGET)), PAST_THE_END]}, [Q])[Q].notes
    assert note.endswith("more than once. The last that is filled in counts: td.ipynb, cell 2:1.")


def test_a_field_of_a_dataclass_is_written_as_python_writes_it(judge):
    source = "def back_up(root, path, leaf_return, gamma):\n    root.visits[0] += 5\n"
    assert "root.visits[0] = " in judge(source, ["back_up"], "search")["back_up"].feedback


def test_a_tuple_of_one_keeps_its_comma():
    assert argument_lines({"path": (0,)}, []) == [("path", "(0,)")]
    assert show({(0,): [1], (1, 2): []}) == "{(0,): [1], (1, 2): []}"


def test_a_deeply_nested_dict_still_shows_its_keys():
    tree = {}
    for level in range(50):
        tree = {(level, 0): tree}
    assert show(tree).endswith("{(44, 0): {(43, 0): ...}}}}}}}")
