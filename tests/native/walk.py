"""The least domain on which to try a piece of code, and a helper that cannot be compiled."""

import zlib

from plansearch import distances, jit


class Walk:
    """From `start`, `step` gives the next states."""

    def __init__(self, start, step):
        self.start, self.step = start, step

    def initial_state(self):
        return self.start

    def successors(self, state):
        return [(0, child, 1) for child in self.step(state)]

    def is_goal(self, state):
        return False


def same_tables(start, step, depth=4):
    domain = Walk(start, step)
    return list(distances(jit(domain), max_cost=depth).values()) == list(distances(domain, max_cost=depth).values())


def checksum(state):
    return zlib.crc32(repr(state).encode()) % 7
