"""Track files: JSON, or the course's `NAME = [start, finish, walls]` in a Python file that is never run."""

import json
import os
from typing import Any

from plansearch.errors import InputError
from plansearch.files import FilePath, naming, read_text
from plansearch.user_code.loading import is_reference, split_reference

from .course_files import read_track
from .model import Track

KEYS = ("start", "finish", "walls")
FORMS = 'a track is an object with "start", "finish" and "walls" in a JSON file, or FILE.py:NAME'


def load(source: FilePath) -> Track:
    """Read `TRACK.json` or `FILE.py:NAME`. A Python file with only one track needs no name."""
    file, name = split_reference(os.fspath(source))
    with naming(file):
        return read_track(file, name) if is_reference(file) else _from_json(read_text(file))


def dumps(track: Track) -> str:
    """The text of a track's JSON file, one wall a line."""
    walls = ",\n".join(f"    {json.dumps(wall)}" for wall in track.walls)
    start, finish = json.dumps(track.start), json.dumps(track.finish)
    return f'{{\n  "start": {start},\n  "finish": {finish},\n  "walls": [\n{walls}\n  ]\n}}\n'


def _from_json(text: str) -> Track:
    try:
        data = json.loads(text, object_pairs_hook=_by_lower_case_key)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON: {error.msg}" if text.strip() else "the file is empty"
        cause += "" if text.lstrip().startswith("{") else f"; {FORMS}"
        raise InputError(cause, line=error.lineno, column=error.colno) from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("a number is too long, or the nesting too deep, for a track") from None
    if not isinstance(data, dict):
        raise InputError(FORMS)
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
