"""The race, and what the default holds when a limit ends it."""

from itertools import product
from math import inf
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from plansearch import DomainError, FunctionDomain, InputError, admissible, policy, search
from plansearch.domains.grid_agent import Floor, GridAgent
from plansearch.domains.strips import Progression
from plansearch.engine.limits import memory
from plansearch.engine.limits.budget import Budget, LimitReached
from plansearch.runs import race
from plansearch.runs.race import Entrant
from plansearch.strategies import anytime
from plansearch.view.drawing import draw
from plansearch.view.recording import Recording
from tests.digraphs import Digraph
from tests.domains.strips.brute_force import Ground
from tests.domains.strips.crowds import crowd, true_costs


@pytest.fixture
def hurried(monkeypatch):
    """Seekers join at once, and turns are short."""
    monkeypatch.setattr(anytime, "OPENING", 0)
    monkeypatch.setattr(race, "TURN", 1)


class Jobs:
    """One machine, and the least weighted lateness. Every order is a plan."""

    def __init__(self, count, seed=1):
        random = Random(seed)
        self.jobs = [(random.randint(1, 99), random.randint(1, 9), random.randint(0, 20 * count)) for _ in range(count)]

    def initial_state(self):
        return frozenset(), 0

    def successors(self, state):
        done, now = state
        for job, (length, weight, due) in enumerate(self.jobs):
            if job not in done:
                yield job, (done | {job}, now + length), weight * max(0, now + length - due)

    def is_goal(self, state):
        return len(state[0]) == len(self.jobs)


def steps(name, log, count=inf, work=1):
    while (count := count - 1) >= 0:
        log.append(name)
        yield work


def test_shares_follow_the_handicaps_and_a_late_entrant_waits():
    log = []
    entrants = [
        Entrant(steps("a", log, 12), is_decisive=True),
        Entrant(steps("b", log), 3),
        Entrant(steps("c", log), clock=10),
    ]
    race.run(race.race(entrants))
    assert "".join(log) == "abaaabaaabaaabacac"


@pytest.mark.parametrize(("price", "turns"), [(1, [1, 16, 256]), (10**9, [1, 1, 1])])
def test_a_loop_gets_long_turns_only_once_its_expansions_have_proved_cheap(price, turns):
    taken, query = [], SimpleNamespace(count_states=id)
    loop = SimpleNamespace(space=None, advance=lambda expansions: taken.append(expansions) or len(taken) < 3)
    race.run(race.paced(query, loop, lambda: price * sum(taken), competes=False))
    assert taken == turns


def test_near_the_memory_limit_the_worst_entrants_leave_one_by_one_and_the_leader_stays(monkeypatch):
    megabytes, left, freed = [10, 79, 81, 81, 85, 95, 95, 98, 99.5], [], []
    monkeypatch.setattr(memory, "recently_resident", lambda age: megabytes[0] * 2**20)

    def lead():
        while len(megabytes) > 1:
            left.append([each.handicap for each in entrants])
            del megabytes[0]
            yield 0

    others = [Entrant(steps("", []), handicap, 1, free=lambda n=handicap: freed.append(n)) for handicap in (2, 20)]
    entrants = [Entrant(lead(), is_decisive=True), *others]
    with Budget(megabytes=100):
        race.run(race.race(entrants, apart=True))
    assert (left, freed) == ([[1, 2, 20]] * 2 + [[1, 2]] * 3 + [[1]] * 3, [20, 2])


def test_the_memory_limit_ends_a_race_only_when_no_entrant_can_take_over():
    def short():
        raise LimitReached("memory-limit")
        yield

    log = []
    race.run(race.race([Entrant(short()), Entrant(steps("a", log, 2), is_decisive=True)], apart=True))
    assert log == ["a", "a"]
    with pytest.raises(LimitReached):
        race.run(race.race([Entrant(short(), is_decisive=True), Entrant(steps("b", log))], apart=True))
    assert "b" not in log


def random_graph(random):
    edges = [(random.randrange(40), random.randrange(40), random.choice([0, 1, 2, 5, 9, 0.5])) for _ in range(120)]
    graph = Digraph(edges, 0, [39])
    exact, shares = graph.true_costs(), [random.choice([0, 0.5, 1]) for _ in range(40)]
    graph.heuristic = admissible(lambda state: shares[state] and shares[state] * exact.get(state, inf))
    return graph, graph.optimum()


def random_task(random):
    task = crowd(random, random.random() < 0.3)
    return Progression(task), round(true_costs(task)[1][Ground(task).start], 6)


