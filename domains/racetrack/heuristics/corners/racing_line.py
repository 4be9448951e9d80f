"""The heuristic `corners`: the time of an imagined drive round the next few corners of the shortest route.

The two axes are driven apart, in continuous time, each with its own clock. They meet only at *gates*. To pass a
corner on the right side, one axis, the *leader*, must reach the corner's coordinate before the other does. So
the leader goes flat out, and the *follower*, if it would be early, spends the wait on a run-up. That is what
makes the car swing wide before a bend. Each axis also has a speed limit at each corner, from how soon it must
stop, turn back or wait at the corners beyond.
"""

import math
from array import array

from plansearch.engine.containers.vector import IntVector, filled, ints

from ...space import TrackSpace
from ..classic import MoveCount
from .waypoints import Waypoints

NONE = -1
LOST = 1e6  # added where no route is in sight
LOOKAHEAD = 5  # corners
SLACK = 0.05  # the weight of the axis that is done first; it breaks ties
SPEEDING = 0.5  # moves added for each unit of speed over a limit
CRASHING = 1.0  # and for each by which a follower is too fast to wait
SKIDDING = 0.3  # moves added if the car can stop only by braking in a straight line
RECKLESS = 5.0  # and if not even so
UNSAFE = 1e7  # in their place, for a cautious driver


def heading(along: float, across: float) -> int:
    """The sign of one component of a direction; if it is zero, the sign that `across` gives it."""
    return 1 if (along if along != 0 else across) > 0 else -1


def braking(velocity: int, moves: int) -> int:
    """The way covered in the first moves of braking."""
    distance = moves * abs(velocity) - moves * (moves + 1) // 2
    return distance if velocity > 0 else -distance


class Axis:
    """One axis of the imagined car."""

    def __init__(self) -> None:
        self.start(0, 0)

    def start(self, position: int, velocity: int) -> None:
        """Begin at a state. A smooth drive through the middles of the moves obeys the same rules as the moves."""
        self._real_position, self._real_velocity = position - velocity / 2, velocity
        self.place(self._real_position, velocity, 0.0)
        self.sign = 0  # the way in which it passes the next gate
        self._has_turned = False

    def set_direction(self, sign: int) -> None:
        """Set the way in which the next gate is passed."""
        self._has_turned = self._has_turned or self.sign == -sign
        self.sign = sign

    def least_speed(self, line: float) -> float:
        """The speed that the real car still has at `line` if it brakes from now on."""
        distance, speed = max(self.sign * (line - self._real_position), 0.0), self.sign * self._real_velocity
        return 0.0 if self._has_turned or speed <= 0 else math.sqrt(max(speed * speed - 2 * distance, 0.0))

    def earliness(self, line: float, time: float) -> float:
        """By how much the real car is too fast to stay behind `line` until `time`."""
        arrival = self.least_speed(line)
        return max(min(time - self.sign * self._real_velocity + arrival, arrival), 0.0)

    def place(self, position: float, velocity: float, clock: float) -> None:
        """Put the axis somewhere, at some time."""
        self.position, self.velocity, self.clock = position, velocity, clock

    def race_to(self, line: float, limit: float) -> float:
        """The earliest time at `line`, within the limit if brakes allow. The speed there is left in `arrival`."""
        distance, speed = self.sign * (line - self.position), self.sign * self.velocity
        if distance <= 0:
            self.arrival = speed
            return self.clock
        if speed * speed + 2 * distance <= limit * limit:
            self.arrival = math.sqrt(speed * speed + 2 * distance)
            return self.clock + self.arrival - speed
        if speed > 0 and speed * speed - 2 * distance >= limit * limit:
            self.arrival = math.sqrt(speed * speed - 2 * distance)
            return self.clock + speed - self.arrival
        self.arrival = limit
        return self.clock + 2 * math.sqrt(distance + (speed * speed + limit * limit) / 2) - speed - limit

    def wait_for(self, line: float, time: float, limit: float, room: float) -> None:
        """Brake, then accelerate, to reach `line` at `time` as fast as a run-up within `room` allows."""
        distance, speed = max(self.sign * (line - self.position), 0.0), self.sign * self.velocity
        wait = time - self.clock
        arrival = speed - wait + math.sqrt(max(2 * wait * wait + 4 * distance - 4 * speed * wait, 0.0))
        arrival = min(arrival, limit, math.sqrt(max(speed * speed + 2 * distance, 2 * room)))
        self.place(line, self.sign * max(arrival, 0.0), time)

    def stop_within(self, low: float, high: float) -> float:
        """The earliest time at rest between two lines."""
        rest = self.position + self.velocity * abs(self.velocity) / 2
        if low <= rest <= high:
            return self.clock + abs(self.velocity)
        distance, speed = low - self.position, self.velocity
        if rest > high:
            distance, speed = self.position - high, -speed
        return self.clock + 2 * math.sqrt(max(distance + speed * speed / 2, 0.0)) - speed


