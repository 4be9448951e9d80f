"""Two plain interpreters, of the lifted model and of the ground task, that list every reachable state."""

from itertools import product

import networkx

from plansearch.domains.strips.pddl.lifted import And, Exists, Imply, Literal, Not, Or


class Lifted:
    """Instantiates every action with every tuple of objects."""

    def __init__(self, problem):
        self.problem = problem
        self.start = self.derive(set(problem.initial))

    def is_goal(self, state):
        return self.holds(self.problem.goal, state, {})

    def steps(self, state):
        derived = {rule.predicate for rule in self.problem.domain.rules}
        for action in self.problem.domain.actions:
            for binding in self.bindings(action.parameters, {}):
                costs = [
                    self.problem.values.get(fill(cost, binding)) if isinstance(cost, tuple) else cost
                    for cost in action.costs
                ]
                if None in costs or not self.holds(action.precondition, state, binding):
                    continue
                changed = {False: set(), True: set()}
                for effect in action.effects:
                    for inner in self.bindings(effect.parameters, binding):
                        for literal in effect.literals if self.holds(effect.condition, state, inner) else ():
                            changed[literal.negated].add(fill(literal.atom, inner))
                basic = {atom for atom in state if atom[0] not in derived} - changed[True] | changed[False]
                cost = sum(costs) if self.problem.has_metric else 1
                yield f"({' '.join([action.name, *binding.values()])})", self.derive(basic), cost

    def derive(self, state):
        rules = self.problem.domain.rules
        for stratum in sorted({rule.stratum for rule in rules}):
            while new := {
                (rule.predicate, *binding.values())
                for rule in rules
                if rule.stratum == stratum
                for binding in self.bindings(rule.parameters, {})
                if self.holds(rule.body, state, binding)
            }.difference(state):
                state |= new
        return frozenset(state)

    def bindings(self, parameters, outer):
        ranges = [
            [(one.name, name) for name, types in self.problem.objects.items() if types & set(one.types)]
            for one in parameters
        ]
        return [outer | dict(choice) for choice in product(*ranges)]

    def holds(self, condition, state, binding):
        if isinstance(condition, Literal):
            atom = fill(condition.atom, binding)
            return (atom[1] == atom[2] if atom[0] == "=" else atom in state) != condition.negated
        if isinstance(condition, Imply):
            return self.holds(condition.premise, state, binding) <= self.holds(condition.conclusion, state, binding)
        if isinstance(condition, Not):
            return not self.holds(condition.body, state, binding)
        if isinstance(condition, And | Or):
            truths = (self.holds(part, state, binding) for part in condition.parts)
        else:
            truths = (self.holds(condition.body, state, one) for one in self.bindings(condition.parameters, binding))
        return any(truths) if isinstance(condition, Or | Exists) else all(truths)


class Ground:
    """Follows the docstring of `task/ground.py`."""

    def __init__(self, task):
        self.task = task
        self.start = self.derive(set(task.initial))

    def is_goal(self, state):
        return all_hold(self.task.goal, state)

    def steps(self, state):
        for operator in self.task.operators:
            if all_hold(operator.preconditions, state):
                fired = [
                    operator,
                    *(one for one in operator.conditional_effects if all_hold(one.conditions, state)),
                ]
                basic = {atom for atom in state if atom < self.task.first_derived}
                basic = basic.difference(*(one.deletes for one in fired)).union(*(one.adds for one in fired))
                yield operator.name, self.derive(basic), operator.cost

    def derive(self, state):
        for stratum in sorted({axiom.stratum for axiom in self.task.axioms}):
            axioms = [axiom for axiom in self.task.axioms if axiom.stratum == stratum]
            while new := {axiom.head for axiom in axioms if all_hold(axiom.body, state)} - state:
                state |= new
        return frozenset(state)

    def decode(self, state):
        return self.task.static_facts | {self.task.atoms[atom] for atom in state if atom < self.task.first_helper}


def fill(atom, binding):
    return tuple(binding.get(term, term) for term in atom)


def all_hold(literals, state):
    return all((literal >> 1 in state) != literal & 1 for literal in literals)


def state_graph(interpreter):
    """Every reachable state, with an edge keyed by the name of each action."""
    graph = networkx.MultiDiGraph()
    graph.add_node(interpreter.start)
    waiting = [interpreter.start]
    while waiting:
        state = waiting.pop()
        for name, successor, cost in interpreter.steps(state):
            if successor not in graph:
                waiting.append(successor)
            graph.add_edge(state, successor, name, weight=cost)
    return graph


def best_plan(interpreter):
    """The cost and the actions of an optimal plan, or two Nones."""
    graph = state_graph(interpreter)
    costs, paths = networkx.single_source_dijkstra(graph, interpreter.start)
    goal = min(filter(interpreter.is_goal, graph), key=costs.get, default=None)
    if goal is None:
        return None, None
    edges = [graph[state][successor] for state, successor in networkx.utils.pairwise(paths[goal])]
    return costs[goal], [min(names, key=lambda name, names=names: names[name]["weight"]) for names in edges]
