"""IDA* with and without its table. test_strategies.py has its optimality."""

from attrs import evolve

from plansearch import FunctionDomain, Status, admissible, search
from plansearch.strategies.deepening import IDA_STAR

HASTY = evolve(IDA_STAR, sample_length=16, dive_length=512)
TABLED = evolve(IDA_STAR, dive_length=0)


def tree(goal):
    """Each node leads to its parent too."""
    return FunctionDomain(1, lambda n: [2 * n, 2 * n + 1, n // 2 or 1], lambda n: n == goal)


def test_a_tree_is_searched_without_the_table_and_without_steps_back():
    diving, tabled = search(tree(4095), HASTY), search(tree(4095), TABLED)
    assert (diving.states, diving.stats.expanded) == (tabled.states, tabled.stats.expanded)
    assert diving.stats.stored * 5 < tabled.stats.stored


def test_a_grid_keeps_its_table():
    grid = FunctionDomain((0, 0), lambda at: [(at[0] + 1, at[1]), (at[0], at[1] + 1)], lambda at: at == (15, 15))
    assert search(grid, IDA_STAR).stats.expanded == search(grid, TABLED).stats.expanded > 4 * IDA_STAR.sample_length


def test_a_long_cycle_is_proved_to_hold_no_goal():
    for cost in (0, 1):
        ring = FunctionDomain(0, lambda n: [(n + 1) % 100], lambda n: False, cost=lambda a, b, cost=cost: cost)
        assert search(ring, HASTY).status is Status.UNSOLVABLE


def test_a_dive_obeys_other_ends_and_limits():
    assert search(tree(0), HASTY, start=3, goal=4000).states[-3:] == [1000, 2000, 4000]
    assert search(tree(0), HASTY, max_expansions=300).stats.expanded == 300
    result = search(tree(4095), HASTY, admissible(lambda n: 0), max_cost=10)
    assert (result.status, result.lower_bound) == (Status.INCOMPLETE, 11)
