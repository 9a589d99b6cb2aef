"""Whole agents, which choose their actions and learn (Sutton and Barto, 6.4, 6.5, 7.2 and 8.2).

An agent has three methods, and plays many episodes:

    start(state)          An episode begins. Return the first action.
    step(reward, state)   The last action paid `reward` and led to `state`. Return the next action.
    end(reward)           The last action paid `reward` and terminated the episode.

It learns in place in the Q that it was given. Unless its docstring says otherwise, it acts
epsilon-greedily: with probability epsilon it takes any action, each equally likely, and otherwise
it takes one of the best actions, each equally likely. Its alpha and epsilon never change.

Only the actions and Q are checked, and every episode in the checks terminates. You may draw from
`rng` in any way and in any order, and add any attributes, methods and functions. If your folder has
rlkit/explore.py or the module of another assignment, you may import your own functions from it.
"""

import numpy as np

from rlkit import Rng, Table
from rlkit.envs.unknown import UnknownWorld


class SarsaAgent:
    """Sarsa (Sutton and Barto, 6.4).

    `step` chooses the next action A', makes this update, and then returns that same A':

        Q(S, A) <- Q(S, A) + alpha * (R + gamma * Q(S', A') - Q(S, A))

    In `end`, the target is R alone.

    >>> Q = np.array([[2.0, 0.0], [4.0, 8.0]])
    >>> agent = SarsaAgent(Q, 0.25, 0.5, 0.0, np.random.default_rng())
    >>> int(agent.start(0)), int(agent.step(2.0, 1))
    (0, 1)
    >>> agent.end(4.0)
    >>> Q.tolist()
    [[3.0, 0.0], [4.0, 7.0]]
    """

    def __init__(self, Q: Table, alpha: float, gamma: float, epsilon: float, rng: Rng) -> None:
        self.Q, self.alpha, self.gamma, self.epsilon, self.rng = Q, alpha, gamma, epsilon, rng

    def start(self, state: int) -> int:
        raise NotImplementedError

    def step(self, reward: float, state: int) -> int:
        raise NotImplementedError

    def end(self, reward: float) -> None:
        raise NotImplementedError


class QLearningAgent:
    """Q-learning (Sutton and Barto, 6.5).

    `step` makes this update. It may choose the next action before or after it.

        Q(S, A) <- Q(S, A) + alpha * (R + gamma * max_a Q(S', a) - Q(S, A))

    In `end`, the target is R alone.
    """

    def __init__(self, Q: Table, alpha: float, gamma: float, epsilon: float, rng: Rng) -> None:
        self.Q, self.alpha, self.gamma, self.epsilon, self.rng = Q, alpha, gamma, epsilon, rng

    def start(self, state: int) -> int:
        raise NotImplementedError

    def step(self, reward: float, state: int) -> int:
        raise NotImplementedError

    def end(self, reward: float) -> None:
        raise NotImplementedError


class NStepSarsaAgent:
    """n-step Sarsa (Sutton and Barto, 7.2). With n = 1, it is Sarsa.

    `step` chooses the next action. Then, if n rewards have followed some pair (S_t, A_t), it moves
    Q(S_t, A_t) a fraction alpha of the way toward

        R_t+1 + gamma * R_t+2 + ... + gamma^(n-1) * R_t+n + gamma^n * Q(S_t+n, A_t+n)

    `end` updates every pair that is still waiting, each toward the discounted rewards that followed
    it. It may go from the oldest pair to the newest, or from the newest to the oldest.

    With n = 2, the first step changes nothing, and the end updates both pairs:

    >>> Q = np.array([[2.0, 0.0], [4.0, 8.0]])
    >>> agent = NStepSarsaAgent(Q, 2, 0.25, 0.5, 0.0, np.random.default_rng())
    >>> int(agent.start(0)), int(agent.step(4.0, 1)), Q.tolist()
    (0, 1, [[2.0, 0.0], [4.0, 8.0]])
    >>> agent.end(4.0)
    >>> Q.tolist()
    [[3.0, 0.0], [4.0, 7.0]]
    """

    def __init__(
        self, Q: Table, n: int, alpha: float, gamma: float, epsilon: float, rng: Rng
    ) -> None:
        self.Q, self.alpha, self.gamma, self.epsilon, self.rng = Q, alpha, gamma, epsilon, rng
        self.n = n

    def start(self, state: int) -> int:
        raise NotImplementedError

    def step(self, reward: float, state: int) -> int:
        raise NotImplementedError

    def end(self, reward: float) -> None:
        raise NotImplementedError


