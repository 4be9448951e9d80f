"""Vehicles that can be stranded."""

from itertools import product
from random import Random

import pytest

from plansearch import InvalidPlan, search
from plansearch.domains.strips import Progression, loads
from plansearch.domains.strips.numeric.fast import strategy
from plansearch.domains.strips.numeric.fast.reserves import cautious

VANS = """(define (domain vans) (:types van place)
  (:predicates (at ?v - van ?p - place) (road ?a ?b - place) (pump ?p - place) (seen ?p - place))
  (:functions (fuel ?v - van) (tank) (burn ?a ?b - place))
  (:action drive :parameters (?v - van ?a ?b - place)
    :precondition (and (at ?v ?a) (road ?a ?b) (>= (fuel ?v) (burn ?a ?b)))
    :effect (and (not (at ?v ?a)) (at ?v ?b) (seen ?b) (decrease (fuel ?v) (burn ?a ?b))))
  (:action fill :parameters (?v - van ?p - place) :precondition (and (at ?v ?p) (pump ?p))
    :effect (assign (fuel ?v) (tank))))"""


def vans(roads, pump, tank, goals, count=1):
    """The vans start at the pump, with full tanks."""
    places, names = sorted({end for road in roads for end in road}), [f"v{number}" for number in range(count)]
    init = [f"(at {van} {pump}) (= (fuel {van}) {tank})" for van in names]
    for (one, other), burn in roads.items():
        init += [f"(road {a} {b}) (= (burn {a} {b}) {burn})" for a, b in [(one, other), (other, one)]]
    problem = f"""(define (problem p) (:domain vans) (:objects {" ".join(names)} - van {" ".join(places)} - place)
      (:init (pump {pump}) (= (tank) {tank}) {" ".join(init)})
      (:goal (and {" ".join(f"(seen {place})" for place in goals)})))"""
    return Progression(loads(VANS, problem))


def town(side, seed):
    random, roads = Random(seed), {}
    for x, y in product(range(side), range(side - 1)):
        roads[f"p{x}-{y}", f"p{x}-{y + 1}"] = random.randint(2, 4)
        roads[f"p{y}-{x}", f"p{y + 1}-{x}"] = random.randint(2, 4)
    goals = [f"p{x}-{y}" for x, y in product(range(0, side, 2), repeat=2)]
    return vans(roads, f"p{side // 2}-{side // 2}", 7 * side, goals, count=2)


@pytest.fixture
def _at_once(monkeypatch):
    monkeypatch.setattr(strategy, "HEAD_START", 0)
    monkeypatch.setattr(strategy, "RESERVES_WORK", 0)


@pytest.mark.usefixtures("_at_once")
@pytest.mark.parametrize("seed", range(2))
def test_vans_turn_back_for_fuel_in_time_but_fill_up_only_if_they_must(seed):
    domain = town(11, seed)
    steps = search(domain, fast=True, max_expansions=3000).actions
    assert domain.validate(steps) == len(steps)
    for place in [place for place, step in enumerate(steps) if "fill" in step]:
        with pytest.raises(InvalidPlan):
            domain.validate(steps[:place] + steps[place + 1 :])


@pytest.mark.parametrize(("tank", "can_return"), [(10, True), (9, False)])
def test_the_reserve_is_what_the_thriftiest_way_back_takes(tank, can_return):
    domain = vans({("a", "b"): 2, ("b", "c"): 3, ("a", "c"): 6}, "a", tank, "c")
    assert bool(search(Progression(cautious(domain.task)), "bf")) == can_return


@pytest.mark.usefixtures("_at_once")
def test_a_last_trip_needs_no_reserve():
    roads = {("a", f"b{number}"): 1 for number in range(8)} | {("a", "far"): 5}
    assert search(vans(roads, "a", 5, [end for _, end in roads]), fast=True).actions[-1] == "(drive v0 a far)"
