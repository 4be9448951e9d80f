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
        self._views: dict[tuple[Table, tuple[Table | None, ...]], Table] = {}
        self._rules: list[tuple[Join, list[Pattern]]] = []
        self._atoms_of_rows: dict[str, list[int]] = {}
        self._numbers: list[int] = []
        self._fill()

    def declare(self, parameters: Sequence[Parameter], scope: Scope) -> tuple[list[int], Scope]:
        """A new variable for each parameter, and the scope that has them too."""
        variables = [self._variable() for _ in parameters]
        inner = dict(scope)
        for parameter, variable in zip(parameters, variables, strict=True):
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
        required = [self._typed(match) for match in body.required]
        required += [(self._ranges[variable], [variable]) for variable in body.variables if variable not in used]
        return self._join(required, body.forbidden, outputs)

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

    def _variable(self) -> int:
        self.binding.append(-1)
        return self.binding.size - 1

    def _members_of(self, types: tuple[str, ...]) -> Table:
        if types not in self._members:
            table = self._members[types] = Table(1)
            for name in self.problem.objects_of(types):
                budget.tick()
                table.insert([self._object_terms[name]])
        return self._members[types]

    def _typed(self, match: Match) -> Match:
        """The match on a view: a table, kept up by a rule, of the rows that fit the variables' types."""
        table, terms = match
        ranges = tuple(map(self._ranges.get, terms))
        if (table, ranges) not in self._views:
            self._views[table, ranges] = self._view(table, ranges)
        return self._views[table, ranges], terms

    def _view(self, table: Table, ranges: tuple[Table | None, ...]) -> Table:
        columns = [self._variable() for _ in ranges]
        filters = [
            (members, [column])
            for members, column in zip(ranges, columns, strict=True)
            if members is not None and members.size < len(self.objects)
        ]
        if not filters:
            return table
        view = Table(table.arity)
        join, heads = self._join([(table, columns), *filters], (), columns), [self.pattern((view, columns))]
        join.derive(heads)
        self._rules.append((join, heads))
        return view

    def _join(self, required: Iterable[Match], forbidden: Iterable[Match], outputs: list[int]) -> Join:
        return Join(list(map(self.pattern, required)), list(map(self.pattern, forbidden)), outputs, self.binding)
