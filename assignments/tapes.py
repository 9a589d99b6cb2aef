"""Tapes: fixed episodes on which whole agents are judged."""

from collections.abc import Sequence

from numpy.random import RandomState

from assignments import inputs
from rlkit.envs.tape import Tape


def tape(
    rs: RandomState,
    shape: tuple[int, ...],
    *routes: list[int],
    cut: bool = False,
    rewards: Sequence[float] = (),
) -> Tape:
    """One episode along each route of states, with random rewards that are all well apart.

    A route's last state is an ordinary one, so only the flag says that the episode has terminated.
    With `cut`, the first episode is truncated instead. With `rewards`, each is one of those.
    """
    count = sum(map(len, routes))
    drawn = rs.choice(rewards, count) if rewards else inputs.values(rs, count)
    episodes, paid = [], iter(drawn.tolist())
    for number, route in enumerate(routes):
        ends = [False] * (len(route) - 2) + [not (cut and number == 0)]
        episodes.append(tuple(zip(route, paid, route[1:], ends)))
    return Tape(shape[0], shape[1], tuple(episodes))
