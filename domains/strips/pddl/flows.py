"""Continuous effects. Only those are read under which each `over all` comparison is linear in time between events."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from attrs import evolve

from .atoms import atom_text
from .expressions import ADDITIVE, ELAPSED, Arithmetic, Expression, terms_in
from .formulas import FormulaReader, Scope
from .hints import NO_OTHER_FLOWS
from .lifted import Assignment, Domain, comparisons_in
from .strata import names_in, supports
from .syntax import Fault, Form

NOT_LINEAR = 2


def read_flow(form: Form, scope: Scope, formulas: FormulaReader) -> Assignment:
    """An effect such as `(decrease (fuel) (* #t 2))`, with its rate as the value."""
    if form.head not in ADDITIVE:
        raise Fault(NO_OTHER_FLOWS, form)
    with formulas.knowing(ELAPSED):
        flow = formulas.assignment(form, scope)
    rate = _rate(flow.value)
    if rate is None or ELAPSED in (flow.target, *terms_in(rate)):
        raise Fault(NO_OTHER_FLOWS, form)
    return evolve(flow, value=rate)


def _rate(amount: Expression) -> Expression | None:
    """What is left of a product without one factor `#t`. None if it has no such factor."""
    if not isinstance(amount, Arithmetic):
        return 1 if amount == ELAPSED else None
    operands = amount.operands
    factors = {"*": range(len(operands)), "/": [0], "-": [1] if operands[0] == 0 else []}.get(amount.operator, [])
    for index in factors:
        if (rate := _rate(operands[index])) is not None:
            rest = (*operands[:index], *([] if (amount.operator, rate) == ("*", 1) else [rate]), *operands[index + 1 :])
            return Arithmetic(amount.operator, rest) if rest[1:] else rest[0]
    return None


def check_rates(amounts: Sequence[tuple[Assignment, Form]], changes: Iterable[Assignment]) -> None:
    """Report each continuous effect whose rate reads a function that one of the `changes` changes."""
    changing = {one.target[0] for one in changes}
    for flow, form in amounts:
        read = list(terms_in(flow.value))
        if ELAPSED in read and (varying := [term for term in read if term[0] in changing]):
            cause = "a continuous effect whose rate can change is not supported"
            form.source.report(Fault(f"{cause}: #t is multiplied by {atom_text(varying[0])}, which changes", form, 2))


def check_invariants(domain: Domain, forms: Mapping[str, Form]) -> None:
    """Report each action whose `over all` condition is not linear in the functions that flow."""
    if not (flowing := {one.target[0] for one in domain.flows()}):
        return
    rests_on = supports(domain.rules)
    for action in domain.durative_actions:
        names = names_in(action.invariant)
        names = names.union(*[rests_on.get(name, ()) for name in names])
        for leaf in comparisons_in(action.invariant, *[rule.body for rule in domain.rules if rule.predicate in names]):
            if max(_degree(side, flowing) for side in (leaf.left, leaf.right)) >= NOT_LINEAR:
                cause = "an over all condition that is not linear in what changes continuously is not supported"
                form = forms[action.name]
                form.source.report(Fault(f"{cause}: {action.name} needs {leaf}, and #t changes it", form, 1))


def _degree(expression: Expression, flowing: Collection[str]) -> int:
    if not isinstance(expression, Arithmetic):
        return isinstance(expression, tuple) and expression[0] in flowing
    degrees = [_degree(operand, flowing) for operand in expression.operands]
    if expression.operator == "/" and any(degrees[1:]):
        return NOT_LINEAR
    return sum(degrees) if expression.operator == "*" else max(degrees)
