"""Chances that floats cannot tell apart, compared exactly.

The best policy pays any price for a higher chance, so a difference in the thirtieth digit can double the value. And
equal chances are common. Decimals of any length can only show that two chances differ. That they are equal shows in
their remainders modulo a large prime, which do not grow as fractions would.
"""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import compress
from typing import Any

from plansearch.engine.containers.vector import filled
from plansearch.engine.limits import budget
from plansearch.policies.chains import Chain, digits
from plansearch.policies.codes import CLOSED, FREE, NONE, OPEN
from plansearch.policies.structure import Structure

PRIME = 796_031_015_877_463_607  # far from any power of 2 or 10
FIRST_DIGITS, GUARD_DIGITS = 24, 14
NO_LIMIT = 1 << 62


class Ties:
    """The open choices at the `unsure` nodes to which such choices lead from `roots`. `guess` is a first policy.

    The nodes of an end component have the same chance. They share a *place*, which has only the ways out.
    """

    def __init__(self, structure: Structure, roots: range, unsure: bytearray, sure: bytearray, guess: Any) -> None:
        self._model, self._mark, self._sure = structure.model, structure.mark, sure
        owner, ways = structure.model.owner, _ways_out(structure, roots, unsure)
        self._places = {node: place for place, (nodes, _) in enumerate(ways) for node in nodes}
        self._policy = [max(exits, key=lambda choice: guess[owner.items[choice]] == choice) for _, exits in ways]
        self._rivals = [choice for _, exits in ways if len(exits) > 1 for choice in exits]
        self._fraction = cache(self._read)
        self.are_as_written = True  # whether each chance was a simple fraction, so that its rounding did not count

    def close_worse(self) -> bool:
        """Policy iteration with ever more digits, until each choice is exactly as good or clearly worse.

        Returns whether any is worse.
        """
        count, worse = FIRST_DIGITS, list[int]()
        while self._rivals and self._unequal() != worse:
            with digits(count + GUARD_DIGITS):
                worse = self._improve(Decimal(10) ** -count)
            count *= 2
        for choice in worse:
            self._mark[choice] = CLOSED
        return bool(worse)

    def _unequal(self) -> list[int]:
        gains, _ = self._evaluate(lambda exact: Residue(exact.numerator) / Residue(exact.denominator))
        return [choice for choice, gain in gains.items() if gain]

    def _improve(self, noise: Decimal) -> list[int]:
        """While a choice is better by a share `noise`. Returns those that are then worse by as much."""
        while True:
            gains, success = self._evaluate(lambda exact: Decimal(exact.numerator) / exact.denominator)
            shares = {choice: gain / success[self._place_of(choice)] for choice, gain in gains.items()}
            if not (better := [choice for choice, share in shares.items() if share > noise]):
                return [choice for choice, share in shares.items() if share < -noise]
            for choice in sorted(better, key=shares.__getitem__):
                self._policy[self._place_of(choice)] = choice

    def _evaluate(self, convert: Callable[[Fraction], Any]) -> tuple[dict[int, Any], Any]:
        """What each rival would add to the chance at its node, and the policy's chances by place."""
        number, places = cache(lambda chance: convert(self._fraction(chance))), self._places
        chain, zero, one, wins = Chain(len(self._policy)), number(0.0), number(1.0), []
        for choice in self._policy:
            outcomes = self._model.outcomes(choice)
            wins.append(sum([number(chance) for to, chance in outcomes if self._sure[to]], zero))
            for to, chance in outcomes:
                chain.add(places.get(to, NONE), chance)
            chain.end_row()
        success: Any = chain.eliminated(wins, NO_LIMIT, number)
        gains = {}
        for choice in self._rivals:
            budget.tick()
            gain, here = zero, success[self._place_of(choice)]
            for to, chance in self._model.outcomes(choice):
                there = success[places[to]] if to in places else one if self._sure[to] else zero
                gain += number(chance) * (there - here)
            gains[choice] = gain
        return gains, success

    def _place_of(self, choice: int) -> int:
        return self._places[self._model.owner.items[choice]]

    def _read(self, chance: float) -> Fraction:
        """The simple fraction or the short decimal that rounding has made this float of, or else the float itself."""
        exact, scale = Fraction(chance), Fraction(10) ** Decimal.from_float(chance).adjusted()
        simplest = [(exact / unit).limit_denominator(10**6) * unit for unit in (1, scale)]
        for fraction in *simplest, Fraction(f"{chance:.10g}"):
            if abs(fraction - chance) <= min(1e-15, 1e-13 * chance):
                return fraction
        self.are_as_written = False
        return exact


def _ways_out(structure: Structure, roots: range, unsure: bytearray) -> list[tuple[list[int], list[int]]]:
    """The nodes of each place, and the open choices that may leave it."""
    reached = bytearray([number != NONE for number in structure.components(roots, unsure, OPEN)])
    groups = structure.mark_free(reached, filled("d", structure.model.owner.size))
    places: dict[int, tuple[list[int], list[int]]] = {}
    for node in compress(range(structure.size), reached):
        budget.tick()
        nodes, exits = places.setdefault(node if groups is None else groups[node], ([], []))
        nodes.append(node)
        for choice in structure.open_choices(node):
            if structure.mark[choice] != FREE:
                exits.append(choice)
            structure.mark[choice] = OPEN
    return list(places.values())


class Residue:
    """A fraction modulo PRIME. Different ones have the same residue with a chance of 1 in PRIME."""

    __slots__ = ("number",)

    def __init__(self, number: int) -> None:
        self.number = number % PRIME

    def __bool__(self) -> bool:
        return self.number != 0

    def __add__(self, other: "Residue") -> "Residue":
        return Residue(self.number + other.number)

    def __sub__(self, other: "Residue") -> "Residue":
        return Residue(self.number - other.number)

    def __mul__(self, other: "Residue") -> "Residue":
        return Residue(self.number * other.number)

    def __truediv__(self, other: "Residue") -> "Residue":
        return Residue(self.number * pow(other.number, -1, PRIME))
