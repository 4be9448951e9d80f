"""What is true in a state of the lifted model: the validator's half of the meaning of PDDL.

Two things keep this quick on large tasks. A quantifier tries only the objects that the facts do not rule out,
and a derived atom is worked out only when it is asked for.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache

from plansearch.engine.limits import budget

from ..pddl.atoms import Atom
from ..pddl.lifted import (
    EQUALS,
    And,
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

Binding = Mapping[str, str]


def substitute(atom: Atom, binding: Binding) -> Atom:
    return tuple([binding.get(term, term) for term in atom])


class World:
    """A state of a problem, at first the initial one."""

    def __init__(self, problem: LiftedProblem) -> None:
        self._objects_of = cache(lambda types: frozenset(problem.objects_of(types)))
        self._rules: dict[str, list[Rule]] = {}
        for rule in problem.domain.rules:
            self._rules.setdefault(rule.predicate, []).append(rule)
        self._facts: dict[str, set[Atom]] = defaultdict(set)
        self._indexes: dict[str, dict[tuple[int, ...], dict[Atom, list[Atom]]]] = defaultdict(dict)
        self._derived: dict[Atom, bool] = {}
        self._questions: dict[int, list[Atom]] = {}
        self.change([], problem.initial)

    def change(self, deletes: Collection[Atom], adds: Collection[Atom]) -> None:
        for atom in deletes:
            self._facts[atom[0]].discard(atom)
            self._indexes.pop(atom[0], None)
        for atom in adds:
            self._facts[atom[0]].add(atom)
            self._indexes.pop(atom[0], None)
        self._derived.clear()

    def holds(self, condition: Condition, binding: Binding) -> bool:
        match condition:
            case Literal():
                return self._is_true(substitute(condition.atom, binding)) != condition.negated
            case And(parts):
                return all(self.holds(part, binding) for part in parts)
            case Or(parts):
                return any(self.holds(part, binding) for part in parts)
            case Not(body):
                return not self.holds(body, binding)
            case Imply(premise, conclusion):
                return not self.holds(premise, binding) or self.holds(conclusion, binding)
            case Exists(parameters, body):
                return any(True for _ in self.choices(parameters, body, binding, True))
            case Forall(parameters, body):
                return not any(True for _ in self.choices(parameters, body, binding, False))
        raise TypeError(condition)

    def choices(
        self, parameters: Sequence[Parameter], condition: Condition, outer: Binding, truth: bool
    ) -> Iterator[Binding]:
        """Each way to bind `parameters` as well that gives the condition this truth value."""
        budget.tick()
        if not parameters:
            if self.holds(condition, outer) == truth:
                yield outer
            return
        first, binding = parameters[0], _without(outer, parameters)
        objects = self._objects_of(first.types)
        narrowed = self._narrow(first.name, condition, binding, truth)
        for choice in sorted(objects if narrowed is None else objects & narrowed):
            yield from self.choices(parameters[1:], condition, {**binding, first.name: choice}, truth)

    def _narrow(self, variable: str, condition: Condition, binding: Binding, truth: bool) -> set[str] | None:
        """Objects among which are all that can give the condition this truth value; None stands for any."""
        match condition:
            case Literal(atom, negated):
                return self._values(variable, substitute(atom, binding)) if truth != negated else None
            case Not(body):
                return self._narrow(variable, body, binding, not truth)
            case Imply(premise, conclusion):
                return self._narrow(variable, Or((Not(premise), conclusion)), binding, truth)
            case Exists(parameters, body) | Forall(parameters, body):
                if isinstance(condition, Exists) != truth or any(one.name == variable for one in parameters):
                    return None
                return self._narrow(variable, body, _without(binding, parameters), truth)
            case And(parts) | Or(parts):
                options = [self._narrow(variable, part, binding, truth) for part in parts]
                sets = [option for option in options if option is not None]
                if isinstance(condition, And) == truth:
                    return set.intersection(*sets) if sets else None
                return set().union(*sets) if len(sets) == len(options) else None
        return None

    def _values(self, variable: str, pattern: Atom) -> set[str] | None:
        """What stands in the variable's place in the facts that agree with the objects in `pattern`."""
        if variable not in pattern or pattern[0] == EQUALS or pattern[0] in self._rules:
            return None
        places = tuple([place for place, term in enumerate(pattern) if term[0] != "?"])
        indexes = self._indexes[pattern[0]]
        if places not in indexes:
            indexes[places] = defaultdict(list)
            for fact in self._facts[pattern[0]]:
                indexes[places][tuple([fact[place] for place in places])].append(fact)
        wanted = pattern.index(variable)
        return {fact[wanted] for fact in indexes[places][tuple([pattern[place] for place in places])]}

    def _is_true(self, atom: Atom) -> bool:
        if atom[0] == EQUALS:
            return atom[1] == atom[2]
        if atom[0] not in self._rules:
            return atom in self._facts[atom[0]]
        stratum = self._rules[atom[0]][0].stratum
        if stratum in self._questions:
            self._questions[stratum].append(atom)
        elif atom not in self._derived:
            self._derive(atom, stratum)
        return self._derived.get(atom, False)

    def _derive(self, wanted: Atom, stratum: int) -> None:
        """Settle an atom, and all of its stratum that it rests on.

        Each starts false. Once one is proved, those whose rules asked about it are tried again.
        """
        askers: dict[Atom, list[Atom]] = defaultdict(list)
        self._derived[wanted] = False
        waiting = [wanted]
        while waiting:
            budget.tick()
            atom = waiting.pop()
            asked = self._questions[stratum] = []
            if not self._derived[atom] and any(self._proves(rule, atom) for rule in self._rules[atom[0]]):
                self._derived[atom] = True
                waiting += askers.pop(atom, [])
                continue
            for other in asked:
                askers[other].append(atom)
                if other not in self._derived:
                    self._derived[other] = False
                    waiting.append(other)
        del self._questions[stratum]

    def _proves(self, rule: Rule, atom: Atom) -> bool:
        pairs = list(zip(rule.parameters, atom[1:], strict=True))
        fits = all(name in self._objects_of(parameter.types) for parameter, name in pairs)
        return fits and self.holds(rule.body, {parameter.name: name for parameter, name in pairs})


def _without(binding: Binding, parameters: Sequence[Parameter]) -> Binding:
    hidden = [parameter.name for parameter in parameters]
    return {variable: name for variable, name in binding.items() if variable not in hidden}
