"""Under `jit`, code that depends on the order of a set gets Python's, or an error."""

import random
import zlib

import pytest

from plansearch import DomainError, estimator, jit, policy, search
from plansearch.problems.heuristics import from_function
from plansearch.problems.rules import space_of
from tests.native.walk import Walk, checksum, same_tables

pytest.importorskip("llvmlite")
pytestmark = pytest.mark.slow


def first_of(members):
    for member in members:
        return [members - {member}]
    return []


def test_code_that_depends_on_the_order_of_a_set_is_an_error():
    with pytest.raises(DomainError, match="depends on the order of a set") as caught:
        search(jit(Walk(frozenset([0, 8]), first_of)))
    assert caught.value.line == first_of.__code__.co_firstlineno + 1
    with pytest.raises(DomainError, match="depends on the order of a set"):
        search(jit(Walk(frozenset("abc"), lambda members: [frozenset(list(members)[1:2])])))


@pytest.mark.parametrize("special", range(7))
def test_it_is_noticed_if_one_item_in_the_middle_of_a_set_decides(special):
    with pytest.raises(DomainError, match="depends on the order of a set"):
        search(jit(Walk(frozenset(range(7)), lambda members: [members] * (list(members)[3] == special))))


def test_a_goal_test_that_depends_on_the_order_of_a_set_is_an_error():
    with pytest.raises(DomainError, match=r"is_goal\(\) depends on the order of a set"):
        search(jit(Walk(frozenset([0, 8]), lambda members: [])), goal=lambda members: next(iter(members)) == 8)


def in_order(members):
    code = 0
    for member in members:
        code = (31 * code + checksum(member)) % 10**9
    return code


@pytest.mark.parametrize("item", [int, lambda n: (str(n % 7), n)])
def test_where_the_order_of_a_set_may_matter_it_is_pythons(item):
    sets = [frozenset(map(item, random.Random(size).sample(range(-999, 999), size))) for size in range(1, 99, 3)]
    space = space_of(domain := jit(Walk(sets[0], lambda members: [])))
    assert type(from_function(in_order).build(domain, space)).__name__ == "NativeEvaluator"
    rebuilt = [space.decode(space.encode(each)) for each in sets]
    assert list(map(estimator(domain, in_order), sets)) == list(map(in_order, rebuilt))


SCATTERED = {8, 0, 16, 3}


def test_a_constant_set_keeps_its_order():
    assert same_tables(0, lambda n: range(n, n + next(iter(SCATTERED)) + list(SCATTERED)[1]), depth=2)


def checked_first(members):
    for member in members:
        return zlib.crc32(bytes([member]))
    return 0


def test_a_helper_that_depends_on_the_order_of_a_set_does_not_run_as_python():
    with pytest.raises(DomainError, match="crc32"):
        jit(Walk(frozenset([0, 8]), lambda members: [members - {checked_first(members) % 9}]))


class Errands:
    """Its actions come from a set. No two cost the same, so one policy is best."""

    def initial_state(self):
        return frozenset(["post", "bank", "shop", "park"])

    def actions(self, todo):
        return todo

    def outcomes(self, todo, errand):
        return [(0.5, todo - {errand}, len(todo) * ord(errand[2])), (0.5, todo, 1)]

    def is_goal(self, todo):
        return not todo


def test_a_policy_names_the_right_actions_of_a_set():
    assert dict(policy(jit(Errands()))) == dict(policy(Errands()))
