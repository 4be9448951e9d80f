"""Branches and loops, and the kinds that variables have where paths meet.

The translator runs the user's code on kinds, and writes instructions as it goes. Every call is written in place, so a
function has the kinds of each call, and a generator is a loop with its consumer's body at each `yield`. What a loop or
a list will hold is only known afterwards: it is noted in `Learned`, and the translation repeats until nothing is new.
"""

import ast
from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from plansearch.errors import DomainError
from plansearch.native.faults import Site
from plansearch.native.kinds import BOOL, INT, NEVER, NONE, Contents, Fixed, Kind, Record, join, join_all, plain
from plansearch.native.translation.code import Block, Code, Unreachable, Word

if TYPE_CHECKING:
    from plansearch.native.translation.inlining import Frame


class Value(NamedTuple):
    kind: Kind
    words: tuple[Word, ...] = ()

    @property
    def word(self) -> Word:
        return self.words[0]


def integer(word: Word) -> Value:
    return Value(INT, (word,))


def boolean(word: Word) -> Value:
    return Value(BOOL, (word,))


def record(cls: Any, fields: Iterable[Value]) -> Value:
    fields = list(fields)
    return Value(Record(cls, tuple(each.kind for each in fields)), tuple(w for each in fields for w in each.words))


def fields_of(value: Value) -> list[Value]:
    assert isinstance(value.kind, Record)
    fields, at = [], 0
    for kind in value.kind.fields:
        fields.append(Value(kind, value.words[at : at + kind.width]))
        at += kind.width
    return fields


NOTHING = Value(NONE)
UNBOUND = Value(Fixed("unbound", object()))  # in a variable that has no value yet
UNKNOWN = Value(Fixed("unknown", object()))  # in place of what could not be compiled, so that the rest is looked at
Variable = tuple[int, str]  # the path to its function, and its name
BEING_MADE = "<made>"  # names the variable for a record whose `__post_init__` is running


class Obstacle(Exception):
    """What cannot be compiled, and what to write instead. Without words, it only follows from an earlier one."""

    def __init__(self, construct: str = "", advice: str = "", is_pure: bool = True) -> None:
        self.construct, self.advice, self.is_pure = construct, advice, is_pure


class Place(NamedTuple):
    """Where the translator is. `path` numbers the chain of calls; `site` and `owner` are the user's."""

    frame: "Frame"
    path: int
    node: ast.AST
    site: Site
    owner: Any


class Learned:
    """What one translation hands to the next."""

    def __init__(self, made: Kind) -> None:
        self.made = made  # of the states or keys that the program hands to the engine
        self.paths: dict[object, int] = {}
        self.carried: dict[tuple[object, Variable], Kind] = {}  # by loop: the variables that it changes
        self.contents: dict[object, Contents] = {}
        self.unbound: set[Variable] = set()  # those that may be read before they are assigned
        self.ordered: set[int] = set()  # the loops over sets to which the order may matter
        self.obstacles: dict[tuple[Site, str], tuple[DomainError, Any]] = {}  # with the function that may be asked

    def summary(self) -> object:
        lists = [(each.item, len(each.linked)) for each in self.contents.values() if each.item != NEVER]
        return self.made, dict(self.carried), lists, len(self.unbound), len(self.ordered)


class Label:
    """A place where paths will meet. Each brings its variables and a value."""

    def __init__(self, born: float = inf) -> None:
        self.born = born
        self.paths: list[tuple[Block, dict[Variable, Value], Value]] = []


