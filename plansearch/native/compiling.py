"""One of the user's functions with all that it calls, translated until its kinds are settled, as machine code."""

import sys
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from types import MethodType
from typing import Any

from plansearch.engine.limits import budget
from plansearch.errors import DomainError
from plansearch.native import header
from plansearch.native.answers import Answers, reach_of
from plansearch.native.faults import Site
from plansearch.native.kinds import FLOAT, NEVER
from plansearch.native.library import entries
from plansearch.native.machine import address_of
from plansearch.native.routine import Role, Routine
from plansearch.native.states import Form
from plansearch.native.translation.code import Unreachable
from plansearch.native.translation.constants import Constants
from plansearch.native.translation.flow import Learned, Place, Value
from plansearch.native.translation.inlining import Frame, Functions, Scope
from plansearch.native.translation.rows import unflatten
from plansearch.native.translation.source import is_compiled, library_definition, unwrapped
from plansearch.native.translation.statements import Statements
from plansearch.wording import brief

MAX_ROUNDS = 60
MAX_DEPTH = 6000  # of Python's stack: each call that is written in place takes dozens of frames
GROWS = "its values nest ever deeper; keep a list or a flat tuple in place of nested ones"


class Compiled:
    """`callee(state, *extras)`, with the data that it reads. `made` is the form of what it writes to rows.

    It takes states of `form`; `successors` and `predecessors` take all that they make, which may be of a wider kind.
    """

    def __init__(self, role: Role, callee: Any, extras: tuple[Any, ...], form: Form) -> None:
        self._role, self._given, self._functions = role, (callee, *extras), Functions()
        self.constants, self._state = Constants(form.objects), form.kind
        self._root = _function_in(callee)
        if not is_compiled(self._root):
            raise DomainError(f"jit cannot compile {brief(callee)}; write it as a function or a method")
        self._site = Site(self._root.__code__.co_filename, self._root.__code__.co_firstlineno, self._root.__name__)
        with _deep_stack(self._site):
            code = self._without_obstacles()
        self.made = Form(code.learned.made, form.objects)
        self._text, self._questions = code.text(), code.questions
        self._reach = reach_of(code.questions, form.objects)
        self.sites, self.unordered = list(code.sites) or [self._site], code.unordered
        self.has_open_order, self.makes_unknown = code.has_open_order, code.makes_unknown
        self.notes = [f"{each.__name__} runs as Python: {why}." for each, why in self._functions.in_python.items()]

    def is_current(self) -> bool:
        return self.constants.are_current() and self._reach.is_unchanged()

    def routine(self) -> Routine:
        block = array("q", self.constants.words_of_block)
        return Routine(self._address, block, Answers(self._questions, self._reach, self.constants.objects, block), self)

    @cached_property
    def _address(self) -> int:
        return address_of(self._text)

    def _without_obstacles(self) -> Statements:
        """Each pure helper that holds an obstacle is left to Python. Any other obstacles are raised together."""
        while obstacles := (code := self._settled()).learned.obstacles:
            errors = [obstacles[place] for place in sorted(obstacles)]
            helpers = {owner: error for error, owner in reversed(errors) if self._may_run_as_python(owner, code)}
            if not helpers or any(owner is None for _, owner in errors):
                raise DomainError.of([error for error, _ in errors])
            self._functions.in_python |= helpers
        return code

    def _may_run_as_python(self, function: Any, code: Statements) -> bool:
        """Not if the order of a set may matter to it: Python would get an equal set, and no other order is tried."""
        return function not in (None, self._root, *self._functions.in_python, *code.order_sensitive)

    def _settled(self) -> Statements:
        learned = Learned(NEVER if self._role is Role.DOMINANCE else self._state)
        for _ in range(MAX_ROUNDS):
            budget.check()
            before, code = learned.summary(), self._translated(learned)
            if learned.summary() == before:
                return code
        raise RecursionError

    def _translated(self, learned: Learned) -> Statements:
        code = Statements(learned, self.constants, self._functions)
        entry = library_definition(getattr(entries, self._role.value))
        code.place = Place(Frame(entry, Scope(0, frozenset(), None), None, None), 0, entry.node, self._site, self._root)
        code.state_kind = learned.made if self._role in (Role.SUCCESSORS, Role.PREDECESSORS) else self._state
        code.count = code.variable(0)

        def write() -> None:
            callee, *extras = (Value(self.constants.given(each)) for each in self._given)
            state = unflatten(code, code.state_kind, code.variable("%state"))
            answer = code.convert(code.call_function(entry.function, callee, state, *extras), FLOAT)
            code.store("%block", [code.get(code.count)], header.COUNT)
            code.block.append(f"ret double {code.double(answer.word)}")

        with suppress(Unreachable):
            code.guarded(write)
        return code


def _function_in(callee: Any) -> Any:
    if isinstance(callee := unwrapped(callee), MethodType | partial):
        return _function_in(callee.func if isinstance(callee, partial) else callee.__func__)
    return callee


@contextmanager
def _deep_stack(site: Site) -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, MAX_DEPTH))
    try:
        yield
    except RecursionError:
        raise DomainError(f"jit cannot compile {site.function}: {GROWS}", site.file, site.line) from None
    finally:
        sys.setrecursionlimit(limit)
