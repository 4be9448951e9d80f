"""One of the user's functions as machine code, with the data that it reads."""

from array import array
from functools import cached_property
from typing import Any

from plansearch.native.machine import address_of
from plansearch.native.routine import Role, Routine
from plansearch.native.states import Form
from plansearch.native.translation.program import Program


class Compiled:
    """`function(state, *extras)`. `made` is the form of what it writes to rows."""

    def __init__(self, role: Role, function: Any, extras: tuple[Any, ...], form: Form) -> None:
        self._program = program = Program(role, function, extras, form)
        self.made = program.made
        self.makes_unknown = program.makes_unknown
        self.has_open_order = program.has_open_order

    @cached_property
    def _address(self) -> int:
        return address_of(self._program.text)

    def is_current(self) -> bool:
        return self._program.is_current()

    def routine(self) -> Routine:
        return Routine(self._address, array("q", self._program.constants.words_of_block), self._program)
