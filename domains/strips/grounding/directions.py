"""Which way an assignment moves its function, and which moves can help a comparison, told without grounding."""

from collections.abc import Iterable, Iterator
from functools import reduce

from ..pddl.atoms import Atom
from ..pddl.expressions import TOTAL_TIME, Arithmetic, Expression, terms_in
from ..pddl.lifted import Assignment, Comparison, LiftedProblem

RISE, FALL, ANY_VALUE = 1, -1, 0
BOTH = frozenset([RISE, FALL])
SIGNS = {"increase": RISE, "decrease": FALL}

Move = tuple[Atom, int]
"""A function term, and that it rises, falls or just gets a value."""


class Directions:
    """A function that no action changes has the signs of its initial values. Any other may have both."""

    def __init__(self, problem: LiftedProblem) -> None:
        self._signs: dict[str, set[int]] = {}
        for term, value in problem.values.items():
            self._signs.setdefault(term[0], set()).update(self._signs_of(value))
        for term in [TOTAL_TIME, *[one.target for one in problem.domain.assignments()]]:
            self._signs[term[0]] = set(BOTH)

    def given(self, assignment: Assignment) -> Iterable[int]:
        """The ways in which its target may move."""
        if assignment.operator in SIGNS:
            return [SIGNS[assignment.operator] * sign for sign in self._signs_of(assignment.value)]
        return RISE, FALL, ANY_VALUE

    def read(self, assignment: Assignment) -> Iterator[Move]:
        """The moves that bear on whether it can be carried out, or on how far it moves its target."""
        yield from self.moving(assignment.value, BOTH)
        if assignment.operator != "assign":
            yield from self.moving(assignment.target, () if assignment.operator in SIGNS else BOTH)

    def helping(self, comparison: Comparison) -> Iterator[Move]:
        """The moves that can make it true."""
        way = RISE if comparison.operator.startswith(">") != comparison.negated else FALL
        difference = Arithmetic("-", (comparison.left, comparison.right))
        return self.moving(difference, BOTH if comparison.operator == "=" else [way])

    def moving(self, expression: Expression, ways: Iterable[int]) -> Iterator[Move]:
        """The moves that can give an expression a value, or move it in one of these ways."""
        yield from [(term, ANY_VALUE) for term in terms_in(expression)]
        yield from self._moving(expression, set(ways))

    def _moving(self, expression: Expression, ways: set[int]) -> Iterator[Move]:
        if isinstance(expression, tuple):
            yield from [(expression, way) for way in sorted(ways)]
        elif isinstance(expression, Arithmetic):
            operator, operands = expression.operator, expression.operands
            for place, operand in enumerate(operands):
                if operator in "+-":
                    own = _times(ways, {FALL}) if operator == "-" and place else ways
                elif operator == "/" and place:
                    own = set(BOTH)
                else:
                    own = reduce(_times, map(self._signs_of, operands[:place] + operands[place + 1 :]), ways)
                yield from self._moving(operand, own)

    def _signs_of(self, expression: Expression) -> set[int]:
        """Those of its values other than 0."""
        if isinstance(expression, tuple):
            return self._signs.get(expression[0], set())
        if not isinstance(expression, Arithmetic):
            return {RISE if expression > 0 else FALL} if expression else set()
        first, *others = map(self._signs_of, expression.operands)
        if expression.operator in "*/":
            return reduce(_times, others, first)
        return first.union(*[_times(each, {FALL}) if expression.operator == "-" else each for each in others])


def _times(signs: set[int], others: set[int]) -> set[int]:
    return {one * other for one in signs for other in others}
