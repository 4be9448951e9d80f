"""The default's race, begun at once so that small tasks have one."""

import gc
from collections import Counter
from itertools import chain
from math import inf
from random import Random

import pytest

from plansearch import Planner, search
from plansearch.domains.strips import Progression, action, make_task
from plansearch.domains.strips.heuristics.relaxation.units import short_costs
from plansearch.domains.strips.optimal import entrants, portfolio, strategy
from plansearch.domains.strips.optimal.handicaps import MAX_HANDICAP, Search, handicaps
from plansearch.domains.strips.optimal.symbolic import SymbolicSearch
from plansearch.domains.strips.simplifying.structure import Structure
from plansearch.domains.strips.simplifying.symmetries import find_symmetries
from plansearch.domains.strips.spaces.progression import ProgressionSpace
from plansearch.engine.limits import memory
from plansearch.engine.limits.budget import LimitReached
from plansearch.runs import race
from tests.domains.strips.brute_force import Ground
from tests.domains.strips.crowds import crowd, named, true_costs
from tests.domains.strips.test_pruning import COSTS, token_task

pytestmark = pytest.mark.usefixtures("unexplained")

KINDS = {
    entrants.TableSearch: ("a*", "scp"),
    entrants.LandmarkSearch: ("a*", "ilmcut and scp"),
    SymbolicSearch: ("a*", "ilmcut and scp"),
}


@pytest.fixture
def races(monkeypatch):
    """The entrants of each race that has begun. There is no opening, and turns are short."""
    begun, turns = [], entrants.ExplicitSearch._turns

    def recorded(entrants, *arguments, **options):
        begun.append(entrants)
        return race.race(entrants, *arguments, **options)

    monkeypatch.setattr(strategy, "OPENING", -1)
    monkeypatch.setattr(strategy, "OPENING_PER_OPERATOR", 0)
    monkeypatch.setattr(race, "TURN", 1000)
    monkeypatch.setattr(portfolio, "race", recorded)
    monkeypatch.setattr(entrants.LandmarkSearch, "_turns", lambda self: chain([0], turns(self)))
    return begun


def leave_only(kind, monkeypatch):
    """All other searches run out of memory."""

    def fail(self):
        yield 0
        raise LimitReached("memory-limit")

    for other in KINDS:
        if other is not kind:
            monkeypatch.setattr(other, "_turns", fail)


def couriers(parcels, walk=1):
    go = action("go ?a ?b", ["in ?a", "door ?a ?b"], ["in ?b", "not in ?a"], walk)
    grab = action("grab ?p ?r", ["in ?r", "lies ?p ?r", "free"], ["holds ?p", "not lies ?p ?r", "not free"])
    drop = action("drop ?p ?r", ["in ?r", "holds ?p"], ["lies ?p ?r", "free", "not holds ?p"])
    doors = ["door dock hall", "door hall dock", "door hall lab", "door lab hall"]
    start, goal = ([f"lies p{number} {room}" for number in range(parcels)] for room in ("dock", "lab"))
    return Progression(make_task(["in dock", "free", *doors, *start], goal, [go, grab, drop]))


def assert_is_answer(result, cost):
    assert result.status == "unsolvable" if cost == inf else result.optimal and result.cost == pytest.approx(cost)


@pytest.mark.parametrize("kind", KINDS)
def test_each_search_alone_finds_the_optimal_cost(kind, races, monkeypatch):
    """A search validates its plan on the lifted model, so that is in the user's own objects."""
    leave_only(kind, monkeypatch)
    random, seen = Random(5), Counter()
    samples = [crowd(random, adl) for adl in (False, False, True) * 7]
    whole = [each for each in COSTS.values() if kind is not SymbolicSearch or 1 / 3 not in each]
    for task in samples + [token_task(random, each) for each in whole * 2]:
        cost = true_costs(task)[1][Ground(task).start]
        assert_is_answer(result := search(Progression(task), explain=False), cost)
        assert (result.strategy, result.heuristic) == KINDS[kind]
        assert (portfolio.SYMBOLIC_NOTE in result.notes) == (kind is SymbolicSearch)
        seen["solved" if cost < inf else "unsolvable"] += 1
        seen["with symmetries"] += cost < inf and bool(find_symmetries(Structure(task), 10**9))
        if 0 < cost < inf:
            assert search(Progression(task), max_cost=cost * 0.99).status == "incomplete"
    assert all(seen.values()), seen


def test_symbolic_search_stays_out_where_it_would_round_the_costs(races):
    thirds = make_task([], ["p", "q"], [action("one", [], ["p"], 1 / 3), action("two", [], ["q"], 1)])
    assert search(Progression(thirds)).optimal
    assert SymbolicSearch not in map(type, races.pop())


def test_a_planner_stays_right_from_other_starts_and_to_other_goals(races):
    random = Random(6)
    for adl in (False, True) * 4:
        task = crowd(random, adl)
        planner, exact = Planner(Progression(task)), true_costs(task)[1]
        for state in random.choices(sorted(exact, key=sorted), k=4):
            assert_is_answer(planner.search(named(task, state), explain=False), exact[state])
        # Two places at once: no invariant holds.
        for ends in {"start": ["at a p0", "at a p2", "at b p0", "at c p1", "flag"]}, {"goal": ["at a p2", "at b p1"]}:
            expected = search(Progression(task), "uc", explain=False, **ends).cost
            assert_is_answer(planner.search(explain=False, **ends), inf if expected is None else expected)
    assert len(races) > 30


