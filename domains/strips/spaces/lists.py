"""Lists of lists of integers, laid flat for compiled loops."""

from array import array
from collections.abc import Sequence
from itertools import accumulate, chain

from plansearch.engine.containers.vector import IntVector, ints
from plansearch.engine.limits import budget


class Lists:
    """Row `r` is `items[starts[r]:starts[r + 1]]`."""

    def __init__(self, rows: Sequence[Sequence[int]]) -> None:
        budget.check()
        self.size = len(rows)
        self.starts = array("i", accumulate(map(len, rows), initial=0))
        budget.charge(4 * self.starts[self.size])
        self.items = array("i", chain.from_iterable(rows))

    def row(self, row: int) -> list[int]:
        """One row as a list."""
        return [self.items[index] for index in range(self.starts[row], self.starts[row + 1])]

    def length(self, row: int) -> int:
        return self.starts[row + 1] - self.starts[row]

    def inverse(self, size: int) -> "Lists":
        """For each number below `size`, the rows that hold it, in order."""
        inverse = Lists(())
        inverse.size = size
        inverse.starts, inverse.items = ints(size + 1), ints(self.starts[self.size])
        for index in range(self.starts[self.size]):
            inverse.starts[self.items[index]] += 1
        for item in range(size):
            inverse.starts[item + 1] += inverse.starts[item]
        for row in range(self.size - 1, -1, -1):
            for index in range(self.starts[row], self.starts[row + 1]):
                inverse.starts[self.items[index]] -= 1
                inverse.items[inverse.starts[self.items[index]]] = row
        return inverse


class SubsetIndex:
    """Finds the sets of literals that hold in a state, without looking at each.

    The sets form a trie, stored in preorder. A node has a literal, the sets that end at it, and the number of
    the node after its subtree. A search is then one forward pass, which jumps wherever a literal is false.
    """

    def __init__(self, sets: Sequence[tuple[int, ...]]) -> None:
        order = sorted(range(len(sets)), key=sets.__getitem__)
        literals, skips, firsts = array("i"), array("i"), array("i")
        path: list[int] = []
        previous: tuple[int, ...] = ()
        for place in range(len(order)):
            budget.tick()
            current = sets[order[place]]
            shared = 0
            while shared < len(previous) and previous[shared] == current[shared]:
                shared += 1
            while len(path) > shared:
                skips[path.pop()] = len(literals)
            for literal in current[shared:]:
                path.append(len(literals))
                literals.append(literal)
                skips.append(0)
                firsts.append(place)
            previous = current
        for node in path:
            skips[node] = len(literals)
        firsts.append(len(order))
        self._order, self._literals, self._skips, self._firsts = array("i", order), literals, skips, firsts

    def find(self, holds: "array[int]", out: IntVector) -> None:
        """Append the number of each set whose literals are all marked in `holds`."""
        for place in range(self._firsts[0]):
            out.append(self._order[place])
        node = 0
        while node < len(self._literals):
            if holds[self._literals[node]]:
                for place in range(self._firsts[node], self._firsts[node + 1]):
                    out.append(self._order[place])
                node += 1
            else:
                node = self._skips[node]
