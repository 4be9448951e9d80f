"""Numbers and users' values, as they appear in messages."""

import re
import reprlib
from collections.abc import Iterable

from plansearch.engine import costs

_SHORT = reprlib.Repr()
_SHORT.maxother = _SHORT.maxstring = 200
_SHORT.maxtuple = _SHORT.maxlist = _SHORT.maxset = _SHORT.maxfrozenset = _SHORT.maxdict = 30
# Control characters, line separators, what reorders the text after it, and what UTF-8 or XML cannot hold.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufff9-\ufffb\ufffe\uffff]")
_ESCAPE = re.compile(r"\\(?:\\|(x[0-9a-f]{2}|u[0-9a-f]{4}|U000[0-9a-f]{5}))")


def brief(value: object) -> str:
    """`repr`, cut to a length that suits a message."""
    return _SHORT.repr(value)


def number(value: float) -> str:
    """A cost or an estimate: whole numbers in full, others with the fewest digits that only rounding separates."""
    if isinstance(value, int) or (abs(value) <= costs.MAX_COST and value == int(value)):
        return str(int(value))
    texts = (f"{float(value):.{digits}g}" for digits in (15, 16, 17))
    return next(text for text in texts if costs.ties(float(text), value))


def plain(text: object) -> str:
    """Text that cannot steer a terminal or break a line. The joiners and spaces of all scripts stay as they are."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text if isinstance(text, str) else unescaped(str(text)))


def unescaped(text: str) -> str:
    """Restore the joiners and spaces that `repr` escapes in the strings of a tuple or a set."""

    def restore(match: re.Match[str]) -> str:
        character = match[1] and chr(int(match[1][1:], 16))
        return character if character and not character.isascii() and not _CONTROL.match(character) else match[0]

    return _ESCAPE.sub(restore, text)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The tail of a message about a misspelt name; empty if no known name is close."""
    from difflib import get_close_matches

    matches = get_close_matches(name, sorted(known), n=1)
    return f"; did you mean {matches[0]}?" if matches else ""
