"""A compiled domain refuses what its search would ignore, and pickles at any time."""

import pickle

import pytest

from plansearch import InputError, Planner, estimator, search
from plansearch.domains import grid_agent, racetrack, strips
from tests.view.samples import EXAMPLES

COURIER = [EXAMPLES / "pddl/courier" / name for name in ("domain.pddl", "problem.pddl")]
MAKERS = {
    "track": lambda: racetrack.Racetrack(racetrack.load(EXAMPLES / "tracks/bend.json")),
    "map": lambda: grid_agent.GridAgent(grid_agent.load(EXAMPLES / "maps/cafe.txt")),
    "progression": lambda: strips.Progression(strips.load(*COURIER)),
    "regression": lambda: strips.Regression(strips.load(*COURIER)),
}


@pytest.fixture(params=MAKERS)
def domain(request):
    return MAKERS[request.param]()


def test_a_mixins_rules_are_refused_by_name(domain):
    class Lenient:
        def is_goal(self, state):
            return True

    with pytest.raises(TypeError, match=r"ignore Mixed\.is_goal"):
        type("Mixed", (Lenient, type(domain)), {})


def test_an_assignment_to_the_problem_is_refused_by_name(domain):
    assert domain.fixed
    for name in [*domain.fixed, "goal", "start", "successors"]:
        with pytest.raises(AttributeError, match=name):
            setattr(domain, name, None)


def test_a_domain_its_planner_and_its_result_pickle_after_use(domain):
    planner = Planner(domain)
    result = planner.search()
    estimator(domain)(next(domain.successors(domain.initial_state()))[1])
    copies = pickle.loads(pickle.dumps((domain, planner, result)))
    assert search(copies[0]).cost == copies[1].search().cost == copies[2].cost == result.cost
    assert list(copies[2].states) == list(result.states)


def test_a_state_without_a_static_fact_is_refused():
    domain = MAKERS["progression"]()
    with pytest.raises(InputError, match=r"door.*dock.*hall"):
        domain.successors(domain.initial_state() - {("door", "dock", "hall")})