def random_map(random):
    rows = [[random.choice([1, 1, 2, 9]) for _ in range(7)] for _ in range(7)]
    agent = GridAgent(Floor(rows, (0, 0), (6, 6)))
    edges, queue, seen = [], [agent.initial_state()], set()
    for state in queue:
        edges += [(state, child, cost) for _, child, cost in agent.successors(state)]
        queue += [child for _, child, _ in edges[-3:] if child not in seen and not seen.add(child)]
    return agent, Digraph(edges, queue[0], filter(agent.is_goal, queue)).optimum()


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize(("make", "count"), [(random_graph, 60), (random_task, 12), (random_map, 8)])
@pytest.mark.parametrize("strategy", [None, "anytime"])
def test_wherever_a_race_is_cut_short_its_plan_and_its_bound_enclose_the_optimum(make, count, strategy):
    random, unproved = Random(3), 0
    for _ in range(count):
        domain, optimum = make(random)
        whole = search(domain, strategy, explain=False)
        assert whole.status == "unsolvable" if optimum == inf else (whole.optimal, whole.value) == (True, optimum)
        for limit in random.choices(range(whole.stats.expanded + 1), k=4):
            cut = search(domain, strategy, max_expansions=limit, explain=False)
            assert cut.stats.expanded <= limit
            assert optimum == inf if cut.status == "unsolvable" else cut.bound <= optimum * (1 + 1e-15)
            if cut:
                assert cut.value >= optimum
                assert cut.gap == (cut.value and (cut.value - cut.bound) / cut.value)
                assert cut.optimal or cut.status == ("solved" if strategy else "incomplete")
                unproved += not cut.optimal
    assert unproved or make is not random_graph


def test_a_limit_leaves_the_default_with_a_plan_and_a_named_strategy_without():
    plans = []
    result = search(Jobs(30), max_expansions=5000, on_plan=plans.append)
    assert (result.status, result.optimal, sorted(result.actions)) == ("incomplete", False, list(range(30)))
    assert result.notes[-1] == "The limit of 5,000 expansions ended the search for a better plan."
    assert [each.value for each in plans] == sorted({each.value for each in plans}, reverse=True)
    assert {"value": plans[-1].cost, "bound": result.lower_bound, "gap": result.gap}.items() <= result.to_json().items()
    assert search(Jobs(30), max_expansions=5000).actions == result.actions
    assert not search(Jobs(30), "a*", max_expansions=5000)


def test_ctrl_c_leaves_the_default_with_a_plan():
    def interrupt(result):
        raise KeyboardInterrupt

    result = search(Jobs(30), on_plan=interrupt)
    assert (result.status, len(result.actions)) == ("interrupted", 30)


def test_seekers_leave_an_easy_search_alone_and_take_little_of_a_hard_one():
    assert search(Jobs(8)).stats.expanded == search(Jobs(8), "a*").stats.expanded
    default, alone = search(Jobs(14)), search(Jobs(14), "a*")
    assert default.cost == alone.cost
    assert alone.stats.generated < default.stats.generated < 1.2 * alone.stats.generated


def test_a_users_stop_iteration_comes_through_as_it_is():
    with pytest.raises(StopIteration):
        search(Jobs(3), heuristic=lambda state: next(iter(())))


@pytest.mark.parametrize("options", [{"fast": True}, {"strategy": "anytime", "max_expansions": 3000}])
def test_where_every_order_is_a_plan_one_comes_at_once(options):
    result = search(Jobs(60), **options)
    assert (result.status, len(result.actions), result.stats.expanded <= 3000) == ("solved", 60, True)


def test_a_beam_stores_little_more_than_it_keeps():
    result = search(Jobs(40), "anytime", max_expansions=6000)
    assert result.stats.stored < result.stats.generated / 4


class Days:
    """Buy or sell one unit a day. The last day has no price, and so no successors to ask for."""

    maximize = True
    prices = (3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8)

    def initial_state(self):
        return 0, 0

    def successors(self, state):
        day, held = state
        return [(more, (day + 1, held + more), -more * self.prices[day]) for more in (-1, 0, 1) if held + more >= 0]

    def is_goal(self, state):
        return state[0] == len(self.prices)


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize("strategy", [None, "anytime"])
def test_no_entrant_asks_for_the_successors_of_a_goal(strategy):
    assert search(Days(), strategy).value == search(Days(), "a*").value


