"""Reading what introduces names: types, objects, parameters, predicates and functions."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from plansearch.engine.limits import budget
from plansearch.wording import did_you_mean

from .lifted import ROOT_TYPE, Lines, Parameter
from .strata import closure
from .syntax import CONNECTIVES, Fault, Form, sketch

MAX_VARIABLES = 60
MAX_SUGGESTIONS = 5000
NAME = re.compile(r"\w[\w.+*/@!'-]*")
UNTYPED = (ROOT_TYPE,)

Types = Mapping[str, frozenset[str]]
Signatures = dict[str, tuple[Parameter, ...]]


class Unknown(Fault):
    """The word at `index` was never declared."""

    def __init__(self, kind: str, known: Iterable[str], form: Form, index: int) -> None:
        super().__init__(f"unknown {kind} {sketch(form[index])}", form, index)
        self._name, self._known = str(form[index]), known

    def advice(self) -> str:
        name = self._name
        alike = sorted(self._known, key=lambda other: (other[:3] != name[:3], abs(len(other) - len(name))))
        return did_you_mean(name[:200], alike[:MAX_SUGGESTIONS])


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
    types = {name: frozenset(closure([name, ROOT_TYPE], parents.__getitem__)) for name in parents}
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
    lines = form.item_lines()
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
        parameters.append(Parameter(name, own, line=lines[index]))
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


def declaration_lines(kind: str, form: Form) -> Lines:
    """The line on which a section first has each name."""
    if not form:
        return {}
    names = [item if isinstance(item, str) else item.head for item in form]
    declared = [(kind, name) if before != "-" else ("", "") for before, name in pairwise(names)]
    lines = dict(reversed(list(zip(declared, form.item_lines()[1:], strict=True))))
    return {key: line for key, line in lines.items() if NAME.fullmatch(key[1])}


def check_parents(section: Form, types: Types, others: Iterable[Form]) -> None:
    """Refuse a parent that `others` never use and that is nearly another type's name: its children would be lost."""
    listed = {section[index] for index, _ in _typed_list(section, 1, None)}
    unused = set(types) - listed - {ROOT_TYPE}
    if unused:
        unused.difference_update(word.removeprefix("-") for form in others for word in form.words())
    for index, word in enumerate(section):
        if isinstance(word, str) and (parent := word.removeprefix("-")) in unused:
            # A misspelt `object` loses nothing, and the competitions' crew-planning has one.
            meant = [name for name, above in types.items() if parent not in above and name not in (*unused, ROOT_TYPE)]
            if near := next((name for name in meant if is_near(parent, name)), None):
                cause = f"the type {parent} is only named as a parent, and never used; did you mean {near}?"
                section.source.report(Fault(cause, section, index))


def is_near(name: str, other: str) -> bool:
    """Whether one letter too many, too few, wrong or out of place would explain the difference."""
    same = next(
        (place for place, pair in enumerate(zip(name + " ", other, strict=False)) if pair[0] != pair[1]), len(other)
    )
    one, two = name[same:], other[same:]
    if min(len(name), len(other)) < 3 or one[:1].isdigit() or two[:1].isdigit():
        return False
    return one[1:] in (two, two[1:]) or one == two[1:] or one == two[1::-1] + two[2:]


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
        form.source.report(Unknown("type", types, form, index))
        return tuple(types)  # Any use then fits, so that one slip gives one error.
    return (name,)
