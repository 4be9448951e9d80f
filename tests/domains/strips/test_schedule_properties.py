"""Small random tasks with timed literals and flows, against a brute-force scheduler that shares no code with ours."""

from itertools import combinations, groupby, permutations, product
from random import Random
from typing import NamedTuple

import pytest

from plansearch import Status, search
from plansearch.domains.strips import Progression, loads

UNIT = 10**5  # the oracle's ticks in a unit of time: far less than our 0.001 parts its events
LATEST_START = 5


class Act(NamedTuple):
    name: str
    duration: int
    needs: dict  # by "at start", "over all" and "at end", the literals as (atom, truth)
    gives: dict
    drain: int  # of the charge in each unit of time; it is negative for a charger
    least: dict  # by "at start" and "over all", the charge that it needs


class Model(NamedTuple):
    acts: list
    initial: set
    charge: int
    timed: list  # (time, atom, truth)
    goal: list


def random_model(seed):
    """In turn, one that is mostly about the charge, one about anything, and one about a deadline."""
    random, kind = Random(seed), seed % 3
    charge = random.randint(2, 9)

    def literals(atoms, chance):
        return [(random.choice(atoms), random.random() < 0.8)] * (random.random() < chance)

    def act(name, product):
        needs = {when: literals("pqrvww", [0, 0.35, 0.1][kind]) for when in ("at start", "over all", "at end")}
        gives = {"at start": literals("pqr", 0.4), "at end": [(product, True)]}
        gives["at end"] += [(atom, not truth) for atom, truth in gives["at start"] if atom != product]
        needs[random.choice(list(needs))] += [("w", True)] * (kind == 2)
        drain = random.choice([0, 0, 1, 1, 2, -1])
        whens = [when for when in ("at start", "over all") if random.random() < [0.5, 0.2, 0][kind]]
        least = {when: charge + random.choice([-3, -1, 0, 0, 1]) for when in whens}
        return Act(name, random.randint(1, 3), needs, gives, drain, {"over all": 0} | least if drain > 1 else least)

    times = random.sample(range(7), random.randint(0, 3))
    timed = [(time, random.choice("vwwwp"), random.random() < 0.5) for time in sorted(times)]
    goal = [(atom, True) for atom in random.sample("pqr", 2)] + literals("pv", 0.1)
    acts = [act(*pair) for pair in zip("abc", "pqr", strict=True)]
    if kind == 2:
        return Model(acts, {"v", "w"}, charge, [(random.randint(1, 4), "w", False)], goal)
    return Model(acts, {atom for atom in "vw" if random.random() < 0.7}, charge, timed * kind, goal)


def texts(model):
    def literal(atom, truth):
        return f"({atom})" if truth else f"(not ({atom}))"

    def timed(parts):
        return " ".join(f"({when} {literal(*one)})" for when, literals in parts.items() for one in literals)

    def charged(act):
        return " ".join(f"({when} (>= (x) {least}))" for when, least in act.least.items())

    def flow(act):
        return f"({'decrease' if act.drain > 0 else 'increase'} (x) (* #t {abs(act.drain)}))" * bool(act.drain)

    actions = [
        f"(:durative-action {act.name} :parameters () :duration (= ?duration {act.duration})"
        f" :condition (and {timed(act.needs)} {charged(act)})"
        f" :effect (and {timed(act.gives)} {flow(act)}))"
        for act in model.acts
    ]
    init = [f"({atom})" for atom in sorted(model.initial)] + [f"(at {t} {literal(*one)})" for t, *one in model.timed]
    return (
        f"(define (domain d) (:predicates (p) (q) (r) (v) (w)) (:functions (x)) {' '.join(actions)})",
        f"(define (problem t) (:domain d) (:init (= (x) {model.charge}) {' '.join(init)})"
        f" (:goal (and {' '.join(literal(*one) for one in model.goal)})))",
    )


