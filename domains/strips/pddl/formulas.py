"""Reading atoms, conditions, expressions and effects, with every name, arity and type checked."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import cast

from attrs import evolve

from plansearch.engine.limits import budget

from .atoms import Atom
from .declarations import MAX_VARIABLES, NAME, Types, read_parameters
from .expressions import ASSIGNMENTS, COMPARISONS, OPERATIONS, UNDECLARED, Arithmetic, Expression, Number
from .hints import NEEDS_AND, no_function, no_predicate, no_term, pedigree
from .lifted import (
    EQUALS,
    TRUE,
    And,
    Assignment,
    Branch,
    Comparison,
    Condition,
    Domain,
    Draw,
    Effect,
    Exists,
    Forall,
    Imply,
    Literal,
    Not,
    Or,
    Parameter,
)
from .numbers import NUMBER, read_chances, read_number
from .syntax import CONNECTIVES, DRAWS, TIMES, Fault, Form, sketch

MAX_COST = 10**12
UNGUARDED = Effect(())
ANY_TWO = (Parameter("?a"), Parameter("?b"))

Scope = Mapping[str, Parameter]
"""The variables in force, by the names that the text gives them."""


class FormulaReader:
    """Reads formulas over the declarations of a domain and the given objects.

    An error in a condition or an effect is reported to its source, and reading goes on with the next.
    """

    def __init__(self, domain: Domain, objects: Types | None, derived: Collection[str]) -> None:
        """Without `objects`, any name passes for one, since some problem may declare it."""
        self.domain = domain
        self.named: set[str] = set()
        """The objects that the formulas have named."""
        self.amounts: list[tuple[Assignment, Form]] = []
        """Each assignment, with its text."""
        self.draws: list[Form] = []
        """The text of each draw."""
        self._objects, self._derived = dict(domain.constants if objects is None else objects), derived
        self._any_object = objects is None
        self._overlapping: set[tuple[tuple[str, ...], tuple[str, ...]]] = set()

    def condition(self, parent: Form, index: int, scope: Scope) -> Condition:
        """The item at `index` as a condition."""
        try:
            return self._condition(self.formula(parent, index, "a condition in parentheses"), scope)
        except Fault as fault:
            parent.source.report(fault)
            return TRUE

    def _condition(self, form: Form, scope: Scope) -> Condition:
        if not form:
            return TRUE
        head = form.head
        if head in ("and", "or"):
            parts = tuple([self.condition(form, part, scope) for part in range(1, len(form))])
            return And(parts) if head == "and" else Or(parts)
        if head == "not":
            form.require_length(2, "(not CONDITION)")
            body = self.condition(form, 1, scope)
            return body.opposite if isinstance(body, Literal | Comparison) else Not(body)
        if head == "imply":
            form.require_length(3, "(imply CONDITION CONDITION)")
            return Imply(self.condition(form, 1, scope), self.condition(form, 2, scope))
        if head in ("exists", "forall"):
            form.require_length(3, f"({head} (VARIABLES) CONDITION)")
            parameters, inner = self.quantify(form, scope)
            return (Exists if head == "exists" else Forall)(parameters, self.condition(form, 2, inner))
        if tuple(form[:2]) in TIMES and _has_form(form):
            raise Fault(f"{head} {form[1]} belongs at the top of a durative action's condition or effect", form)
        if head == "when":
            raise Fault("when belongs in an effect; in a condition, write imply", form, 0)
        if head == EQUALS and not any(self._is_numeric(item, scope) for item in form[1:]):
            return Literal(self._application(form, ANY_TWO, scope), line=form.line)
        if head in COMPARISONS:
            form.require_length(3, f"({head} EXPRESSION EXPRESSION)")
            return Comparison(head, self.expression(form, 1, scope), self.expression(form, 2, scope), line=form.line)
        return Literal(self.atom(form, scope), line=form.line)

    def expression(self, parent: Form, index: int, scope: Scope) -> Expression:
        """The item at `index` as a numeric expression."""
        item = parent[index]
        if isinstance(item, str) and NUMBER.fullmatch(item):
            return read_number(parent, index)
        if isinstance(item, str) or item.head not in OPERATIONS:
            return self.function_term(parent, index, scope)
        operands = [self.expression(item, part, scope) for part in range(1, len(item))]
        if item.head == "-" and len(operands) == 1:
            return -operands[0] if isinstance(operands[0], Number) else Arithmetic("-", (0, operands[0]))
        if item.head in "-/" or len(operands) < 2:
            item.require_length(3, f"({item.head} EXPRESSION EXPRESSION)")
        return Arithmetic(item.head, tuple(operands))

    def effects(self, parent: Form, index: int, scope: Scope, guard: Effect = UNGUARDED) -> list[Effect]:
        """What the item at `index` does under the condition, the parameters and the branches of `guard`."""
        effects, literals, assignments = [], [], []
        for holder, place in conjunct_places(parent, index):
            with holder.source.recovering():
                form = self.formula(holder, place, "an effect in parentheses")
                if form.head == "forall":
                    form.require_length(3, "(forall (VARIABLES) EFFECT)")
                    parameters, inner = self.quantify(form, scope)
                    wider = evolve(guard, parameters=guard.parameters + parameters)
                    effects += self.effects(form, 2, inner, wider)
                elif form.head == "when":
                    form.require_length(3, "(when CONDITION EFFECT)")
                    condition = self.condition(form, 1, scope)
                    both = condition if guard.condition == TRUE else And((guard.condition, condition))
                    effects += self.effects(form, 2, scope, evolve(guard, condition=both))
                elif form.head in DRAWS and form.head not in self.domain.predicates:
                    effects += self._drawn_effects(form, scope, guard)
                elif form.head in ASSIGNMENTS and (form.head not in self.domain.predicates or _has_form(form)):
                    assignments.append(self.assignment(form, scope))
                else:
                    literals.append(self._effect_literal(form, scope))
        if literals or assignments:
            effects.append(evolve(guard, literals=tuple(literals), assignments=tuple(assignments)))
        return effects

    def _drawn_effects(self, form: Form, scope: Scope, guard: Effect) -> list[Effect]:
        """Those of each alternative. What the chances leave over is one more, which has none."""
        chances = read_chances(form)
        possible = {index: chance for index, chance in chances.items() if chance}
        left_over = 1 - sum(chances.values())
        draw = Draw(len(self.draws), (*possible.values(), *filter(None, [left_over])), guard.parameters)
        guards = dict.fromkeys(chances, guard)
        if len(draw.chances) > 1:
            self.draws.append(form)
            for number, index in enumerate(possible):
                guards[index] = evolve(guard, branches=(*guard.branches, Branch(draw, number)))
        alternatives = {index: self.effects(form, index, scope, guards[index]) for index in chances}
        return [effect for index in possible for effect in alternatives[index]]

    def formula(self, parent: Form, index: int, expected: str) -> Form:
        """The item at `index`. As in PPDDL, a predicate without arguments needs no parentheses."""
        item = parent[index] if index < len(parent) else ""
        if isinstance(item, Form):
            return item
        return parent.enclosing(index) if self.domain.predicates.get(item) == () else parent.form(index, expected)

    @contextmanager
    def knowing(self, term: Atom) -> Iterator[None]:
        """In this block, expressions may read a term that no domain declares."""
        domain = self.domain
        self.domain = evolve(domain, functions={term[0]: (), **domain.functions})
        try:
            yield
        finally:
            self.domain = domain

    def atom(self, form: Form, scope: Scope) -> Atom:
        """A declared predicate, applied to terms."""
        if len(form) > 1 and not form.head:
            raise Fault(f"expected the name of a predicate, but found {sketch(form[0])}; {NEEDS_AND}", form, 0)
        name = form.word(0, "the name of a predicate")
        signature = self.domain.predicates.get(name)
        if signature is None:
            raise no_predicate(form, self.domain, self._derived)
        return self._application(form, signature, scope)

    def basic_atom(self, form: Form, scope: Scope, place: str) -> Atom:
        """An atom in a `place` where derived predicates may not stand."""
        if form.head in self._derived:
            raise Fault(f"{form.head} is a derived predicate, so it cannot be set in {place}", form, 0)
        if form.head in CONNECTIVES or form.head == EQUALS:
            raise Fault(f"{form.head} cannot stand here in {place}", form, 0)
        return self.atom(form, scope)

    def function_term(self, parent: Form, index: int, scope: Scope) -> Atom:
        """The item at `index` as a declared function, applied to terms. One without any needs no parentheses."""
        item = parent[index]
        name = item if isinstance(item, str) else item.word(0, "the name of a function")
        signature = self.domain.functions.get(name, () if (name,) in UNDECLARED else None)
        if isinstance(item, Form):
            if signature is None:
                raise no_function(item, 0, self.domain)
            return self._application(item, signature, scope)
        if signature is None and (name in scope or name in self._objects):
            raise Fault(f"expected a number, but {name} stands for an object", parent, index)
        if signature is None:
            raise no_function(parent, index, self.domain)
        if signature:
            raise Fault(f"the function {name} takes arguments, so it needs parentheses", parent, index)
        return (name,)

    def _is_numeric(self, item: Form | str, scope: Scope) -> bool:
        if isinstance(item, Form):
            return True
        is_term = item in scope or item in self._objects
        return not is_term and (item in self.domain.functions or (item,) in UNDECLARED or bool(NUMBER.fullmatch(item)))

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
            if self._any_object and term not in self._objects and NAME.fullmatch(term) and f"?{term}" not in scope:
                self._objects[term] = frozenset(self.domain.types)
            if term in self._objects:
                self.named.add(term)
                fits = not self._objects[term].isdisjoint(wanted.types)
            elif term in scope:
                atom[index] = scope[term].name
                fits = self._overlap(scope[term].types, wanted.types)
            else:
                raise no_term(form, index, self._objects, scope, self.domain)
            if not fits:
                given = scope[term].type_text if term in scope else pedigree(self._objects[term], self.domain)
                cause = f"argument {index} of {form.head} must be of type {wanted.type_text}"
                raise Fault(f"{cause}, but {term} is of type {given}", form, index)
        return tuple(atom)

    def _overlap(self, some: tuple[str, ...], others: tuple[str, ...]) -> bool:
        """Whether an object can have one of `some` types and one of the `others`."""
        if (some, others) not in self._overlapping:
            kinds = self.domain.types.values()
            if all(above.isdisjoint(some) or above.isdisjoint(others) for above in kinds):
                return False
            self._overlapping.add((some, others))
        return True

    def quantify(self, form: Form, scope: Scope) -> tuple[tuple[Parameter, ...], Scope]:
        """A quantifier's variables and the scope inside it. A variable that would hide another is renamed."""
        inner, parameters = dict(scope), []
        for written in read_parameters(form.form(1, "variables in parentheses"), 0, self.domain.types):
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

    def _effect_literal(self, form: Form, scope: Scope) -> Literal:
        if form.head == "imply":
            raise Fault("imply belongs in a condition; in an effect, write when", form, 0)
        if form.head != "not":
            return Literal(self.basic_atom(form, scope, "an effect"), line=form.line)
        form.require_length(2, "(not ATOM)")
        atom = self.formula(form, 1, "an atom in parentheses")
        return Literal(self.basic_atom(atom, scope, "an effect"), True, line=form.line)

    def assignment(self, form: Form, scope: Scope) -> Assignment:
        """An effect on a number."""
        form.require_length(3, f"({form.head} (FUNCTION ARGUMENTS) EXPRESSION)")
        target, value = self.function_term(form, 1, scope), self.expression(form, 2, scope)
        assignment = Assignment(form.head, target, value, line=form.line)
        self.amounts.append((assignment, form))
        return assignment


def conjunct_places(parent: Form, index: int) -> list[tuple[Form, int]]:
    """Where the parts of the item at `index` stand, if it is a conjunction, however nested; or else where it does."""
    item = parent[index] if index < len(parent) else ""
    if isinstance(item, Form) and (not item or item.head == "and"):
        return [place for part in range(1, len(item)) for place in conjunct_places(item, part)]
    return [(parent, index)]


def _has_form(form: Form) -> bool:
    return any(isinstance(item, Form) for item in form)
