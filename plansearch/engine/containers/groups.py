"""Items grouped by a small key, by counting: such as the edges of a graph by their target."""

from plansearch.engine.containers.vector import IntVector, ints
from plansearch.engine.limits import budget


class Groups:
    """Those with the key k, which is below `count`, are `members[starts[k] : starts[k + 1]]`, in their old order.

    Without `items`, the places in `keys` are grouped.
    """

    def __init__(self, keys: IntVector, count: int, items: IntVector | None = None) -> None:
        self._sort(keys, count, items)

    def _sort(self, keys: IntVector, count: int, items: IntVector | None) -> None:
        self.starts, self.members = ints(count + 2), ints(keys.size)
        for place in range(keys.size):
            self.starts[keys.items[place] + 2] += 1
        for key in range(count):
            self.starts[key + 2] += self.starts[key + 1]
        for place in range(keys.size):
            budget.tick()
            slot = keys.items[place] + 1
            self.members[self.starts[slot]] = place if items is None else items.items[place]
            self.starts[slot] += 1
