"""Random tasks with interchangeable objects, and the true costs of their states."""

from math import inf

import networkx

from plansearch.domains.strips import loads
from tests.domains.strips.brute_force import Ground, state_graph

COSTS = [[1], [0, 0, 1, 3], [0.1, 0.25, 2], [1, 2, 10**9, 10**9 - 1]]
NEEDS = ["", "", "", "(flag)", "(not (flag))", "(at ?u {third})", "(not (at ?u {third}))", "(marked ?t)"]
EFFECTS = ["", "", "", "", "(flag)", "(not (flag))", "(marked ?t)", "(not (marked ?u))", "(not (at ?u {third}))"]
ADL_NEEDS = ["(crowded)", "(not (crowded))", "(or (flag) (marked ?u))"]
ADL_EFFECTS = [
    "(when (marked ?t) (flag))",
    "(forall (?v - token) (when (at ?v {third}) (not (marked ?v))))",
    "(when (and (flag) (at ?u {third})) (and (not (at ?u {third})) (at ?u p0)))",
]


def crowd(random, adl=False):
    """Three tokens that obey the same rules. Their starts differ at times, and their goals less often."""
    costs, actions = random.choice(COSTS), []
    for number in range(8):
        source, target = (number, number + 1) if number < 3 else random.sample(range(4), 2)
        need, effect = random.choice(NEEDS + ADL_NEEDS * adl), random.choice(EFFECTS + ADL_EFFECTS * adl)
        need, effect = (each.format(third=f"p{random.randrange(4)}") for each in (need, effect))
        actions.append(f"""(:action move{number} :parameters (?t ?u - token)
            :precondition (and (not (= ?t ?u)) (at ?t p{source}) {need})
            :effect (and (not (at ?t p{source})) (at ?t p{target}) {effect}
                         (increase (total-cost) {random.choice(costs)})))""")
    rule = "(:derived (crowded) (exists (?v - token) (and (marked ?v) (at ?v p1))))" * adl
    domain = f"""(define (domain crowd) (:types token place) (:constants p0 p1 p2 p3 - place)
        (:predicates (at ?t - token ?p - place) (marked ?t - token) (flag) (crowded)) (:functions (total-cost))
        {rule} {" ".join(actions)})"""
    start = " ".join(f"(at {token} p{random.choice([0, 0, 1])})" for token in "abc")
    goal = " ".join(f"(at {token} p{random.choice([3, 3, 3, 3, 2])})" for token in "abc")
    problem = f"""(define (problem three) (:domain crowd) (:objects a b c - token)
        (:init {start} {random.choice(["", "(flag)", "(marked b)"])}) (:goal (and {goal}))
        (:metric minimize (total-cost)))"""
    return loads(domain, problem)


def true_costs(task):
    """The graph of the reachable states, which are sets of atom numbers, and the cost from each to a goal."""
    graph = state_graph(interpreter := Ground(task))
    goals = list(filter(interpreter.is_goal, graph))
    costs = networkx.multi_source_dijkstra_path_length(graph.reverse(), goals) if goals else {}
    return graph, {state: costs.get(state, inf) for state in graph}


def named(task, state):
    """A state of `true_costs` as a space encodes it."""
    return task.static_facts | {task.atoms[atom] for atom in state if atom < task.first_derived}
