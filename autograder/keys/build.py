"""Building an assignment's answer key from its checks and its solutions."""

import hashlib
import inspect
from collections.abc import Collection
from dataclasses import replace

from autograder.authoring import Cases, Check, Composite, Exercise, OneOf, Question, Written
from autograder.course.author_code import unknown
from autograder.course.course import Course
from autograder.course.selection import RIGHT_ANSWER
from autograder.runtime.checks.caller import Caller, Function
from autograder.runtime.checks.check import Reference
from autograder.runtime.model.errors import AuthorError, BadReference, UserError
from autograder.runtime.model.key import CheckKey, ExerciseKey, Key, Tolerance
from autograder.runtime.model.protocol import Returns

from .expected import Recorder
from .fingerprints import Fingerprinter
from .functions import Functions
from .influences import inputs_that_matter
from .inputs import ANOTHER_SOURCE, Packer, can_vary
from .mistakes import known_mistakes
from .pairs import add_pairs
from .verify import verify_reference, verify_starters
from .worker_config import worker_config

_MAX_REDRAWS = 30


class KeyBuilder:
    """Builds the key of one unit, as its author wrote it."""

    def __init__(self, course: Course, name: str, only: Collection[str] | None = None) -> None:
        """`only` limits the key to some of the unit's exercises."""
        self._course, self._name = course, name
        self._assignment = course.assignment(name)
        self._checks_path = f"assignments/{name}/checks.py"
        self._only = only
        self.functions = Functions(course, name)
        toolkit = course.settings.toolkit
        self._packer = Packer(toolkit, {f"{toolkit}.{each}" for each in course.units})
        self._recorders: dict[str, tuple[Recorder, list[Check]]] = {}

    def build(self, secret: str) -> Key:
        """A key on which the reference is known to get full marks."""
        key = self.draft(secret)
        verify_reference(self._course, key)
        verify_starters(self._course, key)
        return key

    def draft(self, secret: str) -> Key:
        """A key on which the reference has not been graded yet."""
        course = self._course
        worker_config(course, self._name, ())  # A leaked answer is reported first.
        self.functions.refuse_strays()
        self.mistakes = known_mistakes(course, self._name, self.functions)
        self._forms = self.functions.variants("forms")
        declared = self._assignment.exercises
        kept = [each for each in declared if self._only is None or each.name in self._only]
        exercises = [
            self._question(each) if isinstance(each, Question) else self._exercise(each)
            for each in kept
            if not isinstance(each, Written)
        ]
        for exercise in exercises:
            self.draw_hidden(exercise, secret)
        written = {e.name: float(e.points) for e in kept if isinstance(e, Written)}
        config = worker_config(course, self._name, self._packer.modules)
        foreign = {
            stub: other
            for other in course.units
            for stub in sorted(course.stubs_of(other))
            if stub not in [each.name for each in declared]
        }
        title = self._assignment.title
        return Key(title, self._version(), config, exercises, written, foreign)

    def draw_hidden(self, exercise: ExerciseKey, secret: str) -> None:
        """Replace the exercise's hidden checks with those that the secret gives."""
        recorder, checks = self._recorders[exercise.name]
        pairs = zip(checks, exercise.public)
        exercise.hidden = [self._record(recorder, c, f"secret {secret}", p) for c, p in pairs]
        # A student's public samples are complete, since they are compared with known mistakes.
        # So are the runs of one instance, whose fault may show only in the later ones.
        for check in exercise.hidden:
            check.calls.may_stop = not check.calls.one_instance

    def _version(self) -> str:
        """A digest of only what students get or can infer, so that it gives nothing away."""
        shared = [path for path in self._course.sources("assignments") if path.count("/") == 1]
        own = self._course.sources(f"assignments/{self._name}")
        texts = map(self._course.read, [self._course.stub_path(self._name), *shared, *own])
        return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:8]

    def _exercise(self, declared: Exercise | Composite) -> ExerciseKey:
        name, checks = declared.name, list(declared.checks)
        if isinstance(declared, Composite):
            stub = reference = declared.function
            driver = None
        else:
            stub, reference = self.functions.stub(name), self.functions.reference(name)
            driver = declared.driver
        exercise = ExerciseKey(
            name=name,
            kind="composite" if isinstance(declared, Composite) else "function",
            points=float(getattr(declared, "points", 0)),
            returns=_returns(driver or stub, bool(declared.updates)),
            updates=list(declared.updates),
            tolerance=declared.tolerance,
            seconds=float(declared.seconds),
        )
        with self._course.author_errors(f"{self._checks_path}: {name}", patience(exercise)):
            if inspect.isclass(stub) and not driver:
                raise AuthorError("it is a class, so it needs a `driver`")
            caller = Caller(reference, exercise.returns, self.functions.reference, driver=driver)
            parameters = caller.signature().parameters
            for strange in set(exercise.updates) - set(parameters):
                raise AuthorError(f"updates: {unknown('parameter', strange, parameters)}")
            if exercise.returns == "nothing" and not exercise.updates:
                raise AuthorError("its stub returns None, so it needs `updates`")
            if isinstance(declared, Composite):
                exercise.function = self._given_name(reference)
            exercise.driver = self._given_name(driver) if driver else None
        self._packer.stubs.clear()
        recorder = self._recorder(exercise, caller, checks)
        exercise.public = [self._record(recorder, check, "public") for check in checks]
        exercise.needs = list(self._packer.stubs)
        if isinstance(declared, Exercise):
            with self._course.author_errors(f"{self._checks_path}: {name}", patience(exercise)):
                exercise.inputs = list(inputs_that_matter(caller, exercise))
        # Without an exact check, every way to fail looks the same.
        if self.mistakes.get(name) and any(check.exact for check in checks):
            self._add_mistakes(exercise, recorder.reference)
        return exercise

    def _add_mistakes(self, exercise: ExerciseKey, reference: Reference) -> None:
        path, fingerprinter = (
            self.functions.variant_path("mistakes"),
            Fingerprinter(reference, exercise),
        )
        for variant in sorted(self.mistakes[exercise.name], key=lambda each: not each.is_main):
            with self._course.author_errors(f"{path}: {variant.label}", patience(exercise)):
                fingerprinter.add(variant)
        self.mistakes[exercise.name] = fingerprinter.variants
        with self._course.author_errors(
            f"{path}: pairs in {exercise.name}", 10 * patience(exercise)
        ):
            add_pairs(fingerprinter)

    def _question(self, question: Question) -> ExerciseKey:
        exercise = ExerciseKey(
            name=question.name,
            kind="question",
            points=float(question.points),
            returns="letters",
            updates=[],
            tolerance=Tolerance(0, 0),
            seconds=2.0,
        )
        right, forms = Cases(RIGHT_ANSWER, lambda _: [()]), OneOf(*question.forms)
        form = Cases("the form of the answer", right.inputs, lambda: {"return": forms})
        caller = Caller(
            self.functions.reference(question.name), "letters", self.functions.reference
        )
        exercise.explanation = inspect.cleandoc(caller.function.__doc__ or "")
        recorder = self._recorder(exercise, caller, [right])
        exercise.public = [self._record(recorder, form, "public")]
        return exercise

    def _given_name(self, function: Function) -> str:
        self._packer.admit(function)
        return f"{function.__module__}:{function.__qualname__}"

    def _recorder(self, exercise: ExerciseKey, caller: Caller, checks: list[Check]) -> Recorder:
        others = [
            replace(caller, function=each) for each in self._forms.get(exercise.name, {}).values()
        ]
        reference = Reference([caller, *others], exercise.tolerance, exercise.updates)
        recorder = Recorder(exercise, reference, self._packer, self._assignment.focus)
        self._recorders[exercise.name] = recorder, checks
        return recorder

    def _record(
        self, recorder: Recorder, check: Check, source: str, public: CheckKey | None = None
    ) -> CheckKey:
        """Draws again while the inputs have a near-tie, or are the `public` ones."""
        name = recorder.exercise.name
        place = f"{self._checks_path}: {name}, check {check.name!r}"
        for redraw in range(_MAX_REDRAWS):
            seed = f"{source}/{self._name}/{name}/{check.name}/{redraw}"
            with self._course.author_errors(place, patience(recorder.exercise)):
                calls = recorder.calls(check, seed)
                # A third draw settles it, as the first may have filled a cache in the inputs.
                if not public and (again := recorder.calls(check, seed)) != calls:  # noqa: SIM102
                    if recorder.calls(check, seed) != again:
                        raise AuthorError(ANOTHER_SOURCE)
                problem = "the hidden inputs are the public ones: draw them from the RandomState"
                if public and calls.has_inputs_of(public.calls) and can_vary(check):
                    continue
                try:
                    key = recorder.record(check, calls)
                except BadReference as error:
                    path = self.functions.reference_path
                    raise UserError(f"{path}: {name} {error} (check {check.name!r})") from None
            if key:
                return key
            problem = "every draw has a near-tie, which rounding could break either way"
        raise UserError(f"{place}: {problem}")


def patience(exercise: ExerciseKey) -> float:
    """The CPU time after which the author's code, which is run several times over, has hung."""
    return 2 + 3 * exercise.seconds


def _returns(stub: Function, updates: bool) -> Returns:
    annotation = inspect.signature(stub).return_annotation
    if annotation in (None, "None") or (annotation is inspect.Signature.empty and updates):
        return "nothing"
    return "integer" if annotation in (int, "int") else "value"
