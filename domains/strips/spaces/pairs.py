"""Which pairs of literals can hold together, by the fixed point of h² (Haslum and Geffner 2000)."""

from array import array
from collections.abc import Iterable

from plansearch.engine.containers.vector import filled, ints
from plansearch.engine.limits import budget

from .lists import Lists

ALL_BITS = 0xFFFFFFFFFFFFFFFF
DE_BRUIJN = 0x03F79D71B4CB0A89  # its top six bits differ after each shift, which finds a bit's place


class Pairs:
    """A symmetric matrix of bits, a row of `width` words for each literal. It starts empty and only grows.

    The pair of a literal with itself says that it can hold at all; one more row repeats that diagonal. What
    can hold along with a set of literals is the AND of their rows, so one step handles 64 literals at a time.
    With `limit`, no pair is added that is not also there.
    """

    def __init__(self, literal_count: int, limit: "Pairs | None" = None) -> None:
        self.size, self.width = literal_count, literal_count // 64 + 1
        self.rows: array[int] = filled("Q", (literal_count + 1) * self.width)
        self._limit = limit
        self._beside = filled("Q", self.width)
        self._clock = 1
        self._changed = filled("q", literal_count + 1)  # when each row last grew
        self._places = ints(64)
        for place in range(64):
            self._places[((DE_BRUIJN << place) & ALL_BITS) >> 58] = place

    def has(self, literal: int, other: int) -> bool:
        """Whether the two may hold together."""
        return self.rows[literal * self.width + (other >> 6)] >> (other & 63) & 1 == 1

    def goes_with(self, literal: int, others: tuple[int, ...]) -> bool:
        """Whether `literal` may hold together with each of the others."""
        index = 0
        while index < len(others) and self.has(literal, others[index]):
            index += 1
        return index == len(others)

    def has_all(self, sets: Lists, row: int) -> bool:
        """Whether every two literals in a row of `sets` may hold together."""
        for index in range(sets.starts[row], sets.starts[row + 1]):
            for other in range(index, sets.starts[row + 1]):
                if not self.has(sets.items[index], sets.items[other]):
                    return False
        return True

    def is_kept_by(self, images: "array[int]") -> bool:
        """Whether a permutation of the atoms maps each pair to a pair."""
        for literal in range(self.size):
            image = 2 * images[literal >> 1] + (literal & 1)
            if image != literal:
                budget.tick()
                for other in range(self.size):
                    if self.has(literal, other) != self.has(image, 2 * images[other >> 1] + (other & 1)):
                        return False
        return True

    def row(self, literal: int) -> int:
        """The literals that may hold along with `literal`, as the bits of one number."""
        words = [self.rows[literal * self.width + index] for index in range(self.width)]
        return int.from_bytes(b"".join([word.to_bytes(8, "little") for word in words]), "little")

    def seed(self, literals: Iterable[int]) -> None:
        """Add every pair of these literals."""
        listed = list(literals)
        for index in range(self.width):
            self._beside[index] = 0
        for literal in listed:
            self._include(literal)
        for literal in listed:
            budget.tick()
            self._join(literal)

    def close(self, needs: Lists, gives: Lists, work: int) -> bytes | None:
        """Apply steps until nothing is new. Returns which ones apply, or None if `work` words are not enough.

        Step `s` applies where row `s` of `needs` may hold. Afterwards each atom that it `gives` a literal of
        has one of the values given, and the other atoms are as they were.
        """
        tried, applies = filled("q", needs.size, -1), filled("B", needs.size)
        began = 0
        while began != self._clock:
            began = self._clock
            for step in range(needs.size):
                work -= 4
                if self._has_news(needs, step, tried[step]):
                    budget.tick()
                    tried[step] = self._clock - 1
                    if applies[step] or self.has_all(needs, step):
                        applies[step] = 1
                        work -= self._apply(needs, gives, step)
                if work < 0:
                    return None
        return bytes(applies)

    def _has_news(self, needs: Lists, step: int, since: int) -> bool:
        index = needs.starts[step]
        while index < needs.starts[step + 1] and self._changed[needs.items[index]] <= since:
            index += 1
        return index < needs.starts[step + 1] or (index == needs.starts[step] and self._changed[self.size] > since)

    def _apply(self, needs: Lists, gives: Lists, step: int) -> int:
        for word in range(self.width):
            self._beside[word] = self.rows[self.size * self.width + word]
        for index in range(needs.starts[step], needs.starts[step + 1]):
            first = needs.items[index] * self.width
            for word in range(self.width):
                self._beside[word] &= self.rows[first + word]
        for index in range(gives.starts[step], gives.starts[step + 1]):
            self._exclude(gives.items[index] ^ 1)
        for index in range(gives.starts[step], gives.starts[step + 1]):
            self._include(gives.items[index])
        for index in range(gives.starts[step], gives.starts[step + 1]):
            self._join(gives.items[index])
        return self.width * (needs.starts[step + 1] - needs.starts[step] + gives.starts[step + 1] - gives.starts[step])

    def _join(self, literal: int) -> None:
        """Pair `literal` with all that is marked in `_beside`."""
        first = literal * self.width
        for word in range(self.width):
            new = self._beside[word] & ~self.rows[first + word]
            if new and self._limit is not None:
                new &= self._limit.rows[first + word]
            while new:
                rest = new & (new - 1)
                other = 64 * word + self._places[((new ^ rest) * DE_BRUIJN & ALL_BITS) >> 58]
                if other != literal ^ 1:
                    self._set(literal, other)
                    self._set(other if other != literal else self.size, literal)
                    self._clock += 1
                new = rest

    def _set(self, row: int, literal: int) -> None:
        bit = 1
        self.rows[row * self.width + (literal >> 6)] |= bit << (literal & 63)
        self._changed[row] = self._clock

    def _include(self, literal: int) -> None:
        bit = 1
        self._beside[literal >> 6] |= bit << (literal & 63)

    def _exclude(self, literal: int) -> None:
        bit = 1
        self._beside[literal >> 6] &= ~(bit << (literal & 63))
