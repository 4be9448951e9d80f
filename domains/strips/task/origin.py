"""Where an operator comes from in the lifted model."""

from enum import Enum
from typing import NamedTuple

from attrs import field, frozen

from ..pddl.lifted import Action, DurativeAction
from ..pddl.rewriting import Binding, bound


class Part(Enum):
    """What an operator does of its action. The value goes before the action's name."""

    WHOLE = ""
    START = "<start>"
    END = "<end>"


class Outcome(NamedTuple):
    """One of the `total` ways in which an action may turn out."""

    number: int = 0
    total: int = 1
    chance: float = 1


class Origin(NamedTuple):
    """An action as the user wrote it, on some objects."""

    schema: str
    arguments: tuple[str, ...] = ()
    part: Part = Part.WHOLE
    outcome: Outcome = Outcome()

    @property
    def name(self) -> str:
        """As in a plan: `(stack a b)`."""
        return f"({self.part.value}{' '.join((self.schema, *self.arguments))})"

    def binding(self, action: Action | DurativeAction) -> Binding:
        return bound(action.parameters, self.arguments)


@frozen
class DerivedAction(Action):
    """An action that stands for a part, or an outcome, of one that the user wrote. Its `origin` has no arguments."""

    origin: Origin = field(kw_only=True)

    @staticmethod
    def of(action: Action, origin: Origin) -> "DerivedAction":
        name, parts = origin.part.value + origin.schema, (action.parameters, action.precondition, action.effects)
        return DerivedAction(name, *parts, action.costs, line=action.line, origin=origin)


def origin_of(action: Action) -> Origin:
    return action.origin if isinstance(action, DerivedAction) else Origin(action.name)
