"""A space whose states are rows of ints, packed."""

from typing import Any

from plansearch.engine.limits import budget
from plansearch.engine.space import PackedSpace
from plansearch.errors import DomainError
from plansearch.native.equality import Equality
from plansearch.native.packing import FEW_BITS, MANY_STATES, Rows, fitting
from plansearch.native.states import Form, narrowed
from plansearch.wording import brief

CHUNK = 1 << 12  # rows that NumPy handles at a time
NONE = -1


class IntSpace(PackedSpace):
    """It only stores states. That is all that a table from a file needs. Its rows grow to fit the longest.

    An ambiguous form needs an `equality`. Of equal states the first is kept, as in a dict.
    """

    def __init__(self, form: Form, equality: Equality | None = None) -> None:
        self._length, self._form = form.least_length, form
        self._equality: Equality = equality  # type: ignore[assignment]
        self._packing = fitting([0] * self._length, [0] * self._length)
        self.store = self._packing.store
        self._costly_repackings, self._review = 0, MANY_STATES  # the size at which to see if few bits will do
        self._scratch = Rows(self._length)
        self._loaded = NONE  # the state in `_scratch`

    def truncate(self, size: int) -> None:
        if self._loaded >= size:
            self._loaded = NONE
        self.store.truncate(size)
        if self._equality is not None:
            self._equality.truncate(size)

    def encode(self, state: Any) -> int:
        """A state of other classes than the form's can be found, but not added."""
        self._loaded, size = NONE, self.store.size
        words = self._form.words(state)
        self._put(self._scratch, 0, self._form.words_of_equal(state) if words is None else words, state)
        number = self._intern(self._scratch, 0)
        if words is None and number == size:
            self.truncate(size)
            raise _misfit(state)
        return number

    def decode(self, state: int) -> Any:
        return self._state(self._load(state), 0)

    def to_array(self) -> Any:
        """All states in a NumPy array: an int, or a row of ints, for each id. None if they are not such."""
        import numpy as np

        if not self._form.may_be_ints:
            return None
        rows, chunks = Rows(self._length), [np.zeros((0, self._length), np.uint8)]
        rows.reserve(CHUNK)
        for first in range(0, self.store.size, CHUNK):
            budget.check()
            count = min(CHUNK, self.store.size - first)
            for row in range(count):
                self._packing.unpack(first + row, rows, row)
            chunks.append(narrowed(np.array(rows.items)[: count * self._length].reshape(count, self._length)))
        return self._form.as_ints(np.concatenate(chunks))

    def add_all(self, states: Any) -> None:
        """The reverse of `to_array`, for a form that was made for it."""
        import numpy as np

        rows = Rows(self._length)
        rows.reserve(CHUNK)
        for first in range(0, len(states), CHUNK):
            budget.check()
            chunk = states[first : first + CHUNK]
            np.asarray(rows.items)[: chunk.size] = chunk.ravel()
            for row in range(len(chunk)):
                self._intern(rows, row)

    def row_length(self) -> int:
        return self._length

    def lengthen(self, length: int) -> None:
        if length > self._length:
            is_costly = self.store.size > MANY_STATES
            self._length = length + is_costly * (length // 4)
            first = self._first_row()
            self._packing = self._packing.widened(
                first + [0] * (self._length - len(first)), self._costly_repackings // 2
            )
            self.store = self._packing.store

    def _first_row(self) -> list[int]:
        rows = Rows(self._length)
        if self.store.size:
            self._packing.unpack(0, rows, 0)
        return rows.read(0)

    def _state(self, rows: Rows, row: int) -> Any:
        return self._form.read(iter(rows.read(row)))

    def _write(self, rows: Rows, row: int, state: Any) -> None:
        self._put(rows, row, self._form.words(state), state)

    def _put(self, rows: Rows, row: int, words: list[int] | None, state: Any) -> None:
        if words is None:
            raise _misfit(state)
        self.lengthen(len(words))
        self._fit(rows)
        rows.write(row, words)

    def _fit(self, rows: Rows) -> int:
        if rows.length != self._length:
            rows.lengthen(self._length)
        return 0

    def _load(self, state: int) -> Rows:
        if state != self._loaded:
            self._fit(self._scratch)
            self._packing.unpack(state, self._scratch, 0)
            self._loaded = state
        return self._scratch

    def _intern(self, rows: Rows, row: int) -> int:
        self._fit(rows)
        size = self.store.size
        state = self._packing.intern(rows, row)
        if state < 0 or (state == self._review and self.store.width == 1):
            state = self._repack(rows, row)
        return state if self._equality is None or state < size else self._first_equal(rows, row, state)

    def _repack(self, rows: Rows, row: int) -> int:
        # Many ints may outgrow their bits one after another, so the margin grows each time that it is costly.
        self._packing = self._packing.widened(rows.read(row), self._costly_repackings // 2)
        self.store = self._packing.store
        if self.store.size > MANY_STATES:
            self._costly_repackings += self.store.size != self._review + 1 and self._packing.bits > FEW_BITS
            self._review = NONE
        return self._packing.intern(rows, row)

    def _first_equal(self, rows: Rows, row: int, newest: int) -> int:
        state = NONE
        try:
            state = self._equality.first_equal(rows, row, self._packing)
        finally:
            if state != newest:
                self.store.truncate(newest)
                self._equality.truncate(newest)
        return state


def _misfit(state: Any) -> DomainError:
    cause = "its classes are unlike those of the initial state and of what successors makes, or an int is past ±2**63"
    return DomainError(f"jit cannot hold the state {brief(state)}: {cause}")
