"""Faults of an agent that show only after it has played for a while."""

from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

REFERENCE = (Path(__file__).parents[2] / "solutions/control.py").read_text()
AGENTS = ["SarsaAgent", "QLearningAgent", "NStepSarsaAgent", "DynaQAgent"]
END = "    def end(self, reward: float) -> None:\n"
STEP = "    def step(self, reward: float, state: int) -> int:\n"
COUNT = "self.k = getattr(self, 'k', 1) + 1"


def with_line(method, line):
    return REFERENCE.replace(method, f"{method}        {line}\n")


@pytest.mark.parametrize(
    ("method", "line"),
    [
        (END, "self.epsilon *= 0.5"),
        (END, "self.epsilon *= 0.999"),
        (STEP, "self.epsilon *= 0.999"),
        (END, "self.epsilon = min(self.epsilon, max(0.1, 0.98 * self.epsilon))"),
        (END, "self.epsilon = max(0, self.epsilon - 0.002)"),
        (END, f"{COUNT}; self.epsilon *= 1 - 1 / self.k"),
    ],
)
def test_a_shrinking_epsilon_costs_points(judge, method, line):
    for result in judge(with_line(method, line), AGENTS, "control").values():
        assert [each.name for each in result.checks if not each.passed] == [
            "exploring over many episodes"
        ]
        assert "over many episodes" in result.diagnosis


def test_an_agent_may_keep_records_between_episodes(judge):
    line = "self.tables = [*getattr(self, 'tables', []), self.Q.copy()]; assert self.alpha > 0"
    results = judge(with_line(END, line), AGENTS, "control")
    assert [each.status for each in results.values()] == ["passed"] * 4


def test_an_agent_that_piles_up_steps_is_told_so_and_not_timed_out(judge):
    piling = REFERENCE.replace("self.pairs, self.rewards = [], []", "pass")
    [result] = judge(piling, ["NStepSarsaAgent"], "control").values()
    assert (result.status, result.checks[-1].ran) == ("failed", False)
    assert result.feedback.startswith("Greedy runs")  # The long run fails too, but is hard to read.
    assert result.diagnosis == "Carries steps over from one episode into the next."


@pytest.mark.parametrize(
    ("method", "line"),
    [
        (END, f"{COUNT}; self.alpha /= 1 + (self.k == 200)"),
        (STEP, f"{COUNT}; reward = reward if self.k < 250 else -1"),
        (STEP, "state %= 256"),
        (END, "if not reward: return"),
    ],
)
def test_a_fault_that_needs_a_long_run_costs_points(judge, method, line):
    results = judge(with_line(method, line), [*AGENTS, "MonteCarloAgent"], "control")
    for result in results.values():
        assert "a long run" in [each.name for each in result.checks if not each.passed]
