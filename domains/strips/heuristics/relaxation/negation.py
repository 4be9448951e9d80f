"""How a derived atom can become false, for the relaxation.

It is false only where each of its axioms is blocked by a false literal (Clark 1978). The atoms on a cycle of
axioms may all turn false at once, with none the first, so an axiom on a cycle counts as blocked for free.
Any real plan thus remains a relaxed one.
"""

from collections.abc import Collection

from plansearch.engine.limits import budget

from ...task.ground import Task

Rule = tuple[tuple[int, ...], int]
"""A body and a head. The numbers after the task's literals mean that the first, second... axiom is blocked."""


def negation_rules(task: Task, needed: Collection[int]) -> list[Rule]:
    """Rules that give the negated derived atoms among the `needed` literals."""
    waiting = sorted(literal for literal in needed if literal & 1 and literal >> 1 >= task.first_derived)
    if not waiting:
        return []
    seen, blockable = set(waiting), _acyclic_axioms(task)
    rules: list[Rule] = []
    for negation in waiting:
        blocked = {2 * len(task.atoms) + axiom: task.axioms[axiom].body for axiom in blockable.get(negation >> 1, ())}
        rules.append((tuple(blocked), negation))
        for node, body in blocked.items():
            budget.tick()
            for literal in body:
                rules.append(((literal ^ 1,), node))
                if not literal & 1 and literal >> 1 >= task.first_derived and literal ^ 1 not in seen:
                    seen.add(literal ^ 1)
                    waiting.append(literal ^ 1)
    return rules


def _acyclic_axioms(task: Task) -> dict[int, list[int]]:
    """By head, the numbers of the axioms whose body does not depend on that head."""
    import networkx

    graph: networkx.DiGraph[int] = networkx.DiGraph()
    for axiom in task.axioms:
        budget.tick()
        graph.add_node(axiom.head)
        graph.add_edges_from((each >> 1, axiom.head) for each in axiom.body if each >> 1 >= task.first_derived)
    component = {atom: atoms for atoms in networkx.strongly_connected_components(graph) for atom in atoms}
    by_head: dict[int, list[int]] = {}
    for number, axiom in enumerate(task.axioms):
        if not any(literal >> 1 in component[axiom.head] for literal in axiom.body):
            by_head.setdefault(axiom.head, []).append(number)
    return by_head
