"""`distances` and `costs_to_go`: a cost for every reachable state."""

from array import array
from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from functools import cached_property
from itertools import chain
from math import inf
from typing import TYPE_CHECKING, Any, Self, Unpack

from attrs import evolve

from plansearch.engine import costs
from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.limits.budget import Budget, tick
from plansearch.engine.loops.exhaustive import DijkstraLoop, MappingLoop
from plansearch.engine.space import Space
from plansearch.errors import InputError
from plansearch.files import FilePath, naming
from plansearch.native.int_space import IntSpace
from plansearch.native.states import Form, as_array
from plansearch.problems.rules import Path, Preserve
from plansearch.problems.traits import Traits
from plansearch.protocols import Action, Domain, State
from plansearch.questions.asking import open_query, require_unchanged
from plansearch.questions.starts import listed_starts, share_space
from plansearch.result import Result, Status
from plansearch.runs.options import Limits, Options
from plansearch.runs.report import limited

if TYPE_CHECKING:
    from plansearch.native.indexing import Index

ABSENT = -1.0


class CostTable(Mapping[State, float]):
    """A read-only mapping from states to costs. The states stay as the search stored them, packed if they can be."""

    def __init__(self, space: Space, by_id: "array[float]") -> None:
        self._space, self._costs = space, by_id
        self._length = len(by_id) - by_id.count(ABSENT)

    def __getitem__(self, state: State) -> float:
        return costs.tidy(self._costs[self._id_of(state)])

    def __iter__(self) -> Iterator[State]:
        return map(self._space.decode, [state for state, cost in enumerate(self._costs) if cost != ABSENT])

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} states>"

    def values(self) -> ValuesView[float]:
        """The costs, in the order of the states."""
        return _Values(self)

    def items(self) -> ItemsView[State, float]:
        """The states with their costs."""
        return _Items(self)

    def save(self, file: FilePath) -> None:
        """Write the states and their costs to a file, for `load_table`."""
        from plansearch.questions.table_files import write_table

        states, by_state = self._contents()
        write_table(file, as_array(states), by_state)

    @cached_property
    def compiled_index(self) -> "Index | None":
        """Where code under `jit` looks states up; None unless they are ints, or tuples of ints of one length."""
        from plansearch.native.indexing import Index

        states, by_state = self._contents()
        return None if isinstance(states := as_array(states), list) else Index(states, by_state)

    def __reduce__(self) -> tuple[Any, ...]:
        """Like a file, a pickle holds neither the domain nor the plans."""
        return _table_of, self._contents()

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _contents(self) -> tuple[Any, Any]:
        """The states, as an array if they are packed ints and else as a list, and an array of their costs."""
        import numpy as np

        by_id = np.asarray(self._costs)
        is_present = by_id != ABSENT
        packed = self._space.to_array() if isinstance(self._space, IntSpace) else None
        return list(self) if packed is None else packed[: len(by_id)][is_present], by_id[is_present]

    def _id_of(self, state: State) -> int:
        try:
            number = self._space.encode(state)
        except (TypeError, ValueError):  # no state of this domain at all
            raise KeyError(state) from None
        if number >= len(self._costs):
            self._space.truncate(len(self._costs))  # asking must not make the table grow
        elif self._costs[number] != ABSENT:
            return number
        raise KeyError(state)


class _Values(ValuesView[float]):
    _mapping: CostTable[Any]

    def __iter__(self) -> Iterator[float]:
        return (costs.tidy(cost) for cost in self._mapping._costs if cost != ABSENT)


class _Items(ItemsView[State, float]):
    _mapping: CostTable[State]

    def __iter__(self) -> Iterator[tuple[State, float]]:
        return zip(self._mapping, self._mapping.values(), strict=True)


class _ListedSpace(Space):
    """It only stores states."""

    def __init__(self, states: list[Any]) -> None:
        self._states, self._ids = states, {state: number for number, state in enumerate(states)}

    def size(self) -> int:
        return len(self._ids)

    def encode(self, state: Any) -> int:
        return self._ids[state]

    def decode(self, state: int) -> Any:
        return self._states[state]