class Plane:
    """An endless grid of four dimensions, with an exact heuristic that is not marked."""

    def initial_state(self):
        return 0, 0, 0, 0

    def successors(self, point):
        for axis, step in product(range(4), (1, -1)):
            yield (axis, step), (*point[:axis], point[axis] + step, *point[axis + 1 :]), 1

    def is_goal(self, point):
        return point == (60, 60, 60, 60)

    def heuristic(self, point):
        return sum(abs(60 - each) for each in point)


@pytest.mark.usefixtures("hurried")
def test_a_default_that_can_prove_nothing_ends_at_its_own_plan_though_a_seeker_had_one_as_good(monkeypatch):
    monkeypatch.setattr(anytime, "SEEKERS_HANDICAP", 0.1)
    result = search(Plane(), max_expansions=20_000)
    assert (result.status, result.cost, result.optimal) == ("solved", 240, False)


@pytest.mark.usefixtures("hurried")
def test_seekers_do_without_a_heuristic_that_the_user_has_switched_off():
    jobs = Jobs(8)
    optimum = search(jobs).cost
    jobs.heuristic = admissible(lambda state: inf)
    assert search(jobs, heuristic="blind").cost == optimum


def test_a_heuristic_is_blamed_once_however_many_plans_refute_it():
    plans = []
    result = search(Jobs(9), "anytime", lambda state: 10_000 * (9 - len(state[0])), on_plan=plans.append)
    assert len(plans) > 1
    assert sum("is not admissible" in note for note in result.notes) == 1


def test_a_race_that_all_have_left_names_the_limit_that_they_met():
    def short():
        raise LimitReached("memory-limit", name="limit of digits")
        yield

    with pytest.raises(LimitReached) as caught:
        race.run(race.race([Entrant(short()), Entrant(steps("a", [], 2))], apart=True))
    assert caught.value.name == "limit of digits"


def test_a_limit_leaves_a_watched_search_with_a_plan_and_with_its_own_counts(tmp_path):
    recording, alone = Recording(), search(Jobs(30), "a*", max_expansions=2000)
    result = search(Jobs(30), max_expansions=2000, observer=recording)
    assert (result.status, sorted(result.actions)) == ("incomplete", list(range(30)))
    assert (result.stats.generated, result.bound) == (alone.stats.generated, alone.bound)
    draw(result, tmp_path / "jobs.html", recording=recording)
    assert str(result.cost) in (tmp_path / "jobs.html").read_text()


def test_the_improver_that_gained_leads_until_it_goes_stale():
    incumbent, entrants = SimpleNamespace(gains=0), [Entrant(iter(())), Entrant(iter(()), clock=1)]
    leader = anytime.Leader(incumbent, entrants)
    incumbent.gains = 1
    leader.review()
    assert [each.handicap for each in entrants] == [1, anytime.LAGGING_HANDICAP]
    entrants[0].work = 2 * anytime.OPENING
    leader.review()
    assert [each.handicap for each in entrants] == [1, 1]


@pytest.mark.parametrize("weight", [1.01, 1.5, 4])
def test_the_bound_of_weighted_a_star_is_true_and_as_close_as_its_weight_promises(weight):
    random = Random(5)
    for graph, optimum in (random_graph(random) for _ in range(80)):
        if result := search(graph, "wastar", weight=weight, explain=False):
            assert result.value / weight - 1e-9 <= result.bound <= optimum + 1e-9


def test_a_negative_max_cost_asks_for_a_reward():
    best = search(Days()).value
    assert search(Days(), max_cost=-best).value == best
    assert search(Days(), max_cost=-best - 1).notes == (f"No plan earns {best + 1} or more.",)
    with pytest.raises(InputError, match="at least 0"):
        search(Jobs(3), max_cost=-1)


@pytest.mark.parametrize(
    ("maximize", "value"), [(1, 5), (np.True_, 5), (0, 2), (np.False_, 2), (np.ones(2), 2), (max, 2)]
)
def test_maximize_is_any_plain_truth_value(maximize, value):
    choice = FunctionDomain("start", lambda _: [2, 5], lambda state: state != "start", cost=lambda _, state: state)
    choice.maximize = maximize
    assert search(choice).value == policy(choice).value == value


@pytest.mark.parametrize("text", ["True", "False"])
def test_a_string_for_maximize_is_refused(text):
    jobs = Jobs(3)
    jobs.maximize = text
    with pytest.raises(DomainError, match=f"True or False, but Jobs has the string '{text}'"):
        search(jobs)


def test_the_british_spelling_of_maximize_is_not_ignored():
    jobs = Jobs(3)
    jobs.maximise = True
    with pytest.raises(DomainError, match="spell it `maximize`"):
        search(jobs)
