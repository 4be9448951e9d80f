"""Packed states, each stored once and named by a dense id.

A state is `width` 64-bit words. To find its id, write it to `key` and call `intern`. The words of all states
lie end to end in one vector, in order of id, and an open-addressing table of 32-bit slots indexes them.

A table of 2^k slots needs only k bits of a slot for the id. The other bits hold more of the state's hash, so
a probe that will fail rarely touches the state itself. The table can be rebuilt from the words alone, so the
old one is freed before the larger one is made.

A large search mostly waits for this table's cache misses. A space can spare it many by packing so that
successors of one state tend to differ only in the lowest `near_bits` bits of the first word. Those bits are not
hashed but added to the position, so such states share a cache line; probes step over the whole group.

If a state is known to be a single word of few `bits`, and the table would be nearly that large anyway, the word itself
is the position. Then nothing is hashed or compared.
"""

from plansearch.engine.containers.vector import WordVector, filled
from plansearch.engine.limits import budget
from plansearch.engine.limits.budget import LimitReached

ALL_BITS = 0xFFFFFFFFFFFFFFFF
MULTIPLIER = 0x9E3779B97F4A7C15  # 2^64 over the golden ratio
MAX_SLOTS = 1 << 31
DIRECT_SPARSENESS = 16  # how many times larger than a hash table a direct one may be


class StateStore:
    def __init__(self, width: int, near_bits: int = 0, bits: int = 64) -> None:
        self._direct_slots = 1 << min(bits, 62)
        self.width = max(width, 1)
        self._near_mask = (1 << near_bits) - 1
        self._step = (1 << near_bits) | 1
        self.size = 0
        self.key = filled("Q", self.width)
        self.words = WordVector()
        self._rebuild(256)

    def load(self, state: int) -> None:
        """Copy a stored state to `key`."""
        for index in range(self.width):
            self.key[index] = self.words.items[state * self.width + index]

    def intern(self) -> int:
        """The id of the state in `key`; the next unused one if the state is new."""
        if self._is_direct:
            position = self.key[0]
            return self._slots[position] - 1 if self._slots[position] else self._add(position, 0)
        code = self._mix(0, self.key[0] | self._near_mask)
        for index in range(1, self.width):
            code = self._mix(code, self.key[index])
        code = (code >> 1) + (self.key[0] & self._near_mask)
        position = code & self._mask
        tag = (code >> 31) & ~self._mask
        while self._slots[position]:
            slot: int = self._slots[position]
            if slot & ~self._mask == tag and self._is_key((slot & self._mask) - 1):
                return (slot & self._mask) - 1
            position = (position + self._step) & self._mask
        return self._add(position, tag)

    def truncate(self, size: int) -> None:
        """Forget all but the oldest `size` states."""
        # No probe passes over the newest state's slot, so clearing that slot is enough.
        while self.size > size:
            position = self._code(self.size - 1) & self._mask
            while self._slots[position] & self._mask != self.size:
                position = (position + self._step) & self._mask
            self._slots[position] = 0
            self.size -= 1
        self.words.size = self.size * self.width

    def _add(self, position: int, tag: int) -> int:
        for index in range(self.width):
            self.words.append(self.key[index])
        self.size += 1
        self._slots[position] = tag | self.size
        if self.size > self._mask - (self._mask >> 2):
            self._rebuild(2 * len(self._slots))
        return self.size - 1

    def _rebuild(self, slots: int) -> None:
        self._is_direct = self._direct_slots <= min(DIRECT_SPARSENESS * slots, MAX_SLOTS // 2)
        slots = self._direct_slots if self._is_direct else slots
        if slots > MAX_SLOTS:
            raise LimitReached("memory-limit")
        self._slots = filled("I", 1)
        self._slots = filled("I", slots)
        self._mask = 2 * slots - 1 if self._is_direct else slots - 1  # a direct table may fill up
        for state in range(self.size):
            if state & 255 == 0:
                budget.tick()
            code = self._code(state)
            position = code & self._mask
            while self._slots[position]:
                position = (position + self._step) & self._mask
            self._slots[position] = ((code >> 31) & ~self._mask) | (state + 1)

    def _is_key(self, state: int) -> bool:
        index = 0
        while index < self.width and self.key[index] == self.words.items[state * self.width + index]:
            index += 1
        return index == self.width

    def _code(self, state: int) -> int:
        first = self.words.items[state * self.width]
        if self._is_direct:
            return first
        code = self._mix(0, first | self._near_mask)
        for index in range(1, self.width):
            code = self._mix(code, self.words.items[state * self.width + index])
        return (code >> 1) + (first & self._near_mask)

    def _mix(self, code: int, bits: int) -> int:
        code = ((code ^ bits ^ (bits >> 32)) * MULTIPLIER) & ALL_BITS
        code = ((code ^ (code >> 29)) * MULTIPLIER) & ALL_BITS
        return code ^ (code >> 32)
