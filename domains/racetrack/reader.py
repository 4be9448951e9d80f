"""Track files: JSON, or the course's `NAME = [start, finish, walls]` in a Python file that is never run."""

import ast
import json
import os
from typing import Any

from plansearch.errors import InputError
from plansearch.files import FilePath, naming, read_text
from plansearch.user_code.loading import is_reference, split_reference
from plansearch.wording import did_you_mean

from .model import Track

KEYS = ("start", "finish", "walls")


def load(source: FilePath) -> Track:
    """Read `TRACK.json` or `FILE.py:NAME`. A Python file with only one track needs no name."""
    file, name = split_reference(os.fspath(source))
    with naming(file):
        return _from_course_file(file, name) if is_reference(file) else _from_json(read_text(file))


def dumps(track: Track) -> str:
    """The text of a track's JSON file, one wall a line."""
    walls = ",\n".join(f"    {json.dumps(wall)}" for wall in track.walls)
    start, finish = json.dumps(track.start), json.dumps(track.finish)
    return f'{{\n  "start": {start},\n  "finish": {finish},\n  "walls": [\n{walls}\n  ]\n}}\n'


def course_problems(file: FilePath) -> dict[str, ast.List | ast.Tuple]:
    """What a Python file assigns that looks like `[start, finish, walls]`, by name."""
    try:
        statements = ast.parse(read_text(file)).body
    except SyntaxError as error:
        raise InputError(f"not valid Python: {error.msg}", file, error.lineno) from None
    except (RecursionError, MemoryError):
        raise InputError("it is nested too deeply to be a file of tracks", file) from None
    problems = {}
    for statement in statements:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=value)
            ) if isinstance(value, ast.List | ast.Tuple) and _has_shape_of_problem(value):
                problems[name] = value
    return problems


def _has_shape_of_problem(value: ast.List | ast.Tuple) -> bool:
    """Three parts, of which the first may be a point: a list of three walls or names is no problem."""
    match value.elts:
        case [ast.Constant(), _, _]:
            return False
        case [ast.List(elts=[first, *_]) | ast.Tuple(elts=[first, *_]), _, _]:
            return not isinstance(first, ast.List | ast.Tuple)
    return False


def _from_course_file(file: str, name: str | None) -> Track:
    problems = course_problems(file)
    if not name and len(problems) == 1:
        [name] = problems
    if name not in problems:
        wanted = f"no track is called {name}" if name else f"say which track, as in {file}:NAME"
        held = ", ".join(problems) or "nothing of the form NAME = [start, finish, walls]"
        raise InputError(f"{wanted} (it has {held}){did_you_mean(name or '', problems)}")
    line = problems[name].lineno
    try:
        parts = ast.literal_eval(problems[name])
    except (ValueError, TypeError):
        raise InputError(f"{name} must be written out in numbers: this file is read, never run", line=line) from None
    try:
        return Track(*parts)
    except InputError as error:
        raise InputError(error.cause, line=line) from None


def _from_json(text: str) -> Track:
    try:
        data = json.loads(text, object_pairs_hook=_by_lower_case_key)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON: {error.msg}" if text.strip() else "the file is empty"
        raise InputError(cause, line=error.lineno, column=error.colno) from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("a number is too long, or the nesting too deep, for a track") from None
    if not isinstance(data, dict):
        raise InputError('a track is an object with "start", "finish" and "walls"')
    for key in KEYS:
        if key not in data:
            found = ", ".join(f'"{other}"' for other in data) or "nothing"
            raise InputError(f'the track has no "{key}" (it has {found})')
    return Track(*(data[key] for key in KEYS))


def _by_lower_case_key(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = {}
    for key, value in pairs:
        if key.lower() in data:
            raise InputError(f'"{key}" is given twice')
        data[key.lower()] = value
    return data
