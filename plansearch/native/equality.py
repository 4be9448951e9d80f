"""Which states are equal although their rows differ, as 1 and 1.0 are. Compiled code tells, as Python would."""

from typing import Any

from plansearch.engine.containers.store import StateStore
from plansearch.errors import DomainError
from plansearch.native.packing import Packing, Rows
from plansearch.native.routine import Routine
from plansearch.native.states import Form
from plansearch.wording import brief


class Equality:
    """The routines are `digest_of` and `equals_other` of library/entries.py."""

    def __init__(self, form: Form, digest: Routine, equals: Routine) -> None:
        self._form, self._digest, self._equals = form, digest, equals
        self._known = StateStore(2)  # by id: a state's digest, and how many unequal states had that before it
        self._other = Rows(form.least_length)

    def first_equal(self, rows: Rows, row: int, packing: Packing) -> int:
        """The first state of `packing` that equals its newest, which is in the row."""
        if self._digest.call(rows.address(row)) != 0:
            self._digest.hand_over("a state", _refuse, self._form.read(iter(rows.read(row))))
        if self._other.length != rows.length:
            self._other.lengthen(rows.length)
        self._known.key[0], self._known.key[1] = self._digest.count(), 0
        while (state := self._known.intern()) < packing.store.size - 1:
            packing.unpack(state, self._other, 0)
            if self.holds(rows, row, self._other, 0):
                break
            self._known.key[1] += 1
        return state

    def holds(self, rows: Rows, row: int, others: Rows, other: int) -> bool:
        self._equals.aim(others.address(other), 0, 0, 0)
        answer = self._equals.call(rows.address(row))
        if answer == answer:
            return answer != 0
        pair = self._form.read(iter(rows.read(row))), self._form.read(iter(others.read(other)))
        return bool(self._equals.hand_over("a state", _are_equal, pair))

    def truncate(self, size: int) -> None:
        self._known.truncate(size)


def _are_equal(pair: tuple[Any, Any]) -> Any:
    return pair[0] == pair[1]


def _refuse(state: Any) -> None:
    raise DomainError(f"jit cannot hold the state {brief(state)}: a part of it does not equal itself; use None for NaN")
