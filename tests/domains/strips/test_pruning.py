"""The parts of optimal search together, on tasks that are large enough for each to matter."""

from collections import Counter
from math import inf
from random import Random

import pytest

from plansearch import search
from plansearch.domains.strips import Progression, Regression, action, load, make_task
from plansearch.domains.strips.heuristics.landmarks.incremental import IncrementalCut
from plansearch.domains.strips.heuristics.landmarks.lmcut import LandmarkCut
from plansearch.domains.strips.simplifying import mutexes
from plansearch.domains.strips.simplifying.relevance import simplify
from plansearch.domains.strips.spaces.states import NONE
from plansearch.engine.limits.budget import Budget, LimitReached
from plansearch.problems.rules import Preserve
from tests.domains.strips.brute_force import Ground, best_plan

pytestmark = pytest.mark.usefixtures("unexplained")

COSTS = {
    "unit": [1],
    "free": [0, 0, 1, 3],
    "fractional": [0.1, 0.2, 0.3, 1 / 3, 2],
    "past 32 bits": [1, 2, 10**9, 10**9 - 1],
}


def token_task(random, costs):
    """Four tokens on four places each. A move may depend on another token, or take it off the board for good."""
    actions = []
    for number in range(36):
        mover, other = random.sample("abcd", 2)
        source, target, third = random.sample(range(4), 3)
        needs, effects = [f"{mover}{source}"], [f"{mover}{target}", f"not {mover}{source}"]
        needs += random.choice([[], [], [f"{other}{third}"], [f"not {other}{third}"], ["flag"], ["not flag"]])
        effects += random.choice([[]] * 5 + [["flag"], ["not flag"], [f"not {other}{target}"]])
        actions.append(action(f"move{number}", needs, effects, random.choice(costs)))
    return make_task([f"{token}0" for token in "abcd"], [f"{token}3" for token in "abcd"], actions)


def parts_at_work(task):
    simple = simplify(task)
    pairs, forward = mutexes.reachable_pairs(simple)
    pruned, groups = mutexes.prune(task)
    plain, stubborn = (search(Progression(pruned), strategy, heuristic="blind").stats for strategy in ("gbf", "bf"))
    result = search(Progression(task)).stats
    parts = {
        "relevance": len(simple.operators) < len(task.operators),
        "forward mutexes": len(forward) < len(simple.operators),
        "backward mutexes": len(mutexes.pairs_before_goal(simple, pairs, forward)[1]) < len(forward),
        "a group that is never empty": any(NONE not in group for group in groups),
        "a group that may be empty": any(NONE in group and len(group) > 2 for group in groups),
        "stubborn sets": stubborn.generated < plain.generated,
        "two stages": result.evaluated < result.stored,
    }
    return [name for name, at_work in parts.items() if at_work]


@pytest.mark.parametrize("costs", COSTS.values(), ids=COSTS)
def test_all_parts_come_into_play_and_together_keep_the_optimal_cost(costs):
    random, seen = Random(0), Counter()
    for _ in range(40):
        task = token_task(random, costs)
        best = best_plan(Ground(task))[0]
        expected = best and pytest.approx(best, rel=0, abs=1e-9)
        for domain in Progression(task), Regression(task):
            for strategy, heuristic in ("a*", "ilmcut"), ("idastar", "lmcut"), ("anytime", "ilmcut"):
                result = search(domain, strategy, heuristic=heuristic)
                assert result.cost == expected
                assert result.optimal or result.status == "unsolvable"
            result = search(domain, "bf")
            assert not result.optimal or result.cost == expected
            assert (search(domain, "lazy", heuristic="ilmcut").cost is None) == (best is None)
            assert search(domain, "beam", heuristic="ilmcut").status != "unsolvable" or best is None
            assert best is None or search(domain, max_expansions=3).lower_bound <= best + 1e-9
        if best is not None:
            seen.update(parts_at_work(task))
    assert len(seen) == 7, seen


def test_packing_prefers_a_field_for_each_token_to_one_for_each_place():
    move = action(
        "move ?token ?from ?to",
        ["at ?from ?token", "free ?to"],
        ["at ?to ?token", "not at ?from ?token", "free ?from", "not free ?to"],
    )
    initial = ["at p0 a", "at p1 b", *(f"free p{place}" for place in range(2, 16))]
    _, groups = mutexes.prune(make_task(initial, ["at p1 a", "at p0 b"], [move]))
    assert sum((len(group) - 1).bit_length() for group in groups) == 4 + 4 + 16


def test_a_long_chain_of_derived_constants_is_simplified(tmp_path):
    """Each door is known to stay shut only once the one before it is."""
    doors = range(1100)
    domain, problem = tmp_path / "domain.pddl", tmp_path / "problem.pddl"
    domain.write_text(
        """(define (domain doors) (:predicates (open ?d) (shut ?d) (next ?d ?e))
             (:derived (shut ?d) (not (open ?d)))
             (:action pass :parameters (?d ?e) :precondition (and (next ?d ?e) (not (shut ?d))) :effect (open ?e)))"""
    )
    problem.write_text(
        f"""(define (problem hall) (:domain doors) (:objects {" ".join(f"d{door}" for door in doors)})
              (:init {" ".join(f"(next d{door - 1} d{door})" for door in doors[1:])}) (:goal (open d{doors[-1]})))"""
    )
    assert search(Progression(load(domain, problem))).status == "unsolvable"


@pytest.mark.parametrize("evaluator", [LandmarkCut, IncrementalCut])
def test_each_evaluation_looks_at_the_clock(evaluator, monkeypatch):
    """On a large task one takes many milliseconds, even if it finds no landmark."""
    space = Progression(make_task(["p"], ["p"], [action("spoil", [], ["not p"])])).space(Preserve.STATES)
    with Budget(seconds=1000):
        cut = evaluator(space)
        monkeypatch.setattr("plansearch.engine.limits.budget.monotonic", lambda: inf)
        with pytest.raises(LimitReached):
            cut.evaluate(space.start(), -1, -1)
