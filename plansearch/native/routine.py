"""One of the user's functions as machine code, ready to be called."""

from array import array
from collections import Counter
from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING, Any

from plansearch.engine.containers.vector import filled
from plansearch.engine.limits import budget
from plansearch.errors import DomainError
from plansearch.native import foreign, header
from plansearch.native.faults import OVERFLOWS, Fault, Site, raise_overflow
from plansearch.wording import brief

if TYPE_CHECKING:
    from plansearch.native.answers import Answers
    from plansearch.native.compiling import Compiled

ROWS, COSTS, ROOM, LENGTH, COUNT = header.ROWS, header.COSTS, header.ROOM, header.LENGTH, header.COUNT
ORDER, IS_FULL = header.ORDER, header.IS_FULL
FIRST_ARENA, MAX_ARENA = 1 << 11, 1 << 24  # words
NOTED_TAKEOVERS, NOTED_QUESTIONS = 100, 10_000
THOROUGH_CALLS = 1 << 8


class Role(Enum):
    """Each is a function of library/entries.py."""

    SUCCESSORS = "successors"
    PREDECESSORS = "predecessors"
    IS_GOAL = "is_goal"
    HEURISTIC = "heuristic"
    DOMINANCE = "dominance"


class Routine:
    """`code` is an address, and `block` holds addresses that `program` keeps alive."""

    def __init__(self, code: int, block: "array[int]", answers: "Answers", program: "Compiled") -> None:
        self._code, self._program = code, program
        self._block = block
        self._block_address = block.buffer_info()[0]
        self._answers = answers
        self._callbacks = budget.check, self._answers.answer
        block[header.CHECK], block[header.ASK] = map(id, self._callbacks)
        block[header.OBJECTS] = program.constants.objects.table_address.buffer_info()[0]
        self._use_arena(FIRST_ARENA)
        self.is_order_sensitive = bool(program.unordered)
        self._reordered = 0
        self._takeovers: Counter[Site] = Counter()

    def call(self, state: int) -> float:
        """The answer for the words at the address `state`; NaN after a fault."""
        if self._block[IS_FULL]:
            self._answers.forget()
        answer = foreign.call(self._code, self._block_address, state)
        return self.call(state) if answer != answer and self._grow_arena() else answer

    def other_orders(self) -> int:
        """How many to try now. Backwards, each pair of a set's items is swapped; rotated, each gets each place."""
        self._reordered += 1
        return 8 if self._reordered < THOROUGH_CALLS or self._reordered % 64 == 0 else 1

    def call_in_order(self, order: int, state: int) -> float:
        self._block[ORDER] = order
        try:
            return self.call(state)
        finally:
            self._block[ORDER] = 0

    def aim(self, rows: int, costs: int, room: int, length: int) -> None:
        """Say at which addresses the next call is to put its rows and their costs, and how many fit."""
        self._block[ROWS], self._block[COSTS], self._block[ROOM], self._block[LENGTH] = rows, costs, room, length

    def count(self) -> int:
        """How many costs the last call had."""
        return self._block[COUNT]

    def needed_length(self) -> int:
        """After a fault: the length that a row must have, if that was the cause; else 0."""
        if self._block[header.FAULT] != Fault.LENGTH:
            return 0
        self._block[header.FAULT] = 0
        return self._block[COUNT]

    def hand_over(self, culprit: str, in_python: Callable[[Any], Any], state: Any) -> Any:
        """After a fault: raise it, or let Python take the call over."""
        fault, site = Fault(self._block[header.FAULT]), self._program.sites[self._block[header.SITE]]
        self._block[header.FAULT] = self._block[header.SITE] = 0
        if fault in OVERFLOWS:
            raise_overflow(fault, site, culprit, state)
        self._takeovers[site] += 1
        try:
            return in_python(state)
        except Exception as error:
            if not isinstance(error, DomainError):
                error.add_note(f"This {type(error).__name__} is Python's own: it is raised without jit too.")
            raise

    def refuse_order(self, culprit: str, state: Any) -> None:
        cause = f"{culprit} depends on the order of a set, which Python leaves open (at the state {brief(state)})"
        raise DomainError(f"{cause}; loop over sorted(...) of it", *self._program.unordered[0][:2])

    def notes(self) -> list[str]:
        often = [(site, count) for site, count in self._takeovers.items() if count >= NOTED_TAKEOVERS]
        slow = [f"{site.file}:{site.line}: Python computed this, for {count:,} states." for site, count in often]
        often = [(site, count) for site, count in self._answers.asked.items() if count >= NOTED_QUESTIONS]
        slow += [f"{site.file}:{site.line}: Python computed this, for {count:,} values." for site, count in often]
        return [*self._program.notes, *slow]

    def _grow_arena(self) -> bool:
        if self._block[header.FAULT] != Fault.ARENA or len(self._arena) >= MAX_ARENA:
            return False
        self._block[header.FAULT] = 0
        self._use_arena(4 * len(self._arena))
        return True

    def _use_arena(self, words: int) -> None:
        self._arena = filled("q", words)
        self._block[header.ARENA] = self._arena.buffer_info()[0]
        self._block[header.ARENA_END] = self._block[header.ARENA] + 8 * words
