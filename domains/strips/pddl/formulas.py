"""Reading atoms, conditions and effects, with every name, arity and type checked."""

import re
from collections.abc import Collection, Mapping
from typing import cast

from attrs import evolve

from plansearch.engine.costs import tidy
from plansearch.engine.limits import budget

from .atoms import Atom
from .declarations import MAX_VARIABLES, Types, read_parameters, unknown
from .hints import NEEDS_AND, NUMERIC_FLUENTS, NUMERIC_WORDS, ONLY_COSTS, no_predicate, no_term, pedigree
from .lifted import EQUALS, TRUE, And, Condition, Domain, Effect, Exists, Forall, Imply, Literal, Not, Or, Parameter
from .syntax import CONNECTIVES, Fault, Form, sketch

TOTAL_COST = "total-cost"
MAX_COST = 10**12
NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?")
ANY_TWO = (Parameter("?a"), Parameter("?b"))

Scope = Mapping[str, Parameter]
"""The variables in force, by the names that the text gives them."""


def read_number(form: Form, index: int) -> float:
    word = form.word(index, "a number")
    if not NUMBER.fullmatch(word):
        raise form.unexpected(index, "a number")
    return tidy(float(word))


def read_cost(form: Form, index: int) -> float:
    cost = read_number(form, index)
    if not 0 <= cost <= MAX_COST:
        raise Fault(f"a cost must be between 0 and {MAX_COST:,}, but this is {sketch(form[index])}", form, index)
    return cost


