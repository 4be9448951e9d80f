"""Plain interpreters, of the lifted model and of the ground task, that list every reachable state."""

from fractions import Fraction
from itertools import product
from operator import add, eq, ge, gt, le, lt, mul, sub

import networkx

from plansearch.domains.strips.pddl.expressions import Arithmetic
from plansearch.domains.strips.pddl.lifted import And, Comparison, Exists, Imply, Literal, Not, Or

OPERATORS = {"<": lt, "<=": le, "=": eq, ">=": ge, ">": gt, "+": add, "-": sub, "*": mul, "/": Fraction}
CHANGES = {"increase": "+", "decrease": "-", "scale-up": "*", "scale-down": "/"}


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


class Numeric(Lifted):
    """The same with numbers: a state also has an item ("=", term, value) for each term that has a value.

    The functions in `counters` keep their first values, so that states are few. A step costs its gain in `score`.
    """

    def __init__(self, problem, counters=()):
        self.problem, self.counters = problem, counters
        self.start = self.derive({*problem.initial, *items(problem.values)})

    def steps(self, state):
        derived = {rule.predicate for rule in self.problem.domain.rules}
        for action in self.problem.domain.actions:
            for binding in self.bindings(action.parameters, {}):
                if not self.holds(action.precondition, state, binding):
                    continue
                fired = [
                    (effect, inner)
                    for effect in action.effects
                    for inner in self.bindings(effect.parameters, binding)
                    if self.holds(effect.condition, state, inner)
                ]
                old = numbers(state)
                if (
                    new := assigned(old, [(one, inner) for effect, inner in fired for one in effect.assignments])
                ) is None:
                    continue
                changes = [(one.negated, fill(one.atom, inner)) for effect, inner in fired for one in effect.literals]
                atoms = {atom for atom in state if atom[0] not in {"=", *derived} and (True, atom) not in changes}
                atoms |= {atom for negated, atom in changes if not negated}
                kept = {term: old[term] if term[0] in self.counters else value for term, value in new.items()}
                cost = self.score(new, 1) - self.score(old, 0) if self.problem.metric else 1
                yield f"({' '.join([action.name, *binding.values()])})", self.derive(atoms | items(kept)), cost

    def score(self, values, steps=0):
        """The metric, as something to make small."""
        metric = self.problem.metric
        return value_of(metric.expression, values | {("total-time",): steps}, {}) * (-1 if metric.maximize else 1)

    def holds(self, condition, state, binding, negated=False):
        """Negations go inwards, as an undefined comparison is false either way."""
        if isinstance(condition, Comparison):
            sides = [value_of(side, numbers(state), binding) for side in (condition.left, condition.right)]
            return None not in sides and OPERATORS[condition.operator](*sides) != (negated != condition.negated)
        if isinstance(condition, Literal):
            return super().holds(condition, state, binding) != negated
        if isinstance(condition, Not):
            return self.holds(condition.body, state, binding, not negated)
        if isinstance(condition, And | Or):
            truths = (self.holds(part, state, binding, negated) for part in condition.parts)
        else:
            inner = self.bindings(condition.parameters, binding)
            truths = (self.holds(condition.body, state, one, negated) for one in inner)
        return any(truths) if isinstance(condition, Or | Exists) != negated else all(truths)


def numbers(state):
    return {item[1]: item[2] for item in state if item[0] == "="}


def items(values):
    return {("=", term, value) for term, value in values.items()}


def value_of(expression, values, binding):
    """None if it has none."""
    if isinstance(expression, Arithmetic):
        return operate(expression.operator, *[value_of(part, values, binding) for part in expression.operands])
    return values.get(fill(expression, binding)) if isinstance(expression, tuple) else expression


def operate(name, one, other):
    return None if one is None or other is None or (name == "/" and other == 0) else OPERATORS[name](one, other)


def assigned(old, assignments):
    """The values after some assignments; None if one is undefined, or two clash."""
    new, kinds = dict(old), {}
    for one, binding in assignments:
        target, value = fill(one.target, binding), value_of(one.value, old, binding)
        kinds.setdefault(target, []).append(one.operator)
        new[target] = value if one.operator == "assign" else operate(CHANGES[one.operator], new.get(target), value)
    clash = any(len(own) > 1 and set(own) - {"increase", "decrease"} for own in kinds.values())
    return None if clash or None in new.values() else new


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


def state_graph(interpreter, max_states=None):
    """Every reachable state, with an edge keyed by the name of each action. None if there are too many."""
    graph = networkx.MultiDiGraph()
    graph.add_node(interpreter.start)
    waiting = [interpreter.start]
    while waiting:
        if max_states and len(graph) > max_states:
            return None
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
