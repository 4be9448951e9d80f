"""States as bits: each finite-domain variable takes a run of levels in the diagrams."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate

from ..task.ground import Task
from ..task.invariants import NONE, Group, fields
from .diagrams import EMPTY, PYTHON_STEP, Diagrams
from .ordering import close_order


def domains_of(task: Task, groups: Sequence[Group]) -> list[list[int]]:
    """For each variable the atoms that are its values. Every basic atom is among them."""
    domains = fields(groups)
    grouped = {atom for domain in domains for atom in domain}
    return domains + [[NONE, atom] for atom in range(task.first_derived) if atom not in grouped]


def bit_count(domain: Sequence[int]) -> int:
    return (len(domain) - 1).bit_length()


class Encoding:
    """`domains` has the variables from the top level down, and `facts` each basic atom's variable and value."""

    def __init__(self, task: Task, groups: Sequence[Group]) -> None:
        self.diagrams = Diagrams()
        domains = domains_of(task, groups)
        order, self.diagrams.work = close_order(len(domains), _dependencies(task, _facts(domains)))
        self.domains = [domains[variable] for variable in order]
        self.facts = _facts(self.domains)
        self._starts = list(accumulate(map(bit_count, self.domains), initial=0))

    def where(self, variable: int, value: int) -> int:
        """The set of the states in which the variable has this value."""
        return self.diagrams.cube(self._bits(variable, value))

    def where_any(self, facts: Iterable[tuple[int, int]]) -> int:
        bottom_up = sorted(facts, reverse=True)
        return reduce(self.diagrams.union, [self.where(*fact) for fact in bottom_up], EMPTY)

    def assignment(self, variable: int, value: int) -> int:
        """The relation that gives the variable this value."""
        return self.diagrams.assignment(self._bits(variable, value))

    def state(self, atoms: Collection[int]) -> int:
        """The set of the one state in which just these basic atoms hold."""
        values = dict(self.facts[atom] for atom in atoms)
        variables = range(len(self.domains))
        return self.diagrams.cube([bit for each in variables for bit in self._bits(each, values.get(each, 0))])

    def pick(self, states: int) -> set[int]:
        """The true basic atoms of one of the states."""
        bits, atoms = self.diagrams.pick(states, self._starts[-1]), set()
        for variable, domain in enumerate(self.domains):
            own = bits[self._starts[variable] : self._starts[variable + 1]]
            atoms.add(domain[reduce(lambda value, bit: 2 * value + bit, own)])
        return atoms - {NONE}

    def _bits(self, variable: int, value: int) -> list[tuple[int, int]]:
        start, end = self._starts[variable : variable + 2]
        self.diagrams.work += PYTHON_STEP * (2 + end - start)
        return [(level, value >> end - 1 - level & 1) for level in range(start, end)]


def _facts(domains: list[list[int]]) -> dict[int, tuple[int, int]]:
    facts = {atom: (variable, value) for variable, atoms in enumerate(domains) for value, atom in enumerate(atoms)}
    facts.pop(NONE, None)
    return facts


def _dependencies(task: Task, facts: dict[int, tuple[int, int]]) -> Iterator[tuple[frozenset[int], frozenset[int]]]:
    """Variables that are read, with those whose new values depend on them. An axiom ties up those of its body."""

    def changed(atoms: Iterable[int]) -> frozenset[int]:
        return frozenset([facts[atom][0] for atom in atoms if atom in facts])

    def read(literals: Iterable[int]) -> frozenset[int]:
        return changed([literal >> 1 for literal in literals])

    for operator in task.operators:
        yield read(operator.preconditions), changed(operator.adds + operator.deletes)
        for effect in operator.conditional_effects:
            yield read(operator.preconditions + effect.conditions), changed(effect.adds + effect.deletes)
    for axiom in task.axioms:
        yield read(axiom.body), read(axiom.body)
