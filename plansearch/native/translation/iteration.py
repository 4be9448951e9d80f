"""Loops over each kind of value."""

from enum import EnumMeta
from typing import Any

from plansearch.native import header
from plansearch.native.kinds import ANY, INT, SETS, SYMBOL, Box, Fixed, Object, Seq, is_tuple, item_of, plain
from plansearch.native.library import sets
from plansearch.native.translation.code import Word
from plansearch.native.translation.flow import Label, Value, fields_of, integer
from plansearch.native.translation.inlining import Closure, Consumer
from plansearch.native.translation.members import Members


class Iteration(Members):
    has_open_order = False  # whether it loops over a set that is no constant

    def iterate(self, iterable: Value, consumer: Consumer) -> None:
        self.each(lambda iterable: self._iterate(iterable, consumer), iterable)

    def _iterate(self, iterable: Value, consumer: Consumer) -> None:
        kind = plain(iterable.kind)
        if isinstance(kind.cls, Closure) and kind.cls.is_called:
            self.run_generator(iterable, consumer)
        elif isinstance(kind, Fixed) and isinstance(kind.value, EnumMeta):
            self.iterate(self.ask(tuple, [iterable], Seq(tuple, Object(kind.value))), consumer)
        elif kind.cls is range:
            start, _, step = (self.loaded(each).word for each in fields_of(self.loaded(iterable)))
            count = self.convert(self.method(iterable, "__len__", [], {}), INT).word

            def turn(index: Word) -> None:
                self.burn()
                consumer(integer(self.compute("add", start, self.compute("mul", index, step))))

            self._count_to(lambda: count, turn)
        elif iterator := self.special("__iter__", iterable):
            self.iterate(iterator, consumer)
        elif kind.cls in SETS:
            self._iterate_set(self.loaded(iterable), consumer)
        elif isinstance(kind, Box) and kind.cls is list:  # it may grow meanwhile
            self._burn_for(self.view(iterable))
            self._count_to(
                lambda: self.view(iterable).words[1], lambda index: consumer(self.item(self.view(iterable), index))
            )
        elif is_tuple(kind) or isinstance(kind, Seq | Box) or kind == SYMBOL:
            items = self.view(iterable)
            self._burn_for(items)
            self._count_to(
                lambda: self._still(iterable, items.words[1]), lambda index: consumer(self.item(items, index))
            )
        else:
            self.iterate(self.ask(tuple, [iterable], Seq(tuple, ANY)), consumer)

    def _iterate_set(self, members: Value, consumer: Consumer) -> None:
        """A constant has Python's order. So has another, as if it were built anew, where the order may matter.

        That is where a turn has an effect on a later one, or ends the loop. The engine then also tries other orders.
        """
        items, loop = self.view(members), self.path_to(Iteration)
        self._burn_for(items)
        count, place = items.words[1], self.place
        if isinstance(members.kind, Seq) and members.kind.is_indexed:
            self.iterate(Value(Seq(tuple, item_of(items.kind)), (members.words[2], count)), consumer)
            return
        if loop in self.learned.ordered:
            run = Value(Seq(tuple, item_of(items.kind)), items.words)
            items = self.view(self.call_function(sets.in_order, run, integer(self.header(header.ORDER))))
        began, first_effect = self._count, len(self.effects)
        self.has_open_order = True
        try:
            self._count_to(lambda: self._still(members, count), lambda index: consumer(self.item(items, index)))
        finally:
            if min(self.effects[first_effect:], default=began + 1) <= began:
                self.unordered.append(place.site)
                self.order_sensitive |= {each.function for each in place.frame.definitions()}
                self.learned.ordered.add(loop)

    def _still(self, items: Value, count: Word) -> Word:
        """Python raises if a set or a deque changes its size in a loop over it."""
        self.fail_if(self.compare("ne", self.view(items).words[1], count) if isinstance(items.kind, Box) else 0)
        return count

    def _burn_for(self, items: Value) -> None:
        if not self.place.frame.definition.is_library:
            self.burn(items.words[1])

    def _count_to(self, count: Any, turn: Any) -> None:
        counter, done = self.variable(0), Label()

        def write() -> None:
            index = self.get(counter)
            self.branch(self.compare("slt", index, count()), lambda: None, lambda: self.jump(done))
            self.put(counter, self.emit(f"add nuw nsw i64 {index}, 1"))
            turn(index)

        self.attempt(Label(), lambda: self.loop(write))
        self.meet(done)
