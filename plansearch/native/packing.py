"""States as rows of ints, which compiled code reads and writes, and as the few words that the store keeps.

Nobody says in advance how large a state's ints will get. So each gets the bits that the states so far need, and a
share of the bits that are left over. When a state does not fit, all are packed anew, and keep their ids. Many states
that need few bits get none to spare, as the store then finds them without hashing.
"""

from array import array
from collections.abc import Sequence

from plansearch.engine.containers.store import StateStore
from plansearch.engine.containers.vector import filled, ints
from plansearch.engine.limits import budget

WORD_BITS = 64
MANY_STATES = 1 << 12  # fewer are soon packed anew
FEW_BITS = 22
NEAR_BITS = 4  # the first int is often a coordinate, and neighbours then share a cache line


class Rows:
    """Room for states of `length` ints, and a cost for each."""

    def __init__(self, length: int) -> None:
        self.length, self.room = length, 0
        self._arrays = filled("q", 0), filled("d", 0)
        self.reserve(2)

    def reserve(self, room: int) -> None:
        """This moves the rows."""
        items, costs = self._arrays
        self._arrays = items + filled("q", (room - self.room) * self.length), costs + filled("d", room - self.room)
        self.items: array[int] = self._arrays[0]
        self.costs: array[float] = self._arrays[1]
        self._first_item, self._first_cost = (each.buffer_info()[0] for each in self._arrays)
        self.room = room

    def lengthen(self, length: int) -> None:
        """Zeros are added to each row."""
        items = filled("q", self.room * length)
        for row in range(self.room):
            items[row * length : row * length + self.length] = self._arrays[0][
                row * self.length : (row + 1) * self.length
            ]
        self._arrays, self.length = (items, self._arrays[1]), length
        self.reserve(self.room)

    def address(self, row: int) -> int:
        return self._first_item + 8 * self.length * row

    def cost_address(self, row: int) -> int:
        return self._first_cost + 8 * row

    def are_equal(self, row: int, other: int) -> bool:
        index = 0
        while index < self.length and self.items[row * self.length + index] == self.items[other * self.length + index]:
            index += 1
        return index == self.length

    def read(self, row: int) -> list[int]:
        fields = []
        for index in range(self.length):
            fields.append(self.items[row * self.length + index])
        return fields

    def write(self, row: int, fields: Sequence[int]) -> None:
        for index in range(self.length):
            self.items[row * self.length + index] = fields[index] if index < len(fields) else 0


class Packing:
    """A store, and where each int lies in its words. An int is kept as its distance from the least that fits."""

    def __init__(self, bits: Sequence[int], least: Sequence[int]) -> None:
        self._length, self.bits = len(bits), sum(bits)
        self._least, self._masks = filled("q", len(bits)), filled("Q", len(bits))
        self._shifts, self._ends = ints(len(bits)), ints(_word_count(bits))  # ends: of each word's fields
        for field, (word, shift) in enumerate(_places(bits)):
            self._least[field] = least[field]
            self._masks[field] = (1 << bits[field]) - 1
            self._shifts[field], self._ends[word] = shift, field + 1
        self.store = StateStore(len(self._ends), NEAR_BITS, self.bits)

    def intern(self, rows: Rows, row: int) -> int:
        """The id of the state in a row; -1 if it does not fit."""
        field = excess = 0
        for word in range(self.store.width):
            packed = 0
            while field < self._ends[word]:
                offset = rows.items[row * self._length + field] - self._least[field]
                excess |= offset & ~self._masks[field]
                packed |= offset << self._shifts[field]
                field += 1
            if excess:
                return -1
            self.store.key[word] = packed
        return self.store.intern()

    def unpack(self, state: int, rows: Rows, row: int) -> None:
        field = 0
        for word in range(self.store.width):
            packed = self.store.words.items[state * self.store.width + word]
            while field < self._ends[word]:
                offset = (packed >> self._shifts[field]) & self._masks[field]
                rows.items[row * self._length + field] = offset + self._least[field]
                field += 1

    def widened(self, fields: Sequence[int], margin: int) -> "Packing":
        """The same states, in a packing that `fields` fit too, with `margin` bits to spare. Its rows are as long."""
        rows, lowest, highest = Rows(len(fields)), Rows(len(fields)), Rows(len(fields))
        lowest.write(0, fields)
        highest.write(0, fields)
        for state in range(self.store.size):
            budget.tick()
            self.unpack(state, rows, 0)
            for field in range(rows.length):
                lowest.items[field] = min(lowest.items[field], rows.items[field])
                highest.items[field] = max(highest.items[field], rows.items[field])
        packing = fitting(lowest.read(0), highest.read(0), margin, self.store.size >= MANY_STATES)
        for state in range(self.store.size):
            budget.tick()
            self.unpack(state, rows, 0)
            packing.intern(rows, 0)
        return packing


def fitting(lowest: Sequence[int], highest: Sequence[int], margin: int = 0, are_many: bool = False) -> Packing:
    """An empty packing for ints between these."""
    signed, bits = _needed(lowest, highest, 0)
    if not are_many or sum(bits) > FEW_BITS:
        signed, bits = _needed(lowest, highest, margin)
        words = _word_count(bits)
        for least in range(1, WORD_BITS + 1):
            wider = [each and max(each, least) for each in bits]
            if _word_count(wider) > words:
                break
            bits = wider
    bases = [-(1 << each) // 2 if sign or each == WORD_BITS else 0 for sign, each in zip(signed, bits, strict=True)]
    return Packing(bits, bases if bits[0] else [lowest[0], *bases[1:]])


def _needed(lowest: Sequence[int], highest: Sequence[int], margin: int) -> tuple[list[bool], list[int]]:
    """Whether each int is signed, and its bits."""
    signed = [low < 0 or margin > 1 for low in lowest]
    needs = [max(~low, high, 1).bit_length() + sign for low, high, sign in zip(lowest, highest, signed, strict=True)]
    bits = [min(need + margin, WORD_BITS) for need in needs]
    is_counted = len(bits) > 1 and lowest[0] == highest[0] == len(bits) - 1  # as in tuples that are all as long
    return signed, [0, *bits[1:]] if is_counted else bits


def _word_count(bits: Sequence[int]) -> int:
    return _places(bits).pop()[0] + 1


def _places(bits: Sequence[int]) -> list[tuple[int, int]]:
    """The word and the shift of each field. None lies across two words."""
    places, word, shift = [], 0, 0
    for each in bits:
        if shift + max(each, 1) > WORD_BITS:
            word, shift = word + 1, 0
        places.append((word, shift))
        shift += each
    return places
