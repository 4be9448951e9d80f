"""Reading what introduces names: types, objects, parameters, predicates and functions."""

import re
from collections.abc import Iterable, Iterator, Mapping

from plansearch.engine.limits import budget
from plansearch.wording import did_you_mean

from .lifted import ROOT_TYPE, Parameter
from .syntax import CONNECTIVES, Fault, Form, sketch

MAX_VARIABLES = 60
MAX_SUGGESTIONS = 5000
NAME = re.compile(r"\w[\w.+*/@!'-]*")
UNTYPED = (ROOT_TYPE,)

Types = Mapping[str, frozenset[str]]
Signatures = dict[str, tuple[Parameter, ...]]


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """The message for a name that was never declared."""
    alike = sorted(known, key=lambda other: (other[:3] != name[:3], abs(len(other) - len(name))))
    return f"unknown {kind} {sketch(name)}{did_you_mean(name[:200], alike[:MAX_SUGGESTIONS])}"


def read_name(form: Form, index: int, kind: str) -> str:
    """The name that the item at `index` gives to something new."""
    name = form.word(index, f"the name of {kind}")
    if not NAME.fullmatch(name):
        raise form.unexpected(index, f"the name of {kind}")
    return name


def read_types(form: Form) -> Types:
    """Each type with all that lie above it. A type may have several parents, or be named only as one."""
    parents: dict[str, list[str]] = {ROOT_TYPE: []}
    for index, above in _typed_list(form, 1, None):
        parents.setdefault(read_name(form, index, "a type"), []).extend(above)
        for parent in above:
            parents.setdefault(parent, [])
    types = {name: _ancestors(name, parents) for name in parents}
    for name, direct in parents.items():
        for parent in direct:
            if parent != name and name in types[parent] and name not in types[ROOT_TYPE]:
                raise Fault(f"the types {name} and {parent} are each declared a kind of the other", form)
    return types


def read_objects(form: Form, types: Types, constants: Types) -> Types:
    """The constants and the objects of `form`. One that is declared twice has the types of both."""
    objects = dict(constants)
    for index, own in _typed_list(form, 1, types):
        name = read_name(form, index, "an object")
        objects[name] = types[own[0]].union(objects.get(name, ()), *(types[other] for other in own[1:]))
    return objects


def read_parameters(form: Form, start: int, types: Types, *, distinct: bool = True) -> tuple[Parameter, ...]:
    """The typed variables from `start` on."""
    parameters: list[Parameter] = []
    for index, own in _typed_list(form, start, types):
        name = form.word(index, "a variable such as ?x")
        if name[0] != "?" and parameters and parameters[-1].name[-1] == "-":
            raise Fault(f"put a space before the dash in {sketch(parameters[-1].name)}", form, index - 1)
        if name[0] != "?" or not NAME.fullmatch(name, 1):
            raise form.unexpected(index, "a variable such as ?x")
        if distinct and any(name == other.name for other in parameters):
            raise Fault(f"the variable {name} is declared twice", form, index)
        if len(parameters) == MAX_VARIABLES:
            raise Fault(f"there are more variables than the limit of {MAX_VARIABLES}", form, index)
        parameters.append(Parameter(name, own))
    return tuple(parameters)


def read_predicates(form: Form, types: Types) -> Signatures:
    predicates: Signatures = {}
    for index in range(1, len(form)):
        _declare(form.form(index, "a predicate such as (on ?x ?y)"), "predicate", types, predicates)
    return predicates


def read_functions(form: Form, types: Types) -> Signatures:
    functions: Signatures = {}
    for index, result in _typed_list(form, 1, None):
        declaration = form.form(index, "a function such as (total-cost)")
        if result is not UNTYPED and result != ("number",):
            raise Fault("object fluents are not supported: a function's type must be number", declaration)
        _declare(declaration, "function", types, functions)
    return functions


def _declare(form: Form, kind: str, types: Types, signatures: Signatures) -> None:
    name = read_name(form, 0, f"a {kind}")
    if name in CONNECTIVES:
        raise Fault(f"{name} is a word of PDDL and cannot name a {kind}", form, 0)
    parameters = read_parameters(form, 1, types, distinct=False)
    earlier = signatures.setdefault(name, parameters)
    if [one.types for one in earlier] != [one.types for one in parameters]:
        raise Fault(f"the {kind} {name} is declared twice, with different parameters", form, 0)


def _typed_list(form: Form, start: int, types: Types | None) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The index and the types of each item in `a b - t c`. With `types`, the types must be among them."""
    first = index = start
    while index < len(form):
        item = form[index]
        if isinstance(item, str) and item[0] == "-":
            at = index + 1 if item == "-" else index  # People also write `?x -block`.
            own = _read_type(form, at, types)
            for member in range(first, index):
                budget.tick()
                yield member, own
            first, index = at + 1, at
        index += 1
    for member in range(first, len(form)):
        budget.tick()
        yield member, UNTYPED


def _read_type(form: Form, index: int, types: Types | None) -> tuple[str, ...]:
    if index < len(form) and isinstance(union := form[index], Form):
        if union.head != "either" or len(union) < 2:
            raise form.unexpected(index, "a type, or (either TYPE...)")
        return tuple(name for member in range(1, len(union)) for name in _read_type(union, member, types))
    name = form.word(index, "a type after the dash").removeprefix("-")
    if not NAME.fullmatch(name):
        raise form.unexpected(index, "a type after the dash")
    if types is not None and name not in types:
        raise Fault(unknown("type", name, types), form, index)
    return (name,)


def _ancestors(name: str, parents: Mapping[str, list[str]]) -> frozenset[str]:
    budget.check()
    found, waiting = {name, ROOT_TYPE}, [name, ROOT_TYPE]
    while waiting:
        fresh = set(parents[waiting.pop()]) - found
        found |= fresh
        waiting += fresh
    return frozenset(found)