def is_valid(model, steps):
    """Each step is a start in ticks and an action."""
    events = [(time * UNIT, [], [(atom, truth)]) for time, atom, truth in model.timed]
    for start, act in steps:
        events.append((start, act.needs["at start"], act.gives["at start"]))
        events.append((start + act.duration * UNIT, act.needs["at end"], act.gives["at end"]))
    true = set(model.initial)

    def hold(literals):
        return all((atom in true) == truth for atom, truth in literals)

    for time, group in groupby(sorted(events, key=lambda event: event[0]), lambda event: event[0]):
        happening = list(group)
        for (_, needs, gives), (_, _, others) in permutations(happening, 2):
            if any(atom in dict(needs) or (atom, not truth) in gives for atom, truth in others):
                return False
        if not all(hold(needs) for _, needs, _ in happening):
            return False
        for _, _, gives in happening:
            true = true - {atom for atom, _ in gives} | {atom for atom, truth in gives if truth}
        if not all(hold(act.needs["over all"]) for start, act in steps if start <= time < start + act.duration * UNIT):
            return False
    return hold(model.goal) and has_charge(model, steps)


def has_charge(model, steps):
    """It is lowest where some step starts or ends."""
    spans = [(start, start + act.duration * UNIT, act) for start, act in steps]
    times = [time for start, end, _ in spans for time in (start, end)]

    def charge(time):
        return model.charge * UNIT - sum(act.drain * (min(max(time, start), end) - start) for start, end, act in spans)

    return all(
        charge(time) >= least * UNIT
        for start, end, act in spans
        for when, least in act.least.items()
        for time in times
        if start <= time <= (end if when == "over all" else start)
    )


def least_makespan(model):
    """Of the plans that use each action at most once, and start it at a whole time or just after."""
    makespans = []
    for acts in (acts for size in range(4) for acts in combinations(model.acts, size)):
        nudges = [[0] * len(acts), *permutations(range(len(acts))), *permutations(range(1, len(acts) + 1))]
        for starts, nudge in product(product(range(LATEST_START + 1), repeat=len(acts)), nudges):
            steps = [(start * UNIT + ticks, act) for start, ticks, act in zip(starts, nudge, acts, strict=True)]
            end = max([start + act.duration * UNIT for start, act in steps], default=0)
            if end < min(makespans, default=end + 1) and is_valid(model, steps):
                makespans.append(end)
    return min(makespans) / UNIT if makespans else None


def steps_of(model, steps):
    return [(round(step.start * UNIT), model.acts["abc".index(step.name)]) for step in steps]


def check(seed):
    """Returns what became of the task."""
    model = random_model(seed)
    domain, best = Progression(loads(*texts(model))), least_makespan(model)
    result = search(domain, explain=False, max_expansions=300)
    if best is not None and not result:
        result = search(domain, explain=False, fast=True, max_expansions=50_000)
    if not result:
        assert best is None or result.status is not Status.UNSOLVABLE
        return result.status if best is None else "missed"
    steps = steps_of(model, result.steps)
    assert is_valid(model, steps)
    assert not any(is_valid(model, steps[:place] + steps[place + 1 :]) for place in range(len(steps)))
    assert result.bound <= min(result.value, result.value if best is None else best)
    for time in {step.start + share * step.duration for step in result.steps for share in (0.5, seed % 2)}:
        rest = search(domain, start=result.state_at(time), fast=True, explain=False, max_expansions=5000)
        done = [step for step in result.steps if step.start <= time + 1e-9]
        assert rest
        assert is_valid(model, steps_of(model, done + rest.steps))
        assert rest.cost >= max([time, *[step.start + step.duration for step in done]]) - 1e-9
    return "optimal" if result.optimal else "good" if best is None or result.value < best + 0.01 else "worse"


@pytest.mark.slow
def test_bounds_proofs_and_restarts_agree_with_brute_force():
    outcomes = [check(seed) for seed in range(50)]
    assert min(map(outcomes.count, ["optimal", "good", Status.UNSOLVABLE])) >= 5
    assert "missed" not in outcomes
