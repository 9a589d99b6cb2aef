"""The chances that a sample misjudges an answer, and stopping a sample early."""

import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from autograder.runtime.checks.trees import grow
from autograder.runtime.judge.session import Session
from autograder.runtime.model.source import SourceFile
from autograder.runtime.values.compare import tally_of
from autograder.runtime.values.encoding import decode
from autograder.runtime.values.frequencies import alike_in_all, fits, looks
from autograder.sandboxes.choice import launcher_for_own_code

ROOT = Path(__file__).parents[2]
NAME = "epsilon_greedy_action"
SAMPLER = f"""
def {NAME}(values, epsilon, rng):
    best = [action for action, value in enumerate(values) if value == max(values)]
    return rng.choice(len(values) if rng.random() < epsilon else best)
"""


@cache
def log_ways(draws):
    factorials = np.array([math.lgamma(count + 1) for count in range(draws + 1)])
    return factorials[-1] - factorials - factorials[::-1]


def binomial(draws, chance):
    counts = np.arange(draws + 1)
    return np.exp(log_ways(draws) + counts * np.log(chance) + counts[::-1] * np.log1p(-chance))


@cache
def fitting(size, draws, stated):
    return np.array([fits(count, size, stated, part=size / draws) for count in range(size + 1)])


def exactly(sizes, stated, actual):
    """The chances of passing and of failing, and the mean number of draws."""
    going_on, made, passing, cost = np.ones(1), 0, 0, 0
    for size in sizes:
        cost += going_on.sum() * (size - made)
        going_on, made = np.convolve(going_on, binomial(size - made, actual)), size
        passing += going_on[fitting(size, sizes[-1], stated)].sum()
        going_on[fitting(size, sizes[-1], stated)] = 0
    return passing, going_on.sum(), cost


@pytest.mark.parametrize("stops_early", [False, True])
@pytest.mark.parametrize("p", [0.001, 0.05, 0.25, 0.5, 0.8])
def test_no_right_sampler_is_rejected_and_a_gap_of_a_tenth_is_caught(p, stops_early):
    sizes = looks(3301) if stops_early else [3301]
    assert exactly(sizes, p, p)[1] < 3.1e-13
    assert exactly(sizes, p, p + 0.1)[0] < 1e-3


@pytest.mark.parametrize("draws", [100, 300, 1100])
@pytest.mark.parametrize("p", [0.002, 0.02, 0.08, 0.25, 0.5, 0.9])
def test_early_looks_save_most_draws_and_let_little_more_through(draws, p):
    assert exactly(looks(draws), p, p)[2] < 0.45 * draws
    for actual in np.linspace(0.001, 0.999, 200):
        early, complete = (exactly(sizes, p, actual)[0] for sizes in (looks(draws), [draws]))
        assert early < 1.3 * complete + 5e-4


def test_a_sample_goes_on_until_it_holds_each_result_that_is_not_rare():
    assert not fits(0, 100, 0.02, part=1 / 3)
    assert fits(1, 100, 0.02, part=1 / 3)
    assert fits(0, 100, 0.002, part=1 / 3)


@pytest.mark.parametrize("results", [2, 8, 30, 200])
@pytest.mark.parametrize("draws", [20, 40, 480])
def test_two_samples_of_one_sampler_are_alike_in_all(results, draws):
    rng = np.random.default_rng(results + draws)
    for chances in rng.dirichlet(np.ones(results), 50):
        counts = rng.multinomial(draws, chances, 2).T
        assert alike_in_all(counts[counts.any(axis=1)].tolist())


def test_small_differences_between_two_samples_add_up():
    assert alike_in_all([(5, 0), (0, 5)])
    assert not alike_in_all([(5, 0), (0, 5)] * 8)


@pytest.fixture
def attempt(shipped_key):
    def run(assignment, name, source, checks):
        key = shipped_key(assignment)
        [exercise] = [each for each in key.exercises if each.name == name]
        files = [SourceFile("a.py", [source])]
        with launcher_for_own_code(key.config) as launch, Session(key, files, launch) as session:
            session.chosen[name] = "a.py"
            return session.attempt(exercise, getattr(exercise, checks))

    return run


def shares_drawn(attempt, size_of):
    return [
        (size_of(decode(observation)) / draws, correct)
        for check, seen, row in zip(attempt.checks, attempt.seen, attempt.correct)
        for observation, draws, correct in zip(seen.observations, check.calls.draws, row)
        if len(looks(draws)) > 1
    ]


def draws_in(observation):
    return sum(count for _, count in tally_of(observation["return"]))


def test_only_hidden_samples_stop_early(attempt):
    hidden, public = (attempt("explore", NAME, SAMPLER, each) for each in ("hidden", "public"))
    assert all(hidden.passed)
    assert min(shares_drawn(hidden, draws_in))[0] <= 1 / 2
    assert set(shares_drawn(public, draws_in)) == {(1, True)}


def test_only_a_complete_sample_fails(attempt):
    wrong = attempt("explore", NAME, SAMPLER.replace("< epsilon", "< epsilon / 2"), "hidden")
    assert {share for share, correct in shares_drawn(wrong, draws_in) if not correct} == {1}


def test_asking_too_often_stops_the_worker(attempt):
    asking = f"""
import sys

def {NAME}(values, epsilon, rng):
    frame = sys._getframe()
    while "caller" not in frame.f_locals:
        frame = frame.f_back
    for _ in range(3):
        frame.f_locals["caller"].ask(0, b"")
"""
    assert "own channel" in attempt("explore", NAME, asking, "hidden").stop.cause


@pytest.mark.slow
def test_the_runs_of_a_right_agent_stop_early(attempt):
    right = attempt("control", "SarsaAgent", (ROOT / "solutions/control.py").read_text(), "hidden")
    assert all(right.passed)
    assert min(shares_drawn(right, lambda rows: grow(rows).weight))[0] <= 1 / 2
