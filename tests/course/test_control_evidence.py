"""What the lesson on whole agents says of its experiments."""

import numpy as np
import pytest

from rlkit import control as stubs
from rlkit.agents.episodes import total_reward
from rlkit.agents.whole import run_episode
from rlkit.envs.grids import cliff, grid, maze
from rlkit.envs.mazes import random_maze
from rlkit.envs.unknown import UnknownWorld, takes_a_shortest_route
from solutions import control


def mean_over_runs(env, agent_class, settings, measure, episodes, runs=6, max_steps=10_000):
    curves = []
    for run in range(runs):
        rng = np.random.default_rng(run)
        agent = agent_class(np.zeros((env.n_states, env.n_actions)), *settings, rng)
        played = (run_episode(agent, env, rng, max_steps=max_steps) for _ in range(episodes))
        curves.append(list(map(measure, played)))
    return np.mean(curves, axis=0)


def test_sarsa_earns_more_on_the_cliff():
    sarsa, q_learning = (
        mean_over_runs(cliff(), agent, (0.5, 1.0, 0.1), total_reward, 250, runs=4)[100:].mean()
        for agent in (control.SarsaAgent, control.QLearningAgent)
    )
    assert sarsa == pytest.approx(-30, abs=8)
    assert q_learning == pytest.approx(-50, abs=12)


@pytest.mark.parametrize(
    ("agent", "sizes"), [(control.NStepSarsaAgent, (1, 8)), (control.DynaQAgent, (0, 20))]
)
def test_a_longer_reach_shortens_the_episodes_sooner(agent, sizes):
    few, many = (mean_over_runs(maze(), agent, (n, 0.2, 0.95, 0.1), len, 10, 3) for n in sizes)
    assert many[5:].mean() < few[5:].mean() / 2


def test_the_starter_gets_worse_and_the_repaired_agent_better():
    room = grid("Room", ["S..", "...", "..G"], step_reward=-1, goal_reward=-1)
    repaired = mean_over_runs(room, control.MonteCarloAgent, (0.1, 1.0, 2.0), len, 40)
    broken = mean_over_runs(room, stubs.MonteCarloAgent, (0.1, 1.0, 2.0), len, 9, max_steps=300)
    assert repaired[-10:].mean() < 10
    assert broken[-3:].mean() > 3 * broken[:2].mean()


def test_the_best_method_needs_half_the_budget():
    rng = np.random.default_rng(0)
    worlds = [UnknownWorld(random_maze(rng), 115) for _ in range(20)]
    assert all(takes_a_shortest_route(w, control.learn_maze(w, rng)) is True for w in worlds)


def test_an_unknown_world_allows_no_jump_and_no_extra_step():
    rng = np.random.default_rng(0)
    world = UnknownWorld(maze(), 1)
    state = world.reset(rng)
    with pytest.raises(ValueError, match="but the agent is in"):
        world.step(state + 1, 0, rng)
    state = world.step(state, 0, rng).next_state
    assert world.truncated
    with pytest.raises(RuntimeError, match="budget"):
        world.step(state, 0, rng)


def test_a_route_is_measured_from_the_start_that_it_is_followed_from():
    world = UnknownWorld(maze(["S.SG"]), 0)
    right = next(a for a in range(4) if maze(["S.SG"]).outcomes(0, a)[0].step.next_state == 1)
    Q = np.eye(4)[[right] * 4]
    assert takes_a_shortest_route(world, Q) is True
    assert "never gets to the end" in takes_a_shortest_route(UnknownWorld(maze(["S.#G"]), 0), Q)
