"""The landmark count (Richter and Westphal 2010): how many landmarks the path to a state has left to reach."""

from array import array

from plansearch.engine.containers.vector import ByteVector, filled
from plansearch.engine.space import Evaluator

from ...spaces.lists import Lists
from ...spaces.progression import ProgressionSpace
from .discovery import Landmark


class LandmarkCount(Evaluator):
    """Counts the landmarks that have not held yet, and those that are false now but must hold again.

    Each state keeps a bit for each landmark: whether it held on the path by which the state was last evaluated.
    """

    def __init__(self, space: ProgressionSpace, landmarks: list[Landmark]) -> None:
        self._valuation = space.valuation
        self._literals = Lists([one.literals for one in landmarks])
        self._enables = Lists([one.enables for one in landmarks])
        self._is_goal = array("B", [one.is_goal for one in landmarks])
        self._width = len(landmarks) // 8 + 1
        self._reached = ByteVector()
        self._holds, self._is_reached = filled("B", len(landmarks)), filled("B", len(landmarks))

    def evaluate(self, state: int, parent: int, action: int) -> float:
        if self._reached.size <= state * self._width:
            self._reached.resize((state + 1) * self._width)
        self._valuation.load(state)
        self._progress(state, parent)
        count = 0
        for landmark in range(self._literals.size):
            count += not self._holds[landmark] and self._is_wanted(landmark)
        return count

    def _progress(self, state: int, parent: int) -> None:
        """Set the bits of `state`, and unpack them into `_is_reached`."""
        for place in range(self._width):
            bits = self._reached.items[parent * self._width + place] if parent >= 0 else 0
            for landmark in range(8 * place, min(8 * place + 8, self._literals.size)):
                holds = 0
                for index in range(self._literals.starts[landmark], self._literals.starts[landmark + 1]):
                    holds |= self._valuation.holds[self._literals.items[index]]
                bits |= holds << (landmark & 7)
                self._holds[landmark], self._is_reached[landmark] = holds, bits >> (landmark & 7) & 1
            self._reached.items[state * self._width + place] = bits

    def _is_wanted(self, landmark: int) -> bool:
        """Whether a false landmark is yet to come: it is new, or a goal, or it enables one that is new."""
        if self._is_goal[landmark] or not self._is_reached[landmark]:
            return True
        index, end = self._enables.starts[landmark], self._enables.starts[landmark + 1]
        while index < end and self._is_reached[self._enables.items[index]]:
            index += 1
        return index < end
