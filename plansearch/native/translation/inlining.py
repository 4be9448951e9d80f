"""Functions that are compiled. Each is written in place at each call, and a generator where it is looped over."""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter
from itertools import groupby
from math import inf
from types import FunctionType
from typing import Any, NamedTuple

from attrs import frozen

from plansearch.engine.limits import budget
from plansearch.native.answers import Question
from plansearch.native.kinds import INT, parts_of
from plansearch.native.library import memory, registry
from plansearch.native.translation.code import Unreachable
from plansearch.native.translation.constants import Constants
from plansearch.native.translation.flow import (
    NOTHING,
    UNBOUND,
    Label,
    Learned,
    Obstacle,
    Place,
    Value,
    fields_of,
    record,
)
from plansearch.native.translation.source import Definition, definition_of
from plansearch.native.translation.values import Values

Keywords = Mapping[str, Value]
Consumer = Callable[[Value], object]
MAX_INSTRUCTIONS = 100_000


class Scope(NamedTuple):
    """The variables of one call, and those around its definition."""

    path: int
    names: frozenset[str]
    outer: "Scope | None"


@frozen(cache_hash=True)
class Closure:
    """The class of a record that is a function, with the values of `names`: its defaults, and what it took along.

    A generator `is_called`. Its names include its parameters, and a last field is the address of whether it has run.
    """

    definition: Definition
    outer: Scope | None = None
    names: tuple[str, ...] = ()
    is_called: bool = False


class Spread:
    """The class of `*items` in a call, where their number is not known."""


class Frame:
    """A call that is being written."""

    def __init__(self, definition: Definition, scope: Scope, caller: "Frame | None", consumer: Consumer | None) -> None:
        self.definition, self.scope, self.caller, self.consumer = definition, scope, caller, consumer
        self.is_order_free = definition.function in registry.ORDER_FREE and isinstance(definition.node, ast.FunctionDef)
        self.exit = Label()
        self.loops: list[tuple[Label, Label]] = []  # where `break` and `continue` go

    def is_users(self) -> bool:
        """Whether it is, or is called by, a function of the user's."""
        return not all(each.is_library for each in self.definitions())

    def definitions(self) -> list[Definition]:
        """Its own, and those of the calls that it is within."""
        return [self.definition, *(self.caller.definitions() if self.caller else ())]


