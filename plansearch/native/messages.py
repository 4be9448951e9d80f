"""Numba's page of typing errors, as one line about the user's code."""

import linecache
import re

from plansearch.errors import DomainError
from plansearch.native.operations.base import ADVICE_MARKS, OURS
from plansearch.native.translation.program import Program

OPENING, CLOSING = ADVICE_MARKS
PLACE = re.compile(rf'<{OURS}(\d+)>(?:", line | \()(\d+)')
SUBSET = "use numbers, tuples of ints, arrays and loops"
CAUSES = {
    rf"{OPENING}(.*?){CLOSING}": r"\1",
    rf"Cannot unify .* for '(?!{OURS})([^\W\d]\w*)": r"\1 holds values of different types; use a variable for each",
    r"Cannot unify": "its values differ in type; make them all numbers, or all tuples of one length",
    r"Can't unify return type": "the function returns values of different types; return one kind",
    r"Can't unify yield type": "the function yields values of different types; yield one kind",
    r"Unknown attribute '(\w+)'": rf"there is no .\1 for this value; {SUBSET}",
    r"[Rr]ecursi": "the type of this recursion is unknown; return a plain value in its first case, or write a loop",
    r"function getitem>.*?\n.*?\n.*?getitem\((?:Uni)?Tuple.*slice": (
        "a slice of a tuple has no fixed length; loop over it, or use replaced(state, i, value)"
    ),
    r"function getitem>.*?\n.*?\n.*?getitem\(Tuple": "the items of this tuple differ in type; index it with constants",
    r"function getitem>.*?\n.*?\n.*?getitem\(.*, float64\)": (
        "this index is a float, as is any variable that may hold one, such as inf; put int(...) around it"
    ),
    r"function getitem>": "an index is an int, and only tuples, lists, arrays and tables have items",
    r"function getiter>|Invalid use of getiter": "a loop takes a range, a list, an array, or a tuple of like items",
    r"wrong tuple length|failed to unpack": "the names do not match the items to unpack",
    r"Cannot infer the type of variable|list\(undefined\)": "a list stays empty, so its type is unknown; leave it out",
    r"<(?:built-in )?(?:function|class|ufunc) '?(?!jit__|define)([\w.]+)": (
        rf"Numba has no \1 for these values; {SUBSET}"
    ),
}


def explained(report: str, program: Program) -> DomainError:
    """The innermost error comes first in the report."""
    report = re.sub(r"\x1b\[[\d;]*m", "", report)
    place = PLACE.search(report)
    file, line = (program.functions[int(place[1])].file, int(place[2])) if place else program.sites[0][:2]
    found = ((re.search(pattern, report), cause) for pattern, cause in CAUSES.items())
    cause = next((match.expand(cause) for match, cause in found if match), SUBSET)
    return DomainError(f"jit cannot compile `{linecache.getline(file, line).strip()}`: {cause}", file, line)
