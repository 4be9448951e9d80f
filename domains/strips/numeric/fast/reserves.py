"""Keeping enough in the tank to get back to a pump.

A relaxation never runs out of anything, so it sees a stranded vehicle only long after the step that doomed it. In the
*cautious* task, a step that uses up a supply must leave what the thriftiest way to a refill takes. Its plans are plans
of the task. It may lack some, such as those that end far from a pump, so a search of it proves nothing.
"""

from collections import defaultdict
from heapq import heappop, heappush
from typing import cast

from attrs import evolve

from plansearch.engine.limits import budget

from ...pddl.expressions import Number
from ...task.numeric.ground import COMPARISON, Amount, NumericTask, gains
from ...task.numeric.intervals import by_variable
from ...task.numeric.polynomials import Polynomial, constant


def cautious(task: NumericTask) -> NumericTask | None:
    """None if no step has to leave a reserve. A *supply* is the varying part of a precondition that is linear."""
    said = {literal: each.polynomial for literal, each in task.inequalities() if each.polynomial.is_linear}
    users: dict[Polynomial, list[tuple[int, int]]] = defaultdict(list)
    adders, changers = defaultdict(list), defaultdict(list)
    for number, operator in enumerate(task.operators):
        for literal in said.keys() & operator.preconditions:
            users[said[literal] - constant(said[literal].constant)].append((number, literal))
        for atom in operator.adds:
            adders[atom].append(number)
        for variable, _ in operator.updates:
            changers[variable].append(number)
    atoms, operators = dict[Polynomial, int](), list(task.operators)
    for supply, pairs in users.items():
        uses, refills = _effects_on(supply, task, {one for variable in supply.variables for one in changers[variable]})
        needed = _ways_back(task, uses, refills, adders)
        for number, literal in pairs:
            operator = operators[number]
            kept = {each >> 1 for each in operator.preconditions if not each & 1}.difference(operator.deletes)
            reserve = max([needed.get(atom, 0) for atom in (*kept, *operator.adds)], default=0)
            if number in uses and reserve:
                atom = atoms.setdefault((said[literal] - constant(reserve)).primitive(), len(task.atoms) + len(atoms))
                needs = sorted({*operator.preconditions, 2 * atom} - {literal})
                operators[number] = evolve(operator, preconditions=tuple(needs))
    if not atoms:
        return None
    return evolve(
        task,
        atoms=(*task.atoms, *[(COMPARISON, str(atom)) for atom in atoms.values()]),
        comparisons={**task.comparisons, **{atom: polynomial for polynomial, atom in atoms.items()}},
        operators=tuple(operators),
    )


def _effects_on(supply: Polynomial, task: NumericTask, changers: set[int]) -> tuple[dict[int, Number], list[int]]:
    """By operator, the fixed amount that it uses up; and the operators that may add to the supply."""
    uses, refills = {}, []
    for number in changers:
        budget.tick()
        gain, *others = cast(list[Amount], gains(supply, by_variable(task.operators[number].updates)))
        if others or not gain.dividend.is_constant or gain.dividend.constant > 0:
            refills.append(number)
        elif gain.dividend.constant:
            uses[number] = -gain.dividend.constant
    return uses, refills


def _ways_back(
    task: NumericTask, uses: dict[int, Number], refills: list[int], adders: dict[int, list[int]]
) -> dict[int, Number]:
    """By atom, the least that is used up from there to a refill. A step leads from what it consumes to what it adds."""
    places = {literal >> 1 for number in refills for literal in task.operators[number].preconditions if not literal & 1}
    queue: list[tuple[Number, int]] = [(0, atom) for atom in sorted(places)] if uses else []
    needed: dict[int, Number] = {}
    while queue:
        amount, atom = heappop(queue)
        if atom not in needed:
            needed[atom] = amount
            for number in adders[atom]:
                budget.tick()
                operator = task.operators[number]
                for before in operator.deletes:
                    if 2 * before in operator.preconditions and before not in needed:
                        heappush(queue, (amount + uses.get(number, 0), before))
    return needed
