from heapq import heappop, heappush
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plansearch.engine import costs
from plansearch.engine.containers.buckets import BucketQueue
from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.containers.store import StateStore
from plansearch.engine.containers.vector import IntVector
from plansearch.engine.limits import memory
from plansearch.engine.limits.budget import Budget, LimitReached

# Keys 4096 apart share a slot of the queue's cache.
KEYS = st.sampled_from([0, 1, 2, 4096, 4097, 0.5, 0.5001, -1, inf])


@given(st.lists(st.none() | st.tuples(KEYS, KEYS), max_size=120))
def test_the_bucket_queue_is_a_stable_priority_queue(steps):
    queue, heap = BucketQueue(), []
    for item, keys in enumerate(steps):
        if keys:
            queue.push(item, *keys)
            heappush(heap, (*keys, item))
        else:
            assert queue.pop() == (heappop(heap)[2] if heap else -1)
    assert list(queue) == [item for *_, item in sorted(heap)]


def intern(store, words):
    for index, word in enumerate(words):
        store.key[index] = word
    return store.intern()


def test_the_store_gives_dense_ids_through_growth_and_truncation():
    store, states = StateStore(2), [(n % 7 << 61, n * n) for n in range(3000)]
    assert [intern(store, state) for state in states + states] == [*range(3000)] * 2
    store.truncate(1000)
    assert [intern(store, state) for state in states[:1000] + states[:999:-1]] == [*range(3000)]
    store.load(1000)
    assert tuple(store.key) == states[-1]


def test_a_vector_charges_the_limit_before_it_allocates():
    vector = IntVector()
    vector.append(7)
    with Budget(megabytes=memory.resident() / 2**20 + 100), pytest.raises(LimitReached, match="memory-limit"):
        vector.resize(10**9)
    vector.append(8)
    assert list(vector.to_array()) == [7, 8]


@pytest.mark.parametrize(
    ("cost", "other", "cheaper"),
    [(1, 2, True), (2, 2, False), (1e15, 1e15 + 1, True), (0.3, 0.1 + 0.2, False), (1, inf, True), (inf, inf, False)],
)
def test_costs_compare_exactly_or_within_rounding(cost, other, cheaper):
    assert costs.cheaper(cost, other) is cheaper


def test_path_costs_stay_exact_when_they_outgrow_32_bits():
    for late in (0.5, 2**31):
        nodes = Nodes([])
        nodes.cover(2)
        nodes.record(0, -1, -1, 2**31 - 1)
        nodes.record(1, 0, 0, late)
        nodes.cover(3)
        assert [nodes.g(state) for state in range(4)] == [2**31 - 1, 2**31 - 1 + late, float("inf"), float("inf")]
