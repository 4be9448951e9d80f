import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plansearch.native.int_space import IntSpace
from plansearch.native.packing import Rows, fitting
from plansearch.native.states import Form

NUMBERS = st.integers(-3, 20) | st.integers(-(2**63), 2**63 - 1) | st.sampled_from([-(2**63), 2**63 - 1])


@given(st.integers(1, 9).flatmap(lambda n: st.lists(st.tuples(*[NUMBERS] * n), min_size=1)), st.integers(0, 3))
def test_states_keep_their_ids_when_later_ones_do_not_fit(states, margin):
    length, ids = len(states[0]), {}
    rows, packing = Rows(length), fitting([0] * length, [0] * length)
    for state in states * 2:
        rows.write(0, state)
        if packing.intern(rows, 0) < 0:
            packing = packing.widened(state, margin)
        assert packing.intern(rows, 0) == ids.setdefault(state, len(ids))
    for state, number in ids.items():
        packing.unpack(number, rows, 1)
        assert tuple(rows.read(1)) == state


def test_a_fifteen_puzzle_takes_one_word():
    assert fitting([0] * 16, [15] * 16).store.width == 1


@pytest.mark.parametrize("outlier", [(1, 1), (-3, 200), (2**40, 0)])
def test_many_small_states_keep_their_ids(outlier):
    """They fill a direct table, which the outlier may outgrow."""
    states = [(x, y) for x in range(128) for y in range(64)]
    random.Random(0).shuffle(states)
    space = IntSpace(Form.of_ints((0, 2)))
    assert list(map(space.encode, states * 2)) == [*range(len(states))] * 2
    space.truncate(6000)
    kept = list(dict.fromkeys([*states[:6000], outlier, *states[::-1]]))
    assert list(map(space.encode, kept)) == list(range(len(kept)))
    assert list(map(space.decode, range(space.size()))) == kept
