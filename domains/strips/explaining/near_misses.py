"""For a literal that cannot be reached, the ground actions that come closest to giving it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from attrs import evolve, frozen

from plansearch.engine.limits import budget

from ..pddl.atoms import Atom, atom_text
from ..pddl.expressions import terms_in
from ..pddl.lifted import EQUALS, Action, And, Comparison, Condition, Leaf, Literal, Parameter, Rule
from ..pddl.rewriting import Binding, bindings, instance, needs_of, normal_form, substitute, unified
from .formulas import listing, on_line
from .reach import Reach

MAX_BINDINGS = 60


@frozen
class Giver:
    """One literal that an action or a rule gives, for the choices of `parameters` where `condition` holds."""

    source: Action | Rule
    literal: Literal
    parameters: tuple[Parameter, ...]
    condition: Condition

    @property
    def name(self) -> str:
        return self.source.name if isinstance(self.source, Action) else f"the rule for {self.source.predicate}"

    def __str__(self) -> str:
        return self.name + on_line(self.source.line)


@frozen
class NearMiss:
    """An instance of a giver, and why it fails: literals that it `lacks`, or else another `fault`, in words."""

    instance: str
    line: int
    lacks: list[Leaf]
    fault: str = ""
    changes: Atom = ()
    """The function term for whose sake it is wanted, if it is not for a literal's."""

    @property
    def step(self) -> str:
        return self.instance + on_line(self.line)


