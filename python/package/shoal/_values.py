"""Checks arguments, and turns values into the text of scene keys and back."""

import csv
import json
import math
import numbers
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Path = str | os.PathLike[str]
Row = dict[str, Any]

# The largest size of a coordinate, as in a scene. Squares of larger ones would overflow in a tick.
LARGEST = 1e6


def whole(name: str, value: object, least: int = 0, most: int = 2**64 - 1) -> int:
    """Checks that a value is a whole number within limits. As in a scene file, 1e4 counts."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number: Any = value
    if not least <= number <= most or number != int(number):
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return int(number)


def whole_or_none(name: str, value: object, least: int = 0, most: int = 2**64 - 1) -> int | None:
    return None if value is None else whole(name, value, least, most)


def vectors(name: str, values: ArrayLike, count: int | None) -> NDArray[np.float32]:
    """Checks that an array has a finite x and y for each fish, and converts it to float32."""
    array = np.asarray(values)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must be real numbers, not {array.dtype}")
    if array.ndim != 2 or array.shape[1] != 2 or count not in (None, len(array)):
        rows = "N" if count is None else count
        raise ValueError(f"{name} must have the shape ({rows}, 2), not {array.shape}")
    if not np.abs(array).max(initial=0) <= LARGEST:
        row = np.argmin((np.abs(array) <= LARGEST).all(axis=1))
        raise ValueError(
            f"{name}[{row}] is {array[row]}; NaN and sizes over {LARGEST:g} are refused"
        )
    return array.astype(np.float32, copy=False)


def text_of(value: object) -> str:
    """A value as `--set` takes it."""
    return _toml(os.fspath(value) if isinstance(value, os.PathLike) else value)


def _toml(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, numbers.Real):
        return str(value)
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, Mapping):
        pairs = (f"{key} = {_toml(item)}" for key, item in value.items())
        return "{ " + ", ".join(pairs) + " }"
    if isinstance(value, Iterable):
        return "[" + ", ".join(map(_toml, value)) + "]"
    raise TypeError(f"a scene cannot hold {value!r}")


def overrides(settings: Mapping[str, object] | None) -> list[str]:
    return [f"{key}={text_of(value)}" for key, value in (settings or {}).items()]


def names_of(names: Iterable[str]) -> list[str]:
    """Some names of measures. One text may hold several, with commas between."""
    return names.split(",") if isinstance(names, str) else list(names)


def summary_of(text: str) -> dict[str, Any]:
    """A summary that Shoal has written, with `nan` for each undefined measure."""

    def with_nan(fields: dict[str, Any]) -> dict[str, Any]:
        return {name: math.nan if value is None else value for name, value in fields.items()}

    return dict(json.loads(text, object_hook=with_nan))


def rows_of(table: str) -> list[Row]:
    """The rows of a table that Shoal has written, with numbers and flags as such.

    An undefined measure is always the one object `math.nan`, so that equal rows compare as equal.
    """
    rows = csv.DictReader(table.splitlines())
    return [{name: _field(name, text) for name, text in row.items()} for row in rows]


def _field(column: str, text: str) -> object:
    # A checksum may happen to have digits only.
    if column == "checksum":
        return text
    if not text:
        return math.nan
    if text.lstrip("-").isdecimal():
        return int(text)
    try:
        return float(text)
    except ValueError:
        return {"true": True, "false": False}.get(text, text)


def pass_on(messages: Iterable[str], category: type[Warning] = UserWarning) -> None:
    """Raises warnings at the line that called the package."""
    for message in messages:
        warnings.warn(message, category, stacklevel=3)
