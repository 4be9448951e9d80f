"""What a drawing shows, whichever file it goes to."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple, Protocol, runtime_checkable

from attrs import field, frozen

from plansearch.errors import InputError
from plansearch.problems.traits import Traits
from plansearch.result import Result
from plansearch.scene import Activity, Area, Point, Scene, takes_one_argument
from plansearch.view.columns import printable
from plansearch.view.recording import MAX_EDGES, MAX_EDGES_PER_EXPANSION, Edge, Recording
from plansearch.view.terminal.text import verdict
from plansearch.wording import number

MOST_DIGITS = 15
REWARDS = "g is the reward so far, and h estimates the reward still to come."
TWO_SIDED = "On the goal's side the search ran against the actions, and g is the cost to the goal."


@runtime_checkable
class AllOptimal(Protocol):
    """What `optimal_plans` gives."""

    domain: Any
    cost: Any
    count: int
    graph: Any
    best: Result[Any, Any]

    def __iter__(self) -> Iterator[Result[Any, Any]]: ...


@runtime_checkable
class SomePolicy(Protocol):
    """What `policy` gives."""

    @property
    def domain(self) -> Any: ...
    @property
    def start(self) -> Any: ...
    @property
    def notes(self) -> tuple[str, ...]: ...
    @property
    def method(self) -> str: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Any]: ...
    def __contains__(self, state: object, /) -> bool: ...
    def __getitem__(self, state: Any, /) -> Any: ...
    def chances(self, state: Any) -> dict[Any, float]: ...
    def value_of(self, state: Any) -> float: ...
    def success_of(self, state: Any) -> float: ...
    def run(self, seed: int | None, max_steps: int) -> Result[Any, Any]: ...
    def verdict(self) -> str: ...


class Step(NamedTuple):
    """An edge of some optimal plan."""

    parent: Any
    action: Any
    state: Any


@frozen
class Subject:
    """A domain, a plan in the order of execution (perhaps none), a search (perhaps none), and words about them."""

    domain: Any
    states: Sequence[Any] = ()
    actions: Sequence[Any] = ()
    recording: Recording = field(factory=Recording)
    title: str = field(default="", converter=printable)
    caption: str = field(default="", converter=printable)
    has_failed: bool = False  # whether a search ended without a plan
    optimal: Sequence[Step] = ()  # the edges of all optimal plans
    policy: SomePolicy | None = None

    @property
    def is_backward(self) -> bool:
        """Whether the search ran against the order of execution, as regression does."""
        solution = self.recording.solution
        if solution and self.states:
            return bool(solution[0].state != self.states[0])
        return Traits(self.domain).is_backward and (not self.states or bool(self.recording.edges))

    @property
    def solution(self) -> Sequence[Edge]:
        """The plan's edges in the order of the search; none if the domain has since changed the plan, and so its g."""
        edges = self.recording.solution
        return edges if self.is_backward or [edge.action for edge in edges[1:]] == list(self.actions) else ()

    @property
    def activities(self) -> Sequence[Activity]:
        """The steps of a timed plan; none of any other."""
        timeline = getattr(self.domain, "timeline", None)
        return timeline(self.actions) if self.actions and takes_one_argument(timeline) else ()  # type: ignore[misc]

    def reachable(self, scene: Scene) -> Area | None:
        """What to shade, to show why there is no plan."""
        return scene.reachable() if self.has_failed and scene.reachable else None

    def optimal_moves(self) -> tuple[list[tuple[Point, Point]], list[str]]:
        """In the plane: the segments of all optimal plans, each once, and a sentence if there are too many."""
        place = self.domain.position
        pairs = dict.fromkeys((tuple(place(step.parent)), tuple(place(step.state))) for step in self.optimal)
        moves = [(a, b) for a, b in pairs if a != b]
        stride = -(-len(moves) // MAX_EDGES) or 1
        return moves[::stride], [f"Of the optimal plans' {len(moves):,} moves, 1 in {stride} is shown."] * (stride > 1)

    def turns(self, scene: Scene) -> list[tuple[int, Point, Point]]:
        """The step, the place and the heading wherever the plan leaves a place, or ends, facing a new way."""
        if scene.heading is None or not self.states:
            return []
        points = [self.domain.position(state) for state in self.states]
        turns, shown = [], scene.heading(self.domain.initial_state()) if points[0] == scene.start else None
        for step, (state, point) in enumerate(zip(self.states, points, strict=True)):
            if scene.heading(state) != shown and points[step + 1 : step + 2] != [point]:
                turns.append((step, point, shown := scene.heading(state)))
        return turns

    @property
    def thinning(self) -> list[str]:
        """Sentences on what is missing from a search in the plane."""
        recording, notes = self.recording, []
        if recording.stride > 1:
            kept = -(-recording.expansions // recording.stride)
            notes.append(f"Thinned to 1 expansion in {recording.stride:,}: {kept:,} of {recording.expansions:,}.")
        if recording.is_cut:
            notes.append(f"At most {MAX_EDGES_PER_EXPANSION} edges of each expansion are shown.")
        return notes


def subject_of(
    found: Any,
    recording: Recording | None = None,
    title: str | None = None,
    states: Sequence[Any] = (),
    actions: Sequence[Any] = (),
) -> Subject:
    """Of a result, all optimal plans, a policy, or a domain with the plan that has these `states` and `actions`."""
    recording = recording or Recording()
    if not isinstance(found, Result | AllOptimal | SomePolicy):
        return Subject(found, states, actions, recording, title or "")
    if len(states) or len(actions):
        raise InputError("a result brings its own plan; to draw other states and actions, pass its domain")
    if isinstance(found, Result):
        return _of_result(found, recording, title)
    return _of_all(found, title) if isinstance(found, AllOptimal) else _of_policy(found, title)


def _of_result(result: Result[Any, Any], recording: Recording, title: str | None) -> Subject:
    """A search under its verdict and its notes, such as why there is no plan, or which limit was met."""
    lines = [f"{verdict(result)} {result.stats.expanded:,} expanded.", *result.notes]
    lines += [TWO_SIDED] * recording.is_two_sided + [REWARDS] * recording.has_rewards
    plan = result.states or (), result.actions or ()
    return Subject(result.domain, *plan, recording, title or result.method, "\n".join(lines), result.states is None)


def _of_all(plans: AllOptimal, title: str | None) -> Subject:
    """All optimal plans, with the first standing out."""
    title = title or "All optimal plans"
    for first in islice(plans, 1):
        steps = [Step(parent, action, state) for parent, state, action in plans.graph.edges(data="action")]
        caption = f"{_how_many(plans.count)} of cost {number(plans.cost)}."
        return Subject(plans.domain, first.states or (), first.actions or (), Recording(), title, caption, False, steps)
    return _of_result(plans.best, Recording(), title)


def _of_policy(policy: SomePolicy, title: str | None) -> Subject:
    if policy.domain is None:
        raise InputError("to draw a saved policy, pass its domain too: load_policy(file, domain)")
    caption = "\n".join([policy.verdict(), *(() if policy else policy.notes)])
    return Subject(policy.domain, title=title or policy.method, caption=caption, has_failed=not policy, policy=policy)


def _how_many(count: int) -> str:
    if count < 10**MOST_DIGITS:
        return "1 optimal plan" if count == 1 else f"{count:,} optimal plans"
    return f"About {Decimal(count):.2e} optimal plans"
