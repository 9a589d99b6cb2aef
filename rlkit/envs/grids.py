"""Gridworlds drawn as text. The cell at (row, column) is state `row * width + column`."""

from collections.abc import Iterator, Sequence

from rlkit.mdp import MDP, build_mdp

UP, RIGHT, DOWN, LEFT = range(4)
MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # Each action's change of (row, column).
START, GOAL, WALL, CLIFF, FREE = "S", "G", "#", "C", "."
CLIFF_REWARD = -100.0

DYNA_MAZE = (
    ".......#G",
    "..#....#.",
    "S.#....#.",
    "..#......",
    ".....#...",
    ".........",
)


def grid(
    name: str,
    layout: Sequence[str],
    *,
    step_reward: float,
    goal_reward: float,
    wind: Sequence[int] = (),
    slip: float = 0.0,
) -> MDP:
    """Build a gridworld from a map with one string per row.

    Episodes begin on an `S`, or on any `.` if there is none, and end on a `G`. A move into a `#` or
    off the map goes nowhere. A move into a `C` pays -100 and leads back to the first start.

    Args:
        step_reward: The reward for an ordinary move.
        goal_reward: The reward for entering a goal, in place of `step_reward`.
        wind: For each column, how many cells upward a move that leaves it is blown.
        slip: The probability that the action is replaced by a uniformly random one.
    """
    cells = "".join(layout)
    if len({len(row) for row in layout}) != 1 or set(cells) - {START, GOAL, WALL, CLIFF, FREE}:
        raise ValueError("A map needs rows of equal length, made of S, G, #, C and .")
    height, width = len(layout), len(layout[0])

    def states_of(kind: str) -> list[int]:
        return [state for state, cell in enumerate(cells) if cell == kind]

    starts = states_of(START) or states_of(FREE)
    if not starts:
        raise ValueError("A map needs a cell to start from")

    def dynamics(state: int, action: int) -> Iterator[tuple[float, float, int]]:
        row, column = divmod(state, width)
        for move, (down, right) in enumerate(MOVES):
            probability = slip / len(MOVES) + (1 - slip if move == action else 0)
            if probability == 0:
                continue
            new_row = min(max(row + down - (wind[column] if wind else 0), 0), height - 1)
            target = new_row * width + min(max(column + right, 0), width - 1)
            if cells[target] == CLIFF:
                yield probability, CLIFF_REWARD, starts[0]
            elif cells[target] == WALL:
                yield probability, step_reward, state
            else:
                yield probability, goal_reward if cells[target] == GOAL else step_reward, target

    return build_mdp(
        name,
        len(cells),
        len(MOVES),
        dynamics,
        starts=starts,
        terminals=states_of(GOAL),
        layout=layout,
    )


def gridworld() -> MDP:
    """The 4x4 gridworld, with two terminal corners (Sutton and Barto, Example 4.1)."""
    return grid("4x4 gridworld", ["G...", "....", "....", "...G"], step_reward=-1, goal_reward=-1)


def windy_gridworld() -> MDP:
    """A crosswind blows upward through the middle columns (Example 6.5)."""
    layout = [".........."] * 3 + ["S......G.."] + [".........."] * 3
    wind = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)
    return grid("Windy gridworld", layout, step_reward=-1, goal_reward=-1, wind=wind)


def cliff() -> MDP:
    """The shortest route runs along the edge of a cliff (Example 6.6)."""
    layout = ["............"] * 3 + ["SCCCCCCCCCCG"]
    return grid("Cliff walk", layout, step_reward=-1, goal_reward=-1)


def maze(layout: Sequence[str] = DYNA_MAZE, *, slip: float = 0.0) -> MDP:
    """A maze that pays only at the goal. By default, the Dyna maze (Example 8.1)."""
    return grid("Maze", layout, step_reward=0, goal_reward=1, slip=slip)
