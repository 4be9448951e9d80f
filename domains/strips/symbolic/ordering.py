"""An order of the variables in which those that depend on each other lie close (Kissmann and Edelkamp 2011)."""

from array import array
from random import Random

from plansearch.engine.limits import budget

from ..spaces.lists import Lists
from ..task.variables import Variables

RESTARTS = 8
MAX_STEPS = 4_000_000  # in one descent


def close_order(variables: Variables) -> tuple[list[int], int]:
    """The order, and the work of finding it. It is the best of a few descents on the sum of squared distances."""
    linked: list[set[int]] = [set() for _ in variables.sizes]
    for read, changed in set(zip(map(tuple, variables.preconditions), map(tuple, variables.effects), strict=True)):
        budget.tick()
        for variable in changed:
            linked[variable].update(read)
        for variable in read + changed:
            linked[variable].update(changed)
    links = Lists([sorted(others - {variable}) for variable, others in enumerate(linked)])
    random, places, tries, work = Random(0), list(range(links.size)), [], 1500 * len(variables.effects)
    for _ in range(RESTARTS):
        improved = array("i", places)
        work += 2 * _descend(links, improved, MAX_STEPS)
        tries.append((_spread(links, improved), improved.tolist()))
        random.shuffle(places)
    return sorted(range(links.size), key=min(tries)[1].__getitem__), work


def _descend(links: Lists, places: "array[int]", max_steps: int) -> int:
    """Swap two variables for as long as that helps. Returns the number of steps."""
    steps, has_improved = 0, True
    while has_improved and steps < max_steps:
        has_improved = False
        for one in range(links.size):
            budget.tick()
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
