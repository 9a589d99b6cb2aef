"""An environment that plays back fixed episodes. The checks of whole agents use it."""

import operator

from rlkit.core import RandomSource, Step

# Each step is (state, reward, next_state, terminated).
Episodes = tuple[tuple[tuple[int, float, int, bool], ...], ...]


class Tape:
    """Gives the same states and rewards in the same order, whatever actions are taken.

    An episode whose last step is not `terminated` ends by truncation.
    """

    def __init__(self, n_states: int, n_actions: int, episodes: Episodes) -> None:
        self.n_states, self.n_actions, self.episodes = n_states, n_actions, episodes
        self.truncated = False
        self._episode = self._time = 0

    def reset(self, rng: RandomSource) -> int:
        """Begin the next episode, unless no step of this one has been taken."""
        rng.random()  # A real environment draws too, so no agent may rely on the order of draws.
        if self._time > 0:
            self._episode, self._time = self._episode + 1, 0
        self.truncated = False
        return self.episodes[self._episode % len(self.episodes)][0][0]

    def step(self, state: int, action: int, rng: RandomSource) -> Step:
        """Take the next step of the episode."""
        rng.random()
        if self._episode == len(self.episodes):
            raise RuntimeError(f"your code plays more than the {self._episode} episodes asked for")
        steps = self.episodes[self._episode]
        if self._time == len(steps):
            raise RuntimeError("your code takes a step after the episode has ended")
        here, reward, next_state, terminated = steps[self._time]
        if state != here:
            raise ValueError(f"your code steps from state {state}, but the agent is in {here}")
        self._time += 1
        self.truncated = self._time == len(steps) and not terminated
        return Step(here, checked_action(action, self.n_actions), reward, next_state, terminated)


def checked_action(action: int, n_actions: int) -> int:
    """The action as a plain integer. Anything that is not an action raises ValueError."""
    if not (hasattr(action, "__index__") and 0 <= operator.index(action) < n_actions):
        raise ValueError(f"an action must be an integer from 0 to {n_actions - 1}, not {action!r}")
    return operator.index(action)
