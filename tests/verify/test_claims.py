"""Every claim in `plansearch list` is tested, for every installed domain and every choice of its options."""

from functools import cache
from itertools import product
from math import inf

import pytest
from hypothesis import given, settings

from plansearch.engine.containers.vector import IntVector
from plansearch.engine.costs import exceeds
from plansearch.plugins import load_plugin, plugin_names, read_options
from plansearch.problems.heuristics import BLIND, named_heuristics, resolve_heuristic
from plansearch.problems.rules import space_of
from plansearch.problems.traits import Traits
from plansearch.verify import Property, check_examples, check_heuristic
from plansearch.verify.estimates import Estimates
from plansearch.verify.exploration import StateGraph
from plansearch.verify.stopwatch import Stopwatch

PROBLEMS = 150
STATES_FOR_A_HEURISTIC = 15_000
NEED_NUMBERS = {"goal-distance"}  # the plugin generates no such tasks; test_numeric_properties.py does


@cache
def variants(name):
    """For each choice of options, the strategy and problems from it. Drawing is dear, so heuristics share them."""
    plugin, found = load_plugin(name), {}
    options = {option.name: option.choices for option in plugin.options if option.choices}
    for values in product(*options.values()):
        examples = plugin.examples(**read_options(plugin.options, dict(zip(options, values, strict=True))))
        found[values] = examples, draw_problems(examples)
    return found


def draw_problems(examples):
    problems = []

    @settings(max_examples=PROBLEMS)
    @given(examples)
    def keep(problem):
        problems.append(problem)

    keep()
    return problems


def reports(problems, name):
    states = 0
    for problem in problems:
        if states < STATES_FOR_A_HEURISTIC and takes(problem, name):
            report = check_heuristic(problem, name)
            states += report.states
            yield report


def cases(*, path_dependent):
    for name in plugin_names():
        for each in named_heuristics(Traits(load_plugin(name))):
            if each.path_dependent == path_dependent and each.name not in NEED_NUMBERS:
                yield pytest.param(name, each, id=f"{name}-{each.name}")


def takes(problem, name):
    return name in [each.name for each in named_heuristics(Traits(problem))]


def estimates_along_every_edge(problem, name):
    """(h, h*) for each state, reached by each edge in breadth-first order."""
    space, actions = space_of(problem), IntVector()
    graph = StateGraph(space, Estimates(BLIND, problem, space, Stopwatch()), STATES_FOR_A_HEURISTIC)
    graph.explore()
    evaluator = resolve_heuristic(Traits(problem), name).build(problem, space)
    latest = {0: evaluator.evaluate(0, -1, -1)}
    yield latest[0], graph.costs_to_go.get(0, inf)
    for state in range(len(graph)):
        actions.size = 0
        space.actions(state, actions)
        for action in actions.to_array():
            if latest.get(state, inf) < inf:  # as in a search, which expands no dead end
                child = space.result(state, action)
                latest[child] = evaluator.evaluate(child, state, action)
                yield latest[child], graph.costs_to_go.get(child, inf)


@pytest.mark.parametrize(("domain", "heuristic"), list(cases(path_dependent=True)))
def test_claims_of_heuristics_that_check_refuses(domain, heuristic):
    problems = [each for _, problems in variants(domain).values() for each in problems if takes(each, heuristic.name)]
    pairs = [pair for problem in problems for pair in estimates_along_every_edge(problem, heuristic.name)]
    too_high = [h for h, cost in pairs if exceeds(h, cost)]
    assert pairs
    assert heuristic.admissible == (not too_high)
    assert not (heuristic.safe and inf in too_high)
    assert not heuristic.consistent


@pytest.mark.parametrize(("domain", "heuristic"), list(cases(path_dependent=False)))
def test_claims(domain, heuristic):
    claims = {
        Property.ADMISSIBLE: heuristic.admissible,
        Property.GOAL_AWARE: heuristic.admissible,
        Property.CONSISTENT: heuristic.consistent,
        Property.SAFE: heuristic.safe,
        Property.SANE: True,
    }
    checked = 0
    for values, (examples, problems) in variants(domain).items():
        found = list(reports(problems, heuristic.name))
        checked += len(found)
        for report in found:
            assert not [name for name in report.violations if claims[name]], f"{values}: {report}"
        if found and not heuristic.admissible and not any(Property.ADMISSIBLE in each.violations for each in found):
            assert Property.ADMISSIBLE in check_examples(examples, heuristic.name, shrink=False).violations, values
    assert checked, "no generated problem takes this heuristic"
