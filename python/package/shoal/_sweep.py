"""Sweeps, on this machine's cores or on any executor."""

import json
import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from typing import Any

from . import _native
from ._values import Path, Row, names_of, overrides, pass_on, rows_of, text_of, whole, whole_or_none

# A run's overrides and its seed.
Run = tuple[list[str], int]
# A run's fields of the table, its warnings, and the table of its time course.
Result = tuple[str, list[str], str]


def sweep(
    scene: Path,
    *,
    ticks: int,
    vary: Mapping[Any, Iterable[Any]] | None = None,
    repeats: int = 1,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    until: str | None = None,
    average_from: int | None = None,
    species: str | None = None,
    columns: Iterable[str] = (),
    every: int | None = None,
    executor: Executor | None = None,
) -> list[Row]:
    """Does a run for each combination of values and each seed, and returns a dict for each.

    `pandas.DataFrame` makes of them the table that `shoal sweep` writes.

    `vary` maps a key to its values. A tuple of keys moves together, and has a tuple for each step.

    With `every`, each dict has a "course": a dict for every so many ticks of its run.

    The runs go to `executor`, or else to a thread for each core. Each carries the scene and its
    files, so a worker needs only this package, and any run may safely be done twice.

    After Ctrl+C or a failure, the exception has the rows of the finished runs as its `rows`.
    """
    request = {
        "scene": os.fspath(scene),
        "overrides": overrides(set),
        "vary": [_axis(keys, steps) for keys, steps in (vary or {}).items()],
        "seed": whole_or_none("seed", seed),
        "repeats": whole("repeats", repeats, 1),
        "protocol": {
            "ticks": whole("ticks", ticks),
            "average_from": whole_or_none("average_from", average_from),
            "species": species,
            "until": until,
            "columns": names_of(columns),
            "every": whole_or_none("every", every, 1),
        },
    }
    plan = _native.Sweep(json.dumps(request))
    early_warnings = plan.warnings()
    pass_on(early_warnings)
    futures: list[Future[Result]] = []
    # Warnings are given inside the `try`, since the caller may have made them into errors.
    try:
        try:
            _run_all(plan, executor, futures)
        finally:
            rows, late_warnings = _harvest(plan, futures)
            pass_on([warning for warning in late_warnings if warning not in early_warnings])
    except BaseException as error:
        rows, _ = _harvest(plan, futures)
        vars(error)["rows"] = rows
        error.add_note(
            f"The {len(rows)} finished runs of the sweep are in this exception's `rows`; "
            "at a prompt or in a notebook, that is `sys.last_value.rows`."
        )
        raise
    return rows


def _axis(keys: str | Sequence[str], steps: Iterable[Any]) -> str:
    """Writes one entry of `vary` as the text that `--vary` takes."""
    if isinstance(steps, str):
        return f"{keys if isinstance(keys, str) else '+'.join(keys)}={steps}"
    if not isinstance(steps, Iterable):
        raise TypeError(f"vary needs a list of values for {keys!r}, not {steps!r}")
    names = [keys] if isinstance(keys, str) else keys
    rows = [[step] for step in steps] if isinstance(keys, str) else list(steps)
    if not rows or any(_length(row) != len(names) for row in rows):
        raise ValueError(
            f"vary needs at least one step for {keys!r}, each with a value for each key"
        )
    columns = zip(names, zip(*rows, strict=True), strict=True)
    return "+".join(f"{name}={','.join(map(_value, values))}" for name, values in columns)


def _length(row: object) -> int | None:
    return len(row) if isinstance(row, Sized) and not isinstance(row, str) else None


def _value(value: object) -> str:
    return value if isinstance(value, str) else text_of(value)


def _run(kit: bytes, run: Run, watch: Callable[[], None] = lambda: None) -> Result:
    return _native.run(kit, run, watch)


def _run_all(plan: _native.Sweep, executor: Executor | None, futures: list[Future[Result]]) -> None:
    """Does every run. Each joins `futures` at once, so the caller has them after a failure."""
    kit = plan.kit()
    if executor is not None:
        _wait_for((executor.submit(_run, kit, run) for run in plan.runs()), futures)
        return

    # Only the main thread hears Ctrl+C, so it tells the runs that are under way.
    is_over = threading.Event()

    def watch() -> None:
        if is_over.is_set():
            raise CancelledError

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        try:
            _wait_for((threads.submit(_run, kit, run, watch) for run in plan.runs()), futures)
        finally:
            is_over.set()


def _wait_for(submissions: Iterable[Future[Result]], futures: list[Future[Result]]) -> None:
    """Waits for all runs. After an error or Ctrl+C, those that have not begun are cancelled."""
    try:
        futures.extend(submissions)
        for future in futures:
            future.result()
    finally:
        for future in futures:
            future.cancel()


def _harvest(plan: _native.Sweep, futures: list[Future[Result]]) -> tuple[list[Row], list[str]]:
    """The rows of the runs that have finished, in order, and each of their warnings once."""
    results: list[str | None] = []
    warnings: list[str] = []
    courses: list[str] = []
    for future in futures:
        has_finished = future.done() and not future.cancelled() and future.exception() is None
        fields, of_run, course = future.result() if has_finished else (None, [], "")
        results.append(fields)
        warnings += of_run
        courses += [course] if has_finished else []
    table, of_table = plan.table(results)
    rows = rows_of(table)
    for row, course in zip(rows, courses, strict=True):
        if course:
            row["course"] = rows_of(course)
    return rows, list(dict.fromkeys(warnings + of_table))