class NearMisses:
    """Instantiates givers with the atoms that can be reached, and those that a repair would bring in `hope`."""

    def __init__(self, reach: Reach, hope: Reach | None) -> None:
        self._reach, self._hope = reach, hope or reach
        domain = reach.problem.domain
        self._changing = domain.changing_predicates()
        self._objects_of = cache(lambda types: dict.fromkeys(reach.problem.objects_of(types)))
        self._facts: dict[str, list[Atom]] = defaultdict(list)
        for atom in self._hope.atoms():
            self._facts[atom[0]].append(atom)
        self._indexes: dict[tuple[str, tuple[int, ...]], dict[Atom, list[Atom]]] = {}
        self._givers: dict[tuple[str, bool], list[Giver]] = defaultdict(list)
        self._changers: dict[str, list[Giver]] = defaultdict(list)
        for action in domain.actions:
            for effect in action.effects:
                parameters = (*action.parameters, *effect.parameters)
                condition = normal_form(And((action.precondition, effect.condition)))
                for literal in effect.literals:
                    self._givers[literal.atom[0], literal.negated].append(Giver(action, literal, parameters, condition))
                for one in effect.assignments:
                    self._changers[one.target[0]].append(Giver(action, Literal(one.target), parameters, condition))
        for rule in domain.rules:
            giver = Giver(rule, rule.head, rule.parameters, normal_form(rule.body))
            self._givers[rule.predicate, False].append(giver)

    def givers(self, wanted: Literal) -> list[Giver]:
        """Those whose literal and types fit."""
        return self._fitting(self._givers[wanted.atom[0], wanted.negated], wanted.atom)

    def closest(self, wanted: Literal) -> list[NearMiss]:
        """The instances that lack least. One that lacks the literal itself counts only if there is no other."""
        misses = [self._miss(giver, binding) for giver in self.givers(wanted) for binding in self._bind(giver, wanted)]
        return self._least([miss for miss in misses if wanted not in miss.lacks]) or self._least(misses)

    def of_action(self, action: Action) -> list[NearMiss]:
        """Those of an action that never applies."""
        giver = Giver(action, Literal((action.name,)), action.parameters, normal_form(action.precondition))
        return self._least([self._miss(giver, binding) for binding in self._bind(giver, giver.literal)])

    def of_comparison(self, wanted: Comparison) -> list[NearMiss]:
        """Those of the actions that would change one of its sides, if they could apply."""
        found = []
        for term in dict.fromkeys(wanted.terms()):
            for giver in self._fitting(self._changers[term[0]], term):
                misses = [self._miss(giver, binding) for binding in self._bind(giver, Literal(term))]
                if all(miss.lacks for miss in misses):
                    found += [evolve(miss, changes=term) for miss in misses if wanted not in miss.lacks]
        return self._least(found)

    def _fitting(self, givers: list[Giver], atom: Atom) -> list[Giver]:
        return [giver for giver in givers if self._match(giver.literal.atom, atom, {}, giver) is not None]

    def _least(self, misses: list[NearMiss]) -> list[NearMiss]:
        misses = [miss for miss in misses if miss.fault or miss.lacks]
        best = min([self._distance(miss.lacks) for miss in misses], default=None)
        return [miss for miss in misses if self._distance(miss.lacks) == best]

    def _distance(self, lacks: list[Leaf]) -> tuple[int, int]:
        return self._reach.hardness([literal for literal in lacks if not self._hope.is_possible(literal)])

    def _miss(self, giver: Giver, binding: Binding) -> NearMiss:
        source, given = giver.source, instance(giver.literal, binding)

        def rank(lacks: list[Leaf]) -> tuple[int, ...]:
            """Of alternatives, one that needs what it is to give explains nothing."""
            return bool(lacks), given in lacks, *self._distance(lacks), *self._reach.hardness(lacks)

        step = giver.name
        if isinstance(source, Action):
            step = atom_text((source.name, *[binding[one.name] for one in source.parameters]))
        if lacks := self._reach.obstacles(giver.condition, binding, rank):
            return NearMiss(step, source.line, lacks)
        if isinstance(source, Action) and (term := self._reach.numbers.undefined(*_reads(source, binding))):
            return NearMiss(step, source.line, [], f"reads {atom_text(term)}, which has no value")
        if pair := self._reach.mutex_pair([instance(one, binding) for one in needs_of(giver.condition)]):
            return NearMiss(step, source.line, [], f"needs {listing(pair)}, which never hold together")
        return NearMiss(step, source.line, [])

    def _bind(self, giver: Giver, wanted: Literal) -> Sequence[Binding]:
        """A greedy join of the giver's conditions, which passes over each that would leave it without a match."""
        partial = [self._match(giver.literal.atom, wanted.atom, {}, giver) or {}]
        unequal = [one.atom for one in needs_of(giver.condition) if one.negated and one.atom[0] == EQUALS]
        patterns = [one.atom for one in needs_of(giver.condition) if not one.negated and one.atom[0] != EQUALS]
        while patterns:
            patterns.remove(pattern := min(patterns, key=lambda one: self._urgency(one, partial[0])))
            matches = (more for binding in partial for more in self._extensions(pattern, binding, giver))
            apart = (more for more in matches if all(len(set(substitute(one, more)[1:])) > 1 for one in unequal))
            partial = list(islice(apart, MAX_BINDINGS)) or partial
        free = [parameter for parameter in giver.parameters if parameter.name not in partial[0]]
        choices = islice(bindings(free, self._objects_of, {}), MAX_BINDINGS)
        whole = [{**binding, **choice} for choice in choices for binding in partial]
        # A step from a place to itself makes a poor example.
        return sorted(whole, key=lambda binding: -len(set(binding.values())))[:MAX_BINDINGS]

    def _urgency(self, pattern: Atom, binding: Binding) -> tuple[bool, bool, int]:
        """First those that share a term with what is bound, and of them the static ones, which no step can mend."""
        free = sum(term[0] == "?" and term not in binding for term in pattern[1:])
        return 0 < free == len(pattern) - 1, pattern[0] in self._changing, free

    def _extensions(self, pattern: Atom, binding: Binding, giver: Giver) -> Iterator[Binding]:
        budget.tick()
        known = substitute(pattern, binding)
        places = tuple([place for place, term in enumerate(known) if term[0] != "?"])
        if (pattern[0], places) not in self._indexes:
            index = self._indexes[pattern[0], places] = defaultdict(list)
            for fact in self._facts[pattern[0]]:
                index[tuple([fact[place] for place in places])].append(fact)
        for fact in self._indexes[pattern[0], places].get(tuple([known[place] for place in places]), ()):
            if (more := self._match(pattern, fact, binding, giver)) is not None:
                yield more

    def _match(self, pattern: Atom, fact: Atom, binding: Binding, giver: Giver) -> Binding | None:
        if (more := unified(pattern, fact, binding)) is None:
            return None
        typed = [one for one in giver.parameters if one.name in more and one.name not in binding]
        return more if all(more[one.name] in self._objects_of(one.types) for one in typed) else None


def _reads(action: Action, binding: Binding) -> Iterator[Atom]:
    """The function terms that every application of the action reads."""
    yield from (substitute(cost, binding) for cost in action.costs if isinstance(cost, tuple))
    for effect in action.effects:
        for one in effect.assignments if effect.is_plain else ():
            yield from (substitute(term, binding) for term in (one.target, *terms_in(one.value)))
