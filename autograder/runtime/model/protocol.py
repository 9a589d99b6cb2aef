"""The messages between the judge and a worker. None of them has room for an expected value."""

from typing import Annotated, BinaryIO, Literal, Protocol

from msgspec import Meta, Struct, field, msgpack

from .result import Place
from .source import SourceFile

MAX_REPLY_BYTES = 8 << 20
MAX_PRINTED = 4000  # Characters per exercise. The rest is dropped.
GARBLED = "wrote to the grader's own channel"  # Why a worker that breaks the protocol is stopped.
OUT_OF_TIME = 75  # A worker's exit status.

# It is the sandbox that keeps code contained, and not this list. `os` can do nothing there.
STANDARD_MODULES = """
    numpy __future__ abc array bisect builtins cmath collections contextlib copy dataclasses
    datetime decimal enum fractions functools heapq inspect io itertools json logging math numbers
    operator os pathlib pickle pprint queue random re statistics string struct sys textwrap time
    traceback types typing warnings weakref
""".split()  # noqa: SIM905

# What a function gives back: nothing that counts, any value, an integer, or a question's letters.
Returns = Literal["nothing", "value", "integer", "letters"]
Category = Literal[
    "syntax", "memory", "recursion", "permission", "import", "unfinished", "arithmetic", "other"
]
_CATEGORIES: dict[type[BaseException], Category] = {
    SyntaxError: "syntax",
    MemoryError: "memory",
    RecursionError: "recursion",
    PermissionError: "permission",
    ModuleNotFoundError: "import",
    NotImplementedError: "unfinished",
    ArithmeticError: "arithmetic",
}
Habit = Literal["sentinel", "global_random", "leftover_raise"]  # These get advice.
# The kinds of edit to a student's code. Those that are likelier to be the cause are tried first.
EditKind = Literal[
    "operator", "extra", "nesting", "assignment", "brackets", "operands", "exit", "condition",
    "needless", "name", "function", "constant", "off by one", "copy", "in place", "order",
    "sequence", "missing",
]  # fmt: skip
Case = tuple[int, int]  # The position of a public check, and of one of its observations.
Frame = tuple[str, int]  # An entry of a traceback: Python's name for the code, and a line.
_encode_into = msgpack.Encoder().encode_into


class Versions(Struct):
    """The Python and the libraries that grade an assignment."""

    python: tuple[int, int]
    numpy: str
    names: dict[str, str]  # Of each module that student code may import, separated by spaces.
    refused: list[str]  # The known examples of a change that fail there.


class WorkerConfig(Struct):
    """All that a worker holds before it gets a submission."""

    assignment: str
    toolkit: str
    given: dict[str, str]  # The source of the toolkit's given code, by path.
    stubs: dict[str, str]  # The source of each stub module as handed out, by assignment.
    provided: list[str]  # Stub modules that hold the reference, and outrank a student's own.
    modules: list[str]  # What student code may import.
    memory_mb: int
    graded_with: Versions | None = None  # Only in a handout, whose self-check imitates them.
    starters: list[str] = []  # These stubs are handed out with code in them, as every class is.
    shared: dict[str, list[str]] = {}  # The stubs that other assignments have too, by assignment.

    @property
    def allowed_imports(self) -> list[str]:
        """What graded functions may import: whole packages, and single modules of the toolkit."""
        inner = f"{self.toolkit}."
        names = (name if name.startswith(inner) else name.split(".")[0] for name in self.modules)
        return [name for name in dict.fromkeys(names) if name != "__future__"]


class Calls(Struct):
    """The inputs of one check."""

    kind: str = field(default="", name="tag")  # The tag of the check's class.
    inputs: bytes = b""  # A pickled list of argument tuples. Pickles travel only toward the worker.
    watch: dict[str, int] = {}  # The parameters to observe after a call, with their positions.
    stops: list[int] = []  # A replay is observed after this many calls.
    draws: list[int] = []  # For each call, the size of its sample.
    may_stop: bool = False  # Whether the worker asks the judge if a part of a sample is enough.
    may_zero: list[list[int]] = []  # For each call, the rows that an answer may set to 0.
    seed: int = 0
    traced: bool = False  # A traced replay is observed after every call, up to its last stop.
    logged: tuple[int, str] | None = None  # The argument and its method whose calls are events.
    one_instance: bool = False  # Whether the runs of a call share the object of the first run.
    remote: int = -1  # The position of the argument that stays with the judge.
    hidden: bytes = b""  # Those arguments, pickled. The judge empties this before it sends.
    # Keys of version 0.1.0 have the kind here. The update command of that version's handouts reads
    # today's keys too, and stops if this field is missing or holds a newer kind.
    first_kind: str = field(default="cases", name="kind")

    def __post_init__(self) -> None:
        self.kind = self.kind or self.first_kind

    def has_inputs_of(self, other: "Calls") -> bool:
        """Whether both pass the same arguments."""
        return (self.inputs, self.hidden) == (other.inputs, other.hidden)


