"""The unreliable car: above speed 1 on an axis, it may land one further on that axis, or one short."""

from typing import Any

from plansearch.engine.choices import Choices, Outcomes

from .heuristics import classic
from .heuristics.classic import WallDistance
from .space import ACCELERATIONS, TrackEvaluator, TrackSpace

LOST = -1  # as in `choices`
INFINITY = float("inf")
LARGE = 300  # the side of a track
SPEEDING, BEYOND_A_SLIT = 5.0, 1e9  # moves


class SteeringChoices(Choices):
    """Every move applies, and a crash loses the run. Actions have the codes of `TrackSpace`."""

    def __init__(self, space: TrackSpace, error: float) -> None:
        Choices.__init__(self, space)
        self._track, self._error = space, error

    def expand(self, state: int, out: Outcomes) -> int:
        track = self._track
        x, y = track.position(state, 0), track.position(state, 1)
        old_u, old_v = track.speed(state, 0), track.speed(state, 1)
        for action in range(9):
            u, v = old_u + action // 3 - 1, old_v + action % 3 - 1
            crashing, lost = track.walls.crashing_moves(x, y, u, v), 0.0  # errors are as small as accelerations
            for landing in range(9):
                off_x, off_y = landing // 3 - 1, landing % 3 - 1
                chance = self._chance(u, off_x) * self._chance(v, off_y)
                if crashing >> landing & 1:
                    lost += chance
                elif chance > 0:
                    out.add(action, chance, track._intern(x + u + off_x, y + v + off_y, u, v), 1.0)
            if lost > 0:
                out.add(action, lost, LOST, 1.0)
        return 0

    def label(self, state: int, action: int) -> Any:
        return ACCELERATIONS[action]

    def _chance(self, speed: int, off: int) -> float:
        if -1 <= speed <= 1:
            return 0.0 if off else 1.0
        return self._error if off else 1 - 2 * self._error


class LuckyMoveCount(TrackEvaluator):
    """`lucky`: the moves needed if there were no walls, and every error were for the best."""

    def __init__(self, space: TrackSpace) -> None:
        TrackEvaluator.__init__(self, space)
        self._is_walled_off = space.is_walled_off()

    def restart(self) -> bool:
        return False

    def estimate(self, x: int, y: int, u: int, v: int) -> float:
        walls = self.space.walls
        if self._is_walled_off and not self.space.is_beyond_walls(x, y):
            return INFINITY
        if overshoots(walls.left, walls.right, x, u) or overshoots(walls.bottom, walls.top, y, v):
            return INFINITY
        across = lucky_moves(self.space.finish_left, self.space.finish_right, x, u)
        return max(across, lucky_moves(self.space.finish_bottom, self.space.finish_top, y, v))


class CarefulDrive(LuckyMoveCount):
    """`careful`: the moves round the walls at a low speed, where errors are rare and so a policy has few states."""

    def __init__(self, space: TrackSpace) -> None:
        LuckyMoveCount.__init__(self, space)
        self._distance = WallDistance(space)
        side = max(space.walls.right - space.walls.left, space.walls.top - space.walls.bottom)
        self._top_speed = 2 if side <= LARGE else 1

    def estimate(self, x: int, y: int, u: int, v: int) -> float:
        moves = min(self._distance.estimate(x, y, 0, 0), BEYOND_A_SLIT) / self._top_speed
        moves += SPEEDING * max(abs(u) - self._top_speed, abs(v) - self._top_speed, 0)
        return INFINITY if LuckyMoveCount.estimate(self, x, y, u, v) == INFINITY else moves


def overshoots(low: int, high: int, position: int, velocity: int) -> bool:
    """Whether the car must get to one of these ends, even if it lands short whenever it can."""
    speed = abs(velocity)
    way = speed * (speed - 1) // 2 - max(speed - 2, 0)
    return position + way >= high if velocity > 0 else position - way <= low


def lucky_moves(low: int, high: int, position: int, velocity: int) -> int:
    """Each error widens the target by one. There is none in the last two moves, or in the first from rest."""
    moves = classic.moves_to_stop_within(low, high, position, velocity)
    while moves > 0:
        errors = max(moves - 3 - (velocity == 0), 0)
        if classic.moves_to_stop_within(low - errors, high + errors, position, velocity) >= moves:
            break
        moves -= 1
    return moves
