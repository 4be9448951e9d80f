"""The steps of a plan, as planners write them."""

import re
from collections.abc import Collection, Mapping
from typing import TypeVar

from attrs import frozen

from plansearch.engine.limits import budget
from plansearch.errors import InputError, InvalidPlan
from plansearch.wording import brief, did_you_mean

from ..pddl.atoms import atom_text
from ..pddl.expressions import Number, exact
from ..pddl.lifted import Action, DurativeAction, LiftedProblem
from ..pddl.rewriting import Binding, bound

Schema = TypeVar("Schema", bound=Action | DurativeAction)

NUMBER = r"(?:[0-9]{1,30}(?:\.[0-9]{1,30})?|\.[0-9]{1,30})(?:e[-+]?[0-9]{1,2})?"
STEP = re.compile(
    rf"""
    (?: (?:step\s*+)? (?P<time>{NUMBER}) (?: \.?\s*+: | [.)] | (?=\s*+\() ) \s*+ )?   # 3: or 3. or step 3:
    (?: \( (?P<words>[^()]++) \)
      | (?P<bare>[^()\[\]\n]++) (?:\([0-9.]++\))?                                    # stack a b (1), with its cost
    )
    (?: \s*+ \[ \s*+ (?:d:)? (?P<duration>{NUMBER}) \s*+ (?:;[^\]\n]*+)? \] \)? )?     # [5] or LPG's [D:5; C:1])
    """,
    re.VERBOSE | re.IGNORECASE,
)
COMMENT = re.compile(r"(\[d:[0-9.]++;[^\]\n]{0,40}\])|;[^\n]*", re.IGNORECASE)
SPACE = re.compile(r"[\s,]*")


@frozen
class Step:
    """An action's name and arguments, with the start time and the duration if the plan gives them."""

    words: tuple[str, ...]
    time: Number | None = None
    duration: Number | None = None


def read_step(text: str) -> Step:
    """Raises `InvalidPlan` if the text is not one step."""
    parts = STEP.fullmatch(_without_comments(text).strip())
    words = (parts["words"] or parts["bare"]).lower().replace(",", " ").split() if parts else []
    if not parts or not words:
        raise InvalidPlan("expected one action, such as (stack a b)")
    time, duration = parts["time"], parts["duration"]
    return Step(tuple(words), exact(time) if time else None, exact(duration) if duration else None)


def look_up(step: Step, actions: Mapping[str, Schema], problem: LiftedProblem) -> tuple[Schema, Binding]:
    """The action of a step, and its arguments. Raises `InvalidPlan` if the problem has no such step."""
    name, *arguments = step.words
    if " ".join(step.words) in actions:  # A task built in Python may have a ground action "move a b".
        name, arguments = " ".join(step.words), []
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
    return actions[name], bound(parameters, arguments)


def split_plan(text: str, action_names: Collection[str]) -> list[str]:
    """The text of each step in a plan file. Raises `InputError` if it is not a plan."""
    code = _without_comments(text)
    steps: list[str] = []
    position = _after_space(code, 0)
    while position < len(code):
        budget.tick()
        parts = STEP.match(code, position)
        # Without parentheses or a number, only an action's name tells a step from prose.
        if not parts or not (parts["words"] or parts["time"] or parts["bare"].lower().split()[0] in action_names):
            found = brief(code[position:].partition("\n")[0].strip())
            cause = f"this is not a plan: expected a step such as (stack a b), but found {found}"
            raise InputError(cause, None, code.count("\n", 0, position) + 1, position - code.rfind("\n", 0, position))
        steps.append(" ".join(parts[0].split()))
        position = _after_space(code, parts.end())
    return steps


def _without_comments(text: str) -> str:
    return COMMENT.sub(r"\1", text) if ";" in text else text


def _after_space(code: str, position: int) -> int:
    space = SPACE.match(code, position)
    return space.end() if space else position