class FormulaReader:
    """Reads formulas over the declarations of a domain and the given objects."""

    def __init__(self, domain: Domain, objects: Types, derived: Collection[str]) -> None:
        self._domain, self._objects, self._derived = domain, objects, derived
        self._overlapping: set[tuple[tuple[str, ...], tuple[str, ...]]] = set()

    def condition(self, parent: Form, index: int, scope: Scope) -> Condition:
        """The item at `index` as a condition."""
        form = parent.form(index, "a condition in parentheses")
        if not form:
            return TRUE
        head = form.head
        if head in ("and", "or"):
            parts = tuple([self.condition(form, part, scope) for part in range(1, len(form))])
            return And(parts) if head == "and" else Or(parts)
        if head == "not":
            form.require_length(2, "(not CONDITION)")
            body = self.condition(form, 1, scope)
            return Literal(body.atom, not body.negated) if isinstance(body, Literal) else Not(body)
        if head == "imply":
            form.require_length(3, "(imply CONDITION CONDITION)")
            return Imply(self.condition(form, 1, scope), self.condition(form, 2, scope))
        if head in ("exists", "forall"):
            form.require_length(3, f"({head} (VARIABLES) CONDITION)")
            parameters, inner = self._quantify(form, scope)
            return (Exists if head == "exists" else Forall)(parameters, self.condition(form, 2, inner))
        if head == "when":
            raise Fault("when belongs in an effect; in a condition, write imply", form, 0)
        if head == EQUALS:
            return self._equality(form, scope)
        return Literal(self.atom(form, scope))

    def effects(self, parent: Form, index: int, scope: Scope) -> tuple[tuple[Effect, ...], tuple[float | Atom, ...]]:
        """The item at `index` as an action's effects and costs."""
        effects: list[Effect] = []
        costs: list[float | Atom] = []
        self._effect_group(parent, index, scope, Effect(()), effects, costs)
        return tuple(effects), tuple(costs)

    def atom(self, form: Form, scope: Scope) -> Atom:
        """A declared predicate, applied to terms."""
        if len(form) > 1 and not form.head:
            raise Fault(f"expected the name of a predicate, but found {sketch(form[0])}; {NEEDS_AND}", form, 0)
        name = form.word(0, "the name of a predicate")
        signature = self._domain.predicates.get(name)
        if signature is None:
            raise Fault(no_predicate(name, self._domain, self._derived), form, 0)
        return self._application(form, signature, scope)

    def basic_atom(self, form: Form, scope: Scope, place: str) -> Atom:
        """An atom in a `place` where derived predicates may not stand."""
        if form.head in self._derived:
            raise Fault(f"{form.head} is a derived predicate, so it cannot be set in {place}", form, 0)
        if form.head in CONNECTIVES or form.head == EQUALS:
            raise Fault(f"{form.head} cannot stand here in {place}", form, 0)
        return self.atom(form, scope)

    def function_term(self, form: Form, scope: Scope) -> Atom:
        """A declared function, applied to terms."""
        name = form.word(0, "the name of a function")
        if name in NUMERIC_WORDS and name not in self._domain.functions:
            raise Fault(f"{NUMERIC_FLUENTS}: a cost is a number or one function, without arithmetic", form)
        if name not in self._domain.functions:
            raise Fault(unknown("function", name, [*self._domain.functions, TOTAL_COST]), form, 0)
        return self._application(form, self._domain.functions[name], scope)

    def _equality(self, form: Form, scope: Scope) -> Literal:
        for item in form[1:]:
            if isinstance(item, Form) or (NUMBER.fullmatch(item) and item not in self._objects):
                raise Fault(ONLY_COSTS, form)
        return Literal(self._application(form, ANY_TWO, scope))

    def _application(self, form: Form, signature: tuple[Parameter, ...], scope: Scope) -> Atom:
        budget.tick()
        if len(form) != len(signature) + 1:
            count = f"{len(signature)} argument{'' if len(signature) == 1 else 's'}"
            raise Fault(f"{form.head} takes {count}, but {sketch(form)} has {len(form) - 1}", form)
        atom = cast("list[str]", form.copy())
        for index, wanted in enumerate(signature, 1):
            term = atom[index]
            if not isinstance(term, str):
                raise form.unexpected(index, "an object or a variable")
            if term in self._objects:
                fits = not self._objects[term].isdisjoint(wanted.types)
            elif term in scope:
                atom[index] = scope[term].name
                fits = self._overlap(scope[term].types, wanted.types)
            else:
                known = [*self._objects, *(name for name in scope if name[0] == "?")]
                raise Fault(no_term(term, known, self._domain), form, index)
            if not fits:
                given = scope[term].type_text if term in scope else pedigree(self._objects[term], self._domain)
                cause = f"argument {index} of {form.head} must be of type {wanted.type_text}"
                raise Fault(f"{cause}, but {term} is of type {given}", form, index)
        return tuple(atom)

    def _overlap(self, some: tuple[str, ...], others: tuple[str, ...]) -> bool:
        """Whether an object can have one of `some` types and one of the `others`."""
        if (some, others) not in self._overlapping:
            kinds = self._domain.types.values()
            if all(above.isdisjoint(some) or above.isdisjoint(others) for above in kinds):
                return False
            self._overlapping.add((some, others))
        return True

    def _quantify(self, form: Form, scope: Scope) -> tuple[tuple[Parameter, ...], Scope]:
        """A quantifier's variables and the scope inside it. A variable that would hide another is renamed."""
        inner, parameters = dict(scope), []
        for written in read_parameters(form.form(1, "variables in parentheses"), 0, self._domain.types):
            parameter = written
            while any(parameter.name == other.name for other in inner.values()):
                parameter = evolve(parameter, name=parameter.name + "_")
            if written.name in inner:
                inner[f"hidden {len(inner)}"] = inner[written.name]
            inner[written.name] = parameter
            parameters.append(parameter)
        if len(inner) > MAX_VARIABLES:
            raise Fault(f"there are more variables than the limit of {MAX_VARIABLES}", form, 1)
        return tuple(parameters), inner

    def _effect_group(
        self,
        parent: Form,
        index: int,
        scope: Scope,
        guard: Effect,
        effects: list[Effect],
        costs: list[float | Atom] | None,
    ) -> None:
        """Add to `effects` what the item does under the condition and the parameters of `guard`."""
        literals = []
        for form in _conjuncts(parent, index):
            if form.head == "forall":
                form.require_length(3, "(forall (VARIABLES) EFFECT)")
                parameters, inner = self._quantify(form, scope)
                wider = evolve(guard, parameters=guard.parameters + parameters)
                self._effect_group(form, 2, inner, wider, effects, None)
            elif form.head == "when":
                form.require_length(3, "(when CONDITION EFFECT)")
                condition = self.condition(form, 1, scope)
                both = condition if guard.condition == TRUE else And((guard.condition, condition))
                self._effect_group(form, 2, scope, evolve(guard, condition=both), effects, None)
            elif form.head == "increase" and "increase" not in self._domain.predicates:
                cost = self._cost(form, scope)
                if costs is None:
                    raise Fault("conditional costs are not supported: move this out of when and forall", form)
                costs.append(cost)
            else:
                literals.append(self._effect_literal(form, scope))
        if literals:
            effects.append(Effect(tuple(literals), guard.condition, guard.parameters))

    def _effect_literal(self, form: Form, scope: Scope) -> Literal:
        if form.head == "imply":
            raise Fault("imply belongs in a condition; in an effect, write when", form, 0)
        if form.head != "not":
            return Literal(self.basic_atom(form, scope, "an effect"))
        form.require_length(2, "(not ATOM)")
        return Literal(self.basic_atom(form.form(1, "an atom in parentheses"), scope, "an effect"), True)

    def _cost(self, form: Form, scope: Scope) -> float | Atom:
        form.require_length(3, "(increase (total-cost) COST)")
        if not is_total_cost(form[1]):
            self.function_term(form.form(1, "(total-cost)"), scope)
            raise Fault(ONLY_COSTS, form)
        if is_total_cost(form[2]):
            raise Fault(f"{NUMERIC_FLUENTS}: a cost cannot depend on total-cost", form, 2)
        return self.function_term(form[2], scope) if isinstance(form[2], Form) else read_cost(form, 2)


def is_total_cost(item: Form | str) -> bool:
    return item in (TOTAL_COST, [TOTAL_COST])


def _conjuncts(parent: Form, index: int) -> list[Form]:
    form = parent.form(index, "an effect in parentheses")
    if form.head == "and":
        return [conjunct for part in range(1, len(form)) for conjunct in _conjuncts(form, part)]
    return [form] if form else []
