"""Breadth-first search over half-states: what one axis sees of a car, together with the car's region.

A half-state is (span, position, speed), and means that the car *leaves* that position at that speed. It is also
half of a move. A half on x and a half on y make a whole move if they start in the same region, end in the same
region and hit no wall. Once the search has reached both, it reaches the halves that may follow that move.

So neither axis gets past a corner before the other is ready, and yet a region of w by h points costs w + h
positions, not w times h. This is Mackworth's (1977) arc consistency, run forward in time.

Trying every pair would cost as much as the real search. Instead each link lists, for each axis, the halves that
end within its target's span. A half needs only one partner, and the first that it tries nearly always does. One
that finds none *waits* at the front of its list, and is tried with each later arrival on the other axis.
"""

import math

from plansearch.engine.containers.vector import IntVector, ints
from plansearch.engine.limits import budget

from . import links
from .partition import Regions

UNREACHED = 1 << 30
BARRED = -1
PAIR_WORK, LINK_WORK = 4, 128


def top_speed(regions: Regions) -> int:
    """More than any speed at which a car leaves a point. Reaching speed s takes s(s + 1)/2 of room."""
    return int(math.sqrt(2.0 * max(regions.columns, regions.rows))) + 2


def table_size(regions: Regions) -> int:
    """How many half-states there are."""
    positions = 0
    for span in range(2 * regions.count):
        positions += regions.extent(span)
    return positions * (2 * top_speed(regions) + 1)


def start_of(lists: links.Lists, number: int) -> int:
    """Where a list starts in the store. This and the next are here so that they are inlined."""
    return lists.fields.items[4 * number]


def size_of(lists: links.Lists, number: int) -> int:
    """How long a list is."""
    return lists.fields.items[4 * number + 1]


def half_move(origin: int, destination: int) -> int:
    """One axis of a move, as one int."""
    return origin << 16 | destination


def origin_of(half: int) -> int:
    return half >> 16


def destination_of(half: int) -> int:
    return half & 0xFFFF


def speed_of(half: int) -> int:
    return destination_of(half) - origin_of(half)


def is_within(position: int, extent: int) -> bool:
    """Whether a position is in an extent, `low << 16 | high`. It takes no branch."""
    return (extent >> 16 <= position) & (position <= extent & 0xFFFF)


def region_of(span: int) -> int:
    return span >> 1


def axis_of(span: int) -> int:
    return span & 1


def other_axis(span: int) -> int:
    """The same region's span, or the same link's list, on the other axis."""
    return span ^ 1