class Inlining(Values):
    def __init__(self, learned: Learned, constants: Constants, functions: "Functions") -> None:
        super().__init__(learned, constants)
        self.functions = functions
        self.questions: list[Question] = []

    def statements(self, body: Sequence[ast.stmt]) -> None:
        raise NotImplementedError

    def call_function(self, function: Any, *arguments: Value, **keywords: Value) -> Value:
        raise NotImplementedError

    def _given(self, value: Any) -> Value:
        return Value(self.constants.given(value))

    def tuple_of(self, items: Sequence[Value]) -> Value:
        """Among them may be a `Spread`."""
        parts: list[Value] = []
        for is_spread, group in groupby(items, lambda item: item.kind.cls is Spread):
            run = list(group)
            parts += [fields_of(each)[0] for each in run] if is_spread else [record(tuple, run)]
        return self.call_function(memory.joined, *parts) if len(parts) > 1 else parts[0] if parts else record(tuple, [])

    def _spread(self, arguments: Sequence[Value], wanted: int) -> list[Value]:
        """With the items of a `Spread` in its place: as many as make `wanted` arguments."""
        spread = [each for each in arguments if each.kind.cls is Spread]
        if len(spread) > 1:
            raise Obstacle("a call with several * of unknown length", "name each argument")
        count = max(wanted - len(arguments) + 1, 0)
        return [
            item
            for each in arguments
            for item in (self.unpack(fields_of(each)[0], count) if each in spread else [each])
        ]

    def _bind(self, signature: inspect.Signature, arguments: Sequence[Value], keywords: Keywords) -> dict[str, Value]:
        """Without the defaults."""
        parameters = signature.parameters.values()
        rest = next((each.name for each in parameters if each.kind is Parameter.VAR_POSITIONAL), None)
        wanted = sum(each.kind <= each.POSITIONAL_OR_KEYWORD and each.name not in keywords for each in parameters)
        is_passed_on = rest and all(each.kind.cls is not Spread for each in arguments[:wanted])
        try:
            given = signature.bind(
                *(arguments if is_passed_on else self._spread(arguments, wanted)), **keywords
            ).arguments
        except TypeError as error:
            raise Obstacle("this call", str(error)) from None
        if rest:
            given[rest] = self.tuple_of(given.get(rest, ()))
        if any(each.kind is Parameter.VAR_KEYWORD for each in parameters):
            raise Obstacle("a function that takes **keywords", "name each parameter")
        return given

    def _enter_closure(
        self, closure: Closure, fields: list[Value], arguments: Sequence[Value], keywords: Keywords
    ) -> Value:
        definition = closure.definition
        given = dict(zip(closure.names, fields, strict=True)) | self._bind(definition.signature, arguments, keywords)
        for name in definition.signature.parameters.keys() - given.keys():
            given[name] = self._default(definition.function, name)
        given = dict(sorted(given.items()))
        if not definition.is_generator:
            return self._run(closure, given, None)
        self.store(has_run := self.allocate(1), [0])
        return record(Closure(definition, closure.outer, tuple(given), True), [*given.values(), Value(INT, (has_run,))])

    def _default(self, function: FunctionType, name: str) -> Value:
        value = inspect.signature(function, follow_wrapped=False).parameters[name].default
        return self.literal(value) if type(value) in (bool, int, float, str) else self._given(value)

    def run_generator(self, generator: Value, consumer: Consumer) -> None:
        """It runs once, to its end or to a jump. Python takes over if it is used again."""
        *fields, has_run = fields_of(generator)
        self.fail_if(self.load(has_run.word))
        self.store(has_run.word, [1])
        place = self.place

        def consume(item: Value) -> None:
            inner, self.place = (
                self.place,
                place if not place.frame.definition.is_library else place._replace(site=self.place.site),
            )
            consumer(item)
            self.place = inner

        self._run(generator.kind.cls, dict(zip(generator.kind.cls.names, fields, strict=True)), consume)

    def _run(self, closure: Closure, given: Mapping[str, Value], consumer: Consumer | None) -> Value:
        definition, outer = closure.definition, self.place
        budget.tick()
        if self._count > MAX_INSTRUCTIONS:
            raise Obstacle("so many calls, each of which is written in place", "loop over them")
        if not definition.is_library and definition in outer.frame.definitions():
            raise Obstacle("a recursion", "write a loop, with a list as the stack")
        scope = Scope(self.path_to(definition), definition.names | set(given), closure.outer)
        frame = Frame(definition, scope, outer.frame, consumer)
        owner = outer.owner if definition.is_library else definition.function
        self.place = Place(frame, scope.path, definition.node, outer.site, owner)
        self.births[scope.path] = frame.exit.born = self.now()
        self._drop(scope)
        self.variables |= {name: UNBOUND for name in sorted(self.learned.unbound) if name[0] == scope.path}
        self.variables |= {(scope.path, name): value for name, value in given.items()}

        def write() -> None:
            self.statements(definition.body)
            self.leave(NOTHING, inf)

        try:
            self.attempt(Label(), write)
        finally:
            self.place = outer
            self.read_early.pop(scope.path, None)
        return self.meet(frame.exit)

    def leave(self, value: Value, born: float) -> None:
        """Return. `born` is for `effects`."""
        frame = self.place.frame
        value = self._detached(value, frame.scope, ())
        closures = [part.cls for part in parts_of(value.kind) if isinstance(part.cls, Closure)]
        if not frame.definition.is_library and any(each.outer == frame.scope for each in closures):
            self.fail()  # it would see the variables of the next call
        self._drop(frame.scope)
        self.effects.append(born)
        self.arrive(frame.exit, value)
        raise Unreachable

    def _drop(self, scope: Scope) -> None:
        for name in scope.names:
            self.variables.pop((scope.path, name), None)

    def _detached(self, value: Value, scope: Scope, seen: tuple[Closure, ...]) -> Value:
        """A function or a generator that outlives `scope` takes along the variables that it uses."""
        closure = value.kind.cls
        if not isinstance(closure, Closure) or closure in seen:
            return value
        names, fields, outer = closure.names, fields_of(value), closure.outer
        if outer == scope and not closure.definition.outer_names:
            used = sorted(closure.definition.used_names & scope.names - closure.definition.names - set(names))
            names, outer = (*used, *names), scope.outer
            fields = [*(self.variables.get((scope.path, name), UNBOUND) for name in used), *fields]
        fields = [self._detached(each, scope, (*seen, closure)) for each in fields]
        return record(Closure(closure.definition, outer, names, closure.is_called), fields)


class Functions:
    """The source of each function that a program calls, and why some of them run as Python."""

    def __init__(self) -> None:
        self.in_python: dict[Any, Exception] = {}
        self._definitions: dict[FunctionType, Definition] = {}

    def definition(self, function: FunctionType) -> Definition:
        if function not in self._definitions:
            self._definitions[function] = definition_of(function)
        return self._definitions[function]
