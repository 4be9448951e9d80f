"""Changing a sequence of steps without a search: reordering them, and adding those that bring a profit."""

import math
from array import array
from collections.abc import Mapping, Sequence
from random import Random

from plansearch.engine.containers.vector import IntVector
from plansearch.engine.limits import budget

from ..fast.shortening import shortened, twins_in
from ..spaces.lists import Lists
from ..spaces.temporal.space import TimetableSpace
from ..task.origin import Origin

INFINITY = float("inf")
WHOLE, START, END = range(3)
MAX_WAITING = 16  # steps that a move has put before what they need
MAX_STATES = 20_000  # that the annealing leaves behind
SMOOTHING = 0.1  # the weight of the steps' mean end, which tells apart the many orders of one makespan


class Reordering:
    """For the operators of one space. It adds up its `work`."""

    def __init__(self, space: TimetableSpace, profits: Mapping[Origin, float] | None = None) -> None:
        self._space, self._inner, self._table = space, space.inner, space.table
        operators = space.inner.task.operators
        self._twins = twins_in(space.inner.task)
        self._profits = array("d", [profits.get(one.origin, 0) if profits else 0 for one in operators])
        self._gainful = _vector([number for number in range(len(operators)) if self._profits[number] > 0])
        self.max_steps = 0  # up to which gainful ones are added
        self._adds = Lists([operator.adds for operator in operators])
        self._adders = self._adds.inverse(len(space.inner.task.atoms))
        self._goal = Lists([space.inner.task.goal])
        self._taken, self._states, self._waiting = IntVector(), IntVector(), IntVector()
        self._order, self._trial, self._causes, self._critical = IntVector(), IntVector(), IntVector(), IntVector()
        self._along = IntVector()  # the states along `_order`, which is the current plan of the annealing
        self._random = Random(0).random
        self.work = self._start = 0
        self._step_work = 60 + space.inner.step_work * (3 if space.inner.task.has_numbers else 1)

    def value(self, plan: Sequence[int]) -> float:
        """Of a plan, whose times are then in the table. Infinite if it is none."""
        size = self._open()
        value = self._value() if self._follow(_vector(plan), 0) and self._taken.size == len(plan) else INFINITY
        self._inner.truncate(size)
        return value

    def applicable(self, steps: Sequence[int]) -> tuple[list[int], list[int]]:
        """Those of some steps that apply in turn, and the literals of the goal that then hold."""
        size = self._open()
        self._follow(_vector(steps), 0)
        self._inner.valuation.load(self._states.items[self._taken.size])
        reached = [literal for literal in self._goal.row(0) if self._inner.valuation.holds[literal]]
        self._inner.truncate(size)
        return list(self._taken.to_array()), reached

    def shortened(self, plan: list[int], goal: Sequence[int] | None = None) -> list[int]:
        """The plan without the steps that it can do without and be no worse, or that another goal does not need."""
        size, judge = self._open(), self.value if goal is None else lambda steps: 0
        self.work += len(plan) ** 2 * (15 + self._step_work) // 4
        plan = shortened(self._inner, plan, goal, judge, self._twins)
        self._inner.truncate(size)
        return plan

    def profit(self, plan: Sequence[int]) -> float:
        return sum([self._profits[step] for step in plan])

    def annealed(self, plan: list[int], moves: int, heat: float) -> list[int]:
        """The best plan that simulated annealing meets. Most moves swap two steps of a critical path.

        That is the usual neighbourhood for job shops (van Laarhoven, Aarts and Lenstra 1992).
        """
        size, best, least = self._open(), plan, self.value(plan)
        self._follow(_vector(plan), 0)
        energy = self._adopt()
        for move in range(moves if plan and least < INFINITY else 0):
            budget.tick()
            if self._inner.size() > size + MAX_STATES:
                self._trial, self._order = self._order, IntVector()
                self._inner.truncate(size)
                self._follow(self._trial, 0)
                self._adopt()
            if self._move() and self._follow(self._trial, MAX_WAITING) and (value := self._value()) < INFINITY:
                if value < least:
                    best, least = list(self._taken.to_array()), value
                if value + self._smoothing() <= energy - heat * (1 - move / moves) * math.log(1 - self._draw()):
                    energy = self._adopt()
        self._order.size = 0
        self._inner.truncate(size)
        return best

    def _open(self) -> int:
        """Returns how many states the inner space must keep."""
        self._start = self._inner.initial()
        return self._inner.size()

    def _restart(self) -> None:
        self._taken.size = self._states.size = self._waiting.size = 0
        self._states.append(self._start)

    def _take(self, operator: int) -> bool:
        """Apply an operator, or another of its origin, if one applies."""
        place = self._taken.size
        is_as_before = place < self._order.size and self._order.items[place] == operator  # as most steps of a move are
        if is_as_before and self._along.items[place] == self._states.items[place]:
            self._taken.append(operator)
            self._states.append(self._along.items[place + 1])
            return True
        if self._apply(operator):
            return True
        for index in range(self._twins.starts[operator], self._twins.starts[operator + 1]):
            if self._apply(self._twins.items[index]):
                return True
        return False

    def _apply(self, operator: int) -> bool:
        state = self._inner.follow(self._states.items[self._taken.size], operator)
        self.work += 15 if state < 0 else self._step_work
        if state >= 0:
            self._taken.append(operator)
            self._states.append(state)
        return state >= 0

    def _follow(self, order: IntVector, max_waiting: int) -> bool:
        """Take each step as soon as it applies. Only so many may wait. Returns whether that reaches the goal."""
        self._restart()
        waiting = self._waiting
        for place in range(order.size):
            if not self._take(order.items[place]):
                if waiting.size < max_waiting:
                    waiting.append(order.items[place])
                elif max_waiting:
                    return False
                continue
            index = 0
            while index < waiting.size:
                if self._take(waiting.items[index]):
                    _shift(waiting, index, waiting.size - 1)
                    waiting.size, index = waiting.size - 1, -1
                index += 1
        return self._inner.is_goal(self._states.items[self._taken.size])

    def _value(self) -> float:
        """Of the steps that were taken."""
        space, table, fees = self._space, self._table, 0.0
        table.resize(self._taken.size)
        self.work += 80 * self._taken.size + len(table.ready)
        for place in range(self._taken.size):
            space.find_span(self._states.items[place], self._taken.items[place])
            table.put(place, self._taken.items[place], space.least, space.most)
            fees += space.fee(self._states.items[place], self._taken.items[place])
            fees -= self._profits[self._taken.items[place]]
        if not table.schedule():
            return INFINITY
        return fees + space.fine() + space.time_weight * space.scale * (table.makespan - table.now)

    def _smoothing(self) -> float:
        total = 0.0
        for place in range(self._table.size):
            total += self._table.ends[place] - self._table.now
        return SMOOTHING * self._space.time_weight * self._space.scale * total / max(self._table.size, 1)

    def _adopt(self) -> float:
        """Make the steps taken the current plan, in the order of their times if it can be. Returns its energy."""
        table, trial, moved, value = self._table, self._trial, False, self._value()
        trial.resize(table.size)
        for place in range(table.size):
            index = place
            while index > 0 and self._time(trial.items[index - 1]) > self._time(place):
                trial.items[index], index, moved = trial.items[index - 1], index - 1, True
            trial.items[index] = place
        for place in range(table.size):
            trial.items[place] = table.events[trial.items[place]]
        energy = value + self._smoothing()
        self._note()
        if moved and self._follow(trial, MAX_WAITING) and self._value() <= value:
            self._note()
        return energy

    def _time(self, place: int) -> int:
        table = self._table
        return table.ends[place] if table.part_of[table.events[place]] == END else table.begins[place]

    def _note(self) -> None:
        """The table's order, and a critical path."""
        table, last, late = self._table, -1, 0
        self._order.size = self._causes.size = self._critical.size = self._along.size = 0
        for place in range(table.size + 1):
            self._along.append(self._states.items[place])
        for place in range(table.size):
            self._order.append(table.events[place])
            self._causes.append(table.causes[place])
            if table.lateness:
                late += table.is_late[place]
                last = place if table.is_late[place] and self._below(late) == 0 else last
            elif table.ends[place] == table.makespan:
                last = place
        while last >= 0:
            self._critical.append(last)
            last = table.causes[last]

    def _move(self) -> bool:
        """Make `_trial` a neighbour of the current order. Returns whether one was found."""
        trial, size, choice = self._trial, self._order.size, self._draw()
        trial.resize(size)
        for index in range(size):
            trial.items[index] = self._order.items[index]
        place = self._below(size)
        if self._gainful.size and size < self.max_steps and self._draw() < 0.2:
            trial.append(self._gainful.items[self._below(self._gainful.size)])
            _shift(trial, size, self._below(size + 1))
            return True
        if self._critical.size and self._draw() < 0.8:
            place = self._critical.items[self._below(self._critical.size)]
        if choice < 0.2:
            return self._substitute(place)
        other = self._causes.items[place]
        while other >= 0 and self._causes.items[other] >= 0 and self._draw() < 0.3:
            other = self._causes.items[other]
        if other < 0 or choice > 0.9:
            other = self._below(size)
        if self._draw() < 0.5:
            place, other = other, place
        _shift(trial, place, other)
        return place != other

    def _substitute(self, place: int) -> bool:
        """Put another operator at a place, which adds one of the same atoms."""
        old = self._trial.items[place]
        if not self._adds.length(old):
            return False
        atom = self._adds.items[self._adds.starts[old] + self._below(self._adds.length(old))]
        self._trial.items[place] = self._adders.items[
            self._adders.starts[atom] + self._below(self._adders.length(atom))
        ]
        return self._trial.items[place] != old

    def _draw(self) -> float:
        return self._random()

    def _below(self, count: int) -> int:
        return int(self._draw() * count)


def _vector(items: Sequence[int]) -> IntVector:
    vector = IntVector()
    for item in items:
        vector.append(item)
    return vector


def _shift(vector: IntVector, source: int, target: int) -> None:
    item, step = vector.items[source], 1 if target > source else -1
    while source != target:
        vector.items[source] = vector.items[source + step]
        source += step
    vector.items[target] = item
