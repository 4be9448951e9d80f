"""A space whose states are ints or tuples of ints, packed."""

from typing import Any

from plansearch.engine.limits import budget
from plansearch.engine.space import PackedSpace
from plansearch.errors import DomainError
from plansearch.native.packing import Rows, fitting
from plansearch.native.states import Form, narrowed
from plansearch.wording import brief

CHEAP_REPACKING = 1 << 12  # states
CHUNK = 1 << 12  # rows that NumPy handles at a time
NONE = -1


class IntSpace(PackedSpace):
    """It only stores states. That is all that a table from a file needs."""

    def __init__(self, form: Form) -> None:
        self._length, self._is_tuple, self._form = form.length, form.is_tuple, form
        self._packing = fitting([0] * form.length, [0] * form.length)
        self.store = self._packing.store
        self._costly_repackings = 0
        self._scratch = Rows(form.length)
        self._loaded = NONE  # the state in `_scratch`

    def truncate(self, size: int) -> None:
        self._loaded = NONE
        self.store.truncate(size)

    def encode(self, state: Any) -> int:
        fields, self._loaded = state if self._is_tuple else (state,), NONE
        try:
            if not (isinstance(fields, tuple) and len(fields) == self._length):
                raise TypeError
            whole = [int(field) for field in fields]
            if tuple(whole) != fields:
                raise TypeError
            self._scratch.write(0, whole)
        except (TypeError, ValueError, OverflowError):
            raise DomainError(f"under jit each state of this domain is {self._form}; {brief(state)} is not") from None
        return self._intern(self._scratch, 0)

    def decode(self, state: int) -> Any:
        return self._state(self._load(state), 0)

    def to_array(self) -> Any:
        """All states in a NumPy array: an int, or a row of ints, for each id."""
        import numpy as np

        rows, chunks = Rows(self._length), [np.zeros((0, self._length), np.uint8)]
        rows.reserve(CHUNK)
        for first in range(0, self.store.size, CHUNK):
            budget.check()
            count = min(CHUNK, self.store.size - first)
            for row in range(count):
                self._packing.unpack(first + row, rows, row)
            chunks.append(narrowed(np.array(rows.items)[: count * self._length].reshape(count, self._length)))
        return np.concatenate(chunks) if self._is_tuple else np.concatenate(chunks)[:, 0]

    def add_all(self, states: Any) -> None:
        """The reverse of `to_array`."""
        import numpy as np

        rows = Rows(self._length)
        rows.reserve(CHUNK)
        for first in range(0, len(states), CHUNK):
            budget.check()
            chunk = states[first : first + CHUNK]
            np.asarray(rows.items)[: chunk.size] = chunk.ravel()
            for row in range(len(chunk)):
                self._intern(rows, row)

    def _state(self, rows: Rows, row: int) -> Any:
        return tuple(rows.read(row)) if self._is_tuple else rows.items[row]

    def _load(self, state: int) -> Rows:
        if state != self._loaded:
            self._packing.unpack(state, self._scratch, 0)
            self._loaded = state
        return self._scratch

    def _intern(self, rows: Rows, row: int) -> int:
        state = self._packing.intern(rows, row)
        if state < 0:
            # Many ints may outgrow their bits one after another, so the margin grows each time that it is costly.
            self._packing = self._packing.widened(rows.read(row), self._costly_repackings // 2)
            self._costly_repackings += self.store.size > CHEAP_REPACKING
            self.store = self._packing.store
            state = self._packing.intern(rows, row)
        return state
