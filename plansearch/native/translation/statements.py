"""Statements, by their syntax."""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from plansearch.native.kinds import Box, Object, Record, is_tuple, plain
from plansearch.native.translation import comparing
from plansearch.native.translation.code import Word
from plansearch.native.translation.expressions import BINARY, Expressions, as_tuple
from plansearch.native.translation.flow import NOTHING, UNBOUND, UNKNOWN, Label, Obstacle, Value, boolean, record


class Statements(Expressions):
    def statements(self, body: Sequence[ast.stmt]) -> None:
        for statement in body:
            self.visit(statement)

    def _refuse(self, node: ast.AST) -> Value:
        """Its parts are still looked at."""
        if not isinstance(node, ast.stmt):
            return super()._refuse(node)
        word = ast.unparse(node).split()[0].rstrip(":")
        advice = "test with `if` first" if word == "try" else "move it to __init__"
        self.guarded(partial(_raise, Obstacle(f"`{word}`", advice)))
        bodies = [getattr(node, "body", []), *(each.body for each in getattr(node, "handlers", ()))]
        bodies += [getattr(node, "orelse", []), getattr(node, "finalbody", [])]
        for body in bodies[: None if isinstance(node, ast.Try | ast.With) else 0]:
            self.branch(self.header(0), partial(self.statements, body), lambda: None)
        return NOTHING

    def _on_pass(self, node: ast.stmt) -> None:
        pass

    _on_nonlocal = _on_global = _on_pass

    def _on_import(self, node: ast.Import | ast.ImportFrom) -> None:
        """It is done now. The names are fetched like globals."""
        names = vars(node).setdefault("names_given", {})
        try:
            exec(ast.unparse(node), self.place.frame.definition.function.__globals__, names)
        except ImportError as error:
            raise Obstacle("this import", str(error), is_pure=False) from None
        for name in names:
            self.assign_to(name, Value(self.constants.fetched(names, name, partial(names.get, name), name, True)))

    _on_importfrom = _on_import

    def _on_expr(self, node: ast.Expr) -> None:
        consumer: Any = self.place.frame.consumer
        if isinstance(node.value, ast.Yield):
            consumer(self.visit(node.value.value) if node.value.value else NOTHING)
        elif isinstance(node.value, ast.YieldFrom):
            self.iterate(self.visit(as_tuple(node.value.value, ast.List)), consumer)
        elif not isinstance(node.value, ast.Constant):
            self.visit(node.value)

    def _on_assign(self, node: ast.Assign) -> None:
        value = self.visit(node.value)
        for target in node.targets:
            self.assign(target, value)

    def _on_annassign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.visit(node.value))

    def _on_augassign(self, node: ast.AugAssign) -> None:
        name, target = BINARY[type(node.op)], node.target
        if isinstance(target, ast.Subscript):
            container, key = self.visit(target.value), self.visit(target.slice)
            self.change(
                "__setitem__",
                container,
                key,
                self.in_place(name, self.subscript(container, key), self.visit(node.value)),
            )
        else:
            old, operand = self.visit(target), self.visit(node.value)
            self.assign(target, self.guarded(lambda: self.in_place(name, old, operand)))

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.assign_to(target.id, value)
        elif isinstance(target, ast.Subscript):
            self.change("__setitem__", self.visit(target.value), self.visit(target.slice), value)
        elif isinstance(target, ast.Tuple | ast.List):
            items = self.guarded(lambda: self.each(partial(self._unpacked, target.elts), value))
            for position, each in enumerate(target.elts):
                item = items if items == UNKNOWN else self.unpack(items, len(target.elts))[position]
                self.assign(each.value if isinstance(each, ast.Starred) else each, item)
        else:
            raise Obstacle(f"a change to {ast.unparse(target)}", "keep what changes in the state", is_pure=False)

    def _unpacked(self, targets: Sequence[ast.expr], value: Value) -> Value:
        """A record with an item for each target."""
        kind = plain(value.kind)
        if not (is_tuple(kind) or kind.cls in (str, list)) or self.users(value, "__iter__"):
            value = self.call_function(tuple, value)
        star = next((index for index, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
        if star is None:
            return record(tuple, self.unpack(value, len(targets)))
        after = star + 1 - len(targets)
        self.fail_if(self.compare("slt", self.length(value).word, len(targets) - 1))
        middle = self.subscript(value, record(slice, [self.literal(star), self.literal(after or None), NOTHING]))
        ends = [self.subscript(value, self.literal(index)) for index in (*range(star), *range(after, 0))]
        return record(tuple, [*ends[:star], self.call_function(list, middle), *ends[star:]])

    def _on_delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if isinstance(target, ast.Subscript):
                self.change("__delitem__", self.visit(target.value), self.visit(target.slice))
            else:
                self.assign(target, UNBOUND)

    def _on_functiondef(self, node: ast.FunctionDef) -> None:
        self.assign_to(node.name, UNKNOWN if node.decorator_list else self.function(node))
        if node.decorator_list:
            raise Obstacle("a decorator inside a function", "make it a method, or a function of the module")

    def _on_return(self, node: ast.Return) -> None:
        self.leave(self.visit(node.value) if node.value else NOTHING, self.place.frame.exit.born)

    def _on_raise(self, node: ast.Raise) -> None:
        self.fail()

    def _on_assert(self, node: ast.Assert) -> None:
        self.fail_if(self.compute("xor", self.condition(node.test), 1))

    def _on_if(self, node: ast.If) -> None:
        self.branch(
            self.condition(node.test), partial(self.statements, node.body), partial(self.statements, node.orelse)
        )

    def _on_break(self, node: ast.Break) -> None:
        self.jump(self.place.frame.loops[-1][0])

    def _on_continue(self, node: ast.Continue) -> None:
        self.jump(self.place.frame.loops[-1][1])

    def _on_for(self, node: ast.For) -> None:
        after, iterable, place = Label(self.now()), self.visit(as_tuple(node.iter, ast.List)), self.place

        def turn(item: Value) -> None:
            self.assign(node.target, item)
            self._turn(node.body, after)

        def write() -> None:
            if place.frame.definition.is_library:
                self.iterate(iterable, turn)
            elif self.guarded(lambda: self.iterate(iterable, turn)) == UNKNOWN:
                self.branch(self.header(0), lambda: turn(UNKNOWN), lambda: None)
            self.statements(node.orelse)

        self.attempt(after, write)
        self.meet(after)

    def _on_while(self, node: ast.While) -> None:
        after, ended, definition = Label(self.now()), Label(), self.place.frame.definition

        def turn() -> None:
            self.branch(self.condition(node.test), lambda: None, lambda: self.jump(ended))
            if definition.is_generator or not definition.is_library:
                self.burn()
            self._turn(node.body, after)

        def write() -> None:
            self.attempt(Label(), lambda: self.loop(turn))
            self.meet(ended)
            self.statements(node.orelse)

        self.attempt(after, write)
        self.meet(after)

    def _turn(self, body: Sequence[ast.stmt], after: Label) -> None:
        loops, again = self.place.frame.loops, Label()
        loops.append((after, again))
        try:
            self.attempt(again, lambda: self.statements(body))
        finally:
            loops.pop()
        self.meet(again)

    def _on_match(self, node: ast.Match) -> None:
        subject = self.visit(node.subject)

        def from_case(cases: list[ast.match_case]) -> None:
            if cases:
                pattern, guard, body = cases[0].pattern, cases[0].guard, cases[0].body
                holds = self._all(
                    [lambda: self._matches(pattern, subject), lambda: self.condition(guard) if guard else 1]
                )
                self.branch(holds, lambda: self.statements(body), lambda: from_case(cases[1:]))

        from_case(node.cases)

    def _matches(self, pattern: ast.pattern, subject: Value) -> Word:
        match pattern:
            case ast.MatchValue(value):
                return comparing.equal(self, subject, self.visit(value))
            case ast.MatchSingleton(value):
                return self.each(
                    lambda *pair: boolean(comparing.identical(self, *pair)), subject, self.literal(value)
                ).word
            case ast.MatchAs(None, name):
                self.assign_to(name, subject) if name else None
                return 1
            case ast.MatchOr(patterns):
                misses = [
                    partial(lambda each: self.compute("xor", self._matches(each, subject), 1), each)
                    for each in patterns
                ]
                return self.compute("xor", self._all(misses), 1)
            case ast.MatchSequence(patterns) if not any(isinstance(each, ast.MatchStar) for each in patterns):
                return self.each(lambda items: boolean(self._all_match(patterns, items)), subject).word
        raise Obstacle(f"the pattern {ast.unparse(pattern)}", "use if and elif")

    def _all_match(self, patterns: list[ast.pattern], items: Value) -> Word:
        kind = plain(items.kind)
        if not (is_tuple(kind) or kind.cls is list):
            return self.fail() if isinstance(kind, Object | Record | Box) and kind.cls is not str else 0
        tests = [
            partial(lambda at: self._matches(patterns[at], self.subscript(items, self.literal(at))), at)
            for at in range(len(patterns))
        ]
        return self._all([lambda: self.compare("eq", self.length(items).word, len(patterns)), *tests])

    def _all(self, tests: Sequence[Callable[[], Word]]) -> Word:
        return self.branch(tests[0](), lambda: boolean(self._all(tests[1:])), lambda: boolean(0)).word if tests else 1


def _raise(obstacle: Obstacle) -> None:
    raise obstacle
