"""The tables of one problem, the rules that fill them, and the numbering of the atoms that they reach."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from attrs import frozen

from plansearch.engine.containers.vector import IntVector
from plansearch.engine.limits import budget

from ..pddl.atoms import Atom
from ..pddl.expressions import rounded
from ..pddl.lifted import EQUALS, LiftedProblem, Literal, Parameter
from .joins import Join, Pattern, saturate
from .schemas import LiftedLiterals
from .tables import Table

Scope = Mapping[str, int]
"""The term of each variable in force."""
Match = tuple[Table, list[int]]
"""A table and a term for each of its columns."""


@frozen
class Body:
    """A conjunctive query. Its `variables` are those that it must bind itself."""

    required: tuple[Match, ...] = ()
    forbidden: tuple[Match, ...] = ()
    variables: tuple[int, ...] = ()

    def __add__(self, other: "Body") -> "Body":
        return Body(self.required + other.required, self.forbidden + other.forbidden, self.variables + other.variables)


Filters = Callable[[Sequence[int]], Sequence[Body]]
"""For the variables of an action or a rule, queries of which one matches each instance that is wanted."""


class Database:
    """A table for each predicate and function, which starts as the initial state."""

    def __init__(self, problem: LiftedProblem) -> None:
        domain = problem.domain
        self.problem = problem
        self.objects = list(problem.objects)
        self.binding = IntVector()
        self.fluents = domain.changing_predicates()
        self.predicates = {name: Table(len(parameters)) for name, parameters in domain.predicates.items()}
        self.predicates[EQUALS] = Table(2)
        self.functions = {name: Table(len(parameters)) for name, parameters in domain.functions.items()}
        self.values: dict[str, list[float]] = {name: [] for name in domain.functions}
        self.atoms: list[Atom] = []
        self._object_terms = {name: number for number, name in enumerate(self.objects)}
        self._members: dict[tuple[str, ...], Table] = {}
        self._ranges: dict[int, Table] = {}
        self._rules: list[tuple[Join, list[Pattern]]] = []
        self._atoms_of_rows: dict[str, list[int]] = {}
        self._numbers: list[int] = []
        self._fill()

    def declare(self, parameters: Sequence[Parameter], scope: Scope) -> tuple[list[int], Scope]:
        """A new variable for each parameter, and the scope that has them too."""
        variables = list(range(self.binding.size, self.binding.size + len(parameters)))
        inner = dict(scope)
        for parameter, variable in zip(parameters, variables, strict=True):
            self.binding.append(-1)
            inner[parameter.name] = variable
            self._ranges[variable] = self._members_of(parameter.types)
        return variables, inner

    def terms(self, atom: Atom, scope: Scope) -> list[int]:
        budget.tick()
        return [scope[term] if term in scope else self._object_terms[term] for term in atom[1:]]

    def match(self, atom: Atom, scope: Scope) -> Match:
        return self.predicates[atom[0]], self.terms(atom, scope)

    def pattern(self, match: Match) -> Pattern:
        return Pattern(match[0], match[1], self.binding)

    def join(self, body: Body, outputs: list[int]) -> Join:
        """The join of `body`, in which every variable keeps to its type."""
        used = {term for _, terms in body.required for term in terms}
        ranges = [(self._ranges[variable], [variable]) for variable in body.variables]
        typed = [(table, terms) for table, terms in ranges if table.size < len(self.objects) or terms[0] not in used]
        required, forbidden = list(map(self.pattern, [*body.required, *typed])), list(map(self.pattern, body.forbidden))
        return Join(required, forbidden, outputs, self.binding)

    def add_rule(self, body: Body, heads: Sequence[Match]) -> None:
        outputs = [term for _, terms in heads for term in terms]
        self._rules.append((self.join(body, sorted(set(outputs))), list(map(self.pattern, heads))))

    def set_alarm(self, rows: int, alarm: Callable[[], None]) -> None:
        """Call `alarm` whenever one of the rules so far has filled a table with so many rows."""
        for join, _ in self._rules:
            join.set_alarm(rows, alarm)

    def saturate(self) -> None:
        """Apply the rules until nothing new follows."""
        saturate(self._rules)

    def number_atoms(self, predicates: Iterable[str]) -> None:
        """Append the atoms of these predicates, whose tables are complete, to `atoms`."""
        for predicate in predicates:
            table = self.predicates[predicate]
            numbers = self._atoms_of_rows[predicate] = [0] * table.size
            for row in table.sorted_rows(len(self.objects)):
                budget.tick()
                numbers[row] = len(self.atoms)
                self.atoms.append((predicate, *table.names(row, self.objects)))
        self._numbers += range(len(self._numbers), 2 * len(self.atoms))

    def initial_atoms(self) -> tuple[int, ...]:
        """The numbers of the atoms that hold at the start: they are the first rows of their tables."""
        counts = Counter(atom[0] for atom in self.problem.initial)
        return tuple(sorted(atom for name, atoms in self._atoms_of_rows.items() for atom in atoms[: counts[name]]))

    def literals(self, literals: Iterable[Literal], scope: Scope) -> LiftedLiterals:
        """The literals, ready to be instantiated. The atoms must have their numbers."""
        entries = [
            (
                self.pattern(self.match(literal.atom, scope)),
                literal.negated,
                self._atoms_of_rows.get(literal.atom[0]),
            )
            for literal in literals
        ]
        return LiftedLiterals(entries, self._numbers)

    def _fill(self) -> None:
        for number in range(len(self.objects)):
            budget.tick()
            self.binding.append(number)
            self.predicates[EQUALS].insert([number, number])
        for atom in self.problem.initial:
            self.predicates[atom[0]].insert(self.terms(atom, {}))
        for term, value in self.problem.values.items():
            self.functions[term[0]].insert(self.terms(term, {}))
            self.values[term[0]].append(rounded(value))

    def _members_of(self, types: tuple[str, ...]) -> Table:
        if types not in self._members:
            table = self._members[types] = Table(1)
            for name in self.problem.objects_of(types):
                budget.tick()
                table.insert([self._object_terms[name]])
        return self._members[types]
