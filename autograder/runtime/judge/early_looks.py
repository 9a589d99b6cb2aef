"""Telling a worker whether the part of a sample that it has drawn is enough."""

from collections import Counter

from ..checks import kind_of
from ..model.key import CheckKey, Tolerance
from ..model.protocol import GARBLED, Stopped
from ..values.frequencies import looks


class EarlyLooks:
    """Answers a worker's questions about the samples of one check."""

    def __init__(self, check: CheckKey, tolerance: Tolerance) -> None:
        self._check, self._tolerance = check, tolerance
        self._asked = Counter[int]()
        self.stopped: set[int] = set()  # The cases whose samples were enough.

    def answer(self, case: int, sample: bytes) -> bytes:
        """A worker may ask only once at each look. Otherwise it could search for what passes."""
        calls = self._check.calls
        self._asked[case] += 1
        is_sample = calls.may_stop and 0 <= case < len(calls.draws)
        if not is_sample or self._asked[case] >= len(looks(calls.draws[case])):
            raise Stopped(GARBLED)
        kind, expected = kind_of(calls), self._check.expected[case]
        is_small = len(sample) <= kind.size_limit(expected)
        if is_small and kind.passes(expected, sample, self._tolerance):
            self.stopped.add(case)
        return b"enough" if case in self.stopped else b""
