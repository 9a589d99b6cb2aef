"""A world that an agent can learn about only by acting in it, for a limited number of steps."""

from rlkit.core import RandomSource, Step, Table
from rlkit.envs.mazes import distances
from rlkit.envs.tape import checked_action
from rlkit.mdp import MDP


class UnknownWorld:
    """An environment that keeps its map to itself, and allows `steps_left` more steps."""

    def __init__(self, mdp: MDP, budget: int) -> None:
        self.n_states, self.n_actions = mdp.n_states, mdp.n_actions
        self.steps_left = budget
        self.truncated = False  # This becomes true when the budget is used up.
        self._mdp = mdp
        self._state: int | None = None

    def reset(self, rng: RandomSource) -> int:
        """Begin an episode, and return its first state."""
        self._state = self._mdp.reset(rng)
        return self._state

    def step(self, state: int, action: int, rng: RandomSource) -> Step:
        """Take `action` in the state that the agent is in."""
        if self.steps_left == 0:
            raise RuntimeError("the budget of steps is used up: look at env.steps_left")
        if self._state is None:
            raise RuntimeError("no episode is under way: call env.reset first")
        if state != self._state:
            raise ValueError(f"your code steps from {state}, but the agent is in {self._state}")
        step = self._mdp.step(self._state, checked_action(action, self.n_actions), rng)
        self.steps_left -= 1
        self.truncated = self.steps_left == 0
        self._state = None if step.terminated else step.next_state
        return step


def takes_a_shortest_route(world: UnknownWorld, Q: Table) -> bool | str:
    """The greedy policy of Q takes a shortest route from the start to the end.

    The world's moves must be certain. Where this is false, a sentence says why.
    """
    mdp = world._mdp
    if getattr(Q, "shape", None) != (mdp.n_states, mdp.n_actions):
        return f"not an array of shape ({mdp.n_states}, {mdp.n_actions})"
    state = mdp.starts[0]
    found = distances(mdp, state)
    shortest = min((found[end] for end in mdp.terminals if end in found), default=None)
    unused = f", with {world.steps_left} steps of the budget unused" if world.steps_left else ""
    for length in range(1, mdp.n_states + 1):
        state = mdp.outcomes(state, int(Q[state].argmax()))[0].step.next_state
        if state in mdp.terminals:
            return length == shortest or f"a route of {length} steps, not {shortest}{unused}"
    return f"a greedy policy that never gets to the end{unused}"
