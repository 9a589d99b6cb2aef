"""Checks and points for rlkit/control.py.

A greedy run has only one course, and tests the mechanics. A short run with random choices is
repeated, to test what the agent learns from while it explores, and how it explores.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.random import RandomState

from assignments import inputs
from assignments.inputs import Calls
from assignments.tapes import tape
from autograder.authoring import RNG, Assignment, Cases, Exercise, Goal, Runs
from rlkit import Table
from rlkit.agents.whole import play_tape
from rlkit.envs.mazes import random_maze
from rlkit.envs.tape import Tape
from rlkit.envs.unknown import UnknownWorld, takes_a_shortest_route

Situation = tuple[Tape, Table, float]  # The last is epsilon.
Situations = Callable[[RandomState], Iterator[Situation]]


def route(rs: RandomState, length: int) -> list[int]:
    """States from 0 to 3, of which no two in a row are the same."""
    return (np.cumsum(rs.randint(1, 4, length + 1)) % 4).tolist()  # type: ignore[no-any-return]


def without_self_loops(rs: RandomState) -> Iterator[Situation]:
    """Here it makes no difference whether an action is chosen before or after the update."""
    Q = inputs.whole(rs, (3, 2))
    steps = [(*pair, inputs.whole_reward(rs)) for pair in pairwise([0, 1, 2, 0])]
    episode = tuple((here, reward, there, there == 0) for here, there, reward in steps)
    yield Tape(3, 2, (episode, episode[1:])), Q, 0.0
    for Q in (inputs.values(rs, (4, 3)), inputs.far_below(rs, (4, 3))):
        yield tape(rs, Q.shape, route(rs, 9), route(rs, 1), route(rs, 2), route(rs, 7)), Q, 0.0


def greedy(rs: RandomState) -> Iterator[Situation]:
    yield from without_self_loops(rs)
    # The low rewards make the best action fall below the other while the agent stays in its state.
    Q = np.sort(inputs.values(rs, (2, 2)))
    episode = tuple((0, reward, 0, reward == 3) for reward in (-60.0, -90.0, -150.0, 1.0, 3.0))
    yield Tape(2, 2, (episode,)), Q, 0.0


def exploring(rs: RandomState) -> Iterator[Situation]:
    Q = inputs.values(rs, (4, 2))
    yield tape(rs, Q.shape, [0, 1, 2, 3]), Q, 1.0


def ties(rs: RandomState) -> Iterator[Situation]:
    """The same tie twice, which must be broken afresh, and then a tie of many actions."""
    Q = np.array([[-2.0, 0.0, 0.0], [-4.0, 3.0, 3.0], [0.0, 0.0, 0.0]])
    yield tape(rs, Q.shape, [0, 1, 2]), Q, 0.0
    yield tape(rs, (2, 10), [0, 1]), np.zeros((2, 10)), 0.0


def repeated_choices(rs: RandomState) -> Iterator[Situation]:
    """Staying in one state repeats one choice, so that a small error in a probability shows.

    The best action is so far ahead that it stays the best.
    """
    Q = np.array([[-70.0, -90, -80, -60, 40], np.zeros(5)])
    yield tape(rs, Q.shape, [0, 0, 1]), Q, 0.4


def runs(name: str, situations: Situations, count: int, sizes: Sequence[int] = ()) -> Runs:
    """`sizes` are the values of n, or of planning_steps, to try each situation with."""

    def calls(rs: RandomState) -> Calls:
        for size in [[each] for each in sizes] or [[]]:
            for number, (env, Q, epsilon) in enumerate(situations(rs)):
                rates = inputs.alpha(rs), inputs.gamma(rs)
                if number == 0 and epsilon == 0:
                    rates = inputs.ROUND_ALPHA, inputs.ROUND_GAMMA
                yield env, Q, *size, *rates, epsilon, RNG

    return Runs(name, calls, logs="env.step", runs=count)


def long_run(*size: int, randomness: float = 0.0) -> Cases:
    """One long episode and many short ones. No state comes often, so Q keeps every update's mark.

    `randomness` is epsilon or the temperature. One action is so far ahead that it is always taken.
    """

    def calls(rs: RandomState) -> Calls:
        behind = [rs.permutation([0, 40, 45]) for _ in range(270)]
        Q = rs.randint(1000, 1600, (len(behind), 1)) / 100 - behind
        short = [[state, 0] for state in range(2, 220)]
        routes = rs.permutation(len(Q)).tolist(), *short, [0, 1, 0, 0, 1, 2]
        env = tape(rs, Q.shape, *routes, rewards=[0.0, 0.0, -1.0, 1.0, -2.5, 3.75])
        yield env, Q, *size, inputs.alpha(rs), inputs.gamma(rs), randomness, RNG

    return Cases("a long run", calls)


def many_episodes(*size: int) -> Runs:
    """One agent plays every run, so an epsilon that shrinks over time shows.

    Its alpha is too small to change Q, which gives every episode the same probabilities.
    """

    def calls(rs: RandomState) -> Calls:
        Q = np.array([[40.0, -90, -80, -70, -60, -50], np.zeros(6)])
        yield tape(rs, Q.shape, [0, 0, 1]), Q, *size, 1e-20, inputs.gamma(rs), 1.0, RNG

    return Runs("exploring over many episodes", calls, logs="env.step", runs=480, one_instance=True)


def planning(rs: RandomState) -> Calls:
    """No state comes twice in an episode, so the moment of choosing an action has no effect."""
    for planning_steps, routes in [
        (3, [[0, 2]] * 4 + [[1, 2]]),  # One pair is seen often, with different rewards.
        (2, [[0, 1, 2]]),
        (1, [[0, 3], [1, 2, 3]]),
        (1, [[0, 2], [0, 1, 2]]),  # A pair ends one episode, and not the next.
    ]:
        # Action 1 is so far behind that no update makes it the greedy one.
        Q = inputs.values(rs, (4, 2)) - [0, 30]
        yield tape(rs, Q.shape, *routes), Q, planning_steps, 0.3, 0.8, 0.0, RNG
    # A very low reward makes the agent try a second action in the same state.
    episodes = tuple(((state, reward, 2, True),) for state, reward in [(0, -50), (0, 5), (1, 7)])
    yield Tape(3, 2, episodes), inputs.values(rs, (3, 2)), 1, 0.3, 0.8, 0.0, RNG


def two_episodes(rs: RandomState) -> Calls:
    Q = inputs.values(rs, (3, 2))
    yield tape(rs, Q.shape, [0, 0, 2], [1, 2]), Q, 0.3, 0.8, 4.0, RNG


def softmax(rs: RandomState) -> Calls:
    """With many equal actions behind the best, a wrong temperature moves its probability far."""
    Q = np.zeros((3, 10))
    Q[0, 0], Q[1, 0] = 15, 200
    yield tape(rs, Q.shape, [1, 2], [0, 2]), Q, 0.1, 0.8, 6.0, RNG


def mazes(rs: RandomState) -> Calls:
    for _ in range(6):
        yield UnknownWorld(random_maze(rs), budget=230), RNG


def agent(name: str, points: float, *checks: Runs | Cases, starter: bool = False) -> Exercise:
    return Exercise(
        name, points, checks, updates=["Q"], driver=play_tape, starter=starter, seconds=5
    )


ONE_STEP: list[Runs | Cases] = [
    runs("greedy runs", greedy, 2),
    runs("learning while exploring", exploring, 40),
    runs("ties", ties, 120),
    runs("how often it explores", repeated_choices, 480),
    long_run(),
    many_episodes(),
]
ASSIGNMENT = Assignment(
    "Whole agents",
    [
        agent("SarsaAgent", 3, *ONE_STEP),
        agent("QLearningAgent", 3, *ONE_STEP),
        agent(
            "NStepSarsaAgent",
            3,
            runs("greedy runs", greedy, 2, [2, 1, 4]),
            runs("learning while exploring", exploring, 40, [2]),
            runs("ties", ties, 120, [2]),
            runs("how often it explores", repeated_choices, 480, [2]),
            long_run(12),
            many_episodes(2),
        ),
        agent(
            "DynaQAgent",
            4,
            runs("greedy runs without planning", without_self_loops, 2, [0]),
            runs("learning while exploring", exploring, 40, [0]),
            runs("ties", ties, 120, [0]),
            runs("how often it explores", repeated_choices, 480, [0]),
            Runs("planning", planning, logs="env.step", runs=120),
            long_run(0),
            many_episodes(0),
        ),
        agent(
            "MonteCarloAgent",
            3,
            Runs("two episodes", two_episodes, logs="env.step", runs=20),
            Runs("choice of actions", softmax, logs="env.step", runs=200),
            long_run(randomness=0.5),
            starter=True,
        ),
        Exercise(
            "learn_maze",
            4,
            [Goal("unseen mazes", mazes, hides="env", reached=takes_a_shortest_route, needed=4)],
            seconds=5,
        ),
    ],
)
