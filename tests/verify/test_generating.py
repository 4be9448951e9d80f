import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plansearch import FunctionDomain, InputError, search
from plansearch.domains.racetrack import Racetrack, crash, h_nmoves
from plansearch.domains.racetrack.testing import tracks
from plansearch.domains.strips import Progression
from plansearch.domains.strips.pddl.writer import domain_text
from plansearch.domains.strips.testing import problems, tasks
from plansearch.verify import check_examples

RACES = tracks().map(Racetrack)
CHAINS = st.integers(0, 50).map(lambda top: FunctionDomain(top, lambda n: [n - 1] if n else [], lambda n: n == 0))


def too_high_when_fast(state, finish, walls):
    return h_nmoves(state, finish, walls) + (max(map(abs, state[1])) >= 3)


def too_high_when_driving_by_a_wall(state, finish, walls):
    (x, y), velocity = state
    beside = any(crash([(x, y), point], walls) for point in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)])
    return h_nmoves(state, finish, walls) + (beside and velocity != (0, 0))


@pytest.mark.parametrize("heuristic", ["edist", too_high_when_fast, too_high_when_driving_by_a_wall])
def test_faults_shrink_to_a_small_empty_box(heuristic):
    track = check_examples(RACES, heuristic).violations["admissible"].domain.track
    width, height = max(point for wall in track.walls for point in wall)
    assert len(track.walls) == 4
    assert width * height <= 36
    assert search(Racetrack(track)).cost > 0


def test_some_tracks_have_a_slit_that_walldist_takes_for_closed():
    reports = (check_examples(RACES, "walldist", require=["safe"], shrink=False, seed=seed) for seed in range(3))
    assert any("safe" in report.violations for report in reports)


def test_a_fault_far_from_the_goal_of_a_task_is_caught():
    def too_high_far_away(state, domain):
        return 99 * (state == domain.initial_state() and len(search(domain, "bf").actions or ()) >= 6)

    assert "admissible" in check_examples(tasks().map(Progression), too_high_far_away, shrink=False).violations


@settings(max_examples=30)
@given(problems(adl=True))
def test_a_problem_declares_only_the_predicates_that_it_uses(problem):
    text = domain_text(problem.domain) + str(problem.goal)
    assert all(len(re.findall(rf"\({name}\b", text)) > 1 for name in problem.domain.predicates)


def test_a_value_that_is_no_number_ends_the_search():
    report = check_examples(CHAINS, lambda n: None)
    assert (list(report.violations), report.problems) == (["sane"], 1)


def test_nothing_is_proved_and_a_seed_repeats_the_run():
    first, again, other = (check_examples(CHAINS, lambda n: n, seed=seed, max_examples=10) for seed in (1, 1, 2))
    assert {finding.verdict for finding in first.properties.values()} == {"no-counterexample"}
    assert (first.problems, first.informedness.mean) == (10, 1)
    assert first == again
    assert first.states != other.states


def test_a_property_that_is_not_required_is_shrunk_too():
    report = check_examples(CHAINS, lambda n: n if n >= 7 else 0)
    assert list(report.violations) == ["consistent"]
    assert report.violations["consistent"].domain.initial_state() == 7


def test_each_required_property_is_sought_after_the_first_fails():
    report = check_examples(CHAINS, lambda n: float("inf") if n == 45 else n + 1, require=["Safe"])
    assert {name: report.violations[name].domain.initial_state() for name in ("admissible", "safe")} == {
        "admissible": 0,
        "safe": 45,
    }


def test_an_exception_comes_out_as_it_is():
    with pytest.raises(ZeroDivisionError) as caught:
        check_examples(CHAINS, lambda n: 0 / (n - 3))
    assert caught.value.__notes__ == ["raised in your heuristic, at the state 3"]


@pytest.mark.parametrize(
    ("examples", "keywords", "message"),
    [
        (CHAINS, {"heuristic": "missing"}, "no heuristic missing"),
        (st.just(1), {}, "is not a domain"),
        (st.builds(FunctionDomain, st.just(0), st.just(range), st.just(bool)), {"heuristic": "missing"}, "missing"),
        (CHAINS, {"require": ["fast"]}, "no property fast"),
        (CHAINS.filter(lambda _: False), {}, "gives no problems"),
    ],
)
def test_bad_input_is_refused(examples, keywords, message):
    with pytest.raises(InputError, match=message):
        check_examples(examples, **keywords)


def test_a_task_shrinks_to_the_few_actions_that_matter():
    task = check_examples(tasks().map(Progression), "hff", seed=1).violations["admissible"].domain.task
    assert len(task.operators) <= 3