class Distances(CostTable[State]):
    """Costs from the nearest start, and the way to each state."""

    def __init__(self, space: Space, nodes: Nodes, starts: dict[int, Traits], search: Result[State, Any]) -> None:
        super().__init__(space, nodes.closed_costs(ABSENT))
        self._parents, self._actions = nodes.parent.to_array(), nodes.action.to_array()
        self._starts, self._search = starts, search

    def plan_to(self, state: State) -> Result[State, Any]:
        """A cheapest plan from the nearest start to `state`. Raises `KeyError` if that is not in the table."""
        states = [self._id_of(state)]
        while self._parents[states[-1]] >= 0:
            states.append(self._parents[states[-1]])
        states.reverse()
        path = Path(self._space, states, [self._actions[each] for each in states[1:]])
        traits = self._starts[states[0]]
        plan = traits.rules.finish(path, Preserve.STATES)
        require_unchanged(plan.cost, self._costs[states[-1]])
        return evolve(
            self._search,
            domain=traits.domain,
            status=Status.SOLVED,
            cost=plan.cost,
            actions=plan.actions,
            states=plan.states,
            metric=plan.metric,
            optimal=True,
            lower_bound=plan.cost,
            value=(value := traits.rules.objective.value(plan)),
            bound=value if traits.rules.objective.value_at else None,
        )


class _LeastDistances(Distances[State]):
    """Of starts that need different spaces, as in PDDL with other static facts."""

    def __init__(self, tables: list[Distances[State]]) -> None:
        least: dict[State, float] = {}
        for state, cost in chain.from_iterable(table.items() for table in tables):
            tick()
            least[state] = min(cost, least.get(state, inf))
        CostTable.__init__(self, _ListedSpace(list(least)), array("d", least.values()))
        self._tables = tables

    def plan_to(self, state: State) -> Result[State, Any]:
        return min(self._tables, key=lambda table: table.get(state, inf)).plan_to(state)


def distances(
    domain: Domain[State, Action], start: Any = None, max_cost: float | None = None, **limits: Unpack[Limits]
) -> Distances[State]:
    """The cost from the start to each state that can be reached, for at most `max_cost`. Goals play no part.

    `start` is a state, or a list or set of states, of which the nearest counts.
    The limits are those of `search`, but one that strikes raises `LimitError`.

    >>> from plansearch import FunctionDomain
    >>> table = distances(FunctionDomain(1, lambda n: [n + 1, 2 * n], lambda n: False), max_cost=3)
    >>> table[6], table.plan_to(6).states, 7 in table
    (3, [1, 2, 3, 6], False)
    """
    options = Options.limited(limits, max_cost)
    budget = Budget(options.time_limit, options.memory_limit)
    with limited(budget, options):
        traits, tables = Traits(domain), list[Distances[State]]()
        left = [traits.with_ends(each, None) for each in listed_starts(start, domain)]
        while left:
            query = open_query(left[0], options, budget)
            starts, left = share_space(query.space, left)
            loop = query.attach(DijkstraLoop(query.space, Nodes([]), query.statistics), optimal=False)
            for state in starts:
                loop.add_start(state)
            loop.run()
            tables.append(Distances(query.space, loop.nodes, starts, query.result()))
        return tables[0] if len(tables) == 1 else _LeastDistances(tables)


def costs_to_go(
    domain: Domain[State, Action], start: State | None = None, goal: Any = None, **limits: Unpack[Limits]
) -> CostTable[State]:
    """The true cost to a goal from each state that can be reached; infinite at dead ends.

    The keywords are those of `search`, but a limit raises `LimitError`.

    >>> from plansearch import FunctionDomain
    >>> dict(costs_to_go(FunctionDomain(1, lambda n: [n + 1] if n < 4 else [], lambda n: n == 3)))
    {1: 2, 2: 1, 3: 0, 4: inf}
    """
    options = Options.limited(limits)
    budget = Budget(options.time_limit, options.memory_limit)
    with limited(budget, options):
        query = open_query(Traits(domain).with_ends(start, goal), options, budget)
        loop = MappingLoop(query.space, Nodes([]), query.statistics)
        loop.run()
        return CostTable(query.space, loop.graph.towards(loop.goals).closed_costs(inf))


def load_table(file: FilePath) -> CostTable[Any]:
    """The table that `save` wrote to `file`. Raises `InputError` if it holds none."""
    from plansearch.questions.table_files import read_table

    with naming(file):
        return _table_of(*read_table(file))


def _table_of(states: Any, by_state: Any) -> CostTable[Any]:
    space: Space
    if isinstance(states, list):
        space = _ListedSpace(states)
    else:
        space = IntSpace(Form.of_ints(states.shape))
        space.add_all(states)
    if space.size() != len(states):
        raise InputError("the table lists a state twice")
    return CostTable(space, array("d", by_state.tobytes()))
