"""The heuristics that count steps and ignore costs, which is the quickest way to a first plan."""

from weakref import WeakKeyDictionary

from ..collector import collector_paused
from ..spaces.progression import ProgressionSpace
from .landmarks.count import LandmarkCount
from .landmarks.discovery import LandmarkFinder
from .relaxation.ff import FF
from .relaxation.relaxed import RelaxedTask

_RELAXATIONS: WeakKeyDictionary[ProgressionSpace, RelaxedTask] = WeakKeyDictionary()
_FINDERS: WeakKeyDictionary[ProgressionSpace, LandmarkFinder] = WeakKeyDictionary()


def plan_length(space: ProgressionSpace) -> FF:
    """hff as if every operator cost 1."""
    return FF(space, _relaxation(space))


@collector_paused()
def landmark_count(space: ProgressionSpace) -> LandmarkCount:
    """The count of the initial state's landmarks. Each search needs a count of its own, but they are found once."""
    relaxed = _relaxation(space)
    if space not in _FINDERS:
        _FINDERS[space] = LandmarkFinder(relaxed)
    relaxed.load_state(space, space.start())
    return LandmarkCount(space, _FINDERS[space].landmarks(space.task))


@collector_paused()
def _relaxation(space: ProgressionSpace) -> RelaxedTask:
    """One for each space: making it can take as long as the search."""
    if space not in _RELAXATIONS:
        _RELAXATIONS[space] = RelaxedTask(space.task, step_cost=1)
    return _RELAXATIONS[space]
