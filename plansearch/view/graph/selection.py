"""Which part of a search to show as a graph: the plan, and as much of the opening as stays legible."""

from collections import Counter, defaultdict, deque
from collections.abc import Container, Iterator, Sequence
from itertools import chain, pairwise, repeat
from math import inf
from typing import Any

from attrs import define, field, frozen

from plansearch.protocols import EventKind
from plansearch.scene import Point
from plansearch.view.columns import shorten, width
from plansearch.view.graph.labels import label_states
from plansearch.view.recording import Edge
from plansearch.view.style import STROKES
from plansearch.view.subject import Step, Subject
from plansearch.wording import number

ACTION_COLUMNS = 34
FULL_ACTION_COLUMNS = 500
STEPS_AFTER_GAP = 8
MOST_OPTIMAL_STATES, MOST_OPTIMAL_IN_ROW = 150, 24
BACKWARD = "The search ran backward from the goal: the plan is executed against the arrows."
BACKWARD_WITHOUT_PLAN = "The search ran backward from the goal."
INFINITIES = {inf: "∞", -inf: "-∞"}
DETOUR = "↪ "
DETOUR_NOTE = "An action after ↪ comes by another arrow than the one that it stands on."
RANKS = {name: rank for rank, name in enumerate(STROKES)}


@frozen
class Capacity:
    """How many states a graph may show: off the plan, at one depth, and on the plan."""

    states: int
    row: int
    plan: int


@frozen
class Gap:
    """Stands for the middle of a long plan."""

    states: int


@define(eq=False)
class Box:
    """A state. The layout gives it its centre and size, in points, with y downward."""

    parent: "Box | None" = field(repr=False)
    depth: int
    heading: str = ""  # the last action of the path to which `values` belong
    values: str = ""
    heading_columns: int = 0  # of the longest heading that it has at any time
    fate: str = "discarded"
    lines: list[str] = field(factory=list)
    x: float = 0
    y: float = 0
    width: float = 0
    text_width: float = 0
    height: float = 0


@define(eq=False)
class Link:
    """All the edges from one state to another. The layout gives it its points."""

    source: Box
    target: Box
    fate: str = "discarded"
    actions: list[str] = field(factory=list)
    points: list[Point] = field(factory=list)


def estimates(g: float, h: float) -> list[str]:
    """g, h and f in few digits."""
    return [INFINITIES.get(value) or number(round(value, 2) or float(f"{value:.2g}")) for value in (g, h, g + h)]


def _values(edge: Edge) -> str:
    return "g={} h={} f={}".format(*estimates(edge.g, edge.h))


