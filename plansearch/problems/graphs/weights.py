"""The name of a weight. networkx counts 1 for an edge without it, so a slip would silently count edges."""

from itertools import islice
from numbers import Number
from typing import Any

from plansearch.errors import InputError
from plansearch.problems.graphs.edges import attributes_of
from plansearch.wording import brief

DEFAULT = "weight"
SAMPLE = 64


def check_weight(graph: Any, weight: Any) -> tuple[str, ...]:
    """Refuse a name that no edge has. The default may be missing, with a note if the edges have other numbers."""
    if weight is None or callable(weight):
        return ()
    try:
        hash(weight)
    except TypeError:
        raise InputError(f"weight is the name of an attribute, a function or None; not {brief(weight)}") from None
    sample = list(islice(attributes_of(graph), SAMPLE))
    if not sample or any(weight in attributes for attributes in sample):
        return ()
    others = dict.fromkeys(name for each in sample for name, value in each.items() if isinstance(value, Number))
    # Only what looks like a slip is worth a look at all edges.
    if (weight == DEFAULT and not others) or any(weight in attributes for attributes in attributes_of(graph)):
        return ()
    names = ", ".join(map(brief, islice(others, 8)))
    if weight == DEFAULT:
        return (f"No edge has a 'weight', so each costs 1. To count one of {names}, pass its name as weight.",)
    hint = f"they have {names}" if others else "weight=None counts edges"
    raise InputError(f"no edge has the attribute {brief(weight)}; {hint}")
