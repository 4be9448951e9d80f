"""Calls. A function that is compiled is written in place; library/ has those that stand for Python's own."""

import ast
import dataclasses
import inspect
from collections.abc import Callable, Mapping, Sequence
from enum import EnumMeta
from functools import partial
from inspect import Parameter
from itertools import groupby
from math import inf
from types import BuiltinMethodType, FunctionType, MethodDescriptorType, MethodType, ModuleType
from typing import Any, NamedTuple

import attrs
from attrs import frozen

from plansearch.engine.limits import budget
from plansearch.native import library
from plansearch.native.answers import Call, Question
from plansearch.native.data import fixed_code, is_code
from plansearch.native.kinds import (
    ANY,
    INT,
    NEVER,
    Fixed,
    Kind,
    Number,
    Object,
    Seq,
    field_names,
    is_generated,
    plain,
    unchanging,
)
from plansearch.native.translation import asking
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
from plansearch.native.translation.source import Definition, definition_of, is_compiled, unwrapped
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
        self.is_order_free = definition.function in library.ORDER_FREE and isinstance(definition.node, ast.FunctionDef)
        self.exit = Label()
        self.loops: list[tuple[Label, Label]] = []  # where `break` and `continue` go

    def is_users(self) -> bool:
        """Whether it is, or is called by, a function of the user's."""
        return not self.definition.is_library or (self.caller is not None and self.caller.is_users())

    def is_within(self, definition: Definition) -> bool:
        return self.definition is definition or (self.caller is not None and self.caller.is_within(definition))


