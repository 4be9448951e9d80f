"""A state with a clock."""

from collections.abc import Callable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from fractions import Fraction
from types import MappingProxyType
from typing import Any, NamedTuple

from attrs import evolve, frozen

from plansearch.errors import InputError, InvalidPlan
from plansearch.user_code.other_ends import OtherEndsSpace
from plansearch.wording import brief

from ..building import read_literals
from ..grounding.temporal.timed import Calendar
from ..pddl.atoms import Atom, atom_text
from ..pddl.expressions import Number, decimal_text, exact, rounded
from ..pddl.lifted import LiftedProblem, TimedChange
from ..task.durations import TICKS
from ..task.numeric.states import NumericState, as_written, is_value, joined, split
from ..task.temporal import Resumed, moment_of
from ..validator.steps import read_step


class Running(NamedTuple):
    """A step that has started. Of one that a user has added, only the end is known."""

    words: Atom
    end: Number
    start: Number | None = None
    duration: Number | None = None
    """What `?duration` stands for."""
    held: tuple[Atom, ...] = ()
    """What its start has left for its end to read."""
    rates: tuple[tuple[Atom, Number], ...] = ()


@frozen
class Clock:
    """What a state knows besides its facts."""

    time: Number = 0
    running: tuple[Running, ...] = ()
    due: tuple[TimedChange, ...] = ()
    """The timed changes that are still to come."""
    recent: tuple[tuple[Number, Any], ...] = ()
    hidden: tuple[tuple[Atom, Number], ...] = ()
    """The values of the functions that change, where no condition reads them and so no state shows them."""
    has_begun: bool = False
    """Whether the timed changes of `time` itself have happened."""


def _keeping_clock(operation: Callable[..., Any]) -> Callable[..., Any]:
    def kept(state: "TimedState", *others: Any) -> Any:
        result = operation(state, *others)
        return result if result is NotImplemented else TimedState(result, state.clock)

    return kept


class TimedState(NumericState):
    """The facts at some `time` of a plan, and what is `running`. A union or a difference keeps those two."""

    clock: Clock

    def __new__(cls, items: Iterable[Any] = (), clock: Clock | None = None) -> "TimedState":
        state = super().__new__(cls, items)
        state.clock = clock or Clock()
        return state

    __or__ = __ror__ = _keeping_clock(frozenset.__or__)
    __and__, __xor__, union = map(_keeping_clock, (frozenset.__and__, frozenset.__xor__, frozenset.union))
    with_numbers = _keeping_clock(NumericState.with_numbers)
    __hash__ = frozenset.__hash__

    def difference(self, *others: Iterable[Any]) -> "TimedState":
        """An atom may be written as in a goal, since one that stayed would go unnoticed."""
        atoms = [item for other in others for item in other]
        odd = [item for item in split(atoms)[0] if isinstance(item, str) or not repr(item).islower()]
        written = [one.atom for one in read_literals(odd) if not one.negated]
        return TimedState(frozenset.difference(self, atoms, written), self.clock)

    def __sub__(self, other: AbstractSet[Any]) -> "TimedState":
        return self.difference(other) if isinstance(other, AbstractSet) else NotImplemented

    @property
    def time(self) -> float:
        return rounded(self.clock.time)

    @property
    def running(self) -> Mapping[str, float]:
        """When each running action, such as `"(go r1 a b)"`, ends."""
        in_order = sorted(self.clock.running, key=lambda one: one.end)
        return MappingProxyType({atom_text(one.words): rounded(one.end) for one in in_order})

    def with_running(self, running: Mapping[str, float], time: float | None = None) -> "TimedState":
        """A copy in which just these actions run, until these times. By a later `time`, what is due has happened."""
        clock, kept = self.clock, []
        now = clock.time if time is None or time == self.time else read_time(time)
        for name, given in running.items():
            words, end = _read_action(name), read_time(given)
            *twins, last = sorted([one for one in clock.running if one.words == words]) or [Running(words, end)]
            if given != rounded(last.end):
                last = last._replace(end=end, duration=None if last.start is None else end - last.start)
            if last.end < now:
                raise InputError(f"{atom_text(words)} cannot end at {given}: the time is already {decimal_text(now)}")
            kept += [*[twin for twin in twins if twin.end >= now], last]
        (items, values), due = split(self), [change for change in clock.due if change.time <= now > clock.time]
        atoms, numbers = set(items), values or dict(clock.hidden)
        for time_of, effect in [*[(change.time, change.effect) for change in due], (now, None)]:
            let_flow(numbers, clock.running, clock.time, time_of)
            clock = evolve(clock, time=time_of, has_begun=clock.has_begun or time_of > clock.time)
            if effect is not None:
                atoms -= {one.atom for one in effect.literals}
                atoms |= {one.atom for one in effect.literals if not one.negated}
                numbers |= {one.target: one.value for one in effect.assignments}  # type: ignore[misc]
        hidden = () if values else tuple(numbers.items())
        return TimedState(
            joined(atoms, values), evolve(clock, running=tuple(kept), due=clock.due[len(due) :], hidden=hidden)
        )

    def __eq__(self, other: object) -> bool:
        """A plain set is compared with the facts alone."""
        is_in_step = not isinstance(other, TimedState) or (self.time, self.running) == (other.time, other.running)
        return is_in_step and frozenset.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __reduce__(self) -> tuple[Any, ...]:
        return TimedState, (list(self), self.clock)


