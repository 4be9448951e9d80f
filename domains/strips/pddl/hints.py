"""Messages for the slips that people make in formulas, each with its mend."""

from collections.abc import Collection

from .declarations import unknown
from .expressions import ASSIGNMENTS, COMPARISONS, DURATION, TOTAL_COST, TOTAL_TIME
from .lifted import ROOT_TYPE, Domain
from .syntax import CONNECTIVES

NEEDS_AND = "put (and ...) around several conditions or effects"
NO_PREDICATES = {
    "preference": "preferences are not supported",
    "oneof": "nondeterministic effects (oneof) are not supported",
    "probabilistic": "nondeterministic effects (probabilistic) are not supported",
    "if": "PDDL has no if; write when in an effect, and imply in a condition",
    "!=": "PDDL has no !=; write (not (= A B))",
    "==": "PDDL has no ==; write (= A B)",
}
NO_FUNCTIONS = {
    "#t": "continuous effects (#t) are not supported",
    "is-violated": "preferences are not supported",
    TOTAL_TIME[0]: "total-time belongs in the metric",
    DURATION[0]: "?duration belongs in a durative action",
}


def no_predicate(name: str, domain: Domain, derived: Collection[str]) -> str:
    """Why `name` cannot head an atom."""
    if name in domain.functions:
        return f"{name} is a function, not a predicate; compare it, as in (> ({name} ...) 0), or assign to it"
    if name in ASSIGNMENTS:
        return f"{name} belongs in an effect"
    if name in COMPARISONS:
        return f"{name} belongs in a condition"
    if name in derived:
        return f"the derived predicate {name} must be declared in :predicates too"
    return NO_PREDICATES.get(name) or unknown("predicate", name, [*domain.predicates, *CONNECTIVES, *ASSIGNMENTS])


def no_function(name: str, domain: Domain) -> str:
    """Why `name` cannot head a numeric expression."""
    if name in domain.predicates:
        return f"{name} is a predicate, not a function, so it has no number"
    return NO_FUNCTIONS.get(name) or unknown("function", name, [*domain.functions, *TOTAL_COST])


def no_term(term: str, known: list[str], domain: Domain) -> str:
    """Why `term` cannot be an argument, where just the `known` objects and variables can."""
    kind = "variable" if term[0] == "?" else "object"
    for name in known:
        if name.startswith(f"{term}-") and name[len(term) + 1 :] in ("", *domain.types):
            return f"{unknown(kind, term, ())}; to give it a type, put spaces around the dash in {name}"
    return unknown(kind, term, [name for name in known if name[0] == "?" or kind == "object"])


def pedigree(types: frozenset[str], domain: Domain) -> str:
    """An object's types in words. Those above are named too, since the slip may be in `:types`."""
    lowest = domain.lowest(types)
    above = sorted(types.difference(lowest, [ROOT_TYPE]))
    return " and ".join(lowest) + (f", a kind of {' and '.join(above)}" if above else "")
