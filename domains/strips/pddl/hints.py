"""Messages for the slips that people make in formulas, each with its mend."""

from collections.abc import Collection

from .declarations import unknown
from .lifted import ROOT_TYPE, Domain
from .syntax import CONNECTIVES

NUMERIC_WORDS = (
    *("<", "<=", ">", ">=", "+", "-", "*", "/"),
    *("increase", "decrease", "assign", "scale-up", "scale-down"),
)
NUMERIC_FLUENTS = "numeric fluents are not supported"
ONLY_COSTS = f"{NUMERIC_FLUENTS}: the only use of numbers is (increase (total-cost) COST) in an effect"
NEEDS_AND = "put (and ...) around several conditions or effects"
NO_PREDICATES = {
    "preference": "preferences are not supported",
    "oneof": "nondeterministic effects (oneof) are not supported",
    "probabilistic": "nondeterministic effects (probabilistic) are not supported",
    "if": "PDDL has no if; write when in an effect, and imply in a condition",
    "!=": "PDDL has no !=; write (not (= A B))",
    "==": "PDDL has no ==; write (= A B)",
}


def no_predicate(name: str, domain: Domain, derived: Collection[str]) -> str:
    """Why `name` cannot head an atom."""
    if name in NUMERIC_WORDS or name in domain.functions:
        return ONLY_COSTS
    if name in derived:
        return f"the derived predicate {name} must be declared in :predicates too"
    return NO_PREDICATES.get(name) or unknown("predicate", name, [*domain.predicates, *CONNECTIVES])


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