class OnClock(OtherEndsSpace):
    """The task without time for `initial_state`, `successors` and `is_goal`, which take the states of a plan too."""

    def __init__(self, problem: LiftedProblem, inner: Any, goal_test: Callable[[Any], object] | None) -> None:
        super().__init__(inner, None, goal_test)
        self._problem, self._task, self._first = problem, inner.task, inner.decode(inner.start())
        self._calendar, self._is_busy = Calendar(problem), False

    def decode(self, state: int) -> Any:
        items, moment, due = self.inner.decode(state), moment_of(self._problem), self._problem.timed
        if items != self._first:
            return items
        has_begun = isinstance(self._problem, Resumed) and all(change.time > moment.time for change in due)
        clock = Clock(moment.time, tuple(moment.running.values()), due, moment.recent, (), has_begun)
        return TimedState([item for item in items if not _is_ours(item)], clock)

    def encode(self, state: Any) -> int:
        self._is_busy = isinstance(state, TimedState) and bool(state.running)
        if not isinstance(state, TimedState):
            return self.inner.encode(state)
        (atoms, values), numbers, clock = split(state), split(self._first)[1], state.clock
        past = self._calendar.past(clock.time) if clock.has_begun else []
        known = self._task.static_facts | {*atoms, *past}.intersection(self._task.atoms)
        return self.inner.encode(joined(known, {term: values.get(term, numbers[term]) for term in numbers}))

    def is_goal(self, state: int) -> bool:
        return not self._is_busy and super().is_goal(state)


def _is_ours(item: Any) -> bool:
    """Whether it names what the task without time has added."""
    return bool((item[1] if is_value(item) else item)[0].startswith("<"))


def let_flow(values: dict[Atom, Number], running: Iterable[Running], since: Number, until: Number) -> None:
    for one in running:
        for term, rate in one.rates:
            values[term] = exact(values.get(term, 0) + rate * (until - since))


def read_time(time: object) -> Number:
    """To nine decimals, which forgives the error in a sum of floats."""
    try:
        if (number := exact(Fraction(round(as_written(time) * TICKS), TICKS))) >= 0:
            return number
    except InputError:
        pass
    raise InputError(f"a time must be a finite number, and not negative; {brief(time)} is not")


def _read_action(name: object) -> Atom:
    try:
        return read_step(name if isinstance(name, str) else " ".join(name)).words  # type: ignore[arg-type]
    except (InvalidPlan, TypeError):
        raise InputError(f'a running action is written like "(go r1 a b)", not {brief(name)}') from None
