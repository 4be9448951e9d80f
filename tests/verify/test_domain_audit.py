from dataclasses import dataclass
from functools import cached_property
from itertools import count

import pytest
from attrs import evolve

from plansearch import DomainError, FunctionDomain, admissible
from plansearch.problems.heuristics import from_function
from plansearch.verify import check_heuristic


class Plain:
    def __init__(self, n):
        self.n = n


class HashedByIdentity(Plain):
    __hash__ = object.__hash__

    def __eq__(self, other):
        return self.n == other.n


@dataclass(unsafe_hash=True)
class Mutable:
    n: int


def in_place(state):
    state.n += 1
    yield state


def in_place_and_undone(state):
    yield from in_place(state)
    state.n -= 1


def shared_buffer(state):
    child = Mutable(0)
    for child.n in (1, 2):
        yield child


def never(state):
    return False


def mistakes():
    calls, visited = count(), set()

    def unvisited(n):
        fresh = {(n + 1) % 3} - visited
        visited.update(fresh)
        return fresh

    yield FunctionDomain(0, unvisited, never), "changed between calls"
    yield FunctionDomain(0, lambda n: [1], never, cost=lambda a, b: next(calls)), "changed between calls"
    yield FunctionDomain(0, lambda n: [], lambda n: next(calls) % 2), "changed between calls"
    yield FunctionDomain(Plain(0), lambda s: [Plain(1)], never), "compares by identity"
    yield FunctionDomain((Plain(0),), lambda s: [(Plain(1),)], never), "compares by identity"
    yield FunctionDomain(HashedByIdentity(0), lambda s: [HashedByIdentity(1)], never), "hashes by identity"
    for kind in (Plain, Mutable):
        yield FunctionDomain(kind(0), in_place, never), "in place"
        yield FunctionDomain(kind(0), in_place_and_undone, never), "in place"
    yield FunctionDomain(Mutable(0), shared_buffer, never), "in place"
    yield FunctionDomain(Mutable(0), lambda s: [], lambda s: next(in_place(s)).n > 5), r"is_goal\(\) changed"
    yield FunctionDomain(Mutable(0), lambda s: [], never, lambda s: next(in_place(s)).n), "the heuristic changed"
    yield FunctionDomain([0], lambda s: [], never), "unhashable"
    yield FunctionDomain(0, lambda s: [[1]], never), "unhashable"
    yield FunctionDomain(0, lambda n: [1], never, cost=lambda a, b: -1), "negative cost"
    yield FunctionDomain(0, lambda n: [1], never, cost=lambda a, b: float("nan")), "NaN cost"


@pytest.mark.parametrize(("domain", "message"), list(mistakes()))
def test_mistakes_are_named(domain, message):
    with pytest.raises(DomainError, match=message):
        check_heuristic(domain, max_states=100)


def test_a_new_initial_state_at_each_call_must_be_equal():
    domain = FunctionDomain(0, lambda state: [], never)
    domain.initial_state = count().__next__
    with pytest.raises(DomainError, match="gave 0, then 1"):
        check_heuristic(domain)


def test_objects_made_once_and_caches_and_any_order_are_no_mistakes():
    class Town:
        @cached_property
        def roads(self):
            return list(towns)

    towns = [Town() for _ in range(3)]
    report = check_heuristic(FunctionDomain(towns[0], lambda town: town.roads, never))
    assert report.properties["admissible"].verdict == "proved"
    order = [1, 2, 3]
    assert check_heuristic(FunctionDomain(1, lambda n: order.reverse() or list(order), never)).edges == 6


def two_way(**members):
    line = {
        "initial_state": lambda _: 0,
        "successors": lambda _, n: [("up", n + 1, 2)] * (n < 3),
        "predecessors": lambda _, n: [("up", n - 1, 2)] * (n > 0),
        "is_goal": lambda _, n: n == 3,
        "goal_states": lambda _: [3],
    }
    return type("Line", (), line | members)()


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"predecessors": lambda _, n: []}, r"gives 1 at cost 2, but predecessors\(1\) does not give 0"),
        ({"predecessors": lambda _, n: [("up", n - 1, 1)] * (n > 0)}, r"predecessors\(1\) gives 0 at cost 1"),
        ({"predecessors": lambda _, n: [("up", k, 2) for k in range(n)]}, r"successors\(0\) does not give 2"),
        ({"predecessors": None, "reversible": True}, "not reversible"),
        ({"unit_costs": True}, r"unit_costs is true, but successors\(0\) gives 1 at cost 2"),
        (
            {
                "successors": lambda _, n: [("up", n + 1, 10**12)] * (n < 3),
                "predecessors": lambda _, n: [("up", n - 1, 10**12 + 1)] * (n > 0),
            },
            "must mirror",
        ),
        ({"heuristic_to_start": admissible(lambda _, n: n * n)}, r"heuristic_to_start\(3\) is 9, but .* costs 6"),
        ({"heuristic_to_start": admissible(lambda _, n: None)}, r"heuristic_to_start\(0\) is nan"),
        (
            {"heuristic_to_start": evolve(from_function(admissible(lambda n: 6 * (n == 3))), consistent=True)},
            "not consistent",
        ),
        ({"goal_states": lambda _: []}, "is_goal holds for 3"),
        ({"goal_states": lambda _: [3, 9]}, "gives 9"),
    ],
)
def test_the_way_back_must_mirror_the_way_forward(members, message):
    assert check_heuristic(two_way()).states == 4
    with pytest.raises(DomainError, match=message):
        check_heuristic(two_way(**members))


@pytest.mark.parametrize("to_start", [admissible(lambda _, n: 2 * n), lambda _, n: 99])
@pytest.mark.parametrize("max_states", [2, 9])
def test_a_right_or_unmarked_heuristic_to_start_passes(to_start, max_states):
    assert not check_heuristic(two_way(heuristic_to_start=to_start), max_states=max_states).violations


def test_a_wrong_heuristic_to_start_does_not_hide_a_counterexample():
    too_high = admissible(lambda _, n: 99)
    assert "admissible" in check_heuristic(two_way(heuristic=too_high, heuristic_to_start=too_high)).violations
