"""The turns that alternating frontiers take."""

from plansearch.engine.containers.frontier import Alternation, Ranked, Stack
from plansearch.engine.containers.nodes import Nodes, TrustedEvaluator
from plansearch.engine.space import Evaluator


def test_preferred_queues_save_up_a_bounded_number_of_turns():
    class Falling(Evaluator):
        def evaluate(self, state, parent, action):
            return 100 - state

    nodes = Nodes([TrustedEvaluator(Falling(), False, False)])
    frontier = Alternation(nodes, [Ranked(nodes, 0, -1)], [Stack()], 10, 3)
    for state in range(9):
        nodes.cover(state)
        nodes.evaluate(state, -1, -1)
        frontier.push(state, state, 0, True)
    assert [frontier.pop() for _ in range(6)] == [8, 7, 6, 0, 5, 1]