class Sweep:
    """The search and its table."""

    def __init__(self, regions: Regions) -> None:
        self.regions = regions
        self.top_speed = top_speed(regions)
        self.depth = 0  # every half-state that is this near to a seed has been reached
        self.work = 0  # in steps of a few nanoseconds
        self._walls = regions.walls
        self._depths = ints(table_size(regions), UNREACHED)
        self._bases = ints(2 * regions.count)
        self._matches = ints(regions.count)  # the links of the half in hand
        self._links = links.Links(regions)
        room = min(len(self._depths), 1 << 20)
        self._by_span = links.Lists(2 * regions.count, room)
        self._by_link = links.Lists(12 * regions.count, room)  # list `2 * link + axis`; its mark is how many wait
        self._layer, self._next_layer = IntVector(512), IntVector(512)  # spans and halves by turns
        self._lay_out()

    def depth_of(self, span: int, position: int, speed: int) -> int:
        """The number of moves from a seed to a half-state, or UNREACHED, or BARRED."""
        return self._depths[self._index(span, position) + speed] if abs(speed) < self.top_speed else BARRED

    def reach(self, span: int, position: int, speed: int) -> None:
        """Give a half-state the present depth, if it has none and is not barred."""
        index = self._index(span, position) + speed
        if self._depths[index] == UNREACHED:
            self._depths[index] = self.depth
            if self.can_stop(axis_of(span), position + speed, speed):
                self._next_layer.append(span)
                self._next_layer.append(half_move(position, position + speed))

    def can_stop(self, axis: int, position: int, speed: int) -> bool:
        """Whether a car that has come to a position could stop inside the bounding box. Others are not followed."""
        way = (speed * speed - abs(speed)) >> 1
        return 0 < position + (way if speed > 0 else -way) < (self.regions.rows if axis else self.regions.columns) - 1

    def is_finished(self) -> bool:
        """Whether nothing more can be reached."""
        return self._next_layer.size == 0

    def footprint(self) -> int:
        """About how many bytes the table and its lists take."""
        lists = self._by_span.store.size + self._by_link.store.size + self._links.of_span.store.size
        return 4 * (len(self._depths) + lists + self._by_link.fields.size)

    def deepen(self) -> None:
        """Reach all that is one move further."""
        self._layer, self._next_layer = self._next_layer, self._layer
        self._next_layer.size = 0
        self.depth += 1
        for entry in range(0, self._layer.size, 2):
            if entry % 32 == 0:
                budget.tick()
            self._expand(self._layer.items[entry], self._layer.items[entry + 1])

    def reverse(self) -> None:
        """Start again, for driving backwards: the car may only leave a point the way that it could have come.

        Otherwise a half that no real car can have would let halves of the other axis move on too early.
        """
        for span in range(2 * self.regions.count):
            budget.tick()
            for position in range(self.regions.low.items[span], self.regions.high.items[span] + 1):
                self._reverse_row(self._index(span, position))
        self._by_span.clear()
        self._by_link.clear()
        self._links.unpair()
        self.depth = 0

    def _reverse_row(self, middle: int) -> None:
        # A car that came at some speed has reached that speed and both of its neighbours.
        before = False
        for index in range(middle - self.top_speed, middle + self.top_speed):
            here = self._depths[index] != UNREACHED
            self._depths[index] = UNREACHED if before and here and self._depths[index + 1] != UNREACHED else BARRED
            before = here
        self._depths[middle + self.top_speed] = BARRED
        for speed in range(1, self.top_speed):
            forwards, backwards = self._depths[middle + speed], self._depths[middle - speed]
            self._depths[middle + speed], self._depths[middle - speed] = backwards, forwards

    def _lay_out(self) -> None:
        base, row = self.top_speed, 2 * self.top_speed + 1
        for span in range(2 * self.regions.count):
            self._bases[span] = base - self.regions.low.items[span] * row
            base += self.regions.extent(span) * row

    def _index(self, span: int, position: int) -> int:
        """Where speed 0 is in the table."""
        return self._bases[span] + position * (2 * self.top_speed + 1)

    def _expand(self, span: int, half: int) -> None:
        if not self._links.low[span] <= destination_of(half) <= self._links.high[span]:
            self._add_links(span, destination_of(half))
        self._by_span.append(span, half)
        start, size = start_of(self._links.of_span, span), size_of(self._links.of_span, span)
        count = 0
        for entry in range(start, start + size, 2):  # no branch here: it could not be predicted
            extent = self._links.of_span.store.items[entry + 1]
            self._matches[count] = self._links.of_span.store.items[entry]
            count += is_within(destination_of(half), extent)
        self.work += (size >> 2) + PAIR_WORK * count
        for index in range(count):
            self._pair(span, self._matches[index], half)

    def _add_links(self, span: int, destination: int) -> None:
        first = self._links.targets.size
        self._links.extend(span, destination)
        if self._by_link.fields.size < 8 * self._links.targets.size:
            self._by_link.fields.resize(8 * self._links.targets.size)
        # Earlier halves on this axis stayed within the old reach, but may end in a new target's span all the same.
        for link in range(first, self._links.targets.size):
            self.work += LINK_WORK
            self._pair_earlier(span, link)
            self._pair_earlier(other_axis(span), link)

    def _pair_earlier(self, span: int, link: int) -> None:
        target = 2 * self._links.targets.items[link] + axis_of(span)
        start = start_of(self._by_span, span)
        for entry in range(start, start + size_of(self._by_span, span)):
            half = self._by_span.store.items[entry]
            if self.regions.low.items[target] <= destination_of(half) <= self.regions.high.items[target]:
                self._pair(span, link, half)

    def _pair(self, span: int, link: int, half: int) -> None:
        """Add a half to a link, and try it with the halves of the other axis."""
        own, target = 2 * link + axis_of(span), 2 * self._links.targets.items[link] + axis_of(span)
        wall = self._links.blockers.items[link]
        if wall == links.PAIRED:
            if self._leads_to_unreached(target, half):
                self._arrive(target, half)
        elif wall < 0 or not self._always_crashes(span, target, wall, half):
            self._add_to_link(span, link, half)
            if wall == links.OPEN and size_of(self._by_link, other_axis(own)) > 0:
                self._links.blockers.items[link] = links.PAIRED

    def _always_crashes(self, span: int, target: int, wall: int, half: int) -> bool:
        """Whether `half` crosses `wall` with any partner. Shadows are convex, so the four extreme ones tell."""
        self._load_wall(axis_of(span), wall, half)
        low, high = self.regions.low.items[other_axis(span)], self.regions.high.items[other_axis(span)]
        to_low, to_high = self.regions.low.items[other_axis(target)], self.regions.high.items[other_axis(target)]
        return (
            self._crosses(low, to_low)
            and self._crosses(high, to_high)
            and self._crosses(low, to_high)
            and self._crosses(high, to_low)
        )

    def _add_to_link(self, span: int, link: int, half: int) -> None:
        own, target = 2 * link + axis_of(span), 2 * self._links.targets.items[link] + axis_of(span)
        self._by_link.append(own, half)
        woken = self._waiting(other_axis(own)) > 0 and self._wake_partners(span, link, half)
        if self._leads_to_unreached(target, half):
            if woken or self._has_moving_partner(span, link, half):
                self._arrive(target, half)
            else:
                start = start_of(self._by_link, own)
                self._swap(start + self._waiting(own), start + size_of(self._by_link, own) - 1)
                self._add_waiting(own, 1)

    def _has_moving_partner(self, span: int, link: int, half: int) -> bool:
        other = 2 * link + 1 - axis_of(span)
        start = start_of(self._by_link, other)
        first, last = start + self._waiting(other), start + size_of(self._by_link, other) - 1
        return first <= last and self._find_partner(span, link, half, first, last) >= 0

    def _wake_partners(self, span: int, link: int, half: int) -> bool:
        """Move on the waiting halves that fit this one. Returns whether there were any."""
        other, target = 2 * link + 1 - axis_of(span), 2 * self._links.targets.items[link] + 1 - axis_of(span)
        start, waiting = start_of(self._by_link, other), self._waiting(other)
        entry = start + waiting
        while (entry := self._find_partner(span, link, half, start, entry - 1)) >= 0:
            self._arrive(target, self._by_link.store.items[entry])
            self._add_waiting(other, -1)
            self._swap(entry, start + self._waiting(other))
        return self._waiting(other) < waiting

    def _find_partner(self, span: int, link: int, half: int, first: int, last: int) -> int:
        """The last entry from `first` to `last` that makes a legal move with `half`; -1 if there is none."""
        entry = last
        while (
            entry := self._pass_blocker(axis_of(span), self._links.blockers.items[link], half, first, entry)
        ) >= first:
            partner = self._by_link.store.items[entry]
            across, up = partner if axis_of(span) else half, half if axis_of(span) else partner
            if self._links.blockers.items[link] == links.OPEN:
                break
            if self._is_legal(
                region_of(span), link, origin_of(across), origin_of(up), destination_of(across), destination_of(up)
            ):
                break
            entry -= 1
        self.work += last - entry
        return entry if entry >= first else -1

    def _pass_blocker(self, axis: int, wall: int, half: int, first: int, entry: int) -> int:
        """Count `entry` down past the partners with which `half` crosses `wall`. Most misfits cross the same one."""
        if wall < 0:
            return entry
        self._load_wall(axis, wall, half)
        while entry >= first:
            partner = self._by_link.store.items[entry]
            if not self._crosses(origin_of(partner), destination_of(partner)):
                break
            entry -= 1
        return entry

    def _load_wall(self, axis: int, wall: int, half: int) -> None:
        """Prepare `_crosses`. The wall runs from (a, b) by (da, db), where a is on the half's axis, from its origin."""
        along, across = 4 * wall + axis, 4 * wall + 1 - axis
        self._speed = speed_of(half)
        self._a = self._walls.ends[along] - (self._walls.bottom if axis else self._walls.left) - origin_of(half)
        self._b = self._walls.ends[across] - (self._walls.left if axis else self._walls.bottom)
        self._da = self._walls.ends[along + 2] - self._walls.ends[along]
        self._db = self._walls.ends[across + 2] - self._walls.ends[across]

    def _crosses(self, origin: int, destination: int) -> bool:
        """Whether the half and this partner make a move that meets the wall, and is not parallel to it."""
        gap, climb = self._b - origin, destination - origin
        area = self._speed * self._db - climb * self._da
        along_move, along_wall = self._a * self._db - gap * self._da, self._a * climb - gap * self._speed
        return min(along_move * (area - along_move), along_wall * (area - along_wall)) >= 0 and area != 0

    def _is_legal(self, region: int, link: int, x: int, y: int, to_x: int, to_y: int) -> bool:
        return (
            self.regions.owners[x * self.regions.rows + y] == region
            and self.regions.owners[to_x * self.regions.rows + to_y] == self._links.targets.items[link]
            # No corner juts into a region, so a move within one is taken on trust.
            and (self._links.targets.items[link] == region or not self._links.is_blocked(link, x, y, to_x, to_y))
        )

    def _leads_to_unreached(self, target: int, half: int) -> bool:
        """Whether making this half of a move would reach a half-state for the first time."""
        index = self._index(target, destination_of(half)) + speed_of(half)
        return max(self._depths[index - 1], self._depths[index], self._depths[index + 1]) == UNREACHED

    def _arrive(self, target: int, half: int) -> None:
        speed = speed_of(half)
        for change in range(-1, 2):
            self.reach(target, destination_of(half), speed + change)

    def _waiting(self, number: int) -> int:
        return self._by_link.fields.items[4 * number + 3]

    def _add_waiting(self, number: int, change: int) -> None:
        self._by_link.fields.items[4 * number + 3] += change

    def _swap(self, one: int, other: int) -> None:
        first, second = self._by_link.store.items[one], self._by_link.store.items[other]
        self._by_link.store.items[one], self._by_link.store.items[other] = second, first
