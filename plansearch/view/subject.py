"""What a drawing shows, whichever file it goes to."""

from collections.abc import Sequence
from typing import Any

from attrs import field, frozen

from plansearch.result import Result
from plansearch.scene import Area, Scene
from plansearch.view.recording import MAX_EDGES_PER_EXPANSION, Edge, Recording
from plansearch.view.terminal.text import verdict
from plansearch.wording import plain


def printable(text: str) -> str:
    """Text with its line breaks, and with no other control character."""
    return "\n".join(map(plain, text.split("\n")))


def shorten(text: object, width: int) -> str:
    """One line of at most `width` characters."""
    line = plain(str(text).replace("\n", " "))
    return line if len(line) <= width else line[: width - 1] + "…"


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

    @property
    def is_backward(self) -> bool:
        """Whether the search ran against the order of execution, as regression does."""
        solution = self.recording.solution
        return bool(solution and self.states) and solution[0].state != self.states[0]

    @property
    def solution(self) -> Sequence[Edge]:
        """The plan's edges in the order of the search; none if the domain has since changed the plan, and so its g."""
        edges = self.recording.solution
        return edges if self.is_backward or [edge.action for edge in edges[1:]] == list(self.actions) else ()

    def reachable(self, scene: Scene) -> Area | None:
        """What to shade, to show why there is no plan."""
        return scene.reachable() if self.has_failed and scene.reachable else None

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


def subject_of(result: Result[Any, Any], recording: Recording | None, title: str | None) -> Subject:
    """A search under its verdict."""
    caption = f"{verdict(result)} {result.stats.expanded:,} expanded."
    plan = result.states or (), result.actions or ()
    return Subject(
        result.domain, *plan, recording or Recording(), title or result.method, caption, result.states is None
    )
