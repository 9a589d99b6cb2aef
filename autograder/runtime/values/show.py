"""Values, and places in them, as short text."""

import dataclasses
from collections.abc import Collection
from itertools import islice
from typing import Any

import numpy as np

from ..model.text import printable, shorten
from .compare import Path, as_list
from .encoding import Array, Frequencies, Mixture, OneOf, Opaque, Unordered

_MAX_DEPTH, _MAX_ARRAY_SIZE, _MAX_LENGTH = 6, 16, 228


def show(value: Any, most: int = 10, depth: int = 0) -> str:
    """An argument or a decoded value, with at most `most` items of each container."""
    if isinstance(value, np.generic | np.ndarray):
        value = np.asarray(value)[: most + 1].tolist() if value.ndim else value.item()
    if isinstance(value, float):
        return repr(float(f"{value:.9g}"))
    if value is None or isinstance(value, int | str | bytes):
        return printable(shorten(repr(value), 60))
    if isinstance(value, Array) and not 0 < len(value.data) <= 8 * _MAX_ARRAY_SIZE:
        return f"an array of shape {value.shape}"
    if isinstance(value, Opaque):
        return printable(shorten(value.parts[0], 100))
    if isinstance(value, OneOf):
        return " or ".join(show(part, most, depth + 1) for part in value.parts[:most])
    if isinstance(value, Mixture):
        allowed = [index for index, inside in enumerate(as_list(value.parts[0])) if inside]
        return f"probabilities that sum to 1, and are 0 outside positions {allowed}"
    if isinstance(value, Frequencies):
        return "a random draw"
    if depth > _MAX_DEPTH:
        return "..."
    if hasattr(value, "_asdict") or dataclasses.is_dataclass(value):
        names = getattr(value, "_fields", None) or [each.name for each in dataclasses.fields(value)]
        # Inside a list or a dict, the names of the fields would hide the values.
        parts = [
            ("" if depth else f"{name}=") + show(getattr(value, name), most, depth + 1)
            for name in names
        ]
        return shorten(f"{type(value).__name__}({', '.join(parts)})", _MAX_LENGTH)
    if isinstance(value, Array | Unordered | list | tuple | dict | set):
        return _container(value, most, depth + 1)
    return f"a {type(value).__name__}"


def _container(value: Any, most: int, depth: int) -> str:
    items = value.parts if isinstance(value, Unordered) else as_list(value)
    if isinstance(items, dict):
        pairs = islice(items.items(), most)
        # A key is shown even where its value is too deep, because it says what the entry is.
        key_depth = min(depth, _MAX_DEPTH)
        parts = [f"{show(key, most, key_depth)}: {show(item, most, depth)}" for key, item in pairs]
    else:
        parts = [show(item, most, depth) for item in islice(items, most)]
    text = shorten(", ".join([*parts, "..."] if len(items) > most else parts), _MAX_LENGTH)
    if isinstance(value, tuple):
        return f"({text},)" if len(value) == 1 else f"({text})"
    return f"[{text}]" if isinstance(value, Array | list) else f"{{{text}}}"


def look_up(value: Any, path: Path) -> Any:
    """What a value holds at a path, or None."""
    try:
        for depth, key in enumerate(path):
            if isinstance(value, Array):
                return value.numbers()[path[depth:]].tolist()
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value


def name_of(path: Path, before: Any, fields: Collection[str] = ()) -> str:
    """("Q", 35, 2) as Q[35, 2], ("model", 3, 1) as model[3][1], and a field as node.visits."""
    if not path:
        return "the result"
    name = "result" if path[0] == "return" else printable(shorten(str(path[0]), 40))
    keys = [show(key) for key in path[1:]]
    if keys and isinstance(look_up(before, path[:1]), Array):
        return f"{name}[{', '.join(keys)}]"
    return name + "".join(
        f".{key}" if isinstance(key, str) and key in fields else f"[{text}]"
        for key, text in zip(path[1:], keys)
    )
