"""A heuristic that sees the timetable: a relaxed plan of the steps that can come soonest, and when that would end.

Each step of the relaxation gets its earliest time in the state's timetable, within its windows, so a missed deadline
makes a dead end (Do and Kambhampati 2003; Coles et al. 2010). The relaxed plan is then entered in the timetable, where
its steps have to take turns for what they use up.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from attrs import evolve

from plansearch.engine.containers.vector import IntVector, filled, ints
from plansearch.engine.space import Evaluator

from ..grounding.temporal.footprints import Access
from ..heuristics.relaxation.queue import CostQueue
from ..heuristics.relaxation.relaxed import RelaxedTask
from ..spaces.lists import Lists
from ..spaces.temporal.space import TimetableSpace

INFINITY = float("inf")
UNREACHED, MAX_DELAY = 1 << 62, 1e18  # ranks, in the table's units
GOAL = 1
WHOLE, START, END = range(3)


class Estimate(Evaluator):
    """It prefers the operators that give a fact which the relaxed plan needs, and the appointments that it runs over.

    The estimate is what the relaxed plan would add to the makespan, weighed as in the space, plus `greed` times its
    work, plus the work done so far if it `counts_past`. Work is the fees, `pace` for each unit of time that a step
    lasts, and `toll` for each step. A state is a dead end after `max_steps`, or if no plan from it can have a value
    below the `ceiling`.
    """

    def __init__(self, space: TimetableSpace, relaxed: RelaxedTask) -> None:
        self._space, self._table, self._relaxed = space, space.table, relaxed
        self.greed, self.pace, self.toll, self.ceiling = 1.0, 0.0, 1.0, INFINITY
        self.thrift = 0.0  # how much a supporter's work counts against its time
        self.caution = 0.5  # from 0 to 1: how far the relaxed plan's steps are taken to hold each other up
        self.counts_past, self.max_steps = True, 1 << 30
        self._fees = array("d", [operator.cost for operator in space.inner.task.operators])
        parts, least = zip(space.table.step_of, space.table.part_of, strict=True), space.table.least
        self._lengths = array("q", [0 if part == END else max(least[step], 0) for step, part in parts])
        self._is_early = array("B", _early_gifts(space, relaxed))
        self._expiring = Lists(_expiring(space))
        self._need_counts = array("i", [relaxed.needs.length(rule) for rule in range(relaxed.rule_count)])
        self._missing, self._supporters = ints(relaxed.rule_count), ints(relaxed.fact_count)
        self._queue, self._ranks = CostQueue(len(self._is_early) + 1), filled("q", relaxed.fact_count)
        self._unreached = filled("q", relaxed.fact_count, UNREACHED)
        self._times, self._works = filled("q", relaxed.fact_count), filled("d", relaxed.fact_count)
        self._begins = filled("q", relaxed.rule_count)
        self._ends = array("q", [space.table.now + least for least in space.table.least])  # by step, if it is running
        self._wanted, self._plan = IntVector(), IntVector()
        self._is_wanted, self._is_planned = filled("B", relaxed.fact_count), filled("B", relaxed.operator_count + 1)
        self._timed = array("i", [n for n, step in enumerate(space.table.step_of) if space.table.is_timed[step]])
        self._inner, self._is_overrun = 0, filled("B", relaxed.operator_count)

    def evaluate(self, state: int, parent: int, action: int) -> float:
        estimate = self._estimate(state)
        return 0 if parent < 0 and estimate == INFINITY else estimate  # That would pass for a bound of the query.

    def _estimate(self, state: int) -> float:
        space, table = self._space, self._table
        self._inner = space.inner_of(state)
        space.load(state)
        table.set_deadlines(self._expiring)
        self._forget_plan()
        if table.size > self.max_steps or not self._explore():
            return INFINITY
        weight, soonest = space.time_weight * space.scale, self._soonest_end()
        if space.value(state) + weight * (soonest - table.makespan) >= self.ceiling:
            return INFINITY
        done = self._work_done() if weight and self.counts_past else 0.0
        work = self._find_plan()
        table.lateness = 0  # so that the fine is that of the relaxed plan alone
        before, end = table.makespan, self._enter_plan(soonest)
        delay = soonest - before + self.caution * (end - soonest)
        return weight * delay + done + self.greed * work + self._penalty + space.fine()

    def prefers(self, action: int) -> bool:
        gives = self._relaxed.gives
        for index in range(gives.starts[action], gives.starts[action + 1]):
            if self._is_wanted[gives.items[index]]:
                return True
        return bool(self._is_planned[action] or self._is_overrun[action])

    def _explore(self) -> bool:
        """Dijkstra's algorithm on the times of the facts. Returns whether it has reached the goal."""
        relaxed, queue, table = self._relaxed, self._queue, self._table
        relaxed.load_state(self._space.inner, self._inner)
        queue.clear()
        self._ranks[:] = self._unreached
        self._missing[:] = self._need_counts
        for place in range(table.size):
            self._ends[table.step_of[table.events[place]]] = table.ends[place]
        for index in range(relaxed.source_count):
            fact = relaxed.sources[index]
            self._ranks[fact], self._times[fact], self._works[fact], self._supporters[fact] = -1, table.now, 0, -1
        for index in range(len(self._space.waived)):  # they count as reached
            fact = relaxed.fact_of[self._space.waived[index]]
            if self._ranks[fact] == UNREACHED:
                self._ranks[fact], self._times[fact], self._works[fact], self._supporters[fact] = -1, table.now, 0, -1
                relaxed.sources[relaxed.source_count] = fact
                relaxed.source_count += 1
        for index in range(relaxed.source_count):
            self._settle(relaxed.sources[index])
        while self._ranks[GOAL] == UNREACHED and (fact := queue.pop()) >= 0:
            if queue.cost == self._ranks[fact]:
                self._settle(fact)
        return bool(self._ranks[GOAL] < UNREACHED)

    def _settle(self, fact: int) -> None:
        readers, floor = self._relaxed.readers, self._ranks[fact]
        for index in range(readers.starts[fact], readers.starts[fact + 1]):
            rule = readers.items[index]
            self._missing[rule] -= 1
            if self._missing[rule] == 0 and self._may_improve(rule, floor, floor):
                self._fire(rule)

    def _may_improve(self, rule: int, begin: int, end: int) -> bool:
        """If the step's start and end have these ranks at least."""
        gives = self._relaxed.gives
        for index in range(gives.starts[rule], gives.starts[rule + 1]):
            if (begin if self._is_early[index] else end) < self._ranks[gives.items[index]]:
                return True
        return False

    def _fire(self, rule: int) -> None:
        relaxed, table, operator = self._relaxed, self._table, self._relaxed.owner[rule]
        begin, work = table.now, 0.0
        for index in range(relaxed.needs.starts[rule], relaxed.needs.starts[rule + 1]):
            begin = max(begin, self._times[relaxed.needs.items[index]])
            work += self._works[relaxed.needs.items[index]]
        is_step, end = operator < relaxed.operator_count, begin
        work = min(work + self._work(operator), 1e200) if is_step else work
        shift = int(min(self.thrift * work / self._space.scale, MAX_DELAY)) - table.now
        if is_step:
            least = self._lengths[operator]  # Most rules lose by this alone, and fitting them would take longest.
            if not (self._may_improve(rule, begin + shift, begin + least + shift) and self._fit(operator, begin)):
                return
            begin, end = table.begin, table.end
        self._begins[rule] = begin
        for index in range(relaxed.gives.starts[rule], relaxed.gives.starts[rule + 1]):
            fact, time = relaxed.gives.items[index], begin if self._is_early[index] else end
            if time + shift < self._ranks[fact]:
                self._times[fact], self._works[fact], self._supporters[fact] = time, work, rule
                self._ranks[fact] = time + shift
                self._queue.push(fact, time + shift)

    def _fit(self, operator: int, time: int) -> bool:
        """Leave in the table the times of an operator that can come no sooner than that."""
        table, space = self._table, self._space
        step = table.step_of[operator]
        if table.part_of[operator] == END:
            table.begin = table.end = table.end_from(step, max(time, self._ends[step]))
            return True
        space.find_span(self._inner, operator)
        if not (table.fit(step, time, space.least, space.most) and table.is_in_time(step)):
            return False
        self._ends[step] = table.end
        return True

    def _work(self, operator: int) -> float:
        space = self._space
        return self.toll + space.fee_weight * self._fees[operator] + self.pace * space.scale * self._lengths[operator]

    def _work_done(self) -> float:
        """But for the fees, which the space has counted."""
        table, duration = self._table, 0.0
        for place in range(table.size):
            duration += (table.ends[place] - table.begins[place]) * (table.part_of[table.events[place]] != END)
        return self.pace * self._space.scale * duration + self.toll * table.size

    def _soonest_end(self) -> int:
        """What the clock brings needs no step, and so does not lengthen a plan."""
        relaxed, table, end = self._relaxed, self._table, self._table.makespan
        for index in range(relaxed.needs.starts[relaxed.rule_count - 1], relaxed.needs.starts[relaxed.rule_count]):
            fact = relaxed.needs.items[index]
            operator = relaxed.owner[self._supporters[fact]] if self._supporters[fact] >= 0 else relaxed.operator_count
            if operator < relaxed.operator_count and not table.is_timed[table.step_of[operator]]:
                end = max(end, self._times[fact])
        return end

    def _forget_plan(self) -> None:
        for index in range(self._wanted.size):
            self._is_wanted[self._wanted.items[index]] = False
        for index in range(self._plan.size):
            self._is_planned[self._relaxed.owner[self._plan.items[index]]] = False
        self._wanted.size = self._plan.size = 0

    def _find_plan(self) -> float:
        """Put its rules in `_plan`, the latest first. Returns its work."""
        relaxed, plan, work, done = self._relaxed, self._plan, 0.0, 0
        self._wanted.append(GOAL)
        while done < self._wanted.size:
            rule = self._supporters[self._wanted.items[done]]
            operator, done = relaxed.owner[rule], done + 1
            if operator < relaxed.operator_count and not self._is_planned[operator]:
                self._is_planned[operator], work, place = True, work + self._work(operator), plan.size
                plan.append(rule)
                while place > 0 and self._begins[plan.items[place - 1]] < self._begins[rule]:
                    plan.items[place], place = plan.items[place - 1], place - 1
                plan.items[place] = rule
            for index in range(relaxed.needs.starts[rule], relaxed.needs.starts[rule + 1]):
                fact = relaxed.needs.items[index]
                if not self._is_wanted[fact] and self._supporters[fact] >= 0:
                    self._is_wanted[fact] = True
                    self._wanted.append(fact)
        return work

    def _enter_plan(self, end: int) -> int:
        """Returns when it ends. A step that then misses its windows counts twice, as `_penalty`."""
        table, self._penalty = self._table, 0.0
        for index in range(self._plan.size - 1, -1, -1):
            rule = self._plan.items[index]
            operator = self._relaxed.owner[rule]
            if not self._fit(operator, self._begins[rule]):
                self._penalty += self.greed * self._work(operator)
            else:
                table.occupy(table.step_of[operator], table.part_of[operator])
                end = end if table.is_timed[table.step_of[operator]] else max(end, table.end)
        for index in range(len(self._timed)):
            self._is_overrun[self._timed[index]] = not table.fit(table.step_of[self._timed[index]], table.now, 0, 0)
        return end


