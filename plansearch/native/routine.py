"""One of the user's functions as machine code, ready to be called."""

from array import array
from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any, NoReturn

from plansearch.native import foreign, header
from plansearch.native.faults import Fault, Site, raise_fault

ROWS, COSTS, ROOM, COUNT = header.ROWS, header.COSTS, header.ROOM, header.COUNT


class Role(Enum):
    SUCCESSORS = "successors"  # or predecessors
    IS_GOAL = "is_goal"
    HEURISTIC = "heuristic"


class Routine:
    """`code` is an address. `referents` are kept alive for the sake of the addresses in `block`."""

    def __init__(self, code: int, block: "array[int]", sites: Sequence[Site], referents: object) -> None:
        self._code = code
        self._block = block
        self._block_address = block.buffer_info()[0]
        self._sites = sites
        self._referents = referents

    def call(self, state: int) -> float:
        """The answer for the ints at the address `state`; NaN after a fault."""
        return foreign.call(self._code, self._block_address, state)

    def aim(self, rows: int, costs: int, room: int) -> None:
        """Say at which addresses the next call is to put its successors, and how many fit."""
        self._block[ROWS], self._block[COSTS], self._block[ROOM], self._block[COUNT] = rows, costs, room, 0

    def count(self) -> int:
        """How many successors the last call had."""
        return self._block[COUNT]

    def fail(self, culprit: str, in_python: Callable[[Any], object], state: Any) -> NoReturn:
        """Raise the error of the last call, which was for `state`."""
        fault, site = Fault(self._block[header.FAULT]), self._sites[self._block[header.SITE]]
        self._block[header.FAULT] = self._block[header.SITE] = 0
        raise_fault(fault, site, culprit, in_python, state)
