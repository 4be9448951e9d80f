"""What a call comes to: the user's function, one of library/ that stands for Python's own, or a question."""

import copy
import dataclasses
import inspect
from collections.abc import Callable, Sequence
from enum import EnumMeta
from functools import partial
from types import BuiltinMethodType, MethodDescriptorType, MethodType, ModuleType
from typing import Any

import attrs

from plansearch.native.answers import Call
from plansearch.native.data import fixed_code, is_code
from plansearch.native.kinds import (
    ANY,
    NEVER,
    Fixed,
    Kind,
    Number,
    Object,
    Seq,
    field_names,
    is_generated,
    may_change,
    plain,
    unchanging,
)
from plansearch.native.library import primitives, registry
from plansearch.native.translation import asking
from plansearch.native.translation.flow import BEING_MADE, Label, Obstacle, Value, fields_of, record
from plansearch.native.translation.inlining import Closure, Inlining, Keywords
from plansearch.native.translation.source import is_compiled, unwrapped


class Calls(Inlining):
    """The functions of `in_python` are not compiled, but asked."""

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
            isinstance(kind, Fixed) and primitives.evolved in (kind.value, registry.FUNCTIONS.get(kind.value))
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
        function = registry.FUNCTIONS.get(function, function)
        if isinstance(function, registry.Primitive):
            return function.write(self, self._spread(arguments, function.arity), keywords)
        if function in self.functions.in_python:
            return self._ask_helper(kind.value, function, arguments, keywords)
        if is_compiled(function):
            closure = Closure(self.functions.definition(function))
            write = partial(self._enter_closure, closure, [], arguments, keywords)
            for name in () if closure.definition.is_library else ("__code__", "__defaults__", "__kwdefaults__"):
                self.constants.assumed((function, name), partial(getattr, function, name))
            if not hasattr(kind.value, "cache_info"):
                return write()
            if closure.definition.is_open_ended and self.place.frame.is_users():
                return self.ask(
                    Call(kind.value, tuple(keywords)), [*arguments, *keywords.values()], self._kind_of(write)
                )
            return self.each(self._as_cached, write())
        if field_names(function) is not None:
            return self._construct(function, arguments, keywords)
        return self._ask_library(function, [*arguments, *keywords.values()], tuple(keywords))

    def _as_cached(self, result: Value) -> Value:
        """A cache hands the same object to each caller, so none may change it or use it up."""
        if getattr(result.kind.cls, "is_called", False):
            raise Obstacle("a cached iterator, which gives its items only once", "return a tuple", is_pure=False)
        return self.convert(result, unchanging(result.kind)) if may_change(result.kind) else result

    def _kind_of(self, write: Callable[[], Value]) -> Kind:
        """Of what Python would give in place of these instructions, which are written where no path leads."""
        block, variables = self.block, dict(self.variables)
        self.block = self.new_block()
        self.attempt(end := Label(), write)
        self.block, self.variables = block, variables
        return unchanging(end.paths[0][2].kind) if end.paths else NEVER

    def _ask_helper(self, callee: Any, function: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
        given = [self.each(lambda value: value, each) for each in (*self._spread(arguments, 1), *keywords.values())]
        call = Call(callee, tuple(keywords), self.functions.definition(function).gives_iterator)
        if call.is_listed:
            return self.call_function(iter, self.ask(call, given, Seq(tuple, ANY)))
        return self.ask(call, given, ANY)

    def _ask_library(self, function: Any, values: Sequence[Value], names: tuple[str, ...]) -> Value:
        name = getattr(function, "__name__", "this")

        def ask(*values: Value) -> Value:
            if registry.is_numpys(function) and not all(isinstance(plain(each.kind), Number) for each in values):
                raise Obstacle(f"NumPy's {name} of more than single numbers", "loop over the items")
            return self.ask(Call(function, names), values, Object(function) if isinstance(function, EnumMeta) else None)

        if isinstance(function, EnumMeta) or registry.is_pure(function):
            return self.each(ask, *values)
        if function in (print, input, open):
            raise Obstacle(f"this call of {name}", "remove it: a domain's methods only compute", is_pure=False)
        if function is copy.deepcopy:
            raise Obstacle("deepcopy", "copy each level, as in [row[:] for row in board]")
        if isinstance(function, type) and not registry.is_numpys(function):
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
        made = self.place.frame.scope.path, BEING_MADE
        self.variables[made] = record(cls, [given[name] for name in names])
        if hasattr(cls, "__post_init__"):
            self.method(self.variables[made], "__post_init__", [], {})
        return self.variables.pop(made)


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
