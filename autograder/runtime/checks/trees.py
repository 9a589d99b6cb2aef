"""Runs as a tree of events, and comparing a student's tree with a reference's.

Runs that begin alike share nodes. A reference's nodes are weighed by probability, and a student's
by the number of runs.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec import Raw

from ..model.key import Tolerance
from ..values.compare import matches, passes
from ..values.frequencies import alike, alike_in_all, fits


@dataclass(eq=False)
class Node:
    """One event, after the events of the nodes above it."""

    event: Any = None
    weight: float = 0
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)

    def path(self) -> list["Node"]:
        """The nodes from the first event down to this one."""
        nodes, node = [], self
        while node.parent:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]


def flatten(
    runs: Iterable[tuple[Sequence[bytes], float]], merge: Tolerance | None = None
) -> list[list[Any]]:
    """Rows of [parent's number, event, weight] from weighted runs. The root has the number 0.

    With `merge`, events that differ only by rounding share a node.
    """
    children: defaultdict[int, dict[bytes, int]] = defaultdict(dict)
    rows: list[list[Any]] = []
    for events, weight in runs:
        number = 0
        for event in events:
            known = children[number]
            if event not in known:
                same = (n for each, n in known.items() if merge and passes(each, event, merge))
                known[event] = next(same, len(rows) + 1)
                if known[event] > len(rows):
                    rows.append([number, Raw(event), 0])
            number = known[event]
            rows[number - 1][2] += weight
    return rows


def finer(tolerance: Tolerance) -> Tolerance:
    """The tolerance within which two events are one, and not merely close."""
    return Tolerance(tolerance.rtol / 10, tolerance.atol / 10, tolerance.scaled)


def grow(rows: Any) -> Node:
    """The tree of decoded rows. If they are not well formed, it has no events."""
    nodes = [Node()]
    for row in rows if isinstance(rows, list) else ():
        match row:
            case [int(up), event, int(n) | float(n)] if 0 <= up < len(nodes) and 0 < n < 1e9:
                nodes.append(Node(event, n, nodes[up]))
                nodes[up].children.append(nodes[-1])
            case _:
                return Node()
    nodes[0].weight = sum(child.weight for child in nodes[0].children)
    return nodes[0]


class Departure(NamedTuple):
    """The earliest point at which the student's runs leave the reference's."""

    after: Node  # This is the reference's node for the last event that was right.
    event: Any  # This is what the student's code did next.
    share: float | None = None  # If the event is possible, this is how often it came.
    expected_share: float = 0
    runs: int = 0  # So many runs got as far as `after`.
    pooled: bool = False  # If so, the figures are about the event's call, wherever it could come.


def departure(
    expected: Node, actual: Node, tolerance: Tolerance, part: float = 1
) -> Departure | None:
    """An impossible event says more than a frequency does, so any of those comes first.

    `part` is the share of the runs that have been made.
    """
    unlikely, choices = None, []
    # Rounding can part the student's nodes for one event, so they go in groups.
    pending = [(expected, [actual])]
    for right, seen in pending:
        groups, impossible = _assign(right.children, seen, tolerance)
        runs = _weight(seen)
        if impossible:
            return Departure(right, max(impossible, key=lambda node: node.weight).event)
        if groups and sum(map(_weight, groups)) != runs:
            return Departure(right, None)
        for child, group in zip(right.children, groups):
            count, chance = _weight(group), min(child.weight / right.weight, 1)
            if not (unlikely or fits(count, runs, chance, part=part)):
                unlikely = Departure(right, child.event, count / runs, chance, runs)
            if count:
                pending.append((child, group))
        choices.append((right, list(map(_weight, groups))))
    return unlikely or _unlikely_call(choices, int(actual.weight), part)


def _unlikely_call(
    choices: list[tuple[Node, list[int]]], runs: int, part: float
) -> Departure | None:
    """Count each call over all the nodes where it is equally likely. This shows smaller errors."""
    pools: defaultdict[tuple[str, float], list[tuple[Any, int, int]]] = defaultdict(list)
    for node, counts in choices:
        calls = [repr(child.event.get("call")) for child in node.children]
        for call in dict.fromkeys(calls):
            own = [at for at, each in enumerate(calls) if each == call]
            chance = round(sum(node.children[at].weight for at in own) / node.weight, 9)
            made = sum(counts[at] for at in own)
            pools[call, min(chance, 1)].append((node.children[own[0]].event, made, sum(counts)))
    for (_, chance), pool in pools.items():
        count, chances = sum(each[1] for each in pool), sum(each[2] for each in pool)
        if not fits(count, chances, chance, max(runs * len(choices), 1), part):
            return Departure(choices[0][0], pool[0][0], count / chances, chance, chances, True)
    return None


def same_behaviour(first: Node, second: Node, tolerance: Tolerance) -> bool:
    """Whether two samples of runs could have come from the same code."""
    runs, pending = int(first.weight), [([first], [second])]
    ends: list[tuple[int, int]] = []  # The runs of each sample that end or part at each place.
    for ours, theirs in pending:
        patterns = [child for node in ours for child in node.children]
        own, _ = _assign(patterns, ours, tolerance, nearest=False)
        groups, others = _assign(patterns, theirs, tolerance, nearest=False)
        ends += [(0, int(node.weight)) for node in others]
        if not (patterns or others):
            ends.append((_weight(ours), _weight(theirs)))
        for one, other in [*zip(own, groups), ([], others)]:
            counts = _weight(one), _weight(other)
            # With very few runs, all against none is as strong as the evidence gets.
            if max(counts) > runs or abs(counts[0] - counts[1]) == runs or not alike(*counts, runs):
                return False
            if one and other:
                pending.append((one, other))
            elif one:
                ends.append(counts)
    # So many runs of each sample went where no run of the other did.
    alone = sum(a for a, b in ends if not b), sum(b for a, b in ends if not a)
    return max(alone) <= runs and alike(*alone, runs) and alike_in_all(ends)


def _weight(nodes: list[Node]) -> int:
    return int(sum(node.weight for node in nodes))


def _assign(
    patterns: list[Node], parents: list[Node], tolerance: Tolerance, *, nearest: bool = True
) -> tuple[list[list[Node]], list[Node]]:
    """The parents' children that match each pattern, and those that match none."""
    events = [pattern.event for pattern in patterns]
    groups: list[list[Node]] = [[] for _ in range(len(patterns) + 1)]
    steps = [finer(tolerance), tolerance] if nearest else [tolerance]
    for child in (child for parent in parents for child in parent.children):
        if nearest and child.event in events:
            index = events.index(child.event)
        else:
            tries = ((at, each, step) for step in steps for at, each in enumerate(events))
            index = next((at for at, each, step in tries if matches(each, child.event, step)), -1)
        groups[index].append(child)
    return groups[:-1], groups[-1]
