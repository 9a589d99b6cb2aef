"""The answer key: inputs, expected results, and the fingerprints of known mistakes.

Keys stay in students' folders, so a field keeps the name under which it was first stored.
"""

import math
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from .protocol import Calls, Input, Observation, Returns, WorkerConfig
from .result import Kind, RubricRow

# A mistake's observations in each public check that draws at random, with b"" where it is clearly
# right. Keys in older handouts have them for every check, with None where anything goes.
Fingerprint = list[list[Observation | None]]
_Record = TypeVar("_Record")


class CallDetail(Struct, array_like=True):
    """One call, in the detail that a failure message needs."""

    shown: list[tuple[str, str]]  # The arguments as labelled lines of text.
    before: bytes
    expected: bytes
    fields: list[str] = []  # The field names of dataclass arguments, which travel as dicts.
    rows: list[list[tuple[str, str]]] = []  # The lines for each row of a deeply nested argument.

    @property
    def size(self) -> int:
        """How much there is to read. Round numbers are short."""
        lines = (text for part in (self.shown, *self.rows) for _, text in part)
        return sum(map(len, lines)) + len(self.before) // 4


class CheckKey(Struct):
    """The inputs of one check, and what it expects."""

    name: str
    calls: Calls
    expected: list[bytes]  # One for each observation.
    # This is a packed list with a CallDetail for every call.
    call_details: bytes = field(name="story")
    waived: bool = False

    def details(self) -> list[CallDetail]:
        """The details of each call."""
        return _unpack(self.call_details, CallDetail)


@lru_cache(maxsize=256)
def _unpack(packed: bytes, kind: type[_Record]) -> list[_Record]:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=list[kind])  # type: ignore[valid-type]


def pack(records: Sequence[Struct]) -> bytes:
    """Pack records that are needed only after a failure, so that the key opens quickly."""
    return zlib.compress(msgspec.msgpack.encode(records), 1)


class KnownMistake(Struct):
    """A wrong implementation's behaviour, with what to tell a student whose answer shares it."""

    diagnosis: str
    hint: str
    fingerprint: Fingerprint
    sketch: bytes = b""  # A mark for each case of the public checks that do not draw at random.


class Pair(Struct, array_like=True):
    """The behaviour of two known mistakes at once. They are given by their positions."""

    first: int
    second: int
    draws: Fingerprint
    sketch: bytes


class Tolerance(Struct, frozen=True):
    """How far a number may be from the expected one, as in `numpy.isclose`."""

    rtol: float
    atol: float
    # Whether `rtol` applies to the largest number of a table, and not to each entry alone.
    scaled: bool = False

    def for_table(self, largest: float) -> "Tolerance":
        """The tolerance for the entries of a table or a list, given the size of the largest."""
        if self.scaled and math.isfinite(largest):
            return Tolerance(0, self.atol + self.rtol * largest)
        return self


# It accepts single precision, six decimal places and 1e-5 added to a denominator.
COURSE_TOLERANCE = Tolerance(5e-4, 1e-4, scaled=True)


class ExerciseKey(Struct, kw_only=True):
    """All that the judge knows about one exercise."""

    name: str
    kind: Kind
    points: float
    returns: Returns
    updates: list[str]
    tolerance: Tolerance
    seconds: float
    function: str | None = None  # A composite's toolkit function.
    driver: str | None = None  # The toolkit function that uses a class.
    needs: list[str] = []  # The stubs that a composite runs.
    public: list[CheckKey] = []
    hidden: list[CheckKey] = []
    mistakes: list[KnownMistake] = []
    inputs: list[Input] = []  # Those that the result depends on.
    pairs: bytes = b""  # This is a packed list of Pair.
    pair_columns: list[int] = []  # Which of a single mistake's marks a pair's sketch has.
    explanation: str = ""  # Of a question's answer. It never reaches a handout.

    def unpack_pairs(self) -> list[Pair]:
        """The known pairs of mistakes."""
        return _unpack(self.pairs, Pair) if self.pairs else []


class WrittenKey(Struct):
    """A written question, and what tells its answer from the lesson around it."""

    text: str = ""  # The question, in Markdown.
    heading: str = ""  # The first words of the section that asks it.
    following: list[str] = []  # The first words of each later paragraph of the lesson.
    rubric: list[RubricRow] = []


class Key(Struct):
    """The answer key of one assignment."""

    title: str
    version: str  # Of the handout: it changes with the stubs and the checks.
    config: WorkerConfig = field(name="environment")
    exercises: list[ExerciseKey]
    written: dict[str, float]  # The points of each written answer.
    foreign: dict[str, str]  # The home of each other assignment's stubs.
    questions: dict[str, WrittenKey] = {}  # By the name of the written answer.

    @property
    def assignment(self) -> str:
        """The assignment's name."""
        return self.config.assignment

    @property
    def max_score(self) -> float:
        """The points of all exercises, without the written answers."""
        return round(sum(exercise.points for exercise in self.exercises), 6)

    @property
    def stamp(self) -> str:
        """A line in each file of a handout. It shows when a student has an old handout."""
        return f"Handout {self.assignment}, version {self.version}"

    def without_hidden(self) -> "Key":
        """The key that students get."""
        exercises = [replace(each, hidden=[], explanation="") for each in self.exercises]
        questions = {name: replace(each, rubric=[]) for name, each in self.questions.items()}
        return replace(self, exercises=exercises, questions=questions, foreign={})

    def to_bytes(self) -> bytes:
        """The key as it is stored."""
        return zlib.compress(msgspec.msgpack.encode(self), 1)

    @staticmethod
    def from_bytes(data: bytes) -> "Key":
        """Read a stored key."""
        return msgspec.msgpack.decode(zlib.decompress(data), type=Key)