class Graph:
    """The boxes and links of a subject, the recorded `edges` among them, and `notes` on what is left out."""

    def __init__(self, subject: Subject, capacity: Capacity) -> None:
        self.boxes: dict[Any, Box] = {}
        self.links: dict[tuple[Box, Box], Link] = {}
        self.edges: list[Edge] = []
        self.plan: list[Box] = []  # in the order of the search
        self.notes = [BACKWARD if subject.states else BACKWARD_WITHOUT_PLAN] if subject.is_backward else []
        self._add_plan(subject, capacity.plan)
        self._add_optimal(subject.optimal)
        self._add_search(subject, capacity)
        if not self.boxes:
            self.boxes[subject.domain.initial_state()] = Box(None, 0, fate="frontier")
        self._label(subject.domain)

    def _add_plan(self, subject: Subject, most: int) -> None:
        steps = list(_plan_steps(subject))
        if len(steps) > most:
            gap = Gap(len(steps) - most + 1)
            steps[most - STEPS_AFTER_GAP - 1 : -STEPS_AFTER_GAP] = [(gap, "", "")]
            self.notes.append(f"The plan is shown without {gap.states:,} of its states.")
        for state, action, line in steps:
            parent = self.plan[-1] if self.plan else None
            box = Box(parent, parent.depth + 1 if parent else 0, shorten(action, ACTION_COLUMNS), line, fate="plan")
            self.plan.append(self.boxes.setdefault(state, box))
        for (source, target), (_, action, _) in zip(pairwise(self.plan), steps[1:], strict=True):
            self._link(source, target, "plan", action)

    def _add_optimal(self, steps: Sequence[Step]) -> None:
        """The other optimal plans, a whole branch at a time, so that each box is on a plan that is shown in full."""
        following = defaultdict(list)
        for step in steps:
            following[step.parent].append(step)
        onward, rows = _towards_goals(steps), Counter(box.depth for box in self.boxes.values())
        pending, most = deque(self.boxes), len(self.boxes) + MOST_OPTIMAL_STATES
        while pending:
            source = self.boxes[state := pending.popleft()]
            for step in following.get(state, ()):
                branch = _branch(step, onward, self.boxes, most - len(self.boxes))
                if all(rows[source.depth + 1 + each] < MOST_OPTIMAL_IN_ROW for each in range(len(branch))):
                    for each in branch:
                        parent = self.boxes[each.parent]
                        rows[parent.depth + 1] += 1
                        self.boxes[each.state] = Box(parent, parent.depth + 1, fate="optimal")
                        pending.append(each.state)
        for step in steps:
            if step.parent in self.boxes and step.state in self.boxes:
                action = shorten(step.action, FULL_ACTION_COLUMNS)
                link = self._link(self.boxes[step.parent], box := self.boxes[step.state], "optimal", action)
                if link.source is box.parent:  # parallel actions share an arrow
                    box.heading = shorten(", ".join(link.actions), ACTION_COLUMNS)
                    box.heading_columns = width(box.heading)
        states = {state for step in steps for state in (step.parent, step.state)}
        if hidden := len(states - self.boxes.keys()):
            self.notes.append(f"{hidden:,} of the {len(states):,} states on optimal plans are not shown.")

    def _add_search(self, subject: Subject, capacity: Capacity) -> None:
        recording = subject.recording
        rows = Counter(box.depth for box in self.boxes.values())
        expanded = {edge.state for edge in recording.edges if edge.kind is EventKind.EXPANDED}
        met, most = set(self.boxes), len(self.boxes) + capacity.states
        for edge in recording.edges:
            parent = None if edge.is_root else self.boxes.get(edge.parent)
            is_attached = edge.is_root or parent is not None
            if edge.state not in met and is_attached:
                if len(self.boxes) == most:
                    break
                depth = parent.depth + 1 if parent else 0
                # In a long search, half of each row is kept for the states that were expanded.
                if rows[depth] < (
                    capacity.row // 2 if recording.is_cut and edge.state not in expanded else capacity.row
                ):
                    rows[depth] += 1
                    self.boxes[edge.state] = Box(parent, depth)
            met.add(edge.state)
            # Every expansion of a state that is shown counts, even if a path that is not shown led to it.
            if edge.state in self.boxes and (is_attached or edge.kind is EventKind.EXPANDED):
                self._add_edge(edge)
        if recording.is_cut or len(self.edges) < len(recording.edges):
            shown = len({edge.state for edge in self.edges})
            when = f" as they stood after expansion {recording.expansions:,}" if recording.is_cut else ""
            note = f"Only part of the search is shown: {shown} early states{when}"
            self.notes.insert(0, note + (", and the plan." if self.plan else "."))

    def link_of(self, edge: Edge) -> Link | None:
        """The link that shows an edge, if both of its ends are shown."""
        if edge.is_root or edge.parent not in self.boxes or edge.state not in self.boxes:
            return None
        return self.links.get((self.boxes[edge.parent], self.boxes[edge.state]))

    def heading_of(self, edge: Edge) -> str:
        """An edge's action, as it stands above the box at its end: on the arrow from the box's `parent`."""
        is_detour = not edge.is_root and self.boxes.get(edge.parent, edge) is not self.boxes[edge.state].parent
        return DETOUR * is_detour + shorten(_action(edge), ACTION_COLUMNS)

    def _add_edge(self, edge: Edge) -> None:
        self.edges.append(edge)
        box, source = self.boxes[edge.state], None if edge.is_root else self.boxes.get(edge.parent)
        if source is not None:
            self._link(source, box, edge.fate, _action(edge))
        box.heading_columns = max(box.heading_columns, width(self.heading_of(edge)))
        if box.fate != "plan":
            if not box.values or edge.kind is not EventKind.DISCARDED:
                box.values, box.heading = _values(edge), self.heading_of(edge)
            box.fate = max(box.fate, edge.fate, key=RANKS.__getitem__)

    def _link(self, source: Box, target: Box, fate: str, action: str) -> Link:
        link = self.links.setdefault((source, target), Link(source, target))
        link.fate = max(link.fate, fate, key=RANKS.__getitem__)
        if action not in link.actions:
            link.actions.append(action)
        if source is target.parent:
            target.heading_columns = max(target.heading_columns, min(width(action), ACTION_COLUMNS))
        return link

    def _label(self, domain: object) -> None:
        boxes = {state: box for state, box in self.boxes.items() if not isinstance(state, Gap)}
        places = {box: index for index, box in enumerate(boxes.values())}
        parents = [places.get(box.parent, -1) if box.parent else -1 for box in boxes.values()]
        labels, note = label_states(domain, list(boxes), parents)
        for state, box in self.boxes.items():
            box.lines = [f"… {state.states:,} states …"] if isinstance(state, Gap) else labels[places[box]]
        self.notes += [note] if note else []


def _action(edge: Edge) -> str:
    return "" if edge.is_root else shorten(edge.action, FULL_ACTION_COLUMNS)


def _towards_goals(steps: Sequence[Step]) -> dict[Any, Step]:
    """For each state but the goals, the step that begins a shortest way to one. Free steps may form cycles."""
    leading = defaultdict(list)
    for step in steps:
        leading[step.state].append(step)
    left, onward = {step.parent for step in steps}, {}
    pending = deque(state for state in leading if state not in left)
    while pending:
        for step in leading.get(pending.popleft(), ()):
            if step.parent not in onward:
                onward[step.parent] = step
                pending.append(step.parent)
    return onward


def _branch(first: Step, onward: dict[Any, Step], shown: Container[Any], room: int) -> list[Step]:
    """The steps into new states, from `first` on to a goal or a state that is shown; none if they lack `room`."""
    branch: list[Step] = []
    step: Step | None = first
    while step is not None and step.state not in shown:
        if len(branch) == room:
            return []
        branch.append(step)
        step = onward.get(step.state)
    return branch


def _plan_steps(subject: Subject) -> Iterator[tuple[Any, str, str]]:
    """Each state of the plan, with the action into it and its values, as far as they are known."""
    if solution := subject.solution:
        return ((edge.state, _action(edge), _values(edge)) for edge in solution)
    order = slice(None, None, -1 if subject.is_backward else 1)
    actions = chain([""], (shorten(action, FULL_ACTION_COLUMNS) for action in subject.actions[order]), repeat(""))
    return zip(list(subject.states)[order], actions, repeat(""))