class Calls(Values):
    """The functions of `in_python` are not compiled, but asked."""

    def __init__(self, learned: Learned, constants: Constants, functions: "Functions") -> None:
        super().__init__(learned, constants)
        self.functions = functions
        self.questions: list[Question] = []

    def statements(self, body: Sequence[ast.stmt]) -> None:
        raise NotImplementedError

    def method(self, receiver: Value, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
        raise NotImplementedError

    def ask(self, function: Any, arguments: Sequence[Value], result: Kind | None = None) -> Value:
        return asking.ask(self, function, arguments, result)

    def call_function(self, function: Any, *arguments: Value, **keywords: Value) -> Value:
        return self._call(Value(fixed_code(function)), arguments, keywords)

    def call(self, callee: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
        return self.each(lambda callee: self._call(callee, arguments, keywords), callee)

    def _call(self, callee: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
        kind = callee.kind
        if "**" in keywords and not (
            isinstance(kind, Fixed) and library.evolved in (kind.value, library.FUNCTIONS.get(kind.value))
        ):
            raise Obstacle("a call with **keywords", "name each argument")
        if isinstance(kind.cls, Closure) and not kind.cls.is_called:
            return self._enter_closure(kind.cls, fields_of(callee), arguments, keywords)
        if not isinstance(kind, Fixed) or not (is_code(kind.value) or isinstance(kind.value, partial)):
            return self.method(callee, "__call__", arguments, keywords)
        function = unwrapped(kind.value)
        if isinstance(function, partial):
            given = {name: self._given(value) for name, value in function.keywords.items()}
            return self._call(
                self._given(function.func), [*map(self._given, function.args), *arguments], given | dict(keywords)
            )
        if isinstance(function, MethodType):
            return self._call(self._given(function.__func__), [self._given(function.__self__), *arguments], keywords)
        if isinstance(function, MethodDescriptorType) and arguments:  # such as str.lower
            return self.method(arguments[0], function.__name__, arguments[1:], keywords)
        if isinstance(function, BuiltinMethodType) and not isinstance(function.__self__, ModuleType | type | None):
            return self.method(self._given(function.__self__), function.__name__, arguments, keywords)
        function = library.FUNCTIONS.get(function, function)
        if isinstance(function, library.Primitive):
            return function.write(self, self._spread(arguments, function.arity), keywords)
        if function in self.functions.in_python:
            return self._ask_helper(kind.value, function, arguments, keywords)
        if is_compiled(function):
            closure = Closure(self.functions.definition(function))
            write = partial(self._enter_closure, closure, [], arguments, keywords)
            if hasattr(kind.value, "cache_info") and closure.definition.is_open_ended and self.place.frame.is_users():
                return self.ask(
                    Call(kind.value, tuple(keywords)), [*arguments, *keywords.values()], self._kind_of(write)
                )
            return write()
        if field_names(function) is not None:
            return self._construct(function, arguments, keywords)
        return self._ask_library(function, [*arguments, *keywords.values()], tuple(keywords))

    def _kind_of(self, write: Callable[[], Value]) -> Kind:
        """Of what Python would give in place of these instructions, which are written where no path leads."""
        block, variables = self.block, dict(self.variables)
        self.block = self.new_block()
        self.attempt(end := Label(), write)
        self.block, self.variables = block, variables
        return unchanging(end.paths[0][2].kind) if end.paths else NEVER

    def _given(self, value: Any) -> Value:
        return Value(self.constants.given(value))

    def _ask_helper(self, callee: Any, function: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
        given = [self.each(lambda value: value, each) for each in (*self._spread(arguments, 1), *keywords.values())]
        call = Call(callee, tuple(keywords))
        if inspect.isgeneratorfunction(function):
            return self.call_function(iter, self.ask(call, given, Seq(tuple, ANY)))
        return self.ask(call, given, ANY)

    def _ask_library(self, function: Any, values: Sequence[Value], names: tuple[str, ...]) -> Value:
        name = getattr(function, "__name__", "this")

        def ask(*values: Value) -> Value:
            if library.is_numpys(function) and not all(isinstance(plain(each.kind), Number) for each in values):
                raise Obstacle(f"NumPy's {name} of more than single numbers", "loop over the items")
            return self.ask(Call(function, names), values, Object(function) if isinstance(function, EnumMeta) else None)

        if isinstance(function, EnumMeta) or library.is_pure(function):
            return self.each(ask, *values)
        if function in (print, input, open):
            raise Obstacle(f"this call of {name}", "remove it: a domain's methods only compute", is_pure=False)
        if isinstance(function, type) and not library.is_numpys(function):
            raise Obstacle(f"a new {name}", "use a tuple, a list, a NamedTuple or a frozen dataclass")
        raise Obstacle(f"this call of {name}", "write it out with loops, or move it to __init__ or to a helper")

    def _construct(self, cls: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
        names = field_names(cls) or ()
        if not _is_plainly_made(cls):
            values = [*self._spread(arguments, len(names)), *keywords.values()]
            return self.each(lambda *values: self.ask(Call(cls, tuple(keywords)), values), *values)
        signature = inspect.signature(cls)
        given = self._bind(signature, arguments, keywords)
        factories = (
            {each.name: each.default_factory for each in dataclasses.fields(cls)}
            if dataclasses.is_dataclass(cls)
            else {}
        )
        for name in sorted(set(names) - set(given)):
            factory = factories.get(name, dataclasses.MISSING)
            is_made = factory is not dataclasses.MISSING
            given[name] = (
                self.call(self._given(factory), [], {}) if is_made else self._given(signature.parameters[name].default)
            )
        made = record(cls, [given[name] for name in names])
        if hasattr(cls, "__post_init__"):
            self.method(made, "__post_init__", [], {})
        return made

    def tuple_of(self, items: Sequence[Value]) -> Value:
        """Among them may be a `Spread`."""
        parts: list[Value] = []
        for is_spread, group in groupby(items, lambda item: item.kind.cls is Spread):
            run = list(group)
            parts += [fields_of(each)[0] for each in run] if is_spread else [record(tuple, run)]
        return (
            self.call_function(library.joined, *parts) if len(parts) > 1 else parts[0] if parts else record(tuple, [])
        )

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
        if not definition.is_library and outer.frame.is_within(definition):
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


def _is_plainly_made(cls: Any) -> bool:
    """Whether making one only sets each field to an argument or a constant."""
    if not is_generated(cls.__new__ if issubclass(cls, tuple) else cls.__init__):
        return False
    if list(inspect.signature(cls).parameters) != list(field_names(cls) or ()):
        return False
    is_extended = hasattr(cls, "__attrs_post_init__") or hasattr(cls, "__attrs_pre_init__")
    fields = attrs.fields(cls) if attrs.has(cls) else ()
    return not (
        is_extended or any(each.converter or each.validator or hasattr(each.default, "factory") for each in fields)
    )
