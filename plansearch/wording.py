"""Numbers and users' values, as they appear in messages."""

import reprlib
from collections.abc import Iterable

from plansearch.engine import costs

_SHORT = reprlib.Repr()
_SHORT.maxother = _SHORT.maxstring = 200
_SHORT.maxtuple = _SHORT.maxlist = _SHORT.maxset = _SHORT.maxfrozenset = _SHORT.maxdict = 30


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
    """Text that cannot steer a terminal or break a line."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in str(text))


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The tail of a message about a misspelt name; empty if no known name is close."""
    from difflib import get_close_matches

    matches = get_close_matches(name, sorted(known), n=1)
    return f"; did you mean {matches[0]}?" if matches else ""
