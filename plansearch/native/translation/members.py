"""Attributes and methods: the user's, the library's, or those that Python is asked for."""

import inspect
import operator
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from attrs import frozen

from plansearch.native.answers import Attribute, Call
from plansearch.native.data import fixed_code, other_attributes
from plansearch.native.kinds import (
    ANY,
    NONE,
    SYMBOL,
    TEXT,
    Box,
    Deferred,
    Fixed,
    Object,
    Record,
    field_names,
    is_tuple,
    may_change,
    options_of,
    plain,
)
from plansearch.native.library import functions, primitives, registry
from plansearch.native.objects import is_by_value
from plansearch.native.purity import CHANGING
from plansearch.native.translation.calls import Calls
from plansearch.native.translation.flow import Obstacle, Value, fields_of, record
from plansearch.native.translation.inlining import Keywords
from plansearch.native.translation.source import is_compiled, is_users, library_definition, unwrapped

NOT_IMPLEMENTED = Value(fixed_code(NotImplemented))


@frozen
class Method:
    """The class of a record that is a method, with its receiver."""

    name: str


@frozen
class Super:
    """The class of a record that is `super()` in the class `below`, with the receiver."""

    below: type


class Members(Calls):
    def users(self, value: Value, name: str) -> Any:
        """The user's function that is the method or the property `name` of `value`; or None."""
        kind = value.kind
        if not isinstance(kind.cls, type):
            return None
        if isinstance(kind, Fixed) and hasattr(kind.value, "__dict__"):
            is_overridden = partial(operator.contains, vars(kind.value), name)
            if self.constants.assumed((kind, name), is_overridden):
                return None
        found = self._member(kind.cls.__mro__, name)
        function = found.fget if isinstance(found, property) else found
        if isinstance(kind, Record) and isinstance(found, cached_property):
            return property(found.func)
        return found if is_compiled(unwrapped(function)) and not isinstance(found, staticmethod | classmethod) else None

    def _member(self, classes: Sequence[type], name: str) -> Any:
        fetch = partial(_defined, classes, name)
        return self.constants.assumed((classes, name), fetch) if classes and is_users(classes[0]) else fetch()

    def special(self, name: str, receiver: Value, *arguments: Value) -> Value | None:
        """Call the user's or the library's method for an operator, if there is one."""
        if function := self.users(receiver, name):
            return self.each(
                lambda result: self.fail() if result == NOT_IMPLEMENTED else result,
                self.call_function(function, receiver, *arguments),
            )
        function = registry.member(plain(receiver.kind).cls, name)
        result = function and self.call_function(function, receiver, *arguments)
        return None if result == NOT_IMPLEMENTED else result

    def attribute(self, value: Value, name: str, shown: str) -> Value:
        return self.each(lambda value: self._attribute(value, name, shown), value)

    def _attribute(self, value: Value, name: str, shown: str) -> Value:
        kind, cls = value.kind, plain(value.kind).cls
        if isinstance(cls, Super):
            [receiver] = fields_of(value)
            order = receiver.kind.cls.__mro__
            found = self._member(order[order.index(cls.below) + 1 :], name)
            if isinstance(found, property):
                return self.call_function(found.fget, receiver)
            if not inspect.isfunction(unwrapped(found)):
                raise Obstacle(shown, "use self", name not in CHANGING)
            return self.call_function(functions.bound, Value(fixed_code(found)), receiver)
        found = self.users(value, name) or registry.member(cls, name)
        if isinstance(found, property):
            return self.call_function(found.fget, value)
        names = registry.FIELDS.get(cls) or (isinstance(kind, Record) and field_names(cls)) or ()
        if name in names and not (isinstance(kind, Fixed) and other_attributes(kind.value)):
            return fields_of(self.loaded(value))[names.index(name)]
        if found or (self._is_builtin(value) and callable(getattr(cls, name, None))):
            return record(Method(name), [value])
        if isinstance(kind, Fixed) and not self._is_builtin(value):
            return self._fetched(kind.value, name, shown)
        if isinstance(kind, Record) and field_names(cls) is not None and hasattr(cls, name):
            return self._fetched(cls, name, shown)
        return self.ask(Attribute(name), [value])

    def _fetched(self, owner: Any, name: str, shown: str) -> Value:
        if not hasattr(owner, name):
            raise Obstacle(shown, "there is no such attribute yet: set it in __init__", is_pure=False)
        is_of_module = inspect.ismodule(owner)
        return Value(self.constants.fetched(owner, name, lambda: getattr(owner, name), shown, is_of_module))

    def _is_builtin(self, value: Value) -> bool:
        """Whether it is data whose attributes are those of its class."""
        kind = plain(value.kind)
        return kind in (SYMBOL, NONE) or not (isinstance(kind, Object | Fixed) or field_names(kind.cls) is not None)

    def method(self, receiver: Value, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
        return self.each(lambda receiver: self._method(receiver, name, arguments, keywords), receiver)

    def _method(self, receiver: Value, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
        kind = plain(receiver.kind)
        if isinstance(kind.cls, Method):
            return self.method(fields_of(receiver)[0], kind.cls.name, arguments, keywords)
        if inspect.isfunction(unwrapped(function := self.users(receiver, name))):
            return self.call_function(function, receiver, *arguments, **keywords)
        if name == "_replace" and is_tuple(kind):
            return self.call_function(primitives.evolved, receiver, **keywords)

        def otherwise() -> Value:
            return self._foreign_method(receiver, name, arguments, keywords)

        if not (
            inspect.isfunction(function := registry.member(kind.cls, name)) and _takes(function, arguments, keywords)
        ):
            return otherwise()
        result = self.call_function(function, receiver, *arguments, **keywords)
        if NOT_IMPLEMENTED.kind not in options_of(result.kind):
            return result
        return self.each(lambda result: otherwise() if result == NOT_IMPLEMENTED else result, result)

    def _foreign_method(self, receiver: Value, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
        """One that is neither the user's nor in the library."""
        kind = plain(receiver.kind)
        found = _defined(getattr(kind.cls, "__mro__", ()), name)
        is_method = inspect.isroutine(found) and not isinstance(found, staticmethod | classmethod | cached_property)
        if isinstance(kind, Fixed) or name in getattr(getattr(receiver.kind, "value", None), "__dict__", ()):
            is_method = False
        if name != "__call__" and not (is_method or kind == ANY):
            return self.call(self._attribute(receiver, name, "." + name), arguments, keywords)
        is_value = kind == ANY or self._is_builtin(receiver) or is_by_value(kind.cls)
        changes = name in CHANGING and not is_by_value(kind.cls) if isinstance(kind.cls, type) else False
        if name == "__call__" or changes or not is_value or kind.cls.__name__ == "ndarray":
            is_pure = isinstance(kind, Box) or not changes
            raise Obstacle(f"this call of .{name}", "write it out with loops, or move it to __init__", is_pure)
        call, values = Call(name, tuple(keywords)), [receiver, *arguments, *keywords.values()]
        if name == "format" and kind.cls is str:
            return self.deferred(call, values)
        return self.each(self._own_copy, self.each(lambda *values: self.ask(call, values), *values))

    def _own_copy(self, answer: Value) -> Value:
        """A list that a method made is the caller's to change."""
        return self.call_function(list, answer) if answer.kind.cls is list else answer

    def deferred(self, function: Any, parts: Sequence[Value]) -> Value:
        """The string `function(*parts)`, which is made only if it is read."""
        result = TEXT if any(each.kind == TEXT for each in parts) else SYMBOL
        if any(may_change(each.kind) for each in parts):
            return self.ask(function, parts, result)
        return record(Deferred(function, result), parts)


def _defined(classes: Sequence[type], name: str) -> Any:
    return next((vars(cls)[name] for cls in classes if name in vars(cls)), None)


def _takes(method: Any, arguments: Sequence[Value], keywords: Keywords) -> bool:
    try:
        library_definition(method).signature.bind(None, *arguments, **keywords)
    except TypeError:
        return False
    return True