def relaxation(task: Any) -> RelaxedTask:
    """Of a task with numbers too: an operator makes true each comparison to which it may bring the numbers nearer."""
    if not task.has_numbers:
        return RelaxedTask(task, step_cost=1)
    readers = defaultdict(list)
    for atom, polynomial in task.comparisons.items():
        slopes = dict(polynomial.slopes) if polynomial.is_linear else {}
        for number in polynomial.variables:
            readers[number].append((atom, slopes.get(number, 0)))
    operators = []
    for operator in task.operators:
        moves = [
            (atom, slope * amount.dividend.constant if amount.is_plain and amount.dividend.is_constant else 0)
            for number, amount in operator.updates
            for atom, slope in readers[number]
        ]
        adds, deletes = {atom for atom, move in moves if move >= 0}, {atom for atom, move in moves if move <= 0}
        operators.append(evolve(operator, adds=(*operator.adds, *adds), deletes=(*operator.deletes, *deletes)))
    return RelaxedTask(evolve(task, operators=tuple(operators)), step_cost=1)


def _expiring(space: TimetableSpace) -> list[list[int]]:
    """For each split step that can run only once, the slots for deleting the atoms that only its start gives."""
    task, table = space.inner.task, space.table
    adders = Counter([atom for one in task.operators for atom in one.adds])
    adders.update([atom for one in task.operators for effect in one.conditional_effects for atom in effect.adds])
    rows: list[list[int]] = [[] for _ in table.steps]
    for number, operator in enumerate(task.operators):
        if table.part_of[number] == START and any(
            2 * atom in operator.preconditions and not adders[atom] for atom in operator.deletes
        ):
            deletions = [((task.atoms[atom], False), Access.DELETE) for atom in operator.adds if adders[atom] == 1]
            step = table.step_of[number]
            rows[step] = [table.slots[use] for use in deletions if use in table.steps[step].end and use in table.slots]
    return rows


def _early_gifts(space: TimetableSpace, relaxed: RelaxedTask) -> Iterator[bool]:
    """For each fact that a rule gives, whether it comes with the start of the step."""
    atoms, table = space.inner.task.atoms, space.table
    variables = {relaxed.fact_of[literal]: (atoms[literal >> 1], False) for literal in range(2 * len(atoms))}
    for rule in range(relaxed.rule_count):
        early, is_start = set(), False
        if (operator := relaxed.owner[rule]) < relaxed.operator_count:
            step, is_start = table.steps[table.step_of[operator]], table.part_of[operator] == START
            changed = {variable for variable, access in step.end if access not in (Access.READ, Access.WATCH)}
            early = {variable for variable, _ in step.start} - changed
        for fact in relaxed.gives.row(rule):
            yield is_start or variables.get(fact) in early