class Flow(Code):
    place: Place

    def __init__(self, learned: Learned) -> None:
        super().__init__()
        self.learned = learned
        self.variables: dict[Variable, Value] = {}
        self.sites: dict[Site, int] = {}
        # For each effect that outlasts a turn of a loop: when the label, list or function that it concerns came to be.
        self.effects: list[float] = []
        self.births: dict[object, float] = {}
        self.unordered: list[Site] = []  # the loops over sets that have such effects
        self.order_sensitive: set[Any] = set()  # the functions during which one of those runs
        self.reads: list[object] = []  # the variables and the lists' contents, as the code reads them
        self.read_early: dict[int, set[object]] = {}  # by function: what it read sooner than Python would

    def convert(self, value: Value, kind: Kind) -> Value:
        raise NotImplementedError

    def site_number(self) -> int:
        return self.sites.setdefault(self.place.site, len(self.sites))

    def path_to(self, step: object) -> int:
        return self.learned.paths.setdefault((self.place.path, self.place.node, step), len(self.learned.paths) + 1)

    def now(self) -> float:
        """The time for `effects`. Those of a function to which the order of a set cannot matter never count."""
        return inf if self.place.frame.is_order_free else self._count

    def contents(self) -> Contents:
        """Those of the lists that are made here."""
        contents = self.learned.contents.setdefault(self.path_to(Contents), Contents(len(self.learned.contents)))
        self.births[contents] = self.now()
        return contents

    def require_unread(self, changed: Iterable[object]) -> None:
        if any(not early.isdisjoint(changed) for early in self.read_early.values()):
            raise Obstacle("a change to what an iterator in zip(...) still reads", "put list(...) around the iterator")

    def arrive(self, label: Label, value: Value = NOTHING) -> None:
        label.paths.append((self.block, self.variables, value))

    def jump(self, label: Label, value: Value = NOTHING) -> NoReturn:
        self.effects.append(label.born)
        self.arrive(label, value)
        raise Unreachable

    def attempt(self, label: Label, write: Callable[[], Value | None]) -> None:
        """Go to `label` with the value of `write`, unless the path ends in it."""
        place = self.place
        try:
            value = write()
            self.arrive(label, value or NOTHING)
        except Unreachable:
            pass
        finally:
            self.place = place

    def branch(self, condition: Word, then: Callable[[], Value | None], otherwise: Callable[[], Value | None]) -> Value:
        if isinstance(condition, int):
            return (then if condition else otherwise)() or NOTHING
        label, variables = Label(), self.variables
        for block, write in zip(self.fork(condition), (then, otherwise), strict=True):
            self.block, self.variables = block, dict(variables)
            self.attempt(label, write)
        return self.meet(label)

    def meet(self, label: Label) -> Value:
        """Go on at `label`. A variable that some path lacks is dropped."""
        if not label.paths:
            raise Unreachable
        if len(label.paths) == 1:
            self.block, self.variables, value = label.paths[0]
            return value
        blocks, paths = [path[0] for path in label.paths], [{**path[1], (0, ""): path[2]} for path in label.paths]
        merged = {name: value for name, value in paths[0].items() if all(name in path for path in paths)}
        names = [name for name, value in merged.items() if any(path[name] != value for path in paths)]
        kinds = [join_all(path[name].kind for path in paths) for name in names]
        head, sources = self.new_block(), []
        for self.block, path in zip(blocks, paths, strict=True):
            sources += self._enter(head, [path[name] for name in names], kinds)
        if not sources:
            raise Unreachable
        values = self._registers(kinds)
        _write_phis(head, values, sources)
        self.block, self.variables = head, merged | dict(zip(names, values, strict=True))
        return self.variables.pop((0, ""))

    def loop(self, turn: Callable[[], Value | None]) -> NoReturn:
        """Write `turn` as a loop, which it leaves only by jumps."""
        key, carried, before = self.path_to(Flow), self.learned.carried, self.variables
        names = [name for name in before if (key, name) in carried]
        for name in names:
            carried[key, name] = join(carried[key, name], plain(before[name].kind))
        kinds, head = [carried[key, name] for name in names], self.new_block()
        sources = self._enter(head, [before[name] for name in names], kinds)
        values = self._registers(kinds)
        start = before | dict(zip(names, values, strict=True))
        self.block, self.variables, again = head, dict(start), Label()
        self.attempt(again, turn)
        for self.block, after, _ in again.paths:
            for name, value in start.items():
                if after.get(name, value) != value:
                    carried[key, name] = join(plain(value.kind), plain(after[name].kind))
                    self.effects.append(self.births[name[0]])
            sources += self._enter(head, [after.get(name, start[name]) for name in names], kinds)
        _write_phis(head, values, sources)
        raise Unreachable

    def guarded(self, write: Callable[[], Value | None]) -> Value:
        """Note an obstacle at the user's line, and go on as if there were none."""
        place, variables = self.place, dict(self.variables)
        try:
            return write() or NOTHING
        except Obstacle as obstacle:
            if obstacle.construct:
                file, line, _ = site = self.place.site
                error = DomainError(f"jit cannot compile {obstacle.construct}; {obstacle.advice}", file, line)
                self.learned.obstacles[site, obstacle.construct] = error, self.place.owner if obstacle.is_pure else None
            self.place, self.variables, self.block = place, variables, self.new_block()
            return UNKNOWN

    def _enter(self, head: Block, values: Sequence[Value], kinds: Sequence[Kind]) -> list[tuple[str, list[Word]]]:
        """Go to `head`. Gives the block from which, and the words of the values as those kinds."""
        self.variables, place = {}, self.place
        try:
            words = [
                word for value, kind in zip(values, kinds, strict=True) for word in self.convert(value, kind).words
            ]
        except Unreachable:
            self.place = place
            return []
        source = self.block[0]
        self.goto(head)
        return [(source, words)]

    def _registers(self, kinds: Sequence[Kind]) -> list[Value]:
        return [Value(kind, tuple(self.name() for _ in range(kind.width))) for kind in kinds]


def _write_phis(head: Block, values: Sequence[Value], sources: Sequence[tuple[str, list[Word]]]) -> None:
    names = [word for value in values for word in value.words]
    head[1:1] = [
        f"{name} = phi i64 " + ", ".join(f"[{words[index]}, %{block}]" for block, words in sources)
        for index, name in enumerate(names)
    ]
