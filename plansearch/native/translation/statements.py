"""Translating statements: `yield` hands over a successor, loops count their turns, and assignments are checked."""

import ast
from itertools import pairwise
from typing import Any

from plansearch.native.operations.base import OURS
from plansearch.native.operations.data import SEQUENCES
from plansearch.native.translation.calls import Calls
from plansearch.native.translation.expressions import BLOCK, FORM, name
from plansearch.native.translation.scope import is_store, maybe_unassigned, own_nodes
from plansearch.native.translation.source import parse_at

STEPS = f"{OURS}steps"


class Statements(Calls):
    """Each method gives the statements that replace one."""

    def function(self, tree: ast.FunctionDef, identifier: str, emits: bool) -> ast.FunctionDef:
        """With `emits`, what the function yields or returns are successors."""
        scope, self._emits, self._depth, self._temporaries = self.scope, emits, 0, 0
        self._yields = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in own_nodes(tree))
        self.is_generator = self._yields and not emits
        self.flagged = maybe_unassigned(tree.body, scope.variables, set(scope.parameters))
        self._keys = set() if self.is_generator else _used_only_as_keys(tree)
        body = self.block(tree.body)
        if emits and not self._yields:  # Python has the words for a forgotten `return`
            body += self.visit_Raise(tree)
        start = [_assign(f"{OURS}has_{each}", ast.Constant(False)) for each in sorted(self.flagged)]
        start += [_assign(each, self.operate("unassigned", tree)) for each in sorted(self.flagged)]
        start += [_assign(f"{OURS}view_{each}", self.operate("view", tree, name(each))) for each in sorted(self.viewed)]
        result: ast.FunctionDef = parse_at(f"def {identifier}({', '.join([BLOCK, *scope.parameters])}): pass", tree)[0]
        result.body[:0] = [*start, *body]
        return result

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        result = []
        for statement in statements:
            translated = self.visit(statement)
            for each in translated if isinstance(translated, list) else [translated]:
                result.append(each if hasattr(each, "lineno") else ast.copy_location(each, statement))
        return result

    def visit_Expr(self, node: ast.Expr) -> list[ast.stmt]:
        match node.value:
            case ast.Constant():
                return []
            case ast.YieldFrom(edges):
                return self._yield_from(edges)
            case ast.Yield(item) if not self._emits:
                return [ast.Expr(ast.Yield(item and self.visit(item)))]
            case ast.Yield(ast.Tuple([action, state, cost])):
                child = self.sequence(state) if self.is_put_together(state) else self.visit(state)
                parts = self.visit(action), child, self.visit(cost)
                return [ast.Expr(self.operate("emit", node, name(FORM), *parts))]
            case ast.Yield(ast.Tuple() | None):
                self.scope.refuse(node, "this yield", "successors must yield (action, next_state, cost)")
            case ast.Yield(ast.expr() as edge):
                triple = ", ".join(self._temporary() for _ in range(3))
                return self.block(parse_at(f"{triple} = EDGE\nyield {triple}", node, EDGE=edge))
        return [ast.Expr(self.visit(node.value))]

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        if self._emits and not self._yields:
            return [*self._yield_from(node.value), ast.Return(None)] if node.value else self.visit_Raise(node)
        return [ast.Return(node.value and self.visit(node.value))]

    def visit_Raise(self, node: ast.stmt) -> list[ast.stmt]:
        # Python is asked again, and makes the real exception.
        return parse_at(f"raise {OURS}error", node)

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        return self.block(parse_at("if not TEST: raise", node, TEST=node.test)) if __debug__ else []

    def visit_If(self, node: ast.If) -> list[ast.stmt]:
        if (answer := self.decided(node.test)) is not None:
            return self.block(node.body if answer else node.orelse)
        return [ast.If(self.visit(node.test), [*self.block(node.body), ast.Pass()], self.block(node.orelse))]

    def visit_For(self, node: ast.For) -> list[ast.stmt]:
        if self._is_lazy(node.iter):  # computed whole, it would miss what the loop's body changes
            self.scope.refuse(node, "a loop over a generator expression", "write it as a list, in square brackets")
        items = self.scope.known(node.iter)
        if isinstance(items, SEQUENCES) and not items:  # it has no type of item, for which the body could compile
            return self.block(node.orelse)
        self.scope.note_assignment(node.target, self.scope.numpy_types(node.iter))
        iterable = self.lasting(node.iter) if self.is_generator else self.sequence(node.iter)
        target, stores = self._target(node.target, _has_subscript(node.target))
        start, body = self._loop(node)
        return [*start, ast.For(target, iterable, [*stores, *body], self.block(node.orelse))]

    def _is_lazy(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Call) and self.scope.known(node.func) in (enumerate, zip, pairwise):
            return any(map(self._is_lazy, node.args))
        return isinstance(node, ast.GeneratorExp)

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        test, (start, body) = self.visit(node.test), self._loop(node)
        return [*start, ast.While(test, body, self.block(node.orelse))]

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        match node.targets:
            case [ast.Tuple(items) | ast.List(items)] if any(isinstance(each, ast.Starred) for each in items):
                return self._unpack(items, node)
        dtypes = self.scope.numpy_types(node.value)
        value = self.sequence(node.value) if self._makes_key(node) else self.visit(node.value)
        for target in node.targets:
            self.scope.note_assignment(target, dtypes)
        targets = [self._target(target, _has_subscript(*node.targets)) for target in node.targets]
        return [ast.Assign([target for target, _ in targets], value), *(each for _, rest in targets for each in rest)]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> list[ast.stmt]:
        return self.visit_Assign(ast.Assign([node.target], node.value)) if node.value else []

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        if isinstance(item := node.target, ast.Subscript) and _has_call(item.slice):  # which may pop, so call it once
            first = parse_at(f"{(index := self._temporary())} = INDEX", node, INDEX=item.slice)
            item.slice = ast.copy_location(name(index), item)
            return self.block([*first, node])
        old = ast.copy_location(type(node.target)(**{**dict(ast.iter_fields(node.target)), "ctx": ast.Load()}), node)
        operation = "i" + self.binary(node, old, node.value)
        self.scope.note_assignment(node.target, self.scope.numpy_types(node.value))
        target, stores = self._target(node.target, False)
        return [ast.Assign([target], self.operate(operation, node, self.visit(old), self.visit(node.value))), *stores]

    def _unpack(self, targets: list[ast.expr], node: ast.Assign) -> list[ast.stmt]:
        """`first, *rest = items`."""
        items, star = self._temporary(), [isinstance(each, ast.Starred) for each in targets].index(True)
        after = len(targets) - 1 - star
        rest = f"[{OURS}each for {OURS}each in {items}[{star}:{-after or ''}]]"
        values = [*(f"{items}[{at}]" for at in range(star)), rest, *(f"{items}[{at}]" for at in range(-after, 0))]
        result = parse_at(f"{items} = VALUE\nif len({items}) < {star + after}: raise", node, VALUE=node.value)
        for target, value in zip(targets, values, strict=True):
            result += parse_at(f"TO = {value}", node, TO=target.value if isinstance(target, ast.Starred) else target)
        return self.block(result)

    def _makes_key(self, node: ast.Assign) -> bool:
        """Such a tuple may stay a view of the stack, of any length: nothing else will hold it."""
        match node.targets:
            case [ast.Name(variable)] if variable in self._keys and self.is_put_together(node.value):
                return not any(isinstance(each, ast.Name) and each.id == variable for each in ast.walk(node.value))
        return False

    def _yield_from(self, edges: ast.expr) -> list[ast.stmt]:
        def yielded(item: ast.expr) -> list[ast.stmt]:
            return parse_at("yield ITEM", item, ITEM=item)

        if (
            self._emits
            and isinstance(edges, ast.Call)
            and self.program.is_users(callee := self.scope.known(edges.func))
        ):
            return [ast.Expr(self.call_users(callee, edges, emits=True))]
        if isinstance(edges, ast.List | ast.Tuple):
            return self.block([statement for item in edges.elts for statement in yielded(item)])
        item = self._temporary()
        return self.block(parse_at(f"for {item} in ITEMS: yield {item}", edges, ITEMS=edges))

    def _loop(self, node: ast.For | ast.While) -> tuple[list[ast.stmt], list[ast.stmt]]:
        """What comes before the loop, and its body. Nested loops share one count of steps."""
        start: list[ast.stmt] = [] if self._depth else [_assign(STEPS, ast.Constant(0))]
        self._depth += 1
        body = [_assign(STEPS, self.operate("step", node, name(STEPS))), *self.block(node.body)]
        self._depth -= 1
        return start, body

    def _target(self, node: ast.expr, in_turn: bool) -> tuple[ast.expr, list[ast.stmt]]:
        """A target made only of variables, and what remains to be done after assigning to it.

        With `in_turn`, a variable waits for the targets before it, as `i` must in `items[i], i = ...`.
        """
        if isinstance(node, ast.Name) and is_store(node):
            flags = [_assign(f"{OURS}has_{node.id}", ast.Constant(True))] if node.id in self.flagged else []
            if not in_turn:
                return node, flags
            value = self._temporary()
            return ast.Name(value, ast.Store()), [_assign(node.id, name(value)), *flags]
        if isinstance(node, ast.Tuple | ast.List):
            parts = [self._target(each, in_turn) for each in node.elts]
            return ast.Tuple([part for part, _ in parts], ast.Store()), [each for _, rest in parts for each in rest]
        if isinstance(node, ast.Starred):
            self.scope.refuse(node, "a * in this target", "unpack it on a line of its own")
        if not isinstance(node, ast.Subscript):
            advice = "keep what changes in the state or in local variables"
            self.scope.refuse(node, f"a change to {ast.unparse(node)}", advice)
        value = self._temporary()
        store = self.operate("store", node, self.visit(node.value), self._subscript(node.slice), name(value))
        return ast.Name(value, ast.Store()), [ast.Expr(store)]

    def _subscript(self, node: ast.expr) -> Any:
        """A subscript as an argument."""
        if isinstance(node, ast.Tuple):
            return ast.Tuple([self._subscript(each) for each in node.elts], ast.Load())
        if isinstance(node, ast.Slice):
            bounds = [self.visit(each) if each else ast.Constant(None) for each in (node.lower, node.upper, node.step)]
            return ast.Call(self.program.external(slice), bounds[: 3 if node.step else 2], [])
        return self.index(node)

    def _temporary(self) -> str:
        self._temporaries += 1
        self.scope.variables.add(identifier := f"{OURS}item{self._temporaries}")
        return identifier


def _used_only_as_keys(tree: ast.FunctionDef) -> set[str]:
    keys = set()
    for node in ast.walk(tree):
        match node:
            case (
                ast.Subscript(_, key, ast.Load())
                | ast.Compare(key, [ast.In() | ast.NotIn()])
                | ast.Call(ast.Attribute(_, "get"), [key, *_])
            ):
                keys.add(key)
    read = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and not is_store(node)]
    changed = {ast.unparse(node.target) for node in ast.walk(tree) if isinstance(node, ast.AugAssign)}
    return {node.id for node in read} - {node.id for node in read if node not in keys} - changed


def _has_subscript(*targets: ast.expr) -> bool:
    return any(isinstance(node, ast.Subscript) for target in targets for node in ast.walk(target))


def _has_call(index: ast.expr) -> bool:
    kinds = set(map(type, ast.walk(index)))
    return ast.Call in kinds and not kinds & {ast.Slice, ast.GeneratorExp}


def _assign(identifier: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(identifier, ast.Store())], value)