class RacingLine(MoveCount):
    """A state heads for the waypoint that its parent headed for, or a later one, so values depend on the path."""

    def __init__(self, space: TrackSpace, cautious: bool = False) -> None:
        MoveCount.__init__(self, space)
        self._cautious = cautious
        self.waypoints = Waypoints(space)
        self._across, self._up = Axis(), Axis()
        self._pending = IntVector()
        self._forget_routes()
        self._begin()

    def restart(self) -> bool:
        if not self.waypoints.restart(self.space):
            self._forget_routes()
        self._begin()
        return True

    def _forget_routes(self) -> None:
        # For each waypoint, axis and sign: the speed limit, once it is known, and the room to the next wall.
        self._limits, self._rooms = filled("d", 4 * self.waypoints.count, NONE), filled("d", 4 * self.waypoints.count)

    def _begin(self) -> None:
        self._targets = IntVector()  # for each state
        self._aims = ints(3 * 256, NONE)  # position, hint and waypoint
        self._times_left: array[float] = filled("d", self.waypoints.count, NONE)  # known along the start's route
        if self.waypoints.first >= 0:
            self._time_route(self.space.start_x, self.space.start_y)

    def evaluate(self, state: int, parent: int, action: int) -> float:
        x, y = self.space.position(state, 0), self.space.position(state, 1)
        u, v = self.space.speed(state, 0), self.space.speed(state, 1)
        target = self._aim(x, y, self._targets.items[parent] if 0 <= parent < self._targets.size else NONE)
        if state >= self._targets.size:
            self._targets.resize(state + 1)
        self._targets.items[state] = target
        if u == 0 and v == 0 and self.space.is_goal(state):
            return 0.0
        if target < 0:
            return MoveCount.estimate(self, x, y, u, v) + (LOST if self.waypoints.first >= 0 else 0.0)
        return self._drive(x, y, u, v, target) + self._danger(x, y, u, v)

    def _aim(self, x: int, y: int, hint: int) -> int:
        """`Waypoints.aim` behind a small cache: the states of a beam share their positions."""
        slot = 3 * (16 * (x & 15) + (y & 15))
        if self._aims[slot] != x << 16 | y or self._aims[slot + 1] != hint:
            self._aims[slot], self._aims[slot + 1] = x << 16 | y, hint
            self._aims[slot + 2] = self.waypoints.aim(x, y, hint)
        return self._aims[slot + 2]

    def _danger(self, x: int, y: int, u: int, v: int) -> float:
        """A penalty for the walls that the route does not touch, which the imagined drive ignores."""
        if self._cautious:
            return 0.0 if self._is_safe(x, y, u, v) else UNSAFE
        if self._can_brake(x, y, u, v):
            return 0.0
        moves = (max(abs(u), abs(v)) - 1) / 2
        return RECKLESS if self.space.walls.crashes(x, y, x + int(u * moves), y + int(v * moves)) else SKIDDING

    def _is_safe(self, x: int, y: int, u: int, v: int) -> bool:
        """Whether full braking avoids the walls, move by move. A safe state has a safe successor."""
        while u or v:
            u, v = u - (u > 0) + (u < 0), v - (v > 0) + (v < 0)
            if self.space.walls.crashes(x, y, x + u, y + v):
                return False
            x, y = x + u, y + v
        return True

    def _can_brake(self, x: int, y: int, u: int, v: int) -> bool:
        """Whether full braking avoids the walls, judged by two chords of its curve."""
        moves = min(abs(u), abs(v)) * 2 // 3
        bend_x, bend_y = x + braking(u, moves), y + braking(v, moves)
        return not (
            self.space.walls.crashes(bend_x, bend_y, x + braking(u, abs(u)), y + braking(v, abs(v)))
            or (moves > 0 and self.space.walls.crashes(x, y, bend_x, bend_y))
        )

    def _drive(self, x: int, y: int, u: int, v: int, waypoint: int) -> float:
        self._start(x, y, u, v, waypoint)
        passed = 0
        while self.waypoints.next[waypoint] >= 0:
            time = self._pass(waypoint)
            passed += 1
            if passed >= LOOKAHEAD and self._times_left[waypoint] >= 0:
                return time + self._times_left[waypoint] + self._penalty
            waypoint = self.waypoints.next[waypoint]
        return self._stop() + self._penalty

    def _time_route(self, x: int, y: int) -> None:
        """Drive all the way from the start, and note how long is left at each waypoint."""
        waypoint = self.waypoints.first
        self._start(x, y, 0, 0, waypoint)
        while self.waypoints.next[waypoint] >= 0:
            self._times_left[waypoint] = self._pass(waypoint)
            waypoint = self.waypoints.next[waypoint]
        total, waypoint = self._stop(), self.waypoints.first
        while self.waypoints.next[waypoint] >= 0:
            self._times_left[waypoint] = total - self._times_left[waypoint]
            waypoint = self.waypoints.next[waypoint]

    def _start(self, x: int, y: int, u: int, v: int, waypoint: int) -> None:
        self._prepare(waypoint)
        self._across.start(x, u)
        self._up.start(y, v)
        self._dx, self._dy = self._place(waypoint, 0) - x, self._place(waypoint, 1) - y
        self._penalty = 0.0

    def _stop(self) -> float:
        across = self._across.stop_within(self.space.finish_left, self.space.finish_right)
        up = self._up.stop_within(self.space.finish_bottom, self.space.finish_top)
        return max(across, up) + SLACK * min(across, up)

    def _pass(self, waypoint: int) -> float:
        """Turn at a waypoint, through a gate for each quadrant that the heading is in. Returns the time."""
        dx, dy = self._leg(waypoint, 0), self._leg(waypoint, 1)
        turn = 1 if self._dx * dy > self._dy * dx else -1  # 1 is to the left
        self._across.set_direction(heading(self._dx, -turn * self._dy))
        self._up.set_direction(heading(self._dy, turn * self._dx))
        time = self._pass_gate(waypoint, turn)
        for _ in range(2):
            if self._across.sign * dx < 0 or self._up.sign * dy < 0:
                sign = self._across.sign
                self._across.set_direction(-turn * self._up.sign)
                self._up.set_direction(turn * sign)
                time = self._pass_gate(waypoint, turn)
        self._dx, self._dy = dx, dy
        return time

    def _pass_gate(self, waypoint: int, turn: int) -> float:
        if self._across.sign * self._up.sign == turn:
            return self._lead(waypoint, 0, self._across, self._up)
        return self._lead(waypoint, 1, self._up, self._across)

    def _lead(self, waypoint: int, axis: int, leader: Axis, follower: Axis) -> float:
        line, limit = self._place(waypoint, axis), self._limits[self._slot(waypoint, axis, leader.sign)]
        time = leader.race_to(line, limit)
        self._penalty = max(self._penalty, SPEEDING * (leader.least_speed(line) - limit))
        line, limit = self._place(waypoint, 1 - axis), self._limits[self._slot(waypoint, 1 - axis, follower.sign)]
        own_time = follower.race_to(line, limit)
        # A leader that nobody waits for is left where it was, free to take its time, unless it is about to turn back.
        if time > leader.clock and (own_time < time or leader.sign * self._leg(waypoint, axis) <= 0):
            leader.place(self._place(waypoint, axis), leader.sign * leader.arrival, time)
        if own_time >= time:
            return own_time
        follower.wait_for(line, time, limit, self._rooms[self._slot(waypoint, 1 - axis, -follower.sign)])
        self._penalty = max(self._penalty, CRASHING * follower.earliness(line, time))
        return time

    def _prepare(self, waypoint: int) -> None:
        """Set the speed limits along a route, from its far end."""
        while waypoint >= 0 and self._limits[4 * waypoint] < 0:
            self._pending.append(waypoint)
            waypoint = self.waypoints.next[waypoint]
        while self._pending.size:
            self._pending.size -= 1
            waypoint = self._pending.items[self._pending.size]
            for axis in range(2):
                for sign in range(-1, 2, 2):
                    slot = self._slot(waypoint, axis, sign)
                    self._rooms[slot] = self.waypoints.room(waypoint, sign * (1 - axis), sign * axis)
                    self._limits[slot] = self._limit(waypoint, axis, sign) if self.waypoints.next[waypoint] >= 0 else 0

    def _limit(self, waypoint: int, axis: int, sign: int) -> float:
        """The highest useful speed of one axis in one direction at a waypoint."""
        after = self.waypoints.next[waypoint]
        distance, sideways = sign * self._leg(waypoint, axis), self._leg(waypoint, 1 - axis)
        pace = self._limits[self._slot(after, 1 - axis, heading(sideways, 1))]
        duration = 2 * (math.sqrt(abs(sideways) + pace * pace) - pace) + 0.01  # of the other axis on this leg
        if distance <= 0:  # overshoot by as much as there is room for, and time to come back
            limit = math.sqrt(2 * self._rooms[self._slot(waypoint, axis, sign)])
            return max(min(limit, duration / 2 + distance / duration), 0.0)
        pace = self._limits[self._slot(after, axis, sign)]
        limit = math.sqrt(pace * pace + 2 * distance)
        if self.waypoints.next[after] >= 0 and self._follows(waypoint, axis):
            duration = min(duration, math.sqrt(2 * distance))
            return min(limit, distance / duration + duration / 2)
        return limit

    def _follows(self, waypoint: int, axis: int) -> bool:
        """Whether an axis is the follower at the end of a waypoint's leg."""
        after = self.waypoints.next[waypoint]
        along, across = self._leg(waypoint, axis), self._leg(waypoint, 1 - axis)
        return (along * self._leg(after, 1 - axis) - across * self._leg(after, axis)) * along * across < 0

    def _place(self, waypoint: int, axis: int) -> float:
        return self.waypoints.places.items[2 * waypoint + axis]

    def _leg(self, waypoint: int, axis: int) -> float:
        return self._place(self.waypoints.next[waypoint], axis) - self._place(waypoint, axis)

    def _slot(self, waypoint: int, axis: int, sign: int) -> int:
        return 4 * waypoint + 2 * axis + (sign > 0)
