"""Random mazes, in which every step costs 1."""

from rlkit.core import RandomSource
from rlkit.envs.grids import FREE, GOAL, START, WALL, grid
from rlkit.mdp import MDP


def random_maze(rng: RandomSource, size: int = 5, walls: int = 7, distance: int = 8) -> MDP:
    """A square maze whose shortest route from the start to the goal has `distance` steps."""
    for _ in range(10_000):
        cells = [START, *[WALL] * walls, *[FREE] * (size * size - walls - 1)]
        rng.shuffle(cells)
        found = distances(_maze(cells, size), cells.index(START))
        far = [state for state in found if found[state] == distance]
        if far:
            cells[min(far)] = GOAL
            return _maze(cells, size)
    raise ValueError(f"Mazes of size {size} with {walls} walls hardly ever have such a long route")


def distances(mdp: MDP, start: int) -> dict[int, int]:
    """The fewest steps from `start` to each state that can be reached."""
    found, waiting = {start: 0}, [start]
    for state in waiting:
        for outcomes in mdp.transitions[state]:
            for _, step in outcomes:
                if step.next_state not in found:
                    found[step.next_state] = found[state] + 1
                    waiting.append(step.next_state)
    return found


def _maze(cells: list[str], size: int) -> MDP:
    rows = ["".join(cells[start : start + size]) for start in range(0, len(cells), size)]
    return grid("Random maze", rows, step_reward=-1, goal_reward=-1)
