"""An order of the variables in which those that depend on each other lie close (Kissmann and Edelkamp 2011)."""

from array import array
from collections.abc import Iterable
from random import Random

from plansearch.engine.limits import budget

from ..spaces.lists import Lists

RESTARTS = 8
DEPENDENCY_WORK = 4000
MAX_STEPS = 4_000_000  # in one descent


def close_order(count: int, dependencies: Iterable[tuple[frozenset[int], frozenset[int]]]) -> tuple[list[int], int]:
    """The order, and the work of finding it. It is the best of a few descents on the sum of squared distances."""
    linked: list[set[int]] = [set() for _ in range(count)]
    work = 0
    for read, changed in dependencies:
        budget.tick()
        work += DEPENDENCY_WORK
        for variable in changed:
            linked[variable].update(read)
        for variable in read | changed:
            linked[variable].update(changed)
    links = Lists([sorted(others - {variable}) for variable, others in enumerate(linked)])
    random, places, tries = Random(0), list(range(links.size)), []
    for _ in range(RESTARTS):
        improved = array("i", places)
        work += 2 * _descend(links, improved, MAX_STEPS)
        tries.append((_spread(links, improved), improved.tolist()))
        random.shuffle(places)
    return sorted(range(links.size), key=min(tries)[1].__getitem__), work


def _descend(links: Lists, places: "array[int]", max_steps: int) -> int:
    """Swap two variables for as long as that helps. Returns the number of steps."""
    steps, has_improved = 0, True
    while has_improved:
        has_improved = False
        for one in range(links.size):
            budget.tick()
            if steps >= max_steps:
                return steps
            for other in range(one):
                before = _strain(links, places, one) + _strain(links, places, other)
                places[one], places[other] = places[other], places[one]
                if _strain(links, places, one) + _strain(links, places, other) < before:
                    has_improved = True
                else:
                    places[one], places[other] = places[other], places[one]
                steps += 4 + links.length(one) + links.length(other)
    return steps


def _spread(links: Lists, places: "array[int]") -> int:
    total = 0
    for variable in range(links.size):
        total += _strain(links, places, variable)
    return total


def _strain(links: Lists, places: "array[int]", variable: int) -> int:
    total = 0
    for index in range(links.starts[variable], links.starts[variable + 1]):
        distance = places[variable] - places[links.items[index]]
        total += distance * distance
    return total
