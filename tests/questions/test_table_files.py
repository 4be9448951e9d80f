"""Tables of costs, saved and pickled."""

import copy
import pickle
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from plansearch import FunctionDomain, InputError, costs_to_go, distances, load_table
from tests.questions.test_tables import BUILT_IN

CHAINS = {
    "ints": [3, -(2**63), 2**63 - 1],
    "rows": [(0, 1), (255, 2), (np.int64(3), True)],
    "wide rows": [(0, -1), (256, 2**40)],
    "huge": [1, 2**64],
    "ragged": [(), (1,), (1, 2), 1],
    "others": ["é", (0.5, None), frozenset([("at", 1), "set"]), (np.int64(3), "x")],
}


def chain(states):
    following = dict(pairwise(states))
    return FunctionDomain(
        states[0], lambda s: [following[s]] if s in following else [], lambda s: s == states[0], cost=lambda a, b: 0.1
    )


@pytest.mark.parametrize("domain", [*map(chain, CHAINS.values()), *BUILT_IN], ids=[*CHAINS, "grid", "track", "strips"])
def test_a_table_comes_back_as_it_was(domain, tmp_path):
    for table in (distances(domain, max_cost=3), costs_to_go(domain)):
        table.save(tmp_path / "table")
        for back in (load_table(tmp_path / "table"), pickle.loads(pickle.dumps(table))):
            assert list(back.items()) == list(table.items())
            assert all(back[state] == cost for state, cost in table.items())
            assert not any(stranger in back for stranger in (7, 3.5, "3", (0, 1.5), (9, 9), (-(2**62), 0), [], 2**70))
            assert len(list(back)) == len(table)


def test_equal_keys_are_one_key_as_in_a_dict(tmp_path):
    distances(chain(CHAINS["rows"])).save(tmp_path / "table")
    assert load_table(tmp_path / "table")[255.0, np.uint8(2)] == 0.1


def test_a_copy_keeps_its_plans():
    assert copy.deepcopy(distances(chain([1, 2, 3]))).plan_to(3).states == [1, 2, 3]


def test_a_file_of_format_1_opens(tmp_path):
    np.savez(tmp_path / "ints", table_format=1, costs=[0, 2.5], states=[[1, 2], [3, 4]])
    np.savez(tmp_path / "json", table_format=1, costs=[4], json=np.frombuffer(b'[[{"set": ["a"]}, 1]]', np.uint8))
    assert dict(load_table(tmp_path / "ints.npz")) == {(1, 2): 0, (3, 4): 2.5}
    assert dict(load_table(tmp_path / "json.npz")) == {(frozenset("a"), 1): 4}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"table_format": 2, "states": "new"}, "has format 2"),
        ({"states": [1, 1]}, "a state twice"),
        ({"states": [1.5, 2]}, "damaged"),
        ({"costs": [0]}, "damaged"),
        ({"costs": [0, -1]}, "damaged"),
        ({"costs": [0, np.nan]}, "damaged"),
        ({"costs": [0, None]}, "damaged"),
    ],
)
def test_wrong_arrays_are_refused(tmp_path, changes, message):
    np.savez(tmp_path / "table", **{"table_format": 1, "costs": [0, 1], "states": [1, 2], **changes})
    with pytest.raises(InputError, match=f"table.npz: .*{message}"):
        load_table(tmp_path / "table.npz")


def test_another_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        load_table(file := tmp_path / "table")
    distances(chain([1, 2])).save(file)
    for content in (b"", b"text", file.read_bytes()[:-30]):
        file.write_bytes(content)
        with pytest.raises(InputError, match="not a table that plansearch saved"):
            load_table(file)


def test_a_state_that_would_come_back_changed_is_refused(tmp_path):
    with pytest.raises(InputError, match="use pickle"):
        distances(chain([1, Fraction(1, 3)])).save(tmp_path / "table")
    assert not list(tmp_path.iterdir())
