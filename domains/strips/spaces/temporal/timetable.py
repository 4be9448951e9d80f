"""The earliest times for a sequence of events.

Only events that interfere keep their order (Bäckström 1998), as in POPF (Coles et al. 2010). For each variable and each
way to use it there is a *slot*, which holds the earliest time at which that use may come next. An event *reads* the
slots of its own uses, and then *raises* those of the uses that interfere with it.

The end of a split step may be held up for longer than the step can last. Its start is then put off, and the sequence is
gone through again. That settles after a pass or two, or else the durations do not allow this order.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, count
from math import gcd, inf

from plansearch.engine.containers.vector import filled, ints

from ...grounding.temporal.footprints import Access, Use, Variable
from ...task.durations import GAP
from ...task.origin import Origin, Part
from ..lists import Lists
from .steps import Step, Steps

NEVER = 1 << 61  # times stop here, so that their sums cannot overflow
MAX_PASSES = 8
WHOLE, START, END = range(3)
PARTS = {Part.WHOLE: WHOLE, Part.START: START, Part.END: END}
PAST, NOBODY = -1, -2  # in place of the place of an event
SETTLED, PUT_OFF, IMPOSSIBLE = range(3)


class Timetable:
    """For sequences of the `events`, each a part of one of the `steps`. Its times are whole numbers of `unit` ticks.

    After `schedule`, each place of the sequence has its step's `begins` and `ends`, and `causes` has the place of the
    event that it had to wait for, or -1.

    In one that `is_lenient`, a step may come after its last window. By how much they all do is the `lateness`.
    """

    def __init__(
        self, problem: Steps, steps: Sequence[tuple[Origin, Step]], events: Sequence[tuple[int, Part]]
    ) -> None:
        """Whatever the clock or a running action has still to do joins the `steps`."""
        listed = {origin for origin, _ in steps}
        due = [(origin, problem.usual(origin)) for origin in (*problem.timed, *problem.begun) if origin not in listed]
        origins, own = [origin for origin, _ in (*steps, *due)], [step for _, step in (*steps, *due)]
        windows = list(dict.fromkeys([window for step in own for window in step.windows]))
        times = [time for window in windows for interval in window.intervals for time in interval]
        times += [time for step in own for time in step.span or ()] + [time for time, _ in problem.recent]
        self.unit = gcd(GAP, problem.now, *[int(time) for time in set(times) if abs(time) < inf])
        self.now, self._gap = self.units(problem.now), self.units(GAP)
        self.floor = self.units(max(problem.begun.values(), default=problem.now))
        self.step_of = array("i", [step for step, _ in events])
        self.part_of = array("i", [PARTS[part] for _, part in events])
        self.least = array("q", [self.units(step.span[0]) if step.span else -1 for step in own])
        self.most = array("q", [self.units(step.span[1]) if step.span else -1 for step in own])
        self.is_timed = array("B", [origin in problem.timed for origin in origins])
        self._is_due = array("B", [origin in problem.timed or origin in problem.begun for origin in origins])
        self._due = array("i", compress(count(), self._is_due))
        self._is_kept = filled("B", len(own))
        numbers = {window: number for number, window in enumerate(windows)}
        self._windows = Lists([[numbers[window] for window in step.windows] for step in own])
        self._window_parts = array("i", [PARTS[window.part] for window in windows])
        self._intervals = Lists([[0] * len(window.intervals) for window in windows])
        self._opens = array("q", [self.units(since) for window in windows for since, _ in window.intervals])
        self._closes = array("q", [self.units(until) for window in windows for _, until in window.intervals])
        self.steps, self.is_lenient, self.lateness = own, False, 0.0
        self._make_slots(own, [(self.units(time), list(used.items())) for time, used in problem.recent])
        self.size = self._capacity = self.makespan = self.begin = self.end = self.cause = self._running_count = 0
        self.events = self.causes = self._running = ints(0)
        self.is_late = filled("B", 0)
        self._is_awaited = filled("B", 1)  # by place, plus 1
        self.begins: array[int] = filled("q", 0)
        self.ends = self._releases = self._leasts = self._mosts = self.begins

    def _make_slots(self, steps: list[Step], recent: list[tuple[int, list[Use]]]) -> None:
        """Row `2 * step` is for a start, and the next for its end. A raise is twice its slot, plus 1 for a gap."""
        rows = [uses for step in steps for uses in (step.start, step.end)]
        accesses: dict[Variable, dict[Access, None]] = defaultdict(dict)
        for uses in (*rows, *[uses for _, uses in recent]):
            for variable, access in uses:
                accesses[variable][access] = None
        slots: dict[Use, int] = {}
        raises: dict[Use, list[int]] = {}
        for variable, kinds in accesses.items():
            for first in kinds:
                later = [(second, gap) for second in kinds if (gap := gap_between(first, second)) is not None]
                raises[variable, first] = [
                    2 * slots.setdefault((variable, one), len(slots)) + gap for one, gap in later
                ]

        def raised(uses: Iterable[Use]) -> list[int]:
            return [item for use in uses for item in raises[use]]

        self.slots, self._limits, self._has_limits = slots, filled("q", len(slots), NEVER), False
        self._reads = Lists([[slots[use] for use in uses if use in slots] for uses in rows])
        self._raises = Lists([raised(uses) for uses in rows])
        self._consumed = Lists([raised([use for use in one.start if use[1] is Access.EXCLUSIVE]) for one in steps])
        deletions = [[(variable, Access.DELETE) for variable in step.held] for step in steps]
        self._held = Lists([[2 * slots[use] for use in uses if use in slots] for uses in deletions])
        self.ready, self._setters = filled("q", len(slots), self.now), ints(len(slots), -1)
        for time, uses in recent:
            self._raise(Lists([raised(uses)]), 0, time, -1)
        self._initial = array("q", self.ready)

    def units(self, ticks: float) -> int:
        return NEVER if ticks > NEVER * self.unit else -NEVER if ticks == -inf else int(ticks) // self.unit

    def resize(self, size: int) -> None:
        """Of the sequence. Each place must then be `put` anew."""
        if size > self._capacity:
            self._capacity = room = 2 * size
            self.events, self.causes, self._running = ints(room), ints(room), ints(room)
            self.begins, self.ends, self._releases = filled("q", room), filled("q", room), filled("q", room)
            self.is_late = filled("B", room)
            self._leasts, self._mosts, self._is_awaited = filled("q", room), filled("q", room), filled("B", room + 1)
        self.size = size

    def put(self, place: int, event: int, least: int, most: int) -> None:
        self.events[place], self._leasts[place], self._mosts[place] = event, least, most

    def schedule(self) -> bool:
        """Whether the sequence has times that also let all that is running or due end in time."""
        for place in range(self.size):
            self._releases[place], self._is_awaited[place + 1] = self.now, False
        for _ in range(MAX_PASSES):
            outcome = self._go_through()
            if outcome != PUT_OFF:
                return outcome == SETTLED
        return False

    def _go_through(self) -> int:
        self.ready[:] = self._initial
        for slot in range(len(self._setters)):
            self._setters[slot] = PAST
        for index in range(len(self._due)):
            self._is_kept[self._due[index]] = False
        self.makespan, self.lateness, self._running_count, outcome = self.floor, 0, 0, SETTLED
        for place in range(self.size):
            step, part = self.step_of[self.events[place]], self.part_of[self.events[place]]
            start, before = self._take_running(step) if part == END else -1, self.lateness
            if start >= 0:
                outcome = max(outcome, self._finish(start))
            elif not self.fit(step, self._releases[place], self._leasts[place], self._mosts[place]):
                return IMPOSSIBLE
            self.begins[place], self.ends[place], self.causes[place] = self.begin, self.end, self.cause
            self._is_kept[step], self.is_late[place] = True, self.lateness > before
            if part != END:
                self._raise(self._raises, 2 * step, self.begin, place)
            if part != START:
                self._raise(self._raises, 2 * step + 1, self.end, place)
            else:
                self._running[self._running_count] = place
                self._running_count += 1
            if not self.is_timed[step]:
                self.makespan = max(self.makespan, self.end)
        return max(outcome, self._look_ahead())

    def _look_ahead(self) -> int:
        """At what is running or due. Nothing may delete what a running step holds."""
        outcome = SETTLED
        for index in range(self._running_count):
            start = self._running[index]
            self._raise(self._held, self.step_of[self.events[start]], self.ends[start], start)
        for index in range(self._running_count):
            outcome = max(outcome, self._finish(self._running[index]))
            self.makespan = max(self.makespan, self.end)
        for index in range(len(self._due)):
            step = self._due[index]
            if not (self._is_kept[step] or self.fit(step, self.now, self.least[step], self.most[step])):
                return IMPOSSIBLE
        return outcome

    def _take_running(self, step: int) -> int:
        for index in range(self._running_count):
            start = self._running[index]
            if self.step_of[self.events[start]] == step:
                self._running_count -= 1
                self._running[index] = self._running[self._running_count]
                return start
        return -1

    def _finish(self, start: int) -> int:
        """Find the end of the step that starts at this place. It need not keep clear of its own start."""
        step, self.cause = self.step_of[self.events[start]], start
        due = self._latest(2 * step + 1, self.ends[start], start)
        if not self._settle(step, self.begins[start], due, self._leasts[start], self._mosts[start]):
            return IMPOSSIBLE
        self.ends[start] = self.end
        if self.begin == self.begins[start]:
            return SETTLED
        self._releases[start] = self.begin
        return PUT_OFF

    def fit(self, step: int, begin: int, least: int, most: int) -> bool:
        """Make `begin` and `end` the earliest times of a step that comes next, and starts no earlier than that."""
        self.cause, ignored = -1, PAST if self._is_due[step] else NOBODY  # the past has allowed for what is due
        begin = self._latest(2 * step, begin, ignored)
        return self._settle(step, begin, self._latest(2 * step + 1, begin + least, ignored), least, most)

    def set_deadlines(self, expiring: Lists) -> None:
        """For a heuristic: a running step's end limits these of its slots, once another builds on its start."""
        for slot in range(len(self._limits) * self._has_limits):
            self._limits[slot] = NEVER
        self._has_limits = False
        for running in range(self._running_count):
            start = self._running[running]
            step = self.step_of[self.events[start]]
            for index in range(expiring.starts[step], expiring.starts[step + 1] if self._is_awaited[start + 1] else 0):
                self._limits[expiring.items[index]], self._has_limits = self.ends[start], True

    def is_in_time(self, step: int) -> bool:
        """Whether the step that was fitted last keeps those deadlines."""
        for index in range(self._raises.starts[2 * step], self._raises.starts[2 * step + 2] * self._has_limits):
            time = self.begin if index < self._raises.starts[2 * step + 1] else self.end
            if time > self._limits[self._raises.items[index] >> 1]:
                return False
        return True

    def end_from(self, step: int, end: int) -> int:
        """The earliest end of a running step."""
        return self._latest(2 * step + 1, end, NOBODY)

    def occupy(self, step: int, part: int) -> None:
        """Enter the step that was fitted last into a relaxed plan's schedule. What it uses up is gone until its end."""
        if part != END:
            self._raise(self._raises, 2 * step, self.begin, -1)
        if part != START:
            self._raise(self._raises, 2 * step + 1, self.end, -1)
        if part == WHOLE:
            self._raise(self._consumed, step, self.end, -1)

    def _latest(self, row: int, time: int, ignored: int) -> int:
        """Of `time` and the slots that an event reads, but for those that the place `ignored` alone has raised."""
        for index in range(self._reads.starts[row], self._reads.starts[row + 1]):
            slot = self._reads.items[index]
            self._is_awaited[self._setters[slot] + 1] |= ignored < 0
            if self.ready[slot] > time and self._setters[slot] != ignored:
                time, self.cause = self.ready[slot], self._setters[slot]
        return time

    def _settle(self, step: int, begin: int, end: int, least: int, most: int) -> bool:
        """Put the two off until they agree with the duration and the windows."""
        begin, index, overdue = max(begin, end - most), self._windows.starts[step], 0
        while index < self._windows.starts[step + 1]:
            window = self._windows.items[index]
            part, interval = self._window_parts[window], self._intervals.starts[window]
            last = begin if part == START else max(end, begin + least)
            while interval < self._intervals.starts[window + 1] and self._closes[interval] < min(last, NEVER):
                interval += 1
            if is_late := interval == self._intervals.starts[window + 1]:
                if not self.is_lenient or interval == self._intervals.starts[window]:
                    return False
                overdue = max(overdue, last - self._closes[interval - 1])
            if is_late or self._opens[interval] <= (last if part == END else begin):
                index += 1
                continue
            if part == END:
                end = self._opens[interval]
            begin = max(begin, end - most) if part == END else self._opens[interval]
            index = self._windows.starts[step]
        self.begin, self.end = min(begin, NEVER), min(max(end, begin + least), NEVER)
        self.lateness += overdue
        return True

    def _raise(self, rows: Lists, row: int, time: int, place: int) -> None:
        for index in range(rows.starts[row], rows.starts[row + 1]):
            slot, ready = rows.items[index] >> 1, time + (rows.items[index] & 1) * self._gap
            if ready > self.ready[slot] - self._gap:  # a near miss must not pass for the setter's own raise
                self.ready[slot], self._setters[slot] = max(ready, self.ready[slot]), place


def gap_between(first: Access, second: Access) -> bool | None:
    """Whether a gap must part two uses of a variable. None if their order is free."""
    if Access.ORDER in (first, second):
        return False if first is second else None
    if Access.WATCH in (first, second):
        return None if {first, second} <= {Access.WATCH, Access.READ} else False
    return True if first is not second or first is Access.EXCLUSIVE else None
