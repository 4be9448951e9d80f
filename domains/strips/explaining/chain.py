"""The chain from a literal that is out of reach, through the actions that could give it, to what is missing.

Every literal on it is proved impossible, and every step does lack what it is said to lack. Of the many such
chains, the one to tell is the shortest that ends at the likeliest repair.
"""

from collections import deque
from collections.abc import Set

from ..pddl.atoms import atom_text
from ..pddl.lifted import EQUALS, Leaf, Literal
from .formulas import listing
from .near_misses import NearMiss, NearMisses
from .reach import Reach

MAX_VISITS = 150
MAX_BRANCHES = 8
FIRST_STEPS, LAST_STEPS = 2, 3  # that are told of a long chain

Link = tuple[NearMiss, Leaf]
"""A step that would give the literal before it, or change a side of that comparison, and what it lacks."""


def chain(start: Leaf, reach: Reach, hope: Reach | None = None, supplied: Set[Literal] = frozenset()) -> list[str]:
    """Sentences to follow one that names `start`. A repair has `supplied` some literals, and brought `hope` of more."""
    misses = NearMisses(reach, hope)
    links = _search(start, misses, supplied)
    wanted = [start, *[lacked for _, lacked in links]]
    sentences = [_told(wanted[number], link, reach, is_first=not number) for number, link in enumerate(links)]
    if len(links) > FIRST_STEPS + LAST_STEPS + 1:
        skipped = links[FIRST_STEPS:-LAST_STEPS]
        sentences[FIRST_STEPS:-LAST_STEPS] = [f"{len(skipped)} steps further back, {skipped[-1][1]} is lacking."]
    last = wanted[-1]
    if isinstance(last, Literal):
        return [*sentences, _end(last, misses, reach, is_first=not links)]
    return [*sentences, reach.numbers.why_not(last)]


def _told(wanted: Leaf, link: Link, reach: Reach, *, is_first: bool) -> str:
    miss, lacked = link
    if isinstance(wanted, Literal):
        return f"{_capitalized(miss.step)} would give {'it' if is_first else 'that'}, but lacks {lacked}."
    return f"{reach.numbers.why_not(wanted)} {miss.step} would change {atom_text(miss.changes)}, but lacks {lacked}."


def _search(start: Leaf, misses: NearMisses, supplied: Set[Literal]) -> list[Link]:
    """Breadth first, to what the repair supplies, or else to the first dead end, or else as far as it goes."""
    paths: dict[Leaf, list[Link]] = {start: []}
    waiting, dead_ends, literal = deque([start]), [], start
    for _ in range(MAX_VISITS):
        if not waiting:
            break
        literal = waiting.popleft()
        if literal in supplied:
            return paths[literal]
        closest = misses.closest(literal) if isinstance(literal, Literal) else misses.of_comparison(literal)
        links = [(miss, lacked) for miss in closest if literal not in miss.lacks for lacked in miss.lacks]
        if not links:
            dead_ends.append(literal)
        links.sort(key=lambda link: (link[1] not in supplied, len(link[0].lacks)))
        for miss, lacked in [link for link in links if link[1] not in paths][:MAX_BRANCHES]:
            if lacked not in paths:
                paths[lacked] = [*paths[literal], (miss, lacked)]
                waiting.append(lacked)
    return paths[dead_ends[0] if dead_ends else literal]


def _end(literal: Literal, misses: NearMisses, reach: Reach, *, is_first: bool) -> str:
    if literal.atom[0] == EQUALS:
        return f"{literal} is false."
    closest = misses.closest(literal)
    if closest and closest[0].fault:
        return f"{_capitalized(closest[0].step)} would give {'it' if is_first else 'that'}, but {closest[0].fault}."
    givers = list(dict.fromkeys(map(str, misses.givers(literal))))
    if literal.atom[0] in reach.problem.domain.derived:
        return f"The rules always give {literal.opposite}." if literal.negated else f"No rule ever gives {literal}."
    state, verb = (
        (f"{literal.opposite} is in :init", "delete") if literal.negated else (f"{literal} is not in :init", "add")
    )
    if not givers:
        return f"{state}, and no action {verb}s it."
    if not closest:
        return f"{state}, and {listing(givers)} can never {verb} it."
    fault = f"itself needs {literal}" if literal in closest[0].lacks else f"lacks {listing(closest[0].lacks)}"
    return f"{state}; {closest[0].step} would {verb} it, but {fault}."


def _capitalized(text: str) -> str:
    return text[0].upper() + text[1:]
