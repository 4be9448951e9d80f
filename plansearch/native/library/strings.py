"""The methods of strings that puzzles use on whole boards. Python is asked for the others."""

from typing import Any

from plansearch.native.library.memory import fetch, push, push_all, scratch, view, window
from plansearch.native.library.registry import stands_for
from plansearch.native.library.sequences import Sequences, clamped, find

ONLY_POSITIONS = True
MAX_DIGITS = 18  # so many cannot overflow


def _is_text(value: Any) -> bool:
    return type(value) is str


def _is_at(text: Any, part: Any, position: int) -> Any:
    return window(text, position, len(part)) == part


def _find(text: Any, part: Any, start: int, stop: int) -> int:
    text, part = view(text, str), view(part, str)
    if len(part) == 1:
        return find(text, fetch(part, 0), start, stop)
    while start + len(part) <= stop:
        if _is_at(text, part, start):
            return start
        start += 1
    return -1


def _order(first: Any, second: Any) -> int:
    first, second = view(first, str), view(second, str)
    for position in range(min(len(first), len(second))):
        if fetch(first, position) != fetch(second, position):
            return ord(fetch(first, position)) - ord(fetch(second, position))
    return len(first) - len(second)


def _push_text(letters: Any, text: Any) -> None:
    assert _is_text(text)
    text = view(text, str)
    if len(text) == 1:
        push(letters, fetch(text, 0))
    else:
        push_all(letters, text)


def digits_of(number: int) -> Any:
    """As `str(number)`."""
    letters, rest = scratch(list), number
    while rest or not letters:
        digit = rest % 10 if number >= 0 else -(rest % -10)
        push(letters, chr(ord("0") + digit))
        rest = rest // 10 if number >= 0 else (rest + digit) // 10
    if number < 0:
        push(letters, "-")
    return view(letters, str)[::-1]


def number_in(text: Any, otherwise: Any) -> Any:
    """As `int(text)`, for a few plain digits."""
    if not 0 < len(text) <= MAX_DIGITS or not all("0" <= letter <= "9" for letter in text):
        return otherwise(text)
    number = 0
    for letter in text:
        number = 10 * number + ord(letter) - ord("0")
    return number


@stands_for(str)
class Strings(Sequences):
    def __contains__(self: Any, part: Any) -> Any:
        return _find(self, part, 0, len(self)) >= 0 if _is_text(part) else NotImplemented

    def __lt__(self: Any, other: Any) -> Any:
        return _order(self, other) < 0 if _is_text(other) else NotImplemented

    def __le__(self: Any, other: Any) -> Any:
        return _order(self, other) <= 0 if _is_text(other) else NotImplemented

    def find(self: Any, part: Any, start: Any = None, stop: Any = None, /) -> Any:
        assert _is_text(part)
        assert start is None or len(part) > 0
        return _find(self, part, clamped(start, len(self), 0), clamped(stop, len(self), len(self)))

    def index(self: Any, part: Any, start: Any = None, stop: Any = None, /) -> Any:
        position = self.find(part, start, stop)
        assert position >= 0
        return position

    def rfind(self: Any, part: Any, /) -> Any:
        assert _is_text(part)
        text, part = view(self, str), view(part, str)
        position = len(text) - len(part)
        while position >= 0 and not _is_at(text, part, position):
            position -= 1
        return max(position, -1)

    def rindex(self: Any, part: Any, /) -> Any:
        position = self.rfind(part)
        assert position >= 0
        return position

    def count(self: Any, part: Any, /) -> Any:
        assert _is_text(part)
        count, position = 0, _find(self, part, 0, len(self))
        while position >= 0:
            count, position = count + 1, _find(self, part, position + max(len(part), 1), len(self))
        return count

    def startswith(self: Any, part: Any, /) -> Any:
        return len(part) <= len(self) and _is_at(self, part, 0) if _is_text(part) else NotImplemented

    def endswith(self: Any, part: Any, /) -> Any:
        return (
            len(part) <= len(self) and _is_at(self, part, len(self) - len(part)) if _is_text(part) else NotImplemented
        )

    def replace(self: Any, old: Any, new: Any, count: Any = -1, /) -> Any:
        if not (_is_text(old) and _is_text(new) and len(old) > 0):
            return NotImplemented
        text, old, new = view(self, str), view(old, str), view(new, str)
        letters, position = scratch(list), 0
        while position < len(text):
            if (
                count != 0
                and fetch(text, position) == fetch(old, 0)
                and position + len(old) <= len(text)
                and _is_at(text, old, position)
            ):
                _push_text(letters, new)
                position, count = position + len(old), max(count - 1, -1)
            else:
                push(letters, fetch(text, position))
                position += 1
        return view(letters, str)

    def join(self: Any, parts: Any, /) -> Any:
        letters, separator, has_begun = scratch(list), view(self, str), False
        for part in parts:
            if has_begun and separator:
                _push_text(letters, separator)
            _push_text(letters, part)
            has_begun = True
        return view(letters, str)
