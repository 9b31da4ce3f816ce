"""The measures of real fish."""

import json
import math
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._values import Path, Row, names_of, pass_on, rows_of, summary_of, whole_or_none


class TracksAccount(UserWarning):
    """Says how tracks were understood: their fish, frames, gaps and units."""


class Frames(list[Row]):
    """A dict of measures for each frame. `account` says how the tracks were understood.

    `averages` is what `shoal measure --average-from` prints, or empty without `average_from`.
    """

    account: str
    averages: dict[str, Any]


def measure(
    tracks: Path | Iterable[Path] | ArrayLike,
    *,
    fps: float | None = None,
    scale: float | None = None,
    y_down: bool = False,
    keypoint: str | None = None,
    min_likelihood: float | None = None,
    columns: Mapping[str, str] | None = None,
    group_radius: float | None = None,
    species: str | None = None,
    average_from: int | None = None,
    measures: Iterable[str] = (),
) -> Frames:
    """Measures tracks, and returns a dict for each frame.

    `tracks` is a tracker's table, a `.npy` or `.npz` file, one file for each fish, or an array of
    frames x fish x 2 with `nan` for a gap.

    `pandas.DataFrame` makes of the dicts the table that `shoal measure` writes. The arguments are
    that command's flags; `columns={"id": "tag"}` is `--column id=tag`, and `measures` is
    `--columns`. What the command says of the fish, frames and gaps is given as a `TracksAccount`
    warning, and as the result's `account`.
    """
    source, array = _source(tracks)
    request = {
        "source": source,
        "fps": _finite("fps", fps),
        "scale": _finite("scale", scale),
        "y_down": bool(y_down),
        "keypoint": keypoint,
        "min_likelihood": _finite("min_likelihood", min_likelihood),
        "columns": list((columns or {}).items()),
        "group_radius": _finite("group_radius", group_radius),
        "protocol": {
            "species": species,
            "average_from": whole_or_none("average_from", average_from),
            "columns": names_of(measures),
        },
    }
    table, account, averages = _native.measure(json.dumps(request), array)
    pass_on([account], TracksAccount)
    frames = Frames(rows_of(table))
    frames.account = account
    frames.averages = summary_of(averages or "{}")
    return frames


def _source(tracks: object) -> tuple[dict[str, object], bytes]:
    """The paths of some files, or else the shape of an array and its bytes."""
    if hasattr(tracks, "to_csv"):
        raise TypeError("tracks must be paths or an array; write a DataFrame with its to_csv")
    if isinstance(tracks, Mapping):
        raise TypeError(f"tracks must be paths or one array; choose one of {list(tracks)}")
    if isinstance(tracks, str | os.PathLike):
        return {"paths": [os.fspath(tracks)]}, b""
    if isinstance(tracks, Iterable) and getattr(tracks, "ndim", 1) == 1:
        tracks = items = list(tracks)
        if all(isinstance(item, str | os.PathLike) for item in items):
            return {"paths": [os.fspath(path) for path in items]}, b""

    array: NDArray[Any] = np.ma.asarray(tracks)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"tracks must be paths or real numbers, not {array.dtype}")
    if array.ndim != 3 or array.shape[2] != 2:
        raise ValueError(f"tracks must have the shape (frames, fish, 2), not {array.shape}")
    # What a mask hides is a gap, whatever number lies under it.
    positions = np.ma.filled(array.astype(np.float64), np.nan)
    return {"array": {"frames": array.shape[0], "fish": array.shape[1]}}, positions.tobytes()


def _finite(name: str, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}")
    return None if value is None else float(value)