def test_twenty_identical_parcels_take_few_expansions_and_runs_repeat():
    first, second = search(couriers(20)), search(couriers(20))
    assert (first.cost, first.optimal) == (118, True)
    assert first.stats.expanded < 20_000
    assert (first.actions, first.stats.expanded) == (second.actions, second.stats.expanded)


@pytest.mark.parametrize("heuristic", ["scp", "pdbs", "cartesian"])
@pytest.mark.parametrize("walk", [2**0.5, 4 / 3])
def test_fine_grained_costs_leave_the_tables_as_strong_as_round_ones(heuristic, walk):
    fine, rounded = (
        search(couriers(3, cost), heuristic=heuristic, max_expansions=0).lower_bound for cost in (walk, round(walk, 2))
    )
    assert 6 < 0.99 * rounded < fine <= 6 + 10 * walk
    assert_is_answer(search(couriers(3, walk), heuristic=heuristic), 6 + 10 * walk)


@pytest.mark.parametrize("costs", [[], [0], [0, 1, 7, 10**6], [1, 2, 3, 10**9]])
def test_the_tables_keep_small_whole_costs_exact_even_beside_a_penalty(costs):
    assert short_costs(costs) == (costs, 1)


def test_there_is_no_race_under_a_chosen_method_or_an_observer(races):
    for options in {"strategy": "a*"}, {"heuristic": "ilmcut"}, {"verbose": 2}:
        assert search(couriers(2), **options).cost == 10
    assert Planner(couriers(2), heuristic="ilmcut").search(max_cost=10).cost == 10
    assert not races
    assert search(couriers(2)).cost == 10
    assert races


def test_the_memory_limit_ends_the_race_once_no_search_is_left(races, monkeypatch):
    leave_only(None, monkeypatch)
    assert search(couriers(2)).status == "memory-limit"
    assert sum(isinstance(each, Search) for each in races[0]) == 1


@pytest.mark.parametrize("survivor", [entrants.TableSearch, SymbolicSearch])
def test_a_store_that_the_memory_limit_has_broken_is_freed_and_never_used_again(survivor, races, monkeypatch):
    full, struck = 3 * 2**14 + 1, []  # with this state the store frees its table, and asks for a larger one
    switches = [action(f"set{n}", [], [f"on{n}"], n + 1) for n in range(16)]
    planner = Planner(Progression(make_task([], [f"on{n}" for n in range(16)], switches)))

    def fill(self):
        yield 0
        struck.append(type(self))
        assert type(self.space) is ProgressionSpace  # no symmetries, so this is the space that the planner keeps
        with monkeypatch.context() as patch:
            patch.setattr(memory, "resident", lambda: 2**60 * (self.space.size() == full))
            for state in range(full):
                for operator in range(16):
                    self.space.result(state or self.space.start(), operator)
        raise AssertionError("the limit did not strike")

    def after_the_limit(self):
        while sum(isinstance(each, Search) for each in races[-1]) > 1:
            yield 10**6
        gc.collect()
        assert full not in [each.size() for each in gc.get_objects() if isinstance(each, ProgressionSpace)]
        yield from turns(self)

    turns = survivor._turns
    leave_only(survivor, monkeypatch)
    monkeypatch.setattr(entrants.LandmarkSearch, "_turns", fill)
    monkeypatch.setattr(survivor, "_turns", after_the_limit)
    monkeypatch.setattr(race, "TURN", 10**8)
    result = planner.search()
    assert (result.cost, result.stats.stored) == (136, full)
    races.clear()
    assert planner.search(max_cost=5).notes[-1] == "No plan costs 5 or less."
    assert len(struck) == 2


@pytest.mark.parametrize("kind", KINDS)
def test_each_search_alone_has_a_true_bound_wherever_it_is_cut_short(kind, races, monkeypatch):
    leave_only(kind, monkeypatch)
    bounds, prove = [], Search.prove

    def record(self, bound, work):
        prove(self, bound, work)
        bounds.append(max(bound, self._query.result().lower_bound))

    monkeypatch.setattr(Search, "prove", record)
    random, risen = Random(7), 0
    for task in [crowd(random, adl) for adl in (False, True) * 6] + [couriers(3).task]:
        cost = true_costs(task)[1][Ground(task).start]
        bounds.clear()
        search(Progression(task), explain=False)
        assert max(bounds, default=0) <= round(cost, 9)  # the oracle adds decimals as floats
        risen += max(bounds, default=0) > cost / 2
    assert risen


class Recorded(Search):
    def __init__(self, work, *proofs):
        super().__init__(iter(()))
        for bound, spent in proofs:
            self.work = spent
            self.prove(bound, 0)
        self.work = work


def test_searches_are_compared_at_the_same_bound():
    ahead_by_more_work, quicker = Recorded(9000, (1, 4000), (2, 9000)), Recorded(1100, (1, 1000))
    slow, leader = handicaps([ahead_by_more_work, quicker])
    assert leader == 1 < slow
    assert handicaps([Recorded(10**6, (1, 10)), Recorded(1000, (1, 100), (2, 1000))]) == [MAX_HANDICAP, 1]


def test_a_search_that_is_catching_up_gets_more_turns_than_one_that_is_not():
    """Both have needed 1,000 for a bound that the leader had from the start."""
    leader = Recorded(8000, (30, 1), (40, 8000))
    steep, flat = Recorded(1000, (10, 250), (25, 1000)), Recorded(1000, (24, 250), (25, 1000))
    assert max(handicaps([leader, steep])) < 4 < 10 < handicaps([leader, flat])[1]
