"""Writing a lifted model as PDDL that reads back with the same meaning."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import cast

from .atoms import Atom, atom_text
from .expressions import ELAPSED, TOTAL_COST, Number, decimal_text, exact, expression_text
from .lifted import (
    MINIMIZE_COST,
    TRUE,
    Action,
    Condition,
    Domain,
    Draw,
    DurativeAction,
    Effect,
    LiftedProblem,
    Literal,
    Parameter,
    comparisons_in,
    form,
    is_held,
)
from .rewriting import conjuncts


def domain_text(domain: Domain) -> str:
    """The text of a domain file."""
    types = [f"{name} - {parent}" for name, above in domain.types.items() for parent in domain.lowest(above - {name})]
    predicates = {name: places for name, places in domain.predicates.items() if not is_held(name)}
    priced = any(action.costs for action in domain.actions)
    functions = {"total-cost": (), **domain.functions} if priced else domain.functions
    requirements = [":adl"] + [":derived-predicates"] * bool(domain.rules) + [":action-costs"] * priced
    requirements += [":fluents"] * (any(comparisons_in(*domain.conditions())) or any(domain.assignments()))
    requirements += [":probabilistic-effects"] * domain.is_uncertain
    requirements += [":durative-actions", ":duration-inequalities"] * bool(domain.durative_actions)
    requirements += [":continuous-effects"] * bool(domain.flows())
    sections = [
        _section(":requirements", requirements),
        _section(":types", types),
        _section(":constants", _typed_objects(domain.constants, domain)),
        _section(":predicates", _signatures(predicates)),
        _section(":functions", _signatures(functions)),
        *(form(":derived", form(rule.predicate, *rule.parameters), rule.body) for rule in domain.rules),
        *map(_action, domain.actions),
        *map(_durative_action, domain.durative_actions),
    ]
    return _definition("domain", domain.name, sections)


def problem_text(problem: LiftedProblem) -> str:
    """The text of a problem file."""
    domain = problem.domain
    objects = {name: types for name, types in problem.objects.items() if types != domain.constants.get(name)}
    numbers = {TOTAL_COST: 0, **problem.values} if problem.metric == MINIMIZE_COST else problem.values
    values = [_value(term, value) for term, value in numbers.items()]
    timed = [form("at", decimal_text(one.time), part) for one in problem.timed for part in _settings(one.effect)]
    sections = [
        form(":domain", domain.name),
        _section(":requirements", [":timed-initial-literals"] * bool(timed)),
        _section(":objects", _typed_objects(objects, domain)),
        form(":init", *map(atom_text, problem.initial), *values, *timed),
        form(":goal", problem.goal),
        str(problem.metric or ""),
    ]
    return _definition("problem", problem.name, sections)


def _value(term: Atom, value: Number) -> str:
    return form("=", atom_text(term), decimal_text(exact(value)))


def _settings(effect: Effect) -> list[str]:
    return [*map(str, effect.literals), *[_value(one.target, cast(Number, one.value)) for one in effect.assignments]]


def _definition(kind: str, name: str, sections: Iterable[str]) -> str:
    return "\n  ".join([f"(define ({kind} {name})", *filter(None, sections)]) + ")\n"


def _section(keyword: str, items: list[str]) -> str:
    return form(keyword, *items) if items else ""


def _signatures(signatures: Mapping[str, tuple[Parameter, ...]]) -> list[str]:
    return [form(name, *parameters) for name, parameters in signatures.items()]


def _typed_objects(objects: Mapping[str, frozenset[str]], domain: Domain) -> list[str]:
    return [f"{name} - {own}" for name, types in objects.items() for own in domain.lowest(types)]


def _action(action: Action) -> str:
    costs = [form("increase", "(total-cost)", expression_text(cost)) for cost in action.costs]
    return (
        f"(:action {action.name.replace(' ', '_')}\n"
        f"    :parameters {form(*action.parameters)}\n"
        f"    :precondition {action.precondition}\n"
        f"    :effect {form('and', *_effects(action.effects), *costs)})"
    )


def _durative_action(action: DurativeAction) -> str:
    needs = {"at start": action.start.precondition, "over all": action.invariant, "at end": action.end.precondition}
    conditions = [form(time, part) for time, condition in needs.items() for part in conjuncts(condition)]
    effects = [
        _timed_effect(time, effect, action.held())
        for time, event in (("at start", action.start), ("at end", action.end))
        for effect in event.effects
        if not any(is_held(literal.atom[0]) for literal in effect.literals)
    ]
    for flow in action.flows:
        for one in flow.assignments:
            amount = form("*", ELAPSED[0], expression_text(one.value))
            effects.append(_for_all(flow.parameters, form(one.operator, atom_text(one.target), amount)))
    return (
        f"(:durative-action {action.name}\n"
        f"    :parameters {form(*action.parameters)}\n"
        f"    :duration {action.duration[0] if len(action.duration) == 1 else form('and', *action.duration)}\n"
        f"    :condition {form('and', *conditions)}\n"
        f"    :effect {form('and', *effects)})"
    )


def _timed_effect(time: str, effect: Effect, held: Mapping[str, Effect]) -> str:
    def timed(part: Condition) -> str:
        if isinstance(part, Literal) and part.atom[0] in held:
            return form("at start", held[part.atom[0]].condition)
        return form(time, part)

    text = form(time, form("and", *effect.literals, *effect.assignments))
    if effect.condition != TRUE:
        text = form("when", form("and", *map(timed, conjuncts(effect.condition))), text)
    return _for_all(effect.parameters, text)


def _effects(effects: Sequence[Effect], depth: int = 0, bound: int = 0) -> Iterator[str]:
    """Those that share their first `depth` branches, around which their first `bound` parameters are quantified."""
    drawn: dict[Draw, list[Effect]] = {}
    for effect in effects:
        if len(effect.branches) > depth:
            drawn.setdefault(effect.branches[depth].draw, []).append(effect)
        else:
            yield _effect(effect, effect.parameters[bound:])
    for draw, own in drawn.items():
        alternatives = []
        for index, chance in enumerate(draw.chances):
            chosen = [effect for effect in own if effect.branches[depth].index == index]
            alternatives += [str(chance), form("and", *_effects(chosen, depth + 1, len(draw.parameters)))]
        yield _for_all(draw.parameters[bound:], form("probabilistic", *alternatives))


def _effect(effect: Effect, parameters: Sequence[Parameter]) -> str:
    parts = [*effect.literals, *effect.assignments]
    if effect.condition == TRUE and not parameters and parts:
        return " ".join(map(str, parts))
    text = form("and", *parts)
    return _for_all(parameters, text if effect.condition == TRUE else form("when", effect.condition, text))


def _for_all(parameters: Sequence[Parameter], effect: str) -> str:
    return form("forall", form(*parameters), effect) if parameters else effect
