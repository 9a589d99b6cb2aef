"""From course.toml to Settings, with errors that name the setting."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args
from zoneinfo import ZoneInfo, available_timezones

import msgspec

from autograder.runtime.model.errors import UserError

from .deadlines import read_time
from .settings import (
    WHOLE_TERM,
    AssignmentSettings,
    Deductor,
    ExerciseSettings,
    Settings,
    student_key,
)

Section = TypeVar("Section", bound=msgspec.Struct)
_MOVE_TO_TOP = "Move it to the top of the file, above every [heading]."


def read_settings(path: Path) -> Settings:
    """Read a settings file, and resolve every date in it."""
    text = ""
    try:
        text = path.read_text(encoding="utf-8-sig")
        return to_settings(msgspec.toml.decode(text))
    except OSError as error:
        problem = f"cannot be read: {error.strerror}"
    except UnicodeDecodeError:
        problem = "is not UTF-8 text. Save it as UTF-8."
    except RecursionError:
        problem = "is nested too deeply"
    except msgspec.DecodeError as error:
        problem = f"{error}{_quote_line(text, str(error))}"
    except UserError as error:
        problem = str(error)
    raise UserError(f"{path.name}: {problem}")


def _quote_line(text: str, message: str) -> str:
    if not (found := re.search(r"line (\d+)", message)):
        return ""
    line = text.split("\n")[int(found[1]) - 1].strip()
    advice = ""
    if "=" in line and '"' not in line:
        advice = ". Dates, names and emails go in quotes."
    elif line.startswith("[") and "twice" in message:
        advice = ". Delete this heading, and move its settings under the first one."
    return f" in {line[:80]!r}{advice}"


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing if no choice is close."""
    spellings = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), spellings, n=1)
    return f" Did you mean {spellings[close[0]]}?" if close else ""


def to_settings(raw: dict[str, Any]) -> Settings:
    """Check the tables of course.toml, and convert them."""
    aliases = _by_student(raw, "aliases")
    aliases = {who: each if isinstance(each, list) else [each] for who, each in aliases.items()}
    students = {
        "extra_slip_days": _by_student(raw, "extra_slip_days"),
        "aliases": {
            who: [student_key(str(name)) for name in each] for who, each in aliases.items()
        },
    }
    settings = _convert(raw | students | {"assignments": {}}, Settings, "")
    zone = _zone(settings.timezone) if settings.timezone else None
    settings.timezone = zone.key if zone else None
    for name, table in _table(raw.get("assignments", {}), "assignments").items():
        where = f"assignments.{name}"
        for setting in _table(table, where).keys() & WHOLE_TERM:
            cap = (
                " The limit for one assignment is max_slip_days." if setting == "slip_days" else ""
            )
            raise UserError(f"{where}.{setting}: {_MOVE_TO_TOP}{cap}")
        settings.assignments[name] = _assignment(settings.shared() | table, zone, where)
    return settings


def _by_student(raw: dict[str, Any], setting: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for who, value in _undotted(_table(raw.get(setting, {}), setting)):
        if who in Settings.__struct_fields__:
            raise UserError(f"{setting}.{who}: {_MOVE_TO_TOP}")
        if found.setdefault(student_key(who), value) != value:
            raise UserError(f"{setting}.{who}: this student is listed twice.")
    return found


def _assignment(raw: dict[str, Any], zone: ZoneInfo | None, where: str) -> AssignmentSettings:
    due = _time(raw["due"], zone, f"{where}.due") if "due" in raw else None
    extensions: dict[str, datetime] = {}
    for who, value in _undotted(_table(raw.get("extensions", {}), f"{where}.extensions")):
        setting = f"{where}.extensions.{who}"
        time = _time(value, zone, setting)
        if due and time < due:
            raise UserError(f"{setting}: {value} is before the due date.")
        if extensions.setdefault(student_key(who), time) != time:
            raise UserError(f"{setting}: this student has two different extensions.")
    exercises = {
        name: _convert(table, ExerciseSettings, f"{where}.exercises.{name}")
        for name, table in _table(raw.get("exercises", {}), f"{where}.exercises").items()
    }
    resolved = {"due": due, "extensions": extensions, "exercises": exercises}
    return _convert(raw | resolved, AssignmentSettings, where)


def _convert(raw: object, section: type[Section], where: str) -> Section:
    fields = _table(raw, where)
    for name in fields:
        if name not in section.__struct_fields__:
            setting = f"{where}.{name}".lstrip(".")
            raise UserError(f"{setting} is not a setting.{_advice(name, section)}")
    if (who := fields.get("late_penalty_by")) is not None:
        if str(who).casefold() not in get_args(Deductor):
            setting = f"{where}.late_penalty_by".lstrip(".")
            raise UserError(f'{setting}: write "rlgrade" or "lms", not {who!r}.')
        fields = fields | {"late_penalty_by": who.casefold()}
    try:
        return msgspec.convert(fields, section, strict=False)
    except msgspec.ValidationError as error:
        problem, _, field = str(error).partition(" - at `$")
        raise UserError(f"{where}{field.rstrip('`')}: {problem}".lstrip(".: ")) from None


def _advice(name: str, section: type[msgspec.Struct]) -> str:
    if name in Settings.__struct_fields__:
        return f" {_MOVE_TO_TOP}"
    if name in AssignmentSettings.__struct_fields__:
        return " Move it directly under [assignments.NAME]."
    fields = section.__struct_fields__
    return did_you_mean(name, fields) or f" The settings here are {', '.join(fields)}."


def _table(value: object, where: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise UserError(f"{where} must be a table, under the heading [{where}].")
    return value


def _undotted(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """TOML reads the unquoted key `first.last` as a table in a table."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _undotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _time(value: object, zone: ZoneInfo | None, setting: str) -> datetime:
    try:
        return read_time(str(value), zone)
    except UserError as error:
        raise UserError(f"{setting}: {error}") from None


def _zone(name: str) -> ZoneInfo:
    known = {zone.casefold(): zone for zone in available_timezones()}
    spelling = known.get("_".join(name.casefold().split()), "")
    # A name such as EST is in the database, but without summer time.
    if "/" not in spelling and spelling != "UTC":
        advice = did_you_mean(name, (zone for zone in known.values() if "/" in zone))
        raise UserError(f'timezone: {name!r} is not a zone such as "America/New_York".{advice}')
    return ZoneInfo(spelling)
