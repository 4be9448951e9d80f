"""Replaying a plan on the lifted model.

With `world`, this is a second statement of what PDDL means. It shares nothing with the grounder or the
search, so that a fault in those cannot hide here.
"""

import re
from collections.abc import Iterable, Mapping

from plansearch.errors import InputError, InvalidPlan
from plansearch.wording import did_you_mean

from ..pddl.atoms import Atom, atom_text
from ..pddl.expressions import Number, rounded
from ..pddl.lifted import Action, And, Condition, Forall, LiftedProblem, Not
from .world import Binding, World, substitute

# Planners also write `3: (stack a b) [1]` and `step 3: STACK A B`.
STEP = re.compile(r"(?:(?:step\s*)?[0-9.]+\s*+:\s*+)?(?:\(([^()]+)\)\s*(?:\[[0-9.]+\])?|([^()]+))")
VARIABLE = re.compile(r"\?[^\s()]+")


def validate(problem: LiftedProblem, plan: Iterable[str]) -> float:
    """The cost of a plan of actions such as `(stack a b)`. Raises `InvalidPlan` at its first fault."""
    if problem.is_numeric:
        raise InputError("numeric fluents are not supported", problem.domain.file or None)
    world = World(problem)
    actions = {action.name: action for action in problem.domain.actions}
    cost: Number = 0
    number = 0
    for number, step in enumerate(plan, 1):
        try:
            action, binding = _look_up(step, actions, problem)
            _apply(action, binding, world)
            cost += sum(_amount(part, binding, problem) for part in action.costs) if problem.has_metric else 1
        except InvalidPlan as error:
            raise InvalidPlan(f"step {number}, {step}: {error}") from None
    if not world.holds(problem.goal, {}):
        moment = f"after the last step, number {number}" if number else "and the plan is empty"
        raise InvalidPlan(f"the goal {_false_part(problem.goal, {}, world)} is false {moment}")
    return rounded(cost)


def _look_up(step: str, actions: Mapping[str, Action], problem: LiftedProblem) -> tuple[Action, Binding]:
    parsed = STEP.fullmatch(step.partition(";")[0].strip().lower())
    words = (parsed[1] or parsed[2]).split() if parsed else []
    if not words:
        raise InvalidPlan("expected one action, such as (stack a b)")
    name, *arguments = words
    if " ".join(words) in actions:  # A task built in Python may have a ground action "move a b".
        name, arguments = " ".join(words), []
    if name not in actions:
        raise InvalidPlan(f"there is no action {name}{did_you_mean(name, actions)}")
    parameters = actions[name].parameters
    variables = [parameter.name for parameter in parameters]
    if len(arguments) != len(parameters):
        raise InvalidPlan(f"the number of arguments does not fit {atom_text((name, *variables))}")
    for parameter, argument in zip(parameters, arguments, strict=True):
        if argument not in problem.objects:
            raise InvalidPlan(f"there is no object {argument}{did_you_mean(argument, problem.objects)}")
        if problem.objects[argument].isdisjoint(parameter.types):
            raise InvalidPlan(f"{argument} is not of type {parameter.type_text}")
    return actions[name], dict(zip(variables, arguments, strict=True))


def _apply(action: Action, binding: Binding, world: World) -> None:
    if not world.holds(action.precondition, binding):
        raise InvalidPlan(f"the precondition {_false_part(action.precondition, binding, world)} is false")
    adds: list[Atom] = []
    deletes: list[Atom] = []
    for effect in action.effects:
        condition = effect.condition
        if effect.parameters and all(literal.negated for literal in effect.literals):
            condition = And((condition, Not(And(effect.literals))))  # Try only the objects with something to delete.
        for inner in world.choices(effect.parameters, condition, binding, True):
            for literal in effect.literals:
                (deletes if literal.negated else adds).append(substitute(literal.atom, inner))
    world.change(deletes, adds)


def _amount(cost: Number | Atom, binding: Binding, problem: LiftedProblem) -> Number:
    if not isinstance(cost, tuple):
        return cost
    term = substitute(cost, binding)
    if term not in problem.values:
        raise InvalidPlan(f"its cost {atom_text(term)} has no value")
    return problem.values[term]


def _false_part(condition: Condition, binding: Binding, world: World) -> str:
    """The text of the smallest part that makes a false condition false."""
    if isinstance(condition, And):
        return _false_part(next(part for part in condition.parts if not world.holds(part, binding)), binding, world)
    if isinstance(condition, Forall):
        counterexample = next(world.choices(condition.parameters, condition.body, binding, False))
        return _false_part(condition.body, counterexample, world)
    return VARIABLE.sub(lambda variable: binding.get(variable[0], variable[0]), str(condition))