class DynaQAgent:
    """Dyna-Q (Sutton and Barto, 8.2). Both `step` and `end` do these three things:

    1. Make the Q-learning update for the real step.
    2. Store that step in the model, in place of any earlier outcome of the same state and action.
    3. `planning_steps` times over, draw a stored step, and make the Q-learning update for it.

    A draw may be uniform over the stored pairs, or over the stored states and then over the actions
    tried there. `step` may choose the next action before or after any of the three.
    """

    def __init__(
        self, Q: Table, planning_steps: int, alpha: float, gamma: float, epsilon: float, rng: Rng
    ) -> None:
        self.Q, self.alpha, self.gamma, self.epsilon, self.rng = Q, alpha, gamma, epsilon, rng
        self.planning_steps = planning_steps

    def start(self, state: int) -> int:
        raise NotImplementedError

    def step(self, reward: float, state: int) -> int:
        raise NotImplementedError

    def end(self, reward: float) -> None:
        raise NotImplementedError


class MonteCarloAgent:
    """Monte Carlo control with softmax exploration. This code has a bug: find it and repair it.

    It takes each action with a probability in proportion to exp(Q(S, A) / temperature). When an
    episode ends, it goes through that episode's steps from the last to the first, and moves each
    Q(S, A) a fraction alpha of the way toward the return that followed it.
    """

    def __init__(self, Q: Table, alpha: float, gamma: float, temperature: float, rng: Rng) -> None:
        self.Q, self.alpha, self.gamma, self.rng = Q, alpha, gamma, rng
        self.temperature = temperature
        self.pairs: list[tuple[int, int]] = []
        self.rewards: list[float] = []

    def act(self, state: int) -> int:
        # Subtracting the maximum changes no probability, and keeps exp from overflowing.
        weights = np.exp((self.Q[state] - self.Q[state].max()) / self.temperature)
        action = int(self.rng.choice(len(weights), p=weights / weights.sum()))
        self.pairs.append((state, action))
        return action

    def start(self, state: int) -> int:
        return self.act(state)

    def step(self, reward: float, state: int) -> int:
        self.rewards.append(reward)
        return self.act(state)

    def end(self, reward: float) -> None:
        self.rewards.append(reward)
        G = 0.0
        for time in reversed(range(len(self.rewards))):
            G = self.rewards[time] + self.gamma * G
            self.Q[self.pairs[time]] += self.alpha * (G - self.Q[self.pairs[time]])


def learn_maze(env: UnknownWorld, rng: Rng) -> Table:
    """Learn a maze that you have never seen, by any method, and return a table Q.

    The maze has 25 states and 4 actions. Every move is certain, and pays -1. You may take 230 steps
    in all, over as many episodes as you like. `env` has only these:

        env.n_states, env.n_actions, env.steps_left
        env.truncated                   True once no step is left.
        env.reset(rng)                  Begins an episode, and returns its first state.
        env.step(state, action, rng)    Acts in the state that you are in, and returns a Step.

    You succeed in a maze if taking `Q[state].argmax()` in each state is a shortest route from the
    start to the goal. To pass, succeed in at least 4 of 6 mazes. They differ from those of the
    self-check, so look for a method that almost always succeeds. All 6 together get 5 seconds.
    """
    raise NotImplementedError