class Submit(Struct, tag=True):
    """Gives a worker the files, and the names of the exercises to find in them."""

    files: list[SourceFile]
    names: list[str]
    seconds: float
    with_habits: bool = True  # To look for them, a worker has to compile every answer.


class Input(Struct, array_like=True):
    """A parameter, or a field of the records in one, with cases in which its value matters."""

    name: str
    position: int
    is_field: bool = False
    cases: list[Case] = []


class FindIgnored(Struct, tag=True):
    """Asks which of these inputs make no difference to an answer."""

    inputs: list[Input]


class TryEdits(Struct, tag=True):
    """Asks what an answer gives in a few cases, after each edit that changes the first of them."""

    cases: list[Case]
    batch: int = 0  # The edits come in batches, with the likeliest in the first.
    numbers: list[int] = []  # If any are given, only these edits are tried.


class Run(Struct, tag=True):
    """One exercise. Each check gets a reply of its own, so that a crash loses no earlier one."""

    exercise: str
    function: str | None  # A composite's toolkit function, as "module:name".
    chosen: dict[str, str]  # For each exercise, the file whose answer counts.
    returns: Returns
    checks: list[Calls]
    seconds: float  # Of CPU time, for all the checks together.
    driver: str | None = None  # The toolkit function that uses a class, as "module:name".
    probe: FindIgnored | TryEdits | None = None  # This gets one reply, in place of the checks'.
    edit: int | None = None  # The answer runs with this edit, from the list that a probe made.


class Ask(Struct, tag=True):
    """A worker's use of an object that stays with the judge, or its sample so far."""

    case: int
    question: bytes


class Tell(Struct, tag=True):
    """The judge's answer to an `Ask`. The exercise's time limit goes on running."""

    answer: bytes


class Ready(Struct, tag=True):
    """A worker says that it has started."""


class Answer(Struct):
    """One file's answer to an exercise."""

    place: Place
    form: str  # The same for answers that differ only in layout, comments or docstring.
    is_own: bool = False  # It is in the stub module or the assignment's notebook, and not a copy.
    is_old: bool = False  # Its path says that the student has set it aside.
    habits: dict[Habit, Place] = {}


class Survey(Struct, tag=True):
    """Where a worker found the answers, and the stubs that are not filled in."""

    answers: dict[str, list[Answer]]
    untouched: dict[str, Place]
    unreadable: list[tuple[Place, str]]  # Syntax errors outside any function.


class Printed(Struct, tag=True):
    """Text that the student's code printed."""

    text: str


class Raised(Struct):
    """An error that a call raised."""

    kind: str  # The name of its class. This is only for people to read.
    message: str
    frames: Annotated[list[Frame], Meta(max_length=50)]  # Outermost first.
    call: int = 0
    version_advice: str = ""  # Given if the code would work in another Python or NumPy.
    category: Category = "other"


Observation = bytes | Raised  # The bytes encode a dict of "return" and the watched parameters.


class Seen(Struct, tag=True):
    """What a worker observed in one check."""

    # With these limits, even a forged reply is cheap to decode.
    observations: Annotated[list[Observation], Meta(max_length=10_000)]
    returned: bool = False  # Whether a function that works in place gave back a value.
    uses: Annotated[list[str], Meta(max_length=1000)] = []  # Other stubs that the function calls.
    typed: str = ""  # A concept answer as the student wrote it, before its letters are sorted.


class Repair(Struct, array_like=True):
    """What an answer gave after one edit."""

    number: int
    kind: EditKind
    frame: Frame  # The edited line.
    results: Annotated[list[bytes], Meta(max_length=20)]


class Probed(Struct, tag=True):
    """What a probe found."""

    ignored: Annotated[list[str], Meta(max_length=100)] = []
    repairs: Annotated[list[Repair], Meta(max_length=10_000)] = []


Request = Submit | Run | Tell
Reply = Ready | Survey | Printed | Ask | Seen | Probed


class Stopped(Exception):
    """A worker ran out of time, or died."""

    def __init__(self, cause: str, *, timeout: bool = False, dump: bytes = b"") -> None:
        super().__init__(cause)
        self.cause, self.timeout = cause, timeout
        self.dump = dump  # The traceback that Python wrote as it stopped.


class Worker(Protocol):
    """A process that runs one submission. Sending and receiving may raise Stopped."""

    def send(self, request: Request, /) -> None: ...

    def read(self, size: int, /) -> bytes: ...

    def close(self) -> None: ...


def category_of(error: BaseException) -> Category:
    """The kind of error, as far as the judge treats kinds differently."""
    return next((each for kind, each in _CATEGORIES.items() if isinstance(error, kind)), "other")


def framed(message: object) -> bytearray:
    """A message with its length before it. It is encoded in place, to save copies."""
    frame = bytearray()
    _encode_into(message, frame, 4)
    frame[:4] = (len(frame) - 4).to_bytes(4, "little")
    return frame


def read_frame(stream: BinaryIO | Worker, limit: int = 1 << 32) -> bytes:
    """The next message, which is empty at the end of the stream."""
    size = int.from_bytes(stream.read(4), "little")
    if size > limit:
        raise Stopped("sent the grader far too much data")
    return stream.read(size)
