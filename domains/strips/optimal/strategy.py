"""The default strategy in progression. docs/optimal-planning.md explains the parts."""

from collections.abc import Sequence
from typing import cast

from attrs import asdict, evolve, frozen

from plansearch.problems.heuristics import Heuristic
from plansearch.problems.rules import Preserve
from plansearch.problems.traits import Traits
from plansearch.runs.query import Query
from plansearch.strategies import A_STAR, BestFirst, Setup

from ..heuristics.landmarks.incremental import IncrementalCut
from ..spaces.progression import ProgressionSpace
from .entrants import ILMCUT, LandmarkSearch

# Unequal to ILMCUT, so that `execute` can tell the default from a user's `-H ilmcut`, which asks for no race.
OPENER = evolve(ILMCUT, summary="ilmcut, where the user has named no heuristic")
# The opening lasts about as long as it takes to set up the race.
OPENING = 60_000_000
OPENING_PER_OPERATOR = 100_000


@frozen(kw_only=True)
class Adaptive(BestFirst):
    """A* with `ilmcut`, and a race if that does not end soon. It keeps a cheapest plan, and no more.

    With a heuristic of the user's choice, or where anyone looks at the states, it is plain A*.
    """

    def default_heuristics(self, traits: Traits) -> Sequence[Heuristic]:
        return [OPENER if each is ILMCUT else each for each in A_STAR.default_heuristics(traits)]

    def execute(self, query: Query, heuristics: Sequence[Heuristic]) -> None:
        if list(heuristics) != [OPENER] or query.preserve > Preserve.CHEAPEST_PLAN:
            A_STAR.execute(query, heuristics)
            return
        searches = [_opening(query)]  # no name here may hold it or its space, or the race could not free them
        if searches[0].advance(OPENING + OPENING_PER_OPERATOR * len(searches[0].space.task.operators)):
            from .portfolio import Portfolio  # a small task does without

            Portfolio(query, searches.pop()).run()


def _opening(query: Query) -> LandmarkSearch:
    cut = cast(IncrementalCut, query.evaluator(OPENER).evaluator)
    return LandmarkSearch(query, cast(ProgressionSpace, query.space), cut)


ADAPTIVE = Setup(Adaptive(**asdict(A_STAR, recurse=False)))
