"""A state that knows which step last changed each part of it, and so can say why a condition is false."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from plansearch.errors import FalseCondition, InvalidPlan

from ..pddl.atoms import Atom, atom_text
from ..pddl.expressions import Number, decimal_text, rounded
from ..pddl.lifted import And, Condition, Forall, LiftedProblem
from ..pddl.rewriting import Binding
from .events import Change, Variable, mentioned
from .world import World

MAX_LISTED = 100
MAX_NAMED = 5
MAX_VALUES = 4
VARIABLE = re.compile(r"\?[^\s()]+")


class History(World):
    """A world that steps are applied to."""

    def __init__(self, problem: LiftedProblem) -> None:
        super().__init__(problem)
        self._causes: dict[Variable, tuple[int, Number | None]] = {}

    def apply(self, change: Change, step: int, time: Number | None = None) -> None:
        """Step 0 is what the problem itself sets, at that `time`."""
        cause = step, time
        for atom in self.change(change.deletes, change.adds, change.values):
            self._causes[atom, False] = cause
        for term in change.values:
            self._causes[term, True] = cause

    def credit(self, terms: Iterable[Atom], step: int) -> None:
        """Note that the step is changing these numbers."""
        self._causes |= {(term, True): (step, None) for term in terms}

    def failure(self, role: str, condition: Condition, binding: Binding, moment: str = "") -> InvalidPlan:
        """The verdict on a false precondition, goal or the like."""
        parts = islice(self._false_parts(condition, binding), MAX_LISTED)
        false = list(dict.fromkeys(self._explained(*part) for part in parts))
        first, *others = [one.text for one in false]
        message = f"the {role} {first} is false{moment}"
        if others:
            more = f" and {len(others) - MAX_NAMED} more" if len(others) > MAX_NAMED else ""
            message += f"; so {'are' if others[1:] else 'is'} {', '.join(others[:MAX_NAMED])}{more}"
        return InvalidPlan(message, false=false)

    def _false_parts(self, condition: Condition, binding: Binding) -> Iterator[tuple[Condition, Binding]]:
        """The smallest parts that must hold and do not."""
        if isinstance(condition, And):
            for part in condition.parts:
                yield from self._false_parts(part, binding)
        elif isinstance(condition, Forall):
            for exception in self.exceptions(condition.parameters, condition.body, binding):
                yield from self._false_parts(condition.body, exception)
        elif not self.holds(condition, binding):
            yield condition, binding

    def _explained(self, condition: Condition, binding: Binding) -> FalseCondition:
        variables = mentioned(condition, binding, self)
        causes = [self._causes[one] for one in variables if one in self._causes]
        values = [self._value_text(atom) for atom, is_term in variables if is_term]
        text = VARIABLE.sub(lambda variable: binding.get(variable[0], variable[0]), str(condition))
        step = max([step for step, _ in causes], default=0)
        set_at = max([rounded(time) for _, time in causes if time is not None], default=None)
        return FalseCondition(text, step or None, ", ".join(values[:MAX_VALUES]), set_at)

    def _value_text(self, term: Atom) -> str:
        return f"{atom_text(term)} is {decimal_text(self.values[term], 15) if term in self.values else 'undefined'}"
