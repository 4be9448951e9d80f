import pytest

from plansearch import DomainError, FunctionDomain, InputError, distances, search

ROADS = {"a": [("b", 3), ("c", 1.5)], "b": [("c", 1)]}


@pytest.mark.parametrize(
    ("start", "next_states"),
    [
        ("a", ROADS.__getitem__),
        ("a", lambda town: ROADS.get(town, [])),
        ((0, 0), lambda at: [((at[0] + 1, at[1]), 1)]),
        (0, lambda n: {n + 1: 2}.items()),
    ],
)
def test_next_states_with_costs_get_an_explanation(start, next_states):
    with pytest.raises(DomainError, match=r"\(state, cost\) pairs.*cost="):
        search(FunctionDomain(start, next_states, lambda state: state == "c"))


def test_states_may_be_pairs():
    assert search(FunctionDomain((0, 0), lambda at: [(at[0] + 1, 0)], lambda at: at == (2, 0))).cost == 2
    assert search(FunctionDomain("a", lambda at: [(at, 1)], lambda at: at == (("a", 1), 1))).cost == 2
    assert search(FunctionDomain("a", ROADS.get, lambda at: at == ("b", 3))).cost == 1


def test_slips_from_a_textbook_get_their_mend():
    with pytest.raises(InputError, match="goal_test must be a function"):
        FunctionDomain(1, lambda n: [n + 1], 5)
    domain, estimates = FunctionDomain(1, lambda n: [n + 1], lambda n: n == 2), {1: 1, 2: 0}
    with pytest.raises(InputError, match="not a dict; pass its method `get`"):
        search(domain, heuristic=estimates)
    with pytest.raises(KeyError, match="passed as heuristic="):
        search(domain, estimates.__getitem__)
    with pytest.raises(InputError, match="iterative deepening is idastar"):
        search(domain, "ids")


def test_a_plan_from_a_table_has_its_value_and_its_bound():
    result = distances(FunctionDomain(1, lambda n: [n + 1, 2 * n], lambda n: False), max_cost=3).plan_to(6)
    assert (result.value, result.bound, result.gap) == (3, 3, 0)


def test_a_start_typed_as_a_list_is_not_taken_for_several():
    with pytest.raises(InputError, match=r"write start=\(1, 0\)"):
        distances(FunctionDomain((0, 1), lambda pair: [pair[::-1]], lambda pair: False), [1, 0])
