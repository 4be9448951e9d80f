"""Links: the pairs of regions between which a car may move, found as the car's speed makes them matter."""

from plansearch.engine.containers.vector import IntVector, ints
from plansearch.engine.limits.budget import LimitReached

from .partition import Regions

NONE = -1
# In place of a link's blocker. The moves of an open link need no test: if one does crash, the bound is merely weaker.
# It is paired once it has a half on each axis, as from then on every half has a partner.
OPEN, PAIRED = -2, -3
FIRST_CAPACITY = 8
MAX_ITEMS = 1 << 30


class Lists:
    """Many growing lists of ints in one vector. A list that is full moves to the end, with twice the room.

    List n has four `fields` from 4n on: where it starts in `store`, its size, its capacity, and a mark for its user.
    """

    def __init__(self, count: int, room: int) -> None:
        self.store, self.fields = IntVector(room), IntVector(4 * count)
        self.fields.resize(4 * count)

    def append(self, number: int, item: int) -> None:
        """Add an item to a list."""
        size = self.fields.items[4 * number + 1]
        if size == self.fields.items[4 * number + 2]:
            self._move(number, max(2 * size, FIRST_CAPACITY))
        self.store.items[self.fields.items[4 * number] + size] = item
        self.fields.items[4 * number + 1] = size + 1

    def clear(self) -> None:
        """Empty every list, and zero its mark. Each keeps its room."""
        for field in range(1, self.fields.size, 2):
            self.fields.items[field] = 0

    def _move(self, number: int, capacity: int) -> None:
        old, new = self.fields.items[4 * number], self.store.size
        if new + capacity > MAX_ITEMS:
            raise LimitReached("memory-limit")
        self.store.resize(new + capacity)
        for index in range(self.fields.items[4 * number + 1]):
            self.store.items[new + index] = self.store.items[old + index]
        self.fields.items[4 * number], self.fields.items[4 * number + 2] = new, capacity


class Links:
    """For each region, the links to the regions within its *reach*: a box round all that its moves end in."""

    def __init__(self, regions: Regions) -> None:
        self.regions = regions
        # For each span, pairs of a link and its target's extent on that axis, `low << 16 | high`.
        self.of_span = Lists(2 * regions.count, 48 * regions.count)
        self.targets = IntVector(12 * regions.count)  # for each link
        self.blockers = IntVector(12 * regions.count)  # for each link, the wall that stopped a move last
        self._known = Lists(regions.count, 16 * regions.count)  # for each region, those within reach, linked or not
        self._known_to = ints(regions.count, NONE)
        self.low, self.high = ints(2 * regions.count, NONE), ints(2 * regions.count, NONE)  # the reach, by span

    def extend(self, span: int, position: int) -> None:
        """Widen a region's reach to a position on one axis, and add the links that this brings."""
        region = span >> 1
        start = self._known.fields.items[4 * region]
        for entry in range(start, start + self._known.fields.items[4 * region + 1]):
            self._known_to[self._known.store.items[entry]] = region
        if self.low[span] == NONE:
            for each in range(2 * region, 2 * region + 2):
                self.low[each], self.high[each] = self.regions.low.items[each], self.regions.high.items[each]
            self._scan_strip(span, self.low[span], self.high[span])
        self._scan_strip(span, position, self.low[span] - 1)
        self._scan_strip(span, self.high[span] + 1, position)
        self.low[span], self.high[span] = min(self.low[span], position), max(self.high[span], position)

    def unpair(self) -> None:
        """Prepare for a new sweep."""
        for link in range(self.blockers.size):
            self.blockers.items[link] = max(self.blockers.items[link], OPEN)

    def is_blocked(self, link: int, x: int, y: int, to_x: int, to_y: int) -> bool:
        """Whether a move crashes. If so, the wall becomes the link's blocker."""
        walls = self.regions.walls
        wall = walls.wall_across(x + walls.left, y + walls.bottom, to_x + walls.left, to_y + walls.bottom)
        if wall >= 0:
            self.blockers.items[link] = wall
        return wall >= 0

    def _scan_strip(self, span: int, first: int, last: int) -> None:
        """Look for regions in a strip across the reach."""
        region = span >> 1
        step, other_step = 1 if span & 1 else self.regions.rows, self.regions.rows if span & 1 else 1
        for along in range(first, last + 1):
            for across in range(self.low[span ^ 1], self.high[span ^ 1] + 1):
                target = self.regions.owners[along * step + across * other_step]
                if target >= 0 and self._known_to[target] != region:
                    self._known_to[target] = region
                    self._known.append(region, target)
                    self._link(region, target)

    def _link(self, region: int, target: int) -> None:
        wall = self._wall_between(region, target)
        if wall < 0 or not self._separates(wall, region, target):
            for axis in range(2):
                low, high = self.regions.low.items[2 * target + axis], self.regions.high.items[2 * target + axis]
                self.of_span.append(2 * region + axis, self.targets.size)
                self.of_span.append(2 * region + axis, low << 16 | high)
            self.targets.append(target)
            self.blockers.append(wall)

    def _wall_between(self, region: int, target: int) -> int:
        """A wall across a line from a corner of one box to the like corner of the other; else NONE or OPEN."""
        rectangles = self.regions.is_rectangle(region) and self.regions.is_rectangle(target)
        for corner in range(0 if region == target else 4 if rectangles else 1):
            x, y = self._box_corner(region, corner, 0), self._box_corner(region, corner, 1)
            to_x, to_y = self._box_corner(target, corner, 0), self._box_corner(target, corner, 1)
            if (wall := self.regions.walls.wall_across(x, y, to_x, to_y)) >= 0:
                return wall
        return OPEN if rectangles else NONE

    def _separates(self, wall: int, region: int, target: int) -> bool:
        """Whether a wall stops every move between two regions. Shadows are convex, so the boxes' corners tell."""
        for pair in range(16):
            x, y = self._box_corner(region, pair, 0), self._box_corner(region, pair, 1)
            to_x, to_y = self._box_corner(target, pair >> 2, 0), self._box_corner(target, pair >> 2, 1)
            if not self.regions.walls.touches(wall, x, y, to_x, to_y):
                return False
        return True

    def _box_corner(self, region: int, bits: int, axis: int) -> int:
        """A track coordinate of a corner of a region's box. Bit `axis` chooses the high end."""
        span = 2 * region + axis
        position = self.regions.high.items[span] if bits >> axis & 1 else self.regions.low.items[span]
        return position + (self.regions.walls.bottom if axis else self.regions.walls.left)
