"""The race of every kind of problem: a search that proves, beside searches that find plans and improve them.

The *prover* is the domain's default search. The *seekers* are its fast search, and after that its improvers. All drop
what cannot beat the incumbent, so any of them may prove it optimal by running out of states. The default, "anytime"
and `fast` differ only in their shares of the work: `fast` is the first seeker alone.
"""

from collections.abc import Collection, Sequence
from math import inf

from attrs import frozen

from plansearch.problems.heuristics import BLIND, Heuristic, applies, resolve_heuristic
from plansearch.problems.rules import Preserve
from plansearch.problems.traits import Traits
from plansearch.runs.incumbent import Incumbent
from plansearch.runs.query import Query
from plansearch.runs.race import Entrant, Turns, next_of, race, within
from plansearch.strategies.base import Method
from plansearch.strategies.best_first import A_STAR, BestFirst
from plansearch.strategies.improvers import on_own_space
from plansearch.strategies.setups import default_setup, fast_setup

OPENING = 100_000_000  # the work after which a search has proved hard
WORK_PER_PLAN_STEP = 50_000  # of naming, validating and retracing it, which no search counts
WATCHED_SLOWDOWN = 10  # by an observer's events, which no search counts either
SEEKERS_HANDICAP = 7  # in the default, which so gives them an eighth of the work
PROVER_HANDICAP = 4  # in "anytime"
LAGGING_HANDICAP = 4  # of an improver that did not find the best plan, and of seekers that have gone stale:
STALE = 4  # their work has grown by this factor since their latest plan


def with_seekers(query: Query, proving: Turns) -> Turns:
    """The default: seekers join the prover if that does not end soon. So at a limit there is a plan to show."""
    if query.incumbent.objective.value_at is None:
        yield from proving
        return
    if query.watcher is not None:
        proving = (WATCHED_SLOWDOWN * work for work in proving)
    query.wants_more, spent = True, -OPENING * query.traits.rules.opening
    for work in proving:
        if (spent := spent + work) > 0:
            yield from _until_final(query, _beside_seekers(query, Entrant(proving, clock=spent, is_decisive=True)))
            break
    query.wants_more = False


@frozen(kw_only=True)
class Anytime(Method):
    """A first plan, and then mostly better ones. Without a time limit, the improvers stop after `max_work`."""

    max_work: float = inf
    has_prover: bool = True

    def default_heuristics(self, traits: Traits) -> Sequence[Heuristic]:
        return fast_setup(traits).heuristics_for(traits)

    def turns(self, query: Query, heuristics: Sequence[Heuristic]) -> Turns:
        yield from _find(query, heuristics)
        max_work = self.max_work if query.options.time_limit is None else inf
        entrants = [Entrant(within(max_work, _improve(query, heuristics)), free=query.release)]
        if self.has_prover and query.incumbent.objective.value_at is not None:
            entrants.append(Entrant(_prove(query, heuristics), PROVER_HANDICAP))
        yield from _until_final(query, race(entrants, apart=query.watcher is None))


class Leader:
    """Of some entrants, the one that found the best plan. Call `review` before each turn of their race."""

    def __init__(self, incumbent: Incumbent, entrants: Sequence[Entrant]) -> None:
        self._entrant: Entrant | None = None
        self._incumbent, self._entrants = incumbent, entrants
        self._gains, self._latest, self._fruitful = incumbent.gains, entrants[0], 0.0

    def review(self, steady: Collection[Entrant] = ()) -> None:
        """It gets most of the work, until it goes stale. Those that are `steady` get as much in any case."""
        if self._incumbent.gains > self._gains:
            self._gains, self._entrant, self._fruitful = self._incumbent.gains, self._latest, self._latest.work
        is_open = self._entrant is None or _is_stale(self._entrant, self._fruitful)
        for each in self._entrants:
            each.handicap = 1 if is_open or each is self._entrant or each in steady else LAGGING_HANDICAP
        self._latest = next_of(self._entrants)


def _beside_seekers(query: Query, prover: Entrant) -> Turns:
    guides = fast_setup(query.traits).heuristics_for(query.traits)
    if not all(each.built_in for each in [*guides, *query.heuristics]):  # a user's heuristic runs just if it was chosen
        guides = query.heuristics or guides
    query = query if query.watcher is None else query.in_reserve()
    seekers, incumbent = Entrant(_until_final(query, on_own_space(query, _seek, guides))), query.incumbent
    gains, fruitful = 0, inf

    def review() -> None:
        nonlocal gains, fruitful
        if incumbent.gains > gains:
            gains, fruitful = incumbent.gains, seekers.work
            seekers.clock = max(seekers.clock, prover.clock)  # work that the prover paid in advance buys one plan
            steps = len(incumbent.plan.actions) if incumbent.plan else 0
            seekers.clock += seekers.handicap * WORK_PER_PLAN_STEP * steps
        seekers.handicap = SEEKERS_HANDICAP * (LAGGING_HANDICAP if _is_stale(seekers, fruitful) else 1)

    return race([prover, seekers], review, apart=True)


def _is_stale(entrant: Entrant, fruitful: float) -> bool:
    """`fruitful` is the work with which it found its latest plan."""
    return entrant.work > STALE * fruitful + OPENING


def _until_final(query: Query, turns: Turns) -> Turns:
    while not query.incumbent.is_final and (work := next(turns, None)) is not None:
        yield work


def _seek(query: Query, heuristics: Sequence[Heuristic]) -> Turns:
    yield from _find(query, heuristics)
    yield 0  # so that the race can end here
    yield from _improve(query, heuristics)


def _find(query: Query, heuristics: Sequence[Heuristic]) -> Turns:
    finder = fast_setup(query.traits).strategy
    return finder.turns(query, heuristics if finder.informed else [])


def _improve(query: Query, heuristics: Sequence[Heuristic]) -> Turns:
    guides, (first, *others) = _guides(query.traits, heuristics), fast_setup(query.traits).improvers
    entrants = [Entrant(first(query, guides), free=query.release)]
    entrants += [Entrant(on_own_space(query, improver, guides)) for improver in others]
    yield from race(entrants, Leader(query.incumbent, entrants).review, apart=query.watcher is None)


def _guides(traits: Traits, heuristics: Sequence[Heuristic]) -> Sequence[Heuristic]:
    """The domain's choice, unless the user has made one. Where estimates are cheap, a second one to prune with pays."""
    setup = fast_setup(traits)
    named = [each for choice in setup.improving if applies(each := resolve_heuristic(traits, choice), traits)]
    if named and list(heuristics) == list(setup.heuristics_for(traits)):
        return named
    bounding = _bounding(traits, heuristics)
    return heuristics if setup.improving or bounding in [*heuristics, BLIND] else [*heuristics, bounding]


def _prove(query: Query, heuristics: Sequence[Heuristic]) -> Turns:
    traits, setup = query.traits, default_setup(query.traits)
    proves = isinstance(setup.strategy, BestFirst) and setup.strategy.optimal_if == "admissible"
    bounding = [_bounding(traits, [*heuristics, *(setup.heuristics_for(traits) if proves else [])])]
    yield from (setup.strategy if proves else A_STAR).turns(query.fork(bounding, Preserve.CHEAPEST_PLAN), bounding)


def _bounding(traits: Traits, heuristics: Sequence[Heuristic]) -> Heuristic:
    return next(each for each in [*heuristics, resolve_heuristic(traits), BLIND] if each.admissible)


ANYTIME = Anytime(
    name="anytime",
    summary="a first plan soon, then better ones and a closer bound",
    guarantee="optimal if it runs to the end",
    preserves=Preserve.SOME_PLAN,
)
