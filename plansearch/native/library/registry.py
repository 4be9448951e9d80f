"""What stands for Python's own functions and classes."""

import inspect
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import update_wrapper
from typing import Any, TypeVar

import numpy as np

from plansearch.native.data import Growing, Table, is_number_class
from plansearch.native.translation.flow import NOTHING, Obstacle, Value

Item = TypeVar("Item")
FUNCTIONS: dict[Any, Any] = {}
CLASSES: dict[Any, type] = {}
ORDER_FREE: set[Any] = set()
FIELDS: dict[Any, tuple[str, ...]] = {  # of the records for Python's own classes
    complex: ("real", "imag"),
    range: ("start", "stop", "step"),
    slice: ("start", "stop", "step"),
    **dict.fromkeys([dict, Counter, defaultdict], ("_keys", "_values", "_slots", "default_factory")),
    Growing: ("_keys", "_values", "_slots", "_original", "_address"),
    np.ndarray: ("_sample", "_address", "shape", "strides"),
    Table: ("_sample", "_address"),
}
# Python is asked for these. They are pure, and give what does not change.
ASKED = {bin, hex, oct, repr, ascii, format, pow, Fraction, Decimal, bytes}
ASKED |= {each for each in vars(math).values() if callable(each)}


class Primitive:
    """A function that writes instructions itself. It gets the translator, and values whose kinds are told apart."""

    def __init__(self, write: Callable[..., Value | None], kept: int) -> None:
        update_wrapper(self, write)
        self._write, self._kept = write, kept
        self._signature = inspect.signature(write)
        self.arity = sum(each.default is each.empty for each in self._signature.parameters.values()) - 1

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        raise NotImplementedError("only compiled code can call this")

    def write(self, code: Any, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        try:
            self._signature.bind(code, *arguments, **keywords)
        except TypeError as error:
            raise Obstacle("this call", str(error)) from None
        count = len(arguments) - self._kept
        result: Value = code.each(
            lambda *first: self._write(code, *first, *arguments[count:], **keywords) or NOTHING, *arguments[:count]
        )
        return result


def primitive(*, kept: int = 0) -> Callable[[Callable[..., Value | None]], Primitive]:
    """The last `kept` arguments are passed as they are."""
    return lambda write: Primitive(write, kept)


def stands_for(*originals: Any) -> Callable[[Item], Item]:
    """A function stands for functions; a class's members are those of the classes."""

    def register(ours: Item) -> Item:
        (CLASSES if isinstance(ours, type) else FUNCTIONS).update(dict.fromkeys(originals, ours))
        return ours

    return register


def itself(cls: type) -> type:
    """A class of records that only the library makes."""
    return stands_for(cls)(cls)


def order_free(function: Item) -> Item:
    """Its result is the same in whatever order it gets its items."""
    ORDER_FREE.add(function)
    return function


def member(cls: Any, name: str) -> Any:
    """Our method or property for a class of Python's; or None."""
    ours = CLASSES.get(tuple if isinstance(cls, type) and issubclass(cls, tuple) else cls)
    found = getattr(ours, name, None) if ours else None
    return found if inspect.isfunction(found) or isinstance(found, property) else None


def is_numpys(function: Any) -> bool:
    return isinstance(function, np.ufunc) or str(getattr(function, "__module__", "")).startswith("numpy")


def is_pure(function: Any) -> bool:
    """NumPy's functions are, of single numbers."""
    return (
        function in ASKED
        or isinstance(function, np.ufunc)
        or (isinstance(function, type) and is_number_class(function))
    )
