"""A table of costs as a file. docs/jit.md gives the format."""

import json
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from plansearch.engine.limits import budget
from plansearch.errors import InputError
from plansearch.files import FilePath, writing
from plansearch.native.states import narrowed
from plansearch.wording import brief

TABLE_FORMAT = 1


def write_table(file: FilePath, states: Any, costs: Any) -> None:
    """`states` is an array of ints, or else a list."""
    listed = {"json": _to_json(states)} if isinstance(states, list) else {"states": states}
    with writing(file) as stream:
        np.savez(stream, table_format=TABLE_FORMAT, costs=narrowed(costs), **listed)


def read_table(file: FilePath) -> tuple[Any, Any]:
    """What `write_table` was given."""
    try:
        with Path(file).open("rb") as stream, np.lib.npyio.NpzFile(stream) as arrays:
            version = int(arrays["table_format"].item())
            if version <= TABLE_FORMAT:
                return _contents(arrays)
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError, zlib.error):
        raise InputError("this is not a table that plansearch saved, or it is damaged") from None
    raise InputError(f"this table has format {version}, but this plansearch reads only {TABLE_FORMAT}; upgrade it")


def _contents(arrays: Any) -> tuple[Any, Any]:
    costs = arrays["costs"].astype(np.float64, casting="safe")
    if "json" in arrays:
        states = list(map(_to_state, json.loads(arrays["json"].tobytes())))
    else:
        states = arrays["states"]
        if not (states.ndim in (1, 2) and states.size and np.can_cast(states.dtype, np.int64)):
            raise ValueError
    if costs.shape != (len(states),) or not np.all(costs >= 0):
        raise ValueError
    return states, costs


def _to_json(states: list[Any]) -> Any:
    items = []
    for state in states:
        budget.tick()
        try:
            items.append(json.dumps(state, default=_as_plain))
            if _to_state(json.loads(items[-1])) != state:
                raise TypeError
        except (TypeError, KeyError):
            parts = "numbers, strings, tuples and frozensets"
            raise InputError(f"a saved state is made of {parts}, but {brief(state)} is not; use pickle") from None
    return np.frombuffer(f"[{','.join(items)}]".encode(), np.uint8)


def _as_plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, frozenset):
        return {"set": sorted(value, key=repr)}
    raise TypeError


def _to_state(item: Any) -> Any:
    if isinstance(item, dict):
        return frozenset(map(_to_state, item["set"]))
    return tuple(map(_to_state, item)) if isinstance(item, list) else item
