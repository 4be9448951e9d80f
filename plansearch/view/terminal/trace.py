"""Trace levels 2 to 4: the search, line by line, on standard error."""

import sys

from plansearch.problems.traits import Traits
from plansearch.protocols import Event, EventKind, Node
from plansearch.scene import describe
from plansearch.wording import number, plain

HEAD_SIZE = 5


class Trace:
    """Level 2 prints each expansion, 3 also what it yields and the frontier's head, and 4 waits for Enter."""

    def __init__(self, domain: object, level: int) -> None:
        self.kinds = {EventKind.EXPANDED} if level == 2 else set(EventKind)
        self._domain = domain
        self._level = level
        self._expansions = 0
        self._static_facts = Traits(domain).static_facts
        self._has_shown_static_facts = False

    def observe(self, event: Event) -> None:
        """Print one event."""
        if event.kind is EventKind.EXPANDED:
            self._begin_expansion(event)
        else:
            by = f"  by {plain(event.action)}" if event.parent_id >= 0 else ""
            _say(f"    {event.kind:9} {self._show(event)}{by}")

    def _begin_expansion(self, event: Event) -> None:
        # The next expansion is the first sign that the last one is over.
        if self._level >= 3 and self._expansions:
            head: list[Event | Node] = [event, *event.frontier_head(HEAD_SIZE - 1)]
            for place, node in enumerate(head):
                _say(f"    {'' if place else 'frontier':9} {self._show(node)}")
            if self._level == 4:
                _say("    press Enter to go on")
                sys.stdin.readline()
        self._expansions += 1
        _say(f"expand {self._expansions}: {self._show(event)}")

    def _show(self, node: Event | Node) -> str:
        state, note = node.state, ""
        if self._static_facts and isinstance(state, frozenset):
            if self._has_shown_static_facts:
                state -= self._static_facts
            elif not self._static_facts.isdisjoint(state):
                self._has_shown_static_facts, note = True, "\n    Facts that never change are left out from here on."
        values = f"g={number(node.g)} h={number(node.h)} f={number(node.g + node.h)}"
        return f"{plain(describe(self._domain, state))}  {values}{note}"


def _say(line: str) -> None:
    print(line, file=sys.stderr)
