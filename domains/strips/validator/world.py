"""What is true in a state of the lifted model: the validator's half of the meaning of PDDL.

Two things keep this quick on large tasks. A quantifier tries only the objects that the facts do not rule out,
also through the rules of derived predicates. And a derived atom is worked out only when it is asked for, and kept
until something that it may rest on changes.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain

from plansearch.engine.limits import budget

from ..pddl.atoms import Atom
from ..pddl.expressions import COMPARISONS, Expression, Number, evaluate
from ..pddl.lifted import (
    EQUALS,
    And,
    Comparison,
    Condition,
    Exists,
    Forall,
    Imply,
    LiftedProblem,
    Literal,
    Not,
    Or,
    Parameter,
    Rule,
)
from ..pddl.rewriting import Binding, bound, substitute, unbound
from ..pddl.strata import supports
from .facts import Facts

FEW = 2  # Among so few objects, trying each is quicker than narrowing further.


class Undefined(Exception):
    """The function term that is its argument has no value."""


class World:
    """A state of a problem, at first the initial one."""

    def __init__(self, problem: LiftedProblem) -> None:
        self.facts = Facts(problem.initial)
        self.values = dict(problem.values)
        self.objects_of = cache(lambda types: dict.fromkeys(problem.objects_of(types)))
        self.rules: dict[str, list[Rule]] = {}
        for rule in problem.domain.rules:
            self.rules.setdefault(rule.predicate, []).append(rule)
        self._derived: dict[str, dict[Atom, bool]] = {predicate: {} for predicate in self.rules}
        self._resting_on: dict[str, list[dict[Atom, bool]]] = defaultdict(list)
        for predicate, names in supports(problem.domain.rules).items():
            for name in names:
                self._resting_on[name].append(self._derived[predicate])
        self._questions: dict[int, list[Atom]] = {}
        self._unfolded: set[str] = set()

    def change(self, deletes: Iterable[Atom], adds: Collection[Atom], values: Mapping[Atom, Number]) -> list[Atom]:
        """Returns the atoms whose truth has changed."""
        changed = self.facts.change(deletes, adds)
        self.values.update(values)
        for atom in chain(changed, values) if self.rules else ():
            for known in self._resting_on.get(atom[0], ()):
                known.clear()
        return changed

    def value(self, expression: Expression, binding: Binding) -> Number:
        """Raises `Undefined` or `ZeroDivisionError` if it has none."""
        try:
            return evaluate(expression, lambda term: self.values[substitute(term, binding)])
        except KeyError as error:
            raise Undefined(error.args[0]) from None

    def holds(self, condition: Condition, binding: Binding, truth: bool = True) -> bool:
        """Whether the condition has this truth value. A comparison of undefined values has neither."""
        match condition:
            case Literal():
                return self._is_true(substitute(condition.atom, binding)) == (truth != condition.negated)
            case And() | Or():
                test = all if isinstance(condition, And) == truth else any
                return test(self.holds(part, binding, truth) for part in condition.parts)
            case Comparison():
                return self._compare(condition, binding) == (truth != condition.negated)
            case Not():
                return self.holds(condition.body, binding, not truth)
            case Imply():
                return self.holds(Or((Not(condition.premise), condition.conclusion)), binding, truth)
        if isinstance(condition, Exists) == truth:
            return any(True for _ in self.choices(condition.parameters, condition.body, binding, truth))
        return not any(True for _ in self.exceptions(condition.parameters, condition.body, binding, truth))

    def choices(
        self, parameters: Sequence[Parameter], condition: Condition, outer: Binding, truth: bool = True
    ) -> Iterator[Binding]:
        """Each way to bind `parameters` as well that gives the condition this truth value."""
        candidates = self._candidates(parameters, condition, unbound(parameters, outer), truth)
        return (binding for binding in candidates if self.holds(condition, binding, truth))

    def exceptions(
        self, parameters: Sequence[Parameter], condition: Condition, outer: Binding, truth: bool = True
    ) -> Iterator[Binding]:
        """Each way to bind `parameters` as well that does not give the condition this truth value."""
        candidates = self._candidates(parameters, condition, unbound(parameters, outer), not truth)
        return (binding for binding in candidates if not self.holds(condition, binding, truth))

    def _candidates(
        self, parameters: Sequence[Parameter], condition: Condition, binding: Binding, truth: bool
    ) -> Iterator[Binding]:
        """The bindings that the facts do not rule out. The variable with the fewest objects goes first."""
        budget.tick()
        if not parameters:
            yield binding
            return
        options = []
        for parameter in parameters:
            narrowed = self._narrow(parameter.name, condition, binding, truth)
            options.append((self.objects_of(parameter.types) if narrowed is None else narrowed, parameter))
            if len(options[-1][0]) <= FEW:
                break
        objects, first = min(options, key=lambda option: len(option[0]))
        others = [parameter for parameter in parameters if parameter is not first]
        for name in filter(self.objects_of(first.types).__contains__, objects):
            yield from self._candidates(others, condition, {**binding, first.name: name}, truth)

    def _narrow(self, variable: str, condition: Condition, binding: Binding, truth: bool) -> Collection[str] | None:
        """Objects among which are all that can give the condition this truth value; None stands for any."""
        match condition:
            case Literal():
                return (
                    self._fillers(variable, substitute(condition.atom, binding)) if truth != condition.negated else None
                )
            case Comparison():
                return None
            case Not():
                return self._narrow(variable, condition.body, binding, not truth)
            case Imply():
                return self._narrow(variable, Or((Not(condition.premise), condition.conclusion)), binding, truth)
            case Exists() | Forall():
                if isinstance(condition, Exists) != truth or any(one.name == variable for one in condition.parameters):
                    return None
                return self._narrow(variable, condition.body, unbound(condition.parameters, binding), truth)
        options = (self._narrow(variable, part, binding, truth) for part in condition.parts)
        return _smallest(options) if isinstance(condition, And) == truth else _union(options)

    def _fillers(self, variable: str, pattern: Atom) -> Collection[str] | None:
        """Objects among which are all that can make an atom true in the variable's place."""
        predicate = pattern[0]
        if variable not in pattern or predicate in self._unfolded:
            return None
        if predicate == EQUALS:
            return [term for term in pattern[1:] if term[0] != "?"] or None
        if predicate not in self.rules:
            return self.facts.objects_for(variable, pattern)
        self._unfolded.add(predicate)
        objects = _union(self._unfold(rule, pattern.index(variable), pattern) for rule in self.rules[predicate])
        self._unfolded.remove(predicate)
        return objects

    def _unfold(self, rule: Rule, place: int, pattern: Atom) -> Collection[str] | None:
        budget.tick()
        known = {one.name: term for one, term in zip(rule.parameters, pattern[1:], strict=True) if term[0] != "?"}
        return self._narrow(rule.parameters[place - 1].name, rule.body, known, True)

    def _compare(self, comparison: Comparison, binding: Binding) -> bool | None:
        try:
            sides = self.value(comparison.left, binding), self.value(comparison.right, binding)
        except (Undefined, ZeroDivisionError):
            return None
        return COMPARISONS[comparison.operator](*sides)

    def _is_true(self, atom: Atom) -> bool:
        if atom[0] == EQUALS:
            return atom[1] == atom[2]
        if atom[0] not in self.rules:
            return atom in self.facts.true
        stratum = self.rules[atom[0]][0].stratum
        known = self._derived[atom[0]]
        if stratum in self._questions:
            self._questions[stratum].append(atom)
        elif atom not in known:
            self._derive(atom, stratum)
        return known.get(atom, False)

    def _derive(self, wanted: Atom, stratum: int) -> None:
        """Settle an atom, and all of its stratum that it rests on.

        Each starts false. Once one is proved, those whose rules asked about it are tried again.
        """
        askers: dict[Atom, list[Atom]] = defaultdict(list)
        self._derived[wanted[0]][wanted] = False
        waiting = [wanted]
        while waiting:
            budget.tick()
            atom = waiting.pop()
            known = self._derived[atom[0]]
            asked = self._questions[stratum] = []
            if not known[atom] and any(self._proves(rule, atom) for rule in self.rules[atom[0]]):
                known[atom] = True
                waiting += askers.pop(atom, [])
                continue
            for other in asked:
                askers[other].append(atom)
                if other not in self._derived[other[0]]:
                    self._derived[other[0]][other] = False
                    waiting.append(other)
        del self._questions[stratum]

    def _proves(self, rule: Rule, atom: Atom) -> bool:
        binding = bound(rule.parameters, atom[1:])
        fits = all(binding[one.name] in self.objects_of(one.types) for one in rule.parameters)
        return fits and self.holds(rule.body, binding)


def _smallest(options: Iterable[Collection[str] | None]) -> Collection[str] | None:
    best = None
    for option in options:
        if option is not None and (best is None or len(option) < len(best)):
            best = option
            if len(best) <= FEW:
                break
    return best


def _union(options: Iterable[Collection[str] | None]) -> Collection[str] | None:
    found = []
    for option in options:
        if option is None:
            return None
        found.append(option)
    return found[0] if len(found) == 1 else dict.fromkeys(chain(*found))
