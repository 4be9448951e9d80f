"""A task as decision diagrams: its goal, its operators, and what holds in every state of every plan."""

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from ..simplifying.structure import Structure
from ..task.ground import Axiom, ConditionalEffect, Operator
from ..task.invariants import NONE
from ..task.variables import literals_of
from .diagrams import EMPTY, PYTHON_STEP, WHOLE
from .encoding import Encoding

MAX_MERGED_NODES = 60_000
MAX_MERGING_WORK = 25_000_000


class SymbolicTask:
    """`build` makes the `goal`, a few `relations` for each cost, and the `constraints`.

    The constraints keep a backward search from filling up with states that cannot be (Torralba, Alcázar, Kissmann
    and Edelkamp 2017). A derived atom has no bits: it stands for the set of the states in which it holds (Speck,
    Geißer, Mattmüller and Torralba 2019).
    """

    def __init__(self, structure: Structure, costs: Sequence[int]) -> None:
        self._structure, self._task, self._costs = structure, structure.task, costs
        self.encoding = Encoding(self._task, structure.groups)
        self.diagrams = self.encoding.diagrams
        self._literals = [literals_of(domain) for domain in self.encoding.domains]
        self._holds = [EMPTY] * len(self._task.atoms)  # for each atom, the states in which it does
        for atom, fact in self.encoding.facts.items():
            self._holds[atom] = self.encoding.where(*fact)
        self.goal = EMPTY
        self.relations: dict[int, deque[int]] = defaultdict(deque)
        self.constraints = deque[int]()

    def build(self) -> Iterator[None]:
        """A little at each step."""
        for _, stratum in groupby(self._task.axioms, lambda axiom: axiom.stratum):
            yield from self._derive(list(stratum))
        self.goal = yield from self._patiently(partial(self._where_all, self._task.goal))
        for operator, cost in zip(self._task.operators, self._costs, strict=True):
            relation = yield from self._patiently(partial(self._relation, operator))
            self.relations[cost].append(relation)
        for relations in self.relations.values():
            yield from self._merge(relations, self.diagrams.either)
        for constraint in self._constraints():
            self.constraints.append(constraint)
            yield
        yield from self._merge(self.constraints, self.diagrams.both)

    def roots(self) -> list[int]:
        """The diagrams that it holds."""
        return [self.goal, *self._holds, *self.constraints, *(one for each in self.relations.values() for one in each)]

    def _patiently(self, make: Callable[[], int]) -> Generator[None, None, int]:
        """One diagram can outgrow any memory, so the other searches get their turns between the tries."""
        yield
        while (diagram := self.diagrams.attempt(make)) is None:
            yield
        return diagram

    def _derive(self, axioms: list[Axiom]) -> Iterator[None]:
        """Take one stratum to its fixed point."""
        has_grown = True
        while has_grown:
            has_grown = False
            for axiom in axioms:
                states = yield from self._patiently(partial(self._after_axiom, axiom))
                has_grown |= states != self._holds[axiom.head]
                self._holds[axiom.head] = states

    def _after_axiom(self, axiom: Axiom) -> int:
        return self.diagrams.union(self._holds[axiom.head], self._where_all(axiom.body))

    def _where_all(self, literals: Sequence[int], states: int = WHOLE) -> int:
        """Those of the states in which the literals hold."""
        self.diagrams.work += PYTHON_STEP * (1 + len(literals))
        for literal in literals:
            narrow = self.diagrams.without if literal & 1 else self.diagrams.both
            states = narrow(states, self._holds[literal >> 1])
        return states

    def _relation(self, operator: Operator) -> int:
        diagrams, facts = self.diagrams, self.encoding.facts
        adds: dict[int, list[tuple[int, int]]] = defaultdict(list)  # by variable: a value, and where it gets that
        cleared: dict[int, int] = defaultdict(lambda: EMPTY)  # by variable: where its true atom is deleted
        for effect in (ConditionalEffect((), operator.adds, operator.deletes), *operator.conditional_effects):
            fires = self._where_all(effect.conditions)
            for variable, value in map(facts.__getitem__, effect.adds):
                adds[variable].append((value, fires))
            for atom in effect.deletes:
                cleared[facts[atom][0]] = diagrams.union(cleared[facts[atom][0]], self._where_all([2 * atom], fires))
        changed = sorted(adds.keys() | cleared.keys(), reverse=True)
        implied = self._ruled_out(changed, operator.preconditions)
        relation = diagrams.staying(self._where_all([*operator.preconditions, *implied]))
        for variable in changed:  # value 0 is `NONE`; where a variable lacks that, each delete comes with an add
            relation = diagrams.together(relation, self._change(variable, [*adds[variable], (0, cleared[variable])]))
        return relation

    def _ruled_out(self, variables: list[int], preconditions: tuple[int, ...]) -> list[int]:
        """Literals that exclude these variables' impossible old values, which a step backward would else make up."""
        if (pairs := self._structure.pairs) is None:
            return []
        known = {self.encoding.facts[literal >> 1][0] for literal in preconditions if not literal & 1}
        literals = [literal for each in variables if each not in known for literal in self._literals[each]]
        self.diagrams.work += PYTHON_STEP * (len(preconditions) + len(literals))
        return [literal ^ 1 for literal in literals if literal != NONE and not pairs.goes_with(literal, preconditions)]

    def _change(self, variable: int, cases: Iterable[tuple[int, int]]) -> int:
        """The relation that gives a variable the first value whose states include the old state, or else leaves it."""
        diagrams, relation, rest = self.diagrams, EMPTY, WHOLE
        for value, states in cases:
            diagrams.work += 5 * PYTHON_STEP
            if (here := diagrams.both(rest, states)) != EMPTY:
                case = diagrams.together(diagrams.staying(here), self.encoding.assignment(variable, value))
                relation, rest = diagrams.either(relation, case), diagrams.without(rest, here)
        return diagrams.either(relation, diagrams.staying(rest))

    def _constraints(self) -> Iterator[int]:
        """Variables have values, no two facts are mutex, and the invariants hold."""
        diagrams, encoding, pairs = self.diagrams, self.encoding, self._structure.pairs
        later = [(variable, value, one) for variable, own in enumerate(self._literals) for value, one in enumerate(own)]
        for variable, own in enumerate(self._literals):
            later, allowed = later[len(own) :], EMPTY
            for value, literal in enumerate(own):
                rivals = []
                if pairs is not None and literal != NONE:
                    rivals = [fact[:2] for fact in later if fact[2] != NONE and not pairs.has(literal, fact[2])]
                    diagrams.work += PYTHON_STEP * len(later) // 4
                alone = diagrams.without(encoding.where(variable, value), encoding.where_any(rivals))
                allowed = diagrams.union(allowed, alone)
            yield allowed
        for atoms, is_full in self._structure.groups:
            none, one = WHOLE, EMPTY  # of the atoms so far
            for atom in sorted(atoms, key=encoding.facts.__getitem__, reverse=True):
                one = diagrams.union(self._where_all([2 * atom + 1], one), self._where_all([2 * atom], none))
                none = self._where_all([2 * atom + 1], none)
            yield one if is_full else diagrams.union(one, none)

    def _merge(self, parts: deque[int], join: Callable[[int, int], int]) -> Iterator[None]:
        """Join neighbours, round after round, while the results stay small."""
        diagrams, growing = self.diagrams, len(parts)  # so many at the left end may yet be joined
        while growing > 1:
            one, other = parts.popleft(), parts.popleft()
            growing -= 1
            diagrams.work += 5 * PYTHON_STEP
            joined = diagrams.attempt(partial(join, one, other), MAX_MERGING_WORK)
            if joined is None or diagrams.size(joined) > MAX_MERGED_NODES:
                joined, larger = sorted([one, other], key=diagrams.size)
                parts.append(larger)
            parts.insert(growing - 1, joined)
            yield
