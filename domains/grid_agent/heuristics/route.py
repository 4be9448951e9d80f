"""The default heuristic, which knows the obstacles and the tile costs."""

from plansearch.engine.containers.vector import IntVector
from plansearch.engine.space import SuccessorFilter

from ..space import FloorSpace
from .open_floor import Turns

MAX_GOALS_FOR_TURNS = 32  # among more goals, one nearly always lies ahead


class Route(Turns):
    """`route`: the true cost of the walks if turning were free, plus the fewest turns as in `turns`.

    The walks come from a search over tiles, without headings, from the goal towards the agent. It goes only as far as
    the tiles in question need, so a short trip on a large map stays cheap. `walks` is this without the turns.
    """

    def __init__(self, space: FloorSpace, to_start: bool = False, with_turns: bool = True) -> None:
        self.walks, self._turns_cost = space.walks(to_start), with_turns and space.turn_cost > 0
        Turns.__init__(self, space, to_start)

    def restart(self) -> bool:
        Turns.restart(self)
        self._counts_turns = self._turns_cost and self.ends.size <= 2 * MAX_GOALS_FOR_TURNS
        if self.to_start:
            self.walks.aim((self.space.start_tile,), self.space.goal_tiles[0])
        else:
            self.walks.aim(self.space.goal_tiles, self.space.start_tile)
            self.space.followed = self.walks
        return True

    def evaluate(self, state: int, parent: int, action: int) -> float:
        walks = self.walks.cost(self.space.tile(state))
        return walks + Turns.evaluate(self, state, parent, action) if self._counts_turns else walks


class FollowRoute(SuccessorFilter):
    """Where turns are free, keeps only the action that leads along the walks that `route` has found.

    To estimate the tiles beside them, `route` would have to search several times as far.
    """

    def __init__(self, space: FloorSpace) -> None:
        self._space = space

    def prune(self, state: int, actions: IntVector) -> None:
        tile = self._space.tile(state)
        if self._space.followed is not None and (wanted := self._space.followed.next_tile(tile)) >= 0:
            actions.items[0], actions.size = self._space.action_towards(state, wanted), 1
